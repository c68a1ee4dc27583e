#include "render/track_squares.h"

#include "failure.h"

#include <math.h>
#include <stdlib.h>

static const double PIECE_METRES = 64, DAYLIGHT_METRES = 11;
/* Glowing vertices nearer each other than this are one lamp. */
static const double LAMP_SIZE = 2;
/* Its light comes from this share of the way to the middle, so that the wall behind it is lit. */
static const double LAMP_STANDOFF = 0.25;

/* Metres where no grass grows: each side of a railway and of a station, and beside a carriageway. */
static const double BED_HALF_WIDTH = 3.3, STATION_HALF_WIDTH = 6, VERGE = 0.7;

enum { ASPHALT = 31 }; /* as in shaders/track.glsl: paving with no flagstones */

typedef struct workshop {
    track_square *square;
    const ffl_chunk *chunk;
    const ffl_line *line;
    ffl_track_span span;
    double sea_level;
    ffl_error *error;
} workshop;

void track_square_free_mesh(track_square *square)
{
    free(square->vertices);
    free(square->indices);
    square->vertices = NULL;
    square->indices = NULL;
}

void track_square_free(track_square *square)
{
    track_square_free_mesh(square);
    free(square->pieces);
}

bool square_holds(const ffl_chunk *chunk, const ffl_line_point *point)
{
    return point->x >= chunk->x && point->x < chunk->x + chunk->size_x && point->z >= chunk->z &&
           point->z < chunk->z + chunk->size_z;
}

double enclosure_at(double metres_in)
{
    return 1 - exp(-fmax(metres_in, 0) / DAYLIGHT_METRES);
}

/* A tunnel that runs on into the next leg has no mouth at the join. */
static double metres_in(const ffl_line_info *info, double distance)
{
    distance = fmax(0, fmin(info->length, distance));
    for (const ffl_stretch *s = info->stretches; s < info->stretches + info->stretch_count; s++)
        if (s->structure == FFL_STRUCTURE_TUNNEL && distance >= s->start && distance <= s->end)
            return fmin(s->start > 0 ? distance - s->start : INFINITY,
                        s->end < info->length ? s->end - distance : INFINITY);
    return 0;
}

static double waypoint_distance(const ffl_track_span *span, int index)
{
    return span->start + (span->end - span->start) * index / (PIECE_WAYPOINTS - 1);
}

static void add_lamp(track_piece *piece, const double at[3])
{
    for (int i = 0; i < piece->lamp_count; i++)
        if (hypot(piece->lamps[i][0] - at[0], piece->lamps[i][2] - at[2]) < LAMP_SIZE)
            return;
    for (int k = 0; k < 3 && piece->lamp_count < PIECE_LAMPS; k++)
        piece->lamps[piece->lamp_count][k] = at[k];
    piece->lamp_count += piece->lamp_count < PIECE_LAMPS;
}

static void survey_vertex(const workshop *w, track_piece *piece, track_vertex *v)
{
    const double at[] = {w->chunk->x + v->position[0], v->position[1], w->chunk->z + v->position[2]};
    for (int k = 0; k < 3; k++) {
        piece->low[k] = fmin(piece->low[k], at[k]);
        piece->high[k] = fmax(piece->high[k], at[k]);
    }
    int nearest = 0;
    double along = INFINITY;
    for (int i = 0; i < PIECE_WAYPOINTS; i++) {
        const ffl_line_point *p = &piece->waypoints[i];
        double ahead = (at[0] - p->x) * p->heading_x + (at[2] - p->z) * p->heading_z;
        if (fabs(ahead) < fabs(along))
            along = ahead, nearest = i;
    }
    const ffl_line_point *p = &piece->waypoints[nearest];
    const ffl_track_info *sizes = &piece->sizes;
    double aside = (at[2] - p->z) * p->heading_x - (at[0] - p->x) * p->heading_z;
    double rise = at[1] - p->y - p->grade * along, over_wall = fmax(rise - sizes->bore_wall, 0);
    bool in_bore = hypot(aside, over_wall) < sizes->bore_radius + sizes->lining / 2;
    double distance = waypoint_distance(&w->span, nearest) + along;
    v->enclosure = in_bore ? (float)enclosure_at(metres_in(ffl_line_get_info(w->line), distance)) : 0;
    v->lining[0] = (float)distance;
    v->lining[1] = (float)(rise - over_wall + atan2(over_wall, fabs(aside)) * sizes->bore_radius);
    bool wet = p->structure == FFL_STRUCTURE_BRIDGE && p->water > 0;
    v->water_level = (float)(wet ? p->ground + p->water : fmin(w->sea_level, p->y - 2));
    if (v->material == FFL_TRACK_PAVING && ffl_line_get_info(w->line)->way == FFL_WAY_ROAD)
        v->material = ASPHALT;
    if (v->material == FFL_TRACK_LAMP && v->enclosure > 0)
        add_lamp(piece, (double[]){at[0] + p->heading_z * aside * LAMP_STANDOFF, at[1],
                                   at[2] - p->heading_x * aside * LAMP_STANDOFF});
}

static bool make_room(track_square *s, size_t vertices, size_t indices)
{
    void *grown[] = {realloc(s->pieces, (s->piece_count + 1) * sizeof *s->pieces),
                     realloc(s->vertices, (s->vertex_count + vertices + 1) * sizeof *s->vertices),
                     realloc(s->indices, (s->index_count + indices + 1) * sizeof *s->indices)};
    s->pieces = grown[0] ? grown[0] : s->pieces;
    s->vertices = grown[1] ? grown[1] : s->vertices;
    s->indices = grown[2] ? grown[2] : s->indices;
    return grown[0] && grown[1] && grown[2];
}

static ffl_status add_piece(workshop *w, ffl_error *error)
{
    track_square *s = w->square;
    size_t vertex_count, index_count;
    ffl_status status = ffl_track_counts(w->line, &w->span, &vertex_count, &index_count, error);
    if (status != FFL_OK)
        return status;
    if (!make_room(s, vertex_count, index_count))
        return out_of_memory(error);
    track_vertex *vertices = s->vertices + s->vertex_count;
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.positions = (ffl_attribute){vertices->position, sizeof *vertices};
    mesh.normals = (ffl_attribute){vertices->normal, sizeof *vertices};
    mesh.colours = (ffl_attribute){vertices->colour, sizeof *vertices};
    mesh.indices = s->indices + s->index_count;
    w->span.materials = (ffl_attribute){&vertices->material, sizeof *vertices};
    status = ffl_track_mesh(w->line, &w->span, &mesh, error);
    if (status != FFL_OK)
        return status;

    const ffl_line_info *info = ffl_line_get_info(w->line);
    track_piece *piece = &s->pieces[s->piece_count++];
    *piece = (track_piece){.first_index = s->index_count,
                           .index_count = index_count,
                           .low = {INFINITY, INFINITY, INFINITY},
                           .high = {-INFINITY, -INFINITY, -INFINITY},
                           .sizes = *ffl_line_get_track(w->line)};
    bool at_station =
        w->span.start < info->platforms[0] || w->span.end > info->length - info->platforms[1];
    piece->bare_half_width = info->way == FFL_WAY_ROAD ? piece->sizes.gauge / 2 + VERGE
                             : at_station              ? STATION_HALF_WIDTH
                                                       : BED_HALF_WIDTH;
    for (int i = 0; i < PIECE_WAYPOINTS; i++)
        ffl_line_at(w->line, waypoint_distance(&w->span, i), &piece->waypoints[i]);
    for (size_t i = 0; i < vertex_count; i++)
        survey_vertex(w, piece, &vertices[i]);
    for (size_t i = 0; i < index_count; i++)
        s->indices[s->index_count++] += (uint32_t)s->vertex_count;
    s->vertex_count += vertex_count;
    return FFL_OK;
}

static ffl_status add_line(workshop *w, ffl_error *error)
{
    double length = ffl_line_get_info(w->line)->length;
    int pieces = (int)ceil(length / PIECE_METRES);
    ffl_status status = FFL_OK;
    for (int i = 0; i < pieces && status == FFL_OK; i++) {
        ffl_line_point middle;
        w->span.start = length * i / pieces;
        w->span.end = i + 1 < pieces ? length * (i + 1) / pieces : length;
        ffl_line_at(w->line, waypoint_distance(&w->span, PIECE_WAYPOINTS / 2), &middle);
        if (square_holds(w->chunk, &middle))
            status = add_piece(w, error);
    }
    return status;
}

static ffl_status add_road(void *user, size_t index, const char *name, const ffl_line *line)
{
    (void)index, (void)name;
    workshop *w = user;
    w->line = line;
    return add_line(w, w->error);
}

ffl_status track_square_make(track_square *square, const ffl_world *world, const ffl_chunk *chunk,
                             ffl_track_detail detail, bool has_main_line, const ffl_monitor *monitor,
                             ffl_error *error)
{
    *square = (track_square){0};
    workshop w = {.square = square,
                  .chunk = chunk,
                  .sea_level = ffl_world_get_info(world)->sea_level,
                  .error = error};
    ffl_track_span_init(&w.span, sizeof w.span);
    w.span.detail = detail;
    w.span.origin[0] = chunk->x;
    w.span.origin[2] = chunk->z;
    int64_t first = 0, count = 0;
    ffl_status status = ffl_world_roads(world, &chunk->window, add_road, &w, monitor, error);
    if (status == FFL_OK && has_main_line)
        status = ffl_world_find_legs(world, &chunk->window, &first, &count, monitor, error);
    for (int64_t leg = first; status == FFL_OK && leg < first + count; leg++) {
        ffl_line *line = NULL;
        status = ffl_world_leg(world, leg, &line, monitor, error);
        w.line = line;
        if (status == FFL_OK)
            status = add_line(&w, error);
        ffl_line_destroy(line);
    }
    return status;
}
