#include "mesh/vertex.h"

#include <math.h>

static const ffl_mesh DEFAULTS = {.size = sizeof(ffl_mesh), .index_bytes = 4, .scale = 1};

void ffl_mesh_init(ffl_mesh *mesh, size_t size)
{
    ffl_sized_init(mesh, size, &DEFAULTS, sizeof DEFAULTS);
}

static ffl_status check_choice(int32_t value, int32_t last, const char *name, ffl_error *error)
{
    if (value < 0 || value > last)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, name, "%s is %d, which is not an ffl_%s", name,
                        (int)value, name);
    return FFL_OK;
}

ffl_status ffl_mesh_settle_stride(ffl_attribute *attribute, size_t bytes, const char *name,
                                  ffl_error *error)
{
    if (!attribute->stride)
        attribute->stride = bytes;
    if (attribute->stride < bytes || (attribute->stride | (uintptr_t)attribute->data) % 4)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, name,
                        "%s need an address and a stride that are multiples of 4, and a stride of at "
                        "least %zu bytes",
                        name, bytes);
    return FFL_OK;
}

ffl_status ffl_mesh_read(const ffl_mesh *theirs, ffl_mesh *mesh, ffl_error *error)
{
    if (!theirs)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "mesh", "mesh is NULL");
    *mesh = DEFAULTS;
    FFL_TRY(ffl_sized_read(mesh, sizeof *mesh, theirs, "ffl_mesh", error));
    FFL_TRY(check_choice(mesh->topology, FFL_TOPOLOGY_STRIP, "topology", error));
    FFL_TRY(check_choice(mesh->winding, FFL_WINDING_CW, "winding", error));
    FFL_TRY(check_choice(mesh->diagonal, FFL_DIAGONAL_NE_SW, "diagonal", error));
    FFL_TRY(check_choice(mesh->axes, FFL_AXES_Z_UP, "axes", error));
    if (mesh->index_bytes != 2 && mesh->index_bytes != 4)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "index_bytes",
                        "index_bytes is %d; it must be 2 or 4", (int)mesh->index_bytes);
    if ((uintptr_t)mesh->indices % (unsigned)mesh->index_bytes)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "indices", "indices are not aligned to their size");
    if (!(mesh->scale >= 1e-12 && mesh->scale <= 1e12))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "scale",
                        "scale is %g; it must be from 1e-12 to 1e12", mesh->scale);
    if (!(mesh->uv_repeat == 0 || (mesh->uv_repeat >= 1e-6 && mesh->uv_repeat <= FFL_MAX_POSITION)))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "uv_repeat",
                        "uv_repeat is %g m; it must be 0, or from 1e-6 to %g m", mesh->uv_repeat,
                        FFL_MAX_POSITION);
    if (mesh->winding == FFL_WINDING_NATIVE)
        mesh->winding = mesh->axes == FFL_AXES_UNITY ? FFL_WINDING_CW : FFL_WINDING_CCW;
    FFL_TRY(ffl_mesh_settle_stride(&mesh->positions, 12, "positions", error));
    FFL_TRY(ffl_mesh_settle_stride(&mesh->normals, 12, "normals", error));
    FFL_TRY(ffl_mesh_settle_stride(&mesh->tangents, 16, "tangents", error));
    FFL_TRY(ffl_mesh_settle_stride(&mesh->uvs, 8, "uvs", error));
    return ffl_mesh_settle_stride(&mesh->colours, 4, "colours", error);
}

ffl_status ffl_mesh_check_window(const ffl_window *window, ffl_error *error)
{
    FFL_TRY(ffl_window_check(window, error));
    int width = window->width, height = window->height;
    if (width < 2 || height < 2)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, width < 2 ? "width" : "height",
                        "a mesh needs at least 2 x 2 samples, not %d x %d", width, height);
    return FFL_OK;
}

double ffl_mesh_unit(const ffl_mesh *mesh)
{
    return mesh->axes == FFL_AXES_UNREAL ? 100 * mesh->scale : mesh->scale;
}

/* Repeating coordinates count from the last repeat before the window: small enough for a float however
 * far out it is, and a whole number away from those of the window next to it. */
static double texture_coordinate(const ffl_mesh *mesh, int64_t first, int count, double spacing, int i)
{
    if (mesh->uv_repeat == 0)
        return (double)i / (count - 1);
    return (double)(first + i) * spacing / mesh->uv_repeat -
           floor((double)first * spacing / mesh->uv_repeat);
}

void ffl_mesh_column(const ffl_mesh *mesh, const ffl_window *window, int i, float *east, float *u)
{
    *east = (float)(i * window->spacing_x * ffl_mesh_unit(mesh));
    *u = (float)texture_coordinate(mesh, window->column, window->width, window->spacing_x, i);
}

void ffl_mesh_row(const ffl_mesh *mesh, const ffl_window *window, int j, float *south, float *v)
{
    double southward = texture_coordinate(mesh, window->row, window->height, window->spacing_z, j);
    *south = (float)(j * window->spacing_z * ffl_mesh_unit(mesh));
    *v = (float)(mesh->axes == FFL_AXES_UNITY || mesh->axes == FFL_AXES_Z_UP ? 1 - southward
                                                                             : southward);
}
