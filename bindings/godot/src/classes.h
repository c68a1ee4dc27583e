/* Tables that become reference-counted classes in Godot. */
#ifndef GODOT_CLASSES_H
#define GODOT_CLASSES_H

#include "variant.h"

/* `self` is NULL in a static method. The arguments have the types of the signature. */
typedef variant method_body(void *self, const variant *arguments);

typedef struct method {
    /* Such as "static float twice(float number)". A last Dictionary may be left out by the caller. */
    const char *signature;
    method_body *body;
} method;

enum { MOST_METHOD_TABLES = 5 };

typedef struct class_table {
    const char *name;
    size_t size; /* of `self`, which starts as zeros */
    void (*destroy)(void *self);
    const method *methods[MOST_METHOD_TABLES]; /* each ends with an empty row */
} class_table;

void class_register(const class_table *table);
void class_unregister(const class_table *table);

/* The `self` of an object of that class, or NULL if the value is anything else. */
void *instance_of(const class_table *table, const variant *value);

#endif
