"""Measures what shorter sampling intervals gain, and what they cost.

    python3 tests/bench/cost/intervals.py FOLDER [--subdir MODULE]

FOLDER is a Maven or Gradle project. The intervals take turns with unprofiled runs of the tests.
"""

import argparse
import random
import tempfile
from pathlib import Path

from grid import Grid
from shell import CHECKOUT

INTERVALS = ["1ms", "200us", "100us"]
FORKS = 4


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("source", type=Path, metavar="FOLDER")
    parser.add_argument("--subdir", default=".", help="the module to test")
    parser.add_argument("--groups", type=int, default=6, help=f"of {FORKS} runs; at least 2")
    parser.add_argument("--hotgrid", type=Path, default=CHECKOUT / "build/bin/hotgrid")
    return parser.parse_args()


def overlap_of_groups(grid: Grid, cell: str, groups: int) -> float:
    """The median WRBO of the cell's runs when they are pooled at random."""
    runs = random.Random(1).sample(range(1, groups * FORKS + 1), groups * FORKS)
    for group in range(groups):
        condition = f"cell = '{cell}' AND repeat IN {tuple(runs[group::groups])}"
        grid.import_pooled("runs", condition, cell, repeat=group + 1)
    return grid.figure("pooled", "wrbo_within_median", cell)


def measure(options: argparse.Namespace, folder: Path) -> None:
    source = str(options.source.resolve())
    project = {"source": source, "subdir": options.subdir, "count_calls": False}
    grid = Grid(options.hotgrid.resolve(), project, folder)
    profilers = {f"every-{each}": {"type": "async", "interval": each} for each in INTERVALS}
    grid.run("runs", profilers={"none": {}} | profilers, repeats=options.groups * FORKS)

    unprofiled = grid.mean("runs", "cpu_seconds", "p/none/default/cpu")
    print(f"interval  samples  cpu_seen  WRBO, 1 fork  {FORKS} forks  in unprofiled runs")
    for interval in INTERVALS:
        cell = f"p/every-{interval}/default/cpu"
        print(
            f"{interval:8}  {grid.mean('runs', 'samples', cell):7.0f}"
            f"  {grid.figure('runs', 'cpu_seen', cell):8.3f}"
            f"  {grid.figure('runs', 'wrbo_within_median', cell):12.3f}"
            f"  {overlap_of_groups(grid, cell, options.groups):7.3f}"
            f"  {grid.mean('runs', 'cpu_seconds', cell) / unprofiled:18.2f}"
        )


if __name__ == "__main__":
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        measure(arguments, Path(scratch))
