/* After a jump to a far place the screen is blank until the coarsest ground is there, so nothing else
 * may have the workers first. One grove on eroded land costs more than all of that ground. */
#include "render/stage.h"
#include "support/job_system.h"
#include "window.h"

enum { WIDTH = 64, HEIGHT = 36, MOST_FRAMES = 4 };

static size_t chunks_wanted_besides_ground(const stage *s)
{
    size_t pending = s->groves.frame->pending;
    for (int detail = 0; detail < TRACK_DETAILS; detail++)
        pending += s->railway.levels[detail].frame->pending;
    return pending;
}

static void the_ground_comes_before_trees_and_track(void **state)
{
    (void)state;
    job_system jobs = {.timing = JOBS_AT_THE_END};
    ledger books = {0};
    ffl_context *context = new_context_on(&jobs, &books, 2);
    ffl_world *world = new_world(context, 1, "railway; noise factor=1 offset=20; world railway=@1");
    settings shown = {.layer = NO_LAYER, .distance = 300, .field_of_view = 50};
    camera eye = {.position = {0, 60, 0}, .altitude = 40};
    static stage s;
    window w;
    ffl_error error;
    assert_true(window_open(&w, WIDTH, HEIGHT, false, &error));
    assert_true(stage_create(&s, &qualities[QUALITY_LOW], w.software, &(picture){0}, &error));
    assert_true(stage_set_world(&s, world, true, false, NO_LAYER, &error));
    assert_true(stage_update(&s, &eye, &shown, WIDTH, HEIGHT, 0, WAIT_FOR_ALL, &error));

    eye.position[0] = 1e6;
    int blank_frames = 0;
    for (;; blank_frames++, finish_jobs(&jobs)) {
        assert_true(stage_update(&s, &eye, &shown, WIDTH, HEIGHT, 0.1, DO_NOT_WAIT, &error));
        if (s.terrain.frame->reach == shown.distance)
            break;
        assert_in_range(blank_frames, 0, MOST_FRAMES);
        assert_int_equal(chunks_wanted_besides_ground(&s), 0);
    }
    assert_true(blank_frames > 0 && s.terrain.frame->drawn_count > 0);
    assert_true(chunks_wanted_besides_ground(&s) > 0);

    stage_destroy(&s);
    window_close(&w);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    finish_jobs(&jobs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_ground_comes_before_trees_and_track)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
