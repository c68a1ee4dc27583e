"""usage: landlab_solve.py HEIGHTS.r32 SIDE CELL_M IMBALANCE RESULT

Erodes an island with Landlab until it is within IMBALANCE of the steady state of its own rivers, and writes
the processor seconds and the steps that this took to RESULT. Several time steps are tried, and the quickest counts.
"""
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from landlab import RasterModelGrid
from landlab.components import FastscapeEroder, FlowAccumulator

UPLIFT_M_A_YEAR = 1e-3
ERODIBILITY = 1e-5
STEPS_YEARS = (1e8, 1e6, 3e5)
FOR_EVER_YEARS = 1e12
MOST_STEPS = 200


def erode(eroder: Any, grid: Any, years: float) -> None:
    grid.at_node["topographic__elevation"][grid.core_nodes] += UPLIFT_M_A_YEAR * years
    eroder.run_one_step(years)


def imbalance(eroder: Any, grid: Any) -> float:
    """The RMS of the way still to go on the rivers as they are, over the RMS of the heights."""
    heights = grid.at_node["topographic__elevation"]
    before = heights.copy()
    erode(eroder, grid, FOR_EVER_YEARS)
    share = np.linalg.norm(heights - before) / np.linalg.norm(before)
    heights[:] = before
    return float(share)


def solve(start: Any, cell: float, goal: float, years: float, best: float) -> tuple[float, int]:
    grid = RasterModelGrid(start.shape, xy_spacing=cell)
    heights = grid.add_field("topographic__elevation", np.maximum(start, 0).astype(float).ravel(), at="node")
    grid.status_at_node[heights <= 0] = grid.BC_NODE_IS_FIXED_VALUE
    router = FlowAccumulator(grid, flow_director="D8")
    eroder = FastscapeEroder(grid, K_sp=ERODIBILITY, m_sp=0.5, n_sp=1)
    router.run_one_step()
    seconds = 0.0
    for step in range(1, MOST_STEPS + 1):
        began = time.process_time()
        erode(eroder, grid, years)
        router.run_one_step()
        seconds += time.process_time() - began
        if seconds > best:
            break
        if imbalance(eroder, grid) <= goal:
            return seconds, step
    return float("inf"), 0


def main() -> None:
    source, side, cell, goal, result = sys.argv[1:]
    start = np.fromfile(source, np.float32).reshape(int(side), int(side))
    best = (float("inf"), 0)
    for years in STEPS_YEARS:
        best = min(best, solve(start, float(cell), float(goal), years, best[0]))
    if not best[1]:
        sys.exit("Landlab reached no balance")
    Path(result).write_text(f"{best[0]} {best[1]}\n")


if __name__ == "__main__":
    main()
