/* Every writer and export, short of memory, cancelled, on a full disk, and killed. */
#include "farfell/export.h"
#include "faults/traps.h"
#include "support/files.h"

#include <dirent.h>
#include <meshoptimizer.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RESUME_EVERY = 8 }; /* most allocations in a row leave the folder the same */

static ffl_context *context;
static ffl_recipe *recipe;
static ffl_world *world;
static ffl_line *line;

typedef struct job {
    const char *name; /* a path, or an export's target */
    ffl_status (*run)(const struct job *job, ffl_error *error);
    int variant; /* a map's layer; whether a mesh is adaptive; a tile's side */
} job;

static const ffl_window WINDOW = {0, 0, 20, 18, 8, 8};

static ffl_status write_map(const job *map, ffl_error *error)
{
    ffl_write_map_options options;
    ffl_write_map_options_init(&options, sizeof options);
    options.layer = map->variant;
    return ffl_write_map(context, world, &WINDOW, map->name, &options, &TRAPPED_MONITOR, error);
}

static ffl_status write_mesh(const job *mesh, ffl_error *error)
{
    ffl_adaptive_options adaptive;
    ffl_adaptive_options_init(&adaptive, sizeof adaptive);
    adaptive.max_error = 2;
    ffl_write_mesh_options options;
    ffl_write_mesh_options_init(&options, sizeof options);
    options.adaptive = mesh->variant ? &adaptive : NULL;
    options.bake = mesh->variant && strstr(mesh->name, ".glb");
    return ffl_write_mesh(context, world, &WINDOW, mesh->name, &options, &TRAPPED_MONITOR, error);
}

static ffl_status write_picture(const job *picture, ffl_error *error)
{
    return ffl_write_picture(context, picture->name, (const uint8_t *)"four pixels here", 2, 2, error);
}

static ffl_status write_recipe(const job *text, ffl_error *error)
{
    return ffl_recipe_save(recipe, text->name, NULL, error);
}

static ffl_status write_line(const job *track, ffl_error *error)
{
    ffl_write_line_options options;
    ffl_write_line_options_init(&options, sizeof options);
    options.line = line;
    return ffl_write_line(world, track->name, &options, &TRAPPED_MONITOR, error);
}

static ffl_status write_export(const job *export, ffl_error *error)
{
    ffl_export_options options;
    ffl_export_options_init(&options, sizeof options);
    if (strcmp(export->name, "3dtiles") == 0)
        options.levels = options.quantize = options.compress = 1;
    options.props = strcmp(export->name, "unity") == 0;
    ffl_window tile = square_cells(0, 0, export->variant, export->variant, 4);
    return ffl_export(context, recipe, export->name, &tile, "out", &options, &TRAPPED_MONITOR, error);
}

static const job FILES[] = {
    {"out/a.png", write_map, FFL_LAYER_HEIGHT},
    {"out/a.png", write_map, FFL_LAYER_SPLAT},     /* two files */
    {"out/a.png", write_map, FFL_LAYER_HILLSHADE}, /* the old sidecar must go with the old file */
    {"out/a.pgm", write_map, FFL_LAYER_HEIGHT},
    {"out/a.r16", write_map, FFL_LAYER_HEIGHT},
    {"out/a.exr", write_map, FFL_LAYER_HEIGHT},
    {"out/a.glb", write_mesh, false},
    {"out/a.glb", write_mesh, true},
    {"out/a.obj", write_mesh, false},
    {"out/a.ply", write_mesh, true},
    {"out/a.stl", write_mesh, false},
    {"out/a.png", write_picture, 0},
    {"out/a.yaml", write_recipe, 0},
    {"out/a.csv", write_line, 0},
    {"out/a.geojson", write_line, 0},
    {"out/a.glb", write_line, 0},
    {"out/a.c", write_recipe, 0},
};

/* The quickest come first, as they meet the faults that all share. */
static const job EXPORTS[] = {{"gltf", write_export, 5},
                              {"3dtiles", write_export, 33},
                              {"unity", write_export, 33},
                              {"godot", write_export, 64},
                              {"unreal", write_export, 127}};

static int count_open_files(void)
{
    DIR *listing = opendir("/proc/self/fd");
    int count = 0;
    while (listing && readdir(listing))
        count++;
    if (listing)
        closedir(listing);
    return count;
}

static void die_while_writing(const job *work, long nth)
{
    pid_t child = fork();
    if (child == 0) {
        set_trap(KILLED, nth);
        _exit((int)work->run(work, NULL));
    }
    int outcome;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_true(WIFSIGNALED(outcome) && WTERMSIG(outcome) == SIGKILL);
}

/* Returns whether the job succeeded all the same, which it may if it can do without some memory. */
static bool meet_fault(const job *work, fault kind, long nth)
{
    static const struct {
        ffl_status status;
        const char *words;
    } CAUSES[] = {[NO_FAULT] = {FFL_OK, ""},
                  [NO_MEMORY] = {FFL_ERROR_MEMORY, "memory"},
                  [CANCELLED] = {FFL_ERROR_CANCELLED, "cancelled"},
                  [DISK_FULL] = {FFL_ERROR_IO, "No space"}};
    if (kind == KILLED) {
        die_while_writing(work, nth);
        return false;
    }
    ffl_error error = {0};
    set_trap(kind, nth);
    ffl_status status = work->run(work, &error);
    clear_trap();
    if (status == FFL_OK && kind == NO_MEMORY)
        return true;
    if (status != CAUSES[kind].status || !strstr(error.message, CAUSES[kind].words))
        fail_msg("%s, chance %ld: status %d, \"%s\"", work->name, nth, status, error.message);
    return false;
}

/* A single file is written over an old one, and an export into a new folder. */
static void set_scene(const job *work)
{
    static const char SIDECAR[] = "{\"farfell\": 1, \"width\": 1, \"height\": 1, \"type\": \"u8\", "
                                  "\"range\": [0, 1], \"spacing\": [1, 1], \"origin\": [0, 0]}";
    remove_tree("out");
    if (work->run == write_export)
        return;
    assert_int_equal(mkdir("out", 0777), 0);
    save_file(work->name, "old", 3);
    save_file("out/a.png.json", SIDECAR, strlen(SIDECAR));
}

/* Leaves the folder as a job that met no fault does. */
static const long *list_chances(const job *work, fault kind)
{
    set_scene(work);
    OK(work->run(work, &error)); /* warms the caches, so that each run after it is alike */
    set_scene(work);
    set_trap(kind, 0);
    ffl_status status = work->run(work, NULL);
    clear_trap();
    assert_int_equal(status, FFL_OK);
    return listed_chances();
}

static void a_file_is_as_it_was_or_whole(void **state)
{
    fault kind = *(fault *)*state;
    forget_sites();
    int open_files = count_open_files(), faults = 0;
    for (const job *work = FILES; work < FILES + COUNT_OF(FILES); work++) {
        set_scene(work);
        uint64_t before = hash_tree("out");
        const long *nth = list_chances(work, kind);
        uint64_t after = hash_tree("out");
        for (; *nth; nth++, faults++) {
            set_scene(work);
            bool succeeded = meet_fault(work, kind, *nth);
            if (hash_tree("out") != (succeeded ? after : before))
                fail_msg("%s, chance %ld: %s the wrong files", work->name, *nth,
                         succeeded ? "success, but" : "a failure left");
        }
    }
    print_message("%d faults\n", faults);
    assert_true(faults >= (int)COUNT_OF(FILES));
    assert_int_equal(count_open_files(), open_files);
}

static void an_export_goes_on_to_the_same_files(void **state)
{
    fault kind = *(fault *)*state;
    forget_sites();
    int open_files = count_open_files(), faults = 0;
    for (const job *work = EXPORTS; work < EXPORTS + COUNT_OF(EXPORTS); work++) {
        const long *nth = list_chances(work, kind);
        uint64_t whole = hash_tree("out");
        for (; *nth; nth++, faults++) {
            set_scene(work);
            if (!meet_fault(work, kind, *nth)) {
                assert_int_not_equal(ffl_export_check("out", NULL, NULL, NULL), FFL_OK);
                if (kind == NO_MEMORY && faults % RESUME_EVERY != 0)
                    continue;
                OK(work->run(work, &error));
            }
            if (hash_tree("out") != whole)
                fail_msg("%s, chance %ld: the files differ", work->name, *nth);
        }
    }
    print_message("%d faults\n", faults);
    assert_true(faults >= (int)COUNT_OF(EXPORTS));
    assert_int_equal(count_open_files(), open_files);
}

static int set_up(void **state)
{
    meshopt_setAllocator(allocate_untrapped, free); /* it has no way to report a failure */
    context = new_context(1, NULL);
    recipe = new_recipe(context, 1, "noise octaves=1 scale=90 factor=30 offset=10 name=hum");
    OK(ffl_world_create(recipe, &world, &error));
    ffl_route_options route;
    ffl_route_options_init(&route, sizeof route);
    route.to_x = 20;
    route.max_grade = 0.5;
    OK(ffl_world_route(world, &route, &line, NULL, &error));
    return enter_scratch_folder(state);
}

static int tear_down(void **state)
{
    ffl_line_destroy(line);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return leave_scratch_folder(state);
}

#define WHEN(kind, test)                                                                               \
    {                                                                                                  \
#kind ": " #test, test, NULL, NULL, &(fault)                                                   \
        {                                                                                              \
            kind                                                                                       \
        }                                                                                              \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        WHEN(NO_MEMORY, a_file_is_as_it_was_or_whole),
        WHEN(NO_MEMORY, an_export_goes_on_to_the_same_files),
        WHEN(CANCELLED, a_file_is_as_it_was_or_whole),
        WHEN(CANCELLED, an_export_goes_on_to_the_same_files),
        WHEN(DISK_FULL, a_file_is_as_it_was_or_whole),
        WHEN(DISK_FULL, an_export_goes_on_to_the_same_files),
        WHEN(KILLED, a_file_is_as_it_was_or_whole),
        WHEN(KILLED, an_export_goes_on_to_the_same_files),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
