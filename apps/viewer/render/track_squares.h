/* The mesh of the main line and the roads within one square of ground, made on a worker. */
#ifndef VIEWER_RENDER_TRACK_SQUARES_H
#define VIEWER_RENDER_TRACK_SQUARES_H

#include <farfell/stream.h>
#include <farfell/track.h>

enum { PIECE_WAYPOINTS = 7, PIECE_LAMPS = 12 };

/* The attributes in shaders/track.glsl. X and Z are from the square's corner. */
typedef struct track_vertex {
    float position[3], normal[3];
    uint8_t colour[4];
    uint32_t material;
    float enclosure;   /* 0 in the open, 1 deep in a tunnel */
    float water_level; /* of what a pier stands in */
    float lining[2];   /* metres along the line, and round the bore from the level of the rails */
} track_vertex;

/* Some 64 m of line, which belongs to the square that its middle is in. Every level of detail is cut
 * into the same pieces, so one can stand in for another. */
typedef struct track_piece {
    size_t first_index, index_count;
    double low[3], high[3];
    ffl_line_point waypoints[PIECE_WAYPOINTS]; /* evenly from end to end */
    ffl_track_info sizes;
    double bare_half_width; /* no grass grows this near the line */
    int lamp_count;         /* inside a tunnel */
    double lamps[PIECE_LAMPS][3];
} track_piece;

typedef struct track_square {
    track_piece *pieces;
    track_vertex *vertices;
    uint32_t *indices;
    size_t piece_count, vertex_count, index_count;
} track_square;

/* Free the square even if this fails. */
ffl_status track_square_make(track_square *square, const ffl_world *world, const ffl_chunk *chunk,
                             ffl_track_detail detail, bool has_main_line, const ffl_monitor *monitor,
                             ffl_error *error);
void track_square_free_mesh(track_square *square);
void track_square_free(track_square *square);

bool square_holds(const ffl_chunk *chunk, const ffl_line_point *point);

/* How much of the daylight is lost this many metres in from a tunnel's mouth. */
double enclosure_at(double metres_in);

#endif
