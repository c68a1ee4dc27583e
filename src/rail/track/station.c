/* Stations: two platforms with canopies, and a house. A station lies across the joint of two legs, and
 * each builds its own half; the house is in the half that starts a leg. The line is straight and level
 * here. Heights are from the rails. */
#include "rail/track/builder.h"

static const double EDGE = 1.7, BACK = 5.2, FLOOR = 0.9; /* of a platform */
static const double RAMP = 6;                            /* within the platform's length */
static const double FOOTING = 2;                         /* under the levelled ground */
static const double CANOPY_LENGTH = 30, CANOPY_EAVES = 4.5, CANOPY_RIDGE = 5.15, POST_PITCH = 6;
static const double LAMP_PITCH = 15, FENCE_PITCH = 2;
static const double HOUSE_AT = 11, HOUSE_HALF_LENGTH = 7.5, HOUSE_DEPTH = 5, HOUSE_EAVES = 8.2;
static const double HOUSE_RIDGE = 10.4, UPPER_FLOOR = 5.2;

/* Half a station. */
typedef struct station {
    track_builder *b;
    double joint, length;
    int way; /* 1 if it runs on from the joint, -1 if back */
} station;

/* The distances on the line of a part that lies `near` to `far` from the joint, in order. */
static void find_range(const station *s, double near, double far, double *range)
{
    range[s->way < 0] = s->joint + s->way * near;
    range[s->way > 0] = s->joint + s->way * far;
}

static void sweep(const station *s, double near, double far, const track_corner *corners, int count)
{
    double range[2];
    find_range(s, near, far, range);
    ffl_track_sweep(s->b, range[0], range[1], corners, count);
}

static track_row row_of(const station *s, double near, double far, double pitch)
{
    double range[2];
    find_range(s, near, far, range);
    return ffl_track_row(s->b, range[0], range[1], pitch);
}

/* A block on the left, and its mirror image. */
static void build_pair(track_builder *b, track_finish finish, const track_frame *frame, track_box box)
{
    ffl_track_block(b, finish, frame, box, TRACK_CLOSED);
    box.right[0] = -box.right[0];
    box.right[1] = -box.right[1];
    ffl_track_block(b, finish, frame, box, TRACK_CLOSED);
}

/* ---- Platforms */

static void build_platforms(const station *s)
{
    track_builder *b = s->b;
    double foot = -b->info->bed_depth - FOOTING, end = s->length - RAMP;
    const track_corner section[] = {{-BACK, foot, .finish = TRACK_BRICK},
                                    {-BACK, FLOOR, .finish = TRACK_FLAGSTONE},
                                    {-EDGE - 0.75, FLOOR, .finish = TRACK_YELLOW},
                                    {-EDGE - 0.63, FLOOR, .finish = TRACK_DRESSED_STONE},
                                    {-EDGE, FLOOR, .finish = TRACK_DRESSED_STONE},
                                    {-EDGE, FLOOR - 0.14, .finish = TRACK_DRESSED_STONE},
                                    {-EDGE - 0.2, FLOOR - 0.14, .finish = TRACK_BRICK},
                                    {-EDGE - 0.2, foot, .finish = TRACK_NOTHING}};
    sweep(s, 0, end, section, TRACK_COUNT(section));
    double distance = s->joint + s->way * end;
    if (!ffl_track_owns(b, distance))
        return;
    track_frame frame = ffl_track_upright(b, distance);
    for (int side = -1; side <= 1; side += 2) {
        track_vector bottom[4], top[4];
        for (int k = 0; k < 4; k++) {
            double along = k / 2 ? s->way * RAMP : 0, right = side * ((k + 1) / 2 % 2 ? BACK : EDGE);
            bottom[k] = ffl_track_place(&frame, along, right, foot);
            top[k] = ffl_track_place(&frame, along, right, k / 2 ? -b->info->bed_depth : FLOOR);
        }
        ffl_track_solid(b, TRACK_BRICK, bottom, top, 4, TRACK_SIDES);
        ffl_track_face(b, TRACK_FLAGSTONE, top, 4, frame.up);
    }
}

static void build_bench(track_builder *b, const track_frame *frame, double along)
{
    const double from = along - 0.9, to = along + 0.9, rear = -BACK + 0.35, front = rear + 0.5;
    build_pair(b, TRACK_GREEN, frame,
               (track_box){{from, to}, {rear, front}, {FLOOR + 0.4, FLOOR + 0.46}});
    build_pair(b, TRACK_GREEN, frame,
               (track_box){{from, to}, {rear, rear + 0.05}, {FLOOR + 0.55, FLOOR + 0.9}});
    for (int k = -1; k <= 1; k += 2)
        build_pair(b, TRACK_SLATE, frame,
                   (track_box){{along + k * 0.75, along + k * 0.82},
                               {rear - 0.04, front - 0.05},
                               {FLOOR, FLOOR + 0.6}});
}

static void build_fences(const station *s, double near, double far)
{
    for (int i = 1; i <= 2; i++) {
        const double top = FLOOR + 0.5 * i, out = -BACK + 0.06, in = out + 0.04;
        const track_corner bar[] = {{out, top - 0.09, .finish = TRACK_WHITE},
                                    {out, top, .finish = TRACK_WHITE},
                                    {in, top, .finish = TRACK_WHITE},
                                    {in, top - 0.09, .finish = TRACK_WHITE},
                                    {out, top - 0.09, .finish = TRACK_NOTHING}};
        sweep(s, near, far, bar, TRACK_COUNT(bar));
    }
    track_row row = row_of(s, near, far, FENCE_PITCH);
    for (double distance; ffl_track_next(s->b, &row, &distance);) {
        track_frame frame = ffl_track_upright(s->b, distance);
        build_pair(s->b, TRACK_WHITE, &frame,
                   (track_box){{-0.05, 0.05}, {-BACK + 0.02, -BACK + 0.14}, {FLOOR, FLOOR + 1.12}});
    }
}

static void furnish_platforms(const station *s, double canopy)
{
    bool is_near = s->b->span.detail == FFL_TRACK_NEAR;
    track_row row = row_of(s, canopy, s->length - RAMP, LAMP_PITCH);
    for (double distance; ffl_track_next(s->b, &row, &distance);) {
        track_frame frame = ffl_track_upright(s->b, distance);
        for (int side = -1; side <= 1; side += 2)
            ffl_track_lamp_post(s->b, &frame, side * (BACK - 0.5), FLOOR);
        if (is_near && row.next % 2)
            build_bench(s->b, &frame, 2.5);
    }
    if (is_near)
        build_fences(s, ffl_mind(canopy, HOUSE_AT + HOUSE_HALF_LENGTH), s->length - RAMP);
}

/* ---- Canopies */

static void build_canopies(const station *s, double length)
{
    track_builder *b = s->b;
    const double in = -EDGE - 0.25, out = -BACK - 0.1, middle = (in + out) / 2,
                 fringe = CANOPY_EAVES - 0.4;
    const track_corner roof[] = {
        {out, fringe, .finish = TRACK_WHITE},          {out, CANOPY_EAVES, .finish = TRACK_SLATE},
        {middle, CANOPY_RIDGE, .finish = TRACK_SLATE}, {in, CANOPY_EAVES, .finish = TRACK_WHITE},
        {in, fringe, .finish = TRACK_WHITE},           {middle, fringe + 0.2, .finish = TRACK_WHITE},
        {out, fringe, .finish = TRACK_NOTHING}};
    sweep(s, 0, length, roof, TRACK_COUNT(roof));
    double end = s->joint + s->way * length;
    track_frame frame = ffl_track_upright(b, end);
    for (int side = -1; side <= 1 && ffl_track_owns(b, end); side += 2) {
        track_vector gable[5];
        for (int k = 0; k < 5; k++)
            gable[k] = ffl_track_place(&frame, 0, side * roof[k].right, roof[k].up);
        for (int facing = -1; facing <= 1; facing += 2)
            ffl_track_face(b, TRACK_WHITE, gable, 5, ffl_track_direction(&frame, facing, 0, 0));
    }
    track_row row = row_of(s, 0, length, POST_PITCH);
    for (double distance; b->span.detail != FFL_TRACK_FAR && ffl_track_next(b, &row, &distance);) {
        frame = ffl_track_upright(b, distance);
        double post = middle - 0.35;
        build_pair(b, TRACK_GREEN, &frame,
                   (track_box){{-0.07, 0.07}, {post - 0.07, post + 0.07}, {FLOOR, CANOPY_EAVES}});
        build_pair(
            b, TRACK_LIGHT, &frame,
            (track_box){{-0.14, 0.14}, {middle + 0.5, middle + 0.78}, {fringe - 0.34, fringe - 0.14}});
        if (b->span.detail != FFL_TRACK_NEAR)
            continue;
        build_pair(b, TRACK_GREEN, &frame,
                   (track_box){{-0.12, 0.12}, {post - 0.12, post + 0.12}, {FLOOR, FLOOR + 0.8}});
        build_pair(b, TRACK_GREEN, &frame,
                   (track_box){{-0.05, 0.05}, {out + 0.15, in - 0.1}, {fringe - 0.14, fringe + 0.2}});
    }
}

/* ---- The house */

/* `wall` has `right` pointing out of the house, and its centre on the wall at the rails' height. */
static void build_opening(track_builder *b, const track_frame *wall, double along, double sill,
                          double head, bool is_door)
{
    double half = is_door ? 0.65 : 0.5;
    ffl_track_block(
        b, TRACK_WHITE, wall,
        (track_box){{along - half - 0.13, along + half + 0.13}, {0, 0.05}, {sill - 0.13, head + 0.13}},
        TRACK_CLOSED);
    for (int k = -1; k <= 1; k += 2) {
        track_box leaf = {{along + k * 0.03, along + k * half}, {0, 0.08}, {sill, head}};
        ffl_track_block(b, is_door ? TRACK_GREEN : TRACK_GLASS, wall, leaf, TRACK_CLOSED);
        track_box shutter = {
            {along + k * (half + 0.15), along + k * (half + 0.6)}, {0, 0.07}, {sill, head}};
        if (!is_door && b->span.detail == FFL_TRACK_NEAR)
            ffl_track_block(b, TRACK_GREEN, wall, shutter, TRACK_CLOSED);
    }
}

static void build_openings(track_builder *b, const track_frame *house)
{
    for (int k = 0; k < 4; k++) {
        bool is_gable = k / 2;
        double way = k % 2 ? 1 : -1;
        track_frame wall = *house;
        wall.centre = ffl_track_place(house, is_gable ? way * HOUSE_HALF_LENGTH : 0,
                                      is_gable ? 0 : way * HOUSE_DEPTH / 2, 0);
        wall.along = is_gable ? house->right : house->along;
        wall.right = ffl_track_direction(house, is_gable ? way : 0, is_gable ? 0 : way, 0);
        for (int i = is_gable ? 0 : -2; i <= (is_gable ? 0 : 2); i++) {
            bool is_door = k == 1 && i == 0;
            build_opening(b, &wall, 2.8 * i, is_door ? FLOOR : FLOOR + 1, FLOOR + 2.6, is_door);
            build_opening(b, &wall, 2.8 * i, UPPER_FLOOR + 0.7, UPPER_FLOOR + 2.2, false);
        }
    }
}

/* Two gables, and a slab on each slope. */
static void build_roof(track_builder *b, const track_frame *house)
{
    const double half = HOUSE_DEPTH / 2, overhang = 0.6, thickness = 0.18;
    const double eaves = HOUSE_EAVES - overhang * (HOUSE_RIDGE - HOUSE_EAVES) / half;
    track_vector ends[2][4];
    for (int k = 0; k < 6; k++)
        ends[k / 3][k % 3] =
            ffl_track_place(house, (k / 3 ? 1 : -1) * HOUSE_HALF_LENGTH, (k % 3 - 1) * half,
                            k % 3 == 1 ? HOUSE_RIDGE : HOUSE_EAVES);
    for (int k = 0; k < 2; k++)
        ffl_track_face(b, TRACK_PLASTER, ends[k], 3, ffl_track_direction(house, k ? 1 : -1, 0, 0));
    for (int side = -1; side <= 1; side += 2) {
        for (int k = 0; k < 8; k++) {
            bool is_ridge = k % 4 / 2;
            ends[k / 4][k % 4] =
                ffl_track_place(house, (k / 4 ? 1 : -1) * (HOUSE_HALF_LENGTH + overhang),
                                is_ridge ? 0 : side * (half + overhang),
                                (is_ridge ? HOUSE_RIDGE : eaves) + ((k + 1) / 2 % 2 ? thickness : 0));
        }
        ffl_track_solid(b, TRACK_TILE, ends[0], ends[1], 4, TRACK_CLOSED);
    }
}

/* A box of the house's plan, `proud` metres larger all round. */
static track_box storey(double proud, double from, double to)
{
    double along = HOUSE_HALF_LENGTH + proud, right = HOUSE_DEPTH / 2 + proud;
    return (track_box){{-along, along}, {-right, right}, {from, to}};
}

static void build_house(track_builder *b)
{
    track_frame house = ffl_track_upright(b, HOUSE_AT);
    house.centre = ffl_track_place(&house, 0, -BACK - HOUSE_DEPTH / 2, 0);
    ffl_track_block(b, TRACK_STONE, &house,
                    storey(0.03, -b->info->bed_depth - 2 * FOOTING, FLOOR + 0.5), TRACK_TOP);
    ffl_track_block(b, TRACK_PLASTER, &house, storey(0, FLOOR + 0.5, HOUSE_EAVES), TRACK_SIDES);
    build_roof(b, &house);
    if (b->span.detail == FFL_TRACK_FAR)
        return;
    ffl_track_block(b, TRACK_BRICK, &house, storey(0.06, UPPER_FLOOR - 0.3, UPPER_FLOOR), TRACK_CLOSED);
    for (int k = -1; k <= 1; k += 2) {
        track_box chimney = {{k * 3.8, k * 4.7}, {-0.35, 0.35}, {HOUSE_RIDGE - 0.4, HOUSE_RIDGE + 1.2}};
        ffl_track_block(b, TRACK_BRICK, &house, chimney, TRACK_SIDES);
        chimney.up[0] = chimney.up[1];
        chimney.up[1] += 0.2;
        ffl_track_tapered(b, TRACK_DRESSED_STONE, &house, chimney, -0.1, TRACK_TOP);
    }
    build_openings(b, &house);
}

void ffl_track_stations(track_builder *b)
{
    for (int end = 0; end < 2; end++) {
        station s = {b, end ? b->info->length : 0, b->info->platforms[end], end ? -1 : 1};
        if (s.length <= RAMP)
            continue;
        double canopy = ffl_mind(CANOPY_LENGTH, s.length - RAMP);
        build_platforms(&s);
        build_canopies(&s, canopy);
        if (b->span.detail != FFL_TRACK_FAR)
            furnish_platforms(&s, canopy);
        if (end == 0 && ffl_track_owns(b, HOUSE_AT))
            build_house(b);
    }
}
