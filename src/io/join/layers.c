#include "io/join/layers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double ALIGNED = 0.01; /* tiles that are off one grid by less of a cell lie on it */

/* Where the meeting's first sample is in the layer, if all of its samples are the layer's. */
static bool find_offset(const io_layer *layer, const io_source *source, const io_meeting *meeting,
                        io_piece *piece)
{
    double given[6] = {0, 0, source->width, 0, 0, source->height}, found[6];
    memcpy(found, given, sizeof found);
    ffl_io_transform(meeting->transform, found, 3);
    ffl_io_untransform(layer->transform, found, 3);
    for (int k = 0; k < 6; k++)
        if (!(fabs(found[k] - round(found[k % 2]) - given[k]) < ALIGNED && fabs(found[k]) < 0x1p40))
            return false;
    piece->column = llround(found[0]);
    piece->row = llround(found[1]);
    return ffl_io_is_same_crs(ffl_io_crs_of(layer->pieces[0].source), ffl_io_crs_of(source));
}

static ffl_status add_layer(io_layers *layers, const io_source *source, const io_meeting *meeting,
                            const io_view *view, ffl_error *error)
{
    io_layer *all = ffl_text_grow(layers->all, layers->count, sizeof *all);
    if (!all)
        return IO_FAIL_MEMORY(error);
    layers->all = all;
    const io_lattice *lattice = layers->lattice;
    bool is_same = ffl_io_is_same_crs(lattice->crs, ffl_io_crs_of(source));
    double coarser = fmin(lattice->extent.spacing_x, lattice->extent.spacing_z) /
                     fmax(source->cell[0], source->cell[1]);
    io_layer *layer = &all[layers->count++];
    *layer = (io_layer){is_same ? lattice->crs : ffl_io_crs_of(source),
                        .period = is_same ? 0 : view->period, .middle = view->points[IO_NET - 1],
                        .factor = (int32_t)fmax(1, fmin(coarser + ALIGNED, FFL_MAX_SIDE))};
    memcpy(layer->transform, meeting->transform, sizeof layer->transform);
    return FFL_OK;
}

static ffl_status add_piece(io_layers *layers, io_source *source, const io_meeting *meeting,
                            const io_view *view, ffl_error *error)
{
    io_piece piece = {source, .part = meeting->part};
    size_t index = 0;
    while (index < layers->count && !find_offset(&layers->all[index], source, meeting, &piece))
        index++;
    if (index == layers->count) {
        piece.column = piece.row = 0;
        IO_TRY(add_layer(layers, source, meeting, view, error));
    }
    io_layer *layer = &layers->all[index];
    io_piece *pieces = ffl_text_grow(layer->pieces, layer->count, sizeof *pieces);
    if (!pieces)
        return IO_FAIL_MEMORY(error);
    layer->pieces = pieces;
    pieces[layer->count++] = piece;
    return FFL_OK;
}

/* Among equals, the one that was named first stays first. */
static void sort_layers(io_layers *layers)
{
    for (size_t i = 1; i < layers->count; i++) {
        io_layer *at = &layers->all[i], moved = *at;
        for (; at > layers->all && ffl_io_is_finer(moved.pieces->source, at[-1].pieces->source); at--)
            at[0] = at[-1];
        *at = moved;
    }
}

ffl_status ffl_io_layers_make(io_layers *layers, io_sources *sources, const io_lattice *lattice,
                              ffl_error *error)
{
    *layers = (io_layers){sources, .lattice = lattice};
    const ffl_window *extent = &lattice->extent;
    double west = (double)extent->column * extent->spacing_x,
           north = (double)extent->row * extent->spacing_z;
    io_region region;
    ffl_io_region_of(&region, &lattice->frame,
                     (ffl_area){west, north, west + (extent->width - 1) * extent->spacing_x,
                                north + (extent->height - 1) * extent->spacing_z});
    IO_TRY(ffl_io_want_region(sources, &region, error));
    ffl_io_measure_sources(sources);
    for (io_source *source = sources->all; source < sources->all + sources->count; source++) {
        io_meeting meetings[IO_MAX_MEETINGS];
        int count = 0;
        if (source->is_wanted)
            IO_TRY(ffl_io_find_meetings(&region, source, meetings, &count, error));
        else
            ffl_io_source_close(sources, source);
        for (int i = 0; i < count; i++)
            IO_TRY(add_piece(layers, source, &meetings[i], &region.view, error));
    }
    sort_layers(layers);
    return FFL_OK;
}

void ffl_io_layers_free(io_layers *layers)
{
    for (size_t i = 0; i < layers->count; i++)
        free(layers->all[i].pieces);
    free(layers->all);
}
