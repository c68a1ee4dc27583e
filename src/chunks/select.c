#include "chunks/select.h"

#include <math.h>

/* What is already wanted counts as this much more urgent, so a wavering camera rebuilds nothing. */
static const double HYSTERESIS = 1.2;
/* Roots are fetched, and then kept, this many of their widths beyond the view distance. */
static const double FETCH_MARGIN = 0.125, KEEP_MARGIN = 0.375;
/* Seen from the air, the sea hides most of the error of the bed beneath it. */
static const double SUBMERGED_SHARE = 0.4;

typedef struct selector {
    ffl_tree *tree;
    const ffl_view *view;
    ffl_selection *out;
    ffl_area bounds;
    double sea_level;
    double root_x, root_z; /* a root's size */
    double finest;         /* the size of a chunk of level 0 */
    double distance;
    size_t heap_count;
    size_t leaves, max_leaves;
} selector;

static void heap_push(selector *s, ffl_candidate candidate)
{
    ffl_candidate *heap = s->out->heap;
    size_t at = s->heap_count++;
    for (; at > 0 && heap[(at - 1) / 2].pixels < candidate.pixels; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = candidate;
}

static ffl_quad *heap_pop(selector *s)
{
    ffl_candidate *heap = s->out->heap, last = heap[--s->heap_count];
    ffl_quad *top = heap[0].quad;
    size_t at = 0;
    for (size_t child = 1; child < s->heap_count; at = child, child = 2 * at + 1) {
        child += child + 1 < s->heap_count && heap[child + 1].pixels > heap[child].pixels;
        if (heap[child].pixels <= last.pixels)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
}

static bool touches_place(const ffl_view *view, const ffl_area *area)
{
    for (size_t i = 0; i < view->place_count; i++) {
        const ffl_area *place = &view->places[i];
        if (place->west < area->east && area->west <= place->east && place->north < area->south &&
            area->north <= place->south)
            return true;
    }
    return false;
}

static double error_in_pixels(const selector *s, const ffl_quad *quad)
{
    const ffl_view *view = s->view;
    if (touches_place(view, &quad->area))
        return view->max_error_pixels +
               view->focal_pixels * (quad->area.east - quad->area.west) / s->finest;
    double level2 = ffl_area_distance2(&quad->area, view->position[0], view->position[2]);
    if (level2 > s->distance * s->distance)
        return 0;
    double y = view->position[1], error = quad->error;
    double above = y - (quad->high + error), below = (quad->low - error) - y;
    double dy = ffl_maxd(ffl_maxd(above, below), 0);
    if (quad->high + error < s->sea_level && y > s->sea_level)
        error *= SUBMERGED_SHARE;
    return view->focal_pixels * error / (sqrt(level2 + dy * dy) + s->finest * 0.125);
}

/* Takes the bounds and error of the same square in another tree, if that has it loaded. */
static bool borrow_shape(const ffl_tree *guide, ffl_quad *quad)
{
    if (!guide)
        return false;
    int depth = guide->forest->shape.levels - 1 - quad->key.level;
    const ffl_quad *root = quad;
    while (root->parent)
        root = root->parent;
    const ffl_quad *twin = ffl_tree_find_root(guide, root->key.x, root->key.z);
    while (twin && depth-- > 0)
        twin = twin->children[((uint64_t)quad->key.z >> depth & 1) * 2 +
                              ((uint64_t)quad->key.x >> depth & 1)];
    if (!twin || !twin->block)
        return false;
    quad->low = twin->low;
    quad->high = twin->high;
    quad->error = twin->error;
    quad->empty = twin->empty;
    return true;
}

static bool want(selector *s, ffl_quad *quad)
{
    uint32_t selection = s->tree->selection;
    if (quad->wanted == selection)
        return true;
    if (s->out->count == s->out->max_chunks)
        return false;
    quad->wanted = selection;
    s->out->wanted[s->out->count++] = quad;
    s->leaves += ffl_areas_overlap(&quad->area, &s->bounds);
    if (quad->built && !quad->block)
        ffl_quad_adopt(s->tree->forest, quad);
    if (quad->key.level > 0 && (quad->block || borrow_shape(s->out->guide, quad)) && !quad->empty) {
        double pixels = error_in_pixels(s, quad) * (quad->divided == selection - 1 ? HYSTERESIS : 1);
        if (pixels > s->view->max_error_pixels)
            heap_push(s, (ffl_candidate){(float)pixels, quad});
    }
    return true;
}

/* The neighbour in one of the nine directions. That of a root is made, and wanted, on demand; that of
 * any other quad exists once the quad's elders are divided. */
static ffl_quad *neighbour_of(selector *s, const ffl_quad *quad, int direction)
{
    if (quad->parent)
        return quad->around[direction];
    ffl_quad *root =
        ffl_tree_add_root(s->tree, quad->key.x + direction % 3 - 1, quad->key.z + direction / 3 - 1);
    return root && want(s, root) ? root : NULL;
}

static bool divide(selector *s, ffl_quad *quad);

/* A coarser neighbour would hold a heightmap's edge at its parent's shape, even a neighbour with no
 * ground; so the void beside a divided square is divided too. */
static bool divide_void_around(selector *s, const ffl_quad *quad)
{
    const ffl_area *own = &quad->area, *map = &s->bounds;
    bool inland = own->west > map->west && own->east < map->east && own->north > map->north &&
                  own->south < map->south;
    if (inland || !ffl_areas_overlap(own, map))
        return true;
    for (int direction = 0; direction < 9; direction++) {
        ffl_quad *other = neighbour_of(s, quad, direction);
        if (!other || (!ffl_areas_overlap(&other->area, map) && !divide(s, other)))
            return false;
    }
    return true;
}

/* Wants the quad's children and, to keep levels within one of each other, its eight neighbours. */
static bool divide(selector *s, ffl_quad *quad)
{
    ffl_tree *tree = s->tree;
    if (quad->divided == tree->selection)
        return true;
    /* A child's neighbours are the children of the four squares round one corner of its parent. */
    int x = (int)(quad->key.x & 1), z = (int)(quad->key.z & 1);
    for (int i = 0; quad->parent && i < 4; i++) {
        ffl_quad *elder = neighbour_of(s, quad->parent, (z + i / 2) * 3 + x + i % 2);
        if (!elder || !divide(s, elder))
            return false;
    }
    if (s->out->count + 4 > s->out->max_chunks || !ffl_tree_add_children(tree, quad))
        return false;
    quad->divided = tree->selection;
    s->leaves -= ffl_areas_overlap(&quad->area, &s->bounds);
    for (int c = 0; c < 4; c++)
        want(s, quad->children[c]);
    return divide_void_around(s, quad);
}

static void undo_to(selector *s, size_t count)
{
    while (s->out->count > count) {
        ffl_quad *quad = s->out->wanted[--s->out->count];
        quad->wanted = 0;
        if (quad->parent)
            quad->parent->divided = 0;
    }
}

/* Returns the distance to the root if it is needed and missing, and otherwise infinity. */
static double want_root(selector *s, ffl_chunk_key key, const ffl_area *centre)
{
    ffl_area area = ffl_chunk_area(&s->tree->forest->shape, key);
    if (!ffl_areas_overlap(&area, &s->bounds))
        return INFINITY;
    ffl_area grown = {area.west - (centre->east - centre->west),
                      area.north - (centre->south - centre->north), area.east, area.south};
    double distance = sqrt(ffl_area_distance2(&grown, centre->west, centre->north));
    if (distance > s->distance + s->root_x * KEEP_MARGIN)
        return INFINITY;
    ffl_quad *root = distance > s->distance + s->root_x * FETCH_MARGIN
                         ? ffl_tree_find_root(s->tree, key.x, key.z)
                         : ffl_tree_add_root(s->tree, key.x, key.z);
    return root && want(s, root) && root->block ? INFINITY : distance;
}

/* Ring by ring, so that near roots come first. Returns the distance to the nearest missing one. */
static double want_roots(selector *s, const ffl_area *centre)
{
    int32_t level = s->tree->forest->shape.levels - 1;
    int64_t x = (int64_t)floor((centre->west + centre->east) * 0.5 / s->root_x);
    int64_t z = (int64_t)floor((centre->north + centre->south) * 0.5 / s->root_z);
    double radius = s->distance + s->root_x * KEEP_MARGIN;
    double rings_x = (radius + (centre->east - centre->west) * 0.5) / s->root_x + 1;
    double rings_z = (radius + (centre->south - centre->north) * 0.5) / s->root_z + 1;
    double rings = ffl_maxd(rings_x, rings_z), most = sqrt((double)s->out->max_chunks) + 2;
    double missing = INFINITY;
    if (rings > most) {
        rings = most;
        missing = (floor(most) - 1) * ffl_mind(s->root_x, s->root_z);
    }
    for (int ring = 0; ring <= (int)rings; ring++) {
        for (int dz = -ring; dz <= ring; dz++) {
            int step = dz == -ring || dz == ring ? 1 : 2 * ring;
            for (int dx = -ring; dx <= ring; dx += step) {
                double distance = want_root(s, (ffl_chunk_key){x + dx, z + dz, level}, centre);
                missing = ffl_mind(missing, distance);
            }
        }
    }
    return missing;
}

/* The view distance, or less if that many roots would not fit. */
static double affordable_distance(const selector *s)
{
    size_t roots = s->out->max_chunks < s->max_leaves ? s->out->max_chunks : s->max_leaves;
    double map = ((s->bounds.east - s->bounds.west) / s->root_x + 2) *
                 ((s->bounds.south - s->bounds.north) / s->root_z + 2);
    if (map <= (double)roots)
        return s->view->distance;
    /* Every root that touches a disc lies within a disc wider by a root's diagonal. */
    double radius = sqrt((double)roots * s->root_x * s->root_z / 3.1416) -
                    sqrt(s->root_x * s->root_x + s->root_z * s->root_z) - s->root_x * KEEP_MARGIN;
    return ffl_clampd(radius, 0, s->view->distance);
}

void ffl_select(ffl_tree *tree, const ffl_view *view, ffl_selection *selection)
{
    const ffl_chunk_shape *shape = &tree->forest->shape;
    ffl_area root = ffl_chunk_area(shape, (ffl_chunk_key){0, 0, shape->levels - 1});
    uint64_t triangles = 2 * (uint64_t)(shape->cells + 2) * (uint64_t)(shape->cells + 2);
    uint64_t leaves = view->max_triangles / triangles;
    selector s = {.tree = tree,
                  .view = view,
                  .out = selection,
                  .bounds = ffl_chunk_bounds(tree->world),
                  .sea_level = ffl_world_get_info(tree->world)->sea_level,
                  .root_x = root.east,
                  .root_z = root.south,
                  .finest = shape->cells * shape->spacing_x,
                  .max_leaves =
                      leaves < selection->max_chunks ? (size_t)leaves : selection->max_chunks};
    s.distance = affordable_distance(&s);
    if ((double)leaves * selection->share < (double)s.max_leaves)
        s.max_leaves = (size_t)((double)leaves * selection->share);
    tree->selection++;
    selection->count = 0;

    const double *eye = view->position;
    double missing = want_roots(&s, &(ffl_area){eye[0], eye[2], eye[0], eye[2]});
    selection->whole = missing >= s.distance;
    selection->reach = selection->whole ? s.distance : missing;
    for (size_t i = 0; i < view->place_count; i++)
        want_roots(&s, &view->places[i]);

    while (s.heap_count > 0) {
        size_t before = selection->count;
        if (!divide(&s, heap_pop(&s)) || s.leaves > s.max_leaves) {
            undo_to(&s, before);
            break;
        }
    }
}
