/* A worker's context and its worlds. See src/stage/worlds.ts.
 *
 * Workers share their slow results through the page, but a worker cannot wait for a message in the
 * middle of a call. So a call that is found to be making such a result unasked is starved: it gets
 * no more memory, which unwinds it from anywhere, and it is started over later. */
#include "showing.h"

#include "lending.h"

#include <farfell/edits.h>
#include <farfell/text.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __wasm__
#define HOST(name) __attribute__((import_module("studio"), import_name(#name)))
#else
#define HOST(name)
#endif

HOST(get) size_t js_store_get(void *user, const char *key, void *bytes, size_t capacity);
HOST(put) void js_store_put(void *user, const char *key, const void *bytes, size_t size);
HOST(claim) bool js_store_claim(void *user, const char *key);
HOST(isStarved) bool js_is_starved(void);
/* Width, height, column, row, the spacings, low and high. False if the node has no raster. */
HOST(describeRaster) bool js_describe_raster(ffl_node node, double facts[8]);
HOST(readRaster) bool js_read_raster(ffl_node node, float *heights);

static void *allocate(void *user, size_t bytes)
{
    (void)user;
    return js_is_starved() ? NULL : malloc(bytes);
}

static void release(void *user, void *memory, size_t bytes)
{
    (void)user, (void)bytes;
    free(memory);
}

static bool report(void *user, double done)
{
    return !js_is_starved() && js_report(user, done);
}

CALL(worlds_begin, double cache_bytes)
{
    ffl_context_options options;
    ffl_context_options_init(&options, sizeof options);
    options.cache_bytes = (uint64_t)cache_bytes;
    options.allocate = allocate;
    options.release = release;
    options.store_get = js_store_get;
    options.store_put = js_store_put;
    options.store_claim = js_store_claim;
    js.monitor.report = report;
    return ffl_context_create(&options, &js.context, &js.error);
}

static ffl_status refuse(ffl_error *error, ffl_status status, const char *message)
{
    *error = (ffl_error){.status = status, .node = FFL_NO_NODE};
    snprintf(error->message, sizeof error->message, "%s", message);
    return status;
}

static ffl_status load(void *user, ffl_recipe *recipe, ffl_node node, const ffl_open_options *options,
                       ffl_error *error)
{
    (void)user, (void)options;
    double facts[8];
    if (!js_describe_raster(node, facts))
        return refuse(error, FFL_ERROR_IO,
                      "this needs a file or a place on the globe that the Studio does not have");
    float *heights =
        facts[0] * facts[1] < 5e8 ? calloc((size_t)(facts[0] * facts[1]), sizeof *heights) : NULL;
    if (!heights || !js_read_raster(node, heights)) {
        free(heights);
        return refuse(error, FFL_ERROR_MEMORY, "there is not enough memory for the heightmap");
    }
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = (int32_t)facts[0], raster.height = (int32_t)facts[1];
    raster.column = (int64_t)facts[2], raster.row = (int64_t)facts[3];
    raster.spacing_x = facts[4], raster.spacing_z = facts[5];
    raster.low = facts[6], raster.high = facts[7];
    raster.heights = raster.user = heights;
    raster.release = free;
    const ffl_status status = ffl_recipe_set_raster(recipe, node, &raster, error);
    if (status != FFL_OK)
        free(heights);
    return status;
}

static void give_world(const ffl_recipe *recipe, const ffl_world *world)
{
    const ffl_world_info *info = ffl_world_get_info(world);
    const ffl_window *w = &info->extent;
    js_begin("worlds");
    js_number("recipe", (double)(uintptr_t)recipe);
    js_number("world", (double)(uintptr_t)world);
    js_number("hasRailway", recipe && has_railway(recipe));
    js_number("key", short_key(info->key));
    js_begin("infos");
    js_number("low", info->low);
    js_number("high", info->high);
    js_number("seaLevel", info->sea_level);
    if (w->width) {
        js_begin("extents");
        js_number("west", (double)w->column * w->spacing_x);
        js_number("north", (double)w->row * w->spacing_z);
        js_number("east", (double)(w->column + w->width - 1) * w->spacing_x);
        js_number("south", (double)(w->row + w->height - 1) * w->spacing_z);
    }
}

CALL(worlds_open, const char *text, size_t length, const char *const *settings, uint32_t setting_count,
     int lends_railway)
{
    ffl_recipe *recipe;
    ffl_world *world;
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.settings = settings;
    options.setting_count = setting_count;
    options.load = load;
    TRY(ffl_recipe_read(js.context, text, length, &options, &recipe, &js.error));
    const ffl_status status = lends_railway ? lend_railway(recipe, &world, &(double){0}, &js.error)
                                            : ffl_world_create(recipe, &world, &js.error);
    if (status == FFL_OK)
        give_world(recipe, world);
    else
        ffl_recipe_destroy(recipe);
    return status;
}

CALL(worlds_edit, const ffl_world *under, const void *bytes, size_t size)
{
    ffl_edits *edits;
    ffl_world *world;
    TRY(ffl_edits_load(under, bytes, size, NULL, &edits, &js.error));
    const ffl_status status = ffl_edits_make_world(edits, &world, &js.error);
    ffl_edits_destroy(edits);
    if (status == FFL_OK)
        give_world(NULL, world);
    return status;
}

CALL(worlds_close, ffl_recipe *recipe, ffl_world *world)
{
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    return FFL_OK;
}

CALL(worlds_use, ffl_recipe *recipe, ffl_world *world)
{
    js.recipe = recipe;
    js.world = world;
    return FFL_OK;
}
