/* The "region" node gives other nodes what tectonics and climate have made of a continent. */
#include "world/nodes/continents.h"

enum { OF, TRAIT };

/* In the order of ffl_trait. */
static const char *const NAMES[] = {
    "temperature", "moisture", "uplift",    "inland", "soil",  "sediment", "ice",  "youth",
    "folds",       "faults",   "volcanoes", "karst",  "waves", "sand",     "salt", NULL};

static const ffl_param_info PARAMS[] = {
    [OF] = FFL_INPUT("of", "", 0, true, "A continents node"),
    [TRAIT] = FFL_CHOICE("trait", NAMES,
                         "Temperature is in C and inland in metres; the rest run from 0 to 1"),
};

static const float MOST_DEGREES = 150, FARTHEST_M = 1e7f;

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    if (op->args[OF].op->type != &ffl_continents_node)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "of", "`of` must be a continents node, not a %s",
                        op->args[OF].op->type->info.name);
    const ffl_trait trait = (ffl_trait)op->args[TRAIT].number;
    op->high = trait == FFL_TRAIT_TEMPERATURE ? MOST_DEGREES
               : trait == FFL_TRAIT_INLAND    ? FARTHEST_M
                                              : 1;
    op->low = op->high > 1 ? -op->high : 0;
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    (void)inputs;
    const ffl_continents_state *of = op->args[OF].op->state;
    const ffl_trait trait = (ffl_trait)op->args[TRAIT].number;
    const ffl_places places = {domain->window, domain->x, domain->z};
    FFL_TRY(ffl_trait_at(job, &of->continents, trait, &places, out));
    if (trait == FFL_TRAIT_SAND || trait == FFL_TRAIT_SALT)
        FFL_TRY(ffl_fit_to_land(job, &of->land, trait, &places, out));
    const float low = (float)op->low, high = (float)op->high;
    for (size_t i = 0, count = ffl_domain_count(domain); i < count; i++)
        out[i] = ffl_clampf(out[i], low, high);
    return FFL_OK;
}

const ffl_node_type ffl_region_node = {
    .info = {"region", "The climate, the uplift or the strength of a process, on a continent", 1,
             false},
    FFL_PARAMS(PARAMS),
    .own_inputs = 1u << OF,
    .prepare = prepare,
    .evaluate = evaluate,
};
