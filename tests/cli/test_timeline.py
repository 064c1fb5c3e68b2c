"""The data behind the timeline of the HTML report: its charts, their levels of detail, and its tracks."""
import random
import unittest

from page import at, page, samples, span, task, thread_name
from support import RECORDED, TestCase, event, profile, result
from pictures import Html


class Charts(TestCase):
    def test_samples_are_in_time_order_and_idle_time_is_a_gap(self):
        path = self.write("app.cpuprofile", profile(["main>a", "main>a", "main>b", "(idle)", "main>a"]))
        self.assertEqual([bar[:4] for bar in Html(path).bars()],
                         [("a", 1, 0, 2000), ("b", 1, 2000, 3000), ("main", 0, 0, 3000), ("a", 1, 4000, 5000),
                          ("main", 0, 4000, 5000)])
        self.assertEqual([bar[:4] for bar in Html(path, "--hide", "^main$", "-r", "1ms..2500us").bars()],
                         [("a", 0, 1000, 2000), ("b", 0, 2000, 2500)])

    def test_the_browser_s_work_is_among_the_functions_in_its_own_colours(self):
        html = Html(self.write("page.json", page(task(0, 6), at("FunctionCall", 0, 4), at("Layout", 2, 1),
                                                 at("Paint", 5, 1), samples(profile(["resize"] * 4)))))
        self.assertEqual([bar[:4] for bar in html.bars()],
                         [("Layout", 3, 2000, 3000), ("resize", 2, 0, 4000), ("FunctionCall", 1, 0, 4000),
                          ("Paint", 1, 5000, 6000), ("RunTask", 0, 0, 6000)])
        groups = {name: group for name, _, group, *_ in html.data["frames"]}
        self.assertEqual((groups["Layout"], groups["Paint"], groups["resize"]), ("rendering", "painting", "file://"))

    def test_neighbours_of_one_name_stay_apart_and_a_range_leaves_gaps(self):
        path = self.write("page.json", page(task(0, 10), task(10, 10), span("open", 2, 2), span("open", 8, 4)))
        self.assertEqual([bar[2:4] for bar in Html(path).bars()], [(0, 10000), (10000, 20000)])
        self.assertEqual([bar[2:4] for bar in Html(path, "-r", "open").bars()],
                         [(2000, 4000), (8000, 10000), (10000, 12000)])

    def test_detail_is_kept_inside_the_longest_task_and_fillers_keep_the_rest_of_the_time(self):
        short = [each for i in range(2400) for each in
                 [task(100 + 25 * i, 20), *(at("tick", 100 + 25 * i + k / 5, 0.1) for k in range(100))]]
        long = [task(0, 80), *(at("step", k / 5, 0.1) for k in range(400))]
        html = Html(self.write("long.json", page(long, short, length=60100)))
        bars = html.bars()
        self.assertEqual([bar[2] for bar in bars if bar[0] == "step"], [200 * k for k in range(400)])
        self.assertEqual([sum(bar[0] == name for bar in bars) for name in ("RunTask", "tick")], [2401, 0])
        self.assertEqual(sum(busy for name, *_, busy in bars if name is None), 2400 * 100 * 100)
        self.assertEqual(sum(html.tree(f"part@{i + 1}")["tick"][0] for i in range(24)), 2400 * 100 * 100)

    def test_names_that_do_not_compress_still_fit(self):
        noise = random.Random(1)
        events = [event(noise.randbytes(110).hex(), 10 * i, 1 + i % 9) for i in range(30000)]
        html = Html(self.write("names.json", [event("outer", 0, 300_000), *events]))
        self.assertLessEqual(len(html.text.encode()), 2_000_000)
        self.assertEqual(sum(busy for _, depth, *_, busy in html.bars() if depth == 1),
                         sum(1 + i % 9 for i in range(30000)))

    def test_a_build_has_a_chart_for_each_busy_thread(self):
        events = [each for tid in range(1, 41)
                  for each in (thread_name(f"w{tid}", tid=tid), event("job", 0, tid, tid=tid))]
        html = Html(self.write("build.json", events), "-t", "all")
        self.assertEqual([chart["name"] for chart in html.rows("charts")],
                         [f"w{tid} 1:{tid}" for tid in range(40, 8, -1)])
        self.assertEqual(html.rows("omitted", kind="chart")[0]["count"], 8)


class Tracks(TestCase):
    def test_each_has_the_rows_of_its_list(self):
        path = RECORDED / "vscode-startup.json.gz"
        html = Html(path)
        for kind, subject in (("wait", "waits"), ("request", "requests"), ("frame", "frames"), ("task", "tasks")):
            with self.subTest(kind):
                listed = [(row["start_us"], row.get("dur_us")) for row in result("list", subject, path)["rows"]]
                self.assertTrue(listed)
                drawn = html.rows("events", kind=kind, thread=0)
                self.assertEqual([(row["start"], row["dur"]) for row in drawn], listed)

    def test_a_counter_keeps_its_peak_however_many_samples_it_has(self):
        values = [7777 if i == 12345 else i % 10 for i in range(20000)]
        points = Html(self.write("counter.json", [event("job", 0, 20000)] + [
            event("queue", i, ph="C", args={"length": value}) for i, value in enumerate(values)])).rows("counters")
        self.assertLessEqual(len(points), 3003)
        self.assertIn((12345, 7777), [(point["time"], point["value"]) for point in points])
        self.assertEqual([point["value"] for point in points], [values[point["time"]] for point in points])

    def test_another_thread_has_only_its_own_events(self):
        html = Html(self.write("page.json", page(task(0, 60), span("open", 2, 2),
                                                 task(0, 70, tid=2), span("work", 2, 2, tid=2))))
        self.assertEqual([row["name"] for row in html.rows("events", kind="timing", thread=1)], ["work"])


def compile_of(*headers):
    events = [event("ExecuteCompiler", 0, 1000), event("Total ExecuteCompiler", 0, 1000, tid=2),
              event("InstantiateClass", 500, 200, args={"detail": "Tray<int>"}),
              event("InstantiateClass", 550, 50, args={"detail": "Tray<int>"}),
              event("OptFunction", 800, 100, args={"detail": "_ZN4oven4bakeEv"}),
              event("GVNPass", 800, 30, args={"detail": "_ZN4oven4bakeEv"})]
    includes = [event("Source", 100 * i, 80, args={"detail": name}) for i, name in enumerate(headers)]
    return {"traceEvents": events + includes}


class Subjects(TestCase):
    def functions(self, html):
        return {tuple(html.data["frames"][frame][:2]): times for frame, *times in html.panel()["functions"]}

    def test_a_compile_names_its_headers_templates_and_functions(self):
        html = Html(self.write("oven.json", compile_of("/inc/map")))
        self.assertEqual(self.functions(html), {
            ("ExecuteCompiler", ""): [620, 1000], ("/inc/map", "Source"): [80, 80], ("GVNPass", ""): [30, 30],
            ("Tray<int>", "InstantiateClass"): [200, 200], ("oven::bake", "OptFunction"): [70, 100]})
        self.assertEqual(html.tree()["/inc/map"], [80, 80])
        self.assertIn(("/inc/map", 1, 0, 80, 80), html.bars())

    def test_a_build_adds_them_up_over_its_files(self):
        self.write("build/a.json", compile_of("/inc/map"))
        self.write("build/b.json", compile_of("/inc/regex", "/inc/map"))
        html = Html(self.folder / "build")
        self.assertEqual(html.tree()["/inc/map"], [160, 160])
        self.assertEqual(self.functions(html)["/inc/map", "Source"], [160, 160])
        self.assertIn(("/inc/map", 1, 100, 180, 80), html.bars(1))

    def test_tsc_names_its_files_and_bazel_its_targets(self):
        self.assertIn(("/srv/app/ts/internal/Observable.ts", "checkSourceFile"),
                      self.functions(Html(RECORDED / "tsc-trace.json.gz")))
        build = [thread_name("Critical Path", tid=0), event("Compiling a.cc", 0, 90, args={"target": "//lib:a"})]
        self.assertEqual(self.functions(Html(self.write("bazel.json", build))),
                         {("Compiling a.cc", "//lib:a"): [90, 90]})


if __name__ == "__main__":
    unittest.main()
