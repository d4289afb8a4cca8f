"""Measures what a stable ranking costs with default settings, in unprofiled runs of the tests.

    python3 tests/bench/cost/ranking.py FOLDER [--subdir MODULE]

FOLDER is a Maven or Gradle project. Times are CPU seconds, user and system.
"""

import argparse
import tempfile
from pathlib import Path

from grid import Grid
from shell import CHECKOUT


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("source", type=Path, metavar="FOLDER")
    parser.add_argument("--subdir", default=".", help="the module to test")
    parser.add_argument("--build-arg", action="append", default=[], help="for the build tool")
    parser.add_argument("--repeats", type=int, default=6, help="with forks: auto; at least 3")
    parser.add_argument("--runs", type=int, default=48, help="to pool at 1 ms, or 0")
    parser.add_argument("--hotgrid", type=Path, default=CHECKOUT / "build/bin/hotgrid")
    return parser.parse_args()


def unprofiled_run(grid: Grid, name: str) -> float:
    """The seconds of the tests' JVMs alone."""
    grid.run(name, profilers="none", repeats=5)
    return grid.mean(name, "cpu_seconds")


def measure(options: argparse.Namespace, folder: Path) -> None:
    source = str(options.source.resolve())
    project = {"source": source, "subdir": options.subdir, "build_args": options.build_arg}
    grid = Grid(options.hotgrid.resolve(), project, folder)

    # On either side, since a machine drifts.
    before = unprofiled_run(grid, "before")
    repeat = grid.per_repeat("auto", options.repeats, forks="auto")
    after = unprofiled_run(grid, "after")

    [(forks, engine)] = grid.query("auto", "SELECT DISTINCT forks, engine FROM provenance")
    jvms = grid.mean("auto", "cpu_seconds")
    print(f"{engine}: forks: auto chose {forks}")
    print(f"median WRBO      {grid.figure('auto', 'wrbo_within_median'):.3f}")
    print(f"cpu_seen         {grid.figure('auto', 'cpu_seen'):.3f}")
    print(f"unprofiled run   {before:.2f} s before, {after:.2f} s after")
    print(f"repeat           {repeat:.2f} s, of which {jvms:.2f} s in its JVMs")
    print(f"repeat / run     {2 * repeat / (before + after):.1f}", flush=True)
    if options.runs:
        slow = {"async": {"interval": "1ms"}}
        grid.run("slow", profilers=slow, repeats=1, forks=options.runs)
        print(f"overlap with 1ms {grid.pooled_overlap('auto', 'slow'):.3f}")


if __name__ == "__main__":
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        measure(arguments, Path(scratch))
