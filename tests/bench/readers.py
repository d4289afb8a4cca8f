#!/usr/bin/env python3
"""Times `hotgrid top` beside `jfr view hot-methods` and async-profiler's converter.

All three read the CPU samples of the same flight recordings. The last recording is also read at
ten times its size, as ten copies in one file. Times are CPU seconds, user and system, and the
sides take turns, so other load matters little.
"""

import argparse
import csv
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from usage import Command, run

CHECKOUT = Path(__file__).resolve().parents[2]
CONVERTER = "tools.profiler:jfr-converter:4.5"
GROWTH = 10


def fetch_converter(folder: Path) -> Path:
    run(["mvn", "-q", "dependency:copy", f"-Dartifact={CONVERTER}", f"-DoutputDirectory={folder}"])
    return next(folder.glob("*.jar"))


def samples_in(hotgrid: Path, file: Path) -> int:
    command: Command = [hotgrid, "top", file, "--metric", "cpu", "--format", "csv"]
    listed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return sum(int(row["samples"]) for row in csv.DictReader(listed.splitlines()))


def compare(title: str, sides: dict[str, Command], rounds: int) -> None:
    """Prints each side's median cost, and its ratios to the first side's in the same round."""
    costs = [[run(command) for command in sides.values()] for _ in range(rounds)]
    print(f"\n{title}\n{'':<12}  CPU s  peak MiB  memory ratio  CPU ratio (range)")
    for i, name in enumerate(sides):
        times = [turn[i].seconds / turn[0].seconds for turn in costs]
        print(
            f"{name:<12}"
            f"{statistics.median(turn[i].seconds for turn in costs):>7.3f}"
            f"{statistics.median(turn[i].peak_mib for turn in costs):>10.0f}"
            f"{statistics.median(turn[i].peak_mib / turn[0].peak_mib for turn in costs):>14.2f}"
            f"  {statistics.median(times):.1f} ({min(times):.1f} to {max(times):.1f})",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, nargs="+", help="plain JFR files, largest last")
    parser.add_argument("--jdk", type=Path, required=True, help="the home of JDK 21 or later")
    parser.add_argument("--hotgrid", type=Path, default=CHECKOUT / "build/bin/hotgrid")
    parser.add_argument("--converter", type=Path, help=f"a jar; by default Maven gets {CONVERTER}")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("it takes at least one round")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        converter = args.converter or fetch_converter(folder)
        collapsed = folder / "stacks.collapsed"
        convert: Command = [args.jdk / "bin/java", "-jar", converter, "-o", "collapsed"]
        for file in args.recordings:
            samples = samples_in(args.hotgrid, file)
            sides: dict[str, Command] = {
                "hotgrid top": [args.hotgrid, "top", file],
                "jfr view": [args.jdk / "bin/jfr", "view", "hot-methods", file],
                "converter": [*convert, file, collapsed],
            }
            megabytes = file.stat().st_size / 1e6
            compare(f"{file.name}: {megabytes:.1f} MB, {samples} samples", sides, args.rounds)
            # The converter adds the few samples of jdk.NativeMethodSample.
            if not samples <= samples_in(args.hotgrid, collapsed) <= 1.1 * samples:
                raise SystemExit("the converter counts other samples than hotgrid")

        larger = folder / "larger.jfr"
        with larger.open("wb") as target:
            for _ in range(GROWTH):
                with file.open("rb") as source:
                    shutil.copyfileobj(source, target)
        if samples_in(args.hotgrid, larger) != GROWTH * samples:
            raise SystemExit(f"{GROWTH} copies do not have {GROWTH} times the samples")
        sides = {"once": sides["hotgrid top"], f"{GROWTH} times": [args.hotgrid, "top", larger]}
        compare(f"hotgrid top on copies of {file.name}", sides, args.rounds)


if __name__ == "__main__":
    main()
