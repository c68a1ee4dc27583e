/* Completion of commands, options, their values and presets, for bash, zsh and fish. */
#include "manual.h"

#include <string.h>

static bool takes_path(const cli_option *row)
{
    return strcmp(row->value, "FILE") == 0 || strcmp(row->value, "DIR") == 0;
}

static bool takes_source(const cli_command *command)
{
    return strstr(command->usage, "SOURCE") != NULL;
}

static void put_presets(FILE *out)
{
    for (size_t i = 0; ffl_preset_at(i); i++)
        fprintf(out, "%s%s", i ? " " : "", ffl_preset_at(i)->name);
}

/* For use between single quotes. Each of `special` gets a backslash. */
static void put_quoted(FILE *out, const char *text, const char *special)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", out);
        else
            fprintf(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

/* ---- bash */

static const char BASH_START[] =
    "# Completion for farfell and farfell-view in bash.\n"
    "_farfell() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local command=${COMP_WORDS[1]} words='' files=0\n"
    "    ((COMP_CWORD > 1)) || command=help\n"
    "    [[ ${COMP_WORDS[0]} != *-view ]] || command=view\n"
    "    [[ $word != = ]] || word=''\n"
    "    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    case \"$command $before $word\" in\n";

static const char BASH_END[] =
    "    esac\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
    "    if ((files)); then\n"
    "        compopt -o filenames 2>/dev/null\n"
    "        mapfile -t -O \"${#COMPREPLY[@]}\" COMPREPLY < <(compgen -f -- \"$word\")\n"
    "    fi\n"
    "}\n"
    "complete -F _farfell farfell farfell-view\n";

static void put_bash_command(FILE *out, const cli_command *command)
{
    EACH_OPTION (row, command) {
        if (!*row->value)
            continue;
        fprintf(out, "    '%s --%s '*", command->name, row->name);
        if (row->letter)
            fprintf(out, " | '%s -%c '*", command->name, row->letter);
        fprintf(out, ") words='%s' files=%d ;;\n", cli_choices(row, " ").text, takes_path(row));
    }
    fprintf(out, "    '%s '*' -'*) words='", command->name);
    EACH_OPTION (row, command)
        fprintf(out, "--%s ", row->name);
    fprintf(out, "' ;;\n    '%s '*) files=1 words='", command->name);
    if (takes_source(command))
        put_presets(out);
    fputs("' ;;\n", out);
}

void write_bash_completion(FILE *out)
{
    fprintf(out, "%s    'help '*) words='--help --version", BASH_START);
    EACH_COMMAND (command)
        fprintf(out, " %s", command->name);
    fputs("' ;;\n", out);
    EACH_COMMAND (command)
        put_bash_command(out, command);
    fputs(BASH_END, out);
}

/* ---- zsh */

static void put_zsh_option(FILE *out, const cli_option *row, const char *word)
{
    fprintf(out, "        '%s%s[", row->adds_up ? "*" : "", word);
    put_quoted(out, row->help, "[]\\");
    fputc(']', out);
    if (*cli_choices(row, " ").text)
        fprintf(out, ":%s:(%s)", row->name, cli_choices(row, " ").text);
    else if (*row->value)
        fprintf(out, ":%s:%s", row->value, takes_path(row) ? "_files" : " ");
    fputs("' \\\n", out);
}

void write_zsh_completion(FILE *out)
{
    fputs("#compdef farfell farfell-view\nlocal -a commands presets=(", out);
    put_presets(out);
    fputs(")\ncommands=(\n", out);
    EACH_COMMAND (command) {
        fprintf(out, "    '%s:", command->name);
        put_quoted(out, command->summary, "");
        fputs("'\n", out);
    }
    fputs(")\nif [[ $service == *-view ]]; then\n    words[1]=view\n"
          "elif ((CURRENT == 2)); then\n    _describe command commands\n    return\n"
          "else\n    shift words\n    ((CURRENT--))\nfi\ncase $words[1] in\n",
          out);
    EACH_COMMAND (command) {
        fprintf(out, "%s)\n    _arguments -S \\\n", command->name);
        EACH_OPTION (row, command) {
            char word[64];
            snprintf(word, sizeof word, "--%s%s", row->name, *row->value ? "=" : "");
            put_zsh_option(out, row, word);
            if (row->letter)
                put_zsh_option(out, row, (char[]){'-', row->letter, '\0'});
        }
        fprintf(out, "        '%s'\n    ;;\n",
                takes_source(command) ? "1:source:{compadd -a presets; _files}" : "1:folder:_files -/");
    }
    fputs("esac\n", out);
}

/* ---- fish */

void write_fish_completion(FILE *out)
{
    EACH_COMMAND (command) {
        char start[128];
        snprintf(start, sizeof start, "complete -c farfell -n '__fish_seen_subcommand_from %.64s'",
                 command->name);
        fprintf(out, "complete -c farfell -n __fish_use_subcommand -f -a %s -d '", command->name);
        put_quoted(out, command->summary, "\\");
        fputs("'\n", out);
        if (takes_source(command)) {
            fprintf(out, "%s -a '", start);
            put_presets(out);
            fputs("'\n", out);
        }
        EACH_OPTION (row, command) {
            fprintf(out, "%s -l %s", start, row->name);
            if (row->letter)
                fprintf(out, " -s %c", row->letter);
            if (*row->value)
                fprintf(out, takes_path(row) ? " -r%s" : " -x -a '%s'", cli_choices(row, " ").text);
            fputs(" -d '", out);
            put_quoted(out, row->help, "\\");
            fputs("'\n", out);
        }
    }
}
