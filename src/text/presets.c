#include "farfell/text.h"

#define FFL_EMBEDDED(name, summary, ...) {name, summary, (const char[]){__VA_ARGS__}},

static const ffl_preset PRESETS[] = {
#include "presets.inc"
};

const ffl_preset *ffl_preset_at(size_t index)
{
    return index < sizeof PRESETS / sizeof PRESETS[0] ? &PRESETS[index] : NULL;
}
