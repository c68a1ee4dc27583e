#include "text/paths.h"

#include "text/graph.h"

#include <stdlib.h>
#include <string.h>

static bool is_absolute(const char *path, size_t length)
{
#ifdef _WIN32
    if (*path == '\\' || path[1] == ':')
        return true;
#endif
    const char *scheme = strstr(path, "://");
    return *path == '/' || (scheme && scheme < path + length);
}

static const char *next_path(const char *path)
{
    path += strcspn(path, FFL_PATH_SEPARATOR);
    return path + strspn(path, FFL_PATH_SEPARATOR);
}

ffl_status ffl_anchor_paths(ffl_recipe *recipe, const char *folder, ffl_error *error)
{
    ffl_status status = FFL_OK;
    for (ffl_node node = 0; folder && status == FFL_OK && ffl_recipe_get_type(recipe, node); node++) {
        ffl_text_out paths = {0};
        for (const char *path = ffl_graph_value(recipe, node, "file").text; *path;
             path = next_path(path)) {
            size_t length = strcspn(path, FFL_PATH_SEPARATOR);
            ffl_text_add(&paths, "%s%s%.*s", paths.bytes ? FFL_PATH_SEPARATOR : "",
                         is_absolute(path, length) ? "" : folder, (int)length, path);
        }
        status = paths.lacked_memory ? TEXT_FAIL_MEMORY(error)
                 : paths.text        ? ffl_recipe_set_text(recipe, node, "file", paths.text, error)
                                     : FFL_OK;
        free(paths.text);
    }
    return status;
}

bool ffl_same_paths(const char *folder, const char *written, const char *paths)
{
    size_t skip = folder ? strlen(folder) : 0;
    for (; *written && *paths; written = next_path(written), paths = next_path(paths)) {
        size_t length = strcspn(written, FFL_PATH_SEPARATOR);
        if (skip && strcspn(paths, FFL_PATH_SEPARATOR) == skip + length &&
            strncmp(paths, folder, skip) == 0)
            paths += skip;
        if (strcspn(paths, FFL_PATH_SEPARATOR) != length || strncmp(paths, written, length) != 0)
            return false;
    }
    return !*written && !*paths;
}

void ffl_print_paths(ffl_text_out *out, const char *folder, const char *paths,
                     void (*put)(void *user, const char *path), void *user)
{
    size_t skip = folder ? strlen(folder) : 0;
    bool is_list = *next_path(paths);
    ffl_text_add(out, "%s", is_list ? "[" : "");
    do {
        paths += skip > 1 && strncmp(paths, folder, skip) == 0 ? skip : 0;
        ffl_text_out path = {0};
        ffl_text_add(&path, "%.*s", (int)strcspn(paths, FFL_PATH_SEPARATOR), paths);
        if (path.lacked_memory)
            out->lacked_memory = true;
        else
            put(user, path.text);
        free(path.text);
        paths = next_path(paths);
        ffl_text_add(out, "%s", *paths ? ", " : is_list ? "]" : "");
    } while (*paths);
}
