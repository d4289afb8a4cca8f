"""The playbook on a new Debian. The tests are the steps of one story, so each needs those before."""

import contextlib
import os
import re
import shutil
import sqlite3
import tempfile
import unittest
from pathlib import Path

from lab import Lab, rebuild
from machine import Machine, bootstrap, debian_sources
from support import TOOLS, need, need_programs, wait_until
from sysfs import make_sysfs, read_sysfs

NOISY = {"cpufreq/policy0/scaling_governor": "powersave", "intel_pstate/no_turbo": "0"}
QUIET = {"cpufreq/policy0/scaling_governor": "performance", "intel_pstate/no_turbo": "1"}
WORKER = "hotgrid-worker"
AS_DAEMON = "runuser -u hotgrid --"


class Deploying(unittest.TestCase):
    machine: Machine
    lab: Lab
    sysfs: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, folder)
        root = folder / "root"
        bootstrap(root)
        cls.sysfs = root / "srv/sysfs"
        make_sysfs(cls.sysfs, NOISY)
        cls.machine = Machine(root)
        cls.lab = Lab(folder, cls.machine)
        cls.addClassCleanup(cls.machine.cut_power)
        cls.machine.boot(online=True)

    def daemon(self) -> str:
        return self.machine.property(WORKER, "MainPID")

    def job_processes(self) -> str:
        return self.machine.shell("find /proc -maxdepth 1 -user hotgrid-job 2>/dev/null || true")

    def reboots(self) -> str:
        return self.machine.shell("touch /var/log/reboots && cat /var/log/reboots")

    def rights(self, user: str) -> list[str]:
        listing = self.machine.shell(f"sudo --list --other-user={user} | cat")
        return [line.strip() for line in listing.splitlines() if line.strip().startswith("(")]

    def would_run(self, service: str) -> bool:
        self.machine.shell(f"systemctl start {service}")
        journal = self.machine.shell(f"systemctl status {service} | cat")
        return "start condition" not in journal

    def test_01_bad_inputs_are_refused_before_anything_changes(self) -> None:
        output = self.lab.play(status=2, certs="/nowhere")
        self.assertIn("run `hotgrid certs /nowhere --worker lab1=HOST`", output)
        output = self.lab.play(status=2, tools=[{"kind": "jdk", "url": "file:///srv/jdk.tar"}])
        self.assertIn("a tool needs either `url` and `checksum`", output)
        self.assertFalse((self.machine.root / "usr/bin/python3").exists())

    def test_02_the_first_run_leaves_a_running_worker(self) -> None:
        self.lab.play()
        self.assertEqual(self.machine.shell(f"stat --format=%U /proc/{self.daemon()}"), "hotgrid")
        self.assertEqual(
            self.machine.shell("ls /etc/hotgrid").split(), ["ca.pem", "cert.pem", "key.pem"]
        )

    def test_02a_perf_events_are_permitted_from_the_next_boot_on(self) -> None:
        settings = self.machine.shell("grep -hs . /etc/sysctl.d/*.conf || true")
        self.assertEqual(
            re.findall(r"^kernel.perf_event_paranoid *= *(\S+)", settings, re.M)[-1], "1"
        )

    def test_03_the_second_run_changes_nothing(self) -> None:
        daemon = self.daemon()
        self.assertEqual(self.lab.changes(), [])
        self.assertEqual(self.daemon(), daemon)

    def test_04_systemd_finds_no_fault_in_the_units(self) -> None:
        units = "hotgrid-worker.service hotgrid-quiet.service apt-daily.service"
        # It only warns of a setting that it does not know.
        self.assertEqual(self.machine.shell(f"systemd-analyze verify --man=no {units}"), "")

    def test_05_the_machine_is_quiet(self) -> None:
        self.assertEqual(read_sysfs(self.sysfs), QUIET)
        self.assertFalse(self.would_run("apt-daily-upgrade"))
        self.assertFalse(self.would_run("dpkg-db-backup"))

    def test_06_the_daemon_may_run_jobs_and_reboot_and_no_more(self) -> None:
        deputy = "/usr/local/bin/hotgrid-worker --deputy"
        self.assertEqual(
            self.rights("hotgrid"),
            [
                f"(hotgrid-job) NOPASSWD: {deputy} *",
                '(root) NOPASSWD: /usr/sbin/reboot ""',
            ],
        )
        self.assertEqual(self.rights("hotgrid-job"), [])
        for command in ("true", "/usr/sbin/reboot --force", f"{deputy} x", "-u hotgrid-job true"):
            output = self.machine.shell(f"{AS_DAEMON} sudo -n {command}", status=1)
            self.assertIn("password is required", output)
        self.assertEqual(self.reboots(), "")

    def test_07_a_job_gets_its_reboot_but_not_the_key_or_the_results(self) -> None:
        with self.lab.start("rights", "./job-rights", reboot=True) as coordinator:
            try:
                wait_until(lambda: self.reboots() or coordinator.poll(), "the worker reboots")
            finally:
                coordinator.kill()
        self.assertEqual(self.reboots(), "root")
        self.machine.cut_power()
        # A kernel forgets its settings.
        shutil.rmtree(self.sysfs)
        make_sysfs(self.sysfs, NOISY)
        self.machine.boot(online=False)

        status = self.lab.start("rights", "./job-rights", reboot=True).wait()
        store = self.lab.folder / "results/rights.db"
        with contextlib.closing(sqlite3.connect(store)) as database:
            causes = database.execute("SELECT cause FROM attempts").fetchall()
            self.assertEqual(status, 0, causes)
            repeats = database.execute("SELECT worker, boot_id FROM repeats").fetchall()
        boot_id = self.machine.shell("cat /proc/sys/kernel/random/boot_id")
        self.assertEqual(repeats, [("lab1", boot_id)])
        self.assertEqual(self.reboots(), "root")

    def test_08_the_machine_is_quiet_after_a_boot(self) -> None:
        self.test_05_the_machine_is_quiet()

    def test_09_a_jobs_processes_end_with_a_daemon_that_is_killed_or_stopped(self) -> None:
        started = self.machine.root / "var/tmp/started"
        build = "(trap '' TERM HUP; setsid sh -c 'cd /var/tmp; echo $$ >pid; mv pid started; exec sleep 1000')"
        with self.lab.start("endless", build, retries=2) as coordinator:
            try:
                wait_until(lambda: started.exists() or coordinator.poll(), "the job runs")
            finally:
                coordinator.kill()
        sleeper, daemon = started.read_text().strip(), self.daemon()
        started.unlink()
        self.machine.shell(f"kill -KILL {daemon}")
        wait_until(started.exists, "a new daemon runs the job again")
        self.machine.shell(f"test ! -e /proc/{sleeper}")

        self.assertNotEqual(self.job_processes(), "")
        self.machine.shell(f"systemctl stop {WORKER}")
        self.assertEqual(self.machine.property(WORKER, "Result"), "success")
        self.assertEqual(self.job_processes(), "")

    def test_10_a_new_build_of_the_same_version_is_installed(self) -> None:
        self.machine.shell(f"systemctl start {WORKER}")
        daemon = self.daemon()
        self.lab.variables["tarball"] = str(rebuild(self.lab.tarball, self.lab.folder / "rebuilt"))
        # The next test looks at these, which saves a run.
        self.lab.variables |= {"quiet": False, "may_reboot": False, "tools": [self.lab.jdk]}
        self.lab.variables["perf_events"] = False
        self.lab.play()
        self.assertEqual(
            self.machine.shell("cat /usr/local/share/doc/hotgrid/README.md"), "rebuilt"
        )
        self.assertNotEqual(self.daemon(), daemon)

    def test_11_what_is_no_longer_asked_for_is_taken_away(self) -> None:
        self.assertEqual(read_sysfs(self.sysfs), NOISY)
        self.assertTrue(self.would_run("dpkg-db-backup"))
        left = "find /etc /run /usr/local -name 'hotgrid-quiet*' ! -path '/run/systemd/*' -o -name gradle"
        self.assertEqual(self.machine.shell(left), "")
        self.assertEqual(self.lab.changes("--tags=quiet"), [])

        self.assertEqual(self.machine.shell("find /etc/sysctl.d -name '*hotgrid*'"), "")
        self.assertEqual(len(self.machine.shell("ls /opt/hotgrid").split()), 1)
        self.machine.shell("/usr/lib/jvm/hotgrid-*/bin/javac -version")
        self.machine.shell(f"{AS_DAEMON} sudo -n /usr/sbin/reboot", status=1)
        self.assertNotIn("reboot", self.machine.shell(f"cat /proc/{self.daemon()}/cmdline"))


if __name__ == "__main__":
    need(os.geteuid() == 0, "root")
    need_programs("ansible-playbook", "apt-get", "micromamba", "mmdebstrap", "systemd-nspawn")
    need((TOOLS / "gradle/bin/gradle").exists(), "the Gradle of scripts/test-tools")
    need(bool(debian_sources()), "Debian, after `apt-get update`")
    unittest.main(verbosity=2, failfast=True)
