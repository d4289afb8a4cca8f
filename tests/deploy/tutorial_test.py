"""docs/tutorial.md, from a clone of this checkout to a proven speed-up, by the page's own commands."""

import base64
import os
import re
import shutil
import tempfile
import unittest
import zlib
from pathlib import Path

from support import BUILD, DEMO_CELLS, SOURCE, finished_cells, need_programs, run

NOBODY = 65534


def clone_checkout(folder: Path) -> Path:
    """Through a git URL, with what is not committed yet."""
    origin = folder / "hotgrid.git"
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    git += ["-c", "commit.gpgsign=false", f"--git-dir={origin}", f"--work-tree={SOURCE}"]
    run("git", "init", "--bare", origin)
    run(*git, "add", "--all", cwd=SOURCE)
    run(*git, "commit", "--message=checkout")
    run("git", "clone", origin.as_uri(), cwd=folder)
    return folder / "hotgrid"


def as_ordinary_user(home: Path) -> list[str]:
    """The start of a command that has nothing of ours but the system's programs."""
    command = ["env", "-i", f"HOME={home}", "LANG=C.UTF-8", "PATH=/usr/local/bin:/usr/bin:/bin"]
    # Java takes the home from /etc/passwd.
    command += [f"MAVEN_OPTS={os.environ.get('MAVEN_OPTS', '')} -Duser.home={home}"]
    if os.geteuid() != 0:
        return command
    os.chown(home, NOBODY, NOBODY)
    return ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", *command]


def listing(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def chapters_of(report: Path) -> str:
    packed = re.findall(r">([\w+/=]{40,})</script>", report.read_text())
    return "".join(zlib.decompress(base64.b64decode(chapter)).decode() for chapter in packed)


class Tutorial(unittest.TestCase):
    def test_an_ordinary_user_gets_from_a_clone_to_a_proven_speed_up(self) -> None:
        folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, folder)
        folder.chmod(0o755)
        home, prefix = folder / "home", folder / "home/.local"
        page = (SOURCE / "docs/tutorial.md").read_text()
        install, *steps = re.findall(r"^```sh\n(.*?)^```", page, re.M | re.S)

        # With our flags, locale and home, ccache has every file already.
        is_strict = "HOTGRID_WERROR:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
        clone = clone_checkout(folder)
        self.assertIn("--prefix ~/.local", install)
        install = install.replace("~/.local", str(prefix))
        run("env", f"CI={'true' if is_strict else ''}", "bash", "-euc", install, cwd=clone)
        shutil.rmtree(clone)
        installed = listing(prefix)

        output = run(*as_ordinary_user(home), "bash", "-euc", "".join(steps), cwd=home)

        self.assertEqual(listing(prefix), installed)
        self.assertEqual(finished_cells(home / "demo/results/demo.db"), DEMO_CELLS)
        results = home / "first/results"
        cells = [(f"{project}/async/default/cpu", 5) for project in ("shop", "shop@letters")]
        self.assertEqual(finished_cells(results / "shop.db"), cells[:1])
        self.assertEqual(finished_cells(results / "catalogue.db"), cells)
        self.assertRegex(output, r"letters is [\d.]+% faster \(.*\), and passes all \d+ tests")
        self.assertRegex(output, r"between\(String,\s+String\)`\s+fell\s+by")
        self.assertRegex(output, re.compile(r"^ *1 +shop\.\S+\(", re.M))
        self.assertIn("EditDistance.between", chapters_of(home / "first/report.html"))


if __name__ == "__main__":
    need_programs("cmake", "git", "setpriv")
    unittest.main(verbosity=2)
