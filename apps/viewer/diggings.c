#include "diggings.h"

#include "io/os/os.h"

#include <stdio.h>
#include <string.h>

bool file_exists(const char *path)
{
    return ffl_os_exists(path);
}

int stem_length(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strpbrk(dot, "/\\") ? (int)(dot - path) : (int)strlen(path);
}

static uint64_t key_of(const ffl_edits *edits)
{
    return edits ? ffl_edits_get_info(edits)->key : 0;
}

static bool renew_ground(diggings *d, ffl_error *error)
{
    ffl_world *ground;
    if (ffl_edits_make_world(d->edits, &ground, error) != FFL_OK)
        return false;
    ffl_world_destroy(d->ground);
    d->ground = ground;
    d->ground_number++;
    return true;
}

static ffl_status open_edits(diggings *d, const ffl_world *world, ffl_error *error)
{
    if (!d->own_path || (strcmp(d->own_path, "-") != 0 && !file_exists(d->own_path)))
        return ffl_edits_create(world, NULL, &d->edits, error);
    ffl_status status = ffl_edits_read_file(world, d->own_path, NULL, &d->edits, error);
    d->saved_key = key_of(d->edits);
    snprintf(d->saved_path, sizeof d->saved_path, "%s", d->own_path);
    return status;
}

bool diggings_lay(diggings *d, const ffl_world *world, ffl_error *error)
{
    return (d->edits ? ffl_edits_set_world(d->edits, world, error) : open_edits(d, world, error)) ==
               FFL_OK &&
           renew_ground(d, error);
}

void diggings_close(diggings *d)
{
    ffl_world_destroy(d->ground);
    ffl_edits_destroy(d->edits);
    *d = (diggings){0};
}

bool diggings_apply(diggings *d, const ffl_edit *edit, ffl_error *error)
{
    if (ffl_edits_apply(d->edits, edit, error) != FFL_OK)
        return false;
    d->strokes += !edit->joins;
    return renew_ground(d, error);
}

void diggings_step_to(diggings *d, int strokes)
{
    while (d->strokes > strokes && ffl_edits_undo(d->edits))
        d->strokes--;
    while (d->strokes < strokes && ffl_edits_redo(d->edits))
        d->strokes++;
}

bool diggings_are_unsaved(const diggings *d)
{
    return key_of(d->edits) != d->saved_key;
}

bool diggings_path(const diggings *d, const char *recipe_path, char path[PATH_BYTES])
{
    if (d->own_path && strcmp(d->own_path, "-") != 0)
        snprintf(path, PATH_BYTES, "%s", d->own_path);
    else
        snprintf(path, PATH_BYTES, "%.*s.edits", stem_length(recipe_path), recipe_path);
    return diggings_are_unsaved(d) || (d->saved_key && strcmp(path, d->saved_path) != 0);
}

bool diggings_would_overwrite(const diggings *d, const char *recipe_path)
{
    char path[PATH_BYTES];
    ffl_edits *there = NULL;
    if (!diggings_path(d, recipe_path, path) || !file_exists(path))
        return false;
    bool is_ours = strcmp(path, d->saved_path) == 0 &&
                   ffl_edits_read_file(d->ground, path, NULL, &there, NULL) == FFL_OK &&
                   key_of(there) == d->saved_key;
    ffl_edits_destroy(there);
    return !is_ours;
}

bool diggings_save(diggings *d, const char *recipe_path, ffl_error *error)
{
    char path[PATH_BYTES];
    if (!diggings_path(d, recipe_path, path))
        return true;
    if (ffl_edits_write_file(d->edits, path, error) != FFL_OK)
        return false;
    d->saved_key = key_of(d->edits);
    memcpy(d->saved_path, path, sizeof path);
    return true;
}
