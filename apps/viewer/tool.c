#include "tool.h"

#include "failure.h"
#include "panel/ui.h"

#include <farfell/features.h>
#include <math.h>
#include <stdlib.h>

const char *const tool_names[] = {"look",   "move features", "raise",   "lower", "flatten",
                                  "smooth", "paint",         "restore", NULL};

const tool default_tool = {.radius = 20,
                           .strength = 0.5,
                           .core = 0.25,
                           .material = FFL_MATERIAL_SOIL,
                           .selected = FFL_NO_NODE};

static const double PICKING_PIXELS = 14, FARTHEST_M = 2e5;
/* At full strength: the radii that a brush raises in a second, and the rate at which the others act. */
static const double RADII_A_SECOND = 0.6, SHARE_A_SECOND = 16, CLICK_SECONDS = 0.1;
/* A dragged feature moves in steps of this, so that its recipe keeps short numbers. */
static const double STEP_M = 0.5;
enum { RING_SIDES = 48, MOST_LABELS = 100 };

static void ray_through(const sight *s, const double pixel[2], double ray[3])
{
    double right[3], up[3];
    camera_axes(s->eye, right, up, ray);
    for (int k = 0; k < 3; k++)
        ray[k] += (right[k] * (pixel[0] - s->width / 2) - up[k] * (pixel[1] - s->height / 2)) /
                  s->focal_pixels;
}

/* A place on the drawn ground, and its pixel. */
typedef struct mark {
    bool is_seen;
    double y, pixel[2];
} mark;

static mark mark_at(const sight *s, double x, double z)
{
    ffl_hit hit;
    if (!ffl_stream_probe(s->ground, x, z, &hit))
        return (mark){0};
    double axes[3][3], along[3] = {0};
    camera_axes(s->eye, axes[0], axes[1], axes[2]);
    for (int i = 0; i < 9; i++)
        along[i / 3] += axes[i / 3][i % 3] * (hit.position[i % 3] - s->eye->position[i % 3]);
    double scale = s->focal_pixels / fmax(along[2], 0.1);
    return (mark){along[2] > 0.1,
                  hit.position[1],
                  {s->width / 2 + along[0] * scale, s->height / 2 - along[1] * scale}};
}

/* ---- Brushes */

static bool brush(tool *t, document *d, double seconds, ffl_error *error)
{
    if (!t->under.found)
        return true;
    ffl_edit edit;
    ffl_edit_init(&edit, sizeof edit);
    edit.kind = t->kind - TOOL_FIRST_BRUSH;
    edit.joins = t->is_working;
    if (!t->is_working) {
        t->grip[1] = t->under.position[1];
        seconds = CLICK_SECONDS;
    }
    const bool lifts = edit.kind == FFL_EDIT_RAISE || edit.kind == FFL_EDIT_LOWER;
    edit.x = t->under.position[0];
    edit.z = t->under.position[2];
    edit.radius = fmax(t->radius, ffl_edits_get_info(d->diggings.edits)->spacing);
    edit.core = t->core;
    edit.height = lifts ? RADII_A_SECOND * t->radius * seconds : t->grip[1];
    edit.strength = lifts ? t->strength : fmin(1, SHARE_A_SECOND * t->strength * seconds);
    edit.material = edit.kind == FFL_EDIT_PAINT ? t->material : -1;
    t->is_working = document_dig(d, &edit, error);
    return t->is_working;
}

/* ---- Features */

static ffl_value value_of(const document *d, ffl_node feature, const char *name)
{
    ffl_value value = {0};
    ffl_recipe_get(document_recipe(d), feature, name, &value, NULL);
    return value;
}

/* A line or an outline is held by its middle point, which unlike its centre lies on it. */
static mark handle_of(const document *d, const sight *s, const ffl_feature_info *feature)
{
    const ffl_area *a = &feature->place;
    const ffl_value points = value_of(d, feature->node, "points");
    const size_t middle = points.count / 4 * 2;
    if (points.count < 4 || value_of(d, feature->node, "radius").info)
        return mark_at(s, (a->west + a->east) / 2, (a->north + a->south) / 2);
    return mark_at(s, (points.list[middle - 2] + points.list[middle]) / 2,
                   (points.list[middle - 1] + points.list[middle + 1]) / 2);
}

static bool is_nearest(tool *t, mark m, double *least)
{
    double away = hypot(m.pixel[0] - t->pointer[0], m.pixel[1] - t->pointer[1]);
    if (!m.is_seen || away >= *least)
        return false;
    *least = away;
    t->grip[1] = m.y;
    return true;
}

/* The selected feature's points come first, and then the handles of all. */
static void pick(tool *t, const document *d, const sight *s)
{
    double least = PICKING_PIXELS;
    const ffl_value points = value_of(d, t->selected, "points");
    t->corner = -1;
    for (size_t i = 0; i < points.count; i += 2)
        if (is_nearest(t, mark_at(s, points.list[i], points.list[i + 1]), &least))
            t->corner = (int)(i / 2);
    t->selected = t->corner < 0 ? FFL_NO_NODE : t->selected;
    const ffl_feature_info *feature;
    for (size_t i = 0; (feature = ffl_world_get_feature(d->world, i)); i++)
        if (is_nearest(t, handle_of(d, s, feature), &least)) {
            t->selected = feature->node;
            t->corner = -1;
        }
}

static ffl_status shift_points(const tool *t, ffl_recipe *recipe, ffl_value points, const double by[2],
                               ffl_error *error)
{
    double *moved = malloc(points.count * sizeof *moved);
    if (!moved)
        return out_of_memory(error);
    for (size_t i = 0; i < points.count; i++)
        moved[i] = points.list[i] + (t->corner < 0 || (int)(i / 2) == t->corner ? by[i % 2] : 0);
    ffl_status status = ffl_recipe_set_list(recipe, t->selected, "points", moved, points.count, error);
    free(moved);
    return status;
}

static bool shift(const tool *t, document *d, const double by[2], ffl_error *error)
{
    const ffl_value points = value_of(d, t->selected, "points");
    if (value_of(d, t->selected, "located").count)
        return FAIL(error, "this feature is placed by degrees or by a file, so it is moved there");
    ffl_recipe *edited = document_begin_edit(d);
    ffl_status status = !edited        ? out_of_memory(error)
                        : points.count ? shift_points(t, edited, points, by, error)
                                       : FFL_OK;
    for (int axis = 0; axis < 2 && !points.count && status == FFL_OK; axis++) {
        const char *name = axis ? "z" : "x";
        status = ffl_recipe_set_number(edited, t->selected, name,
                                       value_of(d, t->selected, name).number + by[axis], error);
    }
    if (status == FFL_OK)
        document_commit(d, edited);
    else
        ffl_recipe_destroy(edited);
    return status == FFL_OK;
}

/* Over a level plane, as the ground itself moves with the feature. */
static bool drag(tool *t, document *d, const sight *s, ffl_error *error)
{
    if (t->pressed)
        pick(t, d, s);
    double ray[3];
    ray_through(s, t->pointer, ray);
    const double *eye = s->eye->position, reach = (t->grip[1] - eye[1]) / ray[1];
    if (t->selected == FFL_NO_NODE || !(reach > 0 && reach < FARTHEST_M))
        return true;
    const double x = eye[0] + reach * ray[0], z = eye[2] + reach * ray[2];
    if (!t->is_working) {
        t->grip[0] = x;
        t->grip[2] = z;
        t->is_working = true;
    }
    const double by[] = {STEP_M * round((x - t->grip[0]) / STEP_M),
                         STEP_M * round((z - t->grip[2]) / STEP_M)};
    t->grip[0] += by[0];
    t->grip[2] += by[1];
    return (by[0] == 0 && by[1] == 0) || shift(t, d, by, error);
}

void tool_remove_selected(tool *t, document *d)
{
    tool_let_go(t, d);
    ffl_recipe *edited = t->kind == TOOL_MOVE ? document_begin_edit(d) : NULL;
    if (edited && ffl_recipe_remove_feature(edited, t->selected, NULL) == FFL_OK)
        document_commit(d, edited);
    else
        ffl_recipe_destroy(edited);
    document_end_gesture(d);
    t->selected = FFL_NO_NODE;
}

void tool_let_go(tool *t, document *d)
{
    if (t->is_working)
        document_end_gesture(d);
    t->pressed = t->held = t->is_working = false;
}

static bool is_listed(const document *d, ffl_node node)
{
    ffl_node feature;
    for (size_t i = 0; (feature = ffl_recipe_feature_at(document_recipe(d), i)) != FFL_NO_NODE; i++)
        if (feature == node)
            return true;
    return false;
}

bool tool_run(tool *t, document *d, const sight *s, double seconds, ffl_error *error)
{
    double ray[3];
    ray_through(s, t->pointer, ray);
    t->under.found = t->kind >= TOOL_FIRST_BRUSH &&
                     ffl_stream_raycast(s->ground, s->eye->position, ray, FARTHEST_M, &t->under);
    if (t->selected != FFL_NO_NODE && !is_listed(d, t->selected))
        t->selected = FFL_NO_NODE;
    bool worked = true;
    if (t->kind != TOOL_LOOK && (t->pressed || t->held || t->is_working))
        worked = t->kind == TOOL_MOVE ? drag(t, d, s, error) : brush(t, d, seconds, error);
    t->pressed = false;
    if (!t->held || !worked)
        tool_let_go(t, d);
    return worked;
}

/* ---- Drawing */

static void draw_line(mark from, mark to)
{
    if (from.is_seen && to.is_seen)
        ui_line(from.pixel, to.pixel);
}

static void draw_ring(const sight *s, double x, double z, double radius)
{
    mark last = mark_at(s, x + radius, z);
    for (int i = 1; i <= RING_SIDES; i++) {
        double turn = 360 * RADIANS_PER_DEGREE * i / RING_SIDES;
        mark next = mark_at(s, x + radius * cos(turn), z + radius * sin(turn));
        draw_line(last, next);
        last = next;
    }
}

static void draw_outline(const document *d, const sight *s, const ffl_feature_info *feature)
{
    const ffl_value points = value_of(d, feature->node, "points"),
                    radius = value_of(d, feature->node, "radius");
    const ffl_area *a = &feature->place;
    if (radius.is_set)
        draw_ring(s, (a->west + a->east) / 2, (a->north + a->south) / 2, radius.number);
    mark last = {0};
    if (radius.info && points.count) /* an outline, which is closed */
        last = mark_at(s, points.list[points.count - 2], points.list[points.count - 1]);
    for (size_t i = 0; i < points.count; i += 2) {
        mark next = mark_at(s, points.list[i], points.list[i + 1]);
        draw_line(last, next);
        if (next.is_seen)
            ui_handle_mark(next.pixel, false, "");
        last = next;
    }
}

void tool_draw(const tool *t, const document *d, const sight *s)
{
    if (t->under.found)
        draw_ring(s, t->under.position[0], t->under.position[2], t->radius);
    const ffl_feature_info *feature;
    int labels = 0;
    for (size_t i = 0; t->kind == TOOL_MOVE && (feature = ffl_world_get_feature(d->world, i)); i++) {
        const mark m = handle_of(d, s, feature);
        if (feature->node == t->selected)
            draw_outline(d, s, feature);
        if (m.is_seen && m.pixel[0] > 0 && m.pixel[0] < s->width)
            ui_handle_mark(m.pixel, feature->node == t->selected,
                           labels++ >= MOST_LABELS ? ""
                           : *feature->name        ? feature->name
                                                   : feature->type->name);
    }
}
