/* The few Dear ImGui widgets that the viewer uses, for C. Text is never a format unless it says so. */
#ifndef VIEWER_PANEL_UI_H
#define VIEWER_PANEL_UI_H

#include <SDL.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void ui_open(SDL_Window *handle, SDL_GLContext context);
void ui_close(void);
void ui_handle(const SDL_Event *event);
void ui_begin_frame(void);
void ui_end_frame(void);

/* Whether the last frame had a window at this pixel. */
bool ui_covers(int x, int y);
bool ui_wants_mouse(void);
bool ui_wants_keys(void);
/* Whether a widget is being dragged or typed in. */
bool ui_is_busy(void);
/* Ends any drag. Otherwise a slider that is still held would write its value over an undo. */
void ui_let_go(void);

typedef enum ui_place {
    UI_LEFT_SIDE,
    UI_TOP_RIGHT,
    UI_BOTTOM_RIGHT,
    UI_BOTTOM_MIDDLE,
    UI_MIDDLE
} ui_place;

void ui_begin_window(const char *name, ui_place place);
void ui_end_window(void);

/* Each returns whether it is open. Only an open branch is ended. */
bool ui_section(const char *label, bool open_at_first);
bool ui_begin_branch(const char *id, const char *label, bool open_at_first);
void ui_end_branch(void);

void ui_push_id(int id);
void ui_pop_id(void);
void ui_same_line(void);

void ui_text(const char *text);
void ui_paragraph(const char *text, bool alarming);
void ui_pair(const char *left, const char *right);
/* Shown while the pointer rests on the last widget. */
void ui_hint(const char *text);
void ui_progress(double done);
/* A round gauge from 0 to `top`, with a mark unless that is 0. */
void ui_dial(double value, double mark, double top, const char *unit);
void ui_meter(const char *label, double share, bool alarming);

/* Over the picture and under the windows, in pixels. */
void ui_line(const double from[2], const double to[2]);
void ui_handle_mark(const double at[2], bool chosen, const char *label);

/* Each returns whether it was pressed or changed. */
bool ui_button(const char *label, bool enabled);
bool ui_checkbox(const char *label, bool *value);
bool ui_choice(const char *label, int *index, const char *const *names);
bool ui_text_field(const char *label, char *text, size_t bytes);
/* Changes only when Enter is pressed. */
bool ui_text_entry(const char *label, char *text, size_t bytes);
bool ui_unsigned_field(const char *label, uint64_t *value);
/* `format` shows one double. A value typed after Ctrl+click may lie outside the range. */
bool ui_slider(const char *label, double *value, double low, double high, const char *format,
               bool logarithmic);
/* For numbers with no useful bounds: each changes in proportion to its size as it is dragged. */
bool ui_drag(const char *label, double *values, int count, double least_speed, const char *format);

#ifdef __cplusplus
}
#endif

#endif
