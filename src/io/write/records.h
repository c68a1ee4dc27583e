/* Writes many small records, such as lines or facets, that threads put together side by side. */
#ifndef FFL_IO_WRITE_RECORDS_H
#define FFL_IO_WRITE_RECORDS_H

#include "io/output.h"

/* Puts record `i`, of at most the promised length, and returns its end. */
typedef char *io_put_record(const void *user, size_t i, char *at);

ffl_status ffl_io_write_records(ffl_context *context, io_output *output, size_t count, size_t max_bytes,
                                io_put_record *put, const void *user);

#endif
