/* The ground is drained as carved land that may not move. Land lies on a lattice of powers of two, so
 * the map is stretched until its cells are the nearest of those, and water is then routed from cell to
 * cell of the file itself. */
#include "world/runoff.h"

#include "base/hash.h"
#include "erosion/sample.h"
#include "world/edits/edited.h"

typedef struct stretched {
    const ffl_op *ground;
    double cell; /* of the heightmap, on the land */
    ffl_land land;
} stretched;

static ffl_status sample_stretched(ffl_job *job, const void *user, const ffl_places *places, float *out)
{
    const stretched *s = user;
    ffl_domain domain = {.window = places->window};
    domain.window.spacing_x = domain.window.spacing_x / s->cell * s->ground->extent.spacing_x;
    domain.window.spacing_z = domain.window.spacing_z / s->cell * s->ground->extent.spacing_z;
    return ffl_evaluate(job, s->ground, &domain, out);
}

static ffl_status stretch(const ffl_world *world, stretched *s, ffl_error *error)
{
    const ffl_op *ground = s->ground = world->natural;
    const ffl_window *e = &ground->extent;
    s->cell = cell_size(level_of_at_least(sqrt(0.5 * e->spacing_x * e->spacing_z)));
    const ffl_land_settings settings = {
        .geography = &ffl_carved_geography,
        .key = ffl_hash_double(ffl_hash_text(ground->key, "runoff"), world->info.sea_level),
        .is_lasting = !ground->is_fleeting,
        .source = {sample_stretched, s, (float)ground->low, (float)ground->high},
        .west = (double)e->column * s->cell,
        .north = (double)e->row * s->cell,
        .east = (double)(e->column + e->width - 1) * s->cell,
        .south = (double)(e->row + e->height - 1) * s->cell,
        .cells = {e->column, e->row, e->width, e->height, s->cell, s->cell},
        .sea_level = (float)world->info.sea_level,
        .rivers = 0.5f,
        .depth = -1,
        .only_drains = true};
    return ffl_land_init(&s->land, &settings, error);
}

/* Rain was routed over the natural ground. Where a feature has moved that, the same levels would stand
 * as a wall of water in a cutting, or flood a pad. */
static ffl_status dry_built_ground(ffl_job *job, const ffl_tile *tile, float *water)
{
    const ffl_world *world = ffl_unedited(tile->world);
    const ffl_domain domain = {.window = tile->window};
    const size_t count = ffl_domain_count(&domain);
    size_t first = 0;
    while (first < count && water[first] <= 0)
        first++;
    if (first == count || !world->features.count)
        return FFL_OK;
    float *natural = FFL_SCRATCH(job, float, count), *built = FFL_SCRATCH(job, float, count);
    if (!natural || !built)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_evaluate(job, world->natural, &domain, natural));
    FFL_TRY(ffl_evaluate(job, world->height, &domain, built));
    for (size_t i = first; i < count; i++)
        water[i] = built[i] == natural[i] ? water[i] : 0;
    return FFL_OK;
}

ffl_status ffl_add_runoff(ffl_job *job, ffl_tile *tile, ffl_layer layer, void *out, size_t row_stride)
{
    const ffl_world *world = tile->world;
    const ffl_window *e = &world->natural->extent;
    if (!e->width || world->natural->has_water || world->natural->high <= world->info.sea_level)
        return FFL_OK;
    const size_t count = ffl_domain_count(&(ffl_domain){.window = tile->window});
    stretched *s = FFL_SCRATCH(job, stretched, 1);
    float *values = FFL_SCRATCH(job, float, count), *natural = FFL_SCRATCH(job, float, count);
    if (!s || !values || !natural)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(stretch(world, s, job->error));
    ffl_places at = {.window = tile->window};
    at.window.spacing_x = at.window.spacing_x / e->spacing_x * s->cell;
    at.window.spacing_z = at.window.spacing_z / e->spacing_z * s->cell;
    const bool is_water = layer == FFL_LAYER_WATER;
    FFL_TRY(ffl_land_at(
        job, &s->land, &at,
        (ffl_land_planes){natural, is_water ? values : NULL, is_water ? NULL : values, !is_water}));
    if (is_water)
        FFL_TRY(dry_built_ground(job, tile, values));
    const bool is_built_on = is_water && world->height != world->natural;
    const float area = (float)(e->spacing_x * e->spacing_z / (s->cell * s->cell));
    for (int j = 0, n = 0; j < tile->window.height; j++) {
        float *row = (float *)(void *)((char *)out + j * row_stride);
        for (int i = 0; i < tile->window.width; i++, n++) {
            const float raised =
                is_built_on && values[n] > 0 ? tile->height[j * tile->stride + i] - natural[n] : 0;
            row[i] = ffl_maxf(row[i], is_water ? values[n] - raised : values[n] * area);
        }
    }
    return FFL_OK;
}
