"""What hotgrid is measured against: one test at a time through Maven, and through a bare JVM."""

import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from shell import CHECKOUT, cpu_of

# hotgrid's options name the folder of a recording.
RECORDING_FOLDER = re.compile(r"/[^=,]*/scratch/recordings/\d+")


@dataclass(frozen=True, order=True)
class Test:
    class_name: str
    method: str

    def __str__(self) -> str:
        return f"{self.class_name}.{self.method}"


class Peers:
    """A built copy of the project, and its tests as Maven's own reports list them."""

    def __init__(self, source: Path, subdir: str, build_args: list[str], folder: Path) -> None:
        shutil.copytree(source, folder / "source", symlinks=True)
        self.folder = folder
        self.project = folder / "source" / subdir
        self.maven = ["mvn", "--batch-mode", "--quiet", "-Djacoco.skip", *build_args]
        cpu_of([*self.maven, "clean", "test", "-Dmaven.test.failure.ignore"], self.project)

        ran: set[Test] = set()
        plain: set[Test] = set()
        for report in self.project.glob("target/surefire-reports/TEST-*.xml"):
            suite = ElementTree.parse(report)
            properties = {p.get("name"): p.get("value", "") for p in suite.iter("property")}
            for case in suite.iter("testcase"):
                name, outcomes = case.get("name", ""), {child.tag for child in case}
                test = Test(case.get("classname", ""), re.split(r"\W", name)[0])
                if "skipped" not in outcomes:
                    ran.add(test)
                if name == test.method and not outcomes & {"skipped", "failure", "error"}:
                    plain.add(test)
        if not plain:
            raise SystemExit(f"Maven reported no test that passes in {self.project}")
        self.test_count = len(ran)
        # Those that pass and have no parameters, so that every side can run one alone.
        self.plain_tests = sorted(plain)
        class_path = properties.get("surefire.test.class.path") or properties["java.class.path"]
        self.class_path = [entry for entry in class_path.split(":") if entry]

    def copy_flags(self, hotgrid_command: str) -> None:
        """From now on, both peers use the JVM and the options of that command."""
        words = shlex.split(RECORDING_FOLDER.sub(str(self.folder / "jfr"), hotgrid_command))
        java, options = Path(words[0]), words[1 : words.index("-cp")]

        # Maven adds the project's own options itself. Its argLine is no way in: a pom's wins.
        profiler = options[options.index("-XX:+UnlockDiagnosticVMOptions") :]
        self.wrapper = self.folder / "wrapper/bin/java"
        self.wrapper.parent.mkdir(parents=True, exist_ok=True)
        self.wrapper.write_text(f'#!/bin/sh\nexec {shlex.join([str(java), *profiler])} "$@"\n')
        self.wrapper.chmod(0o755)

        # Surefire keeps the Platform's launcher off the class path, and beside its engine.
        engines = [jar for jar in self.class_path if "/junit-platform-engine-" in jar]
        launchers = [jar.replace("platform-engine", "platform-launcher") for jar in engines]
        main = "BarePlatform" if engines else "BareJunit4"
        path = ":".join([*self.class_path, *launchers, str(self.folder)])
        source = Path(__file__).with_name(f"{main}.java")
        cpu_of([java.with_name("javac"), "-proc:none", "-cp", path, "-d", ".", source], self.folder)
        self.bare = [str(java), *options, "-cp", path, main]

    def through_maven(self, test: Test) -> float:
        selection = [f"-Dtest={test.class_name}#{test.method}", f"-Djvm={self.wrapper}"]
        return self._profile([*self.maven, "--offline", "test", *selection])

    def through_java(self, test: Test) -> float:
        return self._profile([*self.bare, test.class_name, test.method])

    def _profile(self, command: list[str]) -> float:
        recordings = self.folder / "jfr"
        (recordings / "repository").mkdir(parents=True)
        settings = (CHECKOUT / "worker/profilers/settings.jfc").read_text()
        settings = settings.format(
            cpu="true", cpu_time="false", memory="false", lock="false", interval_ms=1
        )
        (recordings / "settings.jfc").write_text(settings)
        shutil.copy(CHECKOUT / "build/worker/libhotgrid_agent.so", recordings / "libhotgrid.so")
        seconds = cpu_of(command, self.project)
        if not any(file.stat().st_size for file in recordings.glob("*.jfr")):
            raise SystemExit(f"no recording came of {shlex.join(command)}")
        shutil.rmtree(recordings)
        return seconds
