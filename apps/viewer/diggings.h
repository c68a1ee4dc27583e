/* The edits that lie over a document's world, and their file. */
#ifndef VIEWER_DIGGINGS_H
#define VIEWER_DIGGINGS_H

#include <farfell/edits_file.h>

enum { PATH_BYTES = 1024 };

typedef struct diggings {
    ffl_edits *edits;
    ffl_world *ground;      /* the world with the edits */
    unsigned ground_number; /* counts up with each new one */
    int strokes;            /* made and not undone */
    const char *own_path;   /* given by the user; if NULL, the file is named after the recipe's */
    char saved_path[PATH_BYTES];
    uint64_t saved_key;
} diggings;

/* Lays the edits over a new world. The first call reads `own_path`, if that is set. */
bool diggings_lay(diggings *d, const ffl_world *world, ffl_error *error);
void diggings_close(diggings *d);

bool diggings_apply(diggings *d, const ffl_edit *edit, ffl_error *error);

/* Undoes or redoes strokes until there are this many. Lay them afterwards. */
void diggings_step_to(diggings *d, int strokes);

bool diggings_are_unsaved(const diggings *d);

/* Where a save of the recipe to `recipe_path` puts the edits. False if it need not write them. */
bool diggings_path(const diggings *d, const char *recipe_path, char path[PATH_BYTES]);

/* Whether that would replace a file that holds something else than was last read or saved. */
bool diggings_would_overwrite(const diggings *d, const char *recipe_path);
bool diggings_save(diggings *d, const char *recipe_path, ffl_error *error);

/* The length of a path without its extension. */
int stem_length(const char *path);
bool file_exists(const char *path);

#endif
