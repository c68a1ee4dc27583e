/* Tunnels: a lit lining, seen from inside, and at each mouth a portal. */
#include "rail/track/builder.h"

/* A heightfield cannot overhang, so the hill starts as a steep face some metres past the mouth. The
 * hood reaches into that face. */
static const double HOOD_LENGTH = 10;
static const double HEAD_WALL = 1.2;                /* its thickness */
static const double BESIDE = 3, ABOVE = 1.9;        /* how far the head wall reaches past the bore */
static const double RING = 0.8, RING_RELIEF = 0.25; /* the stones round the mouth */
static const double WING_LENGTH = 8, WING_SPLAY = 2.5, WING_THICKNESS = 0.8;
static const double FLOOR = -1;  /* where the lining ends, under the bed */
static const double FOOTING = 4; /* of a portal, under the bed or the ground */
static const double LAMP_PITCH = 16, DADO = 1.3;

enum { MOST_VAULT_STEPS = 14 };
static const int VAULT_STEPS[] = {
    [FFL_TRACK_NEAR] = MOST_VAULT_STEPS, [FFL_TRACK_MIDDLE] = 8, [FFL_TRACK_FAR] = 4};

/* A point of the vault, from the left (0) to the right, `outside` metres into the rock. */
static track_corner on_vault(const track_builder *b, int step, double outside)
{
    double x, y, radius = b->sizes->bore_radius + outside;
    ffl_track_half_circle((double)step / VAULT_STEPS[b->span.detail], &x, &y);
    return (track_corner){x * radius, b->sizes->bore_wall + y * radius, TRACK_VAULT, TRACK_UPRIGHT};
}

/* ---- Inside */

static void build_lining(track_builder *b, const track_stretch *stretch)
{
    track_corner corners[TRACK_MAX_CORNERS];
    int count = 0;
    for (int step = VAULT_STEPS[b->span.detail] / 2; step >= 0; step--)
        corners[count++] = on_vault(b, step, 0);
    if (b->span.detail != FFL_TRACK_FAR)
        corners[count++] = (track_corner){-b->sizes->bore_radius, DADO, TRACK_WHITEWASH, TRACK_UPRIGHT};
    corners[count++] = (track_corner){-b->sizes->bore_radius, FLOOR, TRACK_NOTHING, TRACK_UPRIGHT};
    ffl_track_sweep(b, stretch->start, stretch->end, corners, count);
}

/* A band of stones round the bore, from `inner` to `outer` metres outside it, and from `from` to `to`
 * along the frame. */
static void build_band(track_builder *b, track_finish finish, const track_frame *frame, double inner,
                       double outer, double from, double to, double weathering)
{
    int steps = VAULT_STEPS[b->span.detail];
    track_vector last[4];
    for (int i = -1; i <= steps + 1; i++) {
        track_vector cut[4];
        for (int k = 0; k < 4; k++) {
            track_corner at = on_vault(b, ffl_clampi(i, 0, steps), k / 2 ? outer : inner);
            cut[k] = ffl_track_place(frame, (k + 1) / 2 % 2 ? to : from, at.right,
                                     i < 0 || i > steps ? FLOOR - b->info->bed_depth : at.up);
        }
        ffl_track_weather(b, frame->point.x, i, weathering);
        if (i >= 0)
            ffl_track_solid(b, finish, last, cut, 4, TRACK_SIDES);
        for (int k = 0; k < 4; k++)
            last[k] = cut[k];
    }
    b->shade = 1;
}

static void build_lamps(track_builder *b, const track_stretch *stretch)
{
    double wall = b->sizes->bore_radius, height = b->sizes->bore_wall;
    track_row row = ffl_track_row(b, stretch->start, stretch->end, LAMP_PITCH);
    for (double distance; ffl_track_next(b, &row, &distance);) {
        track_frame frame = ffl_track_upright(b, distance);
        for (int side = -1; side <= 1; side += 2) {
            track_box lamp = {
                {-0.6, 0.6}, {side * wall, side * (wall - 0.22)}, {height - 0.3, height - 0.1}};
            ffl_track_block(b, TRACK_LIGHT, &frame, lamp, TRACK_CLOSED);
        }
        if (b->span.detail == FFL_TRACK_NEAR)
            build_band(b, TRACK_RIB, &frame, -0.1, 0.1, -0.2, 0.2, 0);
    }
}

/* ---- Portals */

typedef struct portal {
    track_builder *b;
    track_frame mouth; /* `along` points into the hill */
    double half_width, top, foot;
} portal;

/* A wall across the line, with the bore through it. */
static void build_face(const portal *p, const track_frame *frame, double along, int facing,
                       double half_width, double top)
{
    track_builder *b = p->b;
    track_vector outward = ffl_track_direction(frame, facing, 0, 0);
    int steps = VAULT_STEPS[b->span.detail];
    track_corner last = {-half_width, p->foot, TRACK_NOTHING, TRACK_UPRIGHT};
    for (int i = 0; i <= steps + 1; i++) {
        track_corner next = i <= steps ? on_vault(b, i, 0) : (track_corner){.right = half_width};
        bool is_beside = i == 0 || i > steps;
        const track_vector strip[] = {
            ffl_track_place(frame, along, last.right, is_beside ? p->foot : last.up),
            ffl_track_place(frame, along, next.right, is_beside ? p->foot : next.up),
            ffl_track_place(frame, along, next.right, top),
            ffl_track_place(frame, along, last.right, top)};
        ffl_track_face(b, TRACK_STONE, strip, 4, outward);
        last = next;
    }
}

/* The head wall and the hood behind it, as one shell round the lining. */
static void build_hood(const portal *p, const track_frame *back)
{
    build_face(p, &p->mouth, 0, -1, p->half_width, p->top);
    build_face(p, back, 0, 1, p->half_width, p->top);
    const double outline[][2] = {{-p->half_width, p->foot},
                                 {-p->half_width, p->top},
                                 {p->half_width, p->top},
                                 {p->half_width, p->foot}};
    for (int i = 0; i < 3; i++) {
        track_vector side[4];
        for (int k = 0; k < 4; k++) {
            const double *at = outline[i + (k + 1) / 2 % 2];
            side[k] = ffl_track_place(k / 2 ? back : &p->mouth, 0, at[0], at[1]);
        }
        ffl_track_face(p->b, i == 1 ? TRACK_EARTH : TRACK_STONE, side, 4,
                       ffl_track_direction(&p->mouth, 0, i - 1, i == 1));
    }
}

static void dress_head_wall(const portal *p)
{
    track_builder *b = p->b;
    const track_frame *mouth = &p->mouth;
    double wide = p->half_width, top = p->top, crown = b->sizes->bore_wall + b->sizes->bore_radius;
    build_band(b, TRACK_DRESSED_STONE, mouth, -0.03, RING, -RING_RELIEF, 0.3, 0.07);
    const struct {
        track_finish finish;
        track_box box;
        double inset;
    } parts[] = {
        {TRACK_DRESSED_STONE,
         {{-0.3, HEAD_WALL}, {-wide - 0.2, wide + 0.2}, {top - 0.45, top + 0.02}},
         -0.12},
        {TRACK_STONE, {{0, HEAD_WALL - 0.3}, {-wide, wide}, {top, top + 0.9}}, 0},
        {TRACK_DRESSED_STONE, {{-0.1, HEAD_WALL - 0.2}, {-wide, wide}, {top + 0.9, top + 1.1}}, 0},
        {TRACK_DRESSED_STONE, {{-0.36, 0.2}, {-0.3, 0.3}, {crown - 0.12, crown + RING + 0.3}}, -0.1},
    };
    for (int i = 0; i < TRACK_COUNT(parts); i++)
        ffl_track_tapered(b, parts[i].finish, mouth, parts[i].box, parts[i].inset, TRACK_CLOSED);
    for (int side = -1; side <= 1; side += 2) {
        track_box tower = {
            {-0.75, HEAD_WALL + 0.3}, {side * (wide - 1.5), side * (wide + 0.5)}, {p->foot, top + 1.5}};
        ffl_track_tapered(b, TRACK_STONE, mouth, tower, 0.15, TRACK_SIDES);
        tower.up[0] = top + 1.5;
        tower.up[1] = top + 1.8;
        ffl_track_block(b, TRACK_DRESSED_STONE, mouth, tower, TRACK_BOTTOM);
        tower.up[0] = top + 1.8;
        tower.up[1] = top + 2.4;
        ffl_track_tapered(b, TRACK_DRESSED_STONE, mouth, tower, 2, TRACK_SIDES);
    }
}

/* Walls that hold the sides of the cutting, falling and spreading away from the mouth. */
static void build_wings(const portal *p)
{
    for (int side = -1; side <= 1; side += 2) {
        track_vector foot[4], top[4], coping[4];
        for (int k = 0; k < 4; k++) {
            bool is_tip = k / 2;
            double along = is_tip ? -WING_LENGTH : 0, up = is_tip ? 0.8 : p->top - 1.6;
            double right = side * (p->half_width - 0.9 + (is_tip ? WING_SPLAY : 0) +
                                   ((k + 1) / 2 % 2 ? WING_THICKNESS : 0));
            foot[k] = ffl_track_place(&p->mouth, along, right, p->foot);
            top[k] = ffl_track_place(&p->mouth, along, right, up);
            coping[k] = ffl_track_place(&p->mouth, along, right, up + 0.35);
        }
        ffl_track_solid(p->b, TRACK_STONE, foot, top, 4, TRACK_SIDES);
        ffl_track_solid(p->b, TRACK_DRESSED_STONE, top, coping, 4, TRACK_TOP);
    }
}

static track_frame facing_inward(const track_builder *b, double distance, int inward)
{
    track_frame frame = ffl_track_upright(b, distance);
    frame.along = ffl_track_direction(&frame, inward, 0, 0);
    return frame;
}

static void build_portal(track_builder *b, const track_stretch *stretch, int inward)
{
    double distance = inward > 0 ? stretch->start : stretch->end;
    int32_t outside = inward > 0 ? stretch->before : stretch->after;
    if (outside == TRACK_LINE_END || !ffl_track_owns(b, distance))
        return;
    portal p = {b, facing_inward(b, distance, inward), b->sizes->bore_radius + BESIDE,
                b->sizes->bore_wall + b->sizes->bore_radius + ABOVE, 0};
    p.foot = ffl_mind(p.mouth.point.ground - p.mouth.point.y, -b->info->bed_depth) - FOOTING;
    /* In a hairpin a long hood's inner side would fold over, and its straight sides cut the bore. */
    double length = ffl_mind(HOOD_LENGTH, (stretch->end - stretch->start) / 2);
    double bend = fabs(ffl_track_upright(b, distance + inward * length / 2).point.curvature);
    track_frame back = facing_inward(b, distance + inward * length / (1 + length * bend / 2), inward);
    build_hood(&p, &back);
    if (b->span.detail != FFL_TRACK_FAR)
        dress_head_wall(&p);
    if (outside != FFL_STRUCTURE_BRIDGE)
        build_wings(&p);
}

void ffl_track_tunnel(track_builder *b, const track_stretch *stretch)
{
    build_lining(b, stretch);
    if (b->span.detail != FFL_TRACK_FAR)
        build_lamps(b, stretch);
    build_portal(b, stretch, 1);
    build_portal(b, stretch, -1);
}
