/* The "strata" section: a seeded table of rock bands that repeats with height. */
#include "base/hash.h"
#include "base/scalar.h"
#include "base/simd.h"
#include "world/nodes/noise.h"
#include "world/surface/rules.h"

enum { PERIOD, THICKNESS, COLOURS, HARD, STAIN, SHIFT, SHIFT_SCALE, SHIFT_ALONG, SALT };
enum { ROWS = FFL_STRATA_ROWS };

static const char *const AXES[] = {"both", "x", NULL};

static const ffl_param_info PARAMS[] = {
    [PERIOD] = FFL_NUMBER("period", "m", 64, 0.1, 1e5, "The bands repeat after this height"),
    [THICKNESS] = FFL_NUMBER("thickness", "m", 4, 1e-3, 1e5, "The mean thickness of a band"),
    [COLOURS] = FFL_LIST("colours", "sRGB", 3, 32, 0, 255, false,
                         "Rows of red, green and blue that bands choose from; if empty, warm greys"),
    [HARD] =
        FFL_NUMBER("hard", "", 0.3, 0, 1, "The share of bands that a ledges node makes into cliffs"),
    [STAIN] = FFL_NUMBER("stain", "", 0.15, 0, 1, "How much soil and scree take the bands' colours"),
    [SHIFT] = FFL_NUMBER("shift", "m", 4, 0, 1e4, "The most that noise moves the bands up or down"),
    [SHIFT_SCALE] = FFL_NUMBER("shift_scale", "m", 512, 1, 1e8, "The width of that noise's waves"),
    [SHIFT_ALONG] = FFL_CHOICE("shift_along", AXES, "The level axes along which the shift changes"),
    [SALT] = FFL_SALT,
};

static const double USUAL_COLOURS[] = {128, 127, 122, 140, 137, 128, 116, 116, 115,
                                       148, 145, 135, 124, 120, 112, 132, 132, 130};

static float roll(uint64_t *dice)
{
    *dice = ffl_hash(*dice, 0);
    return ffl_hash_unit(*dice);
}

static void lay_bands(const ffl_arg *args, uint64_t dice, uint8_t rows[ROWS][4])
{
    const double *palette = args[COLOURS].count ? args[COLOURS].list : USUAL_COLOURS;
    int choices =
        (int)(args[COLOURS].count ? args[COLOURS].count : sizeof USUAL_COLOURS / sizeof(double)) / 3;
    double mean_rows = ffl_mind(args[THICKNESS].number / args[PERIOD].number, 1) * ROWS;
    /* Hardness is owed, band by band, rather than drawn, so that any seed has its share of ledges. */
    double owed = roll(&dice);
    int choice = (int)(roll(&dice) * (float)choices);
    for (int row = 0; row < ROWS;) {
        float luck = roll(&dice); /* squared: many thin bands and a few thick ones */
        int end = ffl_mini(ROWS, row + ffl_maxi(1, (int)(mean_rows * (0.3 + 2.1 * luck * luck) + 0.5)));
        choice = (choice + 1 + (int)(roll(&dice) * (float)(choices - 1))) % choices;
        owed += args[HARD].number;
        bool hard = owed >= 1;
        owed -= hard;
        for (; row < end; row++) {
            for (int c = 0; c < 3; c++)
                rows[row][c] = (uint8_t)(palette[3 * choice + c] + 0.5);
            rows[row][3] = hard ? 255 : 0;
        }
    }
}

static void blur_bands(ffl_strata_rules *strata)
{
    for (int level = 0; level < FFL_STRATA_LEVELS; level++) {
        int span = 1 << level, first = ROWS - span / 2, packed[ROWS] = {0};
        for (int c = 0; c < 3; c++) {
            int sum = span / 2;
            for (int k = 0; k < span; k++)
                sum += strata->rows[(first + k) % ROWS][c];
            for (int row = 0; row < ROWS; row++) {
                packed[row] |= sum >> level << 8 * c;
                sum += strata->rows[(first + row + span) % ROWS][c] -
                       strata->rows[(first + row) % ROWS][c];
            }
        }
        for (int row = 0; row < ROWS; row++)
            strata->blurred[level][row] = (float)packed[row];
    }
}

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    const ffl_arg *args = op->args;
    ffl_strata_rules *strata = op->state;
    uint64_t seed = ffl_hash(ffl_hash_text(op->seed, "strata"), (uint64_t)args[SALT].number);
    strata->period = args[PERIOD].number;
    strata->stain = (float)args[STAIN].number;
    strata->shifts_along_z = args[SHIFT_ALONG].number == 0;
    lay_bands(args, seed, strata->rows);
    blur_bands(strata);
    return ffl_noise_init(&strata->shift,
                          &(ffl_noise_settings){.seed = seed,
                                                .octaves = 1,
                                                .scale = args[SHIFT_SCALE].number,
                                                .lacunarity = 2,
                                                .factor = args[SHIFT].number},
                          error);
}

ffl_status ffl_strata_shift(ffl_job *job, const ffl_strata_rules *strata, const ffl_domain *domain,
                            float *out)
{
    if (strata->shifts_along_z)
        return ffl_noise_over(job, &strata->shift, domain, out);
    ffl_domain line = *domain;
    size_t width = (size_t)domain->window.width;
    line.window.row = 0;
    line.window.height = 1;
    if (domain->x) {
        double *zeros = FFL_SCRATCH(job, double, ffl_pad_lanes(width));
        if (!zeros)
            return FFL_FAIL_MEMORY(job->error);
        line.z = memset(zeros, 0, ffl_pad_lanes(width) * sizeof *zeros);
    }
    FFL_TRY(ffl_noise_over(job, &strata->shift, &line, out));
    for (int j = 1; j < domain->window.height; j++)
        memcpy(out + j * width, out, width * sizeof *out);
    return FFL_OK;
}

const ffl_node_type ffl_strata_node = {
    .info = {"strata", "Coloured bands of rock that repeat with height", 1, true},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(ffl_strata_rules),
    .prepare = prepare,
};
