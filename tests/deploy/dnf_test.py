"""How the role installs packages on Red Hat's family, with stand-ins for rpm and dnf."""

import tempfile
import unittest
from pathlib import Path

from support import ANSIBLE, run

STAND_INS = {"rpm": '[ "$3" = git ]', "dnf": 'echo "dnf $*"'}


class Dnf(unittest.TestCase):
    def install(self, *packages: str) -> str:
        with tempfile.TemporaryDirectory() as folder:
            for name, body in STAND_INS.items():
                Path(folder, name).write_text(f"#!/bin/sh\n{body}\n")
                Path(folder, name).chmod(0o755)
            script = ANSIBLE / "roles/hotgrid_worker/files/install-packages"
            return run("env", f"PATH={folder}", script, *packages)

    def test_only_what_is_missing_is_installed(self) -> None:
        output = self.install("maven", "git", "tar")
        self.assertRegex(output, r"^dnf install (--\S+ )+maven tar\nhotgrid installed maven tar\n$")

    def test_a_second_run_changes_nothing(self) -> None:
        self.assertEqual(self.install("git"), "")


if __name__ == "__main__":
    unittest.main(verbosity=2)
