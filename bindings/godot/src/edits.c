/* The class FarfellEdits: what a game has dug and painted. One thread may use it at a time. */
#include "world.h"

#include <farfell/edits.h>
#include <string.h>

typedef struct edits_handle {
    ffl_edits *edits;
    ffl_lattice lattice;
    bool has_railway;
} edits_handle;

static void remember(edits_handle *handle, const world_handle *under)
{
    handle->lattice = under->lattice;
    handle->has_railway = under->has_railway;
}

static variant set_world(void *self, const variant *arguments)
{
    edits_handle *handle = self;
    ffl_error error;
    const world_handle *under = world_of(&arguments[0], &error);
    if (!under || (handle->edits ? ffl_edits_set_world(handle->edits, under->world, &error)
                                 : ffl_edits_create(under->world, NULL, &handle->edits, &error)))
        return of_text(error.message);
    remember(handle, under);
    return of_text("");
}

static variant load(void *self, const variant *arguments)
{
    edits_handle *handle = self;
    ffl_error error;
    ffl_edits *loaded;
    size_t size;
    const uint8_t *bytes = to_bytes(&arguments[1], &size);
    const world_handle *under = world_of(&arguments[0], &error);
    if (!under || ffl_edits_load(under->world, bytes ? bytes : (const uint8_t *)"", size, NULL, &loaded,
                                 &error) != FFL_OK)
        return of_text(error.message);
    ffl_edits_destroy(handle->edits);
    handle->edits = loaded;
    remember(handle, under);
    return of_text("");
}

static variant save(void *self, const variant *arguments)
{
    (void)arguments;
    const edits_handle *handle = self;
    ffl_error error;
    size_t size = 0;
    uint8_t *bytes;
    ffl_status status = ffl_edits_save(handle->edits, NULL, 0, &size, &error);
    variant saved = of_packed(TYPE(PACKED_BYTE_ARRAY), size, &bytes);
    if (status != FFL_OK || ffl_edits_save(handle->edits, bytes, size, &size, &error) != FFL_OK) {
        report(error.message);
        drop(call(&saved, "clear", 0, NULL));
    }
    return saved;
}

static const char *kind_name(int index)
{
    return ffl_edit_kind_name((ffl_edit_kind)index);
}

static const char *material_name(int index)
{
    return ffl_material_name((ffl_material)index);
}

/* -1 if no name is the value. */
static int32_t number_of(const variant *value, const char *(*name_of)(int))
{
    char *text = to_text(value, NULL);
    int index = 0;
    while (name_of(index) && strcmp(name_of(index), text) != 0)
        index++;
    engine.mem_free(text);
    return name_of(index) ? index : -1;
}

static variant apply(void *self, const variant *arguments)
{
    const variant *options = &arguments[4];
    variant material = get(options, "material");
    ffl_edit edit;
    ffl_edit_init(&edit, sizeof edit);
    edit.kind = number_of(&arguments[0], kind_name);
    edit.x = to_float(&arguments[1]);
    edit.z = to_float(&arguments[2]);
    edit.radius = to_float(&arguments[3]);
    edit.height = get_float(options, "height", edit.height);
    edit.core = get_float(options, "core", edit.core);
    edit.strength = get_float(options, "strength", edit.strength);
    edit.joins = get_float(options, "joins", 0) != 0;
    edit.material = number_of(&material, material_name);
    bool is_unknown = edit.material < 0 && type_of(&material) != TYPE(NIL);
    drop(material);
    if (edit.kind < 0)
        return of_text("an edit is raise, lower, flatten, smooth, paint or restore");
    if (is_unknown)
        return of_text("`material` is grass, forest, scrub, soil, sand, scree, rock or snow");
    ffl_error error;
    return outcome(ffl_edits_apply(((edits_handle *)self)->edits, &edit, &error), &error);
}

static variant undo(void *self, const variant *arguments)
{
    (void)arguments;
    ffl_edits *edits = ((edits_handle *)self)->edits;
    return of_bool(edits && ffl_edits_undo(edits));
}

static variant redo(void *self, const variant *arguments)
{
    (void)arguments;
    ffl_edits *edits = ((edits_handle *)self)->edits;
    return of_bool(edits && ffl_edits_redo(edits));
}

static variant make_world(void *self, const variant *arguments)
{
    const edits_handle *handle = self;
    world_handle *made = instance_of(&world_class, &arguments[0]);
    if (!made || made->world)
        return of_text("the edited world needs a new FarfellWorld");
    ffl_error error;
    made->lattice = handle->lattice;
    made->has_railway = handle->has_railway;
    return outcome(ffl_edits_make_world(handle->edits, &made->world, &error), &error);
}

static void destroy(void *self)
{
    ffl_edits_destroy(((edits_handle *)self)->edits);
}

static const method methods[] = {
    {"String set_world(FarfellWorld world)", set_world},
    {"String load(FarfellWorld world, PackedByteArray bytes)", load},
    {"PackedByteArray save()", save},
    {"String apply(String kind, float x, float z, float radius, Dictionary options)", apply},
    {"bool undo()", undo},
    {"bool redo()", redo},
    {"String make_world(FarfellWorld made)", make_world},
    {0}};

const class_table edits_class = {"FarfellEdits", sizeof(edits_handle), destroy, {methods}};
