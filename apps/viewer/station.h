/* Where to board the train. */
#ifndef VIEWER_STATION_H
#define VIEWER_STATION_H

#include <farfell/line.h>

typedef struct stop {
    int64_t leg;
    double distance;      /* of the train's front */
    ffl_line_point point; /* the station, or the track */
} stop;

/* Looks for the station nearest a point or, if that is far, the nearest track. The line may have to be
 * planned first. */
ffl_status station_find(const ffl_world *world, double x, double z, stop *found,
                        const ffl_monitor *monitor, ffl_error *error);

/* Where the front of a train stands at a station, from the middle of the platform. */
double stopping_place(void);

#endif
