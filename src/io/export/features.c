/* A tile's props, rivers and rails, as CSV in the target's axes and units. */
#include "farfell/surface.h"
#include "io/buffer.h"
#include "io/export/folder.h"
#include "io/number.h"

#include <math.h>
#include <stdlib.h>

enum { FIRST_GUESS_OF_PROPS = 1 << 18 };

typedef struct table {
    const io_tile *tile;
    FILE *file;
    size_t lines;
} table;

/* A comma and three decimals, whatever the locale. */
static void put_number(table *csv, double value)
{
    char text[IO_FLOAT_CHARS + 1] = ",";
    char *end = ffl_io_put_fixed(text + 1, value, 3);
    fwrite(text, 1, (size_t)(end - text), csv->file);
}

static void put_place_and_size(table *csv, double x, double height, double z, double size)
{
    const io_export *job = csv->tile->job;
    const ffl_window *first = &job->first_tile;
    double place[3];
    ffl_io_export_place(job, x - (double)first->column * first->spacing_x, height,
                        z - (double)first->row * first->spacing_z, place);
    for (int k = 0; k < 3; k++)
        put_number(csv, place[k]);
    put_number(csv, job->target->axes == FFL_AXES_UNREAL ? 100 * size : size);
}

static ffl_status write_table(const io_tile *tile, const char *pattern, ffl_status (*fill)(table *))
{
    io_buffer buffer;
    bool is_whole = ffl_io_buffer_open(&buffer);
    ffl_status status = is_whole ? fill(&(table){tile, buffer.file, 0}) : FFL_OK;
    is_whole = is_whole && ffl_io_buffer_close(&buffer);
    if (status == FFL_OK)
        status =
            is_whole
                ? ffl_io_write_file(ffl_io_tile_path(tile->job, tile->column, tile->row, pattern).text,
                                    buffer.text, buffer.bytes, tile->error)
                : IO_FAIL_MEMORY(tile->error);
    free(buffer.text);
    return status;
}

static ffl_status find_props(const io_tile *tile, ffl_prop **props, size_t *count)
{
    const ffl_window *window = &tile->window;
    ffl_scatter scatter;
    ffl_scatter_init(&scatter, sizeof scatter);
    scatter.west = (double)window->column * window->spacing_x;
    scatter.north = (double)window->row * window->spacing_z;
    scatter.east = (double)(window->column + tile->job->step) * window->spacing_x;
    scatter.south = (double)(window->row + tile->job->step) * window->spacing_z;
    scatter.share = tile->job->options.props;
    scatter.spacing = window->spacing_x; /* so that they stand on the ground that is exported */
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

static ffl_status fill_props(table *csv)
{
    static const char *const kinds[] = {[FFL_PROP_BROADLEAF] = "broadleaf",
                                        [FFL_PROP_CONIFER] = "conifer",
                                        [FFL_PROP_BUSH] = "bush",
                                        [FFL_PROP_ROCK] = "rock"};
    ffl_prop *props = NULL;
    size_t count;
    ffl_status status = find_props(csv->tile, &props, &count);
    fputs("kind,x,y,z,size,yaw,rank\n", csv->file);
    for (size_t i = 0; status == FFL_OK && i < count; i++) {
        const ffl_prop *prop = &props[i];
        fputs((size_t)prop->kind < IO_COUNT(kinds) ? kinds[prop->kind] : "other", csv->file);
        put_place_and_size(csv, prop->x, prop->y, prop->z, prop->size);
        put_number(csv, prop->turn * (180 / M_PI));
        put_number(csv, prop->rank);
        fputc('\n', csv->file);
    }
    free(props);
    return status;
}

static void put_river(void *user, const ffl_river_point *points, size_t count)
{
    table *csv = user;
    for (const ffl_river_point *point = points; point < points + count; point++) {
        fprintf(csv->file, "%zu", csv->lines);
        put_place_and_size(csv, point->x, point->level, point->z, point->width);
        fprintf(csv->file, ",%d\n", (int)point->in_lake);
    }
    csv->lines++;
}

static ffl_status fill_rivers(table *csv)
{
    const io_tile *tile = csv->tile;
    fputs("line,x,y,z,width,in_lake\n", csv->file);
    return ffl_world_rivers(tile->job->world, &tile->window, put_river, csv, tile->monitor,
                            tile->error);
}

static ffl_status put_rails(void *user, const io_run *run)
{
    table *csv = user;
    for (int64_t step = run->first; step <= run->last; step++) {
        double distance = ffl_io_run_distance(run, step);
        ffl_line_point at;
        ffl_line_at(run->line, distance, &at);
        fprintf(csv->file, "%zu", csv->lines);
        put_place_and_size(csv, at.x, at.y, at.z, distance);
        fprintf(csv->file, ",%lld,%s\n", (long long)run->leg,
                ffl_structure_name((ffl_structure)at.structure));
    }
    csv->lines++;
    return FFL_OK;
}

static ffl_status fill_rails(table *csv)
{
    fputs("line,x,y,z,distance,leg,structure\n", csv->file);
    return ffl_io_each_run(csv->tile, 0, 0, csv->tile->job->step, put_rails, csv);
}

ffl_status ffl_io_write_props(const io_tile *tile)
{
    return write_table(tile, IO_PROPS_FILE, fill_props);
}

ffl_status ffl_io_write_rivers(const io_tile *tile)
{
    return write_table(tile, IO_RIVERS_FILE, fill_rivers);
}

ffl_status ffl_io_write_rails(const io_tile *tile)
{
    return write_table(tile, IO_RAILS_FILE, fill_rails);
}
