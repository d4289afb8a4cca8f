#!/usr/bin/env python3
"""Measures what a fleet costs: the coordinator for each repeat, and a worker beside a JVM.

The coordinator is the real one, and its workers are simulated over real gRPC and TLS. They report
the CPU repeats of the demo, so run scripts/demo and `scripts/build tests` first.
"""

import argparse
import os
import signal
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[3]
PROGRAMS = CHECKOUT / "build/bin"
DEMO_CELL = "shop/async/default/cpu"
WORKERS = 200
REPEATS_IN_A_CELL = 50


@dataclass(frozen=True)
class Usage:
    cpu: float
    elapsed: float
    peak_mib: float


def hotgrid(folder: Path, *args: str) -> Usage:
    with (folder / "log").open("w+") as log:
        began = time.monotonic()
        process = subprocess.Popen(
            [PROGRAMS / "hotgrid", *args], cwd=folder, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            log.seek(0)
            raise SystemExit(f"{log.read()[-4000:]}\nhotgrid {args[0]} failed")
    return Usage(usage.ru_utime + usage.ru_stime, time.monotonic() - began, usage.ru_maxrss / 1024)


@contextmanager
def lab() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        hotgrid(folder, "certs", "certs", "--worker", "all=127.0.0.1")
        yield folder


def write_matrix(folder: Path, ports: list[str], projects: int, project: str, keys: str) -> None:
    lines = [keys, "certs: certs/coordinator", "workers:"]
    lines += [f"  w{port}: {{address: 127.0.0.1:{port}}}" for port in ports]
    lines += ["projects:", *(f"  p{i}: {project}" for i in range(projects))]
    (folder / "grid.yaml").write_text("\n".join(lines) + "\n")


def store_repeats(demo: Path, cells: int, repeats: int) -> float:
    """Prints what it takes to store so many repeats, and returns the CPU seconds for each."""
    total = cells * repeats
    command = [str(PROGRAMS / "simulated-workers"), str(demo), DEMO_CELL, "certs/all", str(WORKERS)]
    pipe = subprocess.PIPE
    with (
        lab() as folder,
        subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True) as workers,
    ):
        assert workers.stdout is not None
        ports = [workers.stdout.readline().strip() for _ in range(WORKERS)]
        # A URL travels as its name, and a full commit id is taken as it is. Nobody clones it.
        project = f"{{source: 'example.org:shop', ref: {'a' * 40}, count_calls: false}}"
        write_matrix(folder, ports, cells, project, f"repeats: {repeats}")
        run = hotgrid(folder, "run", "grid.yaml", "--no-report")
        status = hotgrid(folder, "status")
        resume = hotgrid(folder, "run", "grid.yaml", "--no-report")
        store = folder / "results/grid.db"
        with closing(sqlite3.connect(store)) as db:
            stored, used = db.execute(
                "SELECT count(*), count(DISTINCT worker) FROM repeats"
            ).fetchone()
        if stored != total:
            raise SystemExit(f"{stored} repeats are stored, and not {total}")
        print(
            f"{total:,} repeats in {cells:,} cells from {used} workers, in {run.elapsed:.0f} s:\n"
            f"  {1000 * run.cpu / total:.2f} ms of CPU and {store.stat().st_size / total:,.0f} bytes"
            f" each, in at most {run.peak_mib:.0f} MiB\n"
            f"  status {status.cpu:.2f} s of CPU ({status.elapsed:.2f} s elapsed),"
            f" resume {resume.cpu:.2f} s ({resume.elapsed:.2f} s)",
            flush=True,
        )
    return run.cpu / total


def cpu_of_process(pid: int) -> float:
    """Of all its threads, to the nanosecond: the clock that clock_getcpuclockid(3) names."""
    return time.clock_gettime((~pid << 3) | 2)


def watch_a_measured_jvm(seconds: int) -> None:
    """A real worker, with its coordinator connected, beside a JVM that is profiled."""
    with lab() as folder:
        worker_flags = ["--listen", "127.0.0.1:0", "--state", "state", "--certs", "certs/all"]
        with subprocess.Popen(
            [str(PROGRAMS / "hotgrid-worker"), *worker_flags],
            cwd=folder,
            stderr=subprocess.PIPE,
            text=True,
        ) as worker:
            try:
                assert worker.stderr is not None
                port = worker.stderr.readline().strip().rpartition(":")[2]
                rounds = (seconds + 10) * 1000 // 30
                project = (
                    f"{{source: '{CHECKOUT}/tests/fixtures/planted',"
                    " build: 'javac -d . src/planted/Cpu.java',"
                    f" command: 'touch {folder}/measuring && java planted.Cpu {rounds}'}}"
                )
                write_matrix(folder, [port], 1, project, "repeats: 1")
                quiet = subprocess.DEVNULL
                with subprocess.Popen(
                    [str(PROGRAMS / "hotgrid"), "run", "grid.yaml"],
                    cwd=folder,
                    stdout=quiet,
                    stderr=quiet,
                ) as run:
                    while not (folder / "measuring").exists() and run.poll() is None:
                        time.sleep(0.1)
                    before = cpu_of_process(worker.pid)
                    time.sleep(seconds)
                    used = cpu_of_process(worker.pid) - before
                    if run.poll() is not None:
                        raise SystemExit("the run ended before the JVM could be watched")
                    run.send_signal(signal.SIGINT)
                    began = time.monotonic()
                answer = time.monotonic() - began
            finally:
                worker.terminate()
    print(f"beside a JVM for {seconds} s, the worker took {100 * used / seconds:.3f}% of a core")
    print(f"Ctrl-C was answered in {answer:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--demo", type=Path, default=CHECKOUT / "results/demo.db")
    parser.add_argument(
        "--grow",
        choices=["cells", "repeats"],
        default="cells",
        help="what there is ten times more of in the second grid",
    )
    parser.add_argument("--only", choices=["coordinator", "worker"])
    args = parser.parse_args()
    if args.only != "worker":
        demo = args.demo.resolve()
        small = store_repeats(demo, WORKERS, REPEATS_IN_A_CELL)
        cells, repeats = (10, 1) if args.grow == "cells" else (1, 10)
        large = store_repeats(demo, cells * WORKERS, repeats * REPEATS_IN_A_CELL)
        print(f"a repeat of the large grid costs {large / small:.2f} times one of the small")
    if args.only != "coordinator":
        watch_a_measured_jvm(60)


if __name__ == "__main__":
    main()
