/* Where a world lies on the globe. The core only keeps these keys, for libfarfell_io to act on. */
#include "world/node.h"

static const char *const CUTS[] = {"files", "window", NULL};

static const ffl_param_info PARAMS[] = {
    FFL_LIST("origin", "degrees", 2, 1, -360, 360, false,
             "The longitude and latitude of x = 0, z = 0; default: a heightmap's north-west sample"),
    FFL_TEXT("crs", "The coordinate system to lay the world on, and that of files which name none"),
    FFL_LIST("bounds", "degrees", 4, 1, -360, 360, false, "Cuts out a box: west, south, east, north"),
    FFL_LIST("centre", "degrees", 2, 1, -360, 360, false,
             "Cuts out a rectangle around this longitude and latitude"),
    FFL_LIST("width", "m", 1, 2, 1e-3, 1e7, false, "Of that rectangle: one number, or across and down"),
    FFL_TEXT("file", "Cuts out the polygons of this GeoJSON or KML file"),
    FFL_CHOICE("cut", CUTS, "What is cut: the heightmaps, or only the default window"),
    FFL_LIST("cell", "m", 1, 1, FFL_MIN_SPACING, FFL_MAX_SPACING, false,
             "Between the samples that heightmaps are projected onto; default: the finest file's"),
    FFL_LIST("scale_error", "", 1, 1, 0.01, 0.5, false,
             "The share by which lengths may be off before a grid in degrees or Mercator is projected"),
};

const ffl_node_type ffl_place_node = {{"place", "Where the world lies on the globe", 1, true},
                                      FFL_PARAMS(PARAMS)};
