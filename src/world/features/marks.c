#include "world/features/marks.h"

#include <math.h>

double ffl_marks_far(const ffl_window *w)
{
    return 2 * sqrt(w->spacing_x * w->spacing_x + w->spacing_z * w->spacing_z) + FFL_MARKS_REACH_M;
}

static ffl_status need(ffl_job *job, const ffl_window *window, float **plane, float value)
{
    if (*plane)
        return FFL_OK;
    size_t count = (size_t)window->width * (size_t)window->height;
    float *made = *plane = FFL_SCRATCH(job, float, count);
    if (!made)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++)
        made[i] = value;
    return FFL_OK;
}

ffl_status ffl_marks_need(ffl_job *job, const ffl_window *window, ffl_marks *marks)
{
    const float far = (float)ffl_marks_far(window);
    FFL_TRY(need(job, window, &marks->past_stone, far));
    return need(job, window, &marks->past_clearing, far);
}

ffl_status ffl_marks_need_paint(ffl_job *job, const ffl_window *window, ffl_marks *marks,
                                ffl_material material)
{
    return need(job, window, &marks->paint[material], 0);
}

ffl_status ffl_marks_need_plant(ffl_job *job, const ffl_window *window, ffl_marks *marks,
                                ffl_planting planting)
{
    return need(job, window, &marks->plant[planting], 0);
}
