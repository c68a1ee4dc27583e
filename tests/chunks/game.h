/* A stand-in for a game: it keeps its own record of a stream's chunks from the frames alone, and checks
 * each frame against it with geometry of its own. */
#ifndef TESTS_CHUNKS_GAME_H
#define TESTS_CHUNKS_GAME_H

#include "farfell/stream.h"
#include "support/support.h"

/* Rough ground that differs at every spacing, as eroded land does, within HILL_HEIGHT of `lift`. */
#define HILL_HEIGHT 100.0
typedef struct hills {
    double lift;
    ffl_area plateau; /* raised by `plateau_height` */
    double plateau_height;
} hills;

float hills_height(const hills *shape, double x, double z, double spacing);
ffl_world *hills_world(ffl_context *context, hills shape);

typedef struct game {
    ffl_context *context;
    ffl_stream_options options; /* small chunks and few levels, with the game's hooks */
    ffl_view view;
    ffl_stream *stream;
    const ffl_frame *frame;
    ledger books;
    atomic_llong attached, prepared;
    long long known; /* arrived and not freed */
} game;

/* `submit` is the game's job system, or NULL; it is given `user`. */
typedef void job_system(void *user, void (*run)(void *job), void *job);
void game_begin(game *g, int threads, job_system *submit, void *user);
void game_start(game *g, hills shape);
void game_change(game *g, hills shape, const ffl_area *changed);
/* Asserts that nothing has leaked. */
void game_end(game *g);

/* Takes in `g->frame`. The two after it get a frame first. */
void game_accept(game *g);
void game_update(game *g);
void game_finish(game *g);

/* The height of a chunk's triangles at a point on it; `morph` below 0 means the chunk's own. */
double chunk_height(const ffl_chunk *chunk, double x, double z, double morph);
const ffl_chunk *game_chunk_at(const game *g, double x, double z);

/* Asserts one chunk at every place within reach, and no step at any border. */
void game_check_ground(const game *g, uint64_t *random);

#endif
