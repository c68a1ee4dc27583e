/* Prints docs/nodes.md from the node table. */
#include "farfell/features.h"

#include <stdio.h>

static void print_default(const ffl_param_info *param)
{
    if (param->required)
        printf("required");
    else if (param->optional)
        printf("unset");
    else
        printf("%.9g", param->initial);
}

static void print_values(const ffl_param_info *param)
{
    const char *gap = *param->unit ? " " : "";
    switch (param->kind) {
    case FFL_PARAM_NUMBER:
    case FFL_PARAM_INTEGER:
        print_default(param);
        printf(" | %s%.9g to %.9g%s%s", param->kind == FFL_PARAM_INTEGER ? "whole, " : "", param->low,
               param->high, gap, param->unit);
        break;
    case FFL_PARAM_CHOICE:
        printf("`%s` | ", param->choices[(int)param->initial]);
        for (int i = 0; param->choices[i]; i++)
            printf("%s`%s`", i ? ", " : "", param->choices[i]);
        break;
    case FFL_PARAM_TEXT:
        printf("%s| text", param->required ? "required " : "");
        break;
    case FFL_PARAM_LIST:
        printf("%s| ", param->required ? "required " : "");
        if (param->columns > 1 && param->max_rows > 1)
            printf("up to %d rows of %d numbers", (int)param->max_rows, (int)param->columns);
        else
            printf("a list of %s%d", param->max_rows > 1 ? "up to " : "",
                   (int)(param->columns * param->max_rows));
        printf("%s%s", *param->unit ? ", in " : "", param->unit);
        break;
    case FFL_PARAM_INPUT:
        print_default(param);
        printf(" | a node or a number%s%s", *param->unit ? ", in " : "", param->unit);
        break;
    case FFL_PARAM_SECTION:
        printf("| [a section](#%s)", param->name);
    }
}

int main(void)
{
    puts("# Nodes\n\n"
         "<!-- Generated from the node table: cmake --build build/check --target renew_nodes_page "
         "-->\n\n"
         "Every type of node in a [recipe](recipes.md). `world` is the recipe's top level. Any node "
         "may also have a\n"
         "`name` and a `version`. A key whose default is \"unset\" has no value until you give it "
         "one.\n\n"
         "| Type | What it is |\n|---|---|");
    const ffl_type_info *type;
    for (size_t i = 0; (type = ffl_type_at(i)); i++)
        printf("| [%s](#%s) | %s |\n", type->name, type->name, type->help);
    for (size_t i = 0; (type = ffl_type_at(i)); i++) {
        printf("\n## %s\n\n%s.", type->name, type->help);
        if (ffl_type_is_feature(type))
            printf(" A [feature](features.md).");
        else if (type->section && i)
            printf(" A section: it has no `type` line.");
        if (type->version > 1)
            printf(" Its newest version is %d.", (int)type->version);
        const ffl_param_info *param;
        for (size_t k = 0; (param = ffl_param_at(type, k)); k++) {
            printf("%s\n| `%s` | ",
                   k ? "" : "\n\n| Key | Default | Takes | Meaning |\n|---|---|---|---|", param->name);
            print_values(param);
            printf(" | %s |", param->help);
        }
        putchar('\n');
    }
    return 0;
}
