"""What the tests of the index share: a trace that has a bit of everything, and the comparison itself."""
import json
import os
import re
import shlex
import subprocess

from support import COMMAND, TestCase, event, hotspan

# Segments of a few records, and blocks of text of a few events, so that small traces are read in part too.
SMALL_PIECES = {"HOTSPAN_TUNE": "block=16K"}
USAGE_LINES = re.compile(rb"^hotspan: (read (\d+) bytes|used \d+ us).*\n", re.MULTILINE)
SCRIPT = "https://shop.example/app.js"


def timeline(name, ts, dur=None, /, ph="X", **data):
    return event(name, ts, dur, ph, cat="devtools.timeline", args={"data": data})


def stack(name, url):
    return [{"functionName": name, "url": url, "lineNumber": 1, "columnNumber": 5}]


def pair(name, cat, ts, dur, id, tid=1, **args):
    return [event(name, ts, ph="b", cat=cat, id=id, tid=tid, args=args),
            event(name, ts + dur, ph="e", cat=cat, id=id, tid=tid)]


def one_round(number, ts):
    """100 ms of a page. Each kind of frame has a script of its own, so that each misses a source map."""
    dur = 60000 + 100 * number if number % 3 == 0 else 9000
    clicked = {"interactionId": number + 1, "duration": 20, "type": "click", "timeStamp": 1, "processingStart": 2,
               "processingEnd": 9}
    return [
        event("RunTask", ts, dur, cat="disabled-by-default-devtools.timeline", tdur=dur // 2),
        timeline("TimerFire", ts + 10, 7000, timerId=number - 1),
        timeline("FunctionCall", ts + 20, 6000, functionName=f"step{number % 4}", url=SCRIPT + "c"),
        event("Layout", ts + 100, ph="B", cat="devtools.timeline",
              args={"beginData": {"dirtyObjects": number, "stackTrace": stack("measure", SCRIPT + "l")}}),
        event("Layout", ts + 2100, ph="E", cat="devtools.timeline", args={"detail": f"end {number % 2}"}),
        event(f"own work {number % 5}", ts + 3000, 500, cat="app", args={"detail": f"part {number % 3}"}),
        timeline("TimerInstall", ts + 3600, ph="I", timerId=number, stackTrace=stack("later", SCRIPT + "t")),
        timeline("LayoutInvalidationTracking", ts + 3700, ph="I", reason="Size",
                 stackTrace=stack("grow", SCRIPT + "x")),
        event("MinorGC", ts + 4000, 700, cat="devtools.timeline",
              args={"usedHeapSizeBefore": 9, "usedHeapSizeAfter": 2}),
        timeline("UpdateCounters", ts + 5000, ph="I", nodes=100 * number, jsHeapSizeUsed=10**6 * number),
        timeline("TimeStamp", ts + 5100, ph="I", name="stamped", start=ts, end=ts + 900),
        timeline("ResourceSendRequest", ts + 5200, ph="I", requestId=str(number), url=f"{SCRIPT}?{number}"),
        timeline("ResourceFinish", ts + 195200, ph="I", requestId=str(number), encodedDataLength=number),
        timeline("LayoutShift", ts + 5300, ph="I", score=0.01),
        timeline("Paint", ts + 5310, 50),
        timeline("ScheduleStyleRecalculation", ts + 5250, ph="I", stackTrace=stack("restyle", SCRIPT + "s")),
        timeline("ScheduleStyleInvalidationTracking", ts + 5260, ph="I", invalidatedSelectorId="id", changedId="a",
                 stackTrace=stack("rename", SCRIPT + "i")),
        event("SelectorStats", ts + 5270, 5, args={"selector_stats": {"selector_timings": [
            {"selector": f".row{number % 2}", "elapsed (us)": number, "match_attempts": 2, "match_count": 1}]}}),
        event("DroppedFrame", ts + 5400, ph="I", args={"frameSeqId": number}),
        event("queue", ts + 5500, ph="C", args={"length": number}),
        event("tick" if number % 2 else "tock", ts + 5600, ph="R", cat="blink.user_timing"),
        event("RunTask", ts + 70000, 20000, tid=2, cat="toplevel", args={"detail": "far"}),
        event("post", ts + 80000, ph="s", tid=2, id=number, cat="flow"),
        event("post", ts + 100001, ph="f", id=number, cat="flow"),
        *pair("measured", "blink.user_timing", ts + 50, 4000 + number, number, detail="m"),
        *pair("EventTiming", "devtools.timeline", ts - 500, 20000, number, data=clicked),
        *pair("fetching", "net", ts + 70, 250000, number, tid=2, detail="f"),
    ]


def sample_chunk(number, ts):
    frames = [{"functionName": name, "url": SCRIPT, "scriptId": 7, "lineNumber": 2} for name in ("main", "work")]
    frames = [{"functionName": "(root)"}, *frames, {"functionName": "(garbage collector)"}, {"functionName": "(idle)"}]
    nodes = [{"id": i + 1, "callFrame": frame, **({"parent": [1, 2, 1, 1][i - 1]} if i else {})}
             for i, frame in enumerate(frames)]
    samples = [2, 3, 3, 4, 3, 2 + number % 2] * 5 + [5] * 70
    profile = {"samples": samples, "trace_ids": {str(number): 3}, **({} if number else {"nodes": nodes})}
    return event("ProfileChunk", ts + 100000, ph="P", tid=9, id=1,
                 args={"data": {"cpuProfile": profile, "timeDeltas": [1000] * 100, "lines": [number + 1] * 100}})


def busy_page(rounds):
    """Also has halves of every kind without a partner, which only some questions warn of."""
    start = 10**6
    events = [event("thread_name", 0, ph="M", args={"name": "CrRendererMain"}),
              event("TracingStartedInBrowser", start, ph="I",
                    args={"data": {"frames": [{"frame": "F", "url": "https://shop.example/", "processId": 1}]}}),
              event("navigationStart", start + 1, ph="R", cat="blink.user_timing",
                    args={"frame": "F", "data": {"documentLoaderURL": "https://shop.example/", "navigationId": "N"}}),
              event("firstContentfulPaint", start + 90000, ph="R", args={"frame": "F", "data": {"navigationId": "N"}}),
              event("Profile", start, ph="P", id=1)]
    for number in range(rounds):
        ts = start + 1000 + 100000 * number
        events += [*one_round(number, ts), sample_chunk(number, ts)]
    return [*events, event("left open", start + 5, ph="B", tid=2), event("never begun", start + 5, ph="E", tid=3),
            *(event(name, start + 9, ph=phase, cat=cat, id="lone") for name, cat, phase in
              [("measured", "blink.user_timing", "e"), ("EventTiming", "devtools.timeline", "b"), ("x", "net", "b")])]


def as_lines(events):
    return '{"traceEvents":[\n' + ",\n".join(map(json.dumps, events)) + '],\n"metadata":{"source":"a test"}}'


class IndexCase(TestCase):
    def index(self, path, *flags, env=SMALL_PIECES):
        hotspan("index", path, *flags, env=env)
        return path.with_name(path.name + ".hotspan")

    def outcome(self, words, env=None):
        """The status, the output and the messages; and apart from those, how many bytes of text it read."""
        done = subprocess.run([*COMMAND, "-v", *map(str, words)], capture_output=True, timeout=300,
                              stdin=subprocess.DEVNULL, env={**os.environ, **(env or {})})
        usage = USAGE_LINES.search(done.stderr)
        return (done.returncode, done.stdout, USAGE_LINES.sub(b"", done.stderr)), usage and int(usage[2])

    def assert_same(self, line, *paths, env=None):
        """With and without the index. Returns how many bytes of text the first read."""
        words = [*shlex.split(line), *paths]
        indexed, bytes_read = self.outcome(words, env)
        self.assertEqual(indexed, self.outcome([*words, "--no-index"], env)[0], shlex.join(map(str, words)))
        return bytes_read
