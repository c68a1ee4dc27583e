/* Joins the tiles' shores into rings, gives each island to its lake, and writes lakes.json. */
#include "farfell/features.h"
#include "io/export/shores.h"
#include "io/number.h"

#include <math.h>
#include <string.h>

static const double SAME_LEVEL_M = 0.01;
/* Level water that is narrower than this on average, and this many times as long, is a river's reach.
 */
static const double RIVER_WIDTH_M = 25, RIVER_WIDTHS = 20;

typedef struct ring {
    io_shore *shore; /* NULL once it is joined to another */
    ffl_area box;
    double area;
    size_t lake;      /* for an island, the place of its lake in the list; otherwise its own */
    const char *name; /* of the feature that ordered it, which may be ""; otherwise NULL */
} ring;

typedef struct survey {
    const io_export *job;
    ring *rings;
    size_t count, room;
    ffl_error *error;
} survey;

/* ---- Rings */

static bool add(survey *work, const uint8_t *shore, size_t bytes)
{
    if (work->count == work->room) {
        ring *larger = realloc(work->rings, (2 * work->room + 16) * sizeof *larger);
        if (!larger)
            return false;
        work->rings = larger;
        work->room = 2 * work->room + 16;
    }
    io_shore *copy = malloc(bytes);
    if (copy)
        work->rings[work->count++] = (ring){.shore = memcpy(copy, shore, bytes)};
    return copy != NULL;
}

static ffl_status read_tile(survey *work, int32_t index)
{
    uint8_t *bytes;
    size_t length;
    IO_TRY(ffl_io_read_part(work->job, index, IO_SHORES_FILE, &bytes, &length, work->error));
    bool has_memory = true;
    io_shore head;
    for (size_t at = 0; has_memory && length - at >= sizeof head; at += io_shore_bytes(head.count)) {
        memcpy(&head, bytes + at, sizeof head);
        if (head.count < 2 || head.count > (length - at - sizeof head) / sizeof(double[2]))
            break;
        has_memory = add(work, bytes + at, io_shore_bytes(head.count));
    }
    free(bytes);
    return has_memory ? FFL_OK : IO_FAIL_MEMORY(work->error);
}

/* North first, then west. */
static int compare_points(const double *a, const double *b)
{
    int axis = a[1] != b[1];
    return (a[axis] > b[axis]) - (a[axis] < b[axis]);
}

static int compare_starts(const void *a, const void *b)
{
    return compare_points(((const ring *)a)->shore->points[0], ((const ring *)b)->shore->points[0]);
}

static bool is_closed(const io_shore *shore)
{
    return compare_points(shore->points[0], shore->points[shore->count - 1]) == 0;
}

static bool append(io_shore **whole, size_t *room, const io_shore *next)
{
    size_t count = (*whole)->count + next->count - 1;
    io_shore *shore = count > *room ? realloc(*whole, io_shore_bytes(*room = 2 * count)) : *whole;
    if (!shore)
        return false;
    *whole = shore;
    memcpy(shore->points[shore->count], next->points[1], (next->count - 1) * sizeof(double[2]));
    shore->count = count;
    shore->level = fmin(shore->level, next->level);
    shore->steps += next->steps;
    shore->steps_by_water += next->steps_by_water;
    shore->steps_at_edge += next->steps_at_edge;
    return true;
}

static int find_start(const void *point, const void *entry)
{
    return compare_points(point, &((const ring *)entry)->box.west);
}

/* Meanwhile a ring's box holds its first point. */
static bool join(survey *work)
{
    qsort(work->rings, work->count, sizeof(ring), compare_starts);
    ring *end = work->rings + work->count;
    for (ring *at = work->rings; at < end; at++)
        at->box = (ffl_area){.west = at->shore->points[0][0], .north = at->shore->points[0][1]};
    for (ring *at = work->rings; at < end; at++)
        for (size_t room = 0; at->shore && !is_closed(at->shore);) {
            ring *next = bsearch(at->shore->points[at->shore->count - 1], work->rings, work->count,
                                 sizeof(ring), find_start);
            if (!next || !next->shore || next->shore == at->shore)
                break;
            if (!append(&at->shore, &room, next->shore))
                return false;
            free(next->shore);
            next->shore = NULL;
        }
    return true;
}

/* ---- Lakes */

static int compare_levels(const void *a, const void *b)
{
    const ring *first = a, *second = b;
    if (first->shore->level != second->shore->level)
        return first->shore->level < second->shore->level ? -1 : 1;
    return compare_starts(a, b);
}

static void measure(survey *work)
{
    size_t kept = 0;
    for (size_t i = 0; i < work->count; i++) {
        io_shore *shore = work->rings[i].shore;
        if (!shore || !is_closed(shore) || !ffl_io_ring_counts(shore)) {
            free(shore);
            continue;
        }
        ffl_area box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
        for (size_t k = 0; k < shore->count; k++)
            box = (ffl_area){fmin(box.west, shore->points[k][0]), fmin(box.north, shore->points[k][1]),
                             fmax(box.east, shore->points[k][0]), fmax(box.south, shore->points[k][1])};
        work->rings[kept++] = (ring){shore, box, .area = ffl_io_ring_area(shore)};
    }
    work->count = kept;
    qsort(work->rings, kept, sizeof(ring), compare_levels);
}

static bool holds(const ring *outer, const double *point)
{
    if (outer->area < 0 || point[0] < outer->box.west || point[0] > outer->box.east ||
        point[1] < outer->box.north || point[1] > outer->box.south)
        return false;
    bool is_in = false;
    for (size_t k = 1; k < outer->shore->count; k++) {
        const double *a = outer->shore->points[k - 1], *b = outer->shore->points[k];
        is_in ^= (a[1] > point[1]) != (b[1] > point[1]) &&
                 point[0] < a[0] + (b[0] - a[0]) * (point[1] - a[1]) / (b[1] - a[1]);
    }
    return is_in;
}

/* The smallest lake round a point, among those from `first` to a level; SIZE_MAX if there is none. */
static size_t find_lake(const survey *work, const double *point, size_t first, double highest)
{
    size_t found = SIZE_MAX;
    for (size_t i = first; i < work->count && work->rings[i].shore->level <= highest; i++)
        if ((found == SIZE_MAX || work->rings[i].area < work->rings[found].area) &&
            holds(&work->rings[i], point))
            found = i;
    return found;
}

/* Whether most of its shore is on the feature. */
static ffl_status is_ordered_by(const survey *work, const ring *water, size_t feature, bool *is_on)
{
    enum { PROBES = 9 };
    int hits = 0;
    for (size_t k = 0; k < PROBES; k++) {
        const double *point = water->shore->points[k * water->shore->count / PROBES];
        ffl_window cell = work->job->first_tile;
        cell.column += (int64_t)floor(point[0]);
        cell.row += (int64_t)floor(point[1]);
        cell.width = cell.height = 2;
        uint8_t mask[4];
        IO_TRY(ffl_world_feature_mask(work->job->world, feature, &cell, mask, NULL, work->error));
        hits += (mask[0] | mask[1] | mask[2] | mask[3]) > UINT8_MAX / 2;
    }
    *is_on = 2 * hits > PROBES;
    return FFL_OK;
}

static ffl_status find_orders(survey *work)
{
    const io_export *job = work->job;
    double x = job->first_tile.spacing_x, z = job->first_tile.spacing_z;
    const ffl_feature_info *feature;
    for (size_t i = 0; (feature = ffl_world_get_feature(job->world, i)); i++) {
        if (strcmp(feature->type->name, "lake") != 0)
            continue;
        const ffl_area *place = &feature->place;
        for (ring *at = work->rings; at < work->rings + work->count; at++) {
            bool is_on = at->area > 0 && job->origin_x + at->box.west * x <= place->east &&
                         job->origin_x + at->box.east * x >= place->west &&
                         job->origin_z + at->box.north * z <= place->south &&
                         job->origin_z + at->box.south * z >= place->north;
            if (is_on)
                IO_TRY(is_ordered_by(work, at, i, &is_on));
            at->name = is_on ? feature->name : at->name;
        }
    }
    return FFL_OK;
}

static bool is_river(const io_export *job, const ring *water)
{
    double x = job->first_tile.spacing_x, z = job->first_tile.spacing_z, length = 0;
    for (size_t k = 1; k < water->shore->count; k++) {
        const double *a = water->shore->points[k - 1], *b = water->shore->points[k];
        length += hypot((b[0] - a[0]) * x, (b[1] - a[1]) * z) / 2;
    }
    double width = water->area * x * z / length;
    return !water->name && width < RIVER_WIDTH_M && length > RIVER_WIDTHS * width;
}

static void drop_rivers(survey *work)
{
    ring *end = work->rings + work->count;
    for (ring *at = work->rings; at < end; at++)
        at->lake = at->area > 0 && is_river(work->job, at) ? SIZE_MAX : at->lake;
    for (ring *at = work->rings; at < end; at++)
        at->lake = at->lake == SIZE_MAX ? SIZE_MAX : work->rings[at->lake].lake;
}

static int compare_lakes(const void *a, const void *b)
{
    const ring *first = a, *second = b;
    if (first->lake != second->lake)
        return first->lake < second->lake ? -1 : 1;
    if ((first->area > 0) != (second->area > 0))
        return first->area > 0 ? -1 : 1;
    return compare_starts(a, b);
}

/* Leaves each lake before its islands, and the rings of no lake last. */
static ffl_status group(survey *work)
{
    for (size_t i = 0, lowest = 0; i < work->count; i++) {
        ring *at = &work->rings[i];
        while (work->rings[lowest].shore->level < at->shore->level - SAME_LEVEL_M)
            lowest++;
        at->lake = at->area > 0
                       ? i
                       : find_lake(work, at->shore->points[0], lowest, at->shore->level + SAME_LEVEL_M);
    }
    IO_TRY(find_orders(work));
    drop_rivers(work);
    qsort(work->rings, work->count, sizeof(ring), compare_lakes);
    return FFL_OK;
}

/* ---- The file. It can hold millions of points, so they are printed and not built as JSON. */

static void put_number(ffl_text_out *text, const char *before, double value)
{
    char digits[IO_FLOAT_CHARS];
    ffl_text_add(text, "%s%.*s", before, (int)(ffl_io_put_fixed(digits, value, 3) - digits), digits);
}

static void put_ring(const io_export *job, const io_shore *shore, double level, ffl_text_out *text)
{
    const char *before = "[[";
    for (size_t k = 0; k + 1 < shore->count; k++) {
        const double *a = shore->points[k ? k - 1 : shore->count - 2], *b = shore->points[k],
                     *c = shore->points[k + 1];
        if (k && (b[0] - a[0]) * (c[1] - b[1]) == (b[1] - a[1]) * (c[0] - b[0]))
            continue;
        double place[3];
        ffl_io_export_place(job, b[0] * job->first_tile.spacing_x, level,
                            b[1] * job->first_tile.spacing_z, place);
        for (int axis = 0; axis < 3; axis++)
            put_number(text, axis ? "," : before, place[axis]);
        before = "],[";
    }
    ffl_text_add(text, "]]");
}

static void put_lake(const io_export *job, const ring *lake, const ring *end, ffl_text_out *text)
{
    double unit = job->target->axes == FFL_AXES_UNREAL ? 100 : 1, cells = 0, level = lake->shore->level;
    for (const ring *at = lake; at < end; at++)
        cells += at->area;
    json_t *name = lake->name && *lake->name ? json_string(lake->name) : json_null();
    char *quoted = ffl_io_json_text(name, JSON_ENCODE_ANY);
    text->lacked_memory |= !quoted;
    ffl_text_add(text, "\n{\"name\":%s", quoted ? quoted : "");
    free(quoted);
    json_decref(name);
    put_number(text, ",\"level\":", unit * level);
    put_number(text, ",\"area_m2\":", cells * job->first_tile.spacing_x * job->first_tile.spacing_z);
    ffl_text_add(text,
                 ",\"is_cut\":%s,\n \"outline\":", lake->shore->steps_at_edge > 0 ? "true" : "false");
    put_ring(job, lake->shore, level, text);
    ffl_text_add(text, ",\n \"islands\":[");
    for (const ring *island = lake + 1; island < end; island++) {
        ffl_text_add(text, "%s", island > lake + 1 ? "," : "");
        put_ring(job, island->shore, level, text);
    }
    ffl_text_add(text, "]}");
}

static ffl_status fill(survey *work, ffl_text_out *text)
{
    for (int32_t index = 0; index < work->job->tile_count; index++)
        IO_TRY(read_tile(work, index));
    if (work->count) {
        if (!join(work))
            return IO_FAIL_MEMORY(work->error);
        measure(work);
        IO_TRY(group(work));
    }
    ffl_text_add(text, "{\"lakes\":[");
    for (size_t first = 0, end = 0; first < work->count && work->rings[first].lake != SIZE_MAX;
         first = end) {
        while (end < work->count && work->rings[end].lake == work->rings[first].lake)
            end++;
        ffl_text_add(text, "%s", first ? "," : "");
        put_lake(work->job, work->rings + first, work->rings + end, text);
    }
    ffl_text_add(text, "]}\n");
    return text->lacked_memory ? IO_FAIL_MEMORY(work->error) : FFL_OK;
}

ffl_status ffl_io_write_lakes(const io_export *job, io_batch *files)
{
    survey work = {job, .error = files->error};
    ffl_text_out text = {0};
    ffl_status status = fill(&work, &text);
    for (size_t i = 0; i < work.count; i++)
        free(work.rings[i].shore);
    free(work.rings);
    if (status == FFL_OK)
        status = ffl_io_batch_add_text(files, IO_LAKES_FILE, text.text);
    free(text.text);
    return status;
}
