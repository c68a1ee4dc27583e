/* A game's store of slow results: it saves work, and whatever it gives back changes no result. */
#include "support/support.h"

#include <pthread.h>

#define LAND "landmasses size=3000 height=300"

enum { MOST_ENTRIES = 512 };

typedef struct store {
    pthread_mutex_t lock;
    struct entry {
        char key[33];
        char *bytes;
        size_t size;
    } entries[MOST_ENTRIES];
    int count, puts;
    bool is_claimed_elsewhere;
} store;

static struct entry *find(store *s, const char *key)
{
    int i = 0;
    while (i < s->count && strcmp(s->entries[i].key, key) != 0)
        i++;
    return &s->entries[i];
}

static size_t get(void *user, const char *key, void *bytes, size_t capacity)
{
    store *s = user;
    pthread_mutex_lock(&s->lock);
    const struct entry *e = find(s, key);
    const size_t size = e->size;
    if (size && size <= capacity)
        memcpy(bytes, e->bytes, size);
    pthread_mutex_unlock(&s->lock);
    return size;
}

static void put(void *user, const char *key, const void *bytes, size_t size)
{
    store *s = user;
    pthread_mutex_lock(&s->lock);
    struct entry *e = find(s, key);
    if (size && s->count + 1 < MOST_ENTRIES) {
        s->count += !*e->key;
        s->puts++;
        memcpy(e->key, key, sizeof e->key);
        free(e->bytes);
        e->bytes = memcpy(allocate(size + 1, 1), bytes, e->size = size);
    }
    pthread_mutex_unlock(&s->lock);
}

static bool claim(void *user, const char *key)
{
    (void)key;
    return !((store *)user)->is_claimed_elsewhere;
}

static int open_store(void **state)
{
    store *s = *state = allocate(1, sizeof *s);
    return pthread_mutex_init(&s->lock, NULL);
}

static int close_store(void **state)
{
    store *s = *state;
    for (int i = 0; i < s->count; i++)
        free(s->entries[i].bytes);
    pthread_mutex_destroy(&s->lock);
    free(s);
    return 0;
}

/* `s` may be NULL. */
static ffl_context *context_on(store *s)
{
    ffl_context_options options;
    ffl_context *context;
    ffl_context_options_init(&options, sizeof options);
    options.threads = 2;
    options.store_get = s ? get : NULL;
    options.store_put = s ? put : NULL;
    options.store_claim = s ? claim : NULL;
    options.store_user = s;
    OK(ffl_context_create(&options, &context, &error));
    return context;
}

/* Takes over the recipe and its context. */
static uint64_t hash_of(ffl_context *context, ffl_recipe *recipe, double spacing)
{
    const ffl_layer layers[] = {FFL_LAYER_HEIGHT, FFL_LAYER_WATER, FFL_LAYER_FLOW};
    ffl_world *world;
    ffl_window window = {0, 0, 100, 100, spacing, spacing};
    uint64_t hash = 0;
    OK(ffl_world_create(recipe, &world, &error));
    OK(ffl_world_find_window(world, &window, NULL, &error));
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        float *values = sample_layer(world, window, layers[i]);
        hash = hash_bytes(hash, values, sizeof *values * 100 * 100);
        free(values);
    }
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return hash;
}

static uint64_t land(store *s, uint64_t seed, double spacing)
{
    ffl_context *context = context_on(s);
    return hash_of(context, new_recipe(context, seed, LAND "; world view_size=2000"), spacing);
}

static void a_second_context_makes_nothing_again(void **state)
{
    store *s = *state;
    const uint64_t plain = land(NULL, 1, 4);
    assert_int_equal(land(s, 1, 4), plain);
    const int puts = s->puts;
    assert_true(puts > 2);
    assert_int_equal(land(s, 1, 4), plain);
    assert_int_equal(s->puts, puts);
    /* Finer ground is made from the stored landmasses, with their rivers and lakes. */
    assert_int_equal(land(s, 1, 1), land(NULL, 1, 1));
    assert_int_equal(land(s, 2, 4), land(NULL, 2, 4));
}

static void damaged_and_swapped_entries_are_made_again(void **state)
{
    store *s = *state;
    const uint64_t plain = land(s, 1, 8);
    uint64_t dice = 1;
    for (int damage = 0; damage < 4; damage++) {
        for (struct entry *e = s->entries; e < s->entries + s->count; e++) {
            if (damage == 0)
                e->bytes[roll(&dice) % e->size] ^= (char)(1 << roll_int(&dice, 0, 7));
            e->size = damage == 1 ? roll(&dice) % e->size : e->size + (damage == 2);
        }
        for (int i = 1; damage == 3 && i < s->count; i++) {
            char key[33];
            memcpy(key, s->entries[i].key, sizeof key);
            memcpy(s->entries[i].key, s->entries[0].key, sizeof key);
            memcpy(s->entries[0].key, key, sizeof key);
        }
        s->puts = 0;
        assert_int_equal(land(s, 1, 8), plain);
        assert_int_equal(s->puts, s->count);
    }
}

static ffl_status read_part(void *user, const ffl_window *part, float *heights, ffl_error *error)
{
    (void)error;
    for (int i = 0; i < part->width * part->height; i++)
        heights[i] =
            ((float *)user)[(part->row + i / part->width) * 64 + part->column + i % part->width];
    return FFL_OK;
}

static uint64_t carved_hill(store *s, float summit, double pixel, bool in_parts)
{
    static float heights[64 * 64];
    for (int j = 0; j < 64; j++)
        for (int i = 0; i < 64; i++)
            heights[j * 64 + i] = 300 - 5 * hypotf((float)i - 32, (float)j - 32);
    heights[8 * 64 + 8] = summit;
    ffl_context *context = context_on(s);
    ffl_recipe *recipe = new_recipe(context, 1, "heightmap; carve source=@1");
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = raster.height = 64;
    raster.spacing_x = raster.spacing_z = pixel;
    raster.heights = in_parts ? NULL : heights;
    raster.read = read_part;
    raster.user = heights;
    OK(ffl_recipe_set_raster(recipe, 1, &raster, &error));
    return hash_of(context, recipe, 4);
}

static void a_heightmap_is_known_by_its_content_or_not_stored(void **state)
{
    store *s = *state;
    assert_int_equal(carved_hill(s, 200, 16, true), carved_hill(NULL, 200, 16, true));
    assert_int_equal(s->puts, 0);
    const uint64_t first = carved_hill(s, 200, 16, false);
    const int puts = s->puts;
    assert_true(puts > 0);
    assert_int_equal(carved_hill(s, 200, 16, false), first);
    assert_int_equal(s->puts, puts);
    assert_int_equal(carved_hill(s, 201, 16, false), carved_hill(NULL, 201, 16, false));
    assert_int_equal(carved_hill(s, 200, 17, false), carved_hill(NULL, 200, 17, false));
}

static bool cancel_soon(void *user, double done)
{
    (void)done;
    return atomic_fetch_add((atomic_int *)user, 1) < 2000;
}

static void waiting_for_another_process_can_be_cancelled(void **state)
{
    store *s = *state;
    s->is_claimed_elsewhere = true;
    ffl_context *context = context_on(s);
    ffl_world *world = new_world(context, 1, LAND);
    atomic_int reports = 0;
    REFUSED(
        FFL_ERROR_CANCELLED, "cancel",
        ffl_world_find_window(world, &(ffl_window){0}, &(ffl_monitor){cancel_soon, &reports}, &error));
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

#define WITH_STORE(test) cmocka_unit_test_setup_teardown(test, open_store, close_store)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_STORE(a_second_context_makes_nothing_again),
        WITH_STORE(damaged_and_swapped_entries_are_made_again),
        WITH_STORE(a_heightmap_is_known_by_its_content_or_not_stored),
        WITH_STORE(waiting_for_another_process_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
