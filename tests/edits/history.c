/* Undo, the cost of many edits, and failures. */
#include "digging.h"

static const ffl_window MIDDLE = {-20, -20, 41, 41, 2, 2};

static void undo_and_redo_give_back_each_state_to_the_bit(void **context)
{
    enum { STEPS = 30 };
    ffl_world *base = new_world(*context, 1, HILLS);
    ffl_edits *edits = new_edits(base);
    uint64_t hashes[STEPS + 1], dice = 1;
    for (int n = 0; n <= STEPS; n++) {
        for (int dab = 0; n > 0 && dab <= n % 3; dab++) {
            ffl_edit e = random_edit(&dice, 30, 100);
            e.joins = dab > 0;
            apply(edits, e);
        }
        hashes[n] = hash_of_ground(edits, MIDDLE);
    }
    ffl_world *last = world_of(edits);
    float kept = height_at(last, 0, 0, 1);
    for (int n = STEPS - 1; n >= 0; n--) {
        assert_true(ffl_edits_undo(edits));
        assert_int_equal(hash_of_ground(edits, MIDDLE), hashes[n]);
    }
    assert_false(ffl_edits_undo(edits));
    assert_int_equal(ffl_edits_get_info(edits)->key, 0);
    for (int n = 1; n <= 10; n++) {
        assert_true(ffl_edits_redo(edits));
        assert_int_equal(hash_of_ground(edits, MIDDLE), hashes[n]);
    }
    /* An edit after an undo joins nothing, or it would swallow the step before. */
    ffl_edit e = edit_of(FFL_EDIT_RAISE, 0, 0, 5, 1);
    e.joins = 1;
    apply(edits, e);
    assert_false(ffl_edits_redo(edits));
    assert_int_equal(ffl_edits_get_info(edits)->undo_count, 11);
    ffl_edits_destroy(edits);
    ffl_world_destroy(base);
    assert_true(height_at(last, 0, 0, 1) == kept);
    ffl_world_destroy(last);
}

static void edits_keep_their_history_over_another_world(void **context)
{
    ffl_world *low = new_world(*context, 1, "constant value=10"),
              *high = new_world(*context, 1, "constant value=900");
    ffl_edits *edits = new_edits(low);
    apply(edits, edit_of(FFL_EDIT_RAISE, 0, 0, 5, 2));
    apply(edits, edit_of(FFL_EDIT_FLATTEN, 50, 0, 5, 7));
    OK(ffl_edits_set_world(edits, high, &error));
    ffl_world *world = world_of(edits);
    assert_true(height_at(world, 0, 0, 1) == 902 && height_at(world, 50, 0, 1) == 7);
    assert_true(ffl_world_get_info(world)->low <= 7 && ffl_world_get_info(world)->high >= 902);
    OK(ffl_edits_set_world(edits, world, &error)); /* its own edits must not count twice */
    ffl_world_destroy(world);
    assert_true(ffl_edits_undo(edits));
    world = world_of(edits);
    assert_true(height_at(world, 0, 0, 1) == 902 && height_at(world, 50, 0, 1) == 900);
    ffl_world_destroy(world);
    ffl_edits_destroy(edits);
    ffl_world_destroy(low);
    ffl_world_destroy(high);
}

/* Each tile that an edit remakes is one allocation, so those count its work. */
static void many_edits_on_one_spot_take_no_more_work_or_memory(void **state)
{
    (void)state;
    enum { COUNT = 20000, BATCH = 500 };
    ledger books = {0};
    ffl_context_options options = options_with_ledger(&books, 1);
    ffl_context *context;
    OK(ffl_context_create(&options, &context, &error));
    ffl_world *base = new_world(context, 1, "constant value=0");
    ffl_edits *edits = new_edits(base);
    long early_calls = 0, early_bytes = 0;
    apply(edits, edit_of(FFL_EDIT_RAISE, 100, 100, 2, 3));
    for (int n = 1; n <= COUNT; n++) {
        if (n % BATCH == 1)
            books.calls = 0;
        apply(edits, edit_of(n % 2 ? FFL_EDIT_RAISE : FFL_EDIT_LOWER, 100, 100, 2, 1 + n % 2 / 1024.0));
        early_calls = n == 2 * BATCH ? books.calls : early_calls;
        early_bytes = n == 2 * BATCH ? books.live_bytes : early_bytes;
    }
    assert_between(books.calls, 1, early_calls * 1.1);
    assert_between(books.live_bytes, 1, early_bytes * 1.1);
    assert_int_equal(ffl_edits_get_info(edits)->undo_count, 256);
    ffl_world *world = world_of(edits);
    assert_near(height_at(world, 100, 100, 1), 3 + COUNT / 2048.0, 1e-6);
    ffl_world_destroy(world);
    ffl_edits_destroy(edits);
    ffl_world_destroy(base);
    ffl_context_destroy(context);
    assert_int_equal(books.live_bytes, 0);
}

static void running_out_of_memory_changes_nothing_and_leaks_nothing(void **state)
{
    (void)state;
    ledger books = {0};
    ffl_context_options options = options_with_ledger(&books, 1);
    ffl_context *context;
    OK(ffl_context_create(&options, &context, &error));
    ffl_world *base = new_world(context, 1, HILLS);
    ffl_edits *edits = new_edits(base), *loaded;
    uint64_t dice = 4;
    for (int n = 0; n < 12; n++) {
        ffl_edit e = random_edit(&dice, 10, 60);
        const ffl_edits_info before = *ffl_edits_get_info(edits);
        ffl_status status = FFL_ERROR_MEMORY;
        for (long call = 1; status != FFL_OK; call++) {
            assert_int_equal(status, FFL_ERROR_MEMORY);
            assert_memory_equal(ffl_edits_get_info(edits), &before, sizeof before);
            books.fail_at = books.calls + call;
            status = ffl_edits_apply(edits, &e, NULL);
        }
        books.fail_at = 0;
    }
    size_t size;
    uint8_t *bytes = saved(edits, &size);
    ffl_status status = FFL_ERROR_MEMORY;
    for (long call = 1; status != FFL_OK; call++) {
        assert_int_equal(status, FFL_ERROR_MEMORY);
        books.fail_at = books.calls + call;
        status = ffl_edits_load(base, bytes, size, NULL, &loaded, NULL);
    }
    assert_int_equal(ffl_edits_get_info(loaded)->key, ffl_edits_get_info(edits)->key);
    free(bytes);
    ffl_edits_destroy(loaded);
    ffl_edits_destroy(edits);
    ffl_world_destroy(base);
    ffl_context_destroy(context);
    assert_int_equal(books.live_bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undo_and_redo_give_back_each_state_to_the_bit),
        cmocka_unit_test(edits_keep_their_history_over_another_world),
        cmocka_unit_test(many_edits_on_one_spot_take_no_more_work_or_memory),
        cmocka_unit_test(running_out_of_memory_changes_nothing_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
