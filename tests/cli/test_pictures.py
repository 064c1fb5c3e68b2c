"""The SVG and HTML output, as far as it can be checked without a browser."""
import json
import unittest

from pictures import Html, frames_of
from support import RECORDED, TestCase, event, hotspan, profile

MARKUP = "</script><!--<img src=x onerror=\"alert('&amp;')\">]]>"


class FlameGraph(TestCase):
    def draw(self, content, *flags):
        return frames_of(hotspan("export", "-f", "svg", *flags, self.write("input", content)).stdout)

    def test_orders(self):
        recorded = profile(["main>z"] * 3 + ["main>a", "(idle)"])
        root = [("(all)", 0, 0, 100)]
        for flags, expected in [((), [("main", 1, 0, 100), ("a", 2, 0, 25), ("z", 2, 25, 75)]),
                                (("--order", "weight"), [("main", 1, 0, 100), ("z", 2, 0, 75), ("a", 2, 75, 25)]),
                                (("--callers",), [("a", 1, 0, 25), ("main", 2, 0, 25), ("z", 1, 25, 75),
                                                  ("main", 2, 25, 75)])]:
            with self.subTest(flags):
                self.assertEqual([frame[:4] for frame in self.draw(recorded, *flags)], root + expected)

    def test_slices_are_drawn_where_there_are_no_samples(self):
        drawn = self.draw([event("outer", 0, 100), event(MARKUP, 10, 40)])
        self.assertEqual([frame[:4] for frame in drawn[1:]], [("outer", 1, 0, 100), (MARKUP, 2, 0, 40)])

    def test_colour_goes_by_package(self):
        def colour(url):
            return self.draw(profile(["f"], url=url))[1][4]
        self.assertEqual(colour("file:///a/node_modules/react/a.js"), colour("file:///b/node_modules/react/b.js"))
        self.assertEqual(colour("https://shop.example:1/a.js"), colour("https://shop.example:2/a.js"))
        self.assertEqual(len({colour("node:fs"), colour("file:///a.js"), colour("/node_modules/react/a.js")}), 3)

    def test_pruned_time_stays_in_the_parent(self):
        path = self.write("wide.json", [event("outer", 0, 24000)] + [event(f"s{i}", i, 1) for i in range(12000)])
        svg = hotspan("export", "-f", "svg", path).stdout
        self.assertIn("Pruned: 2,001 narrow frames", svg)
        self.assertEqual(frames_of(svg)[1][:4], ("outer", 1, 0, 100))


def task(ts, dur, name, tid=1):
    return [event("RunTask", ts, dur, tid=tid, cat="disabled-by-default-devtools.timeline"),
            event(name, ts, dur // 2, tid=tid)]


def mark(name, ts):
    return event(name, ts, ph="R", cat="blink.user_timing")


TASKS = [event("thread_name", 0, ph="M", args={"name": "CrRendererMain"}), *task(1000, 60000, "first"),
         *task(100000, 80000, MARKUP), *task(1000, 52000, "elsewhere", tid=2), mark("app/willOpen", 100000),
         mark("app/didOpen", 110000)]


class Report(TestCase):
    def test_each_task_timing_and_thread_has_its_tree(self):
        html = Html(self.write("tasks.json", TASKS))
        self.assertEqual(html.tree("task@1"), {"(all)": [60000, 0], "RunTask": [60000, 30000], "first": [30000, 30000]})
        self.assertEqual(html.tree("task@2")[MARKUP], [40000, 40000])
        self.assertEqual(html.tree("app/willOpen..app/didOpen")[MARKUP], [10000, 10000])
        self.assertEqual(html.tree("", 1)["elsewhere"], [26000, 26000])
        self.assertEqual((html.tags.count("script"), html.tags.count("img")), (2, 0))
        self.assertIn(MARKUP, html.cells)

    def test_panels_stay_within_the_range(self):
        html = Html(self.write("tasks.json", TASKS), "-r", "0s..20ms")
        self.assertEqual(html.tree("task@1")["first"], [20000, 20000])
        self.assertNotIn("task@2", [panel["id"] for panel in html.data["panels"]])

    def test_focus_need_not_match_on_other_threads(self):
        html = Html(self.write("tasks.json", TASKS), "--focus", "first")
        self.assertEqual(html.tree()["first"], [30000, 30000])
        self.assertEqual({panel["thread"] for panel in html.data["panels"]}, {0})

    def test_a_pipe_and_little_memory_change_nothing(self):
        path = RECORDED / "chrome-planted.json.gz"
        plain, piped = Html(path).data, Html("-", "-j", "1", "--mem", "64M", stdin=path.read_bytes()).data
        for part in ("panels", "bars", "frames", "events", "counters"):
            self.assertEqual(plain[part], piped[part])

    def test_several_files_are_added_up_and_drawn_side_by_side(self):
        files = [self.write(f"runs/{name}.cpuprofile", profile(["main>f"] * 2)) for name in "ab"]
        for inputs in (files, [self.folder / "runs"]):
            html = Html(*inputs)
            self.assertEqual(html.tree()["f"], [4000, 4000])
            self.assertEqual((len(html.data["panels"]), html.data["buckets"]), (1, html.data["buckets"][:1]))
            self.assertEqual([(chart["name"], html.bars(i)) for i, chart in enumerate(html.rows("charts"))],
                             [(str(path), [("f", 1, 0, 2000, 2000), ("main", 0, 0, 2000, 2000)]) for path in files])

    def test_long_names_are_pruned_to_two_megabytes(self):
        stacks = [["main", f"{i}" + "<\1" * 400] for i in range(3000)] + [["main", "hot"]] * 50
        html = Html(self.write("long.cpuprofile", profile(stacks, url="file:///" + "'" * 500)))
        self.assertLessEqual(len(html.text.encode()), 2_000_000)
        self.assertEqual(html.tree()["main"], [3050000, 0])
        self.assertEqual(html.tree()["hot"], [50000, 50000])
        self.assertEqual(html.panel()["pruned"] + len(html.panel()["tree"]), 3003)

    def test_findings_are_whole_where_the_text_wraps_them(self):
        name = "app/" + "VeryLong" * 15
        span = [event(name, ts, ph=ph, cat="blink.user_timing", id="1") for ts, ph in ((2000, "b"), (9000, "e"))]
        path = self.write("tasks.json", TASKS + span)
        text, findings = hotspan(path, "-r", name).stdout, Html(path, "-r", name).findings
        self.assertNotIn(f"{name}: 7.00 ms", text)
        self.assertIn(" \\\n", text)
        self.assertIn(f"{name}: 7.00 ms", findings)
        self.assertIn(f"hotspan tree {path} -r {name}", findings)

    def test_the_longest_task_is_listed_first(self):
        self.assertEqual([cell for cell in Html(self.write("tasks.json", TASKS)).cells if cell.startswith("task@")],
                         ["task@2", "task@1", "task@1"])

    def test_a_loss_is_shown(self):
        self.assertIn("Data is missing.", Html(self.write("cut.json", json.dumps(TASKS)[:-20]), status=3).text)


class Diff(TestCase):
    def test_frames_pair_by_name_and_vanished_ones_stay(self):
        for run in "ab":
            self.write(f"base/{run}.cpuprofile", profile(["main>kept", "main>old", "main>old"], url="file:///1.js"))
        new = self.write("new.cpuprofile", profile(["main>kept"] * 3 + ["main>fresh"], url="file:///2.js"))
        tree = Html("diff", self.folder / "base", new).tree()
        self.assertEqual({name: (base, now, width, change)
                          for name, (now, _, base, _, width, _, change, *_) in tree.items()},
                         {"(all)": (3000, 4000, 6000, ""), "main": (3000, 4000, 6000, ""),
                          "kept": (1000, 3000, 3000, ""), "old": (2000, 0, 2000, "gone"),
                          "fresh": (0, 1000, 1000, "new")})
        red, _, blue = bytes.fromhex(tree["kept"][5][1:])
        self.assertGreater(red, blue)
        red, _, blue = bytes.fromhex(tree["old"][5][1:])
        self.assertLess(red, blue)

    def test_a_frame_that_one_side_pruned_is_not_new(self):
        crowd = [event("outer", 0, 60000), *(event(f"s{i}", 10 * i, 5) for i in range(5000))]
        html = Html("diff", self.write("base.json", [*crowd, event("grown", 55000, 1)]),
                    self.write("new.json", [*crowd, event("grown", 55000, 1000)]))
        self.assertEqual(html.tree()["grown"][6], "pruned")

    def test_functions_without_a_name_are_told_apart(self):
        def run(name, first_line, second_samples):
            content = profile(["main>a"] + ["main>b"] * second_samples)
            frames = [node["callFrame"] for node in content["nodes"]]
            for i, frame in enumerate(frame for frame in frames if frame["functionName"] in ("a", "b")):
                frame.update(functionName="", lineNumber=first_line + i, columnNumber=4 + i)
            return self.write(name, content)
        html = Html("diff", run("base.cpuprofile", 10, 2), run("new.cpuprofile", 30, 5))
        self.assertEqual(sorted((base, now) for depth, _, now, _, base, *_ in html.panel()["tree"] if depth == 2),
                         [(1000, 1000), (2000, 5000)])

    def test_every_metric_has_a_verdict_and_a_spread(self):
        for side, lengths in (("base", (20, 30, 40, 50, 60)), ("same", (21, 22, 29, 55, 61)), ("slow", range(90, 95))):
            for length in lengths:
                self.write(f"{side}/{length}.cpuprofile", profile(["main"] * length))
        for new, wall in (("same", "40.0 ms \u2192 29.0 ms -28%, noise"),
                          ("slow", "40.0 ms \u2192 92.0 ms +130%, real"),
                          ("same/29.cpuprofile", "40.0 ms \u2192 29.0 ms -28%, untested")):
            html = Html("diff", self.folder / "base", self.folder / new)
            self.assertEqual(html.findings[:2], [wall, "base runs: 20.0 ms to 60.0 ms"])
            self.assertEqual('<b class="verdict' in html.text, new == "slow")


class PlainTables(TestCase):
    def test_all_rows_as_text_and_no_script(self):
        path = self.write("many.json", [event(f"{MARKUP}{i}", 10 * i, 5) for i in range(2000)])
        for command in (["top"], ["tree"], ["list", "events"]):
            html = Html(*command, path)
            self.assertEqual({cell for cell in html.cells if MARKUP in cell}, {f"{MARKUP}{i}" for i in range(2000)})
            self.assertFalse({"script", "img"} & set(html.tags))

    def test_no_rows_says_what_to_record(self):
        self.assertIn("Nothing found", Html("list", "gc", self.write("one.json", [event("a", 0, 1)])).text)


if __name__ == "__main__":
    unittest.main()
