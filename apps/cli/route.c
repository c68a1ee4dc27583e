/* The command route. */
#include "scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Past this, a GLB that counted from the default window would lose millimetres in a 32-bit engine. */
static const double FAR_FROM_WINDOW = 50e3;

static bool is_between_points(const cli_request *request)
{
    return !isnan(request->from[0]) || !isnan(request->to[0]) || request->via_count;
}

static bool is_main_line(const cli_request *request)
{
    return !is_between_points(request) && !request->along && !request->feature;
}

static bool writes_glb(const cli_request *request)
{
    const char *dot = request->output ? strrchr(request->output, '.') : NULL;
    const char *format = request->format ? request->format : dot ? dot : "";
    return strcasecmp(format + (format[0] == '.'), "glb") == 0;
}

static bool names_window(const cli_request *request)
{
    return !isnan(request->origin[0]) || !isnan(request->size[0]) || !isnan(request->spacing[0]);
}

static ffl_status check_request(const cli_request *request, ffl_error *error)
{
    bool has_ends = is_between_points(request);
    if (has_ends && (isnan(request->from[0]) || isnan(request->to[0])))
        return CLI_MISUSE(error, "a route needs both --from X,Z and --to X,Z");
    if (has_ends + !!request->along + !!request->feature > 1)
        return CLI_MISUSE(error, "give one line: --from and --to, or --along, or --feature");
    if (request->feature && (request->way == FFL_WAY_ROAD || !isnan(request->max_grade) ||
                             !isnan(request->min_radius) || !isnan(request->max_deck)))
        return CLI_MISUSE(
            error,
            "--feature takes its way and limits from the recipe; change them there, or with --set");
    if (!is_main_line(request) &&
        (!isnan(request->length) || !isnan(request->leg) || request->line.west))
        return CLI_MISUSE(error,
                          "--length, --leg and --west are for the main line, and cannot go with %s",
                          has_ends         ? "--from and --to"
                          : request->along ? "--along"
                                           : "--feature");
    if (is_main_line(request) && request->way == FFL_WAY_ROAD)
        return CLI_MISUSE(error, "the main line is a railway; a road needs --from X,Z and --to X,Z");
    if (is_main_line(request) && !isnan(request->max_deck))
        return CLI_MISUSE(error, "--max-deck is for a line between --from X,Z and --to X,Z");
    if (!request->output && request->format)
        return CLI_MISUSE(error, "--format needs an output, such as -o -");
    if (!writes_glb(request) && (names_window(request) || request->line.detail >= 0))
        return CLI_MISUSE(error, "--detail, --origin, --size and --spacing are for a .glb");
    return FFL_OK;
}

/* The main line's limits are its recipe's. */
static ffl_status set_limit(cli_scene *scene, const char *option, const char *param, double value)
{
    if (isnan(value))
        return FFL_OK;
    ffl_node railway;
    CLI_TRY(cli_add_railway(scene->recipe, &railway, &scene->error));
    ffl_error cause;
    if (ffl_recipe_set_number(scene->recipe, railway, param, value, &cause) != FFL_OK)
        return CLI_MISUSE(&scene->error, "%s: %s", option, cause.message);
    return FFL_OK;
}

/* `points` are the pairs of x and z between the ends. */
static ffl_status plan_route(cli_scene *scene, const double from[2], const double *points, size_t count,
                             const double to[2], ffl_line **line)
{
    const cli_request *request = &scene->request;
    ffl_route_options options;
    ffl_route_options_init(&options, sizeof options);
    options.way = request->way;
    options.from_x = from[0];
    options.from_z = from[1];
    options.to_x = to[0];
    options.to_z = to[1];
    options.via = points;
    options.via_count = count;
    options.max_grade = fmax(request->max_grade, 0);
    options.min_radius = fmax(request->min_radius, 0);
    options.max_deck = or_else(request->max_deck, 0);
    return ffl_world_route(scene->world, &options, line, &scene->console.monitor, &scene->error);
}

static ffl_status plan_along(cli_scene *scene, const ffl_shape *shape, ffl_line **line)
{
    const ffl_shape_part *part = &shape->path;
    if (part->count == 0)
        return CLI_MISUSE(&scene->error,
                          "--along needs one line, or lines that follow each other, and %s has neither",
                          scene->request.along);
    return plan_route(scene, part->points, part->points + 2, part->count - 2,
                      part->points + 2 * part->count - 2, line);
}

/* Gives NULL for the main line. */
static ffl_status find_line(cli_scene *scene, ffl_line **line)
{
    const cli_request *request = &scene->request;
    *line = NULL;
    if (request->feature)
        return ffl_world_road(scene->world, request->feature, line, &scene->console.monitor,
                              &scene->error);
    if (is_between_points(request))
        return plan_route(scene, request->from, request->via, request->via_count, request->to, line);
    if (!request->along)
        return FFL_OK;
    ffl_shape *shape;
    CLI_TRY(ffl_shape_read(scene->place, request->along, &shape, &scene->error));
    ffl_status status = plan_along(scene, shape, line);
    ffl_shape_destroy(shape);
    return status;
}

/* The same as that of `farfell mesh` with these options, so that the two files fit. */
static ffl_status choose_origin(cli_scene *scene, ffl_write_line_options *options)
{
    const ffl_window *window = &scene->window;
    CLI_TRY(cli_choose_window(scene));
    options->origin_x = (double)window->column * window->spacing_x;
    options->origin_z = (double)window->row * window->spacing_z;
    if (names_window(&scene->request) || ffl_world_get_info(scene->world)->extent.width)
        return FFL_OK;
    ffl_line *leg = NULL;
    if (!options->line)
        CLI_TRY(
            ffl_world_leg(scene->world, options->leg, &leg, &scene->console.monitor, &scene->error));
    ffl_line_point start;
    ffl_line_at(leg ? leg : options->line, 0, &start);
    ffl_line_destroy(leg);
    double reach = FAR_FROM_WINDOW + window->width * window->spacing_x;
    if (hypot(start.x - options->origin_x, start.z - options->origin_z) > reach) {
        options->origin_x = round(start.x / window->spacing_x) * window->spacing_x;
        options->origin_z = round(start.z / window->spacing_z) * window->spacing_z;
        cli_note(&scene->console,
                 "the line is far out, so the file counts from its start; for ground that fits, give "
                 "farfell mesh --origin %.15g,%.15g",
                 options->origin_x, options->origin_z);
    }
    return FFL_OK;
}

static void print_summary(FILE *out, const ffl_line_summary *summary, double tallest_bridge)
{
    fprintf(out, "length          %.1f m\n", summary->length);
    fprintf(out, "steepest grade  %.2f%%\n", 100 * summary->steepest_grade);
    if (isinf(summary->tightest_radius))
        fputs("tightest curve  none\n", out);
    else
        fprintf(out, "tightest curve  %.1f m radius\n", summary->tightest_radius);
    if (tallest_bridge > 0)
        fprintf(out, "tallest bridge  %.1f m\n", tallest_bridge);
    else
        fputs("tallest bridge  none\n", out);
    for (int i = 0; ffl_structure_name((ffl_structure)i); i++)
        fprintf(out, "%-15s %.1f%%\n", ffl_structure_name((ffl_structure)i), 100 * summary->shares[i]);
    fprintf(out, "on land         %.1f%%\n", 100 * summary->on_land);
}

/* With as few digits as give the same number back. */
static void print_number(FILE *out, const char *before, double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.15g", value);
    fprintf(out, "%s%.*g", before, strtod(text, NULL) == value ? 15 : 17, value);
}

/* The entry for a recipe's `features` that builds the same line into the ground. */
static void print_feature(FILE *out, const cli_request *request)
{
    fprintf(out, "as a feature    {type: road%s", request->way == FFL_WAY_RAIL ? ", way: rail" : "");
    const char *const keys[] = {", max_grade: ", ", min_radius: ", ", max_deck: "};
    const double limits[] = {request->max_grade, request->min_radius, request->max_deck};
    for (int i = 0; i < 3; i++)
        if (!isnan(limits[i]))
            print_number(out, keys[i], limits[i]);
    if (request->along) {
        fputs(", file: \"", out);
        for (const unsigned char *c = (const unsigned char *)request->along; *c; c++)
            fprintf(out, *c < ' ' || *c == '"' || *c == '\\' || *c == 127 ? "\\x%02x" : "%c", *c);
        fputs("\"}\n", out);
        return;
    }
    for (size_t i = 0; i < request->via_count + 2; i++) {
        const double *point = i == 0                   ? request->from
                              : i > request->via_count ? request->to
                                                       : &request->via[2 * i - 2];
        print_number(out, i ? "], [" : ", points: [[", point[0]);
        print_number(out, ", ", point[1]);
    }
    fputs("]]}\n", out);
}

static ffl_status write_line(cli_scene *scene, const ffl_line *line)
{
    const cli_request *request = &scene->request;
    ffl_line_summary summary;
    double tallest_bridge;
    ffl_write_line_options options = request->line;
    options.line = line;
    options.length = fmax(request->length, 0);
    options.leg = (int64_t)or_else(request->leg, 0);
    options.format = request->format;
    options.place = ffl_place_get_info(scene->place)->file;
    options.summary = &summary;
    options.tallest_bridge = &tallest_bridge;
    if (writes_glb(request))
        CLI_TRY(choose_origin(scene, &options));
    CLI_TRY(ffl_write_line(scene->world, request->output, &options, &scene->console.monitor,
                           &scene->error));
    cli_clear_bar(&scene->console);
    if (request->output && request->quiet)
        return FFL_OK;
    print_summary(request->output ? stderr : stdout, &summary, tallest_bridge);
    if (line && !request->feature)
        print_feature(request->output ? stderr : stdout, request);
    if (writes_glb(request))
        fprintf(stderr, "origin          %.15g,%.15g\n", options.origin_x, options.origin_z);
    return FFL_OK;
}

ffl_status cli_route(cli_scene *scene)
{
    const cli_request *request = &scene->request;
    CLI_TRY(check_request(request, &scene->error));
    CLI_TRY(cli_open_recipe(scene));
    if (is_main_line(request)) {
        CLI_TRY(set_limit(scene, "--max-grade", "max_grade", request->max_grade));
        CLI_TRY(set_limit(scene, "--min-radius", "min_radius", request->min_radius));
    }
    CLI_TRY(ffl_world_create(scene->recipe, &scene->world, &scene->error));
    cli_catch_interrupts();
    ffl_line *line;
    CLI_TRY(find_line(scene, &line));
    ffl_status status = write_line(scene, line);
    ffl_line_destroy(line);
    return status;
}
