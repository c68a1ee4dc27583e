#include "game.h"

static double zigzag(double t)
{
    return fabs(t - floor(t) - 0.5) * 4 - 1;
}

float hills_height(const hills *shape, double x, double z, double spacing)
{
    const ffl_area *p = &shape->plateau;
    bool raised = x > p->west && x < p->east && z > p->north && z < p->south;
    double hill = 60 * zigzag(x / 613) * zigzag(z / 457 + 0.3) + 9 * zigzag((x + 2 * z) / 91);
    double detail = fmin(spacing, 64) * 0.3 * zigzag((x * 0.37 - z * 0.23) / spacing);
    return (float)(shape->lift + hill + detail + (raised ? shape->plateau_height : 0));
}

static ffl_status sample_hills(void *user, const double *x, const double *z, size_t count,
                               double spacing, float *values, ffl_error *error)
{
    (void)error;
    for (size_t i = 0; i < count; i++)
        values[i] = hills_height(user, x[i], z[i], spacing);
    return FFL_OK;
}

ffl_world *hills_world(ffl_context *context, hills shape)
{
    ffl_recipe *recipe;
    ffl_world *world;
    ffl_node node;
    ffl_sampler sampler;
    ffl_sampler_init(&sampler, sizeof sampler);
    sampler.sample = sample_hills;
    sampler.release = free;
    sampler.user = malloc(sizeof shape);
    *(hills *)sampler.user = shape;
    sampler.low = -1e6;
    sampler.high = 1e6;
    OK(ffl_recipe_create(context, &recipe, &error));
    OK(ffl_recipe_add(recipe, "callback", &node, &error));
    OK(ffl_recipe_set_sampler(recipe, node, &sampler, &error));
    OK(ffl_recipe_connect(recipe, FFL_ROOT, "height", node, &error));
    OK(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    return world;
}

typedef enum chunk_state { PREPARED, ARRIVED, FREED } chunk_state;

static ffl_status attach(void *user, const ffl_world *world, ffl_chunk *chunk,
                         const ffl_monitor *monitor, ffl_error *error)
{
    (void)world, (void)monitor, (void)error;
    game *g = user;
    chunk->user = calloc(1, sizeof(chunk_state));
    atomic_fetch_add(&g->attached, 1);
    atomic_fetch_add(&g->prepared, 1);
    return FFL_OK;
}

static void detach(void *user, ffl_chunk *chunk)
{
    game *g = user;
    assert_true(!g->stream || *(chunk_state *)chunk->user != ARRIVED);
    atomic_fetch_sub(&g->attached, 1);
    free(chunk->user);
}

void game_begin(game *g, int threads, job_system *submit, void *user)
{
    *g = (game){0};
    ffl_context_options options = options_with_ledger(&g->books, threads);
    options.submit = submit;
    options.submit_user = user;
    OK(ffl_context_create(&options, &g->context, &error));

    ffl_stream_options_init(&g->options, sizeof g->options);
    g->options.cells = 4;
    g->options.levels = 7;
    g->options.colours = 0;
    g->options.budget_bytes = 4 << 20;
    g->options.prepare = attach;
    g->options.release = detach;
    g->options.user = g;
    ffl_view_init(&g->view, sizeof g->view);
    g->view.distance = 500;
    g->view.max_error_pixels = 20;
    g->view.position[1] = hills_height(&(hills){0}, 0, 0, 1) + 2;
}

void game_start(game *g, hills shape)
{
    ffl_world *world = hills_world(g->context, shape);
    OK(ffl_stream_create(world, &g->options, &g->stream, &error));
    ffl_world_destroy(world);
}

void game_change(game *g, hills shape, const ffl_area *changed)
{
    ffl_world *world = hills_world(g->context, shape);
    OK(ffl_stream_set_world(g->stream, world, changed, &error));
    ffl_world_destroy(world);
}

void game_end(game *g)
{
    ffl_stream *stream = g->stream;
    g->stream = NULL;
    ffl_context_destroy(g->context);
    ffl_stream_destroy(stream);
    assert_int_equal(g->attached, 0);
    assert_int_equal(g->books.live_bytes, 0);
}

static void advance(const ffl_chunk *chunk, chunk_state from, chunk_state to)
{
    assert_int_equal(*(chunk_state *)chunk->user, from);
    *(chunk_state *)chunk->user = to;
}

void game_accept(game *g)
{
    const ffl_frame *frame = g->frame;
    for (size_t i = 0; i < frame->freed_count; i++)
        advance(frame->freed[i], ARRIVED, FREED);
    for (size_t i = 0; i < frame->arrived_count; i++)
        advance(frame->arrived[i], PREPARED, ARRIVED);
    for (size_t i = 0; i < frame->drawn_count; i++) {
        advance(frame->drawn[i], ARRIVED, ARRIVED);
        if (frame->drawn[i]->parent)
            advance(frame->drawn[i]->parent, ARRIVED, ARRIVED);
    }
    g->known += (long long)frame->arrived_count - (long long)frame->freed_count;
    assert_true(frame->bytes <= g->options.budget_bytes);
    /* The stream's own figure could be wrong, so count the vertices that exist too. */
    long long side = g->options.cells + 3, each = side * side * 40 + (long long)g->options.user_bytes;
    assert_true(g->attached * each <= (long long)g->options.budget_bytes);
}

void game_update(game *g)
{
    OK(ffl_stream_update(g->stream, &g->view, &g->frame, &error));
    game_accept(g);
}

void game_finish(game *g)
{
    for (int calls = 0; calls == 0 || !g->frame->settled; calls++) {
        assert_true(calls < 10);
        OK(ffl_stream_finish(g->stream, &g->view, NULL, &g->frame, &error));
        game_accept(g);
    }
}

static double vertex_height(const ffl_chunk *chunk, int i, int j, double morph)
{
    int cells = chunk->window.width - 1, v = (j + 1) * (cells + 3) + i + 1;
    double s = (double)i / cells, t = (double)j / cells;
    if (morph < 0)
        morph = (chunk->morph[0] * (1 - s) + chunk->morph[1] * s) * (1 - t) +
                (chunk->morph[2] * (1 - s) + chunk->morph[3] * s) * t;
    return chunk->positions[3 * v + 1] * (1 - morph) + chunk->parent_heights[v] * morph;
}

double chunk_height(const ffl_chunk *chunk, double x, double z, double morph)
{
    double s = (x - chunk->x) / chunk->window.spacing_x, t = (z - chunk->z) / chunk->window.spacing_z;
    int i = (int)fmin(s, chunk->window.width - 2), j = (int)fmin(t, chunk->window.height - 2);
    s -= i;
    t -= j;
    double side = s > t ? vertex_height(chunk, i + 1, j, morph) : vertex_height(chunk, i, j + 1, morph);
    return vertex_height(chunk, i, j, morph) * (1 - fmax(s, t)) + side * fabs(s - t) +
           vertex_height(chunk, i + 1, j + 1, morph) * fmin(s, t);
}

const ffl_chunk *game_chunk_at(const game *g, double x, double z)
{
    const ffl_chunk *found = NULL;
    for (size_t i = 0; i < g->frame->drawn_count; i++) {
        const ffl_chunk *chunk = g->frame->drawn[i];
        if (x >= chunk->x && x < chunk->x + chunk->size_x && z >= chunk->z &&
            z < chunk->z + chunk->size_z) {
            assert_null(found);
            found = chunk;
        }
    }
    return found;
}

static void check_border(const game *g, const ffl_chunk *chunk, uint64_t *random)
{
    int edge = (int)(roll_real(random, 0, 1) * 4);
    double along = floor(roll_real(random, 0, 1) * 64) / 64, across = edge % 2,
           outward = edge % 2 ? 0.25 : -0.25;
    double x = chunk->x + chunk->size_x * (edge < 2 ? across : along);
    double z = chunk->z + chunk->size_z * (edge < 2 ? along : across);
    const ffl_chunk *other =
        game_chunk_at(g, x + (edge < 2 ? outward : 0), z + (edge < 2 ? 0 : outward));
    if (!other)
        return;
    assert_true(abs(other->level - chunk->level) <= 1);
    assert_true(fabs(chunk_height(chunk, x, z, -1) - chunk_height(other, x, z, -1)) < 0.01);
}

void game_check_ground(const game *g, uint64_t *random)
{
    for (int i = 0; i < 24 && g->frame->reach > 0; i++) {
        double angle = roll_real(random, 0, 1) * 7,
               distance = pow(roll_real(random, 0, 1), 2) * g->frame->reach;
        const ffl_chunk *chunk = game_chunk_at(g, g->view.position[0] + cos(angle) * distance,
                                               g->view.position[2] + sin(angle) * distance);
        assert_non_null(chunk);
        check_border(g, chunk, random);
        check_border(g,
                     g->frame->drawn[(size_t)(roll_real(random, 0, 1) * (double)g->frame->drawn_count)],
                     random);
    }
}
