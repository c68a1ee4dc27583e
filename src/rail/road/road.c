#include "rail/line.h"

static const ffl_feature_type ROAD;

size_t ffl_world_count_roads(const ffl_world *world)
{
    size_t count = 0;
    for (size_t i = 0; world && i < world->features.count; i++)
        count += world->features.members[i].type == &ROAD;
    return count;
}
