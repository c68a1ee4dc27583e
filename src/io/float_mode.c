#include "io/float_mode.h"

#include <float.h>

/* Tried by arithmetic, since fegetround misses a mode that was set for the vector unit alone. */
static bool is_default(void)
{
    volatile float one = 1, nudge = FLT_EPSILON / 8, least = FLT_MIN;
    volatile float above = one + nudge, below = one - nudge, denormal = least / 2;
    volatile float restored = denormal * 2;
    return above == 1 && below == 1 && restored == FLT_MIN && fegetround() == FE_TONEAREST;
}

bool ffl_io_enter_default_mode(fenv_t *saved)
{
    feholdexcept(saved);
    if (!is_default()) {
        fesetenv(FE_DFL_ENV);
        if (is_default())
            return true;
    }
    fesetenv(saved);
    return false;
}
