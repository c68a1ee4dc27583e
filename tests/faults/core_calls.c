#include "faults/core_calls.h"

#include "base/error.h"

enum { MOST_LAYERS = 32, MOST_SAMPLES = 24 * 24, MOST_PROPS = 64 };

static void absorb(attempt *a, const void *bytes, size_t count)
{
    a->hash = hash_bytes(a->hash, bytes, count);
}

static ffl_status sample(attempt *a)
{
    static float layers[MOST_LAYERS][4 * MOST_SAMPLES];
    ffl_target targets[MOST_LAYERS];
    int count = 0;
    for (; ffl_layer_get_info(count); count++)
        targets[count] = (ffl_target){.layer = count, .data = layers[count]};
    FFL_TRY(ffl_world_sample(a->world, &a->window, targets, (size_t)count, a->monitor, a->error));
    for (int i = 0; i < count; i++)
        absorb(a, layers[i], (size_t)ffl_layer_get_info(i)->bytes * a->window.width * a->window.height);
    return FFL_OK;
}

static ffl_status query(attempt *a)
{
    const double from[3] = {3, 900, 5}, down[3] = {1, -40, 1};
    const ffl_lattice lattice = {.spacing_x = 2, .spacing_z = 2};
    float height;
    ffl_hit hits[2];
    FFL_TRY(ffl_world_points(a->world, from, NULL, from + 2, 1, 9, &height, a->error));
    FFL_TRY(ffl_world_probe(a->world, &lattice, 30, 8, &hits[0], a->error));
    FFL_TRY(ffl_world_raycast(a->world, &lattice, from, down, 9999, &hits[1], a->error));
    absorb(a, &height, sizeof height);
    absorb(a, hits, sizeof hits);
    return FFL_OK;
}

static ffl_status find_window(attempt *a)
{
    ffl_window window = a->window;
    FFL_TRY(ffl_world_find_window(a->world, &window, a->monitor, a->error));
    absorb(a, &window, sizeof window);
    return FFL_OK;
}

static void absorb_river(void *user, const ffl_river_point *points, size_t count)
{
    absorb(user, points, count * sizeof *points);
}

static ffl_status find_rivers(attempt *a)
{
    return ffl_world_rivers(a->world, &a->window, absorb_river, a, a->monitor, a->error);
}

static ffl_status scatter(attempt *a)
{
    ffl_scatter area;
    ffl_scatter_init(&area, sizeof area);
    area.east = area.south = 60;
    ffl_prop props[MOST_PROPS];
    size_t count;
    FFL_TRY(ffl_world_scatter(a->world, &area, props, MOST_PROPS, &count, a->monitor, a->error));
    absorb(a, props, (count < MOST_PROPS ? count : MOST_PROPS) * sizeof *props);
    return FFL_OK;
}

static struct {
    float positions[2 * MOST_SAMPLES][3];
    uint32_t colours[2 * MOST_SAMPLES], indices[12 * MOST_SAMPLES];
} buffers;

static ffl_mesh empty_mesh(void)
{
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    memset(&buffers, 0, sizeof buffers);
    mesh.positions.data = buffers.positions;
    mesh.colours.data = buffers.colours;
    mesh.indices = buffers.indices;
    return mesh;
}

static ffl_status mesh_grid(attempt *a)
{
    ffl_mesh mesh = empty_mesh();
    FFL_TRY(ffl_mesh_grid(a->world, &a->window, &mesh, a->monitor, a->error));
    absorb(a, &buffers, sizeof buffers);
    return FFL_OK;
}

static ffl_status mesh_adaptively(attempt *a)
{
    ffl_adaptive_options options;
    ffl_adaptive_options_init(&options, sizeof options);
    options.effort = FFL_EFFORT_HIGH;
    options.max_triangles = 150;
    options.base = 1;
    ffl_adaptive *adaptive;
    FFL_TRY(ffl_adaptive_create(a->world, &a->window, &options, a->monitor, &adaptive, a->error));
    const ffl_adaptive_info *info = ffl_adaptive_get_info(adaptive);
    ffl_mesh mesh = empty_mesh();
    ffl_status status =
        ffl_adaptive_read_vertices(adaptive, &mesh, 0, info->vertex_count, a->monitor, a->error);
    if (status == FFL_OK)
        status = ffl_adaptive_read_triangles(adaptive, &mesh, 0, info->triangle_count, a->error);
    ffl_adaptive_destroy(adaptive);
    absorb(a, &buffers, sizeof buffers);
    return status;
}

static ffl_status stream(attempt *a)
{
    ffl_stream_options options;
    ffl_stream_options_init(&options, sizeof options);
    options.cells = 4;
    options.levels = 2;
    ffl_view view;
    ffl_view_init(&view, sizeof view);
    view.distance = 12;
    ffl_stream *made;
    const ffl_frame *frame;
    FFL_TRY(ffl_stream_create(a->world, &options, &made, a->error));
    ffl_status status = ffl_stream_finish(made, &view, a->monitor, &frame, a->error);
    ffl_hit hit = {0};
    ffl_stream_probe(made, 1, 1, &hit);
    absorb(a, &hit, sizeof hit);
    ffl_stream_destroy(made);
    return status;
}

/* Destroys the line. */
static ffl_status absorb_line(attempt *a, ffl_line *line)
{
    ffl_line_point middle;
    ffl_line_at(line, ffl_line_get_info(line)->length / 2, &middle);
    absorb(a, &middle, sizeof middle);
    ffl_line_destroy(line);
    return FFL_OK;
}

static ffl_status find_route(attempt *a)
{
    ffl_route_options options;
    ffl_route_options_init(&options, sizeof options);
    options.way = FFL_WAY_ROAD;
    options.to_x = 150;
    options.to_z = 60;
    ffl_line *line;
    FFL_TRY(ffl_world_route(a->world, &options, &line, a->monitor, a->error));
    return absorb_line(a, line);
}

static ffl_status find_leg(attempt *a)
{
    int64_t first, count;
    ffl_line *line;
    FFL_TRY(ffl_world_find_legs(a->world, &a->window, &first, &count, a->monitor, a->error));
    FFL_TRY(ffl_world_leg(a->world, first, &line, a->monitor, a->error));
    return absorb_line(a, line);
}

static ffl_status drive(attempt *a)
{
    ffl_train *train;
    ffl_train_controls controls;
    ffl_train_controls_init(&controls, sizeof controls);
    controls.throttle = 1;
    const ffl_train_state *state;
    FFL_TRY(ffl_train_create(a->world, NULL, &train, a->error));
    ffl_status status = ffl_train_finish(train, a->monitor, &state, a->error);
    if (status == FFL_OK)
        status = ffl_train_update(train, &controls, 1, &state, a->error);
    if (status == FFL_OK)
        absorb(a, state->vehicles, state->vehicle_count * sizeof *state->vehicles);
    ffl_train_destroy(train);
    return status;
}

#define LOOP "heightmap; railway min_radius=40; world railway=@2"
#define MAP "heightmap; blur source=@1 radius=3"
#define CLEANED_MAP MAP "; deterrace source=@2 step=5; gamma source=@3; border source=@4 width=5"
#define CAVES                                                                                          \
    "automaton cell_size=3 factor=20; ledges source=@1; stamp source=@2 shape=path points=0,0,9,4,"
#define ISLET "landmasses size=2500 height=350 lakes=0.8 land=0.5"
#define CONE "radial radius=400 inside=200 outside=-20; erode source=@1 area=-400,-400,400,400,"
/* The warp brings a river's way into a lake to the origin. */
#define RESHAPED ISLET "; warp source=@1 distance=5 x=1280 z=1520; multiply a=@2 b=1.5"

const core_call CORE_CALLS[] = {
    {"sample a heightmap", CLEANED_MAP, 1, 1, sample},
    {"sample a heightmap from afar", MAP, 40, 1, sample},
    {"sample an automaton", CAVES, 2, 0, sample},
    {"sample eroded ground", CONE, 16, 0, sample},
    {"find rivers", ISLET, 60, 0, find_rivers},
    {"sample reshaped water", RESHAPED, 4, 0, sample},
    {"find reshaped rivers", RESHAPED, 4, 0, find_rivers},
    {"find a window", "noise octaves=2", 4, 0, find_window},
    {"query", MAP, 1, 1, query},
    {"scatter", MAP, 1, 1, scatter},
    {"mesh a grid", MAP, 2, 1, mesh_grid},
    {"mesh adaptively", MAP, 2, 1, mesh_adaptively},
    {"stream", MAP, 2, 1, stream},
    {"find a route", "noise octaves=2 scale=90 factor=12 offset=5", 1, 0, find_route},
    {"find a leg", "noise octaves=1 scale=3000 factor=40 offset=30", 1, 0, find_leg},
    {"sample under a loop", LOOP, 40, 20, sample},
    {"drive a train", LOOP, 40, 20, drive},
    {0},
};
