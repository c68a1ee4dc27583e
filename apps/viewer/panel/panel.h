/* What is drawn over the picture. */
#ifndef VIEWER_PANEL_PANEL_H
#define VIEWER_PANEL_PANEL_H

#include "app.h"

/* Lays out this frame's windows, and acts on what the user did in them. */
void panel_run(app *a);

/* A widget for every parameter that the node reaches, from the node table. */
void panel_node(document *d, ffl_node node);
void panel_hud(const app *a);

#endif
