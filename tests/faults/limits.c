/* The limits that only a caller of the core can meet are refused before any work or much memory. */
#include "support/support.h"

enum { MEMORY_CAP = 4 << 20 };

static bool forbid_work(void *user, double done)
{
    (void)user, (void)done;
    return false;
}

static void ignore_river(void *user, const ffl_river_point *points, size_t count)
{
    (void)user, (void)points, (void)count;
}

static void refuse_streams(const ffl_world *world, const ffl_monitor *monitor)
{
    ffl_stream *stream;
    ffl_stream_options options;
    ffl_stream_options_init(&options, sizeof options);
    options.cells = 254;
    REFUSED(FFL_ERROR_ARGUMENT, "252", ffl_stream_create(world, &options, &stream, &error));
    options.cells = 32;
    options.levels = 25;
    REFUSED(FFL_ERROR_ARGUMENT, "24", ffl_stream_create(world, &options, &stream, &error));
    options.levels = 24;
    options.spacing_x = options.spacing_z = 100;
    REFUSED(FFL_ERROR_LIMIT, "coarsest", ffl_stream_create(world, &options, &stream, &error));

    OK(ffl_stream_create(world, NULL, &stream, &error));
    static const ffl_area places[257];
    const ffl_frame *frame;
    ffl_view view;
    ffl_view_init(&view, sizeof view);
    view.places = places;
    view.place_count = COUNT_OF(places);
    REFUSED(FFL_ERROR_LIMIT, "256", ffl_stream_finish(stream, &view, monitor, &frame, &error));
    ffl_stream_destroy(stream);
}

static void vast_jobs_are_refused_at_once(void **state)
{
    (void)state;
    ledger books = {0};
    ffl_context_options options = options_with_ledger(&books, 1);
    ffl_context *context;
    OK(ffl_context_create(&options, &context, &error));
    ffl_world *world = new_world(context, 1, "landmasses");
    const ffl_monitor monitor = {forbid_work, NULL};

    ffl_window wide = square_cells(0, 0, FFL_MAX_SIDE + 1, FFL_MAX_SIDE, 1);
    ffl_adaptive_options tolerance;
    ffl_adaptive_options_init(&tolerance, sizeof tolerance);
    ffl_adaptive *mesh;
    REFUSED(FFL_ERROR_LIMIT, "1048576",
            ffl_adaptive_create(world, &wide, &tolerance, &monitor, &mesh, &error));
    REFUSED(FFL_ERROR_LIMIT, "1048576", ffl_world_find_window(world, &wide, &monitor, &error));
    wide = square_cells(0, 0, 1000000, 1000000, 16);
    REFUSED(FFL_ERROR_LIMIT, "at a time",
            ffl_world_rivers(world, &wide, ignore_river, NULL, &monitor, &error));

    ffl_scatter area;
    ffl_scatter_init(&area, sizeof area);
    area.east = area.south = 1e6;
    REFUSED(FFL_ERROR_LIMIT, "in parts",
            ffl_world_scatter(world, &area, NULL, 0, &(size_t){0}, &monitor, &error));
    ffl_line *line;
    REFUSED(FFL_ERROR_LIMIT, "edge of the world",
            ffl_world_leg(world, INT64_MIN, &line, &monitor, &error));
    refuse_streams(world, &monitor);

    ffl_recipe *recipe = new_recipe(context, 0, "heightmap");
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = raster.height = FFL_MAX_SIDE + 1;
    raster.heights = &(float){0};
    REFUSED(FFL_ERROR_LIMIT, "1048576", ffl_recipe_set_raster(recipe, 1, &raster, &error));

    assert_between(atomic_load(&books.peak_bytes), 1, MEMORY_CAP);
    ffl_recipe_destroy(recipe);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(vast_jobs_are_refused_at_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
