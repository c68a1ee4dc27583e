/* Changes of world. A small one rebuilds the stale chunks of the shown tree; a large one grows a second
 * tree. Either way nothing new is shown until all of it can be, so two worlds never meet at a seam. */
#include "base/error.h"
#include "base/float_mode.h"
#include "chunks/morph.h"
#include "chunks/state.h"
#include "world/world.h"

#include <math.h>

/* A chunk depends on ground this many cells outside it: its parent's normals reach that far. */
enum { INFLUENCE_CELLS = 4 };

typedef struct survey {
    ffl_stream *stream;
    size_t count;
} survey;

static bool is_affected(const ffl_stream *stream, const ffl_quad *quad)
{
    double share = (double)INFLUENCE_CELLS / stream->forest.shape.cells;
    double dx = (quad->area.east - quad->area.west) * share;
    double dz = (quad->area.south - quad->area.north) * share;
    ffl_area grown = {quad->area.west - dx, quad->area.north - dz, quad->area.east + dx,
                      quad->area.south + dz};
    return ffl_areas_overlap(&grown, &stream->waiting.area);
}

static void count_affected(void *user, ffl_quad *quad)
{
    survey *s = user;
    s->count += quad->block && is_affected(s->stream, quad);
}

static void mark_affected(void *user, ffl_quad *quad)
{
    ffl_stream *stream = user;
    if (is_affected(stream, quad)) {
        ffl_quad_cancel(&stream->forest, quad);
        quad->stale = quad->block != NULL;
    }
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
    survey s = {stream, 0};
    ffl_tree_visit(stream->shown, count_affected, &s);
    return s.count <= stream->capacity - stream->full_chunks;
}

void ffl_stream_begin_change(ffl_stream *stream)
{
    if (!stream->waiting.world || stream->replaced || stream->coming->world)
        return;
    if (can_repair(stream)) {
        ffl_tree_visit(stream->shown, mark_affected, stream);
        stream->replaced = stream->shown->world;
        stream->shown->world = stream->waiting.world;
    } else {
        ffl_tree_visit(stream->shown, cancel_order, &stream->forest);
        stream->coming->world = stream->waiting.world;
        stream->built_for_change = 0;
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
    for (size_t i = 0; i < selection->count; i++)
        if (!selection->wanted[i]->block)
            ffl_stream_enqueue(stream, selection->wanted[i]);
    stream->queue_world = tree->world;

    /* A fast viewer always has chunks missing, and must not keep the old world for ever. */
    bool outrun = selection->whole && stream->built_for_change > 2 * selection->count;
    if (stream->pending > 0 && !outrun)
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

ffl_status ffl_stream_set_world(ffl_stream *stream, const ffl_world *world, const ffl_area *changed,
                                ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_stream_set_world(stream, world, changed, error));
    FFL_NEED(stream, error);
    FFL_NEED(world, error);
    if (world->context != stream->context)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "world",
                        "the world belongs to another context than the stream's");
    if (changed && !(changed->west <= changed->east && changed->north <= changed->south))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "changed",
                        "the changed area must have west <= east and north <= south");

    /* Builders never read `waiting`, so this needs no lock. */
    ffl_change *waiting = &stream->waiting;
    ffl_world_retain(world);
    if (!waiting->world)
        *waiting = (ffl_change){.area = {INFINITY, INFINITY, -INFINITY, -INFINITY}};
    else
        ffl_world_release(waiting->world);
    waiting->world = world;
    waiting->everywhere |= !changed;
    if (changed) {
        ffl_area *area = &waiting->area;
        area->west = ffl_mind(area->west, changed->west);
        area->north = ffl_mind(area->north, changed->north);
        area->east = ffl_maxd(area->east, changed->east);
        area->south = ffl_maxd(area->south, changed->south);
    }
    return FFL_OK;
}
