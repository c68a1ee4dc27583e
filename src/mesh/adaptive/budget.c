/* Meeting a triangle budget, by a search for the bound. The count is close to a power of the bound, so
 * the search is by secants on logarithms. It comes from the coarse side, where trials are cheap. */
#include "base/memory.h"
#include "base/scalar.h"
#include "mesh/adaptive/block.h"
#include "world/world.h"

#include <string.h>

/* Blocks grow until each has this many triangles, so that few are spent on their borders. */
enum { TRIANGLES_PER_BLOCK = 4000 };

/* Windows of up to this many samples are sampled once, not for each trial. */
enum { MOST_KEPT_SAMPLES = 4100 * 4100 };

enum { MOST_TRIALS = 24, MOST_FILLS = 6, MOST_LOOKS = 8, PROGRESS_PER_BLOCK = 1024 };

/* A trial is given up at this many times the budget, or twice that before thinning. */
enum { HOPELESS = 4 };

#define FULL_ENOUGH 0.99    /* of the budget: the search stops here */
#define NEARLY_FULL 0.98    /* of the budget: a search that ends below this looks a little farther */
#define SMALL_JUMP 0.5      /* doublings of the count */
#define LOOK_STEP 0.08      /* halvings of the bound for each doubling that the count is short */
#define FAR_SHORT 0.9       /* of the budget */
#define TOO_EMPTY 0.5       /* of the budget: a search that ends below this is followed by filling */
#define FILL_COST 1.25      /* the most that filling may multiply the error by */
#define AIM 0.996           /* of the budget */
#define USUAL_POWER 1.5     /* of real terrain's count against 1 / bound */
#define LONGEST_STEP 3.0    /* halvings of the bound from one trial to the next */
#define NARROWEST_GAP 0.002 /* halvings: counts jump, so the search may end short of the budget */
#define FINEST_BOUND 24.0   /* halvings from the coarsest mesh's error; below that, floats are noise */

/* Logarithms of a bound and of the count that it gave. */
typedef struct trial {
    double bound, count;
} trial;

typedef struct search {
    ffl_adaptive *best;
    const float *heights;
    double aim;
    trial within, over; /* the finest trial within the budget, and the coarsest beyond it */
    trial last, before;
    bool has_over, keeps_sides;
} search;

/* A double's bits are a piecewise linear log2, which does for a search and is the same everywhere. */
static double rough_log(double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (double)bits * 0x1p-52;
}

static double rough_power(double log)
{
    int64_t bits = (int64_t)(log * 0x1p52);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double next_bound(const search *s)
{
    double power = (s->last.count - s->before.count) / (s->before.bound - s->last.bound + 0x1p-30);
    if (!s->has_over) {
        power = s->before.count == 0 ? USUAL_POWER : ffl_clampd(power, 0.1, 2 * USUAL_POWER);
        return s->within.bound - ffl_mind((s->aim - s->within.count) / power, LONGEST_STEP);
    }
    double gap = s->within.bound - s->over.bound;
    double share =
        (s->last.bound - (s->aim - s->last.count) / ffl_maxd(power, 1e-3) - s->over.bound) / gap;
    return s->over.bound + gap * (share > 0.01 && share < 0.99 ? share : 0.5);
}

static void swap_meshes(ffl_adaptive *a, ffl_adaptive *b)
{
    ffl_adaptive kept = *a;
    *a = *b;
    *b = kept;
}

/* Keeps the mesh of this bound if it is within the budget and no worse than the best. */
static ffl_status try_bound(ffl_job *job, search *s, double bound, double log_bound)
{
    ffl_adaptive made = *s->best;
    size_t blocks = ffl_block_count(&made), left = job->call->total - atomic_load(&job->call->done);
    bool near_end = s->has_over || s->aim - s->within.count < LONGEST_STEP;
    int64_t hopeless = (int64_t)ffl_mind((double)made.options.max_triangles, 0x1p40) * HOPELESS;
    ffl_status status = ffl_make_blocks(
        job, (ffl_pass){&made, bound, s->heights,
                        .added_faces = (int32_t)ffl_minl(2 * hopeless, INT32_MAX / 2),
                        .most_triangles = (uint64_t)hopeless, .keeps_sides = s->keeps_sides,
                        .progress = left / blocks / (near_end ? 3 : 20)});
    s->before = s->last;
    s->last = (trial){log_bound, rough_log((double)made.info.triangle_count)};
    if (status == FFL_OK && made.info.triangle_count <= made.options.max_triangles) {
        s->within = s->last;
        if (made.info.error <= s->best->info.error)
            swap_meshes(s->best, &made);
    } else {
        s->over = s->last;
        s->has_over = true;
    }
    ffl_free_blocks(&made);
    return status;
}

/* Where many cliffs are equally high, as in a logo, the count jumps from almost nothing to far past the
 * budget. A mesh that is stopped on the way has no smaller error, but it does show the shape. */
static ffl_status fill_budget(ffl_job *job, const search *s)
{
    const double budget = (double)s->best->options.max_triangles;
    double added = budget / (double)ffl_block_count(s->best);
    const double most_error = FILL_COST * s->best->info.error;
    ffl_status status = FFL_OK;
    for (int i = 0; i < MOST_FILLS && status == FFL_OK &&
                    (double)s->best->info.triangle_count < FULL_ENOUGH * budget;
         i++) {
        ffl_adaptive made = *s->best;
        status =
            ffl_make_blocks(job, (ffl_pass){&made, rough_power(s->over.bound), s->heights,
                                            .added_faces = (int32_t)ffl_clampd(added, 1, INT32_MAX / 2),
                                            .keeps_unfinished = true});
        uint64_t count = made.info.triangle_count;
        if (status == FFL_OK && count <= made.options.max_triangles &&
            count > s->best->info.triangle_count && made.info.error <= most_error)
            swap_meshes(s->best, &made);
        ffl_free_blocks(&made);
        added *= ffl_mind(AIM * budget / (double)count, HOPELESS);
    }
    return status;
}

/* The count wanders by a few in a hundred from one bound to the next, so where the search has closed on
 * a small jump, a bound just beyond it may fit after all. In a very small mesh the jump is mostly the
 * splitting of sides against slivers, which is then left out. */
static ffl_status look_past_jump(ffl_job *job, search *s)
{
    const double budget = (double)s->best->options.max_triangles;
    const trial over = s->over;
    const double step = LOOK_STEP * (s->aim - s->within.count);
    s->keeps_sides = (double)s->best->info.triangle_count < FAR_SHORT * budget;
    for (int i = 1; i <= MOST_LOOKS && over.count - s->aim < SMALL_JUMP &&
                    (double)s->best->info.triangle_count < NEARLY_FULL * budget;
         i++) {
        const double next = over.bound - i * step;
        if (rough_power(next) > s->best->options.max_error)
            FFL_TRY(try_bound(job, s, rough_power(next), next));
    }
    return FFL_OK;
}

static ffl_status run_search(ffl_job *job, ffl_adaptive *mesh, const float *heights)
{
    const double budget = (double)mesh->options.max_triangles, wanted = mesh->options.max_error;
    FFL_TRY(ffl_make_blocks(job, (ffl_pass){mesh, FFL_NO_BOUND, .heights = heights}));
    if (mesh->info.triangle_count > mesh->options.max_triangles)
        return FFL_FAIL(
            job->error, FFL_ERROR_LIMIT, "max_triangles",
            "a budget of %llu triangles is too small: the coarsest mesh of this window has %llu",
            (unsigned long long)mesh->options.max_triangles,
            (unsigned long long)mesh->info.triangle_count);

    search s = {.best = mesh, .heights = heights, .aim = rough_log(AIM * budget)};
    s.within = s.last =
        (trial){rough_log(mesh->info.error), rough_log((double)mesh->info.triangle_count)};
    const double finest = ffl_maxd(rough_log(wanted), s.within.bound - FINEST_BOUND);
    for (int i = 0; i < MOST_TRIALS && mesh->info.error > wanted; i++) {
        if ((double)mesh->info.triangle_count >= FULL_ENOUGH * budget ||
            (s.has_over && s.within.bound - s.over.bound < NARROWEST_GAP))
            break;
        /* Near the error that was asked for, it is worth knowing whether that very one fits. */
        double next = next_bound(&s);
        bool last_resort = !s.has_over && next < finest + 0.1;
        FFL_TRY(
            try_bound(job, &s, last_resort ? wanted : rough_power(next), last_resort ? finest : next));
    }
    bool jumped = s.has_over && mesh->info.error > wanted &&
                  (double)mesh->info.triangle_count < TOO_EMPTY * budget;
    return jumped ? fill_budget(job, &s) : s.has_over ? look_past_jump(job, &s) : FFL_OK;
}

ffl_status ffl_meet_budget(ffl_job *job, ffl_adaptive *mesh)
{
    for (int cells = FFL_BLOCK_CELLS; cells <= FFL_PATCH_MAX_CELLS; cells *= 2) {
        ffl_cut_blocks(mesh, cells);
        if (mesh->options.max_triangles / ffl_block_count(mesh) >= TRIANGLES_PER_BLOCK)
            break;
    }
    job->call->total = ffl_block_count(mesh) * PROGRESS_PER_BLOCK;

    int64_t samples = (int64_t)mesh->window.width * mesh->window.height;
    if (samples > MOST_KEPT_SAMPLES)
        return run_search(job, mesh, NULL);
    float *heights = FFL_ALLOC(job->context, float, samples);
    if (!heights)
        return FFL_FAIL_MEMORY(job->error);
    ffl_status status = ffl_world_fill(job, mesh->world, &mesh->window,
                                       &(ffl_target){.layer = FFL_LAYER_HEIGHT, .data = heights}, 1);
    if (status == FFL_OK)
        status = run_search(job, mesh, heights);
    ffl_free(job->context, heights);
    return status;
}
