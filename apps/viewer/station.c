#include "station.h"

#include "render/stock.h"

enum { MOST_LEGS = 8 };

/* A station wins unless it is this much farther than the nearest track. */
static const double STATION_PULL = 2000, STRIDE = 25, SEARCH_METRES = 1024;

double stopping_place(void)
{
    return TRAIN_VEHICLES * VEHICLE_LENGTH / 2;
}

static void search_leg(int64_t leg, const ffl_line *line, double x, double z, stop *found,
                       double *least)
{
    const ffl_line_info *info = ffl_line_get_info(line);
    int strides = (int)ceil(info->length / STRIDE);
    for (int i = 0; i <= strides; i++) {
        ffl_line_point p;
        double distance = info->length * i / strides;
        ffl_line_at(line, distance, &p);
        bool station = (i == 0 && info->platforms[0] > 0) || (i == strides && info->platforms[1] > 0);
        double cost = hypot(p.x - x, p.z - z) + (station ? -STATION_PULL : 0) +
                      (p.structure == FFL_STRUCTURE_TUNNEL ? STATION_PULL : 0);
        if (cost < *least) {
            *least = cost;
            *found = (stop){leg, distance + (station ? stopping_place() : 0), p};
        }
    }
}

ffl_status station_find(const ffl_world *world, double x, double z, stop *found,
                        const ffl_monitor *monitor, ffl_error *error)
{
    const ffl_window around = {(int64_t)floor(x / SEARCH_METRES),
                               (int64_t)floor(z / SEARCH_METRES),
                               2,
                               2,
                               SEARCH_METRES,
                               SEARCH_METRES};
    int64_t first = 0, count = 0;
    double least = INFINITY;
    ffl_status status = ffl_world_find_legs(world, &around, &first, &count, monitor, error);
    for (int64_t i = 0; status == FFL_OK && (i == 0 || i < count) && i < MOST_LEGS; i++) {
        ffl_line *line = NULL;
        status = ffl_world_leg(world, first + i, &line, monitor, error);
        if (status == FFL_OK)
            search_leg(first + i, line, x, z, found, &least);
        ffl_line_destroy(line);
    }
    return status;
}
