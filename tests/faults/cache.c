/* A cache folder on a full disk, after a kill, and shared by processes. */
#include "farfell/disk_cache.h"
#include "faults/traps.h"
#include "support/files.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static ffl_context_options hooks;
static int slow_results; /* that this process has made */
static char claimed[64][33];
static int claim_count;

static bool note_claim(void *user, const char *key)
{
    const bool is_ours = hooks.store_claim(user, key);
    if (is_ours && claim_count < 64)
        memcpy(claimed[claim_count++], key, sizeof *claimed);
    return is_ours;
}

static void note_put(void *user, const char *key, const void *bytes, size_t size)
{
    for (int i = 0; size && i < claim_count; i++)
        slow_results += strcmp(claimed[i], key) == 0;
    hooks.store_put(user, key, bytes, size);
}

/* With no cache if `folder` is NULL. */
static uint64_t land_of(const char *nodes, double spacing, const char *folder)
{
    ffl_disk_cache *cache = NULL;
    ffl_context *context;
    ffl_context_options_init(&hooks, sizeof hooks);
    hooks.threads = 1;
    if (folder)
        OK(ffl_disk_cache_open(folder, 1 << 30, &cache, &error));
    ffl_disk_cache_attach(cache, &hooks);
    ffl_context_options options = hooks;
    options.store_claim = cache ? note_claim : NULL;
    options.store_put = cache ? note_put : NULL;
    slow_results = claim_count = 0;
    OK(ffl_context_create(&options, &context, &error));
    ffl_world *world = new_world(context, 1, nodes);
    float *heights = sample_heights(world, square_cells(4, 4, 100, 100, spacing));
    const uint64_t hash = hash_bytes(0, heights, sizeof *heights * 100 * 100);
    free(heights);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    ffl_disk_cache_destroy(cache);
    return hash;
}

static const char ISLETS[] = "landmasses size=3000 land=0.6";

static uint64_t land(const char *folder)
{
    return land_of(ISLETS, 16, folder);
}

static size_t count_files(const char *pattern)
{
    glob_t found;
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void a_full_disk_leaves_no_half_entry(void **state)
{
    (void)state;
    const uint64_t right = land(NULL);
    for (long nth = 1; nth <= 3; nth++) {
        remove_tree("full");
        mkdir("full", 0777);
        set_trap(DISK_FULL, nth);
        const uint64_t got = land("full");
        clear_trap();
        assert_int_equal(got, right);
        assert_int_equal(count_files("full/*"), nth - 1);
        assert_int_equal(land("full"), right);
    }
}

static void a_kill_in_mid_write_holds_nobody_up(void **state)
{
    (void)state;
    const uint64_t right = land(NULL);
    for (long nth = 1; nth <= 3; nth++) {
        remove_tree("killed");
        const pid_t child = fork();
        if (child == 0) {
            set_trap(KILLED, nth);
            _exit(land("killed") != 0);
        }
        int status;
        assert_true(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
        assert_true(count_files("killed/*.part") > 0);
        assert_int_equal(land("killed"), right);
        assert_int_equal(count_files("killed/*.part"), 0);
    }
}

static void start_together(const char *nodes, double spacing)
{
    enum { PROCESSES = 4, WRONG = 255 };
    remove_tree("alone");
    remove_tree("shared");
    const uint64_t right = land_of(nodes, spacing, "alone");
    const int needed = slow_results;
    assert_in_range(needed, 2, 60);
    for (int i = 0; i < PROCESSES; i++)
        if (fork() == 0)
            _exit(land_of(nodes, spacing, "shared") == right ? slow_results : WRONG);
    int made = 0;
    for (int i = 0, status; i < PROCESSES; i++) {
        assert_true(wait(&status) > 0 && WIFEXITED(status));
        made += WEXITSTATUS(status);
    }
    assert_int_equal(made, needed);
    assert_int_equal(count_files("shared/*"), count_files("alone/*"));
}

static void processes_that_start_together_solve_each_landmass_once(void **state)
{
    (void)state;
    start_together(ISLETS, 16);
    start_together("continents", 16384);
}

static void a_claim_stays_fresh_while_its_process_asks_for_others(void **state)
{
    (void)state;
    static const char OUTER[] = "0123456789abcdef0123456789abcdef",
                      INNER[] = "ffffffffffffffff0000000000000000";
    const struct timespec long_ago[2] = {{.tv_sec = 1000}, {.tv_sec = 1000}};
    ffl_disk_cache *caches[2];
    ffl_context_options of[2];
    for (int i = 0; i < 2; i++) {
        ffl_context_options_init(&of[i], sizeof of[i]);
        OK(ffl_disk_cache_open("nested", 1 << 30, &caches[i], &error));
        ffl_disk_cache_attach(caches[i], &of[i]);
    }
    assert_true(of[0].store_claim(caches[0], OUTER));
    assert_int_equal(utimensat(AT_FDCWD, "nested/0123456789abcdef0123456789abcdef.part", long_ago, 0),
                     0);
    assert_true(of[0].store_claim(caches[0], INNER));
    assert_false(of[1].store_claim(caches[1], OUTER));
    of[0].store_put(caches[0], INNER, NULL, 0);
    of[0].store_put(caches[0], OUTER, NULL, 0);
    ffl_disk_cache_destroy(caches[0]);
    ffl_disk_cache_destroy(caches[1]);
}

static void the_claim_of_a_suspended_process_is_passed_over(void **state)
{
    (void)state;
    const uint64_t right = land("suspended");
    char part[64];
    snprintf(part, sizeof part, "suspended/%s.part", claimed[0]);
    remove_tree("suspended");
    mkdir("suspended", 0777);
    const int file = open(part, O_CREAT | O_WRONLY, 0666);
    const struct timespec long_ago[2] = {{.tv_sec = 1000}, {.tv_sec = 1000}};
    assert_true(flock(file, LOCK_EX) == 0 && futimens(file, long_ago) == 0);
    assert_int_equal(land("suspended"), right);
    assert_int_equal(access(part, F_OK), 0);
    close(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_disk_leaves_no_half_entry),
        cmocka_unit_test(a_kill_in_mid_write_holds_nobody_up),
        cmocka_unit_test(processes_that_start_together_solve_each_landmass_once),
        cmocka_unit_test(a_claim_stays_fresh_while_its_process_asks_for_others),
        cmocka_unit_test(the_claim_of_a_suspended_process_is_passed_over),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
