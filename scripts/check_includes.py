"""Checks that each folder includes only those below it, and that libraries stay in their homes.

Usage: check_includes.py [ROOT]. Prints each fault as FILE:LINE: CAUSE, and exits with 1 on any.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SHARED = ["proto", "common"]
# Each program's folders, from the bottom up. A subfolder has its parent's place.
LAYERS = {
    "coordinator": (
        "model matrix schedule analysis store fleet run results output exchange package "
        "calibration cli"
    ).split(),
    "worker": "host queue profilers project workload trial job executors service main.cc".split(),
}
# The only places that may include a header whose path matches.
HOMES = {
    r"grpc|.*\.grpc\.pb\.h": ("common/grpc_log.h", "coordinator/fleet/grpc/", "worker/service/"),
    r"sqlite3|SQLiteCpp/|coordinator/store/database\.h": ("coordinator/store/",),
    r"CLI/": ("coordinator/cli/flags/", "worker/main.cc"),
}


@dataclass(frozen=True)
class Include:
    source: Path
    line: int
    header: Path


def includes(root: Path) -> Iterator[Include]:
    for top in ["common", *LAYERS]:
        for path in sorted((root / top).rglob("*")):
            if path.suffix not in (".h", ".cc"):
                continue
            for number, text in enumerate(path.read_text().splitlines(), 1):
                if match := re.match(r'\s*#\s*include\s*["<](.+?)[">]', text):
                    yield Include(path.relative_to(root), number, Path(match[1]))


def is_ours(path: Path) -> bool:
    return path.parts[0] in (*SHARED, *LAYERS)


def folders_in_reach(source: Path) -> list[str]:
    """The folders whose headers `source` may include: none, if its own has no place."""
    program, folder = source.parts[:2]
    if program in SHARED:
        return SHARED
    layers = LAYERS[program]
    if folder not in layers:
        return []
    return SHARED + [f"{program}/{below}" for below in layers[: layers.index(folder) + 1]]


def fault(include: Include) -> str | None:
    for pattern, homes in HOMES.items():
        if re.match(pattern, str(include.header)) and not str(include.source).startswith(homes):
            return f"only {' and '.join(homes)} may include {include.header}"
    reach = folders_in_reach(include.source)
    if not reach:
        return "this folder has no place in LAYERS, in scripts/check_includes.py"
    if is_ours(include.header) and not any(map(include.header.is_relative_to, reach)):
        return f"{include.header} is not in a folder below this one"
    return None


def cycle(found: list[Include]) -> list[str]:
    """Folders that include each other in a ring, subfolders too. Empty where there are none."""
    sorter: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for include in found:
        if is_ours(include.header) and include.header.parent != include.source.parent:
            sorter.add(str(include.source.parent), str(include.header.parent))
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        return list(reversed(error.args[1]))
    return []


def main() -> int:
    found = list(includes(Path(sys.argv[1] if len(sys.argv) > 1 else ".")))
    faults = [f"{each.source}:{each.line}: {cause}" for each in found if (cause := fault(each))]
    if ring := cycle(found):
        faults.append(f"these folders include each other: {' -> '.join(ring)}")
    for text in faults:
        print(text, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
