#include "rail/pieces.h"

enum { PIECE_PEGS = 4, RUN_PEGS = 64, BLOCK_PIECES = 64 };

ffl_pieces ffl_pieces_near(ffl_job *job, const ffl_domain *domain, double reach)
{
    /* A swath is a rectangle, whose corners are further out than its sides. */
    return (ffl_pieces){.area = bounds_grown(ffl_domain_area(domain), 1.5 * reach), .job = job};
}

static int peg_at(const ffl_line *line, double distance)
{
    return (int)(distance / line->step + 0.5);
}

static ffl_status add_piece(ffl_pieces *list, const ffl_line *line, const ffl_stretch *stretch,
                            int first)
{
    const int end = peg_at(line, stretch->end), last = ffl_mini(first + PIECE_PEGS, end);
    const ffl_peg *a = &line->pegs[first], *b = &line->pegs[last];
    ffl_xz from = xz_add(line->origin, a->at), to = xz_add(line->origin, b->at);
    if (!bounds_meet(bounds_with(bounds_at(from), to), list->area))
        return FFL_OK;
    const ffl_line_info *info = &line->info;
    ffl_piece piece = {
        .segment = ffl_segment_between(from.x, from.z, to.x, to.z),
        .headings = {a->heading, b->heading},
        .distance = first * line->step,
        .y = a->y - info->bed_depth,
        .half_width = 0.5 * line->track.gauge,
        .structure = (ffl_structure)stretch->structure,
        .beyond = {first == 0 ? FFL_LINE_END
                              : stretch[first == peg_at(line, stretch->start) ? -1 : 0].structure,
                   last == line->peg_count - 1 ? FFL_LINE_END : stretch[last == end].structure},
        .way = (ffl_way)info->way,
        .is_gravel = line->is_gravel,
        .water = line->water};
    piece.grade = (b->y - a->y) / piece.segment.length;
    piece.at_station = piece.distance < info->platforms[0] ||
                       (line->peg_count - 1 - last) * line->step < info->platforms[1];
    if (!list->spare_count) {
        list->spare = FFL_SCRATCH(list->job, ffl_piece, BLOCK_PIECES);
        list->spare_count = BLOCK_PIECES;
        if (!list->spare)
            return FFL_FAIL_MEMORY(list->job->error);
    }
    ffl_piece *added = &list->spare[--list->spare_count];
    *added = piece;
    *(list->last ? &list->last->next : &list->first) = added;
    list->last = added;
    return FFL_OK;
}

ffl_status ffl_add_pieces(void *list, const ffl_line *line)
{
    ffl_pieces *own = list;
    for (size_t n = 0; n < line->info.stretch_count; n++) {
        const ffl_stretch *stretch = &line->info.stretches[n];
        const int end = peg_at(line, stretch->end);
        for (int run = peg_at(line, stretch->start); run < end; run += RUN_PEGS) {
            if (bounds_beyond(own->area, xz_add(line->origin, line->pegs[run].at)) >
                RUN_PEGS * line->step + 1)
                continue;
            for (int peg = run; peg < ffl_mini(run + RUN_PEGS, end); peg += PIECE_PEGS)
                FFL_TRY(add_piece(own, line, stretch, peg));
        }
    }
    return FFL_OK;
}
