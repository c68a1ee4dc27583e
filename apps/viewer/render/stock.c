#include "render/stock.h"

#include "failure.h"

#include <stdlib.h>

/* Bogies are drawn this near, and a shadow map coarser than this gets no train. */
static const double BOGIE_METRES = 500, LAST_SHADOW_TEXEL = 2.5, LAST_BOGIE_TEXEL = 0.1;
static const double HALF_EXTENT = VEHICLE_LENGTH / 2 + 2;
static const float LEVER_SWING = 0.9f;

/* As in shaders/stock.glsl. */
typedef enum role { ROLE_TRAILING, ROLE_LEADING, ROLE_AROUND_CAMERA } role;

bool stock_create(stock *s, shader_kit *kit)
{
    *s = (stock){.program = gl_program(kit, "stock", ""),
                 .caster = gl_program(kit, "stock", "#define CASTER\n")};
    for (int m = 0; m < STOCK_MODELS; m++)
        s->first_vertex[m + 1] = s->first_vertex[m] + stock_model_build((stock_model)m, NULL);
    size_t bytes = s->first_vertex[STOCK_MODELS] * sizeof(stock_vertex);
    stock_vertex *vertices = malloc(bytes);
    if (!vertices)
        return FAIL(kit->error, "out of memory");
    for (int m = 0; m < STOCK_MODELS; m++)
        stock_model_build((stock_model)m, vertices + s->first_vertex[m]);
    glGenVertexArrays(1, &s->vertex_array);
    glBindVertexArray(s->vertex_array);
    glGenBuffers(1, &s->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, s->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, vertices, GL_STATIC_DRAW);
    gl_float_attribute(0, 3, sizeof *vertices, offsetof(stock_vertex, position), false);
    gl_float_attribute(1, 4, sizeof *vertices, offsetof(stock_vertex, normal), false);
    free(vertices);
    return !kit->failed;
}

void stock_destroy(stock *s)
{
    glDeleteProgram(s->program);
    glDeleteProgram(s->caster);
    glDeleteVertexArrays(1, &s->vertex_array);
    glDeleteBuffers(1, &s->buffer);
}

static double right_of(const ffl_pose *pose, int k)
{
    return pose->forward[(k + 1) % 3] * pose->up[(k + 2) % 3] -
           pose->forward[(k + 2) % 3] * pose->up[(k + 1) % 3];
}

void pose_point(const ffl_pose *pose, const double local[3], double world[3])
{
    for (int k = 0; k < 3; k++)
        world[k] = pose->position[k] + pose->forward[k] * local[0] + pose->up[k] * local[1] +
                   right_of(pose, k) * local[2];
}

void pose_matrix(const ffl_pose *pose, const double eye[3], mat4 matrix)
{
    glm_mat4_identity(matrix);
    for (int k = 0; k < 3; k++) {
        matrix[0][k] = (float)pose->forward[k];
        matrix[1][k] = (float)pose->up[k];
        matrix[2][k] = (float)right_of(pose, k);
        matrix[3][k] = (float)(pose->position[k] - eye[k]);
    }
}

static ffl_pose body_pose(const shown_train *train, int index)
{
    ffl_pose pose = train->state->vehicles[index].body;
    for (int k = 0; k < 3 && index == TRAIN_VEHICLES - 1; k++)
        pose.forward[k] = -pose.forward[k];
    return pose;
}

static int leader(const shown_train *train)
{
    return train->backing ? TRAIN_VEHICLES - 1 : 0;
}

ffl_pose leading_pose(const shown_train *train)
{
    return body_pose(train, leader(train));
}

typedef struct painter {
    const stock *stock;
    GLint placement, enclosure, role;
} painter;

static void draw_model(const painter *with, stock_model model, mat4 placement)
{
    const size_t *first = &with->stock->first_vertex[model];
    glUniformMatrix4fv(with->placement, 1, GL_FALSE, placement[0]);
    glDrawArrays(GL_TRIANGLES, (GLint)first[0], (GLsizei)(first[1] - first[0]));
}

static void draw_bogie(const painter *with, const ffl_pose *pose, double travelled, const pass *p)
{
    mat4 bogie, axle;
    pose_matrix(pose, p->eye, bogie);
    draw_model(with, STOCK_BOGIE, bogie);
    for (int way = -1; way <= 1; way += 2) {
        glm_translate_to(bogie, (vec3){(float)way * WHEELBASE / 2, WHEEL_RADIUS, 0}, axle);
        glm_rotate_z(axle, (float)(way - fmod(travelled / WHEEL_RADIUS, 2 * GLM_PI)), axle);
        draw_model(with, STOCK_AXLE, axle);
    }
}

static void draw_cab(const painter *with, mat4 body, const ffl_train_state *state)
{
    draw_model(with, STOCK_CAB, body);
    for (int i = 0; i < 2; i++) {
        mat4 lever;
        glm_translate_to(body, (vec3){LEVER_PIVOTS[i][0], LEVER_PIVOTS[i][1], LEVER_PIVOTS[i][2]},
                         lever);
        glm_rotate_z(lever, LEVER_SWING * (float)(i ? state->brake - 0.5 : 0.5 - state->throttle),
                     lever);
        draw_model(with, STOCK_LEVER, lever);
    }
}

static void draw_vehicle(const painter *with, const shown_train *train, int index, const pass *p)
{
    const ffl_pose pose = body_pose(train, index);
    double low[3], high[3];
    for (int k = 0; k < 3; k++)
        low[k] = pose.position[k] - HALF_EXTENT, high[k] = pose.position[k] + HALF_EXTENT;
    if (!pass_sees(p, low, high))
        return;
    bool last = index == TRAIN_VEHICLES - 1, leads = index == leader(train);
    float front = (float)train->enclosure[index + last], back = (float)train->enclosure[index + !last];
    mat4 body;
    pose_matrix(&pose, p->eye, body);
    glUniform2f(with->enclosure, back, front);
    glUniform1i(with->role, !leads            ? ROLE_TRAILING
                            : train->from_cab ? ROLE_AROUND_CAMERA
                                              : ROLE_LEADING);
    if (leads && train->from_cab)
        draw_cab(with, body, train->state);
    draw_model(with, index == 0 || last ? STOCK_LOCOMOTIVE : STOCK_CARRIAGE, body);
    if (pass_distance(p, low, high) > BOGIE_METRES || p->texel_metres > LAST_BOGIE_TEXEL)
        return;
    for (int b = 0; b < 2; b++) {
        float here = (float)train->enclosure[index + b];
        glUniform2f(with->enclosure, here, here);
        draw_bogie(with, &train->state->vehicles[index].bogies[b], train->state->travelled, p);
    }
}

void stock_draw(const stock *s, const shown_train *train, const pass *p)
{
    if (!train->state || p->texel_metres > LAST_SHADOW_TEXEL)
        return;
    GLuint program = p->uniforms.casting != 0 ? s->caster : s->program;
    painter with = {s, glGetUniformLocation(program, "placement"),
                    glGetUniformLocation(program, "enclosure"), glGetUniformLocation(program, "role")};
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "dials"), (float)fabs(train->state->speed),
                (float)train->cruise, (float)train->state->throttle, (float)train->state->brake);
    glUniform2f(glGetUniformLocation(program, "route"),
                (float)fmin(train->state->to_station[train->backing], 1e6),
                (float)(train->backing ? -train->state->grade : train->state->grade));
    glDisable(GL_CULL_FACE);
    glBindVertexArray(s->vertex_array);
    for (int i = 0; i < TRAIN_VEHICLES; i++)
        draw_vehicle(&with, train, i, p);
}
