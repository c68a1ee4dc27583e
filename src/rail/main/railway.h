/* A world's main line. It is planned from the top down, and each part follows from its number alone:
 *
 *   course.c      regions of 8 sections keep to the archipelagos; sections of 8 legs find the straits,
 *                 shores and valleys, and set a milestone between each two legs
 *   joint.c       finds level ground for a station near a milestone, within a bounded move
 *   legs.c        routes from one joint to the next, between their gates
 *   earthworks.c  shapes the ground to the legs
 *
 * Milestones are never further apart in height than the plain curve between any two joints near them
 * could climb. So every leg can be built, whatever the ground, with no word from its neighbours. */
#ifndef FFL_RAIL_MAIN_RAILWAY_H
#define FFL_RAIL_MAIN_RAILWAY_H

#include "base/cache.h"
#include "rail/plan/brief.h"

enum { FFL_SECTION_LEGS = 8, FFL_MOST_LOOP_LEGS = 48 };

typedef enum ffl_railway_cached {
    FFL_CACHED_HOME,
    FFL_CACHED_REGION,
    FFL_CACHED_SECTION,
    FFL_CACHED_JOINT,
    FFL_CACHED_LEG
} ffl_railway_cached;

/* The state of the recipe's section "railway". */
typedef struct ffl_railway {
    ffl_country country;
    ffl_standard standard;
    uint64_t key;
    double stride; /* metres from one milestone to the next, on average: eastward, or round the loop */
    double straight;      /* metres each side of a joint */
    double shift;         /* how far a joint may be from its milestone */
    double tolerance;     /* and in height */
    double freedom;       /* 1, or down to 0 on a map with only room for a plain circle */
    int64_t last_leg;     /* of an endless line, either way */
    int loop_legs;        /* 0 if the line is endless */
    ffl_xz centre, radii; /* of the ellipse that a loop keeps within */
} ffl_railway;

extern const ffl_node_type ffl_railway_node;

/* The world's main line, whether or not its recipe has the section. */
ffl_railway ffl_railway_of(const ffl_world *world);

/* Completes a railway that has its country and standard. */
void ffl_railway_measure(ffl_railway *railway);

/* Fails if the map is too small for a loop. */
ffl_status ffl_railway_check(const ffl_railway *railway, ffl_error *error);

typedef struct ffl_milestone {
    ffl_xz at;
    double y;
    ffl_xz forward; /* east, or round the loop */
    ffl_xz heading; /* of the course */
} ffl_milestone;

/* A loop is one section. */
typedef struct ffl_section {
    ffl_milestone milestones[FFL_MOST_LOOP_LEGS + 1];
    ffl_area corridors[FFL_MOST_LOOP_LEGS]; /* each leg keeps within its own */
    int course_count;
    ffl_xz course[]; /* roughly where the line runs */
} ffl_section;

/* Gets the section with this leg in it, and the leg's place there. */
ffl_status ffl_section_of_leg(ffl_job *job, const ffl_railway *railway, int64_t leg,
                              ffl_cached *section, int *place);

/* The legs whose corridors may meet an area, going by their numbers alone. */
ffl_status ffl_legs_abreast(ffl_job *job, const ffl_railway *railway, ffl_area area, int64_t *first,
                            int64_t *last);

ffl_status ffl_corridor_meets(ffl_job *job, const ffl_railway *railway, int64_t leg, ffl_area area,
                              bool *meets);

/* Where the leg starts, in the world's own metres. */
ffl_status ffl_joint_before(ffl_job *job, const ffl_railway *railway, int64_t leg, ffl_end *joint);

/* Calls `visit` with each leg that comes within the area, in order. */
typedef void ffl_leg_visitor(void *user, const ffl_line *leg);
ffl_status ffl_each_leg_within(ffl_job *job, const ffl_railway *railway, ffl_area area,
                               ffl_leg_visitor *visit, void *user);

/* The railway as a feature. */
ffl_status ffl_railway_shape(ffl_job *job, const ffl_feature *feature, const ffl_domain *domain,
                             float *heights);
ffl_status ffl_railway_mark(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                            ffl_marks *marks);
ffl_status ffl_railway_draw(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                            void *pixels, size_t row_stride);

/* Copies a result that is a plain struct into a block for the cache. */
ffl_status ffl_keep_copy(ffl_job *job, const void *value, size_t size, void **result, size_t *bytes);

/* Finds or makes such a result, and copies it out. */
ffl_status ffl_railway_recall(ffl_job *job, const ffl_railway *railway, ffl_railway_cached kind,
                              int64_t number, ffl_cache_maker *make, void *value, size_t size);

#endif
