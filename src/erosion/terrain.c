/* Runs the stages, level by level, and gives each the planes that it names. */
#include "erosion/drainage.h"

#include "base/memory.h"
#include "erosion/continents/pieces.h"

#include <string.h>

enum { MARGIN = 3 }; /* layout cells of sea around a landmass */

const ffl_plane ffl_height_plane = {sizeof(float), .kept = true};
const ffl_plane ffl_receiver_plane = {sizeof(uint8_t), .kept = false};
const ffl_plane ffl_target_plane = {sizeof(float), .kept = false};
const ffl_plane ffl_steepness_plane = {sizeof(float), .kept = true};
const ffl_plane ffl_catchment_plane = {sizeof(float), .kept = true};
const ffl_plane ffl_lake_plane = {sizeof(uint16_t), .kept = true};
const ffl_plane ffl_room_plane = {sizeof(float), .kept = false};
const ffl_plane ffl_trunk_plane = {sizeof(ffl_trunk), .stays = true};
const ffl_plane ffl_grade_plane = {sizeof(ffl_grade), .stays = true};
const ffl_plane ffl_headroom_plane = {sizeof(float), .kept = false};

/* A level that is one of these is also those before it. */
typedef enum occasion { EVERY_LEVEL, LAST_LEVEL, SOLVE_LEVEL } occasion;

#define ROW(stage, when) {&(stage), when},
static const struct {
    const ffl_stage *stage;
    occasion when;
} ROWS[] = {FFL_STAGES(ROW)};

enum {
    ROW_COUNT = sizeof ROWS / sizeof *ROWS,
    MOST_NAMED = sizeof ROWS->stage->planes / sizeof(void *)
};

const ffl_plane *ffl_plane_numbered(int number)
{
    return ROWS[number / MOST_NAMED].stage->planes[number % MOST_NAMED];
}

int ffl_plane_number(const ffl_plane *plane)
{
    int number = 0;
    while (ffl_plane_numbered(number) != plane)
        number++;
    return number;
}

typedef struct banding {
    ffl_terrain *t;
    ffl_band_task *run;
    void *user;
} banding;

/* Noise costs more in thin bands, but a large landmass must go round many threads. */
static int band_rows(const ffl_terrain *t)
{
    return t->box.h > 512 ? 16 : 32;
}

static ffl_status run_band(ffl_job *job, void *user, size_t i)
{
    const banding *b = user;
    const ffl_box box = b->t->box;
    const int rows = band_rows(b->t), row = (int)i * rows;
    return b->run(job, b->t, (ffl_box){box.x, box.z + row, box.w, ffl_mini(rows, box.h - row)},
                  row * box.w, b->user);
}

ffl_status ffl_each_band(ffl_job *job, ffl_terrain *t, ffl_band_task *run, void *user)
{
    return ffl_parallel_for(job, (size_t)((t->box.h + band_rows(t) - 1) / band_rows(t)), run_band,
                            &(banding){t, run, user});
}

static ffl_status clear_new_planes(ffl_job *job, ffl_terrain *t, ffl_box band, int first,
                                   void *old_count)
{
    (void)job;
    for (int i = *(const int *)old_count; i < t->planes.count; i++) {
        size_t bytes = t->planes.names[i]->bytes;
        memset((char *)t->planes.values[i] + (size_t)first * bytes, 0, box_count(band) * bytes);
    }
    return FFL_OK;
}

static void take_short_cuts(ffl_terrain *t)
{
    t->height = ffl_plane_in(&t->planes, &ffl_height_plane);
    t->receiver = ffl_plane_in(&t->planes, &ffl_receiver_plane);
    t->target = ffl_plane_in(&t->planes, &ffl_target_plane);
    t->steepness = ffl_plane_in(&t->planes, &ffl_steepness_plane);
    t->catchment = ffl_plane_in(&t->planes, &ffl_catchment_plane);
    t->lake = ffl_plane_in(&t->planes, &ffl_lake_plane);
    t->room = ffl_plane_in(&t->planes, &ffl_room_plane);
    t->trunks = ffl_plane_in(&t->planes, &ffl_trunk_plane);
    t->grades = ffl_plane_in(&t->planes, &ffl_grade_plane);
    t->headroom = ffl_plane_in(&t->planes, &ffl_headroom_plane);
}

static ffl_status make_planes(ffl_job *job, ffl_terrain *t, const ffl_stage *stage)
{
    ffl_planes *p = &t->planes;
    int old_count = p->count;
    for (int i = 0; i < MOST_NAMED && stage->planes[i]; i++) {
        if (ffl_plane_in(p, stage->planes[i]))
            continue;
        if (p->count == FFL_MOST_LIVE_PLANES)
            return FFL_FAIL(job->error, FFL_ERROR_LIMIT, "", "erosion needs over %d planes at once",
                            FFL_MOST_LIVE_PLANES);
        p->values[p->count] = ffl_alloc(job->context, box_count(t->box), stage->planes[i]->bytes);
        if (!p->values[p->count])
            return FFL_FAIL_MEMORY(job->error);
        p->names[p->count++] = stage->planes[i];
    }
    take_short_cuts(t);
    return p->count > old_count ? ffl_each_band(job, t, clear_new_planes, &old_count) : FFL_OK;
}

/* Frees the planes that are neither kept nor named by one of the `count` stages to come. */
static void free_spent_planes(ffl_context *context, ffl_terrain *t, const ffl_stage *const *stages,
                              int count)
{
    ffl_planes *p = &t->planes;
    for (int i = p->count - 1; i >= 0; i--) {
        bool needed = p->names[i]->kept || (p->names[i]->stays && count);
        for (int n = 0; n < count * MOST_NAMED; n++)
            needed |= stages[n / MOST_NAMED]->planes[n % MOST_NAMED] == p->names[i];
        if (needed)
            continue;
        ffl_free(context, p->values[i]);
        p->names[i] = p->names[--p->count];
        p->values[i] = p->values[p->count];
    }
    take_short_cuts(t);
}

/* A result that is shared between lands must not depend on where they differ. So stages get a copy of
 * the land in which that is no number, and one that reads it fails at once, not only after a slider. */
static ffl_status hide_later_settings(ffl_job *job, const ffl_land *land, bool is_finish,
                                      ffl_terrain *t)
{
    ffl_land *copy = FFL_SCRATCH(job, ffl_land, 1);
    if (!copy)
        return FFL_FAIL_MEMORY(job->error);
    *copy = *land;
    if (land->settings.landmass_key)
        copy->settings.cliffs = NAN;
    if (land->settings.valleys_key && !is_finish)
        copy->settings.lakes = copy->settings.rivers = copy->river_area = NAN;
    t->land = copy;
    return ffl_is_continent(land) ? ffl_fit_to_piece(job, t, copy) : FFL_OK;
}

static bool is_wanted(const ffl_stage *stage, const ffl_land *land)
{
    return !stage->is_wanted || stage->is_wanted(land);
}

static ffl_status run_stages(ffl_job *job, const ffl_land *land, ffl_terrain *t, bool is_last,
                             bool is_finish)
{
    const occasion now = !is_last                       ? EVERY_LEVEL
                         : t->level > land->solve_level ? LAST_LEVEL
                                                        : SOLVE_LEVEL;
    FFL_TRY(hide_later_settings(job, land, is_finish, t));
    int finish = ROW_COUNT;
    while (ROWS[finish - 1].when != EVERY_LEVEL || !is_wanted(ROWS[finish - 1].stage, t->land))
        finish--;
    /* Until the finish, planes are kept for all of its stages, since it may be another land's. */
    const ffl_stage *stages[ROW_COUNT];
    int count = 0, due = 0;
    for (int i = is_finish ? finish : 0; i < ROW_COUNT; i++) {
        const bool is_later = !is_finish && i >= finish;
        if (ROWS[i].when <= now && (is_later || is_wanted(ROWS[i].stage, t->land))) {
            stages[count++] = ROWS[i].stage;
            due += !is_later;
        }
    }
    const ffl_mark mark = ffl_scratch_mark(job);
    for (int i = 0; i < due; i++) {
        FFL_TRY(make_planes(job, t, stages[i]));
        const bool opens = stages[i]->follows_trunks && t->trunks;
        if (opens)
            ffl_open_trunks(t, true);
        if (stages[i]->each_band)
            FFL_TRY(ffl_each_band(job, t, stages[i]->each_band, NULL));
        if (stages[i]->each_basin)
            FFL_TRY((stages[i]->in_parts ? ffl_drain_in_parts
                                         : ffl_drain)(job, t, stages[i]->each_basin, NULL));
        if (opens)
            ffl_open_trunks(t, false);
        if (stages[i]->run)
            FFL_TRY(stages[i]->run(job, t));
        ffl_scratch_rewind(job, mark);
        free_spent_planes(job->context, t, stages + i + 1, count - i - 1);
    }
    return FFL_OK;
}

ffl_status ffl_finish_terrain(ffl_job *job, const ffl_land *land, ffl_terrain *t)
{
    return run_stages(job, land, t, true, true);
}

ffl_status ffl_solve_valleys(ffl_job *job, const ffl_land *land, ffl_landmass_name name, int level,
                             ffl_terrain *t)
{
    ffl_status status = FFL_OK;
    *t = (ffl_terrain){.level = land->layout_level + 1};
    if (ffl_is_continent(land))
        status = ffl_begin_piece(job, land, name, level, t);
    const ffl_box wide = box_grown(name, MARGIN);
    for (int at = t->level - 1, scale = 1; at >= level && status == FFL_OK; at--, scale *= 2) {
        ffl_terrain parent = *t;
        *t = (ffl_terrain){.name = name,
                           .parent = parent.height ? &parent : NULL,
                           .box = {wide.x * scale, wide.z * scale, wide.w * scale, wide.h * scale},
                           .level = at};
        t->box = ffl_is_continent(land) ? ffl_piece_box(name, at) : t->box;
        status = run_stages(job, land, t, at == level, false);
        t->parent = NULL;
        ffl_terrain_free(job->context, &parent);
    }
    return status;
}

void ffl_terrain_free(ffl_context *context, ffl_terrain *t)
{
    for (int i = 0; i < t->planes.count; i++)
        ffl_free(context, t->planes.values[i]);
    ffl_free(context, t->lake_levels);
    ffl_free(context, t->lake_sinks);
    ffl_free(context, t->river_lakes);
    ffl_free(context, t->nodes);
}
