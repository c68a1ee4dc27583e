#include "shared/float_mode.h"
#define IO_IN_DEFAULT_MODE(same_call) FFL_IN_DEFAULT_MODE(ffl_status, same_call)
