/* A leg is the same whatever was asked before, by however many threads, and with any cache. */
#include "rail/surveyor.h"

enum { LEGS = 3 };

#define GROUND "noise scale=4000 octaves=3 factor=70 offset=10"

typedef struct race {
    const ffl_world *world;
    uint64_t hashes[2 * LEGS];
} race;

static void hash_leg(void *user, size_t i)
{
    race *r = user;
    ffl_line *line = NULL;
    if (ffl_world_leg(r->world, LEGS - 1 - (int64_t)i / 2, &line, NULL, NULL) == FFL_OK)
        r->hashes[i] = hash_line(line);
    ffl_line_destroy(line);
}

static void order_threads_cache_and_earthworks_change_no_leg(void **state)
{
    (void)state;
    ffl_context_options options;
    ffl_context_options_init(&options, sizeof options);
    options.threads = 4;
    options.cache_bytes = 1 << 16;
    options.simd = "scalar";
    ffl_context *alone = new_context(1, NULL), *crowd;
    OK(ffl_context_create(&options, &crowd, &error));
    ffl_world *bare = new_world(alone, 9, GROUND);
    ffl_world *built = new_world(crowd, 9, "railway; " GROUND "; world railway=@1");
    race r = {.world = built};
    ffl_context_run(crowd, COUNT_OF(r.hashes), hash_leg, &r);
    ffl_world_destroy(built);
    ffl_context_destroy(crowd);
    ffl_line *lines[LEGS];
    for (int leg = 0; leg < LEGS; leg++)
        lines[leg] = new_leg(bare, leg);
    ffl_world_destroy(bare);
    ffl_context_destroy(alone);
    for (int i = 0; i < 2 * LEGS; i++)
        assert_true(r.hashes[i] == hash_line(lines[LEGS - 1 - i / 2]));
    for (int leg = 0; leg < LEGS; leg++)
        ffl_line_destroy(lines[leg]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_threads_cache_and_earthworks_change_no_leg)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
