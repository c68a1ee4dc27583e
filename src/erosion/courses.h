/* The courses of rivers, as smooth curves through their nodes. */
#ifndef FFL_EROSION_COURSES_H
#define FFL_EROSION_COURSES_H

#include "erosion/landmass.h"

typedef struct ffl_course_point {
    double x, z;  /* metres from the landmass's first sample */
    double level; /* of the water, or of the valley floor */
    float width, plain, slope, area;
    float room,
        banks; /* in loose ground: the node's room, and the height of the floor over the water */
} ffl_course_point;

/* A piece is a parabola from the middle of one link to the middle of the next, or a half link at a
 * spring or a mouth. Its end depends only on the link downstream, so tributaries join with no gap. */
typedef struct ffl_piece {
    ffl_course_point start, control, end;
    float wiggle[2]; /* metres to the side, in one bend and in two; nothing at either end */
    float kinks, kink_turns, kink_phase; /* the same in smaller bends: their size, number and start */
    uint64_t dice[2];                    /* of its two ends, which the next pieces share */
} ffl_piece;

/* A floor follows the valley, and gives the level that holds keep. A swale follows the channel, at a
 * level between its water and its valley's floor. */
typedef enum ffl_course {
    FFL_COURSE_VALLEY,
    FFL_COURSE_FLOOR,
    FFL_COURSE_SWALE,
    FFL_COURSE_CHANNEL
} ffl_course;

static inline bool ffl_follows_valley(ffl_course course)
{
    return course == FFL_COURSE_VALLEY || course == FFL_COURSE_FLOOR;
}

/* Of a swale's bottom over the water, where the floor stands `banks` over it. */
static inline float ffl_swale_height(const ffl_land *land, float banks)
{
    return 0.001f * ffl_minf(cell_size(land->solve_level), 64) + 0.22f * banks;
}

/* `s` runs from 0 to 1. */
ffl_course_point ffl_piece_at(const ffl_piece *piece, double s);

/* No step of ds along a piece is longer than ds times this. */
double ffl_piece_speed(const ffl_piece *piece);

/* No point of a piece is further than this from its control point. */
double ffl_piece_extent(const ffl_piece *piece);

/* A walk along a piece, in strides that are as long as they may be. */
typedef struct ffl_piece_walk {
    double s, stride;
    ffl_course_point p;
} ffl_piece_walk;

/* Moves on by at most `apart` metres. A stride of `safe` is known to be short enough. */
void ffl_walk_on(const ffl_piece *piece, double apart, double safe, ffl_piece_walk *walk);

/* False for a node that another piece of a continent draws. */
static inline bool is_node_in(const ffl_landmass *m, int node, ffl_box box)
{
    int64_t x = m->box.x + m->nodes[node].sample % m->box.w,
            z = m->box.z + m->nodes[node].sample / m->box.w;
    return !m->nodes[node].is_foreign && x >= box.x && x < box.x + box.w && z >= box.z &&
           z < box.z + box.h;
}

/* Visits each node whose pieces may come within `reach` cells of a box of the solve level. Those are
 * the nodes in the wider box `near`. */
typedef ffl_status ffl_node_visitor(ffl_job *job, const ffl_landmass *m, int node, ffl_box near,
                                    void *user);
ffl_status ffl_each_river_node(ffl_job *job, const ffl_land *land, ffl_box box, int reach,
                               ffl_node_visitor *visit, void *user);

/* The pieces that begin at a node, in order downstream. Returns how many, at most 2. */
int ffl_pieces_of(const ffl_land *land, const ffl_landmass *m, int node, ffl_course course,
                  ffl_piece pieces[2]);

#endif
