/* The store of a cloud's points. */
#include "io/read/cloud.h"

#include <stdlib.h>

enum { BLOCK_POINTS = 1 << 14, BLOCK_BYTES = BLOCK_POINTS * sizeof(io_point) };

io_point_kind ffl_io_cloud_classify(io_cloud *cloud, int class_number, bool has_new_classes,
                                    bool is_last_return)
{
    enum { GROUND = 2, LOW_PLANTS, BUILDING = 6, LOW_NOISE, KEY_POINT, WATER, ROAD = 11 };
    enum { WIRE_GUARD = 13, BRIDGE = 17, HIGH_NOISE, OVERHEAD, IGNORED_GROUND, BED = 40, SEA };
    int c = class_number;
    cloud->has_bed = cloud->has_bed || (has_new_classes && c == BED);
    if (c == GROUND || c == KEY_POINT ||
        (has_new_classes && (c == ROAD || c == IGNORED_GROUND || c == BED)))
        return IO_GROUND;
    if (c == WATER || (has_new_classes && c == SEA))
        return IO_WATER;
    if (c == LOW_NOISE || c == HIGH_NOISE)
        return IO_NOISE;
    bool is_built =
        c == BUILDING || (has_new_classes && ((c >= WIRE_GUARD && c <= BRIDGE) || c == OVERHEAD));
    return is_built || (c >= LOW_PLANTS && c < BUILDING) || !is_last_return ? IO_ALOFT : IO_UNSORTED;
}

static ffl_status store_block(io_cloud *cloud, ffl_error *error)
{
    size_t count = cloud->block_count;
    if (!cloud->spare) {
        cloud->spare = malloc(BLOCK_BYTES);
        IO_TRY(cloud->spare ? ffl_io_spool_open(&cloud->spool, error) : IO_FAIL_MEMORY(error));
    }
    if ((count & (count - 1)) == 0) {
        io_box *boxes = realloc(cloud->boxes, (count ? 2 * count : 1) * sizeof *boxes);
        if (!boxes)
            return IO_FAIL_MEMORY(error);
        cloud->boxes = boxes;
    }
    cloud->boxes[count] = IO_EMPTY_BOX;
    for (size_t i = 0; i < BLOCK_POINTS; i++)
        ffl_io_box_add(&cloud->boxes[count], cloud->last[i].at);
    cloud->block_count++;
    return ffl_io_output_write(&cloud->spool, cloud->last, BLOCK_BYTES);
}

ffl_status ffl_io_cloud_add(io_cloud *cloud, io_point point, ffl_error *error)
{
    cloud->last = cloud->last ? cloud->last : malloc(BLOCK_BYTES);
    if (!cloud->last)
        return IO_FAIL_MEMORY(error);
    cloud->last[cloud->count++ % BLOCK_POINTS] = point;
    cloud->counts[point.kind]++;
    return cloud->count % BLOCK_POINTS ? FFL_OK : store_block(cloud, error);
}

void ffl_io_cloud_free(io_cloud *cloud)
{
    if (cloud->spare)
        ffl_io_output_close(&cloud->spool);
    free(cloud->boxes);
    free(cloud->last);
    free(cloud->spare);
}

ffl_status ffl_io_cloud_visit(const io_cloud *cloud, const io_box *near, io_point_visitor *visit,
                              void *user, ffl_error *error)
{
    for (size_t i = 0; i < cloud->block_count; i++) {
        const io_box *box = &cloud->boxes[i];
        if (near && (box->low[0] > near->high[0] || box->high[0] < near->low[0] ||
                     box->low[1] > near->high[1] || box->high[1] < near->low[1]))
            continue;
        IO_TRY(ffl_io_read_at(cloud->spool.file, (uint64_t)i * BLOCK_BYTES, cloud->spare, BLOCK_BYTES,
                              error));
        IO_TRY(visit(user, cloud->spare, BLOCK_POINTS, error));
    }
    const size_t left = (size_t)(cloud->count % BLOCK_POINTS);
    return left ? visit(user, cloud->last, left, error) : FFL_OK;
}

unsigned ffl_io_cloud_kinds(const io_cloud *cloud)
{
    unsigned water = cloud->has_bed ? 0 : 1u << IO_WATER;
    if (cloud->is_pool)
        return (1u << IO_POINT_KINDS) - 1;
    if (cloud->counts[IO_GROUND])
        return 1u << IO_GROUND | water;
    if (cloud->counts[IO_UNSORTED])
        return 1u << IO_UNSORTED | water;
    return cloud->counts[IO_WATER] ? water : 1u << IO_ALOFT;
}

typedef struct pouring {
    io_cloud *pool;
    unsigned kinds;
} pouring;

static ffl_status pour_block(void *user, const io_point *points, size_t count, ffl_error *error)
{
    const pouring *to = user;
    for (const io_point *point = points; point < points + count; point++)
        if (to->kinds >> point->kind & 1)
            IO_TRY(ffl_io_cloud_add(to->pool, *point, error));
    return FFL_OK;
}

ffl_status ffl_io_cloud_pour(const io_cloud *part, io_cloud *pool, ffl_error *error)
{
    return ffl_io_cloud_visit(part, NULL, pour_block, &(pouring){pool, ffl_io_cloud_kinds(part)},
                              error);
}
