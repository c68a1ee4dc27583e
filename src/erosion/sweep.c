#include "erosion/sweep.h"

const ffl_plane ffl_station_plane = {sizeof(ffl_station), .kept = false};

static void find_main_donors(ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)t;
    int *restrict donors = user;
    for (int q = b->outlets; q < b->count; q++) {
        donors[q] = q;
        const int below = b->below[q], best = donors[below];
        donors[below] = ((best == below) | (b->catchment[q] > b->catchment[best])) ? q : best;
    }
}

ffl_status ffl_main_donors(ffl_job *job, ffl_terrain *t, const ffl_basins *b, int **donors)
{
    if (!(*donors = FFL_SCRATCH(job, int, b->count)))
        return FFL_FAIL_MEMORY(job->error);
    for (int q = 0; q < b->outlets; q++)
        (*donors)[q] = q;
    return ffl_walk(job, t, b, FFL_UPSTREAM, find_main_donors, *donors);
}

static void draw_toward(const ffl_terrain *t, ffl_station *stations, int i, int j, float stiffness,
                        float cells)
{
    ffl_station *s = &stations[i];
    const int w = t->box.w, east = j % w - i % w, south = j / w - i / w;
    const float length = stiffness * s->size + cells * cell_size(t->level),
                pull = length / (length + cell_size(t->level));
    const float most = FFL_MOST_STATION_STRAY;
    s->east = ffl_clampf(ffl_lerp(s->east, (float)east + stations[j].east, pull), -most, most);
    s->south = ffl_clampf(ffl_lerp(s->south, (float)south + stations[j].south, pull), -most, most);
}

typedef struct smoothing {
    ffl_station *stations;
    const int *donors;
    float stiffness, cells;
} smoothing;

static void drag_down(ffl_terrain *t, const ffl_basins *b, void *user)
{
    const smoothing s = *(const smoothing *)user;
    for (int q = b->count - 1; q >= b->outlets; q--)
        if (s.stations[b->sample[q]].size > 0)
            draw_toward(t, s.stations, b->sample[q], b->sample[s.donors[q]], s.stiffness, s.cells);
}

static void drag_back(ffl_terrain *t, const ffl_basins *b, void *user)
{
    const smoothing s = *(const smoothing *)user;
    for (int q = b->outlets; q < b->count; q++)
        if (s.stations[b->sample[q]].size > 0)
            draw_toward(t, s.stations, b->sample[q], b->sample[b->below[q]], s.stiffness, s.cells);
}

/* One pass drags each station down its valley, and the other drags it back. */
ffl_status ffl_straighten_stations(ffl_job *job, ffl_terrain *t, const ffl_basins *b, const int *donors,
                                   float stiffness, float cells)
{
    smoothing s = {ffl_plane_in(&t->planes, &ffl_station_plane), donors, stiffness, cells};
    FFL_TRY(ffl_walk(job, t, b, FFL_DOWNSTREAM, drag_down, &s));
    return ffl_walk(job, t, b, FFL_UPSTREAM, drag_back, &s);
}

float ffl_largest_station(const ffl_terrain *t, const ffl_section *section)
{
    return (FFL_MOST_SWEEP * cell_size(t->level) - section->more_reach) / section->size_reach;
}

static void sweep_station(const ffl_terrain *t, ffl_box band, const ffl_section *section, void *user,
                          int column, int row, ffl_station s)
{
    const float cell = cell_size(t->level);
    const float reach = section->size_reach * s.size + section->more_reach;
    const float cells = ffl_minf(reach / cell, FFL_MOST_SWEEP);
    const int x = column + (int)ffl_floor(s.east), z = row + (int)ffl_floor(s.south);
    float out[2 * FFL_MOST_SWEEP + 4];
    for (int j = ffl_maxi(z - (int)cells, 0); j <= ffl_mini(z + (int)cells + 1, band.h - 1); j++) {
        const float south = (float)(j - row) - s.south;
        const int half = (int)sqrtf(ffl_maxf(cells * cells - south * south, 0));
        const int first = ffl_maxi(x - half, 0), count = ffl_mini(x + half + 2, band.w) - first;
        for (int i = 0; i < count; i++) {
            const float east = (float)(first + i - column) - s.east;
            out[i] = cell * sqrtf(east * east + south * south);
        }
        if (count > 0)
            section->apply(&(ffl_sweep_row){s, reach, j * band.w + first, count, out}, user);
    }
}

typedef struct ffl_station_row {
    const uint16_t *columns;
    int count;
    float largest, stray; /* the most of their sizes, and of their cells off the row */
} station_row;

typedef struct indexing {
    station_row *rows;
    uint16_t *columns;
} indexing;

static ffl_status index_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const indexing *x = user;
    uint16_t *columns = x->columns + first;
    for (int row = first / band.w; row < first / band.w + band.h; row++) {
        const ffl_station *stations =
            (const ffl_station *)ffl_plane_in(&t->planes, &ffl_station_plane) + row * band.w;
        station_row r = {.columns = columns};
        for (int column = 0; column < band.w; column++) {
            columns[r.count] = (uint16_t)column;
            r.count += stations[column].size > 0;
        }
        for (int n = 0; n < r.count; n++) {
            r.largest = ffl_maxf(r.largest, stations[columns[n]].size);
            r.stray = ffl_maxf(r.stray, fabsf(stations[columns[n]].south));
        }
        x->rows[row] = r;
        columns += r.count;
    }
    return FFL_OK;
}

ffl_status ffl_each_swept_band(ffl_job *job, ffl_terrain *t, ffl_band_task *run, void *user)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    indexing x = {FFL_SCRATCH(job, station_row, t->box.h),
                  FFL_SCRATCH(job, uint16_t, box_count(t->box))};
    if (!x.rows || !x.columns)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_each_band(job, t, index_band, &x));
    t->station_rows = x.rows;
    const ffl_status status = ffl_each_band(job, t, run, user);
    t->station_rows = NULL;
    ffl_scratch_rewind(job, mark);
    return status;
}

void ffl_sweep(const ffl_terrain *t, ffl_box band, const ffl_section *section, void *user)
{
    const ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    const int top = (int)(band.z - t->box.z), around = FFL_MOST_SWEEP + FFL_MOST_STATION_STRAY + 1;
    for (int row = ffl_maxi(top - around, 0); row < ffl_mini(top + band.h + around, t->box.h); row++) {
        const station_row *r = &t->station_rows[row];
        /* The size that a station of this row needs, to reach the band. */
        const float cells = (float)ffl_maxi(top - row, row - (top + band.h - 1)) - r->stray - 2;
        const float least = (cells * cell_size(t->level) - section->more_reach) / section->size_reach;
        for (int n = 0; r->largest >= least && n < r->count; n++)
            if (stations[row * band.w + r->columns[n]].size >= least)
                sweep_station(t, band, section, user, r->columns[n], row - top,
                              stations[row * band.w + r->columns[n]]);
    }
}
