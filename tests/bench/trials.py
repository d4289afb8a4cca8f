#!/usr/bin/env python3
"""Real trials of `hotgrid judge` on a program whose change is known. Run it on a quiet machine.

With --record, it writes the timings that the tests resample instead: of one program again and
again, on the quiet machine and then beside a load that comes and goes.
"""

import argparse
import csv
import difflib
import os
import random
import statistics
import subprocess
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
STEPS = 60_000_000
# A version with other `steps` does more or less of the same work. One with another `seed` does as much.
PROGRAM = """public class Spin {{
  public static void main(String[] args) {{
    long x = {seed};
    for (int i = 0; i < {steps}; i++) x = (x ^ x >>> 13) * 0x2545F4914F6CDD1DL + 1;
    if (x == 0) System.out.println();
  }}
}}
"""
MATRIX = """projects: {{spin: {{source: spin, build: javac Spin.java, command: java Spin}}}}
judge: {{rounds: {rounds}, seed: {seed}}}
"""


def source(steps: int = STEPS, seed: int = 1) -> str:
    return PROGRAM.format(steps=steps, seed=seed)


def compiled(text: str, folder: Path) -> Path:
    folder.mkdir()
    (folder / "Spin.java").write_text(text)
    subprocess.run(["javac", "Spin.java"], cwd=folder, check=True)
    return folder


def seconds_of(program: Path) -> float:
    start = time.perf_counter()
    subprocess.run(["java", "Spin"], cwd=program, check=True)
    return time.perf_counter() - start


def come_and_go(done: threading.Event) -> None:
    """Keeps every core busy for 1 to 8 seconds, and then rests for as long."""
    rng = random.Random(1)
    while not done.wait(rng.uniform(1, 8)):
        busy = [subprocess.Popen(["sha1sum", "/dev/zero"]) for _ in range(os.cpu_count() or 1)]
        done.wait(rng.uniform(1, 8))
        for process in busy:
            process.kill()
            process.wait()


def record(folder: Path, runs: int) -> None:
    program = compiled(source(), folder / "spin")
    done = threading.Event()
    load = threading.Thread(target=come_and_go, args=[done])
    try:
        for name in ("quiet", "loaded"):
            if name == "loaded":
                load.start()
            lines = [f"{seconds_of(program):.5f}\n" for _ in range(runs)]
            (CHECKOUT / f"tests/fixtures/timings/{name}.txt").write_text("".join(lines))
    finally:
        done.set()


def share_of_loop(folder: Path) -> float:
    """The rest of a run is the JVM's start and end."""
    once = compiled(source(), folder / "once")
    twice = compiled(source(2 * STEPS), folder / "twice")
    return statistics.median(seconds_of(twice) / seconds_of(once) - 1 for _ in range(30))


def judge(hotgrid: Path, folder: Path, version: str, rounds: int, seed: int) -> dict[str, str]:
    (folder / "spin").mkdir(parents=True)
    (folder / "spin/Spin.java").write_text(source())
    lines = (text.splitlines(keepends=True) for text in (source(), version))
    patch = difflib.unified_diff(next(lines), next(lines), "a/Spin.java", "b/Spin.java")
    (folder / "version.patch").write_text("".join(patch))
    (folder / "m.yaml").write_text(MATRIX.format(rounds=rounds, seed=seed))
    flags = ["--patch", "version.patch", "--no-profile", "--no-report", "--format", "csv"]
    result = subprocess.run(
        [hotgrid, "judge", "m.yaml", *flags], cwd=folder, capture_output=True, text=True, check=True
    )
    (row,) = csv.DictReader(result.stdout.splitlines())
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hotgrid", type=Path, default=CHECKOUT / "build/bin/hotgrid")
    parser.add_argument("--record", type=int, metavar="RUNS")
    parser.add_argument(
        "--changes", type=float, nargs="+", default=[0, 2, 4, 10], help="in percent"
    )
    parser.add_argument("--trials", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=60)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if args.record:
            return record(folder, args.record)
        loop = share_of_loop(folder)
        for change in args.changes:
            version = source(round(STEPS * (1 - change / 100 / loop)), seed=2)
            rows = [
                judge(
                    args.hotgrid.resolve(), folder / f"{change}-{seed}", version, args.rounds, seed
                )
                for seed in range(args.trials)
            ]
            rounds = sorted(int(row["rounds"]) for row in rows)
            print(
                f"{change:g}% faster: {dict(Counter(row['verdict'] for row in rows))},"
                f" ratio {statistics.median(float(row['ratio']) for row in rows):.3f},"
                f" rounds {statistics.median(rounds):g} ({rounds[0]} to {rounds[-1]})",
                flush=True,
            )


if __name__ == "__main__":
    main()
