#include "io/read/las.h"

#include "io/gdal/link.h"
#include "io/os/os.h"
#include "io/path.h"

#include <stdlib.h>
#include <string.h>

/* Where the header's fields are. */
enum {
    ENCODING_AT = 6,
    VERSION_AT = 24,
    HEADER_BYTES_AT = 94,
    POINTS_AT = 96,
    RECORD_COUNT_AT = 100,
    FORMAT_AT = 104,
    POINT_BYTES_AT = 105,
    OLD_COUNT_AT = 107,
    SCALE_AT = 131,
    OFFSET_AT = 155,
    BOX_AT = 179,
    OLD_HEADER_BYTES = 227,
    LATE_RECORDS_AT = 235,
    LATE_RECORD_COUNT_AT = 243,
    COUNT_AT = 247,
    NEW_HEADER_BYTES = 375
};

enum { PREFERS_WKT = 16, COMPRESSED = 0xc0, READ_BYTES = 1 << 18, MAX_CRS_BYTES = 1 << 16 };

/* The records that state the coordinate system: GeoTIFF's three tags, or WKT. */
enum { KEYS, KEY_NUMBERS, KEY_TEXTS, WKT, CRS_RECORDS };
static const unsigned CRS_RECORD_IDS[CRS_RECORDS] = {34735, 34736, 34737, 2112};

typedef struct crs_records {
    char *data[CRS_RECORDS]; /* each with a zero byte after it */
    size_t bytes[CRS_RECORDS];
} crs_records;

static uint64_t whole_at(const uint8_t *at, size_t bytes)
{
    uint64_t value = 0;
    memcpy(&value, at, bytes);
    return value;
}

/* ---- The coordinate system */

/* Records before the points have a length of 2 bytes, and those after them one of 8. */
static ffl_status read_records(const io_input *input, uint64_t at, uint64_t count, uint64_t end,
                               size_t length_bytes, crs_records *found, ffl_error *error)
{
    enum { OWNER_AT = 2, ID_AT = 18, LENGTH_AT = 20, TITLE_BYTES = 32 };
    uint8_t head[LENGTH_AT + 8 + TITLE_BYTES];
    size_t head_bytes = LENGTH_AT + length_bytes + TITLE_BYTES;
    for (; count > 0; count--) {
        bool has_head = at <= end && end - at >= head_bytes;
        if (has_head)
            IO_TRY(ffl_io_read_at(input->file, at, head, head_bytes, error));
        uint64_t length = has_head ? whole_at(head + LENGTH_AT, length_bytes) : 0;
        at += head_bytes;
        if (!has_head || length > end - at)
            return IO_FAIL(
                error, FFL_ERROR_FORMAT,
                "the file is damaged or cut short: a record that its header lists is missing");
        for (int k = 0; k < CRS_RECORDS; k++) {
            if (memcmp(head + OWNER_AT, "LASF_Projection", sizeof "LASF_Projection") != 0 ||
                whole_at(head + ID_AT, 2) != CRS_RECORD_IDS[k] || length > MAX_CRS_BYTES)
                continue;
            free(found->data[k]);
            found->bytes[k] = (size_t)length;
            found->data[k] = calloc(1, (size_t)length + 1);
            IO_TRY(found->data[k]
                       ? ffl_io_read_at(input->file, at, found->data[k], (size_t)length, error)
                       : IO_FAIL_MEMORY(error));
        }
        at += length;
    }
    return FFL_OK;
}

static ffl_status interpret(const crs_records *found, bool prefers_wkt, io_crs *crs, ffl_error *error)
{
    const char *wkt = found->data[WKT];
    bool has_wkt = wkt && strchr(wkt, '['), has_keys = found->bytes[KEYS] > 8;
    if (!has_wkt && !has_keys)
        return FFL_OK;
    const io_gdal *module;
    IO_TRY(ffl_io_load_gdal(&module, error));
    if (has_keys && !(has_wkt && prefers_wkt))
        IO_TRY(module->read_geokeys((const char *const *)found->data, found->bytes, crs, error));
    if (has_wkt && !crs->text)
        IO_TRY(module->read_crs(wkt, crs, error));
    if (has_wkt && !crs->text && has_keys)
        IO_TRY(module->read_geokeys((const char *const *)found->data, found->bytes, crs, error));
    return has_wkt && !crs->text && crs->unit == 0
               ? IO_FAIL(error, FFL_ERROR_FORMAT,
                         "its coordinate system is damaged, so its units are not known: %.60s", wkt)
               : FFL_OK;
}

static ffl_status read_crs(const io_las *las, const uint8_t *header, io_crs *crs, ffl_error *error)
{
    crs_records found = {0};
    ffl_status status = read_records(las->input, whole_at(header + HEADER_BYTES_AT, 2),
                                     whole_at(header + RECORD_COUNT_AT, 4),
                                     whole_at(header + POINTS_AT, 4), 2, &found, error);
    if (status == FFL_OK)
        status = read_records(las->input, whole_at(header + LATE_RECORDS_AT, 8),
                              whole_at(header + LATE_RECORD_COUNT_AT, 4), las->input->bytes, 8, &found,
                              error);
    if (status == FFL_OK)
        status = interpret(&found, header[ENCODING_AT] & PREFERS_WKT, crs, error);
    for (int k = 0; k < CRS_RECORDS; k++)
        free(found.data[k]);
    return status;
}

/* ---- The points */

ffl_status ffl_io_add_las_point(io_las *las, const io_las_point *point, ffl_error *error)
{
    io_point_kind kind = ffl_io_cloud_classify(&las->cloud, point->class_number,
                                               las->point_format >= IO_FIRST_NEW_LAS_FORMAT,
                                               point->return_number >= point->return_count);
    if (point->is_withheld || kind == IO_NOISE || (kind > IO_WATER && las->cloud.counts[IO_GROUND]))
        return FFL_OK;
    double at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = point->stored[axis] * las->scale[axis] + las->offset[axis];
    return ffl_io_cloud_add(&las->cloud,
                            (io_point){{at[0], at[1]}, ffl_io_to_float(at[2]), 0, kind & 7u}, error);
}

static io_las_point decode(const io_las *las, const uint8_t *record)
{
    io_las_point point;
    memcpy(point.stored, record, sizeof point.stored);
    bool is_new = las->point_format >= IO_FIRST_NEW_LAS_FORMAT, has_flags = las->minor_version > 0;
    point.return_number = record[14] & (is_new ? 15 : 7);
    point.return_count = is_new ? record[14] >> 4 : record[14] >> 3 & 7;
    point.class_number = is_new ? record[16] : record[15] & (has_flags ? 31 : 255);
    point.is_withheld = is_new ? record[15] & 4 : has_flags && record[15] & 128;
    return point;
}

static ffl_status read_points(io_las *las, uint64_t at, size_t point_bytes, ffl_error *error)
{
    uint64_t room = (las->input->bytes - at) / point_bytes;
    if (room < las->point_count)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "the file is cut short: it has %llu of its %llu points",
                       (unsigned long long)room, (unsigned long long)las->point_count);
    uint8_t *records = malloc(READ_BYTES);
    ffl_status status = records ? FFL_OK : IO_FAIL_MEMORY(error);
    size_t count = READ_BYTES / point_bytes;
    for (uint64_t left = las->point_count; status == FFL_OK && left > 0; left -= count) {
        count = left < count ? (size_t)left : count;
        status = ffl_io_read_at(las->input->file, at, records, count * point_bytes, error);
        at += count * point_bytes;
        for (size_t i = 0; status == FFL_OK && i < count; i++) {
            io_las_point point = decode(las, records + i * point_bytes);
            status = ffl_io_add_las_point(las, &point, error);
        }
    }
    free(records);
    return status;
}

/* ---- The header. What an older version lacks is left as zeros. */

static ffl_status read_header(io_las *las, uint8_t *header, ffl_error *error)
{
    static const size_t POINT_BYTES[] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
    IO_TRY(ffl_io_read_at(las->input->file, 0, header, OLD_HEADER_BYTES, error));
    las->minor_version = header[VERSION_AT + 1];
    las->point_format = header[FORMAT_AT] & ~COMPRESSED;
    las->is_compressed = header[FORMAT_AT] & COMPRESSED;
    if (memcmp(header, "LASF", 4) != 0)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "it is not a LAS point cloud, which starts with LASF");
    if (header[VERSION_AT] != 1 || las->minor_version > 4 ||
        las->point_format >= (int)IO_COUNT(POINT_BYTES))
        return IO_FAIL(
            error, FFL_ERROR_FORMAT,
            "it is LAS %d.%d with point format %d; Farfell reads 1.0 to 1.4, and formats 0 to 10",
            header[VERSION_AT], las->minor_version, las->point_format);
    size_t header_bytes = las->minor_version == 4 ? NEW_HEADER_BYTES : OLD_HEADER_BYTES;
    IO_TRY(ffl_io_read_at(las->input->file, 0, header, header_bytes, error));
    memcpy(las->scale, header + SCALE_AT, sizeof las->scale);
    memcpy(las->offset, header + OFFSET_AT, sizeof las->offset);
    las->point_count = whole_at(header + COUNT_AT, 8);
    las->point_count = las->point_count ? las->point_count : whole_at(header + OLD_COUNT_AT, 4);
    uint64_t points_at = whole_at(header + POINTS_AT, 4);
    bool is_sound = points_at >= header_bytes && points_at <= las->input->bytes &&
                    whole_at(header + POINT_BYTES_AT, 2) >= POINT_BYTES[las->point_format];
    for (int axis = 0; axis < 3; axis++)
        is_sound = is_sound && isnormal(las->scale[axis]) && isfinite(las->offset[axis]);
    return is_sound ? FFL_OK
                    : IO_FAIL(error, FFL_ERROR_FORMAT,
                              "the file is damaged or cut short: its header gives sizes or scales "
                              "that cannot be right");
}

static ffl_status read_cloud(io_las *las, const uint8_t *header, ffl_error *error)
{
    IO_TRY(las->is_compressed ? ffl_io_read_laz(las, error)
                              : read_points(las, whole_at(header + POINTS_AT, 4),
                                            (size_t)whole_at(header + POINT_BYTES_AT, 2), error));
    unsigned kinds = ffl_io_cloud_kinds(&las->cloud);
    if (las->cloud.count && kinds & (1u << IO_UNSORTED | 1u << IO_ALOFT))
        ffl_io_note(las->input->listener,
                    "%s has no points that are classified as ground, so trees and buildings may show",
                    las->input->name);
    return FFL_OK;
}

/* ---- Among other files */

/* A cell for each point, over the box that the header gives. False if it gives none. */
static bool foretell(const io_las *las, const uint8_t *header, io_grid *grid)
{
    double box[4]; /* east, west, north, south */
    memcpy(box, header + BOX_AT, sizeof box);
    double across = box[0] - box[1], up = box[2] - box[3];
    if (las->point_count && !(across > 0 && up > 0 && isfinite(across * up)))
        return false;
    grid->width = grid->height = (int32_t)fmin(sqrt((double)las->point_count) + 1, FFL_MAX_SIDE);
    grid->has_transform = las->point_count > 0;
    memcpy(grid->transform, (double[]){box[1], across / grid->width, 0, box[2], 0, -up / grid->height},
           sizeof grid->transform);
    return true;
}

static ffl_status pour_file(const io_input *first, const char *path, io_cloud *pool, ffl_error *error)
{
    io_input input = {path, ffl_io_file_name(path), ffl_os_open(path), .listener = first->listener};
    io_las las = {.input = &input};
    uint8_t header[NEW_HEADER_BYTES] = {0};
    os_facts facts = {0};
    ffl_status status = input.file >= 0 && ffl_os_file_facts(input.file, &facts)
                            ? ffl_io_files_add(first->files, path, error)
                            : IO_FAIL(error, IO_STATUS_OF(errno), "%s", strerror(errno));
    input.bytes = facts.bytes;
    if (status == FFL_OK)
        status = read_header(&las, header, error);
    if (status == FFL_OK)
        status = read_cloud(&las, header, error);
    if (status == FFL_OK)
        status = ffl_io_cloud_pour(&las.cloud, pool, error);
    if (status != FFL_OK && path != first->path)
        ffl_io_locate(error, "joining %s", path);
    ffl_io_cloud_free(&las.cloud);
    ffl_os_close(input.file);
    return status;
}

static ffl_status read_pool(io_las *las, ffl_error *error)
{
    const io_input *input = las->input;
    las->cloud.is_pool = true;
    IO_TRY(pour_file(input, input->path, &las->cloud, error));
    for (size_t i = 0; i < input->pooled.count; i++)
        IO_TRY(pour_file(input, input->pooled.paths[i], &las->cloud, error));
    return FFL_OK;
}

static ffl_status read_file(io_las *las, io_grid *grid, ffl_error *error)
{
    const io_input *input = las->input;
    uint8_t header[NEW_HEADER_BYTES] = {0};
    int channel;
    IO_TRY(ffl_io_pick_channel(input, 1, false, &channel, error));
    IO_TRY(read_header(las, header, error));
    IO_TRY(read_crs(las, header, &grid->crs, error));
    grid->is_foretold = input->may_foretell && !input->is_member;
    if (grid->is_foretold && foretell(las, header, grid))
        return FFL_OK;
    IO_TRY(input->pooled.count ? read_pool(las, error) : read_cloud(las, header, error));
    const char *name = las->is_compressed ? "LAZ" : "LAS";
    if (input->pooled.count)
        snprintf(grid->format, sizeof grid->format, "%zu tiles of %s", input->pooled.count + 1, name);
    else
        snprintf(grid->format, sizeof grid->format, "%s 1.%d", name, las->minor_version);
    return ffl_io_cloud_to_grid(&las->cloud, input, grid, error);
}

ffl_status ffl_io_open_las(const io_input *input, io_grid *grid, ffl_error *error)
{
    io_las las = {input, .cloud.is_scan = true};
    ffl_status status = read_file(&las, grid, error);
    ffl_io_cloud_free(&las.cloud);
    return status;
}
