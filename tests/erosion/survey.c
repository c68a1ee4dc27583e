#include "erosion/survey.h"

float *sample_surface(const ffl_world *world, ffl_window window)
{
    float *surface = sample_heights(world, window),
          *water = sample_layer(world, window, FFL_LAYER_WATER);
    for (size_t i = 0; i < (size_t)window.width * window.height; i++)
        surface[i] += water[i];
    free(water);
    return surface;
}

int count_trapped(const float *surface, int width, int height)
{
    return count_trapped_water(surface, NULL, width, height);
}

int count_trapped_water(const float *surface, const float *water, int width, int height)
{
    int count = width * height, end = 0, *queue = allocate(count, sizeof *queue);
    bool *drains = allocate(count, sizeof *drains);
    for (int i = 0; i < count; i++)
        if (i < width || i >= count - width || i % width == 0 || i % width == width - 1 ||
            surface[i] == -INFINITY) {
            drains[i] = true;
            queue[end++] = i;
        }
    for (int q = 0; q < end; q++)
        for (int n = 0; n < 9; n++) {
            int j = queue[q] + (n / 3 - 1) * width + n % 3 - 1;
            if (j >= 0 && j < count && !drains[j] && surface[j] >= surface[queue[q]]) {
                drains[j] = true;
                queue[end++] = j;
            }
        }
    int lowest = -1, trapped = 0;
    for (int i = 0; i < count; i++)
        if (!drains[i] && (!water || water[i] > 0)) {
            trapped++;
            lowest = lowest < 0 || surface[i] < surface[lowest] ? i : lowest;
        }
    if (lowest >= 0)
        print_message("%d trapped; the lowest is at column %d, row %d, height %.6f\n", trapped,
                      lowest % width, lowest / width, surface[lowest]);
    free(queue), free(drains);
    return trapped;
}

ffl_window window_around(double x, double z, int side, double spacing)
{
    return square_cells((int64_t)floor(x / spacing) - side / 2, (int64_t)floor(z / spacing) - side / 2,
                        side, side, spacing);
}

bool find_place(const ffl_world *world, ffl_window search, ffl_layer layer, float least, uint64_t *dice,
                double at[2])
{
    float *heights = sample_heights(world, search), *values = sample_layer(world, search, layer);
    int found = 0;
    for (int i = 0; i < search.width * search.height; i++)
        if (heights[i] > 0 && values[i] > least && roll_int(dice, 0, found++) == 0) {
            int column = i % search.width, row = i / search.width;
            at[0] = (double)(search.column + column) * search.spacing_x;
            at[1] = (double)(search.row + row) * search.spacing_z;
        }
    free(heights), free(values);
    return found > 0;
}
