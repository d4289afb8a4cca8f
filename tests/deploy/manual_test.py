"""Keeps the manual and the help in step with the program."""

import re
import unittest
from pathlib import Path

from support import BUILD, SOURCE, run

HOTGRID = BUILD / "bin/hotgrid"
DOCS = SOURCE / "docs"
FLAG = r"--[a-z-]+"


def commands() -> list[str]:
    return run(HOTGRID, "--complete", "").split()


def flags_of(command: str) -> set[str]:
    return set(run(HOTGRID, "--complete", command, "--").split())


def texts_of_program() -> str:
    """The source, with each string that is split over lines in one piece."""
    parts = [SOURCE / part for part in ("common", "coordinator", "worker")]
    files = [f for part in parts for kind in ("*.cc", "*.h") for f in part.rglob(kind)]
    return re.sub(r'"\s*\n\s*"', "", "".join(f.read_text() for f in files)).replace('\\"', '"')


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def test_the_help_of_each_command_has_an_example_with_its_own_flags(self) -> None:
        self.assertIn("run", commands())
        for command in commands():
            example = run(HOTGRID, command, "--help").partition("Example:\n")[2]
            self.assertRegex(example, rf"^ *hotgrid {command} \S")
            self.assertLessEqual(set(re.findall(FLAG, example)), flags_of(command), command)

    def test_the_reference_has_every_command_with_just_its_flags(self) -> None:
        rows = re.findall(r"^\| `hotgrid (\w+)(.*?)` \|", (DOCS / "commands.md").read_text(), re.M)
        listed: dict[str, set[str]] = {}
        for command, synopsis in rows:
            listed.setdefault(command, set()).update(re.findall(FLAG, synopsis))
        shared = {"--help", "--version", "--verbose", "--store", "--format"}
        self.assertEqual(listed, {command: flags_of(command) - shared for command in commands()})

    def test_each_message_in_troubleshooting_is_in_the_source(self) -> None:
        source = texts_of_program()
        messages = re.findall(r"^\| `(.+?)` \|", (DOCS / "troubleshooting.md").read_text(), re.M)
        self.assertGreater(len(messages), 30)
        for message in messages:
            pattern = ".*".join(map(re.escape, message.split("...")))
            self.assertTrue(re.search(pattern, source), message)

    def test_links_lead_to_pages_and_their_headings(self) -> None:
        for page in [SOURCE / "README.md", *DOCS.glob("*.md")]:
            for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{file}#{anchor}"):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors_of(target))


if __name__ == "__main__":
    unittest.main(verbosity=2)
