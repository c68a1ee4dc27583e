/* The main line as short straight pieces, for stamping into the ground and drawing on maps. */
#ifndef FFL_RAIL_MAIN_PIECES_H
#define FFL_RAIL_MAIN_PIECES_H

#include "rail/main/railway.h"
#include "world/swath.h"

typedef struct ffl_piece {
    ffl_segment segment;
    double distance; /* of its start, along the leg */
    double y, grade; /* of the levelled ground, from its start */
    ffl_structure structure;
    bool at_station;
} ffl_piece;

/* Calls `visit` with each piece within `reach` of the domain. Pieces do not depend on the domain. */
typedef void ffl_piece_visitor(void *user, const ffl_piece *piece);
ffl_status ffl_each_piece(ffl_job *job, const ffl_railway *railway, const ffl_domain *domain,
                          double reach, ffl_piece_visitor *visit, void *user);

#endif
