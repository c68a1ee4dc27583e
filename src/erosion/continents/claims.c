/* Which ground, lakes and rivers a piece owns. pieces.h has the rule. */
#include "erosion/continents/pieces.h"
#include "erosion/drainage.h"

/* Ground that is not owned has its height over its outlet multiplied by 1 and a doubt. That grows by
 * this for each cell that the outlet lies outside the core, up to a limit. */
static const float DOUBT_RATE = 0.1f, MOST_DOUBT = 0.6f, MOST_OVER_M = 200;
/* It also grows in the outer part of the margin, so that a piece has given way before it ends. */
static const float TRUSTED = 0.54f, RIM_DOUBT = 12;
/* Metres that are added: for each cell outside the core, to ground that drains to the rim, and at the
 * rim. */
static const float GIVING_WAY_M = 0.8f, RIM_M = 40, WALL_M = 9000;
static const float FRINGE_SLOPE = 0.12f;
static const float HANDED_ON_DOUBT = 0.16f; /* both pieces hand on a stream that joins at the border */

/* Cells inside its core from which a piece no longer counts on its neighbour for what drains there. */
static const float ALONE = 18;

const ffl_plane ffl_excess_plane = {sizeof(float), .kept = false};
const ffl_plane ffl_stream_bed_plane = {sizeof(ffl_stream_bed), .kept = true};
const ffl_plane ffl_link_plane = {sizeof(uint8_t), .kept = true};
static const ffl_plane DOUBT = {sizeof(float), .kept = false};

/* No sample is raised as high as one that drains to it, so the raised ground still drains. */
static ffl_status weigh(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    float *doubt = ffl_plane_in(&t->planes, &DOUBT),
          *excess = ffl_plane_in(&t->planes, &ffl_excess_plane);
    int *outlet = FFL_SCRATCH(job, int, b->count);
    if (!outlet)
        return FFL_FAIL_MEMORY(job->error);
    const float margin = (float)ffl_piece_margin(t->level), cell = cell_size(t->level);
    const ffl_hill *hills = ffl_plane_in(&t->planes, &ffl_hill_plane);
    for (int q = 0; q < b->outlets; q++) {
        doubt[b->sample[q]] =
            ffl_clampf(DOUBT_RATE * (ffl_beyond_core(t, b->sample[q]) + 0.5f), 0, MOST_DOUBT);
        outlet[q] = b->sample[q];
    }
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q];
        const float beyond = ffl_beyond_core(t, i);
        const float far = ffl_maxf(beyond / margin - TRUSTED, 0) / (1 - TRUSTED);
        const int end = outlet[q] = outlet[b->below[q]];
        doubt[i] = ffl_maxf(doubt[b->sample[b->below[q]]], RIM_DOUBT * far * far);
        const float over = ffl_minf(t->height[i] - t->height[end], MOST_OVER_M);
        excess[i] = doubt[end] * ffl_ramp(-2 * ALONE, -ALONE, beyond) *
                        (over + 1e-3f * cell * t->land->slack + GIVING_WAY_M * ffl_maxf(beyond, 0)) +
                    WALL_M * far * far;
        /* Water that runs on to the rim is turned along it there, in a valley that must not show. */
        if (b->below[q] >= b->outlets && doubt[i] > MOST_DOUBT && beyond > -ALONE)
            excess[i] =
                ffl_maxf(excess[i], ffl_minf(excess[b->sample[b->below[q]]],
                                             RIM_M * (1 + 0.25f * ffl_maxf(beyond, 0) * beyond)));
        if (ffl_is_upper(t->land))
            excess[i] += ffl_unseen_hills(t, hills, i, b->catchment[q]);
    }
    for (int q = b->count - 1; q >= b->outlets; q--) {
        const int i = b->sample[q], below = b->sample[b->below[q]];
        excess[below] = ffl_minf(excess[below], excess[i] + 0.75f * (t->height[i] - t->height[below]));
    }
    return FFL_OK;
}

/* Two pieces may each leave a sample on a divide to the other, which would raise it as a spike. So the
 * excess grows only slowly away from owned ground. */
static ffl_status ease_fringe(ffl_job *job, ffl_terrain *t)
{
    const int count = (int)box_count(t->box);
    const float *doubt = ffl_plane_in(&t->planes, &DOUBT);
    float *excess = ffl_plane_in(&t->planes, &ffl_excess_plane), *most = FFL_SCRATCH(job, float, count);
    if (!most)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < count; i++)
        most[i] = doubt[i] == 0 && t->receiver[i] != OUTLET ? 0 : WALL_M;
    ffl_chamfer(t, most, FRINGE_SLOPE * cell_size(t->level));
    for (int first = 0; first < count; first++) {
        if (most[first] >= excess[first] || doubt[first] > MOST_DOUBT ||
            ffl_beyond_core(t, first) > TRUSTED * (float)ffl_piece_margin(t->level))
            continue;
        float limit = most[first];
        for (int i = first; limit < excess[i]; i = receiver_of(t, i)) {
            excess[i] = limit;
            limit += 0.75f * (t->height[i] - t->height[receiver_of(t, i)]);
        }
    }
    return FFL_OK;
}

/* A lake in doubt is left to the piece that owns it, and is a plain here. So are all those of the upper
 * tiers, whose streams must keep falling. */
static ffl_status drop_lakes(ffl_job *job, ffl_terrain *t)
{
    const float *doubt = ffl_plane_in(&t->planes, &DOUBT);
    bool *is_dropped = FFL_SCRATCH(job, bool, t->lake_count);
    if (!is_dropped)
        return FFL_FAIL_MEMORY(job->error);
    for (int lake = 0; lake < t->lake_count; lake++) {
        is_dropped[lake] = ffl_is_upper(t->land);
        t->lake_levels[lake] = FFL_NO_LAKE;
    }
    for (size_t i = 0; i < box_count(t->box); i++)
        is_dropped[t->lake[i]] |= doubt[i] > 0;
    /* A dry trunk has no channel to take a lake's water. */
    for (const int *sink = t->lake_sinks; *sink; sink++) {
        int i = *sink;
        while (t->receiver[i] != OUTLET)
            i = receiver_of(t, i);
        is_dropped[t->lake[*sink]] |= ffl_is_trunk(t, i) && t->trunks[i].runoff < FFL_LEAST_WET_TRUNK;
    }
    /* A trunk's valley is cut whatever is beside it. */
    const ffl_box all = {0, 0, t->box.w, t->box.h};
    for (int i = 0; t->lake_count > 1 && i < (int)box_count(all); i++) {
        if (!t->lake[i] || is_dropped[t->lake[i]])
            continue;
        const ffl_box near =
            box_overlap(box_grown((ffl_box){i % all.w, i / all.w, 1, 1}, FFL_VALLEY_REACH), all);
        for (int64_t z = near.z; z < near.z + near.h; z++)
            for (int64_t x = near.x; x < near.x + near.w; x++)
                is_dropped[t->lake[i]] |= t->trunks[z * all.w + x].area > 0;
    }
    int *kept = t->lake_sinks;
    for (const int *sink = t->lake_sinks; *sink; sink++)
        if (!is_dropped[t->lake[*sink]])
            *kept++ = *sink;
    *kept = 0;
    for (size_t i = 0; i < box_count(t->box); i++)
        t->lake[i] = is_dropped[t->lake[i]] ? 0 : t->lake[i];
    return FFL_OK;
}

static ffl_status claim_ground(ffl_job *job, ffl_terrain *t)
{
    if (!ffl_is_upper(t->land))
        FFL_TRY(ease_fringe(job, t));
    return drop_lakes(job, t);
}

const ffl_stage ffl_claim_ground = {.each_basin = weigh,
                                    .run = claim_ground,
                                    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_lake_plane,
                                               &ffl_excess_plane, &DOUBT, &ffl_steepness_plane},
                                    .is_wanted = ffl_is_continent};

static ffl_status join_trunks(ffl_job *job, ffl_terrain *t)
{
    (void)job;
    const float *doubt = ffl_plane_in(&t->planes, &DOUBT);
    uint8_t *links = ffl_plane_in(&t->planes, &ffl_link_plane);
    const float least = (FFL_TRUNK_CELLS - 0.5f) * cell_size(2 * t->level);
    ffl_open_trunks(t, true);
    for (int i = 0; i < (int)box_count(t->box); i++) {
        links[i] = t->receiver[i] & WAY_MASK;
        if (t->receiver[i] & WAY_TRUNK) {
            t->catchment[i] = t->trunks[i].area;
            links[i] |= FFL_LINK_TRUNK | (ffl_beyond_core(t, i) < 0 ? FFL_LINK_HANDED_ON : 0);
        } else if (t->catchment[i] >= least && doubt[i] < HANDED_ON_DOUBT) {
            links[i] |= FFL_LINK_HANDED_ON;
        }
    }
    /* A stream may run further to its trunk than the piece that owns it can see. */
    for (int first = 0; first < (int)box_count(t->box); first++)
        if (t->catchment[first] >= least && ffl_beyond_core(t, first) < -ALONE)
            for (int i = first;
                 !(links[i] & (FFL_LINK_TRUNK | FFL_LINK_HANDED_ON)) && t->receiver[i] != OUTLET;
                 i = receiver_of(t, i))
                links[i] |= FFL_LINK_HANDED_ON;
    return FFL_OK;
}

const ffl_stage ffl_join_trunks = {.run = join_trunks,
                                   .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                              &ffl_catchment_plane, &ffl_trunk_plane, &ffl_link_plane,
                                              &DOUBT},
                                   .is_wanted = ffl_is_continent};

static ffl_status note_catchments(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    ffl_stream_bed *beds = ffl_plane_in(&t->planes, &ffl_stream_bed_plane);
    for (int i = first; i < first + (int)box_count(band); i++)
        beds[i].area = t->catchment[i];
    return FFL_OK;
}

const ffl_stage ffl_note_catchments = {.each_band = note_catchments,
                                       .planes = {&ffl_catchment_plane, &ffl_stream_bed_plane},
                                       .is_wanted = ffl_is_upper};

static ffl_status give_way(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    ffl_stream_bed *beds = ffl_plane_in(&t->planes, &ffl_stream_bed_plane);
    const float *excess = ffl_plane_in(&t->planes, &ffl_excess_plane);
    const uint8_t *links = ffl_plane_in(&t->planes, &ffl_link_plane);
    const bool is_upper = ffl_is_upper(t->land);
    for (int i = first; i < first + (int)box_count(band); i++) {
        if (is_upper) {
            beds[i].height = t->height[i];
            /* No channel is cut in an upper tier, so a stream is shown at the level of its water. */
            if (links[i] & (FFL_LINK_TRUNK | FFL_LINK_HANDED_ON) && !t->lake[i] && t->height[i] > 0)
                t->height[i] -= ffl_minf(ffl_trunk_depth(t->catchment[i]), 0.5f * t->height[i]);
        }
        t->height[i] += excess[i];
    }
    return FFL_OK;
}

const ffl_stage ffl_give_way = {.each_band = give_way,
                                .planes = {&ffl_height_plane, &ffl_excess_plane},
                                .is_wanted = ffl_is_continent};

/* No channel may be cut below the inland sea that it runs into. */
static ffl_status meet_inland_seas(ffl_job *job, ffl_terrain *t)
{
    const double cell = cell_size(t->level);
    ffl_inland_sea *seas;
    int count;
    FFL_TRY(ffl_find_inland_seas(job, t->land->settings.continents, t->box, t->level, &seas, &count));
    for (ffl_river_node *node = t->nodes; count && node < t->nodes + t->node_count; node++) {
        const int64_t column = t->box.x + node->sample % t->box.w,
                      row = t->box.z + node->sample / t->box.w;
        const ffl_inland_sea *sea =
            ffl_sea_around(seas, count, (double)column * cell, (double)row * cell);
        if (!sea || t->height[node->sample] < sea->level || node->is_still)
            continue;
        node->water = ffl_maxf(node->water, sea->level);
        node->floor = ffl_maxf(node->floor,
                               sea->level + 0.3f * ffl_minf(t->height[node->sample] - sea->level, 9));
    }
    return FFL_OK;
}

const ffl_stage ffl_meet_inland_seas = {
    .run = meet_inland_seas, .planes = {&ffl_height_plane}, .is_wanted = ffl_is_continent};

/* A stream belongs to the piece whose core has the trunk or the coast that it ends at. */
static ffl_status claim_rivers(ffl_job *job, ffl_terrain *t)
{
    enum { UNKNOWN, OWN, FOREIGN };
    uint8_t *whose = FFL_SCRATCH(job, uint8_t, t->node_count + 1);
    int *stack = FFL_SCRATCH(job, int, t->node_count + 1);
    if (!whose || !stack)
        return FFL_FAIL_MEMORY(job->error);
    for (int n = 0; n < t->node_count; n++) {
        const ffl_river_node *node = &t->nodes[n];
        const float beyond = ffl_beyond_core(t, node->sample);
        whose[n] = node->is_trunk || node->next == n ? (beyond < 0 ? OWN : FOREIGN)
                   : beyond > (float)(ffl_piece_reach(t->level) - FFL_NODE_STRAY) ? FOREIGN
                                                                                  : UNKNOWN;
    }
    for (int first = 0; first < t->node_count; first++) {
        int n = first, count = 0;
        for (; whose[n] == UNKNOWN; n = t->nodes[n].next)
            stack[count++] = n;
        while (count)
            whose[stack[--count]] = whose[n];
        t->nodes[first].is_foreign = whose[first] == FOREIGN;
    }
    return FFL_OK;
}

const ffl_stage ffl_claim_rivers = {
    .run = claim_rivers, .planes = {&ffl_trunk_plane}, .is_wanted = ffl_is_continent};
