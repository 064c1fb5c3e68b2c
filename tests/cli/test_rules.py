"""The rules for traces that are not a plain Chrome page: bounds, pairs, samples and made-up threads."""
import json

from page import at, mark, page, picked, samples, span, task, thread_name, ZERO
from support import TestCase, by_name, event, hotspan, profile, result, rows


def codes(found):
    return {warning["code"] for warning in found["warnings"] if warning["level"] != "note"}


def self_times(found):
    return {row["name"]: row["self_us"] for row in found}


class RuleCase(TestCase):
    def ask(self, content, *question, **options):
        return rows(*question, self.write("input", content), **options)

    def stat(self, content, *flags):
        return self.ask(content, "stat", *flags)[0]


class Bounds(RuleCase):
    def test_spans_bound_a_generic_trace_and_counters_only_an_empty_one(self):
        spans = [event("s", 100, ph="b", id=1), event("s", 900, ph="e", id=1)]
        counters = [event("c", ts, ph="C", args={"n": 1}) for ts in (50, 5000)]
        self.assertEqual(self.stat(spans + [event("x", 200, 10)] + counters)["wall_us"], 800)
        self.assertEqual(self.stat(counters)["wall_us"], 4950)

    def test_a_named_range_keeps_its_length_past_the_last_slice(self):
        trace = page(task(0, 40), span("step", 10, 514), mark("from", 20), mark("to", 90, ph="R"), length=50)
        for text, ms in ("step", 514), ("from..to", 70), ("30ms..to", 60), ("from..", 30), ("10ms..9s", 40):
            self.assertEqual(self.stat(trace, "-r", text)["wall_us"], 1000 * ms, text)
        budget = self.write("budget", "[step]\nwall <= 100ms\n")
        self.assertEqual(picked(self.ask(trace, "check", budget, status=1), "value", "verdict"), [(514000, "fail")])

    def test_work_before_time_zero_counts_only_when_the_range_reaches_it(self):
        trace = page(task(-900, 200), at("EventDispatch", -890, 1), task(-5, 35), at("FunctionCall", -2, 12))
        fields = "busy_us", "scripting_us", "system_us", "long_tasks"
        self.assertEqual(picked([self.stat(trace), self.stat(trace, "-r", "-1s..")], *fields),
                         [(30000, 10000, 20000, 0), (235000, 13000, 222000, 1)])


class DeadWriter(RuleCase):
    EVENTS = [event("build", 1000, ph="B"), event("check", 1100, ph="B"), event("check", 1200, ph="E"),
              event("emit", 1500, ph="B"), event("tick", 9000, ph="I")]

    def test_open_slices_last_until_the_end(self):
        whole = json.dumps({"traceEvents": self.EVENTS})
        for text, status in (json.dumps(self.EVENTS)[:-1], 0), (whole[:-2] + ',{"ph":', 3):
            found = result("top", self.write("t", text), status=status)
            self.assertEqual(self_times(found["rows"]), {"emit": 7500, "build": 400, "check": 100})
            self.assertIn("unfinished", codes(found))
            self.assertRegex(hotspan(self.folder / "t", status=status).stdout, "stopped inside emit, .* 7.50 ms")
            repaired = hotspan("cut", self.folder / "t", status=status).stdout
            self.assertEqual(self.ask(repaired, "top", "--strict"), found["rows"])

    def test_closed_files_lines_and_chrome_keep_no_length(self):
        for text in (json.dumps(self.EVENTS), "\n".join(map(json.dumps, self.EVENTS)),
                     json.dumps([thread_name("CrRendererMain")] + self.EVENTS)[:-1]):
            self.assertEqual(self_times(self.ask(text, "top", "--strict")), {"emit": 0, "build": 0, "check": 100})


class Samples(RuleCase):
    def test_a_gap_is_idle_where_the_profiler_writes_no_idle(self):
        deltas = [0] + [1000] * 4 + [500000] + [1000] * 3 + [100000, 1000]
        found = result("top", self.write("p", profile(["a"] * 5 + ["b"] * 6, deltas)))
        kept = sum(deltas) - 499000
        self.assertEqual(picked(found["rows"], "name", "self_us", "samples"),
                         [("(idle)", 499000, 0), ("b", 104000 + kept / 10, 6), ("a", 5000, 5)])
        self.assertEqual(codes(found), {"sample_gap"})
        with_states = result("top", self.write("p", profile(["(program)"] + ["a"] * 4 + ["b"] * 6, deltas)))
        self.assertEqual((self_times(with_states["rows"])["a"], codes(with_states)), (503000, set()))

    def test_lines_add_up_to_their_function(self):
        content = profile(["a", "a", "(program)", "(idle)"], [0, 7000, 3000, 1000])
        content["nodes"][1]["positionTicks"] = [{"line": line, "ticks": 1} for line in (3, 4, 5)]
        lines = [row["self_us"] for row in self.ask(content, "top", "--by", "line") if row["name"] == "a"]
        self.assertEqual(lines, [3333.334, 3333.333, 3333.333])

    def test_the_deepest_stack_is_that_of_the_range(self):
        content = profile(["a>b>c", "a", "a>b"])
        self.assertEqual([self.stat(content, *r)["deepest_stack"] for r in ((), ("-r", "1ms.."))], [3, 2])

    def test_a_recorded_profile_says_whose_it_is(self):
        content = {**profile(["a", "a"]), "metadata": {"command": "npx tsc", "pid": "47", "threadId": "2"}}
        for text in content, hotspan("cut", self.write("p", content), "-r", "0s..1ms").stdout:
            self.assertEqual(picked(self.ask(text, "list", "threads"), "process", "pid", "tid"),
                             [("npx tsc", "47", "2")])

    def test_a_vite_dependency_is_its_own_package(self):
        content = profile(["a", "a"], url="http://localhost:5173/node_modules/.vite/deps/lodash-es.js?v=1f")
        self.assertEqual(self_times(self.ask(content, "top", "--by", "package")), {"lodash-es": 2000})

    def test_the_culprit_of_a_layout_without_a_stack(self):
        stacks = ["early", "inside", "before", "(idle)", "stale", "(garbage collector)", "(idle)"]
        times = [1, 12, 101, 130, 150, 311, 400]
        content = profile(stacks, [1000 * (b - a) for a, b in zip([0] + times, times)])
        trace = page(samples(content), *([at("FunctionCall", start, 20), at("Layout", start + 10, dur)]
                                         for start, dur in ((0, 4), (100, 3), (200, 2), (300, 1.5))))
        self.assertEqual(picked(self.ask(trace, "list", "reflows"), "function", "total_us"),
                         [("inside", 4000), (None, 3500), ("before", 3000)])


class Spans(RuleCase):
    def test_node_timers_pair_on_their_own_thread(self):
        events = [event("time::t", ts, ph=ph, tid=tid, cat="node,node.console", id="0x0")
                  for ph, ts, tid in (("b", 10, 1), ("b", 30, 2), ("e", 40, 1), ("e", 90, 2))]
        self.assertEqual(picked(self.ask(events, "list", "spans"), "dur_us"), [(30,), (60,)])

    def test_an_end_without_a_name_closes_the_newest(self):
        events = [event("a", 10, ph="b", id=1), event("b", 20, ph="b", id=1), event("c", 25, ph="b", id=2),
                  event("d", 30, ph="b", id=1), event("b", 35, ph="e", id=1),
                  *({"ph": "e", "pid": 1, "tid": 1, "ts": ts, "id": 1} for ts in (70, 200))]
        self.assertEqual(picked(self.ask(events, "top", "--by", "span"), "name", "total_us"),
                         [("a", 190), ("d", 40), ("b", 15)])

    def test_many_spans_of_one_id_may_close_oldest_first(self):
        events = [event(f"n{i}", ts + i, ph=ph, id=1) for ph, ts in (("b", 1), ("e", 1001)) for i in range(500)]
        self.assertEqual(picked(self.ask(events, "top", "--by", "span"), "total_us"), [(1000,)] * 500)

    def test_without_slices_or_samples_spans_are_ranked(self):
        trace = span("short", 0, 1, cat="io") + span("long", 0, 5, cat="io")
        self.assertEqual(picked(self.ask(trace, "top"), "name", "total_us"), [("long", 5000), ("short", 1000)])
        self.assertEqual(rows("top", self.write("summary", hotspan("save", "-o", "-", self.folder / "input").stdout)),
                         rows("top", self.folder / "input"))
        self.assertRegex(hotspan(self.folder / "input").stdout, r"(?s)5.00 ms +long.*1.00 ms +short")

    def test_a_time_stamp_with_a_start_is_a_span(self):
        def stamp(name, when, **ends):
            return at("TimeStamp", when, args={"data": {"name": name, **ends}})
        trace = page(stamp("from", 10), stamp("from", 20), stamp("to", 27), stamp("named", 50, start="from", end="to"),
                     stamp("timed", 60, start=ZERO + 1000, end=ZERO + 3000), stamp("open", 70, start=ZERO + 66000))
        self.assertEqual(picked(self.ask(trace, "list", "spans"), "name", "start_us", "dur_us"),
                         [("timed", 1000, 2000), ("named", 20000, 7000), ("open", 66000, 4000)])
        self.assertEqual(picked(self.ask(trace, "list", "marks"), "name"), [("from",), ("from",), ("to",)])

    def test_nodes_user_timing(self):
        cat = "node,node.perf,node.perf.usertiming"
        trace = [at("m", 1, cat=cat, ph="R"), *span("step", 1, 8, cat=cat)]
        self.assertEqual(picked(self.ask(trace, "top", "--by", "timing"), "name", "total_us"), [("step", 8000)])
        self.assertEqual(picked(self.ask(trace, "list", "marks"), "name"), [("m",)])

    def test_the_median_over_files_is_that_of_all_occurrences(self):
        files = [self.write(f"runs/{i}.json", page(*(span("step", 10 * k, ms) for k, ms in enumerate(lengths))))
                 for i, lengths in enumerate([(1, 2, 3, 4, 5), (400, 500)])]
        summary = self.folder / "summary.json"
        hotspan("save", "--by", "timing", "-o", summary, *files)
        for inputs in files, [summary]:
            self.assertEqual(picked(rows("top", "--by", "timing", *inputs), "count", "median_us", "max_us"),
                             [(7, 4000, 500000)])

    def test_the_median_of_a_run_counts_occurrences_that_overlap(self):
        files = [self.write(f"{i}.json", page(*(span("step", k, ms) for k, ms in enumerate(lengths))))
                 for i, lengths in enumerate([(10, 20, 30), (400, 500)])]
        self.assertEqual(rows("stat", "--runs", "all", "-r", "step", *files)[0]["median_occurrence_us"], 30000)


class Loads(RuleCase):
    @staticmethod
    def load(number, start, fcp, pid):
        def part(name, when, **data):
            return at(name, when, ph="R", pid=pid, args={"frame": "MAIN", "data": {"navigationId": number, **data}})
        url = f"https://shop.example/{number}"
        return [thread_name("CrRendererMain", pid), part("navigationStart", start, documentLoaderURL=url),
                part("firstContentfulPaint", start + fcp), part("largestContentfulPaint::Candidate", start + 2 * fcp)]

    def test_paints_belong_to_the_last_load_that_starts_in_the_range(self):
        trace = page(self.load("first", 10, 100, 1), self.load("second", 200, 30, 2))
        for flags, fcp in ((), 30), (("-r", "0s..50ms"), 100), (("-t", "1:1"), 100), (("-r", "20ms..190ms"), None):
            self.assertEqual(picked([self.stat(trace, *flags)], "fcp_us", "lcp_us"),
                             [(fcp and 1000 * fcp, fcp and 2000 * fcp)], flags)
        self.assertIn("those of https://shop.example/second", hotspan(self.folder / "input").stdout)

    def test_a_soft_navigation_ends_a_window_of_shifts(self):
        shifts = [at("LayoutShift", when, args={"data": {"score": score}}) for when, score in ((10, 0.25), (30, 0.125))]
        self.assertEqual(self.stat(page(shifts))["cls"], 0.375)
        self.assertEqual(self.stat(page(shifts, at("SoftNavigationStart", 20, ph="n", args={"frame": "MAIN"})))["cls"],
                         0.25)


class Producers(RuleCase):
    @staticmethod
    def include(name, start, end):
        return [event("Source", start, ph="b", cat="Source", id=0, args={"detail": name}),
                event("Source", end, ph="e", cat="Source", id=0)]

    def test_clangs_async_sources_are_slices(self):
        # A header that starts in the same microsecond as its includer, and a slice that ends after it.
        events = [*self.include("inner.h", 100, 300), *self.include("outer.h", 100, 800), event("Parse", 700, 200)]
        found = self.ask(events + [event("ExecuteCompiler", 1, 1000)], "top", "--by", "arg:detail", "--strict")
        self.assertEqual(picked(found, "name", "self_us", "total_us"), [("outer.h", 400, 700), ("inner.h", 200, 200)])
        self.assertEqual(self_times(self.ask(events, "top")), {"Parse": 200})

    def test_threads_that_repeat_other_work_count_only_when_named(self):
        work = [event("work", 10, 100)]
        for repeat in ([event("ExecuteCompiler", 10, 100), event("Total Frontend", 10, 900, tid=2)],
                       [event("PyTorch Profiler (0)", 10, 900, tid=2, cat="Trace")],
                       [thread_name("Critical Path", tid=2),
                        event("action", 10, 900, tid=2, cat="critical path component")]):
            with self.subTest(repeat[-1]["name"]):
                self.assertEqual(self.stat(work + repeat)["busy_us"], 100)
                for key in "process", "thread":
                    self.assertEqual(picked(self.ask(work + repeat, "top", "--by", key), "busy_us"), [(100,)])
                self.assertEqual(picked(self.ask(work + repeat, "top", "--by", "process", "-t", "all"), "busy_us"),
                                 [(1000,)])

    def test_a_total_is_work_unless_the_trace_is_clangs(self):
        found = by_name(self.ask([event("work", 10, 100), event("Total price", 10, 900, tid=2)], "top"))
        self.assertEqual(found["Total price"]["self_us"], 900)
