"""The analyses of a page, on traces small enough to work out by hand, and the report on real ones."""
import shlex

from page import URL, at, mark, page, picked, samples, span, task, thread_name
from support import RECORDED, TestCase, by_name, hotspan, profile, rows


def call(name, start, dur, line=3):
    return at("FunctionCall", start, dur, args={"data": {"functionName": name, "url": URL, "lineNumber": line,
                                                         "columnNumber": 7}})


def interaction(kind, number, start, processing, dur):
    data = {"type": kind, "interactionId": number, "duration": dur, "timeStamp": 40 + start,
            "processingStart": 40 + processing[0], "processingEnd": 40 + processing[1]}
    return span("EventTiming", start, dur, cat="devtools.timeline", args={"data": data})


def shift(start, score, **data):
    return at("LayoutShift", start, cat="loading", args={"data": {"weighted_score_delta": score, **data}})


class Page(TestCase):
    def ask(self, trace, *question):
        return rows(*question, self.write("page.json", trace))

    def test_long_tasks_with_their_trigger_and_function(self):
        trace = page(task(0, 50), task(100, 80, tdur=60000), at("TimerFire", 101, 78), call("tick", 102, 76),
                     at("ThreadControllerImpl::RunTask", 100, 79), task(300, 51), task(100, 500, tid=2),
                     samples(profile(["(idle)"] * 10 + ["tick"] * 3 + ["tick>sort"] * 5 + ["(idle)"] * 9, 10000)))
        self.assertEqual(picked(self.ask(trace, "list", "tasks"), "id", "start_us", "dur_us", "cpu_us", "trigger",
                                "function"),
                         [("task@1", 100000, 80000, 60000, "timer > tick", "sort"),
                          ("task@2", 300000, 51000, None, None, None)])
        self.assertEqual(picked(self.ask(trace, "stat"), "long_tasks", "longest_task_us", "blocking_us"),
                         [(2, 80000, 31000)])
        self.assertEqual(picked(self.ask(trace, "list", "tasks", "--min", "50ms", "--sort", "dur"), "dur_us"),
                         [(80000,), (51000,), (50000,)])

    def test_calls_and_handlers_have_thresholds(self):
        trace = page(call("quick", 0, 10), call('sa"y\u00e9', 20, 11, line=9), call("", 40, 12, line=0),
                     at("EvaluateScript", 60, 30, args={"data": {"url": URL, "lineNumber": 1}}),
                     *(at("EventDispatch", 100 * dur, dur, args={"data": {"type": "click"}}) for dur in (50, 51)))
        self.assertEqual(picked(self.ask(trace, "list", "calls"), "function", "url", "line", "column"),
                         [('sa"y\u00e9', URL, 9, 7), ("(anonymous)", URL, None, 7), (None, URL, 1, None)])
        self.assertEqual(picked(self.ask(trace, "list", "handlers"), "type", "dur_us"), [("click", 51000)])

    def test_layout_under_script_is_forced_and_has_a_culprit(self):
        stack = [{"functionName": "measure", "url": URL, "lineNumber": 12}, {"functionName": "outer", "url": URL}]
        trace = page(call("outer", 10, 50), at("UpdateLayoutTree", 11, 2, args={"elementCount": 4}),
                     at("Layout", 20, 5, args={"beginData": {"dirtyObjects": 8, "stackTrace": stack}}),
                     at("Layout", 30, 6, args={"beginData": {"dirtyObjects": 9, "stackTrace": stack}}),
                     at("Layout", 60, 7), samples(profile(["outer"] * 7, 10000)))
        self.assertEqual(picked(self.ask(trace, "list", "layouts"), "name", "elements", "forced"),
                         [("UpdateLayoutTree", 4, True), ("Layout", 8, True), ("Layout", 9, True),
                          ("Layout", None, False)])
        self.assertEqual(picked(self.ask(trace, "list", "reflows"), "function", "line", "count", "total_us"),
                         [("measure", 12, 2, 11000), ("outer", 1, 1, 2000)])
        self.assertEqual(picked(self.ask(trace, "stat"), "layouts", "reflows", "reflow_us"), [(3, 3, 13000)])

    def test_a_collection_counts_once(self):
        heap = {"usedHeapSizeBefore": 900, "usedHeapSizeAfter": 300}
        trace = page(at("MajorGC", 10, 20, args=heap), at("V8.GCFinalizeMC", 11, 18), at("CppGC.AtomicMark", 12, 3),
                     at("CppGC.IncrementalSweep", 50, 4), at("MinorGC", 70, 1, args=heap))
        self.assertEqual(picked(self.ask(trace, "list", "gc"), "name", "freed_bytes"),
                         [("MajorGC", 600), ("CppGC.IncrementalSweep", None), ("MinorGC", 600)])
        self.assertEqual(picked(self.ask(trace, "stat"), "gc_pauses", "gc_us", "longest_gc_us"), [(2, 21000, 20000)])

    def test_events_of_one_input_merge(self):
        trace = page(interaction("pointerdown", 5, 100, (110, 120), 200),
                     interaction("click", 5, 130, (140, 260), 170), interaction("keydown", 6, 500, (501, 502), 16),
                     interaction("mousemove", 0, 600, (601, 602), 300))
        self.assertEqual(picked(self.ask(trace, "list", "inputs"), "id", "type", "delay_us", "processing_us",
                                "presentation_us"),
                         [("input@1", "pointerdown", 10000, 150000, 40000), ("input@2", "keydown", 1000, 1000, 14000)])
        self.assertEqual(self.ask(trace, "stat")[0]["inp_us"], 200000)

    def test_marks_and_spans_are_the_programs_own(self):
        trace = page(mark("code/willOpen", 5), mark("navigationStart", 1), mark("fetchStart", 2, args={"frame": "F"}),
                     at("TimeStamp", 9, args={"data": {"message": "stamp"}}), span("open", 10, 5),
                     span("timer", 20, 6, cat="blink.console"), span("PipelineReporter", 30, 7, cat="cc"))
        self.assertEqual(picked(self.ask(trace, "list", "marks"), "name"), [("code/willOpen",), ("stamp",)])
        self.assertEqual(picked(self.ask(trace, "list", "spans"), "id", "dur_us"),
                         [("open@1", 5000), ("timer@1", 6000)])

    def test_layout_shift_is_the_worst_window(self):
        trace = page(shift(100, 0.25), shift(1000, 0.125), shift(1500, 4, had_recent_input=True), shift(2100, 0.25),
                     length=3000)
        self.assertEqual(picked(self.ask(trace, "list", "shifts"), "score"), [(0.25,), (0.125,), (0.25,)])
        self.assertEqual(self.ask(trace, "stat")[0]["cls"], 0.375)

    def test_requests_are_joined_across_processes(self):
        def part(name, start, number, pid=1, **data):
            return at(f"Resource{name}", start, pid=pid, args={"data": {"requestId": str(number), **data}})

        trace = page(part("WillSendRequest", 5, 1, pid=9), part("SendRequest", 10, 1, url="vscode-file://app/a.js"),
                     part("ReceiveResponse", 20, 1, statusCode=200), part("Finish", 30, 1, encodedDataLength=77),
                     part("SendRequest", 40, 2, url="data:text/plain,x"), part("SendRequest", 50, 3, url=URL))
        self.assertEqual(picked(self.ask(trace, "list", "requests"), "start_us", "dur_us", "url", "status", "bytes"),
                         [(5000, 25000, "vscode-file://app/a.js", 200, 77), (50000, None, URL, None, None)])

    def test_unlisted_slices_leave_their_time_with_the_listed_ancestor(self):
        trace = page(task(0, 100), call("f", 10, 50), at("V8.Execute", 11, 40), at("Layout", 20, 8), at("Paint", 70, 4),
                     at("ParseHTML", 80, 2), at("unlisted", 200, 7))
        self.assertEqual(picked(self.ask(trace, "stat"), "scripting_us", "rendering_us", "painting_us", "loading_us",
                                "system_us", "busy_us", "idle_us"), [(42000, 8000, 4000, 2000, 44000, 107000, 893000)])

    def test_custom_metrics_prefer_functions_to_slices(self):
        trace = page(at("parse", 0, 9), at("Layout", 20, 4), samples(profile(["parse", "parse>lex", "parse"])))
        [row] = self.ask(trace, "stat", "-m", "self(^parse$)", "-m", "total(^parse$)", "-m", "count(^Layout$)")
        self.assertEqual((row["self(^parse$)_us"], row["total(^parse$)_us"], row["count(^Layout$)"]), (2000, 3000, 1))

    def test_the_load_of_each_thread_is_the_union_of_its_slices(self):
        trace = page(thread_name("other", tid=2), *(at("a", 10 * i, 6, tid=2, tdur=5000) for i in range(90)),
                     *(at("b", 10 * i + 1, 2, tid=2, cat="inner", tdur=1000) for i in range(90)))
        for flags, load in ([], (540000, 450000)), (["--cat", "inner"], (180000, 90000)), (["-r", "..13ms"], (9000,)):
            row = by_name(self.ask(trace, "list", "threads", *flags))["other"]
            self.assertEqual((row["busy_us"], row["cpu_us"])[:len(load)], load)
        flat = page(thread_name("other", tid=2), *(at("a", 3 * i, 2, tid=2) for i in range(300)))
        self.assertEqual(by_name(self.ask(flat, "list", "threads"))["other"]["busy_us"], 600000)


class Report(TestCase):
    def test_it_leads_to_each_planted_problem(self):
        for name in "chrome-planted.json.gz", "devtools-panel.json.gz":
            text = hotspan(name, cwd=RECORDED).stdout
            self.assertLessEqual(len(text.splitlines()), 44)
            self.assertLessEqual(max(map(len, text.splitlines())), 100)
            for line in text[text.index("\nNext"):].replace("Next", "").strip().splitlines():
                text += hotspan(*shlex.split(line)[1:], cwd=RECORDED).stdout
            for clue in ("timer > parseCatalog", r"task@\d+ .* applyDiscounts", "240 from resizeCards",
                         "cloneInventory .*gc", "click > onAddToCart", "keydown > onSearchKey", "layout shift 0.1",
                         "resizeThumbnails"):
                self.assertRegex(text, clue)

    def test_a_long_command_is_continued_between_its_words(self):
        path = self.write("it's a long name " * 4 + ".json", page(task(0, 60)))
        text = hotspan(path.name, "--hide", "a b", cwd=self.folder).stdout
        self.assertLessEqual(max(map(len, text.splitlines())), 100)
        self.assertEqual(shlex.split(text.partition("\nNext")[2].replace("\\\n", "")),
                         ["hotspan", "tree", path.name, "--hide", "a b", "-r", "task@1"])

    def test_a_compilers_trace_has_no_browser_sections(self):
        for name in "clang-time-trace.json.gz", "tsc-trace.json.gz", "cmake-trace.json.gz":
            self.assertNotRegex(hotspan(RECORDED / name).stdout, r"(?m)^(Tasks|Input|Reflow|GC|Page|Caution) ")

    def test_cautions(self):
        deep = samples(profile([">".join(f"f{i}" for i in range(255))] * 2))
        for trace, caution in [
            (page(task(0, 200, tdur=50000)), "75% of busy time was off the CPU"),
            (page(task(0, 200), at("CpuProfiler::StartProfiling", 1, 190)), "the recorder's own start-up"),
            (page(task(0, 20), deep), "stacks were truncated"),
            (page(task(0, 20)), "add the category disabled-by-default-v8.cpu_profiler"),
            (page(at("Layout", 0, 20)), "add the category disabled-by-default-devtools.timeline"),
        ]:
            self.assertIn(caution, hotspan(self.write("page.json", trace)).stdout)
