/* What the rest of a world asks of its edits. The heights need no call: they are `world->height`. */
#ifndef FFL_WORLD_EDITS_EDITED_H
#define FFL_WORLD_EDITS_EDITED_H

#include "world/features/marks.h"
#include "world/world.h"

/* For a world with a `base`, once nothing holds it. */
void ffl_edited_world_free(ffl_world *world);

/* Lays the paint over what the features have marked. */
ffl_status ffl_edits_mark(ffl_job *job, const ffl_world *world, const ffl_window *window,
                          ffl_marks *marks);

/* What the edits add to ffl_world_area_key: 0 if none reach the area. */
uint64_t ffl_edits_key_near(const ffl_world *world, const ffl_area *area, double spacing);

/* Whether two worlds may differ in the area: in layers at this spacing, or in props at finer ones or
 * the reference spacing. Much quicker than their area keys, where they share many edits. */
bool ffl_worlds_differ(const ffl_world *a, const ffl_world *b, const ffl_area *area, double spacing);

/* The world without its edits. */
static inline const ffl_world *ffl_unedited(const ffl_world *world)
{
    return world->base ? world->base : world;
}

/* Turns depths of fresh water over the unedited ground into those over the edited `heights`. Both are
 * packed. */
ffl_status ffl_edits_move_water(ffl_job *job, const ffl_world *world, const ffl_window *window,
                                const float *heights, float *water);

#endif
