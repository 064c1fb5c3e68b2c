"""No flag is ignored in silence: on every analysis that --help lists, each one acts or is warned of."""
import re

from ninja_logs import bakery, build, log
from page import at, mark, page, picked, samples, span, task, thread_name
from support import TestCase, hotspan, profile, result, rows
from test_compilers import oven
from test_maps import MAP, SCRIPT, frame

PLACE = {"functionName": "a", "url": SCRIPT, "lineNumber": 1, "columnNumber": 11}


def listed(command, title):
    names = re.findall(r"^  (\S+)", hotspan(command, "--help").stdout.split(f"\n{title}:\n")[1].split("\n\n")[0], re.M)
    return [name.replace("arg:PATH", "arg:data.type") for name in names]


def burst(start, tid=1):
    """Something for every analysis."""
    click = {"type": "click", "interactionId": start + 1, "duration": 70}
    request = {"requestId": f"{start}", "url": f"https://shop.example/{start}"}
    timing = {"timeStamp": 0, "processingStart": 1, "processingEnd": 60}
    stale = {"reason": f"{start}", "stackTrace": [PLACE]}
    events = [task(start, 90), at("EventDispatch", start, 80, args={"data": {"type": f"key{start}"}}),
              at("FunctionCall", start + 1, 70, args={"data": PLACE}), at("Layout", start + 5, 5),
              at("MinorGC", start + 20, 5), mark("m", start), *span("step", start, 50),
              *span("EventTiming", start, 70, cat="devtools.timeline", args={"data": {**click, **timing}}),
              at("LayoutInvalidationTracking", start, args={"data": stale}),
              at("LayoutInvalidationTracking", start + 1),
              at("DroppedFrame", start + 5, args={"frameSeqId": start, "layerTreeId": 1}),
              at("SetLayerTreeId", start, args={"data": {"frame": "MAIN", "layerTreeId": 1}}),
              at("navigationStart", start, pid=1 if tid == 1 else 2, args={"frame": "MAIN"}),
              at("UpdateCounters", start, args={"data": {"nodes": start, "documents": 1}}),
              at("Build artifacts", start, cat="build phase marker"), at("aten::mm", start + 30, 5, cat="cpu_op"),
              at("LayoutShift", start, args={"data": {"score": 0.5}}),
              at("ResourceSendRequest", start, args={"data": request})]
    return [{**e, "tid": tid} for e in events]


STACKS = ([[frame("a", 9)]] * 9 + ["(idle)"] * 111 + [[frame("b", 100)]] * 9 + ["(idle)"] * 11 +
          [[frame("a", 9)]] * 2 + ["(idle)"] * 118 + ["c"] + ["(idle)"] * 39)
WAITS = [at("TimerInstall", 1210, args={"data": {"timerId": 1, "stackTrace": [PLACE]}}), task(1600, 5),
         at("TimerFire", 1600, 5, args={"data": {"timerId": 1}}), task(1395, 5), task(1420, 5), task(1900, 5)]
TRACE = page(burst(0), burst(1200), WAITS, burst(2000, tid=2), thread_name("Worker", tid=2), at("x", 5, 1, pid=2),
             samples(profile(STACKS, 10000)), length=3000)
FLAGS = [("-t", "Worker"), ("-p", "2"), ("--cat", "none"), ("-r", "1s..1.5s"), ("--focus", "^a$"),
         ("--ignore", "^a$"), ("--hide", "."), ("--name", "^none$"), ("--min", "10s"), ("-n", "1"),
         ("--bucket", "7ms"), ("--gap", "5")]


class EveryAnalysis(TestCase):
    def assert_flags_act_or_are_warned_of(self, question, path, flags):
        maps = self.write("maps/app.min.js.map", MAP).parent
        plain = result(*question, path)
        self.assertTrue(plain["rows"], question)
        # A shift has only its function's name, which this map leaves as it is.
        for flag in flags if question[-1] == "shifts" else [*flags, ("--maps", maps)]:
            with self.subTest(question=question, flag=flag):
                got = result(*question, path, *flag)
                warned = any(w["code"] == "flag_ignored" and flag[0] in w["message"] for w in got["warnings"])
                acted = got["rows"] != plain["rows"] or (flag[0] == "-n" and len(plain["rows"]) == 1)
                self.assertNotEqual(acted, warned)

    def test_each_flag_acts_or_is_warned_of(self):
        trace = self.write("page.json", TRACE)
        questions = [*(["top", "--by", key] for key in listed("top", "Keys")),
                     *(["list", kind] for kind in listed("list", "Kinds")), ["tree"], ["stat"]]
        self.assertGreater(len(questions), 30)
        for question in questions:
            if question[-1] not in ("step", "steps", "source", "includer", "path", "route", "tracks", "selectors"):
                self.assert_flags_act_or_are_warned_of(question, trace, FLAGS)

    def test_so_do_those_on_builds(self):
        shared = [flag for flag in FLAGS if flag[0] not in ("-t", "-p", "-r", "--focus", "--ignore")]
        shared += [("-r", "0..100ms"), ("--where", "name=none")]
        steps, compiled = self.write("log", log(build(bakery()))), self.write("oven.json", oven())
        for question in ["top", "--by", "step"], ["list", "steps"]:
            self.assert_flags_act_or_are_warned_of(question, steps, [*shared, ("-t", ".ninja_log:2"),
                                                                     ("--focus", "app"), ("--ignore", "app")])
        for key in "source", "includer":
            self.assert_flags_act_or_are_warned_of(["top", "--by", key], compiled,
                                                   [*shared, ("--focus", "Source"), ("--ignore", "Source")])


class OneByOne(TestCase):
    def test_a_second_value_is_not_silent(self):
        trace = self.write("page.json", TRACE)
        self.assertIn("--by: it was given more", hotspan("top", "--by", "span", "--by", "event", trace).stderr)
        self.assertEqual(hotspan("top", "--by", "event", "--by", "event", "-j1", "-j2", trace).stderr, "")

    def test_a_timeline_has_the_buckets_that_were_asked_for(self):
        found = rows("list", "timeline", "--bucket", "400ms", self.write("page.json", page(task(300, 200))))
        self.assertEqual(picked(found, "start_us", "dur_us", "busy_us"),
                         [(0, 400000, 100000), (400000, 400000, 100000), (800000, 200000, 0)])

    def test_sorting_is_by_signed_value(self):
        trace = page([at("MinorGC", i, 0.5, args={"usedHeapSizeBefore": 100, "usedHeapSizeAfter": after})
                      for i, after in enumerate((900, 90, 50))])
        self.assertEqual(picked(rows("list", "gc", "--sort", "freed_bytes", self.write("t", trace)), "freed_bytes"),
                         [(50,), (10,), (-800,)])

    def test_check_warns_of_what_no_rule_uses(self):
        trace, budget = self.write("page.json", TRACE), self.write("budget", "[step]\nbusy <= 1s\n")
        for flag in ("--name", "a"), ("--min", "1s"), ("--range", "0s..1s"), ("--base", trace):
            self.assertIn(f"no effect: {flag[0]}", hotspan("check", budget, trace, *flag).stderr)
