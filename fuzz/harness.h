/* What the fuzz targets share. A target runs in an empty folder with a context of one thread, and
 * fails as a test does. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "support/files.h"

/* What is left of the fuzzer's bytes. Past their end, every choice is the first or lowest. */
typedef struct input {
    const uint8_t *at;
    size_t left;
} input;

/* Each target defines this. */
void try_input(ffl_context *context, input bytes);

/* libFuzzer's way in, which replay.c takes too. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Stretches the time that hurried() allows, for a replay, which must get as far as the finding did. */
extern double patience;

uint64_t take_bits(input *bytes, int count);
int take_int(input *bytes, int low, int high);
double take_real(input *bytes, double low, double high);
/* Any double at all, NaN too. */
double take_double(input *bytes);
/* Up to the next `end`, which is dropped. Free it with free. */
char *take_text(input *bytes, char end);

/* A monitor that cancels after this much processor time from now. */
const ffl_monitor *hurried(double seconds);

/* True for FFL_OK. A failure must be described in one line of printable text. */
bool succeeded(ffl_status status, const ffl_error *error);

/* Samples a few layers, whose values must lie in their stated ranges. Returns a hash of the heights, or
 * 0 if that was refused or took over `seconds`. */
uint64_t survey(const ffl_world *world, ffl_window window, double seconds);

#endif
