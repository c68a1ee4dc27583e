#include "rail/main/pieces.h"

enum { PIECE_PEGS = 4, RUN_PEGS = 64, BLOCK_PIECES = 64 };

typedef struct walk {
    ffl_area area;
    ffl_job *job;
    const ffl_piece **link; /* to the next piece */
    ffl_piece *spare;
    int spare_count;
} walk;

static ffl_status add_piece(walk *w, const ffl_line *line, int first, int last, int32_t structure)
{
    const ffl_peg *a = &line->pegs[first], *b = &line->pegs[last];
    ffl_xz from = xz_add(line->origin, a->at), to = xz_add(line->origin, b->at);
    if (!bounds_meet(bounds_with(bounds_at(from), to), w->area))
        return FFL_OK;
    const ffl_line_info *info = &line->info;
    ffl_piece piece = {.segment = ffl_segment_between(from.x, from.z, to.x, to.z),
                       .distance = first * line->step,
                       .y = a->y - info->bed_depth,
                       .structure = (ffl_structure)structure,
                       .water = line->water};
    piece.grade = (b->y - a->y) / piece.segment.length;
    piece.at_station = piece.distance < info->platforms[0] ||
                       (line->peg_count - 1 - last) * line->step < info->platforms[1];
    if (!w->spare_count) {
        w->spare = FFL_SCRATCH(w->job, ffl_piece, BLOCK_PIECES);
        w->spare_count = BLOCK_PIECES;
        if (!w->spare)
            return FFL_FAIL_MEMORY(w->job->error);
    }
    ffl_piece *added = &w->spare[--w->spare_count];
    *added = piece;
    *w->link = added;
    w->link = &added->next;
    return FFL_OK;
}

static ffl_status visit_leg(void *user, const ffl_line *line)
{
    walk *w = user;
    for (size_t n = 0; n < line->info.stretch_count; n++) {
        const ffl_stretch *stretch = &line->info.stretches[n];
        int end = (int)(stretch->end / line->step + 0.5);
        for (int run = (int)(stretch->start / line->step + 0.5); run < end; run += RUN_PEGS) {
            if (bounds_beyond(w->area, xz_add(line->origin, line->pegs[run].at)) >
                RUN_PEGS * line->step + 1)
                continue;
            for (int peg = run; peg < ffl_mini(run + RUN_PEGS, end); peg += PIECE_PEGS)
                FFL_TRY(add_piece(w, line, peg, ffl_mini(peg + PIECE_PEGS, end), stretch->structure));
        }
    }
    return FFL_OK;
}

ffl_status ffl_find_pieces(ffl_job *job, const ffl_railway *railway, const ffl_domain *domain,
                           double reach, const ffl_piece **first)
{
    *first = NULL;
    /* A swath is a rectangle, whose corners are further out than its sides. */
    walk w = {bounds_grown(ffl_domain_area(domain), 1.5 * reach), job, first, NULL, 0};
    return ffl_each_leg_within(job, railway, w.area, visit_leg, &w);
}
