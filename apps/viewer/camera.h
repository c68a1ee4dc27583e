/* Where the eye is, and how the controls move it. */
#ifndef VIEWER_CAMERA_H
#define VIEWER_CAMERA_H

#include <farfell/stream.h>

#define RADIANS_PER_DEGREE 0.017453292519943295
#define EYE_HEIGHT 1.7

typedef enum camera_mode { CAMERA_FLY, CAMERA_WALK, CAMERA_ORBIT } camera_mode;

extern const char *const camera_mode_names[]; /* ends with NULL */

typedef struct camera {
    camera_mode mode;
    double position[3];
    double heading;  /* degrees clockwise from north */
    double pitch;    /* degrees above level */
    double altitude; /* over the ground or sea beneath */
    double pace;     /* multiplies the speed of flight */
    double velocity[3];
    double radius; /* from the eye to the point that it orbits */
} camera;

/* One frame of controls. */
typedef struct steering {
    double forward, right, up; /* -1 to 1 */
    double turn, tilt;         /* degrees */
    double wheel;              /* notches */
    bool fast;
    bool loading; /* coarse ground may stand higher than the true ground, and must not lift the eye */
} steering;

/* Unit vectors. */
void camera_axes(const camera *c, double right[3], double up[3], double forward[3]);

/* An orbit goes round the ground in the middle of the picture. */
void camera_set_mode(camera *c, camera_mode mode, const ffl_stream *ground);

/* Keeps the eye above the ground that is loaded, and above `sea_level`. */
void camera_move(camera *c, const steering *steer, const ffl_stream *ground, double sea_level,
                 double seconds);

/* Sets `altitude`, and returns the height of the ground or sea beneath. */
double camera_measure_altitude(camera *c, const ffl_stream *ground, double sea_level);

#endif
