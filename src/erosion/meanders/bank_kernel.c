/* Each bank retreats by the curvature upstream of it, less that at the spot (Howard and Knutson 1984).
 */
#include "base/wide.h"
#include "erosion/meanders/banks.h"

/* These are in widths of the river. */
static const float MEMORY = 1.45f; /* how far upstream a bend is felt; meanders are 8 times as long */
static const float RATE = 0.24f;   /* a step's retreat, at a bend whose radius is one width */

/* Wide rivers are moved as if they were no wider than a cell, to keep their links short. */
FFL_INLINE vf gauge_at(const ffl_banks *b, int i)
{
    return vf_min(vf_load(b->width + i), vf_all(1));
}

FFL_INLINE vf length_of(vf x, vf z)
{
    return vf_sqrt(x * x + z * z);
}

FFL_INLINE void measure_bends(const ffl_banks *b, int i)
{
    const vf x = vf_load(b->x + i), z = vf_load(b->z + i), width = gauge_at(b, i);
    const vf ax = vf_load(b->x + i - 1), az = vf_load(b->z + i - 1);
    const vf bx = vf_load(b->x + i + 1), bz = vf_load(b->z + i + 1);
    const vf behind = length_of(x - ax, z - az), ahead = length_of(bx - x, bz - z);
    const vf chord = length_of(bx - ax, bz - az) + 1e-6f;
    const vf turn = (x - ax) * (bz - z) - (z - az) * (bx - x);
    vf_store(b->bend + i, vf_clamp(2.0f * width * turn / (behind * ahead * chord + 1e-9f), -1, 1));
    vf_store(b->memory + i, behind / (MEMORY * width + 0.5f * behind));
    vf_store(b->across_x + i, bz - az);
    vf_store(b->across_z + i, ax - bx);
    vf_store(b->chord + i, chord);
}

/* As ffl_ramp, which divides where vf_ramp multiplies. */
FFL_INLINE vf ramp(float from, float to, vf v)
{
    const vf t = vf_clamp((v - from) / (to - from), 0, 1);
    return t * t * (3.0f - 2.0f * t);
}

/* From 1 on the flood plain, through less on terraces, to 0 at a bluff, near still water, or where the
 * ground is too low. */
FFL_INLINE vf softness(const ffl_banks *b, int i, vf x, vf z)
{
    const vi column = vi_truncate(vf_clamp(x, 0, (float)(b->columns - 2)));
    const vi row = vi_truncate(vf_clamp(z, 0, (float)(b->rows - 2))), at = row * b->columns + column;
    const vf u = x - vf_from_int(column), v = z - vf_from_int(row);
    const float *north = b->height, *south = north + b->columns;
    const vf ground = vf_lerp(vf_lerp(vf_gather(north, at), vf_gather(north + 1, at), u),
                              vf_lerp(vf_gather(south, at), vf_gather(south + 1, at), u), v);
    const vf root = vf_sqrt(vf_load(b->width + i) * b->cell),
             usual = 0.02f * b->cell + (0.78f * b->belt) * root;
    const vf bank = ground - vf_load(b->water + i),
             tall = 1.0f + (bank - usual) / (0.02f * b->cell + 1.0f + 0.9f * root);
    const vm is_held = vf_less(vf_gather(b->clearance, at), vf_all(3)) |
                       vf_less(bank, 0.004f * b->cell + 0.18f * root);
    return vf_select(is_held, vf_all(0), 0.55f * ramp(2.8f, 1.5f, tall) + 0.45f * ramp(5, 2.5f, tall));
}

FFL_INLINE void move_points(const ffl_banks *b, int i)
{
    const vf x = vf_load(b->x + i), z = vf_load(b->z + i), bend = vf_load(b->bend + i);
    const vf push = RATE * gauge_at(b, i) * vf_load(b->pace + i) *
                    (2.5f * vf_load(b->felt + i) - bend) / vf_load(b->chord + i);
    const vf east = push * vf_load(b->across_x + i), south = push * vf_load(b->across_z + i);
    /* A river may always straighten, which takes it away from what holds it. */
    const vm straightens = vf_less(push * bend, vf_all(0)) & vf_less(vf_all(0.1f), bend * bend);
    const vi at = vi_truncate(vf_clamp(z + 0.5f, 0, (float)(b->rows - 1))) * b->columns +
                  vi_truncate(vf_clamp(x + 0.5f, 0, (float)(b->columns - 1)));
    const vf share = vf_gather(b->sediment, at) *
                     vf_select(straightens, vf_all(1), softness(b, i, x + east, z + south));
    const ptrdiff_t left = b->count - 1 - i;
    vf_store_some(b->x + i, vf_clamp(x + share * east, 2, (float)(b->columns - 3)), left);
    vf_store_some(b->z + i, vf_clamp(z + share * south, 2, (float)(b->rows - 3)), left);
}

static void erode(const ffl_banks *banks)
{
    const ffl_banks b = *banks;
    for (int i = 1; i < b.count - 1; i += FFL_LANES)
        measure_bends(&b, i);
    float felt = 0, last = 0;
    for (int i = 1; i < b.count - 1; i++) {
        const float bend = b.bend[i];
        b.felt[i] = felt = (1 - b.memory[i]) * felt + 0.5f * b.memory[i] * (bend + last);
        last = bend;
    }
    for (int i = 1; i < b.count - 1; i += FFL_LANES)
        move_points(&b, i);
}

/* To try every pair in vectors is quicker than to skip ahead one point at a time. */
static void find_necks(const ffl_banks *b, float *near)
{
    for (int i = 0; i < b->count; i += FFL_LANES) {
        const vf x = vf_load(b->x + i), z = vf_load(b->z + i), neck = 1.01f * FFL_NECK * gauge_at(b, i);
        vf least = neck * neck;
        for (int j = i + FFL_SHORTEST_LOOP; j < i + FFL_LONGEST_LOOP && j < b->count; j++) {
            const vf east = vf_load(b->x + j) - x, south = vf_load(b->z + j) - z;
            least = vf_min(east * east + south * south, least);
        }
        vf_store(near + i, neck * neck - least);
    }
}

const ffl_bank_kernels FFL_KERNELS(ffl_bank) = {erode, find_necks};
