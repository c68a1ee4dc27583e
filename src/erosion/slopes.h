/* Refinement of land that has more than rivers at work on it. At each level, creases are kept sharp,
 * soil creeps, rock breaks into blocks, and runoff cuts valleys and gullies. docs/solver.md explains.
 */
#ifndef FFL_EROSION_SLOPES_H
#define FFL_EROSION_SLOPES_H

#include "erosion/refine_kernels.h"

static inline bool ffl_is_weathered(const ffl_land *land)
{
#define FFL_OR_IS_DRIVEN(name, help) || ffl_is_driven(&land->settings.drives.name)
    return ffl_is_continent(land) || land->settings.lowland > 0 FFL_LAND_DRIVES(FFL_OR_IS_DRIVEN);
#undef FFL_OR_IS_DRIVEN
}

/* At a continent's first level, a wider margin would need nine of its pieces where four do. So the
 * steps that the next level repeats are left out. */
static inline bool ffl_has_narrow_margin(const ffl_land *land, int level)
{
    return ffl_is_continent(land) && level == land->solve_level - 1;
}

/* How far in from a sheet's edge ffl_weather_slopes spoils it. */
int ffl_weathering_margin(const ffl_land *land, int level);
ffl_status ffl_weather_slopes(ffl_job *job, const ffl_land *land, int level, ffl_sheet *s);

/* What one level does. A "fall" is the ground's own over a cell. */
typedef struct ffl_weathering {
    float rejudged; /* the share of the strain that is measured afresh */
    float shift;    /* cells by which noise moves the ground sideways */
    float bent;     /* and how many more on steep ground, where no creep hides the lattice */
    float along;    /* how far creases are smoothed along their length */
    float jag;      /* how far crests are notched, as a share of their height over two cells */
    float rounded;  /* the strain up to which soil rounds a crest */
    float blur;     /* how far soil is only smoothed, in place of all that */
    float creep;    /* of soil, in each age or step of wear */
    int settles;    /* steps toward the goal, before water cuts */

    float bed;    /* metres from one bed of rock to the next */
    float ledges; /* how far the hard ones are drawn out into steps */
    float risers; /* the same for thin beds, on bare rock */
    float blocks; /* their height, in falls */
    float edge;   /* and how blunt they are */

    /* Where rock lies close under the soil. These need `rejudged`. */
    float buried; /* the share of the blocks that shows */
    float banded; /* and of the ledges */
    float bared;  /* how much less the soil creeps */
    float lumps;  /* more `shift` */
    float knobs;  /* their height, in falls */
    float joints; /* the depth of their furrows, in falls */

    /* Where there is frost. These need `ages`. */
    float frost;  /* how far it takes over from soil and lumps */
    float sparse; /* and how much more water gullies need */
    float kept;   /* how much of their small relief is put back, once faces are planed */
    float aretes; /* how far crests of hard rock are drawn up */
    float flutes; /* their depth, in falls. Faces are planed at the levels that have them */
    float seams;  /* the height of thin beds and joints, in cells */
    float traces; /* and how much more on crags */

    float grain;    /* metres */
    float on_flats; /* the share of that on level ground */
    float heaved;   /* how much more there is on shady slopes than on sunny ones */
    float hummocks; /* metres, at a level that water cuts */
    float stones;   /* metres */
    float streaks;  /* metres */
    float mounds;   /* metres */
    float slumps;   /* the share of the likeliest sites that have one */

    int ages;      /* steps of incision, which needs `rejudged` */
    float source;  /* the square metres of catchment at which water starts to cut soil */
    float sheet;   /* the most metres of even slope whose water is added to that */
    float rills;   /* how many times less is needed on bare ground */
    float grown;   /* the cut is half its most at (1 + this) squared sources */
    float bite;    /* the most that an age cuts, in cells */
    float graded;  /* the slope of a bed, at its source, at which the cut is halved */
    float banks;   /* the share of the cut that goes by the neighbours' water */
    float swept;   /* the share of the creep that a large stream carries off */
    float lure;    /* how much more some samples draw water than their neighbours do */
    float lift;    /* cells by which an age raises hills of soil */
    float steeper; /* how many times its slope steep ground may come to have, before it slides */
    float spall;   /* the creep of crests, whether of soil or of rock */
    float scree;   /* how fast it gathers, from 0 to 1 */

    float tracts;    /* how much more is cut in tracts of hard rock; below 0, less */
    float on_gentle; /* up to 1: how much less is cut on gentle ground, */
    float on_steep;  /* on steep ground, */
    float on_hard;   /* where rock is near, */
    float on_frost;  /* on slopes that have frost, */
    float on_ice;    /* and where ice has been */

    float feet;   /* how far the feet of hills are lowered, in falls */
    int planings; /* the steps in which they are */

    bool has_gullies;
    int runnels; /* steps in which they are cut */
} ffl_weathering;

enum {
    FFL_SPREAD = 5, /* cells over which `spread` blurs a plane */
    FFL_PLANING_RIM = 7,
    FFL_SCORING_RIM = 5,
    FFL_GULLY_ROUNDS = 6, /* of runoff */
    FFL_GULLY_REACH = 3   /* how far from a sample the gully through it is drawn, in cells */
};

/* Planes over a sheet, and what is the same all over it. */
typedef struct ffl_slopes {
    ffl_weathering is;
    float rugged, river_area, high;
    int level;
    float strike[2]; /* east and south */
    uint32_t salt;   /* the same at every level, so that each finds the same beds */
    const float *soil, *ice;
    const float *steepness; /* the solve's, on land with ice or volcanoes; otherwise NULL */
    const float *swell, *sway, *patches, *outcrops, *dip, *knobs; /* noises */
    float *fall;   /* over a cell. Only falls count, so a sharp crest is as steep as its faces */
    float *hollow; /* how far the ground two cells away is above a sample */
    float *round;  /* from 0 to 1, where soil creeps */
    float *hard;   /* from 0 to 1, where rock lies close under the surface; set if `rejudged` is */
    float *way;    /* holds integers */
    float *yield;  /* a catchment times this is 1 at the head of a gully */
    float *deepest, *room, *depth; /* of a gully: in full, more than the next sample's, and as it is */
    float *base;                   /* the lowest that incision may go */
    float *bite, *lift, *steepest; /* metres: the most cut, the rise and the most fall, in an age */
    float *banks, *lure;
    float *planed;       /* the heights once frost has planed the faces */
    float *east, *south; /* the tilt of those */
} ffl_slopes;

typedef struct ffl_slope_kernels {
    /* Rim 2. Sets `fall`, `hollow`, `round`, the strain and `goal`. */
    void (*aim)(ffl_sheet *sheet, const ffl_slopes *slopes);
    /* These move heights toward `goal` as far as drainage allows, into `next`. `settle` has a rim of 2.
     * `wear` only lowers, lets soil creep, and has a rim of 1. */
    void (*settle)(ffl_sheet *sheet, const ffl_slopes *slopes);
    void (*wear)(ffl_sheet *sheet, const ffl_slopes *slopes);
} ffl_slope_kernels;

typedef struct ffl_texture_kernels {
    /* These add to `goal`, within the rim of `aim`. */
    void (*break_rock)(ffl_sheet *sheet, const ffl_slopes *slopes);
    void (*open_joints)(ffl_sheet *sheet, const ffl_slopes *slopes);
    /* For any ground: turns each height into how far ledges move it. Reads a vector past the end. */
    void (*find_ledges)(float *heights, int count, float thick, uint32_t salt, float *hardness);
} ffl_texture_kernels;

typedef struct ffl_frost_kernels {
    /* Rim FFL_PLANING_RIM. Sets `planed`. */
    void (*plane_faces)(ffl_sheet *sheet, const ffl_slopes *slopes);
    /* Adds to `goal`, within FFL_SCORING_RIM more than the rim of `aim`. */
    void (*score_faces)(ffl_sheet *sheet, const ffl_slopes *slopes);
} ffl_frost_kernels;

typedef struct ffl_grain_kernels {
    /* Adds to `goal`, within the rim of `aim`. */
    void (*roughen)(ffl_sheet *sheet, const ffl_slopes *slopes);
} ffl_grain_kernels;

typedef struct ffl_gully_kernels {
    /* Rim 4, and the rounds and the reach. Sets the catchments and `goal`. */
    void (*aim)(ffl_sheet *sheet, ffl_slopes *slopes);
} ffl_gully_kernels;

typedef struct ffl_incision_kernels {
    /* Rim FFL_SPREAD, and 2 for each age after the first. Moves the heights, and renews the catchments.
     */
    void (*incise)(ffl_sheet *sheet, const ffl_slopes *slopes);
} ffl_incision_kernels;

typedef struct ffl_foot_kernels {
    /* Rim FFL_SPREAD, and 1 for each planing. Lowers the heights. */
    void (*plane)(ffl_sheet *sheet, const ffl_slopes *slopes);
} ffl_foot_kernels;

FFL_DECLARE_KERNELS(ffl_foot_kernels, ffl_foot);
FFL_DECLARE_KERNELS(ffl_incision_kernels, ffl_incision);
FFL_DECLARE_KERNELS(ffl_slope_kernels, ffl_slope);
FFL_DECLARE_KERNELS(ffl_texture_kernels, ffl_texture);
FFL_DECLARE_KERNELS(ffl_frost_kernels, ffl_frost);
FFL_DECLARE_KERNELS(ffl_grain_kernels, ffl_grain);
FFL_DECLARE_KERNELS(ffl_gully_kernels, ffl_gully);

#endif
