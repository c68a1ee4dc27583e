#include "app.h"

#include "footing.h"
#include "io/os/os.h"
#include "journey.h"
#include "request/drape.h"
#include "request/pages.h"

#include <errno.h>
#include <stb_image.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double NOTICE_SECONDS = 5;

void app_notify(app *a, bool bad, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(a->notice, sizeof a->notice, format, arguments);
    va_end(arguments);
    a->notice_is_bad = bad;
    a->notice_until = a->clock + NOTICE_SECONDS * (bad ? 2 : 1);
}

static void hear_note(void *user, const char *text)
{
    app *a = user;
    cli_text note = cli_word_note(a->request, text);
    if (!*note.text)
        return;
    fprintf(stderr, "farfell-view: note: %s\n", note.text);
    app_notify(a, false, "%s", note.text);
}

static bool find_region(const app *a, ffl_area *region, ffl_error *error)
{
    cli_request framed = *a->request;
    const cli_request *r = &framed;
    ffl_place *place = NULL;
    bool placed = ffl_place_create(a->document.shown, &place, error) == FFL_OK &&
                  cli_frame_cut(&framed, place, a->document.world, error) == FFL_OK;
    ffl_place_destroy(place);
    if (!placed)
        return false;
    ffl_window w = {.width = (int32_t)or_else(r->size[0], 0),
                    .height = (int32_t)or_else(r->size[1], 0),
                    .spacing_x = or_else(r->spacing[0], 0),
                    .spacing_z = or_else(r->spacing[1], 0)};
    if (ffl_world_find_window(a->document.world, &w, NULL, error) != FFL_OK)
        return false;
    region->west = or_else(r->origin[0], (double)w.column * w.spacing_x);
    region->north = or_else(r->origin[1], (double)w.row * w.spacing_z);
    region->east = region->west + (w.width - 1) * w.spacing_x;
    region->south = region->north + (w.height - 1) * w.spacing_z;
    return true;
}

void app_set_camera_mode(app *a, camera_mode mode)
{
    journey_step_off(a);
    camera_set_mode(&a->camera, mode, a->stage.terrain.stream);
}

bool app_go_to(app *a, viewpoint kind, ffl_error *error)
{
    ffl_area region;
    float to_sun[3];
    daylight_sun(a->settings.hour, to_sun);
    journey_step_off(a);
    return find_region(a, &region, error) &&
           viewpoint_find(&a->camera, kind, a->document.diggings.ground, &region, to_sun, error);
}

static viewpoint usual_viewpoint(const app *a)
{
    return ffl_world_get_info(a->document.world)->extent.width ? VIEWPOINT_ORBIT : VIEWPOINT_AIR;
}

static bool place_camera(app *a, ffl_error *error)
{
    const cli_camera *asked = &a->request->view.camera;
    const double *pose = asked->pose;
    double ground;
    if (isnan(a->request->view.distance))
        a->settings.distance = distance_to_see(a->document.world);
    a->camera = (camera){.pace = 1};
    if (!journey_open(a, error))
        return false;
    if (a->ride.aboard)
        return true;
    if (isnan(pose[0]))
        return app_go_to(a, asked->named >= 0 ? (viewpoint)asked->named : usual_viewpoint(a), error);
    a->camera = (camera){.position = {pose[0], pose[1], pose[2]},
                         .heading = or_else(pose[3], 0),
                         .pitch = or_else(pose[4], -10),
                         .pace = 1};
    if (!surface_height(a->document.diggings.ground, a->camera.position[0], a->camera.position[2],
                        &ground, error))
        return false;
    a->camera.position[1] += asked->above_ground ? ground : 0;
    a->camera.altitude = a->camera.position[1] - ground;
    return true;
}

static bool read_texture(const char *path, picture *texture, ffl_error *error)
{
    FILE *file = ffl_os_open_stream(path);
    if (!file)
        return FAIL(error, "cannot open %s: %s", path, strerror(errno));
    int width, height, channels;
    uint8_t *pixels = stbi_load_from_file(file, &width, &height, &channels, 4);
    fclose(file);
    if (!pixels)
        return FAIL(error, "%s is not a PNG, JPEG, TGA or BMP picture, or is damaged", path);
    *texture = (picture){pixels, width, height};
    return true;
}

static bool spares_inputs(const app *a, const char *screenshot, ffl_error *error)
{
    return cli_spare_input(a->request->view.texture, "--texture", screenshot, error) == FFL_OK &&
           cli_spare_input(a->request->edits, "--edits", screenshot, error) == FFL_OK &&
           ffl_output_check(document_recipe(&a->document), screenshot, error) == FFL_OK;
}

static bool read_inputs(app *a, ffl_error *error)
{
    const cli_request *r = a->request;
    ffl_context_options context;
    ffl_context_options_init(&context, sizeof context);
    context.threads = (uint32_t)r->threads;
    /* Without a worker, the window would freeze while a landmass is solved. */
    if (!r->view.screenshot && r->threads == 0 && SDL_GetCPUCount() == 1)
        context.threads = 2;
    if (r->edits && strcmp(r->edits, "-") != 0 && !file_exists(r->edits)) {
        if (r->view.screenshot)
            return FAIL(error, "cannot open %s: %s", r->edits, strerror(errno));
        char note[PATH_BYTES];
        snprintf(note, sizeof note, "there is no %s yet; saving will make it", r->edits);
        hear_note(a, note);
    }
    if (ffl_disk_cache_open(NULL, 0, &a->cache, error) != FFL_OK)
        return false;
    ffl_disk_cache_attach(a->cache, &context);
    cli_use_huge_pages(&context);
    return ffl_context_create(&context, &a->context, error) == FFL_OK &&
           document_open(&a->document, a->context, r->source, &r->changes, r->edits,
                         (ffl_listener){hear_note, a}, r->view.train || r->railway, error) &&
           (!r->view.screenshot || spares_inputs(a, r->view.screenshot, error)) &&
           (!r->view.texture || read_texture(r->view.texture, &a->user_texture, error)) &&
           draping_load(&a->drape, r, document_recipe(&a->document), a->document.world, error);
}

bool app_open(app *a, const cli_request *request, ffl_error *error)
{
    const cli_view *asked = &request->view;
    *a = (app){.request = request,
               .resolution = {(int)or_else(asked->resolution[0], 1280),
                              (int)or_else(asked->resolution[1], 720)},
               .settings = settings_for(asked),
               .exporter = default_exporter,
               .tool = default_tool,
               .show_panel = true};
    a->settings.show[SHOW_BARE] |= request->drape != NULL; /* the picture has its own trees */
    bool visible = !asked->screenshot;
    if (!read_inputs(a, error) || !window_open(&a->window, visible ? a->resolution[0] : 16,
                                               visible ? a->resolution[1] : 16, visible, error))
        return false;
    if (visible && a->window.software && asked->quality < 0) {
        a->settings.quality = QUALITY_LOW;
        app_notify(a, false, "OpenGL runs in software here, so the quality is low.");
    }
    return place_camera(a, error);
}

void app_close(app *a)
{
    export_stop(&a->exporter);
    journey_close(a);
    stage_destroy(&a->stage);
    window_close(&a->window);
    document_close(&a->document);
    ffl_context_destroy(a->context);
    ffl_disk_cache_destroy(a->cache);
    free(a->user_texture.pixels);
    free(a->drape.pixels);
}

bool app_stream(app *a, int width, int height, double seconds, patience wait, ffl_error *error)
{
    const quality *q = &qualities[a->settings.quality];
    const diggings *dug = &a->document.diggings;
    bool fresh = a->stage.quality != q;
    if (fresh) {
        stage_destroy(&a->stage);
        if (!stage_create(&a->stage, q, a->window.software, &a->user_texture, error) ||
            !terrain_drape(&a->stage.terrain, &a->drape, a->window.software, error))
            return false;
    }
    if (fresh || a->staged_world != dug->ground_number || a->staged_layer != a->settings.layer) {
        a->stage.unedited = a->document.world;
        if (!stage_set_world(&a->stage, dug->ground, a->document.has_railway,
                             recipe_is_carved(document_recipe(&a->document)), a->settings.layer, error))
            return false;
        a->staged_world = dug->ground_number;
        a->staged_layer = a->settings.layer;
    }
    a->stage.train = a->ride.shown;
    return stage_update(&a->stage, &a->camera, &a->settings, width, height, seconds, wait, error);
}

void app_set_seed(app *a, uint64_t seed)
{
    ffl_recipe *edited = document_begin_edit(&a->document);
    if (!edited)
        return;
    ffl_recipe_set_seed(edited, seed);
    document_commit(&a->document, edited);
}

void app_step_history(app *a, int steps)
{
    tool_let_go(&a->tool, &a->document);
    document_step(&a->document, steps);
}

static bool save(app *a)
{
    document *d = &a->document;
    char edits[PATH_BYTES];
    bool with_edits = diggings_path(&d->diggings, d->save_path, edits);
    if (!document_save(d))
        return false;
    if (with_edits)
        app_notify(a, false, "Saved %.300s and %.300s; open both with --edits", d->save_path, edits);
    else
        app_notify(a, false, "Saved %s", d->save_path);
    return true;
}

static void go_ahead(app *a, question what)
{
    ffl_error error;
    if (what == ASK_QUIT) {
        a->quit = true;
    } else if (what == ASK_PRESET) {
        if (document_switch(&a->document, a->next_preset) && !a->ride.aboard &&
            !app_go_to(a, usual_viewpoint(a), &error))
            app_notify(a, true, "%s", error.message);
    } else if (what == ASK_EXPORT_OVER) {
        if (!export_start(&a->exporter, a->context, a->document.shown, a->document.diggings.edits,
                          a->camera.position, &error))
            app_notify(a, true, "%s", error.message);
    } else if (what == ASK_SAVE_OVER &&
               diggings_would_overwrite(&a->document.diggings, a->document.save_path)) {
        a->question = ASK_SAVE_OVER_EDITS;
    } else if ((what == ASK_SAVE_OVER || what == ASK_SAVE_OVER_EDITS) && save(a)) {
        question next = a->after_saving;
        a->after_saving = ASK_NOTHING;
        go_ahead(a, next);
    }
}

static void attempt(app *a, question what, bool would_lose)
{
    a->question = would_lose ? what : ASK_NOTHING;
    if (!would_lose)
        go_ahead(a, what);
}

void app_request_quit(app *a)
{
    attempt(a, ASK_QUIT, document_is_unsaved(&a->document));
}

void app_request_preset(app *a, const char *name)
{
    a->next_preset = name;
    attempt(a, ASK_PRESET, document_is_unsaved(&a->document));
}

void app_request_save(app *a)
{
    a->after_saving = ASK_NOTHING;
    attempt(a, ASK_SAVE_OVER, document_would_overwrite(&a->document));
}

void app_request_export(app *a)
{
    attempt(a, ASK_EXPORT_OVER, file_exists(a->exporter.path));
}

void app_answer(app *a, answer reply)
{
    question asked = a->question;
    a->question = ASK_NOTHING;
    if (reply == ANSWER_GO_AHEAD) {
        go_ahead(a, asked);
    } else if (reply == ANSWER_SAVE_FIRST) {
        a->after_saving = asked;
        attempt(a, ASK_SAVE_OVER, document_would_overwrite(&a->document));
    }
}
