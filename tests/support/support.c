#include "support/support.h"

#include "support/float_mode.h"

#include <stdio.h>

const char *const SIMD_CAPS[SIMD_CAP_COUNT] = {"scalar", "sse2", "avx2", "avx512"};

void check_between(double actual, double low, double high, const char *what, const char *file, int line)
{
    if (!(actual >= low && actual <= high))
        fail_msg("%s:%d: %s is %.10g, not from %.10g to %.10g", file, line, what, actual, low, high);
}

static uint32_t mode_of_calls;

void call_in_float_mode(uint32_t mode)
{
    mode_of_calls = mode;
}

void begin_call(void)
{
    if (mode_of_calls)
        set_float_mode(mode_of_calls);
}

void end_call(const char *call)
{
    if (!mode_of_calls)
        return;
    uint32_t mode = get_float_mode();
    set_float_mode(0);
    if (mode != mode_of_calls)
        fail_msg("%s changed the floating-point mode", call);
}

ffl_context *new_context(int threads, const char *simd)
{
    ffl_context_options options;
    ffl_context_options_init(&options, sizeof options);
    options.threads = (uint32_t)threads;
    options.simd = simd;
    ffl_context *context;
    OK(ffl_context_create(&options, &context, &error));
    return context;
}

int share_context(void **state)
{
    *state = new_context(2, NULL);
    return 0;
}

int destroy_shared_context(void **state)
{
    ffl_context_destroy(*state);
    return 0;
}

static void set_param(ffl_recipe *recipe, ffl_node node, const char *name, char *value)
{
    char *end;
    double numbers[256] = {strtod(value, &end)};
    if (*value == '@') {
        OK(ffl_recipe_connect(recipe, node, name, (ffl_node)strtol(value + 1, NULL, 10), &error));
    } else if (*end == ',') {
        size_t count = 1;
        while (*end == ',' && end[1] && count < COUNT_OF(numbers))
            numbers[count++] = strtod(end + 1, &end);
        OK(ffl_recipe_set_list(recipe, node, name, numbers, count, &error));
    } else if (*end) {
        OK(ffl_recipe_set_text(recipe, node, name, value, &error));
    } else {
        OK(ffl_recipe_set_number(recipe, node, name, numbers[0], &error));
    }
}

void set_params(ffl_recipe *recipe, ffl_node node, const char *text)
{
    char name[64], value[1024];
    for (int used; sscanf(text, " %63[^=; ]=%1023[^; ]%n", name, value, &used) == 2; text += used)
        set_param(recipe, node, name, value);
    text += strspn(text, " ");
    assert_true(*text == '\0' || *text == ';');
}

ffl_node add_node(ffl_recipe *recipe, const char *text)
{
    char type[64];
    int used = 0;
    ffl_node node = FFL_ROOT;
    assert_int_equal(sscanf(text, " %63[^; ]%n", type, &used), 1);
    if (strcmp(type, "world") != 0)
        OK(ffl_recipe_add(recipe, type, &node, &error));
    set_params(recipe, node, text + used);
    return node;
}

ffl_recipe *new_recipe(ffl_context *context, uint64_t seed, const char *nodes)
{
    ffl_recipe *recipe;
    OK(ffl_recipe_create(context, &recipe, &error));
    ffl_recipe_set_seed(recipe, seed);
    for (const char *next = nodes; next; next = strchr(next, ';')) {
        next += *next == ';';
        ffl_node node = add_node(recipe, next);
        if (!ffl_recipe_get_type(recipe, node)->section)
            OK(ffl_recipe_connect(recipe, FFL_ROOT, "height", node, &error));
    }
    return recipe;
}

ffl_world *new_world(ffl_context *context, uint64_t seed, const char *nodes)
{
    ffl_recipe *recipe = new_recipe(context, seed, nodes);
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    return world;
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        abort();
    return memory;
}

void *sample_layer(const ffl_world *world, ffl_window window, ffl_layer layer)
{
    void *data = allocate((size_t)window.width * window.height, ffl_layer_get_info(layer)->bytes);
    OK(ffl_world_sample(world, &window, &(ffl_target){.layer = layer, .data = data}, 1, NULL, &error));
    return data;
}

float *sample_heights(const ffl_world *world, ffl_window window)
{
    return sample_layer(world, window, FFL_LAYER_HEIGHT);
}

ffl_window square_cells(int64_t column, int64_t row, int width, int height, double spacing)
{
    return (ffl_window){column, row, width, height, spacing, spacing};
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3u + 1;
    return hash;
}

uint64_t roll(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    uint64_t mixed = (*state ^ *state >> 32) * 0xD6E8FEB86659FD93u;
    return mixed ^ mixed >> 32;
}

int roll_int(uint64_t *state, int low, int high)
{
    return low + (int)(roll(state) % (uint64_t)(high - low + 1));
}

double roll_real(uint64_t *state, double low, double high)
{
    return low + (high - low) * ((double)(roll(state) >> 11) * 0x1p-53);
}

static void *allocate_on_ledger(void *user, size_t bytes)
{
    ledger *books = user;
    if (++books->calls == books->fail_at)
        return NULL;
    long live = atomic_fetch_add(&books->live_bytes, (long)bytes) + (long)bytes;
    long peak = atomic_load(&books->peak_bytes);
    while (live > peak && !atomic_compare_exchange_weak(&books->peak_bytes, &peak, live))
        continue;
    return malloc(bytes);
}

static void release_on_ledger(void *user, void *memory, size_t bytes)
{
    ((ledger *)user)->live_bytes -= (long)bytes;
    free(memory);
}

ffl_context_options options_with_ledger(ledger *books, int threads)
{
    ffl_context_options options;
    ffl_context_options_init(&options, sizeof options);
    options.threads = (uint32_t)threads;
    options.allocate = allocate_on_ledger;
    options.release = release_on_ledger;
    options.allocator_user = books;
    return options;
}
