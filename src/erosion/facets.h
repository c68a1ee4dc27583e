/* Among hills, the smallest valleys are two or three cells of the solve apart, and subdivision would
 * blur them into lumps. So the next two levels build the hills anew, as even sides that rise from each
 * stream of the solve until they meet. */
#ifndef FFL_EROSION_FACETS_H
#define FFL_EROSION_FACETS_H

#include "erosion/refine_kernels.h"

/* How far in from a sheet's edge ffl_cut_facets spoils it. It is 0 at a level that has none. */
int ffl_facet_margin(const ffl_land *land, int level);
ffl_status ffl_cut_facets(ffl_job *job, const ffl_land *land, int level, ffl_sheet *s);

/* A straight piece of a stream, and its valley. Lengths are in cells of the solve. */
typedef struct ffl_vale {
    int column, row; /* the sheet's sample at the cell that it starts in */
    float start[2];  /* from there */
    float along[2];  /* a unit vector */
    float length;
    float level, fall; /* metres at its start, and how many it falls in a cell */
    float side;        /* metres that its sides rise in a cell; more than `fall` */
    float lean;        /* the share by which one is steeper, and the other gentler */
    float floor;       /* half the width of that */
} ffl_vale;

#define FFL_VALE_REACH 1.9f /* at which its sides have become walls */
#define FFL_VALE_SWAY 0.3f  /* the most by which noise moves a sample */

typedef struct ffl_vale_site {
    int width, height;
    float step;                /* from one sample to the next */
    const float *east, *south; /* how far each is moved */
    float *ground;
} ffl_vale_site;

typedef struct ffl_facet_kernels {
    /* Lowers the ground to the valley. */
    void (*cut)(const ffl_vale *vale, const ffl_vale_site *site);
} ffl_facet_kernels;

FFL_DECLARE_KERNELS(ffl_facet_kernels, ffl_facet);

#endif
