/* The railway in an export. Each leg is cut into equal steps, and a step belongs to the square that its
 * middle is in. So tiles share the line out with no gap or overlap, whoever makes them. */
#include "io/export/job.h"

#include <math.h>

enum { MAX_LEGS = 256 }; /* in one tile */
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

static ffl_status visit_leg(const ffl_window *window, io_run *run, io_run_visitor *visit, void *user)
{
    run->steps = llround(fmax(ffl_line_get_info(run->line)->length / STEP, 1));
    for (run->first = 0; run->first < run->steps; run->first = run->last + 1) {
        for (run->last = run->first; run->last < run->steps && holds(window, run, run->last);)
            run->last++;
        if (run->last > run->first)
            IO_TRY(visit(user, run));
    }
    return FFL_OK;
}

ffl_status ffl_io_each_run(const io_tile *tile, int32_t west, int32_t north, int32_t cells,
                           io_run_visitor *visit, void *user)
{
    ffl_window window = tile->window;
    window.column += west;
    window.row += north;
    window.width = window.height = cells + 1;
    int64_t first, count;
    IO_TRY(ffl_world_find_legs(tile->job->world, &window, &first, &count, tile->monitor, tile->error));
    if (count > MAX_LEGS)
        return IO_FAIL(
            tile->error, FFL_ERROR_LIMIT,
            "a tile may hold %d legs of railway, not %lld; give a smaller --size or --spacing",
            MAX_LEGS, (long long)count);
    for (int64_t leg = first; leg < first + count; leg++) {
        ffl_line *line;
        IO_TRY(ffl_world_leg(tile->job->world, leg, &line, tile->monitor, tile->error));
        ffl_status status = visit_leg(&window, &(io_run){.line = line, .leg = leg}, visit, user);
        ffl_line_destroy(line);
        IO_TRY(status);
    }
    return FFL_OK;
}
