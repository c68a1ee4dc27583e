/* The railway in an export. Each leg is cut into equal steps, and a step belongs to the square that its
 * middle is in. So tiles share the line out with no gap or overlap, whoever makes them. */
#include "io/export/job.h"

#include <math.h>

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

ffl_status ffl_io_each_leg(const io_tile *tile, const ffl_window *window, io_leg_visitor *visit,
                           void *user)
{
    int64_t first, count;
    IO_TRY(ffl_world_find_legs(tile->job->world, window, &first, &count, tile->monitor, tile->error));
    for (int64_t leg = first; leg < first + count; leg++) {
        ffl_line *line;
        IO_TRY(ffl_world_leg(tile->job->world, leg, &line, tile->monitor, tile->error));
        ffl_status status = visit(user, leg, line);
        ffl_line_destroy(line);
        IO_TRY(status);
    }
    return FFL_OK;
}

ffl_status ffl_io_each_run(const io_tile *tile, int32_t west, int32_t north, int32_t cells,
                           io_run_visitor *visit, void *user)
{
    walk own = {ffl_io_tile_square(tile, west, north, cells), visit, user};
    return ffl_io_each_leg(tile, &own.window, visit_runs, &own);
}
