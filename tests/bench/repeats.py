#!/usr/bin/env python3
"""Shows how the CPU time of stats, compare, report, pack and verify grows with a cell's repeats."""

import argparse
import random
import shutil
import sqlite3
import statistics
import tempfile
from contextlib import closing
from pathlib import Path

from usage import Command, run

CHECKOUT = Path(__file__).resolve().parents[2]
COMMON_METHODS = 100
# Each repeat has these of its own, so that the union grows with the repeats.
RARE_METHODS = 3


def import_lists(hotgrid: Path, repeats: int, store: Path) -> None:
    rng = random.Random(1)
    runs = store.with_name("runs")
    for cell in ("pJFR8CPU", "pJFR17CPU"):
        (runs / cell).mkdir(parents=True)
        for repeat in range(1, repeats + 1):
            means = [1000 / rank for rank in range(1, COMMON_METHODS + 1)]
            rows = [
                (max(1, round(rng.gauss(mean, mean**0.5))), f"a.C{i}.m()")
                for i, mean in enumerate(means)
            ]
            rows += [(1, f"a.R{repeat}.m{i}()") for i in range(RARE_METHODS)]
            lines = [f"{method},{count}\n" for count, method in sorted(rows, reverse=True)]
            (runs / cell / f"{repeat}.csv").write_text("Method,Count\n" + "".join(lines))
    run([hotgrid, "import", runs, "--store", store])


def copy_measured(hotgrid: Path, repeats: int, store: Path) -> None:
    """Fills each cell of a fixture with copies of its own repeats."""
    # This format has no checksums, so SQL can add to it.
    shutil.copyfile(CHECKOUT / "tests/fixtures/stores/format-1.db", store)
    with closing(sqlite3.connect(store)) as db, db:
        query = """SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
                   WHERE t.type = 'table' AND c.name = 'repeat_id' AND c.cid = 0"""
        tables = [name for (name,) in db.execute(query)]
        for (cell,) in db.execute("SELECT DISTINCT cell_id FROM repeat").fetchall():
            own = db.execute("SELECT * FROM repeat WHERE cell_id = ?", (cell,)).fetchall()
            for number in range(len(own) + 1, repeats + 1):
                old, _, _, *rest = own[number % len(own)]
                new = insert(db, "repeat", [None, cell, number, *rest])
                for table in tables:
                    rows = db.execute(f"SELECT * FROM {table} WHERE repeat_id = ?", (old,))
                    for _, *values in rows.fetchall():
                        insert(db, table, [new, *values])
    # Any command that writes migrates the store, and this one has nothing else to do.
    matrix = store.with_name("matrix.yaml")
    matrix.write_text("projects: {p: {source: .}}")
    run([hotgrid, "cancel", matrix, "--store", store])


def insert(db: sqlite3.Connection, table: str, row: list[object]) -> int | None:
    return db.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row).lastrowid


def measure(hotgrid: Path, store: Path, rounds: int) -> dict[str, float]:
    with closing(sqlite3.connect(store)) as db:
        cells = [name for (name,) in db.execute("SELECT DISTINCT cell FROM hot_methods LIMIT 2")]
    package = store.with_name("package.tar.zst")
    commands: dict[str, Command] = {
        "stats": ["--store", store],
        "compare": [*cells, "--store", store],
        "report": ["--store", store],
        "pack": ["--store", store, "--output", package],
        "verify": [package],
    }
    return {
        name: statistics.median(
            run([hotgrid, name, *args], discard_output=True).seconds for _ in range(rounds)
        )
        for name, args in commands.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hotgrid", type=Path, default=CHECKOUT / "build/bin/hotgrid")
    parser.add_argument("--repeats", type=int, nargs="+", default=[200, 2000])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--measured", action="store_true", help="copy a fixture's repeats")
    args = parser.parse_args()

    print("command  repeats  seconds  times the size before")
    before: dict[str, float] = {}
    for repeats in args.repeats:
        with tempfile.TemporaryDirectory() as folder:
            store = Path(folder, "bench.db")
            if args.measured:
                copy_measured(args.hotgrid, repeats, store)
            else:
                import_lists(args.hotgrid, repeats, store)
            times = measure(args.hotgrid, store, args.rounds)
        for name, seconds in times.items():
            growth = f"{seconds / before[name]:.1f}" if before else ""
            print(f"{name:<8}{repeats:>8}{seconds:>9.2f}  {growth}", flush=True)
        before = times


if __name__ == "__main__":
    main()
