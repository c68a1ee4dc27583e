/* The run of legs round a train: which to plan next, on a worker, and which to let go. */
#ifndef FFL_RAIL_TRAIN_LEGS_H
#define FFL_RAIL_TRAIN_LEGS_H

#include "farfell/line.h"

enum { FFL_AHEAD, FFL_BEHIND };
enum { FFL_MOST_LEGS = 128 };

/* A point of the main line. */
typedef struct ffl_post {
    int64_t leg;
    double distance;
} ffl_post;

typedef struct ffl_legs {
    struct ffl_gang *gang;
    int64_t first;
    int count;
    ffl_line *lines[FFL_MOST_LEGS];
} ffl_legs;

/* What a train asks for, in metres each way from its front. */
typedef struct ffl_leg_needs {
    double least[2]; /* to stand on */
    double wanted[2];
    double kept; /* more than is wanted, so that shunting plans nothing twice */
} ffl_leg_needs;

ffl_status ffl_legs_open(ffl_legs *legs, const ffl_world *world, ffl_error *error);
void ffl_legs_close(ffl_legs *legs);

/* Takes in a leg that is ready, lets go of far ones, and orders the next. Keeps `front` on its leg. */
ffl_status ffl_legs_tend(ffl_legs *legs, ffl_post *front, const ffl_leg_needs *needs, ffl_error *error);

/* Tends until nothing more is wanted. */
ffl_status ffl_legs_finish(ffl_legs *legs, ffl_post *front, const ffl_leg_needs *needs,
                           const ffl_monitor *monitor, ffl_error *error);

/* Moves `post` by `metres`, onto the leg that holds it or else the nearest one that is laid. */
ffl_post ffl_legs_walk(const ffl_legs *legs, ffl_post post, double metres);

/* False, with `point` untouched, where no track is laid. */
bool ffl_legs_point(const ffl_legs *legs, ffl_post post, double metres, ffl_line_point *point);

/* Metres from `post` to the end of the track on one side; negative if it is past that end. */
double ffl_legs_room(const ffl_legs *legs, ffl_post post, int side);
double ffl_legs_to_station(const ffl_legs *legs, ffl_post post, int side);

#endif
