#include "farfell/train.h"

#include "base/float_mode.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "rail/train_forces.h"
#include "rail/train_legs.h"
#include "world/world.h"

enum { STEPS_PER_SECOND = 64 };
static const double STEP = 1.0 / STEPS_PER_SECOND, LONGEST_UPDATE = 3600, RETRY_SECONDS = 1;

/* Metres of track wanted in the direction of travel, and the other way. The first is six minutes at top
 * speed, which leaves time to solve a landmass. */
static const double FAR_METRES = 30000, NEAR_METRES = 3000;
/* The train stops this far short of the end of its track. */
static const double BUFFER_METRES = 1;

struct ffl_train {
    ffl_context *context;
    ffl_train_options options;
    ffl_legs legs;
    bool placed; /* there is track under all of it */
    double rest; /* seconds until a leg that failed is tried again */

    /* As of the latest step. What is shown lies between the step before and that one. */
    ffl_post front;
    ffl_motion motion;
    double travelled, last_stride, last_speed;
    double unspent; /* seconds, less than a step */

    ffl_train_state state;
    ffl_vehicle vehicles[];
};

static const ffl_train_options DEFAULT_OPTIONS = {.size = sizeof(ffl_train_options),
                                                  .vehicles = 6,
                                                  .vehicle_length = 22,
                                                  .bogie_spacing = 15,
                                                  .mass = 300e3,
                                                  .power = 8e6,
                                                  .pull = 330e3,
                                                  .braking = 1.2,
                                                  .top_speed = 300 / 3.6};
static const ffl_train_controls DEFAULT_CONTROLS = {.size = sizeof(ffl_train_controls), .reverser = 1};

void ffl_train_options_init(ffl_train_options *options, size_t size)
{
    ffl_sized_init(options, size, &DEFAULT_OPTIONS, sizeof DEFAULT_OPTIONS);
}

void ffl_train_controls_init(ffl_train_controls *controls, size_t size)
{
    ffl_sized_init(controls, size, &DEFAULT_CONTROLS, sizeof DEFAULT_CONTROLS);
}

static ffl_status check_range(const char *name, double value, double low, double high, ffl_error *error)
{
    if (value >= low && value <= high)
        return FFL_OK;
    return FFL_FAIL(error, FFL_ERROR_ARGUMENT, name, "%s must be from %g to %g, not %g", name, low,
                    high, value);
}

#define CHECK(owner, field, low, high)                                                                 \
    FFL_TRY(check_range(#field, (double)(owner)->field, low, high, error))

static ffl_status check_options(const ffl_train_options *o, ffl_error *error)
{
    CHECK(o, vehicles, 1, 200);
    CHECK(o, vehicle_length, 1, 100);
    CHECK(o, bogie_spacing, 0.1, o->vehicle_length);
    CHECK(o, mass, 100, 1e9);
    CHECK(o, power, 0, 1e10);
    CHECK(o, pull, 0, 1e9);
    CHECK(o, braking, 0.01, 20);
    CHECK(o, top_speed, 0.1, 200);
    CHECK(o, leg, -1e15, 1e15);
    CHECK(o, distance, -1e7, 1e7);
    CHECK(o, speed, -200, 200);
    return FFL_OK;
}

static ffl_status check_controls(const ffl_train_controls *c, double seconds, ffl_error *error)
{
    CHECK(c, reverser, -1, 1);
    CHECK(c, throttle, 0, 1);
    CHECK(c, brake, 0, 1);
    CHECK(c, cruise, 0, 200);
    return check_range("seconds", seconds, 0, LONGEST_UPDATE, error);
}

static double length_of(const ffl_train *t)
{
    return t->options.vehicles * t->options.vehicle_length;
}

/* ---- What is shown */

static void normalise(double v[3])
{
    double length = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    for (int k = 0; k < 3; k++)
        v[k] /= length;
}

static void square_up(ffl_pose *pose)
{
    normalise(pose->forward);
    const double *f = pose->forward;
    double along = pose->up[0] * f[0] + pose->up[1] * f[1] + pose->up[2] * f[2];
    for (int k = 0; k < 3; k++)
        pose->up[k] -= along * f[k];
    normalise(pose->up);
}

/* Up is square to the plane of the rails, which rises by the grade ahead and the cant to the right. */
static ffl_pose pose_on(const ffl_line_point *p)
{
    ffl_pose pose = {{p->x, p->y, p->z},
                     {p->heading_x, p->grade, p->heading_z},
                     {-p->grade * p->heading_x + p->cant * p->heading_z, 1,
                      -p->grade * p->heading_z - p->cant * p->heading_x}};
    square_up(&pose);
    return pose;
}

static void pose_vehicle(const ffl_train *t, int index, ffl_vehicle *v)
{
    const ffl_train_options *o = &t->options;
    for (int b = 0; b < 2; b++) {
        ffl_line_point point = {0};
        ffl_train_look(t, (0.5 - b) * o->bogie_spacing - (index + 0.5) * o->vehicle_length, &point);
        v->bogies[b] = pose_on(&point);
    }
    for (int k = 0; k < 3; k++) {
        v->body.position[k] = (v->bogies[0].position[k] + v->bogies[1].position[k]) / 2;
        v->body.forward[k] = v->bogies[0].position[k] - v->bogies[1].position[k];
        v->body.up[k] = v->bogies[0].up[k] + v->bogies[1].up[k];
    }
    square_up(&v->body);
}

/* With its mass spread evenly, only the heights of a train's two ends count. */
static double grade_under(const ffl_train *t, ffl_post front)
{
    ffl_line_point head = {0}, tail = {0};
    ffl_legs_point(&t->legs, front, 0, &head);
    ffl_legs_point(&t->legs, front, -length_of(t), &tail);
    return (head.y - tail.y) / length_of(t);
}

static const ffl_train_state *describe(ffl_train *t)
{
    ffl_train_state *s = &t->state;
    double unshown = 1 - t->unspent / STEP;
    ffl_post front = ffl_legs_walk(&t->legs, t->front, -t->last_stride * unshown);
    s->leg = front.leg;
    s->distance = front.distance;
    s->travelled = t->travelled - t->last_stride * unshown;
    s->speed = t->motion.speed - (t->motion.speed - t->last_speed) * unshown;
    s->throttle = fabs(t->motion.traction);
    s->brake = t->motion.brake;
    if (!t->placed)
        return s;
    s->vehicle_count = (size_t)t->options.vehicles;
    s->grade = grade_under(t, front);
    for (int side = 0; side < 2; side++) {
        s->laid[side] = ffl_legs_room(&t->legs, front, side);
        s->to_station[side] = ffl_legs_to_station(&t->legs, front, side);
    }
    for (int i = 0; i < t->options.vehicles; i++)
        pose_vehicle(t, i, &t->vehicles[i]);
    return s;
}

bool ffl_train_look(const ffl_train *train, double ahead, ffl_line_point *point)
{
    FFL_IN_DEFAULT_MODE(bool, ffl_train_look(train, ahead, point));
    return train && point && train->placed &&
           ffl_legs_point(&train->legs, (ffl_post){train->state.leg, train->state.distance}, ahead,
                          point);
}

/* ---- Motion */

static ffl_leg_needs needs_of(const ffl_train *t, double ahead, double behind)
{
    return (ffl_leg_needs){{BUFFER_METRES, length_of(t) + BUFFER_METRES},
                           {ahead, length_of(t) + behind},
                           length_of(t) + FAR_METRES + NEAR_METRES};
}

static double free_run(const ffl_train *t, int side)
{
    return ffl_legs_room(&t->legs, t->front, side) - needs_of(t, 0, 0).least[side];
}

static void place(ffl_train *t)
{
    t->placed |= t->legs.count > 0 && free_run(t, FFL_AHEAD) >= 0 && free_run(t, FFL_BEHIND) >= 0;
}

/* Keeps the first failure in `status`. */
static void tend(ffl_train *t, const ffl_train_controls *c, ffl_status *status, ffl_error *error)
{
    if (t->rest > 0 || *status != FFL_OK)
        return;
    double way = t->motion.speed != 0 ? t->motion.speed : c->reverser;
    ffl_leg_needs needs =
        needs_of(t, way >= 0 ? FAR_METRES : NEAR_METRES, way < 0 ? FAR_METRES : NEAR_METRES);
    *status = ffl_legs_tend(&t->legs, &t->front, &needs, error);
    t->rest = *status == FFL_OK ? 0 : RETRY_SECONDS;
    place(t);
}

/* Whatever the forces do, the train never goes faster than it could brake from in the track it has. */
static void step(ffl_train *t, const ffl_train_controls *c)
{
    ffl_motion *m = &t->motion;
    t->last_speed = m->speed;
    ffl_motion_step(m, &t->options, c, grade_under(t, t->front), STEP);
    double stride = (t->last_speed + m->speed) / 2 * STEP;
    double run = ffl_maxd(free_run(t, stride < 0 ? FFL_BEHIND : FFL_AHEAD), 0);
    stride = ffl_clampd(stride, -run, run);
    double safe = sqrt(2 * t->options.braking * (run - fabs(stride)));
    if (fabs(m->speed) > safe) {
        m->speed = ffl_clampd(m->speed, -safe, safe);
        t->state.held = 1;
    }
    t->front = ffl_legs_walk(&t->legs, t->front, stride);
    t->travelled += stride;
    t->last_stride = stride;
}

ffl_status ffl_train_update(ffl_train *train, const ffl_train_controls *controls, double seconds,
                            const ffl_train_state **state, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_train_update(train, controls, seconds, state, error));
    FFL_NEED(train, error);
    FFL_NEED(state, error);
    *state = &train->state;
    FFL_NEED(controls, error);
    ffl_train_controls c = DEFAULT_CONTROLS;
    FFL_TRY(ffl_sized_read(&c, sizeof c, controls, "ffl_train_controls", error));
    FFL_TRY(check_controls(&c, seconds, error));

    ffl_status status = FFL_OK;
    train->rest = ffl_maxd(train->rest - seconds, 0);
    train->state.held = 0;
    tend(train, &c, &status, error);
    train->unspent += train->placed ? seconds : 0;
    for (int steps = 1; train->unspent >= STEP; steps++) {
        step(train, &c);
        train->unspent -= STEP;
        if (steps % STEPS_PER_SECOND == 0)
            tend(train, &c, &status, error);
    }
    describe(train);
    return status;
}

ffl_status ffl_train_finish(ffl_train *train, const ffl_monitor *monitor, const ffl_train_state **state,
                            ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_train_finish(train, monitor, state, error));
    FFL_NEED(train, error);
    FFL_NEED(state, error);
    ffl_leg_needs needs = needs_of(train, NEAR_METRES, NEAR_METRES);
    ffl_status status = ffl_legs_finish(&train->legs, &train->front, &needs, monitor, error);
    place(train);
    *state = describe(train);
    return status;
}

ffl_status ffl_train_create(const ffl_world *world, const ffl_train_options *options, ffl_train **train,
                            ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_train_create(world, options, train, error));
    FFL_NEED(train, error);
    *train = NULL;
    FFL_NEED(world, error);
    ffl_train_options o = DEFAULT_OPTIONS;
    if (options)
        FFL_TRY(ffl_sized_read(&o, sizeof o, options, "ffl_train_options", error));
    FFL_TRY(check_options(&o, error));
    ffl_train *t =
        ffl_alloc_zeroed(world->context, 1, sizeof *t + (size_t)o.vehicles * sizeof *t->vehicles);
    if (!t)
        return FFL_FAIL_MEMORY(error);
    ffl_status status = ffl_legs_open(&t->legs, world, error);
    if (status != FFL_OK) {
        ffl_free(world->context, t);
        return status;
    }
    t->context = world->context;
    t->options = o;
    t->front = (ffl_post){o.leg, o.distance};
    t->motion.speed = t->last_speed = o.speed;
    t->state = (ffl_train_state){.vehicles = t->vehicles, .to_station = {INFINITY, INFINITY}};
    describe(t);
    *train = t;
    return FFL_OK;
}

void ffl_train_destroy(ffl_train *train)
{
    if (!train)
        return;
    /* Closing may end the context, which the train's own memory needs. */
    ffl_legs legs = train->legs;
    ffl_free(train->context, train);
    ffl_legs_close(&legs);
}
