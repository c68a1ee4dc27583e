/* Prints the names and numbers of the libraries' tables that recipes and scripts rely on, for pins.py.
 */
#include "farfell/io.h"

#include <stdio.h>

static void print_param(const char *type, const ffl_param_info *p)
{
    static const char *const KINDS[] = {"number", "integer", "choice", "text",
                                        "list",   "input",   "section"};
    printf("parameter %s.%s: %s", type, p->name, KINDS[p->kind]);
    if (p->kind == FFL_PARAM_LIST)
        printf(" of %d columns", (int)p->columns);
    if (p->optional)
        printf(", optional");
    if (p->required)
        printf(", required");
    else if (p->kind <= FFL_PARAM_CHOICE || p->kind == FFL_PARAM_INPUT)
        printf(", default %.15g", p->initial);
    putchar('\n');
    if (p->kind != FFL_PARAM_CHOICE && p->low < p->high)
        printf("range %s.%s: %.15g to %.15g\n", type, p->name, p->low, p->high);
    for (int i = 0; p->choices && p->choices[i]; i++)
        printf("choice %s.%s=%s: %d\n", type, p->name, p->choices[i], i);
}

int main(void)
{
    const ffl_type_info *type;
    const ffl_param_info *param;
    for (size_t i = 0; (type = ffl_type_at(i)); i++) {
        printf("version %s: %d\n", type->name, (int)type->version);
        for (size_t j = 0; (param = ffl_param_at(type, j)); j++)
            print_param(type->name, param);
    }
    const ffl_layer_info *layer;
    for (int i = 0; (layer = ffl_layer_get_info((ffl_layer)i)); i++)
        printf("layer %s: %d, with %d channels in %d bytes\n", layer->name, i, (int)layer->channels,
               (int)layer->bytes);
    const char *name;
    for (int i = 0; (name = ffl_biome_name((ffl_biome)i)); i++)
        printf("biome %s: %d\n", name, i);
    for (int i = 0; (name = ffl_material_name((ffl_material)i)); i++)
        printf("material %s: %d\n", name, i);
    for (size_t i = 0; ffl_preset_at(i); i++)
        printf("preset %s: present\n", ffl_preset_at(i)->name);
    return 0;
}
