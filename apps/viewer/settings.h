/* How the world is shown. None of this is part of the recipe. */
#ifndef VIEWER_SETTINGS_H
#define VIEWER_SETTINGS_H

#include "request/view.h"

#include <farfell/world.h>

typedef enum quality_level { QUALITY_LOW, QUALITY_MEDIUM, QUALITY_HIGH, QUALITY_ULTRA } quality_level;

/* What a level of quality spends. */
typedef struct quality {
    uint64_t triangles; /* of terrain: the most in sight, and half the most all round the camera */
    double max_error;   /* pixels */
    int map_detail;     /* texels to a cell in each chunk's maps */
    int material_texels;
    int window_pixels; /* a larger window is drawn this small and stretched; 0 for no limit */
    int cascades, shadow_texels;
    float tree_metres, tree_mesh_metres, grass_metres;
    float sleeper_metres, track_metres;
    bool effects; /* ambient occlusion, reflections, light shafts and anti-aliasing */
} quality;

/* In the order of the choices of --show. */
typedef enum toggle {
    SHOW_WIREFRAME,
    SHOW_LEVELS,
    SHOW_BACK_FACES,
    SHOW_STRIPS,
    SHOW_AXES,
    SHOW_BARE,
    TOGGLE_COUNT
} toggle;

typedef struct toggle_info {
    const char *label; /* for the panel */
} toggle_info;

enum { NO_LAYER = -1 };

typedef struct settings {
    int quality; /* a quality_level */
    int layer;   /* an ffl_layer to show as colour, or NO_LAYER */
    bool show[TOGGLE_COUNT];
    double distance;      /* metres */
    double hour;          /* local solar time */
    double clouds;        /* share of the sky */
    double haze;          /* 1 is a clear day */
    double field_of_view; /* vertical, in degrees */
    double texture_metres;
} settings;

/* Trees, rocks and grass would hide colours that stand for data. */
static inline bool shows_props(const settings *s)
{
    return !s->show[SHOW_BARE] && !s->show[SHOW_LEVELS] && s->layer == NO_LAYER;
}

/* The usual ones, but for what the command line says. */
settings settings_for(const cli_view *asked);

/* The usual distance, or more for a map that would not be seen whole from an orbit. */
double distance_to_see(const ffl_world *world);

extern const char *const quality_names[]; /* ends with NULL */
extern const quality qualities[];
extern const toggle_info toggles[TOGGLE_COUNT];

#endif
