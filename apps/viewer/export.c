#include "export.h"

#include "failure.h"

#include <math.h>
#include <string.h>

const exporter default_exporter = {.path = "terrain.glb", .samples = 1025, .spacing = 2};

bool export_is_mesh(const char *path)
{
    static const char *const extensions[] = {".glb", ".gltf", ".obj", ".ply", ".stl"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < sizeof extensions / sizeof *extensions; i++)
        if (SDL_strcasecmp(dot, extensions[i]) == 0)
            return true;
    return false;
}

static bool report(void *user, double done)
{
    exporter *e = user;
    atomic_store(&e->permille, (int)(done * 1000));
    return !atomic_load(&e->cancelled);
}

static int run(void *user)
{
    exporter *e = user;
    struct export_task *t = &e->task;
    ffl_monitor monitor = {report, e};
    ffl_write_map_options map;
    ffl_write_map_options_init(&map, sizeof map);
    map.layer = t->layer;
    map.place = ffl_place_get_info(t->place)->file;
    t->error.status =
        export_is_mesh(t->path)
            ? ffl_write_mesh(t->context, t->world, &t->window, t->path, NULL, &monitor, &t->error)
            : ffl_write_map(t->context, t->world, &t->window, t->path, &map, &monitor, &t->error);
    atomic_store(&e->done, true);
    return 0;
}

/* One axis of the window: centred on the camera, but kept on a heightmap. */
static void span(double centre, double spacing, const double map[2], int64_t *first, int32_t *count)
{
    double low = ceil(map[0] / spacing), high = floor(map[1] / spacing);
    *count = (int32_t)fmin(*count, high - low + 1);
    *first = (int64_t)fmax(low, fmin(round(centre / spacing - (*count - 1) / 2.0), high + 1 - *count));
}

bool export_start(exporter *e, ffl_context *context, const ffl_recipe *recipe, const ffl_edits *edits,
                  const double centre[3], ffl_error *error)
{
    struct export_task *t = &e->task;
    if (e->thread)
        return FAIL(error, "an export is still running");
    if (!(e->samples >= 2 && e->samples <= FFL_MAX_SIDE && e->spacing >= FFL_MIN_SPACING))
        return FAIL(error, "an export needs 2 to %d samples on a side, at least %g m apart",
                    FFL_MAX_SIDE, FFL_MIN_SPACING);
    *t = (struct export_task){
        .context = context,
        .window = {0, 0, (int32_t)e->samples, (int32_t)e->samples, e->spacing, e->spacing},
        .layer = e->layer};
    memcpy(t->path, e->path, sizeof t->path);
    if (ffl_output_check(recipe, t->path, error) != FFL_OK ||
        ffl_place_create(recipe, &t->place, error) != FFL_OK ||
        ffl_edits_make_world(edits, &t->world, error) != FFL_OK) {
        ffl_place_destroy(t->place);
        return false;
    }
    const ffl_window *map = &ffl_world_get_info(t->world)->extent;
    const double endless[] = {-INFINITY, INFINITY};
    const double across[] = {(double)map->column * map->spacing_x,
                             (double)(map->column + map->width - 1) * map->spacing_x};
    const double down[] = {(double)map->row * map->spacing_z,
                           (double)(map->row + map->height - 1) * map->spacing_z};
    span(centre[0], e->spacing, map->width ? across : endless, &t->window.column, &t->window.width);
    span(centre[2], e->spacing, map->width ? down : endless, &t->window.row, &t->window.height);

    e->permille = 0;
    e->cancelled = e->done = false;
    e->thread = SDL_CreateThread(run, "export", e);
    if (e->thread)
        return true;
    ffl_world_destroy(t->world);
    ffl_place_destroy(t->place);
    return FAIL(error, "cannot start the export: %s", SDL_GetError());
}

static void join(exporter *e)
{
    SDL_WaitThread(e->thread, NULL);
    e->thread = NULL;
    ffl_world_destroy(e->task.world);
    ffl_place_destroy(e->task.place);
}

bool export_collect(exporter *e)
{
    if (!e->thread || !atomic_load(&e->done))
        return false;
    join(e);
    return true;
}

void export_stop(exporter *e)
{
    atomic_store(&e->cancelled, true);
    if (e->thread)
        join(e);
}
