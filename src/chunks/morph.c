#include "chunks/morph.h"

/* Corners move this much faster where a further level is waiting for them. */
static const float HURRY = 4;

typedef struct stepper {
    ffl_tree *tree;
    float amount;
    bool moving;
} stepper;

static bool is_wanted(const stepper *s, const ffl_quad *quad)
{
    return quad->wanted == s->tree->selection;
}

static bool has_ready_children(const stepper *s, const ffl_quad *quad)
{
    if (quad->divided != s->tree->selection || quad->stale)
        return false;
    for (int c = 0; c < 4; c++)
        if (!quad->children[c]->block || quad->children[c]->stale)
            return false;
    return true;
}

static void move_corner(stepper *s, ffl_quad *leaf, int corner)
{
    uint32_t step = s->tree->forest->step;
    if (leaf->moved_step == step && leaf->moved_corners >> corner & 1)
        return;
    /* The four squares round the corner, each of which knows it as its corner 3 - i. */
    ffl_quad *sharers[4];
    for (int i = 0; i < 4; i++) {
        sharers[i] = leaf->around[(corner / 2 + i / 2) * 3 + corner % 2 + i % 2];
        if (!ffl_quad_is_leaf(sharers[i]))
            return;
    }
    bool rising = false, hurried = false, seen = false;
    for (int i = 0; i < 4; i++) {
        rising |= !is_wanted(s, sharers[i]);
        hurried |= !is_wanted(s, sharers[i]->parent) || has_ready_children(s, sharers[i]);
        seen |= sharers[i]->in_view;
    }
    float amount = !seen ? 1 : hurried ? s->amount * HURRY : s->amount;
    float morph = ffl_clampf(leaf->morph[corner] + (rising ? amount : -amount), 0, 1);
    s->moving |= leaf->morph[corner] != (rising ? 1.0f : 0.0f);
    for (int i = 0; i < 4; i++) {
        ffl_quad *sharer = sharers[i];
        sharer->morph[3 - i] = morph;
        sharer->described = false;
        sharer->moved_corners = (sharer->moved_step == step ? sharer->moved_corners : 0) | 8 >> i;
        sharer->moved_step = step;
    }
}

static void move_corners(stepper *s, ffl_quad *quad)
{
    if (quad->split) {
        for (int c = 0; c < 4; c++)
            move_corners(s, quad->children[c]);
    } else if (quad->parent) {
        for (int corner = 0; corner < 4; corner++)
            if (quad->morph[corner] > 0 || !is_wanted(s, quad))
                move_corner(s, quad, corner);
    }
}

static bool corners_at(const ffl_quad *quad, float morph)
{
    return quad->morph[0] == morph && quad->morph[1] == morph && quad->morph[2] == morph &&
           quad->morph[3] == morph;
}

static void split(ffl_quad *quad)
{
    quad->split = true;
    for (int c = 0; c < 4; c++) {
        ffl_quad *child = quad->children[c];
        child->shown = true;
        child->described = false;
        child->in_view = quad->in_view;
        for (int corner = 0; corner < 4; corner++)
            child->morph[corner] = 1;
    }
}

/* Squares that are not shown need no morph, so the unwanted ones go at once. */
static void prune_hidden(stepper *s, ffl_quad *quad)
{
    if (!quad->children[0])
        return;
    if (quad->divided != s->tree->selection)
        ffl_tree_remove_children(s->tree, quad);
    else
        for (int c = 0; c < 4; c++)
            prune_hidden(s, quad->children[c]);
}

/* A neighbour's corners were fixed before any square changed, so the order here does not matter:
 * a corner cannot be both at 0, to let one square split, and at 1, to let another of its level merge.
 */
static void reshape(stepper *s, ffl_quad *quad)
{
    if (!quad->split) {
        prune_hidden(s, quad);
        if (quad->shown && has_ready_children(s, quad) && corners_at(quad, 0)) {
            split(quad);
            s->moving = true;
        }
        return;
    }
    bool merge = quad->divided != s->tree->selection;
    for (int c = 0; merge && c < 4; c++)
        merge = !quad->children[c]->split && corners_at(quad->children[c], 1);
    if (merge) {
        ffl_tree_remove_children(s->tree, quad);
        s->moving = true;
        return;
    }
    for (int c = 0; c < 4; c++)
        reshape(s, quad->children[c]);
}

bool ffl_morph_step(ffl_tree *tree, float amount)
{
    stepper s = {tree, amount, false};
    tree->forest->step++;
    for (ffl_quad *root = tree->roots; root; root = root->next)
        move_corners(&s, root);
    for (ffl_quad *root = tree->roots; root; root = root->next)
        reshape(&s, root);
    ffl_tree_prune_roots(tree);
    return s.moving;
}
