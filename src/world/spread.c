#include "world/spread.h"

#include "base/scalar.h"
#include "erosion/points.h"

extern const ffl_node_type ffl_blur_node;

/* In samples solved, for one tile of a window: about half a minute of one processor. */
static const double MOST_WORK = 0x1p26;
static const double MOST_GROWTH = 8;       /* what was slow before the warp is not the warp's fault */
static const double HARMLESS_RANGE = 1024; /* samples */

enum { LISTS = 64, BLUR_RADIUS = 1 };

typedef struct visit {
    const ffl_op *op;
    double spacing; /* the finest at which it is sampled, roughly */
    struct visit *next, *next_land;
} visit;

typedef struct survey {
    visit *visited[LISTS], *lands;
} survey;

/* Lists the erosion nodes behind `op`, in scratch memory. */
static ffl_status find_lands(ffl_job *job, survey *s, const ffl_op *op, double spacing)
{
    const bool is_land = op->type->water == FFL_WATER_MADE;
    visit **list = &s->visited[op->index % LISTS], *v = *list;
    while (v && v->op != op)
        v = v->next;
    if (v && v->spacing <= spacing)
        return FFL_OK;
    if (!v) {
        v = FFL_SCRATCH(job, visit, 1);
        if (!v)
            return FFL_FAIL_MEMORY(job->error);
        *v = (visit){.op = op, .next = *list, .next_land = s->lands};
        *list = v;
        s->lands = is_land ? v : s->lands;
    }
    v->spacing = spacing;
    if (op->type == &ffl_blur_node)
        spacing = ffl_maxd(spacing, op->args[BLUR_RADIUS].number / sqrt(3));
    for (int i = 0; !is_land && i < op->type->param_count; i++)
        if (op->args[i].op)
            FFL_TRY(find_lands(job, s, op->args[i].op, spacing));
    return FFL_OK;
}

ffl_status ffl_order_for(ffl_job *job, const ffl_op *op, const double *x, const double *z, int count,
                         double spacing, int **order)
{
    *order = NULL;
    if (count <= 2)
        return FFL_OK;
    survey s = {0};
    FFL_TRY(find_lands(job, &s, op, spacing));
    return s.lands ? ffl_order_points(job, x, z, count, spacing, order) : FFL_OK;
}

static ffl_status work_of(ffl_job *job, const visit *lands, const ffl_domain *domain, double *work)
{
    ffl_domain points;
    FFL_TRY(ffl_domain_points(job, domain, &points));
    *work = 0;
    for (const visit *v = lands; v; v = v->next_land)
        FFL_TRY(ffl_add_land_work(job, v->op->state, points.x, points.z, (int)ffl_domain_count(domain),
                                  v->spacing, work));
    return FFL_OK;
}

ffl_status ffl_check_spread(ffl_job *job, const ffl_op *source, const ffl_domain *domain,
                            const double *x, const double *z, double range)
{
    const double spacing = ffl_mind(domain->window.spacing_x, domain->window.spacing_z);
    if (range <= HARMLESS_RANGE * spacing)
        return FFL_OK;
    ffl_mark mark = ffl_scratch_mark(job);
    survey s = {0};
    double before = 0, after = 0;
    FFL_TRY(find_lands(job, &s, source, spacing));
    FFL_TRY(work_of(job, s.lands, &(ffl_domain){domain->window, x, NULL, z}, &after));
    if (after > MOST_WORK)
        FFL_TRY(work_of(job, s.lands, domain, &before));
    ffl_scratch_rewind(job, mark);
    if (after > MOST_WORK && after > MOST_GROWTH * before)
        return FFL_FAIL(
            job->error, FFL_ERROR_LIMIT, "distance",
            "a warp scatters neighbouring samples over up to %.0f km of eroded land, which is "
            "too much to erode; lower its `distance` or raise its `scale`",
            range / 1000);
    return FFL_OK;
}
