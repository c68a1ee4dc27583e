/* What vehicles run on: ballast, sleepers and rails, or a carriageway and its markings. */
#include "rail/line.h"
#include "rail/track/builder.h"

/* Metres. The rail has the outline of the common 60 kg section. */
static const double RAIL_HEIGHT = 0.172, RAIL_HEAD = 0.072, RAIL_FOOT = 0.15, RAIL_WEB = 0.018;
static const double SLEEPER_PITCH = 0.6, SLEEPER_LENGTH = 2.6, SLEEPER_WIDTH = 0.26;
static const double BALLAST_TOP = -0.235, BALLAST_SHOULDER = 1.75;
static const double BALLAST_SLOPE = 1.5; /* across, for each metre down */
static const double BURIED = 0.4;        /* the bed goes this far into the levelled ground */
static const double VERGE = 0.3, MARKING = 0.14, DASH = 3, DASH_PITCH = 9, DASH_LIFT = 0.012;
static const double TWO_LANES = 5.5;

double ffl_track_deck_half_width(const track_builder *b)
{
    return b->info->way == FFL_WAY_ROAD ? b->sizes->gauge / 2 + 0.8 : 2.6;
}

/* The left half of the bed's top, from its shoulder to the middle. */
static int outline_top(const track_builder *b, track_corner *corners)
{
    bool is_near = b->span.detail == FFL_TRACK_NEAR;
    int count = 0;
    if (b->info->way == FFL_WAY_RAIL) {
        corners[count++] = (track_corner){-BALLAST_SHOULDER, BALLAST_TOP, TRACK_GRAVEL, TRACK_CANTED};
        corners[count++] =
            (track_corner){-SLEEPER_LENGTH / 2 + (is_near ? 0.15 : 0), BALLAST_TOP,
                           is_near ? TRACK_STAINED_GRAVEL : TRACK_DISTANT_SLEEPERS, TRACK_CANTED};
        corners[count++] = (track_corner){0, BALLAST_TOP, TRACK_NOTHING, TRACK_CANTED};
        return count;
    }
    double edge = -b->sizes->gauge / 2;
    corners[count++] = (track_corner){edge - VERGE, 0, TRACK_GRAVEL, TRACK_CANTED};
    corners[count++] = (track_corner){
        edge, 0, b->line->is_gravel ? TRACK_STAINED_GRAVEL : TRACK_ASPHALT, TRACK_CANTED};
    if (b->span.detail != FFL_TRACK_FAR && !b->line->is_gravel) {
        corners[count++] = (track_corner){edge + MARKING, 0, TRACK_WHITE, TRACK_CANTED};
        corners[count++] = (track_corner){edge + 2 * MARKING, 0, TRACK_ASPHALT, TRACK_CANTED};
    }
    corners[count++] = (track_corner){0, 0, TRACK_NOTHING, TRACK_CANTED};
    return count;
}

bool ffl_track_is_on_ground(int32_t structure)
{
    return structure != FFL_STRUCTURE_BRIDGE && structure != FFL_STRUCTURE_TUNNEL &&
           structure != TRACK_LINE_END;
}

/* On the ground the bed stands on a core of earth, steeper than any embankment and so hidden by it.
 * The core shows, and carries the line, where the ground is coarse or was not shaped for it. A
 * road that the ground is shaped for has walls instead, which show where there is no room for a bank.
 */
void ffl_track_bed(track_builder *b, const track_stretch *stretch)
{
    bool is_tunnel = stretch->structure == FFL_STRUCTURE_TUNNEL, is_road = b->info->way == FFL_WAY_ROAD;
    track_corner corners[TRACK_MAX_CORNERS];
    if (!ffl_track_is_on_ground(stretch->structure)) {
        double wall = is_tunnel ? b->sizes->bore_radius : ffl_track_deck_half_width(b);
        corners[0] = (track_corner){-wall - 0.1, is_road ? -0.05 : -0.42, TRACK_GRAVEL,
                                    is_road ? TRACK_CANTED : TRACK_UPRIGHT};
        ffl_track_sweep(b, stretch->start, stretch->end, corners, 1 + outline_top(b, corners + 1));
        return;
    }
    int count = 2 + outline_top(b, corners + 2);
    double toe = -b->info->bed_depth - BURIED;
    double reach = corners[2].right - BALLAST_SLOPE * (corners[2].up - toe);
    const track_finish core = b->line->is_bedded ? TRACK_STONE : TRACK_EARTH;
    corners[0] = b->line->is_bedded
                     ? (track_corner){reach, toe, core, TRACK_WALLED}
                     : (track_corner){reach - BURIED, toe - BURIED, core, TRACK_GROUNDED};
    corners[1] = (track_corner){reach, toe, TRACK_GRAVEL, TRACK_UPRIGHT};
    ffl_track_sweep(b, stretch->start, stretch->end, corners, count);
    if (!ffl_track_is_on_ground(stretch->before))
        ffl_track_cap(b, core, stretch->start, -1, corners, count);
    if (!ffl_track_is_on_ground(stretch->after))
        ffl_track_cap(b, core, stretch->end, 1, corners, count);
}

static void lay_rails(track_builder *b)
{
    /* The outer side of a rail from the foot up: the offset from its middle, and the height. */
    const double profiled[][2] = {{RAIL_FOOT / 2, -RAIL_HEIGHT}, {RAIL_WEB / 2, -RAIL_HEIGHT + 0.03},
                                  {RAIL_WEB / 2, -0.052},        {RAIL_HEAD / 2, -0.038},
                                  {RAIL_HEAD / 2, -0.009},       {RAIL_HEAD / 2 - 0.009, 0}};
    const double plain[][2] = {{RAIL_HEAD / 2, BALLAST_TOP}, {RAIL_HEAD / 2, 0}};
    bool is_near = b->span.detail == FFL_TRACK_NEAR;
    const double(*outline)[2] = is_near ? profiled : plain;
    int half = is_near ? TRACK_COUNT(profiled) : TRACK_COUNT(plain);
    double middle = -(b->sizes->gauge + RAIL_HEAD) / 2;
    track_corner corners[TRACK_MAX_CORNERS];
    for (int i = 0; i < 2 * half; i++) {
        const double *at = outline[i < half ? i : 2 * half - 1 - i];
        bool is_worn = i == half - 1 || (is_near && i == half); /* the top, and the gauge corner */
        corners[i] = (track_corner){middle + (i < half ? -at[0] : at[0]), at[1],
                                    is_worn ? TRACK_STEEL : TRACK_RUST, TRACK_CANTED};
    }
    ffl_track_sweep(b, 0, b->info->length, corners, 2 * half);
}

static void lay_sleepers(track_builder *b)
{
    if (!ffl_track_wants(b, TRACK_TIMBER) && !ffl_track_wants(b, TRACK_RUST))
        return;
    const double top = -RAIL_HEIGHT - 0.01, rail = (b->sizes->gauge + RAIL_HEAD) / 2;
    const track_box sleeper = {{-SLEEPER_WIDTH / 2, SLEEPER_WIDTH / 2},
                               {-SLEEPER_LENGTH / 2, SLEEPER_LENGTH / 2},
                               {BALLAST_TOP - 0.03, top}};
    track_row row = ffl_track_row(b, 0, b->info->length, SLEEPER_PITCH);
    for (double distance; ffl_track_next(b, &row, &distance);) {
        track_frame frame = ffl_track_leaning(b, distance);
        ffl_track_weather(b, distance, 0, 0.16);
        ffl_track_tapered(b, TRACK_TIMBER, &frame, sleeper, 0.012, TRACK_TOP);
        for (int side = -1; side <= 1; side += 2) {
            track_vector plate[4];
            for (int k = 0; k < 4; k++)
                plate[k] = ffl_track_place(&frame, k / 2 ? 0.08 : -0.08,
                                           side * rail + ((k + 1) / 2 % 2 ? 0.17 : -0.17), top + 0.012);
            ffl_track_face(b, TRACK_RUST, plate, 4, frame.up);
        }
    }
    b->shade = 1;
}

/* A dash is swept, so that it bends with the road, and a span's end may cut it. */
static void paint_dashes(track_builder *b)
{
    const track_corner dash[] = {{-MARKING / 2, DASH_LIFT, TRACK_WHITE, TRACK_CANTED},
                                 {0, DASH_LIFT, TRACK_NOTHING, TRACK_CANTED}};
    track_row row = ffl_track_row(b, 0, b->info->length, DASH_PITCH);
    for (int64_t i = row.next; i <= row.last; i++) {
        double middle = ((double)i + 0.5) * row.pitch;
        ffl_track_sweep(b, middle - DASH / 2, middle + DASH / 2, dash, TRACK_COUNT(dash));
    }
}

void ffl_track_running_surface(track_builder *b)
{
    bool is_near = b->span.detail == FFL_TRACK_NEAR;
    if (b->info->way == FFL_WAY_RAIL && b->span.detail != FFL_TRACK_FAR)
        lay_rails(b);
    if (is_near && b->info->way == FFL_WAY_RAIL)
        lay_sleepers(b);
    else if (is_near && !b->line->is_gravel && b->sizes->gauge >= TWO_LANES)
        paint_dashes(b);
}
