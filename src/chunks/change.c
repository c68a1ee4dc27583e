/* Changes of world. A small one rebuilds the stale chunks of the shown tree; a large one grows a second
 * tree. Either way nothing new is shown until all of it can be, so two worlds never meet at a seam. */
#include "base/error.h"
#include "base/float_mode.h"
#include "chunks/morph.h"
#include "chunks/state.h"
#include "world/edits/edited.h"

#include <math.h>

/* A chunk depends on ground this many cells outside it: its parent's normals reach that far. */
enum { INFLUENCE_CELLS = 4 };

typedef struct survey {
    ffl_stream *stream;
    bool marks; /* or only counts */
    size_t count;
} survey;

static bool is_in_changed_area(const ffl_stream *stream, const ffl_quad *quad)
{
    double share = (double)INFLUENCE_CELLS / stream->forest.shape.cells;
    double dx = (quad->area.east - quad->area.west) * share;
    double dz = (quad->area.south - quad->area.north) * share;
    ffl_area grown = {quad->area.west - dx, quad->area.north - dz, quad->area.east + dx,
                      quad->area.south + dz};
    return ffl_areas_overlap(&grown, &stream->waiting.area);
}

/* A chunk holds samples at its parent's spacing too, and its props stand on the reference spacing. */
static bool has_another_key(const ffl_stream *stream, const ffl_quad *quad)
{
    const ffl_world *was = stream->shown->world;
    const ffl_area *a = &quad->area;
    double cell = ffl_maxd(a->east - a->west, a->south - a->north) / stream->forest.shape.cells;
    return ffl_worlds_differ(was, stream->waiting.world, a,
                             ffl_maxd(quad->parent ? 2 * cell : cell, was->info.spacing));
}

/* What does not reach a square does not reach its children. */
static void survey_quad(survey *s, ffl_quad *quad)
{
    ffl_stream *stream = s->stream;
    if (!is_in_changed_area(stream, quad) &&
        !(stream->waiting.is_keyed && has_another_key(stream, quad)))
        return;
    s->count += quad->block != NULL;
    if (s->marks) {
        ffl_quad_cancel(&stream->forest, quad);
        quad->stale = quad->block != NULL;
    }
    for (int c = 0; c < 4 && quad->children[c]; c++)
        survey_quad(s, quad->children[c]);
}

/* Returns the number of chunks that the waiting change reaches. */
static size_t survey_change(ffl_stream *stream, bool marks)
{
    survey s = {stream, marks, 0};
    for (ffl_quad *root = stream->shown->roots; root; root = root->next)
        survey_quad(&s, root);
    return s.count;
}

static void cancel_order(void *user, ffl_quad *quad)
{
    if (quad->order)
        ffl_quad_cancel(user, quad);
}

static bool can_repair(ffl_stream *stream)
{
    ffl_area was = ffl_chunk_bounds(stream->shown->world),
             now = ffl_chunk_bounds(stream->waiting.world);
    if (stream->waiting.everywhere || was.west != now.west || was.north != now.north ||
        was.east != now.east || was.south != now.south)
        return false;
    /* A feature near the viewer reaches many chunks. It may also use the room that the view has left.
     */
    const bool is_same_land = stream->shown->world->root->key == stream->waiting.world->root->key;
    const bool has_spare =
        stream->waiting.is_keyed && is_same_land && stream->held < stream->full_chunks;
    return survey_change(stream, false) <=
           stream->capacity - (has_spare ? stream->held : stream->full_chunks);
}

static void keep_as_it_was(void *user, ffl_quad *quad)
{
    ffl_quad_cancel(user, quad);
    quad->stale = false;
}

/* The waiting change was told apart from a world that will now never show, so it rebuilds all.
 * Only keys can still tell, and only if no chunk of that world has joined the shown tree. */
static void give_up_change(ffl_stream *stream)
{
    ffl_tree *tree = stream->replaced ? stream->shown : stream->coming;
    stream->waiting.everywhere |= stream->replaced || stream->is_forced || !stream->waiting.is_keyed;
    if (stream->replaced)
        ffl_tree_visit(tree, keep_as_it_was, &stream->forest);
    else
        ffl_tree_clear(tree);
    ffl_world_release(tree->world);
    tree->world = stream->replaced;
    stream->replaced = NULL;
}

void ffl_stream_begin_change(ffl_stream *stream)
{
    if (!stream->waiting.world)
        return;
    if (stream->replaced || stream->coming->world) {
        if (!stream->is_refused)
            return;
        give_up_change(stream);
    }
    stream->is_refused = false;
    stream->is_forced =
        stream->waiting.everywhere || stream->waiting.area.west <= stream->waiting.area.east;
    if (can_repair(stream)) {
        stream->repair_count = survey_change(stream, true);
        stream->is_urgent =
            stream->waiting.is_keyed && ffl_unedited(stream->shown->world)->info.key ==
                                            ffl_unedited(stream->waiting.world)->info.key;
        stream->replaced = stream->shown->world;
        stream->shown->world = stream->waiting.world;
    } else {
        ffl_tree_visit(stream->shown, cancel_order, &stream->forest);
        stream->coming->world = stream->waiting.world;
        stream->built_for_change = 0;
        stream->seconds_of_change = 0;
    }
    stream->waiting.world = NULL;
}

static void enqueue_stale(void *user, ffl_quad *quad)
{
    if (quad->stale && !quad->built)
        ffl_stream_enqueue(user, quad);
}

static void adopt_if_stale(void *user, ffl_quad *quad)
{
    if (quad->stale)
        ffl_quad_adopt(user, quad);
}

static bool advance_repair(ffl_stream *stream)
{
    ffl_tree_visit(stream->shown, enqueue_stale, stream);
    if (stream->pending > 0)
        return true;
    ffl_tree_visit(stream->shown, adopt_if_stale, &stream->forest);
    ffl_world_release(stream->replaced);
    stream->replaced = NULL;
    return false;
}

static void count_unbuilt(void *user, ffl_quad *quad)
{
    *(size_t *)user += quad->stale && !quad->built;
}

void ffl_stream_end_repair(ffl_stream *stream, size_t most)
{
    while (stream->replaced) {
        size_t unbuilt = 0;
        ffl_tree_visit(stream->shown, count_unbuilt, &unbuilt);
        if (unbuilt && (!stream->is_urgent || unbuilt > most || stream->failure.status != FFL_OK))
            return;
        stream->queue_next = stream->queue_count = stream->pending = 0;
        if (!advance_repair(stream))
            return;
        while (stream->failure.status == FFL_OK && ffl_stream_build_next(stream, NULL))
            continue;
        if (stream->queue_next < stream->queue_count)
            return; /* the budget has no room until the caller has seen `freed` */
        unbuilt = 0;
        ffl_tree_visit(stream->shown, count_unbuilt, &unbuilt);
        if (unbuilt && stream->running > 0)
            ffl_condition_wait(&stream->finished, &stream->lock);
    }
}

static bool advance_replacement(ffl_stream *stream, const ffl_view *view)
{
    ffl_tree *tree = stream->coming;
    ffl_selection *selection = &stream->selection;
    size_t room = stream->capacity - stream->full_chunks;
    selection->max_chunks = room < stream->full_chunks ? room : stream->full_chunks;
    selection->share = stream->options.draft;
    selection->guide = stream->shown;
    ffl_select(tree, view, selection);
    while (ffl_morph_step(tree, 1))
        continue;
    ffl_stream_enqueue_missing(stream, view);
    stream->queue_world = tree->world;

    /* A fast viewer always has chunks missing, and must not keep the old world for ever. */
    const bool outrun = stream->built_for_change > 2 * selection->count;
    const double patience = stream->options.draft_seconds;
    const bool is_due = patience > 0 && stream->seconds_of_change >= patience;
    if (stream->pending > 0 && !(selection->whole && (outrun || is_due)))
        return true;
    stream->coming = stream->shown;
    stream->shown = tree;
    stream->reach = selection->reach;
    ffl_tree_clear(stream->coming);
    ffl_world_release(stream->coming->world);
    stream->coming->world = NULL;
    return false;
}

bool ffl_stream_advance_change(ffl_stream *stream, const ffl_view *view)
{
    return stream->replaced ? advance_repair(stream)
                            : stream->coming->world && advance_replacement(stream, view);
}

/* Makes `world` the one that waits, and keeps what is known of the changes that led to it. Builders
 * never read `waiting`, so this needs no lock. */
static ffl_status wait_for_change(ffl_stream *stream, const ffl_world *world, ffl_error *error)
{
    FFL_NEED(stream, error);
    FFL_NEED(world, error);
    if (world->context != stream->context)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "world",
                        "the world belongs to another context than the stream's");
    ffl_change *waiting = &stream->waiting;
    ffl_world_retain(world);
    if (!waiting->world)
        *waiting = (ffl_change){.area = {INFINITY, INFINITY, -INFINITY, -INFINITY}};
    else
        ffl_world_release(waiting->world);
    waiting->world = world;
    return FFL_OK;
}

ffl_status ffl_stream_set_world(ffl_stream *stream, const ffl_world *world, const ffl_area *changed,
                                ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_stream_set_world(stream, world, changed, error));
    if (changed && !(changed->west <= changed->east && changed->north <= changed->south))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "changed",
                        "the changed area must have west <= east and north <= south");
    FFL_TRY(wait_for_change(stream, world, error));
    stream->waiting.everywhere |= !changed;
    if (changed) {
        ffl_area *area = &stream->waiting.area;
        area->west = ffl_mind(area->west, changed->west);
        area->north = ffl_mind(area->north, changed->north);
        area->east = ffl_maxd(area->east, changed->east);
        area->south = ffl_maxd(area->south, changed->south);
    }
    return FFL_OK;
}

ffl_status ffl_stream_change_world(ffl_stream *stream, const ffl_world *world, ffl_error *error)
{
    FFL_TRY(wait_for_change(stream, world, error));
    stream->waiting.is_keyed = true;
    return FFL_OK;
}
