#include "classes.h"

#include <stdalign.h>
#include <string.h>

enum { MOST_ARGUMENTS = 8, MOST_METHODS = 64 };
enum { USAGE_DEFAULT = 6, USAGE_NIL_IS_VARIANT = 1 << 17 };

typedef struct instance {
    const class_table *table;
    alignas(16) char self[];
} instance;

/* Place 0 is the result's. */
typedef struct binding {
    method_body *body;
    GDExtensionVariantType types[1 + MOST_ARGUMENTS];
    int count;
    bool has_result;
} binding;

static binding bindings[MOST_METHODS];
static size_t binding_count;
static const GDExtensionInstanceBindingCallbacks no_callbacks;

static const struct {
    const char *name;
    GDExtensionVariantType type;
} TYPE_NAMES[] = {{"void", TYPE(NIL)},
                  {"Variant", TYPE(NIL)},
                  {"bool", TYPE(BOOL)},
                  {"int", TYPE(INT)},
                  {"float", TYPE(FLOAT)},
                  {"String", TYPE(STRING)},
                  {"Vector3", TYPE(VECTOR3)},
                  {"Array", TYPE(ARRAY)},
                  {"Dictionary", TYPE(DICTIONARY)},
                  {"PackedByteArray", TYPE(PACKED_BYTE_ARRAY)}};

static void *self_of(GDExtensionClassInstancePtr object)
{
    return object ? ((instance *)object)->self : NULL;
}

void *instance_of(const class_table *table, const variant *value)
{
    GDExtensionObjectPtr object = NULL;
    if (type_of(value) == TYPE(OBJECT))
        engine.get_variant_to_type_constructor(TYPE(OBJECT))(&object, (void *)value);
    instance *found = object ? engine.object_get_instance_binding(object, engine.library, NULL) : NULL;
    return found && found->table == table ? found->self : NULL;
}

/* ---- Calls */

static variant run(const binding *b, GDExtensionClassInstancePtr object, variant *arguments)
{
    variant result = b->body(self_of(object), arguments);
    for (int i = 0; i < b->count; i++)
        drop(arguments[i]);
    return result;
}

static bool may_omit_last(const binding *b)
{
    return b->count > 0 && b->types[b->count] == TYPE(DICTIONARY);
}

/* From untyped script, so anything may have been passed. */
static void call_checked(void *user, GDExtensionClassInstancePtr object,
                         const GDExtensionConstVariantPtr *given, GDExtensionInt count,
                         GDExtensionVariantPtr result, GDExtensionCallError *error)
{
    const binding *b = user;
    if (count > b->count || count < b->count - may_omit_last(b)) {
        *error = (GDExtensionCallError){count > b->count ? GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS
                                                         : GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS,
                                        0, b->count};
        return;
    }
    for (int i = 0; i < count; i++)
        if (!engine.variant_can_convert_strict(type_of(given[i]), b->types[1 + i])) {
            *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i,
                                            (int32_t)b->types[1 + i]};
            return;
        }
    variant arguments[MOST_ARGUMENTS];
    for (int i = 0; i < b->count; i++) {
        GDExtensionCallError ignored;
        if (i < count && (b->types[1 + i] == type_of(given[i]) || b->types[1 + i] == TYPE(OBJECT)))
            arguments[i] = copy_of(given[i]);
        else
            engine.variant_construct(b->types[1 + i], &arguments[i], given + i, i < count, &ignored);
    }
    *(variant *)result = run(b, object, arguments);
}

/* From typed script, which passes bare values. */
static void call_typed(void *user, GDExtensionClassInstancePtr object,
                       const GDExtensionConstTypePtr *given, GDExtensionTypePtr result)
{
    const binding *b = user;
    variant arguments[MOST_ARGUMENTS];
    for (int i = 0; i < b->count; i++)
        arguments[i] = given[i] ? of_type(b->types[1 + i], given[i]) : NIL;
    variant value = run(b, object, arguments);
    if (b->has_result && b->types[0] == TYPE(NIL)) {
        engine.variant_destroy(result);
        *(variant *)result = copy_of(&value);
    } else if (b->has_result) {
        GDExtensionPtrDestructor destroy = engine.variant_get_ptr_destructor(b->types[0]);
        if (destroy)
            destroy(result);
        engine.get_variant_to_type_constructor(b->types[0])(result, &value);
    }
    drop(value);
}

/* ---- Registering */

static const char *next_word(const char **text, size_t *length)
{
    const char *word = *text + strspn(*text, " (),");
    *length = strcspn(word, " (),");
    *text = word + *length;
    return word;
}

static GDExtensionVariantType type_named(const char *word, size_t length)
{
    for (size_t i = 0; i < sizeof TYPE_NAMES / sizeof *TYPE_NAMES; i++)
        if (strlen(TYPE_NAMES[i].name) == length && memcmp(TYPE_NAMES[i].name, word, length) == 0)
            return TYPE_NAMES[i].type;
    return TYPE(OBJECT);
}

static void register_method(const engine_text *class_name, const method *m)
{
    static const char STATIC[] = "static ";
    bool is_static = strncmp(m->signature, STATIC, strlen(STATIC)) == 0;
    const char *text = m->signature + (is_static ? strlen(STATIC) : 0);
    binding *b = &bindings[binding_count++];
    *b = (binding){.body = m->body, .count = -1, .has_result = strncmp(text, "void ", 5) != 0};

    engine_text names[1 + MOST_ARGUMENTS] = {0}, classes[1 + MOST_ARGUMENTS] = {0}, no_hint = {0};
    GDExtensionPropertyInfo infos[1 + MOST_ARGUMENTS];
    GDExtensionClassMethodArgumentMetadata widths[1 + MOST_ARGUMENTS] = {0};
    size_t length;
    for (const char *word; word = next_word(&text, &length), length > 0;) {
        int i = ++b->count;
        b->types[i] = type_named(word, length);
        classes[i] = name_make(word, b->types[i] == TYPE(OBJECT) ? length : 0);
        word = next_word(&text, &length);
        names[i] = name_make(word, length);
        infos[i] = (GDExtensionPropertyInfo){
            b->types[i], &names[i],
            &classes[i], 0,
            &no_hint,    USAGE_DEFAULT | (b->types[i] == TYPE(NIL) ? USAGE_NIL_IS_VARIANT : 0)};
        widths[i] = b->types[i] == TYPE(INT)     ? GDEXTENSION_METHOD_ARGUMENT_METADATA_INT_IS_INT64
                    : b->types[i] == TYPE(FLOAT) ? GDEXTENSION_METHOD_ARGUMENT_METADATA_REAL_IS_DOUBLE
                                                 : GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE;
    }
    variant no_options = of_empty(TYPE(DICTIONARY));
    engine.classdb_register_extension_class_method(
        engine.library, class_name,
        &(GDExtensionClassMethodInfo){.name = &names[0],
                                      .method_userdata = b,
                                      .call_func = call_checked,
                                      .ptrcall_func = call_typed,
                                      .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL |
                                                      (is_static ? GDEXTENSION_METHOD_FLAG_STATIC : 0),
                                      .has_return_value = b->has_result,
                                      .return_value_info = infos,
                                      .return_value_metadata = widths[0],
                                      .argument_count = (uint32_t)b->count,
                                      .arguments_info = infos + 1,
                                      .arguments_metadata = widths + 1,
                                      .default_argument_count = may_omit_last(b),
                                      .default_arguments = (GDExtensionVariantPtr[]){&no_options}});
    drop(no_options);
    for (int i = 0; i <= b->count; i++) {
        name_free(names[i]);
        name_free(classes[i]);
    }
}

/* RefCounted has nothing to do on being told that it is initialised, so it is not told. */
static GDExtensionObjectPtr create(void *user, GDExtensionBool notify)
{
    (void)notify;
    const class_table *table = user;
    instance *made = engine.mem_alloc(sizeof *made + table->size);
    memset(made, 0, sizeof *made + table->size);
    made->table = table;
    engine_text base = name_make("RefCounted", strlen("RefCounted"));
    engine_text name = name_make(table->name, strlen(table->name));
    GDExtensionObjectPtr object = engine.classdb_construct_object2(&base);
    engine.object_set_instance(object, &name, made);
    engine.object_set_instance_binding(object, engine.library, made, &no_callbacks);
    name_free(base);
    name_free(name);
    return object;
}

static void destroy(void *user, GDExtensionClassInstancePtr object)
{
    ((const class_table *)user)->destroy(self_of(object));
    engine.mem_free(object);
}

void class_register(const class_table *table)
{
    engine_text base = name_make("RefCounted", strlen("RefCounted"));
    engine_text name = name_make(table->name, strlen(table->name));
    engine.classdb_register_extension_class4(
        engine.library, &name, &base,
        &(GDExtensionClassCreationInfo4){.is_exposed = true,
                                         .create_instance_func = create,
                                         .free_instance_func = destroy,
                                         .class_userdata = (void *)table});
    for (int i = 0; i < MOST_METHOD_TABLES && table->methods[i]; i++)
        for (const method *m = table->methods[i]; m->body; m++)
            register_method(&name, m);
    name_free(base);
    name_free(name);
}

void class_unregister(const class_table *table)
{
    engine_text name = name_make(table->name, strlen(table->name));
    engine.classdb_unregister_extension_class(engine.library, &name);
    name_free(name);
    binding_count = 0; /* all classes go together */
}
