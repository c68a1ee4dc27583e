#include "world/swath.h"

ffl_segment ffl_segment_between(double from_x, double from_z, double to_x, double to_z)
{
    double east = to_x - from_x, south = to_z - from_z, length = sqrt(east * east + south * south);
    return length > 0 ? (ffl_segment){from_x, from_z, east / length, south / length, length}
                      : (ffl_segment){from_x, from_z, 1, 0, 0};
}

ffl_area ffl_domain_area(const ffl_domain *domain)
{
    const ffl_window *w = &domain->window;
    if (!domain->x)
        return (ffl_area){(double)w->column * w->spacing_x, (double)w->row * w->spacing_z,
                          (double)(w->column + w->width - 1) * w->spacing_x,
                          (double)(w->row + w->height - 1) * w->spacing_z};
    ffl_area area = {domain->x[0], domain->z[0], domain->x[0], domain->z[0]};
    for (int i = 1; i < w->width; i++)
        area = (ffl_area){ffl_mind(area.west, domain->x[i]), ffl_mind(area.north, domain->z[i]),
                          ffl_maxd(area.east, domain->x[i]), ffl_maxd(area.south, domain->z[i])};
    return area;
}

/* Where a position falls among `count` samples, with `spare` more to allow for rounding. */
static int index_of(double position, double spacing, int64_t first, int count, int spare)
{
    return (int)ffl_clampd(position / spacing - (double)first + spare, 0, count);
}

ffl_swath ffl_swath_of(const ffl_domain *domain, const ffl_segment *segment, double beside,
                       double beyond)
{
    const ffl_window *w = &domain->window;
    ffl_swath s = {.domain = domain,
                   .segment = segment,
                   .beside = beside,
                   .beyond = beyond,
                   .end_column = w->width,
                   .end_row = 1};
    if (domain->x)
        return s;
    double half = 0.5 * segment->length, x = segment->x + half * segment->east,
           z = segment->z + half * segment->south;
    double wide = (half + beyond) * fabs(segment->east) + beside * fabs(segment->south) + 0.01;
    double deep = (half + beyond) * fabs(segment->south) + beside * fabs(segment->east) + 0.01;
    s.column = s.first_column = index_of(x - wide, w->spacing_x, w->column, w->width, -1);
    s.end_column = index_of(x + wide, w->spacing_x, w->column, w->width, 2);
    s.row = index_of(z - deep, w->spacing_z, w->row, w->height, -1);
    s.end_row = s.column < s.end_column ? index_of(z + deep, w->spacing_z, w->row, w->height, 2) : 0;
    return s;
}
