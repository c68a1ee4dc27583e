#include "viewpoint.h"

#include "failure.h"
#include "footing.h"

#include <farfell/surface.h>
#include <math.h>
#include <stdlib.h>

const char *const viewpoint_names[] = {"air", "summit", "beach", "river", "orbit", NULL};

enum { SIDE = 192, HEADINGS = 16, FAN_RAYS = 5, MOST_CANDIDATES = 900 };

static const double FAN_DEGREES = 15;    /* between the rays that judge a view */
static const double BEST_SKYLINE = 0.2;  /* rise over run: higher ground crowds the picture */
static const double BEST_SUN_ANGLE = 85; /* degrees from the heading: side light shows relief */
static const double LOWEST_FLIGHT = 150, TREE_HEIGHT = 15;
/* The ground underfoot may rise to this, as rise over run: a summit looks out over its brow. */
static const double SUMMIT_FOREGROUND = -0.3, SHORE_FOREGROUND = -0.02;
static const double SMALLEST_RIVER = 2e6; /* square metres of catchment */

typedef struct survey {
    ffl_window window;
    float heights[SIDE * SIDE], water[SIDE * SIDE], flow[SIDE * SIDE];
    uint8_t splat[SIDE * SIDE][FFL_MATERIAL_COUNT];
    bool sunlit[SIDE * SIDE];
    double sea_level, sun_heading, sun_rise; /* the last is rise over run */
    int peak;
    double relief; /* from the lowest surface to the peak */
} survey;

typedef struct choice {
    int at;
    double lift, heading, score;
} choice;

static double surface_at(const survey *s, int at)
{
    return (double)s->heights[at] + s->water[at];
}

/* From 0 to 1. */
static double woods_at(const survey *s, int at)
{
    return s->water[at] > 0 ? 0 : s->splat[at][FFL_MATERIAL_FOREST] / 255.0;
}

static double x_of(const survey *s, int at)
{
    return (double)(s->window.column + at % SIDE) * s->window.spacing_x;
}

static double z_of(const survey *s, int at)
{
    int row = at / SIDE;
    return (double)(s->window.row + row) * s->window.spacing_z;
}

/* The sample `steps` along a direction, or -1 if that is off the survey. */
static int sample_along(int from, double east, double south, int steps)
{
    int column = from % SIDE, row = from / SIDE;
    double i = column + east * steps + 0.5, j = row + south * steps + 0.5;
    return i < 0 || j < 0 || i >= SIDE || j >= SIDE ? -1 : (int)j * SIDE + (int)i;
}

/* `spacing` is rounded up to a power of two, where eroded land is quickest. */
static bool take_survey(survey *s, const ffl_world *world, double x, double z, double spacing,
                        ffl_error *error)
{
    spacing = exp2(ceil(log2(spacing)));
    s->window = (ffl_window){(int64_t)floor(x / spacing) - SIDE / 2,
                             (int64_t)floor(z / spacing) - SIDE / 2,
                             SIDE,
                             SIDE,
                             spacing,
                             spacing};
    const ffl_target targets[] = {{.layer = FFL_LAYER_HEIGHT, .data = s->heights},
                                  {.layer = FFL_LAYER_WATER, .data = s->water},
                                  {.layer = FFL_LAYER_FLOW, .data = s->flow},
                                  {.layer = FFL_LAYER_SPLAT, .data = s->splat}};
    if (ffl_world_sample(world, &s->window, targets, 4, NULL, error) != FFL_OK)
        return false;
    double lowest = INFINITY;
    s->sea_level = ffl_world_get_info(world)->sea_level;
    s->peak = SIDE / 2 * SIDE + SIDE / 2;
    for (int at = 0; at < SIDE * SIDE; at++) {
        lowest = fmin(lowest, surface_at(s, at));
        s->peak = s->heights[at] > s->heights[s->peak] ? at : s->peak;
    }
    s->relief = fmax(surface_at(s, s->peak) - lowest, spacing);
    return true;
}

static void find_shadows(survey *s)
{
    double east = sin(s->sun_heading * RADIANS_PER_DEGREE),
           south = -cos(s->sun_heading * RADIANS_PER_DEGREE);
    for (int at = 0; at < SIDE * SIDE; at++) {
        s->sunlit[at] = true;
        for (int step = 1; step < SIDE / 2 && s->sunlit[at]; step += 1 + step / 4) {
            int beyond = sample_along(at, east, south, step);
            s->sunlit[at] =
                beyond < 0 ||
                s->heights[beyond] < surface_at(s, at) + s->sun_rise * step * s->window.spacing_x;
        }
    }
}

/* How much there is to see along one ray: the angle that land fills, with more credit for land that is
 * far off, high and sunlit, some for a little water, and none for a wall in front of the eye. */
static double judge_ray(const survey *s, int from, double height, double heading)
{
    double east = sin(heading * RADIANS_PER_DEGREE), south = -cos(heading * RADIANS_PER_DEGREE);
    double skyline = -0.45, land = 0, water = 0;
    for (int step = 1; step < SIDE; step += 1 + step / 24) {
        int at = sample_along(from, east, south, step);
        if (at < 0)
            break;
        double run = step * s->window.spacing_x, surface = surface_at(s, at);
        double rise = (surface - height) / run, shown = fmax(fmin(rise, BEST_SKYLINE) - skyline, 0);
        double loftiness = 1 - (surface_at(s, s->peak) - surface) / s->relief;
        if (s->water[at] > 0)
            water += shown;
        else
            land += shown * fmin(run / (2.8 * s->relief), 1) * (0.3 + loftiness) *
                    (s->sunlit[at] ? 1 : 0.3);
        skyline = fmax(skyline, rise);
    }
    return land + 1.1 * fmin(water, 0.13) - fmax(water - 0.16, 0) + 0.5 * fmin(skyline, 0.06) -
           2 * fmax(skyline - BEST_SKYLINE, 0);
}

/* Whether there is sea ahead and land behind. */
static bool faces_sea(const survey *s, int at, double heading)
{
    double east = sin(heading * RADIANS_PER_DEGREE), south = -cos(heading * RADIANS_PER_DEGREE);
    return s->heights[sample_along(at, east, south, 1)] < s->sea_level &&
           s->heights[sample_along(at, east, south, -1)] > s->sea_level;
}

static void judge_place(const survey *s, viewpoint kind, int at, double lift, double bonus,
                        choice *best)
{
    for (int h = 0; h < HEADINGS; h++) {
        double heading = h * 360.0 / HEADINGS, score = bonus + 0.1 * s->sunlit[at];
        score -= kind == VIEWPOINT_BEACH && !faces_sea(s, at, heading) ? 1 : 0;
        for (int ray = -FAN_RAYS / 2; ray <= FAN_RAYS / 2; ray++)
            score += judge_ray(s, at, surface_at(s, at) + lift, heading + ray * FAN_DEGREES) / FAN_RAYS;
        score -= fabs(fabs(remainder(heading - s->sun_heading, 360)) - BEST_SUN_ANGLE) * 0.002;
        if (score > best->score)
            *best = (choice){at, lift, heading, score};
    }
}

/* A survey may be twice as wide as the region. */
static bool is_within(const survey *s, const ffl_area *region, int at)
{
    int i = at % SIDE, j = at / SIDE;
    return i >= 1 && j >= 1 && i <= SIDE - 2 && j <= SIDE - 2 && x_of(s, at) >= region->west &&
           x_of(s, at) <= region->east && z_of(s, at) >= region->north && z_of(s, at) <= region->south;
}

/* `top` is the highest ground in the region. */
static bool is_candidate(const survey *s, viewpoint kind, const ffl_area *region, float top, int at)
{
    if (!is_within(s, region, at))
        return false;
    const float *h = &s->heights[at];
    double lowest = fminf(fminf(h[-1], h[1]), fminf(h[-SIDE], h[SIDE]));
    double highest = fmaxf(fmaxf(h[-1], h[1]), fmaxf(h[-SIDE], h[SIDE]));
    double bottom = surface_at(s, s->peak) - s->relief;
    bool gentle = highest - lowest < 0.3 * s->window.spacing_x;
    if (kind == VIEWPOINT_SUMMIT)
        return *h == top || (*h >= highest && *h > top - 0.4 * (top - bottom));
    if (kind == VIEWPOINT_BEACH)
        return *h < s->sea_level && highest > s->sea_level && gentle;
    if (kind == VIEWPOINT_RIVER)
        return s->flow[at] > SMALLEST_RIVER && *h > s->sea_level + 0.025 * s->relief;
    return at % SIDE % 7 == 0 && at / SIDE % 7 == 0;
}

static choice choose(const survey *s, viewpoint kind, const ffl_area *region)
{
    choice best = {.at = -1, .score = -INFINITY};
    float top = -INFINITY;
    for (int at = 0; at < SIDE * SIDE; at++)
        top = is_within(s, region, at) ? fmaxf(top, s->heights[at]) : top;
    int count = 0, seen = 0;
    for (int at = 0; at < SIDE * SIDE; at++)
        count += is_candidate(s, kind, region, top, at);
    for (int at = 0; at < SIDE * SIDE; at++) {
        if (!is_candidate(s, kind, region, top, at) || seen++ % (1 + count / MOST_CANDIDATES) != 0)
            continue;
        double flying = fmax(s->heights[s->peak] - 0.6 * s->relief - surface_at(s, at),
                             fmax(0.33 * s->relief, LOWEST_FLIGHT));
        double bonus = kind == VIEWPOINT_RIVER ? 0.1 * log10f(s->flow[at]) : 0;
        for (int i = 0; kind != VIEWPOINT_AIR && i < 9; i++) {
            int beside = at + (i / 3 - 1) * SIDE + i % 3 - 1;
            bonus -= 0.04 * woods_at(s, beside);
            bonus -= kind == VIEWPOINT_BEACH
                         ? 0.2 * (surface_at(s, beside) - s->sea_level) / s->window.spacing_x
                         : 0;
        }
        judge_place(s, kind, at, kind == VIEWPOINT_AIR ? flying : 0.01 * s->relief, bonus, &best);
    }
    return best;
}

/* How well a dry sample of a fine survey shows water in the given heading. */
static double judge_bank(const survey *s, int at, double heading)
{
    int wet = 0, samples = 0;
    double nearest = SIDE, rise = 0, level = -INFINITY;
    for (int ray = -2; ray <= 2; ray++) {
        double angle = (heading + ray * FAN_DEGREES) * RADIANS_PER_DEGREE;
        for (int step = 1; step < SIDE / 4; step += 1 + step / 4, samples++) {
            int beyond = sample_along(at, sin(angle), -cos(angle), step);
            wet += s->water[beyond] > 0;
            level = s->water[beyond] > 0 ? fmax(level, surface_at(s, beyond)) : level;
            nearest = s->water[beyond] > 0 ? fmin(nearest, step) : nearest;
            rise =
                fmax(rise, (s->heights[beyond] + TREE_HEIGHT * woods_at(s, beyond) - s->heights[at]) /
                               (step * s->window.spacing_x));
        }
    }
    return -fabs((double)wet / samples - 0.55) - 0.05 * nearest - rise + 0.5 * s->sunlit[at] -
           0.15 * fmin(fabs(s->heights[at] - level), 30);
}

/* Moves from a place on the coarse survey to the very top, or to the water's edge. */
static bool step_closer(camera *c, survey *s, viewpoint kind, double zoom, const ffl_world *world,
                        ffl_error *error)
{
    double spacing = fmax(s->window.spacing_x / zoom, fmin(s->window.spacing_x, 2));
    if (!take_survey(s, world, c->position[0], c->position[2], spacing, error))
        return false;
    find_shadows(s);
    choice best = {.at = s->peak, .score = -INFINITY};
    for (int j = SIDE / 4; kind != VIEWPOINT_SUMMIT && j < SIDE * 3 / 4; j++) {
        for (int at = j * SIDE + SIDE / 4; at < j * SIDE + SIDE * 3 / 4; at++) {
            double score = s->water[at] > 0 ? -INFINITY : judge_bank(s, at, c->heading);
            if (kind == VIEWPOINT_BEACH)
                score +=
                    s->splat[at][FFL_MATERIAL_SAND] / 255.0 - 0.3 * (s->heights[at] - s->sea_level);
            if (score > best.score)
                best = (choice){.at = at, .score = score};
        }
    }
    c->position[0] = x_of(s, best.at);
    c->position[2] = z_of(s, best.at);
    return true;
}

static void place_orbit(camera *c, const survey *s, const ffl_area *region)
{
    double width = fmax(region->east - region->west, region->south - region->north), right[3], up[3],
           forward[3];
    double centre[3] = {(region->west + region->east) / 2, surface_at(s, s->peak) - 0.75 * s->relief,
                        region->north * 0.4 + region->south * 0.6};
    *c = (camera){
        .mode = CAMERA_ORBIT, .pitch = -36, .pace = c->pace, .radius = 0.95 * width + s->relief};
    camera_axes(c, right, up, forward);
    for (int k = 0; k < 3; k++)
        c->position[k] = centre[k] - forward[k] * c->radius;
    c->altitude = c->position[1] - centre[1];
}

static bool place(camera *c, survey *s, viewpoint kind, const ffl_world *world, const ffl_area *region,
                  ffl_error *error)
{
    double width = fmax(region->east - region->west, region->south - region->north);
    if (!take_survey(s, world, (region->west + region->east) / 2, (region->north + region->south) / 2,
                     fmax(width / SIDE, FFL_MIN_SPACING), error))
        return false;
    find_shadows(s);
    choice best = kind == VIEWPOINT_ORBIT ? (choice){.at = -1} : choose(s, kind, region);
    if (best.at < 0 && (kind == VIEWPOINT_ORBIT || kind == VIEWPOINT_AIR)) {
        place_orbit(c, s, region);
        return true;
    }
    if (best.at < 0)
        return FAIL(error, "there is no %s in this part of the world; try another viewpoint or seed",
                    viewpoint_names[kind]);

    bool flying = kind == VIEWPOINT_AIR;
    camera found = {
        .position = {x_of(s, best.at), surface_at(s, best.at) + best.lift, z_of(s, best.at)},
        .heading = best.heading,
        .pitch = flying || kind == VIEWPOINT_SUMMIT ? -6 : 3,
        .pace = c->pace};
    const double foreground = kind == VIEWPOINT_SUMMIT ? SUMMIT_FOREGROUND : SHORE_FOREGROUND;
    /* The shore of a coarse view can be several of its samples from that of a close one. */
    const double zoom = kind == VIEWPOINT_BEACH ? 8 : 48;
    if (kind == VIEWPOINT_BEACH && !step_closer(&found, s, kind, zoom, world, error))
        return false;
    if (flying ? !footing_rise(&found, world, LOWEST_FLIGHT / 2, error)
               : !step_closer(&found, s, kind, zoom, world, error) ||
                     !footing_find(&found, world, foreground, error))
        return false;
    *c = found;
    return true;
}

bool viewpoint_find(camera *c, viewpoint kind, const ffl_world *world, const ffl_area *region,
                    const float to_sun[3], ffl_error *error)
{
    survey *s = malloc(sizeof *s);
    if (!s)
        return FAIL(error, "out of memory");
    s->sun_heading = atan2f(to_sun[0], -to_sun[2]) / RADIANS_PER_DEGREE;
    s->sun_rise = to_sun[1] / hypotf(to_sun[0], to_sun[2]);
    bool found = place(c, s, kind, world, region, error);
    free(s);
    return found;
}
