/* A remote stream, whose chunks come from a world in another context, as bytes. */
#include "farfell/orders.h"

#include "game.h"

#include <string.h>

static const hills LOW = {0}, HIGH = {.lift = 1000}, HIGHER = {.lift = 2000};

static void start_remote(game *g, hills shape)
{
    game_begin(g, 3, NULL, NULL);
    g->options.colours = 1;
    ffl_world *world = hills_world(g->context, shape);
    OK(ffl_stream_create_remote(world, &g->options, &g->stream, &error));
    ffl_world_destroy(world);
}

static void deliver(game *g, const ffl_chunk_order *order, hills shape)
{
    ffl_context *elsewhere;
    ffl_chunk *chunk, own = {0};
    OK(ffl_context_create(NULL, &elsewhere, &error));
    ffl_world *world = hills_world(elsewhere, shape);
    char *bytes = malloc(order->bytes), *sent = malloc(order->bytes + 1);
    OK(ffl_order_fill(order, world, bytes, &chunk, NULL, &error));
    memcpy(sent + 1, bytes, order->bytes);
    memset(bytes, 0xFF, order->bytes);
    OK(g->options.prepare(g, world, &own, NULL, &error));
    OK(ffl_stream_deliver(g->stream, order, sent + 1, own.user, &error));
    free(bytes);
    free(sent);
    ffl_world_destroy(world);
    ffl_context_destroy(elsewhere);
}

/* Each batch comes back last first. */
static void settle(game *g, hills shape)
{
    ffl_chunk_order orders[FFL_MAX_ORDERS];
    for (game_update(g); !g->frame->settled; game_update(g)) {
        int count = 0;
        while (count < FFL_MAX_ORDERS && ffl_stream_take_order(g->stream, &orders[count]))
            count++;
        while (count > 0)
            deliver(g, &orders[--count], shape);
    }
}

static void it_ends_with_the_chunks_of_an_ordinary_stream(void **state)
{
    (void)state;
    game remote, local;
    uint64_t random = 1;
    start_remote(&remote, LOW);
    remote.view.max_error_pixels =
        400; /* within the budget, where the order of arrival plays no part */
    settle(&remote, LOW);
    game_check_ground(&remote, &random);
    game_begin(&local, 1, NULL, NULL);
    local.options.colours = 1;
    game_start(&local, LOW);
    local.view = remote.view;
    game_finish(&local);
    assert_true(local.frame->drawn_count > 50);
    assert_int_equal(remote.frame->drawn_count, local.frame->drawn_count);
    for (size_t i = 0; i < local.frame->drawn_count; i++) {
        const ffl_chunk *a = local.frame->drawn[i],
                        *b = game_chunk_at(&remote, a->x + a->size_x / 2, a->z + a->size_z / 2);
        const size_t floats = (size_t)a->vertex_count * sizeof(float);
        assert_true(a->level == b->level && a->low == b->low && a->high == b->high);
        assert_memory_equal(a->positions, b->positions, 3 * floats);
        assert_memory_equal(a->parent_normals, b->parent_normals, 3 * floats);
        assert_memory_equal(a->parent_colours, b->parent_colours, floats);
    }
    game_end(&local);
    game_end(&remote);
}

static void orders_lapse_when_the_view_moves_on(void **state)
{
    (void)state;
    game g;
    ffl_chunk_order first, second, left;
    start_remote(&g, LOW);
    game_update(&g);
    assert_true(ffl_stream_take_order(g.stream, &first) && ffl_stream_take_order(g.stream, &second) &&
                ffl_stream_take_order(g.stream, &left));
    game_update(&g);
    assert_int_equal(g.prepared, 0);
    assert_true(ffl_stream_wants(g.stream, &first));
    g.view.position[0] = 1e5;
    game_update(&g);
    assert_false(ffl_stream_wants(g.stream, &first));
    deliver(&g, &first, LOW);
    OK(ffl_stream_deliver(g.stream, &second, NULL, NULL, &error));
    game_update(&g);
    assert_int_equal(g.frame->arrived_count, 0);
    assert_int_equal(g.attached, 0);
    game_end(&g); /* with one order still out */
}

/* The levels of the ground at a distance to the east, less those as far to the west, part of the way
 * through loading. */
static int levels_east_over_west(double facing_x)
{
    game g;
    ffl_chunk_order order;
    start_remote(&g, LOW);
    g.view.facing_x = facing_x;
    g.view.seconds = 1;
    game_update(&g);
    for (int made = 0; made < 300; game_update(&g))
        for (int i = 0; i < 8 && ffl_stream_take_order(g.stream, &order); i++, made++)
            deliver(&g, &order, LOW);
    int excess = 0;
    for (int x = 50; x < 450; x += 50)
        excess += game_chunk_at(&g, x, 1)->level - game_chunk_at(&g, -x, 1)->level;
    game_end(&g);
    return excess;
}

static void detail_comes_first_where_the_eye_looks(void **state)
{
    (void)state;
    assert_true(levels_east_over_west(3) <= -3);
    assert_true(levels_east_over_west(-0.1) >= 3);
}

static void change_by_keys(game *g, const ffl_world *world)
{
    OK(ffl_stream_change_world(g->stream, world, &error));
    game_update(g);
}

static void a_change_that_is_given_back_gives_way(void **state)
{
    (void)state;
    game g;
    ffl_chunk_order order;
    start_remote(&g, LOW);
    settle(&g, LOW);
    const ffl_world *first = g.frame->world;
    const long long prepared = g.prepared;

    /* Going back to the world on the screen makes nothing. */
    ffl_world *high = hills_world(g.context, HIGH), *higher = hills_world(g.context, HIGHER);
    change_by_keys(&g, high);
    assert_true(ffl_stream_take_order(g.stream, &order));
    assert_true(order.world_key == ffl_world_get_info(high)->key);
    OK(ffl_stream_deliver(g.stream, &order, NULL, NULL, &error));
    change_by_keys(&g, first);
    settle(&g, LOW);
    assert_int_equal(g.prepared, prepared);

    change_by_keys(&g, high);
    assert_true(ffl_stream_take_order(g.stream, &order));
    OK(ffl_stream_deliver(g.stream, &order, NULL, NULL, &error));
    change_by_keys(&g, higher);
    assert_true(ffl_stream_take_order(g.stream, &order));
    assert_true(order.world_key == ffl_world_get_info(higher)->key);
    deliver(&g, &order, HIGHER);
    settle(&g, HIGHER);
    for (size_t i = 0; i < g.frame->drawn_count; i++)
        assert_true(g.frame->drawn[i]->low >= HIGHER.lift - HILL_HEIGHT);
    ffl_world_destroy(high);
    ffl_world_destroy(higher);
    game_end(&g);
}

static void misuse_is_refused(void **state)
{
    (void)state;
    game g;
    ffl_chunk_order order;
    ffl_chunk *chunk;
    ffl_error refusal;
    start_remote(&g, LOW);
    assert_int_equal(ffl_stream_finish(g.stream, &g.view, NULL, &g.frame, &refusal),
                     FFL_ERROR_ARGUMENT);
    game_update(&g);
    assert_true(ffl_stream_take_order(g.stream, &order));
    deliver(&g, &order, LOW);
    assert_int_equal(ffl_stream_deliver(g.stream, &order, NULL, NULL, &refusal), FFL_ERROR_ARGUMENT);
    assert_string_equal(refusal.field, "order");
    order.cells += 2;
    assert_int_equal(ffl_order_fill(&order, g.frame->world, &order, &chunk, NULL, &refusal),
                     FFL_ERROR_ARGUMENT);
    assert_false(ffl_stream_take_order(NULL, &order) || ffl_stream_wants(g.stream, NULL));
    game_end(&g);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_ends_with_the_chunks_of_an_ordinary_stream),
        cmocka_unit_test(orders_lapse_when_the_view_moves_on),
        cmocka_unit_test(detail_comes_first_where_the_eye_looks),
        cmocka_unit_test(a_change_that_is_given_back_gives_way),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
