#include "mesh/inspect.h"

static ffl_status sample_shape(void *user, const double *x, const double *z, size_t count,
                               double spacing, float *values, ffl_error *error)
{
    (void)error;
    (void)spacing;
    shape *height = *(shape **)user;
    for (size_t i = 0; i < count; i++)
        values[i] = height((int64_t)x[i], (int64_t)z[i]);
    return FFL_OK;
}

ffl_world *world_of(ffl_context *context, shape *height)
{
    shape **held = allocate(1, sizeof *held);
    *held = height;
    ffl_sampler sampler;
    ffl_sampler_init(&sampler, sizeof sampler);
    sampler.sample = sample_shape;
    sampler.release = free;
    sampler.user = held;
    ffl_recipe *recipe = new_recipe(context, 0, "callback");
    ffl_world *world;
    OK(ffl_recipe_set_sampler(recipe, 1, &sampler, &error));
    OK(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    return world;
}

static ffl_status apply_stencil(void *user, const ffl_window *part, uint8_t *holes, ffl_error *error)
{
    (void)error;
    stencil *is_hole = *(stencil **)user;
    for (int j = 0; j < part->height; j++)
        for (int i = 0; i < part->width; i++)
            holes[j * part->width + i] = is_hole(part->column + i, part->row + j);
    return FFL_OK;
}

ffl_adaptive_options options_of(double max_error, stencil *const *is_hole)
{
    ffl_adaptive_options options;
    ffl_adaptive_options_init(&options, sizeof options);
    options.max_error = max_error;
    options.find_holes = is_hole && *is_hole ? apply_stencil : NULL;
    options.holes_user = (void *)is_hole;
    return options;
}

specimen make_specimen(const ffl_world *world, ffl_window window, ffl_adaptive_options options)
{
    ffl_adaptive *adaptive;
    OK(ffl_adaptive_create(world, &window, &options, NULL, &adaptive, &error));
    specimen m = {.window = window,
                  .options = options,
                  .info = *ffl_adaptive_get_info(adaptive),
                  .heights = sample_heights(world, window)};
    m.positions = allocate(m.info.vertex_count + 1, sizeof *m.positions);
    m.samples = allocate(m.info.vertex_count + 1, sizeof *m.samples);
    m.triangles = allocate(m.info.triangle_count + 1, sizeof *m.triangles);
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.positions.data = m.positions;
    mesh.indices = m.triangles;
    OK(ffl_adaptive_read_vertices(adaptive, &mesh, 0, m.info.vertex_count, NULL, &error));
    OK(ffl_adaptive_read_triangles(adaptive, &mesh, 0, m.info.triangle_count, &error));
    ffl_adaptive_destroy(adaptive);
    for (size_t i = 0; i < m.info.vertex_count; i++) {
        m.samples[i][0] = (int32_t)lround(m.positions[i][0] / window.spacing_x);
        m.samples[i][1] = (int32_t)lround(m.positions[i][2] / window.spacing_z);
    }
    return m;
}

void free_specimen(specimen *mesh)
{
    free(mesh->heights);
    free(mesh->positions);
    free(mesh->samples);
    free(mesh->triangles);
}

uint64_t hash_specimen(const specimen *mesh)
{
    uint64_t hash = hash_bytes(0, &mesh->info, sizeof mesh->info);
    hash = hash_bytes(hash, mesh->positions, mesh->info.vertex_count * sizeof *mesh->positions);
    return hash_bytes(hash, mesh->triangles, mesh->info.triangle_count * sizeof *mesh->triangles);
}

static bool is_hole(const specimen *m, int x, int z)
{
    return m->options.find_holes &&
           (*(stencil **)m->options.holes_user)(m->window.column + x, m->window.row + z);
}

/* Positive if a, b and (x, z) run counter-clockwise as seen from above. */
static double side_of(const int32_t *a, const int32_t *b, double x, double z)
{
    return (b[1] - a[1]) * (x - a[0]) - (b[0] - a[0]) * (z - a[1]);
}

static bool is_sliver(const specimen *m, const int32_t *const corner[3])
{
    for (int k = 0; k < 3; k++) {
        const int32_t *at = corner[k], *b = corner[(k + 1) % 3], *c = corner[(k + 2) % 3];
        double sx = m->window.spacing_x, sz = m->window.spacing_z;
        double bx = (b[0] - at[0]) * sx, bz = (b[1] - at[1]) * sz;
        double cx = (c[0] - at[0]) * sx, cz = (c[1] - at[1]) * sz;
        if (atan2(fabs(bx * cz - bz * cx), bx * cx + bz * cz) < acos(-1) / 18)
            return true;
    }
    return false;
}

/* `hits` counts the triangles over one point of each cell, which no edge can pass through. */
static void inspect_face(const specimen *m, const uint32_t *triangle, uint8_t *hits, findings *found)
{
    const int32_t *const c[3] = {m->samples[triangle[0]], m->samples[triangle[1]],
                                 m->samples[triangle[2]]};
    double area = side_of(c[0], c[1], c[2][0], c[2][1]), y[3];
    if (area <= 0) {
        assert_true(m->options.skirt > 0 || m->options.base > 0);
        return;
    }
    int low[2] = {INT32_MAX, INT32_MAX}, high[2] = {0, 0}, width = m->window.width;
    for (int k = 0; k < 3; k++) {
        y[k] = m->positions[triangle[k]][1];
        assert_true(y[k] == m->heights[c[k][1] * width + c[k][0]]);
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = c[k][axis] < low[axis] ? c[k][axis] : low[axis];
            high[axis] = c[k][axis] > high[axis] ? c[k][axis] : high[axis];
        }
    }
    for (int z = low[1]; z <= high[1]; z++)
        for (int x = low[0]; x <= high[0]; x++) {
            double weights[3], height = 0;
            bool on_sample = true, on_probe = true;
            for (int k = 0; k < 3; k++) {
                weights[k] = side_of(c[(k + 1) % 3], c[(k + 2) % 3], x, z);
                height += weights[k] * y[k];
                on_sample &= weights[k] >= 0;
                on_probe &= side_of(c[(k + 1) % 3], c[(k + 2) % 3], x + sqrt(0.1), z + sqrt(0.3)) > 0;
            }
            hits[z * width + x] += on_probe;
            if (on_sample && is_hole(m, x, z))
                fail_msg("a triangle touches the hole at %d, %d", x, z);
            if (on_sample)
                found->error = worse(found->error, fabs(height / area - m->heights[z * width + x]));
        }
    found->faces++;
    found->slivers += is_sliver(m, c);
    found->area += area / 2;
    found->volume +=
        area / 2 * m->window.spacing_x * m->window.spacing_z * ((y[0] + y[1] + y[2]) / 3 - m->info.low);
}

findings inspect_surface(const specimen *mesh)
{
    int width = mesh->window.width, height = mesh->window.height;
    uint8_t *hits = allocate((size_t)width * (size_t)height, 1);
    findings found = {0};
    for (size_t t = 0; t < mesh->info.triangle_count; t++) {
        for (int k = 0; k < 3; k++)
            assert_true(mesh->triangles[t][k] < mesh->info.vertex_count);
        inspect_face(mesh, mesh->triangles[t], hits, &found);
    }
    for (int z = 0; z + 1 < height; z++)
        for (int x = 0; x + 1 < width; x++) {
            int holes = is_hole(mesh, x, z) + is_hole(mesh, x + 1, z) + is_hole(mesh, x, z + 1) +
                        is_hole(mesh, x + 1, z + 1);
            if (hits[z * width + x] < (holes == 0) || hits[z * width + x] > (holes < 2))
                fail_msg("cell %d, %d is covered %d times", x, z, hits[z * width + x]);
        }
    free(hits);
    assert_near(mesh->info.error, found.error, 1e-9 + 1e-7 * found.error);
    if (!mesh->options.max_triangles)
        assert_between(found.error, 0, mesh->options.max_error + 1e-11);

    size_t open = count_open_edges(mesh);
    if (!mesh->options.find_holes && mesh->options.base == 0 && mesh->options.skirt == 0) {
        size_t on_border = 0;
        for (size_t i = 0; i < mesh->info.vertex_count; i++)
            on_border +=
                mesh->samples[i][0] % (width - 1) == 0 || mesh->samples[i][1] % (height - 1) == 0;
        assert_int_equal(open, on_border);
    }
    return found;
}

static int compare_positions(const void *a, const void *b)
{
    return memcmp(a, b, 3 * sizeof(float));
}

static int compare_edges(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void assert_positions_differ(const specimen *m)
{
    size_t count = m->info.vertex_count;
    float(*sorted)[3] = allocate(count + 1, sizeof *sorted);
    memcpy(sorted, m->positions, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_positions);
    for (size_t i = 1; i < count; i++)
        assert_int_not_equal(compare_positions(sorted[i - 1], sorted[i]), 0);
    free(sorted);
}

static bool has_area(const float *a, const float *b, const float *c)
{
    for (int i = 0, j = 2; i < 3; j = i++)
        if (((double)b[i] - a[i]) * ((double)c[j] - a[j]) !=
            ((double)b[j] - a[j]) * ((double)c[i] - a[i]))
            return true;
    return false;
}

size_t count_open_edges(const specimen *mesh)
{
    assert_positions_differ(mesh);
    size_t count = 3 * mesh->info.triangle_count, open = 0;
    uint64_t *edges = allocate(count + 1, sizeof *edges);
    uint8_t *used = allocate(mesh->info.vertex_count + 1, 1);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *t = mesh->triangles[i / 3];
        uint64_t from = t[i % 3], to = t[(i + 1) % 3];
        edges[i] = from < to ? from << 33 | to << 1 : to << 33 | from << 1 | 1;
        used[from] = 1;
        if (i % 3 == 0)
            assert_true(has_area(mesh->positions[t[0]], mesh->positions[t[1]], mesh->positions[t[2]]));
    }
    assert_null(memchr(used, 0, mesh->info.vertex_count));
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        assert_true(edges[i] != edges[i + 1]);
        open += edges[i + 1] != (edges[i] ^ 1) && (i == 0 || edges[i - 1] != (edges[i] ^ 1));
    }
    free(edges);
    free(used);
    return open;
}
