#include "support/support.h"

static const char *const ROUGH = "noise scale=40 octaves=4 factor=30";

typedef struct vertex {
    float position[3], normal[3], tangent[4], uv[2];
    uint8_t colour[4];
} vertex;

static ffl_mesh default_mesh(void)
{
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    return mesh;
}

static vertex *make_vertices(const ffl_world *world, ffl_window window, ffl_mesh mesh)
{
    size_t count;
    OK(ffl_mesh_grid_counts(&window, &mesh, &count, NULL, &error));
    vertex *v = allocate(count, sizeof *v);
    mesh.positions = (ffl_attribute){v->position, sizeof *v};
    mesh.normals = (ffl_attribute){v->normal, sizeof *v};
    mesh.tangents = (ffl_attribute){v->tangent, sizeof *v};
    mesh.uvs = (ffl_attribute){v->uv, sizeof *v};
    mesh.colours = (ffl_attribute){v->colour, sizeof *v};
    OK(ffl_mesh_grid(world, &window, &mesh, NULL, &error));
    return v;
}

static uint32_t *make_indices(ffl_window window, ffl_mesh mesh, size_t *count)
{
    OK(ffl_mesh_grid_counts(&window, &mesh, NULL, count, &error));
    mesh.indices = allocate(*count, 4);
    OK(ffl_mesh_grid(NULL, &window, &mesh, NULL, &error));
    return mesh.indices;
}

static void three_by_three_clockwise_has_the_known_order(void **state)
{
    (void)state;
    const uint32_t expected[] = {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4,
                                 3, 4, 7, 3, 7, 6, 4, 5, 8, 4, 8, 7};
    ffl_mesh mesh = default_mesh();
    mesh.winding = FFL_WINDING_CW;
    size_t count;
    uint32_t *indices = make_indices(square_cells(0, 0, 3, 3, 1), mesh, &count);
    assert_int_equal(count, COUNT_OF(expected));
    assert_memory_equal(indices, expected, sizeof expected);
    free(indices);
}

/* The same for any rotation of the corners, and different for a mirror image. */
static uint64_t triangle_code(uint64_t a, uint64_t b, uint64_t c)
{
    return a < b && a < c ? a << 40 | b << 20 | c : triangle_code(b, c, a);
}

static int by_value(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void check_strip_against_list(int width, int height, ffl_mesh mesh)
{
    ffl_window window = square_cells(0, 0, width, height, 1);
    size_t list_count, strip_count, found = 0;
    uint32_t *list = make_indices(window, mesh, &list_count);
    mesh.topology = FFL_TOPOLOGY_STRIP;
    uint32_t *strip = make_indices(window, mesh, &strip_count);
    assert_true(strip_count <= (size_t)(2 * width * (height - 1) + 2 * (height - 2) + 1));
    uint64_t *listed = allocate(list_count, 8), *stripped = allocate(strip_count, 8);
    for (size_t i = 0; i < list_count; i += 3) {
        int a = (int)list[i], b = (int)list[i + 1], c = (int)list[i + 2];
        int turn = (b % width - a % width) * (c / width - a / width) -
                   (b / width - a / width) * (c % width - a % width);
        assert_int_equal(turn, mesh.winding == FFL_WINDING_CW ? 1 : -1);
        listed[i / 3] = triangle_code(list[i], list[i + 1], list[i + 2]);
    }
    for (size_t i = 0; i + 2 < strip_count; i++) {
        uint32_t a = strip[i + i % 2], b = strip[i + 1 - i % 2], c = strip[i + 2];
        if (a != b && b != c && a != c)
            stripped[found++] = triangle_code(a, b, c);
    }
    assert_int_equal(found, 2 * (width - 1) * (height - 1));
    qsort(listed, found, 8, by_value);
    qsort(stripped, found, 8, by_value);
    assert_memory_equal(listed, stripped, found * 8);
    free(list), free(strip), free(listed), free(stripped);
}

static void a_strip_has_the_lists_triangles(void **state)
{
    (void)state;
    const int sizes[][2] = {{2, 2}, {2, 7}, {7, 2}, {3, 3}, {4, 5}, {129, 4}, {300, 3}};
    for (size_t i = 0; i < 4 * COUNT_OF(sizes); i++) {
        ffl_mesh mesh = default_mesh();
        mesh.winding = i & 1 ? FFL_WINDING_CW : FFL_WINDING_CCW;
        mesh.diagonal = i & 2 ? FFL_DIAGONAL_NE_SW : FFL_DIAGONAL_NW_SE;
        check_strip_against_list(sizes[i / 4][0], sizes[i / 4][1], mesh);
    }
}

static void bands_and_short_indices_make_the_same_mesh(void **state)
{
    ffl_window window = square_cells(-70, 9, 170, 23, 0.3);
    for (int topology = 0; topology < 2; topology++) {
        ffl_mesh mesh = default_mesh();
        mesh.topology = topology;
        size_t total, done = 0, count;
        uint32_t *whole = make_indices(window, mesh, &total);
        vertex *vertices = make_vertices(*state, window, mesh);
        mesh.index_bytes = 2;
        for (mesh.first_row = 0; mesh.first_row < 23; mesh.first_row += mesh.row_count) {
            mesh.row_count = mesh.first_row == 22 ? 1 : 11;
            uint16_t *part = (uint16_t *)make_indices(window, mesh, &count);
            for (size_t i = 0; i < count; i++)
                assert_int_equal(part[i], whole[done++]);
            vertex *band = make_vertices(*state, window, mesh);
            assert_memory_equal(band, vertices + 170 * mesh.first_row,
                                sizeof *band * 170 * mesh.row_count);
            free(part), free(band);
        }
        assert_int_equal(done, total);
        free(whole), free(vertices);
    }
}

static void packed_attributes_equal_interleaved_ones_and_the_layers(void **state)
{
    enum { W = 181, H = 7 };
    ffl_window window = {5, -3, W, H, 0.7, 1.1};
    static float positions[W * H][3], normals[W * H][3], tangents[W * H][4], uvs[W * H][2];
    ffl_mesh mesh = default_mesh();
    vertex *v = make_vertices(*state, window, mesh);
    mesh.positions.data = positions, mesh.normals.data = normals;
    mesh.tangents.data = tangents, mesh.uvs.data = uvs;
    OK(ffl_mesh_grid(*state, &window, &mesh, NULL, &error));
    float *heights = sample_heights(*state, window),
          *layer = sample_layer(*state, window, FFL_LAYER_NORMAL);
    uint8_t *colours = sample_layer(*state, window, FFL_LAYER_COLOUR);
    assert_memory_equal(layer, normals, sizeof normals);
    for (int i = 0; i < W * H; i++) {
        int column = i % W, row = i / W;
        float position[3] = {(float)(column * 0.7), heights[i], (float)(row * 1.1)};
        assert_memory_equal(v[i].position, position, 12);
        assert_memory_equal(v[i].position, positions[i], 12);
        assert_memory_equal(v[i].normal, normals[i], 12);
        assert_memory_equal(v[i].tangent, tangents[i], 16);
        assert_memory_equal(v[i].uv, uvs[i], 8);
        assert_memory_equal(v[i].colour, colours + 4 * i, 4);
        assert_near(uvs[i][0], column / (W - 1.0), 1e-6);
        assert_near(uvs[i][1], row / (H - 1.0), 1e-6);
        const float *n = normals[i], *t = tangents[i];
        assert_near(n[0] * t[0] + n[1] * t[1] + n[2] * t[2], 0, 1e-6);
        assert_near(t[0] * t[0] + t[1] * t[1] + t[2] * t[2], 1, 1e-6);
    }
    free(v), free(heights), free(layer), free(colours);
}

static void neighbouring_chunks_match_to_the_bit(void **state)
{
    const double spacings[] = {1, 0.1, 0.3};
    for (size_t s = 0; s < 2 * COUNT_OF(spacings); s++) {
        int64_t start = s % 2 ? 3000000007 : -20;
        ffl_mesh mesh = default_mesh();
        mesh.uv_repeat = 7;
        vertex *here = make_vertices(*state, square_cells(start, start, 33, 33, spacings[s / 2]), mesh);
        for (int south = 0; south < 2; south++) {
            vertex *next = make_vertices(
                *state, square_cells(start + 32 * !south, start + 32 * south, 33, 33, spacings[s / 2]),
                mesh);
            for (int i = 0; i < 33; i++) {
                const vertex *a = &here[south ? 32 * 33 + i : i * 33 + 32],
                             *b = &next[south ? i : i * 33];
                assert_memory_equal(&a->position[1], &b->position[1], 4);
                assert_memory_equal(a->normal, b->normal, 12);
                assert_memory_equal(a->tangent, b->tangent, 16);
                assert_memory_equal(a->colour, b->colour, 4);
                assert_near(remainder(a->uv[south] - b->uv[south], 1), 0, 1e-5);
            }
            free(next);
        }
        free(here);
    }
}

static void each_engine_gets_its_own_axes(void **state)
{
    /* Where east, up and south go, with their signs; the unit; whether V runs north. */
    static const struct {
        int to[3];
        float sign[3], unit;
        bool v_north;
    } RULES[] = {[FFL_AXES_UNITY] = {{0, 1, 2}, {1, 1, -1}, 1, true},
                 [FFL_AXES_UNREAL] = {{0, 2, 1}, {1, 1, 1}, 100, false},
                 [FFL_AXES_Z_UP] = {{0, 2, 1}, {1, 1, -1}, 1, true}};
    ffl_window window = square_cells(3, 4, 19, 5, 2);
    ffl_mesh mesh = default_mesh();
    vertex *plain = make_vertices(*state, window, mesh);
    mesh.scale = 0.5;
    for (mesh.axes = FFL_AXES_UNITY; mesh.axes <= FFL_AXES_Z_UP; mesh.axes++) {
        vertex *v = make_vertices(*state, window, mesh);
        for (int i = 0; i < 3 * 19 * 5; i++) {
            int to = RULES[mesh.axes].to[i % 3];
            float sign = RULES[mesh.axes].sign[i % 3];
            const vertex *a = &plain[i / 3], *b = &v[i / 3];
            assert_near(b->position[to], a->position[i % 3] * sign * RULES[mesh.axes].unit / 2, 1e-3);
            assert_near(b->normal[to], a->normal[i % 3] * sign, 0);
            assert_near(b->tangent[to], a->tangent[i % 3] * sign, 0);
            assert_near(b->uv[1], RULES[mesh.axes].v_north ? 1 - a->uv[1] : a->uv[1], 1e-6);
        }
        size_t count;
        uint32_t *indices = make_indices(window, mesh, &count);
        assert_int_equal(indices[1], mesh.axes == FFL_AXES_UNITY ? 1 : 20);
        free(v), free(indices);
    }
    free(plain);
}

static void impossible_meshes_are_refused(void **state)
{
    ffl_mesh mesh = default_mesh(), blank = {0};
    ffl_window thin = square_cells(0, 0, 1, 9, 1), full = square_cells(0, 0, 256, 256, 1);
    REFUSED(FFL_ERROR_ARGUMENT, "2 x 2", ffl_mesh_grid(*state, &thin, &mesh, NULL, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "ffl_mesh_init", ffl_mesh_grid(*state, &full, &blank, NULL, &error));
    mesh.index_bytes = 2;
    REFUSED(FFL_ERROR_LIMIT, "65535", ffl_mesh_grid(*state, &full, &mesh, NULL, &error));
    full.width = 255, full.height = 257;
    OK(ffl_mesh_grid_counts(&full, &mesh, NULL, NULL, &error));
    mesh.normals.stride = 8;
    REFUSED(FFL_ERROR_ARGUMENT, "normals", ffl_mesh_grid(*state, &full, &mesh, NULL, &error));
}

static int make_world(void **state)
{
    ffl_context *context = new_context(2, NULL);
    *state = new_world(context, 5, ROUGH);
    ffl_context_destroy(context);
    return 0;
}

static int destroy_world(void **state)
{
    ffl_world_destroy(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_by_three_clockwise_has_the_known_order),
        cmocka_unit_test(a_strip_has_the_lists_triangles),
        cmocka_unit_test(bands_and_short_indices_make_the_same_mesh),
        cmocka_unit_test(packed_attributes_equal_interleaved_ones_and_the_layers),
        cmocka_unit_test(neighbouring_chunks_match_to_the_bit),
        cmocka_unit_test(each_engine_gets_its_own_axes),
        cmocka_unit_test(impossible_meshes_are_refused),
    };
    return cmocka_run_group_tests(tests, make_world, destroy_world);
}
