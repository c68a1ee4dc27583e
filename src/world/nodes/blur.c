/* A blur that any window can compute alone: the source is sampled on a fixed lattice, and a cubic
 * B-spline, which is within a few percent of a Gaussian, is laid over that. */
#include "world/raster/plane.h"

enum { SOURCE, RADIUS, LATTICE_TILE_SIDE = 128, STRETCH = 3 };

/* The spline's standard deviation, in lattice cells: STRETCH / sqrt(3). */
static const double DEVIATION = 1.7320508075688772;
/* At a spacing of more radii than this, the blur is finer than the detail that was asked for. */
static const double MAX_SPACING_IN_RADII = 2;

static const ffl_param_info PARAMS[] = {
    [SOURCE] = FFL_INPUT("source", "", 0, true, "The values to blur"),
    [RADIUS] = FFL_NUMBER("radius", "m", 8, 0, 1e6, "The standard deviation of the Gaussian"),
};

static ffl_status make_lattice(ffl_job *job, const ffl_plane *plane, ffl_rect rect, float *out)
{
    double cell = plane->op->args[RADIUS].number / DEVIATION;
    ffl_domain domain = {.window = {rect.x, rect.z, rect.width, rect.height, cell, cell}};
    return ffl_evaluate(job, plane->op->args[SOURCE].op, &domain, out);
}

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    double radius = op->args[RADIUS].number;
    if (radius > 0 && radius < FFL_MIN_SPACING * DEVIATION)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "radius",
                        "a blur's radius must be 0, or at least %g m", 2 * FFL_MIN_SPACING);
    ffl_take_range(op, SOURCE);
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    (void)inputs;
    double radius = op->args[RADIUS].number, widest = MAX_SPACING_IN_RADII * radius;
    if (domain->window.spacing_x > widest || domain->window.spacing_z > widest)
        return ffl_evaluate(job, op->args[SOURCE].op, domain, out);
    struct ffl_filter_axis axis = {.cell = radius / DEVIATION, .stretch = STRETCH};
    ffl_plane lattice = {op, make_lattice, .tile_side = LATTICE_TILE_SIDE};
    return ffl_plane_resample(job, &lattice, &(ffl_filter){FFL_B_SPLINE, {axis, axis}}, domain, out);
}

const ffl_node_type ffl_blur_node = {
    {"blur", "Smooths away detail finer than a radius", 1, false},
    FFL_PARAMS(PARAMS),
    .own_inputs = 1 << SOURCE,
    .own_input_cost = 4,
    .prepare = prepare,
    .evaluate = evaluate,
    .water = FFL_WATER_SMOOTHED,
};
