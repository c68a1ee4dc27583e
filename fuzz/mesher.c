/* The adaptive mesher on any heights, holes and options. The tests' own inspector checks the error at
 * every sample, the cover and the seams. */
#include "harness.h"

#include "mesh/inspect.h"

enum { LONGEST = 600, MOST_SAMPLES = 2400, HOLE = 0xff };

static struct {
    ffl_window window;
    input values; /* repeated, row after row */
    double step, offset, tilt;
    int grain; /* samples that share a value, on each axis */
} ground;

static int value_at(int64_t x, int64_t z)
{
    int64_t i = x - ground.window.column, j = z - ground.window.row;
    if (i < 0 || j < 0 || i >= ground.window.width || j >= ground.window.height || !ground.values.left)
        return 0;
    size_t place = (size_t)(j / ground.grain * ground.window.width + i / ground.grain);
    return ground.values.at[place % ground.values.left];
}

static float height_at(int64_t x, int64_t z)
{
    return (float)(ground.offset + ground.step * value_at(x, z) +
                   ground.tilt * (double)(x - ground.window.column + 2 * (z - ground.window.row)));
}

static bool is_hole(int64_t x, int64_t z)
{
    return value_at(x, z) == HOLE;
}

static void take_ground(input *bytes)
{
    static const double STEPS[] = {1, 0.1, 1e-3, 1e-6, 30}, OFFSETS[] = {0, -100, 2000.3};
    static const double TILTS[] = {0, 0.25, -1.0 / 3};
    int along = take_int(bytes, 0, 7) == 7 ? take_int(bytes, 2, LONGEST) : take_int(bytes, 2, 24);
    int across = take_int(bytes, 2, MOST_SAMPLES / along < 40 ? MOST_SAMPLES / along : 40);
    bool is_tall = take_int(bytes, 0, 1);
    int64_t corner = (int16_t)take_bits(bytes, 16);
    ground.window =
        square_cells(corner, -corner, is_tall ? across : along, is_tall ? along : across, 1);
    ground.step = STEPS[take_int(bytes, 0, COUNT_OF(STEPS) - 1)];
    ground.offset = OFFSETS[take_int(bytes, 0, COUNT_OF(OFFSETS) - 1)];
    ground.tilt = TILTS[take_int(bytes, 0, COUNT_OF(TILTS) - 1)];
    ground.grain = take_int(bytes, 1, 4);
}

static ffl_adaptive_options take_options(input *bytes)
{
    static stencil *const holes = is_hole;
    double max_error = ground.step * take_int(bytes, 0, 255) / 4;
    ffl_adaptive_options options = options_of(max_error, take_int(bytes, 0, 1) ? &holes : NULL);
    options.effort = take_int(bytes, 0, 3) == 3 ? FFL_EFFORT_HIGH : FFL_EFFORT_NORMAL;
    options.max_triangles = take_int(bytes, 0, 3) == 3 ? (uint64_t)take_int(bytes, 1, 250) : 0;
    int rim = take_int(bytes, 0, 2);
    options.skirt = rim == 1 ? 2 : 0;
    options.base = rim == 2 ? 2 : 0;
    return options;
}

/* Only a budget too small for the outline may be refused. */
static bool is_possible(const ffl_world *world, const ffl_adaptive_options *options)
{
    if (!options->max_triangles)
        return true;
    ffl_adaptive *mesh;
    ffl_error error = {0};
    ffl_status status = ffl_adaptive_create(world, &ground.window, options, NULL, &mesh, &error);
    ffl_adaptive_destroy(mesh);
    assert_true(status == FFL_OK || strcmp(error.field, "max_triangles") == 0);
    return succeeded(status, &error);
}

void try_input(ffl_context *context, input bytes)
{
    take_ground(&bytes);
    ffl_adaptive_options options = take_options(&bytes);
    ground.values = bytes;
    ffl_world *world = world_of(context, height_at);
    if (is_possible(world, &options)) {
        specimen mesh = make_specimen(world, ground.window, options);
        inspect_surface(&mesh);
        if (options.max_triangles)
            assert_between(mesh.info.triangle_count, 0, options.max_triangles);
        if (options.base > 0)
            assert_int_equal(count_open_edges(&mesh), 0);
        free_specimen(&mesh);
    }
    ffl_world_destroy(world);
}
