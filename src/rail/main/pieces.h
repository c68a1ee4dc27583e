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
    ffl_which_water water; /* that its leg bridges */
    const struct ffl_piece *next;
} ffl_piece;

/* Lists the pieces within `reach` of the domain, in scratch memory; NULL if there are none. Pieces do
 * not depend on the domain. Each leg is asked for once, since planning one may push another out of the
 * cache. */
ffl_status ffl_find_pieces(ffl_job *job, const ffl_railway *railway, const ffl_domain *domain,
                           double reach, const ffl_piece **first);

#endif
