/* A train on a world's main line, which is laid ahead of it in the background.
 *
 * Call ffl_train_update once a frame, and draw each vehicle at its pose. The train always faces toward
 * higher legs, and backs the other way. Units are metres, seconds and kilograms. Calls on one train
 * must not overlap. */
#ifndef FARFELL_TRAIN_H
#define FARFELL_TRAIN_H

#include "farfell/line.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ffl_train_options {
    uint32_t size;
    int32_t vehicles;      /* 1 to 200, counting the locomotive. Default 6 */
    double vehicle_length; /* from coupling to coupling, 1 to 100. Default 22 */
    double bogie_spacing;  /* between a vehicle's two pivots; up to its length. Default 15 */

    double mass;      /* of the whole train. Default 300,000 */
    double power;     /* watts at the wheels. Default 8,000,000 */
    double pull;      /* the most newtons that the wheels can give. Default 330,000 */
    double braking;   /* metres a second lost each second at full brake, on the level. Default 1.2 */
    double top_speed; /* the motors give nothing beyond it; up to 200. Default 83.3 (300 km/h) */

    /* Where the front starts. Default 0. The distance may run on into other legs, by up to 10,000 km
     * either way, but each leg on the way must then be planned. */
    int64_t leg;
    double distance;
    double speed; /* at the start; negative when backing. Default 0 */
} ffl_train_options;

FFL_API void ffl_train_options_init(ffl_train_options *options, size_t size);

typedef struct ffl_train ffl_train;

/* Quick: the train has no track until it is updated or finished. It keeps its world alive. `options`
 * may be NULL for the defaults. */
FFL_API ffl_status ffl_train_create(const ffl_world *world, const ffl_train_options *options,
                                    ffl_train **train, ffl_error *error);

/* Cancels the work in hand and waits for it to stop. */
FFL_API void ffl_train_destroy(ffl_train *train);

typedef struct ffl_train_controls {
    uint32_t size;
    int32_t reverser; /* 1 (default) pulls forward, -1 backward, and 0 not at all */
    double throttle;  /* 0 (default) to 1 */
    double brake;     /* 0 (default) to 1. Any braking cuts the motors */
    /* A speed to hold in the reverser's direction, with motors and brakes, in place of `throttle`.
     * Default 0: none. */
    double cruise;
} ffl_train_controls;

FFL_API void ffl_train_controls_init(ffl_train_controls *controls, size_t size);

/* A place at the height of the rails' tops, and two unit vectors at right angles. */
typedef struct ffl_pose {
    double position[3], forward[3], up[3];
} ffl_pose;

typedef struct ffl_vehicle {
    ffl_pose body;      /* midway between the bogies */
    ffl_pose bogies[2]; /* front and rear, each on the middle of the track */
} ffl_vehicle;

/* Owned by the train, and valid until its next update; may grow. Pairs are for ahead of the front, then
 * for behind it. */
typedef struct ffl_train_state {
    int64_t leg; /* the front's, and its distance along that leg */
    double distance;
    double travelled; /* since the start, less what was backed: it turns the wheels */
    double speed;     /* negative when backing */
    double grade;     /* the mean under the train, rising toward the front */

    double throttle, brake; /* as applied: they follow the controls within a second or two */

    double laid[2];       /* how far the track is ready; some 30 km in the direction of travel */
    double to_station[2]; /* to the middle of the next platform; infinite if none is laid */

    const ffl_vehicle *vehicles; /* from the front */
    size_t vehicle_count;        /* 0 until there is track under all of them; time stands still too */

    /* 1 if this update slowed or stopped the train, to keep it on the track that is laid. */
    int32_t held;
    int32_t reserved;
} ffl_train_state;

/* Moves on by `seconds`, from 0 to 3600. Motion is worked out in fixed steps and shown between the last
 * two, so it is smooth and the same at any frame rate.
 *
 * Never waits for track, unless the context has no workers: then a call now and again plans a leg
 * itself. If a leg could not be planned, this returns why and tries again later; `state` is filled even
 * then. */
FFL_API ffl_status ffl_train_update(ffl_train *train, const ffl_train_controls *controls,
                                    double seconds, const ffl_train_state **state, ffl_error *error);

/* Waits until there is track under the train and for 3 km each way, without moving it: for loading
 * screens and screenshots. */
FFL_API ffl_status ffl_train_finish(ffl_train *train, const ffl_monitor *monitor,
                                    const ffl_train_state **state, ffl_error *error);

/* The line `ahead` metres from the train's front, or behind it if negative: for cameras, signals and
 * loading ground ahead. Returns false, and leaves `point` alone, if no track is laid there. */
FFL_API bool ffl_train_look(const ffl_train *train, double ahead, ffl_line_point *point);

#ifdef __cplusplus
}
#endif

#endif
