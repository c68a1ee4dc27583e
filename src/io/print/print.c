/* The steps of a print: the outline is cut, which gives the scale, and then the track and the pieces.
 */
#include "io/print/print.h"

#include <stdlib.h>
#include <string.h>

/* While it is being cut, a zone is four counts of a byte each. */
enum { COLUMN = 1, ROW = 1 << 8, GROUND = 1 << 16, OUTLINE = 1 << 24, BIAS = 64 };
enum { OUTSIDE = BIAS * (COLUMN + ROW + GROUND + OUTLINE) };

enum { MAX_PIECES_A_SIDE = 64, MAX_CELLS_A_SIDE = 1 << 16, CIRCLE_SIDES = 360, BUDGET_TRIES = 12 };

static const double NEAR_SHARE = 0x1p-18; /* of the window: at least 32 steps of a float */
static const double TRACK_MM = 1.2;       /* three lines from the usual nozzle */
static const double TRACK_SHARE = 1.0 / 150, TRACK_HEIGHT_SHARE = 2.0 / 3;

typedef struct maker {
    io_print *print;
    io_sheet *sheet;
    const ffl_write_mesh_options *options;
    ffl_adaptive_options adaptive;
    io_xz origin;    /* of the window in the world */
    io_xz low, high; /* of the ground that is kept */
    double metres;   /* in a unit of the options' lengths */
    ffl_error *error;
} maker;

static bool has_outline(const ffl_write_mesh_options *options)
{
    return options->outline != FFL_OUTLINE_WINDOW || options->outline_count;
}

bool ffl_io_is_print(const ffl_write_mesh_options *options)
{
    return has_outline(options) || options->track_count || options->bed[0] != 0 || options->bed[1] != 0;
}

static int count_in(uint32_t zone, uint32_t unit)
{
    return (int)(zone / unit % 256) - BIAS;
}

static bool is_kept(const maker *m, uint32_t zone)
{
    return count_in(zone, GROUND) > 0 && (!has_outline(m->options) || count_in(zone, OUTLINE) != 0);
}

/* ---- The outline */

/* All that lies east and south of the point. */
static ffl_status cut_corner(io_sheet *sheet, double west, double north, double reach, uint32_t step)
{
    const io_xz ring[] = {{west, north},
                          {sheet->size.x + reach, north},
                          {sheet->size.x + reach, sheet->size.z + reach},
                          {west, sheet->size.z + reach}};
    return ffl_io_cut_ring(sheet, ring, IO_COUNT(ring), step);
}

/* The rims of holes are those of a mesh that has them, however coarse. */
static ffl_status cut_holes(const maker *m, const ffl_monitor *monitor)
{
    ffl_adaptive_options coarse;
    ffl_adaptive_options_init(&coarse, sizeof coarse);
    coarse.max_error = 1e9;
    io_print rims = {m->print->whole, .sheet = {.error = m->error}};
    const io_sheet *from = &rims.sheet;
    ffl_status status = ffl_io_read_surface(&rims, &coarse, true, monitor);
    for (uint32_t edge = 0; status == FFL_OK && edge < 3 * from->triangle_count; edge++)
        if (from->twin[edge] == IO_NONE)
            status = ffl_io_cut_line(m->sheet, from->at[from->corner[edge]],
                                     from->at[from->corner[io_next(edge)]], GROUND);
    ffl_io_print_free(&rims);
    return status;
}

static ffl_status cut_regular(io_sheet *sheet, size_t sides, double radius)
{
    io_xz ring[CIRCLE_SIDES];
    for (size_t i = 0; i < sides; i++) {
        double angle = 2 * M_PI * (double)i / (double)sides;
        ring[i] =
            (io_xz){sheet->size.x / 2 + radius * cos(angle), sheet->size.z / 2 + radius * sin(angle)};
    }
    return ffl_io_cut_ring(sheet, ring, sides, OUTLINE);
}

static ffl_status cut_polygon(const maker *m, const ffl_shape_part *part)
{
    io_xz *ring = calloc(part->count + 1, sizeof *ring);
    if (!ring)
        return IO_FAIL_MEMORY(m->error);
    double area = 0;
    for (size_t i = 0; i < part->count; i++) {
        ring[i] = (io_xz){part->points[2 * i] - m->origin.x, part->points[2 * i + 1] - m->origin.z};
        area += i > 0 ? io_turn(ring[0], ring[i - 1], ring[i]) : 0;
    }
    bool adds = (area >= 0) == (part->kind == FFL_PART_RING);
    ffl_status status = ffl_io_cut_ring(m->sheet, ring, part->count, adds ? OUTLINE : 0u - OUTLINE);
    free(ring);
    return status;
}

static ffl_status cut_outline(const maker *m)
{
    const ffl_write_mesh_options *options = m->options;
    io_xz size = m->sheet->size;
    if (options->outline == FFL_OUTLINE_ROUND)
        return cut_regular(m->sheet, CIRCLE_SIDES, fmin(size.x, size.z) / 2);
    if (options->outline == FFL_OUTLINE_HEXAGON)
        return cut_regular(m->sheet, 6, fmin(size.x / 2, size.z / sqrt(3)));
    for (size_t i = 0; i < options->outline_count; i++) {
        const ffl_shape_part *part = &options->outline_parts[i];
        if (part->kind == FFL_PART_RING || part->kind == FFL_PART_HOLE)
            IO_TRY(cut_polygon(m, part));
    }
    return FFL_OK;
}

static ffl_status find_scale(maker *m)
{
    const io_sheet *sheet = m->sheet;
    IO_TRY(ffl_io_find_zones(m->sheet, OUTSIDE));
    m->low = (io_xz){INFINITY, INFINITY};
    m->high = (io_xz){-INFINITY, -INFINITY};
    for (uint32_t edge = 0; edge < 3 * sheet->triangle_count; edge++) {
        if (sheet->step[edge] == 0 || !is_kept(m, sheet->zone[edge / 3]))
            continue;
        io_xz at = sheet->at[sheet->corner[edge]];
        m->low = (io_xz){fmin(m->low.x, at.x), fmin(m->low.z, at.z)};
        m->high = (io_xz){fmax(m->high.x, at.x), fmax(m->high.z, at.z)};
    }
    if (!(m->high.x > m->low.x))
        return IO_FAIL(m->error, FFL_ERROR_ARGUMENT,
                       "the `outline` has none of the window's ground in it");
    double width = m->options->print_width;
    m->print->scale = width > 0 ? width / (m->high.x - m->low.x) : ffl_io_unit_of_axes(m->print->whole);
    m->metres = width > 0 ? 1 / m->print->scale : 1;
    return FFL_OK;
}

/* ---- Pieces, all of one size */

static io_xz seam_at(const maker *m, int column, int row)
{
    return (io_xz){m->low.x + (m->high.x - m->low.x) * column / m->print->columns,
                   m->low.z + (m->high.z - m->low.z) * row / m->print->rows};
}

static ffl_status cut_pieces(const maker *m)
{
    const double *bed = m->options->bed, spans[] = {m->high.x - m->low.x, m->high.z - m->low.z};
    double counts[2] = {1, 1}, beyond = m->sheet->size.x + m->sheet->size.z;
    for (int k = 0; k < 2 && bed[0] > 0; k++)
        counts[k] = ceil(spans[k] / m->metres / bed[k] * (1 - 1e-9));
    if (fmax(counts[0], counts[1]) > MAX_PIECES_A_SIDE || counts[0] * counts[1] > IO_MAX_PIECES)
        return IO_FAIL(m->error, FFL_ERROR_LIMIT,
                       "that `bed` would take %.0f x %.0f pieces; the most are %d, and %d on a side",
                       counts[0], counts[1], IO_MAX_PIECES, MAX_PIECES_A_SIDE);
    m->print->columns = (int32_t)counts[0];
    m->print->rows = (int32_t)counts[1];
    for (int i = 1; i < m->print->columns; i++)
        IO_TRY(cut_corner(m->sheet, seam_at(m, i, 0).x, -beyond, beyond, COLUMN));
    for (int j = 1; j < m->print->rows; j++)
        IO_TRY(cut_corner(m->sheet, -beyond, seam_at(m, 0, j).z, beyond, ROW));
    return FFL_OK;
}

/* Seams bent to meet vertices. They are straightened, so that pieces meet in planes and fit the bed. */
static void straighten_seams(const maker *m)
{
    const io_sheet *sheet = m->sheet;
    for (uint32_t edge = 0; edge < 3 * sheet->triangle_count; edge++) {
        uint32_t zone = sheet->zone[edge / 3], beyond = zone - sheet->step[edge];
        if (zone == beyond)
            continue;
        io_xz seam = seam_at(m, count_in(zone, COLUMN), count_in(zone, ROW));
        io_xz *at = &sheet->at[sheet->corner[edge]];
        io_xz to = {count_in(zone, COLUMN) > count_in(beyond, COLUMN) ? seam.x : at->x,
                    count_in(zone, ROW) > count_in(beyond, ROW) ? seam.z : at->z};
        bool has_room = true;
        uint32_t spoke = edge;
        do
            has_room = io_distance(to, sheet->at[sheet->corner[io_next(spoke)]]) > sheet->near / 4;
        while (has_room && (spoke = io_around(sheet, spoke)) != edge);
        *at = has_room ? to : *at;
    }
}

static ffl_status number_pieces(const maker *m)
{
    const io_print *print = m->print;
    IO_TRY(ffl_io_find_zones(m->sheet, OUTSIDE));
    straighten_seams(m);
    for (uint32_t *zone = m->sheet->zone; zone < m->sheet->zone + m->sheet->triangle_count; zone++) {
        int column = count_in(*zone, COLUMN), row = count_in(*zone, ROW);
        *zone = is_kept(m, *zone) ? (uint32_t)(row * print->columns + column) : IO_NONE;
    }
    return FFL_OK;
}

/* ---- The track */

static ffl_status plan_ridge(const maker *m, io_ridge *ridge)
{
    const ffl_write_mesh_options *options = m->options;
    double usual =
        options->print_width > 0 ? TRACK_MM * m->metres : TRACK_SHARE * (m->high.x - m->low.x);
    *ridge = (io_ridge){options->track_parts, options->track_count, m->origin,
                        .width = options->track_width > 0 ? options->track_width * m->metres : usual};
    ridge->height = options->track_height > 0 ? options->track_height * m->metres
                                              : TRACK_HEIGHT_SHARE * ridge->width;
    double least = 32 * m->sheet->near, most = (m->high.x - m->low.x) / 4;
    if (fmin(ridge->width, ridge->height) >= least && fmax(ridge->width, ridge->height) <= most)
        return FFL_OK;
    return IO_FAIL(m->error, FFL_ERROR_ARGUMENT,
                   "on a mesh of this size, `track_width` and `track_height` must be from %.2g to %.4g",
                   least / m->metres, most / m->metres);
}

static ffl_status raise_ridge(const maker *m, const io_ridge *ridge)
{
    const io_sheet *sheet = m->sheet;
    float *shares = malloc(sheet->vertex_count * sizeof *shares);
    ffl_status status = shares ? ffl_io_measure_ridge(sheet, ridge, shares) : IO_FAIL_MEMORY(m->error);
    bool shows = false;
    for (uint32_t edge = 0; status == FFL_OK && !shows && edge < 3 * sheet->triangle_count; edge++)
        shows = shares[sheet->corner[edge]] > 0 && sheet->zone[edge / 3] != IO_NONE;
    if (shows)
        ffl_io_raise_surface(m->print, shares, ridge->height);
    else if (status == FFL_OK)
        status = IO_FAIL(m->error, FFL_ERROR_ARGUMENT, "no line of the `track` crosses the mesh");
    free(shares);
    return status;
}

/* ---- All of it */

static ffl_status close_up(const maker *m, const ffl_adaptive_options *asked)
{
    io_print *print = m->print;
    io_sheet *sheet = m->sheet;
    IO_TRY(ffl_io_part_pinches(sheet));
    size_t edges = 3 * (size_t)sheet->triangle_count;
    print->tops = malloc(edges * sizeof *print->tops);
    if (!print->tops)
        return IO_FAIL_MEMORY(m->error);
    memcpy(print->tops, sheet->corner, edges * sizeof *print->tops);
    float lowest = INFINITY;
    for (size_t edge = 0; edge < edges; edge++)
        if (sheet->zone[edge / 3] != IO_NONE)
            lowest = fminf(lowest, sheet->values[sheet->corner[edge] * sheet->stride]);
    print->skirt = asked->skirt * m->metres;
    print->is_solid = asked->base > 0;
    print->floor = lowest - asked->base * m->metres;
    print->zero = print->is_solid && m->options->print_width > 0 ? print->floor : 0;
    if (print->is_solid && (float)((lowest - print->zero) * print->scale) ==
                               (float)((print->floor - print->zero) * print->scale))
        return IO_FAIL(m->error, FFL_ERROR_ARGUMENT,
                       "the `base` is too thin for floats at that height");
    if (print->is_solid)
        IO_TRY(ffl_io_clear_floors(sheet));
    print->triangle_count = ffl_io_count_print(print);
    return FFL_OK;
}

static ffl_status make_once(maker *m, const ffl_adaptive_options *asked, const ffl_monitor *monitor)
{
    static const double MESHED = 0.8;
    const ffl_write_mesh_options *options = m->options;
    io_step step;
    io_ridge ridge;
    IO_TRY(ffl_io_read_surface(m->print, options->adaptive ? &m->adaptive : NULL, false,
                               ffl_io_step(&step, monitor, 0, MESHED)));
    IO_TRY(ffl_io_sheet_frame(m->sheet));
    IO_TRY(options->holes ? cut_holes(m, ffl_io_step(&step, monitor, MESHED, MESHED))
                          : cut_corner(m->sheet, 0, 0, 0, GROUND));
    IO_TRY(cut_outline(m));
    IO_TRY(find_scale(m));
    if (options->track_count) {
        IO_TRY(plan_ridge(m, &ridge));
        IO_TRY(ffl_io_cut_ridge(m->sheet, &ridge));
    }
    IO_TRY(ffl_io_poll(monitor, MESHED, m->error));
    IO_TRY(cut_pieces(m));
    IO_TRY(number_pieces(m));
    if (options->track_count)
        IO_TRY(raise_ridge(m, &ridge));
    return close_up(m, asked);
}

static ffl_status check_parts(const ffl_shape_part *parts, size_t count, const char *name,
                              ffl_error *error)
{
    for (size_t i = 0; i < count; i++) {
        bool is_sound = parts && (parts[i].points || !parts[i].count);
        for (size_t k = 0; is_sound && k < 2 * parts[i].count; k++)
            is_sound = fabs(parts[i].points[k]) <= FFL_MAX_POSITION;
        if (!is_sound)
            return IO_FAIL(error, FFL_ERROR_ARGUMENT, "part %zu of the `%s` has no place in the world",
                           i, name);
    }
    return FFL_OK;
}

static ffl_status check_options(const io_mesh *whole, const ffl_adaptive_options *asked)
{
    const ffl_write_mesh_options *options = &whole->options;
    const double *bed = options->bed;
    ffl_error *error = whole->error;
    if (options->topology == FFL_TOPOLOGY_STRIP)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "a mesh with an `outline` or a `track` cannot be a strip");
    if (options->outline < FFL_OUTLINE_WINDOW || options->outline > FFL_OUTLINE_HEXAGON ||
        (options->outline != FFL_OUTLINE_WINDOW && options->outline_count))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "`outline` must be an ffl_outline, and 0 with polygons");
    if (!(asked->base >= 0 && asked->skirt >= 0 && asked->base + asked->skirt <= 1e9) ||
        (asked->base > 0 && asked->skirt > 0))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "give `base` or `skirt`, from 0 to 1e9, and not both");
    if (!(options->track_width >= 0 && options->track_height >= 0))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`track_width` and `track_height` cannot be below 0");
    if ((bed[0] != 0 || bed[1] != 0) && !(bed[0] > 0 && bed[1] > 0 && isfinite(bed[0] + bed[1])))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "both sides of the `bed` must be above 0");
    if (bed[0] > 0 && !(options->print_width > 0 && asked->base > 0))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "a `bed` needs `print_width` and `base`, for the size of the whole solid");
    IO_TRY(check_parts(options->outline_parts, options->outline_count, "outline", error));
    return check_parts(options->track_parts, options->track_count, "track", error);
}

ffl_status ffl_io_print_make(io_print *print, const io_mesh *whole, const ffl_monitor *monitor)
{
    const ffl_window *w = &whole->window;
    io_xz size = {(w->width - 1) * w->spacing_x, (w->height - 1) * w->spacing_z};
    double side = fmax(size.x, size.z), cell = fmin(w->spacing_x, w->spacing_z);
    const io_print empty = {whole,
                            .sheet = {size, fmin(side * NEAR_SHARE, cell / 16), .error = whole->error}};
    *print = empty;
    ffl_adaptive_options asked;
    ffl_adaptive_options_init(&asked, sizeof asked);
    IO_TRY(ffl_text_take_options(&asked, sizeof asked, whole->options.adaptive, whole->error));
    IO_TRY(check_options(whole, &asked));
    if (side > cell * MAX_CELLS_A_SIDE)
        return IO_FAIL(whole->error, FFL_ERROR_LIMIT,
                       "a mesh that is cut may be at most %d cells long; give a larger `spacing`",
                       MAX_CELLS_A_SIDE);
    maker m = {print,
               &print->sheet,
               &whole->options,
               asked,
               {(double)w->column * w->spacing_x, (double)w->row * w->spacing_z},
               .error = whole->error};
    m.adaptive.base = m.adaptive.skirt = 0;
    /* Cuts add triangles, so the surface gives up its share of the budget until the whole fits. */
    for (int tries = 1;; tries++) {
        io_step step;
        double share = ldexp(1, -tries);
        IO_TRY(make_once(&m, &asked,
                         asked.max_triangles ? ffl_io_step(&step, monitor, 1 - 2 * share, 1 - share)
                                             : monitor));
        if (!asked.max_triangles || print->triangle_count <= asked.max_triangles)
            return FFL_OK;
        double kept =
            pow((double)asked.max_triangles / (double)print->triangle_count, 1 + 0.25 * tries);
        m.adaptive.max_triangles = (uint64_t)(0.995 * kept * (double)m.adaptive.max_triangles);
        if (tries == BUDGET_TRIES || m.adaptive.max_triangles < 2)
            return IO_FAIL(m.error, FFL_ERROR_LIMIT,
                           "`max_triangles` is too few for the cuts, which came to %llu triangles",
                           (unsigned long long)print->triangle_count);
        ffl_io_print_free(print);
        *print = empty;
    }
}

void ffl_io_print_free(io_print *print)
{
    ffl_io_sheet_free(&print->sheet);
    free(print->tops);
}
