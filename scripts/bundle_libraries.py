"""Copies the toolchain's libraries that hotgrid's programs load, with their licences.

Usage: bundle_libraries.py TOOLCHAIN STRIP PROGRAMS DESTINATION. PROGRAMS is the build's folder of
programs, and DESTINATION is the prefix that they are installed in.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

PROGRAMS = ["hotgrid", "hotgrid-worker"]
# Their code is compiled into the programs.
HEADER_ONLY = {"cli11", "libboost-headers", "nlohmann_json"}


def libraries_of(program: Path, toolchain: Path) -> set[Path]:
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout
    if "not found" in listing:
        raise SystemExit(f"{program} lacks a library:\n{listing}")
    found = {Path(path) for path in re.findall(r"=> (.+) \(0x", listing)}
    return {library for library in found if library.resolve().is_relative_to(toolchain)}


def without_toolchain(binary: bytes, libraries: set[Path], toolchain: Path) -> bytes:
    """Conda writes its folder into libraries, as where they look for settings. That is the
    builder's own, and on another machine may be anyone's. A name of the same length takes its
    place. A library that is needed by its path is then needed by the name of its copy."""
    copies = {library.resolve(): library.name for library in libraries}
    own = bytes(toolchain)
    for path in set(re.findall(re.escape(own) + rb"/lib/[^/\0]+(?=\0)", binary)):
        if name := copies.get(Path(path.decode()).resolve()):
            binary = binary.replace(path + b"\0", name.encode().ljust(len(path) + 1, b"\0"))
    return binary.replace(own, b"/nonexistent".ljust(len(own), b"/"))


def copy_licences(libraries: set[Path], toolchain: Path, folder: Path) -> None:
    files = {str(library.resolve().relative_to(toolchain)) for library in libraries}
    lines = []
    for record in sorted(toolchain.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        name = package["name"]
        if name not in HEADER_ONLY and files.isdisjoint(package["files"]):
            continue
        lines.append(f"{name} {package['version']}: {package['license']}\n")
        source = Path(package["extracted_package_dir"]) / "info/licenses"
        texts = [path for path in source.rglob("*") if path.is_file()]
        texts += [toolchain / file for file in package["files"] if "share/licenses/" in file]
        for text in texts:
            copy = (
                folder / name / (text.relative_to(source) if source in text.parents else text.name)
            )
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, copy)
        if not texts and package["license"] != "blessing":
            raise SystemExit(f"{source} lacks the licence of {name}; remove {toolchain}, and retry")
    (folder / "libraries.txt").write_text("".join(lines))


def main() -> None:
    toolchain, strip = Path(sys.argv[1]).resolve(), sys.argv[2]
    programs, destination = Path(sys.argv[3]), Path(sys.argv[4])
    libraries = {one for name in PROGRAMS for one in libraries_of(programs / name, toolchain)}
    folder = destination / "lib/hotgrid"
    folder.mkdir(parents=True, exist_ok=True)
    for library in libraries:
        copy = folder / library.name
        copy.write_bytes(without_toolchain(library.read_bytes(), libraries, toolchain))
        subprocess.run([strip, "--strip-unneeded", copy], check=True)
    for name in PROGRAMS:
        program = destination / "bin" / name
        program.write_bytes(without_toolchain(program.read_bytes(), libraries, toolchain))
    copy_licences(libraries, toolchain, destination / "share/doc/hotgrid/licences")


if __name__ == "__main__":
    main()
