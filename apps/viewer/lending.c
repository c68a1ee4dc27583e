#include "lending.h"

#include "failure.h"

#include <math.h>
#include <string.h>

static ffl_node railway_of(const ffl_recipe *recipe)
{
    ffl_value section = {.source = FFL_NO_NODE};
    ffl_recipe_get(recipe, FFL_ROOT, "railway", &section, NULL);
    return section.source;
}

bool has_railway(const ffl_recipe *recipe)
{
    return railway_of(recipe) != FFL_NO_NODE;
}

/* A world knows how large its map is, so one is made first with the tightest curves allowed. */
static ffl_status fit_railway(ffl_recipe *recipe, ffl_world **world, double *fitted, ffl_error *error)
{
    const double share_of_side = 0.1;
    ffl_node railway = railway_of(recipe);
    ffl_value radius;
    CLI_TRY(ffl_recipe_get(recipe, railway, "min_radius", &radius, error));
    CLI_TRY(ffl_recipe_set_number(recipe, railway, "min_radius", radius.info->low, error));
    CLI_TRY(ffl_world_create(recipe, world, error));
    const ffl_window *map = &ffl_world_get_info(*world)->extent;
    double side = fmin((map->width - 1) * map->spacing_x, (map->height - 1) * map->spacing_z);
    *fitted = fmax(floor(side * share_of_side), radius.info->low);
    ffl_world_destroy(*world);
    *world = NULL;
    error->status = FFL_OK;
    CLI_TRY(ffl_recipe_set_number(recipe, railway, "min_radius", *fitted, error));
    return ffl_world_create(recipe, world, error);
}

ffl_status lend_railway(ffl_recipe *recipe, ffl_world **world, double *fitted_radius, ffl_error *error)
{
    *fitted_radius = 0;
    if (!has_railway(recipe)) {
        ffl_node railway;
        CLI_TRY(ffl_recipe_add(recipe, "railway", &railway, error));
        CLI_TRY(ffl_recipe_connect(recipe, FFL_ROOT, "railway", railway, error));
    }
    const ffl_status status = ffl_world_create(recipe, world, error);
    const bool is_too_wide = status == FFL_ERROR_LIMIT && strcmp(error->field, "min_radius") == 0;
    return is_too_wide ? fit_railway(recipe, world, fitted_radius, error) : status;
}
