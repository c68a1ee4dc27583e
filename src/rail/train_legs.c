#include "rail/train_legs.h"

#include "base/float_mode.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/thread.h"
#include "world/world.h"

#include <math.h>
#include <string.h>

/* Legs laid beyond the train on each side, however short a small map's are. */
enum { MOST_SPARE_LEGS = 16 };

typedef enum order { ORDER_NONE, ORDER_PLACED, ORDER_BEGUN, ORDER_DONE } order;

/* Plans one leg at a time. It outlives its train if a job of its has yet to start. */
typedef struct ffl_gang {
    ffl_async async;
    ffl_context *context;
    const ffl_world *world;
    atomic_bool closed;
    ffl_mutex lock; /* guards everything below */
    ffl_condition finished;
    bool posted;
    order order;
    int64_t leg;
    ffl_line *line;
    ffl_error error;
} gang;

ffl_status ffl_legs_open(ffl_legs *legs, const ffl_world *world, ffl_error *error)
{
    gang *g = FFL_ALLOC_ZEROED(world->context, gang, 1);
    if (!g)
        return FFL_FAIL_MEMORY(error);
    g->context = world->context;
    g->world = world;
    atomic_init(&g->closed, false);
    ffl_mutex_init(&g->lock);
    ffl_condition_init(&g->finished);
    ffl_world_retain(world);
    *legs = (ffl_legs){.gang = g};
    return FFL_OK;
}

static void free_gang(gang *g)
{
    ffl_condition_destroy(&g->finished);
    ffl_mutex_destroy(&g->lock);
    ffl_free(g->context, g);
}

void ffl_legs_close(ffl_legs *legs)
{
    gang *g = legs->gang;
    const ffl_world *world = g->world;
    while (legs->count > 0)
        ffl_line_destroy(legs->lines[--legs->count]);
    ffl_mutex_lock(&g->lock);
    atomic_store(&g->closed, true);
    while (g->order == ORDER_BEGUN)
        ffl_condition_wait(&g->finished, &g->lock);
    g->order = ORDER_NONE;
    ffl_line *unclaimed = g->line;
    bool last = !g->posted;
    ffl_mutex_unlock(&g->lock);
    ffl_line_destroy(unclaimed);
    if (last)
        free_gang(g);
    ffl_world_release(world);
}

/* With the lock held, which it lets go meanwhile. */
static void plan(gang *g, const ffl_monitor *monitor)
{
    if (g->order != ORDER_PLACED)
        return;
    g->order = ORDER_BEGUN;
    int64_t leg = g->leg;
    ffl_mutex_unlock(&g->lock);
    ffl_line *line = NULL;
    ffl_error error = {.node = FFL_NO_NODE};
    error.status = ffl_world_leg(g->world, leg, &line, monitor, &error);
    ffl_mutex_lock(&g->lock);
    g->line = error.status == FFL_OK ? line : NULL;
    g->error = error;
    g->order = ORDER_DONE;
    ffl_condition_wake_all(&g->finished);
}

static bool is_open(void *user, double done)
{
    (void)done;
    return !atomic_load(&((gang *)user)->closed);
}

static void take_turn(ffl_async *async)
{
    gang *g = (gang *)async;
    ffl_mutex_lock(&g->lock);
    plan(g, &(ffl_monitor){is_open, g});
    g->posted = false;
    bool last = g->order == ORDER_NONE && atomic_load(&g->closed);
    ffl_mutex_unlock(&g->lock);
    if (last)
        free_gang(g);
}

/* ---- Measuring */

static const ffl_line_info *info_of(const ffl_legs *legs, int64_t leg)
{
    return ffl_line_get_info(legs->lines[leg - legs->first]);
}

static int64_t last_leg(const ffl_legs *legs)
{
    return legs->first + legs->count - 1;
}

ffl_post ffl_legs_walk(const ffl_legs *legs, ffl_post post, double metres)
{
    post.distance += metres;
    while (legs->count > 0 && post.distance < 0 && post.leg > legs->first)
        post.distance += info_of(legs, --post.leg)->length;
    while (legs->count > 0 && post.leg < last_leg(legs) &&
           post.distance >= info_of(legs, post.leg)->length)
        post.distance -= info_of(legs, post.leg++)->length;
    return post;
}

bool ffl_legs_point(const ffl_legs *legs, ffl_post post, double metres, ffl_line_point *point)
{
    post = ffl_legs_walk(legs, post, metres);
    if (legs->count == 0 || !(post.distance >= 0 && post.distance <= info_of(legs, post.leg)->length))
        return false;
    ffl_line_at(legs->lines[post.leg - legs->first], post.distance, point);
    return true;
}

/* Sums leg by leg from `post` toward one side, to the first station if asked or else to the end. */
static double measure(const ffl_legs *legs, ffl_post post, int side, bool to_station)
{
    double metres = 0;
    if (legs->count > 0)
        metres = side == FFL_AHEAD ? -post.distance : post.distance - info_of(legs, post.leg)->length;
    for (int64_t leg = post.leg; leg >= legs->first && leg <= last_leg(legs);
         leg += side == FFL_AHEAD ? 1 : -1) {
        metres += info_of(legs, leg)->length;
        if (to_station && info_of(legs, leg)->platforms[side == FFL_AHEAD] > 0)
            return metres;
    }
    return to_station ? INFINITY : metres;
}

double ffl_legs_room(const ffl_legs *legs, ffl_post post, int side)
{
    return measure(legs, post, side, false);
}

double ffl_legs_to_station(const ffl_legs *legs, ffl_post post, int side)
{
    return measure(legs, post, side, true);
}

/* ---- Deciding */

static int64_t spare_legs(const ffl_legs *legs, ffl_post front, const ffl_leg_needs *needs, int side)
{
    return side == FFL_AHEAD ? last_leg(legs) - ffl_legs_walk(legs, front, needs->least[side]).leg
                             : ffl_legs_walk(legs, front, -needs->least[side]).leg - legs->first;
}

static void let_go(ffl_legs *legs, ffl_post front, const ffl_leg_needs *needs, int side)
{
    for (int64_t spare; legs->count > 1 && (spare = spare_legs(legs, front, needs, side)) > 0;) {
        int at = side == FFL_AHEAD ? legs->count - 1 : 0;
        double without = ffl_legs_room(legs, front, side) - info_of(legs, legs->first + at)->length;
        if (without < needs->kept && spare <= MOST_SPARE_LEGS)
            return;
        ffl_line_destroy(legs->lines[at]);
        legs->count--;
        if (side == FFL_BEHIND) {
            memmove((void *)legs->lines, (void *)(legs->lines + 1),
                    (size_t)legs->count * sizeof(ffl_line *));
            legs->first++;
        }
    }
}

/* The side with the least share of what it wants goes first. */
static bool choose(const ffl_legs *legs, ffl_post front, const ffl_leg_needs *needs, int64_t *leg)
{
    double least_share = 1;
    *leg = front.leg;
    for (int side = 0; side < 2 && legs->count > 0 && legs->count < FFL_MOST_LEGS; side++) {
        double share = (ffl_legs_room(legs, front, side) - needs->least[side]) /
                       (needs->wanted[side] - needs->least[side]);
        if (share < least_share && spare_legs(legs, front, needs, side) < MOST_SPARE_LEGS) {
            least_share = share;
            *leg = side == FFL_AHEAD ? last_leg(legs) + 1 : legs->first - 1;
        }
    }
    return legs->count == 0 || least_share < 1;
}

/* The leg's neighbour may have been let go while it was being planned. */
static void attach(ffl_legs *legs, int64_t leg, ffl_line *line)
{
    if (legs->count == 0 || leg == legs->first - 1) {
        memmove((void *)(legs->lines + 1), (void *)legs->lines,
                (size_t)legs->count++ * sizeof(ffl_line *));
        legs->lines[0] = line;
        legs->first = leg;
    } else if (leg == last_leg(legs) + 1) {
        legs->lines[legs->count++] = line;
    } else {
        ffl_line_destroy(line);
    }
}

/* With the lock held. */
static ffl_status collect(ffl_legs *legs, ffl_post *front, const ffl_leg_needs *needs, ffl_error *error)
{
    gang *g = legs->gang;
    ffl_status status = FFL_OK;
    if (g->order == ORDER_DONE) {
        status = (ffl_status)g->error.status;
        if (status == FFL_OK)
            attach(legs, g->leg, g->line);
        else if (error)
            *error = g->error;
        g->line = NULL;
        g->order = ORDER_NONE;
    }
    *front = ffl_legs_walk(legs, *front, 0);
    let_go(legs, *front, needs, FFL_AHEAD);
    let_go(legs, *front, needs, FFL_BEHIND);
    if (legs->count == FFL_MOST_LEGS &&
        ffl_legs_room(legs, *front, FFL_BEHIND) < needs->least[FFL_BEHIND])
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "vehicles",
                        "the train is far longer than this world's loop; use fewer vehicles");
    return status;
}

/* With the lock held. False if there is nothing to plan. */
static bool place_order(ffl_legs *legs, ffl_post front, const ffl_leg_needs *needs)
{
    gang *g = legs->gang;
    if (g->order == ORDER_NONE && choose(legs, front, needs, &g->leg))
        g->order = ORDER_PLACED;
    return g->order != ORDER_NONE;
}

ffl_status ffl_legs_tend(ffl_legs *legs, ffl_post *front, const ffl_leg_needs *needs, ffl_error *error)
{
    gang *g = legs->gang;
    ffl_mutex_lock(&g->lock);
    ffl_status status = collect(legs, front, needs, error);
    if (status == FFL_OK && place_order(legs, *front, needs) && !g->posted) {
        g->posted = true;
        g->async.run = take_turn;
        ffl_mutex_unlock(&g->lock);
        if (!ffl_pool_post(g->context, &g->async))
            take_turn(&g->async);
        ffl_mutex_lock(&g->lock);
        status = collect(legs, front, needs, error);
    }
    ffl_mutex_unlock(&g->lock);
    return status;
}

static bool may_wait(const gang *g, const ffl_monitor *monitor)
{
    bool go_on = true;
    if (monitor && monitor->report)
        FFL_CALL_HOST(ffl_host_float_mode(g->context), go_on = monitor->report(monitor->user, 0));
    return go_on;
}

ffl_status ffl_legs_finish(ffl_legs *legs, ffl_post *front, const ffl_leg_needs *needs,
                           const ffl_monitor *monitor, ffl_error *error)
{
    enum { POLL_MILLISECONDS = 20 };
    gang *g = legs->gang;
    ffl_status status;
    ffl_mutex_lock(&g->lock);
    while ((status = collect(legs, front, needs, error)) == FFL_OK &&
           place_order(legs, *front, needs)) {
        if (g->order == ORDER_PLACED) {
            plan(g, monitor);
        } else if (!may_wait(g, monitor)) {
            status = FFL_FAIL(error, FFL_ERROR_CANCELLED, "", "cancelled");
            break;
        } else {
            ffl_condition_wait_for(&g->finished, &g->lock, POLL_MILLISECONDS);
        }
    }
    ffl_mutex_unlock(&g->lock);
    return status;
}
