/* Outlines, tracks and seams whose points fall on samples, edges and each other, or miss them by a
 * hair. Every piece is judged from its STL alone. */
#include "farfell/io.h"
#include "support/files.h"

#include <stdio.h>

enum { CASES = 150, MOST_POINTS = 24, ACROSS = 12, DOWN = 8, CELL = 50, PRINT_WIDTH = 120 };

typedef struct edge {
    float from[3], to[3];
} edge;

typedef struct measures {
    double volume, footprint;
} measures;

static int by_bits(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(edge));
}

/* Fails unless each edge is used once in each direction. Adds to the measures. */
static void inspect(const char *path, uint64_t seed, measures *sum)
{
    size_t bytes;
    char *file = load_file(path, &bytes);
    size_t count = 3 * ((bytes - 84) / 50);
    edge *edges = allocate(count, sizeof *edges);
    for (size_t i = 0; i < count; i += 3) {
        float p[3][3];
        memcpy(p, file + 96 + i / 3 * 50, sizeof p);
        for (size_t k = 0; k < 3; k++) {
            memcpy(edges[i + k].from, p[k], sizeof p[k]);
            memcpy(edges[i + k].to, p[(k + 1) % 3], sizeof p[k]);
        }
        double area = (((double)p[1][0] - p[0][0]) * ((double)p[2][1] - p[0][1]) -
                       ((double)p[1][1] - p[0][1]) * ((double)p[2][0] - p[0][0])) /
                      2;
        double height = ((double)p[0][2] + p[1][2] + p[2][2]) / 3;
        sum->volume += area * height;
        sum->footprint -= height == 0 ? area : 0;
        if ((height == 0 ? area : -area) > 0.01)
            fail_msg("seed %d: %s has a face of %g mm2 that is folded over", (int)seed, path, area);
    }
    qsort(edges, count, sizeof *edges, by_bits);
    for (size_t i = 0; i < count; i++) {
        edge back;
        memcpy(back.from, edges[i].to, sizeof back.from);
        memcpy(back.to, edges[i].from, sizeof back.to);
        if (by_bits(&back, &edges[i]) == 0 || (i > 0 && by_bits(&edges[i - 1], &edges[i]) == 0) ||
            !bsearch(&back, edges, count, sizeof *edges, by_bits))
            fail_msg("seed %d: %s is no closed manifold at %.9g, %.9g", (int)seed, path,
                     (double)back.to[0], (double)back.to[1]);
    }
    free(edges);
    free(file);
    remove_tree(path);
}

static double awkward_place(uint64_t *dice, int cells)
{
    double line = CELL * roll_int(dice, -2, cells + 2), hair = pow(10, roll_real(dice, -9, -1));
    const double offsets[] = {0, 0, CELL / 2.0, roll_real(dice, 0, CELL), hair, -hair};
    return line + offsets[roll_int(dice, 0, COUNT_OF(offsets) - 1)];
}

/* It starts with a corner in the middle, so that some of it is always on the ground. Some points come
 * again. */
static ffl_shape_part awkward_part(uint64_t *dice, int32_t kind, double (*points)[2])
{
    int count = roll_int(dice, 5, MOST_POINTS);
    for (int i = 0; i < count; i++) {
        int earlier = i > 3 && roll_int(dice, 0, 4) == 0 ? roll_int(dice, 3, i - 1) : -1;
        for (int k = 0; k < 2; k++) {
            int cells = k ? DOWN : ACROSS;
            points[i][k] = i < 3          ? CELL * (cells / 2.0 + 2.5 * (i > k))
                           : earlier >= 0 ? points[earlier][k] + roll_int(dice, -1, 1) * 1e-3
                                          : awkward_place(dice, cells);
        }
    }
    return (ffl_shape_part){*points, (size_t)count, kind, 0};
}

static measures print(ffl_context *context, const ffl_world *world, ffl_write_mesh_options options,
                      uint64_t seed)
{
    ffl_window window = square_cells(0, 0, ACROSS + 1, DOWN + 1, CELL);
    int32_t left;
    measures sum = {0};
    options.file_count = &left;
    OK(ffl_write_mesh(context, world, &window, "a.stl", &options, NULL, &error));
    for (int i = -1; left > 0; i++) {
        char path[32];
        assert_in_range(i + 1, 0, 400);
        snprintf(path, sizeof path, i < 0 ? "a.stl" : "a_x%d_y%d.stl", i % 4, i / 4);
        FILE *file = fopen(path, "rb");
        if (file) {
            fclose(file);
            inspect(path, seed, &sum);
            left--;
        }
    }
    return sum;
}

static void tangles_are_closed_and_their_pieces_add_up(void **state)
{
    (void)state;
    ffl_context *context = new_context(1, NULL);
    ffl_world *world = new_world(context, 1, "noise scale=300 factor=40");
    for (uint64_t seed = 0; seed < CASES; seed++) {
        uint64_t dice = seed;
        double ring[MOST_POINTS][2], line[MOST_POINTS][2];
        ffl_shape_part outline = awkward_part(&dice, FFL_PART_RING, ring),
                       track = awkward_part(&dice, FFL_PART_LINE, line);
        ffl_adaptive_options adaptive;
        ffl_adaptive_options_init(&adaptive, sizeof adaptive);
        adaptive.max_error = 5 * roll_int(&dice, 0, 2);
        adaptive.base = 1;
        ffl_write_mesh_options options;
        ffl_write_mesh_options_init(&options, sizeof options);
        options.adaptive = &adaptive;
        options.print_width = PRINT_WIDTH;
        options.outline = roll_int(&dice, 0, 2) ? 0 : roll_int(&dice, 1, 2);
        options.outline_parts = &outline;
        options.outline_count = !options.outline && seed % 5;
        options.track_parts = &track;
        options.track_count = seed % 2;
        measures whole = print(context, world, options, seed);
        options.bed[0] = PRINT_WIDTH / (double)roll_int(&dice, 2, 4);
        options.bed[1] = 2 * PRINT_WIDTH / 3.0;
        measures pieces = print(context, world, options, seed);
        assert_near(pieces.footprint / whole.footprint, 1, 1e-4);
        assert_near(pieces.volume / whole.volume, 1, 1e-3);
    }
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

static void points_that_are_no_numbers_are_refused(void **state)
{
    (void)state;
    ffl_context *context = new_context(1, NULL);
    ffl_world *world = new_world(context, 1, "noise");
    ffl_window window = square_cells(0, 0, 9, 9, 1);
    ffl_write_mesh_options options;
    ffl_write_mesh_options_init(&options, sizeof options);
    options.outline_parts = &(ffl_shape_part){(double[]){0, 0, 5, NAN, 0, 5}, 3, FFL_PART_RING, 0};
    options.outline_count = 1;
    REFUSED(FFL_ERROR_ARGUMENT, "`outline`",
            ffl_write_mesh(context, world, &window, "a.stl", &options, NULL, &error));
    options.outline_parts = NULL;
    REFUSED(FFL_ERROR_ARGUMENT, "`outline`",
            ffl_write_mesh(context, world, &window, "a.stl", &options, NULL, &error));
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tangles_are_closed_and_their_pieces_add_up),
        cmocka_unit_test(points_that_are_no_numbers_are_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
