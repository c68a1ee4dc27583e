/* What tectonics and climate ask of each region of a continent: its relief, and how hard each process
 * works there. These change slowly, so they are kept on a coarse lattice and read between its points.
 */
#ifndef FFL_EROSION_CONTINENTS_REGIONS_H
#define FFL_EROSION_CONTINENTS_REGIONS_H

#include "erosion/continents/plates.h"

typedef enum ffl_trait {
    /* The `region` node offers these, in this order. */
    FFL_TRAIT_TEMPERATURE,
    FFL_TRAIT_MOISTURE,
    FFL_TRAIT_UPLIFT,
    FFL_TRAIT_INLAND, /* roughly the metres from the coast; below 0 at sea */
    FFL_TRAIT_SOIL,
    FFL_TRAIT_SEDIMENT,
    FFL_TRAIT_ICE,
    FFL_TRAIT_YOUTH,
    FFL_TRAIT_FOLDS,
    FFL_TRAIT_FAULTS,
    FFL_TRAIT_VOLCANOES,
    FFL_TRAIT_KARST,
    FFL_TRAIT_WAVES,
    FFL_TRAIT_SAND,
    FFL_TRAIT_SALT, /* how many pans there may be; the node gives where they are */
    /* The rest are metres, but for the last four. */
    FFL_TRAIT_TARGET,
    FFL_TRAIT_TABLE,   /* the height of the surface that rivers have only begun to cut */
    FFL_TRAIT_DROWNED, /* how far ice has ground the mouths of valleys below the sea */
    FFL_TRAIT_DEPTH,   /* of the sea */
    FFL_TRAIT_ALONG,
    FFL_TRAIT_ACROSS, /* the grain of the rock */
    FFL_TRAIT_GRAIN,  /* 0 where those two jump from one belt to the next, and 1 well away */
    FFL_TRAIT_EASE,   /* see ffl_grade */
    FFL_TRAIT_RAGGED, /* how broken the coast is */
    FFL_TRAIT_LAKES,  /* from 0 to 1 */
    FFL_TRAITS
} ffl_trait;

typedef enum ffl_region_noise {
    FFL_REGION_BEND_X,
    FFL_REGION_BEND_Z,
    FFL_REGION_CRUST,
    FFL_REGION_SWELL,
    FFL_REGION_HILLS,
    FFL_REGION_TABLES,
    FFL_REGION_LIMESTONE,
    FFL_REGION_MASSIFS,
    FFL_REGION_WARMTH,
    FFL_REGION_WETNESS,
    /* These are read along and across the grain. */
    FFL_REGION_STRIPES,
    FFL_REGION_BLOCKS,
    /* And these in cells of the tier above. */
    FFL_REGION_WARP_X,
    FFL_REGION_WARP_Z,
    FFL_REGION_SHORE,
    FFL_REGION_BASINS, /* in cells of its own tier */
    FFL_REGION_NOISES
} ffl_region_noise;

typedef struct ffl_continents {
    /* The node sets these. */
    double size;
    float share, basins, variety;
    ffl_field tectonics, temperature, moisture;
    ffl_field allowed[FFL_TRAITS]; /* where given, a trait is multiplied by this */

    const ffl_land *land;
    ffl_plates young, old;
    ffl_noise noises[FFL_REGION_NOISES];
    struct ffl_tap {
        const struct ffl_continents *continents;
        ffl_trait trait;
    } taps[FFL_TRAITS]; /* what the land's drives point to */
} ffl_continents;

/* Glaciers never form above this height, so it scales the `ice` drive. */
#define FFL_HIGHEST_SNOW_M 5600.0f

ffl_status ffl_continents_init(ffl_continents *continents, const ffl_land *land, ffl_error *error);

/* The belts at places on the plates. Also fills the noises before FFL_REGION_STRIPES, each padded to a
 * vector. */
ffl_status ffl_move_plates(ffl_job *job, const ffl_continents *c, const double *x, const double *z,
                           size_t count, float *noises, ffl_belts *belts);

/* The place on the plates that is the world's origin. */
typedef struct ffl_home {
    double x, z;
} ffl_home;

ffl_status ffl_find_home(ffl_job *job, const ffl_continents *continents, ffl_home *home);

/* Fills one plane for each trait, packed. */
ffl_status ffl_survey_regions(ffl_job *job, const ffl_continents *continents, ffl_box box, int level,
                              float *planes);

/* A quadratic B-spline. `share` runs from half way to the point before to half way to the next. */
static inline float ffl_spline(float before, float at, float after, float share)
{
    return ffl_lerp(ffl_lerp(0.5f * (before + at), at, share), ffl_lerp(at, 0.5f * (at + after), share),
                    share);
}

/* A trait from the cache, packed. */
ffl_status ffl_trait_at(ffl_job *job, const ffl_continents *continents, ffl_trait trait,
                        const ffl_places *places, float *out);
/* The same in scratch memory. */
ffl_status ffl_trait_over(ffl_job *job, const ffl_land *land, ffl_trait trait, ffl_box box, int level,
                          float **values);
/* From a lattice twice as wide, for boxes that reach far beyond a piece. */
ffl_status ffl_rough_trait_over(ffl_job *job, const ffl_land *land, ffl_trait trait, ffl_box box,
                                int level, float **values);
ffl_field ffl_trait_field(const ffl_continents *continents, ffl_trait trait);

/* Keeps sand off the plains of rivers, or salt to its pans. This solves the land under any that there
 * is. */
ffl_status ffl_fit_to_land(ffl_job *job, const ffl_land *land, ffl_trait trait, const ffl_places *at,
                           float *values);

/* Land that has no way to the ocean drains to an inland sea. */
typedef struct ffl_inland_sea {
    double x, z;
    float radius, level;
} ffl_inland_sea;

/* All still water within this distance of an inland sea's rim belongs to it. */
#define FFL_BASIN_M 260e3f

/* Those whose basins may touch the box, in scratch memory. */
ffl_status ffl_find_inland_seas(ffl_job *job, const ffl_continents *continents, ffl_box box, int level,
                                ffl_inland_sea **seas, int *count);

/* The same, if the origin were at `home`. */
ffl_status ffl_seas_from(ffl_job *job, const ffl_continents *c, ffl_home home, ffl_area area,
                         ffl_inland_sea **seas, int *count);

/* Metres from the sea's rim, taken as a circle. */
static inline float ffl_beyond_sea(const ffl_inland_sea *sea, double x, double z)
{
    return (float)sqrt((x - sea->x) * (x - sea->x) + (z - sea->z) * (z - sea->z)) - sea->radius;
}

/* The one whose basin holds a place, or NULL. */
static inline const ffl_inland_sea *ffl_sea_around(const ffl_inland_sea *seas, int count, double x,
                                                   double z)
{
    for (int n = 0; n < count; n++)
        if (ffl_beyond_sea(&seas[n], x, z) < FFL_BASIN_M)
            return &seas[n];
    return NULL;
}

#endif
