/* Brush strokes, from the bytes of an edits file to those of the next. */
#include "glue.h"

#include "farfell/edits.h"

#include <string.h>

enum { X, Z, HEIGHT, STRENGTH, PER_DAB };

static ffl_status apply(ffl_edits *edits, ffl_edit edit, const double *dabs, size_t count)
{
    const double least_radius = ffl_edits_get_info(edits)->spacing;
    edit.radius = edit.radius < least_radius ? least_radius : edit.radius;
    for (const double *dab = dabs; dab + PER_DAB <= dabs + count; dab += PER_DAB) {
        edit.x = dab[X], edit.z = dab[Z], edit.height = dab[HEIGHT], edit.strength = dab[STRENGTH];
        TRY(ffl_edits_apply(edits, &edit, &js.error));
    }
    size_t size;
    TRY(ffl_edits_save(edits, NULL, 0, &size, &js.error));
    void *bytes = js_scratch((double)size);
    TRY(bytes ? ffl_edits_save(edits, bytes, size, &size, &js.error) : FFL_ERROR_MEMORY);
    js_begin("edits");
    js_array("bytes", JS_U8, bytes, ffl_edits_get_info(edits)->key ? size : 0);
    return FFL_OK;
}

/* No bytes stand for no edits, both ways. A material with no such name is not painted. */
CALL(brush, const void *bytes, size_t size, const char *kind, const char *material, double radius,
     double core, const double *dabs, size_t count)
{
    ffl_edit edit;
    ffl_edit_init(&edit, sizeof edit);
    edit.radius = radius, edit.core = core, edit.kind = -1;
    const char *name;
    for (int32_t i = 0; (name = ffl_edit_kind_name((ffl_edit_kind)i)); i++)
        edit.kind = strcmp(name, kind) == 0 ? i : edit.kind;
    for (int32_t i = 0; (name = ffl_material_name((ffl_material)i)); i++)
        edit.material = strcmp(name, material) == 0 ? i : edit.material;
    ffl_edits_options options;
    ffl_edits_options_init(&options, sizeof options);
    options.undo_steps = 0; /* the document has the history */
    ffl_edits *edits;
    TRY(size ? ffl_edits_load(js.world, bytes, size, &options, &edits, &js.error)
             : ffl_edits_create(js.world, &options, &edits, &js.error));
    ffl_status status = apply(edits, edit, dabs, count);
    ffl_edits_destroy(edits);
    return status;
}
