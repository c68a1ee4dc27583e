/* The ground is drained as carved land that may not move. Land lies on a lattice of powers of two, so
 * the map is stretched until its cells are the nearest of those, and water is then routed from cell to
 * cell of the file itself. */
#include "world/runoff.h"

#include "base/hash.h"
#include "erosion/sample.h"
#include "world/edits/edited.h"
#include "world/waterworks/planning.h"

#include <string.h>

/* Runoff stays on ground that a feature has moved by less than this, so that it reaches its ditch. */
static const float UNMOVED_M = 0.5f;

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

bool ffl_has_runoff(const ffl_world *world)
{
    const ffl_op *ground = world->natural;
    return ground->extent.width && !ground->has_water && ground->high > world->info.sea_level;
}

typedef struct unstretching {
    double across, down; /* metres of the world in one of the land */
    float sea_level;
    ffl_line_visitor *visit;
    void *user;
} unstretching;

static ffl_status unstretch_line(ffl_job *job, void *user, ffl_river_point *points, size_t count)
{
    const unstretching *u = user;
    for (ffl_river_point *p = points; p < points + count; p++) {
        p->x *= u->across;
        p->z *= u->down;
        p->catchment *= (float)(u->across * u->down);
        p->level = ffl_maxf(p->level, u->sea_level);
    }
    return u->visit(job, u->user, points, count);
}

ffl_status ffl_runoff_rivers(ffl_job *job, const ffl_world *world, const ffl_window *window,
                             ffl_line_visitor *visit, void *user)
{
    const ffl_window *e = &world->natural->extent;
    stretched *s = FFL_SCRATCH(job, stretched, 1);
    if (!s)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(stretch(world, s, job->error));
    unstretching u = {e->spacing_x / s->cell, e->spacing_z / s->cell, (float)world->info.sea_level,
                      visit, user};
    const ffl_area a = ffl_domain_area(&(ffl_domain){.window = *window});
    return ffl_land_rivers(
        job, &s->land, NULL,
        (ffl_area){a.west / u.across, a.north / u.down, a.east / u.across, a.south / u.down},
        ffl_mind(window->spacing_x, cell_size(s->land.solve_level)), unstretch_line, &u);
}

/* Rain was routed over the natural ground. Where a feature has moved that, the same levels would stand
 * as a wall of water in a cutting, or flood a pad. There it runs in the waterworks' ditches instead.
 * `natural` becomes the ground under it. Roads are dry too, but have culverts for flow. */
static ffl_status give_way(ffl_job *job, const ffl_tile *tile, bool is_water, float *natural,
                           float *values)
{
    const ffl_world *world = ffl_unedited(tile->world);
    const ffl_domain domain = {.window = tile->window};
    const size_t count = ffl_domain_count(&domain);
    if (!world->features.count)
        return FFL_OK;
    float *bare = FFL_SCRATCH(job, float, count), *built = FFL_SCRATCH(job, float, count);
    float *water = FFL_SCRATCH(job, float, count), *flow = FFL_SCRATCH(job, float, count);
    if (!bare || !built || !water || !flow)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_evaluate(job, world->natural, &domain, bare));
    memcpy(built, bare, count * sizeof *built);
    FFL_TRY(ffl_features_shape(job, &world->features, FFL_PHASE_WATER, &domain, built));
    memset(water, 0, count * sizeof *water);
    memset(flow, 0, count * sizeof *flow);
    float *past_pads;
    FFL_TRY(ffl_find_held(job, &(ffl_waterworks){.world = world}, &domain, 1, &past_pads));
    if (world->features.waterworks.count)
        FFL_TRY(
            ffl_waterworks_fill(job, &world->features.waterworks, &domain, true, water, flow, flow));
    const float own = (float)(tile->window.spacing_x * tile->window.spacing_z);
    for (size_t i = 0; i < count; i++) {
        if (built[i] == bare[i] && past_pads[i] > 0)
            continue;
        if (fabsf(built[i] - bare[i]) > UNMOVED_M || past_pads[i] <= 0)
            values[i] = is_water ? 0 : ffl_minf(values[i], own);
        values[i] = ffl_maxf(values[i], is_water ? water[i] : flow[i]);
        natural[i] = built[i];
    }
    if (is_water)
        FFL_TRY(ffl_evaluate(job, world->height, &domain, bare));
    for (size_t i = 0; is_water && i < count; i++)
        values[i] = bare[i] == built[i] ? values[i] : 0;
    return FFL_OK;
}

ffl_status ffl_add_runoff(ffl_job *job, ffl_tile *tile, ffl_layer layer, void *out, size_t row_stride)
{
    const ffl_world *world = tile->world;
    const ffl_window *e = &world->natural->extent;
    if (!ffl_has_runoff(world))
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
    const float area = (float)(e->spacing_x * e->spacing_z / (s->cell * s->cell));
    for (size_t i = 0; !is_water && i < count; i++)
        values[i] *= area;
    FFL_TRY(give_way(job, tile, is_water, natural, values));
    const bool is_built_on = is_water && world->height != world->natural;
    for (int j = 0, n = 0; j < tile->window.height; j++) {
        float *row = (float *)(void *)((char *)out + j * row_stride);
        for (int i = 0; i < tile->window.width; i++, n++) {
            const float raised =
                is_built_on && values[n] > 0 ? tile->height[j * tile->stride + i] - natural[n] : 0;
            row[i] = ffl_maxf(row[i], values[n] - raised);
        }
    }
    return FFL_OK;
}
