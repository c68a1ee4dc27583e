#include "support/job_system.h"

static const double GRAVITY = 9.81, KMH = 1 / 3.6, LENGTH = 6 * 22;

/* Cheap to plan, with curves and grades; and a plain with neither. */
static const char HILLS[] = "noise scale=5000 octaves=2 factor=260 offset=60";
static const char PLAIN[] = "constant value=20";

static ffl_train_options usual_options(void)
{
    ffl_train_options options;
    ffl_train_options_init(&options, sizeof options);
    return options;
}

static ffl_train_controls levers(int reverser, double throttle, double brake, double cruise)
{
    ffl_train_controls controls;
    ffl_train_controls_init(&controls, sizeof controls);
    controls.reverser = reverser;
    controls.throttle = throttle;
    controls.brake = brake;
    controls.cruise = cruise;
    return controls;
}

static ffl_train *new_train(const ffl_world *world, ffl_train_options options)
{
    ffl_train *train;
    const ffl_train_state *state;
    OK(ffl_train_create(world, &options, &train, &error));
    OK(ffl_train_finish(train, NULL, &state, &error));
    assert_int_equal(state->vehicle_count, options.vehicles);
    return train;
}

static const ffl_train_state *drive(ffl_train *train, ffl_train_controls controls, double seconds)
{
    const ffl_train_state *state;
    OK(ffl_train_update(train, &controls, seconds, &state, &error));
    return state;
}

/* The line near a train, found without it. */
static ffl_line_point main_line_at(const ffl_world *world, int64_t leg, double distance)
{
    for (;;) {
        ffl_line *line;
        ffl_line_point point;
        bool before = distance < 0;
        leg -= before;
        OK(ffl_world_leg(world, leg, &line, NULL, &error));
        double length = ffl_line_get_info(line)->length;
        distance += before ? length : 0;
        ffl_line_at(line, distance, &point);
        ffl_line_destroy(line);
        if (distance >= 0 && distance <= length)
            return point;
        if (distance > length)
            distance -= length, leg++;
    }
}

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void check_on_the_rails(const ffl_world *world, const ffl_train_state *state, size_t index)
{
    const ffl_vehicle *v = &state->vehicles[index];
    for (int b = 0; b < 2; b++) {
        const ffl_pose *bogie = &v->bogies[b];
        ffl_line_point p =
            main_line_at(world, state->leg, state->distance - 22.0 * (double)index - 3.5 - 15 * b);
        assert_near(bogie->position[0], p.x, 1e-6);
        assert_near(bogie->position[1], p.y, 1e-6);
        assert_near(bogie->position[2], p.z, 1e-6);
        /* Its floor holds the way ahead, and the way from the left rail to the right. */
        const double ahead[] = {p.heading_x, p.grade, p.heading_z},
                     across[] = {-p.heading_z, p.cant, p.heading_x};
        assert_near(dot(bogie->up, ahead), 0, 1e-6);
        assert_near(dot(bogie->up, across), 0, 1e-6);
        assert_near(dot(bogie->forward, ahead), sqrt(dot(ahead, ahead)), 1e-6);
        assert_between(bogie->up[1], 0.98, 1);
        for (int k = 0; k < 3; k++)
            assert_near(v->body.position[k] + v->body.forward[k] * (7.5 - 15 * b), bogie->position[k],
                        0.01);
    }
    assert_near(dot(v->body.forward, v->body.up), 0, 1e-12);
    assert_near(dot(v->body.up, v->body.up), 1, 1e-12);
}

static void it_pulls_away_and_stops_as_its_figures_say(void **context)
{
    ffl_world *world = new_world(*context, 1, PLAIN);
    ffl_train_options options = usual_options();
    options.mass *= 2;
    ffl_train *train = new_train(world, usual_options()), *heavy = new_train(world, options);
    double before = drive(train, levers(1, 1, 0, 0), 5)->speed;
    assert_near(drive(train, levers(1, 1, 0, 0), 1)->speed - before, 330e3 / 300e3, 0.03);
    assert_near(drive(heavy, levers(1, 1, 0, 0), 5)->speed, before / 2, 0.1);

    /* At speed it is power that limits, and at last the top speed. */
    before = drive(train, levers(1, 1, 0, 0), 50)->speed;
    double gain = drive(train, levers(1, 1, 0, 0), 1)->speed - before;
    assert_between(gain, 8e6 / 300e3 / before - 0.08, 8e6 / 300e3 / before - 0.02);
    const ffl_train_state *state = drive(train, levers(1, 1, 0, 0), 150);
    assert_between(state->speed, 298 * KMH, 300 * KMH);

    /* The brake cuts the motors, drag helps a little, and a stopped train stays stopped. */
    double start = state->travelled, ideal = state->speed * state->speed / (2 * 1.2);
    state = drive(train, levers(1, 1, 1, 0), 80);
    assert_true(state->speed == 0 && state->throttle == 0 && state->brake == 1);
    assert_between(state->travelled - start, 0.92 * ideal, ideal);
    ffl_train_destroy(train);
    ffl_train_destroy(heavy);
    ffl_world_destroy(world);
}

static double mean_height(const ffl_train_state *state)
{
    double sum = 0;
    for (size_t i = 0; i < state->vehicle_count; i++)
        sum += state->vehicles[i].body.position[1];
    return sum / (double)state->vehicle_count;
}

/* So heavy a train loses nothing to the air, and rolling takes 0.12% of its weight. */
static void coasting_trades_height_for_speed(void **context)
{
    ffl_world *world = new_world(*context, 1, HILLS);
    ffl_train_options options = usual_options();
    options.mass = 1e9;
    options.vehicles = 12;
    options.speed = 70;
    ffl_train *train = new_train(world, options);
    double start = mean_height(drive(train, levers(0, 1, 0, 0), 0)), most_climbed = 0;
    for (int i = 0; i < 300; i++) {
        const ffl_train_state *state = drive(train, levers(0, 1, 0, 0), 1);
        double climbed = mean_height(state) - start;
        assert_near((70 * 70 - state->speed * state->speed) / (2 * GRAVITY),
                    climbed + 0.0012 * state->travelled, 0.1);
        most_climbed = fmax(most_climbed, fabs(climbed));
    }
    assert_true(most_climbed > 10);
    ffl_train_destroy(train);
    ffl_world_destroy(world);
}

static void cruise_control_holds_its_speed_up_and_down_hill_and_backward(void **context)
{
    ffl_world *world = new_world(*context, 1, HILLS);
    ffl_train *train = new_train(world, usual_options());
    double hardest_pull = 0, hardest_braking = 0;
    for (int reverser = 1; reverser >= -1; reverser -= 2) {
        drive(train, levers(reverser, 0, 0, 30), 100);
        for (int i = 0; i < 500; i++) {
            const ffl_train_state *state = drive(train, levers(reverser, 0, 0, 30), 1);
            assert_near(state->speed, 30 * reverser, 0.1);
            hardest_pull = fmax(hardest_pull, state->throttle);
            hardest_braking = fmax(hardest_braking, state->brake);
        }
    }
    assert_true(hardest_pull > 0.1 && hardest_braking > 0.05);
    assert_true(drive(train, levers(-1, 0, 1, 30), 60)->speed == 0);
    ffl_train_destroy(train);
    ffl_world_destroy(world);
}

static void the_frame_rate_changes_nothing(void **context)
{
    ffl_world *world = new_world(*context, 1, HILLS);
    const ffl_train_controls script[] = {levers(1, 1, 0, 0), levers(1, 0, 0.7, 0), levers(-1, 0, 0, 9)};
    const double frames[] = {40.003, 1 / 7.0, 1 / 60.0, 1 / 240.0, 0 /* uneven */};
    double first = 0;
    uint64_t dice = 1;
    for (size_t f = 0; f < COUNT_OF(frames); f++) {
        ffl_train *train = new_train(world, usual_options());
        double travelled = 0, speed = 0;
        for (size_t part = 0; part < COUNT_OF(script); part++) {
            for (double left = frames[0]; left > 0;) {
                double seconds = fmin(left, frames[f] > 0 ? frames[f] : roll_real(&dice, 0, 0.05));
                const ffl_train_state *state = drive(train, script[part], seconds);
                /* No judder: a frame shorter than a step still moves by its own share. */
                if (f > 0)
                    assert_near(state->travelled - travelled, (speed + state->speed) / 2 * seconds,
                                5e-4);
                travelled = state->travelled, speed = state->speed, left -= seconds;
            }
        }
        first = f ? first : travelled;
        assert_true(travelled > 500 && speed < -8);
        assert_near(travelled, first, 1e-7);
        ffl_train_destroy(train);
    }
    ffl_world_destroy(world);
}

static void it_starts_anywhere_and_knows_its_stations(void **context)
{
    ffl_world *world = new_world(*context, 1, HILLS);
    int stations = 0;
    for (int i = -2; i <= 2; i++) {
        ffl_train_options options = usual_options();
        options.leg = 1;
        options.distance = 9000.0 * i + 50;
        ffl_train *train = new_train(world, options);
        const ffl_train_state *state = drive(train, levers(1, 0, 1, 0), 0);
        ffl_line_point seen, truth = main_line_at(world, 1, options.distance - 1000);
        assert_true(ffl_train_look(train, -1000, &seen));
        assert_near(hypot(seen.x - truth.x, seen.z - truth.z), 0, 1e-6);
        assert_false(ffl_train_look(train, state->laid[0] + 1, &seen));
        assert_false(ffl_train_look(train, NAN, &seen));
        check_on_the_rails(world, state, 5);

        ffl_line *line;
        OK(ffl_world_leg(world, state->leg, &line, NULL, &error));
        const ffl_line_info *info = ffl_line_get_info(line);
        const double to_end[] = {info->length - state->distance, state->distance};
        for (int side = 0; side < 2; side++) {
            bool station = info->platforms[1 - side] > 0;
            assert_true(station ? state->to_station[side] == to_end[side]
                                : state->to_station[side] > to_end[side]);
            stations += station;
        }
        ffl_line_destroy(line);
        ffl_train_destroy(train);
    }
    assert_true(stations > 0);
    ffl_world_destroy(world);
}

static void it_stops_short_of_track_that_is_late(void **unused)
{
    (void)unused;
    ledger books = {0};
    job_system busy = {.timing = JOBS_AT_THE_END};
    ffl_context *context = new_context_on(&busy, &books, 2);
    ffl_world *world = new_world(context, 1, HILLS);
    for (int way = 1; way >= -1; way -= 2) {
        ffl_train *train;
        const ffl_train_state *state;
        OK(ffl_train_create(world, NULL, &train, &error));
        assert_int_equal(drive(train, levers(way, 1, 0, 0), 10)->vehicle_count, 0);
        OK(ffl_train_finish(train, NULL, &state, &error));
        assert_true(state->travelled == 0);
        for (int i = 0; i < 1000; i++) {
            double speed = state->speed;
            state = drive(train, levers(way, 1, 0, 0), 1);
            assert_near(state->speed, speed, 1.5);
            assert_true(state->laid[0] > 0 && state->laid[1] > LENGTH);
        }
        assert_true(state->held && state->speed == 0);
        assert_between(way > 0 ? state->laid[0] : state->laid[1] - LENGTH, 0.5, 2);
        check_on_the_rails(world, state, way > 0 ? 0 : 5);

        finish_jobs(&busy);
        state = drive(train, levers(way, 1, 0, 0), 10);
        assert_true(!state->held && state->speed * way > 5);
        ffl_train_destroy(train);
        finish_jobs(&busy);
    }

    /* A job that starts after everything is gone finds nothing to do. */
    ffl_train *train;
    OK(ffl_train_create(world, NULL, &train, &error));
    drive(train, levers(1, 0, 0, 0), 0);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    ffl_train_destroy(train);
    finish_jobs(&busy);
    assert_int_equal(books.live_bytes, 0);
}

static void workers_lay_the_same_ride(void **context)
{
    ffl_context *threaded = new_context(3, NULL);
    ffl_world *worlds[] = {new_world(*context, 1, HILLS), new_world(threaded, 1, HILLS)};
    ffl_vehicle ends[2];
    for (int w = 0; w < 2; w++) {
        ffl_train *train = new_train(worlds[w], usual_options());
        const ffl_train_state *state;
        for (int i = 0; i < 20; i++) {
            assert_false(drive(train, levers(1, 0, 0, 50), 30)->held);
            OK(ffl_train_finish(train, NULL, &state, &error));
        }
        ends[w] = state->vehicles[3];
        ffl_world_destroy(worlds[w]);
        ffl_train_destroy(train);
    }
    assert_int_equal(hash_bytes(0, &ends[0], sizeof *ends), hash_bytes(0, &ends[1], sizeof *ends));
    ffl_context_destroy(threaded);
}

/* The sanitizers get a short ride, which ends before the cache is full and memory levels off. */
#ifdef FFL_NO_UNROLL
static const double LONG_RIDE = 60e3;
#else
static const double LONG_RIDE = 1000e3;
#endif

static void a_long_ride_keeps_to_the_rails_in_flat_memory(void **unused)
{
    (void)unused;
    ledger books = {0};
    ffl_context_options options = options_with_ledger(&books, 1);
    options.cache_bytes = 2 << 20;
    ffl_context *context;
    OK(ffl_context_create(&options, &context, &error));
    ffl_world *world = new_world(context, 2, HILLS);
    ffl_train *train = new_train(world, usual_options());
    const ffl_train_state *state = drive(train, levers(1, 1, 0, 0), 60);
    long most_held[2] = {0, 0};
    double most_cant = 0;
    for (size_t tick = 0; state->travelled < LONG_RIDE; tick++) {
        const ffl_pose before = state->vehicles[0].body;
        double travelled = state->travelled;
        state = drive(train, levers(1, 1, 0, 0), 0.5);
        const ffl_pose *now = &state->vehicles[0].body;
        assert_true(!state->held && state->laid[0] > 10e3 && state->speed > 40);
        assert_near(hypot(now->position[0] - before.position[0], now->position[2] - before.position[2]),
                    state->travelled - travelled, 0.15);
        if (tick % 8 == 0)
            check_on_the_rails(world, state, tick / 8 % 6);
        most_cant = fmax(most_cant, fabs(now->up[0] * now->forward[2] - now->up[2] * now->forward[0]));
        long *most = &most_held[state->travelled > LONG_RIDE * 0.6];
        *most = books.live_bytes > *most ? books.live_bytes : *most;
    }
    assert_true(most_cant > 0.01);
    if (LONG_RIDE >= 1000e3)
        assert_between(most_held[1], 1, most_held[0] + (128 << 10));
    ffl_train_destroy(train);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    assert_int_equal(books.live_bytes, 0);
}

static void it_goes_on_after_memory_ran_out(void **unused)
{
    (void)unused;
    ledger books = {0};
    ffl_context_options options = options_with_ledger(&books, 1);
    ffl_context *context;
    OK(ffl_context_create(&options, &context, &error));
    ffl_world *world = new_world(context, 1, PLAIN);
    ffl_train *train;
    for (int call = 1; call <= 2; call++) {
        books.fail_at = books.calls + call;
        REFUSED(FFL_ERROR_MEMORY, "memory", ffl_train_create(world, NULL, &train, &error));
    }
    train = new_train(world, usual_options());
    const ffl_train_controls full = levers(1, 1, 0, 0);
    const ffl_train_state *state;
    books.fail_at = books.calls + 1;
    REFUSED(FFL_ERROR_MEMORY, "memory", ffl_train_update(train, &full, 10, &state, &error));
    double laid = state->laid[0];
    assert_true(state->travelled > 10 && drive(train, full, 2)->laid[0] > laid);
    ffl_train_destroy(train);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    assert_int_equal(books.live_bytes, 0);
}

static void a_railway_can_be_taken_out_again(void **context)
{
    ffl_recipe *recipe = new_recipe(*context, 1, PLAIN);
    ffl_node railway = add_node(recipe, "railway");
    const ffl_node sections[] = {FFL_NO_NODE, railway, FFL_NO_NODE};
    uint64_t keys[3];
    for (int i = 0; i < 3; i++) {
        ffl_world *world;
        if (i > 0)
            OK(ffl_recipe_connect(recipe, FFL_ROOT, "railway", sections[i], &error));
        OK(ffl_world_create(recipe, &world, &error));
        keys[i] = ffl_world_get_info(world)->key;
        ffl_world_destroy(world);
    }
    assert_true(keys[0] != keys[1] && keys[0] == keys[2]);
    ffl_recipe_destroy(recipe);
}

static void bad_arguments_are_named(void **context)
{
    ffl_world *world = new_world(*context, 1, PLAIN);
    ffl_train *train;
    const ffl_train_state *state;
    ffl_train_options options = usual_options();
    options.bogie_spacing = 23;
    REFUSED(FFL_ERROR_ARGUMENT, "bogie_spacing", ffl_train_create(world, &options, &train, &error));
    options = usual_options();
    options.distance = NAN;
    REFUSED(FFL_ERROR_ARGUMENT, "distance", ffl_train_create(world, &options, &train, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "world", ffl_train_create(NULL, NULL, &train, &error));
    train = new_train(world, usual_options());
    const struct {
        ffl_train_controls controls;
        double seconds;
        const char *word;
    } cases[] = {{levers(2, 0, 0, 0), 1, "reverser"}, {levers(1, NAN, 0, 0), 1, "throttle"},
                 {levers(1, 0, -1, 0), 1, "brake"},   {levers(1, 0, 0, -5), 1, "cruise"},
                 {levers(1, 1, 0, 0), -1, "seconds"}, {levers(1, 1, 0, 0), INFINITY, "seconds"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        REFUSED(FFL_ERROR_ARGUMENT, cases[i].word,
                ffl_train_update(train, &cases[i].controls, cases[i].seconds, &state, &error));
    assert_true(state->travelled == 0);
    ffl_train_destroy(train);
    ffl_train_destroy(NULL);
    ffl_world_destroy(world);
}

/* With no workers, track is never late, however fast the tests drive. */
static int share_lone_context(void **state)
{
    *state = new_context(1, NULL);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_pulls_away_and_stops_as_its_figures_say),
        cmocka_unit_test(coasting_trades_height_for_speed),
        cmocka_unit_test(cruise_control_holds_its_speed_up_and_down_hill_and_backward),
        cmocka_unit_test(the_frame_rate_changes_nothing),
        cmocka_unit_test(it_starts_anywhere_and_knows_its_stations),
        cmocka_unit_test(it_stops_short_of_track_that_is_late),
        cmocka_unit_test(workers_lay_the_same_ride),
        cmocka_unit_test(a_long_ride_keeps_to_the_rails_in_flat_memory),
        cmocka_unit_test(it_goes_on_after_memory_ran_out),
        cmocka_unit_test(a_railway_can_be_taken_out_again),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, share_lone_context, destroy_shared_context);
}
