/* Where an export's ground lies on the Earth. */
#ifndef FFL_IO_EXPORT_GLOBE_H
#define FFL_IO_EXPORT_GLOBE_H

#include "io/export/globe/chart.h"
#include "io/export/job.h"

enum { IO_WORLD_X, IO_WORLD_Z, IO_LIFT, IO_WORLD_CHANNELS };

typedef struct io_globe {
    /* From metres east and south of the export's first sample, to the place of height 0 there and the
     * way up. Both are in the tileset's frame, with glTF's axes. That frame touches the globe in the
     * middle of the ground, and near there its positions are those of a flat export. */
    io_chart to_tileset;
    double transform[16]; /* from that frame, with Z up, to the Earth's centre; column after column */

    /* From longitude and latitude to the world, and to the metres that its height 0 lies above the
     * ellipsoid. Its corners bound the ground. Its east may be over 180. */
    io_chart to_world;
    char datum[96]; /* the system that the world's heights are taken to be in */
} io_globe;

/* Sets the job's globe, once it has its footprint. A tileset that is not on the Earth gets none. */
ffl_status ffl_io_globe_open(io_export *job, ffl_error *error);
void ffl_io_globe_close(io_globe *globe);

/* Turns a flat place (east, height, south) into one in the tileset's frame. `up` may be NULL. */
void ffl_io_globe_bend(const io_globe *globe, double *place, double *up);

/* The unit vectors that a flat export's east, up and south become there. */
void ffl_io_globe_axes(const io_globe *globe, double east, double south, double axes[3][3]);

/* West, south, east and north, in degrees. East is less than west across the 180th meridian. */
json_t *ffl_io_globe_bounds(const io_globe *globe);

/* Says what was done with the heights. */
void ffl_io_explain_heights(const io_export *job, ffl_text_out *text);

#endif
