"""Runs the binary under test. HOTSPAN names it, and may put an emulator before it."""
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "testdata"
RECORDED = DATA / "recorded"
COMMAND = shlex.split(os.environ.get("HOTSPAN", str(ROOT / "build" / "hotspan")))
LINUX = sys.platform == "linux"
linux_only = unittest.skipUnless(LINUX, "needs Linux")

# A job in the background of a script ignores Ctrl-C, and the processes under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def hotspan(*args, status=0, stdin=b"", env=None, **options):
    """The finished process, with its output as text. Any other exit status fails the test."""
    done = subprocess.run([*COMMAND, *map(str, args)], input=stdin, capture_output=True, timeout=300,
                          env={**os.environ, **(env or {})}, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    if status is not None and done.returncode != status:
        raise AssertionError(f"hotspan {shlex.join(map(str, args))}: exit {done.returncode}: {done.stderr}")
    return done


def result(*args, **options):
    return json.loads(hotspan(*args, "-f", "json", **options).stdout)


def rows(*args, **options):
    return result(*args, **options)["rows"]


def by_name(found, field="name"):
    return {row[field]: row for row in found}


def event(name, ts, dur=None, ph="X", pid=1, tid=1, **fields):
    return {"name": name, "ph": ph, "pid": pid, "tid": tid, "ts": ts, **({} if dur is None else {"dur": dur}),
            **fields}


def profile(stacks, deltas=1000, start=0, url="file:///app.js"):
    """A .cpuprofile with a sample for each stack. A stack is "a>b", or a list of names and call frames."""
    nodes = [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": []}]
    ids, samples = {(): 1}, []
    for stack in stacks:
        path = ()
        for frame in stack.split(">") if isinstance(stack, str) else stack:
            if isinstance(frame, str):
                place = {} if frame.startswith("(") else {"url": url, "lineNumber": 0, "columnNumber": 0}
                frame = {"functionName": frame, **place}
            parent, path = ids[path], (*path, json.dumps(frame))
            if path not in ids:
                ids[path] = len(nodes) + 1
                nodes.append({"id": ids[path], "callFrame": frame, "children": []})
                nodes[parent - 1]["children"].append(ids[path])
        samples.append(ids[path])
    deltas = [0] + [deltas] * (len(samples) - 1) if isinstance(deltas, int) else deltas
    return {"nodes": nodes, "startTime": start, "endTime": start + sum(deltas) + deltas[-1], "samples": samples,
            "timeDeltas": deltas}


class TestCase(unittest.TestCase):
    """Gives each test an empty folder."""

    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()

    def write(self, name, content):
        """Writes bytes or text as they are, and anything else as JSON."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = content if isinstance(content, (bytes, str)) else json.dumps(content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path
