/* The library's messages mention parameters, and a person at a command line knows them as options. */
#include "options.h"

#include <string.h>

typedef struct renaming {
    unsigned commands;
    bool is_of_a_node; /* so `size` is a key of the recipe, and not the window's */
    char name[64];
} renaming;

static bool stands_for(const cli_option *option, const char *words)
{
    if (option->parameter)
        return strcmp(option->parameter, words) == 0;
    const char *name = option->name;
    while (*name && (*name == '-' ? '_' : *name) == *words)
        name++, words++;
    return !*name && !*words;
}

static const cli_option *option_for(const char *words, unsigned commands)
{
    for (const cli_option *option = cli_options; option->name; option++)
        if (option->commands & commands && option->kind != CLI_HEADING && stands_for(option, words))
            return option;
    return NULL;
}

static const char *name_option(void *user, const char *words)
{
    renaming *r = user;
    const cli_option *option = option_for(words, r->commands);
    if (!option || (r->is_of_a_node && !option->prefix))
        return NULL;
    snprintf(r->name, sizeof r->name, "--%s", option->name);
    return r->name;
}

cli_text cli_word_error(const cli_request *request, const ffl_error *error)
{
    renaming r = {request->command ? request->command->bit : 0, error->node >= 0, ""};
    cli_text worded;
    ffl_message_rename(error->message, name_option, &r, worded.text, sizeof worded.text);
    size_t used = strlen(worded.text);
    if (r.commands == CLI_MAP && !strcmp(error->field, "encoding") && !strchr(error->message, '`'))
        snprintf(worded.text + used, sizeof worded.text - used,
                 " (--encoding is for reading; to write one, give --format)");
    return worded;
}

cli_text cli_word_note(const cli_request *request, const char *note)
{
    /* What info says of a file is advice for the commands that go on to use it. */
    renaming r = {request->command->bit == CLI_INFO ? ~0u : request->command->bit, false, ""};
    ffl_message_parts parts;
    ffl_message_split(note, &parts);
    const cli_option *offered = option_for(parts.field, r.commands);
    cli_text said, worded = {""};
    if (offered && offered->kind == CLI_FLAG &&
        *(const int32_t *)((const char *)request + offered->offset))
        return worded;
    bool is_of_no_use = !offered && option_for(parts.field, ~0u);
    snprintf(said.text, sizeof said.text, "%.*s",
             is_of_no_use ? (int)parts.fact_length : (int)strlen(note), note);
    ffl_message_rename(said.text, name_option, &r, worded.text, sizeof worded.text);
    return worded;
}
