#include "scenery/prop_models.h"

#include <cglm/struct.h>

typedef struct builder {
    prop_vertex *vertices;
    int count;
    uint32_t dice;
} builder;

static const vec3s UP = {{0, 1, 0}};

static float roll(builder *b, float low, float high)
{
    b->dice = b->dice * 1664525u + 1013904223u;
    return low + (high - low) * (float)(b->dice >> 8) / 16777216;
}

static vec3s outward(float angle, float rise)
{
    return (vec3s){{cosf(angle) * cosf(rise), sinf(rise), sinf(angle) * cosf(rise)}};
}

static vec3s any_direction(builder *b)
{
    float angle = roll(b, 0, 2 * GLM_PIf);
    return outward(angle, asinf(roll(b, -1, 1)));
}

static vec3s moved(vec3s from, vec3s direction, float distance)
{
    return glms_vec3_add(from, glms_vec3_scale(direction, distance));
}

static prop_vertex vertex(vec3s position, vec3s normal, float u, float v, int pattern, float openness)
{
    normal = glms_vec3_normalize(normal);
    return (prop_vertex){{position.x, position.y, position.z},
                         {normal.x, normal.y, normal.z},
                         {u, v},
                         (float)pattern,
                         glm_clamp_zo(openness)};
}

/* The corners go round the quad's first row, then its second. */
static void add_quad(builder *b, const prop_vertex corners[4])
{
    static const int order[] = {0, 1, 2, 2, 1, 3};
    for (int i = 0; i < 6 && b->count + 6 - i <= MAX_MODEL_VERTICES; i++)
        b->vertices[b->count++] = corners[order[i]];
}

static void add_limb(builder *b, vec3s from, vec3s to, float from_radius, float to_radius, int sides)
{
    vec3s along = glms_vec3_normalize(glms_vec3_sub(to, from));
    vec3s across = glms_vec3_crossn(along, (vec3s){{0.6f, 0, 0.8f}}),
          third = glms_vec3_cross(along, across);
    for (int side = 0; side < sides; side++) {
        prop_vertex corners[4];
        for (int c = 0; c < 4; c++) {
            float share = (float)(side + c % 2) / (float)sides, angle = share * 2 * GLM_PIf;
            vec3s normal = moved(glms_vec3_scale(across, cosf(angle)), third, sinf(angle));
            vec3s at = c < 2 ? moved(from, normal, from_radius) : moved(to, normal, to_radius);
            corners[c] = vertex(at, normal, share, at.y * 1.5f, PATTERN_SOIL, 0.8f - at.y * 0.6f);
        }
        add_quad(b, corners);
    }
}

/* Sprays of leaves over a ball. Their normals lean outwards from the ball and from the whole crown, so
 * that light falls on the tree's shape and not on each card. */
static void add_lobe(builder *b, vec3s centre, float radius, vec3s crown, float crown_radius,
                     int sprays)
{
    for (int i = 0; i < sprays; i++) {
        vec3s out = any_direction(b), middle = moved(centre, out, radius * roll(b, 0.45f, 0.9f));
        vec3s facing = glms_vec3_normalize(moved(moved(out, any_direction(b), 0.9f), UP, 0.3f));
        vec3s across = glms_vec3_crossn(facing, any_direction(b)),
              along = glms_vec3_cross(facing, across);
        float half = radius * roll(b, 0.5f, 0.72f);
        prop_vertex corners[4];
        for (int c = 0; c < 4; c++) {
            vec3s at = moved(moved(middle, across, c % 2 ? half : -half), along, c < 2 ? -half : half);
            vec3s from_crown = glms_vec3_divs(glms_vec3_sub(at, crown), crown_radius);
            vec3s normal =
                moved(moved(from_crown, glms_vec3_sub(at, centre), 0.8f / radius), facing, 0.45f);
            corners[c] = vertex(at, normal, (float)(c % 2), c < 2 ? 0 : 1, PATTERN_LEAVES,
                                0.65f * glms_vec3_norm(from_crown) + 0.35f * from_crown.y + 0.12f);
        }
        add_quad(b, corners);
    }
}

static void build_broadleaf(builder *b, int variant)
{
    enum { LOBES = 19, SPRAYS = 15, TRUNK_PARTS = 4 };
    const vec3s crown = {{0, 0.58f, 0}};
    float width = variant ? 0.23f : 0.31f;
    vec3s joints[TRUNK_PARTS + 1] = {{{0, -0.08f, 0}}};
    for (int i = 1; i <= TRUNK_PARTS; i++) {
        joints[i] = moved(glms_vec3_scale(UP, 0.03f + 0.14f * (float)i), outward((float)i * 2.1f, 0),
                          0.006f * (float)i);
        add_limb(b, joints[i - 1], joints[i], 0.027f - 0.005f * (float)i, 0.022f - 0.005f * (float)i,
                 6);
    }
    for (int i = 0; i < LOBES; i++) {
        float rise = 1 - 1.85f * (float)i / (LOBES - 1), reach = roll(b, 0.65f, 1.1f);
        vec3s out = outward((float)i * 2.4f, asinf(rise));
        vec3s centre = {
            {out.x * width * reach, crown.y + out.y * 0.28f * reach, out.z * width * reach}};
        add_limb(b, joints[(int)(2.9f + 1.6f * rise)], centre, 0.007f, 0.002f, 3);
        add_lobe(b, centre, roll(b, 0.09f, 0.14f), crown, 0.4f, SPRAYS);
    }
}

static void build_bush(builder *b, int variant)
{
    enum { LOBES = 7, SPRAYS = 10 };
    for (int i = 0; i < LOBES; i++) {
        vec3s out = outward((float)i * 2.4f, 1.5f - 1.2f * sqrtf((float)i / (LOBES - 1)));
        vec3s centre = glms_vec3_scale(out, roll(b, 0.3f, variant ? 0.6f : 0.45f));
        add_lobe(b, centre, roll(b, 0.24f, 0.32f), (vec3s){{0, 0.15f, 0}}, 0.6f, SPRAYS);
    }
}

/* A bough droops from the trunk and lifts at its tip; its twigs hang to both sides like a roof. */
static void add_bough(builder *b, float height, float angle, float length, float droop)
{
    vec3s out = outward(angle, 0), side = outward(angle + GLM_PI_2f, 0);
    for (int part = 0; part < 4; part++) {
        float hand = part % 2 ? 1 : -1;
        prop_vertex corners[4];
        for (int c = 0; c < 4; c++) {
            float along = ((part < 2 ? 0.0f : 1.0f) + (c < 2 ? 0.0f : 1.0f)) / 2, edge = (float)(c % 2);
            float drop = droop * (along * 1.5f - along * along * 0.6f) + edge * 0.27f;
            vec3s at = moved(moved(glms_vec3_scale(UP, height - length * drop), out, length * along),
                             side, hand * edge * length * 0.36f);
            vec3s normal = moved(moved(out, UP, 0.55f), side, hand * edge * 0.5f);
            corners[c] = vertex(at, normal, 0.5f + hand * edge * 0.5f, along, PATTERN_NEEDLES,
                                along * 0.75f + height * 0.45f - 0.08f);
        }
        add_quad(b, corners);
    }
}

static void build_conifer(builder *b, int variant)
{
    enum { BOUGHS = 78, SNAGS = 8 };
    float lowest = variant ? 0.34f : 0.22f, width = variant ? 0.19f : 0.235f;
    add_limb(b, (vec3s){{0, -0.08f, 0}}, (vec3s){{0, 0.99f, 0}}, 0.015f, 0.002f, 7);
    /* The lowest boughs have died in the shade. */
    for (int i = 0; i < SNAGS; i++) {
        const vec3s from = glms_vec3_scale(UP, lowest * (0.5f + 0.5f * (float)i / SNAGS));
        const vec3s out = outward((float)i * 2.4f, roll(b, -0.3f, 0.1f));
        add_limb(b, from, moved(from, out, roll(b, 0.04f, 0.1f)), 0.002f, 0.0006f, 2);
    }
    for (int i = 0; i < BOUGHS; i++) {
        float share = powf((float)i / (BOUGHS - 1), 0.88f);
        float length = (0.028f + width * powf(1 - share, 0.9f)) * roll(b, 0.72f, 1.12f);
        float angle = (float)i * 2.4f + roll(b, -0.4f, 0.4f);
        add_bough(b, lowest + (0.99f - lowest) * share, angle, length,
                  roll(b, 0.35f, 0.7f) - 0.5f * share * share);
    }
}

/* Fronds rise from one crown, and arch over. */
static void build_fern(builder *b, int variant)
{
    enum { FRONDS = 9, PARTS = 3 };
    for (int i = 0; i < FRONDS; i++) {
        const float angle = (float)i * 2.4f, length = roll(b, 0.75f, 1.05f);
        const vec3s side = outward(angle + GLM_PI_2f, roll(b, -0.3f, 0.3f));
        float rise = (variant ? 0.7f : 0.85f) + 0.65f * (float)i / FRONDS;
        vec3s stem[2] = {{{0, -0.04f, 0}}};
        for (int part = 0; part < PARTS; part++, stem[0] = stem[1], rise -= 0.66f) {
            stem[1] = moved(stem[0], outward(angle, rise), length / PARTS);
            prop_vertex corners[4];
            for (int c = 0; c < 4; c++) {
                const int joint = part + c / 2;
                const float along = (float)joint / PARTS;
                corners[c] = vertex(moved(stem[c / 2], side, (c % 2 ? 0.17f : -0.17f) * length),
                                    outward(angle, 1.9f - 0.9f * along), (float)(c % 2), along,
                                    PATTERN_FROND, 0.25f + along);
            }
            add_quad(b, corners);
        }
    }
}

enum { FACES = 22 };

/* A block that broke along these planes, and whose edges have since worn round. */
typedef struct block {
    vec3s faces[FACES]; /* each plane's normal, over its distance from the middle */
    vec3s middle, radii;
} block;

/* The surface is where a high norm of the distances to all the faces is 1. */
static prop_vertex on_block(const block *k, vec3s out)
{
    const float sharpness = 16;
    out = glms_vec3_normalize(out);
    float sum = powf(0.85f, sharpness);
    vec3s normal = glms_vec3_scale(out, sum);
    for (int i = 0; i < FACES; i++) {
        const float weight = powf(fmaxf(glms_vec3_dot(out, k->faces[i]), 0), sharpness - 1);
        sum += weight * glms_vec3_dot(out, k->faces[i]);
        normal = moved(normal, k->faces[i], weight);
    }
    const vec3s at = moved(k->middle, glms_vec3_mul(out, k->radii), powf(sum, -1 / sharpness));
    return vertex(at, glms_vec3_div(normal, k->radii), 0, 0, PATTERN_ROCK, 0.45f + at.y * 3);
}

/* Each triangle wears the pattern as seen along the axis that it faces most. */
static void add_facet(builder *b, prop_vertex first, prop_vertex second, prop_vertex third)
{
    const prop_vertex corners[] = {first, second, third};
    const float *n = first.normal;
    const int axis = fabsf(n[1]) > 0.6f ? 1 : fabsf(n[0]) > fabsf(n[2]) ? 0 : 2;
    for (int c = 0; c < 3 && b->count + 3 - c <= MAX_MODEL_VERTICES; c++) {
        prop_vertex *v = &b->vertices[b->count++];
        *v = corners[c];
        v->uv[0] = 0.5f * v->position[axis == 0 ? 2 : 0];
        v->uv[1] = 0.5f * v->position[axis == 1 ? 2 : 1];
    }
}

/* An octahedron with `cuts` edges to each of its own, pushed out to the block. */
static void add_block(builder *b, vec3s middle, vec3s radii, int cuts)
{
    block k = {.middle = middle, .radii = radii};
    for (int i = 0; i < FACES; i++) {
        const vec3s even = outward((float)i * 2.4f, asinf(1 - (2 * (float)i + 1) / FACES));
        const vec3s facing = glms_vec3_normalize(moved(even, any_direction(b), 0.35f));
        k.faces[i] = glms_vec3_divs(facing, roll(b, 0.72f, 1.08f));
    }
    for (int octant = 0; octant < 8; octant++) {
        const vec3s signs = {{octant & 1 ? -1 : 1, octant & 2 ? -1 : 1, octant & 4 ? -1 : 1}};
        for (int i = 0; i < cuts; i++)
            for (int j = 0; i + j < cuts; j++) {
                prop_vertex corners[4];
                for (int c = 0; c < 4; c++) {
                    const int x = i + c % 2, z = j + c / 2;
                    const vec3s out = {{(float)x, (float)(cuts - x - z), (float)z}};
                    corners[c] = on_block(&k, glms_vec3_mul(out, signs));
                }
                add_facet(b, corners[0], corners[1], corners[2]);
                if (i + j + 1 < cuts)
                    add_facet(b, corners[3], corners[2], corners[1]);
            }
    }
}

/* Partly sunk, and with pieces that have split off. */
static void build_rock(builder *b, int variant)
{
    add_block(b, (vec3s){{0, 0.08f, 0}}, (vec3s){{0.54f, variant ? 0.32f : 0.42f, 0.41f}}, 6);
    for (int i = 0; i <= variant; i++) {
        const float size = roll(b, 0.13f, 0.2f);
        add_block(b, glms_vec3_scale(outward(1.3f + 3.6f * (float)i, 0), 0.4f),
                  (vec3s){{size, 0.9f * size, 0.8f * size}}, 2);
    }
}

static void build_stone(builder *b, int variant)
{
    add_block(b, (vec3s){{0, 0.1f, 0}}, (vec3s){{0.56f, variant ? 0.3f : 0.4f, 0.43f}}, 3);
}

int prop_model_build(int model, prop_vertex vertices[MAX_MODEL_VERTICES])
{
    static void (*const builders[])(builder *, int) = {[FFL_PROP_BROADLEAF] = build_broadleaf,
                                                       [FFL_PROP_CONIFER] = build_conifer,
                                                       [FFL_PROP_BUSH] = build_bush,
                                                       [FFL_PROP_ROCK] = build_rock,
                                                       [MODEL_FERN / MODELS_PER_KIND] = build_fern,
                                                       [MODEL_STONE / MODELS_PER_KIND] = build_stone};
    builder b = {vertices, 0, 7919u * (uint32_t)(model + 1)};
    builders[model / MODELS_PER_KIND](&b, model % MODELS_PER_KIND);
    return b.count;
}
