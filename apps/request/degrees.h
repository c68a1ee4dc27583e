/* Longitudes and latitudes, as people type and paste them. */
#ifndef FFL_REQUEST_DEGREES_H
#define FFL_REQUEST_DEGREES_H

#include <stdbool.h>

/* Reads 2 or 4 angles, such as "1.44,42.67", "42.67N, 1.44E" or "42°40'N 1°26'24"E", into pairs of
 * longitude and latitude. `*is_marked` says that hemispheres were given, which then tell the order. */
bool cli_scan_degrees(const char *text, int count, double *degrees, bool *is_marked);

#endif
