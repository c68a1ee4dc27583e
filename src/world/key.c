#include "world/key.h"

#include "base/hash.h"

#include <string.h>

static bool is_among(const char *name, const char *const *names)
{
    while (names && *names && strcmp(name, *names) != 0)
        names++;
    return names && *names;
}

uint64_t ffl_key_of(const ffl_op *op, const char *const *ignored)
{
    uint64_t key = ffl_hash(ffl_hash_text(op->seed, op->type->info.name), (uint64_t)op->version);
    for (int i = 0; i < op->type->param_count; i++) {
        const ffl_arg *arg = &op->args[i];
        if (is_among(op->type->params[i].name, ignored))
            continue;
        key = arg->op ? ffl_hash(key, arg->op->key) : ffl_hash_double(key, arg->number);
        key = ffl_hash(key, 2 * arg->count + arg->is_set);
        for (size_t n = 0; n < arg->count; n++)
            key = ffl_hash_double(key, arg->list[n]);
    }
    key = op->section ? ffl_hash(key, op->section->key) : key;
    return op->attachment ? ffl_hash(key, op->attachment->key) : key;
}

bool ffl_has_fleeting_key(const ffl_op *op)
{
    for (int i = 0; i < op->type->param_count; i++)
        if (op->args[i].op && op->args[i].op->is_fleeting)
            return true;
    return op->attachment && !op->attachment->raster.heights;
}
