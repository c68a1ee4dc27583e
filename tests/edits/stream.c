/* A stream shows edits and moved features quickly, and remakes only the chunks that they reach. */
#include "chunks/game.h"
#include "digging.h"
#include "farfell/features.h"

static void start(game *g, const ffl_world *world)
{
    g->options.cells = 16;
    g->options.colours = 1;
    g->options.budget_bytes = 32 << 20;
    g->view.distance = 1000;
    g->view.max_error_pixels = 4;
    g->view.position[1] = height_at(world, 0, 0, 1) + 2;
    OK(ffl_stream_create(world, &g->options, &g->stream, &error));
    game_finish(g);
}

/* Takes over the world. */
static void change(game *g, ffl_world *world)
{
    OK(ffl_stream_change_world(g->stream, world, &error));
    ffl_world_destroy(world);
}

static void assert_drawn_as_sampled(const game *g)
{
    for (size_t n = 0; n < g->frame->drawn_count; n++) {
        const ffl_chunk *c = g->frame->drawn[n];
        float *heights = sample_heights(g->frame->world, c->window);
        uint8_t *colours = sample_layer(g->frame->world, c->window, FFL_LAYER_COLOUR);
        for (int i = 0; i < 17 * 17; i++) {
            int vertex = (i / 17 + 1) * 19 + i % 17 + 1;
            assert_true(c->positions[3 * vertex + 1] == heights[i]);
            assert_memory_equal(c->colours + 4 * vertex, colours + 4 * i, 4);
        }
        free(heights);
        free(colours);
    }
}

static void dig_in_every_frame(game *g)
{
    enum { FRAMES = 30 };
    ffl_world *base = new_world(g->context, 1, HILLS);
    ffl_edits *edits = new_edits(base);
    start(g, base);
    const long long all = g->prepared;
    uint64_t dice = 1, last_key = ffl_world_get_info(base)->key;
    for (int n = 0; n < FRAMES; n++) {
        ffl_edit e = random_edit(&dice, 100, 6);
        if (n % 7 != 6 || !ffl_edits_undo(edits))
            apply(edits, e);
        ffl_world *world = world_of(edits);
        const uint64_t key = ffl_world_get_info(world)->key;
        change(g, world);
        game_update(g);
        const uint64_t shown = ffl_world_get_info(g->frame->world)->key;
        assert_true(shown == last_key || shown == key);
        last_key = key;
        if (n % 10 == 0)
            game_check_ground(g, &dice);
    }
    game_update(g);
    assert_int_equal(ffl_world_get_info(g->frame->world)->key, last_key);
    assert_drawn_as_sampled(g);
    /* Up to four on each of seven levels, and under three on average. */
    assert_true(all > 400);
    assert_between(g->prepared - all, FRAMES, FRAMES * 7 * 3);
    ffl_edits_destroy(edits);
    ffl_world_destroy(base);
}

static void an_edit_is_drawn_by_the_second_update_with_any_workers(void **state)
{
    (void)state;
    game g;
    for (int threads = 1; threads <= 3; threads += 2) {
        game_begin(&g, threads, NULL, NULL);
        dig_in_every_frame(&g);
        game_end(&g);
    }
}

static void a_far_edit_remakes_nothing(void **state)
{
    (void)state;
    game g;
    game_begin(&g, 2, NULL, NULL);
    ffl_world *base = new_world(g.context, 1, HILLS);
    ffl_edits *edits = new_edits(base);
    start(&g, base);
    const long long all = g.prepared;
    apply(edits, edit_of(FFL_EDIT_LOWER, 9000, 0, 50, 9));
    change(&g, world_of(edits));
    game_finish(&g);
    assert_int_equal(g.prepared, all);
    assert_int_not_equal(ffl_world_get_info(g.frame->world)->key, ffl_world_get_info(base)->key);
    ffl_edits_destroy(edits);
    ffl_world_destroy(base);
    game_end(&g);
}

static ffl_world *compiled(const ffl_recipe *recipe)
{
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    return world;
}

static void moving_a_feature_remakes_only_what_it_reaches(void **state)
{
    (void)state;
    game g;
    game_begin(&g, 2, NULL, NULL);
    ffl_recipe *recipe = new_recipe(g.context, 1, HILLS);
    add_node(recipe, "pad x=20 z=0 radius=30 height=150");
    ffl_node pad = add_node(recipe, "pad x=500 z=400 radius=20 height=150");
    ffl_world *world = compiled(recipe);
    start(&g, world);
    ffl_world_destroy(world);
    const long long all = g.prepared;
    set_params(recipe, pad, "x=560");
    change(&g, compiled(recipe));
    game_finish(&g);
    assert_between(g.prepared - all, 1, all / 4.0);
    assert_drawn_as_sampled(&g);

    const long long moved = g.prepared;
    ffl_recipe_set_seed(recipe, 2);
    change(&g, compiled(recipe));
    game_finish(&g);
    assert_true(g.prepared - moved >= (long long)g.frame->drawn_count);
    assert_drawn_as_sampled(&g);
    ffl_recipe_destroy(recipe);
    game_end(&g);
}

/* It reaches far more chunks than the budget sets aside for changes. */
static void moving_a_feature_round_the_viewer_keeps_the_far_chunks(void **state)
{
    (void)state;
    game g;
    game_begin(&g, 2, NULL, NULL);
    g.options.draft = 0.01;
    g.options.user_bytes = 8000;
    ffl_recipe *recipe = new_recipe(g.context, 1, HILLS);
    ffl_node paint = add_node(recipe, "paint x=0 z=0 radius=250 material=sand");
    ffl_world *world = compiled(recipe);
    start(&g, world);
    ffl_world_destroy(world);
    const long long all = g.prepared;
    set_params(recipe, paint, "x=10");
    change(&g, compiled(recipe));
    game_finish(&g);
    assert_between(g.prepared - all, all / 2.0, all * 0.9);
    assert_drawn_as_sampled(&g);
    ffl_recipe_destroy(recipe);
    game_end(&g);
}

static void an_area_keeps_its_key_exactly_while_it_keeps_its_ground(void **context)
{
    ffl_world *base = new_world(*context, 1, HILLS);
    ffl_edits *edits = new_edits(base);
    uint64_t dice = 3;
    int kept = 0;
    for (int n = 0; n < 200; n++) {
        const double spacing = 1 << n % 4;
        const ffl_window w = square_cells(-4, -4, 9, 9, spacing);
        const ffl_area area = {-4 * spacing, -4 * spacing, 4 * spacing, 4 * spacing};
        uint64_t keys[2], hashes[2];
        for (int i = 0; i < 2; i++) {
            if (i)
                apply(edits, random_edit(&dice, 15 * spacing, 60));
            ffl_world *world = world_of(edits);
            keys[i] = ffl_world_area_key(world, &area, spacing);
            hashes[i] = hash_of_ground(edits, w);
            ffl_world_destroy(world);
        }
        assert_true(keys[0] != keys[1] || hashes[0] == hashes[1]);
        kept += keys[0] == keys[1];
    }
    assert_between(kept, 50, 150);
    ffl_edits_destroy(edits);
    ffl_world_destroy(base);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_is_drawn_by_the_second_update_with_any_workers),
        cmocka_unit_test(a_far_edit_remakes_nothing),
        cmocka_unit_test(moving_a_feature_remakes_only_what_it_reaches),
        cmocka_unit_test(moving_a_feature_round_the_viewer_keeps_the_far_chunks),
        cmocka_unit_test(an_area_keeps_its_key_exactly_while_it_keeps_its_ground),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
