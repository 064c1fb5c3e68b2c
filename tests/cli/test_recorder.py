"""The recorder's start-up stays in every length, is measured, and is never blamed. Times are milliseconds."""
import re

from page import at, page, picked, span, task, thread_name
from support import TestCase, hotspan, rows
from test_report import finding


def start_up(start, dur, **where):
    return at("CpuProfiler::StartProfiling", start, dur, cat="v8", **where)


def click(start, dur):
    data = {"type": "click", "interactionId": start + 1, "timeStamp": start, "processingStart": start + dur - 2,
            "processingEnd": start + dur - 1, "duration": dur}
    return span("EventTiming", start, dur, cat="devtools.timeline", args={"data": data})


class Recorder(TestCase):
    def trace(self, *events):
        return self.write("page.json", page(*events))

    def usual(self):
        """The first task and input are the longest only with the start-up. A worker starts during the second."""
        return self.trace(task(0, 300), start_up(10, 140), click(50, 260), task(500, 180), click(500, 190),
                          thread_name("DedicatedWorker thread", 1, 2), start_up(510, 90, tid=2))

    def test_a_row_has_the_part_that_lies_in_it_on_its_own_thread(self):
        path = self.usual()
        for selectors in [], ["--cat", "-v8"], ["--hide", "StartProfiling"]:
            with self.subTest(selectors):
                self.assertEqual(picked(rows("list", "tasks", path, *selectors), "dur_us", "recorder_us"),
                                 [(300000, 140000), (180000, 0)])
                self.assertEqual(picked(rows("list", "inputs", path, *selectors), "dur_us", "recorder_us"),
                                 [(260000, 100000), (190000, 0)])
                self.assertEqual(picked(rows("stat", path, *selectors), "longest_task_us", "recorder_us"),
                                 [(300000, 140000)])
        for selectors, ms in (["-t", "all"], 230), (["-r", "100ms..600ms"], 50), (["-r", "task@2"], 0):
            self.assertEqual(rows("stat", path, *selectors)[0]["recorder_us"], 1000 * ms)

    def test_it_is_null_if_the_recording_has_none(self):
        path = self.trace(task(0, 60), click(0, 70))
        for words in ["list", "tasks"], ["list", "inputs"], ["stat", "-m", "count(RunTask)"]:
            names, values = hotspan(*words, "-f", "csv", path).stdout.splitlines()
            self.assertEqual(dict(zip(names.split(","), values.split(",")))["recorder_us"], "")

    def test_what_lies_before_time_zero_is_in_no_metric(self):
        self.assertEqual(rows("stat", self.trace(task(-30, 100), start_up(-20, 60)))[0]["recorder_us"], 40000)

    def test_max_goes_by_the_rest(self):
        self.assertEqual(picked(rows("stat", self.usual(), "-r", "task@max", "-r", "input@max"), "wall_us"),
                         [(180000,), (190000,)])

    def test_the_report_ranks_by_the_rest_and_says_what_a_row_holds(self):
        path = self.usual()
        self.assertRegex(finding("Tasks", path), "task@1 .*140 ms of it is the recorder's start-up task@2")
        self.assertNotIn("task@1", finding("Tasks", path, "-n", 1))
        self.assertRegex(finding("Input", path), r"^worst 190 ms \(input@2[^;]*$")
        self.assertRegex(finding("Input", path, "-r", "task@1"), "input@1.*100 ms of it is the recorder's")
        self.assertIn("-r task@2", finding("Next", path))
        self.assertIn("start-up took 140 ms", finding("Caution", path))
        self.assertNotIn("start-up", hotspan(path, "-r", "task@2").stdout)

    def test_a_task_is_named_only_if_the_rest_is_over_50_ms(self):
        for rest, is_named in (50, False), (51, True):
            self.assertEqual("task@1" in hotspan(self.trace(task(0, 400), start_up(1, 400 - rest))).stdout, is_named)

    def test_the_lists_of_the_html_rank_by_the_rest(self):
        lists = hotspan(self.usual(), "-f", "html").stdout.partition("Longest tasks")[2]
        self.assertEqual(list(dict.fromkeys(re.findall(r"(?:task|input)@\d", lists))),
                         ["task@2", "task@1", "input@2", "input@1"])

    def test_a_cut_keeps_it_for_an_input_that_crosses_its_edge(self):
        path = self.trace(task(0, 100), start_up(10, 80), task(200, 20), task(300, 60), click(50, 400))
        hotspan("cut", path, "-r", "task@2", "-o", self.folder / "cut.json")
        self.assertEqual(rows("list", "inputs", "-r", "task@2", self.folder / "cut.json")[0]["recorder_us"], 40000)
