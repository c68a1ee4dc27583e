/* Waves. coast.c shapes the solved coast, and cliffs.c what is finer than its cells. */
#ifndef FFL_EROSION_WAVES_WAVES_H
#define FFL_EROSION_WAVES_WAVES_H

#include "erosion/refine_kernels.h"

static inline bool ffl_has_waves(const ffl_land *land)
{
    return ffl_is_driven(&land->settings.drives.waves);
}

/* Steps of the rim that ffl_undercut_cliffs spoils at a level, or 0 where it does nothing. */
int ffl_undercut_steps(const ffl_land *land, int level);

ffl_status ffl_undercut_cliffs(ffl_job *job, const ffl_land *land, int level, ffl_sheet *s);

#endif
