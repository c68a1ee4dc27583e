/* The public calls on edits, and their history. */
#include "world/edits/edits.h"

#include "base/hash.h"
#include "base/memory.h"
#include "world/edits/edited.h"

#include <math.h>

enum { MOST_UNDO_STEPS = 1 << 24 };

static const ffl_edits_options DEFAULT_OPTIONS = {
    .size = sizeof DEFAULT_OPTIONS, .undo_steps = 256, .spacing = 0.5};

static const ffl_edit DEFAULT_EDIT = {
    .size = sizeof DEFAULT_EDIT, .radius = 4, .core = 0.25, .height = 1, .strength = 1, .material = -1};

void ffl_edits_options_init(ffl_edits_options *options, size_t size)
{
    ffl_sized_init(options, size, &DEFAULT_OPTIONS, sizeof DEFAULT_OPTIONS);
}

void ffl_edit_init(ffl_edit *edit, size_t size)
{
    ffl_sized_init(edit, size, &DEFAULT_EDIT, sizeof DEFAULT_EDIT);
}

const char *ffl_edit_kind_name(ffl_edit_kind kind)
{
    static const char *const NAMES[] = {"raise", "lower", "flatten", "smooth", "paint", "restore"};
    return (size_t)kind < sizeof NAMES / sizeof *NAMES ? NAMES[kind] : NULL;
}

void ffl_revision_retain(const ffl_revision *revision)
{
    for (int s = 0; s < FFL_SHEET_KINDS; s++)
        ffl_sheet_retain(&revision->sheets[s]);
}

void ffl_revision_release(ffl_revision *revision)
{
    for (int s = 0; s < FFL_SHEET_KINDS; s++)
        ffl_sheet_release(&revision->sheets[s]);
}

uint64_t ffl_revision_key(const ffl_revision *revision)
{
    uint64_t sum = 0;
    for (int i = 0; i < 4 * FFL_SHEET_KINDS; i++) {
        const ffl_sheet_tile *root = revision->sheets[i / 4].roots[i % 4];
        sum += root ? root->key : 0;
    }
    return sum ? ffl_hash_double(sum, revision->sheets->spacing) : 0;
}

void ffl_edits_describe(ffl_edits *edits)
{
    const ffl_revision *now = &edits->history[edits->current];
    edits->info = (ffl_edits_info){.key = ffl_revision_key(now),
                                   .spacing = now->sheets->spacing,
                                   .undo_count = (int32_t)(edits->current - edits->first),
                                   .redo_count = (int32_t)(edits->end - 1 - edits->current)};
    for (int i = 0; i < 4 * FFL_SHEET_KINDS; i++) {
        const ffl_sheet_tile *root = now->sheets[i / 4].roots[i % 4];
        edits->info.bytes += root ? root->bytes : 0;
    }
}

static ffl_status check_range(const char *name, double value, double low, double high, ffl_error *error)
{
    if (value >= low && value <= high)
        return FFL_OK;
    return FFL_FAIL(error, FFL_ERROR_ARGUMENT, name, "`%s` is %g; it must be from %g to %g", name,
                    value, low, high);
}

static const ffl_world *retain_base(const ffl_world *world)
{
    world = ffl_unedited(world);
    ffl_world_retain(world);
    return world;
}

ffl_status ffl_edits_create(const ffl_world *world, const ffl_edits_options *options, ffl_edits **edits,
                            ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_edits_create(world, options, edits, error));
    FFL_NEED(edits, error);
    *edits = NULL;
    FFL_NEED(world, error);
    ffl_edits_options own = DEFAULT_OPTIONS;
    if (options)
        FFL_TRY(ffl_sized_read(&own, sizeof own, options, "ffl_edits_options", error));
    FFL_TRY(check_range("undo_steps", own.undo_steps, 0, MOST_UNDO_STEPS, error));
    FFL_TRY(check_range("spacing", own.spacing, FFL_MIN_EDIT_SPACING, FFL_MAX_EDIT_SPACING, error));
    ffl_edits *made = FFL_ALLOC(world->context, ffl_edits, 1);
    ffl_revision *history = made ? FFL_ALLOC(world->context, ffl_revision, 1) : NULL;
    if (!history) {
        ffl_free(world->context, made);
        return FFL_FAIL_MEMORY(error);
    }
    *made = (ffl_edits){.world = retain_base(world),
                        .history = history,
                        .end = 1,
                        .capacity = 1,
                        .undo_steps = (size_t)own.undo_steps};
    for (int s = 0; s < FFL_SHEET_KINDS; s++)
        history->sheets[s] = (ffl_sheet){.context = world->context,
                                         .kind = (ffl_sheet_kind)s,
                                         .spacing = own.spacing,
                                         .low = made->world->info.low,
                                         .high = made->world->info.high};
    ffl_edits_describe(made);
    *edits = made;
    return FFL_OK;
}

void ffl_edits_destroy(ffl_edits *edits)
{
    if (!edits)
        return;
    const ffl_world *world = edits->world;
    for (size_t i = edits->first; i < edits->end; i++)
        ffl_revision_release(&edits->history[i]);
    ffl_free(world->context, edits->history);
    ffl_free(world->context, edits);
    ffl_world_release(world);
}

ffl_status ffl_edits_set_world(ffl_edits *edits, const ffl_world *world, ffl_error *error)
{
    FFL_NEED(edits, error);
    FFL_NEED(world, error);
    const ffl_world *old = edits->world;
    if (world->context != old->context)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "world",
                        "the world belongs to another context than the edits'");
    edits->world = retain_base(world);
    ffl_world_release(old);
    return FFL_OK;
}

const ffl_edits_info *ffl_edits_get_info(const ffl_edits *edits)
{
    return edits ? &edits->info : NULL;
}

static ffl_status check_edit(const ffl_edit *edit, double spacing, ffl_error *error)
{
    if (!ffl_edit_kind_name((ffl_edit_kind)edit->kind))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "kind",
                        "`kind` is %d, which is not an ffl_edit_kind", (int)edit->kind);
    FFL_TRY(check_range("radius", edit->radius, spacing, FFL_MAX_EDIT_RADIUS, error));
    /* Smoothing samples the ground well outside the brush. */
    const double farthest = FFL_MAX_POSITION - 8 * edit->radius;
    FFL_TRY(check_range("x", edit->x, -farthest, farthest, error));
    FFL_TRY(check_range("z", edit->z, -farthest, farthest, error));
    FFL_TRY(check_range("core", edit->core, 0, 1, error));
    FFL_TRY(check_range("strength", edit->strength, 0, 1, error));
    FFL_TRY(check_range("height", edit->height, -FFL_MAX_EDIT_HEIGHT, FFL_MAX_EDIT_HEIGHT, error));
    FFL_TRY(check_range("material", edit->material, -1, FFL_MATERIAL_COUNT - 1, error));
    if (edit->kind == FFL_EDIT_PAINT && edit->material < 0)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "material", "painting needs a `material`");
    if (edit->kind == FFL_EDIT_RESTORE && edit->material >= 0)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "material",
                        "restoring takes paint away; leave `material` at -1");
    return FFL_OK;
}

/* Makes room for one more revision. The history slides along its array, and is moved back now and then.
 */
static ffl_status make_room(ffl_edits *edits, ffl_error *error)
{
    if (edits->first > edits->end - edits->first) {
        memmove(edits->history, edits->history + edits->first,
                (edits->end - edits->first) * sizeof *edits->history);
        edits->current -= edits->first;
        edits->end -= edits->first;
        edits->first = 0;
    }
    ffl_revision *history = ffl_grow(edits->world->context, edits->history, &edits->capacity,
                                     edits->current + 2, sizeof *history);
    if (!history)
        return FFL_FAIL_MEMORY(error);
    edits->history = history;
    return FFL_OK;
}

static void push(ffl_edits *edits, const ffl_revision *revision, bool joins)
{
    edits->current += !(joins && edits->can_join);
    while (edits->end > edits->current)
        ffl_revision_release(&edits->history[--edits->end]);
    edits->history[edits->end++] = *revision;
    if (edits->current - edits->first > edits->undo_steps)
        ffl_revision_release(&edits->history[edits->first++]);
    edits->can_join = true;
    ffl_edits_describe(edits);
}

ffl_status ffl_edits_apply(ffl_edits *edits, const ffl_edit *edit, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_edits_apply(edits, edit, error));
    FFL_NEED(edits, error);
    FFL_NEED(edit, error);
    ffl_edit own = DEFAULT_EDIT;
    FFL_TRY(ffl_sized_read(&own, sizeof own, edit, "ffl_edit", error));
    FFL_TRY(check_edit(&own, edits->info.spacing, error));
    FFL_TRY(make_room(edits, error));
    ffl_revision revision = edits->history[edits->current];
    ffl_revision_retain(&revision);
    ffl_sheet *ground = &revision.sheets[FFL_GROUND_SHEET];
    if (ffl_sheet_is_empty(ground)) {
        ground->low = edits->world->info.low;
        ground->high = edits->world->info.high;
    }
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, edits->world->context, NULL, error);
    ffl_status status = ffl_brush_revise(&job, edits, &own, &revision);
    ffl_job_end(&job);
    if (status == FFL_OK)
        push(edits, &revision, own.joins);
    else
        ffl_revision_release(&revision);
    return status;
}

static bool step_to(ffl_edits *edits, size_t revision)
{
    edits->current = revision;
    edits->can_join = false;
    ffl_edits_describe(edits);
    return true;
}

bool ffl_edits_undo(ffl_edits *edits)
{
    return edits && edits->info.undo_count && step_to(edits, edits->current - 1);
}

bool ffl_edits_redo(ffl_edits *edits)
{
    return edits && edits->info.redo_count && step_to(edits, edits->current + 1);
}
