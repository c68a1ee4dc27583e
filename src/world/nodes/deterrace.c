/* Rounding to 8 bits leaves terraces, and the true ground lies within half a step of them. This blurs
 * at ever wider reaches, and keeps each blur only where it stays that near: wide terraces become
 * slopes, while ridges and cliffs keep their edge. */
#include "base/scalar.h"
#include "world/raster/plane.h"

#include <string.h>

enum { SOURCE, STEP, TILE_SIDE = 256, EIGHT_BIT_STEPS = 255 };

/* A round looks three reaches away, less one sample, and each polish one more. */
enum { WIDEST_REACH = 16, POLISHES = 4, MARGIN = 3 * (2 * WIDEST_REACH - 1) + POLISHES };

/* In steps. A blur is dropped where it strays this far out of bounds, on average. */
static const float TOLERANCE = 0.05f;
/* Polishing flattens creases lower than this, and leaves higher ones as real. */
static const float CREASE = 0.2f;

static const ffl_param_info PARAMS[] = {
    [SOURCE] = FFL_INPUT("source", "m", 0, true, "Ground from a heightmap"),
    [STEP] = FFL_NUMBER("step", "m", 0, 0, 1e6,
                        "The height of a terrace; 0 for a 255th of the source's range"),
};

/* Weights 1, 2, 1, `gap` values apart. Rows run into each other, which spoils only the margin. */
static void blur_line(const float *in, int gap, int count, float *restrict out)
{
    memcpy(out, in, (size_t)gap * sizeof *out);
    for (int i = gap; i < count - gap; i++)
        out[i] = 0.25f * (in[i - gap] + in[i + gap]) + 0.5f * in[i];
    memcpy(out + count - gap, in + count - gap, (size_t)gap * sizeof *out);
}

typedef struct patch {
    int width, count;
    float step;
    float *slack; /* how far the true ground may lie from the source */
    float *source, *ground, *blurred, *strayed, *spare;
} patch;

static void blur(const patch *p, const float *in, int reach, float *out)
{
    blur_line(in, reach, p->count, p->spare);
    blur_line(p->spare, reach * p->width, p->count, out);
}

static void smooth(const patch *p, int reach)
{
    float strictness = 1 / (TOLERANCE * p->step);
    blur(p, p->ground, reach, p->blurred);
    for (int i = 0; i < p->count; i++)
        p->strayed[i] = ffl_maxf(fabsf(p->blurred[i] - p->source[i]) - p->slack[i], 0);
    for (int gap = 1; gap <= reach; gap *= 2)
        blur(p, p->strayed, gap, p->strayed);
    for (int i = 0; i < p->count; i++)
        p->ground[i] = ffl_lerp(p->blurred[i], p->ground[i], ffl_minf(p->strayed[i] * strictness, 1));
}

/* Removes the fine seams between blurs that were kept and dropped. No sample moves more than a step. */
static void polish(const patch *p)
{
    float scale = 1 / (CREASE * p->step);
    blur(p, p->ground, 1, p->blurred);
    for (int i = 0; i < p->count; i++) {
        float move = p->blurred[i] - p->ground[i], size = move * scale * move * scale;
        p->ground[i] = ffl_clampf(p->ground[i] + move / (1 + size * size), p->source[i] - p->step,
                                  p->source[i] + p->step);
    }
}

/* Carries slopes on past the heightmap's ends, where a level edge would bend every blur. `first` is
 * the place in the heightmap of the first of `count` values. */
static void extend_line(float *line, int stride, int64_t first, int count, int64_t size)
{
    for (int i = 0; i < count; i++) {
        int64_t edge = ffl_clampl(first + i, 0, size - 1),
                mirror = ffl_clampl(2 * edge - first - i, 0, size - 1);
        if (edge != first + i)
            line[i * stride] = 2 * line[(edge - first) * stride] - line[(mirror - first) * stride];
    }
}

static ffl_status make_smooth(ffl_job *job, const ffl_plane *plane, ffl_rect rect, float *out)
{
    const ffl_op *op = plane->op;
    ffl_window window = op->extent;
    window.column += rect.x - MARGIN;
    window.row += rect.z - MARGIN;
    window.width = rect.width + 2 * MARGIN;
    window.height = rect.height + 2 * MARGIN;
    double step =
        op->args[STEP].number > 0 ? op->args[STEP].number : (op->high - op->low) / EIGHT_BIT_STEPS;
    patch p = {window.width, window.width * window.height, .step = (float)ffl_maxd(step, 1e-9)};
    float **fields[] = {&p.slack, &p.source, &p.ground, &p.blurred, &p.strayed, &p.spare};
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++)
        if (!(*fields[i] = FFL_SCRATCH(job, float, p.count)))
            return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_evaluate(job, op->args[SOURCE].op, &(ffl_domain){.window = window}, p.source));
    for (int j = 0; j < window.height; j++)
        extend_line(p.source + j * p.width, 1, rect.x - MARGIN, window.width, plane->size[0]);
    for (int i = 0; i < window.width; i++)
        extend_line(p.source + i, p.width, rect.z - MARGIN, window.height, plane->size[1]);
    for (int j = 0; j < window.height; j++)
        for (int i = 0; i < window.width; i++) {
            int64_t x = rect.x - MARGIN + i, z = rect.z - MARGIN + j;
            bool is_inside = x >= 0 && z >= 0 && x < plane->size[0] && z < plane->size[1];
            p.slack[j * p.width + i] = is_inside ? p.step / 2 : INFINITY;
        }
    memcpy(p.ground, p.source, (size_t)p.count * sizeof(float));
    for (int reach = 1; reach <= WIDEST_REACH; reach *= 2)
        smooth(&p, reach);
    for (int i = 0; i < POLISHES; i++)
        polish(&p);
    for (int j = 0; j < rect.height; j++)
        memcpy(out + j * rect.width, p.ground + (j + MARGIN) * p.width + MARGIN,
               (size_t)rect.width * sizeof *out);
    return FFL_OK;
}

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    if (!op->extent.width)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "source",
                        "a deterrace node needs a heightmap behind its source");
    ffl_take_range(op, SOURCE);
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    (void)inputs;
    ffl_plane plane = {op, make_smooth, {op->extent.width, op->extent.height}, .tile_side = TILE_SIDE};
    return ffl_plane_sample(job, &plane, FFL_CATMULL_ROM, domain, out);
}

const ffl_node_type ffl_deterrace_node = {
    {"deterrace", "Turns the steps of a coarsely stored heightmap back into slopes", 1, false},
    FFL_PARAMS(PARAMS),
    .own_inputs = 1 << SOURCE,
    .own_input_cost = 3,
    .prepare = prepare,
    .evaluate = evaluate,
    .water = FFL_WATER_SMOOTHED,
};
