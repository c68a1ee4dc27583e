/* Each camera keeps either to the track, where tunnels leave it room, or above the ground. */
#include "ride.h"

#include <string.h>

const char *const ride_view_names[] = {"chase", "cab", "trackside", NULL};
const gaze usual_gazes[RIDE_VIEWS] = {[RIDE_CHASE] = {-24, -9, 80}, [RIDE_CAB] = {0, -5, 0}};

enum { PROBES = 10 }; /* along a line of sight */

static const double TRAIN_LENGTH = TRAIN_VEHICLES * VEHICLE_LENGTH, BODY_HEIGHT = 2.2;
static const double CLEARANCE = 1.7, WHEEL_FACTOR = 1.2, NEAREST_CHASE = 14, FARTHEST_CHASE = 3000;
/* The chase comes down behind the train over this distance before a tunnel, and follows it through. */
static const double SWOOP_METRES = 180, TAIL_GAP = 15, TAIL_HEIGHT = 4.7, TAIL_ASIDE = -1.3;
/* From behind, a station's canopies hide the train. It is clear of them by the time that the chase,
 * swinging round from here, sees it from the side. */
static const gaze DEPARTURE_GAZE = {-152, -6, 40};
static const double DEPARTURE_METRES = 240;
static const double CROWN_RADIUS = 6;
static const double LIFTING_SECONDS = 0.5, TUCKING_SECONDS = 1.5, SETTLING_SECONDS = 3.5;

static double clamp(double x, double low, double high)
{
    return fmax(low, fmin(high, x));
}

static ffl_line_point line_at(const ride *r, double ahead)
{
    ffl_line_point point = {0};
    if (!ride_look(r, ahead, &point))
        ride_look(r, clamp(ahead, -TRAIN_LENGTH, 0), &point);
    return point;
}

static void beside(const ffl_line_point *p, double right, double up, double position[3])
{
    position[0] = p->x - p->heading_z * right;
    position[1] = p->y + up;
    position[2] = p->z + p->heading_x * right;
}

static double ground_at(const stage *scenery, double x, double z)
{
    ffl_hit hit;
    const ffl_stream *ground = scenery->terrain.stream;
    return ground && ffl_stream_probe(ground, x, z, &hit) ? hit.position[1] : -INFINITY;
}

static void face(camera *c, double east, double up, double south)
{
    c->heading = fmod(atan2(east, -south) / RADIANS_PER_DEGREE + 360, 360);
    c->pitch = atan2(up, hypot(east, south)) / RADIANS_PER_DEGREE;
}

static void look_at(camera *c, const double focus[3])
{
    face(c, focus[0] - c->position[0], focus[1] - c->position[1], focus[2] - c->position[2]);
}

static void sit_in_cab(const ride *r, camera *c)
{
    ffl_pose pose = leading_pose(&r->shown);
    pose_point(&pose, DRIVER_EYE, c->position);
    face(c, pose.forward[0], pose.forward[1], pose.forward[2]);
    c->heading = fmod(c->heading + r->gazes[RIDE_CAB].turn + 360, 360);
    c->pitch += r->gazes[RIDE_CAB].tilt;
}

/* How much higher `eye` would have to be to see `focus` over the ground and the nearer trees. */
static double lift_to_see(const stage *scenery, const double eye[3], const double focus[3])
{
    double lift = 0;
    for (int i = PROBES / 3; i <= PROBES; i++) {
        double t = (double)i / PROBES;
        double x = focus[0] + (eye[0] - focus[0]) * t, z = focus[2] + (eye[2] - focus[2]) * t;
        double top = ground_at(scenery, x, z);
        if (i > PROBES * 2 / 3)
            top = fmax(top, groves_top(&scenery->groves, x, z, CROWN_RADIUS));
        lift = fmax(lift, focus[1] + (top - focus[1]) / t + CLEARANCE - eye[1]);
    }
    return lift;
}

/* 0 while any of the train, or the place just behind it, is in a tunnel. */
static double gap_to_tunnel(const ride *r)
{
    const double span = TRAIN_LENGTH + TAIL_GAP;
    if (ride_in_tunnel(r, -span))
        return 0;
    return fmin(fmax(ride_to_mouth(r, -span, 1, span + SWOOP_METRES) - span, 0),
                ride_to_mouth(r, -span, -1, SWOOP_METRES));
}

/* The share of the way from `focus` to `eye` that runs through trees. */
static double share_in_trees(const stage *scenery, const double eye[3], const double focus[3])
{
    int hits = 0;
    for (int i = 1; i <= PROBES; i++) {
        double at[3];
        for (int k = 0; k < 3; k++)
            at[k] = focus[k] + (eye[k] - focus[k]) * i / PROBES;
        hits += groves_top(&scenery->groves, at[0], at[2], CROWN_RADIUS) > at[1];
    }
    return (double)hits / PROBES;
}

static void ease(double *value, double goal, double seconds, double rising_seconds)
{
    double lag = goal > *value ? rising_seconds : SETTLING_SECONDS;
    *value = seconds > 0 ? goal + (*value - goal) * exp(-seconds / lag) : goal;
}

static void stand_off(const ride *r, camera *c, const double focus[3], double turn)
{
    const gaze *g = &r->gazes[RIDE_CHASE];
    ffl_line_point head = line_at(r, 0), waist = line_at(r, -TRAIN_LENGTH / 2);
    double right[3], up[3], forward[3];
    face(c, head.x - waist.x, 0, head.z - waist.z);
    c->heading += turn;
    c->pitch = g->tilt;
    camera_axes(c, right, up, forward);
    for (int k = 0; k < 3; k++)
        c->position[k] = focus[k] - forward[k] * g->reach;
    /* Straight behind and low, it would be among the carriages. */
    double aside = fabs(sin(turn * RADIANS_PER_DEGREE)) * g->reach;
    if (fabs(turn) < 90)
        c->position[1] = fmax(c->position[1], focus[1] + 4 - 2 * fmax(aside - 3, 0));
}

/* It sinks last and rises first, so it clears the train and the cutting. */
static void swoop(const ride *r, double gap, double position[3], double focus[3])
{
    double open = glm_smooth((float)(gap / SWOOP_METRES)), eye[3], view[3];
    ffl_line_point behind = line_at(r, -TRAIN_LENGTH - TAIL_GAP), tail = line_at(r, 20 - TRAIN_LENGTH);
    beside(&behind, TAIL_ASIDE, TAIL_HEIGHT, eye);
    beside(&tail, 0, BODY_HEIGHT, view);
    for (int k = 0; k < 3; k++) {
        position[k] = eye[k] + (position[k] - eye[k]) * (k == 1 ? open : open * open);
        focus[k] = view[k] + (focus[k] - view[k]) * open;
    }
}

static void chase(ride *r, camera *c, const stage *scenery, double seconds)
{
    const gaze *g = &r->gazes[RIDE_CHASE];
    /* From close by the locomotive is the subject, and from afar the whole train. */
    ffl_line_point subject = line_at(r, -clamp(g->reach * 0.3, 6, TRAIN_LENGTH / 2));
    double focus[3];
    beside(&subject, 0, BODY_HEIGHT + g->reach * 0.04, focus);
    stand_off(r, c, focus, g->turn);
    /* In a wood, a camera that is behind the train swings in to look along the clearing. */
    ease(&r->tuck, fmin(3 * share_in_trees(scenery, c->position, focus), 1), seconds, TUCKING_SECONDS);
    stand_off(r, c, focus, g->turn * (1 - 0.85 * r->tuck * clamp(3 - fabs(g->turn) / 20, 0, 1)));
    ease(&r->lift, fmin(lift_to_see(scenery, c->position, focus), g->reach), seconds, LIFTING_SECONDS);
    c->position[1] += r->lift;

    double gap = gap_to_tunnel(r);
    swoop(r, gap, c->position, focus);
    double under = ground_at(scenery, c->position[0], c->position[2]) + CLEARANCE - c->position[1];
    c->position[1] += fmax(under, 0) * fmin(gap / TAIL_GAP, 1);
    look_at(c, focus);
}

/* A place that the train will pass in a few seconds, on its sunny side if the ground allows. */
static void choose_spot(ride *r, const stage *scenery, const float to_sun[3], double gone)
{
    double lead = clamp(fabs(r->state->speed) * 5, 28, 300);
    /* Within sight: short of the mouth of a tunnel that the train is heading into. */
    double mouth = ride_to_mouth(r, 0, 1, lead + 40);
    if (mouth < lead + 40)
        lead = ride_in_tunnel(r, 0) ? mouth + 45 : mouth > 70 ? mouth - 40 : lead;
    ffl_line_point p = line_at(r, lead);
    double side = to_sun[2] * p.heading_x - to_sun[0] * p.heading_z > 0 ? 1 : -1;
    double *spot = r->trackside.position;
    bool at_station = fabs(r->state->to_station[r->shown.backing] - lead) < TRAIN_LENGTH ||
                      r->state->to_station[!r->shown.backing] + lead < TRAIN_LENGTH;
    r->trackside.chosen = r->shown.cut = true;
    r->trackside.travelled = gone + lead;
    r->trackside.in_tunnel = p.structure == FFL_STRUCTURE_TUNNEL;
    if (r->trackside.in_tunnel)
        beside(&p, p.curvature > 0 ? 2.2 : -2.2, 1.6, spot);
    else if (at_station)
        beside(&p, 3 * side, 2.7, spot);
    else if (p.structure == FFL_STRUCTURE_BRIDGE)
        beside(&p, clamp(p.y - p.ground - p.water, 8, 26) * side, 5, spot);
    else
        beside(&p, 6.5 * side, 2.4, spot);
    bool hemmed_in = ground_at(scenery, spot[0], spot[2]) > p.y + 4 ||
                     groves_top(&scenery->groves, spot[0], spot[2], CROWN_RADIUS) > spot[1];
    if (hemmed_in && !r->trackside.in_tunnel && !at_station)
        beside(&p, 3.6 * side, 3, spot);
}

static void stand_by(ride *r, camera *c, const stage *scenery, const float to_sun[3], double seconds)
{
    double gone = r->shown.backing ? -r->state->travelled : r->state->travelled, focus[3];
    double past = gone - r->trackside.travelled;
    if (!r->trackside.chosen || seconds == 0 || past > TRAIN_LENGTH + 70 || past < -500)
        choose_spot(r, scenery, to_sun, gone);
    past = gone - r->trackside.travelled;
    memcpy(c->position, r->trackside.position, sizeof c->position);
    if (!r->trackside.in_tunnel)
        c->position[1] =
            fmax(c->position[1], ground_at(scenery, c->position[0], c->position[2]) + CLEARANCE);
    /* The eye follows the head in, rests on the carriages, and then turns after the tail. */
    double share = glm_smooth((float)clamp((past + 10) / (TRAIN_LENGTH + 20), 0, 1));
    ffl_line_point subject = line_at(r, -10 - (TRAIN_LENGTH - 20) * share);
    beside(&subject, 0, BODY_HEIGHT, focus);
    look_at(c, focus);
}

static void see_off(ride *r, const steering *steer)
{
    const gaze *from = &DEPARTURE_GAZE, *to = &usual_gazes[RIDE_CHASE];
    double share = glm_smooth((float)fmin(fabs(r->state->travelled) / DEPARTURE_METRES, 1));
    /* Near a tunnel the chase closes in behind, and from ahead it would pass through the train. */
    double clear = SWOOP_METRES + DEPARTURE_METRES / 2;
    if (r->state->travelled == 0 &&
        (gap_to_tunnel(r) < SWOOP_METRES - 1 || ride_to_mouth(r, 0, 1, clear) < clear))
        share = 1;
    r->gazes[RIDE_CHASE] = (gaze){from->turn + (to->turn - from->turn) * share,
                                  from->tilt + (to->tilt - from->tilt) * share,
                                  from->reach + (to->reach - from->reach) * share};
    bool is_taken_over =
        r->view == RIDE_CHASE && (steer->turn != 0 || steer->tilt != 0 || steer->wheel != 0);
    r->departing = share < 1 && !is_taken_over;
}

void ride_place_camera(ride *r, camera *c, const steering *steer, const stage *scenery,
                       const float to_sun[3], double seconds)
{
    if (r->departing)
        see_off(r, steer);
    gaze *g = &r->gazes[r->view];
    g->turn = remainder(g->turn + steer->turn, 360);
    g->tilt = clamp(g->tilt + steer->tilt, -85, r->view == RIDE_CAB ? 60 : 0);
    g->reach = clamp(g->reach * pow(WHEEL_FACTOR, -steer->wheel), NEAREST_CHASE, FARTHEST_CHASE);
    r->shown.cut = r->view != r->last_view;
    r->last_view = r->view;
    r->trackside.chosen &= r->view == RIDE_TRACKSIDE;
    if (r->view == RIDE_CAB)
        sit_in_cab(r, c);
    else if (r->view == RIDE_CHASE)
        chase(r, c, scenery, seconds);
    else
        stand_by(r, c, scenery, to_sun, seconds);
    /* The near plane and the shadows go by the altitude, and the train is what is nearest. */
    c->altitude = fmax(c->position[1] - line_at(r, 0).y, 1);
    c->mode = CAMERA_FLY;
    memset(c->velocity, 0, sizeof c->velocity);
}
