"""What the tests of `hotspan record` share. They use the `node` on the PATH."""
import json
import os
import re
import signal
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from support import COMMAND, TestCase, hotspan  # noqa: E402

# spin() uses that much processor time, so a loaded machine still samples it. It sums integers, because
# Node 26 gives the caller half of a loop that stores fractions.
PRELUDE = """
const fs = require('node:fs');
const { Worker, isMainThread, parentPort } = require('node:worker_threads');
const say = (text) => fs.writeSync(1, text + '\\n');
function spin(ms) {
    const end = process.cpuUsage().user + ms * 1000;
    let seed = 0;
    while (process.cpuUsage().user < end) for (let i = 0; i < 2e5; i++) seed = (seed * 31 + i) & 0xffff;
    globalThis.seed = seed;
}
function mainWork(ms = 100) { spin(ms); }
function workerWork(ms = 100) { spin(ms); }
"""
HERE = Path(__file__).resolve().parent
WORK = "spin|mainWork"  # V8 may count the one towards the other
needs_websockets = unittest.skipIf(
    subprocess.run(["node", "--experimental-websocket", "-e", ""], capture_output=True).returncode,
    "--attach needs Node 20.10")


class Recording(TestCase):
    def script(self, body, name="app.js"):
        return self.write(name, PRELUDE + body)

    def record(self, *args, **options):
        return hotspan("record", *args, **{"cwd": self.folder, **options})

    def start(self, *command, **options):
        process = subprocess.Popen(command, cwd=self.folder, text=True, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE, start_new_session=True, **options)
        self.enterContext(process)
        self.addCleanup(lambda: process.poll() is None and os.killpg(process.pid, signal.SIGKILL))
        return process

    def start_recording(self, *args, **options):
        return self.start(*COMMAND, "record", *args, **options)

    def serve(self, body):
        """Starts Node with an inspector on a free port. Gives the process and the address."""
        node = self.start("node", "--inspect=127.0.0.1:0", "--no-turbo-inlining", self.script(body),
                          stdin=subprocess.PIPE)
        address = re.search(r"ws://([\d.:]+)/", node.stderr.readline()).group(1)
        self.assertEqual(node.stdout.readline(), "ready\n")
        return node, address

    def await_reply(self, node):
        print(file=node.stdin, flush=True)
        self.assertEqual(node.stdout.readline(), "done\n")

    def record_reply(self, node, *args):
        """Records a served process while it answers one line, and then interrupts. Gives the report."""
        process = self.start_recording(*args, "--for", "10min")
        self.assertIn("profiling", process.stderr.readline())
        self.await_reply(node)
        process.send_signal(signal.SIGINT)
        return self.finish(process)

    def finish(self, process, status=0):
        out, err = process.communicate(timeout=60)
        self.assertEqual(process.returncode, status, err)
        self.assertNotIn("debugger", err)
        return out

    def profiles(self, kind=None):
        """All, or those of "main" or "worker" threads."""
        paths = self.folder.glob("hotspan-*/*.cpuprofile")
        return [json.loads(path.read_text()) for path in paths
                if kind in (None, "main" if path.name.split(".")[4] == "0" else "worker")]

    def kept(self):
        """The folder of the only recording."""
        [folder] = self.folder.glob("hotspan-*")
        return folder

    def assert_kept(self, kind, function, count=1):
        names = [{node["callFrame"]["functionName"] for node in each["nodes"]} for each in self.profiles(kind)]
        self.assertEqual(sum(function in found for found in names), count, names)

    def assert_refused(self, words, *args, **options):
        said = self.record(*args, status=2, **options).stderr
        self.assertIn(words, said)
        self.assertEqual(list(self.folder.glob("*hotspan-*")), [])
        return said
