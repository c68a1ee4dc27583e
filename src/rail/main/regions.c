#include "rail/main/regions.h"

#include "base/memory.h"
#include "rail/main/trace.h"

enum {
    REGION_SECTIONS = 8,
    REGION_COARSER = 16, /* a region's lattice, against a section's */
    REGION_ROWS = 2 * 70 + 1
};

/* If all ground near the origin costs more than this, the line starts further off. */
static const float DEAREST_HOME = 3;

typedef struct region {
    ffl_xz ends[REGION_SECTIONS + 1]; /* of its sections, roughly */
} region;

/* Where a region starts: among the most land, within a quarter of its length of the home's row. */
static ffl_status region_start(ffl_job *job, const ffl_railway *r, ffl_xz home, int64_t number,
                               ffl_xz *start)
{
    enum { AROUND = 4, CHOICES = 20, COLUMNS = 2 * AROUND + 1, ROWS = 2 * (CHOICES + AROUND) + 1 };
    const double cell = 2 * REGION_COARSER * cell_of(r);
    *start = (ffl_xz){home.x + (double)number * REGION_SECTIONS * FFL_SECTION_LEGS * r->stride, home.z};
    if (number == 0)
        return FFL_OK;
    ffl_domain domain = {.window = {ffl_floor(start->x / cell) - AROUND,
                                    ffl_floor(start->z / cell) - ROWS / 2, COLUMNS, ROWS, cell, cell}};
    ffl_soundings s;
    FFL_TRY(ffl_country_sound(job, &r->country, &domain, &s));
    int most = -1, best = 0;
    for (int choice = -CHOICES; choice <= CHOICES; choice++) {
        int worth = CHOICES * CHOICES - choice * choice;
        for (int i = 0; i < COLUMNS * COLUMNS; i++)
            worth += s.wet[(CHOICES + choice) * COLUMNS + i] ? 0 : 100;
        if (worth > most) {
            most = worth;
            best = choice;
        }
    }
    start->z += best * cell;
    return FFL_OK;
}

/* The even end of section 0, for a line along the valleys. */
static ffl_xz first_end(const ffl_railway *r, const ffl_line_home *home)
{
    return (ffl_xz){home->point.at.x + FFL_SECTION_LEGS * r->stride, home->gates[1].point.at.z};
}

static ffl_status trace_region(ffl_job *job, const ffl_railway *r, const ffl_line_home *home,
                               int64_t number, region *made)
{
    enum { SECTION_COLUMNS = FFL_SECTION_LEGS * STRIDE_CELLS / REGION_COARSER };
    const int known = r->keeps_to_valleys && number == 0; /* sections */
    ffl_chart chart = {.railway = r,
                       .columns = (REGION_SECTIONS - known) * SECTION_COLUMNS + 1,
                       .rows = REGION_ROWS,
                       .cell = REGION_COARSER * cell_of(r),
                       .swerve = 1};
    FFL_TRY(region_start(job, r, home->point.at, number, made->ends));
    chart.from = known ? first_end(r, home) : *made->ends;
    FFL_TRY(region_start(job, r, home->point.at, number + 1, &chart.to));
    ffl_traced course;
    FFL_TRY(ffl_trace(job, &chart, &course));
    for (int i = known; i <= REGION_SECTIONS; i++)
        made->ends[i] = course.points[(i - known) * SECTION_COLUMNS].at;
    return FFL_OK;
}

/* ---- The line's home, from which the strides are counted */

static ffl_status find_lowland_home(ffl_job *job, const ffl_railway *r, ffl_trace_point *point)
{
    const ffl_xz near = {1.5 * r->stride, 1.5 * r->stride}, far = xz_scale(near, 8);
    FFL_TRY(ffl_find_lowland(job, r, (ffl_xz){0, 0}, near, cell_of(r), point));
    if (point->cost <= DEAREST_HOME)
        return FFL_OK;
    FFL_TRY(ffl_find_lowland(job, r, (ffl_xz){0, 0}, far, REGION_COARSER * cell_of(r), point));
    return ffl_find_lowland(job, r, point->at, near, cell_of(r), point);
}

static ffl_status find_valley_home(ffl_job *job, const ffl_railway *r, ffl_line_home *found)
{
    const double cell = cell_of(r);
    ffl_xz view;
    FFL_TRY(ffl_find_natural_view(job, r->country.world, r->start, &view.x, &view.z));
    found->view = (ffl_xz){cell * floor(view.x / cell + 0.5), cell * floor(view.z / cell + 0.5)};
    FFL_TRY(ffl_find_first_section(job, r, found->view, cell, found->gates));
    found->point = found->gates->point;
    return FFL_OK;
}

static ffl_status make_home(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                            size_t *bytes)
{
    (void)key;
    const ffl_railway *r = user;
    ffl_line_home made = {0};
    FFL_TRY(r->keeps_to_valleys ? find_valley_home(job, r, &made)
                                : find_lowland_home(job, r, &made.point));
    return ffl_keep_copy(job, &made, sizeof made, result, bytes);
}

ffl_status ffl_find_line_home(ffl_job *job, const ffl_railway *r, ffl_line_home *found)
{
    return ffl_railway_recall(job, r, (ffl_cache_key){.kind = FFL_CACHED_HOME}, make_home, found,
                              sizeof *found);
}

static ffl_status make_region(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                              size_t *bytes)
{
    ffl_line_home start;
    region made;
    FFL_TRY(ffl_find_line_home(job, user, &start));
    FFL_TRY(trace_region(job, user, &start, key->x, &made));
    return ffl_keep_copy(job, &made, sizeof made, result, bytes);
}

ffl_status ffl_rough_ends(ffl_job *job, const ffl_railway *r, int64_t section, ffl_xz ends[2])
{
    if (r->keeps_to_valleys && section == 0) { /* which need not wait for its region */
        ffl_line_home home;
        FFL_TRY(ffl_find_line_home(job, r, &home));
        ends[0] = home.point.at;
        ends[1] = first_end(r, &home);
        return FFL_OK;
    }
    int64_t number = ffl_floor_div(section, REGION_SECTIONS);
    region found;
    FFL_TRY(ffl_railway_recall(job, r, (ffl_cache_key){.kind = FFL_CACHED_REGION, .x = number},
                               make_region, &found, sizeof found));
    for (int i = 0; i < 2; i++)
        ends[i] = found.ends[section - number * REGION_SECTIONS + i];
    return FFL_OK;
}
