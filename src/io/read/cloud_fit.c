/* The surface through a cloud: a thin plate that is pulled toward the points, after Briggs (1974), with
 * the tension of Smith and Wessel (1990), which keeps it from swinging across wide gaps.
 *
 * Each node takes the points nearest to it as their centre of mass, and the plate is compared with that
 * where it lies and not at the node, so that a slope leaves no pattern of the grid. The plate is solved
 * on ever finer grids, each starting from the last. A large grid is solved in overlapping tiles. */
#include "io/read/cloud.h"

#include <stdlib.h>

enum {
    TILE = 1024,
    OVERLAP = 32, /* even; the sweeps carry nothing of note this far */
    RIM = 2,
    FEWEST_SWEEPS = 16,
    MOST_SWEEPS = 256
};

/* Against the pull of one point. It damps a scanner's noise to a half, and waves 8 nodes long by 2%. */
static const float STIFFNESS = 0.06f, MOST_PULL = 4;
/* In gaps that are wider than this many points, tension takes over from stiffness. */
static const double SPAN_POINTS = 12;
static const float MOST_TENSION = 2, OVER_RELAXATION = 1.3f;
/* A small survey may have missed the very top or bottom, by this share of its relief. */
static const float UNSEEN_SHARE = 0.05f;
/* A node is a spike or a pit if it lies beyond its neighbours by this share of their own spread. */
static const float SPIKE_SPREADS = 1.5f;

/* The points of a node: sums at first, and then their mean offset from it and mean height. */
typedef struct pull {
    float x, y, z, weight;
} pull;

/* Part of the grid of one level, whose nodes are 2^level of the finest apart. */
typedef struct patch {
    int level;
    int32_t first[2], size[2];
    pull *pulls;
    float *memory, *heights; /* the first node, within a rim that continues the slope */
    ptrdiff_t stride;
} patch;

typedef struct fitter {
    const io_cloud *cloud;
    const io_cloud_plan *plan;
    io_output *spool;
    ffl_error *error;
    float base; /* taken from all heights, for precision */
    patch *gathering;
} fitter;

static ffl_status open_patch(patch *p, ffl_error *error)
{
    p->stride = p->size[0] + 2 * RIM;
    p->pulls = calloc((size_t)p->size[0] * (size_t)p->size[1], sizeof *p->pulls);
    p->memory = calloc((size_t)p->stride * (size_t)(p->size[1] + 2 * RIM), sizeof *p->memory);
    if (!p->pulls || !p->memory)
        return IO_FAIL_MEMORY(error);
    p->heights = p->memory + RIM * p->stride + RIM;
    return FFL_OK;
}

static void close_patch(patch *p)
{
    free(p->pulls);
    free(p->memory);
}

/* The nodes of the next level that span the same ground. */
static patch coarser_than(const patch *p)
{
    return (patch){p->level + 1,
                   {p->first[0] / 2, p->first[1] / 2},
                   .size = {p->size[0] / 2 + 1, p->size[1] / 2 + 1}};
}

/* ---- The points */

/* `x` and `y` count nodes of the patch. */
static inline void add_pull(patch *p, double x, double y, float z, float weight)
{
    if (!(x >= -0.5 && y >= -0.5 && x < p->size[0] - 0.5 && y < p->size[1] - 0.5))
        return;
    int32_t i = (int32_t)(x + 0.5), j = (int32_t)(y + 0.5);
    i -= i == p->size[0]; /* by rounding */
    j -= j == p->size[1];
    pull *to = &p->pulls[(ptrdiff_t)j * p->size[0] + i];
    *to = (pull){to->x + weight * (float)(x - i), to->y + weight * (float)(y - j), to->z + weight * z,
                 to->weight + weight};
}

static void settle_pulls(const patch *p)
{
    for (pull *at = p->pulls; at < p->pulls + (ptrdiff_t)p->size[0] * p->size[1]; at++)
        if (at->weight > 0)
            *at = (pull){at->x / at->weight, at->y / at->weight, at->z / at->weight, at->weight};
}

static ffl_status take_points(void *user, const io_point *points, size_t count, ffl_error *error)
{
    (void)error;
    const fitter *f = user;
    const io_cloud_plan *plan = f->plan;
    patch *p = f->gathering;
    double per_step = 1.0 / (1 << p->level), per_unit = per_step / plan->spacing;
    double west = plan->first[0] * per_step + p->first[0],
           south = plan->first[1] * per_step + p->first[1];
    for (const io_point *point = points; point < points + count; point++) {
        double x = point->at[0] * per_unit - west, y = point->at[1] * per_unit - south;
        bool is_near = (x > -1) & (y > -1) & (x < p->size[0]) & (y < p->size[1]);
        if (is_near && ffl_io_plan_uses(plan, point))
            add_pull(p, x, y, point->height - f->base, 1);
    }
    return FFL_OK;
}

static ffl_status gather(fitter *f, patch *p)
{
    io_box near;
    for (int axis = 0; axis < 2; axis++) {
        double step = f->plan->spacing * (1 << p->level);
        near.low[axis] = f->plan->first[axis] * f->plan->spacing + (p->first[axis] - 1) * step;
        near.high[axis] = near.low[axis] + (p->size[axis] + 1) * step;
    }
    f->gathering = p;
    IO_TRY(ffl_io_cloud_visit(f->cloud, &near, take_points, f, f->error));
    settle_pulls(p);
    return FFL_OK;
}

/* ---- The plate */

static inline void continue_slope(float *edge, ptrdiff_t outward)
{
    float step = edge[0] - edge[-outward];
    edge[outward] = edge[0] + step;
    edge[2 * outward] = edge[0] + 2 * step;
}

/* An edge that nothing bends. */
static void free_edges(const patch *p)
{
    for (ptrdiff_t j = 0; j < p->size[1]; j++) {
        continue_slope(p->heights + j * p->stride, -1);
        continue_slope(p->heights + j * p->stride + p->size[0] - 1, 1);
    }
    for (ptrdiff_t i = -RIM; i < p->size[0] + RIM; i++) {
        continue_slope(p->heights + i, -p->stride);
        continue_slope(p->heights + (p->size[1] - 1) * p->stride + i, p->stride);
    }
}

/* How far a node's points lie above the plate. */
static inline float miss_of(const float *u, ptrdiff_t s, const pull *to)
{
    return to->z - (u[0] + 0.5f * to->x * (u[1] - u[-1] + to->x * (u[1] + u[-1] - 2 * u[0])) +
                    0.5f * to->y * (u[s] - u[-s] + to->y * (u[s] + u[-s] - 2 * u[0])));
}

/* Judged against the plate of the coarser level, so that a slope hides nothing. The search widens until
 * it has enough points to compare with. */
static bool is_spike(const patch *p, int32_t i, int32_t j)
{
    enum { MOST_REACH = 6, FEWEST_WITNESSES = 10 };
    float own =
        miss_of(p->heights + j * p->stride + i, p->stride, p->pulls + (ptrdiff_t)j * p->size[0] + i);
    float low = INFINITY, high = -INFINITY;
    int witnesses = 0;
    for (int32_t reach = 1; reach <= MOST_REACH && witnesses < FEWEST_WITNESSES; reach++)
        for (int32_t y = j - reach; y <= j + reach; y++)
            for (int32_t x = i - reach; x <= i + reach; x += abs(y - j) == reach ? 1 : 2 * reach) {
                if (x < 0 || y < 0 || x >= p->size[0] || y >= p->size[1])
                    continue;
                const pull *other = p->pulls + (ptrdiff_t)y * p->size[0] + x;
                if (other->weight == 0)
                    continue;
                float miss = miss_of(p->heights + y * p->stride + x, p->stride, other);
                low = miss < low ? miss : low;
                high = miss > high ? miss : high;
                witnesses++;
                float margin = SPIKE_SPREADS * (high - low);
                if (own >= low - margin && own <= high + margin)
                    return false;
            }
    return witnesses >= FEWEST_WITNESSES;
}

static void drop_spikes(const patch *p)
{
    free_edges(p);
    pull *at = p->pulls;
    for (int32_t j = 0; j < p->size[1]; j++)
        for (int32_t i = 0; i < p->size[0]; i++, at++)
            at->weight = at->weight > 0 && is_spike(p, i, j) ? 0 : at->weight;
}

static inline void relax_node(float *u, ptrdiff_t s, const pull *to, float stiffness, float tension)
{
    float sides = u[-1] + u[1] + u[-s] + u[s] - 4 * u[0];
    float corners = u[-s - 1] + u[-s + 1] + u[s - 1] + u[s + 1] - 4 * u[0];
    float far = u[-2] + u[2] + u[-2 * s] + u[2 * s] - 4 * u[0];
    float bending = far + 2 * corners - (8 + tension) * sides;
    float weight = to->weight < MOST_PULL ? to->weight : MOST_PULL;
    /* At an edge, a node moves the plate under its points by more than itself. */
    float resistance = 1.5f * weight + stiffness * (20 + 4 * tension) / OVER_RELAXATION;
    u[0] += (weight * miss_of(u, s, to) - stiffness * bending) / resistance;
}

static void relax(const fitter *f, const patch *p)
{
    /* The grid of a small survey is finer than its points, and the plate is to meet them. */
    double refinement = fmax(f->plan->nodes_a_point, 1),
           steps = (1 << p->level) / (SPAN_POINTS * refinement);
    float stiffness = STIFFNESS / (float)(refinement * refinement);
    float tension = fminf((float)(steps * steps), MOST_TENSION);
    /* Coarse levels are cheap, and so is a small grid. */
    int64_t nodes = (int64_t)f->plan->size[0] * f->plan->size[1] >> 2 * p->level;
    int sweeps = FEWEST_SWEEPS << (p->level < 2 ? p->level : 2);
    while (sweeps < MOST_SWEEPS && sweeps * nodes < TILE * TILE)
        sweeps *= 2;
    if (f->plan->is_dense)
        drop_spikes(p);
    for (int sweep = 0; sweep < sweeps; sweep++) {
        free_edges(p);
        /* Nodes that are three apart do not wait for each other. */
        for (ptrdiff_t j = 0; j < p->size[1]; j++)
            for (ptrdiff_t start = 0; start < 3; start++)
                for (ptrdiff_t i = start; i < p->size[0]; i += 3)
                    relax_node(p->heights + j * p->stride + i, p->stride, p->pulls + j * p->size[0] + i,
                               stiffness, tension);
    }
}

/* By a cubic B-spline, which adds no ripples. */
static void refine(const patch *coarse, const patch *fine)
{
    static const float WEIGHTS[2][3] = {{0.125f, 0.75f, 0.125f}, {0, 0.5f, 0.5f}};
    free_edges(coarse);
    for (ptrdiff_t j = 0; j < fine->size[1]; j++)
        for (ptrdiff_t i = 0; i < fine->size[0]; i++) {
            const float *across = WEIGHTS[i % 2];
            float height = 0;
            for (ptrdiff_t k = 0; k < 3; k++) {
                const float *row = coarse->heights + (j / 2 + k - 1) * coarse->stride + i / 2;
                height +=
                    WEIGHTS[j % 2][k] * (across[0] * row[-1] + across[1] * row[0] + across[2] * row[1]);
            }
            fine->heights[j * fine->stride + i] = height;
        }
}

/* Of a patch that covers the whole cloud, and has its pulls. */
static ffl_status solve_whole(const fitter *f, const patch *p)
{
    ffl_status status = FFL_OK;
    if (p->size[0] > 2 || p->size[1] > 2) {
        patch coarse = coarser_than(p);
        status = open_patch(&coarse, f->error);
        const pull *from = p->pulls;
        for (int32_t j = 0; status == FFL_OK && j < p->size[1]; j++)
            for (int32_t i = 0; i < p->size[0]; i++, from++)
                add_pull(&coarse, (i + from->x) / 2.0, (j + from->y) / 2.0, from->z, from->weight);
        if (status == FFL_OK) {
            settle_pulls(&coarse);
            status = solve_whole(f, &coarse);
        }
        if (status == FFL_OK)
            refine(&coarse, p);
        close_patch(&coarse);
    }
    relax(f, p);
    return status;
}

/* ---- Tiles. Each level's heights are in the spool, after those of the finer ones. */

static int32_t side_of(const fitter *f, int level, int axis)
{
    return ((f->plan->size[axis] - 2) >> level) + 2;
}

static uint64_t offset_of(const fitter *f, int level, int32_t column, int32_t row)
{
    uint64_t nodes = (uint64_t)row * (uint64_t)side_of(f, level, 0) + (uint64_t)column;
    while (level-- > 0)
        nodes += (uint64_t)side_of(f, level, 0) * (uint64_t)side_of(f, level, 1);
    return nodes * sizeof(float);
}

static ffl_status start_from_coarser(const fitter *f, const patch *p)
{
    patch coarse = coarser_than(p);
    ffl_status status = open_patch(&coarse, f->error);
    for (int32_t j = 0; status == FFL_OK && j < coarse.size[1]; j++)
        status = ffl_io_read_at(
            f->spool->file, offset_of(f, coarse.level, coarse.first[0], coarse.first[1] + j),
            coarse.heights + j * coarse.stride, (size_t)coarse.size[0] * sizeof(float), f->error);
    if (status == FFL_OK)
        refine(&coarse, p);
    close_patch(&coarse);
    return status;
}

/* Stores the nodes from `from` to before `to`. */
static ffl_status solve_tile(fitter *f, patch *p, const int32_t *from, const int32_t *to, bool is_whole)
{
    IO_TRY(open_patch(p, f->error));
    IO_TRY(gather(f, p));
    IO_TRY(is_whole ? solve_whole(f, p) : start_from_coarser(f, p));
    if (!is_whole)
        relax(f, p);
    size_t count = (size_t)(to[0] - from[0]);
    const io_cloud_plan *plan = f->plan;
    float beyond = plan->is_dense ? 0 : UNSEEN_SHARE * (plan->highest - plan->lowest);
    for (int32_t j = from[1]; j < to[1]; j++) {
        float *row = p->heights + (j - p->first[1]) * p->stride + from[0] - p->first[0];
        for (size_t i = 0; p->level == 0 && i < count; i++)
            row[i] = fminf(fmaxf(row[i] + f->base, plan->lowest - beyond), plan->highest + beyond);
        IO_TRY(ffl_io_output_write_at(f->spool, offset_of(f, p->level, from[0], j), row,
                                      count * sizeof *row));
    }
    return FFL_OK;
}

static ffl_status solve_level(fitter *f, int level)
{
    const int32_t sides[2] = {side_of(f, level, 0), side_of(f, level, 1)};
    bool is_whole = sides[0] <= TILE && sides[1] <= TILE;
    if (!is_whole)
        IO_TRY(solve_level(f, level + 1));
    int32_t from[2], to[2];
    for (from[1] = 0; from[1] < sides[1]; from[1] += TILE)
        for (from[0] = 0; from[0] < sides[0]; from[0] += TILE) {
            patch tile = {.level = level};
            for (int k = 0; k < 2; k++) {
                to[k] = from[k] + TILE < sides[k] ? from[k] + TILE : sides[k];
                tile.first[k] = from[k] ? from[k] - OVERLAP : 0;
                tile.size[k] =
                    (to[k] + OVERLAP < sides[k] ? to[k] + OVERLAP : sides[k]) - tile.first[k];
            }
            ffl_status status = solve_tile(f, &tile, from, to, is_whole);
            close_patch(&tile);
            IO_TRY(status);
        }
    return FFL_OK;
}

ffl_status ffl_io_fit_cloud(const io_cloud *cloud, const io_cloud_plan *plan, io_output *heights,
                            ffl_error *error)
{
    fitter f = {cloud, plan, heights, error, .base = (plan->lowest + plan->highest) / 2};
    return solve_level(&f, 0);
}
