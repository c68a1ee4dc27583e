/* farfell info: a window's size and statistics, and what its file states. */
#include "scene.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_WIDTH = 8192, BLOCK_HEIGHT = 256, MAX_INFO_SIDE = 262144 };

typedef struct statistics {
    double min, max, sum;
    int64_t count, voids;
} statistics;

typedef struct findings {
    cli_scene *scene;
    ffl_listener console;
    json_t *notes;
    statistics heights;
    json_t *bounds; /* west, south, east, north in degrees; NULL if it has no place */
} findings;

static void keep_note(void *user, const char *text)
{
    findings *found = user;
    cli_text note = cli_word_note(&found->scene->request, text);
    if (*note.text)
        json_array_append_new(found->notes, json_string(note.text));
    found->console.note(found->console.user, text);
}

static void add_block(statistics *total, const float *heights, const uint8_t *voids, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        if (voids[i]) {
            total->voids++;
            continue;
        }
        total->min = heights[i] < total->min ? heights[i] : total->min;
        total->max = heights[i] > total->max ? heights[i] : total->max;
        total->count++;
        sum += heights[i];
    }
    total->sum += sum;
}

static ffl_status measure_blocks(cli_scene *scene, float *heights, uint8_t *voids, statistics *total)
{
    const ffl_window *window = &scene->window;
    const ffl_monitor *monitor = &scene->console.monitor;
    ffl_target targets[] = {{.layer = FFL_LAYER_HEIGHT, .data = heights},
                            {.layer = FFL_LAYER_NODATA, .data = voids}};
    for (int32_t j = 0; j < window->height; j += BLOCK_HEIGHT) {
        for (int32_t i = 0; i < window->width; i += BLOCK_WIDTH) {
            ffl_window block = *window;
            block.column += i;
            block.row += j;
            block.width = window->width - i < BLOCK_WIDTH ? window->width - i : BLOCK_WIDTH;
            block.height = window->height - j < BLOCK_HEIGHT ? window->height - j : BLOCK_HEIGHT;
            CLI_TRY(ffl_world_sample(scene->world, &block, targets, 2, NULL, &scene->error));
            add_block(total, heights, voids, (size_t)block.width * (size_t)block.height);
        }
        monitor->report(monitor->user, (double)j / window->height);
    }
    return FFL_OK;
}

static ffl_status measure(cli_scene *scene, statistics *total)
{
    if ((int64_t)scene->window.width * scene->window.height > (int64_t)MAX_INFO_SIDE * MAX_INFO_SIDE)
        return CLI_FAIL(&scene->error, FFL_ERROR_LIMIT,
                        "a size of %d x %d is over the limit for info, %d x %d; give a smaller --size",
                        (int)scene->window.width, (int)scene->window.height, MAX_INFO_SIDE,
                        MAX_INFO_SIDE);
    *total = (statistics){.min = INFINITY, .max = -INFINITY};
    float *heights = malloc(sizeof(float) * BLOCK_WIDTH * BLOCK_HEIGHT);
    uint8_t *voids = malloc((size_t)BLOCK_WIDTH * BLOCK_HEIGHT);
    ffl_status status = heights && voids ? measure_blocks(scene, heights, voids, total)
                                         : CLI_FAIL(&scene->error, FFL_ERROR_MEMORY, "out of memory");
    free(heights);
    free(voids);
    cli_clear_bar(&scene->console);
    return status;
}

/* From points round the window's rim. East is less than west if it crosses the antimeridian. */
static json_t *find_bounds(const cli_scene *scene)
{
    enum { SIDE = 16, RIM = 4 * SIDE };
    const ffl_window *w = &scene->window;
    double points[RIM + 1][2], west = INFINITY, east = -INFINITY, south = 90, north = -90, at = 0;
    for (int k = 0; k <= RIM; k++) {
        double across = fmax(0, fmin(SIDE, fmin(k, 3 * SIDE - k))),
               down = fmax(0, fmin(SIDE, fmin(k - SIDE, RIM - k)));
        points[k][0] = ((double)w->column + (w->width - 1) * across / SIDE) * w->spacing_x;
        points[k][1] = ((double)w->row + (w->height - 1) * down / SIDE) * w->spacing_z;
    }
    if (ffl_place_to_map(scene->place, NULL, (double *)points, RIM + 1, NULL) != FFL_OK)
        return NULL;
    for (int k = 0; k <= RIM; k++) {
        if (isnan(points[k][0]))
            return NULL;
        at = k ? at + remainder(points[k][0] - at, 360) : points[k][0];
        west = fmin(west, at);
        east = fmax(east, at);
        south = fmin(south, points[k][1]);
        north = fmax(north, points[k][1]);
    }
    bool circles_pole = fabs(at - points[0][0]) > 180, is_round = circles_pole || east - west >= 360;
    return json_pack("[ffff]", is_round ? -180 : remainder(west, 360),
                     circles_pole && north + south < 0 ? -90 : south,
                     is_round ? 180 : remainder(east, 360),
                     circles_pole && north + south > 0 ? 90 : north);
}

static ffl_status print_json(const findings *found)
{
    cli_scene *scene = found->scene;
    const statistics *heights = &found->heights;
    const ffl_window *window = &scene->window;
    const ffl_world_info *world = ffl_world_get_info(scene->world);
    const ffl_file_info *file = ffl_recipe_get_file(scene->recipe);
    const char *crs = ffl_place_get_info(scene->place)->crs;
    bool knows_range = !file || file->range_is_known;
    char seed[24]; /* as text, since many readers of JSON hold only 53 bits */
    snprintf(seed, sizeof seed, "%llu", (unsigned long long)ffl_recipe_get_seed(scene->recipe));
    /* json_real gives NULL for what is not finite, which "o?" writes as null. */
    json_t *root = json_pack(
        "{s:i, s:i, s:o?, s:o?, s:o?, s:I, s:f, s:f, s:f, s:f, s:o?, s:o?, s:f, s:s, s:o?, s:o?, s:O, "
        "s:o?, s:O?}",
        "width", window->width, "height", window->height, "min", json_real(heights->min), "max",
        json_real(heights->max), "mean",
        json_real(heights->count ? heights->sum / (double)heights->count : NAN), "nodata_count",
        (json_int_t)heights->voids, "spacing_x", window->spacing_x, "spacing_z", window->spacing_z,
        "origin_x", (double)window->column * window->spacing_x, "origin_z",
        (double)window->row * window->spacing_z, "world_low", json_real(knows_range ? world->low : NAN),
        "world_high", json_real(knows_range ? world->high : NAN), "sea_level", world->sea_level, "seed",
        seed, "format", json_string(file ? file->format : NULL), "found",
        json_string(file ? file->found : NULL), "notes", found->notes, "crs",
        json_string(*crs ? crs : NULL), "bounds", found->bounds);
    if (!root)
        return CLI_FAIL(&scene->error, FFL_ERROR_MEMORY, "out of memory");
    json_dumpf(root, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(root);
    return FFL_OK;
}

static void print_lines(const char *label, const char *text)
{
    for (size_t length; *text; text += length + (text[length] == '\n'), label = "") {
        length = strcspn(text, "\n");
        printf("%-10s%.*s\n", label, (int)length, text);
    }
}

static void print_text(const findings *found)
{
    const cli_scene *scene = found->scene;
    const statistics *heights = &found->heights;
    const ffl_window *window = &scene->window;
    const ffl_world_info *world = ffl_world_get_info(scene->world);
    const ffl_file_info *file = ffl_recipe_get_file(scene->recipe);
    if (file) {
        print_lines("format", file->format);
        print_lines("found", file->found);
    } else {
        printf("seed      %llu\n", (unsigned long long)ffl_recipe_get_seed(scene->recipe));
        printf("world     heights within %.7g to %.7g m, sea level %.7g m\n", world->low, world->high,
               world->sea_level);
    }
    for (size_t i = 0; i < json_array_size(found->notes); i++)
        print_lines(i ? "" : "notes", json_string_value(json_array_get(found->notes, i)));
    printf("size      %d x %d samples, %.7g x %.7g m\n", (int)window->width, (int)window->height,
           (window->width - 1) * window->spacing_x, (window->height - 1) * window->spacing_z);
    printf("spacing   %.9g x %.9g m\n", window->spacing_x, window->spacing_z);
    printf("origin    %.12g,%.12g m\n", (double)window->column * window->spacing_x,
           (double)window->row * window->spacing_z);
    double box[4];
    if (json_unpack(found->bounds, "[ffff]", box, box + 1, box + 2, box + 3) == 0)
        printf("bounds    %.6f,%.6f,%.6f,%.6f degrees west, south, east, north\n", box[0], box[1],
               box[2], box[3]);
    if (heights->count)
        printf("heights   min %.7g, max %.7g, mean %.7g m\n", heights->min, heights->max,
               heights->sum / (double)heights->count);
    if (file)
        printf("no data   %lld samples\n", (long long)heights->voids);
}

static void ignore_note(void *user, const char *text)
{
    (void)user;
    (void)text;
}

ffl_status cli_info(cli_scene *scene)
{
    /* The text shows the notes itself. */
    findings found = {scene, scene->console.listener, .notes = json_array()};
    if (!scene->request.json)
        found.console.note = ignore_note;
    scene->console.listener = (ffl_listener){keep_note, &found};
    ffl_status status = cli_open_window(scene);
    if (status == FFL_OK)
        status = measure(scene, &found.heights);
    found.bounds = status == FFL_OK ? find_bounds(scene) : NULL;
    if (status == FFL_OK && scene->request.json)
        status = print_json(&found);
    else if (status == FFL_OK)
        print_text(&found);
    scene->console.listener = found.console;
    json_decref(found.notes);
    json_decref(found.bounds);
    return status;
}
