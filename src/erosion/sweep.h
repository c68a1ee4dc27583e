/* Sweeps a cross-section along the valleys: a flood plain, a fan or a glacier's trough. A process first
 * walks the basins and sets out stations, and then gets each sample near each station. */
#ifndef FFL_EROSION_SWEEP_H
#define FFL_EROSION_SWEEP_H

#include "erosion/drainage.h"

typedef struct ffl_station {
    float east, south; /* cells from its sample to the middle of the valley */
    float level;
    float size; /* the process's own, in metres; 0 where there is no station */
} ffl_station;

extern const ffl_plane ffl_station_plane;

/* For each entry, the one with most catchment that drains to it, or itself. In scratch memory. */
ffl_status ffl_main_donors(ffl_job *job, ffl_terrain *t, const ffl_basins *b, int **donors);

/* Moves the stations off the lattice's corners, onto a line that bends over `stiffness` times their
 * size and these cells more. */
ffl_status ffl_straighten_stations(ffl_job *job, ffl_terrain *t, const ffl_basins *b, const int *donors,
                                   float stiffness, float cells);

/* Some samples of a row, and their distances in metres from one station. */
typedef struct ffl_sweep_row {
    ffl_station station;
    float reach;
    int first, count; /* `first` counts from the band's first sample */
    const float *out;
} ffl_sweep_row;

typedef struct ffl_section {
    float size_reach, more_reach; /* it reaches this many times a station's size, and these metres */
    /* Must give the same result in any order, as taking the least does. */
    void (*apply)(const ffl_sweep_row *row, void *user);
} ffl_section;

/* No reach may pass this many cells, and no station strays further than the second. */
enum { FFL_MOST_SWEEP = 56, FFL_MOST_STATION_STRAY = 8 };

/* The largest size whose reach is within that limit. */
float ffl_largest_station(const ffl_terrain *t, const ffl_section *section);

/* As ffl_each_band, for a task that calls ffl_sweep. The stations must not change meanwhile. */
ffl_status ffl_each_swept_band(ffl_job *job, ffl_terrain *t, ffl_band_task *run, void *user);

void ffl_sweep(const ffl_terrain *t, ffl_box band, const ffl_section *section, void *user);

#endif
