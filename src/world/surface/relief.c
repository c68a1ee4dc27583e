/* The relief layer. Close up, it also draws the scatter's props from above, with their shadows. */
#include "base/scalar.h"
#include "world/surface/coarse.h"
#include "world/surface/kernels.h"
#include "world/surface/layers.h"
#include "world/surface/props.h"
#include "world/water/water.h"

#include <string.h>

enum { SHADOW_CELLS = 12 };
static const float SHADOW_SLOPE = 0.6f; /* rise over run */

static const double FINEST_WITHOUT_CHANNELS_M = 32;

/* In cells of the scatter. */
static const double COARSEST_WITH_PROPS = 0.3, WIDEST_CROWN = 0.75, LONGEST_SHADOW = 0.6;

static const struct {
    float radius, shadow; /* for a size of 1 */
    ffl_material material;
    float tint[3];
} LOOKS[] = {
    [FFL_PROP_BROADLEAF] = {0.31f, 0.2f, FFL_MATERIAL_FOREST, {1.18f, 1.08f, 1}},
    [FFL_PROP_CONIFER] = {0.24f, 0.24f, FFL_MATERIAL_FOREST, {0.9f, 0.92f, 1.1f}},
    [FFL_PROP_BUSH] = {0.7f, 0.3f, FFL_MATERIAL_SCRUB, {0.72f, 0.84f, 0.72f}},
    [FFL_PROP_ROCK] = {0.5f, 0.25f, FFL_MATERIAL_SCREE, {1.03f, 1.03f, 1.03f}},
};

typedef struct painter {
    const ffl_site *site;
    const ffl_relief_kernels *kernels;
    double cell;
    ffl_canopy *canopy;
} painter;

static ffl_disc_axis disc_axis(double centre, double reach, double spacing, int64_t first, int count)
{
    int64_t from = ffl_floor((centre - reach) / spacing) + 1,
            to = ffl_floor((centre + reach) / spacing) + 1;
    return (ffl_disc_axis){.start = (int)(from - first),
                           .first = (int)ffl_maxl(from - first, 0),
                           .end = (int)ffl_minl(to - first, count),
                           .offset = (float)((double)from * spacing - centre),
                           .step = (float)spacing};
}

static ffl_disc disc_at(const painter *p, double x, double z, float radius)
{
    const ffl_window *w = &p->site->tile->window;
    double reach = radius + 0.6 * p->site->spacing;
    return (ffl_disc){disc_axis(x, reach, w->spacing_x, w->column, w->width),
                      disc_axis(z, reach, w->spacing_z, w->row, w->height), radius, p->site->spacing};
}

static void paint_props(void *user, const ffl_prop *props, size_t count)
{
    const painter *p = user;
    for (const ffl_prop *prop = props; prop < props + count; prop++) {
        float radius = ffl_minf(prop->size * LOOKS[prop->kind].radius, (float)(WIDEST_CROWN * p->cell));
        double shadow = ffl_mind(prop->size * LOOKS[prop->kind].shadow, LONGEST_SHADOW * p->cell);
        ffl_disc disc = disc_at(p, prop->x + shadow, prop->z + shadow, radius);
        p->kernels->shadow(&disc, p->canopy);

        float shade = 0.86f + (float)(prop->dice & 255) * (0.26f / 255), colour[3];
        for (int c = 0; c < 3; c++)
            colour[c] = p->site->rules->colours[LOOKS[prop->kind].material][c] *
                        LOOKS[prop->kind].tint[c] * shade;
        if (prop->kind != FFL_PROP_ROCK)
            colour[0] *= 0.9f + (float)(prop->dice >> 8 & 255) * (0.22f / 255);
        disc = disc_at(p, prop->x, prop->z, radius);
        p->kernels->crown(&disc, colour, radius / (float)(WIDEST_CROWN * p->cell), p->canopy);
    }
}

static ffl_status paint_canopy(ffl_job *job, const ffl_site *site, double cell, ffl_scene *scene)
{
    const ffl_world *world = site->tile->world;
    const ffl_window *w = &site->tile->window;
    painter p = {site, FFL_PICK_KERNELS(ffl_relief, job->context), cell,
                 FFL_SCRATCH(job, ffl_canopy, w->height)};
    if (!p.canopy)
        return FFL_FAIL_MEMORY(job->error);
    scene->canopy = memset(p.canopy, 0, sizeof *p.canopy * (size_t)w->height);
    double after = WIDEST_CROWN * cell + site->spacing, before = after + LONGEST_SHADOW * cell;
    ffl_scatter area = {
        .west = (double)w->column * w->spacing_x - before,
        .north = (double)w->row * w->spacing_z - before,
        .east = (double)(w->column + w->width) * w->spacing_x + after,
        .south = (double)(w->row + w->height) * w->spacing_z + after,
        /* The reference spacing, unless that would cost as much again as the picture's own ground. */
        .spacing = ffl_clampd(world->info.spacing, ffl_maxd(2.0 * site->spacing, cell / 16), cell)};
    return ffl_find_props(job, world, &area, false, paint_props, &p);
}

/* Sets the scene's near surround and its shadows, which both come from one coarse lattice. Each point
 * of it looks along the diagonal towards the sun. */
static ffl_status cast_shadows(ffl_job *job, const ffl_site *site, double cell, ffl_scene *scene)
{
    ffl_window inner = ffl_coarse_window(&site->tile->window, cell);
    ffl_domain outer = {.window = {inner.column - SHADOW_CELLS, inner.row - SHADOW_CELLS,
                                   inner.width + SHADOW_CELLS, inner.height + SHADOW_CELLS, cell,
                                   cell}};
    float *heights = FFL_SCRATCH(job, float, ffl_domain_count(&outer));
    float *tops = FFL_SCRATCH(job, float, inner.width *inner.height);
    if (!heights || !tops)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_evaluate(job, site->tile->world->height, &outer, heights));
    const int stride = outer.window.width;
    const float drop = SHADOW_SLOPE * (float)cell * 1.4142f / site->slope_gain;
    for (int j = 0; j < inner.height; j++) {
        float *top = tops + j * inner.width;
        const float *here = heights + (j + SHADOW_CELLS) * stride + SHADOW_CELLS;
        for (int i = 0; i < inner.width; i++)
            top[i] = here[i] - drop;
        for (int k = 1; k <= SHADOW_CELLS; k++)
            for (int i = 0; i < inner.width; i++)
                top[i] = ffl_maxf(top[i], here[i - k * (stride + 1)] - (float)k * drop);
    }
    scene->near.cell = (float)cell;
    FFL_TRY(ffl_coarse_spread(job, site->tile, &outer.window, heights, &scene->near.height));
    return ffl_coarse_spread(job, site->tile, &inner, tops, &scene->shadow_top);
}

/* The first lattice line in or past the stretch of ground that a sample stands for. */
static int64_t line_from(int64_t index, double spacing, double cell)
{
    return ffl_floor(((double)index - 0.5) * spacing / cell) + 1;
}

/* Rivers run along a lattice of a power of two. Other spacings would step over them and draw dots, so
 * each sample takes the most that flows through any point of that lattice within it. */
static ffl_status gather_flow(ffl_job *job, const ffl_site *site, ffl_scene *scene)
{
    const ffl_tile *tile = site->tile;
    const ffl_window *w = &tile->window;
    double spacing = ffl_maxd(w->spacing_x, w->spacing_z), cell = ffl_coarse_cell(spacing);
    scene->flow = tile->streams;
    if (cell <= spacing)
        return FFL_OK;
    cell /= 2;
    int columns[FFL_TILE_MOST + 1], rows[FFL_TILE_MOST + 1];
    ffl_domain fine = {.window = {line_from(w->column, w->spacing_x, cell),
                                  line_from(w->row, w->spacing_z, cell), 0, 0, cell, cell}};
    for (int i = 0; i <= FFL_TILE_MOST; i++) {
        columns[i] = (int)(line_from(w->column + i, w->spacing_x, cell) - fine.window.column);
        rows[i] = (int)(line_from(w->row + i, w->spacing_z, cell) - fine.window.row);
    }
    int stride = fine.window.width = columns[w->width] + 1;
    fine.window.height = rows[w->height] + 1;
    float *flow = FFL_SCRATCH(job, float, ffl_domain_count(&fine));
    float *most = FFL_SCRATCH(job, float, tile->stride * w->height);
    if (!flow || !most)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_sample_water(job, tile->world, &fine, (ffl_water_planes){.streams = flow}));
    for (int j = 0; j < w->height; j++) {
        const float *north = flow + rows[j] * stride,
                    *south = north + (rows[j + 1] - rows[j] > 1 ? stride : 0);
        for (int i = 0; i < w->width; i++) {
            int west = columns[i], east = west + (columns[i + 1] - west > 1);
            most[j * tile->stride + i] =
                ffl_maxf(ffl_maxf(north[west], north[east]), ffl_maxf(south[west], south[east]));
        }
    }
    scene->flow = most;
    return FFL_OK;
}

ffl_status ffl_write_relief(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    const bool has_water = tile->world->water.is_wet;
    if (has_water)
        FFL_TRY(ffl_tile_need(job, tile, FFL_FIELD_WATER | FFL_FIELD_FLOW | FFL_FIELD_STREAMS));
    const ffl_site *site;
    FFL_TRY(ffl_site_of(job, tile, &site));
    /* Hollows are shaded at sizes that suit the picture, so a close view needs a smaller one. */
    double near = ffl_coarse_cell(3.0 * site->spacing);
    ffl_scene scene = {.far = 2 * near < site->gully.cell ? site->gully : site->valley};
    FFL_TRY(cast_shadows(job, site, near, &scene));
    if (has_water && site->spacing >= FINEST_WITHOUT_CHANNELS_M)
        FFL_TRY(gather_flow(job, site, &scene));
    double cell =
        ((const ffl_scatter_rules *)ffl_section_of(tile->world, FFL_ROOT_SCATTER)->state)->cell;
    /* A map of someone's own heights is there to show them, so no trees hide it. */
    bool plain_map = tile->world->info.extent.width && !has_water;
    if (site->spacing <= COARSEST_WITH_PROPS * cell && !plain_map)
        FFL_TRY(paint_canopy(job, site, cell, &scene));
    else
        scene.grain = (float)(cell / (cell + site->spacing));
    uint32_t *row = FFL_SCRATCH(job, uint32_t, FFL_TILE_MOST);
    if (!row)
        return FFL_FAIL_MEMORY(job->error);
    for (int j = 0; j < tile->window.height; j++) {
        FFL_PICK_KERNELS(ffl_cover, job->context)->ground(site, j, row);
        FFL_PICK_KERNELS(ffl_relief, job->context)->light(site, &scene, j, row);
        memcpy((char *)out + j * row_stride, row, sizeof *row * (size_t)tile->window.width);
    }
    return ffl_features_draw(job, &tile->world->features, &tile->window, out, row_stride);
}
