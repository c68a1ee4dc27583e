/* The main line on a relief map. At wide spacings that shows the sections' course, which needs no legs.
 */
#include "rail/main/railway.h"

static const double COARSEST_M = 4096;

static ffl_status add_course(ffl_job *job, const ffl_section *s, ffl_pieces *list)
{
    ffl_piece *pieces = FFL_SCRATCH(job, ffl_piece, s->course_count);
    if (!pieces)
        return FFL_FAIL_MEMORY(job->error);
    for (const ffl_xz *p = s->course; p + 1 < s->course + s->course_count; p++) {
        *pieces = (ffl_piece){ffl_segment_between(p->x, p->z, p[1].x, p[1].z), .next = list->first};
        list->first = pieces++;
    }
    return FFL_OK;
}

static ffl_status add_courses(ffl_job *job, const ffl_railway *r, ffl_pieces *list)
{
    int64_t first, last;
    FFL_TRY(ffl_legs_abreast(job, r, list->area, &first, &last));
    for (int64_t leg = first; leg <= last; leg++) {
        bool meets;
        FFL_TRY(ffl_corridor_meets(job, r, leg, list->area, &meets));
        if (!meets)
            continue;
        ffl_cached cached;
        int place;
        FFL_TRY(ffl_section_of_leg(job, r, leg, &cached, &place));
        ffl_status status = add_course(job, cached.data, list);
        ffl_cache_release(job->context, &cached);
        FFL_TRY(status);
        leg += (r->loop_legs ? r->loop_legs : FFL_SECTION_LEGS) - 1 - place;
    }
    return FFL_OK;
}

ffl_status ffl_railway_draw(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                            void *pixels, size_t row_stride)
{
    const double spacing = ffl_maxd(window->spacing_x, window->spacing_z);
    if (spacing > COARSEST_M)
        return FFL_OK;
    ffl_pieces list = ffl_pieces_near(job, &(ffl_domain){.window = *window}, ffl_drawing_reach(window));
    FFL_TRY(spacing > FFL_COARSEST_DRAWN_M
                ? add_courses(job, feature->state, &list)
                : ffl_each_leg_within(job, feature->state, list.area, ffl_add_pieces, &list));
    return ffl_draw_pieces(job, list.first, FFL_WAY_RAIL, window, pixels, row_stride);
}
