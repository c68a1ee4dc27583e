/* A world's main line. It is planned from the top down, and each part follows from its number alone:
 *
 *   course.c      regions of 8 sections keep to the archipelagos; sections of 8 legs find the straits,
 *                 shores and valleys, and set a milestone between each two legs
 *   valleys.c     gives them their courses, by ways.c, if the recipe asks for the valleys; else trace.c
 *   joint.c       finds level ground for a station near a milestone, within a bounded move
 *   mend.c        moves a joint where water stops one of its legs
 *   legs.c        routes from one joint to the next, between their gates
 *   earthworks.c  shapes the ground to the legs
 *
 * Milestones are never further apart in height than the plain curve between any two joints near them
 * could climb. So no leg is too steep, whatever the ground, with no word from its neighbours. */
#ifndef FFL_RAIL_MAIN_RAILWAY_H
#define FFL_RAIL_MAIN_RAILWAY_H

#include "base/cache.h"
#include "rail/pieces.h"
#include "rail/plan/brief.h"
#include "world/window.h"

enum { FFL_SECTION_LEGS = 8, FFL_MOST_LOOP_LEGS = 48 };

typedef enum ffl_railway_cached {
    FFL_CACHED_HOME,
    FFL_CACHED_REGION,
    FFL_CACHED_SECTION,
    FFL_CACHED_SITE,
    FFL_CACHED_TRIAL,
    FFL_CACHED_LIFT,
    FFL_CACHED_JOINT,
    FFL_CACHED_LEG,
    FFL_CACHED_GATE
} ffl_railway_cached;

/* The state of the recipe's section "railway". */
typedef struct ffl_railway {
    ffl_country country;
    ffl_standard standard;
    ffl_tariff tariff;
    bool keeps_to_valleys; /* the recipe's "main_line" */
    ffl_view_choice start; /* and its "line_on" and "line_size" */
    /* On a continent, near views of a whole lattice would take dozens of solves. So a line along the
     * valleys is first found in a far view. */
    bool surveys_from_afar;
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
extern const char *const ffl_course_names[]; /* the choices of "main_line" */

/* The root's parameters for the line, which hold whether or not the recipe builds it. */
#define FFL_MAIN_LINE_PARAMS                                                                           \
    FFL_CHOICE("main_line", ffl_course_names, "The course that the railway takes"),                    \
        FFL_CHOICE("line_on", ffl_view_names, "What a main line along the valleys starts near"),       \
        FFL_NUMBER("line_size", "m", 32768, 1, 1e8, "The width of the square in which it starts")

/* The world's main line, whether or not its recipe has the section. */
ffl_railway ffl_railway_of(const ffl_world *world);

/* The main line that is built among these features, or NULL. */
const ffl_railway *ffl_main_line_in(const ffl_features *list);

/* The legs of a loop repeat. */
static inline int64_t ffl_leg_number(const ffl_railway *r, int64_t leg)
{
    return r->loop_legs ? (leg % r->loop_legs + r->loop_legs) % r->loop_legs : leg;
}

/* Completes a railway that has its country and standard. */
void ffl_railway_measure(ffl_railway *railway);

/* All sections of an endless line end between these heights, which any of them can climb through. */
void ffl_end_heights(const ffl_railway *railway, double *lowest, double *highest);

/* Fails if the map is too small for a loop. */
ffl_status ffl_railway_check(const ffl_railway *railway, ffl_error *error);

typedef struct ffl_milestone {
    ffl_xz at;
    double y;
    ffl_xz forward;              /* east, or round the loop */
    ffl_xz heading;              /* of the course */
    double room_west, room_east; /* for its joint, which must not cut off a bend of the course */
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

/* Narrows a range of heights for one joint of a leg, its first or its last, until the joint cannot make
 * that leg too steep. Any height within the tolerance of its milestone is left in. */
ffl_status ffl_narrow_joint(ffl_job *job, const ffl_railway *railway, int64_t leg, bool is_last,
                            double *lowest, double *highest);

/* The legs whose corridors may meet an area, going by their numbers alone. */
ffl_status ffl_legs_abreast(ffl_job *job, const ffl_railway *railway, ffl_area area, int64_t *first,
                            int64_t *last);

ffl_status ffl_corridor_meets(ffl_job *job, const ffl_railway *railway, int64_t leg, ffl_area area,
                              bool *meets);

typedef struct ffl_joint {
    ffl_end end;
    bool is_risky; /* the world's water comes so near that a leg may not clear it */
} ffl_joint;

/* The best place for the joint before a leg, going by the dug water; or, for a joint that must move, by
 * the seen water, with more care and more freedom in height. */
ffl_status ffl_site_joint(ffl_job *job, const ffl_railway *railway, int64_t leg, ffl_which_water water,
                          ffl_joint *joint);

/* `line` is NULL if no leg between these ends clears the water. */
ffl_status ffl_lay_between(ffl_job *job, const ffl_railway *railway, int64_t leg, ffl_end from,
                           ffl_end to, ffl_line **line);

/* Where the leg starts, in the world's own metres. */
ffl_status ffl_joint_before(ffl_job *job, const ffl_railway *railway, int64_t leg, ffl_end *joint);

/* Calls `visit` with each leg that comes within the area, in order. */
ffl_status ffl_each_leg_within(ffl_job *job, const ffl_railway *railway, ffl_area area,
                               ffl_laid_visitor *visit, void *user);

/* The railway as a feature. */
ffl_status ffl_railway_shape(ffl_job *job, const ffl_feature *feature, const ffl_domain *domain,
                             float *heights);
ffl_status ffl_railway_mark(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                            ffl_marks *marks);
ffl_status ffl_railway_draw(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                            void *pixels, size_t row_stride);

/* Copies a result that is a plain struct into a block for the cache. */
ffl_status ffl_keep_copy(ffl_job *job, const void *value, size_t size, void **result, size_t *bytes);

/* Finds or makes such a result, and copies it out. The key's source is the railway. */
ffl_status ffl_railway_recall(ffl_job *job, const ffl_railway *railway, ffl_cache_key key,
                              ffl_cache_maker *make, void *value, size_t size);

#endif
