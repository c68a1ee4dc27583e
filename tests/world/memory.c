/* A world's whole life on the caller's allocator. */
#include "support/support.h"

#include "base/error.h"

enum { WIDTH = 170, HEIGHT = 6, COUNT = WIDTH * HEIGHT, MOST_LAYERS = 32, MOST_BYTES = 16 };

static ffl_status tilt(void *user, const double *x, const double *z, size_t count, double spacing,
                       float *values, ffl_error *error)
{
    (void)error;
    (void)user, (void)spacing;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)((x[i] + z[i]) / 9);
    return FFL_OK;
}

static ffl_status fill_recipe(ffl_recipe *r, ffl_error *error)
{
    static const char *const TYPES[] = {"noise", "callback", "warp", "noise", "add", "curve"};
    ffl_node node;
    for (int i = 0; i < 12; i++) /* enough for the list of nodes to grow */
        FFL_TRY(ffl_recipe_add(r, TYPES[i % COUNT_OF(TYPES)], &node, error));
    ffl_sampler sampler;
    ffl_sampler_init(&sampler, sizeof sampler);
    sampler.sample = tilt;
    sampler.low = -1, sampler.high = 1;
    FFL_TRY(ffl_recipe_set_sampler(r, 2, &sampler, error));
    FFL_TRY(ffl_recipe_set_text(r, 1, "name", "hills", error));
    FFL_TRY(ffl_recipe_set_number(r, 1, "period", 900, error));
    FFL_TRY(ffl_recipe_set_number(r, 4, "dimensions", 3, error));
    FFL_TRY(ffl_recipe_set_list(r, 6, "points", (double[]){-2, -50, 2, 90}, 4, error));
    FFL_TRY(ffl_recipe_connect(r, 3, "source", 1, error));
    FFL_TRY(ffl_recipe_connect(r, 3, "x", 2, error));
    FFL_TRY(ffl_recipe_connect(r, 5, "a", 3, error));
    FFL_TRY(ffl_recipe_connect(r, 5, "b", 4, error));
    FFL_TRY(ffl_recipe_connect(r, 6, "source", 5, error));
    return ffl_recipe_connect(r, FFL_ROOT, "height", 6, error);
}

typedef struct results {
    float layers[MOST_LAYERS][COUNT * MOST_BYTES / sizeof(float)], normals[COUNT][3], point;
    uint32_t colours[COUNT], indices[6 * COUNT];
    ffl_hit hits[2];
} results;

static ffl_status use(const ffl_world *world, int64_t column, results *out, ffl_error *error)
{
    ffl_window window = square_cells(column, 0, WIDTH, HEIGHT, 2);
    ffl_target targets[MOST_LAYERS];
    int count = 0;
    for (; ffl_layer_get_info(count); count++)
        targets[count] = (ffl_target){.layer = count, .data = out->layers[count]};
    FFL_TRY(ffl_world_sample(world, &window, targets, count, NULL, error));
    FFL_TRY(ffl_world_sample(world, &window, targets, 1, NULL, error));
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.normals.data = out->normals, mesh.colours.data = out->colours, mesh.indices = out->indices;
    FFL_TRY(ffl_mesh_grid(world, &window, &mesh, NULL, error));
    const double at[3] = {(double)column, 200, 5}, down[3] = {1, -4, 1};
    const ffl_lattice lattice = {2, 2, 0, 0};
    FFL_TRY(ffl_world_points(world, at, at + 1, at + 2, 1, 2, &out->point, error));
    FFL_TRY(ffl_world_probe(world, &lattice, at[0], at[2], &out->hits[0], error));
    return ffl_world_raycast(world, &lattice, at, down, 999, &out->hits[1], error);
}

typedef struct life {
    ffl_context *context;
    ffl_recipe *recipe, *copy;
    ffl_world *world;
} life;

static ffl_status begin(life *l, ledger *books, int threads, ffl_error *error)
{
    ffl_context_options options = options_with_ledger(books, threads);
    FFL_TRY(ffl_context_create(&options, &l->context, error));
    FFL_TRY(ffl_recipe_create(l->context, &l->recipe, error));
    FFL_TRY(fill_recipe(l->recipe, error));
    FFL_TRY(ffl_recipe_copy(l->recipe, &l->copy, error));
    return ffl_world_create(l->copy, &l->world, error);
}

static void end(life *l, ledger *books)
{
    ffl_context_destroy(l->context);
    ffl_recipe_destroy(l->recipe);
    ffl_recipe_destroy(l->copy);
    ffl_world_destroy(l->world);
    assert_int_equal(atomic_load(&books->live_bytes), 0);
}

static void any_allocation_may_fail_with_no_leak_and_no_harm_to_a_retry(void **state)
{
    (void)state;
    static results expected, actual;
    for (int threads = 1; threads <= 3; threads += 2) {
        long failures = 0;
        for (long n = 0; failures + 1 >= n; n++) {
            ledger books = {.fail_at = n};
            life l = {0};
            ffl_error error = {0};
            results *out = n ? &actual : &expected;
            ffl_status status = begin(&l, &books, threads, &error);
            status = status == FFL_OK ? use(l.world, 0, out, &error) : status;
            bool failed = n && atomic_load(&books.calls) >= n;
            assert_int_equal(status, failed ? FFL_ERROR_MEMORY : FFL_OK);
            assert_int_equal(error.status, status);
            failures += failed;
            if (l.world) {
                atomic_store(&books.fail_at, 0);
                assert_int_equal(use(l.world, 0, out, NULL), FFL_OK);
                assert_memory_equal(out, &expected, sizeof expected);
            }
            end(&l, &books);
        }
        assert_true(failures > 40);
    }
}

static void a_warm_world_allocates_nothing(void **state)
{
    (void)state;
    static results out;
    ledger books = {0};
    life l = {0};
    OK(begin(&l, &books, 1, &error));
    long calls = 0;
    for (int visit = 0; visit < 2; visit++) {
        calls = atomic_load(&books.calls);
        for (int64_t place = 0; place < 5; place++)
            OK(use(l.world, place * -777777, &out, &error));
    }
    /* Colours cache the climate around them, but noise has nothing to cache, even on new ground. */
    for (int64_t place = 1; place < 20; place++)
        free(
            sample_layer(l.world, square_cells(place * 777777, 0, WIDTH, HEIGHT, 2), FFL_LAYER_NORMAL));
    assert_int_equal(atomic_load(&books.calls), calls);
    end(&l, &books);
}

static void memory_follows_the_threads_and_not_the_window(void **state)
{
    (void)state;
    enum { SIDE = 1500, THREADS = 3 };
    ledger books = {0};
    ffl_context_options options = options_with_ledger(&books, THREADS);
    life l = {0};
    OK(ffl_context_create(&options, &l.context, &error));
    l.world = new_world(l.context, 0, "noise octaves=1");
    free(sample_layer(l.world, square_cells(0, 0, SIDE, SIDE, 1), FFL_LAYER_HILLSHADE));
    assert_between(atomic_load(&books.peak_bytes), 0, THREADS * 2.2e6);
    end(&l, &books);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail_with_no_leak_and_no_harm_to_a_retry),
        cmocka_unit_test(a_warm_world_allocates_nothing),
        cmocka_unit_test(memory_follows_the_threads_and_not_the_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
