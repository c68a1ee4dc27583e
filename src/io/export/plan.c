/* The table of targets, and what follows from the options. */
#include "io/export/globe/pyramid.h"
#include "io/export/masks.h"
#include "io/number.h"
#include "io/path.h"
#include "io/read/heightmap.h"

#include <math.h>

static const io_target *const TARGETS[] = {&ffl_io_unreal,     &ffl_io_unity,   &ffl_io_godot,
                                           &ffl_io_gltf,       &ffl_io_3dtiles, &ffl_io_quantized_mesh,
                                           &ffl_io_terrain_rgb};

enum { MAX_MESH_SIDE = 4097 };
static const double FULLY_SCATTERED_M = 8200;    /* a wider tile would list millions of props */
static const double WIDEST_WITH_RAILWAY_M = 4e6; /* some 300 legs, each of which must be planned */
static const double USUAL_ERROR_IN_CELLS = 0.25;

static ffl_status find_target(const char *name, const io_target **target, ffl_error *error)
{
    IO_NEED(name, error);
    char names[128] = "";
    for (size_t i = 0; i < IO_COUNT(TARGETS); i++) {
        *target = TARGETS[i];
        if (ffl_io_is_among(name, TARGETS[i]->name))
            return FFL_OK;
        ffl_io_list_add(names, sizeof names, TARGETS[i]->name);
    }
    return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`target` takes one of %s; not \"%s\"", names, name);
}

static ffl_status check_side(const io_target *target, int32_t side, ffl_error *error)
{
    const int32_t *above = target->sides;
    if (!above)
        return side >= 2 && side <= MAX_MESH_SIDE
                   ? FFL_OK
                   : IO_FAIL(error, FFL_ERROR_ARGUMENT, "%s takes a `size` from 2 to %d, not %d",
                             target->name, MAX_MESH_SIDE, (int)side);
    while (*above && *above < side)
        above++;
    if (*above && *above == side)
        return FFL_OK;
    if (*above && above > target->sides)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "%s takes no tiles of `size` %d; the nearest are %d and %d", target->name,
                       (int)side, (int)above[-1], (int)*above);
    return IO_FAIL(error, FFL_ERROR_ARGUMENT, "%s takes no tiles of `size` %d; the nearest is %d",
                   target->name, (int)side, (int)(*above ? *above : above[-1]));
}

ffl_status ffl_export_tiling(const char *target, int32_t cover, int32_t *side, int32_t *step,
                             ffl_error *error)
{
    IO_NEED(side, error);
    IO_NEED(step, error);
    const io_target *found;
    IO_TRY(find_target(target, &found, error));
    if (*side == 0) {
        /* Tiles that share no edge leave out a last sample, rather than double in size for it. */
        int32_t needed = cover - (found->overlap == 0);
        *side = found->usual_side;
        for (const int32_t *other = found->sides; !found->is_pyramid && other && *other; other++) {
            bool is_too_small = found->most_tiles && *side * found->most_tiles < needed;
            if (cover > 0 && (*other < *side ? *other >= needed : is_too_small))
                *side = *other;
        }
        if (!found->sides && cover > 1 && cover < *side)
            *side = cover;
    }
    *step = *side - found->overlap;
    return check_side(found, *side, error);
}

static ffl_status check_tiles(const io_export *job, ffl_error *error)
{
    const ffl_export_options *options = &job->options;
    ffl_window last = job->first_tile;
    IO_TRY(ffl_window_check(&last, error));
    if (last.width != last.height)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "tiles are square; give `size` one number");
    IO_TRY(check_side(job->target, last.width, error));
    if (job->target->check)
        IO_TRY(job->target->check(job, error));
    if (options->columns < 1 || options->rows < 1 ||
        (int64_t)options->columns * options->rows > IO_MAX_TILES)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "an export has from 1 to %d tiles, not %d x %d",
                       IO_MAX_TILES, (int)options->columns, (int)options->rows);
    if (options->shard < 0 || options->shard >= options->shard_count)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`shard` takes K/N with K from 0 to N - 1, not %d/%d",
                       (int)options->shard, (int)options->shard_count);
    last.column += (int64_t)(options->columns - 1) * job->step;
    last.row += (int64_t)(options->rows - 1) * job->step;
    return ffl_window_check(&last, error);
}

static ffl_status settle_range(io_export *job, const ffl_monitor *monitor, ffl_error *error)
{
    ffl_export_options *options = &job->options;
    job->has_usual_range = options->low == 0 && options->high == 0;
    if (job->has_usual_range) {
        IO_TRY(
            ffl_io_height_range(job->world, job->file, monitor, &options->low, &options->high, error));
        options->low = floor(options->low); /* whole metres are easier to type */
        options->high = fmax(ceil(options->high), options->low + 1);
    } else if (!job->target->has_range) {
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`low,high` does not apply to %s, which gets metres",
                       job->target->name);
    }
    if (!isfinite(options->high - options->low) || options->low >= options->high)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`low,high` takes LO,HI with LO below HI");
    return FFL_OK;
}

static ffl_status settle_meshes(io_export *job, ffl_error *error)
{
    ffl_export_options *options = &job->options;
    bool has_glb_options =
        options->levels || options->grid || options->split || options->quantize || options->compress;
    bool is_terrain = job->target == &ffl_io_quantized_mesh;
    if (is_terrain && has_glb_options)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "of the options for meshes, quantized-mesh takes only `max_error`");
    if (!job->target->usual_levels && !is_terrain)
        return has_glb_options || options->max_error >= 0
                   ? IO_FAIL(error, FFL_ERROR_ARGUMENT,
                             "%s gets heightmaps, so the options for meshes do not apply",
                             job->target->name)
                   : FFL_OK;
    if (options->grid && (options->max_error >= 0 || job->target->is_tileset))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`grid` is for gltf, and cannot go with `max_error`");
    if (!isfinite(options->max_error))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`max_error` must be a finite number");
    double cell = fmin(job->first_tile.spacing_x, job->first_tile.spacing_z);
    double usual = USUAL_ERROR_IN_CELLS * cell;
    if (job->has_lines && cell <= IO_CELL_THAT_BEDS_TRACK)
        usual = fmin(usual, IO_ERROR_UNDER_TRACK);
    if (options->max_error < 0)
        options->max_error = options->grid ? 0 : usual;
    if (is_terrain)
        return FFL_OK;
    options->levels = options->levels ? options->levels : job->target->usual_levels;
    if (options->levels < 1 || options->levels > IO_MAX_LEVELS)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`levels` is from 1 to %d", IO_MAX_LEVELS);
    int coarsest = 1 << (options->levels - 1);
    if (job->step % coarsest)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "%d levels need a `size` of one more than a multiple of %d, such as %d",
                       (int)options->levels, coarsest, (job->step / coarsest + 1) * coarsest + 1);
    return FFL_OK;
}

static double tile_width(const io_export *job)
{
    return job->step * fmax(job->first_tile.spacing_x, job->first_tile.spacing_z);
}

static ffl_status settle_props(io_export *job, ffl_error *error)
{
    ffl_export_options *options = &job->options;
    if (!(options->props <= 1))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`props` is a share, from 0 to 1");
    if (options->props >= 0)
        return options->props > 0 ? ffl_io_check_props(job, error) : FFL_OK;
    /* Props of a share 4^-n are spread most evenly. */
    int halvings = 0;
    while (ldexp(tile_width(job), -halvings) > FULLY_SCATTERED_M)
        halvings++;
    options->props = ldexp(1, -2 * halvings);
    if (ffl_io_check_props(job, NULL) != FFL_OK) {
        options->props = 0;
        ffl_io_note(&options->listener, "tiles are too wide to list their trees and rocks");
    } else if (halvings) {
        ffl_io_note(&options->listener,
                    "tiles are %ld km wide, so one tree or rock in %ld is listed; `props` 1 lists all",
                    lround(tile_width(job) / 1000), lround(1 / options->props));
    }
    return FFL_OK;
}

static ffl_status check_railway(const io_export *job, const ffl_monitor *monitor, ffl_error *error)
{
    if (!ffl_world_get_info(job->world)->extent.width && tile_width(job) > WIDEST_WITH_RAILWAY_M)
        return IO_FAIL(
            error, FFL_ERROR_ARGUMENT,
            "with a railway a tile may be %ld km wide, not %ld; give a smaller `size` or `spacing`",
            lround(WIDEST_WITH_RAILWAY_M / 1000), lround(tile_width(job) / 1000));
    /* This fails if the world has no room for a line. */
    ffl_window corner = job->first_tile;
    corner.width = corner.height = 1;
    return ffl_world_find_legs(job->world, &corner, &(int64_t){0}, &(int64_t){0}, monitor, error);
}

static ffl_status settle_pyramid(io_export *job, ffl_error *error)
{
    if (job->options.props > 0 || job->options.drape)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "%s holds only heights; for `%s`, export to 3dtiles",
                       job->target->name, job->options.drape ? "drape" : "props");
    job->options.props = 0;
    IO_TRY(ffl_io_globe_open(job, error));
    return ffl_io_pyramid_open(job, error);
}

/* A picture with no place of its own is stretched over the cells of the heightmap, or else the tiles.
 */
static ffl_status settle_drape(io_export *job, ffl_error *error)
{
    const ffl_window *extent = &ffl_world_get_info(job->world)->extent,
                     *lattice = extent->width ? extent : &job->first_tile;
    const ffl_area *cut = job->footprint.place->cut;
    ffl_area area = extent->width ? ffl_io_area_of(extent, extent->width, extent->height)
                    : cut         ? *cut
                                  : job->footprint.wanted;
    area = (ffl_area){area.west - lattice->spacing_x / 2, area.north - lattice->spacing_z / 2,
                      area.east + lattice->spacing_x / 2, area.south + lattice->spacing_z / 2};
    IO_TRY(ffl_drape_open(job->place, job->options.drape, &area, &job->drape, error));
    job->drape_gain =
        fmax(job->first_tile.spacing_x, job->first_tile.spacing_z) / ffl_drape_get_spacing(job->drape);
    return FFL_OK;
}

static ffl_status settle_ground(io_export *job, const ffl_monitor *monitor, ffl_error *error)
{
    const ffl_export_options *options = &job->options;
    const io_target *target = job->target;
    if (options->ellipsoid_heights && !target->is_on_ellipsoid)
        return IO_FAIL(
            error, FFL_ERROR_ARGUMENT,
            "`ellipsoid_heights` is for 3dtiles and quantized-mesh; %s gets the world's own heights",
            target->name);
    job->tile_count = options->columns * options->rows;
    job->footprint =
        (io_footprint){job->world, ffl_place_get_info(job->place),
                       .wanted = ffl_io_area_of(&job->first_tile,
                                                (int64_t)options->columns * job->step + target->overlap,
                                                (int64_t)options->rows * job->step + target->overlap)};
    job->origin_x = job->footprint.wanted.west;
    job->origin_z = job->footprint.wanted.north;
    return target->is_tileset || target->is_pyramid
               ? ffl_io_footprint_open(&job->footprint, &job->first_tile, monitor, error)
               : FFL_OK;
}

ffl_status ffl_io_export_settle(io_export *job, const char *target, const ffl_monitor *monitor,
                                ffl_error *error)
{
    IO_TRY(find_target(target, &job->target, error));
    job->step = job->first_tile.width - job->target->overlap;
    IO_TRY(check_tiles(job, error));
    IO_TRY(settle_range(job, monitor, error));
    IO_TRY(settle_meshes(job, error));
    IO_TRY(settle_ground(job, monitor, error));
    if (job->has_railway)
        IO_TRY(check_railway(job, monitor, error));
    if (job->target->is_pyramid)
        return settle_pyramid(job, error);
    if (job->target->is_tileset)
        IO_TRY(ffl_io_globe_open(job, error));
    if (job->options.drape)
        IO_TRY(settle_drape(job, error));
    job->has_masks = !job->options.no_masks;
    if (job->has_masks)
        IO_TRY(ffl_io_list_named(job, error));
    return settle_props(job, error);
}

void ffl_io_export_close(io_export *job)
{
    ffl_io_footprint_close(&job->footprint);
    ffl_io_globe_close(job->globe);
    free(job->pyramid);
    free(job->named);
    ffl_drape_close(job->drape);
}
