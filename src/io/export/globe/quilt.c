#include "io/export/globe/quilt.h"

#include "io/export/globe/earth.h"
#include "io/export/simplify.h"

#include <string.h>

enum {
    CELLS = 128, /* on the side of a patch */
    STRIDE = 16, /* cells between the nodes of a patch, whose places are solved for */
    NODES = CELLS / STRIDE + 1,
    SIDE = CELLS + 1,
    APRON = 2,
    WIDE = SIDE + 2 * APRON,
    KEPT = 16 /* patches each way: a block of the usual tiles, and some of those beside it */
};
enum { U, V, LIFT, NODE_CHANNELS };

static const double WIDEST_CELL_M = 2000;
static const double MOST_BEND = 0.3; /* the share by which the lattice may differ from its middle's */

/* ---- Between degrees and the lattice */

/* The globe's chart over the ground and a little more. Beyond that there is only sea level, so any map
 * that runs on without a gap will do, and this one is linear. */
typedef struct frame {
    const io_chart *chart;
    double spacing[2], middle[2];
    double cells[2][2], degrees[2][2]; /* at the middle: cells for a degree, and the inverse */
} frame;

static void read_cells(const frame *own, const double *degrees, double *cells)
{
    double values[IO_WORLD_CHANNELS];
    ffl_io_chart_read(own->chart, degrees[0], degrees[1], values);
    cells[0] = values[IO_WORLD_X] / own->spacing[0];
    cells[1] = values[IO_WORLD_Z] / own->spacing[1];
}

static void differentiate(const frame *own, const double *degrees, double cells[2][2])
{
    double here[2], ahead[2];
    read_cells(own, degrees, here);
    for (int axis = 0; axis < 2; axis++) {
        double step = (own->chart->high[axis] - own->chart->low[axis]) / 256,
               moved[] = {degrees[0], degrees[1]};
        moved[axis] += step;
        read_cells(own, moved, ahead);
        for (int k = 0; k < 2; k++)
            cells[k][axis] = (ahead[k] - here[k]) / step;
    }
}

/* False if the lattice is a mirror image of the ground. */
static bool open_frame(const io_export *job, frame *own)
{
    const io_chart *chart = &job->globe->to_world;
    *own =
        (frame){chart, .spacing = {job->first_tile.spacing_x, job->first_tile.spacing_z},
                .middle = {(chart->low[0] + chart->high[0]) / 2, (chart->low[1] + chart->high[1]) / 2}};
    differentiate(own, own->middle, own->cells);
    double area = own->cells[0][0] * own->cells[1][1] - own->cells[0][1] * own->cells[1][0];
    for (int k = 0; k < 2; k++) {
        own->degrees[k][k] = own->cells[1 - k][1 - k] / area;
        own->degrees[k][1 - k] = -own->cells[k][1 - k] / area;
    }
    return area < 0;
}

static void hold_near(const frame *own, const double *degrees, double cells, double *held)
{
    for (int k = 0; k < 2; k++) {
        double slack = cells * (fabs(own->degrees[k][0]) + fabs(own->degrees[k][1]));
        held[k] = fmin(fmax(degrees[k], own->chart->low[k] - slack), own->chart->high[k] + slack);
    }
}

static void to_cells(const frame *own, const double *degrees, double *cells)
{
    double held[2];
    hold_near(own, degrees, STRIDE + APRON, held);
    read_cells(own, held, cells);
    for (int k = 0; k < 2; k++)
        cells[k] +=
            own->cells[k][0] * (degrees[0] - held[0]) + own->cells[k][1] * (degrees[1] - held[1]);
}

/* By the chord method, which MOST_BEND makes converge. */
static void to_degrees(const frame *own, double column, double row, double *degrees)
{
    memcpy(degrees, own->middle, sizeof own->middle);
    double cells[2], missed = INFINITY;
    for (int turn = 0; turn < 64 && missed > 1e-4; turn++) {
        to_cells(own, degrees, cells);
        for (int k = 0; k < 2; k++)
            degrees[k] +=
                own->degrees[k][0] * (column - cells[0]) + own->degrees[k][1] * (row - cells[1]);
        missed = fabs(column - cells[0]) + fabs(row - cells[1]);
    }
}

bool ffl_io_can_quilt(const io_export *job)
{
    frame own;
    if (!open_frame(job, &own) || fmax(own.spacing[0], own.spacing[1]) > WIDEST_CELL_M ||
        own.chart->high[0] - own.chart->low[0] > 180)
        return false;
    for (int k = 0; k < 4; k++) {
        double degrees[2], cells[2][2], bend = 0;
        hold_near(&own, (const double[]){k % 2 ? INFINITY : -INFINITY, k / 2 ? INFINITY : -INFINITY},
                  STRIDE + APRON, degrees);
        differentiate(&own, degrees, cells);
        for (int j = 0; j < 2; j++)
            for (int i = 0; i < 2; i++)
                bend = hypot(bend, cells[j][0] * own.degrees[0][i] + cells[j][1] * own.degrees[1][i] -
                                       (i == j));
        if (!(bend < MOST_BEND && fabs(degrees[1]) < 90))
            return false;
    }
    return true;
}

/* ---- A patch */

typedef struct patch {
    int64_t column, row; /* in patches */
    double nodes[NODES][NODES][NODE_CHANNELS];
    int64_t first[2], last[2]; /* the tiles that it meets, along U and V */
    int64_t unmet;             /* the tiles that it is still to be cut for */
    io_tin mesh;               /* empty until a tile meets it */
} patch;

struct io_quilt {
    io_tile *block;
    frame frame;
    double steps; /* in a degree */
    patch *patches[KEPT * KEPT];
    float heights[WIDE * WIDE], field[SIDE * SIDE];
    uint8_t outside[WIDE * WIDE];
    uint32_t rim[IO_RIM_CODES];
};

static void find_nodes(const io_quilt *quilt, patch *own)
{
    double low[] = {INFINITY, INFINITY}, high[] = {-INFINITY, -INFINITY};
    for (int j = 0; j < NODES; j++)
        for (int i = 0; i < NODES; i++) {
            double *node = own->nodes[j][i], degrees[2], held[2], values[IO_WORLD_CHANNELS];
            to_degrees(&quilt->frame, (double)(own->column * CELLS + (int64_t)i * STRIDE),
                       (double)(own->row * CELLS + (int64_t)j * STRIDE), degrees);
            hold_near(&quilt->frame, degrees, APRON, held);
            ffl_io_chart_read(quilt->frame.chart, held[0], held[1], values);
            node[LIFT] = values[IO_LIFT];
            for (int k = U; k <= V; k++) {
                node[k] = (degrees[k] + (k == U ? 180 : 90)) * quilt->steps;
                low[k] = fmin(low[k], node[k]);
                high[k] = fmax(high[k], node[k]);
            }
        }
    own->unmet = 1;
    for (int k = U; k <= V; k++) {
        own->first[k] = (int64_t)floor((low[k] - 1) / IO_TOP_CODE);
        own->last[k] = (int64_t)floor((high[k] + 1) / IO_TOP_CODE);
        own->unmet *= own->last[k] - own->first[k] + 1;
    }
}

/* Also gives the change for a cell across and down. On a side, only that side's nodes count. */
static inline double read_nodes(const patch *own, int32_t i, int32_t j, int channel, double *changes)
{
    int32_t x = (i - (i == CELLS)) / STRIDE, y = (j - (j == CELLS)) / STRIDE;
    double s = (double)(i - x * STRIDE) / STRIDE, t = (double)(j - y * STRIDE) / STRIDE, ends[2];
    for (int k = 0; k < 2; k++)
        ends[k] = own->nodes[y][x + k][channel] * (1 - t) + own->nodes[y + 1][x + k][channel] * t;
    changes[0] = (ends[1] - ends[0]) / STRIDE;
    changes[1] = (own->nodes[y + 1][x][channel] - own->nodes[y][x][channel]) / STRIDE;
    return ends[0] * (1 - s) + ends[1] * s;
}

/* The ground goes on for a cell past its last samples, so that none of them is at the top of the cliff
 * down to sea level. */
static void widen_ground(uint8_t *outside)
{
    uint8_t rows[WIDE * WIDE] = {0};
    for (int32_t at = 1; at < WIDE * WIDE - 1; at++)
        rows[at] = outside[at - 1] & outside[at] & outside[at + 1];
    for (int32_t at = WIDE; at < WIDE * WIDE - WIDE; at++)
        outside[at] = rows[at - WIDE] & rows[at] & rows[at + WIDE];
}

/* The mesher sees the Earth's bulge in the heights, so level ground gets the triangles to follow it. */
static ffl_status sample_patch(io_quilt *quilt, const patch *own)
{
    const io_tile *block = quilt->block;
    const double *spacing = quilt->frame.spacing;
    ffl_window window = {
        own->column * CELLS - APRON, own->row * CELLS - APRON, .width = WIDE, .height = WIDE,
        .spacing_x = spacing[0],     .spacing_z = spacing[1]};
    IO_TRY(ffl_io_footprint_mark(&block->job->footprint, &window, quilt->outside, block->monitor,
                                 block->error));
    if (memchr(quilt->outside, 0, sizeof quilt->outside))
        IO_TRY(ffl_world_sample(block->job->world, &window,
                                &(ffl_target){.layer = FFL_LAYER_HEIGHT, .data = quilt->heights}, 1,
                                block->monitor, block->error));
    widen_ground(quilt->outside);
    for (int32_t at = 0; at < WIDE * WIDE; at++)
        quilt->heights[at] = quilt->outside[at] ? 0 : quilt->heights[at];
    double raised[NODES][SIDE], changes[2];
    for (int32_t k = 0; k < NODES * SIDE; k++)
        raised[k / SIDE][k % SIDE] = read_nodes(own, k % SIDE, k / SIDE * STRIDE, LIFT, changes);
    float across[SIDE];
    for (int32_t i = 0; i < SIDE; i++)
        across[i] = (float)io_bulge(i, CELLS, spacing[0]);
    for (int32_t j = 0; j < SIDE; j++) {
        int32_t y = (j - (j == CELLS)) / STRIDE;
        double t = (double)(j - y * STRIDE) / STRIDE;
        float down = (float)io_bulge(j, CELLS, spacing[1]);
        for (int32_t i = 0; i < SIDE; i++)
            quilt->field[j * SIDE + i] = quilt->heights[(j + APRON) * WIDE + i + APRON] + across[i] +
                                         down + (float)(raised[y][i] * (1 - t) + raised[y + 1][i] * t);
    }
    return FFL_OK;
}

static io_spot place_sample(const io_quilt *quilt, const patch *own, int32_t i, int32_t j)
{
    int32_t at = (j + APRON) * WIDE + i + APRON;
    double u[2], v[2], lift[2], across = io_rise(quilt->heights, quilt->outside, at, 1),
                                down = io_rise(quilt->heights, quilt->outside, at, WIDE);
    io_spot spot = {.u = llround(read_nodes(own, i, j, U, u)),
                    .v = llround(read_nodes(own, i, j, V, v)),
                    .height = (float)(quilt->heights[at] + read_nodes(own, i, j, LIFT, lift))};
    double per_area = 1 / (u[0] * v[1] - u[1] * v[0]);
    spot.rise_u = (float)((across * v[1] - down * v[0]) * per_area);
    spot.rise_v = (float)((down * u[0] - across * u[1]) * per_area);
    return spot;
}

static ffl_status mesh_patch(io_quilt *quilt, patch *own)
{
    IO_TRY(sample_patch(quilt, own));
    const io_field field = {quilt->field, .width = SIDE, .height = SIDE,
                            .spacing_x = quilt->frame.spacing[0], .spacing_z = quilt->frame.spacing[1]};
    io_shape shape = {0};
    ffl_status status = ffl_io_simplify(quilt->block, &field, quilt->block->job->options.max_error,
                                        &shape, &(double){0});
    io_spot *spots = status == FFL_OK ? malloc(shape.vertex_count * sizeof *spots) : NULL;
    for (size_t k = 0; spots && k < shape.vertex_count; k++)
        spots[k] = place_sample(quilt, own, (int32_t)shape.vertices[k].i, (int32_t)shape.vertices[k].j);
    own->mesh = (io_tin){spots, shape.indices, shape.vertex_count, shape.index_count};
    free(shape.vertices);
    return status == FFL_OK && !spots ? IO_FAIL_MEMORY(quilt->block->error) : status;
}

static void drop_mesh(patch *own)
{
    free(own->mesh.spots);
    free(own->mesh.indices);
    own->mesh = (io_tin){0};
}

static void free_patch(patch *own)
{
    if (own)
        drop_mesh(own);
    free(own);
}

static bool meets(const patch *own, int axis, int64_t start)
{
    return start / IO_TOP_CODE >= own->first[axis] && start / IO_TOP_CODE <= own->last[axis];
}

/* NULL without memory. */
static patch *find_patch(io_quilt *quilt, int64_t column, int64_t row)
{
    patch **slot = &quilt->patches[(uint64_t)row % KEPT * KEPT + (uint64_t)column % KEPT];
    if (*slot && (*slot)->column == column && (*slot)->row == row)
        return *slot;
    free_patch(*slot);
    *slot = malloc(sizeof **slot);
    if (*slot) {
        **slot = (patch){.column = column, .row = row};
        find_nodes(quilt, *slot);
    }
    return *slot;
}

/* ---- A tile */

io_quilt *ffl_io_quilt_resume(io_quilt *quilt, io_tile *block)
{
    quilt = quilt ? quilt : calloc(1, sizeof *quilt);
    if (!quilt)
        return NULL;
    quilt->block = block;
    quilt->steps = ldexp(IO_TOP_CODE, block->job->pyramid->finest) / 180;
    open_frame(block->job, &quilt->frame);
    return quilt;
}

void ffl_io_quilt_close(void *quilt)
{
    io_quilt *own = quilt;
    for (size_t k = 0; k < IO_COUNT(own->patches); k++)
        free_patch(own->patches[k]);
    free(own);
}

/* The patches that may meet a tile. The margin covers what its sides bend between these points. */
static void find_range(const io_quilt *quilt, int64_t west, int64_t south, int64_t *first,
                       int64_t *last)
{
    enum { POINTS = 5 };
    first[0] = first[1] = INT64_MAX;
    last[0] = last[1] = INT64_MIN;
    for (int n = 0; n < POINTS * POINTS; n++) {
        int64_t u = west + n % POINTS * IO_TOP_CODE / (POINTS - 1),
                v = south + n / POINTS * IO_TOP_CODE / (POINTS - 1);
        double cells[2];
        to_cells(&quilt->frame,
                 (const double[]){(double)u / quilt->steps - 180, (double)v / quilt->steps - 90},
                 cells);
        for (int k = 0; k < 2; k++) {
            int64_t low = (int64_t)floor((cells[k] - STRIDE) / CELLS),
                    high = (int64_t)floor((cells[k] + STRIDE) / CELLS);
            first[k] = low < first[k] ? low : first[k];
            last[k] = high > last[k] ? high : last[k];
        }
    }
}

ffl_status ffl_io_quilt_tile(io_quilt *quilt, int32_t column, int32_t row, io_tin *tile)
{
    const io_pyramid *pyramid = quilt->block->job->pyramid;
    int64_t around = ffl_io_zoom_columns(pyramid, pyramid->finest), first[2], last[2];
    int64_t turns = llround((quilt->frame.middle[0] + 180) / 360 - (column + 0.5) / (double)around);
    int64_t west = (column + turns * around) * IO_TOP_CODE,
            south = (around / 2 - 1 - row) * IO_TOP_CODE;
    find_range(quilt, west, south, first, last);
    for (int64_t j = first[1]; j <= last[1]; j++)
        for (int64_t i = first[0]; i <= last[0]; i++) {
            patch *own = find_patch(quilt, i, j);
            if (!own)
                return IO_FAIL_MEMORY(quilt->block->error);
            if (!meets(own, U, west) || !meets(own, V, south))
                continue;
            if (!own->mesh.spots)
                IO_TRY(mesh_patch(quilt, own));
            if (!ffl_io_trim(&own->mesh, west, south, quilt->rim, tile))
                return IO_FAIL_MEMORY(quilt->block->error);
            if (--own->unmet == 0)
                drop_mesh(own);
        }
    return FFL_OK;
}
