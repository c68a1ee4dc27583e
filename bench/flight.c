/* A scripted 1000 km flight with the stream's default settings, and how soon a picture appears.
 *
 * The flight runs on a simulated 60 Hz clock, or it would take hours. One thread plays both the game
 * and its only worker, and each is timed apart; the worker takes no new work until the clock has caught
 * up with what it has spent. In every 100 km, a stretch is flown low over land, and the rest high and
 * fast.
 */
#include "worker.h"

#include "farfell/io.h"
#include "farfell/stream.h"
#include "scenery/chunk_maps.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { LEGS = 10, MAX_FRAMES = 100000 };

static const double FRAME = 1.0 / 60, LEG = 100000;
static const double LOW_SPEED = 100, LOW_HEIGHT = 10, HIGH_HEIGHT = 600;
static const double EAST = 0.8, SOUTH = 0.6; /* the heading */
/* Half the viewer's picture at a distance of 1: 50 degrees high, 16 to 9. */
static const double HALF_HEIGHT = 0.4663, HALF_WIDTH = 0.829;

typedef struct flight {
    bench_worker worker;
    double low_stretch, high_speed;
    size_t first_leg_peak;
    double update_seconds[MAX_FRAMES];
    size_t frames, low_frames, sharp_frames, holed_frames;
    double debt, low_work, longest_job, triangles;
} flight;

static ffl_world *open_world(ffl_context *context, const char *preset, const char *setting)
{
    ffl_open_options options;
    ffl_recipe *recipe;
    ffl_world *world;
    ffl_open_options_init(&options, sizeof options);
    options.settings = &setting;
    options.setting_count = setting != NULL;
    MUST(ffl_recipe_open(context, preset, &options, &recipe, &error));
    MUST(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    return world;
}

static ffl_view view_of_land(const ffl_world *world, double height)
{
    ffl_view view;
    ffl_window land = {0};
    ffl_view_init(&view, sizeof view);
    MUST(ffl_world_find_window(world, &land, NULL, &error));
    view.position[0] = ((double)land.column + land.width / 2.0) * land.spacing_x;
    view.position[2] = ((double)land.row + land.height / 2.0) * land.spacing_z;
    float ground;
    MUST(ffl_world_points(world, &view.position[0], NULL, &view.position[2], 1, 256, &ground, &error));
    view.position[1] = fmaxf(ground, 0) + height;
    return view;
}

/* For a level camera along the heading: no side of its pyramid has the whole chunk outside. */
static bool is_in_sight(const ffl_chunk *chunk, const double eye[3])
{
    bool inside[4] = {0};
    for (int corner = 0; corner < 4; corner++) {
        double x = chunk->x + (corner & 1) * chunk->size_x - eye[0];
        double z = chunk->z + (corner >> 1) * chunk->size_z - eye[2];
        double ahead = x * EAST + z * SOUTH, aside = z * EAST - x * SOUTH;
        inside[0] |= aside < ahead * HALF_WIDTH;
        inside[1] |= -aside < ahead * HALF_WIDTH;
        inside[2] |= chunk->low - eye[1] < ahead * HALF_HEIGHT;
        inside[3] |= eye[1] - chunk->high < ahead * HALF_HEIGHT;
    }
    return inside[0] && inside[1] && inside[2] && inside[3];
}

static void inspect(flight *f, const ffl_stream *stream, const ffl_frame *frame, const ffl_view *view,
                    bool low)
{
    size_t indices, in_sight = 0;
    const double *eye = view->position;
    ffl_stream_get_indices(stream, FFL_TOPOLOGY_LIST, &indices);
    for (size_t i = 0; i < frame->drawn_count; i++) {
        const ffl_chunk *c = frame->drawn[i];
        in_sight += is_in_sight(c, eye);
        f->sharp_frames += low && c->level == 0 && eye[0] >= c->x && eye[0] < c->x + c->size_x &&
                           eye[2] >= c->z && eye[2] < c->z + c->size_z;
    }
    f->triangles = fmax(f->triangles, (double)(in_sight * indices) / 3);
    f->low_frames += low;
    f->holed_frames += frame->reach < view->distance;
}

static void fly_leg(flight *f, ffl_stream *stream, ffl_view *view)
{
    double *eye = view->position, flown = 0, flown_low = 0;
    while (flown < LEG && f->frames < MAX_FRAMES) {
        ffl_hit ground;
        const ffl_frame *frame;
        bool found = ffl_stream_probe(stream, eye[0], eye[2], &ground);
        bool low = found && flown_low < f->low_stretch && ground.position[1] > 0;
        double step = (low ? LOW_SPEED : f->high_speed) * FRAME;
        flown += step;
        flown_low += low ? step : 0;
        eye[0] += EAST * step;
        eye[1] = fmax(ground.position[1], 0) + (low ? LOW_HEIGHT : HIGH_HEIGHT);
        eye[2] += SOUTH * step;

        double start = bench_cpu();
        MUST(ffl_stream_update(stream, view, &frame, &error));
        f->update_seconds[f->frames++] = bench_cpu() - start;
        inspect(f, stream, frame, view, low);

        double spent = f->debt > 0 ? 0 : bench_work(&f->worker);
        f->debt = fmax(f->debt + spent - FRAME, 0);
        f->low_work += low ? spent : 0;
        f->longest_job = fmax(f->longest_job, spent);
    }
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report_flight(flight *f)
{
    qsort(f->update_seconds, f->frames, sizeof *f->update_seconds, ascending);
    double p99 = f->update_seconds[f->frames * 99 / 100], low_frames = (double)f->low_frames;
    bench_report("update, 99th percentile", 100 * p99 / FRAME, "% of a frame", AT_MOST, 2,
                 "%.0f us; median %.0f, worst %.0f, of %zu", 1e6 * p99,
                 1e6 * f->update_seconds[f->frames / 2], 1e6 * f->update_seconds[f->frames - 1],
                 f->frames);
    bench_report("one worker at 100 m/s, 10 m up", f->low_work / (low_frames * FRAME), "of its time",
                 AT_MOST, 1, "1 m ground underfoot in %.1f%% of frames",
                 100 * (double)f->sharp_frames / low_frames);
    bench_report("horizon nearer than 50 km", 100 * (double)f->holed_frames / (double)f->frames,
                 "% of frames", NO_TARGET, 0, "the worker's longest turn took %.2f s", f->longest_job);
    bench_report("peak memory", (double)f->worker.peak_bytes / 1e6, "MB", AT_MOST, 512,
                 "caches included");
    bench_report("peak memory, against the first 100 km",
                 (double)f->worker.peak_bytes / (double)f->first_leg_peak, "x", AT_MOST, 1.1,
                 "%.0f MB by then", (double)f->first_leg_peak / 1e6);
    bench_report("most triangles in sight", f->triangles / 1e6, "million", AT_MOST, 1.5,
                 "skirts included");
}

static void long_flight(const char *preset, double low_stretch, double high_speed)
{
    flight *f = bench_allocate(sizeof *f);
    f->low_stretch = low_stretch;
    f->high_speed = high_speed;
    ffl_context *context = bench_worker_context(&f->worker);
    ffl_stream *stream;
    const ffl_frame *frame;
    ffl_world *world = open_world(context, preset, NULL);
    ffl_view view = view_of_land(world, LOW_HEIGHT);
    MUST(ffl_stream_create(world, NULL, &stream, &error));
    MUST(ffl_stream_finish(stream, &view, NULL, &frame, &error));
    for (int leg = 0; leg < LEGS; leg++) {
        fly_leg(f, stream, &view);
        f->first_leg_peak = leg == 0 ? f->worker.peak_bytes : f->first_leg_peak;
    }
    report_flight(f);
    ffl_stream_destroy(stream);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    bench_work(&f->worker);
    free(f);
}

static const ffl_frame *next_frame(ffl_stream *stream, const ffl_view *view)
{
    const ffl_frame *frame;
    MUST(ffl_stream_update(stream, view, &frame, &error));
    nanosleep(&(struct timespec){0, (long)(FRAME * 1e9)}, NULL);
    return frame;
}

static void await_horizon(const char *job, const char *preset, ffl_stream *stream, const ffl_view *view,
                          bench_usage start, double aim)
{
    while (next_frame(stream, view)->reach < view->distance)
        continue;
    const double wall = bench_wall() - start.wall - FRAME, cpu = bench_cpu() - start.cpu;
    while (!next_frame(stream, view)->settled)
        continue;
    bench_report(job, wall, "s", AT_MOST, aim,
                 "%s: %.2f s of work; full detail after %.2f s, %.2f of work", preset, cpu,
                 bench_wall() - start.wall, bench_cpu() - start.cpu);
}

static bench_usage now(void)
{
    return (bench_usage){.wall = bench_wall(), .cpu = bench_cpu()};
}

static void time_slider(ffl_context *context, const char *preset, const char *edit, ffl_stream *stream,
                        const ffl_view *view)
{
    const bench_usage start = now();
    ffl_world *edited = open_world(context, preset, edit);
    MUST(ffl_stream_set_world(stream, edited, NULL, &error));
    while (next_frame(stream, view)->world != edited)
        continue;
    const double wall = bench_wall() - start.wall - FRAME, cpu = bench_cpu() - start.cpu;
    while (!next_frame(stream, view)->settled)
        continue;
    bench_report("slider to new ground", wall, "s", AT_MOST, 0.1,
                 "%s, %s: %.2f s of work; %.2f for full detail", preset, edit, cpu,
                 bench_cpu() - start.cpu);
    ffl_world_destroy(edited);
}

/* Makes the viewer's textures, for the coarsest ground only. */
static ffl_status make_textures(void *user, const ffl_world *world, ffl_chunk *chunk,
                                const ffl_monitor *monitor, ffl_error *error)
{
    (void)user;
    if (chunk->window.spacing_x < 1024)
        return FFL_OK;
    chunk_maps maps;
    const ffl_status status = chunk_maps_make(&maps, world, chunk, chunk_maps_detail(world, chunk, 2),
                                              FFL_LAYER_COLOUR, monitor, error);
    chunk_maps_free(&maps);
    return status;
}

/* On the wall's clock, with one real worker and 60 updates a second. `edits` ends with NULL. */
static void time_pictures(const char *preset, double first_aim, const char *const *edits)
{
    const bench_usage start = now();
    ffl_context *context = bench_context(2);
    ffl_world *world = open_world(context, preset, NULL);
    ffl_view view = view_of_land(world, HIGH_HEIGHT);
    ffl_stream_options options;
    ffl_stream *stream;
    ffl_stream_options_init(&options, sizeof options);
    options.draft_seconds = 0.075; /* as in the viewer */
    options.colours = 0;
    options.prepare = make_textures;
    MUST(ffl_stream_create(world, &options, &stream, &error));
    await_horizon("first ground to the horizon", preset, stream, &view, start, first_aim);
    for (; *edits; edits++)
        time_slider(context, preset, *edits, stream, &view);
    view.position[0] += 1e6;
    await_horizon("ground to the horizon after a jump", preset, stream, &view, now(), 0.25);
    ffl_stream_destroy(stream);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

BENCH_SUITE("picture", bench_first_picture)
{
    time_pictures("hills", 1, (const char *[]){"height.persistence=0.55", NULL});
    time_pictures("islands", 2,
                  (const char *[]){"height.cliffs=0.8", "height.lakes=0.5", "height.lakes=0.6",
                                   "height.height=1700", NULL});
}

BENCH_SUITE("flight", bench_flight)
{
    long_flight("islands", 5000, 1500);
}

BENCH_SUITE("continent_flight", bench_continent_flight)
{
    long_flight("continents", 1000, 3000);
}
