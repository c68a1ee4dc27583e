#include "boarding.h"

#include "failure.h"

static bool report(void *user, double done)
{
    (void)done;
    return !atomic_load(&((boarding *)user)->cancelled);
}

static int run(void *user)
{
    boarding *b = user;
    b->error.status =
        station_find(b->world, b->x, b->z, &b->found, &(ffl_monitor){report, b}, &b->error);
    atomic_store(&b->done, true);
    return 0;
}

bool boarding_start(boarding *b, const ffl_recipe *recipe, double x, double z, ffl_error *error)
{
    boarding_stop(b);
    if (ffl_world_create(recipe, &b->world, error) != FFL_OK)
        return false;
    b->x = x, b->z = z;
    b->cancelled = b->done = false;
    b->thread = SDL_CreateThread(run, "boarding", b);
    if (b->thread)
        return true;
    ffl_world_destroy(b->world);
    return FAIL(error, "cannot look for the railway: %s", SDL_GetError());
}

void boarding_stop(boarding *b)
{
    if (!b->thread)
        return;
    atomic_store(&b->cancelled, true);
    SDL_WaitThread(b->thread, NULL);
    b->thread = NULL;
    ffl_world_destroy(b->world);
}

bool boarding_collect(boarding *b)
{
    if (!b->thread || !atomic_load(&b->done))
        return false;
    boarding_stop(b);
    return true;
}
