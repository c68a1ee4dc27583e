#include "panel/panel.h"

#include "input.h"
#include "journey.h"
#include "panel/ui.h"

#include <farfell/features.h>
#include <stdio.h>
#include <string.h>

enum { MAX_NAMES = 64 };

static void choose_preset(app *a)
{
    const char *names[MAX_NAMES + 2] = {document_name(&a->document)};
    int count = 1, chosen = 0;
    for (const ffl_preset *preset; count <= MAX_NAMES && (preset = ffl_preset_at((size_t)count - 1));)
        names[count++] = preset->name;
    if (ui_choice("preset", &chosen, names) && chosen > 0)
        app_request_preset(a, names[chosen]);
}

/* `none` names NO_LAYER, or is NULL if there must be a layer. */
static void choose_layer(const char *label, int *layer, const char *none)
{
    const char *names[MAX_NAMES + 2] = {none};
    const ffl_layer_info *info;
    for (int i = 0; i < MAX_NAMES && (info = ffl_layer_get_info((ffl_layer)i)); i++)
        names[i + 1] = info->name;
    int chosen = *layer + (none != NULL);
    ui_choice(label, &chosen, none ? names : names + 1);
    *layer = chosen - (none != NULL);
}

static void recipe_section(app *a)
{
    document *d = &a->document;
    choose_preset(a);
    uint64_t seed = ffl_recipe_get_seed(document_recipe(d));
    if (ui_unsigned_field("seed", &seed))
        app_set_seed(a, seed);
    ui_text_field("save as", d->save_path, sizeof d->save_path);
    if (ui_button("Undo", document_can_step(d, -1)))
        app_step_history(a, -1);
    ui_same_line();
    if (ui_button("Redo", document_can_step(d, 1)))
        app_step_history(a, 1);
    ui_same_line();
    if (ui_button(document_is_unsaved(d) ? "Save*" : "Save", true))
        app_request_save(a);
    ui_same_line();
    if (ui_button("Sculpt", true))
        a->tool.kind = a->tool.kind >= TOOL_FIRST_BRUSH ? TOOL_LOOK : TOOL_FIRST_BRUSH;
    ui_same_line();
    if (ui_button("Features", true))
        a->tool.kind = a->tool.kind == TOOL_MOVE ? TOOL_LOOK : TOOL_MOVE;
}

/* A typed value may lie outside the slider's range. */
static void bounded_slider(const char *label, double *value, double low, double high,
                           const char *format)
{
    if (ui_slider(label, value, low, high, format, low > 0 && high > 100 * low))
        *value = fmax(low, fmin(high, *value));
}

static void view_section(app *a)
{
    settings *s = &a->settings;
    int mode = a->camera.mode;
    ffl_error error;
    if (ui_choice("camera", &mode, camera_mode_names))
        app_set_camera_mode(a, (camera_mode)mode);
    if (ui_button(a->ride.aboard ? "Step off the train (T)" : "Ride the train (T)", true))
        journey_toggle(a);
    if (ui_choice("go to", &a->viewpoint, viewpoint_names) &&
        !app_go_to(a, (viewpoint)a->viewpoint, &error))
        app_notify(a, true, "%s", error.message);
    bounded_slider("view distance", &s->distance, MIN_DISTANCE, MAX_DISTANCE, "%.0f m");
    bounded_slider("time of day", &s->hour, FIRST_HOUR, LAST_HOUR, "%.2f h");
    bounded_slider("clouds", &s->clouds, 0, 1, "%.2f");
    bounded_slider("haze", &s->haze, 0, MAX_HAZE, "%.2f");
    bounded_slider("field of view", &s->field_of_view, MIN_FIELD_OF_VIEW, MAX_FIELD_OF_VIEW,
                   "%.0f degrees");
    ui_choice("quality", &s->quality, quality_names);
    choose_layer("colour by (L)", &s->layer, "materials");
    for (int i = 0; i < TOGGLE_COUNT; i++)
        ui_checkbox(toggles[i].label, &s->show[i]);
}

static void export_section(app *a)
{
    exporter *e = &a->exporter;
    char text[64];
    ui_text_field("file", e->path, sizeof e->path);
    ui_hint("The extension picks the format: .glb, .obj or .stl for a mesh; .png, .tif, .exr or .r32 "
            "for a map");
    if (!export_is_mesh(e->path))
        choose_layer("layer", &e->layer, NULL);
    ui_slider("samples", &e->samples, 33, 8193, "%.0f", true);
    ui_slider("spacing", &e->spacing, 0.25, 256, "%.3g m", true);
    if (e->thread) {
        ui_progress(atomic_load(&e->permille) / 1000.0);
        ui_same_line();
        if (ui_button("Cancel", true))
            atomic_store(&e->cancelled, true);
        return;
    }
    if (ui_button("Export this area", true))
        app_request_export(a);
    snprintf(text, sizeof text, "%.4g km wide", (e->samples - 1) * e->spacing / 1000);
    ui_same_line();
    ui_text(text);
}

static void tool_section(app *a)
{
    tool *t = &a->tool;
    const char *materials[FFL_MATERIAL_COUNT + 1] = {0};
    for (int m = 0; m < FFL_MATERIAL_COUNT; m++)
        materials[m] = ffl_material_name((ffl_material)m);
    ui_choice("tool (B, M)", &t->kind, tool_names);
    if (t->kind == TOOL_MOVE && t->selected != FFL_NO_NODE &&
        ffl_recipe_get_type(document_recipe(&a->document), t->selected))
        panel_node(&a->document, t->selected);
    else if (t->kind == TOOL_MOVE)
        ui_text(ffl_world_get_feature(a->document.world, 0) ? "Drag a feature by its dot."
                                                            : "The recipe has no features.");
    if (t->kind < TOOL_FIRST_BRUSH)
        return;
    bounded_slider("radius (- =)", &t->radius, MIN_BRUSH_RADIUS, MAX_BRUSH_RADIUS, "%.0f m");
    bounded_slider("strength", &t->strength, 0.01, 1, "%.2f");
    bounded_slider("hardness", &t->core, 0, 0.9, "%.2f");
    if (t->kind == TOOL_FIRST_BRUSH + FFL_EDIT_PAINT)
        ui_choice("material", &t->material, materials);
}

static void side_panel(app *a)
{
    ui_begin_window("panel", UI_LEFT_SIDE);
    recipe_section(a);
    if (a->tool.kind != TOOL_LOOK) {
        ui_push_id(1);
        tool_section(a);
        ui_pop_id();
    } else if (ui_section("Terrain", true)) {
        ui_push_id(0);
        panel_node(&a->document, FFL_ROOT);
        ui_pop_id();
    }
    if (ui_section("View", false))
        view_section(a);
    if (ui_section("Export", false))
        export_section(a);
    ui_end_window();
}

static void read_out(const app *a)
{
    const camera *c = &a->camera;
    char text[128];
    ui_begin_window("read-out", UI_TOP_RIGHT);
    snprintf(text, sizeof text, "x %.0f  y %.0f  z %.0f", c->position[0], c->position[1],
             c->position[2]);
    ui_text(text);
    snprintf(text, sizeof text, "%s, %.0f m up, heading %03.0f", camera_mode_names[c->mode],
             c->altitude, c->heading);
    ui_text(text);
    snprintf(text, sizeof text, "%.2f M triangles, %4zu queued", (double)a->stage.triangles / 1e6,
             stage_backlog(&a->stage));
    ui_text(text);
    snprintf(text, sizeof text, "%5.1f ms a frame; H for keys", a->frame_seconds * 1000);
    ui_text(text);
    ui_end_window();
}

static void keys_window(const app *a)
{
    ui_begin_window("keys", UI_BOTTOM_RIGHT);
    for (const key_help *key = a->ride.aboard ? train_key_list : key_list; key->keys; key++)
        ui_pair(key->keys, key->action);
    ui_end_window();
}

static void messages(app *a)
{
    document *d = &a->document;
    bool noticed = a->clock < a->notice_until;
    const ffl_frame *ground = a->stage.terrain.frame;
    bool bare = ground && !ground->settled && ground->reach < MIN_DISTANCE;
    if (!noticed && !bare && d->problem.status == FFL_OK && !d->changed_outside)
        return;
    ui_begin_window("messages", UI_BOTTOM_MIDDLE);
    if (bare)
        ui_text("Making the land here...");
    if (noticed)
        ui_paragraph(a->notice, a->notice_is_bad);
    if (d->problem.status != FFL_OK)
        ui_paragraph(d->problem.message, true);
    if (d->changed_outside) {
        ui_paragraph("The file has changed, and so has the recipe here.", true);
        if (ui_button("Load the file (Undo goes back)", true))
            document_reload(d);
        ui_same_line();
        if (ui_button("Keep mine", true))
            d->changed_outside = false;
    }
    ui_end_window();
}

static void ask(app *a)
{
    char text[PATH_BYTES + 64], edits[PATH_BYTES];
    diggings_path(&a->document.diggings, a->document.save_path, edits);
    bool unsaved = a->question == ASK_QUIT || a->question == ASK_PRESET;
    bool merges = a->question == ASK_SAVE_OVER && document_would_merge(&a->document);
    snprintf(text, sizeof text,
             unsaved  ? "There are changes that are not saved to %s."
             : merges ? "%s has changed on disk. Add your edits to it?"
                      : "Replace %s?",
             a->question == ASK_EXPORT_OVER       ? a->exporter.path
             : a->question == ASK_SAVE_OVER_EDITS ? edits
                                                  : a->document.save_path);
    ui_begin_window("question", UI_MIDDLE);
    ui_paragraph(text, false);
    if (unsaved) {
        if (ui_button("Save (Enter)", true))
            app_answer(a, ANSWER_SAVE_FIRST);
        ui_same_line();
    }
    if (ui_button(unsaved ? "Discard" : merges ? "Save (Enter)" : "Replace (Enter)", true))
        app_answer(a, ANSWER_GO_AHEAD);
    ui_same_line();
    if (ui_button("Cancel (Esc)", true))
        app_answer(a, ANSWER_CANCEL);
    ui_end_window();
}

void panel_run(app *a)
{
    if (a->show_panel)
        side_panel(a);
    if (a->ride.aboard || a->boarding.thread)
        panel_hud(a);
    else if (a->show_panel)
        read_out(a);
    if (a->show_keys)
        keys_window(a);
    messages(a);
    if (a->question != ASK_NOTHING)
        ask(a);
    if (!ui_is_busy() && !a->tool.is_working)
        document_end_gesture(&a->document);
}
