/* Bridges, as stone arcades: a deck with parapets, on elliptical arches between battered piers.
 * Heights are from the running surface. */
#include "rail/line.h"
#include "rail/track/builder.h"

static const double CORNICE = -1, CROWN = -1.75; /* the deck's underside, and an arch's at its top */
static const double PARAPET = 0.7;
static const double SPANDREL = 0.4, PILASTER = 0.8; /* how far each lies outside the parapet's inside */
static const double RING = 0.7;                     /* the depth of an arch's stones */
static const double BATTER = 0.017;   /* each face of a pier spreads this much for a metre down */
static const double FOOTING = 6;      /* under the ground in the middle, for piers on a slope */
static const double ABUTMENT = 3.5;   /* its length behind the bridge's end */
static const double WING_SLOPE = 1.4; /* across, for each metre down */
static const double LEAST_BAY = 16, MOST_BAY = 44;
static const double MOST_SHIFT = 0.35;       /* of a bay, that a pier moves to stand on dry ground */
static const double LEAST_OPENING = 1.5;     /* a narrower gap between piers is walled up */
static const double LAMPS_FROM_LENGTH = 150; /* shorter bridges have none */
static const int ARCH_STEPS[] = {[FFL_TRACK_NEAR] = 21, [FFL_TRACK_MIDDLE] = 11, [FFL_TRACK_FAR] = 6};

typedef struct arcade {
    track_builder *b;
    const track_stretch *stretch;
    double half_width, bay;
    int64_t bays; /* piers are numbered from 0 to this */
} arcade;

/* From the running surface down to the ground or the water. */
static double clearance(const ffl_line_point *at)
{
    return at->y - at->ground - at->water;
}

static ffl_line_point point_at(const arcade *a, double distance)
{
    ffl_line_point at;
    ffl_line_at(a->b->line, distance, &at);
    return at;
}

/* Half a pier's thickness at its top. */
static double half_thickness(const ffl_line_point *at)
{
    return ffl_clampd(0.8 + 0.016 * (at->y - at->ground), 0.9, 1.7);
}

/* ---- Where the piers stand */

/* Tall or wet bridges get wide bays. */
static void choose_bays(arcade *a)
{
    enum { PROBES = 8 };
    double length = a->stretch->end - a->stretch->start, height = 0, wet = 0;
    for (int i = 0; i < PROBES; i++) {
        ffl_line_point at = point_at(a, a->stretch->start + length * (i + 0.5) / PROBES);
        height += clearance(&at) / PROBES;
        wet += at.water > 0 ? 1.0 / PROBES : 0;
    }
    double bay = ffl_clampd(10 + 0.5 * height + 10 * wet, LEAST_BAY, MOST_BAY);
    a->bays = ffl_maxl(ffl_floor(length / bay + 0.5), 1);
    a->bay = length / (double)a->bays;
}

/* Of water and of other track. */
static bool is_clear(const arcade *a, double distance)
{
    const ffl_line *line = a->b->line;
    if (line->pegs[ffl_clampi((int)(distance / line->step + 0.5), 0, line->peg_count - 1)]
            .is_over_track)
        return false;
    for (int k = -2; k <= 2; k++)
        if (point_at(a, distance + k).water > 0)
            return false;
    return true;
}

/* Sets the nearest clear place for a pier; if there is none, its even place, and returns false. */
static bool find_footing(const arcade *a, int64_t pier, double *distance)
{
    *distance = pier == a->bays ? a->stretch->end : a->stretch->start + (double)pier * a->bay;
    if (pier == 0 || pier == a->bays)
        return true;
    for (int shift = 0; shift <= MOST_SHIFT * a->bay; shift++)
        for (int way = -1; way <= 1; way += 2)
            if (is_clear(a, *distance + way * shift)) {
                *distance += way * shift;
                return true;
            }
    return false;
}

/* A lone pier in a river or road is left out, and one wide arch crosses. So no two in a row are. */
static bool find_pier(const arcade *a, int64_t pier, double *distance)
{
    double unused;
    return find_footing(a, pier, distance) || !find_footing(a, pier - 1, &unused) ||
           !find_footing(a, pier + 1, &unused);
}

/* ---- Piers */

typedef struct pier {
    track_frame frame;
    double back, front; /* its faces at the top. 0 where the next leg builds the other half */
    double half_width;
} pier;

/* Six corners. `nose` draws the sides out into cutwaters. */
static void outline_pier(const pier *p, double up, double spread, double nose, track_vector *ring)
{
    spread += BATTER * (CORNICE - up);
    double back = p->back < 0 ? p->back - spread : 0, front = p->front > 0 ? p->front + spread : 0;
    double side = p->half_width + spread;
    const double corners[6][2] = {{back, -side}, {0, -side - nose}, {front, -side},
                                  {front, side}, {0, side + nose},  {back, side}};
    for (int k = 0; k < 6; k++)
        ring[k] = ffl_track_place(&p->frame, corners[k][0], corners[k][1], up);
}

static void build_lift(track_builder *b, track_finish finish, const pier *p, double from, double to,
                       double spread, double nose, int lids)
{
    track_vector bottom[6], top[6];
    outline_pier(p, from, spread, nose, bottom);
    outline_pier(p, to, spread, nose, top);
    if (nose > 0) {
        ffl_track_solid(b, finish, bottom, top, 6, lids);
        return;
    }
    const track_vector square_bottom[] = {bottom[0], bottom[2], bottom[3], bottom[5]},
                       square_top[] = {top[0], top[2], top[3], top[5]};
    ffl_track_solid(b, finish, square_bottom, square_top, 4, lids);
}

static void build_shaft(track_builder *b, const pier *p, double distance)
{
    const ffl_line_point *at = &p->frame.point;
    double surface = ffl_mind(-clearance(at), CORNICE - 1);
    double foot = ffl_mind(at->ground - at->y, surface) - FOOTING;
    if (at->water > 0 && surface < CORNICE - 3 && b->span.detail != FFL_TRACK_FAR) {
        double nose = 1.3 * half_thickness(at);
        build_lift(b, TRACK_WET_STONE, p, foot, surface + 0.7, 0.3, nose, TRACK_SIDES);
        build_lift(b, TRACK_STONE, p, surface + 0.7, surface + 1.6, 0.3, nose, TRACK_SIDES);
        track_vector bottom[6], top[6];
        outline_pier(p, surface + 1.6, 0.3, nose, bottom);
        outline_pier(p, surface + 2.5, 0, 0, top);
        ffl_track_solid(b, TRACK_DRESSED_STONE, bottom, top, 6, TRACK_SIDES);
        foot = surface += 2.5;
    }
    /* Courses of stone, each of its own shade. */
    int lifts =
        b->span.detail == FFL_TRACK_NEAR ? (int)ffl_clampd((CORNICE - surface) / 1.5, 1, 24) : 1;
    for (int i = 1; i <= lifts; i++) {
        double top = i == lifts ? CORNICE : surface + (CORNICE - surface) * i / lifts;
        ffl_track_weather(b, p->back < 0 && p->front > 0 ? distance : 0, i, 0.04);
        build_lift(b, TRACK_STONE, p, foot, top, 0, 0, i == lifts ? TRACK_TOP : TRACK_SIDES);
        foot = top;
    }
    b->shade = 1;
}

/* The posts that end a pier above the deck. */
static void build_posts(const arcade *a, const pier *p, bool has_lamps)
{
    double lean = ffl_maxd(-p->back, p->front) * fabs(p->frame.point.grade);
    double top = PARAPET + 0.2 + lean;
    for (int side = -1; side <= 1; side += 2) {
        double inner = side * (a->half_width - 0.1), outer = side * p->half_width, lip = side * 0.08;
        ffl_track_block(a->b, TRACK_STONE, &p->frame,
                        (track_box){{p->back, p->front}, {inner, outer}, {CORNICE, top}}, TRACK_SIDES);
        track_box cap = {{p->back < 0 ? p->back - 0.08 : 0, p->front > 0 ? p->front + 0.08 : 0},
                         {inner - lip, outer + lip},
                         {top, top + 0.2}};
        ffl_track_block(a->b, TRACK_DRESSED_STONE, &p->frame, cap, TRACK_CLOSED);
        if (has_lamps)
            ffl_track_lamp_post(a->b, &p->frame, (inner + outer) / 2, top + 0.2);
    }
}

/* Walls across the line that hold back the end of the embankment. */
static void build_wings(const arcade *a, const pier *p)
{
    double drop = ffl_maxd(p->frame.point.y - p->frame.point.ground + CORNICE, 0) + 0.5;
    for (int side = -1; side <= 1; side += 2) {
        track_vector foot[4], top[4], coping[4];
        for (int k = 0; k < 4; k++) {
            double along = (k + 1) / 2 % 2 ? 0.5 : -0.5, fall = k / 2 ? drop : 0;
            double right = side * (p->half_width + WING_SLOPE * fall);
            foot[k] = ffl_track_place(&p->frame, along, right, -drop - FOOTING);
            top[k] = ffl_track_place(&p->frame, along, right, -0.3 - fall);
            coping[k] = ffl_track_place(&p->frame, along, right, 0.1 - fall);
        }
        ffl_track_solid(a->b, TRACK_STONE, foot, top, 4, TRACK_SIDES);
        ffl_track_solid(a->b, TRACK_DRESSED_STONE, top, coping, 4, TRACK_TOP);
    }
}

static void build_pier(const arcade *a, int64_t number, double distance)
{
    const track_stretch *stretch = a->stretch;
    pier p = {ffl_track_upright(a->b, distance), .half_width = a->half_width + PILASTER};
    p.front = half_thickness(&p.frame.point);
    p.back = -p.front;
    if (number == 0)
        p.back = stretch->before == TRACK_LINE_END ? 0 : -ABUTMENT;
    if (number == a->bays)
        p.front = stretch->after == TRACK_LINE_END ? 0 : ABUTMENT;
    build_shaft(a->b, &p, distance);
    if (ffl_track_is_on_ground(number == 0         ? stretch->before
                               : number == a->bays ? stretch->after
                                                   : stretch->structure))
        build_wings(a, &p);
    if (a->b->span.detail != FFL_TRACK_FAR)
        build_posts(
            a, &p, number % 2 && number < a->bays && stretch->end - stretch->start > LAMPS_FROM_LENGTH);
}

/* ---- Arches */

/* A cut through an arch: its underside, the back of its ring of stones, and the deck above that. */
typedef struct slice {
    track_vector soffit[2], back[2], deck[2]; /* on the left and right faces */
    track_vector inward, right;
} slice;

typedef struct arch {
    double middle, half_span, rise;
} arch;

static slice cut_arch(const arcade *a, const arch *shape, double share)
{
    double x, y, half_width = a->half_width + SPANDREL, springing = CROWN - shape->rise;
    ffl_track_half_circle(share, &x, &y);
    track_frame inner = ffl_track_upright(a->b, shape->middle + x * shape->half_span),
                outer = ffl_track_upright(a->b, shape->middle + x * (shape->half_span + RING));
    slice cut = {.inward = ffl_track_direction(&inner, -x * shape->rise, 0, -y * shape->half_span),
                 .right = inner.right};
    for (int k = 0; k < 2; k++) {
        double right = k ? half_width : -half_width;
        cut.soffit[k] = ffl_track_place(&inner, 0, right, springing + y * shape->rise);
        cut.back[k] = ffl_track_place(&outer, 0, right, springing + y * (shape->rise + RING));
        cut.deck[k] = ffl_track_place(&outer, 0, right, CORNICE + 0.2);
    }
    return cut;
}

static void build_soffit(track_builder *b, const slice *from, const slice *to)
{
    if (!ffl_track_wants(b, TRACK_STONE))
        return;
    size_t first = b->vertex_count;
    for (int k = 0; k < 4; k++) {
        const slice *cut = k < 2 ? from : to;
        ffl_track_vertex(b, TRACK_STONE, cut->soffit[k % 2], cut->inward, b->shade);
    }
    ffl_track_triangle(b, first, first + 3, first + 1);
    ffl_track_triangle(b, first, first + 2, first + 3);
}

/* The ledges that an arch springs from, at the faces of its piers. */
static void build_imposts(const arcade *a, const arch *shape)
{
    double up = CROWN - shape->rise, spread = BATTER * (CORNICE - up) + 0.15;
    double side = a->half_width + PILASTER + spread;
    for (int way = -1; way <= 1; way += 2) {
        track_frame frame = ffl_track_upright(a->b, shape->middle + way * shape->half_span);
        ffl_track_block(a->b, TRACK_DRESSED_STONE, &frame,
                        (track_box){{-way * spread, way * 0.7}, {-side, side}, {up - 0.45, up}},
                        TRACK_CLOSED);
    }
}

static void build_arch(const arcade *a, double from, double to)
{
    track_builder *b = a->b;
    ffl_line_point first = point_at(a, from), last = point_at(a, to),
                   middle = point_at(a, (from + to) / 2);
    from += half_thickness(&first);
    to -= half_thickness(&last);
    if (to - from < LEAST_OPENING) {
        track_frame frame = ffl_track_upright(b, (from + to) / 2);
        double side = a->half_width + SPANDREL, foot = ffl_mind(middle.ground - middle.y, CROWN);
        track_box wall = {
            {-LEAST_OPENING / 2, LEAST_OPENING / 2}, {-side, side}, {foot - FOOTING, CORNICE + 0.2}};
        ffl_track_block(b, TRACK_STONE, &frame, wall, TRACK_SIDES);
        return;
    }
    /* A half circle where there is room for one, and flatter over low ground or water. */
    arch shape = {(from + to) / 2, (to - from) / 2, 0};
    shape.rise = ffl_clampd(0.72 * (clearance(&middle) + CROWN), 0.4, shape.half_span);
    int steps = ARCH_STEPS[b->span.detail];
    slice cut = cut_arch(a, &shape, 0);
    for (int i = 1; i <= steps; i++) {
        slice next = cut_arch(a, &shape, (double)i / steps);
        for (int k = 0; k < 2; k++) {
            track_vector out = k ? cut.right : (track_vector){-cut.right.x, 0, -cut.right.z};
            const track_vector stone[] = {cut.soffit[k], next.soffit[k], next.back[k], cut.back[k]},
                               spandrel[] = {cut.back[k], next.back[k], next.deck[k], cut.deck[k]};
            ffl_track_weather(b, from, i, b->span.detail == FFL_TRACK_NEAR ? 0.06 : 0);
            ffl_track_face(b, TRACK_DRESSED_STONE, stone, 4, out);
            ffl_track_weather(b, from, 0, 0.03);
            ffl_track_face(b, TRACK_STONE, spandrel, 4, out);
        }
        build_soffit(b, &cut, &next);
        cut = next;
    }
    b->shade = 1;
    if (b->span.detail != FFL_TRACK_FAR && shape.rise > 2)
        build_imposts(a, &shape);
}

/* ---- The whole */

static void build_deck(const arcade *a)
{
    const double in = -a->half_width, out = in - SPANDREL, coping = PARAPET - 0.16;
    const track_corner moulded[] = {{out + 0.2, CORNICE, .finish = TRACK_DRESSED_STONE},
                                    {out - 0.08, CORNICE, .finish = TRACK_DRESSED_STONE},
                                    {out - 0.28, CORNICE + 0.2, .finish = TRACK_DRESSED_STONE},
                                    {out - 0.28, CORNICE + 0.42, .finish = TRACK_DRESSED_STONE},
                                    {out, CORNICE + 0.5, .finish = TRACK_STONE},
                                    {out, coping, .finish = TRACK_DRESSED_STONE},
                                    {out - 0.06, coping, .finish = TRACK_DRESSED_STONE},
                                    {out - 0.06, PARAPET, .finish = TRACK_DRESSED_STONE},
                                    {in + 0.06, PARAPET, .finish = TRACK_DRESSED_STONE},
                                    {in + 0.06, coping, .finish = TRACK_DRESSED_STONE},
                                    {in, coping, .finish = TRACK_STONE},
                                    {in, CORNICE, .finish = TRACK_NOTHING}};
    const track_corner plain[] = {{out + 0.2, CORNICE, .finish = TRACK_DRESSED_STONE},
                                  {out - 0.28, CORNICE + 0.3, .finish = TRACK_STONE},
                                  {out, PARAPET, .finish = TRACK_DRESSED_STONE},
                                  {in, PARAPET, .finish = TRACK_STONE},
                                  {in, CORNICE, .finish = TRACK_NOTHING}};
    bool is_far = a->b->span.detail == FFL_TRACK_FAR;
    ffl_track_sweep(a->b, a->stretch->start, a->stretch->end, is_far ? plain : moulded,
                    is_far ? TRACK_COUNT(plain) : TRACK_COUNT(moulded));
}

void ffl_track_bridge(track_builder *b, const track_stretch *stretch)
{
    arcade a = {b, stretch, ffl_track_deck_half_width(b), 0, 0};
    choose_bays(&a);
    build_deck(&a);
    int64_t first = ffl_maxl(ffl_floor((b->span.start - stretch->start) / a.bay) - 2, 0);
    int64_t last = ffl_minl(ffl_floor((b->span.end - stretch->start) / a.bay) + 3, a.bays);
    double before = -1;
    for (int64_t number = first; number <= last; number++) {
        double distance;
        if (!find_pier(&a, number, &distance))
            continue;
        if (before >= 0 && ffl_track_owns(b, (before + distance) / 2))
            build_arch(&a, before, distance);
        if (ffl_track_owns(b, distance))
            build_pier(&a, number, distance);
        before = distance;
    }
}
