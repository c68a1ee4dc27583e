#include "io/read/census.h"

#include "farfell/heightmap.h"

/* Many files mark voids with one of these and do not say so. The first few are never ground, unless
 * the file names another mark. */
static const float USUAL_MARKS[IO_SUSPECTS] = {-32768,   -32767, -9999,   -99999,  -999,  -999.9f,
                                               -9999.9f, -32766, -999999, 9999,    32767, 32768,
                                               65535,    99999,  999999,  -1000000};

/* A suspect is a void if the nearest height is farther from it than this share of its size. */
static const float SUSPECT_GAP = 0.25f;

enum { GLANCE_SAMPLES = 256 };

io_marks ffl_io_given_marks(const float *values, size_t count)
{
    io_marks marks;
    for (size_t i = 0; i < IO_MARKS; i++)
        marks.sure[i] = i < count ? values[i] : NAN;
    for (size_t i = 0; i < IO_SUSPECTS; i++)
        marks.suspects[i] = NAN;
    return marks;
}

io_marks ffl_io_own_marks(const io_grid *grid, const io_hints *hints)
{
    bool is_ours = hints->sidecar.window.width > 0;
    io_marks marks =
        grid->has_nodata
            ? ffl_io_given_marks(&(float){ffl_io_to_float(grid->nodata)}, 1)
            : ffl_io_given_marks(USUAL_MARKS, is_ours || grid->max_unsigned > 0 ? 0 : IO_MARKS);
    if (hints->encoding && !is_ours)
        marks.suspects[0] = 0; /* black */
    else if (!is_ours && !hints->range && (grid->white == 0 || grid->has_transform))
        memcpy(marks.suspects, USUAL_MARKS, sizeof marks.suspects);
    return marks;
}

io_census ffl_io_census_start(const io_marks *marks)
{
    return (io_census){*marks, INFINITY, -INFINITY, .not_numbers = 0};
}

static uint64_t *tally_of(io_census *census, float value)
{
    if (!isfinite(value))
        return &census->not_numbers;
    if (fabsf(value) > IO_MAX_STORED)
        return &census->too_large;
    for (size_t i = 0; i < IO_MARKS; i++)
        if (value == census->marks.sure[i])
            return &census->sure[i];
    for (size_t i = 0; i < IO_SUSPECTS; i++)
        if (value == census->marks.suspects[i])
            return &census->suspects[i];
    return NULL;
}

void ffl_io_census_add_copies(io_census *census, float value, uint64_t copies)
{
    uint64_t *tally = tally_of(census, value);
    if (tally == &census->too_large) {
        census->large_vary = census->large_vary || (*tally && value != census->last_large);
        census->last_large = value;
    }
    if (tally) {
        *tally += copies;
    } else {
        census->lowest = value < census->lowest ? value : census->lowest;
        census->highest = value > census->highest ? value : census->highest;
    }
}

/* Whether these hold a void or a new extreme. Most do not, and this is vectorised. */
static bool holds_news(const io_census *census, const float *values)
{
    int news = 0;
    if (ffl_io_has_mark_within(&census->marks, census->lowest, census->highest))
        for (size_t i = 0; i < GLANCE_SAMPLES; i++)
            news |= ffl_io_is_void(values[i], &census->marks, census->lowest, census->highest);
    else
        for (size_t i = 0; i < GLANCE_SAMPLES; i++)
            news |= !((values[i] >= census->lowest) & (values[i] <= census->highest));
    return news;
}

void ffl_io_census_add(io_census *census, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        while (i % GLANCE_SAMPLES == 0 && count - i > GLANCE_SAMPLES && !holds_news(census, values + i))
            i += GLANCE_SAMPLES;
        if (ffl_io_is_void(values[i], &census->marks, census->lowest, census->highest))
            ffl_io_census_add_copies(census, values[i], 1);
    }
}

io_verdict ffl_io_census_verdict(const io_census *census, const io_grid *grid)
{
    io_verdict verdict = {census->lowest, census->highest, census->not_numbers + census->too_large, NAN,
                          false};
    for (size_t i = 0; i < IO_MARKS; i++) {
        verdict.voids += census->sure[i];
        verdict.undeclared =
            census->sure[i] && !grid->has_nodata ? census->marks.sure[i] : verdict.undeclared;
    }
    for (size_t i = 0; i < IO_SUSPECTS; i++) {
        float value = census->marks.suspects[i], gap = SUSPECT_GAP * fabsf(value);
        if (!census->suspects[i])
            continue;
        bool is_far = value < census->lowest - gap || value > census->highest + gap;
        verdict.rests_on_suspects = verdict.rests_on_suspects || is_far;
        /* Two values make a mask, which has no voids; but on a map, they are a tile of open sea. */
        bool is_sea =
            census->lowest == census->highest && grid->has_transform && value != grid->max_unsigned;
        if (is_far && (census->lowest < census->highest || is_sea)) {
            verdict.voids += census->suspects[i];
            verdict.undeclared = value;
        } else {
            verdict.lowest = fminf(verdict.lowest, value);
            verdict.highest = fmaxf(verdict.highest, value);
        }
    }
    return verdict;
}

float ffl_clear_voids(float *heights, size_t count, int32_t declared)
{
    const io_grid grid = {.has_nodata = declared != 0, .nodata = NAN};
    const io_marks marks = ffl_io_own_marks(&grid, &(io_hints){0});
    io_census census = ffl_io_census_start(&marks);
    count = heights ? count : 0;
    ffl_io_census_add(&census, heights, count);
    const io_verdict verdict = ffl_io_census_verdict(&census, &grid);
    for (size_t i = 0; verdict.voids && i < count; i++)
        heights[i] =
            ffl_io_is_void(heights[i], &marks, verdict.lowest, verdict.highest) ? NAN : heights[i];
    return verdict.undeclared;
}
