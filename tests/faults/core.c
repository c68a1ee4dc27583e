/* Fails each allocation, and cancels at each report, of the core's calls. At each such place the
 * process forks: the child meets the fault and the parent goes on, so one run serves for them all. */
#include "base/error.h"
#include "faults/core_calls.h"
#include "faults/sites.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RASTER_SIDE = 40, RETRY_EVERY = 16 };

static struct {
    const core_call *call;
    ffl_status fault; /* the one to inject, or FFL_OK */
    int faults;       /* so far */
    int failed_children;
    bool is_child;
    long live_bytes;
} trial;

/* cmocka's assertions would carry on with the tests in the child. */
static void child_needs(bool condition, const char *complaint)
{
    if (condition)
        return;
    fprintf(stderr, "%s, fault %d of status %d: %s\n", trial.call->name, trial.faults, trial.fault,
            complaint);
    _exit(1);
}

static bool strikes(ffl_status fault)
{
    if (trial.is_child || trial.fault != fault || !is_site_due())
        return false;
    trial.faults++;
    pid_t child = fork();
    int outcome = 0;
    trial.is_child = child == 0;
    if (!trial.is_child)
        trial.failed_children += waitpid(child, &outcome, 0) != child || outcome != 0;
    return trial.is_child;
}

static void *allocate_or_fail(void *user, size_t bytes)
{
    (void)user;
    if (strikes(FFL_ERROR_MEMORY))
        return NULL;
    trial.live_bytes += (long)bytes;
    return malloc(bytes);
}

static void release(void *user, void *memory, size_t bytes)
{
    (void)user;
    trial.live_bytes -= (long)bytes;
    free(memory);
}

static bool report_or_cancel(void *user, double done)
{
    (void)user, (void)done;
    child_needs(!trial.is_child || trial.fault != FFL_ERROR_CANCELLED, "it reported after a cancel");
    return !strikes(FFL_ERROR_CANCELLED);
}

static ffl_status read_slope_with_voids(void *user, const ffl_window *part, float *heights,
                                        ffl_error *error)
{
    (void)user, (void)error;
    for (int i = 0; i < part->width * part->height; i++) {
        int64_t x = part->column + i % part->width, z = part->row + i / part->width;
        int64_t metres = 9 + (x * x + 3 * z * z) % 700 / 100;
        heights[i] = x / 4 == 1 && z / 4 == 1 ? NAN : (float)metres;
    }
    return FFL_OK;
}

static ffl_status compile(const ffl_recipe *recipe, ffl_world **world, ffl_error *error)
{
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = raster.height = RASTER_SIDE;
    raster.spacing_x = raster.spacing_z = trial.call->cell;
    raster.read = read_slope_with_voids;
    raster.low = 0, raster.high = 20;
    ffl_recipe *copy;
    FFL_TRY(ffl_recipe_copy(recipe, &copy, error));
    ffl_status status = strcmp(ffl_recipe_get_type(copy, 1)->name, "heightmap") == 0
                            ? ffl_recipe_set_raster(copy, 1, &raster, error)
                            : FFL_OK;
    if (status == FFL_OK)
        status = ffl_world_create(copy, world, error);
    ffl_recipe_destroy(copy);
    return status;
}

/* From a new context to its end. Only the parent returns, with the hash of what the call gave. */
static uint64_t live_once(ffl_status fault, uint64_t expected)
{
    ffl_context_options options;
    ffl_context_options_init(&options, sizeof options);
    options.threads = 1;
    options.allocate = allocate_or_fail;
    options.release = release;
    ffl_context *context;
    trial.fault = FFL_OK;
    OK(ffl_context_create(&options, &context, &error));
    ffl_recipe *recipe = new_recipe(context, 11, trial.call->nodes);

    trial.fault = fault;
    ffl_world *world = NULL;
    ffl_error error = {0};
    ffl_status status = compile(recipe, &world, &error);
    attempt first = {world, square_cells(-4, -4, 20, 18, trial.call->spacing),
                     &(ffl_monitor){report_or_cancel, NULL}, &error, 0};
    attempt retry = {world, first.window, NULL, &error, 0};
    if (status == FFL_OK)
        status = trial.call->run(&first);
    if (trial.is_child && (status != FFL_OK || fault == FFL_ERROR_CANCELLED))
        child_needs(status == fault && error.status == (int32_t)fault && *error.message,
                    status == FFL_OK ? "it succeeded" : error.message);
    else if (trial.is_child)
        child_needs(first.hash == expected, "it succeeded with another result");
    else if (status != FFL_OK)
        fail_msg("%s: %s", trial.call->name, error.message);
    if (trial.is_child && world && trial.faults % RETRY_EVERY == RETRY_EVERY / 2)
        child_needs(trial.call->run(&retry) == FFL_OK && retry.hash == expected, "a retry went wrong");

    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    child_needs(trial.live_bytes == 0, "it leaked");
    if (trial.is_child)
        _exit(0);
    return first.hash;
}

static void each_fault_is_an_error_that_leaves_no_leak_and_no_harm(void **state)
{
    (void)state;
    forget_sites();
    for (trial.call = CORE_CALLS; trial.call->name; trial.call++) {
        uint64_t expected = live_once(FFL_OK, 0);
        assert_int_not_equal(expected, 0);
        trial.faults = 0;
        live_once(FFL_ERROR_MEMORY, expected);
        int allocations = trial.faults;
        live_once(FFL_ERROR_CANCELLED, expected);
        print_message("%s: %d allocations, %d reports\n", trial.call->name, allocations,
                      trial.faults - allocations);
        assert_true(allocations > 0);
    }
    assert_int_equal(trial.failed_children, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_an_error_that_leaves_no_leak_and_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
