#include "raylib.h"

#include "bench.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

enum { GREY_FORMAT = 1, LOG_NOTHING = 7 };

typedef struct image {
    const void *pixels;
    int width, height, mipmaps, format;
} image;

typedef struct extent {
    float x, y, z;
} extent;

typedef struct mesh {
    int vertex_count, triangle_count;
    void *arrays[7];
    int bone_count;
    void *bone_arrays[4];
    unsigned vertex_array, *buffers;
} mesh;

static mesh (*generate)(image heights, extent size);

/* Takes the place of raylib's own, which needs a window. */
__attribute__((visibility("default"))) void UploadMesh(mesh *made, bool is_dynamic);
void UploadMesh(mesh *made, bool is_dynamic)
{
    (void)made, (void)is_dynamic;
}

bool raylib_open(void)
{
    const char *path = getenv("FARFELL_RAYLIB");
    if (!path)
        return false;
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        bench_fail(dlerror());
    const char *const *version = dlsym(library, "raylib_version");
    void *addresses[] = {dlsym(library, "GenMeshHeightmap"), dlsym(library, "SetTraceLogLevel")};
    if (!version || strcmp(*version, "6.0") != 0 || !addresses[0] || !addresses[1])
        bench_fail("FARFELL_RAYLIB is not raylib 6.0");
    void (*set_log_level)(int level);
    memcpy(&generate, &addresses[0], sizeof generate);
    memcpy(&set_log_level, &addresses[1], sizeof set_log_level);
    set_log_level(LOG_NOTHING);
    /* It allocates each mesh, and should not be charged for fresh pages from the system. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    return true;
}

void raylib_mesh(const uint8_t *greys, int side)
{
    const float across = (float)(side - 1);
    const mesh made =
        generate((image){greys, side, side, 1, GREY_FORMAT}, (extent){across, 255, across});
    if (made.triangle_count != 2 * (side - 1) * (side - 1))
        bench_fail("raylib made no mesh");
    for (size_t i = 0; i < sizeof made.arrays / sizeof *made.arrays; i++)
        free(made.arrays[i]);
}
