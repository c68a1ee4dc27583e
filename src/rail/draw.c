/* Lines on a relief map. A railway is dark in a pale casing, with a dot for each station, and a road is
 * pale in a dark one, which is heavier on a bridge. Both are dashed in tunnels. Close up they take
 * their true width, and show ballast and rails, or asphalt. */
#include "rail/pieces.h"

static const double DECK_M = 2.6, RAIL_M = 0.75; /* from the middle */
static const double VERGE_M = 0.6, WIDEST_M = 8;
/* In samples. A road is thin, so that its hairpins stay apart. */
static const double LINE = 0.95, CASING = 1.9, DASH = 5, DOT = 3.6, RING = 1.3;
static const double ROAD = 0.6, ROAD_CASING = 0.6, PARAPET = 1.5;

static const float INK[3] = {52, 30, 34}, PAPER[3] = {250, 244, 228}, BALLAST[3] = {112, 104, 98},
                   STEEL[3] = {48, 44, 46}, AMBER[3] = {255, 226, 150}, UMBER[3] = {92, 58, 38},
                   ASPHALT[3] = {98, 98, 102}, GRAVEL[3] = {196, 178, 146};

/* The distance from each sample to the nearest of each, in metres: to a railway's middle, and to the
 * edge of a road as it is drawn. */
typedef struct nearness {
    float open, bridge, tunnel, station;
    bool dash, is_gravel;
} nearness;

typedef struct drawing {
    ffl_domain domain;
    double spacing, reach;
    nearness *near;
} drawing;

double ffl_drawing_reach(const ffl_window *window)
{
    return (DOT + 1) * ffl_maxd(window->spacing_x, window->spacing_z) + WIDEST_M;
}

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
    const bool is_road = p->way == FFL_WAY_ROAD;
    const double edge = is_road ? ffl_maxd(p->half_width, ROAD * d->spacing) : 0;
    ffl_swath swath = ffl_swath_of(&d->domain, &p->segment, d->reach, d->reach);
    while (ffl_swath_next(&swath)) {
        nearness *n = &d->near[swath.index];
        float apart = (float)(ffl_swath_distance(&swath) - edge);
        if (p->structure != FFL_STRUCTURE_TUNNEL) {
            n->is_gravel = apart < n->open ? p->is_gravel : n->is_gravel;
            n->open = ffl_minf(n->open, apart);
        } else if (apart < n->tunnel) {
            n->tunnel = apart;
            n->dash =
                ffl_floor((p->distance + swath.along) / (DASH * ffl_maxd(d->spacing, 1))) % 2 == 0;
        }
        /* Parapets end square. */
        if (is_road && p->structure == FFL_STRUCTURE_BRIDGE &&
            (swath.along >= 0 || p->beyond[0] == FFL_STRUCTURE_BRIDGE) &&
            (swath.along <= p->segment.length || p->beyond[1] == FFL_STRUCTURE_BRIDGE) &&
            fabs(swath.along - 0.5 * p->segment.length) < p->segment.length)
            n->bridge = ffl_minf(n->bridge, apart);
    }
    if (p->distance == 0 && p->at_station)
        note_station(d, (ffl_xz){p->segment.x, p->segment.z});
}

/* Paints what lies within `radius` metres, with an edge one sample wide. */
static void paint(const drawing *d, uint8_t *pixel, const float colour[3], double apart, double radius,
                  double strength)
{
    float share = (float)(strength * ffl_clampd((radius - apart) / d->spacing + 0.5, 0, 1));
    for (int c = 0; share > 0 && c < 3; c++)
        pixel[c] = (uint8_t)(ffl_lerp(pixel[c], colour[c], share) + 0.5f);
}

static void paint_railway(const drawing *d, const nearness *n, uint8_t *pixel)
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

static void paint_road(const drawing *d, const nearness *n, uint8_t *pixel)
{
    const double s = d->spacing, symbol = ffl_ramp(0.6f, 2, (float)s), close = 1 - symbol;
    const float *map = n->is_gravel ? PAPER : AMBER, *real = n->is_gravel ? GRAVEL : ASPHALT;
    float colour[3];
    for (int c = 0; c < 3; c++)
        colour[c] = ffl_lerp(real[c], map[c], (float)symbol);
    paint(d, pixel, UMBER, n->tunnel, ROAD_CASING * s, n->dash ? 0.7 : 0.1);
    paint(d, pixel, AMBER, n->tunnel, 0, n->dash ? 0.4 : 0.15);
    paint(d, pixel, GRAVEL, n->open, VERGE_M, close);
    paint(d, pixel, UMBER, n->open, ROAD_CASING * s, 0.85 * symbol);
    paint(d, pixel, colour, n->open, 0, 1);
    paint(d, pixel, INK, n->bridge, ffl_maxd(PARAPET * s, 1.2), 0.9);
    paint(d, pixel, colour, n->bridge, 0, 1);
}

ffl_status ffl_draw_pieces(ffl_job *job, const ffl_piece *pieces, ffl_way way, const ffl_window *window,
                           void *pixels, size_t row_stride)
{
    while (pieces && pieces->way != way)
        pieces = pieces->next;
    if (!pieces)
        return FFL_OK;
    drawing d = {{.window = *window},
                 ffl_maxd(window->spacing_x, window->spacing_z),
                 .reach = ffl_drawing_reach(window)};
    size_t count = ffl_domain_count(&d.domain), width = (size_t)window->width;
    d.near = FFL_SCRATCH(job, nearness, count);
    if (!d.near)
        return FFL_FAIL_MEMORY(job->error);
    const float far = (float)d.reach;
    for (size_t i = 0; i < count; i++)
        d.near[i] = (nearness){far, far, far, far, false, false};
    for (const ffl_piece *p = pieces; p; p = p->next)
        if (p->way == way)
            note_piece(&d, p);
    for (size_t i = 0; i < count; i++)
        if (ffl_minf(d.near[i].open, d.near[i].tunnel) < far)
            (way == FFL_WAY_ROAD ? paint_road : paint_railway)(
                &d, &d.near[i], (uint8_t *)pixels + i / width * row_stride + i % width * 4);
    return FFL_OK;
}
