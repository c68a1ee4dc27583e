#include "erosion/facets.h"

#include "base/hash.h"
#include "erosion/hills.h"
#include "erosion/karst/karst.h"
#include "erosion/sheet.h"
#include "erosion/slopes.h"

enum { FINEST_FACETS = 3, SETTLES = 3 };
/* Cells of the solve: from a valley's start to the furthest sample that it cuts, and to the furthest
 * cell that its shape depends on. */
enum { CUTS = 4, READS = 3 };

static const float LOOSE = 0.75f; /* the width, in cells, within which a brook leaves its cell */
static const float SWAY = 0.26f, SWAY_CELLS = 5; /* the size and the length of its small bends */
static const float SUNK = 0.15f; /* the depth of its valley, in cells of its side's rise */
static const float ROOM = 1;     /* the same for the most that the ground rises */

static const float STEEPER = 1.1f; /* a side is the solve's slope times this, */
static const float BOLDER = 0.08f; /* plus this */
static const float UNSEEN = 1.3f;  /* times that at the first level, for gullies that it cannot show */
static const float LEAN = 0.7f;    /* how far the dip of the rock makes one side the steeper */

static const float FLOOR = 0.6f;  /* cells, to either side of a gentle stream */
static const float FLOORED = 500; /* the cells of catchment that have all of that */
static const float SCARP = 0.3f;  /* the least slope at the edge of a floor */

/* In a `porous` tract the rain soaks in, so only the larger streams have valleys. */
static const float POROUS = 0.4f, CONTRAST = 1.6f; /* of an average tract, and how far they differ */
static const float SPARSEST = 14;                  /* the cells of catchment that it adds to a head */
static const float RAISED = 0.18f, EASED = 0.2f; /* above a head: the bed, and the slope of the sides */
static const float ROUND = 0.6f;                 /* the share of their room that its low hills lack */

typedef struct node {
    int next;       /* the cell that it drains to, or else itself */
    float fall;     /* the slope to `next` */
    float steepest; /* to any neighbour */
    float side;     /* the mean of that on the hills around */
    float least;    /* the cells of catchment at which a valley starts */
    float porous, level;
    float faded;              /* 1 above the head, where the side of a hill is even */
    float loose[2], place[2]; /* from its cell, before and after the stream is smoothed */
} node;

/* The streams of the solve. */
typedef struct tree {
    const ffl_land *land;
    ffl_box box;
    float cell, bolder;
    float *planes[GROUND_PLANES];
    float *tracts, *outcrops, *dips[2]; /* noises */
    node *nodes;
    float *shares, *tops; /* how far the ground is rebuilt, and its height where no valley reaches */
    bool is_rebuilt;      /* anywhere */
} tree;

int ffl_facet_margin(const ffl_land *land, int level)
{
    if (!(ffl_has_hills(land) || ffl_has_karst(land)) || ffl_has_narrow_margin(land, level) ||
        level < ffl_maxi(land->solve_level - 2, FINEST_FACETS))
        return 0;
    return 2 * SETTLES;
}

/* The solve has not kept its ways, but each leads to a lower cell with more catchment. */
static void link_cell(const tree *t, int i, int column, int row)
{
    const float *height = t->planes[GROUND_HEIGHT], *area = t->planes[GROUND_AREA];
    const uint64_t dice =
        ffl_hash_cell(t->land->settings.seed + 540, t->box.x + column, t->box.z + row);
    const float loose = area[i] < t->land->river_area ? LOOSE : 0,
                porous = ffl_clampf(POROUS + CONTRAST * (t->tracts[i] + t->outcrops[i]), 0, 1) -
                         1.4f * ffl_minf(t->planes[GROUND_STEEPNESS][i], 0);
    node n = {
        .next = i,
        .porous = ffl_minf(porous, 1),
        .least =
            1.5f + SPARSEST * porous * porous * (0.3f + 0.7f * ffl_ramp(-0.3f, 0.3f, t->dips[0][i])),
        .loose = {loose * (ffl_hash_unit(dice) - 0.5f), loose * (ffl_hash_unit(dice << 24) - 0.5f)}};
    for (int way = 0; way < WAYS; way++) {
        const int j = i + way_offset(way, t->box.w);
        const float fall = (height[i] - height[j]) / (t->cell * way_length(way));
        n.steepest = ffl_maxf(n.steepest, fabsf(fall));
        if (fall > n.fall && area[j] > area[i])
            n.fall = fall, n.next = j;
    }
    t->nodes[i] = n;
}

/* Ice, lava and the walls of canyons leave their marks in the steepness, and keep their own forms. */
static float share_of(const tree *t, int i)
{
    const ffl_land *land = t->land;
    if (t->planes[GROUND_HEIGHT][i] < land->deep)
        return 0;
    if (!ffl_is_driven(&land->settings.drives.ice) && !ffl_is_driven(&land->settings.drives.youth) &&
        !ffl_is_driven(&land->settings.drives.volcanoes))
        return 1;
    float most = 0;
    for (int way = 0; way <= WAYS; way++) {
        const float steepness =
            t->planes[GROUND_STEEPNESS][way < WAYS ? i + way_offset(way, t->box.w) : i];
        most = ffl_maxf(most, ffl_maxf(steepness, -4 * steepness));
    }
    return ffl_ramp(0.5f, 0.2f, most);
}

/* Draws the cell's stream toward the cell below and its largest donor. */
static void place_cell(const tree *t, int i)
{
    const float *area = t->planes[GROUND_AREA];
    node *n = &t->nodes[i];
    int above = i;
    for (int way = 0; way < WAYS; way++) {
        const int j = i + way_offset(way, t->box.w);
        above = t->nodes[j].next == i && (above == i || area[j] > area[above]) ? j : above;
    }
    n->place[0] = n->loose[0], n->place[1] = n->loose[1];
    for (int way = 0; way < WAYS; way++) {
        const int j = i + way_offset(way, t->box.w);
        if (j == n->next || j == above) {
            n->place[0] += 0.21f * ((float)way_x(way) + t->nodes[j].loose[0] - n->loose[0]);
            n->place[1] += 0.21f * ((float)way_z(way) + t->nodes[j].loose[1] - n->loose[1]);
        }
    }
}

static void shape_cell(const tree *t, int i)
{
    const float *height = t->planes[GROUND_HEIGHT], *area = t->planes[GROUND_AREA];
    const int w = t->box.w;
    node *n = &t->nodes[i];
    float highest = height[i], gentlest = n->steepest, sum = 0, mean = 0, weights = 1e-10f;
    for (int way = 0; way <= WAYS; way++) {
        const int j = way < WAYS ? i + way_offset(way, w) : i;
        const float near = way == WAYS ? 0.36f : way < WAY_SE ? 0.12f : 0.04f;
        const float hilly = ffl_minf(t->nodes[j].steepest, 0.15f),
                    weight = hilly * hilly * (near + 0.14f);
        sum += weight * t->nodes[j].steepest;
        weights += weight;
        highest = ffl_maxf(highest, height[j]);
        gentlest = ffl_minf(gentlest, t->nodes[j].steepest);
        mean += height[j] * near;
    }
    n->side = sum / weights;
    /* A valley comes up to the ground at its head, and is sunk in it further down. */
    const float cells = area[i] / (t->cell * t->cell), rise = t->cell * n->side;
    const float small =
        ffl_ramp(0.015f, 0.08f, n->fall) * ffl_ramp(1, 0.5f, area[i] / t->land->river_area);
    n->faded = small * ffl_ramp(1.6f, 0.5f, cells / n->least);
    n->level =
        ffl_lerp(height[i] - SUNK * rise * small, ffl_maxf(height[i], mean) + RAISED * rise, n->faded);
    t->shares[i] = share_of(t, i);
    const float room = ROOM * rise * (1 - ROUND * n->porous * ffl_ramp(0.25f, 0.1f, n->side));
    /* The edge of a terrace is no crest. */
    t->tops[i] = ffl_minf(mean + room, highest + room * ffl_ramp(0.03f, 0.13f, gentlest));
}

static ffl_status grow_tree(ffl_job *job, const ffl_land *land, ffl_box box, tree *t)
{
    const int level = land->solve_level;
    *t = (tree){land, box, cell_size(level), .nodes = FFL_SCRATCH(job, node, box_count(box))};
    float **const planes[] = {t->planes + GROUND_HEIGHT, t->planes + GROUND_AREA,
                              t->planes + GROUND_STEEPNESS, &t->shares, &t->tops};
    for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
        if (!(*planes[i] = FFL_SCRATCH(job, float, box_count(box))) || !t->nodes)
            return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_tiles_read(job, land, &ffl_ground_tiles, box, level, t->planes, (size_t)box.w));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_PATCHES, box, 60, &t->tracts));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_OUTCROPS, box, level - 4, &t->outcrops));
    for (int axis = 0; axis < 2; axis++)
        FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_PATCHES, box, 61 + axis, &t->dips[axis]));
    for (int row = 1; row < box.h - 1; row++)
        for (int column = 1; column < box.w - 1; column++)
            link_cell(t, row * box.w + column, column, row);
    for (int row = 2; row < box.h - 2; row++)
        for (int i = row * box.w + 2; i < (row + 1) * box.w - 2; i++) {
            place_cell(t, i);
            shape_cell(t, i);
            t->is_rebuilt |= t->shares[i] > 0;
        }
    return FFL_OK;
}

/* Whether a valley leaves the cell. All of a flood plain counts, so that the hills rise from its edge.
 */
static bool find_vale(const tree *t, int i, ffl_vale *v)
{
    const node *n = &t->nodes[i], *next = &t->nodes[n->next];
    const float cells = t->planes[GROUND_AREA][i] / (t->cell * t->cell);
    if (t->shares[i] == 0 || (cells < 1.5f && n->fall > 0.03f))
        return false;
    const int w = t->box.w, south = n->next / w - i / w, east = n->next % w - i % w;
    const float x = (float)east + next->place[0] - n->place[0] + 1e-3f,
                z = (float)south + next->place[1] - n->place[1];
    const float length = sqrtf(x * x + z * z) + 1e-6f,
                fall = ffl_maxf(n->level - next->level, 0) / length;
    const float side = STEEPER * n->side + t->bolder * ffl_ramp(0, 0.14f, n->side) + 1e-3f;
    const float flat = ffl_ramp(0.05f, 0.012f, n->fall),
                scarp = SCARP * flat * ffl_ramp(0.015f, 0.06f, n->side);
    *v = (ffl_vale){
        .start = {n->place[0], n->place[1]},
        .along = {x / length, z / length},
        .length = length,
        .level = n->level,
        .fall = fall,
        .side = ffl_maxf(ffl_maxf(side, scarp) * t->cell * (1 - EASED * n->faded),
                         (1.12f - 0.1f * n->faded) * fall),
        .lean = ffl_clampf(LEAN * (t->dips[0][i] * z - t->dips[1][i] * x) / length, -0.3f, 0.3f),
        .floor = FLOOR * flat * (cells < 3 ? 1 : ffl_minf(sqrtf(cells / FLOORED), 1))};
    return true;
}

/* Of a plane of the tree, at a sample of the sheet that is `x` and `z` from the tree's first cell. */
static float between_cells(const tree *t, const float *plane, int depth, int x, int z)
{
    const int last = (1 << depth) - 1;
    const float step = 1 / (float)(last + 1);
    return ffl_bilinear(plane + (z >> depth) * t->box.w + (x >> depth), t->box.w,
                        (float)(x & last) * step, (float)(z & last) * step);
}

/* From half way to `at[-1]`, at 0, to half way to `at[1]`. */
static float spline(const float *at, float part)
{
    return at[0] + 0.5f * ((1 - part) * (1 - part) * (at[-1] - at[0]) + part * part * (at[1] - at[0]));
}

/* The same for the tops, on a smooth curve, and moved by a part of a cell. */
static float top_at(const tree *t, int depth, int x, int z, float east, float south)
{
    const int last = (1 << depth) - 1, w = t->box.w;
    const float step = 1 / (float)(last + 1);
    float u = (float)(x & last) * step + east + 0.5f, v = (float)(z & last) * step + south + 0.5f,
          rows[3];
    const float *at = t->tops + ((z >> depth) + (int)v) * w + (x >> depth) + (int)u;
    u -= (float)(int)u, v -= (float)(int)v;
    for (int k = 0; k < 3; k++)
        rows[k] = spline(at + (k - 1) * w, u);
    return spline(rows + 1, v);
}

/* So that no valley is straight. */
static ffl_status sway_over(ffl_job *job, const ffl_land *land, ffl_box box, int level, int axis,
                            float **sway)
{
    const ffl_own_noise own = {FFL_BASIS_SIMPLEX,
                               541 + (uint64_t)axis,
                               3,
                               SWAY_CELLS * cell_size(land->solve_level),
                               0.75,
                               SWAY};
    const ffl_window window = box_window(box, level);
    ffl_noise noise;
    FFL_TRY(ffl_make_own_noise(land, own, &noise, job->error));
    if (!(*sway = ffl_new_plane(job, box)))
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_noise_grid(job, &noise, &window, *sway, (size_t)box.w));
    for (size_t i = 0; i < box_count(box); i++)
        (*sway)[i] = ffl_clampf((*sway)[i], -FFL_VALE_SWAY, FFL_VALE_SWAY);
    return FFL_OK;
}

static ffl_status aim(ffl_job *job, const tree *streams, int level, const ffl_sheet *s)
{
    const tree t = *streams;
    const ffl_land *land = t.land;
    const int depth = land->solve_level - level, side = 1 << depth;
    const float *height = s->planes[GROUND_HEIGHT];
    float *east, *south;
    FFL_TRY(sway_over(job, land, s->box, level, 0, &east));
    FFL_TRY(sway_over(job, land, s->box, level, 1, &south));
    const int left = (int)(s->box.x - t.box.x * side), top = (int)(s->box.z - t.box.z * side);
    for (int z = 0, i = 0; z < s->box.h; z++)
        for (int x = 0; x < s->box.w; x++, i++)
            s->goal[i] = ffl_minf(top_at(&t, depth, left + x, top + z, east[i], south[i]), land->high);
    const ffl_vale_site site = {s->box.w, s->box.h, 1 / (float)side, east, south, s->goal};
    for (int row = READS; row < t.box.h - READS; row++)
        for (int column = READS; column < t.box.w - READS; column++) {
            ffl_vale vale;
            if (!find_vale(&t, row * t.box.w + column, &vale))
                continue;
            vale.column = column * side - left;
            vale.row = row * side - top;
            FFL_PICK_KERNELS(ffl_facet, job->context)->cut(&vale, &site);
        }
    /* Shores and the beds of lakes stay. */
    for (int z = 0, i = 0; z < s->box.h; z++)
        for (int x = 0; x < s->box.w; x++, i++) {
            const float dry =
                ffl_maxf(height[i] - ffl_maxf(s->planes[GROUND_LAKE][i], s->sea_level), 0);
            s->goal[i] = height[i] + between_cells(&t, t.shares, depth, left + x, top + z) *
                                         ffl_clampf(s->goal[i] - height[i], -0.8f * dry, 2 * dry);
        }
    return FFL_OK;
}

ffl_status ffl_cut_facets(ffl_job *job, const ffl_land *land, int level, ffl_sheet *s)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    const ffl_slopes slopes = {.way = ffl_new_plane(job, s->box)};
    if (!slopes.way)
        return FFL_FAIL_MEMORY(job->error);
    const int depth = land->solve_level - level;
    tree t;
    FFL_TRY(grow_tree(job, land, box_grown(box_coarser(s->box, depth), CUTS + READS), &t));
    t.bolder = depth == 1 ? UNSEEN * BOLDER : BOLDER;
    if (t.is_rebuilt)
        FFL_TRY(aim(job, &t, level, s));
    for (int step = 0; t.is_rebuilt && step < SETTLES; step++) {
        FFL_PICK_KERNELS(ffl_slope, job->context)->settle(s, &slopes);
        ffl_take_next(s, GROUND_HEIGHT);
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
