"""What the page of a report has, and what it says of it."""
import json
import re
import unittest

from page import ZERO, at, page, samples, span, task, thread_name
from pictures import Html, frames_of
from support import RECORDED, TestCase, event, hotspan, profile


class Tables(TestCase):
    def test_a_function_with_no_self_time_is_kept_for_its_total(self):
        stacks = [["outer", "inner", f"f{i}"] for i in range(1500)]
        html = Html(self.write("t.json", page(task(0, 1500), samples(profile(stacks)), length=1500)))
        for panel, kept in ("", 1000), ("task@1", 200):
            with self.subTest(panel):
                found = html.functions(panel)
                self.assertIn(("outer", 0, 1_500_000), found)
                self.assertIn(("inner", 0, 1_500_000), found)
                self.assertEqual(sum(name.startswith("f") for name, *_ in found), kept)
                self.assertEqual(len(found) + html.panel(panel)["functionsPruned"], 1503)

    def test_threads_without_samples_are_in_the_totals(self):
        path = self.write("t.json", page(task(0, 60), samples(profile(["hot"] * 60)), thread_name("helper", tid=2),
                                         task(10, 30, tid=2), at("decode", 100, 7, cat="codec", tid=2)))
        for flags in ("-t", "all"), ("-p", "1"):
            html = Html(path, *flags)
            self.assertEqual(html.tree()["(all)"][0], 97_000)
            self.assertEqual(sorted(html.functions()),
                             [("RunTask", 30_000, 90_000), ("decode", 7000, 7000), ("hot", 60_000, 60_000)])
            self.assertEqual(html.tree("task@1")["(all)"][0], 90_000)
            self.assertEqual([chart["slices"] for chart in html.rows("charts")], [False, False])

    def test_long_names_keep_what_differs(self):
        names = [f"{'app/startup/' * 6}{word}{'/and/so/on' * 8}" for word in ("parse", "render", "paint")]
        html = Html(self.write("t.json", page(*(span(name, 10 * i, 9 - i) for i, name in enumerate(names)))))
        shown = [cell for cell in html.cells if cell.startswith("app/")][-3:]
        self.assertEqual([[word in cell for word in ("parse", "render", "paint")] for cell in shown],
                         [[True, False, False], [False, True, False], [False, False, True]])
        self.assertLess(max(map(len, shown)), 70)

    def test_a_list_says_how_many_rows_it_has(self):
        html = Html(self.write("t.json", page(*(task(60 * i, 55) for i in range(25)), length=2000)))
        self.assertIn('<h2>Longest tasks <span class="dim">20 of 25 rows', html.text)


class Labels(TestCase):
    def test_a_task_is_named_only_for_a_function_that_fills_a_fifth(self):
        stacks = [f"f{i % 20}" for i in range(100)] + ["(idle)"] * 100 + ["big"] * 30 + [f"f{i}" for i in range(70)]
        html = Html(self.write("t.json", page(task(0, 100), task(200, 100), samples(profile(stacks)))))
        first, second = html.rows("events", kind="task")
        self.assertEqual((first["subject"], second["subject"]), ("", "big"))
        self.assertRegex(first["facts"], r"5% in f\d+$")
        self.assertEqual(re.findall(r'<td data-link="\d+">(\w+)', html.text), ["big"])

    def test_a_worker_that_the_findings_name_is_in_the_menu(self):
        busier = [[thread_name("ThreadPoolForegroundWorker", tid=tid), task(0, 900, tid=tid)] for tid in range(10, 20)]
        html = Html(self.write("t.json", page(task(0, 950), *busier, thread_name("DedicatedWorker thread", tid=2),
                                              task(0, 300, tid=2))))
        self.assertIn("(-t 1:2)", "".join(html.findings))
        self.assertEqual([row["name"].split()[-1] for row in html.rows("threads")][-2:], ["1:16", "1:2"])


class Links(TestCase):
    def test_a_finding_leads_to_one_of_two_functions_on_a_line(self):
        def unnamed(column):
            return [{"functionName": "", "url": "file:///app.js", "lineNumber": 0, "columnNumber": column}]
        html = Html(self.write("p.cpuprofile", profile([unnamed(0)] * 7 + [unnamed(9)] * 3)))
        self_time = {frame: time for frame, time, _ in html.panel()["functions"]}
        self.assertEqual([[self_time[frame] for frame in link["frames"]] for link in html.data["links"]],
                         [[7000], [3000]])

    def test_an_event_leads_to_the_chosen_thread_though_another_has_its_name(self):
        html = Html(self.write("t.json", page(task(0, 60), at("Commit", 10, 40), samples(profile(["(program)"] * 60)),
                                              task(0, 9, tid=2), at("Commit", 0, 5, tid=2))))
        self.assertEqual(html.links()["Commit"], [("Commit", "(browser)")])

    def test_a_link_has_a_self_time_only_if_its_row_shows_one(self):
        html = Html(RECORDED / "pytorch")
        [link] = re.findall(r'data-link="(\d+)">ProfilerStep', html.text)
        self.assertNotIn("self", html.data["links"][int(link)])

    def test_a_set_of_templates_has_its_instances_and_no_other(self):
        def work(name, ts, detail):
            return event(name, ts, 1000, args={"detail": detail})
        html = Html(self.write("a.json", {"traceEvents": [
            event("process_name", 0, ph="M", args={"name": "clang"}), event("ExecuteCompiler", 0, 9000),
            work("InstantiateFunction", 0, "box<int>::get"), work("InstantiateFunction", 1000, "box<char>::get"),
            work("InstantiateFunction", 2000, "box<int>::inner<long>::get"),
            work("CodeGen Function", 3000, "box<int>::get")], "beginningOfTime": 1}))
        self.assertEqual(html.links()["box&#60;$&#62;::get"],
                         [("box<char>::get", "InstantiateFunction"), ("box<int>::get", "InstantiateFunction")])


class NamedTracks(TestCase):
    def trace(self):
        def on(track, name, start, dur):
            return at("TimeStamp", start + dur, args={"data": {
                "message": name, "start": ZERO + 1000 * start, "end": ZERO + 1000 * (start + dur), "track": track}})
        return self.write("t.json", page(task(0, 100), on("Oven", "bake", 10, 50), on("Oven", "glaze", 20, 10),
                                         on("Mixer", "knead", 15, 20)))

    def test_each_is_a_lane_with_totals_of_its_own(self):
        html = Html(self.trace())
        self.assertEqual([row["name"] for row in html.rows("threads")][1:], ["2 tracks together", "Oven", "Mixer"])
        self.assertEqual([(chart["name"], html.bars(i)) for i, chart in enumerate(html.rows("charts"))][1:],
                         [("Oven", [("glaze", 1, 20_000, 30_000, 10_000), ("bake", 0, 10_000, 60_000, 50_000)]),
                          ("Mixer", [("knead", 0, 15_000, 35_000, 20_000)])])
        self.assertEqual([html.tree("", entry)["(all)"][0] for entry in range(4)], [100_000, 70_000, 50_000, 20_000])
        self.assertTrue(html.rows("threads")[2]["words"].endswith(" --track Oven"))

    def test_with_the_flag_they_take_the_place_of_the_threads(self):
        html = Html(self.trace(), "--track", "Oven")
        self.assertEqual(html.functions(), [("bake", 40_000, 50_000), ("glaze", 10_000, 10_000)])
        self.assertEqual([chart["name"] for chart in html.rows("charts")], ["Oven"])
        self.assertEqual([frame[:4] for frame in frames_of(hotspan("export", "-f", "svg", "--track", "Oven",
                                                                   self.trace()).stdout)[1:]],
                         [("bake", 1, 0, 100), ("glaze", 2, 0, 20)])


class Servers(TestCase):
    def recording(self, **metadata):
        stacks = ["(idle)"] * 100 + ["serve>render"] * 80 + ["(idle)"] * 220
        return self.write("server.cpuprofile", {**profile(stacks), "metadata": metadata})

    def test_stalls_say_what_ran_and_routes_how_much_was_idle(self):
        def request(number, url, start, end):
            return [event("http.server.request", 1000 * time, ph=phase, id=number, cat="node.http",
                          args={"data": {"url": url}}) for phase, time in (("b", start), ("e", end))]
        html = Html(self.recording(loopTurns=[100_000, 180_000], traceEvents=[
            *request(1, "/invoice/7", 100, 200), *request(2, "/wait/1", 200, 240), *request(3, "/wait/2", 300, 360)]))
        self.assertEqual([(row["start"], row["dur"], row["name"], row["subject"])
                          for row in html.rows("events", kind="task")], [(100_000, 80_000, "serve", "render")])
        self.assertEqual([(row["name"], row["dur"]) for row in html.rows("events", kind="route")],
                         [("/invoice/$", 100_000), ("/wait/$", 40_000), ("/wait/$", 60_000)])
        end = html.cells.index("/wait/$")
        self.assertEqual(html.cells[end - 9:end], ["20", "/invoice/$", "2", "100 ms", "50.0 ms", "60.0 ms", "60.0 ms",
                                                   "60.0 ms", "100"])
        self.assertEqual(html.tree("/invoice/$")["render"], [80_000, 80_000])
        self.assertNotIn("guessed", html.text)

    def test_a_task_that_is_most_of_the_recording_is_on_the_page(self):
        content = {**profile(["main"] * 300 + ["(idle)"] * 20 + ["later"] * 80), "metadata": {"loopTurns": [320_000]}}
        html = Html(self.write("script.cpuprofile", content))
        self.assertEqual([(row["id"], row["dur"]) for row in html.rows("events", kind="task")],
                         [("task@1", 300_000), ("task@2", 80_000)])
        self.assertEqual(html.tree("task@1")["main"], [300_000, 300_000])

    def test_guessed_stalls_are_called_so(self):
        self.assertIn("<h2>Longest tasks, guessed from samples", Html(self.recording()).text)


class Depth(TestCase):
    def test_a_stack_that_grows_and_shrinks_has_a_bar_for_each_call(self):
        depth = 3000
        nodes = [{"id": i + 1, "callFrame": {"functionName": f"f{i}" if i else "(root)"},
                  "children": [i + 2] if i < depth else []} for i in range(depth + 1)]
        ids = [*range(2, depth + 2), *range(depth + 1, 1, -1)]
        path = self.write("deep.cpuprofile", json.dumps({
            "nodes": nodes, "samples": ids, "timeDeltas": [0] + [10] * (len(ids) - 1), "startTime": 0,
            "endTime": 10 * len(ids)}))
        self.assertEqual([bar[:4] for bar in Html(path).bars()],
                         [(f"f{i + 1}", i, 10 * i, 10 * (2 * depth - i)) for i in reversed(range(depth))])


if __name__ == "__main__":
    unittest.main()
