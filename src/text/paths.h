/* The key "file" of any node holds a path, or several with FFL_PATH_SEPARATOR between. `folder` may be
 * NULL. */
#ifndef FFL_TEXT_PATHS_H
#define FFL_TEXT_PATHS_H

#include "shared/text_out.h"
#include "text/report.h"

/* Puts `folder` before each path of the recipe that is not absolute. */
ffl_status ffl_anchor_paths(ffl_recipe *recipe, const char *folder, ffl_error *error);

/* Whether `written` is `paths`, as it stands or once it is anchored. */
bool ffl_same_paths(const char *folder, const char *written, const char *paths);

/* Writes them as YAML: a list if they are several, with `put` for each. A file in or below the folder
 * gets a relative path, so that it moves with the recipe. */
void ffl_print_paths(ffl_text_out *out, const char *folder, const char *paths,
                     void (*put)(void *user, const char *path), void *user);

#endif
