/* Writes the area round the camera to a mesh or map file, on a thread of its own. */
#ifndef VIEWER_EXPORT_H
#define VIEWER_EXPORT_H

#include "document.h"

#include <SDL.h>
#include <stdatomic.h>

typedef struct exporter {
    char path[PATH_BYTES];
    double samples, spacing; /* on a side; metres */
    int layer;               /* for a map */

    SDL_Thread *thread; /* not NULL until the result has been collected */
    struct export_task {
        char path[PATH_BYTES];
        ffl_context *context;
        ffl_world *world;
        ffl_place *place;
        ffl_window window;
        int layer;
        ffl_error error;
    } task;
    atomic_int permille;
    atomic_bool cancelled, done;
} exporter;

extern const exporter default_exporter;

bool export_is_mesh(const char *path);
bool export_start(exporter *e, ffl_context *context, const ffl_recipe *recipe, const ffl_edits *edits,
                  const double centre[3], ffl_error *error);

/* True once for each export, when it has ended; `task.error` then says how. */
bool export_collect(exporter *e);

/* Cancels and waits. */
void export_stop(exporter *e);

#endif
