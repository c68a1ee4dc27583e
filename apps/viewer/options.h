/* The command line. */
#ifndef VIEWER_OPTIONS_H
#define VIEWER_OPTIONS_H

#include "settings.h"
#include "shared/clean_up.h"
#include "viewpoint.h"

typedef struct options {
    const char *source, *screenshot, *texture;
    char **overrides; /* "PATH=VALUE", for ffl_open_options */
    uint32_t override_count;
    ffl_clean_up clean_up;
    settings settings;
    int resolution[2], samples, threads;

    camera camera;
    int viewpoint; /* -1 for the usual one */
    bool has_position, above_ground;

    bool train, railway;
    int ride_view, look_count;
    double leg, at, speed; /* the last two are NaN for the usual */
    double look[3];

    /* Where viewpoints are looked for; 0 for the world's own choice. */
    double origin[2], spacing[2];
    int size[2];

    bool has_origin, has_quality, has_distance;
    bool quiet, help, version;
} options;

/* Free the options even if this fails. */
bool options_parse(options *o, int argc, char **argv, ffl_error *error);
void options_free(options *o);

void options_print_help(void);

#endif
