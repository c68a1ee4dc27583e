/* What a command line asks for, and the table of options that fills it. */
#ifndef FFL_CLI_REQUEST_H
#define FFL_CLI_REQUEST_H

#include "shared/clean_up.h"

#include "farfell/export.h"

#include <stdio.h>

/* Bits, so that an option can belong to several commands. */
enum {
    CLI_MAP = 1,
    CLI_MESH = 2,
    CLI_INFO = 4,
    CLI_RECIPE = 8,
    CLI_EXPORT = 16,
    CLI_CHECK = 32,
    CLI_ROUTE = 64
};

enum { CLI_MAX_SETTINGS = 256 };

/* A number that was not given is NaN, and a choice or count 0, unless the library has its own default.
 */
typedef struct cli_request {
    const char *source, *output, *format;
    double origin[2], size[2], spacing[2];
    int32_t threads;
    int32_t quiet, json, help;

    char *settings[CLI_MAX_SETTINGS];
    char *settings_as_typed[CLI_MAX_SETTINGS];
    uint32_t setting_count;

    ffl_clean_up clean_up;

    int32_t holes;
    double out_range[2], max_error, max_triangles, skirt, base;
    int32_t effort;
    ffl_write_map_options map;
    ffl_write_mesh_options mesh;

    const char *target, *shard;
    double tiles[2];
    ffl_export_options export;

    int32_t railway, way;
    double from[2], to[2], length, leg, max_grade, min_radius;
    ffl_write_line_options line;
} cli_request;

/* `words` follow the command's name. Free the request whether or not this succeeds. */
ffl_status cli_parse(const char *name, unsigned command, int count, char **words, cli_request *request,
                     ffl_error *error);
void cli_request_free(cli_request *request);

void cli_print_options(FILE *out, unsigned command);

#endif
