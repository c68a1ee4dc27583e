#include "io/join/pool.h"

#include "io/join/choose.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Clouds that are less than this share of their size apart are neighbours. */
static const double GAP = 0.1;
/* A cloud is a survey of its own, which wins as the finer file, if it has this share of its area on one
 * that is so many times sparser. */
static const double ON_TOP = 0.1, SPARSER = 4;

typedef struct tile {
    io_source *source;
    ffl_area box;
    int rank; /* 1 for a survey of its own */
} tile;

static double area_of_cell(const tile *own)
{
    return fabs(own->source->transform[1] * own->source->transform[5]);
}

/* The length that they share on each axis, as a share of the first's. Below 0 it is a gap. */
static void find_overlap(const ffl_area *a, const ffl_area *b, double shares[2])
{
    shares[0] = (fmin(a->east, b->east) - fmax(a->west, b->west)) / (a->east - a->west);
    shares[1] = (fmin(a->south, b->south) - fmax(a->north, b->north)) / (a->south - a->north);
}

static bool share_system(const tile *a, const tile *b)
{
    const io_crs *first = &a->source->crs, *second = &b->source->crs;
    return first->unit == second->unit && first->height_unit == second->height_unit &&
           ffl_io_is_same_crs(ffl_io_crs_of(a->source), ffl_io_crs_of(b->source));
}

static bool lies_on(const tile *fine, const tile *coarse)
{
    double shares[2];
    find_overlap(&fine->box, &coarse->box, shares);
    return shares[0] > 0 && shares[0] * shares[1] > ON_TOP &&
           area_of_cell(coarse) > SPARSER * area_of_cell(fine) && share_system(fine, coarse);
}

static bool belong_together(const tile *a, const tile *b)
{
    double of_a[2], of_b[2];
    find_overlap(&a->box, &b->box, of_a);
    find_overlap(&b->box, &a->box, of_b);
    return a->rank == b->rank && fmax(of_a[0], of_b[0]) > -GAP && fmax(of_a[1], of_b[1]) > -GAP &&
           share_system(a, b);
}

/* Moves all that are linked to the first up behind it, and counts them with it. */
static size_t gather(tile *tiles, size_t count)
{
    size_t linked = 1;
    for (size_t i = 0; i < linked; i++)
        for (size_t k = linked; k < count; k++)
            if (belong_together(&tiles[i], &tiles[k])) {
                tile found = tiles[k];
                memmove(tiles + linked + 1, tiles + linked, (k - linked) * sizeof *tiles);
                tiles[linked++] = found;
            }
    return linked;
}

static ffl_status make_pools(tile *tiles, size_t count, ffl_error *error)
{
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < count && !tiles[i].rank; k++)
            tiles[i].rank = lies_on(&tiles[i], &tiles[k]);
    for (size_t first = 0, linked; first < count; first += linked) {
        linked = gather(tiles + first, count - first);
        for (const tile *other = tiles + first + 1; other < tiles + first + linked; other++) {
            IO_TRY(ffl_io_files_add(&tiles[first].source->pooled, other->source->path, error));
            other->source->is_wanted = false;
        }
    }
    return FFL_OK;
}

static ffl_status pool_wanted(io_sources *sources, ffl_error *error)
{
    tile *tiles = malloc(sources->count * sizeof *tiles);
    if (!tiles)
        return IO_FAIL_MEMORY(error);
    size_t count = 0;
    for (io_source *source = sources->all; source < sources->all + sources->count; source++) {
        if (!source->is_foretold || !source->is_wanted)
            continue;
        double net[2 * IO_NET];
        ffl_io_source_net(source, net);
        tiles[count++] = (tile){source, .box = ffl_io_area_around(net, IO_NET)};
    }
    ffl_status status = make_pools(tiles, count, error);
    free(tiles);
    return status;
}

static void drop_unwanted_clouds(io_sources *sources)
{
    size_t kept = 0;
    for (io_source *source = sources->all; source < sources->all + sources->count; source++)
        if (source->is_foretold && !source->is_wanted)
            ffl_io_source_free(source);
        else
            sources->all[kept++] = *source;
    sources->count = kept;
}

ffl_status ffl_io_pool_clouds(io_sources *sources, const io_site *site, ffl_error *error)
{
    bool has_clouds = false;
    for (io_source *source = sources->all; source < sources->all + sources->count; source++) {
        has_clouds = has_clouds || source->is_foretold;
        source->is_wanted = source->has_transform; /* a tile with no points has no place */
    }
    if (!has_clouds)
        return FFL_OK;
    drop_unwanted_clouds(sources);
    if (sources->count == 0)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "%s has no points", sources->name);
    IO_TRY(ffl_io_check_sources(sources, site, error));
    IO_TRY(ffl_io_want_cut(sources, site, error));
    IO_TRY(pool_wanted(sources, error));
    drop_unwanted_clouds(sources);
    for (io_source *source = sources->all; source < sources->all + sources->count; source++)
        if (source->is_foretold) {
            source->is_surveyed = false;
            IO_TRY(ffl_io_source_survey(sources, source, error));
        }
    return FFL_OK;
}
