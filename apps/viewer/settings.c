#include "settings.h"

#include "request/request.h"

static const double USUAL_DISTANCE = 50000, DISTANCE_PER_MAP_WIDTH = 4;

double distance_to_see(const ffl_world *world)
{
    const ffl_window *map = &ffl_world_get_info(world)->extent;
    return fmax(USUAL_DISTANCE, DISTANCE_PER_MAP_WIDTH *
                                    fmax(map->width * map->spacing_x, map->height * map->spacing_z));
}

settings settings_for(const cli_view *asked)
{
    settings s = {.quality = asked->quality < 0 ? QUALITY_HIGH : asked->quality,
                  .layer = asked->layer < 0 ? NO_LAYER : asked->layer,
                  .distance = or_else(asked->distance, USUAL_DISTANCE),
                  .hour = or_else(asked->hour, 16.9),
                  .clouds = or_else(asked->clouds, 0.4),
                  .haze = or_else(asked->haze, 1),
                  .field_of_view = or_else(asked->field_of_view, 50),
                  .texture_metres = or_else(asked->texture_metres, 16)};
    for (int i = 0; i < TOGGLE_COUNT; i++)
        s.show[i] = asked->show >> i & 1;
    return s;
}

const char *const quality_names[] = {"low", "medium", "high", "ultra", NULL};

const quality qualities[] = {
    [QUALITY_LOW] = {.triangles = 400000,
                     .max_error = 7,
                     .map_detail = 4,
                     .material_texels = 128,
                     .window_pixels = 640 * 360,
                     .cascades = 1,
                     .shadow_texels = 512,
                     .tree_metres = 400,
                     .sleeper_metres = 110,
                     .track_metres = 6000},
    [QUALITY_MEDIUM] = {.triangles = 750000,
                        .max_error = 2.5,
                        .map_detail = 2,
                        .material_texels = 256,
                        .cascades = 3,
                        .shadow_texels = 1024,
                        .tree_metres = 1500,
                        .tree_mesh_metres = 80,
                        .sleeper_metres = 160,
                        .track_metres = 10000,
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
                      .sleeper_metres = 220,
                      .track_metres = 16000,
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
                       .sleeper_metres = 350,
                       .track_metres = 24000,
                       .effects = true},
};

const toggle_info toggles[TOGGLE_COUNT] = {
    [SHOW_WIREFRAME] = {"Wireframe (1)"},
    [SHOW_LEVELS] = {"Detail levels (2)"},
    [SHOW_BACK_FACES] = {"Back faces, not culled (3)"},
    [SHOW_STRIPS] = {"Strips, not lists (4)"},
    [SHOW_AXES] = {"Axes cross (5)"},
    [SHOW_BARE] = {"No trees, rocks or grass (6)"},
};
