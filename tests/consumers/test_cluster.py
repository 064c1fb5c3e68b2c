"""scripts/save_on_cluster.py against a real Dask scheduler and workers, all on loopback."""
import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from support import COMMAND, DATA, ROOT, TestCase, hotspan  # noqa: E402

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

# The doomed worker finishes two tasks and hangs in its third. The other starts only then, so it cannot take them all.
WRAPPER = """#!/bin/sh
case ${WORKER-} in
doomed)
    echo >>doomed.log
    if [ "$(wc -l <doomed.log)" -gt 2 ]; then
        touch hanging
        while [ -e hanging ]; do sleep 0.05; done
        exit 1
    fi ;;
survivor)
    while [ -e hold ]; do sleep 0.05; done
    echo >>survivor.log ;;
esac
exec %s "$@"
"""


class Cluster(TestCase):
    def setUp(self):
        super().setUp()
        for name in "runs", "again":
            shutil.copytree(DATA / "runs", self.folder / name)
        for name in "cut_mid_event.json", "not_a_trace.json":
            shutil.copy(DATA / "awkward" / name, self.folder)
        runs = sorted(str(path.relative_to(self.folder)) for path in self.folder.glob("runs/*/*"))
        # With two files to a task, the first task has nothing usable.
        self.paths = ["missing.json", "not_a_trace.json", *runs, "cut_mid_event.json",
                      *(path.replace("runs", "again", 1) for path in runs[::-1])]
        self.write("list", "".join(path + "\n" for path in self.paths))
        self.write("budget", "total(^dedupe|^format) <= 1s\n")
        self.write("hotspan", WRAPPER % shlex.join(COMMAND)).chmod(0o755)
        hotspan("save", "--budget", "budget", "-o", "local.json", "--files-from", "list", status=3, cwd=self.folder)

    def start(self, *words, log_name="log", **env):
        with open(self.folder / log_name, "a") as log:
            process = subprocess.Popen([sys.executable, *map(str, words)], cwd=self.folder, stdout=log, stderr=log,
                                       env={**os.environ, "TMPDIR": str(self.folder), **env})
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def start_script(self, *words, output="cluster.json", **options):
        return self.start(ROOT / "scripts" / "save_on_cluster.py", "-o", output, "--files-from", "list",
                          "--files-per-task", 2, "--hotspan", "./hotspan", *words, "--", "--budget", "budget",
                          **options)

    def log(self):
        return (self.folder / "log").read_text()

    def wait_until(self, happened):
        deadline = time.monotonic() + 240
        while not happened():
            self.assertLess(time.monotonic(), deadline, self.log())
            time.sleep(0.05)

    def assert_same_as_local(self, script):
        self.assertEqual(script.wait(300), 3, self.log())
        self.assertIn("loss: missing.json", self.log())
        self.assertEqual((self.folder / "cluster.json").read_bytes(), (self.folder / "local.json").read_bytes())

    def test_a_worker_dies_midway(self):
        hold, hanging, contact = self.write("hold", ""), self.folder / "hanging", self.folder / "scheduler.json"
        self.start("-m", "distributed.cli.dask_scheduler", "--port", 0, "--scheduler-file", contact, *LOOPBACK)
        workers = {name: self.start("-m", "distributed.cli.dask_worker", "--scheduler-file", contact, "--no-nanny",
                                    "--nthreads", 1, *LOOPBACK, WORKER=name) for name in ("doomed", "survivor")}
        self.wait_until(lambda: self.log().count("Registered to:") == 2)
        script = self.start_script("--scheduler", json.loads(contact.read_text())["address"])
        self.wait_until(lambda: hanging.exists() or script.poll() is not None)
        workers["doomed"].kill()
        workers["doomed"].wait()
        hanging.unlink(missing_ok=True)
        hold.unlink()
        self.assert_same_as_local(script)
        # What the dead worker had finished died with it, so the other did every task, and merged.
        self.assertEqual((self.folder / "doomed.log").read_text().count("\n"), 3)
        self.assertGreater((self.folder / "survivor.log").read_text().count("\n"), (len(self.paths) + 1) // 2)

    def assert_one_line(self, script, line):
        self.assertEqual(script.wait(300), 2)
        self.assertRegex((self.folder / "said").read_text(), rf"\Asave_on_cluster: {line}.*\n\Z")
        self.assertFalse((self.folder / "cluster.json").exists())

    def test_a_scheduler_that_refuses_or_never_answers(self):
        for listens in False, True:
            with self.subTest(listens=listens), socket.socket() as unheard:
                unheard.bind(("127.0.0.1", 0))
                if listens:
                    unheard.listen()
                address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
                self.write("said", "")
                script = self.start_script("--scheduler", address, log_name="said",
                                           DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT="1s")
                self.assert_one_line(script, f"cannot reach the scheduler at {address}")

    def lose_the_scheduler(self, number):
        hanging, contact = self.folder / "hanging", self.folder / "scheduler.json"
        scheduler = self.start("-m", "distributed.cli.dask_scheduler", "--port", 0, "--scheduler-file", contact,
                               *LOOPBACK)
        self.start("-m", "distributed.cli.dask_worker", "--scheduler-file", contact, "--no-nanny", "--nthreads", 1,
                   *LOOPBACK, WORKER="doomed")
        self.wait_until(lambda: "Registered to:" in self.log())
        address = json.loads(contact.read_text())["address"]
        script = self.start_script("--scheduler", address, log_name="said")
        self.wait_until(lambda: hanging.exists() or script.poll() is not None)
        scheduler.send_signal(number)
        self.assert_one_line(script, f"lost the scheduler at {address}")

    def test_the_scheduler_is_killed_midway(self):
        self.lose_the_scheduler(signal.SIGKILL)

    def test_the_scheduler_shuts_down_midway(self):
        self.lose_the_scheduler(signal.SIGINT)

    def test_a_local_cluster(self):
        self.assert_same_as_local(self.start_script("--workers", 2))

    def test_an_input_is_never_overwritten(self):
        self.assertEqual(self.start_script(output="runs/base/run1.cpuprofile").wait(300), 2)
        self.assertIn("would overwrite an input", self.log())


if __name__ == "__main__":
    unittest.main()
