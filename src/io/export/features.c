/* A tile's props, rivers and rails, as CSV in the target's axes and units. */
#include "farfell/surface.h"
#include "io/export/corridor.h"
#include "io/export/folder.h"
#include "io/export/table.h"
#include "io/number.h"

#include <math.h>
#include <stdlib.h>

enum { FIRST_GUESS_OF_PROPS = 1 << 18, MOST_NUMBERS = 4 };
static const double DEGREES_IN_A_RADIAN = 57.29577951308232;

/* Each after a comma, with three decimals whatever the locale. */
static void put_numbers(io_table *csv, const double *values, size_t count)
{
    char text[MOST_NUMBERS * (IO_FLOAT_CHARS + 1)], *end = text;
    for (size_t i = 0; i < count; i++) {
        *end = ',';
        end = ffl_io_put_fixed(end + 1, values[i], 3);
    }
    ffl_text_add(&csv->text, "%.*s", (int)(end - text), text);
}

void ffl_io_table_place(io_table *csv, double x, double height, double z, double size)
{
    const io_export *job = csv->tile->job;
    double place[MOST_NUMBERS] = {[3] = job->target->axes == FFL_AXES_UNREAL ? 100 * size : size};
    ffl_io_export_place(job, x - job->origin_x, height, z - job->origin_z, place);
    put_numbers(csv, place, IO_COUNT(place));
}

ffl_status ffl_io_write_table(io_tile *tile, const char *pattern, ffl_status (*fill)(io_table *))
{
    io_table csv = {.tile = tile};
    ffl_status status = fill(&csv);
    if (status == FFL_OK)
        status = csv.text.lacked_memory
                     ? IO_FAIL_MEMORY(tile->error)
                     : ffl_io_batch_add_text(&tile->files, ffl_io_own_file(tile, pattern).text,
                                             csv.text.text);
    free(csv.text.text);
    return status;
}

static ffl_scatter scatter_of(const io_export *job, const ffl_window *window)
{
    ffl_scatter scatter;
    ffl_scatter_init(&scatter, sizeof scatter);
    scatter.west = (double)window->column * window->spacing_x;
    scatter.north = (double)window->row * window->spacing_z;
    scatter.east = (double)(window->column + job->step) * window->spacing_x;
    scatter.south = (double)(window->row + job->step) * window->spacing_z;
    scatter.share = job->options.props;
    scatter.spacing = window->spacing_x; /* so that they stand on the ground that is exported */
    return scatter;
}

static bool stop_at_once(void *user, double done)
{
    (void)user;
    (void)done;
    return false;
}

ffl_status ffl_io_check_props(const io_export *job, ffl_error *error)
{
    ffl_scatter scatter = scatter_of(job, &job->first_tile);
    if (ffl_world_scatter(job->world, &scatter, NULL, 0, &(size_t){0},
                          &(ffl_monitor){stop_at_once, NULL}, NULL) != FFL_ERROR_LIMIT)
        return FFL_OK;
    return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                   "tiles of %s m are too wide to list their trees and rocks; give `props` 0, or a "
                   "smaller `size` or `spacing`",
                   ffl_io_rounded(scatter.east - scatter.west).text);
}

static ffl_status find_props(const io_tile *tile, ffl_prop **props, size_t *count)
{
    ffl_scatter scatter = scatter_of(tile->job, &tile->window);
    *count = FIRST_GUESS_OF_PROPS;
    for (size_t capacity = 0; capacity < *count;) {
        capacity = *count;
        free(*props);
        *props = malloc(capacity * sizeof **props);
        if (!*props)
            return IO_FAIL_MEMORY(tile->error);
        IO_TRY(ffl_world_scatter(tile->job->world, &scatter, *props, capacity, count, tile->monitor,
                                 tile->error));
    }
    return FFL_OK;
}

/* Whether a corner of its cell has no ground. */
static bool is_outside(const io_tile *tile, const ffl_prop *prop)
{
    const ffl_window *window = &tile->window;
    size_t side = (size_t)window->width;
    size_t i = (size_t)fmax(
               fmin(prop->x / window->spacing_x - (double)window->column, window->width - 2), 0),
           j = (size_t)fmax(fmin(prop->z / window->spacing_z - (double)window->row, window->width - 2),
                            0);
    const uint8_t *cell = tile->outside + j * side + i;
    return cell[0] || cell[1] || cell[side] || cell[side + 1];
}

static ffl_status fill_props(io_table *csv)
{
    static const char *const kinds[] = {[FFL_PROP_BROADLEAF] = "broadleaf",
                                        [FFL_PROP_CONIFER] = "conifer",
                                        [FFL_PROP_BUSH] = "bush",
                                        [FFL_PROP_ROCK] = "rock"};
    ffl_prop *props = NULL;
    size_t count;
    const io_tile *tile = csv->tile;
    io_corridor fitted = {0}; /* only meshes are fitted to the track */
    ffl_status status = find_props(tile, &props, &count);
    if (status == FFL_OK && tile->job->target->usual_levels)
        status = ffl_io_corridor_make(&fitted, tile, 0, 0, tile->job->step, 0);
    ffl_text_add(&csv->text, "kind,x,y,z,size,yaw,rank\n");
    for (size_t i = 0; status == FFL_OK && i < count; i++) {
        const ffl_prop *prop = &props[i];
        if (tile->outside && is_outside(tile, prop))
            continue;
        ffl_text_add(&csv->text, "%s",
                     (size_t)prop->kind < IO_COUNT(kinds) ? kinds[prop->kind] : "other");
        double ground = ffl_io_corridor_ground(&fitted, (io_place){prop->x, prop->y, prop->z});
        ffl_io_table_place(csv, prop->x, ground, prop->z, prop->size);
        put_numbers(csv, (const double[]){prop->turn * DEGREES_IN_A_RADIAN, prop->rank}, 2);
        ffl_text_add(&csv->text, "\n");
    }
    ffl_io_corridor_free(&fitted);
    free(props);
    return status;
}

static void put_river(void *user, const ffl_river_point *points, size_t count)
{
    io_table *csv = user;
    for (const ffl_river_point *point = points; point < points + count; point++) {
        ffl_text_add(&csv->text, "%zu", csv->lines);
        ffl_io_table_place(csv, point->x, point->level, point->z, point->width);
        ffl_text_add(&csv->text, ",%d\n", (int)point->in_lake);
    }
    csv->lines++;
}

static ffl_status fill_rivers(io_table *csv)
{
    const io_tile *tile = csv->tile;
    ffl_text_add(&csv->text, "line,x,y,z,width,in_lake\n");
    return ffl_world_rivers(tile->job->world, &tile->window, put_river, csv, tile->monitor,
                            tile->error);
}

ffl_status ffl_io_write_props(io_tile *tile)
{
    return ffl_io_write_table(tile, IO_PROPS_FILE, fill_props);
}

ffl_status ffl_io_write_rivers(io_tile *tile)
{
    return ffl_io_write_table(tile, IO_RIVERS_FILE, fill_rivers);
}
