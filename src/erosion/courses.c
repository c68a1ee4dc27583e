#include "erosion/courses.h"

#include "base/hash.h"
#include "erosion/stream_beds.h"

static ffl_course_point between(ffl_course_point a, ffl_course_point b, double t)
{
    float f = (float)t;
    return (ffl_course_point){
        a.x + t * (b.x - a.x),         a.z + t * (b.z - a.z),         a.level + t * (b.level - a.level),
        ffl_lerp(a.width, b.width, f), ffl_lerp(a.plain, b.plain, f), ffl_lerp(a.slope, b.slope, f),
        ffl_lerp(a.area, b.area, f)};
}

/* Close to sin(2 pi turns), for turns above 0. */
static double wave(double turns)
{
    const double t = 2 * (turns - (double)(int)turns) - 1;
    return -4 * t * (1 - fabs(t));
}

/* Two waves of unrelated lengths, which give bends of many sizes. */
static double kink_at(const ffl_piece *piece, double s)
{
    const double turns = piece->kink_turns * s + piece->kink_phase, bump = 4 * s * (1 - s);
    return piece->kinks * bump * bump * (0.45 * wave(turns) + 0.55 * wave(0.57 * turns));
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
           piece->kinks * (6.2f * piece->kink_turns + 3.1f);
}

static ffl_course_point point_of(const ffl_river_node *node, ffl_course course, double cell)
{
    bool valley = course == FFL_COURSE_VALLEY;
    return (ffl_course_point){cell * (valley ? node->valley_x : node->channel_x),
                              cell * (valley ? node->valley_z : node->channel_z),
                              valley ? node->floor : node->water,
                              node->width,
                              node->plain,
                              node->slope,
                              node->area};
}

/* A tributary keeps its own size until it has joined. */
static ffl_course_point sized_as(ffl_course_point p, ffl_course_point size)
{
    return (ffl_course_point){p.x, p.z, p.level, size.width, size.plain, size.slope, size.area};
}

static ffl_piece straight(ffl_piece piece, ffl_course_point from, ffl_course_point to)
{
    piece.start = from;
    piece.control = between(from, to, 0.5);
    piece.end = to;
    return piece;
}

int ffl_pieces_of(const ffl_land *land, const ffl_landmass *m, int node, ffl_course course,
                  ffl_piece pieces[2])
{
    const ffl_river_node *first = &m->nodes[node], *second = &m->nodes[first->next];
    if (second == first)
        return 0;
    const double cell = cell_size(land->solve_level);
    ffl_course_point a = point_of(first, course, cell), b = point_of(second, course, cell);
    ffl_course_point c = point_of(&m->nodes[second->next], course, cell);
    if (!first->is_main)
        b = sized_as(b, a);
    if (!first->is_main || !second->is_main)
        c = sized_as(c, b);
    ffl_piece piece = {0};
    int count = 0;
    if (first->is_start) {
        ffl_course_point spring = a;
        spring.width = first->is_trunk && first->area > 1e9f ? a.width : 0; /* an arm of a delta */
        pieces[count++] = straight(piece, spring, between(a, b, 0.5));
    }
    if (second->next == first->next) {
        pieces[count++] = straight(piece, between(a, b, 0.5), b);
        return count;
    }
    piece.start = between(a, b, 0.5);
    piece.control = b;
    piece.end = between(b, c, 0.5);
    /* Brooks bend on a finer scale than their nodes. */
    uint64_t dice = ffl_hash(land->settings.seed, (uint64_t)first->sample);
    float size = course == FFL_COURSE_VALLEY || first->is_free
                     ? 0
                     : 0.17f * (float)cell * (1 - ffl_ramp(0.03f, 0.2f, a.width / (float)cell)) /
                           (1 + 3 * a.slope);
    piece.wiggle[0] = size * (2 * ffl_hash_unit(dice) - 1);
    piece.wiggle[1] = 0.5f * size * (2 * ffl_hash_unit(dice << 24) - 1);
    if (size > 0 && ffl_has_worked_beds(land)) {
        piece.kink_turns = ffl_minf((float)distance(piece.start, piece.end) / (20 + 7 * a.width), 3.5f);
        piece.kinks = ffl_minf(0.45f * size, 5 + a.width) * ffl_ramp(0.5f, 1.5f, piece.kink_turns) /
                      (1 + 60 * a.slope * a.slope);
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
