#include "io/buffer.h"

#include <stdlib.h>
#include <string.h>

/* glibc's open_memstream drops what it has no room for, and does not set the stream's error. */
#ifdef __GLIBC__

static ssize_t append(void *cookie, const char *data, size_t bytes)
{
    io_buffer *buffer = cookie;
    if (buffer->bytes + bytes >= buffer->capacity) {
        size_t capacity = 2 * (buffer->bytes + bytes) + 1;
        char *text = realloc(buffer->text, capacity);
        if (!text)
            return 0;
        buffer->text = text;
        buffer->capacity = capacity;
    }
    memcpy(buffer->text + buffer->bytes, data, bytes);
    buffer->bytes += bytes;
    buffer->text[buffer->bytes] = '\0';
    return (ssize_t)bytes;
}

/* Enough for ftell. */
static int tell(void *cookie, off64_t *offset, int whence)
{
    if (*offset != 0 || whence == SEEK_SET)
        return -1;
    *offset = (off64_t)((const io_buffer *)cookie)->bytes;
    return 0;
}

static FILE *open_stream(io_buffer *buffer)
{
    buffer->text = calloc(1, 1);
    return buffer->text
               ? fopencookie(buffer, "w", (cookie_io_functions_t){.write = append, .seek = tell})
               : NULL;
}

#else

static FILE *open_stream(io_buffer *buffer)
{
    return open_memstream(&buffer->text, &buffer->bytes);
}

#endif

bool ffl_io_buffer_open(io_buffer *buffer)
{
    *buffer = (io_buffer){0};
    buffer->file = open_stream(buffer);
    return buffer->file != NULL;
}

bool ffl_io_buffer_close(io_buffer *buffer)
{
    bool is_whole = !ferror(buffer->file);
    is_whole = fclose(buffer->file) == 0 && is_whole;
    buffer->file = NULL;
    return is_whole && buffer->text;
}
