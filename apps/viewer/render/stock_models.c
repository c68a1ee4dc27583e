#include "render/stock_models.h"

#include <cglm/cglm.h>

const double DRIVER_EYE[3] = {7.72, 3.04, 0};
const float LEVER_PIVOTS[2][3] = {{8.56f, 2.50f, 0.40f}, {8.56f, 2.50f, -0.40f}};

/* The body stops short of its coupling, to leave room for the gangway. */
static const float BODY_END = 10.68f, HALF_WIDTH = 1.48f, ROOF = 3.95f, BELLY = 0.3f;
static const float NOSE_START = 5, NOSE_TIP = 11, TIP_HEIGHT = 1.3f;

enum { BODY_SIDES = 56, NOSE_RINGS = 36, ROUND_SIDES = 20 };

typedef struct builder {
    stock_vertex *vertices;
    size_t count;
    stock_part part;
} builder;

/* A point of a surface, with u and v from 0 to 1. It faces the side from which v lies a quarter turn
 * counter-clockwise of u. */
typedef void surface(const float *shape, float u, float v, vec3 point);

static void add_quad(builder *b, stock_vertex corners[4])
{
    static const int order[] = {0, 1, 2, 2, 1, 3};
    for (int i = 0; i < 6; i++, b->count++) {
        corners[order[i]].part = (float)b->part;
        if (b->vertices)
            b->vertices[b->count] = corners[order[i]];
    }
}

static stock_vertex vertex_of(surface *at, const float *shape, float u, float v)
{
    const float step = 0.004f;
    /* A pole has no normal of its own, so it takes that of the ring beside it. */
    float inner = glm_clamp(u, 2 * step, 1 - 2 * step);
    stock_vertex vertex = {0};
    vec3 ends[4];
    at(shape, u, v, vertex.position);
    at(shape, inner + step, v, ends[0]);
    at(shape, inner - step, v, ends[1]);
    at(shape, inner, v + step, ends[2]);
    at(shape, inner, v - step, ends[3]);
    glm_vec3_sub(ends[0], ends[1], ends[0]);
    glm_vec3_sub(ends[2], ends[3], ends[2]);
    glm_vec3_normalize(ends[0]);
    glm_vec3_normalize(ends[2]);
    glm_vec3_crossn(ends[0], ends[2], vertex.normal);
    return vertex;
}

static void add_surface(builder *b, surface *at, const float *shape, int rings, int sides)
{
    for (int i = 0; i < rings * sides; i++) {
        stock_vertex corners[4] = {0};
        for (int c = 0; c < 4 && b->vertices; c++) {
            int ring = i / sides + c % 2, side = i % sides + c / 2;
            corners[c] = vertex_of(at, shape, (float)ring / (float)rings, (float)side / (float)sides);
        }
        add_quad(b, corners);
    }
}

static float signed_power(float x, float power)
{
    return copysignf(powf(fabsf(x), power), x);
}

/* ---- Plain solids */

/* shape: the middle, the half sizes, and a power that is 1 for an ellipsoid and near 0 for a box. */
static void rounded_box(const float *shape, float u, float v, vec3 point)
{
    float ring = signed_power(sinf(u * GLM_PIf), shape[6]), turn = v * 2 * GLM_PIf;
    point[0] = shape[0] + shape[3] * signed_power(cosf(u * GLM_PIf), shape[6]);
    point[1] = shape[1] + shape[4] * ring * signed_power(cosf(turn), shape[6]);
    point[2] = shape[2] + shape[5] * ring * signed_power(sinf(turn), shape[6]);
}

static void add_pod(builder *b, stock_part part, vec3 middle, vec3 half, float roundness)
{
    b->part = part;
    add_surface(b, rounded_box,
                (float[]){middle[0], middle[1], middle[2], half[0], half[1], half[2], roundness}, 12,
                16);
}

/* shape: a corner, and the two edges from it. */
static void plane(const float *shape, float u, float v, vec3 point)
{
    for (int k = 0; k < 3; k++)
        point[k] = shape[k] + u * shape[3 + k] + v * shape[6 + k];
}

static void add_box(builder *b, stock_part part, vec3 middle, vec3 half)
{
    b->part = part;
    for (int face = 0; face < 6; face++) {
        int axis = face / 2, u = (axis + 1 + face % 2) % 3, v = (axis + 2 - face % 2) % 3;
        float shape[9] = {0};
        glm_vec3_sub(middle, half, shape);
        shape[axis] += face % 2 ? 0 : 2 * half[axis];
        shape[3 + u] = 2 * half[u];
        shape[6 + v] = 2 * half[v];
        add_surface(b, plane, shape, 1, 1);
    }
}

/* shape: a point of the axis, which axis it is, then the place along it and the radius at each end. */
static void cone(const float *shape, float u, float v, vec3 point)
{
    int axis = (int)shape[3];
    float radius = glm_lerp(shape[5], shape[7], u);
    point[axis] = shape[axis] + glm_lerp(shape[4], shape[6], u);
    point[(axis + 1) % 3] = shape[(axis + 1) % 3] + radius * sinf(v * 2 * GLM_PIf);
    point[(axis + 2) % 3] = shape[(axis + 2) % 3] + radius * cosf(v * 2 * GLM_PIf);
}

/* Turns an outline, of places along the axis and radii, on a lathe. */
static void add_turned(builder *b, stock_part part, vec3 at, int axis, const float (*outline)[2],
                       int count)
{
    b->part = part;
    for (const float(*p)[2] = outline; p + 1 < outline + count; p++)
        add_surface(b, cone,
                    (float[]){at[0], at[1], at[2], (float)axis, p[0][0], p[0][1], p[1][0], p[1][1]}, 1,
                    ROUND_SIDES);
}

static void add_rod(builder *b, stock_part part, vec3 middle, int axis, float half_length, float radius)
{
    const float outline[][2] = {
        {-half_length, 0}, {-half_length, radius}, {half_length, radius}, {half_length, 0}};
    add_turned(b, part, middle, axis, outline, 4);
}

/* ---- Bodies */

/* The cross-section `t` of the way along the nose: two halves of superellipses, which meet at the
 * waist. The roof sweeps down and the chin up until they close at the tip. */
static void section(float t, float v, float scale, vec3 point)
{
    float top = TIP_HEIGHT + (ROOF - TIP_HEIGHT) * powf(1 - powf(t, 2.2f), 0.75f);
    float bottom = glm_lerp(TIP_HEIGHT, BELLY, sqrtf(1 - powf(t, 16)));
    float width = HALF_WIDTH * powf(1 - powf(t, 3.8f), 0.45f), waist = glm_lerp(bottom, top, 0.36f);
    float up = cosf(v * 2 * GLM_PIf), right = -sinf(v * 2 * GLM_PIf);
    float squareness = up > 0 ? glm_lerp(4.2f, 2.9f, t) : glm_lerp(5, 3.4f, t);
    float reach =
        scale * powf(powf(fabsf(up), squareness) + powf(fabsf(right), squareness), -1 / squareness);
    point[1] = waist + up * reach * (up > 0 ? top - waist : waist - bottom);
    point[2] = right * reach * width;
}

static void nose(const float *shape, float u, float v, vec3 point)
{
    (void)shape;
    /* Rings crowd toward the tip, where the shape changes fastest. */
    float t = 1 - (1 - u) * (1 - u);
    section(t, v, 1, point);
    point[0] = glm_lerp(NOSE_START, NOSE_TIP, t);
}

/* shape: the place and the scale of the section at each end. */
static void tube(const float *shape, float u, float v, vec3 point)
{
    section(0, v, glm_lerp(shape[1], shape[3], u), point);
    point[0] = glm_lerp(shape[0], shape[2], u);
}

/* The end wall, and half of a pleated gangway. `way` is 1 for the front and -1 for the back. */
static void add_gangway(builder *b, float way)
{
    const float pleats[][2] = {{0, 1},         {0.03f, 0.97f}, {0.03f, 0.86f},
                               {0.11f, 0.92f}, {0.18f, 0.86f}, {0.26f, 0.92f},
                               {0.33f, 0.86f}, {0.55f, 0.8f},  {0.55f, 0}};
    b->part = PART_RUBBER;
    for (int i = 0; i < 8; i++) {
        const float *from = pleats[way > 0 ? i : i + 1], *to = pleats[way > 0 ? i + 1 : i];
        add_surface(b, tube,
                    (float[]){way * (BODY_END + from[0]), from[1], way * (BODY_END + to[0]), to[1]}, 1,
                    BODY_SIDES / 2);
    }
}

/* What shows through the arches that the shader cuts over the bogies. */
static void add_wheel_wells(builder *b)
{
    for (int way = -1; way <= 1; way += 2)
        add_box(b, PART_FRAME, (vec3){(float)way * 7.4f, 1.1f, 0}, (vec3){2.1f, 0.06f, 1.18f});
    add_box(b, PART_FRAME, (vec3){0, 0.75f, 0}, (vec3){5.4f, 0.35f, 1.2f});
}

static void add_locomotive(builder *b)
{
    b->part = PART_LOCOMOTIVE;
    add_surface(b, nose, NULL, NOSE_RINGS, BODY_SIDES);
    add_surface(b, tube, (float[]){-BODY_END, 1, NOSE_START, 1}, 1, BODY_SIDES);
    add_gangway(b, -1);
    add_wheel_wells(b);
    add_pod(b, PART_ROOF_GEAR, (vec3){-5.6f, 3.88f, 0}, (vec3){4.2f, 0.26f, 0.88f}, 0.3f);
    add_pod(b, PART_ROOF_GEAR, (vec3){2.4f, 3.88f, 0}, (vec3){2.3f, 0.2f, 0.7f}, 0.5f);
    for (int i = 0; i < 3; i++) {
        const float ring[][2] = {{0, 0.6f}, {0.09f, 0.58f}, {0.09f, 0.52f}, {0.04f, 0.52f}};
        vec3 fan = {-8.2f + 1.6f * (float)i, 4.12f, 0};
        add_turned(b, PART_STEEL, fan, 1, ring, 4);
        add_rod(b, PART_FRAME, fan, 1, 0.045f, 0.52f);
        add_rod(b, PART_STEEL, fan, 1, 0.08f, 0.12f);
    }
    for (int side = -1; side <= 1; side += 2) {
        add_rod(b, PART_FRAME, (vec3){-2.6f, 4.16f, 0.35f * (float)side}, 1, 0.12f, 0.17f);
        add_pod(b, PART_FRAME, (vec3){9.75f, 0.3f, 0.72f * (float)side}, (vec3){0.1f, 0.22f, 0.14f},
                0.4f);
    }
}

static void add_carriage(builder *b)
{
    b->part = PART_CARRIAGE;
    add_surface(b, tube, (float[]){-BODY_END, 1, BODY_END, 1}, 1, BODY_SIDES);
    add_wheel_wells(b);
    for (int way = -1; way <= 1; way += 2) {
        add_gangway(b, (float)way);
        add_pod(b, PART_ROOF_GEAR, (vec3){(float)way * 7, 3.9f, 0}, (vec3){1.9f, 0.22f, 0.75f}, 0.4f);
    }
}

/* ---- Running gear */

static void add_bogie(builder *b)
{
    add_box(b, PART_FRAME, (vec3){0, 0.58f, 0}, (vec3){0.35f, 0.14f, 1});
    for (int side = -1; side <= 1; side += 2) {
        float z = 1.02f * (float)side;
        add_pod(b, PART_FRAME, (vec3){0, 0.47f, z}, (vec3){0.8f, 0.13f, 0.1f}, 0.35f);
        add_pod(b, PART_RUBBER, (vec3){0, 0.8f, z}, (vec3){0.34f, 0.22f, 0.27f}, 0.7f);
        add_rod(b, PART_SPRING, (vec3){0.25f, 0.66f, 1.3f * (float)side}, 0, 0.3f, 0.055f);
        add_rod(b, PART_STEEL, (vec3){-0.15f, 0.66f, 1.3f * (float)side}, 0, 0.4f, 0.028f);
        for (int way = -1; way <= 1; way += 2) {
            float x = (float)way * WHEELBASE / 2;
            add_pod(b, PART_FRAME, (vec3){x * 0.82f, 0.9f, z}, (vec3){0.52f, 0.07f, 0.1f}, 0.35f);
            add_box(b, PART_FRAME, (vec3){x * 0.5f, 0.68f, z}, (vec3){0.11f, 0.2f, 0.08f});
            add_pod(b, PART_FRAME, (vec3){x, WHEEL_RADIUS, z}, (vec3){0.15f, 0.14f, 0.13f}, 0.5f);
            add_rod(b, PART_SPRING, (vec3){x, WHEEL_RADIUS, z * 1.12f}, 2, 0.025f, 0.085f);
            for (int coil = 0; coil < 4; coil++)
                add_rod(b, PART_STEEL, (vec3){x, 0.63f + 0.06f * (float)coil, z}, 1, 0.016f, 0.1f);
        }
    }
}

static void add_axle(builder *b)
{
    const float r = WHEEL_RADIUS;
    const float half[][2] = {{0.68f, 0.08f},     {0.68f, r + 0.03f}, {0.71f, r + 0.03f},
                             {0.72f, r},         {0.82f, r},         {0.82f, r - 0.06f},
                             {0.77f, r - 0.09f}, {0.78f, 0.16f},     {0.9f, 0.1f}};
    enum { POINTS = sizeof half / sizeof *half };
    float outline[2 * POINTS][2];
    for (int i = 0; i < POINTS; i++) {
        outline[POINTS + i][0] = half[i][0];
        outline[POINTS - 1 - i][0] = -half[i][0];
        outline[POINTS + i][1] = outline[POINTS - 1 - i][1] = half[i][1];
    }
    add_turned(b, PART_WHEEL, (vec3){0, 0, 0}, 2, (const float(*)[2])outline, 2 * POINTS);
}

/* ---- The cab */

/* The desk wraps round the driver. shape: the reach from the eye and the height, at each edge of a
 * band. */
static void desk_band(const float *shape, float u, float v, vec3 point)
{
    float across = 2 * v - 1;
    point[0] = (float)DRIVER_EYE[0] + glm_lerp(shape[0], shape[2], u) - 0.3f * across * across;
    point[1] = glm_lerp(shape[1], shape[3], u) - 0.07f * powf(fabsf(across), 3);
    point[2] = -1.05f * across;
}

static void add_cab(builder *b)
{
    /* From the driver's knees, over the table, up the panel, and round its hood to the windscreen. */
    const float outline[][2] = {{0.75f, 1.5f},  {0.62f, 2.46f},  {0.64f, 2.5f},  {1.04f, 2.52f},
                                {1.15f, 2.73f}, {1.08f, 2.725f}, {1.07f, 2.74f}, {1.1f, 2.755f},
                                {1.3f, 2.72f},  {1.95f, 2.3f}};
    for (int i = 0; i < 9; i++) {
        b->part = i == 3 ? PART_PANEL : i > 3 ? PART_RUBBER : PART_DESK;
        add_surface(b, desk_band,
                    (float[]){outline[i][0], outline[i][1], outline[i + 1][0], outline[i + 1][1]}, 1,
                    24);
    }
    add_box(b, PART_DESK, (vec3){7.9f, 1.5f, 0}, (vec3){1.7f, 0.03f, 1.25f});
    b->part = PART_DESK;
    add_surface(b, tube, (float[]){6.2f, 0.97f, 6.2f, 0}, 1, BODY_SIDES);
    add_pod(b, PART_KNOB, (vec3){7.35f, 2.45f, 0}, (vec3){0.08f, 0.5f, 0.27f}, 0.6f);
    add_pod(b, PART_KNOB, (vec3){7.62f, 2.05f, 0}, (vec3){0.28f, 0.08f, 0.27f}, 0.6f);
    for (int i = 0; i < 2; i++)
        add_pod(b, PART_RUBBER, (vec3){LEVER_PIVOTS[i][0], LEVER_PIVOTS[i][1], LEVER_PIVOTS[i][2]},
                (vec3){0.11f, 0.028f, 0.035f}, 0.4f);
}

static void add_lever(builder *b)
{
    add_rod(b, PART_STEEL, (vec3){0, 0.05f, 0}, 1, 0.06f, 0.006f);
    add_pod(b, PART_KNOB, (vec3){0, 0.115f, 0}, (vec3){0.017f, 0.016f, 0.04f}, 0.7f);
}

size_t stock_model_build(stock_model model, stock_vertex *vertices)
{
    static void (*const adders[STOCK_MODELS])(builder *) = {add_locomotive, add_carriage, add_bogie,
                                                            add_axle,       add_cab,      add_lever};
    builder b = {.vertices = vertices};
    adders[model](&b);
    return b.count;
}
