/* The recipe being edited: its history, its file, and the last world that it compiled to. */
#ifndef VIEWER_DOCUMENT_H
#define VIEWER_DOCUMENT_H

#include "diggings.h"
#include "request/source.h"

enum { HISTORY_LENGTH = 128 };

typedef struct revision {
    ffl_recipe *recipe;
    unsigned number; /* of the recipe; a brush stroke keeps it */
    int strokes;
} revision;

/* Tells one state of a file from another. All zero if there is no such file. */
typedef struct file_stamp {
    int64_t seconds, nanoseconds, bytes;
} file_stamp;

typedef struct file_text {
    char *bytes;
    size_t length;
} file_text;

typedef struct document {
    ffl_context *context;
    const cli_changes *changes; /* the command line's, made again when the source reloads; or NULL */
    ffl_listener listener;
    char source[PATH_BYTES];
    char save_path[PATH_BYTES];
    file_stamp stamp;
    file_text yaml; /* the source as it was last read or saved; no bytes unless it is a recipe file */
    bool changed_outside; /* and not reloaded, because of unsaved edits */
    bool unread;          /* the file holds something that is in no revision */

    revision history[HISTORY_LENGTH];
    int current, count;
    unsigned last_number, saved_number;
    bool in_gesture; /* further edits join the current revision */
    bool reread;     /* a heightmap's keys have changed since it was read */

    bool lends_railway;
    double fitted_radius; /* the last that was noted */

    ffl_recipe *shown; /* what the world was made from */
    bool has_railway;
    ffl_world *world;
    unsigned world_number; /* counts up with each new world */
    diggings diggings;
    ffl_error problem; /* why the file or the latest edit is not what is shown */
} document;

/* `source` may be NULL for the default preset. `changes` must outlive the document, as must
 * `edits`, the path of a file that need not exist yet; either may be NULL. */
bool document_open(document *d, ffl_context *context, const char *source, const cli_changes *changes,
                   const char *edits, ffl_listener listener, bool lends_railway, ffl_error *error);
void document_close(document *d);

const ffl_recipe *document_recipe(const document *d);
bool document_is_unsaved(const document *d);

/* The source without its folder. */
const char *document_name(const document *d);

/* An edit is made on a copy, which is then committed or destroyed. Commits up to the end of a gesture,
 * such as one drag of a slider, are undone together. A recipe that does not compile is kept, so that
 * the next edit can mend it, while the last good world stays. */
ffl_recipe *document_begin_edit(document *d);
void document_commit(document *d, ffl_recipe *edited);
void document_end_gesture(document *d);

/* One dab of a brush. A stroke is a step in the same history as the recipe's changes. */
bool document_dig(document *d, const ffl_edit *edit, ffl_error *error);

/* Returns whether the world now has a railway. */
bool document_lend_railway(document *d);

/* `steps` is -1 to undo and 1 to redo. */
bool document_can_step(const document *d, int steps);
void document_step(document *d, int steps);

/* Opens another source, as a step that can be undone. */
bool document_switch(document *d, const char *source);

/* Reloads the source if it has changed, unless that would replace unsaved edits. */
void document_watch(document *d);
void document_reload(document *d);

/* Whether saving would replace a file that this document has not read. */
bool document_would_overwrite(const document *d);

/* Whether that file is the source, so that saving would keep the changes made to it meanwhile. */
bool document_would_merge(const document *d);

/* A recipe file keeps its comments and layout: only the values that differ are written. The
 * edits go to their own file. */
bool document_save(document *d);

/* Saves under a name that is free, which it writes to `path`, with any edits beside it. */
bool document_rescue(document *d, char path[PATH_BYTES]);

#endif
