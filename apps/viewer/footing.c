#include "footing.h"

#include "failure.h"
#include "scenery/prop_models.h"

#include <math.h>
#include <stdlib.h>

/* The camera moves up to ROAM samples, and judges its view over SIGHT more. */
enum { STEP_M = 2, ROAM = 12, SIGHT = 20, MIDDLE = ROAM + SIGHT, SIDE = 2 * MIDDLE + 1 };
enum { STOREYS = 16, FAN_RAYS = 5 };

static const double FAN_DEGREES = 15;
static const double ELBOW_ROOM_M = 0.8, STOUTEST = 1.25; /* as `girth` in shaders/props.glsl */

typedef struct clearing {
    ffl_window window;
    ffl_area land; /* the part of the window that has ground */
    float heights[SIDE * SIDE], water[SIDE * SIDE];
    ffl_prop *props;
    size_t count;
    /* How far each kind of prop reaches from its axis, in each storey of its height. */
    float reach[PROP_KINDS][STOREYS];
    prop_vertex model[MAX_MODEL_VERTICES];
} clearing;

static bool height_on_lattice(const ffl_world *world, double x, double z, double spacing_x,
                              double spacing_z, double *height, ffl_error *error)
{
    const double column = floor(x / spacing_x), row = floor(z / spacing_z);
    const ffl_window cell = {(int64_t)column, (int64_t)row, 2, 2, spacing_x, spacing_z};
    float h[4], water[4];
    const ffl_target targets[] = {{.layer = FFL_LAYER_HEIGHT, .data = h},
                                  {.layer = FFL_LAYER_WATER, .data = water}};
    if (ffl_world_sample(world, &cell, targets, 2, NULL, error) != FFL_OK)
        return false;
    for (int i = 0; i < 4; i++)
        h[i] += water[i];
    const double east = x / spacing_x - column, south = z / spacing_z - row;
    const double corner = east >= south ? h[1] : h[2];
    *height = h[0] + fmax(east, south) * (corner - h[0]) + fmin(east, south) * (h[3] - corner);
    return true;
}

/* A heightmap is drawn by its own cells or by finer ones, so the higher of the two counts. */
bool surface_height(const ffl_world *world, double x, double z, double *height, ffl_error *error)
{
    const ffl_window *extent = &ffl_world_get_info(world)->extent;
    double own = -INFINITY;
    if (!height_on_lattice(world, x, z, 1, 1, height, error) ||
        (extent->width &&
         !height_on_lattice(world, x, z, extent->spacing_x, extent->spacing_z, &own, error)))
        return false;
    *height = fmax(*height, own);
    return true;
}

static int storey_of(double share)
{
    return (int)fmin(fmax(share * STOREYS, 0), STOREYS - 1);
}

static void measure_models(clearing *g)
{
    for (int m = 0; m < MODEL_COUNT; m++) {
        float *reach = g->reach[m / MODELS_PER_KIND];
        for (int first = 0, count = prop_model_build(m, g->model); first < count; first += 3) {
            float low = INFINITY, high = -INFINITY, out = 0;
            for (const prop_vertex *v = g->model + first; v < g->model + first + 3; v++) {
                low = fminf(low, v->position[1]);
                high = fmaxf(high, v->position[1]);
                out = fmaxf(out, hypotf(v->position[0], v->position[2]));
            }
            for (int storey = storey_of(low); storey <= storey_of(high); storey++)
                reach[storey] = fmaxf(reach[storey], out);
        }
    }
}

static bool survey(clearing *g, const camera *c, const ffl_world *world, ffl_error *error)
{
    const ffl_window *map = &ffl_world_get_info(world)->extent;
    g->window = (ffl_window){(int64_t)round(c->position[0] / STEP_M) - MIDDLE,
                             (int64_t)round(c->position[2] / STEP_M) - MIDDLE,
                             SIDE,
                             SIDE,
                             STEP_M,
                             STEP_M};
    const double west = (double)g->window.column * STEP_M, north = (double)g->window.row * STEP_M;
    g->land = (ffl_area){west, north, west + (SIDE - 1) * STEP_M, north + (SIDE - 1) * STEP_M};
    if (map->width)
        g->land =
            (ffl_area){fmax(g->land.west, (double)map->column * map->spacing_x),
                       fmax(g->land.north, (double)map->row * map->spacing_z),
                       fmin(g->land.east, (double)(map->column + map->width - 1) * map->spacing_x),
                       fmin(g->land.south, (double)(map->row + map->height - 1) * map->spacing_z)};
    ffl_scatter area;
    ffl_scatter_init(&area, sizeof area);
    area.west = g->land.west, area.east = fmax(g->land.east, area.west);
    area.north = g->land.north, area.south = fmax(g->land.south, area.north);
    g->count = SIDE * SIDE;
    for (size_t capacity = 0; g->count > capacity;) {
        free(g->props);
        g->props = malloc((capacity = g->count) * sizeof *g->props);
        if (!g->props)
            return FAIL(error, "out of memory");
        if (ffl_world_scatter(world, &area, g->props, capacity, &g->count, NULL, error) != FFL_OK)
            return false;
    }
    const ffl_target targets[] = {{.layer = FFL_LAYER_HEIGHT, .data = g->heights},
                                  {.layer = FFL_LAYER_WATER, .data = g->water}};
    return ffl_world_sample(world, &g->window, targets, 2, NULL, error) == FFL_OK;
}

/* How much of the view the props hide, or infinity if the eye is in one. */
static double hidden_by_props(const clearing *g, const double eye[3], double heading)
{
    const double east = sin(heading * RADIANS_PER_DEGREE), south = -cos(heading * RADIANS_PER_DEGREE);
    double hidden = 0;
    for (const ffl_prop *p = g->props; p < g->props + g->count; p++) {
        const double x = p->x - eye[0], z = p->z - eye[2], span = sqrt(x * x + z * z);
        const double low = (eye[1] - ELBOW_ROOM_M - p->y) / p->size,
                     high = (eye[1] + ELBOW_ROOM_M - p->y) / p->size;
        if (p->kind >= PROP_KINDS || low > 1.1)
            continue;
        double reach = 0;
        for (int storey = storey_of(low); storey <= storey_of(high); storey++)
            reach = fmax(reach, g->reach[p->kind][storey]);
        if (high > 0 && span < reach * p->size * STOUTEST + ELBOW_ROOM_M)
            return INFINITY;
        const double ahead = (x * east + z * south) / span, width = 0.5 * p->size / span;
        hidden += width * width * fmax(ahead - 0.5, 0);
    }
    return hidden;
}

static double hidden_by_ground(const clearing *g, int i, int j, double heading, double skyline)
{
    double hidden = 0;
    for (int ray = -FAN_RAYS / 2; ray <= FAN_RAYS / 2; ray++) {
        const double angle = (heading + ray * FAN_DEGREES) * RADIANS_PER_DEGREE;
        double highest = skyline;
        for (int step = 1; step <= SIGHT; step += 1 + step / 4) {
            const long at = (j - lround(cos(angle) * step)) * SIDE + i + lround(sin(angle) * step);
            highest = fmax(highest,
                           (g->heights[at] - g->heights[j * SIDE + i] - EYE_HEIGHT) / (step * STEP_M));
        }
        hidden += (highest - skyline) / FAN_RAYS;
    }
    return hidden;
}

static bool choose(const clearing *g, camera *c, double skyline)
{
    double least = INFINITY;
    for (int j = MIDDLE - ROAM; j <= MIDDLE + ROAM; j++)
        for (int i = MIDDLE - ROAM; i <= MIDDLE + ROAM; i++) {
            const double eye[] = {(double)(g->window.column + i) * STEP_M,
                                  g->heights[j * SIDE + i] + EYE_HEIGHT,
                                  (double)(g->window.row + j) * STEP_M};
            if (g->water[j * SIDE + i] > 0 || eye[0] < g->land.west || eye[0] > g->land.east ||
                eye[2] < g->land.north || eye[2] > g->land.south)
                continue;
            double fault = 0.02 * hypot(i - MIDDLE, j - MIDDLE) +
                           3 * hidden_by_ground(g, i, j, c->heading, skyline);
            if (fault < least && (fault += hidden_by_props(g, eye, c->heading)) < least) {
                least = fault;
                c->position[0] = eye[0];
                c->position[2] = eye[2];
            }
        }
    return least < INFINITY;
}

/* With NaN for a `skyline`, the camera only rises. */
static bool settle(camera *c, const ffl_world *world, double skyline, double clearance,
                   ffl_error *error)
{
    clearing *g = calloc(1, sizeof *g);
    if (!g)
        return FAIL(error, "out of memory");
    measure_models(g);
    double ground;
    bool settled = survey(g, c, world, error);
    const bool stands = settled && !isnan(skyline) && choose(g, c, skyline);
    settled = settled && surface_height(world, c->position[0], c->position[2], &ground, error);
    if (settled) {
        double top = ground;
        for (const ffl_prop *p = g->props; !stands && p < g->props + g->count; p++)
            if (hypot(p->x - c->position[0], p->z - c->position[2]) < 1.5 * p->size + ELBOW_ROOM_M)
                top = fmax(top, p->y + 1.1 * p->size);
        c->position[1] = fmax(top + clearance, isnan(skyline) ? c->position[1] : top);
        c->altitude = c->position[1] - ground;
    }
    free(g->props);
    free(g);
    return settled;
}

bool footing_find(camera *c, const ffl_world *world, double skyline, ffl_error *error)
{
    return settle(c, world, skyline, EYE_HEIGHT, error);
}

bool footing_rise(camera *c, const ffl_world *world, double clearance, ffl_error *error)
{
    return settle(c, world, NAN, clearance, error);
}
