/* A patch is a triangulation of some of one block's samples, held as half-edges.
 *
 * Corners are in the order that makes ffl_turn positive. Edge 4 * t + k leaves corner k of triangle
 * t. Coordinates are small integers, so every test of position is exact. */
#ifndef FFL_MESH_ADAPTIVE_PATCH_H
#define FFL_MESH_ADAPTIVE_PATCH_H

#include "base/job.h"

/* Twice a triangle's area stays exact in a float for blocks of up to this many cells a side. */
#define FFL_PATCH_MAX_CELLS 2048

/* The sine of 10 degrees, squared and rounded up. */
#define FFL_LEAST_SINE_SQUARED 0.030155f

/* A bound that every triangle meets, and that can be multiplied by an area in a float. */
#define FFL_NO_BOUND 1e30

enum { FFL_NO_EDGE = -1 };

typedef struct ffl_point {
    int16_t x, y;
} ffl_point;

/* How a triangle compares with the samples under it. If `error` is above the patch's `limit`, it does
 * not fit, and `worst` is about the farthest sample. If not, no sample is farther than `error`. */
typedef struct ffl_verdict {
    float error;
    ffl_point worst;
} ffl_verdict;

typedef enum ffl_face_state {
    FFL_FACE_NEW, /* has no verdict yet */
    FFL_FACE_TOO_FAR,
    FFL_FACE_FITS,
    FFL_FACE_GONE
} ffl_face_state;

typedef struct ffl_face {
    ffl_point corner[3];
    int32_t twin[3]; /* the same edge in the next triangle, or FFL_NO_EDGE on the outline */
    ffl_verdict verdict;
} ffl_face;

/* All of its arrays are scratch memory. */
typedef struct ffl_patch {
    ffl_job *job;
    const struct ffl_adaptive_kernels *kernels;
    int32_t width, height; /* samples */
    const float *heights;
    double bound;  /* metres */
    float limit;   /* the bound as a float */
    float stretch; /* (spacing_x / spacing_z) squared, so that shapes are judged on the ground */
    int64_t weight_x, weight_y; /* about that ratio, up to 256, so that circles are tested exactly */

    ffl_face *faces;
    uint8_t *states; /* an ffl_face_state for each face */
    int32_t *queue;  /* room for a list of faces */
    int32_t *fresh;  /* the faces that insertion has made new since `fresh_count` was cleared */
    struct ffl_facing *facing; /* room for insertion, */
    int32_t *fan;              /* as is this */
    int32_t face_count, fresh_count, face_capacity;
    int32_t most_faces; /* refinement stops here, and may leave faces that do not fit */

    /* For each sample, an edge that leaves it, or FFL_NO_EDGE if it is no vertex. Insertion does not
     * keep this up: see ffl_patch_map_vertices. */
    int32_t *leaving;

    /* From thinning on. A byte for each vertex says whether its star has lost a vertex since it was
     * itself tried. */
    uint8_t *changed;
    struct ffl_thinning *thinning;
} ffl_patch;

static inline uint32_t ffl_point_bits(ffl_point p)
{
    return (uint32_t)(uint16_t)p.x | (uint32_t)(uint16_t)p.y << 16;
}

static inline ffl_point ffl_point_of_bits(uint32_t bits)
{
    ffl_point p = {(int16_t)(bits & 0xFFFF), (int16_t)(bits >> 16)};
    return p;
}

/* Twice the signed area. */
static inline int32_t ffl_turn(ffl_point a, ffl_point b, ffl_point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* These two shift a table in a word. Given a choice, compilers branch, and it cannot be predicted. */
static inline int32_t ffl_edge_next(int32_t edge)
{
    return edge ^ (0x2D >> 2 * (edge & 3) & 3);
}

static inline int32_t ffl_edge_before(int32_t edge)
{
    return edge ^ (0x36 >> 2 * (edge & 3) & 3);
}

static inline int32_t ffl_patch_index(const ffl_patch *patch, ffl_point p)
{
    return p.y * patch->width + p.x;
}

static inline float ffl_patch_height(const ffl_patch *patch, ffl_point p)
{
    return patch->heights[ffl_patch_index(patch, p)];
}

static inline ffl_point ffl_patch_origin(const ffl_patch *patch, int32_t edge)
{
    return patch->faces[edge >> 2].corner[edge & 3];
}

static inline int32_t ffl_patch_twin(const ffl_patch *patch, int32_t edge)
{
    return patch->faces[edge >> 2].twin[edge & 3];
}

static inline bool ffl_patch_is_full(const ffl_patch *patch)
{
    return patch->face_count >= patch->most_faces;
}

/* `twin` may be FFL_NO_EDGE. */
static inline void ffl_patch_join(const ffl_patch *patch, int32_t edge, int32_t twin)
{
    patch->faces[edge >> 2].twin[edge & 3] = twin;
    if (twin != FFL_NO_EDGE)
        patch->faces[twin >> 2].twin[twin & 3] = edge;
}

/* The squared length of an edge on the ground, in units of spacing_z. */
static inline float ffl_patch_span(const ffl_patch *patch, ffl_point a, ffl_point b)
{
    int32_t dx = b.x - a.x, dy = b.y - a.y;
    return patch->stretch * (float)(dx * dx) + (float)(dy * dy);
}

/* Whether a triangle is turned over, or has an angle under 10 degrees. The sine of the least angle is
 * twice the area over the product of the two longer sides. */
static inline bool ffl_patch_is_sliver(const ffl_patch *patch, ffl_point a, ffl_point b, ffl_point c)
{
    float turn = (float)ffl_turn(a, b, c);
    float ab = ffl_patch_span(patch, a, b), bc = ffl_patch_span(patch, b, c);
    float ca = ffl_patch_span(patch, c, a);
    float shortest = ab < bc ? ab : bc;
    shortest = ca < shortest ? ca : shortest;
    return (turn <= 0) |
           (turn * turn * patch->stretch * shortest < FFL_LEAST_SINE_SQUARED * ab * bc * ca);
}

/* Starts again from two triangles. */
ffl_status ffl_patch_reset(ffl_patch *patch);

/* The face that holds `p`, found by walking from `face`; -1 if the walk meets the outline. The patch
 * must be a Delaunay triangulation. */
int32_t ffl_patch_locate(const ffl_patch *patch, int32_t face, ffl_point p);

/* Adds the vertex `p`, which lies in or on `face`, and keeps the patch Delaunay. The faces that
 * it changes are new, and have an error of 0. */
ffl_status ffl_patch_insert(ffl_patch *patch, int32_t face, ffl_point p);

/* Fills `leaving` from the faces that are not gone. */
void ffl_patch_map_vertices(ffl_patch *patch);

/* Turns the faces (a, b, p) and (b, a, q) on either side of `edge`, which runs from a to b, into
 * (a, q, p) and (q, b, p). They keep their numbers, have their corners in that order, and are new. */
void ffl_patch_flip(ffl_patch *patch, int32_t edge);

#endif
