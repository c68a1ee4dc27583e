/* usage: test_golden [--once] [INSTRUCTION_SET]
 * Prints each scene's hash. Fails if any instruction set, thread count or floating-point mode gives
 * another, if a node type or layer has no scene, or if the best instruction set here is not the one
 * named. With --once, for slow builds, only that set is tried, on many threads and in a host's mode. */
#include "farfell/features.h"
#include "scenes.h"
#include "support/float_mode.h"

#include <inttypes.h>
#include <stdio.h>

static bool has_scene_of_type(const char *type)
{
    for (const scene *s = SCENES; s->name; s++)
        for (const char *node = s->nodes; *node; node += strcspn(node, ";")) {
            node += strspn(node, "; ");
            if (strcspn(node, "; ") == strlen(type) && strncmp(node, type, strlen(type)) == 0)
                return true;
        }
    return false;
}

static bool has_scene_of_layer(const char *layer)
{
    char name[64];
    snprintf(name, sizeof name, "layer/%s", layer);
    const scene *s = SCENES;
    while (s->name && strcmp(s->name, name) != 0)
        s++;
    return s->name;
}

static int count_uncovered(void)
{
    int count = 0;
    const ffl_type_info *type;
    for (size_t i = 0; (type = ffl_type_at(i)); i++)
        if ((!type->section || ffl_type_is_feature(type)) && !has_scene_of_type(type->name)) {
            fprintf(stderr, "tests/golden/scenes.c needs a scene with a %s node\n", type->name);
            count++;
        }
    const ffl_layer_info *layer;
    for (int i = FFL_LAYER_HEIGHT + 1; (layer = ffl_layer_get_info((ffl_layer)i)); i++)
        if (!has_scene_of_layer(layer->name)) {
            fprintf(stderr, "tests/golden/scenes.c needs the scene layer/%s\n", layer->name);
            count++;
        }
    return count;
}

/* The first call fills `hashes`; later ones count the scenes that differ from it. */
static int count_differences(int threads, const char *simd, uint32_t mode, uint64_t *hashes)
{
    int count = 0;
    call_in_float_mode(mode);
    ffl_context *context = new_context(threads, simd);
    for (const scene *s = SCENES; s->name; s++, hashes++) {
        ffl_world *world = scene_world(context, s);
        uint64_t hash = s->hash(world, s);
        ffl_world_destroy(world);
        *hashes = *hashes ? *hashes : hash;
        if (hash != *hashes) {
            fprintf(stderr, "%s differs with %s on %d threads\n", s->name,
                    ffl_context_get_simd(context), threads);
            count++;
        }
    }
    ffl_context_destroy(context);
    return count;
}

int main(int argc, char **argv)
{
    bool once = argc > 1 && strcmp(argv[1], "--once") == 0;
    const char *best = argv[1 + once];
    size_t scene_count = 0;
    while (SCENES[scene_count].name)
        scene_count++;
    uint64_t *hashes = allocate(scene_count, sizeof *hashes);
    int faults = count_uncovered();

    const char *last = "";
    for (int cap = 0; cap < SIMD_CAP_COUNT; cap++) {
        ffl_context *context = new_context(1, SIMD_CAPS[cap]);
        const char *simd = ffl_context_get_simd(context);
        ffl_context_destroy(context);
        if (!once && strcmp(simd, last) != 0)
            faults += count_differences(1 + cap, simd, 0, hashes);
        last = simd;
    }
    if (!once && strcmp(last, "scalar") != 0)
        faults += count_differences(1, last, 0, hashes);
    faults += count_differences(7, last, MODE_FLUSH | MODE_UP | MODE_TRAPS, hashes);
    if (best && strcmp(best, last) != 0) {
        fprintf(stderr, "the best instruction set is %s, not %s\n", last, best);
        faults++;
    }

    for (size_t i = 0; i < scene_count; i++)
        printf("%016" PRIx64 " %s\n", hashes[i], SCENES[i].name);
    free(hashes);
    return faults != 0;
}
