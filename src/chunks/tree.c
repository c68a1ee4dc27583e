#include "chunks/tree.h"

static size_t bucket_of(int64_t x, int64_t z)
{
    /* Roots fill a disc, so rows of 45 (about the root of the bucket count) spread them evenly. */
    return (size_t)(((uint64_t)x + (uint64_t)z * 45) % FFL_ROOT_BUCKETS);
}

static ffl_quad *new_quad(ffl_forest *forest, ffl_chunk_key key, ffl_quad *parent)
{
    ffl_quad *quad = forest->spare;
    if (quad)
        forest->spare = quad->next;
    else if (forest->quads_touched < forest->quad_capacity)
        quad = &forest->quads[forest->quads_touched++];
    else
        return NULL;
    *quad = (ffl_quad){.key = key, .area = ffl_chunk_area(&forest->shape, key), .parent = parent};
    return quad;
}

static void link(ffl_quad *quad, int direction, ffl_quad *neighbour)
{
    quad->around[direction] = neighbour;
    if (neighbour)
        neighbour->around[8 - direction] = quad;
}

void ffl_forest_warm(const ffl_forest *forest)
{
    enum { CACHE_LINE = 64 };
    const volatile char *bytes = (const volatile char *)forest->quads;
    for (size_t at = 0; at < forest->quads_touched * sizeof(ffl_quad); at += CACHE_LINE)
        (void)bytes[at];
}

void ffl_forest_drop(ffl_forest *forest, ffl_block *block)
{
    if (!block)
        return;
    block->dropped = true;
    block->next = forest->dropped;
    forest->dropped = block;
}

void ffl_quad_cancel(ffl_forest *forest, ffl_quad *quad)
{
    if (quad->order) {
        quad->order->quad = NULL;
        atomic_store(&quad->order->cancelled, true);
        quad->order = NULL;
    }
    ffl_forest_drop(forest, quad->built);
    quad->built = NULL;
}

void ffl_quad_adopt(ffl_forest *forest, ffl_quad *quad)
{
    ffl_forest_drop(forest, quad->block);
    ffl_block *block = quad->block = quad->built;
    quad->built = NULL;
    quad->stale = quad->described = false;
    for (int c = 0; c < 4 && quad->children[c]; c++)
        quad->children[c]->described = false;
    quad->low = block->chunk.low;
    quad->high = block->chunk.high;
    quad->error = block->error;
    quad->empty = block->empty;
    if (!quad->parent)
        quad->shown = true;
}

static void remove_quad(ffl_tree *tree, ffl_quad *quad)
{
    ffl_forest *forest = tree->forest;
    ffl_tree_remove_children(tree, quad);
    ffl_quad_cancel(forest, quad);
    ffl_forest_drop(forest, quad->block);
    for (int direction = 0; direction < 9; direction++)
        if (quad->around[direction])
            quad->around[direction]->around[8 - direction] = NULL;
    quad->next = forest->spare;
    forest->spare = quad;
}

void ffl_tree_remove_children(ffl_tree *tree, ffl_quad *quad)
{
    for (int c = 0; c < 4; c++) {
        if (quad->children[c])
            remove_quad(tree, quad->children[c]);
        quad->children[c] = NULL;
    }
    quad->split = false;
}

ffl_quad *ffl_tree_find_root(const ffl_tree *tree, int64_t x, int64_t z)
{
    ffl_quad *root = tree->buckets[bucket_of(x, z)];
    while (root && (root->key.x != x || root->key.z != z))
        root = root->same_hash;
    return root;
}

ffl_quad *ffl_tree_add_root(ffl_tree *tree, int64_t x, int64_t z)
{
    ffl_quad *root = ffl_tree_find_root(tree, x, z);
    if (root)
        return root;
    root = new_quad(tree->forest, (ffl_chunk_key){x, z, tree->forest->shape.levels - 1}, NULL);
    if (!root)
        return NULL;
    root->same_hash = tree->buckets[bucket_of(x, z)];
    tree->buckets[bucket_of(x, z)] = root;
    root->next = tree->roots;
    tree->roots = root;
    for (int direction = 0; direction < 9; direction++)
        link(root, direction, ffl_tree_find_root(tree, x + direction % 3 - 1, z + direction / 3 - 1));
    return root;
}

bool ffl_tree_add_children(ffl_tree *tree, ffl_quad *quad)
{
    if (quad->children[0])
        return true;
    for (int c = 0; c < 4; c++) {
        ffl_chunk_key key = {2 * quad->key.x + c % 2, 2 * quad->key.z + c / 2, quad->key.level - 1};
        quad->children[c] = new_quad(tree->forest, key, quad);
        if (!quad->children[c]) {
            ffl_tree_remove_children(tree, quad);
            return false;
        }
    }
    for (int c = 0; c < 4; c++) {
        for (int direction = 0; direction < 9; direction++) {
            /* The neighbour's place among the 6 x 6 children of the parent's 3 x 3. */
            int x = 1 + c % 2 + direction % 3, z = 1 + c / 2 + direction / 3;
            const ffl_quad *owner = quad->around[z / 2 * 3 + x / 2];
            link(quad->children[c], direction, owner ? owner->children[z % 2 * 2 + x % 2] : NULL);
        }
    }
    return true;
}

static void remove_roots(ffl_tree *tree, bool all)
{
    for (ffl_quad **at = &tree->roots; *at;) {
        ffl_quad *root = *at;
        if (!all && (root->wanted == tree->selection || root->split)) {
            at = &root->next;
            continue;
        }
        *at = root->next;
        ffl_quad **chain = &tree->buckets[bucket_of(root->key.x, root->key.z)];
        while (*chain != root)
            chain = &(*chain)->same_hash;
        *chain = root->same_hash;
        remove_quad(tree, root);
    }
}

void ffl_tree_prune_roots(ffl_tree *tree)
{
    remove_roots(tree, false);
}

void ffl_tree_clear(ffl_tree *tree)
{
    remove_roots(tree, true);
}

static void visit_quad(ffl_quad *quad, void (*visit)(void *user, ffl_quad *quad), void *user)
{
    visit(user, quad);
    for (int c = 0; c < 4 && quad->children[c]; c++)
        visit_quad(quad->children[c], visit, user);
}

void ffl_tree_visit(ffl_tree *tree, void (*visit)(void *user, ffl_quad *quad), void *user)
{
    for (ffl_quad *root = tree->roots; root; root = root->next)
        visit_quad(root, visit, user);
}
