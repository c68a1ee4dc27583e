/* The files of an export's folder, and the records that vouch for them. A record is written after its
 * files, so a tile without one is unfinished. */
#ifndef FFL_IO_EXPORT_FOLDER_H
#define FFL_IO_EXPORT_FOLDER_H

#include "io/export/job.h"

#define IO_MANIFEST "manifest.json"
#define IO_RECORD_FILE IO_RECORDS "/*.json"
#define IO_WHOLE "whole" /* in place of a tile's name, for the files that need every tile */

/* The manifest's "farfell". Release 1.0 wrote 1. */
enum { IO_EXPORT_FORMAT = 2 };

typedef struct io_path {
    char text[OS_MAX_PATH + IO_NAME_BYTES];
} io_path;

io_path ffl_io_join(const char *folder, const char *name);

/* With all that lead to it. */
ffl_status ffl_io_make_folders(const char *folder, ffl_error *error);

/* The whole of a file, which the caller frees after a success. */
ffl_status ffl_io_read_whole(const char *path, uint8_t **bytes, size_t *length, ffl_error *error);

/* The same for what a finished tile left for the last shard. It must be as its record says. */
ffl_status ffl_io_read_part(const io_export *job, int32_t index, const char *pattern, uint8_t **bytes,
                            size_t *length, ffl_error *error);

/* `pixels` is a packed square, already in the type of the file. */
ffl_status ffl_io_save_image(io_tile *tile, const char *pattern, const void *pixels, int32_t side,
                             int32_t channels, io_sample sample, io_image_writer *write);

/* Adds a record of all that the batch has taken, and commits it. `pieces` may be NULL. */
ffl_status ffl_io_write_record(io_batch *batch, const char *tile_name, uint32_t key, size_t clipped,
                               json_t *pieces);

/* Gives NULL unless the tile has an undamaged record for the manifest with this key. */
ffl_status ffl_io_read_record(const char *folder, const char *tile_name, uint32_t key, json_t **record,
                              ffl_error *error);

/* Whether `checksums`, which may be NULL, gives the file this one. */
bool ffl_io_is_listed(const json_t *checksums, const char *name, uint32_t crc);

/* Whether each file of the record is as it was written. `faults` hears of those that are not. */
bool ffl_io_record_holds(const char *folder, const json_t *record, const ffl_listener *faults);

/* Whether one of the manifest's texts is there, but not as it was written. */
bool ffl_io_text_is_edited(const char *folder, const json_t *manifest, const char *name);

/* ---- upgrade.c: folders of release 1.0 */

/* Removes from `ours` what may differ from `old` although the same command made both. */
void ffl_io_excuse_release(const io_export *job, const json_t *old, json_t *ours);

/* Readies the folder for a new manifest. */
ffl_status ffl_io_upgrade_folder(const io_export *job, const json_t *old, const json_t *ours,
                                 const char *instructions, ffl_error *error);

/* The key of the records that 1.0 left in an upgraded folder; false if it is not one. */
bool ffl_io_find_old_key(const char *folder, uint32_t *key);

#endif
