/* Track meshes, measured with rays as a surveyor would measure the real thing. */
#include "support/support.h"

typedef struct vertex {
    float position[3], normal[3];
    uint8_t colour[4];
    uint32_t material;
} vertex;

typedef struct model {
    vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
} model;

enum { CURVED_RAIL, CURVED_ROAD, CROSSING, FAR_OUT, LEG, NEXT_LEG, LINE_COUNT };
static ffl_line *lines[LINE_COUNT];

/* A ridge, and then a valley with a creek in it that is 8 m wide. */
static const double CREEK_X = 2000;

static ffl_status ridge_and_valley(void *user, const double *x, const double *z, size_t count,
                                   double spacing, float *values, ffl_error *error)
{
    (void)user, (void)z, (void)spacing, (void)error;
    for (size_t i = 0; i < count; i++) {
        double off = fabs(x[i] - CREEK_X);
        values[i] = (float)(off < 4 ? -2 : fmin(1 + off / 5, 45) + fmax(0, 150 - fabs(x[i] - 800)));
    }
    return FFL_OK;
}

static ffl_line *plan(const ffl_world *world, ffl_way way, double x, double z, double east,
                      double south)
{
    ffl_route_options options;
    ffl_route_options_init(&options, sizeof options);
    options.way = way;
    options.from_x = x;
    options.from_z = z;
    options.to_x = x + east;
    options.to_z = z + south;
    ffl_line *line;
    OK(ffl_world_route(world, &options, &line, NULL, &error));
    return line;
}

static int plan_lines(void **state)
{
    share_context(state);
    ffl_world *world = new_world(*state, 3, "noise scale=1100 octaves=3 factor=170 offset=50");
    lines[CURVED_RAIL] = plan(world, FFL_WAY_RAIL, 0, 0, 4000, 900);
    lines[CURVED_ROAD] = plan(world, FFL_WAY_ROAD, 0, 0, 2000, 900);
    ffl_world_destroy(world);

    world = new_world(*state, 3, "noise scale=1500 octaves=2 factor=25 offset=30");
    lines[FAR_OUT] = plan(world, FFL_WAY_RAIL, 1e11, -1e11, 1500, 700);
    OK(ffl_world_leg(world, 0, &lines[LEG], NULL, &error));
    OK(ffl_world_leg(world, 1, &lines[NEXT_LEG], NULL, &error));
    ffl_world_destroy(world);

    ffl_recipe *recipe = new_recipe(*state, 0, "callback");
    ffl_sampler sampler;
    ffl_sampler_init(&sampler, sizeof sampler);
    sampler.sample = ridge_and_valley;
    OK(ffl_recipe_set_sampler(recipe, 1, &sampler, &error));
    OK(ffl_world_create(recipe, &world, &error));
    lines[CROSSING] = plan(world, FFL_WAY_RAIL, 300, 0, 2100, 0);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    return 0;
}

static int destroy_lines(void **state)
{
    for (int i = 0; i < LINE_COUNT; i++)
        ffl_line_destroy(lines[i]);
    return destroy_shared_context(state);
}

static ffl_line_point point_at(const ffl_line *line, double distance)
{
    ffl_line_point at;
    ffl_line_at(line, distance, &at);
    return at;
}

static double length_of(const ffl_line *line)
{
    return ffl_line_get_info(line)->length;
}

/* The longest stretch of that kind, which must exist. */
static ffl_stretch longest(const ffl_line *line, ffl_structure structure)
{
    const ffl_line_info *info = ffl_line_get_info(line);
    ffl_stretch best = {0};
    for (const ffl_stretch *at = info->stretches; at < info->stretches + info->stretch_count; at++)
        if (at->structure == (int32_t)structure && at->end - at->start > best.end - best.start)
            best = *at;
    assert_true(best.end - best.start > 100);
    return best;
}

/* ---- Meshing */

/* Its origin is the line's point at `centre`. */
static ffl_track_span span_of(const ffl_line *line, int detail, double start, double end, double centre)
{
    ffl_line_point at = point_at(line, centre);
    ffl_track_span span;
    ffl_track_span_init(&span, sizeof span);
    span.detail = detail;
    span.start = start;
    span.end = end;
    memcpy(span.origin, (double[]){at.x, at.y, at.z}, sizeof span.origin);
    return span;
}

/* The buffers are exactly as large as the counts say, so that a sanitizer sees any overrun. */
static model mesh_in(const ffl_line *line, ffl_track_span span, ffl_axes axes)
{
    model m;
    OK(ffl_track_counts(line, &span, &m.vertex_count, &m.index_count, &error));
    m.vertices = allocate(m.vertex_count + !m.vertex_count, sizeof *m.vertices);
    m.indices = allocate(m.index_count + !m.index_count, sizeof *m.indices);
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.axes = axes;
    mesh.positions = (ffl_attribute){m.vertices->position, sizeof(vertex)};
    mesh.normals = (ffl_attribute){m.vertices->normal, sizeof(vertex)};
    mesh.colours = (ffl_attribute){m.vertices->colour, sizeof(vertex)};
    span.materials = (ffl_attribute){&m.vertices->material, sizeof(vertex)};
    mesh.indices = m.indices;
    OK(ffl_track_mesh(line, &span, &mesh, &error));
    return m;
}

static model mesh_round(const ffl_line *line, int detail, double centre, double reach)
{
    return mesh_in(line, span_of(line, detail, centre - reach, centre + reach, centre), FFL_AXES_GLTF);
}

static void discard(model m)
{
    free(m.vertices);
    free(m.indices);
}

/* ---- Measuring */

typedef struct vector {
    double x, y, z;
} vector;

static vector vector_of(const float *v)
{
    return (vector){v[0], v[1], v[2]};
}

static vector minus(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static vector corner(const model *m, size_t index)
{
    return vector_of(m->vertices[m->indices[index]].position);
}

/* Twice the area, toward the side from which the triangle is counter-clockwise. */
static vector area_of(const model *m, size_t first)
{
    return cross(minus(corner(m, first + 1), corner(m, first)),
                 minus(corner(m, first + 2), corner(m, first)));
}

static vector beside(const ffl_line_point *at, double right, double up)
{
    return (vector){-at->heading_z * right, up, at->heading_x * right};
}

typedef struct hit {
    double distance; /* infinite for none */
    int material;
    bool is_front;
} hit;

static hit cast(const model *m, vector from, vector direction)
{
    hit best = {INFINITY, -1, false};
    for (size_t i = 0; i < m->index_count; i += 3) {
        vector a = minus(corner(m, i), from), b = minus(corner(m, i + 1), from),
               c = minus(corner(m, i + 2), from);
        double u = dot(cross(a, b), direction), v = dot(cross(b, c), direction),
               w = dot(cross(c, a), direction);
        if (u + v + w == 0 || u * v < 0 || v * w < 0 || w * u < 0)
            continue;
        double distance = dot(cross(a, b), c) / (u + v + w);
        if (distance > 0 && distance < best.distance)
            best = (hit){distance, (int)m->vertices[m->indices[i]].material, u + v + w < 0};
    }
    return best;
}

/* What lies under a point `right` of the line. Its distance is from the canted running surface. */
static hit drop(const model *m, const ffl_line_point *at, double right)
{
    hit found = cast(m, beside(at, right, 1 + at->cant * right), (vector){0, -1, 0});
    found.distance -= 1;
    return found;
}

/* ---- Tests */

static void rails_lie_at_standard_gauge_and_lean_with_the_cant(void **state)
{
    (void)state;
    const int chosen[] = {CURVED_RAIL, FAR_OUT};
    double most_cant = 0;
    for (size_t i = 0; i < COUNT_OF(chosen); i++)
        for (int metres = 5; metres < length_of(lines[chosen[i]]); metres += 37) {
            ffl_line_point at = point_at(lines[chosen[i]], metres);
            model m = mesh_round(lines[chosen[i]], FFL_TRACK_NEAR, metres, 4);
            most_cant = fmax(most_cant, fabs(at.cant));
            for (int side = -1; side <= 1; side += 2) {
                hit head = drop(&m, &at, side * 0.75);
                assert_true(head.material == FFL_TRACK_RAIL && head.is_front);
                assert_near(head.distance, 0, 0.004);
                /* The gauge is taken 14 mm under the top. */
                hit flank = cast(&m, beside(&at, 0, -0.014), beside(&at, side, side * at.cant));
                assert_near(flank.distance * hypot(1, at.cant), 1.435 / 2, 0.004);
            }
            discard(m);
        }
    assert_true(most_cant > 0.02);
}

static void a_road_is_seven_metres_wide_and_marked(void **state)
{
    (void)state;
    const ffl_line *road = lines[CURVED_ROAD];
    int dashes = 0, probes = 0;
    for (int metres = 5; metres < length_of(road) - 5; metres += 13, probes++) {
        ffl_line_point at = point_at(road, metres);
        model m = mesh_round(road, FFL_TRACK_NEAR, metres, 4);
        for (int side = -1; side <= 1; side += 2) {
            assert_int_equal(drop(&m, &at, side * 3.45).material, FFL_TRACK_PAVING);
            assert_near(drop(&m, &at, side * 3.45).distance, 0, 0.02);
            assert_int_equal(drop(&m, &at, side * 3.28).material, FFL_TRACK_PAINT);
            assert_int_equal(drop(&m, &at, side * 3.55).material, FFL_TRACK_BALLAST);
        }
        dashes += drop(&m, &at, 0.02).material == FFL_TRACK_PAINT;
        discard(m);
    }
    assert_between((double)dashes / probes, 0.2, 0.45);
}

static void nothing_stands_in_a_trains_way(void **state)
{
    (void)state;
    const struct {
        int line;
        int start, end;
    } places[] = {{CROSSING, 0, 2100}, {LEG, 0, 200}};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        for (int detail = FFL_TRACK_NEAR; detail <= FFL_TRACK_FAR; detail++)
            for (int d = places[i].start; d < places[i].end; d += 10) {
                const ffl_line *line = lines[places[i].line];
                ffl_line_point at = point_at(line, d), next = point_at(line, d + 10);
                vector onward = {next.x - at.x, next.y - at.y, next.z - at.z};
                model m = mesh_round(line, detail, d, 24);
                for (int k = 0; k < 4; k++)
                    assert_true(cast(&m, beside(&at, k % 2 ? 1.55 : -1.55, k / 2 ? 4.6 : 0.5), onward)
                                    .distance > 1);
                discard(m);
            }
}

static void a_tunnel_is_closed_all_round_at_its_published_size(void **state)
{
    (void)state;
    const ffl_line *line = lines[CROSSING];
    const ffl_track_info *sizes = ffl_track_get_info(FFL_WAY_RAIL);
    ffl_stretch tunnel = longest(line, FFL_STRUCTURE_TUNNEL);
    int lamps = 0, rays = 0;
    for (int metres = 2; metres < 50; metres++) {
        ffl_line_point at = point_at(line, tunnel.start + metres);
        model m = mesh_round(line, FFL_TRACK_NEAR, tunnel.start + metres, 3);
        for (int degrees = -178; degrees < 180; degrees += 7, rays++) {
            double angle = degrees * acos(-1) / 180;
            hit wall = cast(&m, beside(&at, 0, sizes->bore_wall), beside(&at, cos(angle), sin(angle)));
            assert_true(wall.is_front);
            lamps += wall.material == FFL_TRACK_LAMP;
            if (degrees > 0)
                assert_between(wall.distance, sizes->bore_radius - 0.15, sizes->bore_radius + 0.01);
        }
        discard(m);
    }
    assert_between(lamps, 2, rays / 50.0);
}

static void a_portal_hides_the_first_eight_metres_of_the_hill(void **state)
{
    (void)state;
    const ffl_line *line = lines[CROSSING];
    ffl_stretch tunnel = longest(line, FFL_STRUCTURE_TUNNEL);
    for (int detail = FFL_TRACK_NEAR; detail <= FFL_TRACK_FAR; detail++)
        for (int metres = 1; metres <= 16; metres++) {
            double d = metres <= 8 ? tunnel.start + metres : tunnel.end - (metres - 8);
            ffl_line_point at = point_at(line, d);
            model m = mesh_round(line, detail, d, 12);
            for (int k = -1; k <= 1; k++) { /* from the left, above and the right */
                hit hood = cast(&m, beside(&at, 20 * k, k ? 5 : 20), beside(&at, -k, k ? 0 : -1));
                assert_true(hood.is_front);
                assert_between(20 - hood.distance, k ? 4.5 : 7.5, 10);
            }
            discard(m);
        }
}

static void piers_reach_the_ground_and_keep_out_of_a_creek(void **state)
{
    (void)state;
    const ffl_line *line = lines[CROSSING];
    ffl_stretch bridge = longest(line, FFL_STRUCTURE_BRIDGE);
    for (int detail = FFL_TRACK_NEAR; detail <= FFL_TRACK_FAR; detail++) {
        int open = 0, wet = 0, metres = 0;
        double last_pier = bridge.start;
        ffl_track_span span = span_of(line, detail, 0, length_of(line), bridge.start);
        span.only = 1 << FFL_TRACK_MASONRY;
        span.start = bridge.start;
        model m = mesh_in(line, span, FFL_AXES_GLTF);
        for (; bridge.start + metres < bridge.end; metres++) {
            double d = bridge.start + metres + 0.3;
            ffl_line_point at = point_at(line, d);
            vector from = beside(&at, 30, at.ground - 1 - span.origin[1]);
            from.x += at.x - span.origin[0];
            from.z += at.z - span.origin[2];
            hit footing = cast(&m, from, beside(&at, -1, 0));
            assert_true(footing.is_front || footing.material < 0);
            assert_false(at.water > 0 && footing.is_front);
            wet += at.water > 0;
            open += footing.material < 0;
            last_pier = footing.is_front ? d : last_pier;
            assert_true(d - last_pier < 70);
            /* From below, the deck is hidden by arches. */
            from = minus(from, beside(&at, 29, 0));
            assert_true(footing.is_front || at.y - at.ground < 3 ||
                        cast(&m, from, (vector){0, 1, 0}).is_front);
        }
        assert_true(wet > 0 && open > metres * 2 / 3);
        discard(m);
    }
}

static void a_station_has_platforms_on_both_legs(void **state)
{
    (void)state;
    for (int k = 0; k < 2; k++) {
        const ffl_line *line = lines[k ? NEXT_LEG : LEG];
        double platform = ffl_line_get_info(line)->platforms[!k];
        assert_true(platform > 20);
        for (int metres = 1; metres < platform + 20; metres += 7) {
            double d = k ? metres : length_of(line) - metres;
            ffl_line_point at = point_at(line, d);
            model m = mesh_round(line, FFL_TRACK_NEAR, d, 10);
            for (int side = -1; side <= 1; side += 2) {
                hit floor = drop(&m, &at, side * 3);
                if (metres < platform - 6)
                    assert_true(floor.material == FFL_TRACK_PAVING &&
                                fabs(floor.distance + 0.9) < 0.01);
                assert_true(metres <= platform || floor.material != FFL_TRACK_PAVING);
            }
            discard(m);
        }
    }
}

static size_t count_shared(const model *a, const model *b)
{
    size_t shared = 0;
    for (size_t i = 0; i < a->vertex_count; i++)
        for (size_t j = 0; j < b->vertex_count; j++)
            if (memcmp((const char *)&a->vertices[i], (const char *)&b->vertices[j], sizeof(vertex)) ==
                0) {
                shared++;
                break;
            }
    return shared;
}

/* The vertices that lie in the upright plane through the origin, across the line. */
static size_t count_in_plane(const model *m, const ffl_line_point *at)
{
    size_t count = 0;
    for (size_t i = 0; i < m->vertex_count; i++)
        count += fabs(dot(vector_of(m->vertices[i].position),
                          (vector){at->heading_x, 0, at->heading_z})) < 1e-5;
    return count;
}

static void spans_and_legs_meet_in_the_same_vertices(void **state)
{
    (void)state;
    uint64_t dice = 5;
    for (int i = 0; i < 63; i++) {
        bool is_joint = i < 3;
        const ffl_line *line = lines[is_joint ? LEG : roll_int(&dice, CURVED_RAIL, FAR_OUT)];
        double cut = is_joint ? length_of(line) : roll_real(&dice, 2, length_of(line) - 2);
        ffl_track_span first = span_of(line, i % 3, cut - 1, cut, cut), second = first;
        first.only = second.only = is_joint ? 1 << FFL_TRACK_RAIL | 1 << FFL_TRACK_PAVING : ~0u;
        second.start = is_joint ? 0 : cut;
        second.end = second.start + 1;
        model a = mesh_in(line, first, FFL_AXES_GLTF),
              b = mesh_in(is_joint ? lines[NEXT_LEG] : line, second, FFL_AXES_GLTF);
        ffl_line_point at = point_at(line, cut);
        assert_true(count_in_plane(&a, &at) >= 4);
        assert_int_equal(count_shared(&a, &b), count_in_plane(&a, &at));
        discard(a);
        discard(b);
    }
}

static void add_areas(const ffl_line *line, ffl_track_span span, double *areas)
{
    model m = mesh_in(line, span, FFL_AXES_GLTF);
    for (size_t i = 0; i < m.index_count; i += 3)
        areas[m.vertices[m.indices[i]].material] += sqrt(dot(area_of(&m, i), area_of(&m, i))) / 2;
    discard(m);
}

static void however_it_is_cut_each_thing_is_built_once(void **state)
{
    (void)state;
    enum { MATERIALS = FFL_TRACK_LAMP + 1 };
    uint64_t dice = 8;
    for (int i = 0; i < 6; i++) {
        const ffl_line *line = lines[i < 3 ? CROSSING : LEG];
        double end = i < 3 ? length_of(line) : 300, whole[MATERIALS] = {0}, parts[MATERIALS] = {0},
               apart[MATERIALS] = {0};
        ffl_track_span span = span_of(line, i % 3, 0, end, end / 2), part = span;
        add_areas(line, span, whole);
        for (part.end = 0; part.end < end;) {
            part.start = part.end;
            part.end = fmin(part.start + roll_int(&dice, 0, 40), end);
            add_areas(line, part, parts);
        }
        for (int k = 0; k < MATERIALS; k++) {
            span.only = 1u << k;
            add_areas(line, span, apart);
        }
        for (int k = 0; k < MATERIALS; k++) {
            /* The bed's core follows the ground more closely for each cut. */
            assert_near(parts[k], whole[k], (k == FFL_TRACK_BALLAST ? 1e-2 : 2e-4) * whole[k]);
            assert_near(apart[k], whole[k], 0);
        }
    }
}

static void triangles_face_as_their_normals_do_in_all_axes(void **state)
{
    (void)state;
    for (int i = 0; i < 12; i++) {
        const ffl_line *line = lines[(int[]){CURVED_RAIL, CURVED_ROAD, CROSSING, LEG}[i / 3]];
        ffl_axes axes = (ffl_axes)(i % 4);
        model m = mesh_in(line, span_of(line, i % 3, 0, i < 9 ? 3000 : 300, 150), axes);
        /* Two of the axes are mirrored. Unity's native winding turns with them, and Unreal's does not.
         */
        double sign = axes == FFL_AXES_UNREAL ? -1 : 1;
        for (size_t k = 0; k < m.index_count; k++) {
            assert_true(m.indices[k] < m.vertex_count);
            const vertex *v = &m.vertices[m.indices[k]];
            vector normal = vector_of(v->normal), area = area_of(&m, k - k % 3);
            assert_near(dot(normal, normal), 1, 1e-5);
            assert_true(sign * dot(normal, area) > 0);
            assert_int_equal(v->colour[3], 255);
        }
        discard(m);
    }
}

static void far_track_is_a_few_triangles_a_metre(void **state)
{
    (void)state;
    const double most[] = {90, 20, 5};
    for (int detail = FFL_TRACK_NEAR; detail <= FFL_TRACK_FAR; detail++) {
        ffl_track_span span = span_of(lines[CURVED_RAIL], detail, 0, INFINITY, 0);
        size_t indices;
        OK(ffl_track_counts(lines[CURVED_RAIL], &span, NULL, &indices, &error));
        assert_between((double)indices / 3 / length_of(lines[CURVED_RAIL]), most[detail] / 10,
                       most[detail]);
    }
}

static void short_indices_match_long_ones_and_bad_requests_are_refused(void **state)
{
    (void)state;
    const ffl_line *line = lines[CROSSING];
    ffl_track_span span = span_of(line, FFL_TRACK_NEAR, 100, 130, 100), bad = span;
    model m = mesh_in(line, span, FFL_AXES_GLTF);
    uint16_t *indices = allocate(m.index_count, sizeof *indices);
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.index_bytes = 2;
    mesh.indices = indices;
    OK(ffl_track_mesh(line, &span, &mesh, &error));
    for (size_t i = 0; i < m.index_count; i++)
        assert_int_equal(indices[i], m.indices[i]);

    bad.end = INFINITY;
    REFUSED(FFL_ERROR_LIMIT, "16-bit", ffl_track_mesh(line, &bad, &mesh, &error));
    bad.end = NAN;
    REFUSED(FFL_ERROR_ARGUMENT, "span", ffl_track_counts(line, &bad, NULL, NULL, &error));
    bad = span;
    bad.detail = 3;
    REFUSED(FFL_ERROR_ARGUMENT, "detail", ffl_track_mesh(line, &bad, &mesh, &error));
    bad = span;
    bad.origin[1] = NAN;
    REFUSED(FFL_ERROR_ARGUMENT, "origin", ffl_track_mesh(line, &bad, &mesh, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "line", ffl_track_mesh(NULL, &span, &mesh, &error));
    mesh.uvs.data = m.vertices;
    REFUSED(FFL_ERROR_ARGUMENT, "UVs", ffl_track_mesh(line, &span, &mesh, &error));
    free(indices);
    discard(m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rails_lie_at_standard_gauge_and_lean_with_the_cant),
        cmocka_unit_test(a_road_is_seven_metres_wide_and_marked),
        cmocka_unit_test(nothing_stands_in_a_trains_way),
        cmocka_unit_test(a_tunnel_is_closed_all_round_at_its_published_size),
        cmocka_unit_test(a_portal_hides_the_first_eight_metres_of_the_hill),
        cmocka_unit_test(piers_reach_the_ground_and_keep_out_of_a_creek),
        cmocka_unit_test(a_station_has_platforms_on_both_legs),
        cmocka_unit_test(spans_and_legs_meet_in_the_same_vertices),
        cmocka_unit_test(however_it_is_cut_each_thing_is_built_once),
        cmocka_unit_test(triangles_face_as_their_normals_do_in_all_axes),
        cmocka_unit_test(far_track_is_a_few_triangles_a_metre),
        cmocka_unit_test(short_indices_match_long_ones_and_bad_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, plan_lines, destroy_lines);
}
