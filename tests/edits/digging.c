#include "digging.h"

ffl_edits *new_edits(const ffl_world *world)
{
    ffl_edits *edits;
    OK(ffl_edits_create(world, NULL, &edits, &error));
    return edits;
}

ffl_edit edit_of(ffl_edit_kind kind, double x, double z, double radius, double height)
{
    ffl_edit edit;
    ffl_edit_init(&edit, sizeof edit);
    edit.kind = kind;
    edit.x = x;
    edit.z = z;
    edit.radius = radius;
    edit.height = height;
    return edit;
}

void apply(ffl_edits *edits, ffl_edit edit)
{
    OK(ffl_edits_apply(edits, &edit, &error));
}

ffl_edit random_edit(uint64_t *dice, double spread, double widest)
{
    ffl_edit edit = edit_of((ffl_edit_kind)roll_int(dice, 0, FFL_EDIT_RESTORE), 0, 0, 0, 0);
    double share = roll_real(dice, 0, 1);
    edit.radius = 1 + (widest - 1) * share * share * share;
    edit.x = roll_real(dice, -spread, spread);
    edit.z = roll_real(dice, -spread, spread);
    edit.height = edit.kind == FFL_EDIT_FLATTEN ? roll_real(dice, 50, 250) : roll_real(dice, 0, 20);
    edit.core = roll_real(dice, 0, 0.6);
    edit.strength = roll_int(dice, 0, 1) ? 1 : roll_real(dice, 0, 1);
    if (edit.kind != FFL_EDIT_RESTORE)
        edit.material = roll_int(dice, edit.kind == FFL_EDIT_PAINT ? 0 : -1, FFL_MATERIAL_COUNT - 1);
    return edit;
}

ffl_world *world_of(const ffl_edits *edits)
{
    ffl_world *world;
    OK(ffl_edits_make_world(edits, &world, &error));
    return world;
}

float height_at(const ffl_world *world, double x, double z, double spacing)
{
    float height;
    OK(ffl_world_points(world, &x, NULL, &z, 1, spacing, &height, &error));
    return height;
}

uint64_t hash_of_ground(const ffl_edits *edits, ffl_window window)
{
    const ffl_layer layers[] = {FFL_LAYER_HEIGHT, FFL_LAYER_SPLAT, FFL_LAYER_WATER};
    ffl_world *world = world_of(edits);
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        void *values = sample_layer(world, window, layers[i]);
        hash = hash_bytes(hash, values,
                          (size_t)window.width * window.height * ffl_layer_get_info(layers[i])->bytes);
        free(values);
    }
    ffl_world_destroy(world);
    return hash;
}

uint8_t *saved(const ffl_edits *edits, size_t *size)
{
    OK(ffl_edits_save(edits, NULL, 0, size, &error));
    uint8_t *bytes = allocate(*size, 1);
    OK(ffl_edits_save(edits, bytes, *size, size, &error));
    return bytes;
}
