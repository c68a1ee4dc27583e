/* The unit for jobs that have no peer: the noise that raylib programs use, built for this processor. */
#include "bench.h"

#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>

enum { SIDE = 512 };

static void fill(void *user)
{
    float *out = user;
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            out[j * SIDE + i] = stb_perlin_fbm_noise3((float)i / 512, (float)j / 512, 1, 2, 0.5f, 8);
}

double bench_yardstick(void)
{
    static float out[SIDE * SIDE];
    static double seconds;
    if (seconds == 0)
        seconds = bench_best(bench_cpu, fill, out) / (SIDE * SIDE);
    return seconds;
}
