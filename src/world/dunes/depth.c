/* The forms of dunes are worked out on a lattice that is fixed to the world, and spread over the
 * samples between. Samples that are as far apart as its nodes get theirs directly. */
#include "world/dunes/depth.h"

#include "base/scalar.h"
#include "world/dunes/kernels.h"

#include <string.h>

enum { NODES_IN_A_WIDTH = 14, MOST_POINTS = 4096 };

typedef struct windward {
    double *x, *z;
} windward;

static ffl_status turn_to_wind(ffl_job *job, const ffl_erg *erg, const ffl_domain *domain, windward *at)
{
    const size_t count = ffl_domain_count(domain), padded = ffl_pad_lanes(count);
    ffl_domain points;
    FFL_TRY(ffl_domain_points(job, domain, &points));
    *at = (windward){FFL_SCRATCH(job, double, padded), FFL_SCRATCH(job, double, padded)};
    if (!at->x || !at->z)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < padded; i++) {
        at->x[i] = i < count ? points.x[i] * erg->east + points.z[i] * erg->south : 0;
        at->z[i] = i < count ? points.z[i] * erg->east - points.x[i] * erg->south : 0;
    }
    return FFL_OK;
}

static ffl_status new_fields(ffl_job *job, size_t count, uint32_t present, ffl_dune_fields *f)
{
    const size_t stride = ffl_pad_lanes(count);
    *f = (ffl_dune_fields){FFL_SCRATCH(job, float, stride *FFL_DUNE_FIELDS), stride, present};
    return f->values ? FFL_OK : FFL_FAIL_MEMORY(job->error);
}

static float *plane_of(const ffl_dune_fields *f, int field)
{
    return f->values + (size_t)field * f->stride;
}

static double spacing_of(const ffl_domain *domain)
{
    return ffl_maxd(domain->window.spacing_x, domain->window.spacing_z);
}

/* Most of a continent has no sand. Then no field is present, and `at` is not set. */
static ffl_status shape(ffl_job *job, const ffl_erg *erg, const ffl_domain *domain, double spacing,
                        windward *at, ffl_dune_fields *f)
{
    const size_t count = ffl_domain_count(domain), padded = ffl_pad_lanes(count);
    float *sand = FFL_SCRATCH(job, float, padded), *shifting = FFL_SCRATCH(job, float, padded);
    if (!sand || !shifting)
        return FFL_FAIL_MEMORY(job->error);
    *f = (ffl_dune_fields){0};
    FFL_TRY(ffl_evaluate(job, erg->sand, domain, sand));
    int is_sandy = 0;
    for (size_t i = 0; i < count; i++)
        is_sandy |= sand[i] > 0;
    if (!is_sandy)
        return FFL_OK;
    FFL_TRY(ffl_evaluate(job, erg->shifting, domain, shifting));
    for (size_t i = count; i < padded; i++)
        sand[i] = shifting[i] = 0;
    FFL_TRY(turn_to_wind(job, erg, domain, at));
    FFL_TRY(new_fields(job, count, 0, f));
    FFL_PICK_KERNELS(ffl_dune_form, job->context)
        ->shape(at->x, at->z, sand, shifting, (float)(spacing / erg->width), erg->salt, count, f);
    return FFL_OK;
}

static ffl_status heap(ffl_job *job, const ffl_erg *erg, const ffl_dune_fields *f,
                       const ffl_domain *domain, float *depth)
{
    windward at = {0};
    if (f->present >> FFL_DUNE_BARCHANS & 1)
        FFL_TRY(turn_to_wind(job, erg, domain, &at));
    FFL_PICK_KERNELS(ffl_dune_heap, job->context)
        ->heap(f, at.x, at.z, erg->salt, ffl_domain_count(domain), depth);
    return FFL_OK;
}

static double cell_of(const ffl_erg *erg)
{
    return erg->width / NODES_IN_A_WIDTH;
}

/* Samples along one axis: points, or else those of a grid. */
typedef struct line {
    const double *points;
    int64_t first;
    double spacing;
    size_t count;
} line;

static double cells_to(const ffl_erg *erg, line l, size_t i)
{
    return (l.points ? l.points[i] : (double)(l.first + (int64_t)i) * l.spacing) * (1 / cell_of(erg));
}

/* Returns how many nodes the samples read, from `first` on. */
static int64_t nodes_for(const ffl_erg *erg, line l, int64_t *first)
{
    double least = cells_to(erg, l, l.count - 1), most = least;
    for (size_t i = 0; i < (l.points ? l.count : 1); i++) {
        least = ffl_mind(least, cells_to(erg, l, i));
        most = ffl_maxd(most, cells_to(erg, l, i));
    }
    *first = ffl_floor(least) - 1;
    return ffl_floor(most) + 3 - *first;
}

static ffl_status place(ffl_job *job, const ffl_erg *erg, line l, int64_t first, ffl_dune_axis *axis)
{
    const size_t padded = ffl_pad_lanes(l.count);
    *axis = (ffl_dune_axis){FFL_SCRATCH(job, int32_t, padded), FFL_SCRATCH(job, float, padded)};
    if (!axis->first || !axis->t)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < padded; i++) {
        const double cells = cells_to(erg, l, i < l.count ? i : 0);
        const int64_t whole = ffl_floor(cells);
        axis->first[i] = (int32_t)(whole - 1 - first);
        axis->t[i] = (float)(cells - (double)whole);
    }
    return FFL_OK;
}

/* The nodes around some samples, and where each sample lies among them. */
typedef struct lattice {
    ffl_window window;
    ffl_dune_fields fields;
    ffl_dune_axis across, down;
} lattice;

static ffl_status spread_over_grid(ffl_job *job, const ffl_erg *erg, const lattice *l,
                                   const ffl_window *w, float *depth)
{
    const ffl_dune_heap_kernels *k = FFL_PICK_KERNELS(ffl_dune_heap, job->context);
    const size_t width = (size_t)w->width, stride = ffl_pad_lanes(width);
    const uint32_t present = l->fields.present;
    ffl_dune_fields rows, row;
    FFL_TRY(new_fields(job, stride * (size_t)l->window.height, present, &rows));
    FFL_TRY(new_fields(job, stride, present, &row));
    for (int field = 0; field < FFL_DUNE_FIELDS; field++)
        for (int j = 0; present >> field & 1 && j < l->window.height; j++)
            k->spread_across(plane_of(&l->fields, field) + j * l->window.width, l->across, width,
                             plane_of(&rows, field) + (size_t)j * stride);
    const ffl_mark mark = ffl_scratch_mark(job);
    for (int j = 0; j < w->height; j++) {
        for (int field = 0; field < FFL_DUNE_FIELDS; field++)
            if (present >> field & 1)
                k->spread_down(plane_of(&rows, field) + (size_t)l->down.first[j] * stride, stride,
                               l->down.t[j], width, plane_of(&row, field));
        const ffl_domain one = {
            .window = {w->column, w->row + j, w->width, 1, w->spacing_x, w->spacing_z}};
        FFL_TRY(heap(job, erg, &row, &one, depth + (size_t)j * width));
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

static ffl_status spread_over_points(ffl_job *job, const ffl_erg *erg, const lattice *l,
                                     const ffl_domain *points, float *depth)
{
    const size_t count = ffl_domain_count(points);
    ffl_dune_fields f;
    FFL_TRY(new_fields(job, count, l->fields.present, &f));
    for (int field = 0; field < FFL_DUNE_FIELDS; field++)
        if (f.present >> field & 1)
            FFL_PICK_KERNELS(ffl_dune_heap, job->context)
                ->spread_to_points(plane_of(&l->fields, field), l->window.width, l->across, l->down,
                                   count, plane_of(&f, field));
    return heap(job, erg, &f, points, depth);
}

/* Points that lie close together share their nodes; others are halved until they do. The halves go in
 * order, since each may run a vector over its end. */
static ffl_status by_lattice(ffl_job *job, const ffl_erg *erg, const ffl_domain *domain, float *depth)
{
    const ffl_window *w = &domain->window;
    const size_t count = ffl_domain_count(domain);
    const line across = {domain->x, w->column, w->spacing_x, (size_t)w->width};
    const line down = {domain->z, w->row, w->spacing_z, domain->z ? count : (size_t)w->height};
    int64_t column, row;
    const int64_t columns = nodes_for(erg, across, &column), rows = nodes_for(erg, down, &row);
    if (domain->x &&
        (count > MOST_POINTS || (double)columns * (double)rows > 8.0 * (double)count + 32)) {
        ffl_domain half = *domain;
        half.window.width /= 2;
        FFL_TRY(by_lattice(job, erg, &half, depth));
        const int done = half.window.width;
        half = (ffl_domain){*w, domain->x + done, NULL, domain->z + done};
        half.window.width -= done;
        return by_lattice(job, erg, &half, depth + done);
    }
    const ffl_mark mark = ffl_scratch_mark(job);
    lattice l = {.window = {column, row, (int32_t)columns, (int32_t)rows, cell_of(erg), cell_of(erg)}};
    FFL_TRY(shape(job, erg, &(ffl_domain){.window = l.window}, spacing_of(domain), &(windward){0},
                  &l.fields));
    if (l.fields.present) {
        FFL_TRY(place(job, erg, across, column, &l.across));
        FFL_TRY(place(job, erg, down, row, &l.down));
        FFL_TRY(domain->x ? spread_over_points(job, erg, &l, domain, depth)
                          : spread_over_grid(job, erg, &l, w, depth));
    } else {
        memset(depth, 0, count * sizeof *depth);
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_status ffl_erg_depth(ffl_job *job, const ffl_erg *erg, const ffl_domain *domain, float *depth)
{
    if (spacing_of(domain) < cell_of(erg))
        return by_lattice(job, erg, domain, depth);
    windward at = {0};
    ffl_dune_fields f;
    FFL_TRY(shape(job, erg, domain, spacing_of(domain), &at, &f));
    FFL_PICK_KERNELS(ffl_dune_heap, job->context)
        ->heap(&f, at.x, at.z, erg->salt, ffl_domain_count(domain), depth);
    return FFL_OK;
}
