/* A cross-section drawn along the line. */
#include "rail/track/builder.h"

#include "base/hash.h"

/* The line is cut into cells, and each cell into as many steps as keep a chord within `sag` of it. */
static const struct {
    double cell, sag;
} STEPS[] = {
    [FFL_TRACK_NEAR] = {6, 0.002}, [FFL_TRACK_MIDDLE] = {16, 0.03}, [FFL_TRACK_FAR] = {32, 0.2}};

static const double LEAST_STEP = 0.05;    /* a ring this near a sweep's end is left out */
static const double SMOOTH_COSINE = 0.92; /* edges within 23 degrees are one curve */
static const double MOTTLE = 0.035;       /* how much a surface's shade wanders along the line */
static const double GROUNDED_DEPTH = 1;   /* under the natural ground */
static const double WALL_DEPTH = 5,
                    WALL_BATTER = 0.12; /* more than that, and across for a metre down */

typedef struct flat {
    double right, up;
} flat;

/* In the upright frame, on the side that the section is given for (1) or the other (-1). */
static flat locate(const track_frame *frame, const track_corner *corner, int side)
{
    flat at = {side * corner->right, corner->up};
    if (corner->anchor == TRACK_CANTED) {
        double cant = frame->point.cant, cosine = 1 / sqrt(1 + cant * cant);
        return (flat){(at.right - cant * at.up) * cosine, (at.up + cant * at.right) * cosine};
    }
    if (corner->anchor == TRACK_UPRIGHT)
        return at;
    const bool is_wall = corner->anchor == TRACK_WALLED;
    double drop = ffl_maxd(frame->point.y + at.up - frame->point.ground + GROUNDED_DEPTH, 0) +
                  is_wall * WALL_DEPTH;
    return (flat){at.right + (at.right < 0 ? -drop : drop) * (is_wall ? WALL_BATTER : 1), at.up - drop};
}

static flat blend(flat own, flat neighbour)
{
    bool is_smooth = own.right * neighbour.right + own.up * neighbour.up > SMOOTH_COSINE;
    return is_smooth ? (flat){own.right + neighbour.right, own.up + neighbour.up} : own;
}

/* Two vertices for each edge that is wanted. */
static void add_ring(track_builder *b, const track_frame *frame, const track_corner *corners, int count,
                     int side)
{
    flat at[TRACK_MAX_CORNERS], normals[TRACK_MAX_CORNERS + 1] = {{0}}; /* of the edge that ends at i */
    for (int i = 0; i < count; i++) {
        at[i] = locate(frame, &corners[i], side);
        if (i == 0 || corners[i - 1].finish == TRACK_NOTHING)
            continue;
        double across = at[i].right - at[i - 1].right, rise = at[i].up - at[i - 1].up;
        double factor = side / sqrt(across * across + rise * rise);
        normals[i] = (flat){-rise * factor, across * factor};
    }
    /* By position, not distance, so that two legs agree where they meet. */
    uint64_t dice = ffl_hash_double(ffl_hash_double(0, frame->point.x), frame->point.z);
    double shade = 1 + MOTTLE * (2 * (double)ffl_hash_unit(dice) - 1);
    for (int i = 0; i + 1 < count; i++)
        for (int end = 0; end < 2 && ffl_track_wants(b, corners[i].finish); end++) {
            flat normal = blend(normals[i + 1], normals[i + 2 * end]);
            ffl_track_vertex(
                b, corners[i].finish, ffl_track_place(frame, 0, at[i + end].right, at[i + end].up),
                ffl_track_direction(frame, -frame->point.grade * normal.up, normal.right, normal.up),
                shade);
        }
}

static void add_rings(track_builder *b, double distance, const track_corner *corners, int count,
                      bool is_first)
{
    track_frame frame = ffl_track_upright(b, distance);
    size_t first = b->vertex_count;
    add_ring(b, &frame, corners, count, 1);
    size_t mirrored = b->vertex_count;
    add_ring(b, &frame, corners, count, -1);
    size_t ring = b->vertex_count - first;
    for (size_t at = first; !is_first && at < b->vertex_count; at += 2) {
        size_t left = at + (at >= mirrored), right = at + (at < mirrored);
        ffl_track_triangle(b, left - ring, right - ring, right);
        ffl_track_triangle(b, left - ring, right, left);
    }
}

static int count_steps(const track_builder *b, double start, double cell)
{
    double bend = 0, last_grade = 0;
    for (int k = 0; k < 3; k++) {
        ffl_line_point at;
        ffl_line_at(b->line, start + k * cell / 2, &at);
        bend = ffl_maxd(bend, fabs(at.curvature));
        bend = ffl_maxd(bend, k ? fabs(at.grade - last_grade) / (cell / 2) : 0);
        last_grade = at.grade;
    }
    return 1 + (int)(cell * sqrt(bend / (8 * STEPS[b->span.detail].sag)));
}

void ffl_track_sweep(track_builder *b, double from, double to, const track_corner *corners, int count)
{
    from = ffl_maxd(from, b->span.start);
    to = ffl_mind(to, b->span.end);
    bool is_wanted = false;
    for (int i = 0; i + 1 < count; i++)
        is_wanted = is_wanted || ffl_track_wants(b, corners[i].finish);
    if (from >= to || !is_wanted)
        return;
    double cell = STEPS[b->span.detail].cell;
    add_rings(b, from, corners, count, true);
    for (int64_t i = ffl_floor(from / cell); (double)i * cell < to; i++) {
        int steps = count_steps(b, (double)i * cell, cell);
        for (int k = 0; k < steps; k++) {
            double distance = ((double)i + (double)k / steps) * cell;
            if (distance > from + LEAST_STEP && distance < to - LEAST_STEP)
                add_rings(b, distance, corners, count, false);
        }
    }
    add_rings(b, to, corners, count, false);
}

void ffl_track_cap(track_builder *b, track_finish finish, double distance, int facing,
                   const track_corner *corners, int count)
{
    if (!ffl_track_owns(b, distance))
        return;
    track_frame frame = ffl_track_upright(b, distance);
    for (int i = 0; i + 1 < count; i++) {
        track_vector band[4];
        for (int k = 0; k < 4; k++) {
            flat at = locate(&frame, &corners[i + (k + 1) / 2 % 2], k < 2 ? 1 : -1);
            band[k] = ffl_track_place(&frame, 0, at.right, at.up);
        }
        if (corners[i].up != corners[i + 1].up)
            ffl_track_face(b, finish, band, 4, ffl_track_direction(&frame, facing, 0, 0));
    }
}
