"""Runs commands, and counts their CPU time."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[3]


def cpu_of(command: Sequence[str | Path], folder: Path) -> float:
    """User and system seconds of a command that must succeed, with those of its descendants."""
    with tempfile.TemporaryFile() as log:
        # In a session of its own, as hotgrid's JVMs are: Linux shares the CPU out by session.
        process = subprocess.Popen(
            command, cwd=folder, stdout=log, stderr=log, start_new_session=True
        )
        try:
            _, status, usage = os.wait4(process.pid, 0)
        except KeyboardInterrupt:
            process.terminate()
            raise
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            log.seek(0)
            output = log.read().decode(errors="replace")[-4000:]
            raise SystemExit(f"{output}\nfailed: {shlex.join(map(str, command))}")
    return usage.ru_utime + usage.ru_stime


def cpu_so_far(pid: int) -> float:
    """Seconds of a running process and its children, with all that has ended below them."""
    pids = [pid]
    for thread in Path(f"/proc/{pid}/task").iterdir():
        pids += map(int, (thread / "children").read_text().split())
    ticks = 0
    for each in pids:
        fields = Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split()
        ticks += sum(map(int, fields[11:15]))  # utime, stime, cutime, cstime
    return ticks / os.sysconf("SC_CLK_TCK")
