/* A program written against the API as it was released, which every later library must run. Each struct
 * that the library fills is followed by a fence, which it must leave alone. Never edit what is here. */
#include "frozen_api.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static ffl_error error;
static ffl_context *context;
static ffl_recipe *recipe;
static ffl_world *world;

static void check(ffl_status status, const char *call)
{
    if (status != FFL_OK) {
        fail_msg("%s: %s", call, error.message);
        abort();
    }
}

#define OK(call) check(call, #call)
#define assert_near(a, b) assert_true(fabs((double)(a) - (b)) < 1e-3)

/* Declares `name` as a pointer to a struct that its init call has filled. */
#define FILLED(type, name)                                                                             \
    struct {                                                                                           \
        type value;                                                                                    \
        uint64_t fence;                                                                                \
    } name##_fenced = {.fence = 0xFE4CEu};                                                             \
    type##_init(&name##_fenced.value, sizeof(type));                                                   \
    assert_int_equal(name##_fenced.fence, 0xFE4CEu);                                                   \
    assert_int_equal(name##_fenced.value.size, sizeof(type));                                          \
    type *name = &name##_fenced.value /* NOLINT(bugprone-macro-parentheses) */

enum { SIDE = 9, SAMPLES = SIDE * SIDE };
static const ffl_window WINDOW = {4, -2, SIDE, SIDE, 2, 2};

/* The world is this plane, so every answer is known. */
static double plane(double x, double z)
{
    return 50 + x / 128 + z / 256;
}

static ffl_status sample_plane(void *user, const double *x, const double *z, size_t count,
                               double spacing, float *values, ffl_error *failure)
{
    (void)user, (void)spacing, (void)failure;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)plane(x[i], z[i]);
    return FFL_OK;
}

static int make_world(void **state)
{
    (void)state;
    FILLED(ffl_context_options, options);
    options->threads = 2;
    OK(ffl_context_create(options, &context, &error));
    OK(ffl_recipe_create(context, &recipe, &error));
    ffl_recipe_set_seed(recipe, 7);
    ffl_node node;
    OK(ffl_recipe_add(recipe, "callback", &node, &error));
    FILLED(ffl_sampler, sampler);
    sampler->sample = sample_plane;
    OK(ffl_recipe_set_sampler(recipe, node, sampler, &error));
    OK(ffl_recipe_connect(recipe, FFL_ROOT, "height", node, &error));
    OK(ffl_recipe_set_number(recipe, FFL_ROOT, "sea_level", -900, &error));
    OK(ffl_world_create(recipe, &world, &error));
    return 0;
}

static int destroy_world(void **state)
{
    (void)state;
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return 0;
}

static void square(void *user, size_t i)
{
    ((size_t *)user)[i] = i * i;
}

static bool cancel(void *user, double done)
{
    (void)user, (void)done;
    return false;
}

static void contexts(void **state)
{
    (void)state;
    assert_int_equal(strtol(ffl_version(), NULL, 10), FFL_VERSION_NUMBER / 10000);
    assert_true(*ffl_context_get_simd(context));
    size_t squares[4];
    ffl_context_run(context, 4, square, squares);
    assert_int_equal(squares[3], 9);
    assert_int_equal(ffl_recipe_set_text(recipe, 1, "shape", "round", &error), FFL_ERROR_RECIPE);
    assert_int_equal(error.status, FFL_ERROR_RECIPE);
    assert_int_equal(error.node, 1);
    assert_non_null(strstr(error.message, "shape"));
}

static void recipes(void **state)
{
    (void)state;
    ffl_recipe *copy;
    OK(ffl_recipe_copy(recipe, &copy, &error));
    assert_int_equal(ffl_recipe_get_seed(copy), 7);
    ffl_node map, curve;
    OK(ffl_recipe_add(copy, "heightmap", &map, &error));
    FILLED(ffl_raster, raster);
    raster->width = raster->height = 2;
    raster->heights = (const float[]){1, 2, 3, 4};
    OK(ffl_recipe_set_raster(copy, map, raster, &error));
    assert_near(ffl_recipe_get_raster(copy, map)->heights[2], 3);
    OK(ffl_recipe_add(copy, "curve", &curve, &error));
    OK(ffl_recipe_set_list(copy, curve, "points", (const double[]){0, 1, 2, 3}, 4, &error));
    ffl_value value;
    OK(ffl_recipe_get(copy, curve, "points", &value, &error));
    assert_true(value.is_set && value.count == 4 && value.list[3] == 3 && value.source == FFL_NO_NODE);
    assert_true(value.info->kind == FFL_PARAM_LIST && value.info->columns == 2 && value.info->required);
    assert_string_equal(ffl_recipe_get_type(copy, curve)->name, "curve");
    assert_string_equal(ffl_param_at(ffl_type_at(0), 0)->name, "height");
    ffl_recipe_destroy(copy);
}

static void worlds(void **state)
{
    (void)state;
    assert_near(ffl_world_get_info(world)->sea_level, -900);
    assert_int_equal(ffl_layer_get_info(FFL_LAYER_NORMAL)->bytes, 12);
    OK(ffl_window_check(&WINDOW, &error));
    float heights[SAMPLES], height;
    ffl_target target = {.layer = FFL_LAYER_HEIGHT, .data = heights};
    OK(ffl_world_sample(world, &WINDOW, &target, 1, NULL, &error));
    assert_near(heights[SIDE + 2], plane(12, -2));
    assert_int_equal(ffl_world_sample(world, &WINDOW, &target, 1, &(ffl_monitor){cancel, NULL}, NULL),
                     FFL_ERROR_CANCELLED);
    OK(ffl_world_points(world, &(double){100}, NULL, &(double){-30}, 1, 1, &height, &error));
    assert_near(height, plane(100, -30));
    ffl_window found = {.width = 17};
    OK(ffl_world_find_window(world, &found, NULL, &error));
    assert_true(found.width == 17 && found.spacing_x > 0);
}

static void meshes(void **state)
{
    (void)state;
    float positions[SAMPLES][3];
    uint16_t indices[6 * SAMPLES];
    FILLED(ffl_mesh, mesh);
    mesh->positions.data = positions;
    mesh->indices = indices;
    mesh->index_bytes = 2;
    size_t vertex_count, index_count;
    OK(ffl_mesh_grid_counts(&WINDOW, mesh, &vertex_count, &index_count, &error));
    assert_true(vertex_count == SAMPLES && index_count == 6 * 8 * 8);
    OK(ffl_mesh_grid(world, &WINDOW, mesh, NULL, &error));
    assert_near(positions[1][0], 2);
    assert_near(positions[1][1], plane(10, -4));

    ffl_lattice lattice = {.spacing_x = 1, .spacing_z = 1, .diagonal = FFL_DIAGONAL_NE_SW};
    ffl_hit hit;
    OK(ffl_world_probe(world, &lattice, 3.5, 9, &hit, &error));
    assert_near(hit.position[1], plane(3.5, 9));
    OK(ffl_world_raycast(world, &lattice, (double[]){0, 80, 0}, (double[]){0, -1, 0}, 99, &hit,
                         &error));
    assert_true(hit.found);
    assert_near(hit.distance, 30);

    FILLED(ffl_adaptive_options, options);
    options->max_error = 0.1;
    ffl_adaptive *adaptive;
    OK(ffl_adaptive_create(world, &WINDOW, options, NULL, &adaptive, &error));
    assert_int_equal(ffl_adaptive_get_info(adaptive)->triangle_count, 2);
    OK(ffl_adaptive_read_vertices(adaptive, mesh, 0, 4, NULL, &error));
    OK(ffl_adaptive_read_triangles(adaptive, mesh, 0, 2, &error));
    const float *corner = positions[indices[5]];
    assert_near(corner[1], plane(8 + corner[0], -4 + corner[2]));
    ffl_adaptive_destroy(adaptive);
}

static void surfaces(void **state)
{
    (void)state;
    assert_string_equal(ffl_biome_name(FFL_BIOME_TAIGA), "taiga");
    assert_string_equal(ffl_material_name(FFL_MATERIAL_SCREE), "scree");
    assert_near(ffl_world_get_surface(world)->strata_period, 64);
    FILLED(ffl_scatter, scatter);
    scatter->east = scatter->south = 300;
    ffl_prop props[2];
    size_t count;
    OK(ffl_world_scatter(world, scatter, props, 2, &count, NULL, &error));
    assert_true(count >= 2);
    assert_near(props[1].y, plane(props[1].x, props[1].z));
}

static void streams(void **state)
{
    (void)state;
    FILLED(ffl_stream_options, options);
    options->cells = 8;
    options->levels = 2;
    FILLED(ffl_view, view);
    view->position[1] = 60;
    view->distance = 30;
    ffl_stream *stream;
    const ffl_frame *frame;
    OK(ffl_stream_create(world, options, &stream, &error));
    OK(ffl_stream_update(stream, view, &frame, &error));
    OK(ffl_stream_set_world(stream, world, &(ffl_area){0, 0, 5, 5}, &error));
    do
        OK(ffl_stream_finish(stream, view, NULL, &frame, &error));
    while (!frame->settled);
    assert_true(frame->drawn_count > 0 && frame->world == world);
    const ffl_chunk *chunk = frame->drawn[0];
    assert_int_equal(chunk->vertex_count, 11 * 11);
    assert_near(chunk->positions[3 * (11 + 1) + 1], plane(chunk->x, chunk->z));
    size_t count;
    assert_non_null(ffl_stream_get_indices(stream, FFL_TOPOLOGY_LIST, &count));
    assert_int_equal(count, 6 * 10 * 10);
    ffl_hit hit;
    assert_true(ffl_stream_probe(stream, 2, 3, &hit));
    assert_near(hit.position[1], plane(2, 3));
    assert_true(ffl_stream_raycast(stream, (double[]){0, 80, 0}, (double[]){0, -1, 0}, 99, &hit));
    assert_near(hit.distance, 30);
    ffl_stream_destroy(stream);
}

static void railways(void **state)
{
    (void)state;
    FILLED(ffl_route_options, options);
    options->to_x = 1000;
    ffl_line *line;
    OK(ffl_world_route(world, options, &line, NULL, &error));
    const ffl_line_info *info = ffl_line_get_info(line);
    assert_true(info->length >= 999 && info->length < 1100 && info->way == FFL_WAY_RAIL);
    assert_true(info->stretches[info->stretch_count - 1].end == info->length);
    ffl_line_point point;
    ffl_line_at(line, info->length, &point);
    assert_true(fabs(point.x - 1000) < 1 && fabs(point.ground - plane(1000, 0)) < 0.1);
    assert_string_equal(ffl_structure_name(FFL_STRUCTURE_BRIDGE), "bridge");

    assert_near(ffl_track_get_info(FFL_WAY_RAIL)->gauge, 1.435);
    assert_string_equal(ffl_track_material_name(FFL_TRACK_SLEEPER), "sleeper");
    FILLED(ffl_track_span, span);
    span->end = 20;
    size_t vertex_count, index_count;
    OK(ffl_track_counts(line, span, &vertex_count, &index_count, &error));
    assert_true(vertex_count > 0 && index_count % 3 == 0);
    float *positions = test_calloc(vertex_count, 3 * sizeof *positions);
    FILLED(ffl_mesh, mesh);
    mesh->positions.data = positions;
    OK(ffl_track_mesh(line, span, mesh, &error));
    assert_true(fabs(positions[3 * vertex_count - 2] - plane(0, 0)) < 10);
    test_free(positions);

    FILLED(ffl_write_line_options, file);
    file->line = line;
    file->summary = &(ffl_line_summary){0};
    OK(ffl_write_line(NULL, "line.csv", file, NULL, &error));
    assert_near(file->summary->length, info->length);
    ffl_line_destroy(line);
}

static void trains(void **state)
{
    (void)state;
    FILLED(ffl_train_options, options);
    options->vehicles = 3;
    options->distance = 500;
    ffl_train *train;
    const ffl_train_state *now;
    OK(ffl_train_create(world, options, &train, &error));
    OK(ffl_train_finish(train, NULL, &now, &error));
    FILLED(ffl_train_controls, controls);
    controls->throttle = 1;
    OK(ffl_train_update(train, controls, 10, &now, &error));
    assert_true(now->vehicle_count == 3 && now->speed > 1 && now->leg == 0);
    assert_near(now->distance, 500 + now->travelled);
    assert_true(now->vehicles[2].body.up[1] > 0.9);
    ffl_line_point front;
    assert_true(ffl_train_look(train, 0, &front));
    assert_true(fabs(front.x - now->vehicles[0].bogies[0].position[0]) < options->vehicle_length);
    ffl_train_destroy(train);

    int64_t first, count;
    ffl_window around = {(int64_t)front.x - 5, (int64_t)front.z - 5, 10, 10, 1, 1};
    OK(ffl_world_find_legs(world, &around, &first, &count, NULL, &error));
    assert_true(first <= 0 && first + count > 0);
    ffl_line *leg;
    OK(ffl_world_leg(world, 0, &leg, NULL, &error));
    assert_int_equal(ffl_line_get_info(leg)->loop_legs, 0);
    ffl_line_destroy(leg);
}

static void files(void **state)
{
    (void)state;
    FILLED(ffl_write_map_options, map);
    map->format = "r32";
    OK(ffl_write_map(context, world, &WINDOW, "plane.r32", map, NULL, &error));
    FILLED(ffl_open_options, open);
    ffl_recipe *opened;
    OK(ffl_recipe_open(context, "plane.r32", open, &opened, &error));
    assert_memory_equal(&ffl_recipe_get_file(opened)->extent, &WINDOW, sizeof WINDOW);
    OK(ffl_recipe_save(opened, "plane.yaml", NULL, &error));
    ffl_recipe_destroy(opened);

    FILLED(ffl_write_mesh_options, mesh);
    mesh->summary = &(ffl_mesh_summary){0};
    OK(ffl_write_mesh(context, world, &WINDOW, "plane.glb", mesh, NULL, &error));
    assert_int_equal(mesh->summary->vertex_count, SAMPLES);
    OK(ffl_write_picture(context, "dot.png", (const uint8_t[]){9, 8, 7, 255}, 1, 1, &error));

    const char *text = ffl_preset_at(0)->text;
    open->settings = (const char *const[]){"seed=12"};
    open->setting_count = 1;
    OK(ffl_recipe_parse(context, text, strlen(text), open, &opened, &error));
    assert_int_equal(ffl_recipe_get_seed(opened), 12);
    ffl_recipe_destroy(opened);
}

static void exports(void **state)
{
    (void)state;
    int32_t side = 33, step;
    OK(ffl_export_tiling("unity", 0, &side, &step, &error));
    assert_int_equal(step, 32);
    ffl_recipe *hills;
    OK(ffl_recipe_open(context, "hills", NULL, &hills, &error));
    FILLED(ffl_export_options, options);
    options->columns = 2;
    options->summary = &(ffl_export_summary){0};
    OK(ffl_export(context, hills, "unity", &(ffl_window){0, 0, side, side, 2, 2}, "unity", options,
                  NULL, &error));
    assert_int_equal(options->summary->made, 2);
    OK(ffl_export_check("unity", NULL, NULL, &error));
    ffl_recipe_destroy(hills);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contexts), cmocka_unit_test(recipes),  cmocka_unit_test(worlds),
        cmocka_unit_test(meshes),   cmocka_unit_test(surfaces), cmocka_unit_test(streams),
        cmocka_unit_test(railways), cmocka_unit_test(trains),   cmocka_unit_test(files),
        cmocka_unit_test(exports),
    };
    return cmocka_run_group_tests(tests, make_world, destroy_world);
}
