/* The "ledges" node. It bends height by a rising curve that repeats with the strata, steep through hard
 * bands and gentle through soft ones, so the cliffs are where the hard colours are. */
#include "base/scalar.h"
#include "world/surface/kernels.h"

enum { SOURCE, STEEPNESS, AMOUNT };
enum { ROWS = FFL_STRATA_ROWS };

static const ffl_param_info PARAMS[] = {
    [SOURCE] = FFL_INPUT("source", "m", 0, true, "The ground to step"),
    [STEEPNESS] =
        FFL_NUMBER("steepness", "", 5, 1, 50, "How many times steeper hard bands are than soft"),
    [AMOUNT] = FFL_INPUT("amount", "", 1, false, "From 0, the source as it is, to 1"),
};

/* What to add to a source height at each of ROWS + 1 even steps through a period. */
static void find_lifts(const ffl_strata_rules *strata, double steepness, float *lifts)
{
    double runs[ROWS], total = 0; /* how much of the source's rise each row takes up */
    for (int row = 0; row < ROWS; row++) {
        runs[row] = strata->rows[row][3] ? 1 / steepness : 1;
        total += runs[row];
    }
    double start = 0;
    for (int step = 0, row = 0; step < ROWS; step++) {
        double reached = total * step / ROWS;
        while (row + 1 < ROWS && start + runs[row] <= reached)
            start += runs[row++];
        lifts[step] = (float)((row + (reached - start) / runs[row] - step) * strata->period / ROWS);
    }
    lifts[ROWS] = lifts[0];
}

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    (void)error;
    float *lifts = op->state, least = 0, most = 0;
    find_lifts(op->section->state, op->args[STEEPNESS].number, lifts);
    for (int step = 0; step < ROWS; step++) {
        least = ffl_minf(least, lifts[step]);
        most = ffl_maxf(most, lifts[step]);
    }
    const float rounding = 1.0001f;
    op->low = (float)op->args[SOURCE].op->low + least * rounding;
    op->high = (float)op->args[SOURCE].op->high + most * rounding;
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    const ffl_strata_rules *strata = op->section->state;
    size_t count = ffl_domain_count(domain);
    float *shift = FFL_SCRATCH(job, float, count);
    if (!shift)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_strata_shift(job, strata, domain, shift));
    FFL_PICK_KERNELS(ffl_field, job->context)
        ->ledges(inputs[SOURCE], shift, inputs[AMOUNT], op->state, (float)strata->period, count, out);
    return FFL_OK;
}

const ffl_node_type ffl_ledges_node = {
    .info = {"ledges", "Makes cliffs of the hard bands in the recipe's strata", 1, false},
    FFL_PARAMS(PARAMS),
    .section = FFL_ROOT_STRATA,
    .state_bytes = (ROWS + 1) * sizeof(float),
    .prepare = prepare,
    .evaluate = evaluate,
};
