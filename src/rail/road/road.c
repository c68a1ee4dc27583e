#include "rail/road/road.h"

#include "rail/main/railway.h"

#include <string.h>

enum { WAY = FFL_LINE_OWN, WIDTH, MAX_GRADE, MIN_RADIUS, MAX_DECK };

static const char *const WAY_NAMES[] = {"road", "rail", NULL};

static const ffl_param_info PARAMS[] = {
    FFL_LINE_PARAMS("The places that it passes through, as rows of x and z"),
    [WAY] = FFL_CHOICE("way", WAY_NAMES, "What runs on it"),
    [WIDTH] = FFL_NUMBER("width", "m", 7, 2.5, 12, "Of a road's carriageway"),
    [MAX_GRADE] = FFL_OPTIONAL("max_grade", "", 0.001, 0.5,
                               "The steepest rise or fall; if left out 0.1, or 0.035 for rail"),
    [MIN_RADIUS] =
        FFL_OPTIONAL("min_radius", "m", 5, 5000, "The tightest curve; if left out 15, or 300 for rail"),
    [MAX_DECK] =
        FFL_OPTIONAL("max_deck", "m", 10, 10000, "The tallest bridge; if left out 60, or 120 for rail"),
};

/* The most that the ground may be cut below its lowest point, or filled above its highest. */
static const double EARTHWORKS_M = 24;
static const double CLEARING_M = 4; /* beside the bed */

static double given(const ffl_arg *arg)
{
    return arg->is_set ? arg->number : 0;
}

static ffl_status build(ffl_feature *feature, const ffl_world *world, ffl_error *error)
{
    const ffl_arg *args = feature->op->args;
    const bool is_rail = args[WAY].number == 1;
    ffl_itinerary *it = &((ffl_road *)feature->op->state)->itinerary;
    *it = (ffl_itinerary){ffl_country_of(world, FFL_WATER_SEEN),
                          {is_rail ? FFL_WAY_RAIL : FFL_WAY_ROAD, given(&args[MAX_GRADE]),
                           given(&args[MIN_RADIUS]), given(&args[MAX_DECK]),
                           is_rail ? 0 : args[WIDTH].number,
                           !is_rail && args[FFL_FEATURE_MATERIAL].number > 0},
                          feature->place.points,
                          feature->place.point_count};
    ffl_complete_standard(&it->standard);
    if (is_rail && args[WIDTH].number != PARAMS[WIDTH].initial)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "width",
                        "`width` is for a road; a railway has one track");
    if (it->standard.min_radius < it->standard.width)
        return FFL_FAIL(
            error, FFL_ERROR_RECIPE, "min_radius",
            "a road %g m wide cannot turn in a radius of %g m; raise `min_radius` or lower `width`",
            it->standard.width, it->standard.min_radius);
    FFL_TRY(ffl_check_itinerary(it, FFL_ERROR_RECIPE, error));
    feature->area = bounds_grown(ffl_itinerary_reach(it), FFL_ROAD_SLOPES_M);
    /* The planner reads whole pages of ground, but uses only what is within a step of its fence. */
    feature->reads = bounds_grown(feature->area, 2 * ffl_finest_step(&it->standard));
    feature->reads_ground = true;
    return FFL_OK;
}

static void settle(ffl_feature *feature, const ffl_features *list)
{
    ffl_road *road = feature->op->state;
    road->itinerary.country.ground = feature->ground;
    road->itinerary.country.has_features = false; /* that ground has those that matter */
    road->main_line = ffl_main_line_in(list);
    feature->low = feature->ground->low - EARTHWORKS_M;
    feature->high = feature->ground->high + EARTHWORKS_M;
    ffl_road_settle_keys(feature, list);
}

static ffl_status find_pieces(ffl_job *job, const ffl_feature *feature, const ffl_domain *domain,
                              double reach, ffl_pieces *list)
{
    *list = ffl_pieces_near(job, domain, reach);
    if (ffl_maxd(domain->window.spacing_x, domain->window.spacing_z) > FFL_COARSEST_BED_M)
        return FFL_OK;
    return ffl_visit_road(job, feature, list->area, ffl_add_pieces, list);
}

static ffl_status mark(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                       ffl_marks *marks)
{
    const ffl_domain domain = {.window = *window};
    const double reach = 0.5 * PARAMS[WIDTH].high + 1 + CLEARING_M + ffl_marks_far(window);
    const bool is_painted = feature->op->args[FFL_FEATURE_MATERIAL].number > 0;
    ffl_pieces list;
    FFL_TRY(find_pieces(job, feature, &domain, reach, &list));
    for (const ffl_piece *p = list.first; p; p = p->next) {
        if (p->structure == FFL_STRUCTURE_TUNNEL)
            continue;
        FFL_TRY(ffl_marks_need(job, window, marks));
        const bool is_stony = !is_painted && p->structure != FFL_STRUCTURE_BRIDGE;
        for (ffl_swath s = ffl_swath_of(&domain, &p->segment, reach, reach); ffl_swath_next(&s);) {
            const double past = ffl_swath_distance(&s) - ffl_half_bed(p);
            marks->past_clearing[s.index] =
                ffl_minf(marks->past_clearing[s.index], (float)(past - CLEARING_M));
            if (is_stony)
                marks->past_stone[s.index] = ffl_minf(marks->past_stone[s.index], (float)past);
        }
    }
    return FFL_OK;
}

/* The bed, where that is on the ground. A road that is narrower than a sample has its share of it. */
static ffl_status mask(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                       float *shares)
{
    const ffl_domain domain = {.window = *window};
    const double spacing = ffl_maxd(window->spacing_x, window->spacing_z),
                 reach = 0.5 * PARAMS[WIDTH].high + 1 + spacing;
    ffl_pieces list;
    FFL_TRY(find_pieces(job, feature, &domain, reach, &list));
    for (const ffl_piece *p = list.first; p; p = p->next) {
        if (p->structure == FFL_STRUCTURE_TUNNEL || p->structure == FFL_STRUCTURE_BRIDGE)
            continue;
        const double half = ffl_half_bed(p), most = ffl_mind(2 * half / spacing, 1);
        for (ffl_swath s = ffl_swath_of(&domain, &p->segment, reach, reach); ffl_swath_next(&s);)
            shares[s.index] =
                ffl_maxf(shares[s.index],
                         (float)ffl_mind((half - ffl_swath_distance(&s)) / spacing + 0.5, most));
    }
    return FFL_OK;
}

static ffl_status draw(ffl_job *job, const ffl_feature *feature, const ffl_window *window, void *pixels,
                       size_t row_stride)
{
    if (ffl_maxd(window->spacing_x, window->spacing_z) > FFL_COARSEST_DRAWN_M)
        return FFL_OK;
    ffl_pieces list = ffl_pieces_near(job, &(ffl_domain){.window = *window}, ffl_drawing_reach(window));
    FFL_TRY(ffl_add_all_roads(feature, &list));
    FFL_TRY(ffl_draw_pieces(job, list.first, FFL_WAY_ROAD, window, pixels, row_stride));
    return ffl_draw_pieces(job, list.first, FFL_WAY_RAIL, window, pixels, row_stride);
}

const ffl_feature_type ffl_road_feature = {.shape = ffl_roads_shape,
                                           .mark = mark,
                                           .draw = draw,
                                           .mask = mask,
                                           .build = build,
                                           .settle = settle,
                                           .phase = FFL_PHASE_WAYS,
                                           .works_as_one = true,
                                           .is_line = true};

const ffl_node_type ffl_road_node = {
    .info = {"road", "A road or railway through its points, which finds its own way between them", 1,
             true},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(ffl_road),
    .feature = &ffl_road_feature,
};

/* ---- Public calls */

size_t ffl_world_count_roads(const ffl_world *world)
{
    size_t count = 0;
    for (size_t i = 0; world && i < world->features.listed; i++)
        count += world->features.members[i].type == &ffl_road_feature;
    return count;
}

typedef struct tour {
    const ffl_feature *feature;
    ffl_road_visitor *visit;
    void *user;
} tour;

static ffl_status show_line(void *user, const ffl_line *line)
{
    const tour *t = user;
    return t->visit(t->user, t->feature->number, t->feature->info.name, line);
}

static ffl_status each_road(ffl_job *job, const ffl_features *list, ffl_area area, tour t)
{
    ffl_found near;
    FFL_TRY(ffl_area_index_find(job, &list->index, area, &near));
    for (size_t i = 0; i < near.count; i++) {
        t.feature = &list->members[near.numbers[i]];
        if (t.feature->type == &ffl_road_feature)
            FFL_TRY(ffl_visit_road(job, t.feature, area, show_line, &t));
    }
    return FFL_OK;
}

static const ffl_area EVERYWHERE = {-INFINITY, -INFINITY, INFINITY, INFINITY};

ffl_status ffl_world_roads(const ffl_world *world, const ffl_window *window, ffl_road_visitor *visit,
                           void *user, const ffl_monitor *monitor, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_world_roads(world, window, visit, user, monitor, error));
    FFL_NEED(world, error);
    FFL_NEED(visit, error);
    if (window)
        FFL_TRY(ffl_window_check(window, error));
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, world->context, monitor, error);
    const ffl_status status = each_road(
        &job, &world->features, window ? ffl_domain_area(&(ffl_domain){.window = *window}) : EVERYWHERE,
        (tour){NULL, visit, user});
    ffl_job_end(&job);
    return status;
}

typedef struct copying {
    ffl_job job;
    ffl_line **line;
} copying;

static ffl_status copy_line(void *user, const ffl_line *line)
{
    copying *c = user;
    return ffl_line_hand_out(&c->job, line, c->line);
}

ffl_status ffl_world_road(const ffl_world *world, const char *name, ffl_line **line,
                          const ffl_monitor *monitor, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_world_road(world, name, line, monitor, error));
    FFL_NEED(line, error);
    *line = NULL;
    FFL_NEED(world, error);
    FFL_NEED(name, error);
    for (size_t i = 0; *name && i < world->features.listed; i++) {
        const ffl_feature *feature = &world->features.members[i];
        if (feature->type != &ffl_road_feature || strcmp(feature->info.name, name) != 0)
            continue;
        copying c = {.line = line};
        ffl_call call;
        ffl_job_begin(&c.job, &call, world->context, monitor, error);
        const ffl_status status = ffl_visit_road(&c.job, feature, EVERYWHERE, copy_line, &c);
        ffl_job_end(&c.job);
        return status;
    }
    return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "name", "no road is named \"%.100s\"", name);
}
