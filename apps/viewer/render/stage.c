#include "render/stage.h"

#include "failure.h"

#include <string.h>

/* Uploads allowed for each second that a frame took: a slow frame hides more of them. */
enum { ARRIVALS_PER_SECOND = 2400, FEWEST_ARRIVALS = 32 };
/* Enough for a brush 500 m wide. The trees under a wider one follow later, and hold up no frame. */
enum { MOST_AWAITED_GROVES = 16 };

/* Shares of the limit on triangles in sight, between which the allowance rests; and its change a
 * second. */
static const double CROWDED = 0.94, ROOMY = 0.8, ALLOWANCE_RATE = 0.5;

/* Looking down more steeply than this, in degrees, the picture shows all sides. */
static const double STEEPEST_FACING = -55;

static const double TREE_EASING_SECONDS = 0.4;
/* The train shows from close by, even while there is no ground yet. */
static const double TRAIN_REACH = 250;
/* Only the lamps round a point this far in front of the camera give light. */
static const double LAMP_LEAD_METRES = 50;

static bool upload_user_texture(stage *s, const picture *image, bool software, ffl_error *error)
{
    GLint largest;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (image->width > largest || image->height > largest)
        return FAIL(error, "the texture is %d x %d pixels; the graphics driver allows %d on a side",
                    (int)image->width, (int)image->height, (int)largest);
    s->user_texture =
        gl_texture(UNIT_USER_TEXTURE, GL_SRGB8_ALPHA8, image->width, image->height, 0, GL_LINEAR);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image->width, image->height, GL_RGBA, GL_UNSIGNED_BYTE,
                    image->pixels);
    gl_finish_tiling(GL_TEXTURE_2D, !software);
    return true;
}

bool stage_create(stage *s, const quality *q, bool software, const picture *user_texture,
                  ffl_error *error)
{
    shader_kit kit = {.error = error};
    *s = (stage){.quality = q, .allowance = 2 * (double)q->triangles};
    if (user_texture->pixels && !upload_user_texture(s, user_texture, software, error))
        return false;
    renderer_create(&s->renderer, &kit, q, software);
    terrain_create(&s->terrain, &kit, q, &s->railway.clear, s->user_texture);
    groves_create(&s->groves, &kit, q);
    s->kit = kit;
    return !kit.failed;
}

void stage_destroy(stage *s)
{
    if (!s->quality)
        return;
    stock_destroy(&s->stock);
    railway_destroy(&s->railway);
    groves_destroy(&s->groves);
    terrain_destroy(&s->terrain);
    renderer_destroy(&s->renderer);
    glDeleteTextures(1, &s->user_texture);
    *s = (stage){0};
}

bool recipe_is_carved(const ffl_recipe *recipe)
{
    for (ffl_node node = 0; recipe && ffl_recipe_get_type(recipe, node); node++)
        if (strcmp(ffl_recipe_get_type(recipe, node)->name, "carve") == 0)
            return true;
    return false;
}

bool stage_set_world(stage *s, const ffl_world *world, bool has_railway, bool is_carved, int layer,
                     ffl_error *error)
{
    s->wanted = world;
    s->has_main_line = has_railway;
    s->wants_railway = s->has_main_line || ffl_world_count_roads(world) > 0;
    /* A heightmap's own cells are often too wide to show gullies, or to hold a cutting. */
    const double widest_cell = is_carved ? 1 : s->wants_railway ? 2 : INFINITY;
    return terrain_set_world(&s->terrain, world, widest_cell, layer, error);
}

void stage_forget_world(stage *s)
{
    railway_clear(&s->railway);
    groves_clear(&s->groves);
    ffl_stream_destroy(s->terrain.stream);
    s->terrain.stream = NULL;
    s->terrain.frame = NULL;
}

/* The stream limits the triangles all round. Where most of them lie in one direction, as from a ship
 * off a mountainous coast, that limit comes down until those in sight are few enough. */
static bool update_terrain(stage *s, ffl_view *view, const pass *seeing, patience wait,
                           ffl_error *error)
{
    const double most = (double)s->quality->triangles;
    bool too_many;
    do {
        view->max_triangles = (uint64_t)s->allowance;
        if (!terrain_update(&s->terrain, view, wait, error))
            return false;
        s->triangles = terrain_count(&s->terrain, seeing);
        double share = (double)s->triangles / most;
        too_many = share > 1 && s->allowance > most;
        if (share > (wait == WAIT_FOR_ALL ? 1 : CROWDED))
            s->allowance *= wait == WAIT_FOR_ALL ? CROWDED / share : 1 - ALLOWANCE_RATE * view->seconds;
        else if (share < ROOMY)
            s->allowance *= 1 + ALLOWANCE_RATE * view->seconds;
        s->allowance = fmax(most * CROWDED, fmin(2 * most, s->allowance));
    } while (too_many && wait == WAIT_FOR_ALL);
    return true;
}

/* At the start and after a jump the screen is blank as far as the coarsest ground is missing. One grove
 * or one square of track can hold a worker for seconds, so they wait. */
static bool lacks_horizon(const stage *s, const ffl_view *view)
{
    return s->terrain.frame->reach < view->distance && s->terrain.frame->pending > 0;
}

/* Props follow the ground that is drawn. But an edit takes both streams two frames, so there they start
 * together. */
static const ffl_world *world_of_groves(stage *s)
{
    const ffl_world *drawn = s->terrain.frame->world;
    const uint64_t key = ffl_world_get_info(s->unedited ? s->unedited : s->wanted)->key;
    if (drawn == s->wanted)
        s->drawn_unedited_key = key;
    return key == s->drawn_unedited_key ? s->wanted : drawn;
}

/* At first, props leave the workers to the ground. */
static bool update_groves(stage *s, ffl_view *view, const camera *eye, patience wait, ffl_error *error)
{
    const ffl_frame *ground = s->terrain.frame;
    const ffl_world *world = world_of_groves(s);
    if ((!s->groves.stream || s->groves.world != world) && !groves_set_world(&s->groves, world, error))
        return false;
    if (lacks_horizon(s, view) || (!s->groves.frame && ground->pending > FEWEST_ARRIVALS))
        return true;
    view->distance =
        eye->altitude > 2 * s->quality->tree_metres ? 1 : fmin(s->quality->tree_metres, view->distance);
    view->max_awaited = MOST_AWAITED_GROVES;
    s->tree_reach = s->groves.frame ? s->tree_reach : 0;
    bool updated = groves_update(&s->groves, view, wait, error);
    double eased = wait == WAIT_FOR_ALL ? 1 : 1 - exp(-view->seconds / TREE_EASING_SECONDS);
    s->tree_reach += (s->groves.frame->reach - s->tree_reach) * eased;
    return updated;
}

/* The track changes when the ground that is drawn does. */
static bool update_railway(stage *s, const ffl_view *view, patience wait, ffl_error *error)
{
    const ffl_world *drawn = s->terrain.frame->world;
    s->kit.error = error;
    if (s->wants_railway && !s->railway.quality) {
        railway_create(&s->railway, &s->kit, s->quality);
        if (!stock_create(&s->stock, &s->kit))
            return false;
    }
    const ffl_world *under = s->unedited ? s->unedited : s->wanted;
    const uint64_t key = ffl_world_get_info(drawn)->key;
    if ((key != s->track_ground_key || drawn == s->wanted) && s->railway.world != under)
        railway_clear(&s->railway);
    s->track_ground_key = key;
    if (!s->railway.world && drawn == s->wanted && s->wants_railway) {
        s->railway.has_main_line = s->has_main_line;
        if (!railway_set_world(&s->railway, under, error))
            return false;
    }
    return !s->railway.world || lacks_horizon(s, view) ||
           railway_update(&s->railway, view, wait, error);
}

static double window_scale(const stage *s, int width, int height)
{
    int most = s->quality->window_pixels;
    return most ? fmin(1, sqrt((double)most / width / height)) : 1;
}

bool stage_update(stage *s, const camera *eye, const settings *shown, int width, int height,
                  double seconds, patience wait, ffl_error *error)
{
    ffl_view view;
    ffl_view_init(&view, sizeof view);
    for (int k = 0; k < 3; k++)
        view.position[k] = eye->position[k];
    view.distance = shown->distance;
    view.seconds = seconds;
    view.focal_pixels = height * (wait == WAIT_FOR_ALL ? 1 : window_scale(s, width, height)) /
                        (2 * tan(shown->field_of_view * RADIANS_PER_DEGREE / 2));
    view.max_error_pixels = s->quality->max_error;
    view.max_arrivals = FEWEST_ARRIVALS + (int32_t)(fmin(seconds, 1) * ARRIVALS_PER_SECOND);
    pass seeing = renderer_camera_pass(eye, shown, width, height);
    const double level = wait == DO_NOT_WAIT && eye->pitch > STEEPEST_FACING;
    view.facing_x = level * sin(eye->heading * RADIANS_PER_DEGREE);
    view.facing_z = level * -cos(eye->heading * RADIANS_PER_DEGREE);
    view.places = s->train.ahead;
    view.place_count = wait == WAIT_FOR_ALL ? 0 : s->train.ahead_count;
    if (!update_terrain(s, &view, &seeing, wait, error))
        return false;
    view.place_count = 0;
    if (!update_railway(s, &view, wait, error))
        return false;
    if (shows_props(shown))
        return update_groves(s, &view, eye, wait, error);
    groves_clear(&s->groves);
    return true;
}

size_t stage_backlog(const stage *s)
{
    size_t backlog = 0;
    const ffl_frame *frames[] = {s->terrain.frame, s->groves.frame, s->railway.levels[0].frame,
                                 s->railway.levels[1].frame, s->railway.levels[2].frame};
    for (size_t i = 0; i < sizeof frames / sizeof(void *); i++)
        if (frames[i] && !frames[i]->settled)
            backlog += frames[i]->pending > 0 ? frames[i]->pending : 1;
    return backlog;
}

static void draw_solids(void *user, const pass *p)
{
    stage *s = user;
    stock_draw(&s->stock, &s->train, p);
    railway_draw(&s->railway, p);
    /* Props before the ground: they are cheap to shade, and hide much ground that is not. */
    groves_draw(&s->groves, s->terrain.frame, p);
    terrain_draw(&s->terrain, p, s->settings);
}

bool stage_draw(stage *s, const camera *eye, const settings *shown, double clock, bool still,
                const target *output, ffl_error *error)
{
    const ffl_frame *ground = s->terrain.frame;
    s->settings = shown;
    double scale = output->framebuffer == 0 && !s->draws_every_pixel
                       ? window_scale(s, output->width, output->height)
                       : 1;
    scene now = {.eye = eye,
                 .width = (int)ceil(output->width * scale),
                 .height = (int)ceil(output->height * scale),
                 .settings = shown,
                 .world = ffl_world_get_info(ground->world),
                 .is_sea_girt = s->terrain.is_sea_girt,
                 .reach = fmax(ground->reach, s->train.state ? TRAIN_REACH : 0),
                 .tree_reach = s->groves.frame ? s->tree_reach : 0,
                 .seconds = clock,
                 .train = &s->train,
                 .still = still,
                 .draw = draw_solids,
                 .user = s};
    double right[3], up[3], lit[3];
    camera_axes(eye, right, up, lit);
    for (int k = 0; k < 3; k++)
        lit[k] = eye->position[k] + lit[k] * LAMP_LEAD_METRES;
    railway_find_lamps(&s->railway, eye->position, lit, now.lamps);
    if (s->train.cut && !still)
        renderer_forget(&s->renderer);
    return renderer_draw(&s->renderer, &now, output, error);
}
