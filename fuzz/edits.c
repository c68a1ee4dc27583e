/* Edits, and their saved bytes. An input is a few edits, and then changes to the bytes that they save
 * to. The checksum is made to fit, so that the reader itself meets the damage. */
#include "harness.h"

enum { MOST_EDITS = 4, HEADER_BYTES = 20 };

static ffl_edit take_edit(input *bytes)
{
    ffl_edit edit;
    ffl_edit_init(&edit, sizeof edit);
    const bool wild = take_int(bytes, 0, 7) == 7;
    edit.kind = take_int(bytes, 0, FFL_EDIT_RESTORE + wild);
    edit.x = wild ? take_double(bytes) : take_real(bytes, -40, 40);
    edit.z = take_real(bytes, -40, 40);
    edit.radius = ldexp(take_real(bytes, 1, 2), take_int(bytes, -1, wild ? 21 : 6));
    edit.height = wild ? take_double(bytes) : take_real(bytes, -50, 50);
    edit.core = take_real(bytes, 0, 1);
    edit.material = take_int(bytes, -1, FFL_MATERIAL_COUNT - 1);
    return edit;
}

static void edit_and_survey(ffl_edits *edits, input *bytes)
{
    ffl_world *world;
    for (int n = take_int(bytes, 1, MOST_EDITS); n > 0; n--) {
        ffl_error error;
        ffl_edit edit = take_edit(bytes);
        succeeded(ffl_edits_apply(edits, &edit, &error), &error);
    }
    OK(ffl_edits_make_world(edits, &world, &error));
    survey(world, square_cells(-4, -4, 8, 8, ldexp(1.5, take_int(bytes, -2, 9))), 1);
    ffl_world_destroy(world);
}

static uint8_t *save(const ffl_edits *edits, size_t *size)
{
    OK(ffl_edits_save(edits, NULL, 0, size, &error));
    uint8_t *saved = allocate(*size, 1);
    OK(ffl_edits_save(edits, saved, *size, size, &error));
    return saved;
}

static void damage(uint8_t *saved, size_t size, input *bytes)
{
    for (int n = take_int(bytes, 0, 3); n > 0; n--)
        saved[HEADER_BYTES + take_bits(bytes, 3) % (size - HEADER_BYTES)] =
            (uint8_t)take_bits(bytes, 1);
    uint32_t crc = UINT32_MAX;
    for (size_t bit = 0; bit < 8 * (size - 4); bit++)
        crc = crc >> 1 ^ ((crc ^ saved[bit / 8] >> bit % 8) & 1 ? 0xEDB88320u : 0);
    for (int i = 0; i < 4; i++)
        saved[size - 4 + i] = (uint8_t)(~crc >> 8 * i);
}

void try_input(ffl_context *context, input bytes)
{
    ffl_world *world = new_world(context, 1, "noise factor=30 octaves=2");
    ffl_edits *edits;
    ffl_error refusal;
    size_t size;
    OK(ffl_edits_create(world, NULL, &edits, &error));
    edit_and_survey(edits, &bytes);
    uint8_t *saved = save(edits, &size);
    ffl_edits_destroy(edits);
    damage(saved, size, &bytes);
    if (succeeded(ffl_edits_load(world, saved, size, NULL, &edits, &refusal), &refusal)) {
        /* Whatever was accepted can be edited, and then saved and loaded again. */
        edit_and_survey(edits, &bytes);
        const uint64_t key = ffl_edits_get_info(edits)->key;
        free(saved);
        saved = save(edits, &size);
        ffl_edits_destroy(edits);
        OK(ffl_edits_load(world, saved, size, NULL, &edits, &error));
        assert_int_equal(ffl_edits_get_info(edits)->key, key);
    }
    free(saved);
    ffl_edits_destroy(edits);
    ffl_world_destroy(world);
}
