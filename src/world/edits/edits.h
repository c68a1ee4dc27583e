/* The inside of ffl_edits. */
#ifndef FFL_WORLD_EDITS_EDITS_H
#define FFL_WORLD_EDITS_EDITS_H

#include "world/edits/sheet.h"

#define FFL_MIN_EDIT_SPACING (1.0 / 64)
#define FFL_MAX_EDIT_SPACING 1024.0

/* All edits up to some moment. */
typedef struct ffl_revision {
    ffl_sheet sheets[FFL_SHEET_KINDS];
} ffl_revision;

/* A revision is copied by value, and then retained. */
void ffl_revision_retain(const ffl_revision *revision);
void ffl_revision_release(ffl_revision *revision);

/* 0 if it is empty. */
uint64_t ffl_revision_key(const ffl_revision *revision);

struct ffl_edits {
    const ffl_world *world; /* has no edits itself */
    ffl_edits_info info;
    ffl_revision *history; /* those from `first` up to `end` are held */
    size_t first, current, end, capacity;
    size_t undo_steps;
    bool can_join; /* the current revision came from an edit, not from undo or redo */
};

/* Brings `info` up to date. */
void ffl_edits_describe(ffl_edits *edits);

/* brush.c. `edit` is valid, and `revision` starts as the current one of `edits`. After a failure it is
 * fit only to release. */
ffl_status ffl_brush_revise(ffl_job *job, const ffl_edits *edits, const ffl_edit *edit,
                            ffl_revision *revision);

/* edited.c. NULL for a world with no edits. */
const ffl_sheet *ffl_sheet_of(const ffl_world *world, ffl_sheet_kind kind);

/* water.c. Edited ground gets its water from no farther away than the first, on samples no
 * coarser than the second. */
double ffl_water_table_reach(double spacing);
double ffl_water_table_cell(double spacing);

#endif
