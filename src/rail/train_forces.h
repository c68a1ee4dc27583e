/* What the levers, gravity and the air do to a train's speed. */
#ifndef FFL_RAIL_TRAIN_FORCES_H
#define FFL_RAIL_TRAIN_FORCES_H

#include "farfell/train.h"

typedef struct ffl_motion {
    double speed;
    double traction; /* the share of the motors' force in use; negative when pulling backward */
    double brake;
} ffl_motion;

/* One short step, on a mean `grade` that rises toward the front. */
void ffl_motion_step(ffl_motion *motion, const ffl_train_options *train,
                     const ffl_train_controls *controls, double grade, double seconds);

#endif
