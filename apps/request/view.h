/* What a command line asks of the viewer, and the limits that its options and its panel share. */
#ifndef FFL_REQUEST_VIEW_H
#define FFL_REQUEST_VIEW_H

#include <stdbool.h>
#include <stdint.h>

#define FIRST_HOUR 5.0
#define LAST_HOUR 19.0
#define MIN_DISTANCE 100.0
#define MAX_DISTANCE 200000.0
#define MAX_HAZE 8.0
#define MIN_FIELD_OF_VIEW 10.0
#define MAX_FIELD_OF_VIEW 110.0
#define TOP_KMH 300.0

/* In the order of the viewer's `viewpoint` and then its `ride_view`. */
#define CLI_CAMERAS "air|summit|beach|river|orbit|chase|cab|trackside"
enum { CLI_FIRST_RIDE_CAMERA = 5 };

typedef struct cli_camera {
    int32_t named;     /* a place in CLI_CAMERAS, or -1 */
    bool above_ground; /* Y counts from the ground */
    double pose[5];    /* X, Y, Z, heading and pitch */
} cli_camera;

/* A number that was not given is NaN, and a choice -1. */
typedef struct cli_view {
    const char *screenshot, *texture;
    double resolution[2];
    int32_t samples, quality, layer;
    int32_t show; /* a bit for each of the viewer's toggles */
    cli_camera camera;
    double field_of_view, distance, hour, clouds, haze, texture_metres;

    int32_t train; /* also if another option implies it */
    double at, leg, speed, look[3];
} cli_view;

#endif
