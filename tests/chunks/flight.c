/* What holds on every frame, however the viewer moves and the world changes. */
#include "game.h"

/* Worlds lie this far above one another, so that a chunk's height tells whose it is. */
#define STOREY (4 * HILL_HEIGHT)

static int storey_of(const ffl_chunk *chunk)
{
    return (int)floor(chunk->low / STOREY + 0.5);
}

static int drawn_storey(const game *g)
{
    int storey = storey_of(g->frame->drawn[0]);
    for (size_t i = 0; i < g->frame->drawn_count; i++)
        assert_int_equal(storey_of(g->frame->drawn[i]), storey);
    return storey;
}

static void fly_at_random(game *g, uint64_t random, int frames)
{
    double *eye = g->view.position, velocity[2] = {0, 0};
    int storey = 0;
    for (int frame = 0; frame < frames; frame++) {
        double event = roll_real(&random, 0, 1);
        if (event < 0.01) {
            double far = roll_real(&random, 0, 1) < 0.5 ? 900 : 2e9;
            eye[0] += roll_real(&random, -0.5, 0.5) * far;
            eye[2] += roll_real(&random, -0.5, 0.5) * far;
        } else if (event < 0.02) {
            game_change(g, (hills){.lift = ++storey * STOREY}, NULL);
        } else if (event < 0.04) {
            game_change(g, (hills){.lift = storey * STOREY},
                        &(ffl_area){eye[0], eye[2], eye[0] + 9, eye[2] + 5});
        } else if (event < 0.05) {
            g->view.distance = 30 + 600 * roll_real(&random, 0, 1);
        } else if (event < 0.10) {
            velocity[0] = roll_real(&random, -0.5, 0.5) * 8;
            velocity[1] = roll_real(&random, -0.5, 0.5) * 8;
        }
        eye[0] += velocity[0];
        eye[1] = storey * STOREY + 20;
        eye[2] += velocity[1];
        g->view.seconds = roll_real(&random, 0, 1) * 0.1;
        if (event > 0.97)
            game_finish(g);
        else
            game_update(g);
        game_check_ground(g, &random);
        if (g->frame->drawn_count > 0)
            drawn_storey(g);
    }
    game_finish(g);
    assert_int_equal(drawn_storey(g), storey);
}

static void random_flights_keep_the_ground_whole_and_the_budget(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        game g;
        game_begin(&g, 1 + (int)seed % 3, NULL, NULL);
        g.options.budget_bytes = seed % 2 ? 4 << 20 : 600000;
        g.options.draft = seed == 5 ? 1 : 0.125;
        g.options.levels = seed == 7 ? 1 : 7;
        game_start(&g, (hills){0});
        fly_at_random(&g, seed, 500);
        game_end(&g);
    }
}

/* Runs each job at once, so that loading keeps pace with the frames on any machine. */
static void run_now(void *user, void (*run)(void *job), void *job)
{
    (void)user;
    run(job);
}

static void detail_never_pops(void **state)
{
    (void)state;
    enum { POINTS = 40 };
    game g;
    game_begin(&g, 2, run_now, NULL);
    game_start(&g, (hills){0});
    game_finish(&g);
    g.view.seconds = g.options.morph_seconds / 64;
    double heights[POINTS], travels[POINTS] = {0};
    int levels[POINTS], splits = 0, merges = 0;
    for (int frame = 0; frame < 900; frame++) {
        /* Steady flight, then a jump that leaves detail far behind and wants it far ahead. */
        g.view.position[0] = frame < 400 ? frame * 0.25 : -150;
        g.view.position[1] = hills_height(&(hills){0}, g.view.position[0], 0, 1) + 2;
        game_update(&g);
        for (int i = 0; i < POINTS; i++) {
            double x = (i - 20) * 8.0 + 1, z = 3;
            const ffl_chunk *chunk = game_chunk_at(&g, x, z);
            double height = chunk_height(chunk, x, z, -1);
            double travel = 0;
            for (int v = 0; v < chunk->vertex_count; v++)
                travel = worse(travel, fabsf(chunk->positions[3 * v + 1] - chunk->parent_heights[v]));
            if (frame > 0) {
                /* A corner in a hurry goes 4/64 of its way in a frame. */
                assert_true(fabs(height - heights[i]) <= travels[i] / 16 + 1e-4);
                splits += chunk->level < levels[i];
                merges += chunk->level > levels[i];
            }
            heights[i] = height;
            travels[i] = travel;
            levels[i] = chunk->level;
        }
    }
    assert_true(splits > POINTS && merges > POINTS);
    game_end(&g);
}

static void a_still_or_wavering_viewer_rebuilds_nothing(void **state)
{
    (void)state;
    for (uint64_t leaves = 100; leaves < 1500; leaves += 350) {
        game g;
        game_begin(&g, 2, run_now, NULL);
        g.view.max_triangles = leaves * 72;
        game_start(&g, (hills){0});
        long long prepared = 0;
        for (int frame = 0; frame < 200; frame++) {
            g.view.position[0] = 13 + 0.01 * (frame % 2);
            g.view.seconds = 0.1;
            game_update(&g);
            prepared = frame <= 150 ? g.prepared : prepared;
        }
        assert_true(g.frame->settled);
        assert_int_equal(g.prepared, prepared);
        assert_in_range(g.frame->drawn_count, 20, leaves);
        game_end(&g);
    }
}

static void a_place_loaded_ahead_is_whole_on_arrival(void **state)
{
    (void)state;
    game g;
    uint64_t random = 1;
    game_begin(&g, 1, NULL, NULL);
    game_start(&g, (hills){0});
    ffl_area far_end = {1e9, -1e9, 1e9 + 8, -1e9 + 8};
    g.view.places = &far_end;
    g.view.place_count = 1;
    game_finish(&g);

    ffl_hit hit;
    assert_true(ffl_stream_probe(g.stream, 1e9 + 3, -1e9 + 5, &hit));
    assert_true(fabs(hit.position[1] - hills_height(&(hills){0}, 1e9 + 3, -1e9 + 5, 1)) < 0.5);
    assert_null(game_chunk_at(&g, 1e9 + 3, -1e9 + 5));

    g.view.position[0] = 1e9 + 3;
    g.view.position[2] = -1e9 + 5;
    game_update(&g);
    assert_true(g.frame->reach == g.view.distance);
    assert_int_equal(game_chunk_at(&g, 1e9 + 3, -1e9 + 5)->level, 0);
    game_check_ground(&g, &random);
    game_end(&g);
}

static void coarse_and_near_chunks_come_first(void **state)
{
    (void)state;
    game g;
    game_begin(&g, 1, NULL, NULL);
    g.view.position[0] = g.view.position[2] = 100;
    game_start(&g, (hills){0});
    game_update(&g);
    game_update(&g);
    assert_non_null(game_chunk_at(&g, 100, 100));
    for (int frame = 0; g.frame->reach < g.view.distance; frame++) {
        assert_true(frame < 20);
        assert_in_range(g.frame->arrived_count, 1, 2);
        assert_true(g.frame->arrived[0]->level == g.options.levels - 1);
        game_update(&g);
    }
    game_end(&g);
}

static void a_dragged_slider_shows_whole_worlds_as_it_goes(void **state)
{
    (void)state;
    game g;
    game_begin(&g, 2, run_now, NULL);
    g.view.max_triangles = 72 * 600;
    game_start(&g, (hills){0});
    game_finish(&g);
    int shown = 0, changes = 0;
    for (int frame = 1; frame <= 100; frame++) {
        game_change(&g, (hills){.lift = frame * STOREY}, NULL);
        game_update(&g);
        assert_true(g.frame->reach == g.view.distance);
        assert_true(drawn_storey(&g) >= shown);
        changes += drawn_storey(&g) > shown;
        shown = drawn_storey(&g);
    }
    assert_true(changes >= 10);
    game_finish(&g);
    assert_int_equal(drawn_storey(&g), 100);
    game_end(&g);
}

static int frames_until_new_ground(double draft_seconds)
{
    game g;
    uint64_t random = 1;
    game_begin(&g, 1, NULL, NULL);
    g.options.draft = 0.5;
    g.options.draft_seconds = draft_seconds;
    g.view.seconds = 0.125;
    game_start(&g, (hills){0});
    game_finish(&g);
    game_change(&g, (hills){.lift = STOREY}, NULL);
    int frames = 0;
    for (; drawn_storey(&g) == 0; frames++) {
        game_update(&g);
        assert_true(g.frame->reach == g.view.distance);
    }
    game_check_ground(&g, &random);
    game_end(&g);
    return frames;
}

/* With no workers, each update builds two chunks. */
static void a_slow_draft_is_shown_on_time_but_never_with_holes(void **state)
{
    (void)state;
    const int coarsest = frames_until_new_ground(1e-9), whole = frames_until_new_ground(0);
    assert_true(coarsest > 2 && whole > coarsest + 8);
    assert_int_equal(frames_until_new_ground(0.125 * (coarsest + 4)), coarsest + 5);
}

static void a_named_area_rebuilds_only_its_chunks_and_all_at_once(void **state)
{
    (void)state;
    game g;
    uint64_t random = 2;
    game_begin(&g, 1, NULL, NULL);
    game_start(&g, (hills){0});
    game_finish(&g);
    const ffl_world *before = g.frame->world;
    hills raised = {.plateau = {-3.5, 0.5, 2.5, 6.5}, .plateau_height = 2};
    game_change(&g, raised, &raised.plateau);
    long long known = g.known, rebuilt = 0;
    do {
        game_update(&g);
        game_check_ground(&g, &random);
        for (size_t i = 0; i < g.frame->arrived_count; i++, rebuilt++) {
            const ffl_chunk *chunk = g.frame->arrived[i];
            assert_true(fabs(chunk->x + chunk->size_x / 2) < 1.5 * chunk->size_x + 4);
        }
        const hills *shape = g.frame->world == before ? &(hills){0} : &raised;
        assert_true(chunk_height(game_chunk_at(&g, 1, 3), 1, 3, 0) == hills_height(shape, 1, 3, 1));
    } while (g.frame->world == before);
    assert_in_range(rebuilt, g.options.levels, known / 4);
    game_end(&g);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_flights_keep_the_ground_whole_and_the_budget),
        cmocka_unit_test(detail_never_pops),
        cmocka_unit_test(a_still_or_wavering_viewer_rebuilds_nothing),
        cmocka_unit_test(a_place_loaded_ahead_is_whole_on_arrival),
        cmocka_unit_test(coarse_and_near_chunks_come_first),
        cmocka_unit_test(a_dragged_slider_shows_whole_worlds_as_it_goes),
        cmocka_unit_test(a_slow_draft_is_shown_on_time_but_never_with_holes),
        cmocka_unit_test(a_named_area_rebuilds_only_its_chunks_and_all_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
