#include "io/place/shape.h"

#include "io/gdal/link.h"
#include "io/number.h"
#include "io/os/os.h"
#include "io/read/unicode.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_MIB = 128, MOST_PIECES = 256 };

/* A polygon's edge is straight in degrees, and so bends on the ground: by 2 cm in a piece this long. */
static const double PIECE_DEGREES = 0.01;

/* A GPS loses its way in a tunnel, and its track goes on in another segment. Lines with wider gaps, in
 * metres or as a share of their length, are separate things. */
static const double WIDEST_GAP = 1000, MOST_GAPS = 0.25;

typedef struct whole_shape {
    ffl_shape shape; /* first, so that it leads here */
    ffl_shape_part *parts;
    double *points, *path;
    size_t count;
} whole_shape;

typedef struct reading {
    whole_shape *whole;
    const io_frame *frame;
    bool rings_only;
    ffl_error *error;
} reading;

static ffl_status add_point(const reading *job, double east, double north)
{
    whole_shape *whole = job->whole;
    double *points = ffl_text_grow(whole->points, whole->count, 2 * sizeof *points);
    if (!points)
        return IO_FAIL_MEMORY(job->error);
    whole->points = points;
    points[2 * whole->count] = east;
    points[2 * whole->count++ + 1] = north;
    return FFL_OK;
}

/* All but its end. It goes the short way round, unless it runs from one side of the map to the other.
 */
static ffl_status add_edge(const reading *job, const double *from, const double *to)
{
    double across = to[0] - from[0], up = to[1] - from[1];
    across = fabs(across) == 360 ? across : ffl_io_wrap(across, 0, 360);
    int pieces = (int)fmin(MOST_PIECES, fmax(1, ceil(fmax(fabs(across), fabs(up)) / PIECE_DEGREES)));
    for (int k = 0; k < pieces; k++)
        IO_TRY(add_point(job, from[0] + across * k / pieces, from[1] + up * k / pieces));
    return FFL_OK;
}

static ffl_status add_points(const reading *job, const ffl_shape_part *part, bool is_in_degrees)
{
    const double *end = part->points + 2 * part->count;
    for (const double *at = part->points; at < end; at += 2)
        if (is_in_degrees && !(fabs(at[0]) <= 360 && fabs(at[1]) <= 90))
            return IO_FAIL(
                job->error, FFL_ERROR_FORMAT,
                "%s, %s is no longitude and latitude, and it names no other coordinate system",
                ffl_io_rounded(at[0]).text, ffl_io_rounded(at[1]).text);
    for (const double *at = part->points; at < end; at += 2)
        IO_TRY(is_in_degrees && part->kind >= FFL_PART_RING
                   ? add_edge(job, at, at + 2 < end ? at + 2 : part->points)
                   : add_point(job, at[0], at[1]));
    return FFL_OK;
}

static ffl_status move_points(const reading *job, const char *crs, double *points, size_t count)
{
    /* Farfell writes this system for a world with no place. */
    if (job->frame && crs && strcmp(crs, IO_LOCAL_CRS) == 0)
        ffl_io_untransform(*job->frame->crs ? (const double[]){0, 1, 0, 0, 0, -1}
                                            : job->frame->transform,
                           points, count);
    else
        IO_TRY(job->frame ? ffl_io_from_map(job->frame, crs, points, count, job->error)
                          : ffl_io_convert(crs, NULL, points, NULL, count, job->error));
    for (size_t i = 0; i < 2 * count; i++)
        if (!(fabs(points[i]) <= FFL_MAX_POSITION))
            return IO_FAIL(job->error, FFL_ERROR_ARGUMENT,
                           "it lies too far from the ground to be on it");
    return FFL_OK;
}

static ffl_status take_part(void *user, const ffl_shape_part *given, const char *crs)
{
    const reading *job = user;
    whole_shape *whole = job->whole;
    ffl_shape_part part = *given;
    bool is_ring = part.kind >= FFL_PART_RING;
    if (is_ring && part.count > 1 && part.points[0] == part.points[2 * part.count - 2] &&
        part.points[1] == part.points[2 * part.count - 1])
        part.count--;
    if (is_ring ? part.count < 3 : part.count == 0 || job->rings_only)
        return FFL_OK;
    size_t first = whole->count;
    IO_TRY(add_points(job, &part, !crs));
    IO_TRY(move_points(job, crs, whole->points + 2 * first, whole->count - first));
    ffl_shape_part *parts = ffl_text_grow(whole->parts, whole->shape.part_count, sizeof *parts);
    if (!parts)
        return IO_FAIL_MEMORY(job->error);
    whole->parts = parts;
    parts[whole->shape.part_count++] =
        (ffl_shape_part){NULL, whole->count - first, part.count == 1 ? FFL_PART_POINT : part.kind, 0};
    return FFL_OK;
}

static double distance(const double *a, const double *b)
{
    return hypot(a[0] - b[0], a[1] - b[1]);
}

/* A line that ends where the path does, and starts elsewhere, was drawn the other way. */
static ffl_status chain_lines(whole_shape *whole, ffl_error *error)
{
    double *end = whole->path = malloc(2 * whole->count * sizeof *end), length = 0, gaps = 0;
    if (!end)
        return IO_FAIL_MEMORY(error);
    for (const ffl_shape_part *part = whole->parts; part < whole->parts + whole->shape.part_count;
         part++) {
        if (part->kind != FFL_PART_LINE)
            continue;
        bool is_turned = end > whole->path && distance(end - 2, part->points) > 0 &&
                         distance(end - 2, part->points + 2 * part->count - 2) == 0;
        for (size_t i = 0; i < part->count; i++) {
            const double *at = part->points + 2 * (is_turned ? part->count - 1 - i : i);
            double step = end > whole->path ? distance(end - 2, at) : 0;
            length += i ? step : 0;
            gaps += i ? 0 : step > WIDEST_GAP ? INFINITY : step;
            if (step > 0 || end == whole->path)
                end = (double *)memcpy(end, at, 2 * sizeof *at) + 2;
        }
    }
    if (length > 0 && gaps <= MOST_GAPS * length)
        whole->shape.path =
            (ffl_shape_part){whole->path, (size_t)(end - whole->path) / 2, FFL_PART_LINE, 0};
    return FFL_OK;
}

static ffl_status read_text(int file, char **text, ffl_error *error)
{
    os_facts facts;
    if (file < 0 || !ffl_os_file_facts(file, &facts))
        return IO_FAIL(error, IO_STATUS_OF(errno), "%s", strerror(errno));
    if (facts.kind != OS_FILE || facts.bytes == 0)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "it is empty, or not an ordinary file");
    if (facts.bytes >> 20 >= MAX_FILE_MIB)
        return IO_FAIL(error, FFL_ERROR_LIMIT, "it is over the limit of %d MiB", MAX_FILE_MIB);
    size_t length = (size_t)facts.bytes;
    char *bytes = malloc(length);
    ffl_status status = bytes ? ffl_io_read_at(file, 0, bytes, length, error) : IO_FAIL_MEMORY(error);
    if (status == FFL_OK)
        status = ffl_io_to_utf8(bytes, length, text, &length, error);
    free(bytes);
    return status;
}

static ffl_status read_parts(reading *job, const char *path)
{
    const io_gdal *module;
    IO_TRY(ffl_io_load_gdal_for("read lines and polygons", &module, job->error));
    char *text = NULL;
    int file = ffl_os_open(path);
    ffl_status status = read_text(file, &text, job->error);
    ffl_os_close(file);
    if (status == FFL_OK)
        status = module->read_shapes(text, take_part, job, job->error);
    free(text);
    IO_TRY(status);
    whole_shape *whole = job->whole;
    if (whole->shape.part_count == 0)
        return IO_FAIL(job->error, FFL_ERROR_FORMAT, "it holds no %s",
                       job->rings_only ? "polygon" : "point, line or polygon");
    for (size_t i = 0, first = 0; i < whole->shape.part_count; first += whole->parts[i++].count)
        whole->parts[i].points = whole->points + 2 * first;
    whole->shape.parts = whole->parts;
    whole->shape.area = ffl_io_area_around(whole->points, whole->count);
    return job->rings_only ? FFL_OK : chain_lines(whole, job->error);
}

ffl_status ffl_io_read_shape(const io_frame *frame, const char *path, bool rings_only,
                             ffl_shape **shape, ffl_error *error)
{
    reading job = {calloc(1, sizeof(whole_shape)), frame, rings_only, error};
    ffl_status status = job.whole ? read_parts(&job, path) : IO_FAIL_MEMORY(error);
    *shape = (ffl_shape *)job.whole;
    if (status != FFL_OK) {
        ffl_io_locate(error, "%s", path);
        ffl_shape_destroy(*shape);
        *shape = NULL;
    }
    return status;
}

size_t ffl_io_shape_points(const ffl_shape *shape)
{
    return ((const whole_shape *)shape)->count;
}

void ffl_shape_destroy(ffl_shape *shape)
{
    whole_shape *whole = (whole_shape *)shape;
    if (!whole)
        return;
    free(whole->parts);
    free(whole->points);
    free(whole->path);
    free(whole);
}
