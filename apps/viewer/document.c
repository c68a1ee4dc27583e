#include "document.h"

#include "failure.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static file_stamp stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (file_stamp){0};
    file_stamp stamp = {.seconds = status.st_mtime, .bytes = status.st_size};
#if defined(__linux__)
    stamp.nanoseconds = status.st_mtim.tv_nsec;
#endif
    return stamp;
}

static bool same_stamp(file_stamp a, file_stamp b)
{
    return a.seconds == b.seconds && a.nanoseconds == b.nanoseconds && a.bytes == b.bytes;
}

bool file_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0;
}

const ffl_recipe *document_recipe(const document *d)
{
    return d->history[d->current].recipe;
}

bool document_is_unsaved(const document *d)
{
    return d->history[d->current].number != d->saved_number;
}

const char *document_name(const document *d)
{
    const char *name = d->source;
    for (const char *at = name; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    return name;
}

static ffl_node railway_of(const ffl_recipe *recipe)
{
    ffl_value section = {.source = FFL_NO_NODE};
    ffl_recipe_get(recipe, FFL_ROOT, "railway", &section, NULL);
    return section.source;
}

/* A world knows how large its map is, so one is made first with the tightest curves allowed. */
static ffl_status fit_railway(document *d, ffl_recipe *recipe, ffl_world **world)
{
    const double share_of_side = 0.1;
    ffl_node railway = railway_of(recipe);
    ffl_value radius;
    ffl_error *error = &d->problem;
    if (ffl_recipe_get(recipe, railway, "min_radius", &radius, error) != FFL_OK ||
        ffl_recipe_set_number(recipe, railway, "min_radius", radius.info->low, error) != FFL_OK ||
        ffl_world_create(recipe, world, error) != FFL_OK)
        return (ffl_status)error->status;
    const ffl_window *map = &ffl_world_get_info(*world)->extent;
    double side = fmin((map->width - 1) * map->spacing_x, (map->height - 1) * map->spacing_z);
    double fitted = fmax(floor(side * share_of_side), radius.info->low);
    ffl_world_destroy(*world);
    char note[128];
    snprintf(note, sizeof note, "the map is small, so the railway is shown with a min_radius of %g m",
             fitted);
    if (fitted != d->fitted_radius)
        d->listener.note(d->listener.user, note);
    d->fitted_radius = fitted;
    error->status = ffl_recipe_set_number(recipe, railway, "min_radius", fitted, error);
    return error->status == FFL_OK ? ffl_world_create(recipe, world, error) : (ffl_status)error->status;
}

static bool make_world(document *d, ffl_recipe *recipe, ffl_world **world)
{
    ffl_node railway;
    if (d->lends_railway && cli_add_railway(recipe, &railway, &d->problem) != FFL_OK)
        return false;
    ffl_status status = ffl_world_create(recipe, world, &d->problem);
    if (status == FFL_ERROR_LIMIT && d->lends_railway && strcmp(d->problem.field, "min_radius") == 0)
        status = fit_railway(d, recipe, world);
    return status == FFL_OK;
}

static bool compile(document *d)
{
    ffl_recipe *shown = NULL;
    ffl_world *world;
    d->problem.status = FFL_OK;
    if (ffl_recipe_copy(document_recipe(d), &shown, &d->problem) != FFL_OK ||
        !make_world(d, shown, &world)) {
        ffl_recipe_destroy(shown);
        return false;
    }
    ffl_recipe_destroy(d->shown);
    ffl_world_destroy(d->world);
    d->shown = shown;
    d->has_railway = railway_of(shown) != FFL_NO_NODE;
    d->world = world;
    d->world_number++;
    return true;
}

bool document_lend_railway(document *d)
{
    d->lends_railway = true;
    d->lends_railway = d->has_railway || compile(d);
    return d->lends_railway;
}

static void push(document *d, ffl_recipe *recipe)
{
    int kept = d->count == 0 || d->in_gesture ? d->current : d->current + 1;
    while (d->count > kept)
        ffl_recipe_destroy(d->history[--d->count].recipe);
    if (d->count == HISTORY_LENGTH) {
        ffl_recipe_destroy(d->history[0].recipe);
        memmove(d->history, d->history + 1, --d->count * sizeof *d->history);
    }
    d->current = d->count++;
    d->history[d->current] = (revision){recipe, ++d->last_number};
    compile(d);
}

/* A recipe file is saved over itself; anything else beside the viewer, as NAME.yaml. */
static void suggest_save_path(document *d)
{
    const char *name = document_name(d), *dot = strrchr(name, '.');
    if (dot && (strcmp(dot, ".yaml") == 0 || strcmp(dot, ".yml") == 0))
        memcpy(d->save_path, d->source, sizeof d->save_path);
    else
        snprintf(d->save_path, sizeof d->save_path, "%.*s.yaml",
                 dot ? (int)(dot - name) : (int)strlen(name), name);
}

static bool load(document *d, const char *source, const cli_changes *changes)
{
    char path[PATH_BYTES];
    if (strlen(source) >= sizeof path - sizeof ".unsaved-000.yaml")
        return FAIL(&d->problem, "the path '%.40s...' is too long", source);
    snprintf(path, sizeof path, "%s", source);
    /* Taken first, so that a change while the file is being read is noticed later. */
    file_stamp stamp = stamp_of(path);
    ffl_recipe *recipe;
    if (cli_open_source(d->context, path, changes, d->listener, &recipe, &d->problem) != FFL_OK)
        return false;
    bool is_another = strcmp(d->source, path) != 0;
    memcpy(d->source, path, sizeof path);
    if (is_another)
        suggest_save_path(d);
    d->stamp = stamp;
    d->changed_outside = d->in_gesture = d->unread = false;
    push(d, recipe);
    d->saved_number = d->last_number;
    return d->problem.status == FFL_OK;
}

bool document_open(document *d, ffl_context *context, const char *source, const cli_changes *changes,
                   ffl_listener listener, bool lend_railway, ffl_error *error)
{
    *d = (document){
        .context = context, .changes = changes, .listener = listener, .lends_railway = lend_railway};
    if (load(d, source ? source : ffl_preset_at(0)->name, changes))
        return true;
    *error = d->problem;
    return false;
}

void document_close(document *d)
{
    while (d->count > 0)
        ffl_recipe_destroy(d->history[--d->count].recipe);
    ffl_world_destroy(d->world);
    ffl_recipe_destroy(d->shown);
    d->world = NULL;
    d->shown = NULL;
}

ffl_recipe *document_begin_edit(document *d)
{
    ffl_recipe *copy = NULL;
    return ffl_recipe_copy(document_recipe(d), &copy, &d->problem) == FFL_OK ? copy : NULL;
}

void document_commit(document *d, ffl_recipe *edited)
{
    push(d, edited);
    d->in_gesture = true;
}

/* Heightmap files are read only when a recipe is opened, so the recipe takes a trip through a file. */
static void reread_heightmaps(document *d)
{
    const char *folder = getenv("TMPDIR");
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/farfell-XXXXXX.yaml", folder && *folder ? folder : "/tmp");
    int descriptor = mkstemps(path, (int)strlen(".yaml"));
    if (descriptor < 0) {
        describe_failure(&d->problem, "cannot make %.800s: %s", path, strerror(errno));
        return;
    }
    close(descriptor);
    ffl_recipe *recipe;
    if (ffl_recipe_save(document_recipe(d), path, "yaml", &d->problem) == FFL_OK &&
        cli_open_source(d->context, path, NULL, d->listener, &recipe, &d->problem) == FFL_OK)
        push(d, recipe);
    remove(path);
}

void document_end_gesture(document *d)
{
    if (d->reread && d->in_gesture)
        reread_heightmaps(d);
    d->reread = false;
    d->in_gesture = false;
}

bool document_can_step(const document *d, int steps)
{
    return d->current + steps >= 0 && d->current + steps < d->count;
}

void document_step(document *d, int steps)
{
    if (!document_can_step(d, steps))
        return;
    d->in_gesture = false;
    d->current += steps;
    compile(d);
}

bool document_switch(document *d, const char *source)
{
    /* The command line's overrides were meant for the first source. */
    unsigned before = d->last_number;
    bool loaded = load(d, source, NULL);
    if (d->last_number != before)
        d->changes = NULL;
    return loaded;
}

void document_reload(document *d)
{
    d->changed_outside = false;
    load(d, d->source, d->changes);
}

void document_watch(document *d)
{
    file_stamp stamp = stamp_of(d->source);
    /* Editors remove or empty a file on the way to saving it. */
    if (stamp.bytes == 0 || same_stamp(stamp, d->stamp))
        return;
    d->stamp = stamp;
    d->unread = true;
    if (document_is_unsaved(d))
        d->changed_outside = true;
    else
        document_reload(d);
}

bool document_would_overwrite(const document *d)
{
    if (strcmp(d->save_path, d->source) != 0)
        return file_exists(d->save_path);
    file_stamp stamp = stamp_of(d->source);
    return stamp.bytes > 0 && (d->unread || !same_stamp(stamp, d->stamp));
}

bool document_save(document *d)
{
    ffl_error error;
    if (ffl_recipe_save(document_recipe(d), d->save_path, "yaml", &error) != FFL_OK) {
        d->problem = error;
        return false;
    }
    memcpy(d->source, d->save_path, sizeof d->source);
    d->stamp = stamp_of(d->source);
    d->changes = NULL;
    d->changed_outside = d->in_gesture = d->unread = false;
    d->saved_number = d->history[d->current].number;
    d->problem.status = FFL_OK;
    return true;
}

bool document_rescue(document *d, char path[PATH_BYTES])
{
    const char *dot = strrchr(d->save_path, '.');
    int stem = dot && !strpbrk(dot, "/\\") ? (int)(dot - d->save_path) : (int)strlen(d->save_path);
    for (int i = 1; i < 1000; i++) {
        snprintf(path, PATH_BYTES, "%.*s.unsaved-%d.yaml", stem, d->save_path, i);
        if (!file_exists(path))
            return ffl_recipe_save(document_recipe(d), path, "yaml", &d->problem) == FFL_OK;
    }
    return FAIL(&d->problem, "there are too many files like %.900s", path);
}
