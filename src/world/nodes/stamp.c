#include "world/swath.h"

#include <string.h>

enum { SOURCE, SHAPE, MODE, HEIGHT, X, Z, RADIUS, POINTS, WIDTH, HEIGHTS, BLEND };
enum { DISC, POLYGON, PATH };
enum { LEVEL, RAISE, LOWER, CUT, FILL };
enum { MOST_POINTS = 32768 };

static const char *const SHAPES[] = {"disc", "polygon", "path", NULL};
static const char *const MODES[] = {"level", "raise", "lower", "cut", "fill", NULL};

static const ffl_param_info PARAMS[] = {
    [SOURCE] = FFL_INPUT("source", "m", 0, true, "The ground to stamp"),
    [SHAPE] = FFL_CHOICE("shape", SHAPES, "A disc has a radius; the others have points"),
    [MODE] = FFL_CHOICE("mode", MODES,
                        "Level to the height, raise or lower by it, or only cut down or fill up to it"),
    [HEIGHT] = FFL_INPUT("height", "m", 0, false, "See mode"),
    [X] = FFL_NUMBER("x", "m", 0, -FFL_MAX_POSITION, FFL_MAX_POSITION,
                     "A disc's centre, east; added to all points"),
    [Z] = FFL_NUMBER("z", "m", 0, -FFL_MAX_POSITION, FFL_MAX_POSITION, "The same, south"),
    [RADIUS] = FFL_NUMBER("radius", "m", 100, 0, 1e7, "Of a disc"),
    [POINTS] = FFL_LIST("points", "m", 2, MOST_POINTS, -FFL_MAX_POSITION, FFL_MAX_POSITION, false,
                        "Pairs of [x, z]: a polygon's corners, or a path's middle"),
    [WIDTH] = FFL_NUMBER("width", "m", 8, 0, 1e7, "Of a path"),
    [HEIGHTS] = FFL_LIST("heights", "m", 1, MOST_POINTS, -FFL_MAX_VALUE, FFL_MAX_VALUE, false,
                         "For a path, one for each point, added to height"),
    [BLEND] = FFL_NUMBER("blend", "m", 20, 0, 1e7, "How far outside the shape the stamp fades away"),
};

typedef struct stamp {
    int shape;
    size_t point_count, edge_count;
    double core;   /* the stamp is whole within this distance of its edges */
    double reach;  /* and gone at this one */
    ffl_area area; /* all that it touches */
} stamp;

static ffl_segment edge_at(const ffl_op *op, size_t i)
{
    const stamp *s = op->state;
    const double x = op->args[X].number, z = op->args[Z].number, *points = op->args[POINTS].list;
    if (s->shape == DISC)
        return ffl_segment_between(x, z, x, z);
    const double *a = points + 2 * i, *b = points + 2 * ((i + 1) % s->point_count);
    return ffl_segment_between(x + a[0], z + a[1], x + b[0], z + b[1]);
}

static ffl_status check_points(const ffl_op *op, ffl_error *error)
{
    const stamp *s = op->state;
    size_t least = s->shape == POLYGON ? 3 : 2, heights = op->args[HEIGHTS].count;
    if (s->shape == DISC && s->point_count)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "points",
                        "a disc has no points; set shape to polygon or path, or give x, z and radius");
    if (s->shape != DISC && s->point_count < least)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "points", "a %s needs at least %d points, and has %d",
                        SHAPES[s->shape], (int)least, (int)s->point_count);
    if (heights && s->shape != PATH)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "heights",
                        "only a path has heights; a %s takes height", SHAPES[s->shape]);
    if (heights && heights != s->point_count)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "heights", "the path has %d points but %d heights",
                        (int)s->point_count, (int)heights);
    return FFL_OK;
}

static float stamped(int mode, float ground, float height)
{
    switch (mode) {
    case RAISE:
        return ground + height;
    case LOWER:
        return ground - height;
    case CUT:
        return ffl_minf(ground, height);
    case FILL:
        return ffl_maxf(ground, height);
    default:
        return height;
    }
}

static void set_bounds(ffl_op *op)
{
    const ffl_arg *heights = &op->args[HEIGHTS];
    const ffl_op *source = op->args[SOURCE].op, *height = op->args[HEIGHT].op;
    double least = heights->count ? heights->list[0] : 0, most = least;
    for (size_t i = 1; i < heights->count; i++) {
        least = ffl_mind(least, heights->list[i]);
        most = ffl_maxd(most, heights->list[i]);
    }
    op->low = source->low;
    op->high = source->high;
    for (int corner = 0; corner < 4; corner++) {
        float result =
            stamped((int)op->args[MODE].number, (float)(corner & 1 ? source->high : source->low),
                    (float)(corner & 2 ? height->high + most : height->low + least));
        op->low = ffl_mind(op->low, result);
        op->high = ffl_maxd(op->high, result);
    }
}

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    stamp *s = op->state;
    s->shape = (int)op->args[SHAPE].number;
    s->point_count = op->args[POINTS].count / 2;
    FFL_TRY(check_points(op, error));
    s->edge_count = s->shape == DISC ? 1 : s->point_count - (s->shape == PATH);
    s->core = s->shape == DISC   ? op->args[RADIUS].number
              : s->shape == PATH ? 0.5 * op->args[WIDTH].number
                                 : 0;
    s->reach = s->core + op->args[BLEND].number;
    s->area = (ffl_area){INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i == 0 || i < s->point_count; i++) {
        ffl_segment edge = edge_at(op, i);
        double margin = s->reach + 1;
        s->area = (ffl_area){
            ffl_mind(s->area.west, edge.x - margin), ffl_mind(s->area.north, edge.z - margin),
            ffl_maxd(s->area.east, edge.x + margin), ffl_maxd(s->area.south, edge.z + margin)};
    }
    set_bounds(op);
    return FFL_OK;
}

typedef struct imprint {
    const ffl_op *op;
    const ffl_domain *domain;
    ffl_area area;        /* of the domain */
    double *apart;        /* from each sample to the nearest edge; 0 inside a polygon */
    double *sum, *weight; /* of a path's heights */
} imprint;

/* Empty for an edge that is too far from the domain to need a look at its samples. */
static ffl_swath swath_along(const imprint *m, const ffl_segment *edge)
{
    double reach = ((const stamp *)m->op->state)->reach, margin = 1.5 * reach + edge->length + 1;
    if (edge->x + margin < m->area.west || edge->x - margin > m->area.east ||
        edge->z + margin < m->area.north || edge->z - margin > m->area.south)
        return (ffl_swath){.domain = m->domain, .segment = edge};
    return ffl_swath_of(m->domain, edge, reach, reach);
}

static ffl_status measure_edges(ffl_job *job, const imprint *m)
{
    for (size_t i = 0; i < ((const stamp *)m->op->state)->edge_count; i++) {
        ffl_segment edge = edge_at(m->op, i);
        if (i % 256 == 255)
            FFL_TRY(ffl_job_poll(job));
        for (ffl_swath swath = swath_along(m, &edge); ffl_swath_next(&swath);)
            m->apart[swath.index] = ffl_mind(m->apart[swath.index], ffl_swath_distance(&swath));
    }
    return FFL_OK;
}

/* A sample is inside if an odd number of edges pass to the east of it. */
static ffl_status fill_polygon(ffl_job *job, const imprint *m)
{
    const stamp *s = m->op->state;
    ffl_domain at;
    FFL_TRY(ffl_domain_points(job, m->domain, &at));
    bool *inside = FFL_SCRATCH(job, bool, at.window.width);
    if (!inside)
        return FFL_FAIL_MEMORY(job->error);
    memset(inside, 0, (size_t)at.window.width * sizeof *inside);
    for (size_t n = 0; n < s->edge_count; n++) {
        ffl_segment a = edge_at(m->op, n), b = edge_at(m->op, (n + 1) % s->point_count);
        if (ffl_maxd(a.z, b.z) < m->area.north || ffl_mind(a.z, b.z) > m->area.south)
            continue;
        FFL_TRY(ffl_job_poll(job));
        for (int i = 0; i < at.window.width; i++)
            if ((a.z > at.z[i]) != (b.z > at.z[i]))
                inside[i] ^= at.x[i] - a.x < (at.z[i] - a.z) / (b.z - a.z) * (b.x - a.x);
    }
    for (int i = 0; i < at.window.width; i++)
        m->apart[i] = inside[i] ? 0 : m->apart[i];
    return FFL_OK;
}

/* On the path, the nearest edge gives the height. Further out, edges that are almost as near count too,
 * so there is no step between the two arms of a bend. */
static void weigh_heights(const imprint *m)
{
    const stamp *s = m->op->state;
    const double *heights = m->op->args[HEIGHTS].list;
    for (size_t i = 0; i < s->edge_count; i++) {
        ffl_segment edge = edge_at(m->op, i);
        for (ffl_swath swath = swath_along(m, &edge); ffl_swath_next(&swath);) {
            double nearest = m->apart[swath.index];
            double softness = ffl_mind(0.5 * ffl_maxd(nearest - s->core, 0), s->reach - nearest) + 1e-6;
            double weight = 1 - (ffl_swath_distance(&swath) - nearest) / softness;
            if (nearest > s->reach || weight <= 0)
                continue;
            double t = edge.length > 0 ? ffl_clampd(swath.along / edge.length, 0, 1) : 0;
            m->sum[swath.index] += weight * weight * (heights[i] + t * (heights[i + 1] - heights[i]));
            m->weight[swath.index] += weight * weight;
        }
    }
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    const stamp *s = op->state;
    size_t count = ffl_domain_count(domain);
    memcpy(out, inputs[SOURCE], count * sizeof *out);
    imprint m = {.op = op, .domain = domain, .area = ffl_domain_area(domain)};
    if (m.area.east < s->area.west || m.area.west > s->area.east || m.area.south < s->area.north ||
        m.area.north > s->area.south)
        return FFL_OK;
    m.apart = FFL_SCRATCH(job, double, 3 * count);
    if (!m.apart)
        return FFL_FAIL_MEMORY(job->error);
    m.sum = m.apart + count;
    m.weight = m.sum + count;
    for (size_t i = 0; i < count; i++) {
        m.apart[i] = INFINITY;
        m.sum[i] = m.weight[i] = 0;
    }
    FFL_TRY(measure_edges(job, &m));
    if (s->shape == POLYGON)
        FFL_TRY(fill_polygon(job, &m));
    if (op->args[HEIGHTS].count)
        weigh_heights(&m);
    for (size_t i = 0; i < count; i++) {
        if (m.apart[i] > s->reach)
            continue;
        float height = inputs[HEIGHT][i] + (m.weight[i] > 0 ? (float)(m.sum[i] / m.weight[i]) : 0);
        float whole = stamped((int)op->args[MODE].number, out[i], height);
        float faded = m.apart[i] > s->core
                          ? ffl_ramp(0, 1, (float)((m.apart[i] - s->core) / (s->reach - s->core)))
                          : 0;
        out[i] = ffl_clampf(whole == out[i] ? whole : whole * (1 - faded) + out[i] * faded,
                            (float)op->low, (float)op->high);
    }
    return FFL_OK;
}

const ffl_node_type ffl_stamp_node = {
    .info = {"stamp", "Levels, raises or lowers a disc, polygon or path, with a blended edge", 1,
             false},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(stamp),
    .prepare = prepare,
    .evaluate = evaluate,
};
