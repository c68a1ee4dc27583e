/* The train on the graphics card. */
#ifndef VIEWER_RENDER_STOCK_H
#define VIEWER_RENDER_STOCK_H

#include "render/gl.h"
#include "render/stock_models.h"
#include "render/uniforms.h"

#include <farfell/train.h>

/* A locomotive at each end, and carriages between. */
enum { TRAIN_VEHICLES = 6 };

/* A train as it is shown in one frame. */
typedef struct shown_train {
    const ffl_train_state *state;         /* NULL for no train */
    double enclosure[TRAIN_VEHICLES + 1]; /* at each coupling, from the front */
    bool backing;                         /* the rear locomotive leads */
    bool from_cab;                        /* the camera is in the one that leads */
    bool cut;                             /* the camera has just jumped */
    double cruise;
    ffl_area ahead[2]; /* ground that will be needed soon */
    size_t ahead_count;
} shown_train;

typedef struct stock {
    GLuint program, caster, vertex_array, buffer;
    size_t first_vertex[STOCK_MODELS + 1];
} stock;

bool stock_create(stock *s, shader_kit *kit);
void stock_destroy(stock *s);
void stock_draw(const stock *s, const shown_train *train, const pass *p);

/* The pose of the locomotive that leads, with its nose forward. */
ffl_pose leading_pose(const shown_train *train);

/* From a model's axes to the world's. */
void pose_point(const ffl_pose *pose, const double local[3], double world[3]);

/* From a model's axes to metres from `eye`. */
void pose_matrix(const ffl_pose *pose, const double eye[3], mat4 matrix);

#endif
