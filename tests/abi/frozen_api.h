/* The API as it was released, written by pins.py. Never edit it. */
#ifndef TESTS_FROZEN_API_H
#define TESTS_FROZEN_API_H

/* farfell/context.h */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#ifndef FFL_API
#if defined(_WIN32) && defined(FFL_SHARED)
#define FFL_API __declspec(dllimport)
#elif !defined(_WIN32) && defined(__GNUC__) && (defined(FFL_SHARED) || defined(FFL_BUILDING_SHARED))
#define FFL_API __attribute__((visibility("default")))
#else
#define FFL_API
#endif
#endif
#define FFL_VERSION "1.0.0"
#define FFL_VERSION_NUMBER 10000
FFL_API const char *ffl_version(void);
typedef enum ffl_status {
    FFL_OK = 0,
    FFL_ERROR_ARGUMENT,
    FFL_ERROR_RECIPE,
    FFL_ERROR_LIMIT,
    FFL_ERROR_VERSION,
    FFL_ERROR_MEMORY,
    FFL_ERROR_CANCELLED,
    FFL_ERROR_IO,
    FFL_ERROR_FORMAT
} ffl_status;
typedef struct ffl_error {
    int32_t status;
    int32_t node;
    char field[64];
    char message[952];
} ffl_error;
typedef struct ffl_monitor {
    bool (*report)(void *user, double done);
    void *user;
} ffl_monitor;
typedef struct ffl_context_options {
    uint32_t size;
    uint32_t threads;
    uint64_t cache_bytes;
    void *(*allocate)(void *user, size_t bytes);
    void (*release)(void *user, void *memory, size_t bytes);
    void *allocator_user;
    void (*submit)(void *user, void (*run)(void *job), void *job);
    void *submit_user;
    const char *simd;
} ffl_context_options;
FFL_API void ffl_context_options_init(ffl_context_options *options, size_t size);
typedef struct ffl_context ffl_context;
FFL_API ffl_status ffl_context_create(const ffl_context_options *options, ffl_context **context,
                                      ffl_error *error);
FFL_API void ffl_context_destroy(ffl_context *context);
FFL_API const char *ffl_context_get_simd(const ffl_context *context);
FFL_API void ffl_context_run(ffl_context *context, size_t count, void (*run)(void *user, size_t i),
                             void *user);

/* farfell/recipe.h */
typedef enum ffl_param_kind {
    FFL_PARAM_NUMBER,
    FFL_PARAM_INTEGER,
    FFL_PARAM_CHOICE,
    FFL_PARAM_TEXT,
    FFL_PARAM_LIST,
    FFL_PARAM_INPUT,
    FFL_PARAM_SECTION
} ffl_param_kind;
typedef struct ffl_param_info {
    const char *name;
    const char *unit;
    const char *help;
    const char *const *choices;
    double initial;
    double low, high;
    int32_t kind;
    int32_t columns;
    int32_t max_rows;
    int32_t required;
    int32_t optional;
    int32_t reserved;
} ffl_param_info;
typedef struct ffl_type_info {
    const char *name;
    const char *help;
    int32_t version;
    int32_t section;
} ffl_type_info;
FFL_API const ffl_type_info *ffl_type_at(size_t index);
FFL_API const ffl_param_info *ffl_param_at(const ffl_type_info *type, size_t index);
typedef struct ffl_recipe ffl_recipe;
typedef int32_t ffl_node;
enum { FFL_NO_NODE = -1, FFL_ROOT = 0 };
FFL_API ffl_status ffl_recipe_create(ffl_context *context, ffl_recipe **recipe, ffl_error *error);
FFL_API ffl_status ffl_recipe_copy(const ffl_recipe *recipe, ffl_recipe **copy, ffl_error *error);
FFL_API void ffl_recipe_destroy(ffl_recipe *recipe);
FFL_API void ffl_recipe_set_seed(ffl_recipe *recipe, uint64_t seed);
FFL_API ffl_status ffl_recipe_add(ffl_recipe *recipe, const char *type, ffl_node *node,
                                  ffl_error *error);
FFL_API ffl_status ffl_recipe_set_number(ffl_recipe *recipe, ffl_node node, const char *name,
                                         double value, ffl_error *error);
FFL_API ffl_status ffl_recipe_set_text(ffl_recipe *recipe, ffl_node node, const char *name,
                                       const char *text, ffl_error *error);
FFL_API ffl_status ffl_recipe_set_list(ffl_recipe *recipe, ffl_node node, const char *name,
                                       const double *values, size_t count, ffl_error *error);
FFL_API ffl_status ffl_recipe_connect(ffl_recipe *recipe, ffl_node node, const char *name,
                                      ffl_node source, ffl_error *error);
struct ffl_window;
typedef struct ffl_raster {
    uint32_t size;
    int32_t width, height;
    uint32_t reserved;
    int64_t column, row;
    double spacing_x, spacing_z;
    double low, high;
    const float *heights;
    ffl_status (*read)(void *user, const struct ffl_window *part, float *heights, ffl_error *error);
    void (*release)(void *user);
    void *user;
} ffl_raster;
FFL_API void ffl_raster_init(ffl_raster *raster, size_t size);
FFL_API ffl_status ffl_recipe_set_raster(ffl_recipe *recipe, ffl_node node, const ffl_raster *raster,
                                         ffl_error *error);
typedef struct ffl_sampler {
    uint32_t size;
    uint32_t reserved;
    double low, high;
    ffl_status (*sample)(void *user, const double *x, const double *z, size_t count, double spacing,
                         float *values, ffl_error *error);
    void (*release)(void *user);
    void *user;
    void *reserved_pointer;
} ffl_sampler;
FFL_API void ffl_sampler_init(ffl_sampler *sampler, size_t size);
FFL_API ffl_status ffl_recipe_set_sampler(ffl_recipe *recipe, ffl_node node, const ffl_sampler *sampler,
                                          ffl_error *error);
typedef struct ffl_value {
    double number;
    const ffl_param_info *info;
    const char *text;
    const double *list;
    size_t count;
    ffl_node source;
    int32_t is_set;
} ffl_value;
FFL_API uint64_t ffl_recipe_get_seed(const ffl_recipe *recipe);
FFL_API const ffl_type_info *ffl_recipe_get_type(const ffl_recipe *recipe, ffl_node node);
FFL_API const ffl_raster *ffl_recipe_get_raster(const ffl_recipe *recipe, ffl_node node);
FFL_API ffl_status ffl_recipe_get(const ffl_recipe *recipe, ffl_node node, const char *name,
                                  ffl_value *value, ffl_error *error);

/* farfell/world.h */
#define FFL_MAX_POSITION 2e12
#define FFL_MIN_SPACING 1e-4
#define FFL_MAX_SPACING 1e7
#define FFL_MAX_SIDE 1048576
typedef struct ffl_window {
    int64_t column, row;
    int32_t width, height;
    double spacing_x, spacing_z;
} ffl_window;
FFL_API ffl_status ffl_window_check(const ffl_window *window, ffl_error *error);
typedef struct ffl_area {
    double west, north, east, south;
} ffl_area;
typedef struct ffl_world ffl_world;
FFL_API ffl_status ffl_world_create(const ffl_recipe *recipe, ffl_world **world, ffl_error *error);
FFL_API void ffl_world_destroy(ffl_world *world);
typedef struct ffl_world_info {
    double low, high;
    double sea_level;
    double spacing;
    uint64_t key;
    ffl_window extent;
} ffl_world_info;
FFL_API const ffl_world_info *ffl_world_get_info(const ffl_world *world);
FFL_API ffl_status ffl_world_find_window(const ffl_world *world, ffl_window *window,
                                         const ffl_monitor *monitor, ffl_error *error);
typedef enum ffl_layer {
    FFL_LAYER_HEIGHT,
    FFL_LAYER_NORMAL,
    FFL_LAYER_SLOPE,
    FFL_LAYER_HILLSHADE,
    FFL_LAYER_COLOUR,
    FFL_LAYER_RELIEF,
    FFL_LAYER_WATER,
    FFL_LAYER_FLOW,
    FFL_LAYER_NODATA,
    FFL_LAYER_BIOME,
    FFL_LAYER_SPLAT,
    FFL_LAYER_TEMPERATURE,
    FFL_LAYER_MOISTURE,
    FFL_LAYER_STRATA_SHIFT
} ffl_layer;
typedef enum ffl_channel_type { FFL_CHANNEL_F32, FFL_CHANNEL_U8 } ffl_channel_type;
typedef struct ffl_layer_info {
    const char *name;
    const char *help;
    int32_t type;
    int32_t channels;
    int32_t bytes;
    int32_t reserved;
} ffl_layer_info;
FFL_API const ffl_layer_info *ffl_layer_get_info(ffl_layer layer);
typedef struct ffl_target {
    int32_t layer;
    int32_t reserved;
    void *data;
    size_t row_stride;
} ffl_target;
FFL_API ffl_status ffl_world_sample(const ffl_world *world, const ffl_window *window,
                                    const ffl_target *targets, size_t target_count,
                                    const ffl_monitor *monitor, ffl_error *error);
FFL_API ffl_status ffl_world_points(const ffl_world *world, const double *x, const double *y,
                                    const double *z, size_t count, double spacing, float *heights,
                                    ffl_error *error);
typedef struct ffl_river_point {
    double x, z;
    float level;
    float width;
    float catchment;
    int32_t in_lake;
} ffl_river_point;
typedef void ffl_river_visitor(void *user, const ffl_river_point *points, size_t count);
FFL_API ffl_status ffl_world_rivers(const ffl_world *world, const ffl_window *window,
                                    ffl_river_visitor *visit, void *user, const ffl_monitor *monitor,
                                    ffl_error *error);

/* farfell/mesh.h */
typedef enum ffl_topology { FFL_TOPOLOGY_LIST, FFL_TOPOLOGY_STRIP } ffl_topology;
typedef enum ffl_winding { FFL_WINDING_NATIVE, FFL_WINDING_CCW, FFL_WINDING_CW } ffl_winding;
typedef enum ffl_diagonal { FFL_DIAGONAL_NW_SE, FFL_DIAGONAL_NE_SW } ffl_diagonal;
typedef enum ffl_axes { FFL_AXES_GLTF, FFL_AXES_UNITY, FFL_AXES_UNREAL, FFL_AXES_Z_UP } ffl_axes;
typedef struct ffl_attribute {
    void *data;
    size_t stride;
} ffl_attribute;
typedef struct ffl_mesh {
    uint32_t size;
    int32_t topology;
    int32_t winding;
    int32_t diagonal;
    int32_t axes;
    int32_t index_bytes;
    double scale;
    double uv_repeat;
    int32_t first_row, row_count;
    ffl_attribute positions;
    ffl_attribute normals;
    ffl_attribute tangents;
    ffl_attribute uvs;
    ffl_attribute colours;
    void *indices;
    void *reserved_pointer;
} ffl_mesh;
FFL_API void ffl_mesh_init(ffl_mesh *mesh, size_t size);
FFL_API ffl_status ffl_mesh_grid_counts(const ffl_window *window, const ffl_mesh *mesh,
                                        size_t *vertex_count, size_t *index_count, ffl_error *error);
FFL_API ffl_status ffl_mesh_grid(const ffl_world *world, const ffl_window *window, const ffl_mesh *mesh,
                                 const ffl_monitor *monitor, ffl_error *error);
typedef struct ffl_lattice {
    double spacing_x, spacing_z;
    int32_t diagonal;
    int32_t reserved;
} ffl_lattice;
typedef struct ffl_hit {
    double position[3];
    double distance;
    float normal[3];
    float face_normal[3];
    int32_t found;
    int32_t reserved;
} ffl_hit;
FFL_API ffl_status ffl_world_probe(const ffl_world *world, const ffl_lattice *lattice, double x,
                                   double z, ffl_hit *hit, ffl_error *error);
FFL_API ffl_status ffl_world_raycast(const ffl_world *world, const ffl_lattice *lattice,
                                     const double origin[3], const double direction[3], double reach,
                                     ffl_hit *hit, ffl_error *error);

/* farfell/adaptive.h */
typedef enum ffl_effort { FFL_EFFORT_NORMAL, FFL_EFFORT_HIGH } ffl_effort;
typedef struct ffl_adaptive_options {
    uint32_t size;
    int32_t effort;
    double max_error;
    uint64_t max_triangles;
    double skirt;
    double base;
    ffl_status (*find_holes)(void *user, const ffl_window *part, uint8_t *holes, ffl_error *error);
    void *holes_user;
} ffl_adaptive_options;
FFL_API void ffl_adaptive_options_init(ffl_adaptive_options *options, size_t size);
typedef struct ffl_adaptive ffl_adaptive;
FFL_API ffl_status ffl_adaptive_create(const ffl_world *world, const ffl_window *window,
                                       const ffl_adaptive_options *options, const ffl_monitor *monitor,
                                       ffl_adaptive **adaptive, ffl_error *error);
FFL_API void ffl_adaptive_destroy(ffl_adaptive *adaptive);
typedef struct ffl_adaptive_info {
    uint64_t vertex_count, triangle_count;
    double error;
    double low, high;
} ffl_adaptive_info;
FFL_API const ffl_adaptive_info *ffl_adaptive_get_info(const ffl_adaptive *adaptive);
FFL_API ffl_status ffl_adaptive_read_vertices(const ffl_adaptive *adaptive, const ffl_mesh *mesh,
                                              uint64_t first, size_t count, const ffl_monitor *monitor,
                                              ffl_error *error);
FFL_API ffl_status ffl_adaptive_read_triangles(const ffl_adaptive *adaptive, const ffl_mesh *mesh,
                                               uint64_t first, size_t count, ffl_error *error);

/* farfell/line.h */
typedef enum ffl_way { FFL_WAY_RAIL, FFL_WAY_ROAD } ffl_way;
typedef enum ffl_structure {
    FFL_STRUCTURE_AT_GRADE,
    FFL_STRUCTURE_CUTTING,
    FFL_STRUCTURE_EMBANKMENT,
    FFL_STRUCTURE_BRIDGE,
    FFL_STRUCTURE_TUNNEL
} ffl_structure;
FFL_API const char *ffl_structure_name(ffl_structure structure);
typedef struct ffl_line ffl_line;
FFL_API void ffl_line_destroy(ffl_line *line);
typedef struct ffl_stretch {
    double start, end;
    int32_t structure;
    int32_t reserved;
} ffl_stretch;
typedef struct ffl_line_info {
    double length;
    double steepest_grade;
    double tightest_radius;
    ffl_area bounds;
    const ffl_stretch *stretches;
    size_t stretch_count;
    double platforms[2];
    double bed_depth;
    int32_t way;
    int32_t loop_legs;
} ffl_line_info;
FFL_API const ffl_line_info *ffl_line_get_info(const ffl_line *line);
typedef struct ffl_line_point {
    double x, y, z;
    double heading_x, heading_z;
    double grade;
    double curvature;
    double cant;
    double ground;
    double water;
    int32_t structure;
    int32_t reserved;
} ffl_line_point;
FFL_API void ffl_line_at(const ffl_line *line, double distance, ffl_line_point *point);
typedef struct ffl_route_options {
    uint32_t size;
    int32_t way;
    double from_x, from_z, to_x, to_z;
    double max_grade;
    double min_radius;
} ffl_route_options;
FFL_API void ffl_route_options_init(ffl_route_options *options, size_t size);
FFL_API ffl_status ffl_world_route(const ffl_world *world, const ffl_route_options *options,
                                   ffl_line **line, const ffl_monitor *monitor, ffl_error *error);
FFL_API ffl_status ffl_world_leg(const ffl_world *world, int64_t leg, ffl_line **line,
                                 const ffl_monitor *monitor, ffl_error *error);
FFL_API ffl_status ffl_world_find_legs(const ffl_world *world, const ffl_window *window, int64_t *first,
                                       int64_t *count, const ffl_monitor *monitor, ffl_error *error);

/* farfell/stream.h */
typedef struct ffl_chunk {
    ffl_window window;
    double x, z;
    double size_x, size_z;
    float low, high;
    int32_t level;
    int32_t vertex_count;
    void *user;
    const float *positions;
    const float *normals;
    const uint8_t *colours;
    const float *parent_heights;
    const float *parent_normals;
    const uint8_t *parent_colours;
    float morph[4];
    const struct ffl_chunk *parent;
} ffl_chunk;
typedef struct ffl_stream_options {
    uint32_t size;
    int32_t cells;
    int32_t levels;
    int32_t colours;
    double spacing_x, spacing_z;
    uint64_t budget_bytes;
    uint64_t user_bytes;
    double draft;
    double morph_seconds;
    ffl_status (*prepare)(void *user, const ffl_world *world, ffl_chunk *chunk,
                          const ffl_monitor *monitor, ffl_error *error);
    void (*release)(void *user, ffl_chunk *chunk);
    void *user;
    void *reserved_pointer;
} ffl_stream_options;
FFL_API void ffl_stream_options_init(ffl_stream_options *options, size_t size);
typedef struct ffl_stream ffl_stream;
FFL_API ffl_status ffl_stream_create(const ffl_world *world, const ffl_stream_options *options,
                                     ffl_stream **stream, ffl_error *error);
FFL_API void ffl_stream_destroy(ffl_stream *stream);
FFL_API const uint16_t *ffl_stream_get_indices(const ffl_stream *stream, ffl_topology topology,
                                               size_t *count);
typedef struct ffl_view {
    uint32_t size;
    int32_t max_arrivals;
    double position[3];
    double distance;
    double seconds;
    double focal_pixels;
    double max_error_pixels;
    uint64_t max_triangles;
    const ffl_area *places;
    size_t place_count;
} ffl_view;
FFL_API void ffl_view_init(ffl_view *view, size_t size);
typedef struct ffl_frame {
    ffl_chunk *const *arrived;
    size_t arrived_count;
    ffl_chunk *const *freed;
    size_t freed_count;
    ffl_chunk *const *drawn;
    size_t drawn_count;
    double reach;
    uint64_t bytes;
    const ffl_world *world;
    size_t pending;
    int32_t settled;
    int32_t reserved;
} ffl_frame;
FFL_API ffl_status ffl_stream_update(ffl_stream *stream, const ffl_view *view, const ffl_frame **frame,
                                     ffl_error *error);
FFL_API ffl_status ffl_stream_finish(ffl_stream *stream, const ffl_view *view,
                                     const ffl_monitor *monitor, const ffl_frame **frame,
                                     ffl_error *error);
FFL_API ffl_status ffl_stream_set_world(ffl_stream *stream, const ffl_world *world,
                                        const ffl_area *changed, ffl_error *error);
FFL_API bool ffl_stream_probe(const ffl_stream *stream, double x, double z, ffl_hit *hit);
FFL_API bool ffl_stream_raycast(const ffl_stream *stream, const double origin[3],
                                const double direction[3], double reach, ffl_hit *hit);

/* farfell/surface.h */
typedef enum ffl_biome {
    FFL_BIOME_SEA,
    FFL_BIOME_FRESH_WATER,
    FFL_BIOME_BEACH,
    FFL_BIOME_DESERT,
    FFL_BIOME_SCRUBLAND,
    FFL_BIOME_GRASSLAND,
    FFL_BIOME_FOREST,
    FFL_BIOME_RAINFOREST,
    FFL_BIOME_TAIGA,
    FFL_BIOME_TUNDRA,
    FFL_BIOME_SNOWFIELD
} ffl_biome;
typedef enum ffl_material {
    FFL_MATERIAL_GRASS,
    FFL_MATERIAL_FOREST,
    FFL_MATERIAL_SCRUB,
    FFL_MATERIAL_SOIL,
    FFL_MATERIAL_SAND,
    FFL_MATERIAL_SCREE,
    FFL_MATERIAL_ROCK,
    FFL_MATERIAL_SNOW
} ffl_material;
enum { FFL_MATERIAL_COUNT = 8, FFL_STRATA_ROWS = 256 };
FFL_API const char *ffl_biome_name(ffl_biome biome);
FFL_API const char *ffl_material_name(ffl_material material);
typedef struct ffl_surface_info {
    uint8_t colours[FFL_MATERIAL_COUNT][4];
    uint8_t strata[FFL_STRATA_ROWS][4];
    double strata_period;
    double strata_stain;
} ffl_surface_info;
FFL_API const ffl_surface_info *ffl_world_get_surface(const ffl_world *world);
typedef enum ffl_prop_kind {
    FFL_PROP_BROADLEAF,
    FFL_PROP_CONIFER,
    FFL_PROP_BUSH,
    FFL_PROP_ROCK
} ffl_prop_kind;
typedef struct ffl_prop {
    double x, z;
    float y;
    float size;
    float turn;
    float rank;
    int32_t kind;
    uint32_t dice;
} ffl_prop;
typedef struct ffl_scatter {
    uint32_t size;
    uint32_t reserved;
    double west, north, east, south;
    double share;
    double spacing;
} ffl_scatter;
FFL_API void ffl_scatter_init(ffl_scatter *scatter, size_t size);
FFL_API ffl_status ffl_world_scatter(const ffl_world *world, const ffl_scatter *scatter,
                                     ffl_prop *props, size_t capacity, size_t *count,
                                     const ffl_monitor *monitor, ffl_error *error);

/* farfell/track.h */
typedef enum ffl_track_material {
    FFL_TRACK_BALLAST,
    FFL_TRACK_SLEEPER,
    FFL_TRACK_RAIL,
    FFL_TRACK_PAVING,
    FFL_TRACK_MASONRY,
    FFL_TRACK_LINING,
    FFL_TRACK_PAINT,
    FFL_TRACK_LAMP
} ffl_track_material;
FFL_API const char *ffl_track_material_name(ffl_track_material material);
typedef enum ffl_track_detail { FFL_TRACK_NEAR, FFL_TRACK_MIDDLE, FFL_TRACK_FAR } ffl_track_detail;
typedef struct ffl_track_info {
    double gauge;
    double bore_radius, bore_wall, lining;
} ffl_track_info;
FFL_API const ffl_track_info *ffl_track_get_info(ffl_way way);
typedef struct ffl_track_span {
    uint32_t size;
    int32_t detail;
    double start, end;
    double origin[3];
    uint32_t only;
    uint32_t reserved;
    ffl_attribute materials;
} ffl_track_span;
FFL_API void ffl_track_span_init(ffl_track_span *span, size_t size);
FFL_API ffl_status ffl_track_counts(const ffl_line *line, const ffl_track_span *span,
                                    size_t *vertex_count, size_t *index_count, ffl_error *error);
FFL_API ffl_status ffl_track_mesh(const ffl_line *line, const ffl_track_span *span,
                                  const ffl_mesh *mesh, ffl_error *error);

/* farfell/train.h */
typedef struct ffl_train_options {
    uint32_t size;
    int32_t vehicles;
    double vehicle_length;
    double bogie_spacing;
    double mass;
    double power;
    double pull;
    double braking;
    double top_speed;
    int64_t leg;
    double distance;
    double speed;
} ffl_train_options;
FFL_API void ffl_train_options_init(ffl_train_options *options, size_t size);
typedef struct ffl_train ffl_train;
FFL_API ffl_status ffl_train_create(const ffl_world *world, const ffl_train_options *options,
                                    ffl_train **train, ffl_error *error);
FFL_API void ffl_train_destroy(ffl_train *train);
typedef struct ffl_train_controls {
    uint32_t size;
    int32_t reverser;
    double throttle;
    double brake;
    double cruise;
} ffl_train_controls;
FFL_API void ffl_train_controls_init(ffl_train_controls *controls, size_t size);
typedef struct ffl_pose {
    double position[3], forward[3], up[3];
} ffl_pose;
typedef struct ffl_vehicle {
    ffl_pose body;
    ffl_pose bogies[2];
} ffl_vehicle;
typedef struct ffl_train_state {
    int64_t leg;
    double distance;
    double travelled;
    double speed;
    double grade;
    double throttle, brake;
    double laid[2];
    double to_station[2];
    const ffl_vehicle *vehicles;
    size_t vehicle_count;
    int32_t held;
    int32_t reserved;
} ffl_train_state;
FFL_API ffl_status ffl_train_update(ffl_train *train, const ffl_train_controls *controls,
                                    double seconds, const ffl_train_state **state, ffl_error *error);
FFL_API ffl_status ffl_train_finish(ffl_train *train, const ffl_monitor *monitor,
                                    const ffl_train_state **state, ffl_error *error);
FFL_API bool ffl_train_look(const ffl_train *train, double ahead, ffl_line_point *point);

/* farfell/io.h */
typedef struct ffl_listener {
    void (*note)(void *user, const char *text);
    void *user;
} ffl_listener;
typedef struct ffl_preset {
    const char *name;
    const char *summary;
    const char *text;
} ffl_preset;
FFL_API const ffl_preset *ffl_preset_at(size_t index);
typedef struct ffl_open_options {
    uint32_t size;
    uint32_t setting_count;
    const char *const *settings;
    ffl_listener listener;
    int32_t partial;
    int32_t unchecked;
} ffl_open_options;
FFL_API void ffl_open_options_init(ffl_open_options *options, size_t size);
FFL_API ffl_status ffl_recipe_open(ffl_context *context, const char *name,
                                   const ffl_open_options *options, ffl_recipe **recipe,
                                   ffl_error *error);
FFL_API ffl_status ffl_recipe_parse(ffl_context *context, const char *text, size_t length,
                                    const ffl_open_options *options, ffl_recipe **recipe,
                                    ffl_error *error);
FFL_API ffl_status ffl_recipe_save(const ffl_recipe *recipe, const char *path, const char *format,
                                   ffl_error *error);
typedef struct ffl_file_info {
    const char *path;
    const char *format;
    const char *found;
    const char *crs;
    double step;
    ffl_window extent;
    double transform[6];
    int32_t has_transform;
    int32_t range_is_known;
} ffl_file_info;
FFL_API const ffl_file_info *ffl_recipe_get_file(const ffl_recipe *recipe);
typedef struct ffl_write_map_options {
    uint32_t size;
    int32_t layer;
    double low, high;
    int32_t bits;
    int32_t holes;
    const char *format;
    const ffl_file_info *place;
    ffl_listener listener;
} ffl_write_map_options;
FFL_API void ffl_write_map_options_init(ffl_write_map_options *options, size_t size);
FFL_API ffl_status ffl_write_map(ffl_context *context, const ffl_world *world, const ffl_window *window,
                                 const char *path, const ffl_write_map_options *options,
                                 const ffl_monitor *monitor, ffl_error *error);
enum {
    FFL_WITH_NORMALS = 1,
    FFL_WITH_TANGENTS = 2,
    FFL_WITH_UVS = 4,
    FFL_WITH_COLOURS = 8,
    FFL_AS_FORMAT = -1
};
typedef struct ffl_mesh_summary {
    uint64_t vertex_count, triangle_count;
    double error;
} ffl_mesh_summary;
typedef struct ffl_write_mesh_options {
    uint32_t size;
    int32_t attributes;
    int32_t topology;
    int32_t winding;
    int32_t diagonal;
    int32_t axes;
    double uv_repeat;
    double print_width;
    double exaggerate;
    int32_t holes;
    int32_t bake;
    const char *format;
    const ffl_adaptive_options *adaptive;
    ffl_mesh_summary *summary;
    void *reserved_pointer;
} ffl_write_mesh_options;
FFL_API void ffl_write_mesh_options_init(ffl_write_mesh_options *options, size_t size);
FFL_API ffl_status ffl_write_mesh(ffl_context *context, const ffl_world *world,
                                  const ffl_window *window, const char *path,
                                  const ffl_write_mesh_options *options, const ffl_monitor *monitor,
                                  ffl_error *error);
typedef struct ffl_line_summary {
    double length, steepest_grade;
    double tightest_radius;
    double on_land;
    double shares[8];
} ffl_line_summary;
typedef struct ffl_write_line_options {
    uint32_t size;
    int32_t west;
    int64_t leg;
    double length;
    double origin_x, origin_z;
    int32_t detail;
    int32_t reserved;
    const ffl_line *line;
    const char *format;
    const ffl_file_info *place;
    ffl_line_summary *summary;
} ffl_write_line_options;
FFL_API void ffl_write_line_options_init(ffl_write_line_options *options, size_t size);
FFL_API ffl_status ffl_write_line(const ffl_world *world, const char *path,
                                  const ffl_write_line_options *options, const ffl_monitor *monitor,
                                  ffl_error *error);
FFL_API ffl_status ffl_write_picture(ffl_context *context, const char *path, const uint8_t *pixels,
                                     int32_t width, int32_t height, ffl_error *error);

/* farfell/export.h */
FFL_API ffl_status ffl_export_tiling(const char *target, int32_t cover, int32_t *side, int32_t *step,
                                     ffl_error *error);
typedef struct ffl_export_summary {
    int32_t made, kept;
    int32_t missing;
    int32_t reserved;
} ffl_export_summary;
typedef struct ffl_export_options {
    uint32_t size;
    int32_t columns, rows;
    int32_t shard, shard_count;
    int32_t levels;
    int32_t grid;
    int32_t split;
    int32_t quantize;
    int32_t compress;
    double max_error;
    double low, high;
    double props;
    ffl_export_summary *summary;
    ffl_listener listener;
    void *reserved_pointer;
} ffl_export_options;
FFL_API void ffl_export_options_init(ffl_export_options *options, size_t size);
FFL_API ffl_status ffl_export(ffl_context *context, const ffl_recipe *recipe, const char *target,
                              const ffl_window *first_tile, const char *folder,
                              const ffl_export_options *options, const ffl_monitor *monitor,
                              ffl_error *error);
FFL_API ffl_status ffl_export_check(const char *folder, const ffl_listener *faults,
                                    const ffl_monitor *monitor, ffl_error *error);

#endif
