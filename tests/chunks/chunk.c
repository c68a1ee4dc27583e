/* What a chunk holds, and what queries see of it. */
#include "game.h"

static void check_vertices(const ffl_chunk *chunk)
{
    int cells = chunk->window.width - 1;
    for (int v = 0; v < chunk->vertex_count; v++) {
        int i = v % (cells + 3), j = v / (cells + 3);
        double x = chunk->x + chunk->positions[3 * v], z = chunk->z + chunk->positions[3 * v + 2];
        float own = hills_height(&(hills){0}, x, z, chunk->window.spacing_x);
        if (i == 0 || j == 0 || i == cells + 2 || j == cells + 2) {
            /* The skirt reaches below whichever level is beside it. */
            assert_true(chunk->positions[3 * v + 1] < fmin(own, chunk_height(chunk, x, z, 1)));
            continue;
        }
        assert_true(chunk->positions[3 * v + 1] == own && own >= chunk->low && own <= chunk->high);
        double parent = chunk->parent ? chunk_height(chunk->parent, x, z, 0) : own;
        assert_true(fabs(chunk->parent_heights[v] - parent) < 1e-4);
    }
}

static void a_chunk_is_the_world_and_morphs_to_its_parent(void **state)
{
    (void)state;
    const double places[] = {0, -77, 1e9, -1e12};
    for (int p = 0; p < 4; p++) {
        game g;
        game_begin(&g, 2, NULL, NULL);
        g.options.cells = 6;
        g.options.colours = 1;
        g.view.position[0] = g.view.position[2] = places[p];
        g.view.position[1] = hills_height(&(hills){0}, places[p], places[p], 1);
        game_start(&g, (hills){0});
        game_finish(&g);
        const ffl_chunk *underfoot = game_chunk_at(&g, places[p], places[p]);
        assert_int_equal(underfoot->level, 0);
        for (size_t i = 0; i < g.frame->drawn_count; i++)
            check_vertices(g.frame->drawn[i]);

        float normals[7 * 7][3];
        uint8_t colours[7 * 7][4];
        const ffl_target targets[] = {{.layer = FFL_LAYER_NORMAL, .data = normals},
                                      {.layer = FFL_LAYER_COLOUR, .data = colours}};
        OK(ffl_world_sample(g.frame->world, &underfoot->window, targets, 2, NULL, &error));
        for (int s = 0; s < 7 * 7; s++) {
            int v = (s / 7 + 1) * 9 + s % 7 + 1;
            assert_memory_equal(&underfoot->normals[3 * v], normals[s], sizeof normals[s]);
            assert_memory_equal(&underfoot->colours[4 * v], colours[s], sizeof colours[s]);
        }
        game_end(&g);
    }
}

static void both_topologies_cover_the_chunk_facing_up(void **state)
{
    (void)state;
    game g;
    game_begin(&g, 1, NULL, NULL);
    game_start(&g, (hills){0});
    game_finish(&g);
    const ffl_chunk *chunk = g.frame->drawn[0];
    for (int strip = 0; strip < 2; strip++) {
        size_t count;
        const uint16_t *indices = ffl_stream_get_indices(g.stream, (ffl_topology)strip, &count);
        double area = 0;
        for (size_t i = 0; i + 2 < count; i += strip ? 1 : 3) {
            const float *a = &chunk->positions[3 * indices[i]],
                        *b = &chunk->positions[3 * indices[i + 1]];
            const float *c = &chunk->positions[3 * indices[i + 2]];
            double up = (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]);
            area += (strip && i % 2 ? -up : up) / 2;
        }
        assert_true(area == chunk->size_x * chunk->size_z);
    }
    game_end(&g);
}

static void queries_see_the_drawn_triangles(void **state)
{
    (void)state;
    game g;
    ffl_hit hit;
    uint64_t random = 3;
    game_begin(&g, 1, NULL, NULL);
    game_start(&g, (hills){0});
    assert_false(ffl_stream_probe(g.stream, 0, 0, &hit));
    game_finish(&g);
    int hits = 0;
    for (int i = 0; i < 300; i++) {
        double from[3] = {roll_real(&random, -0.5, 0.5) * 99, 0, roll_real(&random, -0.5, 0.5) * 99};
        if (i % 3 == 0)
            from[0] = floor(from[0] / 8) * 8, from[2] = floor(from[2]);
        double ground = chunk_height(game_chunk_at(&g, from[0], from[2]), from[0], from[2], -1);
        assert_true(ffl_stream_probe(g.stream, from[0], from[2], &hit));
        assert_true(fabs(hit.position[1] - ground) < 1e-6 && hit.normal[1] > 0 &&
                    hit.face_normal[1] > 0);

        from[1] = ground + 1 + 9 * roll_real(&random, 0, 1);
        double way[3] = {i % 3 ? roll_real(&random, 0, 1) - 0.5 : 0, -0.2 * roll_real(&random, 0, 1),
                         roll_real(&random, 0, 1) - 0.5};
        bool found = ffl_stream_raycast(g.stream, from, way, 200, &hit);
        double length = sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
        /* Above the ground all the way, and on it at the end. */
        for (int step = 0; step <= 50; step++) {
            double t = (found ? hit.distance : 200) * step / 50 / length;
            double x = from[0] + way[0] * t, z = from[2] + way[2] * t;
            double clearance = from[1] + way[1] * t - chunk_height(game_chunk_at(&g, x, z), x, z, -1);
            assert_true(found && step == 50 ? fabs(clearance) < 1e-3 : clearance > -1e-3);
        }
        hits += found;
    }
    assert_in_range(hits, 100, 299);
    assert_false(ffl_stream_probe(g.stream, 1e6, 0, &hit));
    assert_false(ffl_stream_probe(g.stream, NAN, 0, &hit));
    assert_false(ffl_stream_raycast(g.stream, g.view.position, (double[]){0, 0, 0}, 9, &hit));
    assert_false(
        ffl_stream_raycast(g.stream, (double[]){0, 999, 0}, (double[]){1, 1, 0}, INFINITY, &hit));
    game_end(&g);
}

static void plain_mode_gives_equal_chunks_that_agree_with_the_world(void **state)
{
    (void)state;
    game g;
    game_begin(&g, 2, NULL, NULL);
    g.options.levels = 1;
    g.options.spacing_x = 2;
    g.view.distance = 50;
    game_start(&g, (hills){0});
    game_finish(&g);
    assert_true(g.frame->reach == 50);
    for (size_t i = 0; i < g.frame->drawn_count; i++) {
        const ffl_chunk *chunk = g.frame->drawn[i];
        assert_true(chunk->size_x == 8 && chunk->size_z == 8 && !chunk->parent);
        assert_true(hypot(chunk->x + 4, chunk->z + 4) < 50 + 6);
    }
    ffl_hit streamed, exact;
    assert_true(ffl_stream_probe(g.stream, -7.3, 21.9, &streamed));
    OK(ffl_world_probe(g.frame->world, &(ffl_lattice){.spacing_x = 2, .spacing_z = 2}, -7.3, 21.9,
                       &exact, &error));
    assert_true(fabs(streamed.position[1] - exact.position[1]) < 1e-4);
    for (int c = 0; c < 3; c++)
        assert_true(fabsf(streamed.normal[c] - exact.normal[c]) < 1e-4f &&
                    fabsf(streamed.face_normal[c] - exact.face_normal[c]) < 1e-4f);

    /* More distance than the budget holds gives a smaller disc, still whole. */
    uint64_t random = 4;
    g.view.distance = 1e9;
    game_finish(&g);
    assert_in_range((uint64_t)g.frame->reach, 80, 200);
    game_check_ground(&g, &random);
    game_end(&g);
}

static void a_heightmap_ends_at_its_extent(void **state)
{
    (void)state;
    enum { WIDTH = 38, HEIGHT = 21 };
    float heights[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        heights[i] = (float)(i * 7 % 13);
    game g;
    ffl_recipe *recipe;
    ffl_world *world;
    ffl_node node;
    ffl_raster raster;
    game_begin(&g, 2, NULL, NULL);
    ffl_raster_init(&raster, sizeof raster);
    raster.width = WIDTH, raster.height = HEIGHT, raster.heights = heights;
    raster.spacing_x = 3, raster.spacing_z = 5;
    OK(ffl_recipe_create(g.context, &recipe, &error));
    OK(ffl_recipe_add(recipe, "heightmap", &node, &error));
    OK(ffl_recipe_set_raster(recipe, node, &raster, &error));
    OK(ffl_recipe_connect(recipe, FFL_ROOT, "height", node, &error));
    OK(ffl_world_create(recipe, &world, &error));
    g.options.levels = 0;
    OK(ffl_stream_create(world, &g.options, &g.stream, &error));
    ffl_recipe_destroy(recipe);
    ffl_world_destroy(world);
    g.view.max_error_pixels = 0.01;
    game_finish(&g);

    for (size_t i = 0; i < g.frame->drawn_count; i++) {
        const ffl_chunk *chunk = g.frame->drawn[i];
        for (int v = 0; v < chunk->vertex_count; v++) {
            assert_in_range((uint64_t)(chunk->x + chunk->positions[3 * v]), 0, (WIDTH - 1) * 3);
            assert_in_range((uint64_t)(chunk->z + chunk->positions[3 * v + 2]), 0, (HEIGHT - 1) * 5);
        }
    }
    ffl_hit hit;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int column = i % WIDTH, row = i / WIDTH;
        assert_true(ffl_stream_probe(g.stream, column * 3, row * 5, &hit));
        assert_true(fabs(hit.position[1] - heights[i]) < 1e-5);
    }
    assert_false(ffl_stream_probe(g.stream, (WIDTH - 1) * 3 + 0.1, 10, &hit));
    assert_false(ffl_stream_probe(g.stream, 10, -0.1, &hit));
    game_end(&g);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chunk_is_the_world_and_morphs_to_its_parent),
        cmocka_unit_test(both_topologies_cover_the_chunk_facing_up),
        cmocka_unit_test(queries_see_the_drawn_triangles),
        cmocka_unit_test(plain_mode_gives_equal_chunks_that_agree_with_the_world),
        cmocka_unit_test(a_heightmap_ends_at_its_extent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
