/* Opening the world, and its layers and queries. */
#include "glue.h"

#include "farfell/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

js_state js;

typedef struct block {
    struct block *next;
    double data[];
} block;

static const double MOST_BYTES = 2e9;

static block *scratch;

void *js_scratch(double bytes)
{
    block *b = bytes < MOST_BYTES ? malloc(sizeof *b + (size_t)bytes) : NULL;
    if (!b) {
        js.error = (ffl_error){FFL_ERROR_MEMORY, -1, "size",
                               "the result is too large for memory; ask for a smaller `size`"};
        return NULL;
    }
    b->next = scratch;
    scratch = b;
    return b->data;
}

CALL(finish, ffl_status status)
{
    for (block *b; (b = scratch); free(b))
        scratch = b->next;
    if (status != FFL_OK) {
        js_begin("errors");
        js_text("message", js.error.message);
        js_text("field", js.error.field);
    }
    return status;
}

static void note(void *user, const char *text)
{
    (void)user;
    js_begin("notes");
    js_text("text", text);
}

static void give_window(const char *list, const ffl_window *w)
{
    js_begin(list);
    js_array("origin", JS_F64,
             (double[]){(double)w->column * w->spacing_x, (double)w->row * w->spacing_z}, 2);
    js_array("size", JS_F64, (double[]){w->width, w->height}, 2);
    js_array("spacing", JS_F64, (double[]){w->spacing_x, w->spacing_z}, 2);
}

CALL(tables, void)
{
    const ffl_preset *preset;
    for (size_t i = 0; (preset = ffl_preset_at(i)); i++) {
        js_begin("presets");
        js_text("name", preset->name);
        js_text("summary", preset->summary);
        js_text("text", preset->text);
    }
    const ffl_layer_info *layer;
    for (int i = 0; (layer = ffl_layer_get_info((ffl_layer)i)); i++) {
        js_begin("layers");
        js_text("name", layer->name);
    }
    return FFL_OK;
}

/* ---- Opening: read, then attach any heightmaps, then compile */

CALL(read, const char *text, size_t length, const char *const *settings, uint32_t setting_count,
     int has_maps, double cache_bytes)
{
    ffl_context_options own;
    ffl_context_options_init(&own, sizeof own);
    own.cache_bytes = cache_bytes > 0 ? (uint64_t)fmin(cache_bytes, 2e9) : own.cache_bytes;
    TRY(ffl_context_create(&own, &js.context, &js.error));
    js.monitor.report = js_report;
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.settings = settings;
    options.setting_count = setting_count;
    options.unchecked = has_maps;
    options.listener.note = note;
    return ffl_recipe_read(js.context, text, length, &options, &js.recipe, &js.error);
}

CALL(attach, const char *name, const float *heights, int width, int height, double spacing_x,
     double spacing_z)
{
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = width, raster.height = height, raster.heights = heights;
    raster.spacing_x = spacing_x, raster.spacing_z = spacing_z;
    raster.low = raster.high = NAN;
    for (size_t i = 0; i < (size_t)width * (size_t)height; i++) {
        raster.low = fmin(raster.low, heights[i]);
        raster.high = fmax(raster.high, heights[i]);
    }
    int attached = 0;
    const ffl_type_info *type;
    for (ffl_node node = 0; (type = ffl_recipe_get_type(js.recipe, node)); node++) {
        ffl_value own;
        TRY(ffl_recipe_get(js.recipe, node, "name", &own, &js.error));
        if (strcmp(type->name, "heightmap") != 0 || strcmp(own.text, name) != 0)
            continue;
        TRY(ffl_recipe_set_raster(js.recipe, node, &raster, &js.error));
        attached++;
    }
    if (attached)
        return FFL_OK;
    js.error = (ffl_error){FFL_ERROR_RECIPE, -1, "heightmaps", ""};
    snprintf(js.error.message, sizeof js.error.message,
             "the recipe has no heightmap node with the name \"%s\"", name);
    return FFL_ERROR_RECIPE;
}

CALL(compile, void)
{
    TRY(ffl_world_create(js.recipe, &js.world, &js.error));
    const ffl_world_info *info = ffl_world_get_info(js.world);
    js_begin("worlds");
    js_number("low", info->low);
    js_number("high", info->high);
    js_number("seaLevel", info->sea_level);
    js_number("spacing", info->spacing);
    if (info->extent.width)
        give_window("extents", &info->extent);
    return FFL_OK;
}

/* ---- Windows. The last one that was chosen is the one that other calls use. */

CALL(window, int has_origin, double x, double z, int width, int height, double spacing_x,
     double spacing_z)
{
    ffl_placement placed = {0};
    js.window = (ffl_window){0, 0, width, height, spacing_x, spacing_z};
    TRY(has_origin ? ffl_world_place_window(js.world, x, z, &js.window, &placed, &js.error)
                   : ffl_world_find_window(js.world, &js.window, &js.monitor, &js.error));
    if (placed.is_moved)
        note(NULL, "the origin moved to the nearest multiple of the spacing");
    if (placed.overhang)
        note(NULL, "the window reaches past the heightmap, whose edge is repeated there");
    give_window("windows", &js.window);
    return FFL_OK;
}

typedef struct band {
    ffl_window window;
    int32_t rows_before;
} band;

static bool report_band(void *user, double done)
{
    const band *b = user;
    return js.monitor.report(js.monitor.user,
                             (b->rows_before + done * b->window.height) / js.window.height);
}

/* A large window goes out in bands: touching fresh memory takes longer than filling it with noise. */
CALL(sample, const int32_t *layers, size_t count)
{
    enum { TILE_ROWS = 128, BAND_SAMPLES = 1 << 21 };
    const double width = js.window.width;
    const double rows = fmin(ceil(BAND_SAMPLES / width / TILE_ROWS) * TILE_ROWS, js.window.height);
    ffl_target *targets = js_scratch((double)count * sizeof *targets);
    for (size_t i = 0; targets && i < count; i++) {
        const double row_bytes = width * ffl_layer_get_info((ffl_layer)layers[i])->bytes;
        const bool fits = row_bytes * js.window.height < MOST_BYTES;
        targets[i] = (ffl_target){layers[i], .data = js_scratch(fits ? row_bytes * rows : MOST_BYTES)};
        if (!targets[i].data)
            return FFL_ERROR_MEMORY;
    }
    js_begin("samples");
    for (band b = {js.window, 0}; b.rows_before < js.window.height; b.rows_before += b.window.height) {
        b.window.row = js.window.row + b.rows_before;
        b.window.height = (int32_t)fmin(rows, js.window.height - b.rows_before);
        TRY(targets ? ffl_world_sample(js.world, &b.window, targets, count,
                                       &(ffl_monitor){report_band, &b}, &js.error)
                    : FFL_ERROR_MEMORY);
        for (size_t i = 0; i < count; i++) {
            const ffl_layer_info *info = ffl_layer_get_info((ffl_layer)layers[i]);
            const size_t row = (size_t)js.window.width * (size_t)info->channels;
            js_part(info->name, info->type == FFL_CHANNEL_F32 ? JS_F32 : JS_U8, targets[i].data,
                    row * (size_t)b.window.height, row * (size_t)b.rows_before,
                    row * (size_t)js.window.height);
        }
    }
    return FFL_OK;
}

static void give_river(void *user, const ffl_river_point *points, size_t count)
{
    (void)user;
    for (const ffl_river_point *p = points; p < points + count; p++) {
        js_begin("points");
        js_number("x", p->x);
        js_number("z", p->z);
        js_number("level", p->level);
        js_number("width", p->width);
        js_number("catchment", p->catchment);
        js_number("isFirst", p == points);
    }
}

CALL(rivers, void)
{
    return ffl_world_rivers(js.world, &js.window, give_river, NULL, &js.monitor, &js.error);
}

/* ---- Queries */

CALL(heights, const double *x, const double *z, size_t count, double spacing)
{
    float *heights = js_scratch((double)count * sizeof *heights);
    TRY(heights ? ffl_world_points(js.world, x, NULL, z, count, spacing, heights, &js.error)
                : FFL_ERROR_MEMORY);
    js_begin("samples");
    js_array("height", JS_F32, heights, count);
    return FFL_OK;
}

CALL(raycast, const double *origin, const double *direction, double reach, double spacing)
{
    ffl_hit hit;
    TRY(ffl_world_raycast(js.world, &(ffl_lattice){.spacing_x = spacing, .spacing_z = spacing}, origin,
                          direction, reach, &hit, &js.error));
    if (hit.found) {
        js_begin("hits");
        js_array("position", JS_F64, hit.position, 3);
        js_array("normal", JS_F64, (double[]){hit.normal[0], hit.normal[1], hit.normal[2]}, 3);
        js_number("distance", hit.distance);
    }
    return FFL_OK;
}

CALL(props, double west, double north, double east, double south, double share)
{
    static const char *const KINDS[] = {"broadleaf", "conifer", "bush", "rock"};
    ffl_scatter area;
    ffl_scatter_init(&area, sizeof area);
    area.west = west, area.north = north, area.east = east, area.south = south, area.share = share;
    ffl_prop *props = NULL;
    size_t count = 1 << 14;
    for (size_t room = 0; room < count;) {
        props = js_scratch((double)(room = count) * sizeof *props);
        TRY(props ? ffl_world_scatter(js.world, &area, props, room, &count, &js.monitor, &js.error)
                  : FFL_ERROR_MEMORY);
    }
    for (const ffl_prop *p = props; p < props + count; p++) {
        js_begin("props");
        js_text("kind", KINDS[p->kind]);
        js_array("position", JS_F64, (double[]){p->x, p->y, p->z}, 3);
        js_number("size", p->size);
        js_number("turn", p->turn);
        js_number("dice", p->dice);
    }
    return FFL_OK;
}
