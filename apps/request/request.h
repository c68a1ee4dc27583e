/* What a command line asks for. */
#ifndef FFL_REQUEST_REQUEST_H
#define FFL_REQUEST_REQUEST_H

#include "failure.h"
#include "source.h"
#include "view.h"

#include "farfell/export.h"

#include <math.h>
#include <stdio.h>

enum { CLI_DEFAULT_SIDE = 1025, CLI_MAX_VIAS = 64 };

/* Bits, so that an option can belong to several commands. */
typedef enum cli_command_bit {
    CLI_MAP = 1,
    CLI_MESH = 2,
    CLI_INFO = 4,
    CLI_RECIPE = 8,
    CLI_EXPORT = 16,
    CLI_CHECK = 32,
    CLI_ROUTE = 64,
    CLI_VIEW = 128,
    CLI_CACHE = 256
} cli_command_bit;

typedef struct cli_command {
    const char *name;
    cli_command_bit bit;
    const char *usage, *summary, *examples;
} cli_command;

/* Ends with a NULL name. */
extern const cli_command cli_commands[];

/* A number that was not given is NaN, and a choice or count 0, unless the library has its own default.
 */
typedef struct cli_request {
    const cli_command *command;
    const char *source, *output, *format, *edits;
    char *sources; /* several in one text, which `source` then is too */
    cli_changes changes;
    double origin[2], size[2], spacing[2];
    int32_t threads;
    int32_t quiet, json, clear, help, version;

    int32_t holes;
    double out_range[2], max_error, max_triangles, skirt, base;
    int32_t effort;
    ffl_write_map_options map;
    ffl_write_mesh_options mesh;
    const char *drape, *outline, *track;
    double bed[2], track_width, track_height;

    const char *target, *shard;
    double tiles[2];
    ffl_export_options export;

    int32_t railway, way;
    double from[2], to[2], length, leg, max_grade, min_radius, max_deck;
    double via[2 * CLI_MAX_VIAS];
    size_t via_count;
    const char *along, *feature;
    ffl_write_line_options line;

    size_t in_degrees[CLI_MAX_VIAS + 2], degree_count; /* the offsets of points not yet in metres */

    cli_view view;
} cli_request;

static inline double or_else(double value, double fallback)
{
    return isnan(value) ? fallback : value;
}

typedef struct cli_text {
    char text[1280];
} cli_text;

ffl_status cli_find_command(const char *name, const cli_command **found, ffl_error *error);

/* `words` follow the command's name. Free the request whether or not this succeeds. */
ffl_status cli_parse(const cli_command *command, int count, char **words, cli_request *request,
                     ffl_error *error);
void cli_request_free(cli_request *request);

/* Turns the points that were given in degrees into the world's metres. */
ffl_status cli_locate_points(cli_request *request, const ffl_place *place, ffl_error *error);

/* If the place has a cut and the request no origin, sets its origin, size and spacing to show the cut.
 */
ffl_status cli_frame_cut(cli_request *request, const ffl_place *place, const ffl_world *world,
                         ffl_error *error);

/* A message of the library's, with the command's options in place of the parameters that it mentions.
 * A note loses advice that the command cannot follow, and is empty if its advice was taken. */
cli_text cli_word_error(const cli_request *request, const ffl_error *error);
cli_text cli_word_note(const cli_request *request, const char *note);

void cli_print_overview(FILE *out);
void cli_print_help(const cli_command *command);

#endif
