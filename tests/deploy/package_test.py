"""The tarball and the Debian package, and their use in a bare root of an older Debian."""

import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from machine import debian_sources, install_debian
from support import DEMO_CELLS, SOURCE, finished_cells, make_packages, need, need_programs, run

OLDER_DEBIAN = "bullseye"
QUICK_CELLS = [("visits/async/default/cpu", 3)]


def modes_below(folder: Path) -> dict[str, int]:
    files = [path for path in folder.rglob("*") if not path.is_dir()]
    return {str(path.relative_to(folder)): path.stat().st_mode & 0o777 for path in files}


class Packaging(unittest.TestCase):
    folder: Path
    tarball: Path
    package: Path
    tree: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        cls.tarball, cls.package = make_packages(cls.folder)
        run("tar", "--extract", "--file", cls.tarball, cwd=cls.folder)
        cls.tree = cls.folder / cls.tarball.name.removesuffix(".tar.gz")

    def test_the_tarball_is_small(self) -> None:
        self.assertLess(self.tarball.stat().st_size, 40_000_000)

    def test_it_has_the_programs_the_manual_and_the_examples_for_all_to_read(self) -> None:
        pages = [*SOURCE.glob("*.md"), *SOURCE.glob("docs/**/*.*"), *SOURCE.glob("licences/*")]
        data = [f"doc/hotgrid/{page.relative_to(SOURCE)}" for page in pages]
        examples = run("git", "ls-files", ":!calibration", cwd=SOURCE / "configs").split()
        data += [f"hotgrid/examples/{file}" for file in examples]
        data += ["hotgrid/matrix.schema.json", "bash-completion/completions/hotgrid"]
        data += ["doc/hotgrid/NOTICES.txt", "fish/vendor_completions.d/hotgrid.fish"]
        data += ["zsh/site-functions/_hotgrid", "zsh/vendor-completions/_hotgrid"]
        expected = {f"bin/{name}": 0o755 for name in ("hotgrid", "hotgrid-worker")}
        expected |= {f"share/{file}": 0o644 for file in data}
        files = modes_below(self.tree)
        for file in files.keys() - expected.keys():
            self.assertRegex(file, "^(lib/hotgrid|share/doc/hotgrid/licences)/")
            expected[file] = 0o644
        self.assertEqual(files, expected)
        for licence in ("libgrpc", "libprotobuf", "openssl", "libstdcxx", "cli11"):
            self.assertTrue(any(self.tree.glob(f"share/doc/hotgrid/licences/{licence}/*")), licence)

    def test_the_debian_package_has_the_same_files(self) -> None:
        run("dpkg-deb", "--extract", self.package, self.folder / "package")
        self.assertEqual(modes_below(self.folder / "package/usr"), modes_below(self.tree))

    def test_it_needs_only_glibc_2_28(self) -> None:
        binaries = [*self.tree.glob("bin/*"), *self.tree.glob("lib/hotgrid/*")]
        headers = run("objdump", "--private-headers", *binaries)
        self.assertLessEqual(max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers))), 28)
        needed = set(re.findall(r"NEEDED +(\S+)", headers)) - {file.name for file in binaries}
        for library in needed:
            self.assertRegex(library, r"^(ld-linux.*|lib(c|dl|m|pthread|resolv|rt|util))\.so")

    def test_it_names_no_folder_of_its_builder(self) -> None:
        for binary in [*self.tree.glob("bin/*"), *self.tree.glob("lib/hotgrid/*")]:
            self.assertFalse(b"/hotgrid/toolchain-" in binary.read_bytes(), binary)

    def test_an_ordinary_user_runs_both_on_an_older_system(self) -> None:
        root = self.folder / "root"
        install_debian(root, ["default-jdk-headless"], OLDER_DEBIAN)
        shutil.copy("/etc/resolv.conf", root / "etc")
        for file in (self.tarball, self.package):
            shutil.copy(file, root / "srv")

        def inside(script: str, user: str = "root", *unshare: str) -> None:
            mounts = 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && exec chroot "$0" "$@"'
            run(
                *["unshare", "--mount", "--pid", "--fork", "--kill-child", *unshare],
                *["sh", "-c", mounts, str(root), "runuser", "--login", user, "--command", script],
            )

        inside("useradd --create-home guest && update-ca-certificates")
        home = root / "home/guest"
        unpack = f"mkdir 'my tools' && tar -C 'my tools' --strip-components=1 -xf /srv/{self.tarball.name}"
        quick = "my*/bin/hotgrid run my*/share/hotgrid/examples/quick.yaml"
        inside(f"{unpack} && {quick}", "guest", "--net")
        self.assertEqual(finished_cells(home / "results/quick.db"), QUICK_CELLS)
        self.assertTrue((home / "results/quick.html").exists())
        commands = [
            "stats",
            "export --as pprof --output quick.pb.gz",
            "pack --output quick.tar.zst",
        ]
        commands += ["verify quick.tar.zst", "unpack quick.tar.zst unpacked"]
        commands += ["compare --against unpacked/store.db"]
        inside(" && ".join(f"my*/bin/hotgrid {command}" for command in commands), "guest", "--net")

        inside(
            f"DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends maven /srv/{self.package.name}"
        )
        inside("hotgrid run /usr/share/hotgrid/examples/quick.yaml --store installed.db", "guest")
        self.assertEqual(finished_cells(home / "installed.db"), QUICK_CELLS)

        # The tutorial's test runs all of the demo's repeats.
        shorten = "sed -i '/^forks/d; s/^repeats:.*/repeats: 1/' demo.yaml"
        inside(
            f"cp -r my*/share/hotgrid/examples/* . && {shorten} && my*/bin/hotgrid run demo.yaml",
            "guest",
        )
        self.assertEqual(
            finished_cells(home / "results/demo.db"), [(cell, 1) for cell, _ in DEMO_CELLS]
        )


if __name__ == "__main__":
    need(os.geteuid() == 0, "root")
    need_programs("apt-get", "micromamba", "mmdebstrap", "objdump")
    need(bool(debian_sources()), "Debian, after `apt-get update`")
    unittest.main(verbosity=2)
