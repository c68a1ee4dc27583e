/* The class FarfellTrainMotion: the library's train, which the node FarfellTrain shows. */
#include "world.h"

#include <farfell/train.h>
#include <math.h>

typedef struct train_handle {
    ffl_train *train;
} train_handle;

static variant open_train(void *self, const variant *arguments)
{
    train_handle *handle = self;
    const variant *given = &arguments[2];
    ffl_train_options options;
    ffl_train_options_init(&options, sizeof options);
    options.leg = to_int(&arguments[1]);
    options.distance = get_float(given, "distance", 0);
    options.speed = get_float(given, "speed", 0);
    options.vehicles = (int32_t)fmin(fmax(get_float(given, "vehicles", options.vehicles), 0), 1e6);
    options.bogie_spacing /= options.vehicle_length;
    options.vehicle_length = get_float(given, "vehicle_length", options.vehicle_length);
    options.bogie_spacing *= options.vehicle_length;
    ffl_error error;
    const world_handle *world = world_of(&arguments[0], &error);
    ffl_train_destroy(handle->train);
    handle->train = NULL;
    return outcome(world ? ffl_train_create(world->world, &options, &handle->train, &error)
                         : FFL_ERROR_ARGUMENT,
                   &error);
}

/* Its -Z is forward. Godot keeps a basis by rows. */
static variant of_pose(const ffl_pose *pose, const double origin[3])
{
    const double *forward = pose->forward, *up = pose->up;
    float transform[4][3];
    for (int k = 0; k < 3; k++) {
        int a = (k + 1) % 3, b = (k + 2) % 3;
        transform[k][0] = (float)(forward[a] * up[b] - forward[b] * up[a]);
        transform[k][1] = (float)up[k];
        transform[k][2] = (float)-forward[k];
        transform[3][k] = (float)(pose->position[k] - origin[k]);
    }
    return of_type(TYPE(TRANSFORM3D), transform);
}

static variant update(void *self, const variant *arguments)
{
    const double origin[] = {to_float(&arguments[1]), to_float(&arguments[2]), to_float(&arguments[3])};
    ffl_train_controls controls;
    ffl_train_controls_init(&controls, sizeof controls);
    double cruise = get_float(&arguments[4], "cruise", 0);
    controls.reverser = cruise < 0 ? -1 : 1;
    controls.cruise = fabs(cruise);
    controls.brake = cruise == 0;
    ffl_error error;
    const ffl_train_state *state = NULL;
    ffl_status status = ffl_train_update(((train_handle *)self)->train, &controls,
                                         to_float(&arguments[0]), &state, &error);
    variant answer = of_empty(TYPE(DICTIONARY)), poses = of_empty(TYPE(ARRAY));
    for (size_t i = 0; state && i < state->vehicle_count; i++)
        push(&poses, of_pose(&state->vehicles[i].body, origin));
    put(&answer, "failure", outcome(status, &error));
    put(&answer, "poses", poses);
    if (state) {
        put(&answer, "leg", of_int(state->leg));
        put(&answer, "distance", of_float(state->distance));
        put(&answer, "speed", of_float(state->speed));
    }
    return answer;
}

static void destroy(void *self)
{
    ffl_train_destroy(((train_handle *)self)->train);
}

static const method methods[] = {
    {"String open(FarfellWorld world, int leg, Dictionary options)", open_train},
    {"Dictionary update(float seconds, float x, float y, float z, Dictionary controls)", update},
    {0}};

const class_table train_class = {"FarfellTrainMotion", sizeof(train_handle), destroy, {methods}};
