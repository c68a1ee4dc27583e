/* raylib 6, loaded from the shared library that FARFELL_RAYLIB names. */
#ifndef BENCH_RAYLIB_H
#define BENCH_RAYLIB_H

#include <stdbool.h>
#include <stdint.h>

/* Returns false if the variable is not set. */
bool raylib_open(void);

/* Makes and frees the mesh of a square grey image with GenMeshHeightmap. Its upload is left out. */
void raylib_mesh(const uint8_t *greys, int side);

#endif
