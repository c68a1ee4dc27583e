#include "rail/plan/atlas.h"

#include "base/memory.h"
#include "rail/pads.h"

enum { PAGE = 64, SIDE = PAGE + 1, READ = SIDE + 2 };

static const double SNAG_RADIUS_M = 150;
static const float SNAG_COST = 60;
/* Enough that a line crosses other track squarely, and does not run beside it. */
static const double TAKEN_RADIUS_M = 22;
static const float TAKEN_COST = 12;
/* So that a line with no business on a pad goes round it. */
static const float PAD_COST = 1;
/* The toll for leaving the course is full at this many radii of the tightest curve, or more. */
static const double ASTRAY_RADII = 4, LEAST_ASTRAY_M = 1200;
static const float ASTRAY_COST = 8;

ffl_status ffl_atlas_open(ffl_atlas *atlas, ffl_job *job, const ffl_brief *brief, ffl_area bounds,
                          double detail)
{
    double cell = 1;
    while (2 * cell <= detail)
        cell *= 2;
    ffl_xz origin = brief->origin;
    *atlas = (ffl_atlas){.job = job,
                         .brief = brief,
                         .cell = cell,
                         .column = ffl_floor((origin.x + bounds.west) / cell),
                         .row = ffl_floor((origin.z + bounds.north) / cell),
                         .across = (int)((bounds.east - bounds.west) / cell + 2) / PAGE + 1,
                         .down = (int)((bounds.south - bounds.north) / cell + 2) / PAGE + 1};
    atlas->corner = xz_sub((ffl_xz){(double)atlas->column * cell, (double)atlas->row * cell}, origin);
    atlas->pages =
        ffl_alloc_zeroed(job->context, (size_t)atlas->across * (size_t)atlas->down, sizeof(void *));
    return atlas->pages ? FFL_OK : FFL_FAIL_MEMORY(job->error);
}

void ffl_atlas_close(ffl_atlas *atlas)
{
    for (int i = 0; atlas->pages && i < atlas->across * atlas->down; i++)
        ffl_free(atlas->job->context, atlas->pages[i]);
    ffl_free(atlas->job->context, atlas->pages);
}

/* `corner` is the page's first sample. */
static void charge_for_taken(const ffl_atlas *atlas, ffl_xz corner, ffl_terrain *page)
{
    const double radius = TAKEN_RADIUS_M / atlas->cell;
    for (size_t n = 0; n < atlas->brief->taken_count; n++) {
        ffl_xz at = xz_scale(xz_sub(atlas->brief->taken[n].at, corner), 1 / atlas->cell);
        if (bounds_beyond((ffl_area){0, 0, PAGE, PAGE}, at) > radius)
            continue;
        for (int j = ffl_maxi((int)(at.z - radius), 0); j < at.z + radius && j < SIDE; j++)
            for (int i = ffl_maxi((int)(at.x - radius), 0); i < at.x + radius && i < SIDE; i++) {
                ffl_xz apart = xz_scale(xz_sub((ffl_xz){i, j}, at), 1 / radius);
                float *toll = &page[j * SIDE + i].toll;
                *toll = ffl_maxf(*toll, TAKEN_COST * (float)(1 - xz_dot(apart, apart)));
            }
    }
}

static double astray_radius(const ffl_brief *b)
{
    return ffl_maxd(ASTRAY_RADII * b->standard.min_radius, LEAST_ASTRAY_M);
}

float ffl_full_toll_at(const ffl_brief *b, ffl_xz at)
{
    const double radius = astray_radius(b);
    for (size_t n = 0; n < b->course_count; n++) {
        const ffl_xz apart = xz_sub(xz_sub(b->course[n], b->origin), at);
        if (xz_dot(apart, apart) < radius * radius)
            return 0;
    }
    return b->course_count ? ASTRAY_COST : 0;
}

static void charge_for_straying(const ffl_atlas *atlas, ffl_xz corner, ffl_terrain *page)
{
    const ffl_brief *b = atlas->brief;
    const double radius = astray_radius(b) / atlas->cell;
    float nearest[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        nearest[i] = (float)(radius * radius);
    for (size_t n = 0; n < b->course_count; n++) {
        ffl_xz at = xz_scale(xz_sub(xz_sub(b->course[n], b->origin), corner), 1 / atlas->cell);
        if (bounds_beyond((ffl_area){0, 0, PAGE, PAGE}, at) > radius)
            continue;
        for (int j = 0; j < SIDE; j++)
            for (int i = 0; i < SIDE; i++) {
                const float x = (float)i - (float)at.x, z = (float)j - (float)at.z;
                nearest[j * SIDE + i] = ffl_minf(nearest[j * SIDE + i], x * x + z * z);
            }
    }
    for (int i = 0; i < SIDE * SIDE; i++)
        page[i].toll += nearest[i] * (float)(ASTRAY_COST / (radius * radius));
}

static ffl_status read_page(ffl_atlas *atlas, int across, int down, ffl_terrain **page)
{
    ffl_job *job = atlas->job;
    ffl_domain domain = {.window = {atlas->column + across * PAGE - 1, atlas->row + down * PAGE - 1,
                                    READ, READ, atlas->cell, atlas->cell}};
    ffl_soundings s;
    FFL_TRY(ffl_country_sound(job, &atlas->brief->country, &domain, &s));
    const ffl_brief *b = atlas->brief;
    const ffl_xz ends[] = {xz_add(b->origin, b->from.at), xz_add(b->origin, b->to.at)};
    float *by_pads;
    FFL_TRY(ffl_find_pads(job, &b->country, &domain, ends, s.ground, &by_pads));
    /* A line with waypoints has business on their pads too, and its hops have gone round the rest. */
    const float pad_toll = b->stop_count ? 0 : PAD_COST * (float)(1 + 5 * b->pad_misses);
    ffl_terrain *next = *page = FFL_ALLOC(job->context, ffl_terrain, SIDE * SIDE);
    if (!next)
        return FFL_FAIL_MEMORY(job->error);
    float *top = s.ground, rate = (float)(0.5 / atlas->cell);
    for (int i = 0; i < READ * READ; i++)
        top[i] += s.water[i];
    for (int j = 1; j <= SIDE; j++)
        for (int at = j * READ + 1; at <= j * READ + SIDE; at++) {
            float east = (top[at + 1] - top[at - 1]) * rate,
                  south = (top[at + READ] - top[at - READ]) * rate;
            *next++ = (ffl_terrain){top[at], east * east + south * south, s.wet[at],
                                    by_pads && by_pads[at] < INFINITY ? pad_toll : 0,
                                    s.pads && s.pads[at] < INFINITY};
        }
    const ffl_xz corner = xz_step(atlas->corner, (ffl_xz){across, down}, PAGE * atlas->cell);
    charge_for_taken(atlas, corner, *page);
    if (b->course_count)
        charge_for_straying(atlas, corner, *page);
    return FFL_OK;
}

static float toll_at(const ffl_brief *brief, ffl_xz at)
{
    double toll = 0;
    for (int i = 0; i < brief->snag_count; i++) {
        ffl_xz apart = xz_scale(xz_sub(at, brief->snags[i]), 1 / SNAG_RADIUS_M);
        toll += ffl_maxd(1 - xz_dot(apart, apart), 0);
    }
    return SNAG_COST * (float)toll;
}

ffl_terrain ffl_atlas_at(ffl_atlas *atlas, ffl_xz at)
{
    double rate = 1 / atlas->cell;
    double x = ffl_clampd((at.x - atlas->corner.x) * rate, 0, atlas->across * PAGE - 0.5);
    double z = ffl_clampd((at.z - atlas->corner.z) * rate, 0, atlas->down * PAGE - 0.5);
    int i = (int)x, j = (int)z;
    ffl_terrain **page = &atlas->pages[j / PAGE * atlas->across + i / PAGE];
    if (!*page && atlas->status == FFL_OK) {
        ffl_mark mark = ffl_scratch_mark(atlas->job);
        atlas->status = read_page(atlas, i / PAGE, j / PAGE, page);
        ffl_scratch_rewind(atlas->job, mark);
    }
    if (!*page)
        return (ffl_terrain){0};
    const ffl_terrain *n = *page + j % PAGE * SIDE + i % PAGE, *s = n + SIDE;
    float u = (float)(x - i), v = (float)(z - j);
#define BETWEEN(field) ffl_lerp(ffl_lerp(n->field, n[1].field, u), ffl_lerp(s->field, s[1].field, u), v)
    return (ffl_terrain){BETWEEN(top), BETWEEN(slope_squared), BETWEEN(wet),
                         BETWEEN(toll) + toll_at(atlas->brief, at), BETWEEN(pad)};
#undef BETWEEN
}
