"""What the tests of deployment share."""

import contextlib
import fcntl
import os
import platform
import shutil
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HOTGRID_BUILD", SOURCE / "build"))
ANSIBLE = SOURCE / "ansible"
# Where scripts/test-tools puts things.
TOOLS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hotgrid/tools"
DEMO_CELLS = [("shop/async/default/cpu", 5), ("shop/async/default/memory", 5)]

os.umask(0o022)


def need(condition: bool, what: str) -> None:
    """Ends the program as skipped unless the condition holds, or as failed in CI."""
    if not condition:
        print(f"this test needs {what}")
        sys.exit(1 if os.environ.get("CI") else 77)


def need_programs(*names: str) -> None:
    for name in names:
        need(shutil.which(name) is not None, name)


def prepare_ansible(home: Path) -> None:
    os.environ["ANSIBLE_HOME"] = str(home)
    # It refuses to start in any other encoding.
    os.environ["LC_ALL"] = "C.UTF-8"


def attempt(*command: str | Path, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )


def run(*command: str | Path, cwd: Path | None = None, status: int = 0) -> str:
    """Returns the output of a command that must end with that status, and then its errors."""
    result = attempt(*command, cwd=cwd)
    output = result.stdout + result.stderr
    if result.returncode != status:
        raise AssertionError(f"{command} exited with {result.returncode}:\n{output}")
    return output


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 300
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain until {what}")
        time.sleep(0.1)


def make_packages(folder: Path) -> tuple[Path, Path]:
    """Copies of the tarball and the Debian package. Two tests may ask at once."""
    version = run(BUILD / "bin/hotgrid", "--version").split()[-1]
    architecture = run("dpkg", "--print-architecture").strip()
    tarball = f"hotgrid-{version}-linux-{platform.machine()}.tar.gz"
    package = f"hotgrid_{version}_{architecture}.deb"
    with (BUILD / "package.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        run(SOURCE / "scripts/package")
        for name in (tarball, package):
            shutil.copy(SOURCE / "build" / name, folder)
    return folder / tarball, folder / package


def finished_cells(store: Path) -> list[tuple[str, int]]:
    """Each cell that has hot methods, with the number of its repeats."""
    query = "SELECT cell, count(DISTINCT repeat) FROM hot_methods GROUP BY cell ORDER BY cell"
    with contextlib.closing(sqlite3.connect(store)) as database:
        return database.execute(query).fetchall()
