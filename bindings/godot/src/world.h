/* The class FarfellWorld: a world that is opened once and never changes, so any thread may ask it. */
#ifndef GODOT_WORLD_H
#define GODOT_WORLD_H

#include "classes.h"

#include <farfell/mesh.h>
#include <stdatomic.h>

typedef struct world_handle {
    ffl_world *world;   /* NULL until it is opened */
    ffl_recipe *recipe; /* only in one that was opened from text */
    ffl_lattice lattice;
    bool has_railway;

    /* A borrower is one job's view of its lender's world. It can be cancelled, and keeps its first
     * failure for the job to collect, where others print theirs. */
    variant lender;
    atomic_bool is_cancelled;
    ffl_error failure;
} world_handle;

extern ffl_context *shared_context;
extern const class_table world_class;
extern const method recipe_methods[], query_methods[], prop_methods[], line_methods[];

/* Prints an error in Godot's log. */
void report(const char *message);
/* A String for a script: empty after FFL_OK. */
variant outcome(ffl_status status, const ffl_error *error);
/* Fills `error`, and returns its status. */
ffl_status refuse(ffl_error *error, const char *message);

/* The open FarfellWorld in `value`; or NULL, with `error` filled. */
world_handle *world_of(const variant *value, ffl_error *error);
ffl_monitor world_monitor(world_handle *handle);
/* True after FFL_OK. Otherwise it keeps or prints the error. */
bool world_accepts(world_handle *handle, ffl_status status, const ffl_error *error);
/* A window that covers the square with its north-west corner at the arguments x, z and its size. */
ffl_window window_over(const variant *square, double spacing);

#endif
