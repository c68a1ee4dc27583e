/* Lines as short straight pieces, for stamping into the ground and drawing on maps. */
#ifndef FFL_RAIL_PIECES_H
#define FFL_RAIL_PIECES_H

#include "rail/line.h"
#include "world/swath.h"

enum { FFL_LINE_END = -1 };

typedef struct ffl_piece {
    ffl_segment segment;
    ffl_xz headings[2]; /* of the line, at its start and end */
    double distance;    /* of its start, along the line */
    double y, grade;    /* of the levelled ground, from its start */
    double half_width;  /* of the carriageway, or between the rails */
    ffl_structure structure;
    int32_t beyond[2]; /* the structures before and after it, or FFL_LINE_END */
    ffl_way way;
    bool is_gravel, at_station;
    ffl_which_water water; /* that its line bridges */
    const struct ffl_piece *next;
} ffl_piece;

/* From the middle of a piece to the edge of its level bed. */
static inline double ffl_half_bed(const ffl_piece *piece)
{
    return piece->way == FFL_WAY_ROAD ? piece->half_width + 1 : 4;
}

/* A list of the pieces near a domain, in scratch memory. Pieces do not depend on the domain. */
typedef struct ffl_pieces {
    const ffl_piece *first; /* NULL if there are none */
    ffl_area area;
    ffl_job *job;
    ffl_piece *last, *spare;
    int spare_count;
} ffl_pieces;

/* An empty list, for those within `reach` of the domain. */
ffl_pieces ffl_pieces_near(ffl_job *job, const ffl_domain *domain, double reach);

/* Adds those of a line to the ffl_pieces at `list`. */
ffl_status ffl_add_pieces(void *list, const ffl_line *line);

/* ---- draw.c */

/* At wider spacings a line is too fine to be worth planning for a map. */
#define FFL_COARSEST_DRAWN_M 200.0

/* How far from a line its symbol reaches. */
double ffl_drawing_reach(const ffl_window *window);

/* Draws those of one way over the relief layer. */
ffl_status ffl_draw_pieces(ffl_job *job, const ffl_piece *pieces, ffl_way way, const ffl_window *window,
                           void *pixels, size_t row_stride);

#endif
