/* Edits as bytes. first.edits is a file of version 1, which every later release must read. */
#include "digging.h"

#include <stdio.h>

static const uint64_t FIRST_HEIGHTS = 0xE5698DD4BD35B6F9u;

static ffl_edits *first_edits(const ffl_world *world)
{
    ffl_edits *edits = new_edits(world);
    ffl_edit pit = edit_of(FFL_EDIT_LOWER, 0, 0, 150, 80);
    pit.material = FFL_MATERIAL_SAND;
    apply(edits, pit);
    uint64_t dice = 5;
    for (int n = 0; n < 16; n++)
        apply(edits, random_edit(&dice, 12, 8));
    return edits;
}

static uint64_t hash_of_heights(const ffl_edits *edits)
{
    ffl_world *world = world_of(edits);
    uint64_t hash = 0;
    for (int level = 0; level < 7; level++) {
        float *heights = sample_heights(world, square_cells(-32, -32, 64, 64, 0.3 * (1 << 2 * level)));
        hash = hash_bytes(hash, heights, sizeof *heights * 64 * 64);
        free(heights);
    }
    ffl_world_destroy(world);
    return hash;
}

static void the_first_file_keeps_its_bytes_and_its_ground_everywhere(void **state)
{
    (void)state;
    static uint8_t stored[1 << 16];
    FILE *file = fopen(FIRST_EDITS, "rb");
    size_t size = file ? fread(stored, 1, sizeof stored, file) : 0, made_size;
    assert_true(file && fclose(file) == 0);
    for (int i = 0; i < SIMD_CAP_COUNT; i++) {
        ffl_context *context = new_context(1 + i % 2, SIMD_CAPS[i]);
        ffl_world *base = new_world(context, 1, HILLS);
        ffl_edits *made = first_edits(base), *loaded;
        uint8_t *bytes = saved(made, &made_size);
        assert_int_equal(made_size, size);
        assert_memory_equal(bytes, stored, size);
        OK(ffl_edits_load(base, stored, size, NULL, &loaded, &error));
        assert_int_equal(hash_of_heights(loaded), FIRST_HEIGHTS);
        free(bytes);
        ffl_edits_destroy(made);
        ffl_edits_destroy(loaded);
        ffl_world_destroy(base);
        ffl_context_destroy(context);
    }
}

static void loaded_edits_are_the_same_and_go_on_the_same(void **context)
{
    ffl_world *base = new_world(*context, 2, HILLS);
    ffl_edits_options options;
    ffl_edits_options_init(&options, sizeof options);
    options.spacing = 0.3;
    ffl_edits *edits[2];
    OK(ffl_edits_create(base, &options, &edits[0], &error));
    uint64_t dice = 2;
    for (int round = 0; round < 4; round++) {
        size_t size, again_size;
        uint8_t *bytes = saved(edits[0], &size);
        OK(ffl_edits_load(base, bytes, size, NULL, &edits[1], &error));
        for (int n = 0; n < 25; n++) {
            ffl_edit e = random_edit(&dice, 100, 500);
            apply(edits[0], e);
            apply(edits[1], e);
        }
        for (int spacing = 1; spacing < 100; spacing *= 4)
            assert_int_equal(hash_of_ground(edits[0], square_cells(-30, -30, 60, 60, spacing)),
                             hash_of_ground(edits[1], square_cells(-30, -30, 60, 60, spacing)));
        free(bytes);
        bytes = saved(edits[0], &size);
        uint8_t *again = saved(edits[1], &again_size);
        assert_int_equal(again_size, size);
        assert_memory_equal(again, bytes, size);
        REFUSED(FFL_ERROR_LIMIT, "capacity",
                ffl_edits_save(edits[0], bytes, size - 1, &again_size, &error));
        assert_int_equal(again_size, size);
        free(bytes);
        free(again);
        ffl_edits_destroy(edits[1]);
    }
    ffl_edits_destroy(edits[0]);
    ffl_world_destroy(base);
}

static void seal(uint8_t *bytes, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (size_t bit = 0; bit < 8 * (size - 4); bit++)
        crc = crc >> 1 ^ ((crc ^ bytes[bit / 8] >> bit % 8) & 1 ? 0xEDB88320u : 0);
    for (int i = 0; i < 4; i++)
        bytes[size - 4 + i] = (uint8_t)(~crc >> 8 * i);
}

static void any_damage_is_refused(void **context)
{
    ffl_world *base = new_world(*context, 3, HILLS);
    ffl_edits *edits = new_edits(base), *loaded;
    apply(edits, edit_of(FFL_EDIT_FLATTEN, 3, 3, 2, 100));
    size_t size;
    uint8_t *bytes = saved(edits, &size);
    assert_true(size < 500);
    for (size_t length = 0; length < size; length++)
        REFUSED(FFL_ERROR_FORMAT, length ? "cut short" : "no bytes",
                ffl_edits_load(base, bytes, length, NULL, &loaded, &error));
    for (size_t bit = 0; bit < 8 * size; bit++) {
        bytes[bit / 8] ^= 1 << bit % 8;
        REFUSED(FFL_ERROR_FORMAT, bit < 64 ? "not Farfell's edits" : "damaged",
                ffl_edits_load(base, bytes, size, NULL, &loaded, &error));
        assert_null(loaded);
        bytes[bit / 8] ^= 1 << bit % 8;
    }
    bytes[8] = 2;
    seal(bytes, size);
    REFUSED(FFL_ERROR_VERSION, "version 2", ffl_edits_load(base, bytes, size, NULL, &loaded, &error));
    free(bytes);
    ffl_edits_destroy(edits);
    ffl_world_destroy(base);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_file_keeps_its_bytes_and_its_ground_everywhere),
        cmocka_unit_test(loaded_edits_are_the_same_and_go_on_the_same),
        cmocka_unit_test(any_damage_is_refused),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
