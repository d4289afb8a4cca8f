"""scripts/check_includes.py, on made-up source trees."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/check_includes.py"


class Includes(unittest.TestCase):
    def faults(self, header_by_source: dict[str, str]) -> str:
        with tempfile.TemporaryDirectory() as root:
            for source, header in header_by_source.items():
                Path(root, source).parent.mkdir(parents=True, exist_ok=True)
                Path(root, source).write_text(f"#pragma once\n#include {header}\n")
            result = subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True)
        self.assertEqual(result.returncode, 1 if result.stderr else 0)
        return result.stderr

    def test_includes_of_lower_folders_pass(self) -> None:
        tree = {
            "coordinator/cli/a.cc": '"coordinator/store/b.h"',
            "coordinator/store/b.h": "<sqlite3.h>",
            "worker/host/c.h": '"common/d.h"',
        }
        self.assertEqual(self.faults(tree), "")

    def test_an_include_of_a_higher_folder_or_the_other_program_is_named(self) -> None:
        for source, header in [
            ("coordinator/results/a.cc", "coordinator/output/tables/b.h"),
            ("coordinator/cli/a.cc", "worker/host/b.h"),
            ("common/a.cc", "worker/host/b.h"),
        ]:
            self.assertEqual(
                self.faults({source: f'"{header}"'}),
                f"{source}:2: {header} is not in a folder below this one\n",
            )

    def test_a_library_outside_its_home_is_named(self) -> None:
        self.assertIn("only coordinator/store/", self.faults({"common/a.cc": "<sqlite3.h>"}))
        self.assertIn("only common/grpc_log.h", self.faults({"common/a.cc": "<grpcpp/grpcpp.h>"}))

    def test_subfolders_may_not_include_each_other(self) -> None:
        tree = {
            "worker/project/a.h": '"worker/project/build/b.h"',
            "worker/project/build/b.h": '"worker/project/c.h"',
        }
        self.assertIn("these folders include each other", self.faults(tree))

    def test_a_new_folder_needs_a_place(self) -> None:
        self.assertIn("has no place", self.faults({"worker/new/a.cc": "<string>"}))


if __name__ == "__main__":
    unittest.main(verbosity=2)
