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
    SMALL_STEP = 1024 /* of the 65536 that a 16-bit sample can take */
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

/* The last run ends `spare` bytes before the file does; all start `shift` bytes later. */
static ffl_status take_glance(const io_input *input, uint64_t spare, uint64_t shift, glance *seen,
                              ffl_error *error)
{
    uint64_t room = input->bytes - spare;
    seen->run_bytes = room < RUN_BYTES ? (size_t)room / 4 * 4 : RUN_BYTES;
    for (uint64_t i = 0; i < RUNS; i++)
        IO_TRY(ffl_io_read_at(input->file, (room - seen->run_bytes) / 4 * i / (RUNS - 1) * 4 + shift,
                              seen->runs[i], seen->run_bytes, error));
    return FFL_OK;
}

static size_t decode_run(const glance *seen, int run, const io_raw_layout *as, float *values)
{
    uint8_t bytes[RUN_BYTES];
    size_t size = ffl_io_sample_bytes(as->sample), count = seen->run_bytes / size;
    memcpy(bytes, seen->runs[run], seen->run_bytes);
    if (as->is_swapped)
        ffl_io_swap_floats(bytes, count);
    ffl_io_decode(as->sample, bytes, size, count, values);
    return count;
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
        size_t count = decode_run(seen, run, &as, values);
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

/* The mean step from a sample to the one so many later. */
static ffl_status feel_down(const io_input *input, const io_raw_layout *layout, uint64_t width,
                            glance *seen, double *steps, ffl_error *error)
{
    float values[RUNS][RUN_BYTES / 4], later[RUN_BYTES];
    uint64_t size = ffl_io_sample_bytes(layout->sample), spare = 2 * layout->width * size;
    size_t count = 0;
    *steps = 0;
    for (int turn = 0; turn < 2; turn++) {
        IO_TRY(take_glance(input, spare, turn ? width * size : 0, seen, error));
        for (int run = 0; run < RUNS; run++) {
            count = decode_run(seen, run, layout, later);
            count = count < IO_COUNT(values[run]) ? count : IO_COUNT(values[run]);
            if (turn == 0)
                memcpy(values[run], later, count * sizeof *later);
            for (size_t i = 0; turn && i < count; i++)
                *steps +=
                    is_mark(later[i]) || is_mark(values[run][i]) ? 0 : fabsf(later[i] - values[run][i]);
        }
    }
    return FFL_OK;
}

/* A map four times as wide as it is tall has the length of a square. */
static ffl_status doubt_square(const io_input *input, const io_raw_layout *layout, glance *seen,
                               ffl_error *error)
{
    unsigned long long side = layout->width;
    double as_square, as_wide;
    IO_TRY(feel_down(input, layout, side, seen, &as_square, error));
    IO_TRY(feel_down(input, layout, 2 * side, seen, &as_wide, error));
    if (as_wide > 0 && as_square > MUCH_ROUGHER * as_wide)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "its length is that of a square of %llu, but its rows fit together better as "
                       "%llux%llu; give `raw_size`",
                       side, 2 * side, side / 2);
    return FFL_OK;
}

ffl_status ffl_io_find_raw_layout(const io_input *input, io_raw_layout *layout, ffl_error *error)
{
    enum { SMALLEST_DOUBTED = 32 };
    *layout = (io_raw_layout){.sample = usual_sample(input)};
    glance seen;
    if (input->bytes >= FEWEST_BYTES && !input->has_sidecar) {
        IO_TRY(take_glance(input, 0, 0, &seen, error));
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
    bool is_doubted =
        !input->raw_width && !input->is_first_version && side % 2 == 0 && side >= SMALLEST_DOUBTED;
    return is_doubted ? doubt_square(input, layout, &seen, error) : FFL_OK;
}
