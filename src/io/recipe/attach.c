#include "io/recipe/attach.h"

#include "io/gdal/link.h"
#include "io/join/join.h"
#include "io/join/lattice.h"
#include "io/join/pool.h"
#include "io/number.h"
#include "io/path.h"
#include "text/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Heightmaps that lie farther apart are not one place, and were put in one recipe to be mixed. */
static const double FARTHEST_NEIGHBOUR = 1e6;

typedef struct attaching {
    ffl_recipe *recipe;
    ffl_node node;
    const ffl_open_options *options;
    const io_site *site;
    /* The first heightmaps before it that are on a map: one with no coordinate system, and one with. */
    const ffl_file_info *leaders[2];
    bool is_only_ground; /* and not a mask or a stamp, which need not be on a map */
    ffl_error *error;
} attaching;

/* Many nodes, the railway and features draw on the lowest and highest of their source. */
static bool is_partial(const attaching *job)
{
    return job->options->partial &&
           ffl_graph_value(job->recipe, FFL_ROOT, "height").source == job->node &&
           ffl_graph_value(job->recipe, FFL_ROOT, "railway").source == FFL_NO_NODE &&
           ffl_recipe_feature_at(job->recipe, 0) == FFL_NO_NODE;
}

static bool is_near(const ffl_file_info *leader, const io_source *source)
{
    io_frame frame = ffl_io_frame_of(leader);
    const ffl_window *extent = &leader->extent;
    double at[2] = {source->width / 2.0, source->height / 2.0};
    ffl_io_transform(source->transform, at, 1);
    if (ffl_io_from_map(&frame, ffl_io_crs_of(source), at, 1, NULL) != FFL_OK)
        return false;
    double half[2] = {extent->width * extent->spacing_x / 2, extent->height * extent->spacing_z / 2};
    double own = source->width * fabs(source->transform[1]) * (source->crs.is_angular ? 6e4 : 1);
    return fabs(at[0] - (double)extent->column * extent->spacing_x - half[0]) <
               half[0] + own + FARTHEST_NEIGHBOUR &&
           fabs(at[1] - (double)extent->row * extent->spacing_z - half[1]) <
               half[1] + own + FARTHEST_NEIGHBOUR;
}

/* The heightmap whose frame this one shares, or NULL. */
static const ffl_file_info *choose_leader(const attaching *job, const io_sources *sources)
{
    const io_source *first = sources->all;
    bool has_crs = first->crs.text != NULL;
    const ffl_file_info *leader = job->leaders[has_crs], *other = job->leaders[!has_crs];
    if (!first->has_transform || sources->keys->input.has_pixel_size || (!leader && !other))
        return NULL;
    if (leader && (job->site->cuts_files || sources->count > 1 || is_near(leader, first)))
        return leader;
    if (leader)
        ffl_io_note(&sources->listener,
                    "%s lies too far from %s to share its map, so both start at 0,0", sources->name,
                    leader->path);
    else
        ffl_io_note(&sources->listener,
                    "%s has no coordinate system and %s has one, so both start at 0,0; name its system "
                    "with `crs`",
                    has_crs ? other->path : sources->name, has_crs ? sources->name : other->path);
    return NULL;
}

static bool is_same_grid(const ffl_file_info *a, const ffl_file_info *b)
{
    bool is_same = a->extent.column == b->extent.column && a->extent.row == b->extent.row &&
                   a->extent.width == b->extent.width && a->extent.height == b->extent.height;
    const double slack = 1e-3 * hypot(a->transform[1], a->transform[4]); /* on the map */
    for (int k = 0; k < 6; k++)
        is_same =
            is_same && fabs(a->transform[k] - b->transform[k]) * (k % 3 ? a->extent.width : 1) < slack;
    return is_same && fabs(a->extent.spacing_x / b->extent.spacing_x - 1) < 1e-9 &&
           ffl_io_is_same_crs(a->crs, b->crs);
}

/* Whether the site has anything to change in one file. */
static bool is_moved(const attaching *job, const io_sources *sources)
{
    const io_site *site = job->site;
    const io_source *source = sources->all;
    if (site->cuts_files && (source->crs.text || (job->is_only_ground && !site->has_origin)))
        return true;
    return source->has_transform && !sources->keys->input.has_pixel_size &&
           (site->cell > 0 || (source->crs.text && (site->has_origin || site->crs.text)));
}

/* Of one file that is loaded. */
static bool keeps_own_grid(const io_sources *sources, const ffl_file_info *leader)
{
    const io_source *source = sources->all;
    const io_gdal *module;
    if (leader)
        return is_same_grid(ffl_io_file_of(&source->raster), leader);
    if (!source->has_transform || source->has_sidecar || sources->keys->input.has_pixel_size ||
        ffl_io_is_true_to_scale(source))
        return true;
    if (!ffl_io_fits_flat_map(source)) {
        ffl_io_tell_of_no_flat_map(sources);
        return true;
    }
    if (!sources->keys->hints.is_first_version &&
        (!source->crs.text || ffl_io_load_gdal(&module, NULL) == FFL_OK))
        return false;
    ffl_io_note(&sources->listener, "%s is rotated, or not true to scale all over; %s projects it",
                sources->name,
                sources->keys->hints.is_first_version ? "version 2 of the heightmap node"
                                                      : "Farfell with GDAL");
    return true;
}

static void tell_of_place(const attaching *job, const ffl_file_info *file, const ffl_file_info *leader)
{
    const ffl_window *a = &file->extent, *b = &leader->extent;
    double x = (double)a->column * a->spacing_x, z = (double)a->row * a->spacing_z;
    double i = (x + a->width * a->spacing_x / 2) / b->spacing_x - (double)b->column,
           j = (z + a->height * a->spacing_z / 2) / b->spacing_z - (double)b->row;
    if (i < 0 || i > b->width || j < 0 || j > b->height)
        ffl_io_note(
            &job->options->listener,
            "%s starts at %s,%s, beside %s, which gives the world its extent; list both under one "
            "`file` to join them",
            file->path, ffl_io_rounded(x).text, ffl_io_rounded(z).text, leader->path);
}

/* `*sources` becomes NULL if they are taken over. */
static ffl_status make_raster(const attaching *job, io_sources **sources, ffl_raster *raster)
{
    io_sources *all = *sources;
    IO_TRY(ffl_io_sources_open(all, job->recipe, job->node, job->site, job->error));
    IO_TRY(ffl_io_pool_clouds(all, job->site, job->error));
    const ffl_file_info *leader = choose_leader(job, all);
    if (all->count == 1 && !is_moved(job, all)) {
        IO_TRY(ffl_io_source_load(all, all->all, all->alone, job->error));
        if (keeps_own_grid(all, leader)) {
            *raster = all->all->raster;
            all->all->map = NULL;
            return FFL_OK;
        }
    }
    IO_TRY(ffl_io_check_sources(all, job->site, job->error));
    io_frame frame = leader ? ffl_io_frame_of(leader) : (io_frame){0};
    *sources = NULL;
    IO_TRY(ffl_io_join_sources(all, job->site, leader ? &frame : NULL, is_partial(job), raster,
                               job->error));
    if (leader)
        tell_of_place(job, ffl_io_file_of(raster), leader);
    return FFL_OK;
}

/* A file with a coordinate system shows a real place, however smooth, so its coast is not redrawn. */
static ffl_status keep_real_outlines(const attaching *job)
{
    for (ffl_node carve = 0;
         (carve = ffl_graph_reader(job->recipe, job->node, "carve", carve + 1)) != FFL_NO_NODE;)
        if (!ffl_graph_value(job->recipe, carve, "outlines").is_set)
            IO_TRY(ffl_recipe_set_number(job->recipe, carve, "outlines", 0, job->error));
    return FFL_OK;
}

static ffl_status attach(const attaching *job)
{
    io_sources *sources = calloc(1, sizeof *sources);
    if (!sources)
        return IO_FAIL_MEMORY(job->error);
    sources->listener = job->options->listener;
    sources->alone = is_partial(job) ? IO_LOAD_PARTIAL : IO_LOAD_COUNTED;
    ffl_raster raster;
    ffl_status status = make_raster(job, &sources, &raster);
    if (sources)
        ffl_io_sources_free(sources);
    free(sources);
    IO_TRY(status);
    status = ffl_recipe_set_raster(job->recipe, job->node, &raster, job->error);
    if (status != FFL_OK) {
        ffl_io_locate(job->error, "%s", ffl_io_file_of(&raster)->path);
        raster.release(raster.user);
        return status;
    }
    return *ffl_io_file_of(&raster)->crs ? keep_real_outlines(job) : FFL_OK;
}

static ffl_status attach_in_order(attaching job, const io_heightmaps *list)
{
    const ffl_node wanted = job.node;
    bool is_done = false, has_moved = false;
    for (size_t i = 0; i < list->count; i++) {
        job.node = list->nodes[i];
        job.is_only_ground = i == 0 && list->of_ground == 1;
        const ffl_file_info *file = ffl_io_placed_file(job.recipe, job.node);
        if (job.node == wanted || (has_moved && file))
            IO_TRY(attach(&job));
        file = ffl_io_placed_file(job.recipe, job.node);
        is_done = is_done || job.node == wanted;
        if (!file || i >= list->of_ground || job.leaders[*file->crs != '\0'])
            continue;
        job.leaders[*file->crs != '\0'] = file;
        has_moved = has_moved || job.node == wanted;
    }
    job.node = wanted;
    return is_done ? FFL_OK : attach(&job);
}

ffl_status ffl_io_attach_heightmap(ffl_recipe *recipe, ffl_node node, const ffl_open_options *options,
                                   ffl_error *error)
{
    io_site site;
    io_heightmaps list = {0};
    ffl_status status = ffl_io_site_read(recipe, &site, error);
    if (status == FFL_OK)
        status = ffl_io_list_heightmaps(recipe, &list, error);
    if (status == FFL_OK)
        status = attach_in_order((attaching){recipe, node, options, &site, .error = error}, &list);
    free(list.nodes);
    ffl_io_site_free(&site);
    return status;
}
