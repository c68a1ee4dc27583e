/* Godot's values. Whoever makes a variant owns it, and a function that takes one by value uses it up.
 * All of this may be called from any thread. */
#ifndef GODOT_VARIANT_H
#define GODOT_VARIANT_H

#include "engine.h"

#include <stddef.h>

#define TYPE(name) GDEXTENSION_VARIANT_TYPE_##name

/* As large as in a Godot with 32-bit vectors, the only kind that loads this library. */
typedef struct variant {
    uint64_t opaque[3];
} variant;

#define NIL ((variant){{0}})

/* A String or a StringName. */
typedef struct engine_text {
    void *opaque;
} engine_text;

engine_text name_make(const char *text, size_t length);
void name_free(engine_text name);

/* ---- Making */

variant of_type(GDExtensionVariantType type, const void *value);
variant of_bool(bool value);
variant of_int(int64_t value);
variant of_float(double value);
variant of_text(const char *text);
variant of_vector(double x, double y, double z);
/* An empty Array, Dictionary or the like. */
variant of_empty(GDExtensionVariantType type);
/* A packed array of bytes, 32-bit numbers, vectors or colours. `items` gets its memory, which is NULL
 * if the array is empty or there was no room. */
variant of_packed(GDExtensionVariantType type, size_t count, void *items);
variant of_bytes(const void *bytes, size_t count);
/* A new object of one of the engine's reference-counted classes. */
variant of_class(const char *name);
variant copy_of(const variant *value);
void drop(variant value);

/* ---- Reading */

GDExtensionVariantType type_of(const variant *value);
/* 0 unless it is a bool, an int or a float. */
int64_t to_int(const variant *value);
double to_float(const variant *value);
void to_vector(const variant *value, double vector[3]);
/* UTF-8, for engine.mem_free. `length` may be NULL. */
char *to_text(const variant *value, size_t *length);
/* The memory of a PackedByteArray, which lasts as long as it does. */
const uint8_t *to_bytes(const variant *value, size_t *count);

/* ---- Objects and containers */

variant call(const variant *target, const char *method, int count, variant *arguments);
#define CALL(target, method, ...)                                                                      \
    call(target, method, sizeof(variant[]){__VA_ARGS__} / sizeof(variant), (variant[]){__VA_ARGS__})

size_t size_of(const variant *container);
variant item_at(const variant *array, size_t index);
void push(variant *array, variant item);
/* Nil if the dictionary has no such key. */
variant get(const variant *dictionary, const char *key);
double get_float(const variant *dictionary, const char *key, double otherwise);
void put(variant *dictionary, const char *key, variant value);

#endif
