#include "boarding.h"

#include "failure.h"
#include "render/stock.h"

enum { MOST_LEGS = 8 };

/* A station wins unless it is this much farther than the nearest track. */
static const double STATION_PULL = 2000, STRIDE = 25, SEARCH_METRES = 1024;

double stopping_place(void)
{
    return TRAIN_VEHICLES * VEHICLE_LENGTH / 2;
}

static bool report(void *user, double done)
{
    (void)done;
    return !atomic_load(&((boarding *)user)->cancelled);
}

static void search_leg(boarding *b, int64_t leg, const ffl_line *line, double *least)
{
    const ffl_line_info *info = ffl_line_get_info(line);
    int strides = (int)ceil(info->length / STRIDE);
    for (int i = 0; i <= strides; i++) {
        ffl_line_point p;
        double distance = info->length * i / strides;
        ffl_line_at(line, distance, &p);
        bool station = (i == 0 && info->platforms[0] > 0) || (i == strides && info->platforms[1] > 0);
        double cost = hypot(p.x - b->x, p.z - b->z) + (station ? -STATION_PULL : 0) +
                      (p.structure == FFL_STRUCTURE_TUNNEL ? STATION_PULL : 0);
        if (cost < *least) {
            *least = cost;
            b->leg = leg;
            b->distance = distance + (station ? stopping_place() : 0);
        }
    }
}

static int run(void *user)
{
    boarding *b = user;
    const ffl_monitor monitor = {report, b};
    const ffl_window around = {(int64_t)floor(b->x / SEARCH_METRES),
                               (int64_t)floor(b->z / SEARCH_METRES),
                               2,
                               2,
                               SEARCH_METRES,
                               SEARCH_METRES};
    int64_t first = 0, count = 0;
    double least = INFINITY;
    ffl_status status = ffl_world_find_legs(b->world, &around, &first, &count, &monitor, &b->error);
    for (int64_t i = 0; status == FFL_OK && (i == 0 || i < count) && i < MOST_LEGS; i++) {
        ffl_line *line = NULL;
        status = ffl_world_leg(b->world, first + i, &line, &monitor, &b->error);
        if (status == FFL_OK)
            search_leg(b, first + i, line, &least);
        ffl_line_destroy(line);
    }
    b->error.status = status;
    atomic_store(&b->done, true);
    return 0;
}

bool boarding_start(boarding *b, const ffl_recipe *recipe, double x, double z, ffl_error *error)
{
    boarding_stop(b);
    if (ffl_world_create(recipe, &b->world, error) != FFL_OK)
        return false;
    b->x = x, b->z = z;
    b->cancelled = b->done = false;
    b->thread = SDL_CreateThread(run, "boarding", b);
    if (b->thread)
        return true;
    ffl_world_destroy(b->world);
    return FAIL(error, "cannot look for the railway: %s", SDL_GetError());
}

void boarding_stop(boarding *b)
{
    if (!b->thread)
        return;
    atomic_store(&b->cancelled, true);
    SDL_WaitThread(b->thread, NULL);
    b->thread = NULL;
    ffl_world_destroy(b->world);
}

bool boarding_collect(boarding *b)
{
    if (!b->thread || !atomic_load(&b->done))
        return false;
    boarding_stop(b);
    return true;
}
