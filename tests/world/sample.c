/* Layers, windows, targets and progress. */
#include "support/support.h"

static const char *const LAND =
    "noise scale=70 octaves=5 factor=90; warp source=@1 distance=9 scale=40; "
    "world sea_level=-4";

static void layers_follow_from_the_heights(void **state)
{
    enum { W = 171, H = 165 };
    const double degree = acos(-1) / 180;
    ffl_world *world = new_world(*state, 1, LAND);
    ffl_window window = {-80, -70, W, H, 0.7, 1.9};
    float *rimmed = sample_heights(world, (ffl_window){-81, -71, W + 2, H + 2, 0.7, 1.9});
    float *normal = sample_layer(world, window, FFL_LAYER_NORMAL);
    float *slope = sample_layer(world, window, FFL_LAYER_SLOPE);
    float *water = sample_layer(world, window, FFL_LAYER_WATER);
    float *flow = sample_layer(world, window, FFL_LAYER_FLOW);
    uint8_t *shade = sample_layer(world, window, FFL_LAYER_HILLSHADE);
    int steep = 0, wet = 0;
    for (int i = 0; i < W * H; i++) {
        const float *h = rimmed + (i / W + 1) * (W + 2) + i % W + 1;
        double east = ((double)h[1] - h[-1]) / 1.4, south = ((double)h[W + 2] - h[-W - 2]) / 3.8;
        double tilt = atan(hypot(east, south)), facing = atan2(-east, south); /* clockwise from north */
        assert_near(slope[i], tilt / degree, 1e-4);
        assert_near(normal[3 * i], sin(tilt) * sin(facing), 1e-6);
        assert_near(normal[3 * i + 1], cos(tilt), 1e-6);
        assert_near(normal[3 * i + 2], -sin(tilt) * cos(facing), 1e-6);
        double light = sin(45 * degree) * (cos(tilt) + sin(tilt) * cos(facing - 315 * degree));
        assert_near(shade[i], 255 * fmax(light, 0), 0.501);
        assert_near(water[i], fmax(-4 - *h, 0), 1e-5);
        assert_near(flow[i], 0, 0);
        steep += slope[i] > 45;
        wet += water[i] > 0;
    }
    assert_between(steep, 0.1 * W * H, 0.9 * W * H);
    assert_between(wet, 0.1 * W * H, 0.9 * W * H);
    free(rimmed), free(normal), free(slope), free(water), free(flow), free(shade);
    ffl_world_destroy(world);
}

enum { MOST_LAYERS = 32, GUARD = 0xA5 };

/* Samples every layer of `part` at once, into padded rows, and compares with `wholes`. */
static void check_part(const ffl_world *world, ffl_window whole, uint8_t *const *wholes, int layers,
                       ffl_window part)
{
    ffl_target targets[MOST_LAYERS];
    for (int l = 0; l < layers; l++) {
        size_t stride = (size_t)(part.width + 20) * ffl_layer_get_info(l)->bytes;
        targets[l] = (ffl_target){
            l, 0, memset(allocate(stride, part.height), GUARD, stride * part.height), stride};
    }
    OK(ffl_world_sample(world, &part, targets, layers, NULL, &error));
    OK(ffl_world_sample(world, &part, targets, part.width % 2, NULL,
                        &error)); /* heights have a fast path */
    for (int l = 0; l < layers; l++) {
        size_t bytes = ffl_layer_get_info(l)->bytes;
        for (int j = 0; j < part.height; j++) {
            const uint8_t *row = (uint8_t *)targets[l].data + j * targets[l].row_stride;
            size_t first = (part.row - whole.row + j) * whole.width + part.column - whole.column;
            assert_memory_equal(row, wholes[l] + first * bytes, part.width * bytes);
            for (size_t i = part.width * bytes; i < targets[l].row_stride; i++)
                assert_int_equal(row[i], GUARD);
        }
        free(targets[l].data);
    }
}

static void any_part_of_a_window_has_its_bytes_and_writes_no_others(void **state)
{
    enum { W = 300, H = 170 };
    static const double SPACINGS[] = {0.1, 0.3, 8};
    uint64_t dice = 3;
    for (int n = 0; n < 6; n++) {
        ffl_world *world = new_world(*state, 2, n % 2 ? LAND : "noise factor=99");
        ffl_window whole = square_cells(n < 4 ? -150 : 10000000000, -85, W, H, SPACINGS[n % 3]);
        uint8_t *wholes[MOST_LAYERS];
        int layers = 0;
        for (; ffl_layer_get_info(layers); layers++)
            wholes[layers] = sample_layer(world, whole, layers);
        for (int p = 0; p < 8; p++) {
            ffl_window part = whole;
            part.width = roll_int(&dice, 1, p < 3 ? 3 : W),
            part.height = roll_int(&dice, 1, p % 2 ? 3 : H);
            part.column += roll_int(&dice, 0, W - part.width),
                part.row += roll_int(&dice, 0, H - part.height);
            check_part(world, whole, wholes, layers, part);
        }
        while (layers--)
            free(wholes[layers]);
        ffl_world_destroy(world);
    }
}

static void many_points_equal_their_grid(void **state)
{
    enum { W = 5, H = 1300, COUNT = W * H };
    ffl_world *world = new_world(*state, 2, "noise scale=9 octaves=3");
    float *grid = sample_heights(world, square_cells(0, 0, W, H, 0.3));
    float *points = allocate(COUNT, sizeof *points);
    double *x = allocate(COUNT, sizeof *x), *z = allocate(COUNT, sizeof *z);
    for (int j = 0; j < H; j++)
        for (int i = 0; i < W; i++)
            x[j * W + i] = i * 0.3, z[j * W + i] = j * 0.3;
    OK(ffl_world_points(world, x, NULL, z, COUNT, 0.3, points, &error));
    assert_memory_equal(points, grid, COUNT * sizeof *grid);
    z[5000] = NAN;
    REFUSED(FFL_ERROR_ARGUMENT, "z[5000]",
            ffl_world_points(world, x, NULL, z, COUNT, 1, points, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "spacing", ffl_world_points(world, x, NULL, z, 1, 0, points, &error));
    free(grid), free(points), free(x), free(z);
    ffl_world_destroy(world);
}

static void impossible_windows_and_targets_are_refused(void **state)
{
    static const struct {
        ffl_window window;
        ffl_status status;
        const char *words;
    } CASES[] = {
        {{0, 0, 0, 1, 1, 1}, FFL_ERROR_ARGUMENT, "width"},
        {{0, 0, 1, -1, 1, 1}, FFL_ERROR_ARGUMENT, "height"},
        {{0, 0, FFL_MAX_SIDE + 1, 1, 1, 1}, FFL_ERROR_LIMIT, "1048576"},
        {{0, 0, 1, 1, 0, 1}, FFL_ERROR_ARGUMENT, "spacing"},
        {{0, 0, 1, 1, 1, NAN}, FFL_ERROR_ARGUMENT, "spacing"},
        {{2000000000000, 0, 2, 1, 1, 1}, FFL_ERROR_LIMIT, "2e+12"},
        {{0, INT64_MIN, 1, 1, 1, 1}, FFL_ERROR_LIMIT, "2e+12"},
        {{INT64_C(1) << 53, 0, 1, 1, 1e-4, 1}, FFL_ERROR_LIMIT, "too fine"},
    };
    ffl_world *world = new_world(*state, 0, "noise");
    float data[8];
    ffl_target target = {.data = data};
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        REFUSED(CASES[i].status, CASES[i].words,
                ffl_world_sample(world, &CASES[i].window, &target, 1, NULL, &error));
    ffl_window edge = square_cells(1999999999999, -2000000000000, 2, 2, 1);
    OK(ffl_world_sample(world, &edge, &target, 1, NULL, &error));
    const ffl_target bad[] = {{-1, 0, data, 0}, {0, 0, NULL, 0}, {0, 0, data, 4}, {0, 0, data, 9}};
    const char *const words[] = {"no layer -1", "NULL", "takes 8", "multiples of 4"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        REFUSED(FFL_ERROR_ARGUMENT, words[i], ffl_world_sample(world, &edge, &bad[i], 1, NULL, &error));
    ffl_world_destroy(world);
}

typedef struct watch {
    double last, stop_at;
    bool went_back;
} watch;

static bool follow(void *user, double done)
{
    watch *w = user;
    w->went_back |= !(done >= w->last && done <= 1);
    w->last = done;
    return done < w->stop_at;
}

static void progress_only_rises_and_a_call_can_be_cancelled(void **state)
{
    (void)state;
    ffl_context *context = new_context(1, NULL);
    ffl_world *world = new_world(context, 0, "radial");
    ffl_window window = square_cells(0, 0, 128 * 20, 8, 1);
    ffl_target target = {.data = allocate(128 * 20 * 8, sizeof(float))};
    watch whole = {.stop_at = 2}, half = {.stop_at = 0.5};
    OK(ffl_world_sample(world, &window, &target, 1, &(ffl_monitor){follow, &whole}, &error));
    REFUSED(FFL_ERROR_CANCELLED, "cancelled",
            ffl_world_sample(world, &window, &target, 1, &(ffl_monitor){follow, &half}, &error));
    assert_between(whole.last, 0.9, 1);
    assert_between(half.last, 0.5, 0.6);
    assert_false(whole.went_back || half.went_back);
    free(target.data);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

typedef struct crowd {
    const ffl_world *world;
    uint64_t hashes[12];
} crowd;

static void sample_in_crowd(void *user, size_t i)
{
    crowd *c = user;
    float heights[300 * 20];
    ffl_window window = square_cells(0, 0, 300, 20, 1);
    if (ffl_world_sample(c->world, &window, &(ffl_target){.data = heights}, 1, NULL, NULL) == FFL_OK)
        c->hashes[i] = hash_bytes(0, heights, sizeof heights);
}

static void many_callers_can_share_a_world(void **state)
{
    ffl_world *world = new_world(*state, 0, LAND);
    ffl_context *callers = new_context(4, NULL);
    crowd alone = {.world = world}, together = {.world = world};
    sample_in_crowd(&alone, 0);
    ffl_context_run(callers, COUNT_OF(together.hashes), sample_in_crowd, &together);
    for (size_t i = 0; i < COUNT_OF(together.hashes); i++)
        assert_true(together.hashes[i] && together.hashes[i] == alone.hashes[0]);
    ffl_context_destroy(callers);
    ffl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_follow_from_the_heights),
        cmocka_unit_test(any_part_of_a_window_has_its_bytes_and_writes_no_others),
        cmocka_unit_test(many_points_equal_their_grid),
        cmocka_unit_test(impossible_windows_and_targets_are_refused),
        cmocka_unit_test(progress_only_rises_and_a_call_can_be_cancelled),
        cmocka_unit_test(many_callers_can_share_a_world),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
