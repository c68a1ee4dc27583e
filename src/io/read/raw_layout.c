/* A length cannot tell byte order, sign, or bytes from floats; but read the wrong way, ground is noise.
 * The usual layout is kept unless another is plainly smoother. */
#include "io/read/raw_layout.h"

#include "io/path.h"

#include <math.h>

enum {
    RUNS = 16,
    RUN_BYTES = 2048,
    FEWEST_BYTES = 128, /* that can show anything */
    MUCH_ROUGHER = 3,
    MOST_WIDENING = 4, /* of a square, for an oblong of its length */
    SMALL_STEP = 128   /* of the 65536 that a 16-bit sample can take */
};

/* Runs of bytes from all through the file. */
typedef struct glance {
    uint8_t runs[RUNS][RUN_BYTES];
    size_t run_bytes;
} glance;

/* Of the steps between neighbours. */
typedef struct texture {
    double steps, spread;
    double wild;    /* the share of samples that are too large or too tiny for heights */
    double carry;   /* the low byte's mean step where the high byte goes up by one */
    int zero_steps; /* small ones across 0 */
    int long_steps; /* over half the range of 16 bits */
} texture;

uint64_t ffl_io_square_side(uint64_t bytes, io_sample sample)
{
    uint64_t size = ffl_io_sample_bytes(sample),
             side = (uint64_t)llround(sqrt((double)bytes / (double)size));
    return side * side * size == bytes ? side : 0;
}

void ffl_io_swap_floats(uint8_t *bytes, size_t count)
{
    for (uint8_t *at = bytes; at < bytes + 4 * count; at += 4)
        memcpy(at, (uint8_t[]){at[3], at[2], at[1], at[0]}, 4);
}

static io_sample usual_sample(const io_input *input)
{
    const char *extension = ffl_io_extension(input->name);
    uint64_t samples = (uint64_t)input->raw_width * (uint64_t)input->raw_height;
    if (input->raw_sample != IO_NO_SAMPLE)
        return input->raw_sample;
    if (ffl_io_is_among(extension, "r32 f32"))
        return IO_F32;
    if (ffl_io_is_among(extension, "r16 r8"))
        return extension[1] == '8' ? IO_U8 : IO_U16LE;
    if (samples)
        return input->bytes == samples                   ? IO_U8
               : input->bytes == samples * sizeof(float) ? IO_F32
                                                         : IO_U16LE;
    return ffl_io_square_side(input->bytes, IO_U8) ? IO_U8
                                                   : IO_U16LE; /* no length is a square of both */
}

static ffl_status take_glance(const io_input *input, glance *seen, ffl_error *error)
{
    seen->run_bytes = input->bytes < RUN_BYTES ? (size_t)input->bytes / 4 * 4 : RUN_BYTES;
    for (uint64_t i = 0; i < RUNS; i++)
        IO_TRY(ffl_io_read_at(input->file, (input->bytes - seen->run_bytes) / 4 * i / (RUNS - 1) * 4,
                              seen->runs[i], seen->run_bytes, error));
    return FFL_OK;
}

static void decode(const uint8_t *run, size_t count, const io_raw_layout *as, float *values)
{
    uint8_t bytes[RUN_BYTES];
    size_t size = ffl_io_sample_bytes(as->sample);
    memcpy(bytes, run, count * size);
    if (as->is_swapped)
        ffl_io_swap_floats(bytes, count);
    ffl_io_decode(as->sample, bytes, size, count, values);
}

/* NaN and the largest floats are left out, since they mark voids. */
static bool is_mark(float value)
{
    return !(fabsf(value) < 3e38f);
}

static texture feel(const glance *seen, io_raw_layout as)
{
    texture found = {0};
    double low = INFINITY, high = -INFINITY, pairs = 0, carries = 0;
    for (int run = 0; run < RUNS; run++) {
        float values[RUN_BYTES];
        size_t count = seen->run_bytes / ffl_io_sample_bytes(as.sample);
        decode(seen->runs[run], count, &as, values);
        for (size_t i = 1; i < count; i++) {
            if (is_mark(values[i - 1]) || is_mark(values[i]))
                continue;
            double a = fminf(values[i - 1], values[i]), b = fmaxf(values[i - 1], values[i]);
            bool is_carry = floor(b / 256) - floor(a / 256) == 1;
            low = fmin(low, a);
            high = fmax(high, b);
            pairs++;
            carries += is_carry;
            found.steps += b - a;
            found.wild += fabsf(values[i]) > 1e9f || (values[i] != 0 && fabsf(values[i]) < 1e-20f);
            found.carry += is_carry ? b - a - 256 : 0;
            found.zero_steps += a < -1 && b >= 0 && b - a < SMALL_STEP; /* -1 is also white */
            found.long_steps += b - a > INT16_MAX;
        }
    }
    found.steps /= fmax(pairs, 1);
    found.wild /= fmax(pairs, 1);
    found.carry /= fmax(carries, 1);
    found.spread = fmax(high - low, 0);
    return found;
}

/* For the span of its values. */
static bool is_much_rougher(const texture *a, const texture *b)
{
    return a->steps * b->spread > MUCH_ROUGHER * b->steps * a->spread;
}

/* Read as unsigned, ground that passes below 0 leaps from black to white. */
static texture feel_words(const glance *seen, io_sample *sample, io_sample with_sign)
{
    texture plain = feel(seen, (io_raw_layout){.sample = *sample}),
            other = feel(seen, (io_raw_layout){.sample = with_sign});
    bool is_signed = other.zero_steps > 0 && other.long_steps == 0;
    *sample = is_signed ? with_sign : *sample;
    return is_signed ? other : plain;
}

static io_sample choose_words(const glance *seen)
{
    enum { PLAIN_CARRY = -32 }; /* 0 by chance, and -255 on the gentlest slope */
    io_sample little = IO_U16LE, big = IO_U16BE;
    texture as_little = feel_words(seen, &little, IO_I16LE), as_big = feel_words(seen, &big, IO_I16BE);
    bool is_big = as_little.steps > MUCH_ROUGHER * as_big.steps &&
                  (is_much_rougher(&as_little, &as_big) || as_big.carry < PLAIN_CARRY);
    return is_big ? big : little;
}

static void choose_sample(const io_input *input, const glance *seen, io_raw_layout *layout)
{
    static const double FEW = 0.001, MANY = 0.1;
    bool is_free = input->raw_sample == IO_NO_SAMPLE;
    bool may_be_floats = is_free && layout->sample == IO_U8 && !input->raw_width &&
                         !ffl_io_is_among(ffl_io_extension(input->name), "r8") &&
                         ffl_io_square_side(input->bytes, IO_F32);
    if (is_free && layout->sample == IO_U16LE)
        layout->sample = choose_words(seen);
    if (!may_be_floats && layout->sample != IO_F32)
        return;
    texture floats = feel(seen, (io_raw_layout){.sample = IO_F32}),
            swapped = feel(seen, (io_raw_layout){.sample = IO_F32, .is_swapped = true});
    bool is_swapped = floats.wild > MANY && swapped.wild < FEW;
    floats = is_swapped ? swapped : floats;
    if (may_be_floats) {
        texture bytes = feel(seen, *layout);
        layout->sample = floats.wild < FEW && is_much_rougher(&bytes, &floats) ? IO_F32 : IO_U8;
    }
    layout->is_swapped = is_swapped && layout->sample == IO_F32;
}

/* How ill rows of this width would fit together. Each sample counts the lesser of its steps to the rows
 * above and below, so a cliff counts for nothing, and nor does a map that repeats itself. */
static ffl_status feel_down(const io_input *input, const io_raw_layout *layout, uint64_t width,
                            double *steps, ffl_error *error)
{
    uint8_t bytes[RUN_BYTES];
    float rows[3][RUN_BYTES / 4];
    uint64_t size = ffl_io_sample_bytes(layout->sample),
             room = layout->width * (layout->width - 3 * MOST_WIDENING);
    size_t count = room < IO_COUNT(rows[0]) ? (size_t)room : IO_COUNT(rows[0]);
    *steps = 0;
    for (uint64_t run = 0; run < RUNS; run++) {
        for (uint64_t j = 0; j < IO_COUNT(rows); j++) {
            IO_TRY(ffl_io_read_at(input->file, ((room - count) * run / (RUNS - 1) + j * width) * size,
                                  bytes, count * size, error));
            decode(bytes, count, layout, rows[j]);
        }
        for (size_t i = 0; i < count; i++)
            if (!is_mark(rows[0][i]) && !is_mark(rows[1][i]) && !is_mark(rows[2][i]))
                *steps += fminf(fabsf(rows[1][i] - rows[0][i]), fabsf(rows[2][i] - rows[1][i]));
    }
    return FFL_OK;
}

/* Many an oblong, such as 1920 x 1080, has the length of a square. At the true width rows fit far
 * better than at widths near it. One of half the square's width fits only twice as well as the square,
 * whose rows are then every second one. */
static ffl_status doubt_square(const io_input *input, const io_raw_layout *layout, ffl_error *error)
{
    unsigned long long side = layout->width, best = side;
    double as_square;
    IO_TRY(feel_down(input, layout, side, &as_square, error));
    double least = as_square;
    for (uint64_t width = (side + 1) / 2; width <= MOST_WIDENING * side; width++) {
        double steps, narrower, wider;
        if (side * side % width)
            continue;
        IO_TRY(feel_down(input, layout, width, &steps, error));
        double share = steps / as_square;
        bool is_better =
            2 * width == side ? share > 0.25 && share < 0.75 : share > 0 && share * MUCH_ROUGHER < 1;
        if (!is_better || steps >= least)
            continue;
        IO_TRY(feel_down(input, layout, width - width / 4, &narrower, error));
        IO_TRY(feel_down(input, layout, width + width / 4, &wider, error));
        if (fmin(narrower, wider) > MUCH_ROUGHER * steps) {
            best = width;
            least = steps;
        }
    }
    if (best != side)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "its length is that of a square of %llu, but its rows fit together better as "
                       "%llux%llu; give `raw_size`",
                       side, best, side * side / best);
    return FFL_OK;
}

ffl_status ffl_io_find_raw_layout(const io_input *input, io_raw_layout *layout, ffl_error *error)
{
    enum { SMALLEST_DOUBTED = 32 };
    *layout = (io_raw_layout){.sample = usual_sample(input)};
    if (input->bytes >= FEWEST_BYTES && !input->has_sidecar) {
        glance seen;
        IO_TRY(take_glance(input, &seen, error));
        choose_sample(input, &seen, layout);
    }
    const char *type = ffl_io_sample_name(layout->sample);
    unsigned long long bytes = input->bytes, side = ffl_io_square_side(bytes, layout->sample);
    unsigned long long width = layout->width = input->raw_width ? (uint64_t)input->raw_width : side;
    unsigned long long height = layout->height = input->raw_width ? (uint64_t)input->raw_height : side;
    unsigned long long needed = width * height * ffl_io_sample_bytes(layout->sample);
    if (!width)
        return IO_FAIL(
            error, FFL_ERROR_FORMAT,
            "its length, %llu bytes, is not that of a square of %s samples; if the file is whole, "
            "give `raw_size`, and `raw_type` if need be",
            bytes, type);
    if (needed != bytes)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "its length is %llu bytes, but a size of %llu x %llu in %s takes %llu; if the "
                       "file is whole, check `raw_size` and `raw_type`",
                       bytes, width, height, type, needed);
    bool is_doubted = !input->raw_width && !input->is_first_version && side >= SMALLEST_DOUBTED;
    return is_doubted ? doubt_square(input, layout, error) : FFL_OK;
}
