/* Eroded land: endless landmasses, or one finite map. docs/erosion.md explains the method.
 *
 *   layout.c    cuts one global noise into landmasses of bounded size
 *   stages.h    erodes each landmass whole, coarse to fine, and gives it lakes and rivers
 *   carve/      the stages and finer levels of land that keeps to its source
 *   continents/ tectonics, and land too large to solve whole
 *   refine.c    adds finer levels, locally, without ever making a pit
 *   channels.c  cuts the rivers into any window
 *   levels.c    keeps each level as cached tiles
 *   sample.h    reads them at any spacing
 *   water/      keeps lakes and rivers right where other nodes reshape the land
 *
 * Level n has a sample every 2^n metres, on one lattice for the whole world. The sea is at 0. */
#ifndef FFL_EROSION_LAND_H
#define FFL_EROSION_LAND_H

#include "erosion/stages.h"
#include "noise/noise.h"

#include <math.h>

/* A grid, or points as one row of `window.width`. */
typedef struct ffl_places {
    ffl_window window;
    const double *x, *z; /* NULL for a grid. Readable to the next multiple of 16 */
} ffl_places;

/* Values from a layer above. `sample` writes them packed, and may run a vector over their end. */
typedef struct ffl_field {
    ffl_status (*sample)(ffl_job *job, const void *user, const ffl_places *places, float *out);
    const void *user; /* NULL if there is no such field */
    float low, high;
} ffl_field;

/* Whether one of FFL_LAND_DRIVES does anything, anywhere. */
static inline bool ffl_is_driven(const ffl_field *drive)
{
    return drive->high > 0;
}

/* See geography.h. */
extern const struct ffl_geography ffl_endless_geography, ffl_map_geography, ffl_carved_geography,
    ffl_continent_geography;

#define FFL_DECLARE_LAND_PARAM(name, ...) float name;
#define FFL_DECLARE_LAND_DRIVE(name, help) ffl_field name;

typedef struct ffl_land_settings {
    const struct ffl_geography *geography;
    uint64_t seed;
    uint64_t key;    /* for the cache: differs whenever anything here does */
    bool is_lasting; /* the key is the same in any process, so results may be stored */
    /* The same, without the parameters that only later work reads. 0 where nothing is left out. */
    uint64_t layout_key, valleys_key, landmass_key;
    FFL_LAND_PARAMS(FFL_DECLARE_LAND_PARAM)
    struct {
        FFL_LAND_DRIVES(FFL_DECLARE_LAND_DRIVE)
    } drives;

    /* For endless landmasses. */
    double size;
    float share, height, plateaus;
    ffl_field coast, uplift;

    /* For continents, with `height`. */
    struct ffl_continents *continents;

    /* For one finite map. */
    ffl_field source;
    double west, north, east, south;
    float sea_level; /* in the source, and in the result */
    float fidelity;  /* 0 to 1 */
    float roughen;   /* layout cells by which the source is warped */

    /* For a map that is carved. */
    ffl_field protect;
    float depth;      /* the most that ground moves; below 0 to suit the source */
    float sediment;   /* 0 to 1 */
    float outlines;   /* 0 to 1 */
    ffl_window cells; /* of the source's heightmap, or width 0 */
    bool is_raster;   /* the source is that heightmap alone, so has nothing finer than its cells */
    bool is_inset;    /* the source goes on beyond the map, so carving fades out towards its edge */
    bool only_drains; /* finds the water on the source, and leaves its heights as they are */
} ffl_land_settings;

enum { FFL_FINEST_LEVEL = -2, FFL_CHANNEL_LEVEL = 4 };

enum {
    FFL_MOST_SPAN = 50,    /* layout cells; a landmass spans from half of this up */
    FFL_COARSEST_SOLVE = 7 /* local refinement looks streaky if it starts from wider cells */
};

typedef enum ffl_land_noise {
    FFL_NOISE_CRUST,
    FFL_NOISE_STRAITS,
    FFL_NOISE_OCEANS,
    FFL_NOISE_CRUST_BEND_X,
    FFL_NOISE_CRUST_BEND_Z,
    FFL_NOISE_COAST_BEND_X,
    FFL_NOISE_COAST_BEND_Z,
    FFL_NOISE_COAST,
    FFL_NOISE_RANGES,
    FFL_NOISE_MASSIFS,
    FFL_NOISE_ROCK,
    FFL_NOISE_SCOOPS,
    FFL_NOISE_LAKELAND,
    FFL_NOISE_SEA_BED,
    FFL_NOISE_SURF,
    FFL_NOISE_BANKS,
    /* These are sampled in cells rather than metres, from another place at each level. */
    FFL_NOISE_JITTER,
    FFL_NOISE_SWELL,
    FFL_NOISE_CRAGS,
    FFL_NOISE_PATCHES,
    FFL_NOISE_ROLL, /* in its own widths: see ffl_carving_noise */
    /* In metres again. A noise's place in this list seeds it, so new ones go last. */
    FFL_NOISE_OUTCROPS,
    FFL_NOISE_BLUFFS,
    FFL_NOISE_TERRACES,
    FFL_NOISE_BASINS,
    FFL_NOISE_WALLS,
    FFL_NOISE_DIP,
    FFL_LAND_NOISES
} ffl_land_noise;

typedef struct ffl_land {
    ffl_land_settings settings;
    int layout_level;    /* the coarsest that is solved */
    int solve_level;     /* the finest that needs a whole landmass */
    int span;            /* the most layout cells that a landmass may span */
    float relief;        /* about the height of the highest peaks over the lowest outlet */
    float ceiling;       /* peaks are bent softly away from this height above it */
    float deep;          /* rivers were graded to this height; the sea then rose over their mouths */
    float abyss;         /* how far the sea bed goes below that */
    float base;          /* targets are measured from this height */
    float lowest_outlet; /* no outlet lies below this height */
    int gain_side;       /* points on a side of the grid on which heights are held to their target */
    float talus;         /* the steepest ordinary hillside */
    float river_area;    /* the catchment at which a river starts, in square metres */
    float snow_span;     /* the snow line is at 0.8 of this with no ice */
    float slack;         /* the share of the least slope that rivers must keep */
    float low, high;     /* bounds on the result */
    ffl_noise noises[FFL_LAND_NOISES];
} ffl_land;

ffl_status ffl_land_init(ffl_land *land, const ffl_land_settings *settings, ffl_error *error);

/* A noise of the land's own. `salt` picks its pattern among those of the land's seed. */
typedef struct ffl_own_noise {
    ffl_basis basis;
    uint64_t salt;
    int octaves;
    double scale, persistence, factor;
} ffl_own_noise;

ffl_status ffl_make_own_noise(const ffl_land *land, ffl_own_noise own, ffl_noise *noise,
                              ffl_error *error);

/* Carved land keeps to its source. All other land is raised to a target. */
static inline bool ffl_is_carved(const ffl_land *land)
{
    return land->settings.geography == &ffl_carved_geography;
}

static inline bool ffl_is_raised(const ffl_land *land)
{
    return !ffl_is_carved(land);
}

/* It is solved in pieces: see continents/pieces.h. */
static inline bool ffl_is_continent(const ffl_land *land)
{
    return land->settings.geography == &ffl_continent_geography;
}

static inline bool ffl_has_sediment(const ffl_land *land)
{
    return ffl_is_driven(&land->settings.drives.sediment);
}

/* For a finite map: samples that cover it, fine enough to show its valleys. */
ffl_window ffl_land_extent(const ffl_land *land);

/* The catchment in square metres above which water runs as a river. */
static inline float ffl_least_river(const ffl_land *land)
{
    return land->settings.rivers > 0 ? land->river_area : INFINITY;
}

#endif
