"""The control machine's side: a tarball, certificates, an inventory, and a project to profile."""

import hashlib
import json
import re
import shutil
import socket
import subprocess
import zipfile
from pathlib import Path

from machine import HERE, Machine
from support import ANSIBLE, BUILD, SOURCE, TOOLS, make_packages, prepare_ansible, run

HOTGRID = BUILD / "bin/hotgrid"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def zip_gradle(archive: Path) -> str:
    """Packs the tests' Gradle as its makers do, in one top folder, and returns the checksum."""
    home = (TOOLS / "gradle/bin/gradle").resolve().parents[1]
    with zipfile.ZipFile(archive, "w") as packed:
        for path in [home, *home.rglob("*")]:
            packed.write(path, path.relative_to(home.parent))
    return "sha256:" + hashlib.sha256(archive.read_bytes()).hexdigest()


def rebuild(tarball: Path, folder: Path) -> Path:
    """Makes another tarball of the same name, whose README says "rebuilt"."""
    folder.mkdir()
    run("tar", "--extract", "--file", tarball, cwd=folder)
    (tree,) = folder.iterdir()
    (tree / "share/doc/hotgrid/README.md").write_text("rebuilt")
    run("tar", "--create", "--gzip", "--file", tarball.name, tree.name, cwd=folder)
    return folder / tarball.name


class Lab:
    def __init__(self, folder: Path, machine: Machine) -> None:
        self.folder = folder
        self.machine = machine
        prepare_ansible(folder / "ansible")
        self.address = f"127.0.0.1:{free_port()}"
        run(HOTGRID, "certs", folder / "certs", "--worker", "lab1=127.0.0.1")
        shutil.copytree(SOURCE / "tests/fixtures/planted", folder / "planted")
        shutil.copy(HERE / "job-rights", folder / "planted")
        checksum = zip_gradle(machine.root / "srv/gradle.zip")
        self.tarball, _ = make_packages(folder)
        self.jdk = {"kind": "jdk", "conda": "8"}
        self.gradle = {"kind": "gradle", "url": "file:///srv/gradle.zip", "checksum": checksum}
        # The role's variables, without their prefix.
        self.variables: dict[str, object] = {
            "tarball": str(self.tarball),
            "certs": str(folder / "certs"),
            "listen": self.address,
            "micromamba": shutil.which("micromamba"),
            "tools": [self.jdk, self.gradle],
            "quiet": True,
            "sysfs": "/srv/sysfs",
        }

    def play(self, *options: str, status: int = 0, **changes: object) -> str:
        """Runs the playbook, with some of the role's variables changed for this once."""
        host = {f"hotgrid_worker_{k}": v for k, v in (self.variables | changes).items()} | {
            "ansible_host": self.machine.init,
            "ansible_user": "root",
            "ansible_ssh_executable": str(HERE / "enter"),
            "ansible_ssh_transfer_method": "piped",
            "ansible_pipelining": True,
            "ansible_python_interpreter": "/usr/bin/python3",
        }
        inventory = self.folder / "inventory.json"
        inventory.write_text(json.dumps({"hotgrid_workers": {"hosts": {"lab1": host}}}))
        playbook = ANSIBLE / "workers.yml"
        return run("ansible-playbook", "-i", inventory, playbook, *options, status=status)

    def changes(self, *options: str) -> list[str]:
        """Runs the playbook, and names the tasks that changed something."""
        output = self.play(*options)
        assert re.search(r"lab1 +: ok=[1-9]", output), output
        tasks = re.split(r"^(?=TASK|RUNNING HANDLER)", output, flags=re.M)
        return [task.splitlines()[0] for task in tasks if "\nchanged: " in task]

    def start(self, name: str, build: str, **keys: object) -> subprocess.Popen[bytes]:
        """Starts `hotgrid run`, in the machine's network, on a project with that build."""
        project = {
            "source": "planted",
            "build": f"{build} && mkdir out && javac -d out src/planted/Cpu.java",
            "command": "java -cp out planted.Cpu 15",
        }
        matrix = {
            "projects": {"planted": project},
            "jdks": [8],
            "repeats": 1,
            "retries": 0,
            # It is also how long the worker waits for calm, which other tests may deny it.
            "timeouts": {"reboot": "30s"},
            "workers": {"lab1": {"address": self.address}},
            "certs": "certs/coordinator",
        }
        (self.folder / f"{name}.yaml").write_text(json.dumps(matrix | keys))
        command = ["setpriv", "--pdeathsig=KILL", "nsenter", "--net", "--target", self.machine.init]
        return subprocess.Popen(
            [*command, HOTGRID, "run", f"{name}.yaml"],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
        )
