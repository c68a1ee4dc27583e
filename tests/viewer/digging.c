#include "render/stage.h"
#include "support/job_system.h"
#include "window.h"

#include <farfell/edits.h>

enum { WIDTH = 64, HEIGHT = 36 };

/* The workers never run, so the frames must do the work. The mound is where four groves meet. */
static void trees_follow_an_edit_in_the_same_frame_as_the_ground(void **state)
{
    (void)state;
    job_system jobs = {.timing = JOBS_AT_THE_END};
    ledger books = {0};
    ffl_context *context = new_context_on(&jobs, &books, 2);
    ffl_world *world = new_world(context, 1, "noise factor=1 offset=20"), *dug;
    settings shown = {.layer = NO_LAYER, .distance = 100, .field_of_view = 50};
    camera eye = {.position = {0, 90, 0}, .altitude = 70};
    static stage s;
    window w;
    ffl_error error;
    ffl_edits *edits;
    assert_true(window_open(&w, WIDTH, HEIGHT, false, &error));
    assert_true(stage_create(&s, &qualities[QUALITY_LOW], w.software, &(picture){0}, &error));
    s.unedited = world;
    assert_int_equal(ffl_edits_create(world, NULL, &edits, &error), FFL_OK);
    ffl_edit mound;
    ffl_edit_init(&mound, sizeof mound);
    mound.kind = FFL_EDIT_RAISE;
    mound.radius = 40;
    mound.core = 0.6;
    mound.material = FFL_MATERIAL_FOREST;
    mound.height = 5;

    double top = 0;
    for (int stroke = 0; stroke < 3; stroke++) {
        assert_int_equal(ffl_edits_apply(edits, &mound, &error), FFL_OK);
        assert_int_equal(ffl_edits_make_world(edits, &dug, &error), FFL_OK);
        assert_true(stage_set_world(&s, dug, false, false, NO_LAYER, &error));
        for (int frame = 0; frame < 2; frame++) {
            assert_true(stage_update(&s, &eye, &shown, WIDTH, HEIGHT, 0.02,
                                     stroke ? DO_NOT_WAIT : WAIT_FOR_ALL, &error));
            assert_ptr_equal(s.groves.frame->world, s.terrain.frame->world);
        }
        assert_ptr_equal(s.terrain.frame->world, dug);
        if (stroke)
            assert_true(fabs(groves_top(&s.groves, 0, 0, 15) - top - mound.height) < 0.05);
        top = groves_top(&s.groves, 0, 0, 15);
        assert_true(top > 30);
        ffl_world_destroy(dug);
    }

    stage_destroy(&s);
    window_close(&w);
    ffl_edits_destroy(edits);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    finish_jobs(&jobs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trees_follow_an_edit_in_the_same_frame_as_the_ground)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
