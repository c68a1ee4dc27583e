/* Where the main line starts, and the regions that place the ends of its sections. */
#ifndef FFL_RAIL_MAIN_REGIONS_H
#define FFL_RAIL_MAIN_REGIONS_H

#include "rail/main/valleys.h"

enum { STRIDE_CELLS = 40, SECTION_ROWS = 2 * 110 + 1 }; /* of a section's lattice */

static inline double cell_of(const ffl_railway *r)
{
    return r->stride / STRIDE_CELLS;
}

static inline ffl_chart chart_between(const ffl_railway *r, ffl_xz from, ffl_xz to, double even_x)
{
    int columns = (int)((to.x - from.x) / cell_of(r)) + 1;
    return (ffl_chart){r, columns, SECTION_ROWS, cell_of(r), 2, from, to, false, true, even_x, NULL};
}

typedef struct ffl_line_home {
    ffl_trace_point point;
    /* For a line along the valleys: the middle of the default window, and the ends of section 0. */
    ffl_xz view;
    ffl_gate gates[2];
} ffl_line_home;

ffl_status ffl_find_line_home(ffl_job *job, const ffl_railway *r, ffl_line_home *found);

ffl_status ffl_rough_ends(ffl_job *job, const ffl_railway *r, int64_t section, ffl_xz ends[2]);

#endif
