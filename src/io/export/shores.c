#include "io/export/shores.h"

#include <math.h>
#include <string.h>

/* Shares of a cell from a wet sample to its shore. They are multiples of GRAIN, so sums are exact; and
 * they keep off both samples and the middle between two waters, so rings never touch. */
static const double GRAIN = 1.0 / 1024, NEAREST = 1.0 / 64, BY_WATER = 0.5 - 1.0 / 64;

static const double LEAST_CELLS = 4;           /* in a lake */
static const double MOST_SHARE_BY_WATER = 0.2; /* of its shore: the rivers that enter and leave it */
static const float AT_SEA_LEVEL_M = 0.002f;

enum { NORTH, WEST, SOUTH, EAST }; /* each is a left turn from the one before */
static const int32_t ACROSS[] = {0, -1, 0, 1}, DOWN[] = {-1, 0, 1, 0};

enum { INLAND = 16, OUTSIDE = 32 }; /* marks of a sample, above a bit for each side that is traced */

typedef struct tracer {
    io_tile *tile;
    int32_t cells;
    const float *heights, *depths;
    uint8_t *marks;
    int32_t first[2], last[2]; /* its cells; at the export's edge, one beyond */
    uint8_t *bytes;
    size_t length, room;
} tracer;

/* A side of a sample. */
typedef struct side {
    int32_t i, j, facing;
} side;

double ffl_io_ring_area(const io_shore *ring)
{
    double twice = 0;
    for (size_t k = 1; k < ring->count; k++)
        twice += (ring->points[k][0] - ring->points[k - 1][0]) *
                 (ring->points[k][1] + ring->points[k - 1][1] - 2 * ring->points[0][1]);
    return twice / 2;
}

bool ffl_io_ring_counts(const io_shore *ring)
{
    double area = ffl_io_ring_area(ring), shore = ring->steps - ring->steps_at_edge;
    return area < 0 ? ring->steps_by_water < ring->steps
                    : area >= LEAST_CELLS && ring->steps_by_water <= MOST_SHARE_BY_WATER * shore;
}

/* -1 where the export has no ground. */
static ptrdiff_t sample_at(const tracer *own, int32_t i, int32_t j)
{
    ptrdiff_t at = (ptrdiff_t)j * (own->cells + 1) + i;
    return i < 0 || j < 0 || i > own->cells || j > own->cells || own->marks[at] & OUTSIDE ? -1 : at;
}

static ptrdiff_t beyond(const tracer *own, side at)
{
    return sample_at(own, at.i + ACROSS[at.facing], at.j + DOWN[at.facing]);
}

static double surface(const tracer *own, ptrdiff_t at)
{
    return (double)own->heights[at] + own->depths[at];
}

/* Of a side of an inland wet sample. Level means within the rounding of heights and depths. */
static bool is_shore(const tracer *own, side at)
{
    ptrdiff_t a = sample_at(own, at.i, at.j), b = beyond(own, at);
    if (b < 0 || !(own->marks[b] & INLAND))
        return true;
    double size = (fabsf(own->heights[a]) + own->depths[a]) + (fabsf(own->heights[b]) + own->depths[b]);
    return fabs(surface(own, a) - surface(own, b)) > size * 0x1p-22;
}

/* The next side along the shore: round the cell ahead, through the samples of this water. */
static side follow(const tracer *own, side at)
{
    for (at.facing = (at.facing + 1) % 4; !is_shore(own, at); at.facing = (at.facing + 3) % 4) {
        at.i += ACROSS[at.facing];
        at.j += DOWN[at.facing];
    }
    return at;
}

/* Whether the cell ahead of a side, or the one behind it, is this tile's. */
static bool owns_cell(const tracer *own, side at, bool is_ahead)
{
    int32_t along = (at.facing + (is_ahead ? 1 : 3)) % 4;
    int32_t i = at.i - (ACROSS[at.facing] + ACROSS[along] < 0),
            j = at.j - (DOWN[at.facing] + DOWN[along] < 0);
    return i >= own->first[0] && i <= own->last[0] && j >= own->first[1] && j <= own->last[1];
}

static void find_point(const tracer *own, side at, double *point)
{
    ptrdiff_t wet = sample_at(own, at.i, at.j), other = beyond(own, at);
    double share = other < 0 ? NEAREST : BY_WATER;
    if (other >= 0 && own->depths[other] <= 0 && own->heights[other] >= surface(own, wet))
        share = own->depths[wet] / ((double)own->heights[other] - own->heights[wet]);
    share = GRAIN * round(fmin(fmax(share, NEAREST), 1 - NEAREST) / GRAIN);
    point[0] = (double)own->tile->column * own->cells + at.i + share * ACROSS[at.facing];
    point[1] = (double)own->tile->row * own->cells + at.j + share * DOWN[at.facing];
}

/* The shore in hand, with room for so many points; NULL without memory. */
static io_shore *with_room(tracer *own, size_t count)
{
    size_t needed = own->length + io_shore_bytes(count);
    if (needed > own->room) {
        uint8_t *larger = realloc(own->bytes, 2 * needed);
        if (!larger)
            return NULL;
        own->bytes = larger;
        own->room = 2 * needed;
    }
    return (void *)(own->bytes + own->length);
}

static bool trace(tracer *own, side at)
{
    io_shore head = {.level = INFINITY}, *shore;
    for (;; at = follow(own, at)) {
        if (!(shore = with_room(own, head.count + 1)))
            return false;
        find_point(own, at, shore->points[head.count++]);
        ptrdiff_t wet = sample_at(own, at.i, at.j), other = beyond(own, at);
        if (!owns_cell(own, at, true) || own->marks[wet] & 1 << at.facing)
            break;
        own->marks[wet] |= (uint8_t)(1 << at.facing);
        head.level = fmin(head.level, surface(own, wet));
        head.steps++;
        head.steps_at_edge += other < 0;
        head.steps_by_water += other >= 0 && own->depths[other] > 0;
    }
    *shore = head;
    if (!owns_cell(own, at, true) || ffl_io_ring_counts(shore))
        own->length += io_shore_bytes(head.count);
    return true;
}

/* First the shores that come in from a neighbour, since all that is then left is rings. */
static bool trace_all(tracer *own)
{
    for (int pass = 0; pass < 2; pass++)
        for (int32_t j = 0; j <= own->cells; j++)
            for (int32_t i = 0; i <= own->cells; i += pass || j % own->cells == 0 ? 1 : own->cells) {
                const uint8_t *mark = &own->marks[(ptrdiff_t)j * (own->cells + 1) + i];
                /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): all are marked */
                for (side at = {i, j, NORTH}; *mark & INLAND && at.facing <= EAST; at.facing++)
                    if (!(*mark & 1 << at.facing) && is_shore(own, at) && owns_cell(own, at, true) &&
                        (pass || !owns_cell(own, at, false)) && !trace(own, at))
                        return false;
            }
    return true;
}

/* Tiles that share no edge need the first samples of their neighbours. */
static ffl_status widen(const io_tile *tile, float *heights, float *depths)
{
    size_t cells = (size_t)tile->job->step, stride = cells + 1;
    for (size_t j = 0; j < cells; j++) {
        memcpy(heights + j * stride, tile->heights + j * cells, cells * sizeof *heights);
        memcpy(depths + j * stride, tile->water + j * cells, cells * sizeof *depths);
    }
    for (size_t is_south = 0; is_south < 2; is_south++) {
        ffl_window strip = ffl_io_tile_square(tile, is_south ? 0 : (int32_t)cells,
                                              is_south ? (int32_t)cells : 0, (int32_t)cells);
        *(is_south ? &strip.height : &strip.width) = 1;
        size_t first = is_south ? cells * stride : cells;
        const ffl_target targets[] = {{FFL_LAYER_HEIGHT, 0, heights + first, stride * sizeof(float)},
                                      {FFL_LAYER_WATER, 0, depths + first, stride * sizeof(float)}};
        IO_TRY(ffl_world_sample(tile->job->world, &strip, targets, 2, tile->monitor, tile->error));
    }
    return FFL_OK;
}

static ffl_status find_shores(tracer *own, size_t samples)
{
    io_tile *tile = own->tile;
    float sea = (float)ffl_world_get_info(tile->job->world)->sea_level;
    for (size_t at = 0; at < samples; at++)
        own->marks[at] =
            own->depths[at] > 0 && fabsf(own->heights[at] + own->depths[at] - sea) > AT_SEA_LEVEL_M
                ? INLAND
                : 0;
    for (size_t at = 0; tile->outside && at < samples; at++)
        own->marks[at] = tile->outside[at] ? OUTSIDE : own->marks[at];
    if (!trace_all(own))
        return IO_FAIL_MEMORY(tile->error);
    return ffl_io_batch_add_bytes(&tile->files, ffl_io_own_file(tile, IO_SHORES_FILE).text, own->bytes,
                                  own->length);
}

ffl_status ffl_io_write_shores(io_tile *tile)
{
    const io_export *job = tile->job;
    size_t samples = (size_t)(job->step + 1) * (size_t)(job->step + 1);
    tracer own = {tile,
                  job->step,
                  tile->heights,
                  tile->water,
                  malloc(samples),
                  .first = {-(tile->column == 0), -(tile->row == 0)},
                  .last = {job->step - (tile->column + 1 < job->options.columns),
                           job->step - (tile->row + 1 < job->options.rows)}};
    float *wider = job->target->overlap ? NULL : malloc(2 * samples * sizeof *wider);
    ffl_status status =
        own.marks && (wider || job->target->overlap) ? FFL_OK : IO_FAIL_MEMORY(tile->error);
    if (status == FFL_OK && wider) {
        own.heights = wider;
        own.depths = wider + samples;
        status = widen(tile, wider, wider + samples);
    }
    if (status == FFL_OK)
        status = find_shores(&own, samples);
    free(wider);
    free(own.marks);
    free(own.bytes);
    return status;
}
