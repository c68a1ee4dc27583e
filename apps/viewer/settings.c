#include "settings.h"

#include <stddef.h>

const settings default_settings = {.quality = QUALITY_HIGH,
                                   .layer = NO_LAYER,
                                   .distance = 50000,
                                   .hour = 16.9,
                                   .clouds = 0.4,
                                   .haze = 1,
                                   .field_of_view = 50,
                                   .texture_metres = 16};

const char *const quality_names[] = {"low", "medium", "high", "ultra", NULL};

const quality qualities[] = {
    [QUALITY_LOW] = {.triangles = 400000,
                     .max_error = 7,
                     .map_detail = 4,
                     .material_texels = 128,
                     .window_pixels = 640 * 360,
                     .cascades = 1,
                     .shadow_texels = 512,
                     .tree_metres = 400},
    [QUALITY_MEDIUM] = {.triangles = 750000,
                        .max_error = 2.5,
                        .map_detail = 2,
                        .material_texels = 256,
                        .cascades = 3,
                        .shadow_texels = 1024,
                        .tree_metres = 1500,
                        .tree_mesh_metres = 80,
                        .effects = true},
    [QUALITY_HIGH] = {.triangles = 1500000,
                      .max_error = 1,
                      .map_detail = 2,
                      .material_texels = 512,
                      .cascades = 4,
                      .shadow_texels = 2048,
                      .tree_metres = 3000,
                      .tree_mesh_metres = 150,
                      .grass_metres = 40,
                      .effects = true},
    [QUALITY_ULTRA] = {.triangles = 3000000,
                       .max_error = 0.7,
                       .map_detail = 4,
                       .material_texels = 512,
                       .cascades = 4,
                       .shadow_texels = 4096,
                       .tree_metres = 6000,
                       .tree_mesh_metres = 250,
                       .grass_metres = 70,
                       .effects = true},
};

const toggle_info toggles[TOGGLE_COUNT] = {
    [SHOW_WIREFRAME] = {"wireframe", "Wireframe (1)"},
    [SHOW_LEVELS] = {"levels", "Detail levels (2)"},
    [SHOW_BACK_FACES] = {"back-faces", "Back faces, not culled (3)"},
    [SHOW_STRIPS] = {"strips", "Strips, not lists (4)"},
    [SHOW_AXES] = {"axes", "Axes cross (5)"},
    [SHOW_BARE] = {"bare", "No trees, rocks or grass (6)"},
};
