/* Adaptive meshes as a caller meets them: reading, threads, instruction sets and failures. */
#include "mesh/inspect.h"

#include <stdio.h>

static const char *const HILLS = "noise scale=150 octaves=7 factor=80";
static const ffl_window WINDOW = {-40, 900, 300, 270, 1.5, 1};

static bool ponds(int64_t x, int64_t z)
{
    return (x & 63) + (z & 63) < 9;
}

static stencil *const PONDS = ponds;

static void any_threads_and_instruction_set_give_one_mesh(void **state)
{
    (void)state;
    uint64_t first[3] = {0};
    for (int run = 0; run < SIMD_CAP_COUNT; run++) {
        ffl_context *context = new_context(1 + run, SIMD_CAPS[run]);
        ffl_world *world = new_world(context, 1, HILLS);
        for (int kind = 0; kind < 3; kind++) {
            ffl_adaptive_options options = options_of(kind == 1 ? 3 : 0.6, kind == 1 ? &PONDS : NULL);
            options.effort = kind == 1;
            options.base = kind == 1;
            options.max_triangles = kind == 2 ? 500 : 0;
            specimen mesh = make_specimen(world, WINDOW, options);
            if (run == 0)
                first[kind] = hash_specimen(&mesh);
            assert_int_equal(hash_specimen(&mesh), first[kind]);
            free_specimen(&mesh);
        }
        ffl_world_destroy(world);
        ffl_context_destroy(context);
    }
}

typedef struct vertex {
    float position[3], normal[3], tangent[4], uv[2];
    uint8_t colour[4];
} vertex;

static void point_at(ffl_mesh *mesh, vertex *v)
{
    mesh->positions = (ffl_attribute){v->position, sizeof *v};
    mesh->normals = (ffl_attribute){v->normal, sizeof *v};
    mesh->tangents = (ffl_attribute){v->tangent, sizeof *v};
    mesh->uvs = (ffl_attribute){v->uv, sizeof *v};
    mesh->colours = (ffl_attribute){v->colour, sizeof *v};
}

static void vertices_read_in_pieces_equal_the_grids(void **state)
{
    (void)state;
    ffl_context *context = new_context(2, NULL);
    ffl_world *world = new_world(context, 2, HILLS);
    ffl_adaptive_options options = options_of(1, NULL);
    specimen known = make_specimen(world, WINDOW, options);
    ffl_adaptive *adaptive;
    OK(ffl_adaptive_create(world, &WINDOW, &options, NULL, &adaptive, &error));
    vertex *grid = allocate((size_t)WINDOW.width * (size_t)WINDOW.height, sizeof *grid);
    uint64_t seed = 1;
    for (int axes = FFL_AXES_GLTF; axes <= FFL_AXES_Z_UP; axes++) {
        ffl_mesh mesh;
        ffl_mesh_init(&mesh, sizeof mesh);
        mesh.axes = axes;
        mesh.scale = 0.3;
        mesh.uv_repeat = axes % 2 * 7;
        point_at(&mesh, grid);
        OK(ffl_mesh_grid(world, &WINDOW, &mesh, NULL, &error));
        for (size_t first = 0, count; first < known.info.vertex_count; first += count) {
            count = (size_t)roll_int(&seed, 1, axes ? 2500 : 20000);
            count = first + count < known.info.vertex_count ? count : known.info.vertex_count - first;
            vertex *piece = allocate(count, sizeof *piece);
            point_at(&mesh, piece);
            OK(ffl_adaptive_read_vertices(adaptive, &mesh, first, count, NULL, &error));
            for (size_t i = 0; i < count; i++) {
                const int32_t *at = known.samples[first + i];
                assert_memory_equal(&piece[i], &grid[at[1] * WINDOW.width + at[0]], sizeof *piece);
            }
            free(piece);
        }
    }
    free(grid);
    free_specimen(&known);
    ffl_adaptive_destroy(adaptive);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

static void triangles_come_in_any_range_size_and_winding(void **state)
{
    (void)state;
    ffl_context *context = new_context(1, NULL);
    ffl_world *world = new_world(context, 2, HILLS);
    ffl_adaptive_options options = options_of(2, NULL);
    specimen known = make_specimen(world, WINDOW, options);
    ffl_adaptive *adaptive;
    OK(ffl_adaptive_create(world, &WINDOW, &options, NULL, &adaptive, &error));
    uint16_t piece[7][3];
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.axes = FFL_AXES_UNITY;
    mesh.index_bytes = 2;
    mesh.indices = piece;
    for (size_t first = 0; first + 7 <= known.info.triangle_count; first++) {
        OK(ffl_adaptive_read_triangles(adaptive, &mesh, first, 7, &error));
        for (size_t i = 0; i < 7; i++)
            for (int k = 0; k < 3; k++)
                assert_int_equal(piece[i][k], known.triangles[first + i][(3 - k) % 3]);
    }
    free_specimen(&known);
    ffl_adaptive_destroy(adaptive);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

static ffl_status lose_the_mask(void *user, const ffl_window *part, uint8_t *holes, ffl_error *error)
{
    (void)user, (void)part, (void)holes;
    snprintf(error->message, sizeof error->message, "the mask is lost");
    return FFL_ERROR_IO;
}

static void bad_arguments_are_named(void **state)
{
    (void)state;
    ffl_context *context = new_context(2, NULL);
    ffl_world *world = new_world(context, 2, HILLS);
    const ffl_adaptive_options good = options_of(0, NULL);
    const struct {
        const char *words;
        ffl_adaptive_options options;
    } bad[] = {{"max_error", {.size = sizeof good, .max_error = -1}},
               {"max_error", {.size = sizeof good, .max_error = NAN}},
               {"effort", {.size = sizeof good, .effort = 2}},
               {"skirt", {.size = sizeof good, .skirt = INFINITY}},
               {"base", {.size = sizeof good, .base = -2}},
               {"not both", {.size = sizeof good, .skirt = 1, .base = 1}},
               {"ffl_adaptive_options", {.max_error = 1}}};
    ffl_adaptive *adaptive;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        REFUSED(FFL_ERROR_ARGUMENT, bad[i].words,
                ffl_adaptive_create(world, &WINDOW, &bad[i].options, NULL, &adaptive, &error));
        assert_null(adaptive);
    }
    REFUSED(FFL_ERROR_ARGUMENT, "world",
            ffl_adaptive_create(NULL, &WINDOW, &good, NULL, &adaptive, &error));
    REFUSED(
        FFL_ERROR_ARGUMENT, "2 x 2",
        ffl_adaptive_create(world, &(ffl_window){0, 0, 9, 1, 1, 1}, &good, NULL, &adaptive, &error));
    ffl_adaptive_options masked = good;
    masked.find_holes = lose_the_mask;
    REFUSED(FFL_ERROR_IO, "the mask is lost",
            ffl_adaptive_create(world, &WINDOW, &masked, NULL, &adaptive, &error));

    OK(ffl_adaptive_create(world, &WINDOW, &good, NULL, &adaptive, &error));
    uint64_t vertices = ffl_adaptive_get_info(adaptive)->vertex_count;
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    REFUSED(FFL_ERROR_ARGUMENT, "vertices",
            ffl_adaptive_read_vertices(adaptive, &mesh, vertices, 1, NULL, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "triangles",
            ffl_adaptive_read_triangles(adaptive, &mesh, UINT64_MAX, 2, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "indices", ffl_adaptive_read_triangles(adaptive, &mesh, 0, 1, &error));
    mesh.index_bytes = 2;
    REFUSED(FFL_ERROR_LIMIT, "16-bit", ffl_adaptive_read_triangles(adaptive, &mesh, 0, 1, &error));
    mesh.topology = FFL_TOPOLOGY_STRIP;
    REFUSED(FFL_ERROR_ARGUMENT, "strip", ffl_adaptive_read_triangles(adaptive, &mesh, 0, 1, &error));
    ffl_adaptive_destroy(adaptive);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

/* A job that takes every step: two blocks, holes, the higher effort, a floor, and every attribute. */
static ffl_status make_and_read(const ffl_world *world, uint64_t budget, const ffl_monitor *monitor)
{
    ffl_adaptive_options options = options_of(4, &PONDS);
    options.effort = FFL_EFFORT_HIGH;
    options.base = 1;
    options.max_triangles = budget;
    ffl_adaptive *adaptive;
    ffl_status status = ffl_adaptive_create(world, &(ffl_window){0, 0, 260, 12, 1, 1}, &options,
                                            monitor, &adaptive, NULL);
    assert_true((status == FFL_OK) == (adaptive != NULL));
    vertex some[50];
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    point_at(&mesh, some);
    if (status == FFL_OK)
        status = ffl_adaptive_read_vertices(adaptive, &mesh, 0, COUNT_OF(some), monitor, NULL);
    ffl_adaptive_destroy(adaptive);
    return status;
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    for (uint64_t budget = 0; budget <= 400; budget += 400) {
        bool reached = true;
        long failing = 0;
        while (reached) {
            ledger books = {0};
            ffl_context_options options = options_with_ledger(&books, 1);
            ffl_context *context;
            OK(ffl_context_create(&options, &context, &error));
            ffl_world *world = new_world(context, 3, HILLS);
            books.fail_at = books.calls + ++failing;
            ffl_status status = make_and_read(world, budget, NULL);
            reached = books.calls >= books.fail_at;
            assert_int_equal(status, reached ? FFL_ERROR_MEMORY : FFL_OK);
            ffl_world_destroy(world);
            ffl_context_destroy(context);
            assert_int_equal(books.live_bytes, 0);
        }
        assert_true(failing > 4);
    }
}

typedef struct watcher {
    int calls_left;
    double done;
    bool went_back;
} watcher;

static bool watch(void *user, double done)
{
    watcher *w = user;
    w->went_back |= done < w->done;
    w->done = done;
    return w->calls_left-- > 0;
}

static void any_report_may_cancel(void **state)
{
    (void)state;
    ledger books = {0};
    ffl_context_options options = options_with_ledger(&books, 2);
    ffl_context *context;
    OK(ffl_context_create(&options, &context, &error));
    ffl_world *world = new_world(context, 3, HILLS);
    for (uint64_t budget = 0; budget <= 400; budget += 400) {
        int allowed = 0;
        for (ffl_status status = FFL_ERROR_CANCELLED; status != FFL_OK; allowed += 1 + allowed / 40) {
            watcher w = {.calls_left = allowed};
            status = make_and_read(world, budget, &(ffl_monitor){watch, &w});
            assert_int_equal(status, w.calls_left < 0 ? FFL_ERROR_CANCELLED : FFL_OK);
        }
        assert_true(allowed > 10);
    }
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    assert_int_equal(books.live_bytes, 0);
}

static void progress_rises_to_the_end(void **state)
{
    (void)state;
    ffl_context *context = new_context(2, NULL);
    ffl_world *world = new_world(context, 3, HILLS);
    ffl_adaptive_options options = options_of(2, NULL);
    for (; options.max_triangles <= 900; options.max_triangles += 900) {
        watcher w = {.calls_left = INT32_MAX};
        ffl_adaptive *adaptive;
        OK(ffl_adaptive_create(world, &WINDOW, &options, &(ffl_monitor){watch, &w}, &adaptive, &error));
        assert_true(!w.went_back && w.done == 1);
        ffl_adaptive_destroy(adaptive);
    }
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

static void memory_follows_the_mesh_and_not_the_window(void **state)
{
    (void)state;
    long peaks[2];
    uint64_t triangles[2];
    for (int i = 0; i < 2; i++) {
        ledger books = {0};
        ffl_context_options with_books = options_with_ledger(&books, 1);
        ffl_context *context;
        OK(ffl_context_create(&with_books, &context, &error));
        ffl_world *world = new_world(context, 3, HILLS);
        ffl_window window = square_cells(0, 0, i ? 1537 : 257, i ? 1537 : 257, 0.25);
        ffl_adaptive_options options = options_of(1, NULL);
        ffl_adaptive *adaptive;
        OK(ffl_adaptive_create(world, &window, &options, NULL, &adaptive, &error));
        peaks[i] = books.peak_bytes;
        triangles[i] = ffl_adaptive_get_info(adaptive)->triangle_count;
        ffl_adaptive_destroy(adaptive);
        ffl_world_destroy(world);
        ffl_context_destroy(context);
    }
    assert_between((double)(peaks[1] - peaks[0]) / (double)(triangles[1] - triangles[0]), 0, 13);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_threads_and_instruction_set_give_one_mesh),
        cmocka_unit_test(vertices_read_in_pieces_equal_the_grids),
        cmocka_unit_test(triangles_come_in_any_range_size_and_winding),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(any_report_may_cancel),
        cmocka_unit_test(progress_rises_to_the_end),
        cmocka_unit_test(memory_follows_the_mesh_and_not_the_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
