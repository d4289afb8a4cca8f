"""ansible-lint, and the example inventory."""

import json
import os
import re
import tempfile
import unittest
from pathlib import Path

from support import ANSIBLE, BUILD, attempt, need_programs, prepare_ansible, run


class Linting(unittest.TestCase):
    def test_the_role_meets_the_production_profile(self) -> None:
        options = ["--offline", "--strict", "--nocolor", "--profile=production"]
        output = run("ansible-lint", *options, cwd=ANSIBLE)
        # It also passes when it finds no file.
        self.assertRegex(output, r"on \d\d+ files")

    def test_the_example_sets_only_variables_of_the_role_and_names_this_version(self) -> None:
        listing = attempt("ansible-inventory", "-i", ANSIBLE / "inventory.example.yml", "--list")
        variables = json.loads(listing.stdout)["_meta"]["hostvars"]["lab1"]
        specification = (ANSIBLE / "roles/hotgrid_worker/meta/argument_specs.yml").read_text()
        known = {"ansible_host", *re.findall(r"(hotgrid_worker_\w+):", specification)}
        self.assertLessEqual(set(variables), known)
        version = run(BUILD / "bin/hotgrid", "--version").split()[-1]
        self.assertIn(f"/hotgrid-{version}-", variables["hotgrid_worker_tarball"])


if __name__ == "__main__":
    need_programs("ansible-lint", "ansible-inventory")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        prepare_ansible(Path(cache))
        unittest.main(verbosity=2)
