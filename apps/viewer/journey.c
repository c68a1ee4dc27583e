#include "journey.h"

/* A train that has been left runs on until it is this far from the camera. */
static const double OUT_OF_SIGHT = 6000;

static bool start(app *a, int64_t leg, double distance, double speed, ffl_error *error)
{
    a->ridden_world = a->document.world_number;
    return ride_start(&a->ride, a->document.world, leg, distance, speed, error);
}

static void place_camera(app *a, const steering *steer, double seconds)
{
    float to_sun[3];
    daylight_sun(a->settings.hour, to_sun);
    if (a->ride.aboard && a->ride.shown.state)
        ride_place_camera(&a->ride, &a->camera, steer, &a->stage, to_sun, seconds);
}

void journey_settle_camera(app *a)
{
    place_camera(a, &(steering){0}, 0);
}

bool journey_open(app *a, ffl_error *error)
{
    const cli_view *o = &a->request->view;
    ride *r = &a->ride;
    ride_init(r);
    if (!o->train)
        return true;
    int named = o->camera.named;
    r->aboard = named >= CLI_FIRST_RIDE_CAMERA || (named < 0 && isnan(o->camera.pose[0]));
    r->view = named >= CLI_FIRST_RIDE_CAMERA ? named - CLI_FIRST_RIDE_CAMERA : RIDE_CHASE;
    r->departing = r->view == RIDE_CHASE && isnan(o->at) && isnan(o->look[0]);
    gaze *g = &r->gazes[r->view];
    *g = (gaze){or_else(o->look[0], g->turn), or_else(o->look[1], g->tilt),
                or_else(o->look[2], g->reach)};
    double speed = or_else(o->speed, 0) / KMH_PER_MPS;
    r->chooses_cruise = isnan(o->speed);
    r->controls.reverser = speed < 0 ? -1 : 1;
    r->controls.cruise = fabs(speed);
    r->controls.brake = o->speed == 0;
    a->show_panel = !r->aboard;
    if (!start(a, (int64_t)or_else(o->leg, 0), or_else(o->at, stopping_place()), speed, error) ||
        !ride_update(r, 0, WAIT_FOR_ALL, error))
        return false;
    journey_settle_camera(a);
    return true;
}

void journey_close(app *a)
{
    boarding_stop(&a->boarding);
    ride_end(&a->ride);
}

void journey_step_off(app *a)
{
    boarding_stop(&a->boarding);
    a->ride.aboard = false;
}

static void give_up(app *a, const ffl_error *error)
{
    journey_close(a);
    app_notify(a, true, "%s", error->message);
}

static void look_for_track(app *a)
{
    ffl_error error;
    if (!document_lend_railway(&a->document)) {
        app_notify(a, true, "%s", a->document.problem.message);
        a->document.problem.status = FFL_OK;
    } else if (!boarding_start(&a->boarding, a->document.shown, a->camera.position[0],
                               a->camera.position[2], &error)) {
        give_up(a, &error);
    }
}

void journey_toggle(app *a)
{
    if (a->ride.aboard || a->boarding.thread)
        journey_step_off(a);
    else if (a->ride.train)
        a->ride.aboard = true;
    else
        look_for_track(a);
}

static void board(app *a)
{
    ride *r = &a->ride;
    ffl_error error = a->boarding.error;
    if (error.status != FFL_OK ||
        !start(a, a->boarding.found.leg, a->boarding.found.distance, 0, &error)) {
        give_up(a, &error);
    } else {
        ffl_train_controls_init(&r->controls, sizeof r->controls);
        r->aboard = r->chooses_cruise = true;
        a->show_panel = false;
    }
}

static bool is_out_of_sight(const app *a)
{
    const ffl_train_state *s = a->ride.shown.state;
    const double *eye = a->camera.position;
    return s && !a->ride.aboard &&
           hypot(s->vehicles->body.position[0] - eye[0], s->vehicles->body.position[2] - eye[2]) >
               OUT_OF_SIGHT;
}

void journey_run(app *a, const steering *steer, double seconds)
{
    ride *r = &a->ride;
    ffl_error error;
    if (boarding_collect(&a->boarding))
        board(a);
    if (is_out_of_sight(a))
        ride_end(r);
    if (r->aboard)
        ride_work_levers(r, steer, seconds);
    bool stale = r->state && a->ridden_world != a->document.world_number;
    if (stale && !start(a, r->state->leg, r->state->distance, r->state->speed, &error))
        give_up(a, &error);
    if (!ride_update(r, seconds, DO_NOT_WAIT, &error)) {
        if (r->shown.state)
            app_notify(a, true, "%s", error.message);
        else
            give_up(a, &error);
    }
    place_camera(a, steer, fmax(seconds, 1e-6));
}
