#include "erosion/carve/source.h"

#include "erosion/channels.h"

/* Scales `room` from 1, at `from` metres beyond the map, to 0 at `to`. */
static void fade(const ffl_land *land, const ffl_places *at, float from, float to, float *room)
{
    const ffl_land_settings *s = &land->settings;
    const ffl_window *w = &at->window;
    if (!at->x &&
        ffl_beyond_map(s, (double)w->column * w->spacing_x, (double)w->row * w->spacing_z) <= from &&
        ffl_beyond_map(s, (double)(w->column + w->width) * w->spacing_x,
                       (double)(w->row + w->height) * w->spacing_z) <= from)
        return;
    for (int j = 0, n = 0; j < w->height; j++)
        for (int i = 0; i < w->width; i++, n++) {
            const double x = at->x ? at->x[n] : (double)(w->column + i) * w->spacing_x;
            const double z = at->x ? at->z[n] : (double)(w->row + j) * w->spacing_z;
            room[n] *= ffl_ramp(to, from, (float)ffl_beyond_map(s, x, z));
        }
}

ffl_status ffl_read_source(ffl_job *job, const ffl_land *land, const ffl_places *at, float *source,
                           float *room)
{
    const ffl_land_settings *s = &land->settings;
    const size_t count = (size_t)at->window.width * (size_t)at->window.height;
    ffl_survey survey;
    FFL_TRY(ffl_survey_source(job, land, &survey));
    FFL_TRY(s->source.sample(job, s->source.user, at, source));
    const bool protects = s->protect.user && s->protect.high > 0;
    if (protects)
        FFL_TRY(s->protect.sample(job, s->protect.user, at, room));
    for (size_t i = 0; i < count; i++)
        room[i] = protects ? survey.depth * ffl_clampf(1 - room[i], 0, 1) : survey.depth;
    if (s->is_inset)
        fade(land, at,
             -ffl_minf(cell_size(land->layout_level),
                       0.2f * (float)ffl_mind(s->east - s->west, s->south - s->north)),
             0, room);
    return FFL_OK;
}

ffl_status ffl_hold_to_source(ffl_job *job, const ffl_land *land, const ffl_places *at,
                              ffl_land_planes planes)
{
    const size_t count = (size_t)at->window.width * (size_t)at->window.height;
    float *source = FFL_SCRATCH(job, float, count), *room = FFL_SCRATCH(job, float, count);
    if (!source || !room)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_read_source(job, land, at, source, room));
    const float apron = ffl_map_apron(land), share = land->settings.only_drains ? 0 : 1 - 0x1p-20f;
    if (apron > 0)
        fade(land, at, 0.25f * apron, apron, room);
    float *restrict held = source;
    for (size_t i = 0; i < count; i++) {
        /* Less what rounding the sum could add. */
        const float most = share * room[i] - 0x1p-23f * fabsf(source[i]);
        held[i] =
            most > 0 ? ffl_clampf(planes.height[i], source[i] - most, source[i] + most) : source[i];
    }
    const int level = ffl_level_for(ffl_mind(at->window.spacing_x, at->window.spacing_z));
    const bool has_films = level > FFL_CHANNEL_LEVEL;
    for (size_t i = 0; planes.water && i < count; i++) {
        const float water = planes.water[i];
        if (water == 0 || held[i] == planes.height[i] || (has_films && water == FFL_FILM_M))
            continue;
        /* A river that may not cut its channel runs over the ground as a film. */
        const float left = planes.height[i] + water - held[i];
        planes.water[i] = left > 0 ? left : planes.flow[i] >= land->river_area ? FFL_FILM_M : 0;
    }
    /* A map that is not carved has no valleys to show where its rivers run, so smaller ones get a film
     * too. */
    const float least =
        ffl_maxf(land->river_area, ffl_minf(2500 * cell_size(2 * level),
                                            (float)(land->settings.size * land->settings.size / 50)));
    for (size_t i = 0; planes.water && has_films && land->settings.only_drains && i < count; i++)
        planes.water[i] =
            planes.water[i] == 0 && planes.flow[i] >= least ? FFL_FILM_M : planes.water[i];
    for (size_t i = 0; i < count; i++)
        planes.height[i] = held[i];
    return FFL_OK;
}
