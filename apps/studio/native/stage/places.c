/* What a land worker finds for the camera and the train, in js.world. */
#include "footing.h"
#include "showing.h"
#include "station.h"
#include "viewpoint.h"

static const double LOOKING_DOWN = -32;
/* Metres of track to lay. A train wants 3 km behind it before it takes any more ahead. */
static const double TRACK_BEHIND = 3400, TRACK_AHEAD = 12000;

/* The usual one if `kind` is negative. */
CALL(land_find_viewpoint, int kind, double hour)
{
    ffl_window w = {0};
    TRY(ffl_world_find_window(js.world, &w, &js.monitor, &js.error));
    const ffl_area region = {(double)w.column * w.spacing_x, (double)w.row * w.spacing_z,
                             (double)(w.column + w.width - 1) * w.spacing_x,
                             (double)(w.row + w.height - 1) * w.spacing_z};
    const viewpoint usual =
        ffl_world_get_info(js.world)->extent.width ? VIEWPOINT_ORBIT : VIEWPOINT_AIR;
    camera found = {.pace = 1};
    float to_sun[3];
    daylight_sun(hour, to_sun);
    TRY(status_of(viewpoint_find(&found, kind < 0 ? usual : (viewpoint)kind, js.world, &region, to_sun,
                                 &js.error)));
    give_camera(&found);
    return FFL_OK;
}

CALL(land_look_at, double x, double z, double width, double heading)
{
    camera c = {.heading = heading, .pitch = LOOKING_DOWN};
    double right[3], up[3], forward[3], middle = 0, beneath = 0;
    camera_axes(&c, right, up, forward);
    c.position[0] = x - forward[0] * width;
    c.position[2] = z - forward[2] * width;
    TRY(status_of(surface_height(js.world, x, z, &middle, &js.error) &&
                  surface_height(js.world, c.position[0], c.position[2], &beneath, &js.error)));
    c.position[1] = fmax(middle - forward[1] * width, beneath + width / 4);
    c.pitch = atan2(middle - c.position[1], hypot(forward[0], forward[2]) * width) / RADIANS_PER_DEGREE;
    c.altitude = c.position[1] - beneath;
    give_camera(&c);
    return FFL_OK;
}

CALL(land_find_station, double x, double z)
{
    stop found;
    TRY(station_find(js.world, x, z, &found, &js.monitor, &js.error));
    js_begin("stops");
    js_number("leg", (double)found.leg);
    js_number("distance", found.distance);
    const double above = 20;
    give_camera(&(camera){.position = {found.point.x, found.point.y + above, found.point.z},
                          .altitude = above});
    return FFL_OK;
}

static ffl_status lay_leg(int64_t leg, double *length)
{
    ffl_line *line;
    TRY(ffl_world_leg(js.world, leg, &line, &js.monitor, &js.error));
    *length = ffl_line_get_info(line)->length;
    ffl_line_destroy(line);
    return FFL_OK;
}

/* Plans the legs round a train, which finds them in the store. */
CALL(land_lay_track, double leg, double distance)
{
    double length, ahead, behind = distance;
    TRY(lay_leg((int64_t)leg, &length));
    ahead = length - distance;
    for (int64_t first = (int64_t)leg, last = first; behind < TRACK_BEHIND || ahead < TRACK_AHEAD;) {
        const bool is_back = behind / TRACK_BEHIND < fmin(1, ahead / TRACK_AHEAD + 0.05);
        TRY(lay_leg(is_back ? --first : ++last, &length));
        *(is_back ? &behind : &ahead) += length;
    }
    return FFL_OK;
}
