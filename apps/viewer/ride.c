#include "ride.h"

#include "render/track_squares.h"

#include <string.h>

static const double LEVER_SECONDS = 1.5, CRUISE_STEP = 10 / KMH_PER_MPS;
/* The usual cruise, unless curves would then push sideways by more than this acceleration. */
static const double USUAL_CRUISE = 130 / KMH_PER_MPS, SIDEWAYS = 4.5;
/* No daylight is left this far into a tunnel. */
static const double DARK_METRES = 80;
/* Ground is loaded at points this far apart along the line: the next one, and one far ahead, whose
 * landmasses then have minutes to be solved. */
static const double AHEAD_STRIDES[2] = {200, 4000};

void ride_init(ride *r)
{
    *r = (ride){0};
    ffl_train_controls_init(&r->controls, sizeof r->controls);
    memcpy(r->gazes, usual_gazes, sizeof r->gazes);
}

bool ride_start(ride *r, const ffl_world *world, int64_t leg, double distance, double speed,
                ffl_error *error)
{
    ffl_train_options options;
    ffl_train_options_init(&options, sizeof options);
    options.vehicles = TRAIN_VEHICLES;
    options.vehicle_length = VEHICLE_LENGTH;
    options.bogie_spacing = BOGIE_SPACING;
    options.top_speed = TOP_KMH / KMH_PER_MPS;
    options.leg = leg;
    options.distance = distance;
    options.speed = speed;
    ffl_train *train;
    if (ffl_train_create(world, &options, &train, error) != FFL_OK)
        return false;
    ffl_train_destroy(r->train);
    r->train = train;
    r->state = r->shown.state = NULL;
    r->trackside.chosen = false;
    return true;
}

void ride_end(ride *r)
{
    ffl_train_destroy(r->train);
    r->train = NULL;
    r->state = NULL;
    r->shown = (shown_train){0};
    r->aboard = false;
}

/* The driver takes over from the levers' present places, so nothing jerks. */
static void end_cruise(ride *r)
{
    if (r->controls.cruise > 0 && r->state)
        r->controls.throttle = r->state->throttle;
    r->controls.cruise = 0;
    r->chooses_cruise = false;
}

void ride_work_levers(ride *r, const steering *steer, double seconds)
{
    ffl_train_controls *c = &r->controls;
    if (steer->forward == 0 && steer->up <= 0)
        return;
    end_cruise(r);
    double before = c->throttle - c->brake, after = before + steer->forward * seconds / LEVER_SECONDS;
    after = steer->up > 0 ? -1 : fmax(-1, fmin(1, after));
    c->throttle = fmax(after, 0);
    c->brake = fmax(-after, 0);
}

void ride_change_cruise(ride *r, int steps)
{
    ffl_train_controls *c = &r->controls;
    double now = c->cruise > 0 || !r->state ? c->cruise : fabs(r->state->speed);
    c->cruise = fmax(CRUISE_STEP,
                     fmin(TOP_KMH / KMH_PER_MPS, (round(now / CRUISE_STEP) + steps) * CRUISE_STEP));
    c->brake = 0;
    r->chooses_cruise = false;
}

void ride_toggle_cruise(ride *r)
{
    if (r->controls.cruise > 0)
        end_cruise(r);
    else
        ride_change_cruise(r, 0);
}

bool ride_look(const ride *r, double ahead, ffl_line_point *point)
{
    return ffl_train_look(r->train, r->shown.backing ? -TRAIN_VEHICLES * VEHICLE_LENGTH - ahead : ahead,
                          point);
}

bool ride_in_tunnel(const ride *r, double ahead)
{
    ffl_line_point point;
    return ride_look(r, ahead, &point) && point.structure == FFL_STRUCTURE_TUNNEL;
}

double ride_to_mouth(const ride *r, double ahead, double way, double limit)
{
    enum { STRIDE = 8, HALVINGS = 12 };
    bool inside = ride_in_tunnel(r, ahead);
    for (int far = STRIDE; far < limit + STRIDE; far += STRIDE) {
        if (ride_in_tunnel(r, ahead + way * far) == inside)
            continue;
        double near = far - STRIDE;
        for (int i = 1; i <= HALVINGS; i++)
            near += ride_in_tunnel(r, ahead + way * (near + ldexp(STRIDE, -i))) == inside
                        ? ldexp(STRIDE, -i)
                        : 0;
        return fmin(near, limit);
    }
    return limit;
}

static void choose_cruise(ride *r)
{
    enum { STRIDE = 10, REACH = 3000 };
    double speed = USUAL_CRUISE;
    ffl_line_point point;
    for (int ahead = 0; ahead < REACH && ride_look(r, ahead, &point); ahead += STRIDE)
        speed = fmin(speed, sqrt(SIDEWAYS / (fabs(point.curvature) + 1e-9)));
    r->controls.cruise = speed;
    ride_change_cruise(r, 0);
}

static void show(ride *r)
{
    shown_train *s = &r->shown;
    *s = (shown_train){.backing = r->controls.reverser < 0,
                       .from_cab = r->aboard && r->view == RIDE_CAB,
                       .cruise = r->controls.cruise};
    if (r->state->vehicle_count == 0)
        return;
    s->state = r->state;
    for (int i = 0; i <= TRAIN_VEHICLES; i++) {
        double at = -VEHICLE_LENGTH * (s->backing ? TRAIN_VEHICLES - i : i);
        if (ride_in_tunnel(r, at))
            s->enclosure[i] = enclosure_at(
                fmin(ride_to_mouth(r, at, 1, DARK_METRES), ride_to_mouth(r, at, -1, DARK_METRES)));
    }
    double gone = s->backing ? -r->state->travelled : r->state->travelled;
    for (int i = 0; i < 2 && r->aboard; i++) {
        ffl_line_point p;
        if (ride_look(r, (floor(gone / AHEAD_STRIDES[i]) + 2) * AHEAD_STRIDES[i] - gone, &p))
            s->ahead[s->ahead_count++] = (ffl_area){p.x - 1, p.z - 1, p.x + 1, p.z + 1};
    }
}

bool ride_update(ride *r, double seconds, patience wait, ffl_error *error)
{
    if (!r->train)
        return true;
    ffl_status status = wait == WAIT_FOR_ALL
                            ? ffl_train_finish(r->train, NULL, &r->state, error)
                            : ffl_train_update(r->train, &r->controls, seconds, &r->state, error);
    if (r->chooses_cruise && r->state->vehicle_count > 0)
        choose_cruise(r);
    show(r);
    return status == FFL_OK;
}
