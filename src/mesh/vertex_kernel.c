#include "mesh/vertex.h"
#include "world/normal.h"

/* A vector of vertices is put in order in `packed`. If the caller's are packed too, and the vector is
 * full, that is the caller's own buffer; otherwise it is a spare one, dealt out by `deal`. */
typedef struct outlet {
    char *at;
    size_t stride;
    float *packed;
} outlet;

FFL_INLINE outlet open_outlet(ffl_attribute attribute, size_t vertex, int floats, int left,
                              float *spare)
{
    char *at = (char *)attribute.data + vertex * attribute.stride;
    bool direct = attribute.stride == floats * sizeof(float) && left >= FFL_LANES;
    return FFL_LITERAL(outlet){at, attribute.stride, direct ? (float *)(void *)at : spare};
}

FFL_INLINE void deal(outlet o, int floats, int left, const float *spare)
{
    if (o.packed != spare)
        return;
    for (int i = 0; i < (left < FFL_LANES ? left : FFL_LANES); i++)
        memcpy(o.at + i * o.stride, spare + i * floats, floats * sizeof(float));
}

FFL_INLINE void in_axes(int axes, direction d, vf out[3])
{
    vf north = 0.0f - d.south;
    out[0] = d.east;
    out[1] = axes == FFL_AXES_UNREAL ? d.south : axes == FFL_AXES_Z_UP ? north : d.up;
    out[2] = axes == FFL_AXES_GLTF ? d.south : axes == FFL_AXES_UNITY ? north : d.up;
}

FFL_INLINE void write_triples(ffl_attribute attribute, int axes, size_t vertex, int left, direction d)
{
    float spare[3 * FFL_LANES];
    vf xyz[3];
    outlet o = open_outlet(attribute, vertex, 3, left, spare);
    in_axes(axes, d, xyz);
    vf_store_triples(o.packed, xyz[0], xyz[1], xyz[2]);
    deal(o, 3, left, spare);
}

FFL_INLINE void store_zipped(float *to, vf a, vf b)
{
    vf first, second;
    vf_zip(a, b, &first, &second);
    vf_store(to, first);
    vf_store(to + FFL_LANES, second);
}

/* The sign makes cross(normal, tangent) point up a normal map in each engine's own convention. */
FFL_INLINE void write_tangents(ffl_attribute attribute, int axes, size_t vertex, int left,
                               vf gradient_x)
{
    float spare[4 * FFL_LANES];
    vf east = 1.0f / vf_sqrt(gradient_x * gradient_x + 1.0f), xyz[3], xz[2], yw[2];
    outlet o = open_outlet(attribute, vertex, 4, left, spare);
    in_axes(axes, FFL_LITERAL(direction){east, gradient_x * east, vf_all(0)}, xyz);
    vf_zip(xyz[0], xyz[2], &xz[0], &xz[1]);
    vf_zip(xyz[1], vf_all(axes == FFL_AXES_UNITY ? -1.0f : 1.0f), &yw[0], &yw[1]);
    store_zipped(o.packed, xz[0], yw[0]);
    store_zipped(o.packed + 2 * FFL_LANES, xz[1], yw[1]);
    deal(o, 4, left, spare);
}

/* The usual case, whole vectors of packed positions and normals, with nothing left to decide in the
 * loops. Returns the number of vertices that it wrote. */
FFL_INLINE int write_packed(const ffl_mesh *mesh, const ffl_vertex_run *run, int axes, float unit)
{
    const int count = run->count / FFL_LANES * FFL_LANES;
    float *positions = (float *)mesh->positions.data + 3 * run->first;
    float *normals = (float *)mesh->normals.data + 3 * run->first;
    const vf south = vf_all(*run->south);
    vf xyz[3];
    for (int i = 0; i < count; i += FFL_LANES) {
        in_axes(axes,
                FFL_LITERAL(direction){vf_load(run->east + i), vf_load(run->height + i) * unit, south},
                xyz);
        vf_store_triples(positions + 3 * i, xyz[0], xyz[1], xyz[2]);
    }
    for (int i = 0; i < count; i += FFL_LANES) {
        in_axes(axes, normal_of(vf_load(run->gradient_x + i), vf_load(run->gradient_z + i)), xyz);
        vf_store_triples(normals + 3 * i, xyz[0], xyz[1], xyz[2]);
    }
    return count;
}

static void write_run(const ffl_mesh *caller_mesh, const ffl_vertex_run *caller_run)
{
    /* Copies, which the compiler can see that no store changes. */
    const ffl_mesh mesh = *caller_mesh;
    const ffl_vertex_run run = *caller_run;
    const float unit = (float)ffl_mesh_unit(caller_mesh);
    const bool is_packed = run.one_row && mesh.positions.data && mesh.normals.data &&
                           mesh.positions.stride == sizeof(float[3]) &&
                           mesh.normals.stride == sizeof(float[3]);
    const int done = !is_packed                     ? 0
                     : mesh.axes == FFL_AXES_GLTF   ? write_packed(&mesh, &run, FFL_AXES_GLTF, unit)
                     : mesh.axes == FFL_AXES_UNITY  ? write_packed(&mesh, &run, FFL_AXES_UNITY, unit)
                     : mesh.axes == FFL_AXES_UNREAL ? write_packed(&mesh, &run, FFL_AXES_UNREAL, unit)
                                                    : write_packed(&mesh, &run, FFL_AXES_Z_UP, unit);
    /* A loop for each attribute is short, so one vector's root and division overlap the next's. */
    for (int i = done; mesh.positions.data && i < run.count; i += FFL_LANES)
        write_triples(
            mesh.positions, mesh.axes, run.first + (size_t)i, run.count - i,
            FFL_LITERAL(direction){vf_load(run.east + i), vf_load(run.height + i) * unit,
                                   run.one_row ? vf_all(*run.south) : vf_load(run.south + i)});
    for (int i = done; mesh.normals.data && i < run.count; i += FFL_LANES)
        write_triples(mesh.normals, mesh.axes, run.first + (size_t)i, run.count - i,
                      normal_of(vf_load(run.gradient_x + i), vf_load(run.gradient_z + i)));
    for (int i = 0; mesh.tangents.data && i < run.count; i += FFL_LANES)
        write_tangents(mesh.tangents, mesh.axes, run.first + (size_t)i, run.count - i,
                       vf_load(run.gradient_x + i));
    for (int i = 0; mesh.uvs.data && i < run.count; i += FFL_LANES) {
        float spare[2 * FFL_LANES];
        outlet o = open_outlet(mesh.uvs, run.first + (size_t)i, 2, run.count - i, spare);
        store_zipped(o.packed, vf_load(run.u + i), run.one_row ? vf_all(*run.v) : vf_load(run.v + i));
        deal(o, 2, run.count - i, spare);
    }
    for (size_t i = 0; mesh.colours.data && i < (size_t)run.count; i++)
        memcpy((char *)mesh.colours.data + (run.first + i) * mesh.colours.stride, run.colours + 4 * i,
               4);
}

static void write_indices(const uint32_t *pattern, uint32_t base, size_t count, int index_bytes,
                          void *to)
{
    if (index_bytes == 2)
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)to)[i] = (uint16_t)(pattern[i] + base);
    else
        for (size_t i = 0; i < count; i += FFL_LANES)
            vu_store_some((uint32_t *)to + i, vu_load(pattern + i) + base, (ptrdiff_t)(count - i));
}

const ffl_vertex_kernels FFL_KERNELS(ffl_vertex) = {write_run, write_indices};
