/* The train that the viewer drives, and the cameras that go with it. */
#ifndef VIEWER_RIDE_H
#define VIEWER_RIDE_H

#include "camera.h"
#include "render/stage.h"

#define KMH_PER_MPS 3.6

typedef enum ride_view { RIDE_CHASE, RIDE_CAB, RIDE_TRACKSIDE, RIDE_VIEWS } ride_view;

extern const char *const ride_view_names[]; /* ends with NULL */

/* Degrees to the right of the way ahead and above level, and the metres from which the chase looks. */
typedef struct gaze {
    double turn, tilt, reach;
} gaze;

extern const gaze usual_gazes[RIDE_VIEWS];

typedef struct ride {
    ffl_train *train;             /* NULL while there is none */
    const ffl_train_state *state; /* of that train */
    ffl_train_controls controls;
    shown_train shown;
    bool chooses_cruise; /* a speed that suits the line, once there is one */

    bool aboard; /* the camera follows the train */
    int view;    /* a ride_view */
    int last_view;
    bool departing; /* the chase starts ahead of the train, and swings round as it leaves the station */
    gaze gazes[RIDE_VIEWS];
    double lift,
        tuck; /* of the chase: metres up, and the share of its turn given up, to see the train */
    struct {
        bool chosen, in_tunnel;
        double position[3], travelled; /* when the train's head is level with it */
    } trackside;
} ride;

void ride_init(ride *r);

/* Puts a train on the line, in place of any other. The controls and the cameras stay as they are. */
bool ride_start(ride *r, const ffl_world *world, int64_t leg, double distance, double speed,
                ffl_error *error);
void ride_end(ride *r);

/* Forward and back work the throttle and the brake, and up is the full brake. */
void ride_work_levers(ride *r, const steering *steer, double seconds);
void ride_change_cruise(ride *r, int steps);
void ride_toggle_cruise(ride *r);

/* Moves the train, and sets `shown`. */
bool ride_update(ride *r, double seconds, patience wait, ffl_error *error);

/* The line this many metres ahead of the leading end, in the direction that the reverser gives. */
bool ride_look(const ride *r, double ahead, ffl_line_point *point);

/* Metres from `ahead` to the next tunnel mouth, going `way` (1 or -1); `limit` if there is none. */
double ride_to_mouth(const ride *r, double ahead, double way, double limit);
bool ride_in_tunnel(const ride *r, double ahead);

/* Only while the train is shown. The camera keeps clear of what `scenery` has loaded, and with no
 * `seconds` goes straight to its place. */
void ride_place_camera(ride *r, camera *c, const steering *steer, const stage *scenery,
                       const float to_sun[3], double seconds);

#endif
