/* Everything on the graphics card: a world, streamed round a camera and drawn. */
#ifndef VIEWER_RENDER_STAGE_H
#define VIEWER_RENDER_STAGE_H

#include "render/groves.h"
#include "render/railway.h"
#include "render/renderer.h"

typedef struct picture {
    uint8_t *pixels; /* 4 bytes each, from malloc; NULL for none */
    int32_t width, height;
} picture;

typedef struct stage {
    const quality *quality;
    renderer renderer;
    terrain terrain;
    groves groves;
    railway railway;
    stock stock;
    shader_kit kit;          /* for the railway and the train, which are made when first needed */
    shown_train train;       /* set by the owner before each update */
    const ffl_world *wanted; /* the latest world, and whether it has a railway or roads */
    bool wants_railway, has_main_line;
    const ffl_world *unedited;   /* if the owner sets it, the track stays while only the edits change */
    uint64_t track_ground_key;   /* of the ground that the track was last drawn on */
    uint64_t drawn_unedited_key; /* of the world under the edits, when the latest was last drawn */
    bool draws_every_pixel;      /* of a window, even if the quality would stretch a smaller picture */
    GLuint user_texture;
    uint64_t triangles;       /* of terrain in sight, at the last update */
    double tree_reach;        /* follows the props' reach, smoothly */
    double allowance;         /* of triangles all round, lowered while too many are in sight */
    const settings *settings; /* while drawing */
} stage;

/* A stage must stay where it is, and be destroyed even if this fails. */
bool stage_create(stage *s, const quality *q, bool software, const picture *user_texture,
                  ffl_error *error);
void stage_destroy(stage *s);

bool recipe_is_carved(const ffl_recipe *recipe);
bool stage_set_world(stage *s, const ffl_world *world, bool has_railway, bool is_carved, int layer,
                     ffl_error *error);

/* Drops all ground at once, so that the next world need not wait to replace it. */
void stage_forget_world(stage *s);

/* Streams for a picture of this size, `seconds` after the last call. */
bool stage_update(stage *s, const camera *eye, const settings *shown, int width, int height,
                  double seconds, patience wait, ffl_error *error);

/* Chunks still to build, or 0 once nothing more will change. */
size_t stage_backlog(const stage *s);

/* Only after an update. `clock` and `still` are as in `scene`. */
bool stage_draw(stage *s, const camera *eye, const settings *shown, double clock, bool still,
                const target *output, ffl_error *error);

#endif
