/* What the WebAssembly module gives to JavaScript. Each worker has its own copy, with one world in it.
 * Calls take plain numbers and return a status. Results go out as named fields, so that JavaScript
 * needs to know the layout of no struct. */
#ifndef BINDINGS_JS_GLUE_H
#define BINDINGS_JS_GLUE_H

#include "farfell/farfell.h"

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name)))
#define IMPORT(name) __attribute__((import_module("farfell"), import_name(#name)))
#else
#define EXPORT(name)
#define IMPORT(name)
#endif

/* Declares and begins an exported function. */
#define CALL(name, ...)                                                                                \
    EXPORT(name) ffl_status js_##name(__VA_ARGS__);                                                    \
    ffl_status js_##name(__VA_ARGS__)

#define TRY(call)                                                                                      \
    do {                                                                                               \
        const ffl_status tried = (call);                                                               \
        if (tried != FFL_OK)                                                                           \
            return tried;                                                                              \
    } while (0)

/* As KINDS in engine.ts. */
typedef enum js_kind { JS_F32, JS_U8, JS_U16, JS_U32, JS_F64 } js_kind;

/* These add a field to the result's last record, which `begin` starts. An array is copied. */
IMPORT(begin) void js_begin(const char *list);
IMPORT(number) void js_number(const char *name, double value);
IMPORT(text) void js_text(const char *name, const char *text);
IMPORT(array) void js_array(const char *name, js_kind kind, const void *values, size_t count);
/* The values from `first` on, of an array of `total`. */
IMPORT(part)
void js_part(const char *name, js_kind kind, const void *values, size_t count, size_t first,
             size_t total);
IMPORT(report) bool js_report(void *user, double done);

typedef struct js_state {
    ffl_context *context;
    ffl_recipe *recipe;
    ffl_world *world;
    ffl_window window;
    ffl_monitor monitor;
    ffl_error error;
} js_state;

extern js_state js;

/* Lasts until the next call. After NULL the error is set. */
void *js_scratch(double bytes);

#endif
