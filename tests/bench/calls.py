#!/usr/bin/env python3
"""Sets the time of a project's counting run against an unprofiled run, and shows the store's growth."""

import argparse
import json
import sqlite3
import statistics
import tempfile
from contextlib import closing
from pathlib import Path

from usage import run

HOTGRID = Path(__file__).resolve().parents[2] / "build/bin/hotgrid"


def run_matrix(folder: Path, project: dict[str, object], profilers: list[str]) -> int:
    """Returns the size of the store."""
    matrix = folder / "calls.yaml"
    matrix.write_text(json.dumps({"projects": {"p": project}, "profilers": profilers}))
    store = folder / "calls.db"
    run([HOTGRID, "run", matrix, "--no-report", "--store", store])
    return store.stat().st_size


def measure(folder: Path, project: dict[str, object]) -> None:
    before = run_matrix(folder, project | {"count_calls": False}, ["async"])
    after = run_matrix(folder, project, ["async"])
    run_matrix(folder, project, ["async", "none"])
    with closing(sqlite3.connect(folder / "calls.db")) as db:
        times = db.execute("SELECT seconds FROM repeats WHERE cell LIKE 'p/none/%'")
        unprofiled = statistics.median(seconds for (seconds,) in times)
        (counting,) = db.execute("SELECT seconds FROM counting").fetchone()
        (calls,) = db.execute(
            "SELECT sum(calls) FROM method_calls WHERE cell LIKE 'p/async/%'"
        ).fetchone()
    print(f"{calls:,} calls")
    print(f"unprofiled {unprofiled:.2f} s, counting {counting:.2f} s: {counting / unprofiled:.2f}x")
    print(f"store {before:,} bytes, with calls {after:,}: {after / before - 1:+.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="the folder of a Maven or Gradle project")
    parser.add_argument("--subdir", default=".")
    parser.add_argument("--keep", type=Path, help="a new folder for the matrix and the store")
    args = parser.parse_args()
    project = {"source": str(args.source.resolve()), "subdir": args.subdir}
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.keep or Path(temporary)
        folder.mkdir(exist_ok=args.keep is None)
        measure(folder, project)


if __name__ == "__main__":
    main()
