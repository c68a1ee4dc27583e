/* What someone on foot sees: running water, what grows and lies beside it, and where the eye is put. */
#include "footing.h"
#include "render/stage.h"
#include "support/support.h"
#include "viewpoint.h"
#include "window.h"

#include <stdio.h>

enum { SIDE = 96 };

/* A river runs east along z = 0, down a hill of this height. It is steepest at x = 200. */
static ffl_world *new_hillside(ffl_context *context, double height)
{
    char nodes[300];
    snprintf(
        nodes, sizeof nodes,
        "river width=8 meander=0 points=100,0,300,0,; climate moisture=0.9 variety=0; surface woods=1;"
        "radial radius=400 inside=%g outside=20; world climate=@2 surface=@3",
        20 + height);
    return new_world(context, 1, nodes);
}

typedef struct scene_of_river {
    uint8_t frames[2][SIDE][SIDE][4]; /* a moment apart, from above, with 8 pixels to a metre */
    size_t stones_in_water, stones_on_banks, ferns, wet_plants;
} scene_of_river;

static void count_sprigs(const ffl_world *world, const ffl_frame *ground, scene_of_river *seen)
{
    for (size_t i = 0; i < ground->drawn_count; i++) {
        const ffl_chunk *chunk = ground->drawn[i];
        const undergrowth *own = terrain_undergrowth(chunk);
        for (const sprig *s = own->sprigs; s < own->sprigs + own->count; s++) {
            const double x = chunk->x + s->position[0], z = chunk->z + s->position[2];
            if (fabs(x - 200) > 20 || fabs(z) > 40)
                continue;
            double surface;
            assert_true(surface_height(world, x, z, &surface, NULL));
            assert_near(s->position[1] + s->water_cm / 100.0, surface, 0.6);
            const bool is_stone = s->model >= MODEL_STONE;
            seen->stones_in_water += is_stone && s->water_cm > 0;
            seen->stones_on_banks += is_stone && s->water_cm == 0 && fabs(z) < 8;
            seen->ferns += !is_stone && s->model >= MODEL_FERN;
            seen->wet_plants += !is_stone && fabs(z) < 3;
        }
    }
}

static void look_at_river(ffl_context *context, double height, scene_of_river *seen)
{
    ffl_world *world = new_hillside(context, height);
    settings shown = {.layer = NO_LAYER, .distance = 60, .field_of_view = 33.4, .hour = 12, .haze = 1};
    shown.show[SHOW_BARE] = true;
    camera eye = {.position = {200, 0, 0}, .pitch = -90, .altitude = 20};
    quality close = qualities[QUALITY_LOW];
    close.max_error = 0.1;
    close.tree_mesh_metres = 80;
    static stage s;
    window w;
    ffl_error error;
    assert_true(surface_height(world, 200, 0, &eye.position[1], &error));
    eye.position[1] += eye.altitude;
    assert_true(window_open(&w, SIDE, SIDE, false, &error));
    assert_true(stage_create(&s, &close, w.software, &(picture){0}, &error));
    assert_true(stage_set_world(&s, world, false, false, NO_LAYER, &error));
    assert_true(stage_update(&s, &eye, &shown, SIDE, SIDE, 0, WAIT_FOR_ALL, &error));
    target output = gl_target(UNIT_PICTURE, GL_RGBA8, SIDE, SIDE, GL_NEAREST);
    for (int frame = 0; frame < 2; frame++) {
        assert_true(stage_draw(&s, &eye, &shown, 0.25 * frame, true, &output, &error));
        glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, seen->frames[frame]);
    }
    count_sprigs(world, s.terrain.frame, seen);
    gl_target_destroy(&output);
    stage_destroy(&s);
    window_close(&w);
    ffl_world_destroy(world);
}

/* These two look only at the middle of the river. */
static double white_share(const scene_of_river *seen)
{
    int white = 0;
    for (int j = SIDE / 3; j < 2 * SIDE / 3; j++)
        for (int i = 0; i < SIDE; i++)
            white += seen->frames[0][j][i][0] > 170 && seen->frames[0][j][i][2] > 170;
    return 3.0 * white / (SIDE * SIDE);
}

static int pixels_moved_east(const scene_of_river *seen)
{
    enum { MOST = 12 };
    int best = 0, least = INT32_MAX;
    for (int shift = -MOST; shift <= MOST; shift++) {
        int misfit = 0;
        for (int j = SIDE / 3; j < 2 * SIDE / 3; j++)
            for (int i = MOST; i < SIDE - MOST; i++)
                misfit += abs(seen->frames[1][j][i + shift][0] - seen->frames[0][j][i][0]);
        if (misfit < least)
            least = misfit, best = shift;
    }
    return best;
}

static void a_steep_river_is_white_and_stony_and_runs_downhill(void **state)
{
    static scene_of_river steep, gentle;
    look_at_river(*state, 80, &steep);
    look_at_river(*state, 0.3, &gentle);
    assert_between(white_share(&steep), 0.25, 0.95);
    assert_between(white_share(&gentle), 0, 0.01);
    assert_in_range(pixels_moved_east(&steep), 4, 8); /* 3 m a second */
    assert_true(steep.stones_in_water > 5 && steep.stones_on_banks > 20);
    assert_true(gentle.stones_in_water + gentle.stones_on_banks < steep.stones_on_banks / 4);
    assert_true(steep.ferns > 200);
    assert_int_equal(steep.wet_plants + gentle.wet_plants, 0);
}

/* By the models' own vertices. */
static double room_round(const camera *eye, const ffl_world *world, double *top)
{
    static ffl_prop props[20000];
    static prop_vertex model[MAX_MODEL_VERTICES];
    ffl_scatter area;
    ffl_scatter_init(&area, sizeof area);
    area.west = eye->position[0] - 20, area.east = area.west + 40;
    area.north = eye->position[2] - 20, area.south = area.north + 40;
    size_t count;
    OK(ffl_world_scatter(world, &area, props, COUNT_OF(props), &count, NULL, &error));
    assert_in_range(count, 10, COUNT_OF(props));
    double least = INFINITY;
    for (uint32_t m = 0; m < MODEL_COUNT; m++) {
        const int vertices = prop_model_build((int)m, model);
        for (const ffl_prop *p = props; p < props + count; p++) {
            if ((uint32_t)p->kind * MODELS_PER_KIND + p->dice % MODELS_PER_KIND != m)
                continue;
            const double span = hypot(p->x - eye->position[0], p->z - eye->position[2]);
            *top = fmax(*top, p->y + p->size);
            for (const prop_vertex *v = model; span < p->size && v < model + vertices; v++)
                least =
                    fmin(least, hypot(fmax(span - p->size * hypotf(v->position[0], v->position[2]), 0),
                                      p->y + p->size * v->position[1] - eye->position[1]));
        }
    }
    return least;
}

static void a_viewpoint_in_a_forest_is_at_eye_level_and_in_no_tree(void **state)
{
    for (uint64_t seed = 1; seed <= 7; seed++) {
        const bool is_thicket = seed == 7;
        char nodes[200];
        snprintf(nodes, sizeof nodes,
                 "climate moisture=0.9 temperature=%d variety=0; surface woods=1; scatter cell_size=%d "
                 "tree_height=%d; noise scale=600 octaves=2 factor=60 offset=100;"
                 "world climate=@1 surface=@2 scatter=@3",
                 seed % 2 ? 8 : 20, is_thicket ? 1 : 7, is_thicket ? 4 : 14);
        ffl_world *world = new_world(*state, seed, nodes);
        camera eye = {0};
        assert_true(viewpoint_find(&eye, VIEWPOINT_SUMMIT, world, &(ffl_area){0, 0, 1500, 1500},
                                   (const float[]){0.6f, 0.8f, 0}, NULL));
        float *ground = sample_heights(
            world, square_cells(llround(eye.position[0]), llround(eye.position[2]), 1, 1, 1));
        double top = -INFINITY;
        assert_between(room_round(&eye, world, &top), 0.7, INFINITY);
        if (is_thicket)
            assert_between(eye.position[1], *ground + 4, top + 3);
        else
            assert_near(eye.position[1] - *ground, 1.7, 0.01);
        free(ground);
        ffl_world_destroy(world);
    }
}

static void a_low_hill_is_a_summit_though_a_mountain_stands_outside_the_region(void **state)
{
    ffl_world *world = new_world(*state, 1,
                                 "radial x=200 z=-100 radius=400 inside=60 outside=10; "
                                 "radial x=1300 radius=300 inside=900; add a=@1 b=@2");
    camera eye = {0};
    assert_true(viewpoint_find(&eye, VIEWPOINT_SUMMIT, world, &(ffl_area){-800, -800, 800, 800},
                               (const float[]){0.6f, 0.8f, 0}, NULL));
    assert_between(hypot(eye.position[0] - 200, eye.position[2] + 100), 0, 50);
    ffl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steep_river_is_white_and_stony_and_runs_downhill),
        cmocka_unit_test(a_viewpoint_in_a_forest_is_at_eye_level_and_in_no_tree),
        cmocka_unit_test(a_low_hill_is_a_summit_though_a_mountain_stands_outside_the_region)};
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
