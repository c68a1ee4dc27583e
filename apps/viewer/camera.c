#include "camera.h"

#include <math.h>

const char *const camera_mode_names[] = {"fly", "walk", "orbit", NULL};

static const double FLYING_CLEARANCE = 1;
static const double WALK_SPEED = 3, FAST_FACTOR = 5, JUMP_SPEED = 5, GRAVITY = 9.81;
/* Flight crosses about its own height each second, so the picture flows alike at any altitude. */
static const double LOWEST_FLIGHT_SPEED = 20, FLIGHT_SPEED_PER_METRE = 0.9;
static const double EASING_SECONDS = 0.15;
static const double WHEEL_FACTOR = 1.25;
static const double MAX_PITCH = 90, MAX_HEIGHT = 1e6, MAX_ORBIT_REACH = 1e6;

void camera_axes(const camera *c, double right[3], double up[3], double forward[3])
{
    double heading = c->heading * RADIANS_PER_DEGREE, pitch = c->pitch * RADIANS_PER_DEGREE;
    double east = sin(heading), south = -cos(heading);
    right[0] = -south, right[1] = 0, right[2] = east;
    up[0] = -east * sin(pitch), up[1] = cos(pitch), up[2] = -south * sin(pitch);
    forward[0] = east * cos(pitch), forward[1] = sin(pitch), forward[2] = south * cos(pitch);
}

void camera_set_mode(camera *c, camera_mode mode, const ffl_stream *ground)
{
    double right[3], up[3], forward[3];
    ffl_hit hit;
    camera_axes(c, right, up, forward);
    if (mode == CAMERA_ORBIT)
        c->radius = ffl_stream_raycast(ground, c->position, forward, MAX_ORBIT_REACH, &hit)
                        ? hit.distance
                        : 3 * c->altitude;
    if (mode == CAMERA_WALK)
        c->position[1] -= c->altitude - EYE_HEIGHT;
    c->mode = mode;
    c->velocity[0] = c->velocity[1] = c->velocity[2] = 0;
}

double camera_measure_altitude(camera *c, const ffl_stream *ground, double sea_level)
{
    ffl_hit hit;
    bool found = ffl_stream_probe(ground, c->position[0], c->position[2], &hit);
    double floor = found ? fmax(hit.position[1], sea_level) : c->position[1] - c->altitude;
    c->altitude = c->position[1] - floor;
    return floor;
}

static void look(camera *c, double turn, double tilt)
{
    c->heading = fmod(fmod(c->heading + turn, 360) + 360, 360);
    c->pitch = fmax(-MAX_PITCH, fmin(MAX_PITCH, c->pitch + tilt));
}

static void fly(camera *c, const steering *steer, double seconds)
{
    double right[3], up[3], forward[3];
    look(c, steer->turn, steer->tilt);
    camera_axes(c, right, up, forward);
    c->pace = fmax(0.02, fmin(50, c->pace * pow(WHEEL_FACTOR, steer->wheel)));
    double speed = (LOWEST_FLIGHT_SPEED + FLIGHT_SPEED_PER_METRE * fmax(c->altitude, 0)) * c->pace *
                   (steer->fast ? FAST_FACTOR : 1);
    for (int k = 0; k < 3; k++) {
        double wish = forward[k] * steer->forward + right[k] * steer->right + (k == 1 ? steer->up : 0);
        c->velocity[k] += (wish * speed - c->velocity[k]) * (1 - exp(-seconds / EASING_SECONDS));
        c->position[k] += c->velocity[k] * seconds;
    }
}

static void slide(camera *c, const steering *steer, double metres)
{
    double heading = c->heading * RADIANS_PER_DEGREE;
    metres *= (steer->fast ? FAST_FACTOR : 1) / fmax(1, hypot(steer->forward, steer->right));
    c->position[0] += (sin(heading) * steer->forward + cos(heading) * steer->right) * metres;
    c->position[2] += (sin(heading) * steer->right - cos(heading) * steer->forward) * metres;
}

static void walk(camera *c, const steering *steer, const ffl_stream *ground, double sea_level,
                 double seconds)
{
    bool standing = c->velocity[1] == 0;
    look(c, steer->turn, steer->tilt);
    slide(c, steer, WALK_SPEED * seconds);
    double eye = camera_measure_altitude(c, ground, sea_level) + EYE_HEIGHT;
    if (standing && steer->up > 0)
        c->velocity[1] = JUMP_SPEED;
    else if (standing)
        c->position[1] = eye;
    if (c->velocity[1] != 0) {
        c->position[1] += c->velocity[1] * seconds;
        c->velocity[1] = c->position[1] < eye ? 0 : c->velocity[1] - GRAVITY * seconds;
    }
}

static void orbit(camera *c, const steering *steer, double seconds)
{
    double right[3], up[3], forward[3], centre[3];
    slide(c, steer, c->radius * 0.5 * seconds);
    camera_axes(c, right, up, forward);
    for (int k = 0; k < 3; k++)
        centre[k] = c->position[k] + forward[k] * c->radius;
    look(c, steer->turn, steer->tilt);
    c->radius *= pow(WHEEL_FACTOR, 4 * steer->up * seconds - steer->wheel);
    c->radius = fmax(FLYING_CLEARANCE, fmin(MAX_ORBIT_REACH, c->radius));
    camera_axes(c, right, up, forward);
    for (int k = 0; k < 3; k++)
        c->position[k] = centre[k] - forward[k] * c->radius;
}

void camera_move(camera *c, const steering *steer, const ffl_stream *ground, double sea_level,
                 double seconds)
{
    if (c->mode == CAMERA_FLY)
        fly(c, steer, seconds);
    else if (c->mode == CAMERA_WALK)
        walk(c, steer, ground, sea_level, seconds);
    else
        orbit(c, steer, seconds);
    double floor = camera_measure_altitude(c, ground, sea_level);
    double lowest = floor + (c->mode == CAMERA_WALK ? EYE_HEIGHT : FLYING_CLEARANCE);
    bool steered = steer->forward != 0 || steer->right != 0 || steer->up != 0 || steer->wheel != 0;
    if (steer->loading && !steered && c->mode == CAMERA_FLY &&
        hypot(c->velocity[0], c->velocity[2]) < 1)
        return;
    c->position[1] = fmax(lowest, fmin(floor + MAX_HEIGHT, c->position[1]));
    c->altitude = c->position[1] - floor;
}
