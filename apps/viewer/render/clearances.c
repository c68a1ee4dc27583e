#include "render/clearances.h"

#include <math.h>
#include <string.h>

/* As in shaders/bores.glsl. */
enum { CHUNK_BORES = 12 };

bore_uniforms bore_uniforms_find(GLuint program)
{
    return (bore_uniforms){glGetUniformLocation(program, "bore_count"),
                           glGetUniformLocation(program, "bore_ends")};
}

static bool may_meet(const segment *s, const ffl_chunk *chunk, double radius, double height)
{
    const double low[] = {chunk->x - radius, chunk->low - height - chunk->size_x / 4,
                          chunk->z - radius};
    const double high[] = {chunk->x + chunk->size_x + radius, chunk->high,
                           chunk->z + chunk->size_z + radius};
    for (int k = 0; k < 3; k++)
        if (fmax(s->ends[0][k], s->ends[1][k]) < low[k] || fmin(s->ends[0][k], s->ends[1][k]) > high[k])
            return false;
    return true;
}

void clearances_set_bores(const clearances *c, const bore_uniforms *uniforms, const ffl_chunk *chunk,
                          const double eye[3])
{
    float ends[CHUNK_BORES][2][4];
    double spans[CHUNK_BORES];
    int count = 0;
    for (const segment *s = c->bores; s < c->bores + c->bore_count; s++) {
        if (!may_meet(s, chunk, s->bore_radius, s->bore_radius + s->bore_wall))
            continue;
        /* With too many, the farthest gives way. */
        double span = hypot(s->ends[0][0] - eye[0], s->ends[0][2] - eye[2]);
        int slot = count < CHUNK_BORES ? count : 0;
        for (int i = 1; count == CHUNK_BORES && i < count; i++)
            slot = spans[i] > spans[slot] ? i : slot;
        if (slot < count && span > spans[slot])
            continue;
        count += slot == count;
        spans[slot] = span;
        for (int k = 0; k < 6; k++)
            ends[slot][k / 3][k % 3] = (float)(s->ends[k / 3][k % 3] - eye[k % 3]);
        ends[slot][0][3] = (float)s->bore_radius;
        ends[slot][1][3] = (float)s->bore_wall;
    }
    glUniform1i(uniforms->count, count);
    if (count > 0)
        glUniform4fv(uniforms->ends, 2 * count, ends[0][0]);
}

void clearances_set_bed(const clearances *c, GLint uniform, double x, double z, const double eye[3])
{
    float bed[2][4] = {{0}, {0}};
    double least = INFINITY;
    for (const segment *s = c->beds; s < c->beds + c->bed_count; s++) {
        const double *a = s->ends[0], *b = s->ends[1];
        double span = hypot((a[0] + b[0]) / 2 - x, (a[2] + b[2]) / 2 - z);
        if (span >= least)
            continue;
        least = span;
        double length = hypot(b[0] - a[0], b[2] - a[2]);
        const float nearest[2][4] = {
            {(float)(a[0] - eye[0]), (float)(a[1] - eye[1]), (float)(a[2] - eye[2])},
            {(float)((a[2] - b[2]) / length), (float)((b[0] - a[0]) / length), (float)s->half_width}};
        memcpy(bed, nearest, sizeof bed);
    }
    glUniform4fv(uniform, 2, bed[0]);
}
