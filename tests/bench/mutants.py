#!/usr/bin/env python3
"""Screens mutants of a Maven project's hot methods with `hotgrid judge` and with `mvn test`.

It says whether the two agree on which mutants pass, and what CPU time each took. The project is a
folder with one module. `judge` gets a single round of timing. The cost of that is found by giving
it a second round, and is taken off.
"""

import argparse
import csv
import difflib
import json
import random
import re
import resource
import shutil
import sqlite3
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
SWAPS = {" == ": " != ", " != ": " == ", " < ": " <= ", " > ": " >= ", " <= ": " < ", " >= ": " > ",
         " + ": " - ", " - ": " + ", " && ": " || ", " || ": " && ", "++": "--", " 0": " 1",
         " 1": " 0", "true": "false", "false": "true"}  # fmt: skip


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def hot_methods(hotgrid: Path, folder: Path) -> list[tuple[Path, str]]:
    """The file and the name of each, hottest first."""
    subprocess.run([hotgrid, "run", "m.yaml", "--store", "hot.db"], cwd=folder, check=True)
    query = "SELECT method FROM hot_methods GROUP BY method ORDER BY sum(weight) DESC"
    with closing(sqlite3.connect(folder / "hot.db")) as store:
        labels = [label.split("(")[0].rsplit(".", 1) for (label,) in store.execute(query)]
    return [
        (Path("src/main/java", owner.split("$")[0].replace(".", "/") + ".java"), name)
        for owner, name in labels
    ]


def mutations(lines: list[str], method: str) -> Iterator[tuple[int, str]]:
    """Of each line in the methods of that name: with an operator swapped, and without the line."""
    depth = 0
    for number, line in enumerate(lines):
        if depth == 0 and not re.search(rf"^[\w\s<>\[\],?]+ {re.escape(method)}\(.*\{{", line):
            continue
        if depth > 0:
            yield from ((number, line.replace(a, b, 1)) for a, b in SWAPS.items() if a in line)
            if re.fullmatch(r"\s*[\w.]+(\(.*\)| [-+]?= .*);\s*", line):
                yield number, "\n"
        depth += line.count("{") - line.count("}")


def write_mutants(folder: Path, methods: list[tuple[Path, str]], count: int) -> None:
    patches: list[str] = []
    for file, method in dict.fromkeys(methods):
        path = folder / "project" / file
        if len(patches) >= 2 * count or not path.exists():
            continue
        lines = path.read_text().splitlines(keepends=True)
        for number, line in mutations(lines, method):
            mutant = [*lines[:number], line, *lines[number + 1 :]]
            patches.append("".join(difflib.unified_diff(lines, mutant, f"a/{file}", f"b/{file}")))
    (folder / "mutants").mkdir()
    for number, patch in enumerate(random.Random(1).sample(patches, min(count, len(patches)))):
        (folder / f"mutants/{number:03}.patch").write_text(patch)


def judge(hotgrid: Path, folder: Path, matrix: object) -> tuple[list[dict[str, str]], float]:
    """The verdicts, and the CPU seconds that they took."""
    (folder / "m.yaml").write_text(json.dumps(matrix))
    start = cpu_seconds()
    flags = ["--no-profile", "--no-report", "--format", "csv"]
    listing = subprocess.check_output([hotgrid, "judge", "m.yaml", *flags], cwd=folder, text=True)
    return list(csv.DictReader(listing.splitlines())), cpu_seconds() - start


def passes_maven(project: Path, patch: Path, limit: int) -> bool:
    """It keeps the last build, as a user would."""
    subprocess.run(["git", "apply", patch], cwd=project, check=True)
    maven = ["timeout", str(limit), "mvn", "--offline", "--quiet", "test"]
    result = subprocess.run(maven, cwd=project, capture_output=True, check=False)
    subprocess.run(["git", "apply", "--reverse", patch], cwd=project, check=True)
    return result.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--hotgrid", type=Path, default=CHECKOUT / "build/bin/hotgrid")
    parser.add_argument("--mutants", type=int, default=100)
    parser.add_argument("--limit", type=int, default=60, help="for `mvn test`, in seconds")
    args = parser.parse_args()
    hotgrid = args.hotgrid.resolve()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(args.project, folder / "project")
        project: dict[str, object] = {"source": "project"}
        matrix = {"projects": {"p": project}, "repeats": 3}
        (folder / "m.yaml").write_text(json.dumps(matrix))
        write_mutants(folder, hot_methods(hotgrid, folder), args.mutants)
        project["versions"] = {"m": {"each": "mutants"}}
        rows, whole = judge(hotgrid, folder, matrix | {"judge": {"rounds": 1}})
        _, timing = judge(hotgrid, folder, matrix | {"judge": {"rounds": 2}})
        ours = whole - timing
        print(f"judge took {ours:.0f} CPU s, and {timing:.0f} more for timing", flush=True)

        start = cpu_seconds()
        passed = agreed = 0
        for row in rows:
            patch = folder / f"mutants/{row['version'].removeprefix('m-')}.patch"
            passes = passes_maven(folder / "project", patch, args.limit)
            passed += passes
            if passes == (row["verdict"] != "broken"):
                agreed += 1
            else:
                print(f"they differ: {row}\n{patch.read_text()}", flush=True)
        theirs = cpu_seconds() - start
    print(f"{agreed} of {len(rows)} agree, and {passed} pass `mvn test`")
    print(f"`mvn test` took {theirs:.0f} CPU s, and judge {ours / theirs:.2f} of that")


if __name__ == "__main__":
    main()
