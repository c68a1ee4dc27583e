#include "scenes.h"

static uint64_t hash_layer_in(uint64_t hash, const ffl_world *world, ffl_window window, ffl_layer layer)
{
    void *data = sample_layer(world, window, layer);
    hash =
        hash_bytes(hash, data, (size_t)window.width * window.height * ffl_layer_get_info(layer)->bytes);
    free(data);
    return hash;
}

/* Wide enough for two tiles, so that threads share it. */
static ffl_window around_origin(const scene *s)
{
    return square_cells(-90, -11, 171, 23, s->spacing);
}

static uint64_t hash_layer(const ffl_world *world, const scene *s)
{
    return hash_layer_in(0, world, around_origin(s), (ffl_layer)s->variant);
}

/* Near the origin, a million kilometres out on oblong cells, and at scattered points. */
static uint64_t hash_heights(const ffl_world *world, const scene *s)
{
    enum { COUNT = 101 };
    double at[3][COUNT];
    float heights[COUNT];
    uint64_t dice = 1;
    for (int i = 0; i < 3 * COUNT; i++)
        at[i / COUNT][i % COUNT] = roll_real(&dice, -100, 100) * s->spacing;
    OK(ffl_world_points(world, at[0], at[1], at[2], COUNT, s->spacing, heights, &error));
    int64_t far = (int64_t)(1e9 / s->spacing);
    return hash_layer_in(hash_bytes(hash_layer(world, s), heights, sizeof heights), world,
                         (ffl_window){far, -far, 19, 21, s->spacing, 0.7 * s->spacing},
                         FFL_LAYER_HEIGHT);
}

static uint64_t hash_grid_mesh(const ffl_world *world, const scene *s)
{
    ffl_window window = around_origin(s);
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.axes = s->variant;
    mesh.uv_repeat = s->variant ? 7.5 : 0;
    size_t vertices, indices;
    OK(ffl_mesh_grid_counts(&window, &mesh, &vertices, &indices, &error));
    float *buffer = allocate(12 * vertices + indices, sizeof *buffer);
    mesh.positions.data = buffer;
    mesh.normals.data = buffer + 3 * vertices;
    mesh.tangents.data = buffer + 6 * vertices;
    mesh.uvs.data = buffer + 10 * vertices;
    mesh.indices = buffer + 12 * vertices;
    OK(ffl_mesh_grid(world, &window, &mesh, NULL, &error));
    uint64_t hash = hash_bytes(0, buffer, (12 * vertices + indices) * sizeof *buffer);
    free(buffer);
    return hash;
}

static uint64_t hash_queries(const ffl_world *world, const scene *s)
{
    uint64_t hash = 0;
    for (int i = 0; i < 8; i++) {
        ffl_lattice lattice = {s->spacing, s->spacing, i % 2, 0};
        const double origin[3] = {i * 17.3, 60, i * -9.1}, direction[3] = {i - 3, -2, 1};
        ffl_hit hits[2];
        OK(ffl_world_probe(world, &lattice, origin[0], origin[2], &hits[0], &error));
        OK(ffl_world_raycast(world, &lattice, origin, direction, 1e4, &hits[1], &error));
        hash = hash_bytes(hash, hits, sizeof hits);
    }
    return hash;
}

static uint64_t hash_track_near(uint64_t hash, const ffl_line *line, double distance, int detail)
{
    ffl_track_span span;
    ffl_track_span_init(&span, sizeof span);
    span.detail = detail;
    span.start = distance - 20;
    span.end = distance + 60;
    size_t vertices, indices;
    OK(ffl_track_counts(line, &span, &vertices, &indices, &error));
    float *buffer = allocate(8 * vertices + indices, sizeof *buffer);
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.positions.data = buffer;
    mesh.normals.data = buffer + 3 * vertices;
    mesh.colours.data = buffer + 6 * vertices;
    span.materials.data = buffer + 7 * vertices;
    mesh.indices = buffer + 8 * vertices;
    OK(ffl_track_mesh(line, &span, &mesh, &error));
    hash = hash_bytes(hash, buffer, (8 * vertices + indices) * sizeof *buffer);
    free(buffer);
    return hash;
}

enum { STATION = -1 }; /* a variant, beside each ffl_way */

/* At each detail: a leg's station, or where a line through a steep islet first meets each structure. */
static uint64_t hash_track(const ffl_world *world, const scene *s)
{
    ffl_route_options options;
    ffl_route_options_init(&options, sizeof options);
    options.way = s->variant;
    options.from_x = -200;
    options.to_x = 200;
    options.to_z = 30;
    options.min_radius = 1000;
    ffl_line *line;
    OK(s->variant == STATION ? ffl_world_leg(world, 0, &line, NULL, &error)
                             : ffl_world_route(world, &options, &line, NULL, &error));
    const ffl_line_info *info = ffl_line_get_info(line);
    uint64_t hash = 0;
    unsigned seen = 0;
    for (const ffl_stretch *at = info->stretches; at < info->stretches + info->stretch_count; at++) {
        for (int detail = 0; detail <= FFL_TRACK_FAR && !(seen >> at->structure & 1); detail++)
            hash = hash_track_near(hash, line, at->start, detail);
        seen |= 1u << at->structure;
    }
    assert_true(s->variant == STATION ? info->platforms[0] > 0 : seen >> FFL_STRUCTURE_BRIDGE == 3);
    ffl_line_destroy(line);
    return hash;
}

static uint64_t hash_built(const ffl_world *world, const scene *s)
{
    const ffl_layer layers[] = {FFL_LAYER_HEIGHT, FFL_LAYER_SPLAT, FFL_LAYER_RELIEF};
    const ffl_window map = square_cells(-5, -5, 45, 45, s->spacing);
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        void *samples = sample_layer(world, map, layers[i]);
        hash = hash_bytes(hash, samples, (size_t)ffl_layer_get_info(layers[i])->bytes * 45 * 45);
        free(samples);
    }
    return hash;
}

/* Each kind of edit, small and wide: the saved bytes, and the ground that they give. */
static uint64_t hash_edited(const ffl_world *world, const scene *s)
{
    ffl_edits *edits;
    ffl_edit edit;
    ffl_world *edited;
    OK(ffl_edits_create(world, NULL, &edits, &error));
    ffl_edit_init(&edit, sizeof edit);
    for (int n = 0; n < 12; n++) {
        edit.kind = n % 6;
        edit.x = 5.3 * n;
        edit.z = 30 - 1.7 * n;
        edit.radius = n < 6 ? 45 : 6.5;
        edit.height = 3.1 + n;
        edit.strength = 0.7;
        edit.material = edit.kind == FFL_EDIT_PAINT ? FFL_MATERIAL_SAND : -1;
        OK(ffl_edits_apply(edits, &edit, &error));
    }
    size_t size;
    OK(ffl_edits_save(edits, NULL, 0, &size, &error));
    void *bytes = allocate(size, 1);
    OK(ffl_edits_save(edits, bytes, size, &size, &error));
    OK(ffl_edits_make_world(edits, &edited, &error));
    const uint64_t hash = hash_bytes(hash_heights(edited, s), bytes, size);
    ffl_world_destroy(edited);
    ffl_edits_destroy(edits);
    free(bytes);
    return hash;
}

static uint64_t hash_found_window(const ffl_world *world, const scene *s)
{
    (void)s;
    ffl_window window = {0};
    OK(ffl_world_find_window(world, &window, NULL, &error));
    return hash_bytes(0, &window, sizeof window);
}

/* Ground and rivers on land: a wide view, then its middle in close detail. */
static uint64_t hash_eroded(const ffl_world *world, const scene *s)
{
    ffl_window wide = square_cells(0, 0, 171, 65, s->spacing);
    OK(ffl_world_find_window(world, &wide, NULL, &error));
    ffl_window close =
        square_cells((wide.column + 85) * 16, (wide.row + 32) * 16, 40, 40, s->spacing / 16);
    const ffl_layer layers[] = {FFL_LAYER_HEIGHT, FFL_LAYER_WATER, FFL_LAYER_FLOW};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        hash = hash_layer_in(hash_layer_in(hash, world, wide, layers[i]), world, close, layers[i]);
    return hash;
}

static uint64_t hash_adaptive_mesh(const ffl_world *world, const scene *s)
{
    ffl_window window = around_origin(s);
    ffl_adaptive_options options;
    ffl_adaptive_options_init(&options, sizeof options);
    options.max_error = 0.4;
    options.base = 2;
    options.effort = s->variant;
    ffl_adaptive *adaptive;
    OK(ffl_adaptive_create(world, &window, &options, NULL, &adaptive, &error));
    size_t vertices = (size_t)ffl_adaptive_get_info(adaptive)->vertex_count;
    size_t triangles = (size_t)ffl_adaptive_get_info(adaptive)->triangle_count;
    float *buffer = allocate(3 * (vertices + triangles), sizeof *buffer);
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.positions.data = buffer;
    mesh.indices = buffer + 3 * vertices;
    OK(ffl_adaptive_read_vertices(adaptive, &mesh, 0, vertices, NULL, &error));
    OK(ffl_adaptive_read_triangles(adaptive, &mesh, 0, triangles, &error));
    uint64_t hash = hash_bytes(0, buffer, 3 * (vertices + triangles) * sizeof *buffer);
    free(buffer);
    ffl_adaptive_destroy(adaptive);
    return hash;
}

static uint64_t hash_props(const ffl_world *world, const scene *s)
{
    (void)s;
    ffl_scatter scatter;
    ffl_scatter_init(&scatter, sizeof scatter);
    scatter.west = scatter.north = -100;
    scatter.east = scatter.south = 100;
    enum { MOST = 4096 };
    ffl_prop *props = allocate(MOST, sizeof *props);
    size_t count;
    OK(ffl_world_scatter(world, &scatter, props, MOST, &count, NULL, &error));
    assert_between(count, 10, MOST);
    uint64_t hash = hash_bytes(0, props, count * sizeof *props);
    free(props);
    return hash;
}

static void hash_river(void *user, const ffl_river_point *points, size_t count)
{
    uint64_t *hash = user;
    *hash = hash_bytes(*hash, points, count * sizeof *points);
}

static uint64_t hash_rivers(const ffl_world *world, const scene *s)
{
    ffl_window window = square_cells(-64, -64, 128, 128, s->spacing);
    uint64_t hash = 0;
    OK(ffl_world_rivers(world, &window, hash_river, &hash, NULL, &error));
    assert_true(hash != 0);
    return hash;
}

/* Chunks are built in the background. Their order in a frame is not promised, so hashes are summed. */
static uint64_t hash_chunks(const ffl_world *world, const scene *s)
{
    ffl_stream_options options;
    ffl_stream_options_init(&options, sizeof options);
    options.cells = 8;
    options.levels = 3;
    options.spacing_x = options.spacing_z = s->spacing;
    ffl_view view;
    ffl_view_init(&view, sizeof view);
    view.position[1] = 60;
    view.distance = 40;
    ffl_stream *stream;
    const ffl_frame *frame;
    OK(ffl_stream_create(world, &options, &stream, &error));
    OK(ffl_stream_finish(stream, &view, NULL, &frame, &error));
    assert_true(frame->settled && frame->drawn_count > 4);
    uint64_t sum = 0;
    for (size_t i = 0; i < frame->drawn_count; i++) {
        const ffl_chunk *chunk = frame->drawn[i];
        size_t floats = (size_t)chunk->vertex_count * sizeof(float);
        uint64_t hash = hash_bytes(0, chunk->positions, 3 * floats);
        hash = hash_bytes(hash, chunk->normals, 3 * floats);
        hash = hash_bytes(hash, chunk->parent_heights, floats);
        sum += hash_bytes(hash, chunk->colours, floats);
    }
    ffl_stream_destroy(stream);
    return sum;
}

#define HILLS "noise scale=60 octaves=4 factor=40"
#define CLIMES                                                                                         \
    "noise scale=150 octaves=1 factor=0.9 offset=0.5; noise scale=90 octaves=3 factor=40 offset=12; "  \
    "climate moisture=@1 cooling=900 reach=300; world climate=@3"
#define RESHAPED                                                                                       \
    "landmasses size=4000 height=400; warp source=@1 distance=40; noise scale=90 octaves=2; add a=@2 " \
    "b=@3; world view_size=3000"
#define CARVED "radial radius=140 inside=70 outside=-5; carve source=@1 area=-150,-150,150,150,"
#define PAIR HILLS "; noise basis=value scale=35 octaves=2 factor=25 salt=1; "
#define HEIGHTS(name, nodes)                                                                           \
    {                                                                                                  \
        name, nodes, hash_heights, 1.3, FFL_LAYER_HEIGHT                                               \
    }
#define LAYER(name, nodes, layer)                                                                      \
    {                                                                                                  \
        "layer/" name, nodes, hash_layer, 1.3, layer                                                   \
    }

const scene SCENES[] = {
    HEIGHTS("noise/perlin", "noise factor=120 offset=3"),
    HEIGHTS("noise/perlin-ridged", HILLS " sum=ridged lacunarity=2.17 persistence=0.6"),
    HEIGHTS("noise/perlin-period", HILLS " period=150"),
    HEIGHTS("noise/perlin-3d", HILLS " dimensions=3 slice=11"),
    HEIGHTS("noise/simplex", HILLS " basis=simplex"),
    HEIGHTS("noise/simplex-period", HILLS " basis=simplex sum=billow period=150"),
    HEIGHTS("noise/simplex-3d", HILLS " basis=simplex dimensions=3 period=150"),
    HEIGHTS("noise/value", HILLS " basis=value"),
    HEIGHTS("noise/cellular-f1", HILLS " basis=cellular"),
    HEIGHTS("noise/cellular-edge", HILLS " basis=cellular cell=f2-f1"),
    HEIGHTS("noise/cellular-value", HILLS " basis=cellular cell=value"),

    HEIGHTS("node/arithmetic", PAIR "constant value=0.1; multiply a=@2 b=@3; add a=@1 b=@4"),
    HEIGHTS("node/min-max", PAIR "min a=@1 b=@2 smooth=6; max a=@3 b=0"),
    HEIGHTS("node/blend", PAIR "blend a=@1 b=@2 selector=@2 from=-5 to=9 easing=smooth"),
    HEIGHTS("node/clamp", HILLS "; clamp source=@1 low=-3.3 high=7"),
    HEIGHTS("node/curve", HILLS "; curve source=@1 points=-20,-5,0,1,3,9,15,8,"),
    HEIGHTS("node/terrace", HILLS "; terrace source=@1 step=3.3 riser=0.4"),
    HEIGHTS("node/radial", "radial x=5 z=-7 radius=90 plateau=0.1 inside=80 outside=-9"),
    HEIGHTS("node/warp", PAIR "warp source=@1 x=@2 distance=20 scale=50 octaves=2"),
    HEIGHTS("node/stamp", HILLS
            "; stamp source=@1 radius=20 height=3; stamp source=@2 shape=polygon mode=raise height=9 "
            "points=-50,-9,40,-30,11,44,; stamp source=@3 shape=path points=-60,30,9,7,-5,-50, "
            "heights=1,8,2,"),
    {"node/railway",
     "railway min_radius=10; noise scale=60 octaves=3 factor=20 offset=6; heightmap; border source=@3 "
     "width=20; add a=@4 b=@2; world railway=@1",
     hash_built, 2, 0},
    HEIGHTS("node/pad",
            HILLS "; pad x=-60 z=5 radius=14; pad points=0,-9,40,-4,30,12, height=7 slope=1; "
                  "pad points=60,-30,75,0,70,30, width=5"),
    HEIGHTS("node/peak",
            HILLS "; peak x=-90 z=0 radius=40 height=70; peak form=hill points=-50,-30,0,-20,-20,40, "
                  "height=60; peak form=mesa x=25 z=3 radius=30 height=60; peak form=volcano x=80 z=0 "
                  "radius=45 height=80"),
    {"node/lake", "radial radius=500 inside=90 outside=-20; lake x=40 z=30 radius=50", hash_built, 2,
     0},
    {"node/river", "radial radius=500 inside=90 outside=-20; river width=6 points=20,0,150,60,460,0,",
     hash_rivers, 10, 0},
    {"node/paint", HILLS "; paint props=trees x=20 z=20 radius=25 soft=9; paint material=sand mask=@1",
     hash_built, 2, 0},
    {"node/road",
     "noise scale=90 octaves=3 factor=14 offset=20; road points=-60,0,30,40,140,20,; road "
     "points=50,-70,20,150, width=4 material=soil",
     hash_built, 2, 0},
    {"edits", HILLS, hash_edited, 1, FFL_LAYER_HEIGHT},
    HEIGHTS("node/callback", "callback"),
    HEIGHTS("node/heightmap", "heightmap"),
    {"node/heightmap-coarse", "heightmap filter=linear", hash_heights, 17, FFL_LAYER_HEIGHT},
    HEIGHTS("node/blur", HILLS "; blur source=@1 radius=4"),
    HEIGHTS("node/invert", HILLS "; invert source=@1"),
    HEIGHTS("node/gamma", HILLS "; gamma source=@1 power=1.7"),
    HEIGHTS("node/border", "heightmap; border source=@1 width=5 fade=9"),
    HEIGHTS("node/deterrace", "heightmap; deterrace source=@1 step=12"),
    HEIGHTS("node/automaton", "automaton cell_size=3 factor=20"),
    HEIGHTS("node/ledges", HILLS "; ledges source=@1"),
    HEIGHTS("node/dunes",
            "noise scale=90 factor=0.9 offset=0.6; noise scale=110 factor=1.4 offset=0.5 salt=1;"
            "dunes source=20 sand=@1 shifting=@2 width=8 wind=50"),
    {"node/landmasses", "landmasses size=4000 height=400; world view_size=3000", hash_eroded, 16, 0},
    {"process/sediment",
     "landmasses size=4000 land=0.6 height=200 lowland=0.6 soil=0.8 sediment=1; world view_size=3000",
     hash_eroded, 16, 0},
    {"process/ice",
     "landmasses size=4000 land=0.6 height=300 ice=1 faults=0.7 fold_width=500; world view_size=3000",
     hash_eroded, 16, 0},
    {"process/volcanoes", "landmasses size=4000 land=0.6 height=220 volcanoes=1; world view_size=3000",
     hash_eroded, 16, 0},
    {"surface/drifts_and_lava",
     "radial radius=2400 inside=1 outside=-1; surface drifts=1 snow_line=12; "
     "landmasses size=3200 coast=@1 height=220 volcanoes=1; world surface=@2",
     hash_built, 16, 0},
    {"process/waves",
     "landmasses size=4000 land=0.5 height=250 lowland=0.4 waves=1; world view_size=3000", hash_eroded,
     16, 0},
    {"process/karst", "landmasses size=4000 land=0.6 height=60 karst=0.7; world view_size=3000",
     hash_eroded, 16, 0},
    {"process/rock",
     "landmasses size=4000 land=0.6 height=200 youth=0.7 beds=1 folds=0.8 fold_width=600; world "
     "view_size=3000",
     hash_eroded, 16, 0},
    {"node/continents", "continents; region of=@1 trait=uplift; add a=@1 b=@2", hash_layer, 16,
     FFL_LAYER_HEIGHT},
    {"node/erode",
     "radial radius=900 inside=300 outside=-20; erode source=@1 area=-1000,-1000,1000,1000,",
     hash_eroded, 12, 0},
    {"node/carve", CARVED, hash_eroded, 4, 0},

    LAYER("normal", HILLS, FFL_LAYER_NORMAL),
    LAYER("slope", HILLS, FFL_LAYER_SLOPE),
    LAYER("hillshade", HILLS, FFL_LAYER_HILLSHADE),
    LAYER("colour", CLIMES, FFL_LAYER_COLOUR),
    LAYER("relief", CLIMES, FFL_LAYER_RELIEF),
    LAYER("biome", CLIMES, FFL_LAYER_BIOME),
    LAYER("splat", CLIMES, FFL_LAYER_SPLAT),
    LAYER("temperature", CLIMES, FFL_LAYER_TEMPERATURE),
    LAYER("moisture", CLIMES, FFL_LAYER_MOISTURE),
    LAYER("strata_shift", HILLS, FFL_LAYER_STRATA_SHIFT),
    LAYER("water", HILLS, FFL_LAYER_WATER),
    LAYER("flow", HILLS, FFL_LAYER_FLOW),
    LAYER("wear", CARVED, FFL_LAYER_WEAR),
    LAYER("deposit", CARVED, FFL_LAYER_DEPOSIT),
    {"water/runoff", "heightmap", hash_layer, 1.3, FFL_LAYER_FLOW},
    LAYER("nodata", "heightmap", FFL_LAYER_NODATA),

    {"mesh/grid-gltf", HILLS, hash_grid_mesh, 1.3, FFL_AXES_GLTF},
    {"mesh/grid-unreal", HILLS, hash_grid_mesh, 0.3, FFL_AXES_UNREAL},
    {"mesh/adaptive", HILLS, hash_adaptive_mesh, 1.3, FFL_EFFORT_NORMAL},
    {"mesh/adaptive-high", HILLS, hash_adaptive_mesh, 1.3, FFL_EFFORT_HIGH},
    {"mesh/queries", HILLS, hash_queries, 1.3, 0},
    {"world/chunks", HILLS, hash_chunks, 1.3, 0},
    {"world/rivers",
     "radial radius=500 inside=200 outside=-20; erode source=@1 rivers=1 area=-600,-600,600,600,",
     hash_rivers, 10, 0},
    {"water/reshaped", RESHAPED, hash_eroded, 16, 0},
    {"water/reshaped-lines", RESHAPED, hash_rivers, 10, 0},
    {"water/coarse-lines", RESHAPED, hash_rivers, 32, 0},
    HEIGHTS("world/denormals", "noise scale=60 factor=1e-20; multiply a=@1 b=1e-19"),
    {"track/rail", "radial radius=170 inside=150 outside=-20", hash_track, 0, FFL_WAY_RAIL},
    {"track/road", "radial radius=170 inside=150 outside=-20", hash_track, 0, FFL_WAY_ROAD},
    {"track/station", "constant value=20", hash_track, 0, STATION},
    {"world/scatter", "noise scale=300 factor=40 offset=30", hash_props, 0, 0},
    {"world/find-window", "noise scale=900 octaves=3 offset=-0.1", hash_found_window, 0, 0},
    {0},
};

static ffl_status saddle(void *user, const double *x, const double *z, size_t count, double spacing,
                         float *values, ffl_error *error)
{
    (void)error;
    (void)user;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(x[i] * z[i] / 50 + spacing);
    return FFL_OK;
}

ffl_world *scene_world(ffl_context *context, const scene *s)
{
    ffl_sampler sampler;
    ffl_sampler_init(&sampler, sizeof sampler);
    sampler.sample = saddle;

    enum { SIDE = 24 };
    float heights[SIDE * SIDE];
    uint64_t dice = 2;
    for (int i = 0; i < SIDE * SIDE; i++)
        heights[i] = i % SIDE / 4 == 2 && i / SIDE / 4 == 0 ? NAN : (float)roll_real(&dice, -10, 30);
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = raster.height = SIDE;
    raster.spacing_x = raster.spacing_z = 3;
    raster.heights = heights;

    ffl_recipe *recipe = new_recipe(context, 0xFA12FE11D00D5EEDu, s->nodes);
    for (ffl_node node = 0; ffl_recipe_get_type(recipe, node); node++) {
        const char *type = ffl_recipe_get_type(recipe, node)->name;
        if (strcmp(type, "callback") == 0)
            OK(ffl_recipe_set_sampler(recipe, node, &sampler, &error));
        if (strcmp(type, "heightmap") == 0)
            OK(ffl_recipe_set_raster(recipe, node, &raster, &error));
    }
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    return world;
}
