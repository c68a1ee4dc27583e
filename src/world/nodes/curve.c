/* Smooth curves are monotone cubics (Fritsch and Butland 1984), which never overshoot a point. */
#include "base/scalar.h"
#include "world/node.h"
#include "world/nodes/kernels.h"

enum { SOURCE, POINTS, EASING };
enum { MOST_POINTS = 64 };

static const char *const EASINGS[] = {"smooth", "linear", NULL};

static const ffl_param_info PARAMS[] = {
    [SOURCE] = FFL_INPUT("source", "", 0, true, "The values to reshape"),
    [POINTS] = FFL_LIST("points", "", 2, MOST_POINTS, -FFL_MAX_VALUE, FFL_MAX_VALUE, true,
                        "Pairs of [value, result] in rising order of value; the ends are held"),
    [EASING] = FFL_CHOICE("easing", EASINGS, "How the points are joined"),
};

typedef struct curve {
    float rows[MOST_POINTS][FFL_CURVE_COLUMNS];
} curve;

static double secant(const double *points, int i)
{
    return (points[2 * i + 3] - points[2 * i + 1]) / (points[2 * i + 2] - points[2 * i]);
}

static double tangent(const double *points, int count, int i)
{
    double before = secant(points, ffl_maxi(i - 1, 0)), after = secant(points, ffl_mini(i, count - 2));
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    const double *points = op->args[POINTS].list;
    int count = (int)op->args[POINTS].count / 2;
    if (count < 2)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "points", "a curve needs at least two points");
    op->low = op->high = (float)points[1];
    for (int i = 1; i < count; i++) {
        if (!((float)points[2 * i] - (float)points[2 * i - 2] > 1e-20f))
            return FFL_FAIL(error, FFL_ERROR_RECIPE, "points",
                            "point %d is at %g, which is not above the %g before it", i + 1,
                            points[2 * i], points[2 * i - 2]);
        op->low = ffl_mind(op->low, (float)points[2 * i + 1]);
        op->high = ffl_maxd(op->high, (float)points[2 * i + 1]);
    }
    curve *c = op->state;
    for (int i = 0; i < count; i++) {
        float *row = c->rows[i];
        row[0] = (float)points[2 * i];
        row[2] = (float)points[2 * i + 1];
        if (i + 1 == count)
            break;
        double run = points[2 * i + 2] - points[2 * i], rise = points[2 * i + 3] - points[2 * i + 1];
        bool linear = op->args[EASING].number != 0;
        double start = linear ? rise : run * tangent(points, count, i);
        double end = linear ? rise : run * tangent(points, count, i + 1);
        row[1] = (float)(1 / run);
        row[3] = (float)start;
        row[4] = (float)(2 * (rise - start) + (rise - end));
        row[5] = (float)((start - rise) + (end - rise));
    }
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    const ffl_node_kernels *kernels = FFL_PICK_KERNELS(ffl_node, job->context);
    size_t count = ffl_domain_count(domain);
    kernels->curve(inputs[SOURCE], op->state, (int)op->args[POINTS].count / 2, count, out);
    kernels->clamp(out, (float)op->low, (float)op->high, count, out);
    return FFL_OK;
}

const ffl_node_type ffl_curve_node = {
    .info = {"curve", "Reshapes values along a curve", 1, false},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(curve),
    .prepare = prepare,
    .evaluate = evaluate,
};
