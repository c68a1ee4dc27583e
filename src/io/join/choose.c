#include "io/join/choose.h"

#include "io/number.h"
#include "io/path.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double SLIVER = 1e-6; /* of a cell: so little overlap is rounding */

void ffl_io_source_net(const io_source *source, double points[2 * IO_NET])
{
    ffl_io_net_over((ffl_area){0, 0, source->width, source->height}, points);
    ffl_io_transform(source->transform, points, IO_NET);
}

void ffl_io_region_of(io_region *region, const io_frame *frame, ffl_area area)
{
    region->crs = frame->crs;
    region->view.crs = NULL;
    ffl_io_net_over(area, region->net);
    ffl_io_transform(frame->transform, region->net, IO_NET);
}

/* A projected area that goes all round a pole has it between its points. */
static void reach_pole(io_view *view)
{
    ffl_area box = ffl_io_area_around(view->points, IO_NET);
    if (view->period == 0 || view->period > IO_LONGEST_TURN || box.east - box.west <= view->period / 2)
        return;
    double middle = view->points[IO_NET - 1], pole = copysign(view->period / 4, box.north + box.south);
    double *spare = view->points + 2 * (IO_NET_SIDE + 1); /* two that are not on the rim */
    memcpy(spare, (double[]){middle - view->period / 2, pole, middle + view->period / 2, pole},
           4 * sizeof *spare);
}

ffl_status ffl_io_region_view(io_region *region, const char *crs, ffl_error *error)
{
    io_view *view = &region->view;
    if (view->crs && strcmp(view->crs, crs) == 0)
        return FFL_OK;
    view->crs = NULL;
    memcpy(view->points, region->net, sizeof view->points);
    IO_TRY(ffl_io_convert(region->crs, crs, view->points, NULL, IO_NET, error));
    view->crs = crs;
    view->period = ffl_io_crs_period(crs);
    double middle = view->points[IO_NET - 1];
    for (size_t i = 0; i < IO_NET; i++)
        view->points[2 * i] = ffl_io_wrap(view->points[2 * i], middle, view->period);
    if (region->crs && ffl_io_crs_period(region->crs) == 0)
        reach_pole(view);
    return FFL_OK;
}

ffl_status ffl_io_find_meetings(io_region *region, const io_source *source,
                                io_meeting meetings[IO_MAX_MEETINGS], int *count, ffl_error *error)
{
    *count = 0;
    ffl_status status = ffl_io_region_view(region, ffl_io_crs_of(source), error);
    if (status != FFL_OK) {
        ffl_io_locate(error, "%s", source->path);
        return status;
    }
    const io_view *view = &region->view;
    double points[2 * IO_NET], middle[2] = {source->width / 2.0, source->height / 2.0};
    ffl_io_transform(source->transform, middle, 1);
    double nearest = ffl_io_wrap(middle[0], view->points[IO_NET - 1], view->period) - middle[0];
    for (int turn = 0; turn < (view->period > 0 ? IO_MAX_MEETINGS : 1); turn++) {
        io_meeting *meeting = &meetings[*count];
        memcpy(meeting->transform, source->transform, sizeof meeting->transform);
        meeting->transform[0] += nearest + (turn == 2 ? -1 : turn) * view->period;
        memcpy(points, view->points, sizeof points);
        ffl_io_untransform(meeting->transform, points, IO_NET);
        ffl_area box = ffl_io_area_around(points, IO_NET);
        const double taps = 2, least = *count ? -taps : SLIVER; /* a filter reaches round the globe */
        if (!(box.east > least && box.south > SLIVER && box.west < source->width - least &&
              box.north < source->height - SLIVER))
            continue;
        double west = fmax(0, floor(box.west) - taps), north = fmax(0, floor(box.north) - taps);
        meeting->part = (ffl_window){(int64_t)west,
                                     (int64_t)north,
                                     (int32_t)(fmin(source->width, ceil(box.east) + taps) - west),
                                     (int32_t)(fmin(source->height, ceil(box.south) + taps) - north),
                                     1,
                                     1};
        ++*count;
    }
    return FFL_OK;
}

ffl_status ffl_io_want_region(io_sources *sources, io_region *region, ffl_error *error)
{
    for (io_source *source = sources->all; source < sources->all + sources->count; source++) {
        io_meeting meetings[IO_MAX_MEETINGS];
        int count;
        IO_TRY(ffl_io_find_meetings(region, source, meetings, &count, error));
        source->is_wanted = count > 0;
        if (source->is_wanted && !source->is_surveyed) {
            region->view.crs = NULL; /* its text is replaced */
            IO_TRY(ffl_io_source_survey(sources, source, error));
        }
    }
    return FFL_OK;
}

/* ---- Refusals */

ffl_status ffl_io_check_sources(io_sources *sources, const io_site *site, ffl_error *error)
{
    const io_source *with_crs = NULL;
    const char *task = sources->count > 1 ? "joined with other files" : "cut by degrees";
    for (io_source *source = sources->all; source < sources->all + sources->count; source++)
        with_crs = !with_crs && source->names_crs ? source : with_crs;
    if (sources->keys->input.has_pixel_size)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "%s cannot be %s while `pixel_size` overrides its georeferencing", sources->name,
                       task);
    for (io_source *source = sources->all; source < sources->all + sources->count; source++) {
        if (!source->has_transform)
            return IO_FAIL(error, FFL_ERROR_FORMAT,
                           "%s has no coordinate system and no place on a map, so it cannot be %s",
                           source->path, task);
        if (with_crs && !source->names_crs)
            return IO_FAIL(error, FFL_ERROR_FORMAT,
                           "%s has no coordinate system, and %s has one; put a .prj file beside it, or "
                           "name its system with `crs`",
                           source->path, with_crs->path);
        if (!source->crs.text && site->cuts_files)
            return IO_FAIL(
                error, FFL_ERROR_FORMAT,
                "%s has no coordinate system, so it cannot be cut by degrees; name its system "
                "with `crs`",
                source->path);
        if (!source->crs.text != !sources->all->crs.text)
            return IO_FAIL(error, FFL_ERROR_FORMAT,
                           "%s and %s have no coordinate system, and only one seems to be in degrees; "
                           "name their system with `crs`",
                           sources->all->path, source->path);
        if (source->crs.text && source->crs.unit == 0) {
            io_crs whole = {0};
            IO_TRY(ffl_io_name_crs(source->crs.text, &whole, error));
            free(source->crs.text);
            source->crs = whole;
        }
    }
    return FFL_OK;
}

/* Its longitudes and latitudes, with `north` the least. */
static ffl_status find_degrees(const io_source *source, ffl_area *box, ffl_error *error)
{
    double points[2 * IO_NET];
    ffl_io_source_net(source, points);
    IO_TRY(ffl_io_convert(source->crs.text, NULL, points, NULL, IO_NET, error));
    double middle = points[IO_NET - 1];
    for (size_t i = 0; i < IO_NET; i++)
        points[2 * i] = ffl_io_wrap(points[2 * i], middle, 360);
    *box = ffl_io_area_around(points, IO_NET);
    return FFL_OK;
}

static bool adjoins(const ffl_area *a, const ffl_area *b)
{
    const double gap = 0.05; /* of their sizes */
    double across = a->east - a->west + b->east - b->west,
           up = a->south - a->north + b->south - b->north;
    return fabs(ffl_io_wrap(a->west + a->east - b->west - b->east, 0, 720)) <= (1 + gap) * across &&
           fabs(a->north + a->south - b->north - b->south) <= (1 + gap) * up;
}

static ffl_status fail_apart(const char *name, bool are_many, const char *key, ffl_area box,
                             ffl_error *error)
{
    const int digits = 6;
    return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                   "%s %s not meet the area of `%s`: %s longitudes %s to %s and latitudes %s to %s",
                   name, are_many ? "do" : "does", key, are_many ? "they span" : "it spans",
                   ffl_number_rounded(box.west, digits).text, ffl_number_rounded(box.east, digits).text,
                   ffl_number_rounded(box.north, digits).text,
                   ffl_number_rounded(box.south, digits).text);
}

/* A shell names all the tiles of a mosaic, of which a cut may need few. So only a file that is not
 * linked to the cut by a chain of neighbours is a mistake. */
static ffl_status refuse_strays(io_sources *sources, const char *key, ffl_area *boxes, size_t *order,
                                ffl_error *error)
{
    size_t linked = 0, count = sources->count;
    ffl_area all = ffl_io_area_around(NULL, 0);
    for (size_t i = 0, rest = count; i < count; i++) {
        IO_TRY(find_degrees(&sources->all[i], &boxes[i], error));
        order[sources->all[i].is_wanted ? linked++ : --rest] = i;
        all = (ffl_area){fmin(all.west, boxes[i].west), fmin(all.north, boxes[i].north),
                         fmax(all.east, boxes[i].east), fmax(all.south, boxes[i].south)};
    }
    if (linked == 0)
        return fail_apart(sources->name, count > 1 && sources->all[0].is_named, key, all, error);
    for (size_t i = 0; i < linked; i++)
        for (size_t k = linked; k < count; k++)
            if (adjoins(&boxes[order[i]], &boxes[order[k]])) {
                size_t found = order[k];
                order[k] = order[linked];
                order[linked++] = found;
            }
    for (size_t k = linked; k < count; k++)
        if (sources->all[order[k]].is_named)
            return fail_apart(sources->all[order[k]].path, false, key, boxes[order[k]], error);
    return FFL_OK;
}

/* A polygon has any number of points, so its box stands for it. */
static void region_of_cut(io_region *region, const io_site *site)
{
    ffl_area box = ffl_io_area_around(NULL, 0);
    *region = (io_region){0};
    for (const double *at = site->points; site->outline && at < site->points + 2 * site->count;
         at += 2) {
        double east = ffl_io_wrap(at[0], site->centre[0], 360);
        box = (ffl_area){fmin(box.west, east), fmin(box.north, at[1]), fmax(box.east, east),
                         fmax(box.south, at[1])};
    }
    if (site->outline)
        ffl_io_net_over(box, region->net);
    else
        memcpy(region->net, site->points, sizeof region->net);
}

ffl_status ffl_io_want_cut(io_sources *sources, const io_site *site, ffl_error *error)
{
    for (io_source *source = sources->all; source < sources->all + sources->count; source++)
        source->is_wanted = true;
    if (!site->cuts_files)
        return FFL_OK;
    io_region region;
    region_of_cut(&region, site);
    IO_TRY(ffl_io_want_region(sources, &region, error));
    bool has_wanted = false, has_unwanted = false;
    for (io_source *source = sources->all; source < sources->all + sources->count; source++) {
        has_wanted = has_wanted || source->is_wanted;
        has_unwanted = has_unwanted || (source->is_named && !source->is_wanted);
    }
    if (has_wanted && !has_unwanted)
        return FFL_OK;
    ffl_area *boxes = malloc(sources->count * sizeof *boxes);
    size_t *order = malloc(sources->count * sizeof *order);
    ffl_status status = boxes && order ? refuse_strays(sources, site->cut_key, boxes, order, error)
                                       : IO_FAIL_MEMORY(error);
    free(boxes);
    free(order);
    return status;
}
