/* A landmass while it is solved, and the stages that work on it. stages.h lists them. */
#ifndef FFL_EROSION_TERRAIN_H
#define FFL_EROSION_TERRAIN_H

#include "erosion/landmass.h"

/* A sample's receiver is the way to the neighbour that it drains to, or OUTLET: the sea, or the outside
 * of a map. WAY_FIXED is added to a way across standing water, which ffl_drain then leaves alone, as
 * it does one with WAY_TRUNK. */
enum { OUTLET = WAY_NONE, WAY_FIXED = 16, WAY_TRUNK = 32, WAY_MASK = 15 };

/* A river that coarser land has fixed: see continents/pieces.h. To most stages it is an outlet. */
typedef struct ffl_trunk {
    float area;   /* its catchment, or 0 where there is none */
    float runoff; /* the part of that which sheds water */
    uint8_t way;
    int8_t east, south; /* from the sample to its middle, in steps */
} ffl_trunk;

/* What its region asks of a continent's rivers. */
typedef struct ffl_grade {
    float table; /* the height of lifted ground that they have only begun to cut */
    float ease;  /* the share of its slope that a large one has lost, to ice or to its own gravel */
    float wall;  /* the steepest that a stream falls from the table */
    float floor; /* the lowest that they may cut */
} ffl_grade;

enum { FFL_TRUNK_STEPS = 64 }; /* to a cell */

enum { FFL_MOST_GAINS = 33 };

/* Factors on the steepness, on a grid of land->gain_side points a side. See gain.c. */
typedef struct ffl_gains {
    float total[FFL_MOST_GAINS * FFL_MOST_GAINS];  /* so far, over all levels */
    float wanted[FFL_MOST_GAINS * FFL_MOST_GAINS]; /* the measure of this level's target */
} ffl_gains;

extern const ffl_plane ffl_height_plane, ffl_receiver_plane, ffl_target_plane, ffl_steepness_plane,
    ffl_catchment_plane, ffl_lake_plane, ffl_room_plane, ffl_headroom_plane, ffl_trunk_plane,
    ffl_grade_plane;

/* One level. The two outermost rows and columns are always outlets. */
typedef struct ffl_terrain {
    const ffl_land *land;
    ffl_landmass_name name;
    const struct ffl_terrain *parent; /* the same ground at twice the spacing; NULL at first */
    ffl_box box;
    int level;
    int land_count; /* the samples that are not outlets */

    ffl_planes planes;
    /* Short cuts to the planes that most stages share. */
    float *height;
    uint8_t *receiver;
    float
        *target; /* how high above land->base the land should roughly be; for carved land, its source */
    float *steepness; /* the slope of a river with one square kilometre of catchment */
    float *catchment; /* square metres; 0 at outlets */
    uint16_t *lake;   /* a number, or 0 for no lake */
    float *room;      /* of carved land: how far the solve may lower a sample from its target */
    float *headroom;  /* and raise it */
    /* Only continents have these. */
    ffl_trunk *trunks;
    ffl_grade *grades;
    uint32_t first_dice; /* added to a sample's index, so that all pieces throw the same dice */

    const struct ffl_station_row *station_rows; /* only within ffl_each_swept_band */

    ffl_gains gains;
    int lake_count;              /* counting number 0 */
    float *lake_levels;          /* by number */
    int *lake_sinks;             /* each lake's deepest sample, from lake 1, and then 0 */
    ffl_river_lake *river_lakes; /* the last numbers are these */
    int river_lake_count;
    ffl_river_node *nodes;
    int node_count;
} ffl_terrain;

/* Whole river basins, listed so that each sample comes after the one that it drains to. */
typedef struct ffl_basins {
    int outlets, count; /* the first `outlets` entries are outlets */
    const int *sample;
    const int *below;       /* where in the list the receiver is */
    const float *catchment; /* square metres */
    /* Of the outlets, those where water leaves the land. Only a tributary, which is a part of a basin,
     * has others: see ffl_drain_in_parts. */
    int mouths;
    struct ffl_basin_part *part; /* NULL for ffl_drain */
} ffl_basins;

typedef ffl_status ffl_basin_visitor(ffl_job *job, ffl_terrain *t, const ffl_basins *basins,
                                     void *user);

/* `first` is the index of the band's first sample. */
typedef ffl_status ffl_band_task(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user);

typedef struct ffl_stage {
    /* The work, as one or more of these, in this order. Scratch memory is rewound after them. */
    ffl_band_task *each_band;
    ffl_basin_visitor *each_basin;
    ffl_status (*run)(ffl_job *job, ffl_terrain *t);
    /* What it reads or writes. A plane is made, all zeros, for the first stage of a level that names
     * it, and is freed after the last unless it is kept. */
    const ffl_plane *planes[8];
    bool (*is_wanted)(const ffl_land *land); /* NULL for always */
    bool in_parts;                           /* `each_basin` is called as by ffl_drain_in_parts */
    bool
        follows_trunks; /* `each_band` and `each_basin` see trunks as rivers, and leave their heights */
} ffl_stage;

#define FFL_DECLARE_STAGE(stage, when) extern const ffl_stage stage;
FFL_STAGES(FFL_DECLARE_STAGE)

/* Raises hollows until all land drains. A stage that leaves some may call its `run`. */
extern const ffl_stage ffl_fill_hollows;

/* Runs the stages down to `level`, and there as far as the last one that runs at every level. Free the
 * terrain also after a failure. */
ffl_status ffl_solve_valleys(ffl_job *job, const ffl_land *land, ffl_landmass_name name, int level,
                             ffl_terrain *t);
/* Runs the rest, which have no `parent`, and leaves the kept planes. */
ffl_status ffl_finish_terrain(ffl_job *job, const ffl_land *land, ffl_terrain *t);
void ffl_terrain_free(ffl_context *context, ffl_terrain *t);

/* A plane that a stage names, as a number that means the same in any process, and back. */
int ffl_plane_number(const ffl_plane *plane);
const ffl_plane *ffl_plane_numbered(int number);

/* Shares the terrain among threads, in bands of whole rows. */
ffl_status ffl_each_band(ffl_job *job, ffl_terrain *t, ffl_band_task *run, void *user);

/* Lowers a plane until it climbs by no more than `rise` in a cell. */
void ffl_chamfer(const ffl_terrain *t, float *values, float rise);
/* The same, shared among threads. It is the quicker if no value is carried over 40 cells. */
ffl_status ffl_chamfer_nearby(ffl_job *job, const ffl_terrain *t, float *values, float rise);

/* Averages a plane over about this far to each side, twice. */
ffl_status ffl_blur_plane(ffl_job *job, ffl_terrain *t, float *values, float metres);

static inline int receiver_of(const ffl_terrain *t, int i)
{
    return t->receiver[i] == OUTLET ? i : i + way_offset(t->receiver[i] & WAY_MASK, t->box.w);
}

static inline bool ffl_is_trunk(const ffl_terrain *t, int i)
{
    return t->trunks && t->trunks[i].area > 0;
}

/* For land with `lowland`: the gains that lift its mountains must not steepen its plains. */
void ffl_keep_lowland_gentle(ffl_terrain *t, int first, int count);

/* Corrects the steepness, given the heights above land->base that it would lead to. */
ffl_status ffl_correct_gains(ffl_job *job, ffl_terrain *t, const float *reached);

#endif
