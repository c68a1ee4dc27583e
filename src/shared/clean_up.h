/* The clean-up options that both programs have, such as --blur, as nodes on top of a recipe's ground.
 */
#ifndef FFL_SHARED_CLEAN_UP_H
#define FFL_SHARED_CLEAN_UP_H

#include "farfell/recipe.h"

#include <math.h>

/* A number that was not given is NaN. */
typedef struct ffl_clean_up {
    double blur, gamma, border, border_height;
    int32_t deterrace, invert;
} ffl_clean_up;

/* Puts a new node between the ground and the root, and sets `param` unless that is NULL. */
static inline ffl_status ffl_wrap_ground(ffl_recipe *recipe, const char *type, const char *param,
                                         double value, ffl_node *node, ffl_error *error)
{
    ffl_value ground;
    ffl_status status = ffl_recipe_get(recipe, FFL_ROOT, "height", &ground, error);
    if (status == FFL_OK)
        status = ffl_recipe_add(recipe, type, node, error);
    if (status == FFL_OK)
        status = ground.source == FFL_NO_NODE
                     ? ffl_recipe_set_number(recipe, *node, "source", ground.number, error)
                     : ffl_recipe_connect(recipe, *node, "source", ground.source, error);
    if (status == FFL_OK && param)
        status = ffl_recipe_set_number(recipe, *node, param, value, error);
    return status == FFL_OK ? ffl_recipe_connect(recipe, FFL_ROOT, "height", *node, error) : status;
}

/* `file_step` is the metres between the values that the source's file can hold, or 0. */
static inline ffl_status ffl_clean_up_apply(const ffl_clean_up *c, ffl_recipe *recipe, double file_step,
                                            ffl_error *error)
{
    const struct {
        bool wanted;
        const char *type, *param;
        double value;
    } steps[] = {{c->deterrace, "deterrace", "step", file_step},
                 {c->blur > 0, "blur", "radius", c->blur},
                 {c->invert, "invert", NULL, 0},
                 {!isnan(c->gamma), "gamma", "power", c->gamma},
                 {!isnan(c->border), "border", "width", c->border}};
    ffl_status status = FFL_OK;
    ffl_node node = FFL_NO_NODE;
    for (size_t i = 0; i < sizeof steps / sizeof *steps && status == FFL_OK; i++)
        if (steps[i].wanted)
            status =
                ffl_wrap_ground(recipe, steps[i].type, steps[i].param, steps[i].value, &node, error);
    if (status != FFL_OK || isnan(c->border) || isnan(c->border_height))
        return status;
    return ffl_recipe_set_list(recipe, node, "level", &c->border_height, 1, error);
}

#endif
