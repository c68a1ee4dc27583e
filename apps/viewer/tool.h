/* What the left button does to the land: drag a feature, or work a brush. */
#ifndef VIEWER_TOOL_H
#define VIEWER_TOOL_H

#include "camera.h"
#include "document.h"

/* The brushes follow, in the order of ffl_edit_kind. */
enum { TOOL_LOOK, TOOL_MOVE, TOOL_FIRST_BRUSH, TOOL_COUNT = TOOL_FIRST_BRUSH + FFL_EDIT_RESTORE + 1 };

#define MIN_BRUSH_RADIUS 1.0
#define MAX_BRUSH_RADIUS 5000.0

extern const char *const tool_names[]; /* ends with NULL */

/* The picture that the pointer is over. Pixels count from its top left. */
typedef struct sight {
    const camera *eye;
    const ffl_stream *ground;
    double width, height, focal_pixels;
} sight;

typedef struct tool {
    int kind;
    double radius, strength, core;
    int material;

    double pointer[2];
    bool pressed, held; /* the first lasts until the next frame, however short the click */
    bool is_working;    /* a drag or a stroke is under way */
    ffl_hit under;      /* the ground under the pointer */

    ffl_node selected; /* a feature, or FFL_NO_NODE */
    int corner;        /* the one of its points that is dragged, or -1 for all */
    double grip[3];    /* where the stroke began, or where the pointer holds the feature */
} tool;

extern const tool default_tool;

/* Does one frame's work. Returns false with a message for the user. */
bool tool_run(tool *t, document *d, const sight *s, double seconds, ffl_error *error);

void tool_let_go(tool *t, document *d);
void tool_remove_selected(tool *t, document *d);

/* The brush's outline, or the features' handles, between ui_begin_frame and ui_end_frame. */
void tool_draw(const tool *t, const document *d, const sight *s);

#endif
