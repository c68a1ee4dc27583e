/* A map that replaces one of another scale, stopped at every call that touches the disk: by a kill, by
 * a failure of that call, and by a power cut, which also loses what was not flushed. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define _GNU_SOURCE
#include "farfell/io.h"
#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum stop { KILLED, FAILS, POWER_CUT } stop;
enum { MOST_PENDING = 8, STOPPED = 99, MOST_FILES = 1024 };

static struct {
    stop how;
    int calls_left;      /* until the stop; 0 for none */
    bool lacks_nameless; /* as NFS and macOS do */
    unsigned lost;       /* a bit for each pending change that a power cut undoes */
    bool is_dirty[MOST_FILES];
    char pending[MOST_PENDING][64]; /* names that changed since their folder was flushed */
    unsigned pending_count;
} disk;

/* ---- The disk: the linker's --wrap sends the library's calls here. */

#define WRAP(result, name, ...)                                                                        \
    result __real_##name(__VA_ARGS__);                                                                 \
    result __wrap_##name(__VA_ARGS__);                                                                 \
    result __wrap_##name(__VA_ARGS__)

int __real_rename(const char *from, const char *to);
int __real_unlink(const char *path);

static const char *backup_of(unsigned change)
{
    static char name[32];
    snprintf(name, sizeof name, "backup%u", change);
    return name;
}

/* Any of the pending changes may be lost, and so are the bytes of a file that was not flushed. */
static void cut_power(void)
{
    for (int file = 0; file < MOST_FILES; file++)
        if (disk.is_dirty[file] && ftruncate(file, 0) != 0)
            abort();
    for (unsigned i = disk.pending_count; i-- > 0;)
        if (disk.lost >> i & 1 && __real_rename(backup_of(i), disk.pending[i]) != 0)
            __real_unlink(disk.pending[i]);
}

static bool stops(void)
{
    if (disk.calls_left == 0 || --disk.calls_left > 0)
        return false;
    if (disk.how == POWER_CUT)
        cut_power();
    if (disk.how != FAILS)
        _exit(STOPPED);
    errno = EIO;
    return true;
}

static void note_change(const char *path)
{
    if (disk.how != POWER_CUT || !disk.calls_left || strstr(path, "/.farfell"))
        return;
    __real_unlink(backup_of(disk.pending_count));
    if (link(path, backup_of(disk.pending_count)) != 0 && errno != ENOENT)
        abort();
    snprintf(disk.pending[disk.pending_count++], sizeof *disk.pending, "%s", path);
}

/* Keeps the file open, for the power may be cut after the library has closed it. */
static void note_write(int file, bool is_dirty)
{
    struct stat written, held;
    for (int other = 0; other < MOST_FILES; other++)
        if (disk.is_dirty[other] && fstat(file, &written) == 0 && fstat(other, &held) == 0 &&
            written.st_ino == held.st_ino)
            disk.is_dirty[other] = false;
    if (is_dirty && disk.how == POWER_CUT && disk.calls_left)
        disk.is_dirty[dup(file)] = true;
}

WRAP(int, open64, const char *path, int flags, ...)
{
    bool is_nameless = (flags & O_TMPFILE) == O_TMPFILE;
    va_list rest;
    va_start(rest, flags);
    int mode = is_nameless || flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    if (!is_nameless || !disk.lacks_nameless)
        return __real_open64(path, flags, mode);
    errno = EOPNOTSUPP;
    return -1;
}

WRAP(ssize_t, write, int file, const void *data, size_t bytes)
{
    note_write(file, true);
    return stops() ? -1 : __real_write(file, data, bytes);
}

WRAP(ssize_t, pwrite64, int file, const void *data, size_t bytes, int64_t offset)
{
    note_write(file, true);
    return stops() ? -1 : __real_pwrite64(file, data, bytes, offset);
}

WRAP(int, fsync, int file)
{
    struct stat facts;
    if (stops() || fstat(file, &facts) != 0)
        return -1;
    note_write(file, false);
    disk.pending_count = S_ISDIR(facts.st_mode) ? 0 : disk.pending_count;
    return 0;
}

WRAP(int, linkat, int from_folder, const char *from, int to_folder, const char *to, int flags)
{
    return stops() ? -1 : __real_linkat(from_folder, from, to_folder, to, flags);
}

WRAP(int, rename, const char *from, const char *to)
{
    if (stops())
        return -1;
    note_change(to);
    return __real_rename(from, to);
}

WRAP(int, unlink, const char *path)
{
    if (access(path, F_OK) != 0 || stops())
        return -1;
    note_change(path);
    return __real_unlink(path);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* ---- The maps */

typedef struct map {
    ffl_layer layer; /* a hillshade has no sidecar */
    double high;
    ffl_window window;
} map;

static const map NONE = {0}, LOW = {FFL_LAYER_HEIGHT, 50, {0, 0, 9, 7, 8, 8}},
                 HIGH = {FFL_LAYER_HEIGHT, 900, {3, 1, 9, 7, 4, 4}},
                 WIDE = {FFL_LAYER_HEIGHT, 300, {0, 0, 12, 5, 2, 2}},
                 SHADE = {FFL_LAYER_HILLSHADE, 0, {0, 0, 9, 7, 8, 8}};

static ffl_context *context;
static ffl_recipe *recipe;
static ffl_world *world;

static ffl_status write_map(const map *which, const char *path)
{
    ffl_write_map_options options;
    ffl_write_map_options_init(&options, sizeof options);
    options.layer = (int32_t)which->layer;
    options.low = -which->high;
    options.high = which->high;
    return which == &NONE ? FFL_OK
                          : ffl_write_map(context, world, &which->window, path, &options, NULL, NULL);
}

/* Stands for the place and the heights that a user gets from the file; 0 if it is not there. */
static double as_read(const char *path)
{
    if (access(path, F_OK) != 0)
        return 0;
    ffl_recipe *read;
    ffl_world *ground;
    OK(ffl_recipe_open(context, path, NULL, &read, &error));
    OK(ffl_world_create(read, &ground, &error));
    const ffl_window *extent = &ffl_world_get_info(ground)->extent;
    float heights[64];
    ffl_target target = {.layer = FFL_LAYER_HEIGHT, .data = heights};
    OK(ffl_world_sample(ground, extent, &target, 1, NULL, &error));
    double sum = (double)extent->column + 1e3 * extent->spacing_x;
    for (int i = 0; i < extent->width * extent->height; i++)
        sum += (i + 1.0) * heights[i];
    ffl_world_destroy(ground);
    ffl_recipe_destroy(read);
    return sum;
}

static double start_with(const map *which, const char *path)
{
    remove_tree("out");
    assert_int_equal(mkdir("out", 0777), 0);
    assert_int_equal(write_map(which, path), FFL_OK);
    return as_read(path);
}

/* Returns STOPPED, or 0 if the write ended before that call. The power is then cut all the same. */
static int write_until(int call, const map *which, const char *path)
{
    pid_t child = fork();
    if (child == 0) {
        disk.calls_left = call;
        ffl_status status = write_map(which, path);
        cut_power();
        _exit(disk.calls_left == 0 ? STOPPED : (int)status);
    }
    int outcome;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_true(WIFEXITED(outcome) && (WEXITSTATUS(outcome) == STOPPED || WEXITSTATUS(outcome) == 0));
    return WEXITSTATUS(outcome);
}

static void stop_everywhere(const map *old, const map *new, const char *path)
{
    double after = start_with(new, path);
    uint64_t tidy = hash_tree("out");
    int olds = 0, news = 0;
    for (int call = 1, outcome = STOPPED; outcome == STOPPED; call++) {
        double before = start_with(old, path);
        outcome = write_until(call, new, path);
        double found = as_read(path);
        if (found != after && (found != before || outcome != STOPPED))
            fail_msg("%s, stopped at call %d, is neither the old map nor the new", path, call);
        *(found == after ? &news : &olds) += 1;
        assert_int_equal(write_map(new, path), FFL_OK);
        if (new != &SHADE && hash_tree("out") != tidy)
            fail_msg("%s, stopped at call %d: the next write did not tidy up", path, call);
    }
    assert_true(olds > 3 && news > 0);
}

static void a_map_is_the_old_or_the_new_at_its_own_scale(void **state)
{
    disk.how = *(stop *)*state;
    for (disk.lost = 0; disk.lost < (disk.how == POWER_CUT ? 4 : 1); disk.lost++)
        for (int named = 0; named < 2; named++) {
            disk.lacks_nameless = named;
            stop_everywhere(&LOW, &HIGH, "out/a.png");
            stop_everywhere(&LOW, &WIDE, "out/a.r16");
            stop_everywhere(&NONE, &HIGH, "out/a.png");
            stop_everywhere(&LOW, &SHADE, "out/a.png");
            stop_everywhere(&SHADE, &HIGH, "out/a.png");
        }
}

static bool is_interim(const char *path)
{
    size_t bytes;
    char *text = load_file(path, &bytes);
    bool found = strstr(text, "replacing") != NULL;
    free(text);
    return found;
}

static void a_second_kill_loses_nothing_and_a_change_after_one_is_refused(void **state)
{
    (void)state;
    disk.how = KILLED;
    double last = start_with(&WIDE, "out/a.r16");
    int interims = 0;
    for (int first = 1, outcome = STOPPED; outcome == STOPPED; first++) {
        start_with(&LOW, "out/a.r16");
        outcome = write_until(first, &HIGH, "out/a.r16");
        if (!is_interim("out/a.r16.json"))
            continue;
        interims++;
        for (int second = 1, ending = STOPPED; ending == STOPPED; second++) {
            start_with(&LOW, "out/a.r16");
            write_until(first, &HIGH, "out/a.r16");
            double before = as_read("out/a.r16");
            ending = write_until(second, &WIDE, "out/a.r16");
            double found = as_read("out/a.r16");
            assert_true(found == before || found == last);
        }
        start_with(&LOW, "out/a.r16");
        write_until(first, &HIGH, "out/a.r16");
        save_file("out/a.r16", (uint16_t[9 * 7]){7}, sizeof(uint16_t[9 * 7]));
        ffl_recipe *read;
        ffl_error error;
        assert_int_equal(ffl_recipe_open(context, "out/a.r16", NULL, &read, &error), FFL_ERROR_FORMAT);
        assert_non_null(strstr(error.message, "stopped"));
    }
    assert_true(interims >= 2);
}

static bool write_meanwhile(void *user, double done)
{
    (void)done;
    *(int *)user += write_map(&LOW, "out/a.png") == FFL_OK;
    return true;
}

static void a_draft_in_use_is_not_tidied_away(void **state)
{
    (void)state;
    disk.lacks_nameless = true;
    start_with(&NONE, "out/a.png");
    OK(ffl_write_map(context, world, &WIDE.window, "out/a.png", NULL, NULL, &error));
    uint64_t alone = hash_tree("out");
    int others = 0;
    OK(ffl_write_map(context, world, &WIDE.window, "out/a.png", NULL,
                     &(ffl_monitor){write_meanwhile, &others}, &error));
    assert_true(others > 0);
    assert_int_equal(hash_tree("out"), alone);
}

static int set_up(void **state)
{
    context = new_context(1, NULL);
    recipe = new_recipe(context, 1, "noise octaves=1 scale=90 factor=30 offset=10");
    OK(ffl_world_create(recipe, &world, &error));
    return enter_scratch_folder(state);
}

static int tear_down(void **state)
{
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return leave_scratch_folder(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        {"killed", a_map_is_the_old_or_the_new_at_its_own_scale, NULL, NULL, &(stop){KILLED}},
        {"a call fails", a_map_is_the_old_or_the_new_at_its_own_scale, NULL, NULL, &(stop){FAILS}},
        {"power cut", a_map_is_the_old_or_the_new_at_its_own_scale, NULL, NULL, &(stop){POWER_CUT}},
        cmocka_unit_test(a_second_kill_loses_nothing_and_a_change_after_one_is_refused),
        cmocka_unit_test(a_draft_in_use_is_not_tidied_away),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
