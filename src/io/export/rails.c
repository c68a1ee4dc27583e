/* Railways and roads in an export. Each line is cut into equal steps, and a step belongs to the square
 * that its middle is in. So tiles share the line out with no gap or overlap, whoever makes them. */
#include "io/export/rails.h"

#include "farfell/features.h"
#include "io/export/table.h"

#include <math.h>
#include <string.h>

static const double STEP = 10;

double ffl_io_run_distance(const io_run *run, int64_t step)
{
    double length = ffl_line_get_info(run->line)->length;
    return step == run->steps ? length : length * (double)step / (double)run->steps;
}

static bool holds(const ffl_window *window, const io_run *run, int64_t step)
{
    ffl_line_point at;
    ffl_line_at(run->line, (ffl_io_run_distance(run, step) + ffl_io_run_distance(run, step + 1)) / 2,
                &at);
    return at.x >= (double)window->column * window->spacing_x &&
           at.x < (double)(window->column + window->width - 1) * window->spacing_x &&
           at.z >= (double)window->row * window->spacing_z &&
           at.z < (double)(window->row + window->height - 1) * window->spacing_z;
}

typedef struct walk {
    ffl_window window;
    io_run_visitor *visit;
    void *user;
} walk;

static ffl_status visit_runs(void *user, int64_t leg, const ffl_line *line)
{
    const walk *own = user;
    io_run run = {line, leg, .steps = llround(fmax(ffl_line_get_info(line)->length / STEP, 1))};
    for (; run.first < run.steps; run.first = run.last + 1) {
        for (run.last = run.first; run.last < run.steps && holds(&own->window, &run, run.last);)
            run.last++;
        if (run.last > run.first)
            IO_TRY(own->visit(own->user, &run));
    }
    return FFL_OK;
}

static ffl_status each_main_leg(const io_tile *tile, const ffl_window *window, io_leg_visitor *visit,
                                void *user)
{
    int64_t first = 0, count = 0;
    if (tile->job->has_railway)
        IO_TRY(
            ffl_world_find_legs(tile->job->world, window, &first, &count, tile->monitor, tile->error));
    for (int64_t leg = first; leg < first + count; leg++) {
        ffl_line *line;
        IO_TRY(ffl_world_leg(tile->job->world, leg, &line, tile->monitor, tile->error));
        ffl_status status = visit(user, leg, line);
        ffl_line_destroy(line);
        IO_TRY(status);
    }
    return FFL_OK;
}

typedef struct relay {
    io_leg_visitor *visit;
    void *user;
} relay;

static ffl_status visit_road(void *user, size_t index, const char *name, const ffl_line *line)
{
    (void)name;
    const relay *to = user;
    return to->visit(to->user, (int64_t)index, line);
}

/* A road's `leg` is its place among the features. */
static ffl_status each_road(const io_tile *tile, const ffl_window *window, io_leg_visitor *visit,
                            void *user)
{
    if (!tile->job->has_lines)
        return FFL_OK;
    return ffl_world_roads(tile->job->world, window, visit_road, &(relay){visit, user}, tile->monitor,
                           tile->error);
}

ffl_status ffl_io_each_leg(const io_tile *tile, const ffl_window *window, io_leg_visitor *visit,
                           void *user)
{
    IO_TRY(each_main_leg(tile, window, visit, user));
    return each_road(tile, window, visit, user);
}

ffl_status ffl_io_each_run(const io_tile *tile, int32_t west, int32_t north, int32_t cells,
                           io_run_visitor *visit, void *user)
{
    walk own = {ffl_io_tile_square(tile, west, north, cells), visit, user};
    return ffl_io_each_leg(tile, &own.window, visit_runs, &own);
}

/* ---- Tables */

static void put_name(io_table *csv, const char *name)
{
    const char *quote = strpbrk(name, ",\"\r\n") ? "\"" : "";
    ffl_text_add(&csv->text, ",%s", quote);
    for (; *name; name++)
        ffl_text_add(&csv->text, *name == '"' ? "\"%c" : "%c", *name);
    ffl_text_add(&csv->text, "%s", quote);
}

/* `road` is NULL for the main line. */
static ffl_status put_run(io_table *csv, const io_run *run, const ffl_feature_info *road)
{
    for (int64_t step = run->first; step <= run->last; step++) {
        double distance = ffl_io_run_distance(run, step);
        ffl_line_point at;
        ffl_line_at(run->line, distance, &at);
        ffl_text_add(&csv->text, "%zu", csv->lines);
        ffl_io_table_place(csv, at.x, at.y, at.z,
                           road ? ffl_line_get_track(run->line)->gauge : distance);
        ffl_text_add(&csv->text, ",%lld,%s", (long long)run->leg,
                     ffl_structure_name((ffl_structure)at.structure));
        if (road) {
            ffl_text_add(&csv->text, ",%s",
                         ffl_line_get_info(run->line)->way == FFL_WAY_ROAD ? "road" : "rail");
            put_name(csv, road->name);
        }
        ffl_text_add(&csv->text, "\n");
    }
    csv->lines++;
    return FFL_OK;
}

static ffl_status put_rails(void *user, const io_run *run)
{
    return put_run(user, run, NULL);
}

static ffl_status put_road(void *user, const io_run *run)
{
    io_table *csv = user;
    return put_run(csv, run, ffl_world_get_feature(csv->tile->job->world, (size_t)run->leg));
}

static ffl_status fill_rails(io_table *csv)
{
    walk own = {ffl_io_tile_square(csv->tile, 0, 0, csv->tile->job->step), put_rails, csv};
    ffl_text_add(&csv->text, "line,x,y,z,distance,leg,structure\n");
    return each_main_leg(csv->tile, &own.window, visit_runs, &own);
}

static ffl_status fill_roads(io_table *csv)
{
    walk own = {ffl_io_tile_square(csv->tile, 0, 0, csv->tile->job->step), put_road, csv};
    ffl_text_add(&csv->text, "line,x,y,z,width,feature,structure,way,name\n");
    return each_road(csv->tile, &own.window, visit_runs, &own);
}

ffl_status ffl_io_write_rails(io_tile *tile)
{
    return ffl_io_write_table(tile, IO_RAILS_FILE, fill_rails);
}

ffl_status ffl_io_write_roads(io_tile *tile)
{
    return ffl_world_count_roads(tile->job->world) ? ffl_io_write_table(tile, IO_ROADS_FILE, fill_roads)
                                                   : FFL_OK;
}
