/* Noise over a domain, for any node that has some of its own. */
#ifndef FFL_WORLD_NODES_NOISE_H
#define FFL_WORLD_NODES_NOISE_H

#include "noise/noise.h"
#include "world/node.h"

/* For 2D bases. Writes as a node's `evaluate` does. */
static inline ffl_status ffl_noise_over(ffl_job *job, const ffl_noise *noise, const ffl_domain *domain,
                                        float *out)
{
    if (domain->x)
        return ffl_noise_points(job, noise, domain->x, NULL, domain->z, ffl_domain_count(domain), out);
    return ffl_noise_grid(job, noise, &domain->window, out, (size_t)domain->window.width);
}

#endif
