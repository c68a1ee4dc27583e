/* The driver's display. */
#include "panel/panel.h"
#include "panel/ui.h"

#include <stdio.h>

static void describe_station(const ride *r, char *text, size_t size)
{
    int side = r->shown.backing;
    double metres = r->state->to_station[side];
    if (isinf(metres))
        snprintf(text, size, "beyond %.0f km", floor(r->state->laid[side] / 1000));
    else if (metres < 1000)
        snprintf(text, size, "%.0f m", metres);
    else
        snprintf(text, size, "%.1f km", metres / 1000);
}

static void show_driving(const ride *r)
{
    const ffl_train_state *s = r->state;
    double grade = 100 * (r->shown.backing ? -s->grade : s->grade);
    char text[64];
    ui_dial(fabs(s->speed) * KMH_PER_MPS, r->controls.cruise * KMH_PER_MPS, TOP_KMH, "km/h");
    ui_meter("W   throttle", s->throttle, false);
    ui_meter("S   brake", s->brake, true);
    snprintf(text, sizeof text, r->controls.cruise > 0 ? "%.0f km/h" : "off",
             r->controls.cruise * KMH_PER_MPS);
    ui_pair("A D cruise", text);
    ui_pair("R   reverser", r->shown.backing ? "backward" : "forward");
    ui_pair("C   camera", ride_view_names[r->view]);
    snprintf(text, sizeof text, fabs(grade) < 0.05 ? "level" : "%.1f%% %s", fabs(grade),
             grade > 0 ? "up" : "down");
    ui_pair("    grade", text);
    describe_station(r, text, sizeof text);
    ui_pair("    station", text);
    ui_pair("T   step off", s->held ? "laying track" : "H for keys");
}

void panel_hud(const app *a)
{
    ui_begin_window("hud", UI_TOP_RIGHT);
    if (a->ride.aboard && a->ride.shown.state)
        show_driving(&a->ride);
    else
        ui_text("Laying track...");
    ui_end_window();
}
