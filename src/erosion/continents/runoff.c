/* Dry land sheds little water. Valleys are shaped by their whole catchments, as wetter ages cut them,
 * but the rivers in them carry only what runs off. So a desert's own valleys are dry, and a river that
 * rises in wet mountains crosses it. */
#include "erosion/continents/pieces.h"

static const float DESERT = 0.13f, HUMID = 0.42f; /* moistures; all rain runs off humid land */
static const float LEAST_SHARE = 3e-4f;

ffl_status ffl_list_upstream(ffl_job *job, const ffl_terrain *t, int **order)
{
    const int count = (int)box_count(t->box);
    uint8_t *is_listed = FFL_SCRATCH(job, uint8_t, count);
    int *list = *order = FFL_SCRATCH(job, int, count), end = 0;
    if (!is_listed || !list)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < count; i++) {
        list[end] = i;
        end += is_listed[i] = ffl_is_root(t, i);
    }
    /* The far end of the list is a stack. */
    for (int first = 0; first < count; first++) {
        int top = count;
        for (int i = first; !is_listed[i]; i = receiver_of(t, i))
            is_listed[list[--top] = i] = 1;
        while (top < count)
            list[end++] = list[top++];
    }
    return FFL_OK;
}

static ffl_status gather_runoff(ffl_job *job, ffl_terrain *t)
{
    const int count = (int)box_count(t->box);
    float *shed, *cells = FFL_SCRATCH(job, float, count);
    if (!cells)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_MOISTURE, t->box, t->level, &shed));
    bool is_humid = true;
    for (int i = 0; i < count; i++) {
        const float wet = ffl_ramp(DESERT, HUMID, shed[i]);
        shed[i] = ffl_maxf(wet * wet, LEAST_SHARE);
        cells[i] = 1;
        is_humid &= wet == 1 && t->trunks[i].runoff == t->trunks[i].area;
    }
    if (is_humid)
        return FFL_OK;
    int *order;
    FFL_TRY(ffl_list_upstream(job, t, &order));
    for (int n = count - 1; n >= 0 && !ffl_is_root(t, order[n]); n--) {
        shed[receiver_of(t, order[n])] += shed[order[n]];
        cells[receiver_of(t, order[n])] += cells[order[n]];
    }
    for (int n = 0; n < count; n++) {
        const int i = order[n];
        if (ffl_is_root(t, i)) {
            t->catchment[i] = t->receiver[i] == OUTLET ? 0 : t->trunks[i].runoff;
            continue;
        }
        const int below = receiver_of(t, i);
        const float most = ffl_is_trunk(t, below) ? t->trunks[below].runoff : t->catchment[below];
        t->catchment[i] *= shed[i] / cells[i];
        t->catchment[i] = most > 0 ? ffl_minf(t->catchment[i], 0.9999f * most) : t->catchment[i];
    }
    return FFL_OK;
}

const ffl_stage ffl_gather_runoff = {.run = gather_runoff,
                                     .planes = {&ffl_receiver_plane, &ffl_catchment_plane},
                                     .is_wanted = ffl_is_continent};
