/* NAME.aux.xml, from which GDAL, QGIS and ArcGIS take the place of a picture. */
#ifndef FFL_IO_WRITE_AUX_XML_H
#define FFL_IO_WRITE_AUX_XML_H

#include "io/sidecar.h"

/* Beside the raster at `path`, with the facts of its sidecar. */
ffl_status ffl_io_write_aux_xml(const char *path, const io_sidecar *facts, ffl_error *error);

#endif
