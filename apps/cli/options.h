/* The one table of options. Parsing, checking and help all come from it. */
#ifndef FFL_CLI_OPTIONS_H
#define FFL_CLI_OPTIONS_H

#include "request.h"

typedef enum cli_kind {
    CLI_HEADING,    /* of the options below it, in the help */
    CLI_FLAG,       /* int32_t */
    CLI_TEXT,       /* const char * */
    CLI_NUMBER,     /* double, from `low` to `high` */
    CLI_COUNT,      /* double, and whole */
    CLI_INTEGER,    /* int32_t */
    CLI_PAIR,       /* two doubles: A,B */
    CLI_SPACINGS,   /* two doubles: A, or AxB */
    CLI_SIZE,       /* two whole doubles: A, or AxB */
    CLI_CHOICE,     /* int32_t: the place of a word in `value`, as "a|b", plus `low` */
    CLI_LAYER,      /* int32_t */
    CLI_ATTRIBUTES, /* int32_t: a bit for each word of a list */
    CLI_SETTING     /* goes to the recipe, after `prefix` */
} cli_kind;

typedef struct cli_option {
    const char *name;
    const char *value; /* how the help shows it */
    unsigned commands;
    cli_kind kind;
    const char *help;
    size_t offset; /* in cli_request */
    double low, high;
    const char *prefix;
} cli_option;

/* Ends with a NULL name. */
extern const cli_option cli_options[];

/* Lists the layers' names, after ", " from the second on. */
void cli_list_layers(char *text, size_t size);

#endif
