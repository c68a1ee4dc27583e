/* Which of a cloud's points count, and the grid that suits them. */
#include "io/read/cloud.h"

#include <stdlib.h>
#include <string.h>

enum {
    SAMPLE_POINTS = 1 << 16,
    POINTS_A_SQUARE = 8, /* with fewer, squares that are empty by chance would pass for gaps */
    MAX_NODES_A_POINT = 32,
    SURVEY_SIDE = 64,   /* a small survey gets a finer grid, up to this many nodes on a side, */
    MOST_REFINEMENT = 4 /* and this many times, so that the surface meets each point */
};

/* A point is a stray, such as a fix at 0,0, this many widths of the bulk away from its middle. */
static const double STRAY_WIDTHS = 20;
static const double FARTHEST = 1e15, NARROWEST = 1e-9, THINNEST = 1e-6;

typedef struct survey {
    io_cloud_plan *plan;
    double (*sample)[2], *keys;
    size_t count;
    uint64_t chance; /* of being in the sample, out of 2^32 */
    io_box bounds;
} survey;

/* By the place alone, so that the order of the points does not matter. */
static uint64_t lot_of(const io_point *point)
{
    uint64_t bits[2];
    memcpy(bits, point->at, sizeof bits);
    uint64_t mixed = (bits[0] ^ bits[0] >> 29) * 0x9e3779b97f4a7c15u + bits[1];
    mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93u;
    return (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93u >> 32;
}

static ffl_status draw_sample(void *user, const io_point *points, size_t count, ffl_error *error)
{
    (void)error;
    survey *s = user;
    for (const io_point *point = points; point < points + count; point++) {
        if (!ffl_io_plan_uses(s->plan, point))
            continue;
        s->plan->strays++; /* until it is found among the trusted */
        if (s->count < 2 * (size_t)SAMPLE_POINTS && lot_of(point) <= s->chance)
            memcpy(s->sample[s->count++], point->at, sizeof point->at);
    }
    return FFL_OK;
}

static ffl_status measure(void *user, const io_point *points, size_t count, ffl_error *error)
{
    (void)error;
    survey *s = user;
    io_cloud_plan *plan = s->plan;
    for (const io_point *point = points; point < points + count; point++) {
        if (!ffl_io_plan_uses(plan, point))
            continue;
        ffl_io_box_add(&s->bounds, point->at);
        plan->lowest = point->height < plan->lowest ? point->height : plan->lowest;
        plan->highest = point->height > plan->highest ? point->height : plan->highest;
        plan->used++;
        plan->strays--;
    }
    return FFL_OK;
}

static int by_value(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static void find_bulk(survey *s)
{
    size_t fringe = (s->count + 40) / 50;
    double middle[2], width = 0;
    for (int axis = 0; axis < 2; axis++) {
        for (size_t i = 0; i < s->count; i++)
            s->keys[i] = s->sample[i][axis];
        qsort(s->keys, s->count, sizeof *s->keys, by_value);
        middle[axis] = s->keys[s->count / 2];
        width = fmax(width, s->keys[s->count - 1 - fringe] - s->keys[fringe]);
    }
    for (int axis = 0; width > 0 && axis < 2; axis++) {
        s->plan->trusted.low[axis] = fmax(middle[axis] - STRAY_WIDTHS * width, -FARTHEST);
        s->plan->trusted.high[axis] = fmin(middle[axis] + STRAY_WIDTHS * width, FARTHEST);
    }
}

static size_t count_squares(const survey *s, double side)
{
    size_t squares = 0;
    for (size_t i = 0; i < s->count; i++)
        s->keys[i] = floor((s->sample[i][0] - s->bounds.low[0]) / side) * FFL_MAX_SIDE * 2 +
                     floor((s->sample[i][1] - s->bounds.low[1]) / side);
    qsort(s->keys, s->count, sizeof *s->keys, by_value);
    for (size_t i = 0; i < s->count; i++)
        squares += i == 0 || s->keys[i] != s->keys[i - 1];
    return squares;
}

/* The area that has points, which for a corridor or a coast is far less than the box around them. */
static double find_area(const survey *s, const double *span)
{
    double area = span[0] * span[1], side = fmax(span[0], span[1]);
    for (int halvings = 0; 1 << halvings < FFL_MAX_SIDE; halvings++) {
        side /= 2;
        size_t squares = count_squares(s, side);
        if (squares * POINTS_A_SQUARE > s->count)
            break;
        area = fmin(area, (double)squares * side * side);
    }
    return area;
}

/* The round figure that is nearest in proportion. */
static double round_figure(double value)
{
    static const double FIGURES[] = {1, 1.5, 2, 2.5, 4, 5, 7.5, 10};
    double tens = 1, tenths = 1;
    while (value >= 10 * tens)
        tens *= 10;
    while (value * tenths < 1)
        tenths *= 10;
    double digits = value * tenths / tens;
    size_t i = 0;
    while (i + 1 < IO_COUNT(FIGURES) && digits * digits > FIGURES[i] * FIGURES[i + 1])
        i++;
    return FIGURES[i] * tens / tenths;
}

static void lay_grid(const survey *s, const double *span, bool is_scan)
{
    io_cloud_plan *plan = s->plan;
    double points = (double)plan->used, longest = fmax(span[0], span[1]);
    double natural = sqrt(find_area(s, span) / points);
    double wanted =
        is_scan ? natural : fmax(fmin(natural, longest / SURVEY_SIDE), natural / MOST_REFINEMENT);
    wanted = fmax(wanted, sqrt(span[0] * span[1] / (MAX_NODES_A_POINT * points)));
    wanted = fmax(wanted, longest / fmin(FFL_MAX_SIDE / 2.0, MAX_NODES_A_POINT * points));
    plan->spacing = round_figure(wanted);
    plan->nodes_a_point = natural / plan->spacing;
    plan->is_dense = is_scan || longest / natural >= SURVEY_SIDE;
    for (int axis = 0; axis < 2; axis++) {
        plan->first[axis] = floor(s->bounds.low[axis] / plan->spacing + 0.5);
        double last = floor(s->bounds.high[axis] / plan->spacing + 0.5);
        plan->size[axis] = (int32_t)fmax(last - plan->first[axis] + 1, 2);
    }
}

/* A slanting line runs from corner to corner of its bounds. */
static bool is_diagonal(const survey *s, const double span[2])
{
    bool rises = true, falls = true;
    for (size_t i = 0; i < s->count; i++) {
        double across = (s->sample[i][0] - s->bounds.low[0]) / span[0],
               up = (s->sample[i][1] - s->bounds.low[1]) / span[1];
        rises = rises && fabs(across - up) < THINNEST;
        falls = falls && fabs(across + up - 1) < THINNEST;
    }
    return rises || falls;
}

static ffl_status make_plan(const io_cloud *cloud, survey *s, ffl_error *error)
{
    uint64_t wanted = 1;
    for (int kind = 0; kind < IO_POINT_KINDS; kind++)
        wanted += s->plan->kinds >> kind & 1 ? cloud->counts[kind] : 0;
    s->chance = ((uint64_t)SAMPLE_POINTS << 32) / wanted;
    IO_TRY(ffl_io_cloud_visit(cloud, NULL, draw_sample, s, error));
    if (s->count)
        find_bulk(s);
    IO_TRY(ffl_io_cloud_visit(cloud, NULL, measure, s, error));
    if (s->plan->used == 0)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "it has no points, or none but voids, noise and withheld ones");
    double span[2] = {s->bounds.high[0] - s->bounds.low[0], s->bounds.high[1] - s->bounds.low[1]};
    if (s->plan->used < 3 || s->count == 0 || fmin(span[0], span[1]) < NARROWEST ||
        is_diagonal(s, span))
        return IO_FAIL(error, FFL_ERROR_FORMAT, "its points lie on one line, and so cover no ground");
    lay_grid(s, span, cloud->is_scan);
    return FFL_OK;
}

ffl_status ffl_io_plan_cloud(const io_cloud *cloud, const io_input *input, io_cloud_plan *plan,
                             ffl_error *error)
{
    *plan = (io_cloud_plan){.kinds = ffl_io_cloud_kinds(cloud),
                            .nodata = input->nodata ? *input->nodata : NAN,
                            .trusted = {{-FARTHEST, -FARTHEST}, {FARTHEST, FARTHEST}},
                            .lowest = INFINITY,
                            .highest = -INFINITY};
    size_t most = 2 * (size_t)SAMPLE_POINTS;
    survey s = {plan, malloc(most * sizeof *s.sample), malloc(most * sizeof *s.keys),
                .bounds = IO_EMPTY_BOX};
    ffl_status status = s.sample && s.keys ? make_plan(cloud, &s, error) : IO_FAIL_MEMORY(error);
    free(s.sample);
    free(s.keys);
    return status;
}
