#include "erosion/courses.h"

#include "base/hash.h"
#include "erosion/slopes.h"
#include "erosion/stream_beds.h"
#include "erosion/wave.h"

static ffl_course_point between(ffl_course_point a, ffl_course_point b, double t)
{
    float f = (float)t;
    return (ffl_course_point){
        a.x + t * (b.x - a.x),         a.z + t * (b.z - a.z),         a.level + t * (b.level - a.level),
        ffl_lerp(a.width, b.width, f), ffl_lerp(a.plain, b.plain, f), ffl_lerp(a.slope, b.slope, f),
        ffl_lerp(a.area, b.area, f),   ffl_lerp(a.room, b.room, f),   ffl_lerp(a.banks, b.banks, f)};
}

/* Three waves of unrelated lengths, which give bends of many sizes. */
static double kink_at(const ffl_piece *piece, double s)
{
    const double turns = piece->kink_turns * s + piece->kink_phase, bump = 4 * s * (1 - s);
    const float brook = ffl_ramp(5, 1.5f, piece->control.width);
    return piece->kinks * bump * bump *
           (0.55 * ffl_wave(0.47 * turns) + 0.32 * ffl_wave(turns) +
            0.18 * brook * ffl_wave(2.3 * turns));
}

ffl_course_point ffl_piece_at(const ffl_piece *piece, double s)
{
    ffl_course_point p =
        between(between(piece->start, piece->control, s), between(piece->control, piece->end, s), s);
    double dx = piece->end.x - piece->start.x, dz = piece->end.z - piece->start.z;
    double bump = 4 * s * (1 - s);
    double aside = bump * bump * (piece->wiggle[0] + piece->wiggle[1] * 3.5 * (2 * s - 1));
    if (piece->kinks > 0)
        aside += kink_at(piece, s);
    aside /= sqrt(dx * dx + dz * dz) + 1e-3;
    p.x -= aside * dz;
    p.z += aside * dx;
    return p;
}

static double distance(ffl_course_point a, ffl_course_point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

double ffl_piece_speed(const ffl_piece *piece)
{
    return 2 * ffl_maxd(distance(piece->start, piece->control), distance(piece->control, piece->end)) +
           3.1 * fabsf(piece->wiggle[0]) + 7 * fabsf(piece->wiggle[1]) +
           piece->kinks * (8 * piece->kink_turns + 3.3f);
}

double ffl_piece_extent(const ffl_piece *piece)
{
    return ffl_maxd(distance(piece->start, piece->control), distance(piece->control, piece->end)) +
           fabsf(piece->wiggle[0]) + 1.1 * fabsf(piece->wiggle[1]) + 1.05 * piece->kinks;
}

void ffl_walk_on(const ffl_piece *piece, double apart, double safe, ffl_piece_walk *walk)
{
    for (double stride = ffl_maxd(walk->stride, safe);;) {
        const double s = ffl_mind(walk->s + stride, 1);
        const ffl_course_point p = ffl_piece_at(piece, s);
        const double gone = distance(walk->p, p);
        const double next = ffl_maxd(stride * ffl_mind(0.92 * apart / (gone + 1e-9), 3), safe);
        if (gone <= apart || stride <= safe) {
            *walk = (ffl_piece_walk){s, next, p};
            return;
        }
        stride = next;
    }
}

/* A floor must not reach back under a steeper stretch above it. */
static float slope_of(const ffl_land *land, const ffl_landmass *m, const ffl_river_node *node)
{
    if (!ffl_has_worked_beds(land) || node->is_trunk || node->is_still)
        return node->slope;
    const ffl_river_node *above = &m->nodes[node->above], *higher = &m->nodes[above->above];
    const float rise = ffl_maxf(above->water - node->water, 0.4f * (higher->water - node->water));
    return ffl_maxf(node->slope, 0.85f * rise / cell_size(land->solve_level));
}

static ffl_course_point point_of(const ffl_land *land, const ffl_landmass *m,
                                 const ffl_river_node *node, ffl_course course)
{
    const double cell = cell_size(land->solve_level);
    const bool valley = ffl_follows_valley(course);
    const float banks = node->floor - node->water;
    const float above = course == FFL_COURSE_VALLEY  ? node->sag
                        : course == FFL_COURSE_SWALE ? ffl_swale_height(land, banks)
                                                     : 0;
    return (ffl_course_point){cell * (valley ? node->valley_x : node->channel_x),
                              cell * (valley ? node->valley_z : node->channel_z),
                              (double)(valley ? node->floor : node->water) + above,
                              node->width,
                              node->plain,
                              slope_of(land, m, node),
                              node->area,
                              node->room,
                              ffl_clampf(banks, 0.1f, 6)};
}

/* A tributary keeps its own size until it has joined. */
static ffl_course_point sized_as(ffl_course_point p, ffl_course_point size)
{
    return (ffl_course_point){p.x,        p.z,       p.level, size.width, size.plain,
                              size.slope, size.area, p.room,  size.banks};
}

static ffl_piece straight(ffl_piece piece, ffl_course_point from, ffl_course_point to)
{
    piece.start = from;
    piece.control = between(from, to, 0.5);
    piece.end = to;
    return piece;
}

/* By place in the world, on which the pieces of a continent agree. */
static uint64_t dice_of(const ffl_land *land, const ffl_landmass *m, const ffl_river_node *node)
{
    return ffl_hash_cell(land->settings.seed + (uint64_t)(1000 * node->width),
                         m->box.x + node->sample % m->box.w, m->box.z + node->sample / m->box.w);
}

int ffl_pieces_of(const ffl_land *land, const ffl_landmass *m, int node, ffl_course course,
                  ffl_piece pieces[2])
{
    const ffl_river_node *first = &m->nodes[node], *second = &m->nodes[first->next];
    if (second == first || (first->is_dry && course != FFL_COURSE_VALLEY))
        return 0;
    const double cell = cell_size(land->solve_level);
    ffl_course_point a = point_of(land, m, first, course), b = point_of(land, m, second, course);
    ffl_course_point c = point_of(land, m, &m->nodes[second->next], course);
    if (!first->is_main)
        b = sized_as(b, a);
    if (!first->is_main || !second->is_main)
        c = sized_as(c, b);
    ffl_piece piece = {0};
    if (ffl_has_worked_beds(land)) {
        piece.dice[0] = dice_of(land, m, first);
        piece.dice[1] = dice_of(land, m, second);
    }
    int count = 0;
    if (first->is_start) {
        ffl_course_point spring = a;
        spring.width = first->is_trunk && first->area > 1e9f ? a.width : 0; /* an arm of a delta */
        /* A brook comes up to the surface at its head, however finer levels have raised that. */
        if (ffl_has_worked_beds(land) && !first->is_still && !first->is_free && !first->is_trunk)
            spring.level += 0.06 * distance(a, b);
        pieces[count++] = straight(piece, spring, between(a, b, 0.5));
    }
    if (second->next == first->next) {
        pieces[count++] = straight(piece, between(a, b, 0.5), b);
        return count;
    }
    piece.start = between(a, b, 0.5);
    piece.control = b;
    piece.end = between(b, c, 0.5);
    /* A tributary heads for where its river really runs, or it might cross it and come back. */
    ffl_piece joined[2];
    if (!first->is_main && second->above != first->next && m->nodes[second->above].is_main &&
        ffl_is_weathered(land)) {
        const int last = ffl_pieces_of(land, m, second->above, course, joined) - 1;
        const ffl_course_point on = last < 0 ? b : ffl_piece_at(&joined[last], 0.6);
        piece.control.x = on.x;
        piece.control.z = on.z;
        pieces[count++] = piece;
        return count;
    }
    /* Brooks bend on a finer scale than their nodes. */
    uint64_t dice = ffl_hash(land->settings.seed, (uint64_t)first->sample);
    const bool is_valley = ffl_follows_valley(course);
    float size = (is_valley && !ffl_has_worked_beds(land)) || first->is_free
                     ? 0
                     : 0.17f * (float)cell * (1 - ffl_ramp(0.03f, 0.2f, a.width / (float)cell)) /
                           (1 + 3 * a.slope);
    piece.wiggle[0] = size * (2 * ffl_hash_unit(dice) - 1);
    piece.wiggle[1] = 0.5f * size * (2 * ffl_hash_unit(dice << 24) - 1);
    if (size > 0 && !is_valley && ffl_has_worked_beds(land)) {
        piece.kink_turns = ffl_minf((float)distance(piece.start, piece.end) / (20 + 7 * a.width), 6);
        const float restless = ffl_hash_unit(ffl_mix(dice));
        piece.kinks = (0.2f + 1.5f * restless * restless) * ffl_minf(0.45f * size, 5 + a.width) *
                      ffl_ramp(0.5f, 1.5f, piece.kink_turns) / (1 + 20 * a.slope * a.slope);
        piece.kink_phase = 7 * ffl_hash_unit(dice << 40);
    }
    pieces[count++] = piece;
    return count;
}

typedef struct node_search {
    ffl_box near;
    ffl_node_visitor *visit;
    void *user;
} node_search;

static ffl_status visit_nodes(ffl_job *job, const ffl_landmass *m, ffl_landmass_name name, void *user)
{
    (void)name;
    const node_search *s = user;
    const ffl_box both = box_overlap(s->near, m->box);
    if (!box_count(both))
        return FFL_OK;
    const int *rows = m->row_nodes + (both.z - m->box.z);
    for (int n = rows[0]; n < rows[both.h]; n++)
        if (is_node_in(m, n, s->near))
            FFL_TRY(s->visit(job, m, n, s->near, s->user));
    return FFL_OK;
}

ffl_status ffl_each_river_node(ffl_job *job, const ffl_land *land, ffl_box box, int reach,
                               ffl_node_visitor *visit, void *user)
{
    node_search s = {box_grown(box, reach + FFL_NODE_STRAY + 2), visit, user};
    return ffl_each_landmass_near(job, land, s.near, land->solve_level, visit_nodes, &s);
}
