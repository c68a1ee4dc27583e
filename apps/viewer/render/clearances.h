/* Where the ground and its grass make way for railways and roads. */
#ifndef VIEWER_RENDER_CLEARANCES_H
#define VIEWER_RENDER_CLEARANCES_H

#include "render/gl.h"

#include <farfell/stream.h>

enum { MAX_BORES = 2048, MAX_BEDS = 128 };

/* A straight bit of the line. */
typedef struct segment {
    double ends[2][3];
    double half_width;
    double bore_radius, bore_wall; /* with half of the lining */
} segment;

typedef struct clearances {
    segment bores[MAX_BORES]; /* in tunnels */
    segment beds[MAX_BEDS];   /* near enough to have grass */
    int bore_count, bed_count;
} clearances;

/* The uniforms of shaders/bores.glsl. */
typedef struct bore_uniforms {
    GLint count, ends;
} bore_uniforms;

bore_uniforms bore_uniforms_find(GLuint program);

/* Tells the program in use which bores may pass through a chunk or its skirt. */
void clearances_set_bores(const clearances *c, const bore_uniforms *uniforms, const ffl_chunk *chunk,
                          const double eye[3]);

/* Sets `bed` of shaders/grass.glsl, for the tile round a point. */
void clearances_set_bed(const clearances *c, GLint uniform, double x, double z, const double eye[3]);

#endif
