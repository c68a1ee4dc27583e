/* The trees and rocks round the camera, streamed in equal squares. Near ones are meshes; the rest are
 * pictures of those meshes, turned to the eye. */
#ifndef VIEWER_RENDER_GROVES_H
#define VIEWER_RENDER_GROVES_H

#include "render/terrain.h"
#include "scenery/prop_models.h"

/* The attributes of one prop in shaders/props.glsl. */
typedef struct instance {
    float position[3], size;
    float model, turn, tint;
    union {
        float rank;  /* of a picture */
        float water; /* the depth that a mesh stands in */
    };
} instance;

typedef struct instance_list {
    instance *items;
    size_t count, capacity;
} instance_list;

typedef struct groves {
    const quality *quality;
    wish wish;
    ffl_stream *stream;
    const ffl_world *world;
    uint64_t land_key; /* of that world, where it has no features or edits */
    const ffl_frame *frame;

    GLuint mesh, mesh_caster, picture, picture_caster;
    GLuint impostors, models, near_buffer, near_array;
    int first_vertex[MODELS_WITH_UNDERGROWTH + 1];
    instance_list near[MODELS_WITH_UNDERGROWTH];
} groves;

/* Needs the patterns, to draw the pictures. */
void groves_create(groves *g, shader_kit *kit, const quality *q);
void groves_destroy(groves *g);

void groves_clear(groves *g);
bool groves_set_world(groves *g, const ffl_world *world, ffl_error *error);
bool groves_update(groves *g, const ffl_view *view, patience wait, ffl_error *error);

/* The top of the tallest prop within `radius` of a point; minus infinity if none is loaded there. */
double groves_top(const groves *g, double x, double z, double radius);

/* Also draws the undergrowth of the chunks in `ground`. */
void groves_draw(groves *g, const ffl_frame *ground, const pass *p);

#endif
