/* The geography of endless landmasses in an ocean. layout.c finds their coasts. */
#include "erosion/geography.h"
#include "erosion/volcanoes/vents.h"

static ffl_status scale(ffl_land *land, ffl_error *error)
{
    (void)error;
    const ffl_land_settings *s = &land->settings;
    land->layout_level = level_of_at_least(s->size / FFL_MOST_SPAN);
    land->span = (int)(s->size / cell_size(land->layout_level));
    land->solve_level = ffl_clampi(land->layout_level - 4, 3, FFL_COARSEST_SOLVE);
    land->relief = s->height;
    land->ceiling = s->height * ffl_lerp(1.3f, 1, ffl_minf(1, 4 * s->plateaus));
    land->deep = -ffl_clampf(0.007f * ffl_minf(s->height, 0.15f * (float)s->size), 2.5f, 12);
    land->abyss = ffl_clampf(0.012f * (float)s->size, 60, 2000);
    land->low = land->deep - 1.5f * land->abyss - 60;
    /* Land that is asked to be nearly flat still has to climb inland, to drain. */
    land->high = 1.05f * land->ceiling + least_slope(s->height) * (float)s->size + 20;
    land->base = land->lowest_outlet = land->deep;
    land->gain_side = 1;
    return FFL_OK;
}

/* How strongly land is lifted, from 0 to 1, in scratch memory. Ranges run along the zero lines of one
 * noise, and swell into massifs by another. */
static ffl_status uplift_over(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                              const float *inland, float **uplift)
{
    if (land->settings.uplift.user) {
        FFL_TRY(ffl_field_over(job, &land->settings.uplift, box, level, uplift));
        for (size_t i = 0; i < box_count(box); i++)
            (*uplift)[i] = ffl_clampf((*uplift)[i], 0.01f, 1);
        return FFL_OK;
    }
    float *massifs;
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_RANGES, box, level, uplift));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_MASSIFS, box, level, &massifs));
    float *u = *uplift;
    for (size_t i = 0; i < box_count(box); i++) {
        float range = ffl_maxf(0, 1 - 1.7f * fabsf(u[i])), massif = ffl_ramp(-0.55f, 0.45f, massifs[i]);
        float interior = ffl_ramp(-0.08f, 0.4f, inland[i]);
        float lift = (0.36f * interior * massif + 0.7f * range * range) * (0.3f + 0.7f * massif);
        u[i] = 0.035f + 0.965f * ffl_minf(1, 1.4f * lift * (0.2f + 0.8f * interior));
    }
    return FFL_OK;
}

/* Small landmasses have lower peaks, and none is steeper than its talus allows. */
static float peak_of(const ffl_land *land, float across)
{
    float share = sqrtf(ffl_minf(1, across / (0.6f * (float)land->settings.size)));
    return ffl_minf(land->relief * share, 0.2f * land->talus * across);
}

static ffl_status lay(ffl_job *job, ffl_terrain *t, ffl_box box, int first, void *user)
{
    (void)user;
    float *inland = FFL_SCRATCH(job, float, box_count(box)), *uplift;
    if (!inland)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_layout_coast(job, t->land, box, t->level, inland, &t->name, t->receiver + first));
    FFL_TRY(uplift_over(job, t->land, box, t->level, inland, &uplift));
    float across = sqrtf((float)(t->name.w * t->name.h)) * cell_size(t->land->layout_level);
    float peak = peak_of(t->land, across) * (1 + 2.5f * t->land->settings.plateaus);
    for (size_t i = 0; i < box_count(box); i++) {
        t->receiver[first + i] = !t->receiver[first + i] ? OUTLET
                                 : inland[i] > 0         ? FFL_LAND
                                                         : FFL_SEA_IF_OPEN;
        t->target[first + i] = peak * uplift[i];
        t->height[first + i] = t->land->deep;
    }
    return FFL_OK;
}

/* A shelf, then a slope down to the abyss. `offshore` is 0 at the coast and about 1 far out. */
static float sea_bed(const ffl_land *land, float offshore, float noise)
{
    float out = ffl_maxf(offshore, 0) * (1 + 1.2f * noise), shelf = out / (out + 0.12f);
    return land->deep - land->abyss * (0.07f * shelf + 0.93f * ffl_ramp(0.02f, 0.8f, out));
}

static ffl_status surround(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height)
{
    float *noise, *uplift = NULL;
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_SEA_BED, box, level, &noise));
    if (level <= land->layout_level) {
        FFL_TRY(ffl_layout_coast(job, land, box, level, height, NULL, NULL));
    } else {
        /* From so far, a landmass is a few samples, and a likeness of it will do. */
        FFL_TRY(ffl_layout_crust(job, land, box, level, height));
        FFL_TRY(uplift_over(job, land, box, level, height, &uplift));
    }
    const float peak = peak_of(land, 0.5f * (float)land->settings.size);
    for (size_t i = 0; i < box_count(box); i++) {
        float inland = height[i] - 0.05f;
        height[i] = uplift && inland > 0 ? peak * (0.02f + 0.58f * uplift[i]) * ffl_minf(4 * inland, 1)
                                         : sea_bed(land, -height[i], ffl_maxf(noise[i], -0.7f));
    }
    if (uplift && ffl_is_driven(&land->settings.drives.volcanoes))
        FFL_TRY(ffl_sketch_volcanoes(job, land, box, level, height));
    return FFL_OK;
}

const ffl_geography ffl_endless_geography = {
    scale, ffl_layout_find, lay, surround, .owns_sea = false, .bumps = 0.3f, .target_share = 0.72f};
