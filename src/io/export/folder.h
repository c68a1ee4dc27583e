/* The files of an export's folder, and the record that vouches for each tile. A record is written after
 * its tile's files, so a tile without one is unfinished. */
#ifndef FFL_IO_EXPORT_FOLDER_H
#define FFL_IO_EXPORT_FOLDER_H

#include "io/export/job.h"

#include <limits.h>

#define IO_RECORD_FILE "records/*.json"

typedef struct io_path {
    char text[PATH_MAX + IO_NAME_BYTES];
} io_path;

io_path ffl_io_join(const char *folder, const char *name);
io_path ffl_io_tile_path(const io_export *job, int32_t column, int32_t row, const char *pattern);

/* False if the file cannot be read. */
bool ffl_io_checksum(const char *path, json_int_t *crc);

/* Takes over `json`, which is NULL if there was no memory for it. */
ffl_status ffl_io_save_json(const char *path, json_t *json, ffl_error *error);

/* `pixels` is a packed square, already in the type of the file. */
ffl_status ffl_io_save_image(const io_tile *tile, const char *pattern, const void *pixels, int32_t side,
                             int32_t channels, io_sample sample,
                             ffl_status (*write)(io_image *, io_output *));

ffl_status ffl_io_write_record(const io_tile *tile);

/* Gives NULL unless the tile has an undamaged record for the manifest with this key. */
ffl_status ffl_io_read_record(const char *folder, const char *tile_name, json_int_t key,
                              json_t **record, ffl_error *error);

/* Whether each file of the record is as it was written. `faults` hears of those that are not. */
bool ffl_io_record_holds(const char *folder, const json_t *record, const ffl_listener *faults);

#endif
