/* The main line on a relief map: dark in a pale casing, dashed in tunnels, with a dot for each station.
 * Close up it takes its true width, and shows ballast, decks and rails. */
#include "rail/main/pieces.h"

#include <string.h>

/* Past the first spacing the map shows the sections' course, which needs no legs; past the second,
 * none. */
static const double COARSEST_WITH_LEGS_M = 200, COARSEST_M = 4096;
static const double DECK_M = 2.6, RAIL_M = 0.75; /* from the middle */
/* In samples. */
static const double LINE = 0.95, CASING = 1.9, DASH = 5, DOT = 3.6, RING = 1.3;

static const float INK[3] = {52, 30, 34}, PAPER[3] = {250, 244, 228}, BALLAST[3] = {112, 104, 98},
                   STEEL[3] = {48, 44, 46};

/* The distance from each sample to the nearest of each, in metres. */
typedef struct nearness {
    float open, tunnel, station;
    bool dash;
} nearness;

typedef struct drawing {
    ffl_domain domain;
    double spacing, reach;
    nearness *near;
} drawing;

static void note_station(const drawing *d, ffl_xz at)
{
    ffl_segment point = ffl_segment_between(at.x, at.z, at.x, at.z);
    ffl_swath swath = ffl_swath_of(&d->domain, &point, d->reach, d->reach);
    while (ffl_swath_next(&swath))
        d->near[swath.index].station =
            ffl_minf(d->near[swath.index].station, (float)ffl_swath_distance(&swath));
}

static void note_piece(const drawing *d, const ffl_piece *p)
{
    ffl_swath swath = ffl_swath_of(&d->domain, &p->segment, d->reach, d->reach);
    while (ffl_swath_next(&swath)) {
        nearness *n = &d->near[swath.index];
        float apart = (float)ffl_swath_distance(&swath);
        if (p->structure != FFL_STRUCTURE_TUNNEL) {
            n->open = ffl_minf(n->open, apart);
        } else if (apart < n->tunnel) {
            n->tunnel = apart;
            n->dash =
                ffl_floor((p->distance + swath.along) / (DASH * ffl_maxd(d->spacing, 1))) % 2 == 0;
        }
    }
    if (p->distance == 0 && p->at_station)
        note_station(d, (ffl_xz){p->segment.x, p->segment.z});
}

static ffl_status note_courses(ffl_job *job, const ffl_railway *r, drawing *d)
{
    ffl_area area = bounds_grown(ffl_domain_area(&d->domain), 1.5 * d->reach);
    int64_t first, last;
    FFL_TRY(ffl_legs_abreast(job, r, area, &first, &last));
    for (int64_t leg = first; leg <= last; leg++) {
        bool meets;
        FFL_TRY(ffl_corridor_meets(job, r, leg, area, &meets));
        if (!meets)
            continue;
        ffl_cached cached;
        int place;
        FFL_TRY(ffl_section_of_leg(job, r, leg, &cached, &place));
        const ffl_section *s = cached.data;
        for (const ffl_xz *p = s->course; p + 1 < s->course + s->course_count; p++)
            note_piece(d, &(ffl_piece){.segment = ffl_segment_between(p->x, p->z, p[1].x, p[1].z)});
        ffl_cache_release(job->context, &cached);
        leg += (r->loop_legs ? r->loop_legs : FFL_SECTION_LEGS) - 1 - place;
    }
    return FFL_OK;
}

/* Paints what lies within `radius` metres, with an edge one sample wide. */
static void paint(const drawing *d, uint8_t *pixel, const float colour[3], double apart, double radius,
                  double strength)
{
    float share = (float)(strength * ffl_clampd((radius - apart) / d->spacing + 0.5, 0, 1));
    for (int c = 0; share > 0 && c < 3; c++)
        pixel[c] = (uint8_t)(ffl_lerp(pixel[c], colour[c], share) + 0.5f);
}

static void paint_sample(const drawing *d, const nearness *n, uint8_t *pixel)
{
    double s = d->spacing, symbol = ffl_ramp(0.6f, 2.5f, (float)s), close = 1 - symbol;
    paint(d, pixel, PAPER, n->tunnel, ffl_maxd(CASING * s, 1), n->dash ? 0.55 : 0.2);
    paint(d, pixel, INK, n->tunnel, ffl_maxd(LINE * s, 0.5), n->dash ? 0.8 : 0);
    paint(d, pixel, PAPER, n->open, ffl_maxd(CASING * s, DECK_M), 0.8);
    paint(d, pixel, BALLAST, n->open, DECK_M - 0.5, close);
    paint(d, pixel, STEEL, fabs(n->open - RAIL_M), 0.1, close);
    paint(d, pixel, INK, n->open, LINE * s, symbol);
    paint(d, pixel, INK, n->station, DOT * s, symbol);
    paint(d, pixel, PAPER, n->station, (DOT - RING) * s, symbol);
}

ffl_status ffl_railway_draw(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                            void *pixels, size_t row_stride)
{
    drawing d = {.domain = {.window = *window},
                 .spacing = ffl_maxd(window->spacing_x, window->spacing_z)};
    if (d.spacing > COARSEST_M)
        return FFL_OK;
    d.reach = (DOT + 1) * d.spacing + DECK_M;
    size_t count = ffl_domain_count(&d.domain), width = (size_t)window->width;
    d.near = FFL_SCRATCH(job, nearness, count);
    if (!d.near)
        return FFL_FAIL_MEMORY(job->error);
    const float far = (float)d.reach;
    for (size_t i = 0; i < count; i++)
        d.near[i] = (nearness){far, far, far, false};
    const ffl_piece *pieces = NULL;
    FFL_TRY(d.spacing > COARSEST_WITH_LEGS_M
                ? note_courses(job, feature->state, &d)
                : ffl_find_pieces(job, feature->state, &d.domain, d.reach, &pieces));
    for (const ffl_piece *p = pieces; p; p = p->next)
        note_piece(&d, p);
    for (size_t i = 0; i < count; i++)
        if (ffl_minf(d.near[i].open, d.near[i].tunnel) < far)
            paint_sample(&d, &d.near[i], (uint8_t *)pixels + i / width * row_stride + i % width * 4);
    return FFL_OK;
}
