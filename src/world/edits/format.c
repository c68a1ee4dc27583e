/* Edits as bytes. docs/edits.md describes the format, which is kept for good. */
#include "base/memory.h"
#include "world/edits/edits.h"
#include "world/world.h"

enum { SIDE = FFL_SHEET_SIDE, CELLS = FFL_SHEET_CELLS, PLANES = FFL_LAYER_PLANES };
enum { VERSION = 1, VERSION_AT = 8, SIZE_AT = 12, SPACING_AT = 20, HEADER_BYTES = 28, CRC_BYTES = 4 };

static const char MAGIC[VERSION_AT] = {'F', 'F', 'L', 'E', 'D', 'I', 'T', 'S'};

/* As in zip and PNG. */
static uint32_t crc32_of(const uint8_t *bytes, size_t count)
{
    uint32_t table[256], crc = UINT32_MAX;
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320u : 0);
    }
    for (size_t i = 0; i < count; i++)
        crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 0xFF];
    return ~crc;
}

/* From the cells to the west, north and north-west, which is exact on a plane. */
static int64_t predict(const int32_t *cells, int at)
{
    const bool west = at % SIDE, north = at >= SIDE;
    return (int64_t)(west ? cells[at - 1] : 0) + (north ? cells[at - SIDE] : 0) -
           (west && north ? cells[at - SIDE - 1] : 0);
}

/* ---- Saving */

/* Counts all bytes, and keeps those that fit. */
typedef struct writer {
    uint8_t *bytes;
    size_t capacity, size;
    ffl_sheet_draft *draft;
} writer;

static void put_fixed(writer *w, uint64_t value, int count)
{
    for (int i = 0; i < count; i++, w->size++)
        if (w->size < w->capacity)
            w->bytes[w->size] = (uint8_t)(value >> 8 * i);
}

static void put_number(writer *w, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        put_fixed(w, value | 0x80, 1);
    put_fixed(w, value, 1);
}

static void put_plane(writer *w, const int32_t *cells)
{
    for (int at = 0; at < CELLS; at++) {
        int64_t miss = cells[at] - predict(cells, at);
        put_number(w, (uint64_t)(miss < 0 ? -2 * miss - 1 : 2 * miss));
        if (miss)
            continue;
        const int first = at;
        while (at + 1 < CELLS && cells[at + 1] == predict(cells, at + 1))
            at++;
        put_fixed(w, (uint64_t)(at - first), 1);
    }
}

static uint32_t present(ffl_sheet_tile *const tiles[4])
{
    return (tiles[0] ? 1u : 0) | (tiles[1] ? 2u : 0) | (tiles[2] ? 4u : 0) | (tiles[3] ? 8u : 0);
}

static void put_tile(writer *w, const ffl_sheet_tile *tile)
{
    if (!tile)
        return;
    const uint32_t planes = tile->planes & FFL_OWN_PLANES;
    put_number(w, planes << 4 | present(tile->children));
    for (int c = 0; c < 4; c++)
        put_tile(w, tile->children[c]);
    if (planes)
        ffl_draft_open(w->draft, tile);
    for (int p = 0; p < PLANES; p++)
        if (planes >> p & 1)
            put_plane(w, w->draft->cells[p]);
}

ffl_status ffl_edits_save(const ffl_edits *edits, void *bytes, size_t capacity, size_t *size,
                          ffl_error *error)
{
    FFL_NEED(size, error);
    *size = 0;
    FFL_NEED(edits, error);
    ffl_context *context = edits->world->context;
    writer w = {bytes, bytes ? capacity : 0, HEADER_BYTES, FFL_ALLOC(context, ffl_sheet_draft, 1)};
    if (!w.draft)
        return FFL_FAIL_MEMORY(error);
    for (int s = 0; s < FFL_SHEET_KINDS; s++) {
        const ffl_sheet *sheet = &edits->history[edits->current].sheets[s];
        put_fixed(&w, (uint64_t)sheet->top, 1);
        put_fixed(&w, present(sheet->roots), 1);
        for (int r = 0; r < 4; r++)
            put_tile(&w, sheet->roots[r]);
    }
    ffl_free(context, w.draft);
    *size = w.size + CRC_BYTES;
    if (!bytes)
        return FFL_OK;
    if (*size > capacity)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "capacity",
                        "the edits take %zu bytes, and `capacity` is %zu", *size, capacity);
    uint64_t spacing;
    memcpy(&spacing, &edits->info.spacing, sizeof spacing);
    memcpy(bytes, MAGIC, sizeof MAGIC);
    w.size = VERSION_AT;
    put_fixed(&w, VERSION, 4);
    put_fixed(&w, *size, 8);
    put_fixed(&w, spacing, 8);
    w.size = *size - CRC_BYTES;
    put_fixed(&w, crc32_of(bytes, w.size), CRC_BYTES);
    return FFL_OK;
}

/* ---- Loading */

typedef struct parser {
    const uint8_t *bytes;
    size_t at, end;
    ffl_sheet *sheet;
    ffl_sheet_draft *draft;
    ffl_error *error;
} parser;

static ffl_status refuse(const parser *p, const char *fault)
{
    return FFL_FAIL(p->error, FFL_ERROR_FORMAT, "bytes", "the edits are damaged: %s, at byte %zu",
                    fault, p->at);
}

static uint64_t fixed_at(const uint8_t *bytes, int count)
{
    uint64_t value = 0;
    while (count-- > 0)
        value = value << 8 | bytes[count];
    return value;
}

static ffl_status take_byte(parser *p, int *byte)
{
    if (p->at == p->end)
        return refuse(p, "the tiles run past the end");
    *byte = p->bytes[p->at++];
    return FFL_OK;
}

static ffl_status take_number(parser *p, int64_t *value)
{
    *value = 0;
    for (int shift = 0, byte = 0; shift < 35; shift += 7) {
        FFL_TRY(take_byte(p, &byte));
        *value |= (int64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return FFL_OK;
    }
    return refuse(p, "a number is too long");
}

static ffl_status take_plane(parser *p, int plane)
{
    const bool is_metres = ffl_is_metres(p->sheet->kind, plane);
    const int32_t *cover = ffl_draft_plane(p->draft, FFL_PLANE_COVER);
    int32_t *cells = ffl_draft_plane(p->draft, plane);
    int exact = 0; /* cells that are yet to come as predicted */
    for (int at = 0; at < CELLS; at++) {
        int64_t code = 0;
        if (exact) {
            exact--;
        } else {
            FFL_TRY(take_number(p, &code));
            if (!code)
                FFL_TRY(take_byte(p, &exact));
        }
        const int64_t value = predict(cells, at) + (code & 1 ? -(code + 1) / 2 : code / 2);
        const int64_t most = is_metres                  ? FFL_MOST_UNITS
                             : plane == FFL_PLANE_COVER ? ffl_sheet_whole(p->sheet->kind)
                                                        : cover[at];
        if (value > most || value < (is_metres ? -most : 0))
            return refuse(p, "a cell is out of range");
        cells[at] = (int32_t)value;
    }
    return exact ? refuse(p, "a run passes the end of its tile") : FFL_OK;
}

static ffl_status take_tile(parser *p, ffl_sheet_place at, ffl_sheet_tile **made)
{
    int64_t parts;
    FFL_TRY(take_number(p, &parts));
    const int64_t planes = parts >> 4;
    const int allowed = at.level >= FFL_SHEET_LAYERS || at.level == p->sheet->top ? 0
                        : p->sheet->kind == FFL_GROUND_SHEET ? FFL_PLANE_NATURAL + 1
                                                             : PLANES;
    if (planes >> allowed || (at.level == 0 && parts & 15))
        return refuse(p, "a tile has parts that its level cannot have");
    ffl_sheet_tile *children[4] = {0};
    ffl_status status = FFL_OK;
    for (int c = 0; c < 4 && status == FFL_OK; c++)
        if (parts >> c & 1)
            status = take_tile(p, ffl_child_place(at, c), &children[c]);
    ffl_draft_open(p->draft, NULL);
    for (int plane = 0; plane < PLANES && status == FFL_OK; plane++)
        if (planes >> plane & 1)
            status = take_plane(p, plane);
    if (status == FFL_OK)
        return ffl_draft_close(p->sheet, p->draft, NULL, at, children, made, p->error);
    for (int c = 0; c < 4; c++)
        ffl_sheet_tile_release(p->sheet->context, children[c]);
    return status;
}

static ffl_status take_revision(parser *p, double spacing, ffl_revision *revision)
{
    for (int s = 0; s < FFL_SHEET_KINDS; s++) {
        ffl_sheet *sheet = p->sheet = &revision->sheets[s];
        int roots = 0;
        sheet->spacing = spacing;
        FFL_TRY(take_byte(p, &sheet->top));
        FFL_TRY(take_byte(p, &roots));
        if (sheet->top > FFL_SHEET_TOP || roots > 15)
            return refuse(p, "the roots are out of range");
        for (int r = 0; r < 4; r++)
            if (roots >> r & 1)
                FFL_TRY(take_tile(p, ffl_root_place(sheet->top, r), &sheet->roots[r]));
        FFL_TRY(ffl_sheet_settle(sheet, p->draft, p->error));
    }
    return p->at == p->end ? FFL_OK : refuse(p, "there are bytes after the tiles");
}

/* Every version has this frame, so a damaged version number is not taken for a newer one. */
static ffl_status check_frame(const uint8_t *bytes, size_t size, ffl_error *error)
{
    if (!size || memcmp(bytes, MAGIC, size < sizeof MAGIC ? size : sizeof MAGIC) != 0)
        return FFL_FAIL(error, FFL_ERROR_FORMAT, "bytes", "these are not Farfell's edits: %s",
                        size ? "they do not start with FFLEDITS" : "there are no bytes");
    if (size < HEADER_BYTES + CRC_BYTES)
        return FFL_FAIL(error, FFL_ERROR_FORMAT, "bytes",
                        "the edits are damaged: they are cut short, at %zu bytes", size);
    const uint64_t stated = fixed_at(bytes + SIZE_AT, 8);
    if (stated != size)
        return FFL_FAIL(error, FFL_ERROR_FORMAT, "bytes",
                        "the edits are damaged: %s, with %zu bytes where %.0f were saved",
                        stated > size ? "they are cut short" : "they are too long", size,
                        (double)stated);
    if (crc32_of(bytes, size - CRC_BYTES) != fixed_at(bytes + size - CRC_BYTES, CRC_BYTES))
        return FFL_FAIL(error, FFL_ERROR_FORMAT, "bytes",
                        "the edits are damaged: their checksum does not match");
    const uint64_t version = fixed_at(bytes + VERSION_AT, 4);
    if (version != VERSION)
        return FFL_FAIL(error, version ? FFL_ERROR_VERSION : FFL_ERROR_FORMAT, "bytes",
                        "the edits are of version %.0f, and this Farfell reads version %d",
                        (double)version, VERSION);
    return FFL_OK;
}

ffl_status ffl_edits_load(const ffl_world *world, const void *bytes, size_t size,
                          const ffl_edits_options *options, ffl_edits **edits, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_edits_load(world, bytes, size, options, edits, error));
    FFL_NEED(edits, error);
    *edits = NULL;
    FFL_NEED(world, error);
    if (size)
        FFL_NEED(bytes, error);
    FFL_TRY(check_frame(bytes, size, error));
    parser p = {bytes, HEADER_BYTES, size - CRC_BYTES, .error = error};
    const uint64_t bits = fixed_at(p.bytes + SPACING_AT, 8);
    double spacing;
    memcpy(&spacing, &bits, sizeof spacing);
    if (!(spacing >= FFL_MIN_EDIT_SPACING && spacing <= FFL_MAX_EDIT_SPACING))
        return refuse(&p, "the spacing is out of range");
    ffl_edits *made;
    FFL_TRY(ffl_edits_create(world, options, &made, error));
    p.draft = FFL_ALLOC(world->context, ffl_sheet_draft, 1);
    ffl_status status = p.draft ? take_revision(&p, spacing, made->history) : FFL_FAIL_MEMORY(error);
    ffl_free(world->context, p.draft);
    if (status != FFL_OK) {
        ffl_edits_destroy(made);
        return status;
    }
    ffl_edits_describe(made);
    *edits = made;
    return FFL_OK;
}
