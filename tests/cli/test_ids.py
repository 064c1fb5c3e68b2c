"""An id such as task@3 depends only on the file and the chosen threads. Times are milliseconds."""
from page import at, page, picked, samples, task, thread_name
from support import TestCase, hotspan, profile, rows

TASKS = [(0, 60, "first"), (100, 80, "second"), (200, 120, "third")]
SELECTORS = [["--focus", "third"], ["--ignore", "first"], ["--hide", "RunTask"], ["--cat", "devtools.timeline"],
             ["--where", "dur>70ms"], ["--where", "arg:data.functionName=third"]]


class Ids(TestCase):
    def setUp(self):
        super().setUp()
        stacks = [next((name for start, dur, name in TASKS if start <= ms < start + dur), "(idle)")
                  for ms in range(320)]
        self.path = self.write("page.json", page(
            *([task(start, dur), at("FunctionCall", start, dur, args={"data": {"functionName": name}})]
              for start, dur, name in TASKS), samples(profile(stacks)),
            at("SetLayerTreeId", 0, args={"data": {"frame": "MAIN", "layerTreeId": 1}}),
            at("DroppedFrame", 250, args={"frameSeqId": 1, "layerTreeId": 1}),
            thread_name("DedicatedWorker thread", 1, 2), task(100, 55, tid=2)))

    def test_a_range_finds_its_row_before_the_selectors_act(self):
        for selectors in SELECTORS:
            with self.subTest(selectors):
                found = rows("stat", self.path, "-r", "task@2", "-r", "task@max", "-r", "wait@2", *selectors)
                self.assertEqual(picked(found, "wall_us"), [(80000,), (120000,), (20000,)])

    def test_rows_keep_their_numbers_when_others_are_dropped(self):
        self.assertEqual(picked(rows("list", "tasks", self.path, "--where", "dur>70ms"), "id", "dur_us"),
                         [("task@2", 80000), ("task@3", 120000)])
        self.assertEqual(picked(rows("list", "frames", self.path, "--where", "dur>70ms"), "task"), [("task@3",)])
        self.assertRegex(hotspan(self.path, "--where", "dur>70ms").stdout, r"(?m)^Next .* -r task@3")

    def test_threads_do_change_the_numbers(self):
        self.assertEqual(picked(rows("list", "tasks", self.path, "-t", "Dedicated*"), "id"), [("task@1",)])
        self.assertEqual(picked(rows("list", "tasks", self.path, "-t", "all", "--where", "dur<70ms"), "id", "dur_us"),
                         [("task@1", 60000), ("task@3", 55000)])

    def test_a_row_that_only_a_selector_makes_has_its_times(self):
        path = self.write("t.json", page(task(0, 5), task(30, 2), task(60, 5), task(90, 5)))
        merged, kept = rows("list", "waits", path, "--where", "dur>3ms")
        self.assertEqual((merged["start_us"], merged["dur_us"], kept["id"]), (5000, 55000, "wait@3"))
        self.assertEqual(rows("stat", path, "-r", merged["id"])[0]["wall_us"], 55000)
        self.assertNotIn("@", merged["id"])

    def test_on_a_cut_the_tasks_around_the_range_have_no_number(self):
        cut = self.folder / "cut.json"
        hotspan("cut", self.path, "-r", "90ms..190ms", "-o", cut)
        self.assertEqual(picked(rows("list", "tasks", cut), "id", "dur_us"), [("task@1", 80000)])
        self.assertEqual(rows("stat", cut, "-r", "task@1")[0]["wall_us"], 80000)
