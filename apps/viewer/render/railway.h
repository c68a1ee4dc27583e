/* The main line and the roads round the camera. Each level of detail is a stream of equal squares,
 * whose workers mesh the track that crosses them. */
#ifndef VIEWER_RENDER_RAILWAY_H
#define VIEWER_RENDER_RAILWAY_H

#include "render/terrain.h"
#include "render/track_squares.h"

enum { TRACK_DETAILS = FFL_TRACK_FAR + 1 };

typedef struct track_level {
    wish wish;
    ffl_stream *stream;
    const ffl_frame *frame;
    const ffl_chunk **crossed; /* the drawn squares that have track */
    size_t crossed_count, capacity;
} track_level;

typedef struct railway {
    const quality *quality;
    const ffl_world *world; /* NULL while there is none to draw */
    bool has_main_line;     /* besides its roads */
    track_level levels[TRACK_DETAILS];
    GLuint program, caster;
    clearances clear; /* what the ground and the grass must leave free */
} railway;

/* A railway must stay where it is. */
void railway_create(railway *r, shader_kit *kit, const quality *q);
void railway_destroy(railway *r);

void railway_clear(railway *r);
bool railway_set_world(railway *r, const ffl_world *world, ffl_error *error);
bool railway_update(railway *r, const ffl_view *view, patience wait, ffl_error *error);

/* The tunnel lamps nearest a place, as metres from `eye` and a strength that fades with their rank. */
void railway_find_lamps(const railway *r, const double eye[3], const double place[3],
                        float lamps[MAX_LAMPS][4]);

void railway_draw(const railway *r, const pass *p);

#endif
