/* The finest file keeps its own samples wherever they are true to scale, since every resampling costs a
 * little detail. Otherwise all are projected. */
#include "io/join/lattice.h"

#include "io/gdal/link.h"
#include "io/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How far lengths may be off, anywhere, on a grid that has one scale for all of it. A cut has ground
 * around it to project from, so less is allowed. */
static const double MOST_DRIFT = 0.01, MOST_DRIFT_IN_CUT = 0.0025;

/* Farther from its middle than this, in degrees, no flat map is near to true. */
static const double WIDEST_RADIUS = 60;

static const double LEAST_COVER = 0.01; /* of a box, by the rectangle around the files */

static const double SLACK = 1e-6; /* of a sample */

/* A small fine file in a wide coarse one is not to blow all of that up beyond this many samples. */
enum { MANY_SAMPLES = 1 << 28, MOST_GROWTH = 4, MOST_FULL_NETS = 64 };

static bool is_rotated(const double *t)
{
    return fabs(t[2]) + fabs(t[4]) > 1e-9 * fabs(t[1]);
}

static double unit_of(const io_crs *crs)
{
    return crs->unit > 0 ? crs->unit : 1;
}

/* A map that keeps areas may be true along both axes, and yet so sheared that its diagonals are not. */
static double find_diagonal_drift(const io_crs *crs, double east, double north, const double scale[2])
{
    double x = sqrt(0.5) / scale[0], y = sqrt(0.5) / scale[1], metres[2];
    io_grid cell = {.transform = {east, x, x, north, y, -y}, .crs = *crs};
    return crs->text && !crs->is_angular && ffl_io_measure_cell(&cell, metres)
               ? fmax(fabs(metres[0] - 1), fabs(metres[1] - 1))
               : 0;
}

/* The most that lengths are off over an area of a map, if its units are taken for `scale` metres. */
static double find_drift(const io_crs *crs, ffl_area area, const double scale[2])
{
    if (!(area.west <= area.east) || (crs->text && ffl_io_runs_west(crs->text)))
        return INFINITY;
    double most = 0, metres[2];
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++) {
            double east = area.west + (area.east - area.west) * i / 2,
                   north = area.north + (area.south - area.north) * j / 2;
            ffl_io_measure_unit(crs, east, north, metres);
            most = fmax(most, fmax(fabs(metres[0] / scale[0] - 1), fabs(metres[1] / scale[1] - 1)));
            if (i != 1 && j != 1)
                most = fmax(most, find_diagonal_drift(crs, east, north, scale));
        }
    return most;
}

/* A system whose own lengths are meant as those of the ground. */
static bool is_of_lengths(const io_crs *crs)
{
    return !crs->is_angular && !(crs->text && ffl_io_is_mercator(crs->text));
}

static ffl_area area_of(const io_source *source)
{
    double net[2 * IO_NET];
    ffl_io_source_net(source, net);
    return ffl_io_area_around(net, IO_NET);
}

bool ffl_io_is_true_to_scale(const io_source *source)
{
    const double *t = source->transform;
    const double scale[2] = {source->raster.spacing_x / fabs(t[1]),
                             source->raster.spacing_z / fabs(t[5])};
    bool keeps_unit = is_of_lengths(&source->crs) && fabs(scale[0] / unit_of(&source->crs) - 1) < SLACK;
    return !is_rotated(t) && find_drift(&source->crs, area_of(source), scale) <=
                                 (keeps_unit ? IO_MOST_STRETCH : MOST_DRIFT);
}

bool ffl_io_fits_flat_map(const io_source *source)
{
    double net[2 * IO_NET], middle[2], radius = 0;
    ffl_io_source_net(source, net);
    if (source->crs.text && ffl_io_convert(source->crs.text, NULL, net, NULL, IO_NET, NULL) == FFL_OK)
        ffl_io_find_middle(net, IO_NET, middle, &radius);
    return radius < WIDEST_RADIUS;
}

void ffl_io_tell_of_no_flat_map(const io_sources *sources)
{
    ffl_io_note(&sources->listener,
                "%s covers too much of the globe for a flat map, and is true to scale only at its "
                "middle; `bounds` cuts out a true part",
                sources->name);
}

/* ---- The files */

static void measure_cell(const io_source *source, const double at[2], double cell[2])
{
    const double *t = source->transform;
    double metres[2];
    ffl_io_measure_unit(&source->crs, at[0], at[1], metres);
    double unit = unit_of(&source->crs);
    if (is_of_lengths(&source->crs) &&
        fabs(metres[0] / unit - 1) + fabs(metres[1] / unit - 1) < 2 * IO_MOST_STRETCH)
        metres[0] = metres[1] = unit;
    cell[0] = hypot(t[1] * metres[0], t[4] * metres[1]);
    cell[1] = hypot(t[2] * metres[0], t[5] * metres[1]);
}

static bool has_like_cells(const io_source *a, const io_source *b)
{
    return fabs(a->transform[1] / b->transform[1] - 1) + fabs(a->transform[5] / b->transform[5] - 1) <
               SLACK &&
           strcmp(ffl_io_crs_of(a), ffl_io_crs_of(b)) == 0;
}

/* Tiles of one set get the same, so that they rank alike. */
void ffl_io_measure_sources(io_sources *sources)
{
    for (io_source *source = sources->all; source < sources->all + sources->count; source++) {
        if (!source->is_wanted || source->cell[0] > 0)
            continue;
        double middle[2] = {source->width / 2.0, source->height / 2.0};
        ffl_io_transform(source->transform, middle, 1);
        measure_cell(source, middle, source->cell);
        for (io_source *other = sources->all; other < sources->all + sources->count; other++)
            if (other != source && other->is_surveyed && has_like_cells(source, other))
                memcpy(other->cell, source->cell, sizeof other->cell);
    }
}

typedef struct planning {
    io_sources *sources;
    const io_site *site;
    io_lattice *lattice;
    ffl_error *error;
    double samples;   /* in the wanted files */
    double *points;   /* room for some over each of them */
    double scale[2];  /* metres in a unit of the map */
    bool is_own_map;  /* it is the finest file's */
    bool is_follower; /* the map is another heightmap's */
} planning;

/* The points of one file stay together, on whichever side of the antimeridian. */
static void bring_into_world(const io_frame *frame, double *points, size_t count)
{
    double period = ffl_io_crs_period(frame->crs);
    ffl_area box = ffl_io_area_around(points, count);
    bool is_torn = box.east - box.west > period / 2 && box.east - box.west < period;
    double middle = (box.west + box.east) / 2,
           shift = ffl_io_wrap(middle, frame->middle, period) - middle;
    for (size_t i = 0; i < count; i++)
        points[2 * i] =
            is_torn ? ffl_io_wrap(points[2 * i], frame->middle, period) : points[2 * i] + shift;
    ffl_io_untransform(frame->transform, points, count);
}

/* Leaves points over the wanted files in `points`: in `crs`, and if there is a `frame` on that, in its
 * world. */
static ffl_status gather_files(planning *plan, const char *crs, const io_frame *frame, size_t *count)
{
    double net[2 * IO_NET];
    size_t step = plan->sources->count > MOST_FULL_NETS ? IO_NET_SIDE - 1 : 1;
    *count = 0;
    for (io_source *source = plan->sources->all; source < plan->sources->all + plan->sources->count;
         source++) {
        if (!source->is_wanted)
            continue;
        size_t first = *count;
        ffl_io_source_net(source, net);
        for (size_t j = 0; j < IO_NET_SIDE; j += step)
            for (size_t i = 0; i < IO_NET_SIDE; i += step)
                memcpy(plan->points + 2 * (*count)++, net + 2 * (j * IO_NET_SIDE + i), 2 * sizeof *net);
        double *own = plan->points + 2 * first;
        ffl_status status =
            ffl_io_convert(ffl_io_crs_of(source), crs, own, NULL, *count - first, plan->error);
        if (status != FFL_OK) {
            ffl_io_locate(plan->error, "%s", source->path);
            return status;
        }
        if (frame)
            bring_into_world(frame, own, *count - first);
    }
    return FFL_OK;
}

static ffl_status find_data(planning *plan, const io_frame *frame, ffl_area *area)
{
    size_t count;
    IO_TRY(gather_files(plan, frame->crs, frame, &count));
    *area = ffl_io_area_around(plan->points, count);
    return FFL_OK;
}

static ffl_status find_area(planning *plan, const io_frame *frame, ffl_area *area)
{
    return plan->site->cuts_files ? ffl_io_site_area(plan->site, frame, area, plan->error)
                                  : find_data(plan, frame, area);
}

/* ---- The map */

static ffl_status use_map(planning *plan, const char *crs, double east, double north)
{
    io_lattice *lattice = plan->lattice;
    free(lattice->crs);
    lattice->crs = strdup(crs);
    lattice->frame =
        (io_frame){lattice->crs, {east, 1 / plan->scale[0], 0, north, 0, -1 / plan->scale[1]}, east};
    return lattice->crs ? FFL_OK : IO_FAIL_MEMORY(plan->error);
}

/* Takes the system at its truest scale, and tells how far from true that is, as a share of what is
 * allowed. */
static ffl_status try_map(planning *plan, const io_crs *crs, double *fault)
{
    const io_site *site = plan->site;
    const char *text = crs->text ? crs->text : "";
    ffl_area own = area_of(plan->lattice->finest), area;
    double middle[2] = {(own.west + own.east) / 2, (own.north + own.south) / 2};
    if (site->cuts_files)
        memcpy(middle, site->centre, sizeof middle);
    IO_TRY(ffl_io_convert(site->cuts_files ? NULL : ffl_io_crs_of(plan->lattice->finest), text, middle,
                          NULL, 1, plan->error));
    ffl_io_measure_unit(crs, middle[0], middle[1], plan->scale);
    IO_TRY(use_map(plan, text, middle[0], middle[1]));
    *fault = INFINITY;
    if (isnan(middle[0]) || !(plan->scale[0] > SLACK))
        return FFL_OK;
    IO_TRY(find_area(plan, &plan->lattice->frame, &area));
    double corners[4] = {area.west, area.north, area.east, area.south};
    ffl_io_transform(plan->lattice->frame.transform, corners, 2);
    area = ffl_io_area_around(corners, 2);
    plan->scale[0] = plan->scale[1] = unit_of(crs);
    *fault = is_of_lengths(crs) ? find_drift(crs, area, plan->scale) / IO_MOST_STRETCH : INFINITY;
    if (*fault > 1) {
        ffl_io_measure_unit(crs, (area.west + area.east) / 2, (area.north + area.south) / 2,
                            plan->scale);
        *fault = find_drift(crs, area, plan->scale) /
                 fmax(site->scale_error, site->cuts_files ? MOST_DRIFT_IN_CUT : MOST_DRIFT);
    }
    return use_map(plan, text, (area.west + area.east) / 2, (area.north + area.south) / 2);
}

static ffl_status use_local_map(planning *plan, const double centre[2], double radius)
{
    io_crs local = {0};
    ffl_status status = ffl_io_local_crs(plan->lattice->finest->crs.text, centre, &local, plan->error);
    plan->scale[0] = plan->scale[1] = 1;
    plan->is_own_map = false;
    if (status == FFL_OK)
        status = use_map(plan, local.text, 0, 0);
    free(local.text);
    ffl_io_state_fact(&plan->lattice->facts, "projected onto %s", local.name);
    double stretch = 2 / (1 + cos(radius * IO_RADIANS)) - 1;
    if (stretch > IO_MOST_STRETCH)
        ffl_io_note(&plan->sources->listener,
                    "%s covers so much of the globe that its rim is %.0f%% too large on a flat map; "
                    "`bounds` cuts out a truer part",
                    plan->sources->name, 100 * stretch);
    return status;
}

static ffl_status choose_map(planning *plan)
{
    const io_site *site = plan->site;
    const io_source *finest = plan->lattice->finest;
    const io_crs *crs = site->crs.text ? &site->crs : &finest->crs;
    double fault, middle[2], radius;
    plan->is_own_map = ffl_io_is_same_crs(crs->text ? crs->text : "", ffl_io_crs_of(finest));
    crs = plan->is_own_map ? &finest->crs : crs;
    IO_TRY(try_map(plan, crs, &fault));
    if (!crs->text || (fault <= 1 && (is_of_lengths(crs) || !site->has_origin))) {
        if (!plan->is_own_map)
            ffl_io_state_fact(&plan->lattice->facts, "projected onto %s", crs->name);
        return FFL_OK;
    }
    size_t count = site->count;
    if (!site->cuts_files)
        IO_TRY(gather_files(plan, NULL, NULL, &count));
    ffl_io_find_middle(site->cuts_files ? site->points : plan->points, count, middle, &radius);
    if (radius < WIDEST_RADIUS && !plan->is_own_map)
        ffl_io_note(&plan->sources->listener,
                    "%s is not true to scale over this ground, so a local system takes its place",
                    crs->name);
    if (radius < WIDEST_RADIUS)
        return use_local_map(plan, site->cuts_files ? site->centre : middle, radius);
    ffl_io_tell_of_no_flat_map(plan->sources);
    plan->is_own_map = true;
    return try_map(plan, &finest->crs, &fault);
}

/* ---- The samples */

/* To two digits, so that it is a round number. Near a pole, degrees are far narrower than their detail.
 */
static double choose_square_cell(const planning *plan, ffl_area area)
{
    const io_source *finest = plan->lattice->finest;
    double middle[2] = {(area.west + area.east) / 2, (area.north + area.south) / 2}, cell[2];
    memcpy(cell, finest->cell, sizeof cell);
    if (!is_of_lengths(&finest->crs) &&
        ffl_io_to_map(&plan->lattice->frame, finest->crs.text, middle, 1, NULL) == FFL_OK &&
        !isnan(middle[0]))
        measure_cell(finest, middle, cell);
    double side = fmax(fmin(cell[0], cell[1]), fmax(cell[0], cell[1]) / 2);
    ffl_number_parse(ffl_number_rounded(side, 2).text, &side);
    return side;
}

static void choose_spacing(planning *plan, ffl_area area, bool keeps_cells)
{
    const double *t = plan->lattice->finest->transform, *f = plan->lattice->frame.transform;
    ffl_window *extent = &plan->lattice->extent;
    double cell = plan->site->cell;
    extent->spacing_x = cell > 0      ? cell
                        : keeps_cells ? fabs(t[1] / f[1])
                                      : choose_square_cell(plan, area);
    extent->spacing_z = cell > 0 || !keeps_cells ? extent->spacing_x : fabs(t[5] / f[5]);
    double across = (area.east - area.west) / extent->spacing_x,
           down = (area.south - area.north) / extent->spacing_z;
    double factor = 1, most = fmax(MANY_SAMPLES, MOST_GROWTH * plan->samples);
    while (cell == 0 && isfinite(across * down) &&
           (across * down > most * factor * factor || fmax(across, down) + 3 > FFL_MAX_SIDE * factor))
        factor *= 2;
    extent->spacing_x *= factor;
    extent->spacing_z *= factor;
    if (factor > 1)
        ffl_io_note(
            &plan->sources->listener,
            "the area is too wide for the cells of %s, and is joined on cells of %s m; `bounds` "
            "cuts out a smaller one",
            plan->lattice->finest->path, ffl_io_rounded(extent->spacing_z).text);
}

/* The samples within the data; or those that cover the cut, but for one that would be all void. */
static void cover_axis(const double *cut, const double data[2], double spacing, double *first,
                       double *count)
{
    double from = ceil(data[0] / spacing - SLACK), to = floor(data[1] / spacing + SLACK);
    if (cut) {
        double start = floor(cut[0] / spacing + SLACK), end = ceil(cut[1] / spacing - SLACK);
        from = start == from - 1 ? from : start;
        to = end == to + 1 ? to : end;
    }
    *first = from;
    *count = fmax(1, to - from + 1);
}

/* A polygon may be a whole country's border, and cut one tile. A box so much too large has its numbers
 * in another order. */
static ffl_status check_box(const planning *plan, ffl_area box, ffl_area data)
{
    double across = fmin(box.east, data.east) - fmax(box.west, data.west),
           down = fmin(box.south, data.south) - fmax(box.north, data.north);
    double whole = (box.east - box.west) * (box.south - box.north),
           own = (data.east - data.west) * (data.south - data.north);
    if (!plan->site->cuts_files || plan->site->outline || own >= whole ||
        across * down >= LEAST_COVER * whole)
        return FFL_OK;
    return IO_FAIL(plan->error, FFL_ERROR_ARGUMENT,
                   "%s covers under %g%% of the area of `%s`, which is %s x %s km%s",
                   plan->sources->name, 100 * LEAST_COVER, plan->site->cut_key,
                   ffl_number_rounded((box.east - box.west) / 1000, 5).text,
                   ffl_number_rounded((box.south - box.north) / 1000, 5).text,
                   plan->site->width[0] > 0 ? "" : "; the order is west, south, east, north");
}

static ffl_status cover(planning *plan, bool keeps_cells)
{
    io_lattice *lattice = plan->lattice;
    ffl_window *extent = &lattice->extent;
    ffl_area area, data;
    IO_TRY(find_area(plan, &lattice->frame, &area));
    IO_TRY(find_data(plan, &lattice->frame, &data));
    IO_TRY(plan->is_follower ? FFL_OK : check_box(plan, area, data));
    choose_spacing(plan, area, keeps_cells);
    bool is_cut = plan->site->cuts_files;
    double column, row, width, height;
    cover_axis(is_cut ? (double[]){area.west, area.east} : NULL, (double[]){data.west, data.east},
               extent->spacing_x, &column, &width);
    cover_axis(is_cut ? (double[]){area.north, area.south} : NULL, (double[]){data.north, data.south},
               extent->spacing_z, &row, &height);
    if (!(fmax(width, height) <= FFL_MAX_SIDE && fabs(column) + fabs(row) < 0x1p52 &&
          fmin(extent->spacing_x, extent->spacing_z) >= FFL_MIN_SPACING))
        return IO_FAIL(
            plan->error, FFL_ERROR_LIMIT,
            "%s would come to %.0f x %.0f samples %s m apart, past the limits of a heightmap; "
            "give a wider `cell`, or `bounds`",
            plan->sources->name, width, height, ffl_io_rounded(extent->spacing_z).text);
    *extent = (ffl_window){(int64_t)column, (int64_t)row,      (int32_t)width,
                           (int32_t)height, extent->spacing_x, extent->spacing_z};
    return FFL_OK;
}

static void move_origin(io_frame *frame, const double on_map[2])
{
    frame->transform[0] = on_map[0];
    frame->transform[3] = on_map[1];
}

static ffl_status lay_out(planning *plan)
{
    io_lattice *lattice = plan->lattice;
    const io_site *site = plan->site;
    IO_TRY(choose_map(plan));
    bool keeps_cells = plan->is_own_map && !is_rotated(lattice->finest->transform);
    bool has_origin = site->has_origin && *lattice->crs;
    double at[2] = {0, 0}; /* where a sample is to lie */
    if (has_origin) {
        memcpy(at, site->origin, sizeof at);
        IO_TRY(ffl_io_convert(NULL, lattice->crs, at, NULL, 1, plan->error));
        if (isnan(at[0]))
            return IO_FAIL(plan->error, FFL_ERROR_ARGUMENT, "`place` is too far from %s",
                           plan->sources->name);
    } else if (plan->is_own_map) {
        at[0] = at[1] = 0.5;
        ffl_io_transform(lattice->finest->transform, at, 1);
        at[0] = ffl_io_wrap(at[0], lattice->frame.middle, ffl_io_crs_period(lattice->crs));
    }
    move_origin(&lattice->frame, at);
    IO_TRY(cover(plan, keeps_cells));
    if (has_origin)
        return FFL_OK;
    at[0] = (double)lattice->extent.column * lattice->extent.spacing_x;
    at[1] = (double)lattice->extent.row * lattice->extent.spacing_z;
    ffl_io_transform(lattice->frame.transform, at, 1);
    move_origin(&lattice->frame, at);
    lattice->extent.column = lattice->extent.row = 0;
    return FFL_OK;
}

static ffl_status follow(planning *plan, const io_frame *leader)
{
    io_lattice *lattice = plan->lattice;
    lattice->frame = *leader;
    lattice->frame.crs = lattice->crs = strdup(leader->crs);
    if (!lattice->crs)
        return IO_FAIL_MEMORY(plan->error);
    return cover(plan, !is_rotated(leader->transform) && !is_rotated(lattice->finest->transform) &&
                           ffl_io_is_same_crs(leader->crs, ffl_io_crs_of(lattice->finest)));
}

ffl_status ffl_io_plan_lattice(io_sources *sources, const io_site *site, const io_frame *leader,
                               io_lattice *lattice, ffl_error *error)
{
    planning plan = {sources, site, lattice, error, .is_follower = leader != NULL};
    ffl_io_measure_sources(sources);
    for (io_source *source = sources->all; source < sources->all + sources->count; source++) {
        plan.samples += source->is_wanted ? (double)source->width * source->height : 0;
        if (source->is_wanted && (!lattice->finest || ffl_io_is_finer(source, lattice->finest)))
            lattice->finest = source;
    }
    plan.points =
        malloc(2 * sizeof(double) * sources->count * (sources->count > MOST_FULL_NETS ? 4 : IO_NET));
    ffl_status status = !plan.points ? IO_FAIL_MEMORY(error)
                        : leader     ? follow(&plan, leader)
                                     : lay_out(&plan);
    free(plan.points);
    return status;
}
