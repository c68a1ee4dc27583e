#include "world.h"

#include <farfell/features.h>
#include <farfell/surface.h>
#include <math.h>
#include <stdio.h>

void report(const char *message)
{
    engine.print_error(message, "Farfell", "", 0, false);
}

variant outcome(ffl_status status, const ffl_error *error)
{
    return of_text(status == FFL_OK ? "" : error->message);
}

ffl_status refuse(ffl_error *error, const char *message)
{
    *error = (ffl_error){.status = FFL_ERROR_ARGUMENT, .node = FFL_NO_NODE};
    snprintf(error->message, sizeof error->message, "%s", message);
    return FFL_ERROR_ARGUMENT;
}

world_handle *world_of(const variant *value, ffl_error *error)
{
    world_handle *handle = instance_of(&world_class, value);
    if (handle && handle->world)
        return handle;
    refuse(error, "the world is not open");
    return NULL;
}

static bool goes_on(void *user, double done)
{
    (void)done;
    return !atomic_load(&((world_handle *)user)->is_cancelled);
}

ffl_monitor world_monitor(world_handle *handle)
{
    return (ffl_monitor){goes_on, handle};
}

static bool is_borrower(const world_handle *handle)
{
    return type_of(&handle->lender) != TYPE(NIL);
}

bool world_accepts(world_handle *handle, ffl_status status, const ffl_error *error)
{
    if (status != FFL_OK && !is_borrower(handle))
        report(handle->world ? error->message : "the world is not open");
    else if (status != FFL_OK && handle->failure.status == FFL_OK)
        handle->failure = *error;
    return status == FFL_OK;
}

ffl_window window_over(const variant *square, double spacing)
{
    double column = floor(to_float(&square[0]) / spacing), row = floor(to_float(&square[1]) / spacing);
    double side = ceil(to_float(&square[2]) / spacing) + 2;
    /* The library refuses a window of no size. */
    if (!(fabs(column) < 0x1p53 && fabs(row) < 0x1p53 && side >= 2 && side < 0x1p31))
        return (ffl_window){.spacing_x = spacing, .spacing_z = spacing};
    return (ffl_window){(int64_t)column, (int64_t)row, (int32_t)side, (int32_t)side, spacing, spacing};
}

static variant borrow(void *self, const variant *arguments)
{
    world_handle *handle = self;
    ffl_error error;
    const world_handle *lender = world_of(&arguments[0], &error);
    if (!lender || handle->world)
        return of_bool(false);
    handle->world = lender->world;
    handle->lattice = lender->lattice;
    handle->has_railway = lender->has_railway;
    handle->lender = copy_of(&arguments[0]);
    return of_bool(true);
}

static variant cancel(void *self, const variant *arguments)
{
    (void)arguments;
    atomic_store(&((world_handle *)self)->is_cancelled, true);
    return NIL;
}

static variant get_failure(void *self, const variant *arguments)
{
    (void)arguments;
    return of_text(((world_handle *)self)->failure.message);
}

static variant get_info(void *self, const variant *arguments)
{
    (void)arguments;
    const world_handle *handle = self;
    variant facts = of_empty(TYPE(DICTIONARY));
    if (!handle->world)
        return facts;
    const ffl_world_info *info = ffl_world_get_info(handle->world);
    put(&facts, "low", of_float(info->low));
    put(&facts, "high", of_float(info->high));
    put(&facts, "sea_level", of_float(info->sea_level));
    put(&facts, "spacing_x", of_float(handle->lattice.spacing_x));
    put(&facts, "spacing_z", of_float(handle->lattice.spacing_z));
    put(&facts, "has_railway", of_bool(handle->has_railway));
    const ffl_window *map = &info->extent;
    const bool is_finite = map->width > 0;
    const double west = (double)map->column * map->spacing_x, north = (double)map->row * map->spacing_z;
    put(&facts, "west", of_float(is_finite ? west : -INFINITY));
    put(&facts, "north", of_float(is_finite ? north : -INFINITY));
    put(&facts, "east", of_float(is_finite ? west + (map->width - 1) * map->spacing_x : INFINITY));
    put(&facts, "south", of_float(is_finite ? north + (map->height - 1) * map->spacing_z : INFINITY));
    const ffl_surface_info *surface = ffl_world_get_surface(handle->world);
    put(&facts, "colours", of_bytes(surface->colours, sizeof surface->colours));
    put(&facts, "strata", of_bytes(surface->strata, sizeof surface->strata));
    put(&facts, "strata_period", of_float(surface->strata_period));
    put(&facts, "strata_stain", of_float(surface->strata_stain));
    return facts;
}

static variant get_area_key(void *self, const variant *arguments)
{
    const world_handle *handle = self;
    double x = to_float(&arguments[0]), z = to_float(&arguments[1]);
    const ffl_area area = {x, z, x + to_float(&arguments[2]), z + to_float(&arguments[3])};
    double spacing = handle->world ? ffl_world_get_info(handle->world)->spacing : 1;
    return of_int(
        (int64_t)ffl_world_area_key(handle->world, &area, fmax(spacing, handle->lattice.spacing_x)));
}

static void destroy(void *self)
{
    world_handle *handle = self;
    if (!is_borrower(handle))
        ffl_world_destroy(handle->world);
    ffl_recipe_destroy(handle->recipe);
    drop(handle->lender);
}

static const method methods[] = {
    {"Dictionary get_info()", get_info},
    {"int get_area_key(float x, float z, float size_x, float size_z)", get_area_key},
    {"bool borrow(FarfellWorld lender)", borrow},
    {"void cancel()", cancel},
    {"String get_failure()", get_failure},
    {0}};

const class_table world_class = {"FarfellWorld",
                                 sizeof(world_handle),
                                 destroy,
                                 {methods, recipe_methods, query_methods, prop_methods, line_methods}};
