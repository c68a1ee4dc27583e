/* A level frame around a heightmap. */
#include "base/scalar.h"
#include "world/node.h"

enum { SOURCE, WIDTH, LEVEL, FADE };

/* The share of a cell by which a sample on the heightmap's edge may miss it through rounding. */
static const double ROUNDING = 1e-6;

static const ffl_param_info PARAMS[] = {
    [SOURCE] = FFL_INPUT("source", "m", 0, true, "Ground from a heightmap"),
    [WIDTH] =
        FFL_NUMBER("width", "m", 0, 0, FFL_MAX_VALUE, "How far the default window grows on each side"),
    [LEVEL] = FFL_LIST("level", "m", 1, 1, -FFL_MAX_VALUE, FFL_MAX_VALUE, false,
                       "The ground outside the heightmap; if not given, the source's lowest"),
    [FADE] = FFL_NUMBER("fade", "m", 0, 0, FFL_MAX_VALUE,
                        "How far inside the edge the ground starts to slope to that level"),
};

static float level_of(const ffl_op *op)
{
    return (float)(op->args[LEVEL].count ? op->args[LEVEL].list[0] : op->args[SOURCE].op->low);
}

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    ffl_window *extent = &op->extent;
    if (!extent->width)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "source",
                        "a border node needs a heightmap behind its source");
    int64_t across = -ffl_floor(ROUNDING - op->args[WIDTH].number / extent->spacing_x);
    int64_t down = -ffl_floor(ROUNDING - op->args[WIDTH].number / extent->spacing_z);
    if (extent->width + 2 * across > FFL_MAX_SIDE || extent->height + 2 * down > FFL_MAX_SIDE)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "width",
                        "with this border the heightmap is over the limit of %d samples on a side",
                        FFL_MAX_SIDE);
    extent->column -= across;
    extent->row -= down;
    extent->width += (int32_t)(2 * across);
    extent->height += (int32_t)(2 * down);
    op->low = ffl_mind(op->args[SOURCE].op->low, level_of(op));
    op->high = ffl_maxd(op->args[SOURCE].op->high, level_of(op));
    return FFL_OK;
}

/* Metres from the nearer end of the heightmap; negative outside it. */
static double depth_inside(double position, int64_t first, int32_t count, double cell)
{
    return ffl_mind(position - (double)first * cell, (double)(first + count - 1) * cell - position) +
           ROUNDING * cell;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    const ffl_window *inner = &op->args[SOURCE].op->extent;
    double fade = op->args[FADE].number;
    float level = level_of(op);
    ffl_domain points;
    FFL_TRY(ffl_domain_points(job, domain, &points));
    size_t count = ffl_domain_count(domain);
    for (size_t i = 0; i < count; i++) {
        double x = depth_inside(points.x[i], inner->column, inner->width, inner->spacing_x);
        double z = depth_inside(points.z[i], inner->row, inner->height, inner->spacing_z);
        float ground = inputs[SOURCE][i];
        if (x < 0 || z < 0)
            ground = level;
        else if (x < fade || z < fade)
            ground = ffl_lerp(level, ground,
                              ffl_ramp(0, 1, (float)(x / fade)) * ffl_ramp(0, 1, (float)(z / fade)));
        out[i] = ffl_clampf(ground, (float)op->low, (float)op->high);
    }
    return FFL_OK;
}

const ffl_node_type ffl_border_node = {
    {"border", "Surrounds a heightmap with level ground", 1, false},
    FFL_PARAMS(PARAMS),
    .prepare = prepare,
    .evaluate = evaluate,
};
