/* A FarfellWorld's railway and roads, as points and as meshes. */
#include "world.h"

#include <farfell/track.h>
#include <math.h>

static const double POINT_METRES = 10;
/* A line is shared out between squares in pieces this long. */
static const double PIECE_METRES = 16;
/* Under more ground than this, a tunnel cannot break the surface. */
static const double SHALLOW_METRES = 24;

static variant describe_line(world_handle *handle, ffl_status status, ffl_line *line,
                             const ffl_error *error)
{
    variant answer = of_empty(TYPE(DICTIONARY));
    if (!world_accepts(handle, status, error))
        return answer;
    double length = ffl_line_get_info(line)->length;
    size_t steps = (size_t)ceil(length / POINT_METRES);
    float *places, *slopes, *cants;
    variant arrays[] = {of_packed(TYPE(PACKED_VECTOR3_ARRAY), steps + 1, &places),
                        of_packed(TYPE(PACKED_VECTOR3_ARRAY), steps + 1, &slopes),
                        of_packed(TYPE(PACKED_FLOAT32_ARRAY), steps + 1, &cants)};
    ffl_line_point first, p;
    ffl_line_at(line, 0, &first);
    for (size_t i = 0; places && slopes && cants && i <= steps; i++, places += 3, slopes += 3) {
        ffl_line_at(line, length * (double)i / (double)steps, &p);
        places[0] = (float)(p.x - first.x), places[1] = (float)p.y, places[2] = (float)(p.z - first.z);
        slopes[0] = (float)p.heading_x, slopes[1] = (float)p.grade, slopes[2] = (float)p.heading_z;
        cants[i] = (float)p.cant;
    }
    put(&answer, "x", of_float(first.x));
    put(&answer, "z", of_float(first.z));
    put(&answer, "length", of_float(length));
    put(&answer, "points", arrays[0]);
    put(&answer, "directions", arrays[1]);
    put(&answer, "cants", arrays[2]);
    ffl_line_destroy(line);
    return answer;
}

static variant get_leg(void *self, const variant *arguments)
{
    world_handle *handle = self;
    const ffl_monitor monitor = world_monitor(handle);
    ffl_line *line = NULL;
    ffl_error error;
    ffl_status status = ffl_world_leg(handle->world, to_int(&arguments[0]), &line, &monitor, &error);
    return describe_line(handle, status, line, &error);
}

static variant get_road(void *self, const variant *arguments)
{
    world_handle *handle = self;
    const ffl_monitor monitor = world_monitor(handle);
    ffl_line *line = NULL;
    ffl_error error;
    char *name = to_text(&arguments[0], NULL);
    ffl_status status = ffl_world_road(handle->world, name, &line, &monitor, &error);
    engine.mem_free(name);
    return describe_line(handle, status, line, &error);
}

static variant find_legs(void *self, const variant *arguments)
{
    world_handle *handle = self;
    const ffl_monitor monitor = world_monitor(handle);
    const ffl_window window = window_over(arguments, PIECE_METRES);
    int64_t first, count;
    ffl_error error;
    variant answer = of_empty(TYPE(DICTIONARY));
    ffl_status status = ffl_world_find_legs(handle->world, &window, &first, &count, &monitor, &error);
    if (world_accepts(handle, status, &error)) {
        put(&answer, "first", of_int(first));
        put(&answer, "count", of_int(count));
    }
    return answer;
}

/* ---- Meshes */

typedef struct square {
    double x, z, size;
    bool is_for_collision; /* only the bridges, with no small parts */
    variant spans, bores;
    ffl_error *error;
} square;

/* A colour's alpha is its vertex's material, in 255ths. */
static ffl_status add_mesh(const square *s, const ffl_line *line, ffl_track_span span, variant *meshes)
{
    size_t count, index_count;
    if (ffl_track_counts(line, &span, &count, &index_count, s->error) != FFL_OK)
        return s->error->status;
    if (count == 0)
        return FFL_OK;
    struct {
        uint8_t colour[4];
        uint32_t material;
    } *paint = engine.mem_alloc(count * sizeof *paint);
    float *colours;
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.winding = FFL_WINDING_CW;
    mesh.colours = (ffl_attribute){paint->colour, sizeof *paint};
    span.materials = (ffl_attribute){&paint->material, sizeof *paint};
    variant arrays[] = {of_packed(TYPE(PACKED_VECTOR3_ARRAY), count, &mesh.positions.data),
                        of_packed(TYPE(PACKED_VECTOR3_ARRAY), count, &mesh.normals.data),
                        of_packed(TYPE(PACKED_COLOR_ARRAY), count, &colours),
                        of_packed(TYPE(PACKED_INT32_ARRAY), index_count, &mesh.indices)};
    ffl_status status = ffl_track_mesh(line, &span, &mesh, s->error);
    for (size_t i = 0; status == FFL_OK && colours && i < 4 * count; i++)
        colours[i] = (float)(i % 4 < 3 ? paint[i / 4].colour[i % 4] : paint[i / 4].material) / 255;
    engine.mem_free(paint);
    variant made = of_empty(TYPE(DICTIONARY));
    put(&made, "is_near", of_bool(span.detail == FFL_TRACK_NEAR));
    put(&made, "positions", arrays[0]);
    put(&made, "normals", arrays[1]);
    put(&made, "colours", arrays[2]);
    put(&made, "indices", arrays[3]);
    push(meshes, made);
    return status;
}

static ffl_status add_span(square *s, const ffl_line *line, double start, double end)
{
    ffl_track_span span;
    ffl_track_span_init(&span, sizeof span);
    span.start = start, span.end = end;
    span.origin[0] = s->x, span.origin[2] = s->z;
    ffl_status status = s->is_for_collision ? FFL_OK : add_mesh(s, line, span, &s->spans);
    span.detail = FFL_TRACK_MIDDLE;
    return status == FFL_OK ? add_mesh(s, line, span, &s->spans) : status;
}

static void add_bore(square *s, const ffl_line *line, double start)
{
    ffl_line_point ends[2];
    ffl_line_at(line, start, &ends[0]);
    ffl_line_at(line, start + PIECE_METRES, &ends[1]);
    if ((ends[0].structure != FFL_STRUCTURE_TUNNEL && ends[1].structure != FFL_STRUCTURE_TUNNEL) ||
        fmin(ends[0].ground - ends[0].y, ends[1].ground - ends[1].y) > SHALLOW_METRES)
        return;
    const ffl_track_info *track = ffl_line_get_track(line);
    for (int i = 0; i < 2; i++) {
        const float end[] = {(float)(ends[i].x - s->x), (float)ends[i].y, (float)(ends[i].z - s->z),
                             (float)(i ? track->bore_wall : track->bore_radius + track->lining / 2)};
        push(&s->bores, of_type(TYPE(VECTOR4), end));
    }
}

static bool has_bridge(const ffl_line *line, double start)
{
    ffl_line_point p = {0};
    for (int i = 0; i <= 4 && p.structure != FFL_STRUCTURE_BRIDGE; i++)
        ffl_line_at(line, start + i * PIECE_METRES / 4, &p);
    return p.structure == FFL_STRUCTURE_BRIDGE;
}

static ffl_status add_line(void *user, size_t index, const char *name, const ffl_line *line)
{
    (void)index, (void)name;
    square *s = user;
    int pieces = (int)ceil(ffl_line_get_info(line)->length / PIECE_METRES), first = 0;
    ffl_status status = FFL_OK;
    for (int i = 0; i <= pieces && status == FFL_OK; i++) {
        ffl_line_point p;
        ffl_line_at(line, (i + 0.5) * PIECE_METRES, &p);
        bool is_inside = p.x >= s->x && p.x < s->x + s->size && p.z >= s->z && p.z < s->z + s->size;
        if (i < pieces && is_inside && (!s->is_for_collision || has_bridge(line, i * PIECE_METRES))) {
            add_bore(s, line, i * PIECE_METRES);
            continue;
        }
        if (first < i)
            status = add_span(s, line, first * PIECE_METRES, i * PIECE_METRES);
        first = i + 1;
    }
    return status;
}

static ffl_status add_main_line(square *s, const ffl_world *world, const ffl_window *window,
                                const ffl_monitor *monitor)
{
    int64_t first, count = 0;
    ffl_status status = ffl_world_find_legs(world, window, &first, &count, monitor, s->error);
    for (int64_t i = 0; i < count && status == FFL_OK; i++) {
        ffl_line *line = NULL;
        status = ffl_world_leg(world, first + i, &line, monitor, s->error);
        status = status == FFL_OK ? add_line(s, 0, "", line) : status;
        ffl_line_destroy(line);
    }
    return status;
}

static variant get_track(void *self, const variant *arguments)
{
    world_handle *handle = self;
    const ffl_monitor monitor = world_monitor(handle);
    const ffl_window window = window_over(arguments, PIECE_METRES);
    ffl_error error;
    square s = {to_float(&arguments[0]),
                to_float(&arguments[1]),
                to_float(&arguments[2]),
                to_float(&arguments[3]) != 0,
                of_empty(TYPE(ARRAY)),
                of_empty(TYPE(ARRAY)),
                &error};
    ffl_status status = ffl_world_roads(handle->world, &window, add_line, &s, &monitor, &error);
    if (status == FFL_OK && handle->has_railway)
        status = add_main_line(&s, handle->world, &window, &monitor);
    variant answer = of_empty(TYPE(DICTIONARY));
    put(&answer, "meshes", s.spans);
    put(&answer, "bores", s.bores);
    if (!world_accepts(handle, status, &error))
        drop(call(&answer, "clear", 0, NULL));
    return answer;
}

static variant has_lines(void *self, const variant *arguments)
{
    (void)arguments;
    const world_handle *handle = self;
    return of_bool(handle->has_railway || (handle->world && ffl_world_count_roads(handle->world) > 0));
}

const method line_methods[] = {
    {"bool has_lines()", has_lines},
    {"Dictionary get_leg(int leg)", get_leg},
    {"Dictionary get_road(String name)", get_road},
    {"Dictionary find_legs(float x, float z, float size)", find_legs},
    {"Dictionary get_track(float x, float z, float size, bool is_for_collision)", get_track},
    {0}};
