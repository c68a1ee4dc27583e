"""The Python package against the C call that it wraps. Run it where the wheel is installed."""
import statistics
import sys
import time
from collections.abc import Callable
from ctypes import byref, c_size_t

import farfell
import numpy as np
from farfell import _abi

SIDE, SPACING, TARGET = 2048, 2, 1.05


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def ratio(world: farfell.World) -> float:
    """The median of 31 pairs. Both sides get fresh memory, and warm caches."""
    origin = world.window(size=SIDE, spacing=SPACING).origin
    window, handle = world._window(origin, SIDE, SPACING), world._opened.world

    def in_c() -> None:
        heights = np.empty((SIDE, SIDE), np.float32)
        target = _abi.ffl_target(data=heights.ctypes.data)
        if _abi.library.ffl_world_sample(handle, byref(window), byref(target), c_size_t(1), None, None):
            raise RuntimeError("sampling failed")

    def in_python() -> None:
        world.sample(origin=origin, size=SIDE, spacing=SPACING)

    in_c()
    return statistics.median(seconds(in_python) / seconds(in_c) for _ in range(31))


ratios = {
    "8 octaves of noise": ratio(farfell.World({"height": {"type": "noise", "octaves": 8}})),
    "islands": ratio(farfell.World("islands")),
}
for name, value in ratios.items():
    print(f"Python / C, {name}: {value:.3f} (target {TARGET})")
sys.exit(max(ratios.values()) > TARGET)
