"""A new Debian in a folder, booted in namespaces with its own systemd.

It cannot reboot or retune the machine that runs the tests. Its /sys and /proc/sys are read-only,
it lacks the capability to reboot, and its reboot program is a stand-in.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

from support import attempt, run, wait_until

HERE = Path(__file__).parent
REBOOT_STAND_IN = "#!/bin/sh\nid --user --name >>/var/log/reboots\n"


def debian_sources() -> list[str]:
    """This machine's sources of Debian's own packages. The release itself is the first."""
    form = "deb $(REPO_URI) $(RELEASE) $(COMPONENT)"
    filters = ["Origin: Debian", "Identifier: Packages", "Component: main"]
    lines = run("apt-get", "indextargets", "--format", form, *filters).splitlines()
    return sorted(set(lines), key=lambda line: len(line.split()[2]))


def install_debian(root: Path, packages: list[str], release: str | None = None) -> None:
    """Debian at its smallest, with those packages. By default it is this machine's release."""
    sources = debian_sources()
    _, mirror, own_release, _ = sources[0].split()
    how_to_fetch = re.findall(r"^Acquire::(?:Check-|http).*", run("apt-config", "dump"), re.M)
    run(
        *["unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"],
        *["mmdebstrap", "--mode=root", "--variant=apt", f"--include={','.join(packages)}"],
        *[f"--aptopt={option}" for option in [*how_to_fetch, 'Acquire::Languages "none"']],
        *["--dpkgopt=force-unsafe-io", "--skip=cleanup/apt/lists"],
        *[
            release or own_release,
            str(root),
            *([f"deb {mirror} {release} main"] if release else sources),
        ],
    )
    (root / "etc/hostname").write_text("localhost\n")
    (root / "etc/hosts").write_text("127.0.0.1 localhost\n")
    # To trust whom this machine trusts.
    authorities = Path("usr/local/share/ca-certificates")
    if ("/" / authorities).exists():
        shutil.copytree("/" / authorities, root / authorities, dirs_exist_ok=True)


def bootstrap(root: Path) -> None:
    """A machine without Python or sudo. It has polkit, as a desktop would."""
    install_debian(root, ["systemd-sysv", "dbus", "polkitd"])
    reboot = root / "usr/sbin/reboot"
    reboot.unlink()
    reboot.write_text(REBOOT_STAND_IN)
    reboot.chmod(0o755)


def own_cgroups() -> list[Path]:
    """The folders of this process in the hierarchies where systemd keeps track of services."""
    folders = []
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        kind = {"": ["-t", "cgroup2"], "name=systemd": ["-O", "name=systemd"]}.get(controllers)
        if kind:
            mount = run("findmnt", "--noheadings", "--first-only", "--output=TARGET", *kind)
            folders.append(Path(mount.strip() + path))
    return folders


class Machine:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.init = ""
        self.process: subprocess.Popen[bytes] | None = None
        self.cgroups = [folder / f"hotgrid-test-{os.getpid()}" for folder in own_cgroups()]

    def boot(self, *, online: bool) -> None:
        """A machine that is not online has a network of its own, with nothing but loopback."""
        assert (self.root / "usr/sbin/reboot").read_text() == REBOOT_STAND_IN
        for cgroup in self.cgroups:
            cgroup.mkdir()
        # Should this program be killed, the machine ends with it.
        command: list[str | Path] = ["setpriv", "--pdeathsig=KILL", "unshare", "--mount", "--pid"]
        command += ["--fork", "--kill-child", "--mount-proc", HERE / "boot", self.root]
        command += [] if online else ["--private-network"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, preexec_fn=self.join_cgroups
        )
        wait_until(self.find_init, "systemd runs")
        wait_until(self.is_up, "the machine is up")

    def join_cgroups(self) -> None:
        for cgroup in self.cgroups:
            (cgroup / "cgroup.procs").write_text("0")

    def find_init(self) -> str:
        assert self.process and self.process.poll() is None, "the machine did not boot"
        for cgroup in self.cgroups:
            for file in cgroup.glob("payload/init.scope/cgroup.procs"):
                for pid in file.read_text().split():
                    status = attempt("grep", "^NSpid", f"/proc/{pid}/status").stdout
                    self.init = pid if status.endswith("\t1\n") else self.init
        return self.init

    def is_up(self) -> bool:
        state = attempt(*self.command("systemctl is-system-running --wait")).stdout
        return state.strip() in ("running", "degraded")

    def cut_power(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
        self.process, self.init = None, ""
        for cgroup in filter(Path.exists, self.cgroups):
            remove = ["find", str(cgroup), "-type", "d", "-delete"]
            wait_until(lambda: attempt(*remove).returncode == 0, "its processes have ended")

    def command(self, script: str) -> list[str]:
        return [str(HERE / "enter"), self.init, script]

    def shell(self, script: str, status: int = 0) -> str:
        return run(*self.command(script), status=status).strip()

    def property(self, unit: str, name: str) -> str:
        return self.shell(f"systemctl show --value --property={name} {unit}")
