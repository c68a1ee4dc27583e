#include "harness.h"

#include <time.h>

enum { MOST_SURVEYED = 64 };

double patience = 1;
static ffl_context *shared_context;

static void finish(void)
{
    ffl_context_destroy(shared_context);
    leave_scratch_folder(NULL);
}

static void start(void)
{
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    setenv("FARFELL_GDAL_MODULE", "./none", 1); /* GDAL has fuzzers of its own */
    assert_int_equal(enter_scratch_folder(NULL), 0);
    ffl_context_options options;
    ffl_context_options_init(&options, sizeof options);
    options.threads = 1;
    options.cache_bytes = 32 << 20;
    OK(ffl_context_create(&options, &shared_context, &error));
    atexit(finish);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!shared_context)
        start();
    try_input(shared_context, (input){data, size});
    return 0;
}

uint64_t take_bits(input *bytes, int count)
{
    uint64_t bits = 0;
    for (int shift = 0; shift < count && bytes->left; shift += 8, bytes->left--)
        bits |= (uint64_t)*bytes->at++ << shift;
    return bits;
}

int take_int(input *bytes, int low, int high)
{
    return low + (int)(take_bits(bytes, high - low < 256 ? 8 : 32) % (uint64_t)(high - low + 1));
}

double take_real(input *bytes, double low, double high)
{
    return fmin(low + (high - low) * ((double)take_bits(bytes, 16) / UINT16_MAX), high);
}

double take_double(input *bytes)
{
    uint64_t bits = take_bits(bytes, 64);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

char *take_text(input *bytes, char end)
{
    const uint8_t *found = memchr(bytes->at, end, bytes->left);
    size_t length = found ? (size_t)(found - bytes->at) : bytes->left;
    char *text = memcpy(allocate(length + 1, 1), bytes->at, length);
    bytes->at += length + (found != NULL);
    bytes->left -= length + (found != NULL);
    return text;
}

static bool is_in_time(void *user, double done)
{
    assert_between(done, 0, 1);
    return (double)clock() / CLOCKS_PER_SEC < *(double *)user;
}

const ffl_monitor *hurried(double seconds)
{
    static double deadline;
    static const ffl_monitor monitor = {is_in_time, &deadline};
    deadline = (double)clock() / CLOCKS_PER_SEC + seconds * patience;
    return &monitor;
}

bool succeeded(ffl_status status, const ffl_error *error)
{
    if (status == FFL_OK)
        return true;
    assert_int_equal(error->status, status);
    assert_true(*error->message);
    for (const char *at = error->message; *at; at++)
        assert_true((unsigned char)*at >= ' ');
    if (status == FFL_ERROR_MEMORY)
        fail_msg("a small input ran out of memory: %s", error->message);
    return false;
}

uint64_t survey(const ffl_world *world, ffl_window window, double seconds)
{
    float heights[MOST_SURVEYED], slopes[MOST_SURVEYED], water[MOST_SURVEYED];
    uint8_t voids[MOST_SURVEYED];
    size_t count = (size_t)window.width * (size_t)window.height;
    assert_between(count, 1, MOST_SURVEYED);
    const ffl_target targets[] = {{FFL_LAYER_HEIGHT, .data = heights},
                                  {FFL_LAYER_SLOPE, .data = slopes},
                                  {FFL_LAYER_WATER, .data = water},
                                  {FFL_LAYER_NODATA, .data = voids}};
    ffl_error error = {0};
    if (!succeeded(
            ffl_world_sample(world, &window, targets, COUNT_OF(targets), hurried(seconds), &error),
            &error))
        return 0;
    const ffl_world_info *info = ffl_world_get_info(world);
    for (size_t i = 0; i < count; i++) {
        assert_between(heights[i], info->low, info->high);
        assert_between(slopes[i], 0, 90);
        assert_between(water[i], 0, 1e10);
    }
    return hash_bytes(1, heights, count * sizeof *heights);
}
