/* The class FarfellStream: the library's stream, with each chunk in a numbered slot, which is its layer
 * in the textures of ground.gd. An update tells the script only what has changed. */
#include "chunk_images.h"
#include "world.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SLOTS = 2048, CELLS = 32 };
/* Charged for each chunk, and so far beyond its true size that the budget counts chunks. */
static const uint64_t SLOT_BYTES = (uint64_t)1 << 32;

/* Three texels, which shaders/chunk.gdshaderinc reads. */
typedef struct slot_row {
    float morph[4];
    float size_x, size_z, parent_slot, quadrant;
    float west, north, east, south; /* where a heightmap ends within the chunk */
} slot_row;

/* A chunk's `user` points to its images, in a variant of their own, until it arrives. Then it points to
 * its row, so that an update reads no other memory for each chunk. */
typedef struct stream_handle {
    ffl_stream *stream;
    int detail, slot_count, free_count;
    int free_slots[MOST_SLOTS];
    bool is_shown[MOST_SLOTS];
    slot_row rows[MOST_SLOTS];
} stream_handle;

/* -1 before it arrives. */
static int slot_of(const stream_handle *handle, const ffl_chunk *chunk)
{
    uintptr_t offset = (uintptr_t)chunk->user - (uintptr_t)handle->rows;
    return offset < sizeof handle->rows ? (int)(offset / sizeof(slot_row)) : -1;
}

static ffl_status prepare(void *user, const ffl_world *world, ffl_chunk *chunk,
                          const ffl_monitor *monitor, ffl_error *error)
{
    variant *images = chunk->user = calloc(1, sizeof *images);
    int detail = ((const stream_handle *)user)->detail;
    return images ? chunk_images_make(world, chunk, detail, images, monitor, error)
                  : refuse(error, "out of memory");
}

static void release(void *user, ffl_chunk *chunk)
{
    stream_handle *handle = user;
    if (slot_of(handle, chunk) >= 0) {
        handle->free_slots[handle->free_count++] = slot_of(handle, chunk);
    } else {
        drop(*(variant *)chunk->user);
        free(chunk->user);
    }
}

static variant open_stream(void *self, const variant *arguments)
{
    stream_handle *handle = self;
    int64_t slots = to_int(&arguments[1]), detail = to_int(&arguments[2]);
    if (handle->stream || slots < 1 || slots > MOST_SLOTS || detail < 1 || detail > 4)
        return of_text("a stream is opened once, with up to 2,048 slots and a detail of 1 to 4");
    ffl_error error;
    const world_handle *world = world_of(&arguments[0], &error);
    if (!world)
        return of_text(error.message);
    handle->detail = (int)detail;
    handle->slot_count = handle->free_count = (int)slots;
    for (int i = 0; i < slots; i++)
        handle->free_slots[i] = (int)slots - 1 - i;
    ffl_stream_options options;
    ffl_stream_options_init(&options, sizeof options);
    options.cells = CELLS;
    options.colours = 0;
    options.spacing_x = world->lattice.spacing_x;
    options.spacing_z = world->lattice.spacing_z;
    options.user_bytes = SLOT_BYTES;
    options.budget_bytes = (uint64_t)slots * SLOT_BYTES + SLOT_BYTES / 2;
    options.prepare = prepare;
    options.release = release;
    options.user = handle;
    return outcome(ffl_stream_create(world->world, &options, &handle->stream, &error), &error);
}

static variant change_world(void *self, const variant *arguments)
{
    ffl_stream *stream = ((stream_handle *)self)->stream;
    ffl_error error;
    const world_handle *world = world_of(&arguments[0], &error);
    return outcome(world ? ffl_stream_change_world(stream, world->world, &error) : FFL_ERROR_ARGUMENT,
                   &error);
}

static slot_row row_of(const ffl_chunk *chunk)
{
    const float *first = chunk->positions, *last = &first[3 * (chunk->vertex_count - 1)];
    int quadrant = (int)(chunk->window.column / CELLS & 1) + 2 * (int)(chunk->window.row / CELLS & 1);
    return (slot_row){.size_x = (float)chunk->size_x,
                      .size_z = (float)chunk->size_z,
                      .parent_slot = NAN, /* unlike any, so the row is sent when it is first drawn */
                      .quadrant = (float)quadrant,
                      .west = first[0],
                      .north = first[2],
                      .east = last[0],
                      .south = last[2]};
}

static variant take_arrivals(stream_handle *handle, const ffl_frame *frame)
{
    variant arrived = of_empty(TYPE(ARRAY));
    for (size_t i = 0; i < frame->arrived_count; i++) {
        ffl_chunk *chunk = frame->arrived[i];
        int slot = handle->free_slots[--handle->free_count];
        put(chunk->user, "slot", of_int(slot));
        push(&arrived, *(variant *)chunk->user);
        free(chunk->user);
        handle->rows[slot] = row_of(chunk);
        chunk->user = &handle->rows[slot];
    }
    return arrived;
}

static void put_drawn(stream_handle *handle, const ffl_frame *frame, variant *answer)
{
    bool is_drawn[MOST_SLOTS] = {0}, is_changed = false;
    for (size_t i = 0; i < frame->drawn_count; i++) {
        const ffl_chunk *chunk = frame->drawn[i];
        slot_row *row = chunk->user;
        float parent_slot = chunk->parent ? (float)slot_of(handle, chunk->parent) : -1;
        is_changed |= row->parent_slot != parent_slot;
        row->parent_slot = parent_slot;
        for (int k = 0; k < 4; k++) {
            is_changed |= row->morph[k] != chunk->morph[k];
            row->morph[k] = chunk->morph[k];
        }
        is_drawn[slot_of(handle, chunk)] = true;
    }
    variant shown = of_empty(TYPE(ARRAY)), hidden = of_empty(TYPE(ARRAY));
    for (int slot = 0; slot < handle->slot_count; slot++)
        if (is_drawn[slot] != handle->is_shown[slot])
            push(is_drawn[slot] ? &shown : &hidden, of_int(slot));
    memcpy(handle->is_shown, is_drawn, sizeof is_drawn);
    put(answer, "shown", shown);
    put(answer, "hidden", hidden);
    if (is_changed)
        put(answer, "table", of_bytes(handle->rows, (size_t)handle->slot_count * sizeof(slot_row)));
}

static variant update(void *self, const variant *arguments)
{
    stream_handle *handle = self;
    const variant *given = &arguments[4];
    ffl_view view;
    ffl_view_init(&view, sizeof view);
    for (int k = 0; k < 3; k++)
        view.position[k] = to_float(&arguments[k]);
    view.seconds = to_float(&arguments[3]);
    view.distance = get_float(given, "distance", view.distance);
    view.focal_pixels = get_float(given, "focal_pixels", view.focal_pixels);
    view.max_error_pixels = get_float(given, "max_error_pixels", view.max_error_pixels);
    view.max_arrivals = (int32_t)get_float(given, "max_arrivals", view.max_arrivals);
    view.max_awaited = 0;
    double finest = get_float(given, "finest_within", 0);
    const ffl_area underfoot = {view.position[0] - finest, view.position[2] - finest,
                                view.position[0] + finest, view.position[2] + finest};
    view.places = &underfoot;
    view.place_count = finest > 0;

    ffl_error error;
    const ffl_frame *frame = NULL;
    variant answer = of_empty(TYPE(DICTIONARY));
    put(&answer, "failure", outcome(ffl_stream_update(handle->stream, &view, &frame, &error), &error));
    if (frame) {
        put(&answer, "arrived", take_arrivals(handle, frame));
        put_drawn(handle, frame, &answer);
        put(&answer, "is_settled", of_bool(frame->settled));
    }
    return answer;
}

static void destroy(void *self)
{
    ffl_stream_destroy(((stream_handle *)self)->stream);
}

static const method methods[] = {
    {"String open(FarfellWorld world, int slots, int detail)", open_stream},
    {"String change_world(FarfellWorld world)", change_world},
    {"Dictionary update(float x, float y, float z, float seconds, Dictionary view)", update},
    {0}};

const class_table stream_class = {"FarfellStream", sizeof(stream_handle), destroy, {methods}};
