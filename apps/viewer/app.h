/* The viewer's state, and what its keys, panel and command line can do to it. */
#ifndef VIEWER_APP_H
#define VIEWER_APP_H

#include "boarding.h"
#include "document.h"
#include "export.h"
#include "failure.h"
#include "render/stage.h"
#include "request/request.h"
#include "ride.h"
#include "tool.h"
#include "viewpoint.h"
#include "window.h"

#include <farfell/disk_cache.h>

/* What waits for the user's answer, because it would lose something. */
typedef enum question {
    ASK_NOTHING,
    ASK_QUIT,
    ASK_PRESET,
    ASK_SAVE_OVER,
    ASK_SAVE_OVER_EDITS,
    ASK_EXPORT_OVER
} question;

typedef struct app {
    const cli_request *request;
    int resolution[2]; /* that was asked for */
    ffl_disk_cache *cache;
    ffl_context *context;
    window window;
    document document;
    settings settings;
    camera camera;
    picture user_texture;
    draping drape;
    exporter exporter;
    tool tool;

    stage stage;
    unsigned staged_world; /* the document's ground_number that the stage has */
    int staged_layer;
    int viewpoint; /* the last one gone to */

    ride ride;
    boarding boarding;
    unsigned ridden_world; /* the world_number that the train is on */

    question question;
    question after_saving; /* what a confirmed save goes on to do */
    const char *next_preset;
    char notice[1100];
    bool notice_is_bad;
    double notice_until;

    bool show_panel, show_keys, wants_screenshot, quit;
    double clock, frame_seconds;
} app;

bool app_open(app *a, const cli_request *request, ffl_error *error);
void app_close(app *a);

/* Brings the stage into line with the document and the settings, and streams. */
bool app_stream(app *a, int width, int height, double seconds, patience wait, ffl_error *error);

/* Shows a line for a few seconds. */
void app_notify(app *a, bool bad, const char *format, ...) PRINTF_LIKE(3);

/* Both step off the train. */
void app_set_camera_mode(app *a, camera_mode mode);
bool app_go_to(app *a, viewpoint kind, ffl_error *error);

void app_set_seed(app *a, uint64_t seed);

/* Ends any drag or stroke. `steps` is -1 to undo and 1 to redo. */
void app_step_history(app *a, int steps);

/* Each asks first if something would be lost. */
void app_request_quit(app *a);
void app_request_preset(app *a, const char *name);
void app_request_save(app *a);
void app_request_export(app *a);

typedef enum answer { ANSWER_CANCEL, ANSWER_GO_AHEAD, ANSWER_SAVE_FIRST } answer;
void app_answer(app *a, answer reply);

#endif
