"""hotgrid's side: runs matrices of one cell, and reads their stores."""

import csv
import json
import sqlite3
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

from peers import Test
from shell import cpu_of, cpu_so_far


def cpu_after_repeat(run: "subprocess.Popen[str]", repeat: int) -> float:
    log = ""
    for line in run.stderr or []:
        log += line
        if f"repeat {repeat} took" in line and "pilot" not in line:
            return cpu_so_far(run.pid)
    raise SystemExit(log)


class Grid:
    def __init__(self, hotgrid: Path, project: dict[str, object], folder: Path) -> None:
        self.hotgrid = hotgrid
        self.project = project
        self.folder = folder

    def run(self, name: str, **keys: object) -> None:
        cpu_of(self._command(name, self.project, keys), self.folder)

    def per_repeat(self, name: str, repeats: int, **keys: object) -> float:
        """The CPU seconds that one more repeat costs, in its JVMs, the worker and the coordinator.

        They are taken from the end of the first repeat to the end of the last but one.
        """
        command = self._command(name, self.project, keys | {"repeats": repeats})
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True) as run:
            start = cpu_after_repeat(run, 1)
            end = cpu_after_repeat(run, repeats - 1)
            run.communicate()
        return (end - start) / (repeats - 2)

    def per_test(self, name: str, tests: list[Test], beside: Callable[[], None]) -> float:
        """The CPU seconds that one more test costs, in its JVM, the worker and the coordinator.

        They are those of a second repeat, since the first has work that a job does only once. A
        third keeps the processes alive to be looked at. `beside` runs from the start of the second.
        """
        project = self.project | {"tests": {"include": list(map(str, tests))}}
        keys: dict[str, object] = {"profilers": "jfr", "isolation": "method", "repeats": 3}
        command = self._command(name, project, keys)
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True) as run:
            start = cpu_after_repeat(run, 1)
            with ThreadPoolExecutor() as pool:
                peer = pool.submit(beside)
                end = cpu_after_repeat(run, 2)
                peer.result()
            run.terminate()
        if self.query(name, "SELECT DISTINCT jvms FROM repeats") != [(len(tests),)]:
            raise SystemExit("hotgrid did not run each of the tests in a JVM of its own")
        return (end - start) / len(tests)

    def query(self, name: str, sql: str) -> list[Any]:
        with closing(sqlite3.connect(self.folder / f"results/{name}.db")) as store:
            return store.execute(sql).fetchall()

    def mean(self, name: str, column: str, cell: str = "*") -> float:
        """Of a column of the view `repeats`, in the cells that match a glob."""
        [(mean,)] = self.query(name, f"SELECT avg({column}) FROM repeats WHERE cell GLOB '{cell}'")
        return float(mean)

    def pooled_overlap(self, first: str, second: str) -> float:
        """The WRBO of two stores' rankings, each of all its repeats together."""
        for name in (first, second):
            self.import_pooled(name, "true", f"p/{name}/default/cpu", repeat=1)
        return self.figure("pooled", "wrbo_between_median")

    def import_pooled(self, name: str, condition: str, cell: str, repeat: int) -> None:
        """Adds up the lists that meet an SQL condition, as one repeat of the store `pooled`."""
        rows = self.query(
            name,
            f"SELECT method, sum(weight) FROM hot_methods WHERE {condition}"
            " GROUP BY 1 ORDER BY 2 DESC, 1",
        )
        path = self.folder / f"pooled_{repeat}.csv"
        with path.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["Project", "MethodIndex", "Method", "Count", "Tests"])
            writer.writerows(["p", rank, *row, ""] for rank, row in enumerate(rows, 1))
        flags = ["--cell", cell, "--store", "results/pooled.db"]
        cpu_of([self.hotgrid, "import", path, *flags], self.folder)

    def figure(self, name: str, statistic: str, cell: str | None = None) -> float:
        """The first such figure of `stats`, which for an overlap is of the whole lists."""
        flags = ["--store", f"results/{name}.db", "--format", "json"]
        figures = json.loads(
            subprocess.check_output([self.hotgrid, "stats", *flags], cwd=self.folder)
        )
        named = (f for f in figures if f["statistic"] == statistic and cell in (None, f["cell"]))
        return float(next(named)["value"])

    def _command(self, name: str, project: dict[str, object], keys: dict[str, object]) -> list[str]:
        # JSON is YAML.
        (self.folder / f"{name}.yaml").write_text(json.dumps({"projects": {"p": project}} | keys))
        return [str(self.hotgrid), "run", f"{name}.yaml", "--no-report"]
