/* The viewer's stage, camera and train, as src/stage/scene.ts drives them. */
#include "showing.h"

#include "lending.h"

showing on_show;

/* Of the altitude, for each notch of the wheel. */
static const double DOLLY_SHARE = 0.3, LEAST_DOLLY_ALTITUDE = 6;
/* The train asks for more track when it has less than this ahead. */
static const double SHORT_OF_TRACK = 8000;

void give_camera(const camera *c)
{
    js_begin("cameras");
    js_array("position", JS_F64, c->position, 3);
    js_number("heading", c->heading);
    js_number("pitch", c->pitch);
    js_begin("bearings");
    js_number("mode", c->mode);
    js_number("altitude", c->altitude);
    js_number("radius", c->radius);
}

CALL(stage_create, int level, int software)
{
    if (on_show.settings.distance == 0) {
        on_show.settings = settings_for(&(cli_view){.distance = NAN, .texture_metres = NAN});
        ride_init(&on_show.ride);
    }
    return status_of(
        stage_create(&on_show.stage, &qualities[level], software, &(picture){0}, &js.error));
}

CALL(stage_destroy, void)
{
    stage_destroy(&on_show.stage);
    return FFL_OK;
}

/* `layer` is an ffl_layer, or NO_LAYER. A new one shows with the next world that is set. */
CALL(stage_look, double hour, double clouds, double haze, double field_of_view, int props, int layer,
     int view)
{
    settings *s = &on_show.settings;
    s->hour = hour, s->clouds = clouds, s->haze = haze, s->field_of_view = field_of_view;
    s->show[SHOW_BARE] = !props;
    s->layer = layer;
    on_show.ride.view = view;
    return FFL_OK;
}

/* Shows js.world, which is `unedited` with any edits. `afresh` keeps none of the old ground. */
CALL(stage_set_world, const ffl_world *unedited, int afresh)
{
    stage *s = &on_show.stage;
    if (afresh)
        stage_forget_world(s);
    s->unedited = unedited;
    on_show.settings.distance = distance_to_see(js.world);
    return status_of(stage_set_world(s, js.world, has_railway(js.recipe), recipe_is_carved(js.recipe),
                                     on_show.settings.layer, &js.error));
}

CALL(stage_clear, void)
{
    stage_forget_world(&on_show.stage);
    return FFL_OK;
}

CALL(stage_place_camera, double x, double y, double z, double heading, double pitch, int mode,
     double altitude, double radius)
{
    on_show.camera = (camera){(camera_mode)mode, {x, y, z}, heading, pitch, altitude, 1, {0}, radius};
    renderer_forget(&on_show.stage.renderer);
    return FFL_OK;
}

CALL(stage_set_mode, int mode)
{
    ride_end(&on_show.ride);
    camera_set_mode(&on_show.camera, (camera_mode)mode, on_show.stage.terrain.stream);
    return FFL_OK;
}

CALL(stage_board, const ffl_world *unedited, double leg, double distance)
{
    ride *r = &on_show.ride;
    const int view = r->view;
    ride_end(r);
    ride_init(r);
    r->view = r->last_view = view;
    r->aboard = r->chooses_cruise = true;
    r->departing = view == RIDE_CHASE;
    return status_of(ride_start(r, unedited, (int64_t)leg, distance, 0, &js.error));
}

/* Puts the train, if it has started, at the same place on the line of another world. */
CALL(stage_reboard, const ffl_world *unedited)
{
    ride *r = &on_show.ride;
    return status_of(!r->state || ride_start(r, unedited, r->state->leg, r->state->distance,
                                             r->state->speed, &js.error));
}

CALL(stage_change_cruise, int steps)
{
    ride_change_cruise(&on_show.ride, steps);
    return FFL_OK;
}

/* It is starved whenever it wants a leg that no worker has planned yet. */
CALL(stage_run_train, double seconds, double lever, double up)
{
    ride *r = &on_show.ride;
    ride_work_levers(r, &(steering){.forward = lever, .up = up}, seconds);
    ride_update(r, seconds, DO_NOT_WAIT, &js.error);
    const ffl_train_state *s = r->state;
    js_begin("trains");
    js_number("speed", fabs(s->speed) * KMH_PER_MPS);
    js_number("cruise", r->controls.cruise * KMH_PER_MPS);
    js_number("toStation", s->to_station[0]);
    js_begin("posts");
    js_number("leg", (double)s->leg);
    js_number("distance", s->distance);
    js_number("isPlaced", r->shown.state != NULL);
    js_number("needsTrack", !r->shown.state || s->laid[0] < SHORT_OF_TRACK);
    return FFL_OK;
}

/* The wheel carries a free camera along its view, and a slide carries it over the ground. `slide` is in
 * heights of the picture, right and forward. */
static void nudge(camera *c, steering *steer, const double slide[2])
{
    double right[3], up[3], forward[3];
    camera_axes(c, right, up, forward);
    const double altitude = fmax(c->altitude, LEAST_DOLLY_ALTITUDE);
    const double span = c->mode == CAMERA_ORBIT ? c->radius : altitude / fmax(-forward[1], 0.3);
    c->position[0] += (right[0] * slide[0] + right[2] * slide[1]) * span;
    c->position[2] += (right[2] * slide[0] - right[0] * slide[1]) * span;
    if (c->mode == CAMERA_ORBIT)
        return;
    for (int k = 0; k < 3; k++)
        if (k != 1 || c->mode == CAMERA_FLY)
            c->position[k] += forward[k] * steer->wheel * DOLLY_SHARE * altitude;
    steer->loading &= steer->wheel == 0 && slide[0] == 0 && slide[1] == 0;
    steer->wheel = 0;
}

/* `controls` are forward, right, up, turn, tilt, wheel, fast, and the two of a slide. */
CALL(stage_step, double seconds, const double *controls, int width, int height)
{
    showing *v = &on_show;
    const ffl_frame *ground = v->stage.terrain.frame;
    const double *c = controls;
    steering steer = {c[0], c[1], c[2], c[3], c[4], c[5], c[6] != 0, !ground || !ground->settled};
    float to_sun[3];
    daylight_sun(v->settings.hour, to_sun);
    v->clock += seconds;
    if (v->ride.aboard && v->ride.shown.state) {
        ride_place_camera(&v->ride, &v->camera, &steer, &v->stage, to_sun, fmax(seconds, 1e-6));
    } else if (!v->ride.aboard && ground) {
        nudge(&v->camera, &steer, controls + 7);
        camera_move(&v->camera, &steer, v->stage.terrain.stream,
                    ffl_world_get_info(ground->world)->sea_level, seconds);
    }
    v->stage.train = v->ride.shown;
    TRY(status_of(stage_update(&v->stage, &v->camera, &v->settings, width, height, seconds, DO_NOT_WAIT,
                               &js.error)));
    ground = v->stage.terrain.frame;
    give_camera(&v->camera);
    js_begin("grounds");
    js_number("key", short_key(ffl_world_get_info(ground->world)->key));
    js_number("reach", ground->reach / v->settings.distance);
    js_number("drawn", (double)ground->drawn_count);
    js_number("pending", (double)ground->pending);
    js_number("backlog", (double)stage_backlog(&v->stage));
    return FFL_OK;
}

/* `afresh` owes nothing to earlier frames, not even shadows. */
CALL(stage_draw, int width, int height, int afresh)
{
    showing *v = &on_show;
    v->stage.draws_every_pixel = true;
    if (afresh)
        renderer_forget(&v->stage.renderer);
    return status_of(stage_draw(&v->stage, &v->camera, &v->settings, v->clock, false,
                                &(target){.width = width, .height = height}, &js.error));
}

CALL(stage_pick, const double *origin, const double *direction)
{
    ffl_hit hit;
    if (ffl_stream_raycast(on_show.stage.terrain.stream, origin, direction, INFINITY, &hit)) {
        js_begin("hits");
        js_array("position", JS_F64, hit.position, 3);
    }
    return FFL_OK;
}

CALL(stage_heights, const double *places, size_t count)
{
    float *heights = js_scratch((double)count * sizeof *heights);
    if (!heights)
        return FFL_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++) {
        ffl_hit hit;
        ffl_stream_probe(on_show.stage.terrain.stream, places[2 * i], places[2 * i + 1], &hit);
        heights[i] = hit.found ? (float)hit.position[1] : NAN;
    }
    js_begin("samples");
    js_array("heights", JS_F32, heights, count);
    return FFL_OK;
}
