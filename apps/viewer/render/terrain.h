/* The streamed ground on the graphics card, and the grass on it. */
#ifndef VIEWER_RENDER_TERRAIN_H
#define VIEWER_RENDER_TERRAIN_H

#include "render/clearances.h"
#include "render/draping.h"
#include "render/supply.h"
#include "render/uniforms.h"
#include "scenery/undergrowth.h"
#include "settings.h"

/* How far a stream is taken by one call. */
typedef enum patience { DO_NOT_WAIT, WAIT_FOR_ALL } patience;

typedef struct chunk_program {
    GLuint program;
    GLint place, walls, morph, map_scales, style, tile, bed, drape_place;
    bore_uniforms bores;
} chunk_program;

typedef struct terrain {
    const quality *quality;
    const clearances *clear;
    ffl_stream *stream;
    const ffl_frame *frame; /* NULL until the stream's first update */
    ffl_window extent;      /* of the heightmap, in samples of the stream's finest level */
    bool is_sea_girt; /* its whole edge is under the sea, which then runs on in place of its walls */
    wish wish;

    chunk_program ground, plain, caster, grass;
    GLuint indices, strata, palette_buffer, user_texture, no_attributes;
    GLuint drape; /* 0 for none */
    ffl_area drape_area;
    uint64_t palette_key; /* of the world whose colours are uploaded */
    size_t index_counts[2];
    struct sighting *sightings;
    size_t sighting_capacity;
} terrain;

/* `user_texture` replaces the materials, unless it is 0. */
void terrain_create(terrain *t, shader_kit *kit, const quality *q, const clearances *clear,
                    GLuint user_texture);
void terrain_destroy(terrain *t);

/* Lays the picture, if there is one, over the materials. */
bool terrain_drape(terrain *t, const draping *picture, bool software, ffl_error *error);

/* Cells of a heightmap that are wider than `widest_cell` are divided. `layer` is as in the settings. */
bool terrain_set_world(terrain *t, const ffl_world *world, double widest_cell, int layer,
                       ffl_error *error);
bool terrain_update(terrain *t, const ffl_view *view, patience wait, ffl_error *error);
/* Of a chunk that is drawn. */
const undergrowth *terrain_undergrowth(const ffl_chunk *chunk);
/* The triangles that a pass would draw. */
uint64_t terrain_count(terrain *t, const pass *p);
void terrain_draw(terrain *t, const pass *p, const settings *shown);

#endif
