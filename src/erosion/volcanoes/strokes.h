/* The history of a volcano, as strokes on its flanks: flows and domes that add ground, and ravines and
 * scars that take it away. They follow from the volcano alone, so every level and piece has the same.
 */
#ifndef FFL_EROSION_VOLCANOES_STROKES_H
#define FFL_EROSION_VOLCANOES_STROKES_H

#include "erosion/volcanoes/vents.h"

/* In the order that they are laid. */
typedef enum ffl_stroke_kind {
    FFL_STROKE_OLD_FLOW,
    FFL_STROKE_RAVINE,
    FFL_STROKE_DEBRIS,
    FFL_STROKE_FRESH_FLOW
} ffl_stroke_kind;

/* Lengths are in metres, and places count from the vent. */
typedef struct ffl_stroke_point {
    float x, z;
    float width;   /* to each side: of a flow, or of a ravine's floor */
    float size;    /* a flow's thickness, or a ravine's depth */
    float channel; /* the share of a flow that drained from between its levees */
} ffl_stroke_point;

typedef struct ffl_stroke {
    ffl_stroke_point from, to;
    ffl_stroke_kind kind;
    int event;   /* the strokes of one flow share a number, and lie together in the list */
    float rough; /* the height of a flow's hummocks, as a share of its thickness */
} ffl_stroke;

typedef struct ffl_history {
    ffl_stroke *strokes;
    int count;
} ffl_history;

/* In scratch memory. */
ffl_status ffl_volcano_history(ffl_job *job, const ffl_volcano *v, ffl_history *history);

/* What strokes have done to one sample. */
typedef struct ffl_marked {
    float rise;  /* below 0 in a ravine */
    float fresh; /* how far inside bare lava it is, in metres; below 0 outside */
} ffl_marked;

/* `box` is in cells from a sample that lies at `x`, `z` from the vent. The noises are packed over it.
 */
typedef struct ffl_flank {
    ffl_box box;
    float cell, x, z;
    const float *lobes, *hummocks, *knobs;
    const float *lumps; /* where this is low, ash and gravel have buried the old flows */
} ffl_flank;

ffl_status ffl_lay_strokes(ffl_job *job, const ffl_history *history, const ffl_flank *flank,
                           ffl_marked *out);

#endif
