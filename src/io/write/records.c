#include "io/write/records.h"

#include <stdlib.h>

enum { BATCH_BYTES = 1 << 16, BATCHES = 16 };

typedef struct record_job {
    io_put_record *put;
    const void *user;
    size_t first, count, per_batch;
    char *buffer;
    size_t lengths[BATCHES];
} record_job;

static void put_batch(void *user, size_t batch)
{
    record_job *job = user;
    size_t first = job->first + batch * job->per_batch;
    char *start = job->buffer + batch * BATCH_BYTES, *at = start;
    for (size_t i = first; i < first + job->per_batch && i < job->count; i++)
        at = job->put(job->user, i, at);
    job->lengths[batch] = (size_t)(at - start);
}

ffl_status ffl_io_write_records(ffl_context *context, io_output *output, size_t count, size_t max_bytes,
                                io_put_record *put, const void *user)
{
    record_job job = {
        put, user, 0, count, BATCH_BYTES / max_bytes, .buffer = malloc(BATCHES * BATCH_BYTES)};
    ffl_status status = job.buffer ? FFL_OK : IO_FAIL_MEMORY(output->error);
    for (; status == FFL_OK && job.first < count; job.first += BATCHES * job.per_batch) {
        ffl_context_run(context, BATCHES, put_batch, &job);
        for (size_t batch = 0; status == FFL_OK && batch < BATCHES; batch++)
            status = ffl_io_output_write(output, job.buffer + batch * BATCH_BYTES, job.lengths[batch]);
    }
    free(job.buffer);
    return status;
}
