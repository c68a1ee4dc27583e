#include "rail/train_forces.h"

#include "base/scalar.h"

static const double GRAVITY = 9.81;

/* Resistance has the form of Davis's equation: a share of the weight for bearings and rolling, and air
 * on the nose and along the sides, in newtons at one metre a second. */
static const double ROLLING_SHARE = 0.0012, NOSE_DRAG = 2, DRAG_PER_METRE = 0.022;

/* Seconds for the motors and the brakes to go from nothing to full. */
static const double MOTOR_SECONDS = 1.5, BRAKE_SECONDS = 1;

/* The motors fade over this share of the top speed, so that the train settles there. */
static const double GOVERNED_SHARE = 0.005;

/* Cruise control closes the gap to its speed in about this time, and brakes no harder than a driver
 * with passengers would. */
static const double CRUISE_SECONDS = 2.5, CRUISE_BRAKING = 0.7;

static double resistance(const ffl_train_options *t, double speed)
{
    double drag = NOSE_DRAG + DRAG_PER_METRE * t->vehicles * t->vehicle_length;
    return ROLLING_SHARE * GRAVITY + drag * speed * speed / t->mass;
}

/* What full throttle gives, as an acceleration. `speed` is in the direction of the pull. */
static double full_traction(const ffl_train_options *t, double speed)
{
    double force = fabs(speed) * t->pull > t->power ? t->power / fabs(speed) : t->pull;
    return force / t->mass * ffl_clampd((1 - speed / t->top_speed) / GOVERNED_SHARE, 0, 1);
}

/* Cruise control knows the grade and the drag, so it holds its speed with no standing error. */
static void cruise(const ffl_motion *m, const ffl_train_options *t, const ffl_train_controls *c,
                   double grade, double *throttle, double *brake)
{
    double speed = m->speed * c->reverser;
    double needed = ffl_maxd((c->cruise - speed) / CRUISE_SECONDS, -CRUISE_BRAKING) +
                    GRAVITY * grade * c->reverser + resistance(t, speed);
    double most = full_traction(t, speed);
    *throttle = needed <= 0 ? 0 : needed < most ? needed / most : 1;
    *brake = ffl_clampd(-needed / t->braking, 0, 1);
    /* Brakes stop a train that is still going the other way sooner than motors do. */
    if (speed < -t->braking * BRAKE_SECONDS)
        *brake = 1, *throttle = 0;
}

static double approach(double from, double to, double most)
{
    return from + ffl_clampd(to - from, -most, most);
}

void ffl_motion_step(ffl_motion *m, const ffl_train_options *t, const ffl_train_controls *c,
                     double grade, double seconds)
{
    double throttle = c->throttle, brake = 0;
    if (c->cruise > 0 && c->reverser != 0)
        cruise(m, t, c, grade, &throttle, &brake);
    m->traction =
        approach(m->traction, c->brake > 0 ? 0 : throttle * c->reverser, seconds / MOTOR_SECONDS);
    m->brake = approach(m->brake, ffl_maxd(brake, c->brake), seconds / BRAKE_SECONDS);

    double pull = m->traction * full_traction(t, m->traction < 0 ? -m->speed : m->speed);
    double unopposed = m->speed + (pull - GRAVITY * grade) * seconds;
    /* Friction can stop the train and hold it, but never sends it the other way. */
    m->speed = approach(unopposed, 0, (m->brake * t->braking + resistance(t, m->speed)) * seconds);
}
