#include "document.h"

#include "failure.h"
#include "io/os/os.h"
#include "lending.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static file_stamp stamp_of(const char *path)
{
    os_facts facts;
    ffl_os_path_facts(path, &facts);
    return (file_stamp){facts.modified_s, facts.modified_ns, (int64_t)facts.bytes};
}

static bool same_stamp(file_stamp a, file_stamp b)
{
    return a.seconds == b.seconds && a.nanoseconds == b.nanoseconds && a.bytes == b.bytes;
}

/* It has no bytes if the file cannot be read, or is too large for a recipe. */
static file_text text_of(const char *path)
{
    file_text text = {0};
    int64_t bytes = stamp_of(path).bytes;
    if (bytes > 0 && bytes <= FFL_MAX_RECIPE_BYTES)
        text.bytes = SDL_LoadFile(path, &text.length);
    return text;
}

static void keep_yaml(document *d, const char *path)
{
    SDL_free(d->yaml.bytes);
    d->yaml = text_of(path);
}

const ffl_recipe *document_recipe(const document *d)
{
    return d->history[d->current].recipe;
}

static bool recipe_is_unsaved(const document *d)
{
    return d->history[d->current].number != d->saved_number;
}

bool document_is_unsaved(const document *d)
{
    return recipe_is_unsaved(d) || diggings_are_unsaved(&d->diggings);
}

const char *document_name(const document *d)
{
    const char *name = d->source;
    for (const char *at = name; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    return name;
}

static bool make_world(document *d, ffl_recipe *recipe, ffl_world **world)
{
    if (!d->lends_railway)
        return ffl_world_create(recipe, world, &d->problem) == FFL_OK;
    double fitted;
    const ffl_status status = lend_railway(recipe, world, &fitted, &d->problem);
    if (fitted > 0 && fitted != d->fitted_radius) {
        char note[128];
        snprintf(note, sizeof note,
                 "the map is small, so the railway is shown with a min_radius of %g m", fitted);
        d->listener.note(d->listener.user, note);
        d->fitted_radius = fitted;
    }
    return status == FFL_OK;
}

static bool compile(document *d)
{
    ffl_recipe *shown = NULL;
    ffl_world *world = NULL;
    d->problem.status = FFL_OK;
    if (ffl_recipe_copy(document_recipe(d), &shown, &d->problem) != FFL_OK ||
        !make_world(d, shown, &world) || !diggings_lay(&d->diggings, world, &d->problem)) {
        ffl_world_destroy(world);
        ffl_recipe_destroy(shown);
        return false;
    }
    ffl_recipe_destroy(d->shown);
    ffl_world_destroy(d->world);
    d->shown = shown;
    d->has_railway = has_railway(shown);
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

static void add_revision(document *d, ffl_recipe *recipe, unsigned number)
{
    int kept = d->count == 0 || d->in_gesture ? d->current : d->current + 1;
    while (d->count > kept)
        ffl_recipe_destroy(d->history[--d->count].recipe);
    if (d->count == HISTORY_LENGTH) {
        ffl_recipe_destroy(d->history[0].recipe);
        memmove(d->history, d->history + 1, --d->count * sizeof *d->history);
    }
    d->current = d->count++;
    d->history[d->current] = (revision){recipe, number, d->diggings.strokes};
}

static void push(document *d, ffl_recipe *recipe)
{
    add_revision(d, recipe, ++d->last_number);
    compile(d);
}

/* A recipe file is saved over itself; anything else beside the viewer, as NAME.yaml. */
static void suggest_save_path(document *d)
{
    const char *name = document_name(d), *dot = strrchr(name, '.');
    if (d->yaml.bytes)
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
    keep_yaml(d, ffl_recipe_get_path(recipe));
    if (is_another)
        suggest_save_path(d);
    d->stamp = stamp;
    d->changed_outside = d->in_gesture = d->unread = d->reread = false;
    push(d, recipe);
    d->saved_number = d->last_number;
    return d->problem.status == FFL_OK;
}

bool document_open(document *d, ffl_context *context, const char *source, const cli_changes *changes,
                   const char *edits, ffl_listener listener, bool lends_railway, ffl_error *error)
{
    *d = (document){.context = context,
                    .changes = changes,
                    .listener = listener,
                    .lends_railway = lends_railway,
                    .diggings.own_path = edits};
    if (load(d, source ? source : ffl_preset_at(0)->name, changes))
        return true;
    *error = d->problem;
    return false;
}

void document_close(document *d)
{
    while (d->count > 0)
        ffl_recipe_destroy(d->history[--d->count].recipe);
    diggings_close(&d->diggings);
    ffl_world_destroy(d->world);
    ffl_recipe_destroy(d->shown);
    SDL_free(d->yaml.bytes);
    d->yaml.bytes = NULL;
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

bool document_dig(document *d, const ffl_edit *edit, ffl_error *error)
{
    document_end_gesture(d);
    ffl_recipe *same = NULL;
    ffl_edit own = *edit;
    /* A reload in mid-stroke is a step of its own, so the rest of the stroke is another. */
    own.joins &= d->current > 0 && d->history[d->current - 1].strokes < d->diggings.strokes;
    if (!own.joins && ffl_recipe_copy(document_recipe(d), &same, error) != FFL_OK)
        return false;
    bool dug = diggings_apply(&d->diggings, &own, error);
    if (d->diggings.strokes > d->history[d->current].strokes)
        add_revision(d, same, d->history[d->current].number);
    else
        ffl_recipe_destroy(same);
    return dug;
}

static bool reread_heightmaps(document *d)
{
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.listener = d->listener;
    ffl_recipe *recipe = document_begin_edit(d);
    for (ffl_node node = 0; recipe && ffl_recipe_get_type(recipe, node); node++) {
        if (ffl_recipe_get_raster(recipe, node) &&
            ffl_load_heightmap_file(NULL, recipe, node, &options, &d->problem) != FFL_OK) {
            ffl_recipe_destroy(recipe);
            return false;
        }
    }
    if (recipe)
        push(d, recipe);
    return recipe;
}

void document_end_gesture(document *d)
{
    if (d->reread && d->in_gesture)
        d->reread = !reread_heightmaps(d);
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
    diggings_step_to(&d->diggings, d->history[d->current].strokes);
    if (!compile(d))
        diggings_lay(&d->diggings, d->world, NULL);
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
    if (recipe_is_unsaved(d))
        d->changed_outside = true;
    else
        document_reload(d);
}

static bool saves_to_source(const document *d)
{
    return strcmp(d->save_path, d->source) == 0;
}

bool document_would_overwrite(const document *d)
{
    if (!saves_to_source(d))
        return file_exists(d->save_path);
    file_stamp stamp = stamp_of(d->source);
    return stamp.bytes > 0 && (d->unread || !same_stamp(stamp, d->stamp));
}

bool document_would_merge(const document *d)
{
    return saves_to_source(d) && d->yaml.bytes &&
           (d->changed_outside || !same_stamp(stamp_of(d->source), d->stamp));
}

/* As an edit of `original`, or in full if that has no bytes. */
static bool write_yaml(document *d, const char *path, file_text original, file_text base)
{
    ffl_print_options options;
    ffl_print_options_init(&options, sizeof options);
    options.format = "yaml";
    options.original = original.bytes;
    options.original_length = original.length;
    options.base = base.bytes;
    options.base_length = base.length;
    return ffl_recipe_save_with(document_recipe(d), path, &options, &d->problem) == FFL_OK;
}

/* A copy gets the comments of the recipe's own file, which Undo may have gone back to. */
static bool write_copy(document *d, const char *path)
{
    const file_text none = {0};
    file_text earlier = d->yaml.bytes ? none : text_of(ffl_recipe_get_path(document_recipe(d)));
    bool is_saved =
        write_yaml(d, path, d->yaml.bytes ? d->yaml : earlier, none) || write_yaml(d, path, none, none);
    SDL_free(earlier.bytes);
    return is_saved;
}

/* If the file is gone, or no longer a recipe, the text that was last read stands in for it. */
static bool write_source(document *d, bool merges)
{
    const file_text none = {0};
    file_text now = text_of(d->source);
    bool is_saved = (now.bytes && write_yaml(d, d->source, now, merges ? d->yaml : none)) ||
                    write_yaml(d, d->source, d->yaml, none);
    SDL_free(now.bytes);
    return is_saved;
}

bool document_save(document *d)
{
    bool merges = document_would_merge(d);
    if (!diggings_save(&d->diggings, d->save_path, &d->problem) ||
        !(saves_to_source(d) ? write_source(d, merges) : write_copy(d, d->save_path)))
        return false;
    memcpy(d->source, d->save_path, sizeof d->source);
    d->stamp = stamp_of(d->source);
    keep_yaml(d, d->source);
    d->changes = NULL;
    d->changed_outside = d->in_gesture = d->unread = false;
    d->saved_number = d->history[d->current].number;
    d->problem.status = FFL_OK;
    /* The file is an input now, which no export may replace. */
    ffl_recipe_set_path(d->history[d->current].recipe, d->source, &d->problem);
    ffl_recipe_set_path(d->shown, d->source, &d->problem);
    if (merges)
        document_reload(d);
    return true;
}

bool document_rescue(document *d, char path[PATH_BYTES])
{
    const int stem = stem_length(d->save_path);
    for (int i = 1; i < 1000; i++) {
        char edits[PATH_BYTES];
        snprintf(path, PATH_BYTES, "%.*s.unsaved-%d.yaml", stem, d->save_path, i);
        snprintf(edits, PATH_BYTES, "%.*s.unsaved-%d.edits", stem, d->save_path, i);
        if (!file_exists(path) && !file_exists(edits))
            return (!diggings_are_unsaved(&d->diggings) ||
                    ffl_edits_write_file(d->diggings.edits, edits, &d->problem) == FFL_OK) &&
                   write_copy(d, path);
    }
    return FAIL(&d->problem, "there are too many files like %.900s", path);
}
