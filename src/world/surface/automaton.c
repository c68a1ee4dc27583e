/* The "automaton" node: a life-like cellular automaton on an endless grid. Each cell starts from a hash
 * of its place, and news travels one cell a step, so any patch can be worked out exactly from a margin
 * as wide as the number of steps. A row of a patch is one 64-bit word. */
#include "base/hash.h"
#include "base/scalar.h"
#include "world/node.h"

enum { CELL_SIZE, FILL, BIRTH, SURVIVAL, STEPS, EDGES, FACTOR, OFFSET, SALT };
enum { MOST_STEPS = 24, WORD = 64, PATCH_ROWS = 192, MOST_BOX_CELLS = 1 << 21 };

static const char *const EDGE_KINDS[] = {"smooth", "square", NULL};

static const ffl_param_info PARAMS[] = {
    [CELL_SIZE] = FFL_NUMBER("cell_size", "m", 8, 1e-2, 1e7, "The width of a cell"),
    [FILL] = FFL_NUMBER("fill", "", 0.48, 0, 1, "The share of cells that start alive"),
    [BIRTH] = FFL_LIST("birth", "", 1, 9, 0, 8, false,
                       "Counts of live neighbours that bring a cell to life; if empty, [5, 6, 7, 8]"),
    [SURVIVAL] = FFL_LIST("survival", "", 1, 9, 0, 8, false,
                          "Counts that keep a cell alive; if empty, [4, 5, 6, 7, 8]"),
    [STEPS] = FFL_INTEGER("steps", 5, 0, MOST_STEPS, "How many times the rule is applied"),
    [EDGES] = FFL_CHOICE("edges", EDGE_KINDS, "Smooth blends between cells; square gives just 0 or 1"),
    [FACTOR] = FFL_NUMBER("factor", "", 1, -FFL_MAX_VALUE, FFL_MAX_VALUE,
                          "Multiplies the result, which is 1 where alive and 0 where dead"),
    [OFFSET] = FFL_NUMBER("offset", "", 0, -FFL_MAX_VALUE, FFL_MAX_VALUE, "Is added after the factor"),
    [SALT] = FFL_SALT,
};

typedef struct automaton {
    uint64_t seed;
    uint64_t threshold;       /* of a hash's top 32 bits */
    unsigned birth, survival; /* a bit for each count of neighbours */
    int steps;
} automaton;

/* Finished cells, a byte each. */
typedef struct box {
    int64_t west, north;
    int width, height;
    uint8_t *cells;
} box;

static ffl_status read_counts(const ffl_op *op, int param, unsigned usual, unsigned *bits,
                              ffl_error *error)
{
    const ffl_arg *arg = &op->args[param];
    *bits = arg->count ? 0 : usual;
    for (size_t i = 0; i < arg->count; i++) {
        if (arg->list[i] != floor(arg->list[i]))
            return FFL_FAIL(error, FFL_ERROR_RECIPE, PARAMS[param].name,
                            "%s holds %g; a count of neighbours is a whole number", PARAMS[param].name,
                            arg->list[i]);
        *bits |= 1u << (int)arg->list[i];
    }
    return FFL_OK;
}

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    automaton *a = op->state;
    a->seed = ffl_hash(ffl_hash_text(op->seed, "automaton"), (uint64_t)op->args[SALT].number);
    a->threshold = (uint64_t)(op->args[FILL].number * 0x1p32);
    a->steps = (int)op->args[STEPS].number;
    float dead = (float)op->args[OFFSET].number, alive = (float)op->args[FACTOR].number + dead;
    op->low = ffl_minf(dead, alive);
    op->high = ffl_maxf(dead, alive);
    FFL_TRY(read_counts(op, BIRTH, 0x1E0, &a->birth, error));
    return read_counts(op, SURVIVAL, 0x1F0, &a->survival, error);
}

/* Counts the neighbours of 64 cells at once, with a word for each binary digit of the count. */
static uint64_t next_row(const automaton *a, uint64_t above, uint64_t row, uint64_t below)
{
    const uint64_t neighbours[] = {above << 1, above,      above >> 1, row << 1,
                                   row >> 1,   below << 1, below,      below >> 1};
    uint64_t digits[4] = {0}, next = 0;
    for (int n = 0; n < 8; n++) {
        uint64_t carry = neighbours[n];
        for (int d = 0; d < 4; d++) {
            digits[d] ^= carry;
            carry &= ~digits[d];
        }
    }
    for (int count = 0; count <= 8; count++) {
        uint64_t cells = (a->birth >> count & 1 ? ~row : 0) | (a->survival >> count & 1 ? row : 0);
        for (int d = 0; d < 4; d++)
            cells &= count >> d & 1 ? digits[d] : ~digits[d];
        next |= cells;
    }
    return next;
}

/* Fills the part of the box from cell (left, top) that one patch can hold. */
static void run_patch(const automaton *a, const box *b, int left, int top)
{
    int margin = a->steps;
    int width = ffl_mini(b->width - left, WORD - 2 * margin),
        height = ffl_mini(b->height - top, PATCH_ROWS);
    int row_count = height + 2 * margin;
    uint64_t rows[PATCH_ROWS + 2 * MOST_STEPS] = {0};
    for (int i = 0; i < width + 2 * margin; i++)
        for (int j = 0; j < row_count; j++) {
            uint64_t dice =
                ffl_hash_cell(a->seed, b->west + left - margin + i, b->north + top - margin + j);
            rows[j] |= (uint64_t)(dice >> 32 < a->threshold) << i;
        }
    for (int step = 1; step <= margin; step++) {
        uint64_t above = rows[step - 1];
        for (int j = step; j < row_count - step; j++) {
            uint64_t row = rows[j];
            rows[j] = next_row(a, above, row, rows[j + 1]);
            above = row;
        }
    }
    for (int j = 0; j < height; j++)
        for (int i = 0; i < width; i++)
            b->cells[(top + j) * b->width + left + i] = rows[j + margin] >> (i + margin) & 1;
}

static void run_box(const automaton *a, const box *b)
{
    for (int top = 0; top < b->height; top += PATCH_ROWS)
        for (int left = 0; left < b->width; left += WORD - 2 * a->steps)
            run_patch(a, b, left, top);
}

/* A quadratic B-spline through three cells; `t` runs across the middle one. */
static float blend(float before, float middle, float after, float t)
{
    return middle + 0.5f * ((before - middle) * (1 - t) * (1 - t) + (after - middle) * t * t);
}

/* `x` and `z` are in cells. The box holds that cell and its neighbours. */
static float value_at(const box *b, double x, double z, bool smooth)
{
    int64_t column = ffl_floor(x), row = ffl_floor(z);
    const uint8_t *cell = b->cells + (row - b->north) * b->width + (column - b->west);
    if (!smooth)
        return *cell;
    float lines[3], t = (float)(x - (double)column);
    for (int j = 0; j < 3; j++) {
        const uint8_t *line = cell + (j - 1) * b->width;
        lines[j] = blend(line[-1], line[0], line[1], t);
    }
    return ffl_clampf(blend(lines[0], lines[1], lines[2], (float)(z - (double)row)), 0, 1);
}

/* Sets the box around the points, or leaves it empty if a patch for each point is less work. */
static box box_around(const ffl_domain *points, double size, int steps)
{
    size_t count = ffl_domain_count(points);
    double west = points->x[0], east = west, north = points->z[0], south = north;
    for (size_t i = 1; i < count; i++) {
        west = ffl_mind(west, points->x[i]);
        east = ffl_maxd(east, points->x[i]);
        north = ffl_mind(north, points->z[i]);
        south = ffl_maxd(south, points->z[i]);
    }
    box b = {.west = ffl_floor(west / size) - 1, .north = ffl_floor(north / size) - 1};
    double width = (double)(ffl_floor(east / size) + 2 - b.west);
    double height = (double)(ffl_floor(south / size) + 2 - b.north), cone = 3 + 2 * steps;
    if (width * height <= ffl_mind(MOST_BOX_CELLS, (double)count * cone * cone)) {
        b.width = (int)width;
        b.height = (int)height;
    }
    return b;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    (void)inputs;
    const automaton *a = op->state;
    double size = op->args[CELL_SIZE].number;
    float factor = (float)op->args[FACTOR].number, offset = (float)op->args[OFFSET].number;
    bool smooth = op->args[EDGES].number == 0;
    ffl_domain points;
    FFL_TRY(ffl_domain_points(job, domain, &points));
    box b = box_around(&points, size, a->steps);
    bool scattered = !b.width;
    if (scattered)
        b.width = b.height = 3;
    b.cells = FFL_SCRATCH(job, uint8_t, b.width * b.height);
    if (!b.cells)
        return FFL_FAIL_MEMORY(job->error);
    if (!scattered)
        run_box(a, &b);
    for (size_t i = 0, count = ffl_domain_count(domain); i < count; i++) {
        double x = points.x[i] / size, z = points.z[i] / size;
        if (scattered) {
            b.west = ffl_floor(x) - 1;
            b.north = ffl_floor(z) - 1;
            run_box(a, &b);
        }
        out[i] = value_at(&b, x, z, smooth) * factor + offset;
    }
    return FFL_OK;
}

const ffl_node_type ffl_automaton_node = {
    .info = {"automaton", "An endless cellular automaton, for cave plans and mazes", 1, false},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(automaton),
    .prepare = prepare,
    .evaluate = evaluate,
};
