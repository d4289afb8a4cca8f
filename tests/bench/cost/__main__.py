"""Measures what a profile costs with hotgrid, beside Maven run once for each test method.

    python3 tests/bench/cost FOLDER [--subdir MODULE]

FOLDER is a Maven project whose module has JUnit tests. All times are CPU seconds, user and system,
of whole process trees. The sides take turns, so that other load weighs on them alike.
"""

import argparse
import random
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

from grid import Grid
from peers import Peers, Test
from shell import CHECKOUT

FORKS = (1, 4, 16, 64)


@dataclass
class Costs:
    """Of one test, in each round."""

    hotgrid: list[float] = field(default_factory=list)
    java: list[float] = field(default_factory=list)
    maven: list[float] = field(default_factory=list)

    def add_round(self, grid: Grid, peers: Peers, tests: list[Test]) -> None:
        name = f"method-{len(self.hotgrid) + 1}"

        # At the same time as hotgrid: on a shared machine, CPU times drift by more than they differ.
        def run_java() -> None:
            peers.copy_flags(grid.query(name, "SELECT command FROM provenance")[0][0])
            self.java.append(mean(map(peers.through_java, tests)))

        self.hotgrid.append(grid.per_test(name, tests, beside=run_java))
        self.maven.append(mean(map(peers.through_maven, tests)))
        print(
            f"{len(tests)} tests, each: hotgrid {self.hotgrid[-1]:.2f} s, "
            f"java {self.java[-1]:.2f} s, Maven {self.maven[-1]:.2f} s",
            flush=True,
        )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("source", type=Path, metavar="FOLDER")
    parser.add_argument("--subdir", default=".", help="the module to test")
    parser.add_argument("--build-arg", action="append", default=[], help="an argument for Maven")
    parser.add_argument("--tests", type=int, default=8, help="sampled in each of three rounds")
    parser.add_argument("--repeats", type=int, default=5, help="with forks: auto, or 0")
    parser.add_argument("--runs", type=int, default=192, help="to pool for the curve, or 0")
    parser.add_argument("--hotgrid", type=Path, default=CHECKOUT / "build/bin/hotgrid")
    return parser.parse_args()


def measure(options: argparse.Namespace, folder: Path) -> None:
    source = options.source.resolve()
    peers = Peers(source, options.subdir, options.build_arg, folder / "peers")
    project = {"source": str(source), "subdir": options.subdir, "build_args": options.build_arg}
    grid = Grid(options.hotgrid.resolve(), project, folder)
    costs = Costs()
    lot = random.Random(1)

    def take_turns() -> None:
        size = min(options.tests, len(peers.plain_tests))
        costs.add_round(grid, peers, lot.sample(peers.plain_tests, size))

    take_turns()
    auto = grid.run("auto", forks="auto", repeats=options.repeats) if options.repeats else None
    take_turns()
    runs = grid.run("runs", repeats=options.runs) if options.runs else None
    take_turns()

    print("\nisolation: method, for each test")
    print(f"  Maven / hotgrid  {mean(costs.maven) / mean(costs.hotgrid):.2f}")
    print(f"  hotgrid / java   {mean(costs.hotgrid) / mean(costs.java):.3f}")
    maven = mean(costs.maven) * peers.test_count
    print(f"Maven for each of {peers.test_count} tests, extrapolated: {maven:.0f} s a repeat")
    if auto:
        [(forks,)] = grid.query("auto", "SELECT DISTINCT forks FROM provenance")
        print(f"forks: auto chose {forks}, and gave a WRBO of {grid.wrbo('auto'):.3f}")
        print(
            f"  {auto:.0f} s with build and pilot: 1/{maven * options.repeats / auto:.0f} of that"
        )
    if runs:
        print("forks  repeats   WRBO  s a repeat  of Maven's")
        for forks in FORKS:
            if (repeats := options.runs // forks) >= 2:
                wrbo, cost = grid.wrbo(grid.pool("runs", forks)), forks * runs / options.runs
                print(f"{forks:5} {repeats:8} {wrbo:6.3f} {cost:11.1f}  1/{maven / cost:.0f}")


if __name__ == "__main__":
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        measure(arguments, Path(scratch))
