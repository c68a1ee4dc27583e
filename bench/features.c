/* What a recipe with 10,000 features costs to handle, and a window that few of them reach. */
#include "bench.h"

#include "farfell/text.h"

#include <stdio.h>
#include <stdlib.h>

enum { ACROSS = 100, APART_M = 1000, SIDE = 512, ROOM = 1 << 21 };

typedef struct run {
    ffl_context *context;
    char *text, *out;
    size_t length;
    ffl_recipe *recipe;
    ffl_world *world;
    ffl_layer layer;
    ffl_print_options printing;
} run;

/* A square of pads, woods and hills. Its north-west corner is the same at any size. */
static void write_text(run *r, int across)
{
    static const char *const KINDS[] = {"pad, radius: 60, material: soil",
                                        "paint, radius: 200, props: trees",
                                        "peak, form: hill, radius: 300, height: 400"};
    char *at =
        r->text +
        sprintf(r->text, "height: {type: noise, octaves: 8, factor: 120, offset: 150}\nfeatures:\n");
    for (int j = 0; j < across; j++)
        for (int i = 0; i < across; i++)
            at += sprintf(at, "  - {type: %s, name: f%d_%d, x: %d, z: %d} # a note\n",
                          KINDS[(i + j) % 3], i, j, APART_M * i, APART_M * j);
    r->length = (size_t)(at - r->text);
}

static void read_text(void *user)
{
    run *r = user;
    ffl_recipe_destroy(r->recipe);
    MUST(ffl_recipe_read(r->context, r->text, r->length, NULL, &r->recipe, &error));
}

static void compile(void *user)
{
    run *r = user;
    ffl_world_destroy(r->world);
    MUST(ffl_world_create(r->recipe, &r->world, &error));
}

static void print(void *user)
{
    run *r = user;
    size_t length;
    MUST(ffl_recipe_print(r->recipe, &r->printing, r->out, ROOM, &length, &error));
}

static void sample(void *user)
{
    const run *r = user;
    MUST(ffl_world_sample(r->world, &(ffl_window){0, 0, SIDE, SIDE, 2, 2},
                          &(ffl_target){.layer = r->layer, .data = r->out}, 1, NULL, &error));
}

static void report(const char *job, void (*work)(void *), run *r)
{
    double seconds = bench_best(bench_cpu, work, r);
    bench_report(job, seconds / (ACROSS * ACROSS) / bench_yardstick(), "yardsticks", NO_TARGET, 0,
                 "a feature; %.0f ms for 10,000", 1e3 * seconds);
}

static double time_window(run *r, int across)
{
    write_text(r, across);
    read_text(r);
    compile(r);
    return bench_best(bench_cpu, sample, r);
}

BENCH_SUITE("features", bench_features)
{
    run r = {bench_context(1), bench_allocate(ROOM), bench_allocate(ROOM), .layer = FFL_LAYER_COLOUR};
    double few = time_window(&r, 3), many = time_window(&r, ACROSS);
    bench_report("a window among 10,000 features", many / few, "x among 9", AT_MOST, 1.1,
                 "%.1f ms and %.1f ms", 1e3 * many, 1e3 * few);
    report("read and check", read_text, &r);
    report("compile", compile, &r);
    ffl_print_options_init(&r.printing, sizeof r.printing);
    report("print", print, &r);
    MUST(ffl_recipe_set_number(r.recipe, ffl_recipe_feature_at(r.recipe, 5000), "x", 0.5, &error));
    r.printing.original = r.text;
    r.printing.original_length = r.length;
    report("save one move", print, &r);

    r.length = (size_t)sprintf(
        r.text, "{height: 1, features: [{type: peak, x: 512, z: 512, radius: 3000, height: 1500}]}");
    r.layer = FFL_LAYER_HEIGHT;
    read_text(&r);
    compile(&r);
    double seconds = bench_best(bench_cpu, sample, &r) / (SIDE * SIDE);
    bench_report("a mountain at 2 m", seconds / bench_yardstick(), "yardsticks", NO_TARGET, 0,
                 "%.1f ns a sample", 1e9 * seconds);
    ffl_world_destroy(r.world);
    ffl_recipe_destroy(r.recipe);
    free(r.text);
    free(r.out);
    ffl_context_destroy(r.context);
}
