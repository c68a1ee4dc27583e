#include "render/railway.h"

#include "failure.h"

#include <stdlib.h>
#include <string.h>

enum { CELLS = 4, MOST_LAMPS_WEIGHED = 256 };

static const double SQUARE_METRES[TRACK_DETAILS] = {128, 512, 2048};
/* Squares load this much farther out than they are drawn, so a fast train finds them ready. */
static const double LOADING_LEAD = 1.5, MIDDLE_METRES = 1200;
/* Shadow maps coarser than these get the next level of detail, and at last nothing. */
static const float LAST_SHADOW_TEXEL[TRACK_DETAILS] = {0.1f, 1, 16};

typedef struct gpu_square {
    track_square made;
    GLuint vertex_array, buffers[2];
} gpu_square;

void railway_create(railway *r, shader_kit *kit, const quality *q)
{
    *r = (railway){.quality = q,
                   .program = gl_program(kit, "track", ""),
                   .caster = gl_program(kit, "track", "#define CASTER\n")};
}

void railway_clear(railway *r)
{
    for (track_level *level = r->levels; level < r->levels + TRACK_DETAILS; level++) {
        ffl_stream_destroy(level->stream);
        free((void *)level->crossed);
        *level = (track_level){0};
    }
    r->world = NULL;
    r->clear.bore_count = r->clear.bed_count = 0;
}

void railway_destroy(railway *r)
{
    railway_clear(r);
    glDeleteProgram(r->program);
    glDeleteProgram(r->caster);
}

static ffl_status prepare(void *user, const ffl_world *world, ffl_chunk *chunk,
                          const ffl_monitor *monitor, ffl_error *error)
{
    const wish *w = user;
    gpu_square *gpu = chunk->user = calloc(1, sizeof *gpu);
    return gpu ? track_square_make(&gpu->made, world, chunk, (ffl_track_detail)w->detail,
                                   w->has_main_line, monitor, error)
               : out_of_memory(error);
}

static void release(void *user, ffl_chunk *chunk)
{
    (void)user;
    gpu_square *gpu = chunk->user;
    if (gpu->vertex_array) {
        glDeleteVertexArrays(1, &gpu->vertex_array);
        glDeleteBuffers(2, gpu->buffers);
    }
    track_square_free(&gpu->made);
    free(gpu);
}

static void *carry(crate *c, void *made)
{
    gpu_square *gpu = crate_carry(c, made, sizeof *gpu);
    if (!gpu)
        return NULL;
    track_square *s = &gpu->made;
    s->pieces = crate_carry(c, s->pieces, s->piece_count * sizeof *s->pieces);
    s->vertices = crate_carry(c, s->vertices, s->vertex_count * sizeof *s->vertices);
    s->indices = crate_carry(c, s->indices, s->index_count * sizeof *s->indices);
    return gpu;
}

const cargo track_cargo = {prepare, release, carry};

bool railway_set_world(railway *r, const ffl_world *world, ffl_error *error)
{
    railway_clear(r);
    for (int d = 0; d < TRACK_DETAILS; d++) {
        ffl_stream_options options;
        ffl_stream_options_init(&options, sizeof options);
        options.cells = CELLS;
        options.levels = 1;
        options.colours = 0;
        options.spacing_x = options.spacing_z = SQUARE_METRES[d] / CELLS;
        options.budget_bytes = 8 << 20;
        track_level *level = &r->levels[d];
        level->wish = (wish){.kind = CARGO_TRACK, .detail = d, .has_main_line = r->has_main_line};
        if (!supply_open(&level->wish, world, &options, &level->stream, error))
            return false;
    }
    r->world = world;
    return true;
}

static const track_square *square_of(const ffl_chunk *chunk)
{
    return &((const gpu_square *)chunk->user)->made;
}

static void upload(gpu_square *gpu)
{
    const size_t stride = sizeof(track_vertex);
    if (gpu->made.piece_count == 0)
        return;
    glGenVertexArrays(1, &gpu->vertex_array);
    glBindVertexArray(gpu->vertex_array);
    glGenBuffers(2, gpu->buffers);
    glBindBuffer(GL_ARRAY_BUFFER, gpu->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(gpu->made.vertex_count * stride), gpu->made.vertices,
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gpu->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(gpu->made.index_count * sizeof(uint32_t)),
                 gpu->made.indices, GL_STATIC_DRAW);
    gl_float_attribute(0, 3, stride, offsetof(track_vertex, position), false);
    gl_float_attribute(1, 3, stride, offsetof(track_vertex, normal), false);
    gl_whole_attribute(2, 4, GL_UNSIGNED_BYTE, stride, offsetof(track_vertex, colour));
    gl_whole_attribute(3, 1, GL_UNSIGNED_INT, stride, offsetof(track_vertex, material));
    gl_float_attribute(4, 4, stride, offsetof(track_vertex, enclosure), false);
    track_square_free_mesh(&gpu->made);
}

static double range_of(const railway *r, int detail)
{
    return detail == FFL_TRACK_NEAR     ? r->quality->sleeper_metres
           : detail == FFL_TRACK_MIDDLE ? MIDDLE_METRES
                                        : r->quality->track_metres;
}

static bool update_level(track_level *level, const ffl_view *view, patience wait, ffl_error *error)
{
    ffl_status status;
    do {
        status = wait == WAIT_FOR_ALL
                     ? ffl_stream_finish(level->stream, view, NULL, &level->frame, error)
                     : ffl_stream_update(level->stream, view, &level->frame, error);
        for (size_t i = 0; i < level->frame->arrived_count; i++)
            upload(level->frame->arrived[i]->user);
    } while (wait == WAIT_FOR_ALL && status == FFL_OK && !level->frame->settled);

    const ffl_frame *frame = level->frame;
    level->crossed_count = 0;
    if (frame->drawn_count > level->capacity) {
        free((void *)level->crossed);
        level->crossed = (const ffl_chunk **)malloc(2 * frame->drawn_count * sizeof(void *));
        level->capacity = level->crossed ? 2 * frame->drawn_count : 0;
    }
    for (size_t i = 0; level->crossed && i < frame->drawn_count; i++)
        if (square_of(frame->drawn[i])->piece_count > 0)
            level->crossed[level->crossed_count++] = frame->drawn[i];
    return status == FFL_OK;
}

static void note_clearances(clearances *c, const track_piece *piece, const double eye[3], double grass)
{
    for (const ffl_line_point *p = piece->waypoints; p + 1 < piece->waypoints + PIECE_WAYPOINTS; p++) {
        segment s = {{{p[0].x, p[0].y, p[0].z}, {p[1].x, p[1].y, p[1].z}},
                     piece->bare_half_width,
                     piece->sizes.bore_radius + piece->sizes.lining / 2,
                     piece->sizes.bore_wall};
        bool bored = p[0].structure == FFL_STRUCTURE_TUNNEL || p[1].structure == FFL_STRUCTURE_TUNNEL;
        if (bored && c->bore_count < MAX_BORES)
            c->bores[c->bore_count++] = s;
        if (hypot(p->x - eye[0], p->z - eye[2]) < 2 * grass && c->bed_count < MAX_BEDS)
            c->beds[c->bed_count++] = s;
    }
}

bool railway_update(railway *r, const ffl_view *view, patience wait, ffl_error *error)
{
    bool updated = true;
    for (int d = TRACK_DETAILS - 1; d >= 0; d--) {
        ffl_view own = *view;
        own.distance = fmin(range_of(r, d) * (d == FFL_TRACK_FAR ? 1 : LOADING_LEAD), view->distance);
        updated &= update_level(&r->levels[d], &own, wait, error);
    }
    const track_level *middle = &r->levels[FFL_TRACK_MIDDLE];
    r->clear.bore_count = r->clear.bed_count = 0;
    for (size_t i = 0; i < middle->crossed_count; i++) {
        const track_square *square = square_of(middle->crossed[i]);
        for (size_t j = 0; j < square->piece_count; j++)
            note_clearances(&r->clear, &square->pieces[j], view->position, r->quality->grass_metres);
    }
    return updated;
}

static int nearer_first(const void *a, const void *b)
{
    float first = ((const float *)a)[3], second = ((const float *)b)[3];
    return (first > second) - (first < second);
}

void railway_find_lamps(const railway *r, const double eye[3], const double place[3],
                        float lamps[MAX_LAMPS][4])
{
    const track_level *level = &r->levels[FFL_TRACK_MIDDLE];
    const double range = 300;
    float found[MOST_LAMPS_WEIGHED][4];
    size_t count = 0;
    for (size_t i = 0; i < level->crossed_count; i++) {
        const track_square *square = square_of(level->crossed[i]);
        for (const track_piece *p = square->pieces; p < square->pieces + square->piece_count; p++)
            for (int j = 0; j < p->lamp_count && count < MOST_LAMPS_WEIGHED; j++) {
                for (int k = 0; k < 3; k++)
                    found[count][k] = (float)(p->lamps[j][k] - eye[k]);
                found[count][3] = (float)hypot(p->lamps[j][0] - place[0], p->lamps[j][2] - place[2]);
                count += found[count][3] < range;
            }
    }
    qsort(found, count, sizeof *found, nearer_first);
    float limit = count > MAX_LAMPS ? found[MAX_LAMPS][3] : (float)range;
    memset(lamps, 0, MAX_LAMPS * sizeof *lamps);
    for (size_t i = 0; i < count && i < MAX_LAMPS; i++) {
        memcpy(lamps[i], found[i], sizeof *found);
        lamps[i][3] = fminf(1, 3 * (1 - found[i][3] / limit));
    }
}

/* The finest level that suits a piece in this pass and has it loaded. */
static int detail_for(const railway *r, const track_piece *piece, const pass *p)
{
    const ffl_line_point *middle = &piece->waypoints[PIECE_WAYPOINTS / 2];
    double distance = hypot(hypot(middle->x - p->eye[0], middle->z - p->eye[2]), middle->y - p->eye[1]);
    for (int d = 0; d < FFL_TRACK_FAR; d++) {
        const track_level *level = &r->levels[d];
        bool suits = distance < range_of(r, d) && p->texel_metres < LAST_SHADOW_TEXEL[d];
        for (size_t i = 0; suits && i < level->crossed_count; i++)
            if (square_holds(level->crossed[i], middle))
                return d;
    }
    return FFL_TRACK_FAR;
}

static void draw_square(const railway *r, const ffl_chunk *chunk, int detail, GLint corner,
                        const pass *p)
{
    const track_square *square = square_of(chunk);
    glUniform3f(corner, (float)(chunk->x - p->eye[0]), (float)-p->eye[1],
                (float)(chunk->z - p->eye[2]));
    glBindVertexArray(((const gpu_square *)chunk->user)->vertex_array);
    size_t first = 0, count = 0;
    for (size_t i = 0; i <= square->piece_count; i++) {
        const track_piece *piece = &square->pieces[i];
        if (i < square->piece_count && piece->index_count > 0 &&
            pass_sees(p, piece->low, piece->high) && detail_for(r, piece, p) == detail) {
            first = count ? first : piece->first_index;
            count += piece->index_count;
        } else if (count > 0) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes its offsets as pointers. */
            const void *offset = (const void *)(first * sizeof(uint32_t));
            glDrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT, offset);
            count = 0;
        }
    }
}

void railway_draw(const railway *r, const pass *p)
{
    bool casting = p->uniforms.casting != 0;
    if (!r->world || p->texel_metres >= LAST_SHADOW_TEXEL[FFL_TRACK_FAR])
        return;
    GLuint program = casting ? r->caster : r->program;
    GLint corner = glGetUniformLocation(program, "corner");
    glUseProgram(program);
    (casting ? glDisable : glEnable)(GL_CULL_FACE);
    for (int d = 0; d < TRACK_DETAILS; d++)
        for (size_t i = 0; i < r->levels[d].crossed_count; i++)
            draw_square(r, r->levels[d].crossed[i], d, corner, p);
}
