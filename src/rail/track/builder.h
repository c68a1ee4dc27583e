/* What the parts of a track mesh are made with: frames on the line, faces, solids and sweeps.
 *
 * One walk both counts and writes, so the two cannot disagree. Where a thing goes follows from the line
 * alone, never from the span, which only chooses what is kept: that is why spans join. */
#ifndef FFL_RAIL_TRACK_BUILDER_H
#define FFL_RAIL_TRACK_BUILDER_H

#include "base/scalar.h"
#include "farfell/track.h"

#define TRACK_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* A material in one colour. */
typedef enum track_finish {
    TRACK_NOTHING,
    TRACK_EARTH,
    TRACK_GRAVEL,
    TRACK_STAINED_GRAVEL,
    TRACK_DISTANT_SLEEPERS,
    TRACK_TIMBER,
    TRACK_RUST,
    TRACK_STEEL,
    TRACK_ASPHALT,
    TRACK_FLAGSTONE,
    TRACK_STONE,
    TRACK_DRESSED_STONE,
    TRACK_WET_STONE,
    TRACK_BRICK,
    TRACK_PLASTER,
    TRACK_VAULT,
    TRACK_WHITEWASH,
    TRACK_RIB,
    TRACK_WHITE,
    TRACK_YELLOW,
    TRACK_GREEN,
    TRACK_SLATE,
    TRACK_TILE,
    TRACK_GLASS,
    TRACK_LIGHT
} track_finish;

typedef struct track_vector {
    double x, y, z;
} track_vector;

typedef struct track_builder {
    const ffl_line *line;
    const ffl_line_info *info;
    const ffl_track_info *sizes;
    ffl_track_span span; /* within the line, and with its stride settled */
    ffl_mesh mesh;       /* points to nothing while counting */
    double unit;
    double shade; /* multiplies the colour of faces; 1 between things */
    size_t vertex_count, index_count;
} track_builder;

/* A place on the line, with axes for what is built there. */
typedef struct track_frame {
    ffl_line_point point;
    track_vector centre; /* from the span's origin */
    track_vector along, right, up;
} track_frame;

track_frame ffl_track_upright(const track_builder *b, double distance);
/* Leans with the grade and the cant. */
track_frame ffl_track_leaning(const track_builder *b, double distance);

track_vector ffl_track_direction(const track_frame *frame, double along, double right, double up);
track_vector ffl_track_place(const track_frame *frame, double along, double right, double up);

/* Whether a thing that stands at `distance` is this span's. */
bool ffl_track_owns(const track_builder *b, double distance);
bool ffl_track_wants(const track_builder *b, track_finish finish);

/* Things in a row: `from` to `to` is cut into equal parts of about `pitch`, with one in the middle of
 * each. Those from `next` to `last` include all that are the span's. */
typedef struct track_row {
    double from, pitch;
    int64_t next, last;
} track_row;

track_row ffl_track_row(const track_builder *b, double from, double to, double pitch);
/* Moves to the next that the span owns; false if there is none. */
bool ffl_track_next(const track_builder *b, track_row *row, double *distance);

/* Sets `shade` to within `amount` of 1, by chance, so that no two stones or sleepers are alike. */
void ffl_track_weather(track_builder *b, double distance, int which, double amount);

/* A point of a half circle of radius 1: `share` 0 is (-1, 0), a half is (0, 1), and 1 is (1, 0). */
void ffl_track_half_circle(double share, double *x, double *y);

/* ---- Faces and solids */

/* A convex polygon, whose front is on the side that `outward` points to. */
void ffl_track_face(track_builder *b, track_finish finish, const track_vector *corners, int count,
                    track_vector outward);

enum { TRACK_SIDES = 0, TRACK_TOP = 1, TRACK_BOTTOM = 2, TRACK_CLOSED = 3 };

/* A convex solid between two rings of `count` corners. `lids` says which of them get a face. */
void ffl_track_solid(track_builder *b, track_finish finish, const track_vector *bottom,
                     const track_vector *top, int count, int lids);

/* Ranges in a frame, each in either order. */
typedef struct track_box {
    double along[2], right[2], up[2];
} track_box;

/* The top's edges lie `inset` within the bottom's, but never past its middle. */
void ffl_track_tapered(track_builder *b, track_finish finish, const track_frame *frame, track_box box,
                       double inset, int lids);
void ffl_track_block(track_builder *b, track_finish finish, const track_frame *frame, track_box box,
                     int lids);

/* A lantern on a post that stands `right` of the frame and `up` from it. */
void ffl_track_lamp_post(track_builder *b, const track_frame *frame, double right, double up);

/* For sweeps, which share vertices. The winding is counter-clockwise from the front. */
size_t ffl_track_vertex(track_builder *b, track_finish finish, track_vector position,
                        track_vector normal, double shade);
void ffl_track_triangle(track_builder *b, size_t first, size_t second, size_t third);

/* ---- Sweeps (sweep.c) */

typedef enum track_anchor {
    TRACK_UPRIGHT,
    TRACK_CANTED,
    TRACK_WALLED,  /* goes almost straight down, to well under the natural ground */
    TRACK_GROUNDED /* goes on down and out at 45 degrees, until it is under the natural ground */
} track_anchor;

/* A corner of a cross-section. They run clockwise round a solid, seen facing along the line. */
typedef struct track_corner {
    double right, up;
    track_finish finish; /* of the edge to the next corner */
    track_anchor anchor;
} track_corner;

enum { TRACK_MAX_CORNERS = 24 };

/* Draws the section along the span's part of `from` to `to`, and its mirror image too. Edges that meet
 * at a shallow angle are shaded as one curve. */
void ffl_track_sweep(track_builder *b, double from, double to, const track_corner *corners, int count);

/* Closes a convex section and its mirror image, facing forward (1) or back (-1). */
void ffl_track_cap(track_builder *b, track_finish finish, double distance, int facing,
                   const track_corner *corners, int count);

/* ---- The parts. `before` and `after` are the neighbouring stretches' structures. */

enum { TRACK_LINE_END = -1 };

typedef struct track_stretch {
    double start, end;
    int32_t structure, before, after;
} track_stretch;

bool ffl_track_is_on_ground(int32_t structure);

/* From the middle of the line to a bridge's parapet. */
double ffl_track_deck_half_width(const track_builder *b);

void ffl_track_bed(track_builder *b, const track_stretch *stretch);
void ffl_track_running_surface(track_builder *b);
void ffl_track_bridge(track_builder *b, const track_stretch *stretch);
void ffl_track_tunnel(track_builder *b, const track_stretch *stretch);
void ffl_track_stations(track_builder *b);

#endif
