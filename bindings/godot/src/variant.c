#include "variant.h"

#include <string.h>

enum { MOST_ARGUMENTS = 8 };

engine_text name_make(const char *text, size_t length)
{
    engine_text name;
    engine.string_name_new_with_utf8_chars_and_len(&name, text, (GDExtensionInt)length);
    return name;
}

void name_free(engine_text name)
{
    engine.variant_get_ptr_destructor(TYPE(STRING_NAME))(&name);
}

variant of_type(GDExtensionVariantType type, const void *value)
{
    variant made;
    engine.get_variant_from_type_constructor(type)(&made, (void *)value);
    return made;
}

variant of_bool(bool value)
{
    return of_type(TYPE(BOOL), &(GDExtensionBool){value});
}

variant of_int(int64_t value)
{
    return of_type(TYPE(INT), &value);
}

variant of_float(double value)
{
    return of_type(TYPE(FLOAT), &value);
}

variant of_text(const char *text)
{
    engine_text string;
    engine.string_new_with_utf8_chars(&string, text);
    variant made = of_type(TYPE(STRING), &string);
    engine.variant_get_ptr_destructor(TYPE(STRING))(&string);
    return made;
}

variant of_vector(double x, double y, double z)
{
    return of_type(TYPE(VECTOR3), (float[]){(float)x, (float)y, (float)z});
}

variant of_empty(GDExtensionVariantType type)
{
    variant made;
    GDExtensionCallError error;
    engine.variant_construct(type, &made, NULL, 0, &error);
    return made;
}

static void *inside(const variant *value)
{
    return engine.variant_get_ptr_internal_getter(type_of(value))((void *)value);
}

static void *first_item(const variant *packed)
{
    switch (type_of(packed)) {
    case TYPE(PACKED_BYTE_ARRAY):
        return engine.packed_byte_array_operator_index(inside(packed), 0);
    case TYPE(PACKED_INT32_ARRAY):
        return engine.packed_int32_array_operator_index(inside(packed), 0);
    case TYPE(PACKED_FLOAT32_ARRAY):
        return engine.packed_float32_array_operator_index(inside(packed), 0);
    case TYPE(PACKED_VECTOR3_ARRAY):
        return engine.packed_vector3_array_operator_index(inside(packed), 0);
    default:
        return engine.packed_color_array_operator_index(inside(packed), 0);
    }
}

variant of_packed(GDExtensionVariantType type, size_t count, void *items)
{
    variant made = of_empty(type);
    drop(CALL(&made, "resize", of_int((int64_t)count)));
    void *first = size_of(&made) > 0 ? first_item(&made) : NULL;
    memcpy(items, &first, sizeof first);
    return made;
}

variant of_bytes(const void *bytes, size_t count)
{
    uint8_t *items;
    variant made = of_packed(TYPE(PACKED_BYTE_ARRAY), count, &items);
    if (items)
        memcpy(items, bytes, count);
    return made;
}

variant of_class(const char *name)
{
    engine_text class_name = name_make(name, strlen(name));
    GDExtensionObjectPtr object = engine.classdb_construct_object2(&class_name);
    name_free(class_name);
    return of_type(TYPE(OBJECT), &object);
}

variant copy_of(const variant *value)
{
    variant made;
    engine.variant_new_copy(&made, value);
    return made;
}

void drop(variant value)
{
    engine.variant_destroy(&value);
}

GDExtensionVariantType type_of(const variant *value)
{
    return engine.variant_get_type(value);
}

int64_t to_int(const variant *value)
{
    return type_of(value) == TYPE(INT)    ? *(const int64_t *)inside(value)
           : type_of(value) == TYPE(BOOL) ? *(const GDExtensionBool *)inside(value)
                                          : 0;
}

double to_float(const variant *value)
{
    return type_of(value) == TYPE(FLOAT) ? *(const double *)inside(value) : (double)to_int(value);
}

void to_vector(const variant *value, double vector[3])
{
    const float *parts = inside(value);
    for (int k = 0; k < 3; k++)
        vector[k] = parts[k];
}

char *to_text(const variant *value, size_t *length)
{
    engine_text string;
    engine.variant_stringify(value, &string);
    GDExtensionInt bytes = engine.string_to_utf8_chars(&string, NULL, 0);
    char *text = engine.mem_alloc((size_t)bytes + 1);
    engine.string_to_utf8_chars(&string, text, bytes);
    text[bytes] = 0;
    engine.variant_get_ptr_destructor(TYPE(STRING))(&string);
    if (length)
        *length = (size_t)bytes;
    return text;
}

const uint8_t *to_bytes(const variant *value, size_t *count)
{
    *count = type_of(value) == TYPE(PACKED_BYTE_ARRAY) ? size_of(value) : 0;
    return *count > 0 ? first_item(value) : NULL;
}

variant call(const variant *target, const char *method, int count, variant *arguments)
{
    GDExtensionConstVariantPtr pointers[MOST_ARGUMENTS];
    for (int i = 0; i < count; i++)
        pointers[i] = &arguments[i];
    engine_text name = name_make(method, strlen(method));
    variant result;
    GDExtensionCallError error;
    engine.variant_call((void *)target, &name, pointers, count, &result, &error);
    name_free(name);
    for (int i = 0; i < count; i++)
        drop(arguments[i]);
    return result;
}

size_t size_of(const variant *container)
{
    variant size = call(container, "size", 0, NULL);
    return (size_t)to_int(&size);
}

variant item_at(const variant *array, size_t index)
{
    variant item;
    GDExtensionBool is_valid, is_outside;
    engine.variant_get_indexed(array, (GDExtensionInt)index, &item, &is_valid, &is_outside);
    return item;
}

void push(variant *array, variant item)
{
    drop(CALL(array, "append", item));
}

variant get(const variant *dictionary, const char *key)
{
    return CALL(dictionary, "get", of_text(key));
}

double get_float(const variant *dictionary, const char *key, double otherwise)
{
    variant value = get(dictionary, key);
    double number = type_of(&value) == TYPE(NIL) ? otherwise : to_float(&value);
    drop(value);
    return number;
}

void put(variant *dictionary, const char *key, variant value)
{
    drop(CALL(dictionary, "set", of_text(key), value));
}
