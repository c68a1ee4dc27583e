#include "farfell/io.h"

#define FFL_EMBEDDED(name, summary, ...) {name, summary, (const char[]){__VA_ARGS__}},

static const ffl_preset presets[] = {
#include "presets.inc"
};

const ffl_preset *ffl_preset_at(size_t index)
{
    return index < sizeof presets / sizeof presets[0] ? &presets[index] : NULL;
}
