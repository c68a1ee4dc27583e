/* Probes and ray casts against every triangle of the real mesh. */
#include "support/support.h"

enum { SIDE = 45, VERTICES = SIDE * SIDE, INDICES = 6 * (SIDE - 1) * (SIDE - 1) };

typedef struct terrain {
    ffl_world *world;
    ffl_lattice lattice;
    double corner[3]; /* what the mesh's positions are relative to */
    float positions[VERTICES][3], normals[VERTICES][3];
    uint32_t indices[INDICES];
} terrain;

static terrain *new_terrain(void *context, const char *nodes, int diagonal, int64_t first)
{
    terrain *t = allocate(1, sizeof *t);
    ffl_window window = {first, -first - SIDE, SIDE, SIDE, 1.5, 0.75};
    t->world = new_world(context, 8, nodes);
    t->lattice = (ffl_lattice){window.spacing_x, window.spacing_z, diagonal, 0};
    t->corner[0] = (double)window.column * window.spacing_x;
    t->corner[2] = (double)window.row * window.spacing_z;
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.diagonal = diagonal;
    mesh.positions.data = t->positions, mesh.normals.data = t->normals, mesh.indices = t->indices;
    OK(ffl_mesh_grid(t->world, &window, &mesh, NULL, &error));
    return t;
}

static void destroy_terrain(terrain *t)
{
    ffl_world_destroy(t->world);
    free(t);
}

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double out[3])
{
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* Möller and Trumbore's test on each triangle. `from` is relative to the mesh. */
static ffl_hit brute_force(const terrain *t, const double from[3], const double way[3], double reach)
{
    ffl_hit hit = {0};
    for (const uint32_t *v = t->indices; v < t->indices + INDICES; v += 3) {
        double e1[3], e2[3], s[3], p[3], q[3], face[3], normal[3];
        for (int i = 0; i < 3; i++) {
            e1[i] = (double)t->positions[v[1]][i] - t->positions[v[0]][i];
            e2[i] = (double)t->positions[v[2]][i] - t->positions[v[0]][i];
            s[i] = from[i] - t->positions[v[0]][i];
        }
        cross(way, e2, p), cross(s, e1, q);
        double det = dot(e1, p), b = dot(s, p) / det, c = dot(way, q) / det, along = dot(e2, q) / det;
        double distance = along * sqrt(dot(way, way));
        if (!(b >= -1e-9 && c >= -1e-9 && b + c <= 1 + 1e-9 && distance >= 0 && distance <= reach))
            continue;
        hit.distance = reach = distance;
        hit.found = 1;
        cross(e1, e2, face);
        for (int i = 0; i < 3; i++)
            normal[i] =
                (1 - b - c) * t->normals[v[0]][i] + b * t->normals[v[1]][i] + c * t->normals[v[2]][i];
        for (int i = 0; i < 3; i++) {
            hit.position[i] = t->corner[i] + (from[i] + along * way[i]);
            hit.normal[i] = (float)(normal[i] / sqrt(dot(normal, normal)));
            hit.face_normal[i] = (float)(face[i] / sqrt(dot(face, face)));
        }
    }
    return hit;
}

static void assert_same_place(const ffl_hit *actual, const ffl_hit *expected, bool on_an_edge)
{
    assert_int_equal(actual->found, expected->found);
    for (int i = 0; i < 3 && expected->found; i++) {
        assert_near(actual->position[i], expected->position[i],
                    1e-7 + 4e-16 * fabs(expected->position[i]));
        assert_near(actual->normal[i], expected->normal[i], 1e-6);
        if (!on_an_edge)
            assert_near(actual->face_normal[i], expected->face_normal[i], 1e-6);
    }
}

/* A point of the mesh's middle third that doubles hold exactly, however far out the mesh is. */
static void roll_origin(const terrain *t, uint64_t *dice, bool on_vertex, double local[3],
                        double world[3])
{
    const double spacing[3] = {t->lattice.spacing_x, 1, t->lattice.spacing_z};
    for (int i = 0; i < 3; i++) {
        double cells = roll_real(dice, 15, 29) - (i == 1 ? 22 : 0);
        world[i] = t->corner[i] + (on_vertex && i != 1 ? floor(cells) : cells) * spacing[i];
        local[i] = world[i] - t->corner[i];
    }
}

static const char *const ROUGH = "noise scale=7 octaves=3 factor=9";
static const int64_t FIRST_COLUMNS[] = {-22, 600000000000};

static void a_probe_finds_the_triangle_under_it(void **state)
{
    uint64_t dice = 1;
    for (int n = 0; n < 4; n++) {
        terrain *t = new_terrain(*state, ROUGH, n % 2, FIRST_COLUMNS[n / 2]);
        for (int i = 0; i < 100; i++) {
            double local[3], at[3];
            roll_origin(t, &dice, i % 5 == 0, local, at);
            local[1] = 99;
            ffl_hit hit, expected = brute_force(t, local, (double[]){0, -1, 0}, 999);
            OK(ffl_world_probe(t->world, &t->lattice, at[0], at[2], &hit, &error));
            assert_true(hit.found && hit.distance == 0);
            assert_same_place(&hit, &expected, i % 5 == 0);
        }
        destroy_terrain(t);
    }
}

/* Half the rays run from a vertex along the lattice's lines or diagonals, where cracks would be. */
static void a_ray_meets_the_first_triangle_from_either_side(void **state)
{
    uint64_t dice = 2;
    for (int n = 0; n < 4; n++) {
        terrain *t = new_terrain(*state, ROUGH, n % 2, FIRST_COLUMNS[n / 2]);
        int hits = 0;
        for (int i = 0; i < 400; i++) {
            bool aligned = i % 2;
            double local[3], origin[3], way[3], reach = roll_real(&dice, 0, 11);
            roll_origin(t, &dice, aligned, local, origin);
            way[0] = aligned ? roll_int(&dice, -1, 1) * 1.5 : roll_real(&dice, -3, 3);
            way[2] = aligned ? roll_int(&dice, -1, 1) * 0.75 : roll_real(&dice, -3, 3);
            way[1] = i % 8 ? roll_real(&dice, -2, 2) : 0;
            ffl_hit hit, expected = brute_force(t, local, way, reach);
            OK(ffl_world_raycast(t->world, &t->lattice, origin, way, reach, &hit, &error));
            assert_same_place(&hit, &expected, aligned);
            assert_near(hit.distance, expected.distance, 1e-7);
            hits += hit.found;
        }
        assert_between(hits, 80, 320);
        destroy_terrain(t);
    }
}

static ffl_hit cast(const ffl_world *world, double height, double east, double up, double reach)
{
    ffl_hit hit;
    OK(ffl_world_raycast(world, &(ffl_lattice){1, 1, 0, 0}, (double[]){0, height, 0},
                         (double[]){east, up, 0}, reach, &hit, &error));
    return hit;
}

static void rays_work_at_any_length_and_on_level_ground(void **state)
{
    ffl_world *plain = new_world(*state, 0, "constant value=3");
    assert_near(cast(plain, 1e9, 1, -1, INFINITY).position[0], 1e9 - 3, 1e-5);
    assert_near(cast(plain, 7, 3e-200, -4e-200, 9).distance, 5, 1e-9);
    assert_near(cast(plain, 7, 3e200, -4e200, 9).distance, 5, 1e-9);
    assert_true(cast(plain, 7, 0, -1, 4).found);
    assert_true(cast(plain, 3, 1, 0, 0).found);
    assert_false(cast(plain, 7, 0, -1, 3.999).found);
    assert_false(cast(plain, 7, 1, 0, INFINITY).found);
    assert_false(cast(plain, 7, 1, 1, INFINITY).found);
    ffl_world_destroy(plain);

    ffl_world *hill = new_world(*state, 0, "radial x=20000 radius=100 inside=10");
    assert_near(cast(hill, 5, 1, 0, INFINITY).distance, 19950, 1e-3);
    ffl_world_destroy(hill);
}

static void impossible_queries_are_refused(void **state)
{
    ffl_world *w = new_world(*state, 0, ROUGH);
    const ffl_lattice good = {1, 1, 0, 0};
    const double zero[3] = {0}, down[3] = {0, -1, 0}, nan[3] = {0, NAN, 1},
                 endless[3] = {INFINITY, 1, 0};
    ffl_hit hit;
    REFUSED(FFL_ERROR_ARGUMENT, "spacing", ffl_world_probe(w, &(ffl_lattice){0}, 0, 0, &hit, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "diagonal",
            ffl_world_probe(w, &(ffl_lattice){1, 1, 2, 0}, 0, 0, &hit, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "position", ffl_world_probe(w, &good, NAN, 0, &hit, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "position", ffl_world_probe(w, &good, 0, 3e12, &hit, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "lattice", ffl_world_raycast(w, NULL, zero, down, 1, &hit, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "height", ffl_world_raycast(w, &good, nan, down, 1, &hit, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "direction", ffl_world_raycast(w, &good, zero, zero, 1, &hit, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "direction", ffl_world_raycast(w, &good, zero, nan, 1, &hit, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "direction",
            ffl_world_raycast(w, &good, zero, endless, 1, &hit, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "reach", ffl_world_raycast(w, &good, zero, down, NAN, &hit, &error));
    assert_false(hit.found);
    ffl_world_destroy(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_probe_finds_the_triangle_under_it),
        cmocka_unit_test(a_ray_meets_the_first_triangle_from_either_side),
        cmocka_unit_test(rays_work_at_any_length_and_on_level_ground),
        cmocka_unit_test(impossible_queries_are_refused),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
