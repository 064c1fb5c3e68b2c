"""The report names the cause, and blames nothing else."""
import json
import re

from page import URL, at, page, samples, span, task, thread_name
from support import RECORDED, TestCase, event, hotspan, profile, result

STARTUP = RECORDED / "vscode-startup.json.gz"


def finding(label, *args):
    """With its wrapped lines joined."""
    found = re.search(rf"(?m)^{label} +(.*(?:\n {{9}}.*)*)", hotspan(*args).stdout)
    return found and " ".join(found[1].split())


def script(start, dur):
    return [task(start, dur), at("FunctionCall", start, dur, args={"data": {"functionName": "main", "url": URL}})]


class Report(TestCase):
    def trace(self, *events):
        return self.write("page.json", page(*events))

    def test_a_wait_for_a_script_is_the_verdict(self):
        verdict = finding("Verdict", STARTUP, "-r", "code/willLoadWorkbenchMain..code/didLoadWorkbenchMain")
        self.assertRegex(verdict, "fetched workbench.js .*a guess.*workbench.js was parsed")
        self.assertNotIn("anonymous", verdict)

    def test_a_function_is_named_only_from_a_tenth_of_the_range(self):
        for hot, wanted in (30, "the hottest function is hot (30%)"), (9, "no function stands out, but"):
            stacks = ["main>hot"] * hot + [f"main>f{i}" for i in range(100 - hot)]
            path = self.trace(script(0, 100), samples(profile(stacks)))
            self.assertIn(wanted, finding("Verdict", path, "-r", "task@1"))

    def test_a_task_without_a_hot_function_names_its_timing_or_its_subtree(self):
        spread = samples(profile([f"main>load>f{i}" for i in range(80)] + [f"main>g{i}" for i in range(20)]))
        self.assertIn("80% under load", finding("Tasks", self.trace(script(0, 100), spread)))
        self.assertIn("60% in restore", finding("Tasks", self.trace(script(0, 100), spread, span("restore", 10, 60))))

    def test_a_built_in_comes_with_its_caller_past_a_wrapper(self):
        built_in = {"functionName": "setTimeout", "url": "", "lineNumber": -1, "columnNumber": -1}
        stacks = [["main", "retry", "w.setTimeout", built_in]] * 60 + [["main", "poll", built_in]] * 40
        self.assertRegex(hotspan(self.trace(script(0, 100), samples(profile(stacks)))).stdout,
                         r"100 ms .* setTimeout +from retry\n")

    def test_the_browsers_own_work_ranks_among_the_functions(self):
        path = self.trace(script(0, 100), at("Layout", 10, 70), samples(profile(["main"] * 100)))
        self.assertRegex(hotspan(path).stdout, r"70.0 ms .* Layout .*\n +30.0 ms .* main ")
        self.assertIn("the browser's Layout (70%)", finding("Verdict", path, "-r", "task@1"))
        plain = {section["name"]: section["rows"] for section in result(path)["sections"]}["top --by function"]
        self.assertEqual([(row["name"], row["self_us"]) for row in plain], [("main", 100000)])

    def test_wrappers_take_no_rank(self):
        stacks = ["(program)"] * 50 + ["main"] * 10 + ["(program)"] * 40
        path = self.trace(script(0, 60), at("RunMicrotasks", 30, 20), samples(profile(stacks)))
        for flags in [], ["-n", "1"]:
            self.assertRegex(hotspan(path, *flags).stdout,
                             r"source\n +10.0 ms .* main .*\n  \(program\) 40.0 ms, FunctionCall 30.0 ms, "
                             r"RunMicrotasks 20.0 ms \(90%\): unnamed work\n")

    def test_hide_is_suggested_where_libraries_fill_the_tree(self):
        def frames(url, count):
            return [{"functionName": f"f{i}", "url": url, "lineNumber": i, "columnNumber": 0} for i in range(count)]

        package, runtime = frames("file:///node_modules/ui/index.js", 10), frames("node:internal/main", 10)
        for stack, hidden in (([*package, "own"], "node_modules"), ([*runtime, "own"], "'^node:'"),
                              ([*runtime, *package, "own"], "'node_modules|^node:'"), ([*package[:3], "own"], None),
                              (package, None)):
            content = profile([stack] * 100)
            for path in self.write("p.cpuprofile", content), self.trace(script(0, 100), samples(content)):
                [line] = [line for line in hotspan(path).stdout.replace("\\\n", "").splitlines()
                          if "hotspan tree" in line and "--callers" not in line]
                self.assertEqual(line.partition("--hide")[2].strip() or None, hidden)

    def test_without_samples_the_verdict_names_a_slice(self):
        path = self.write("t.json", [event("all", 10, 100), event("parse", 20, 70)])
        self.assertIn("the most time went to parse (70%)", finding("Verdict", path, "-r", "all"))

    def test_a_process_of_the_browsers_own_window_is_not_suggested(self):
        def renderer(name, pid):
            return [event("process_name", 0, ph="M", pid=pid, args={"name": name}),
                    thread_name("CrRendererMain", pid, pid), task(0, 100 * pid, pid=pid, tid=pid)]
        text = hotspan(self.trace(task(0, 5), renderer("WebUI Top Renderer", 3), renderer("Renderer", 2))).stdout
        self.assertIn("-t 2:2", text)
        self.assertNotIn("3:3", text)
        own = [event("process_name", 0, ph="M", args={"name": "WebUI Settings"}),
               thread_name("DedicatedWorker thread", 1, 2), task(0, 90, tid=2)]
        self.assertIn("-t 1:2", hotspan(self.trace(task(0, 5), own)).stdout)

    def test_where_nothing_has_a_length_it_names_counters_and_instants(self):
        events = [thread_name("main"), event("queue", 5, ph="C", args={"depth": 3}), event("flush", 7, ph="I"),
                  *(event("tick", 10 * i, ph="i") for i in range(1, 4))]
        path = self.write("t.json", events)
        for done in hotspan(path), hotspan("-", stdin=path.read_bytes()):
            self.assertRegex(done.stdout, r"(?m) queue +depth$")
            self.assertRegex(done.stdout, r"count +name\n +3 +tick\n +1 +flush\n\n")
        self.assertRegex(hotspan(path, "-r", "10us..").stdout, r"count +name\n +2 +tick\n\n")
        for format in "md", "json", "html":
            self.assertIn("tick", hotspan(path, "-f", format).stdout)
        self.assertNotIn("tick", hotspan(self.write("t.json", [*events, event("work", 1, 2)])).stdout)

    def test_partly_presented_frames_are_not_called_dropped(self):
        frames = [at("DroppedFrame", 10 * i, args={"frameSeqId": i, "layerTreeId": 1, "hasPartialUpdate": i > 2})
                  for i in range(1, 6)]
        tree = at("SetLayerTreeId", 0, args={"data": {"frame": "MAIN", "layerTreeId": 1}})
        self.assertEqual(finding("Page", self.trace(task(0, 5), tree, frames)),
                         "2 dropped frames, 3 partly presented frames")

    def test_growth_is_remarked_on(self):
        counters = [at("UpdateCounters", 10 * i, args={"data": {"nodes": 1000 + 100 * i, "jsEventListeners": 50}})
                    for i in range(91)]
        self.assertEqual(finding("Growing", self.trace(task(0, 5), counters)),
                         "DOM nodes 1,000 to 10,000 (list counters)")

    def test_a_thread_that_first_passed_for_a_helper_keeps_its_inner_slices(self):
        own = {"pid": 2, "tid": 2}
        work = [each for start in range(0, 1000, 100)
                for each in (task(start, 80, **own), at("Layout", start, 30, **own))]
        events = [thread_name("CrRendererMain"), task(0, 1), thread_name("Compositor", **own), *work,
                  thread_name("CrRendererMain", **own)]
        path = self.write("renamed.json", json.dumps({"traceEvents": events}).replace("]}", ",]}"))
        for jobs in "-j1", "-j2":
            done = hotspan(path, jobs, env={"HOTSPAN_TUNE": "block=512"})
            self.assertRegex(done.stdout, r"(?m)^Thread +CrRendererMain 2:2")
            self.assertRegex(done.stdout, r"(?m)^ +10 +300 ms .* Layout")
            self.assertEqual([(w["code"], w["count"]) for w in result(path, jobs)["warnings"]], [("stray_comma", 1)])

    def test_a_helper_of_begins_and_ends_is_busy_in_its_outermost_slices(self):
        def halves(name, start, dur, inside=()):
            return [at(name, start, ph="B", tid=2), *inside, at(name, start + dur, ph="E", tid=2)]

        def steps(first):
            return [half for start in range(first, first + 300)
                    for half in halves("step", start, 0.5, halves("part", start, 0.25))]
        never_ended = [at("lost", 400, ph="B", tid=2), *steps(500)]
        path = self.write("t.json", page(task(0, 1), thread_name("Compositor", tid=2),
                                         halves("job", 10, 350, steps(20)), never_ended))
        threads, = (section["rows"] for section in result(path)["sections"] if section["name"] == "list threads")
        self.assertEqual([row["busy_us"] for row in threads if row["name"] == "Compositor"], [350_000 + 300 * 500])

    def test_it_fits_one_screen(self):
        for path in STARTUP, RECORDED / "devtools-panel.json.gz":
            for words in [], ["-r", "0s..9s"], ["-r", "0s..9s", "--hide", "x" * 90]:
                with self.subTest(path.name, words=words):
                    self.assertLessEqual(hotspan(path, *words).stdout.count("\n"), 44)
