/* What comes before a kernel file that is built as C++; see wide_intrinsic.hpp. The system's headers
 * are read first, outside the kernel's namespace and before `restrict` is redefined. */
#ifndef FFL_BASE_KERNEL_PRELUDE_HPP
#define FFL_BASE_KERNEL_PRELUDE_HPP

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/wide.h"

#define restrict __restrict

#endif
