/* What the erosion nodes share. Each keeps an ffl_land as its state. */
#ifndef FFL_WORLD_NODES_EROSION_H
#define FFL_WORLD_NODES_EROSION_H

#include "erosion/sample.h"
#include "world/node.h"

/* The last rows of the tables of `landmasses` and `erode`. */
#define FFL_LAND_PARAM_ROW(name, ...) FFL_NUMBER(#name, __VA_ARGS__),
#define FFL_LAND_DRIVE_ROW(name, help) FFL_PARAM(INPUT, #name, "", help, .low = 0, .high = 1),
#define FFL_EROSION_PARAMS                                                                             \
    FFL_LAND_PARAMS(FFL_LAND_PARAM_ROW) FFL_LAND_DRIVES(FFL_LAND_DRIVE_ROW) FFL_SALT

/* The bits of `own_inputs` for those rows, if they start at `shared`. */
#define FFL_LAND_PLACE(name, ...) FFL_LAND_ROW_##name,
enum { FFL_LAND_PARAMS(FFL_LAND_PLACE) FFL_LAND_NUMBERS };
enum { FFL_LAND_DRIVES(FFL_LAND_PLACE) FFL_LAND_INPUTS };
#define FFL_EROSION_INPUTS(shared)                                                                     \
    ((((uint64_t)1 << FFL_LAND_INPUTS) - 1) << ((shared) + FFL_LAND_NUMBERS))

/* A connected or set input as a field, or no field. */
ffl_field ffl_field_of(const ffl_arg *arg);

/* From a node's `area`, or from the extent if that is NULL. */
void ffl_set_map_area(const double *area, const ffl_window *extent, ffl_land_settings *settings);

/* Gives `settings` their seed and key, and prepares the op. */
ffl_status ffl_make_land(ffl_op *op, const ffl_arg *salt, ffl_land_settings *settings,
                         ffl_error *error);

/* Completes `settings` from the shared parameters, which start at `shared`, and prepares the op. */
ffl_status ffl_erosion_prepare(ffl_op *op, int shared, ffl_land_settings *settings, ffl_error *error);

ffl_status ffl_erosion_evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                                const float *const *inputs, float *out);
ffl_status ffl_erosion_evaluate_rows(ffl_job *job, const ffl_op *op, const ffl_window *window,
                                     float *out, size_t stride);
ffl_status ffl_erosion_sample(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                              ffl_land_planes out);

#define FFL_EROSION_FUNCTIONS                                                                          \
    .state_bytes = sizeof(ffl_land), .evaluate = ffl_erosion_evaluate,                                 \
    .evaluate_rows = ffl_erosion_evaluate_rows, .water = FFL_WATER_MADE

#endif
