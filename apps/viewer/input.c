#include "input.h"

#include "journey.h"
#include "panel/ui.h"

#include <stdio.h>

const key_help key_list[] = {{"Drag, arrows", "Look around"},
                             {"W A S D", "Move; Shift is faster"},
                             {"E Space, Q", "Up or jump, down"},
                             {"Wheel", "Speed of flight, or zoom"},
                             {"F G O", "Fly, walk, orbit"},
                             {"T", "Ride the train"},
                             {"M, Delete", "Move features, remove one"},
                             {"B, - =", "Next brush, its size"},
                             {"V", "Next viewpoint"},
                             {"N", "Next seed"},
                             {"[ ]", "Earlier, later"},
                             {"1 to 6, L", "Toggles, next layer"},
                             {"Ctrl Z, Y, S", "Undo, redo, save"},
                             {"Ctrl E", "Export this area"},
                             {"P", "Print and copy the camera"},
                             {"F12", "Screenshot"},
                             {"Tab, H", "Hide the panel, these keys"},
                             {"Esc", "Put the tool down, or quit"},
                             {NULL, NULL}};

const key_help train_key_list[] = {{"W, S", "Throttle, brake"},
                                   {"Space", "Full brake"},
                                   {"A D, X", "Cruise slower, faster, on or off"},
                                   {"R", "Reverser"},
                                   {"C", "Chase, cab or trackside"},
                                   {"Drag, wheel", "Look around, come closer"},
                                   {"T", "Step off"},
                                   {"[ ]", "Earlier, later"},
                                   {"P, F12", "Copy this view, screenshot"},
                                   {"Tab, H", "Show the panel, these keys"},
                                   {NULL, NULL}};

enum { SHORTCUT_MODIFIERS = KMOD_CTRL | KMOD_GUI };
static const double DEGREES_PER_PIXEL_PER_FOV = 0.003, KEY_DEGREES_PER_SECOND = 70, HOUR_STEP = 0.25,
                    RADIUS_STEP = 1.25;

static void print_camera(app *a)
{
    const camera *c = &a->camera;
    char text[160];
    snprintf(text, sizeof text, "--camera=%.2f,%.2f,%.2f,%.1f,%.1f", c->position[0], c->position[1],
             c->position[2], c->heading, c->pitch);
    const ride *r = &a->ride;
    const gaze *g = &r->gazes[r->view];
    if (r->aboard && r->shown.state)
        snprintf(text, sizeof text,
                 "--camera=%s --leg=%lld --at=%.1f --speed=%.1f --look=%.1f,%.1f,%.0f",
                 ride_view_names[r->view], (long long)r->state->leg, r->state->distance,
                 r->state->speed * KMH_PER_MPS, g->turn, g->tilt, g->reach);
    puts(text);
    fflush(stdout);
    SDL_SetClipboardText(text);
    app_notify(a, false, "Copied %s", text);
}

static void next_viewpoint(app *a)
{
    ffl_error error;
    /* A world may lack a beach or a river, but never a view from the air. */
    for (int tried = 0; tried <= VIEWPOINT_ORBIT; tried++) {
        a->viewpoint = (a->viewpoint + 1) % (VIEWPOINT_ORBIT + 1);
        if (app_go_to(a, (viewpoint)a->viewpoint, &error))
            return;
    }
    app_notify(a, true, "%s", error.message);
}

static void step_history(app *a, int steps)
{
    ui_let_go();
    app_step_history(a, steps);
}

static void press_with_control(app *a, SDL_Keycode key, bool shift)
{
    if (key == SDLK_z || key == SDLK_y)
        step_history(a, key == SDLK_y || shift ? 1 : -1);
    else if (key == SDLK_s)
        app_request_save(a);
    else if (key == SDLK_e)
        app_request_export(a);
    else if (key == SDLK_q)
        app_request_quit(a);
}

static void press_aboard(ride *r, SDL_Keysym key)
{
    if (key.scancode == SDL_SCANCODE_A || key.scancode == SDL_SCANCODE_D)
        ride_change_cruise(r, key.scancode == SDL_SCANCODE_D ? 1 : -1);
    else if (key.sym == SDLK_SPACE)
        ride_work_levers(r, &(steering){.up = 1}, 0);
    else if (key.sym == SDLK_x)
        ride_toggle_cruise(r);
    else if (key.sym == SDLK_r)
        r->controls.reverser = -r->controls.reverser;
    else if (key.sym == SDLK_c)
        r->view = (r->view + 1) % RIDE_VIEWS;
}

static void press_for_tool(app *a, SDL_Keysym key)
{
    tool *t = &a->tool;
    const bool back = key.mod & KMOD_SHIFT;
    const int brushes = TOOL_COUNT - TOOL_FIRST_BRUSH;
    if (key.sym == SDLK_m || key.sym == SDLK_b)
        tool_let_go(t, &a->document);
    if (key.sym == SDLK_m)
        t->kind = t->kind == TOOL_MOVE ? TOOL_LOOK : TOOL_MOVE;
    else if (key.sym == SDLK_b && t->kind < TOOL_FIRST_BRUSH)
        t->kind = TOOL_FIRST_BRUSH;
    else if (key.sym == SDLK_b)
        t->kind = TOOL_FIRST_BRUSH + (t->kind - TOOL_FIRST_BRUSH + (back ? brushes - 1 : 1)) % brushes;
    else if (key.sym == SDLK_DELETE)
        tool_remove_selected(t, &a->document);
    else if (key.scancode == SDL_SCANCODE_MINUS)
        t->radius = fmax(MIN_BRUSH_RADIUS, t->radius / RADIUS_STEP);
    else if (key.scancode == SDL_SCANCODE_EQUALS)
        t->radius = fmin(MAX_BRUSH_RADIUS, t->radius * RADIUS_STEP);
}

static void press(app *a, SDL_Keysym key)
{
    settings *s = &a->settings;
    int digit = (int)key.scancode - SDL_SCANCODE_1;
    if (digit >= 0 && digit < TOGGLE_COUNT)
        s->show[digit] = !s->show[digit];
    if (a->ride.aboard)
        press_aboard(&a->ride, key);
    else
        press_for_tool(a, key);
    switch (key.sym) {
    case SDLK_t:
        journey_toggle(a);
        break;
    case SDLK_f:
    case SDLK_g:
    case SDLK_o:
        app_set_camera_mode(a, key.sym == SDLK_f   ? CAMERA_FLY
                               : key.sym == SDLK_g ? CAMERA_WALK
                                                   : CAMERA_ORBIT);
        break;
    case SDLK_v:
        next_viewpoint(a);
        break;
    case SDLK_n:
        app_set_seed(a, ffl_recipe_get_seed(document_recipe(&a->document)) + 1);
        document_end_gesture(&a->document);
        break;
    case SDLK_l:
        s->layer = ffl_layer_get_info((ffl_layer)(s->layer + 1)) ? s->layer + 1 : NO_LAYER;
        break;
    case SDLK_LEFTBRACKET:
    case SDLK_RIGHTBRACKET:
        s->hour = fmax(FIRST_HOUR,
                       fmin(LAST_HOUR, s->hour + (key.sym == SDLK_LEFTBRACKET ? -1 : 1) * HOUR_STEP));
        break;
    case SDLK_p:
        print_camera(a);
        break;
    case SDLK_F12:
        a->wants_screenshot = true;
        break;
    case SDLK_TAB:
        a->show_panel = !a->show_panel;
        break;
    case SDLK_h:
    case SDLK_F1:
        a->show_keys = !a->show_keys;
        break;
    case SDLK_ESCAPE:
        tool_let_go(&a->tool, &a->document);
        if (a->tool.kind == TOOL_LOOK || a->ride.aboard)
            app_request_quit(a);
        a->tool.kind = TOOL_LOOK;
        break;
    default:
        break;
    }
}

static void handle_key(app *a, const SDL_KeyboardEvent *event)
{
    SDL_Keycode key = event->keysym.sym;
    bool saves = a->question == ASK_QUIT || a->question == ASK_PRESET;
    bool repeatable = key == SDLK_LEFTBRACKET || key == SDLK_RIGHTBRACKET ||
                      event->keysym.scancode == SDL_SCANCODE_A ||
                      event->keysym.scancode == SDL_SCANCODE_D;
    if (event->repeat && !repeatable)
        return;
    if (a->question == ASK_NOTHING && event->keysym.mod & SHORTCUT_MODIFIERS)
        press_with_control(a, key, event->keysym.mod & KMOD_SHIFT);
    else if (a->question == ASK_NOTHING)
        press(a, event->keysym);
    else if (key == SDLK_ESCAPE)
        app_answer(a, ANSWER_CANCEL);
    else if (key == SDLK_RETURN)
        app_answer(a, saves ? ANSWER_SAVE_FIRST : ANSWER_GO_AHEAD);
}

static void handle(input *in, app *a, const SDL_Event *event, steering *steer)
{
    double degrees = DEGREES_PER_PIXEL_PER_FOV * a->settings.field_of_view;
    if (event->type == SDL_QUIT) {
        in->interrupted = true;
    } else if (event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_CLOSE) {
        app_request_quit(a);
    } else if (event->type == SDL_KEYDOWN) {
        bool *taken = &in->taken[event->key.keysym.scancode];
        if (!event->key.repeat)
            *taken = ui_wants_keys() || event->key.keysym.mod & SHORTCUT_MODIFIERS;
        if (!ui_wants_keys() && !(event->key.repeat && *taken))
            handle_key(a, &event->key);
    } else if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) {
        in->looking =
            event->type == SDL_MOUSEBUTTONDOWN && !ui_covers(event->button.x, event->button.y);
        if (event->button.button == SDL_BUTTON_LEFT && a->tool.kind != TOOL_LOOK && !a->ride.aboard) {
            a->tool.held = in->looking && a->question == ASK_NOTHING;
            if (a->tool.held) {
                a->tool.pressed = true;
                a->tool.pointer[0] = event->button.x;
                a->tool.pointer[1] = event->button.y;
            }
            in->looking = false;
        }
        /* The right button holds the pointer, for turning further than the screen is wide. */
        SDL_SetRelativeMouseMode(in->looking && event->button.button == SDL_BUTTON_RIGHT);
    } else if (event->type == SDL_MOUSEMOTION && in->looking) {
        steer->turn += event->motion.xrel * degrees;
        steer->tilt -= event->motion.yrel * degrees;
    } else if (event->type == SDL_MOUSEWHEEL && !ui_wants_mouse()) {
        steer->wheel += event->wheel.y;
    }
}

steering input_gather(input *in, app *a, double seconds)
{
    steering steer = {0};
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        /* Tab would also move the panel's focus into a text field. */
        if (event.type != SDL_KEYDOWN || event.key.keysym.sym != SDLK_TAB || ui_wants_keys())
            ui_handle(&event);
        handle(in, a, &event, &steer);
    }
    /* A press is taken where it happened, even if the pointer has moved on within the frame. */
    int x, y;
    SDL_GetMouseState(&x, &y);
    if (!a->tool.pressed) {
        a->tool.pointer[0] = x;
        a->tool.pointer[1] = y;
    }
    if (ui_wants_keys() || SDL_GetModState() & SHORTCUT_MODIFIERS)
        return steer;
    /* By position, so that the four stay together on any layout. */
    const Uint8 *down = SDL_GetKeyboardState(NULL);
    bool held[SDL_NUM_SCANCODES];
    for (int key = 0; key < SDL_NUM_SCANCODES; key++)
        held[key] = down[key] && !in->taken[key];
    steer.forward = held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S];
    steer.right = held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A];
    steer.up = (held[SDL_SCANCODE_E] || held[SDL_SCANCODE_SPACE]) - held[SDL_SCANCODE_Q];
    steer.fast = SDL_GetModState() & KMOD_SHIFT;
    steer.turn +=
        (held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT]) * KEY_DEGREES_PER_SECOND * seconds;
    steer.tilt += (held[SDL_SCANCODE_UP] - held[SDL_SCANCODE_DOWN]) * KEY_DEGREES_PER_SECOND * seconds;
    return steer;
}
