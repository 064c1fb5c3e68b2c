"""--runs: which files make one run, and how they add up."""
import json
import shlex
import statistics
import subprocess

from page import picked, span, task
from support import TestCase, by_name, event, hotspan, profile, result, rows


class RunsTest(TestCase):
    def process(self, folder, pid, *threads, second=0):
        """The profiles of a Node process. Each thread is a list of stacks, of a millisecond each."""
        return [self.write(f"{folder}/CPU.20260101.1200{second:02}.{pid}.{thread}.{thread + 1:03}.cpuprofile",
                           profile(stacks)) for thread, stacks in enumerate(threads)]

    def benchmark(self, folder, work):
        """Five processes, in each of which one of two workers takes `work` and a little more."""
        return [path for run in range(5) for path in
                self.process(folder, 70 + run, ["main"] * 50, ["work"] * (work + run), ["rest"] * 5, second=run)]

    def unit(self, path, ms, source=None):
        """What clang writes for one source file."""
        detail = [event("OptModule", 0, 1, args={"detail": source})] if source else []
        return self.write(path, {"traceEvents": [event("ExecuteCompiler", 0, 1000 * ms), *detail,
                                                 event("Total ExecuteCompiler", 0, 1000 * ms, tid=2)]})

    def build(self, folder, *times):
        for number, ms in enumerate(times):
            self.unit(f"{folder}/{number}.json", ms, f"/src/{number}.c")
        return self.folder / folder

    def stat(self, *words, fields=("busy_us",)):
        return picked(rows("stat", *words, cwd=self.folder), *fields)

    def check(self, budget, *words):
        return ["check", self.write("budget.txt", budget), *words]


class Grouping(RunsTest):
    def test_threads_of_a_process_run_together_and_processes_in_turn(self):
        self.process("a", 7, ["f"] * 10, ["f"] * 30)
        self.process("a", 8, ["f"] * 5)
        self.process("b", 7, ["f"] * 2, ["f"] * 3)
        for grouping, expected in (("file", [(10, 10), (30, 30), (5, 5), (2, 2), (3, 3)]),
                                   ("auto", [(30, 40), (5, 5), (3, 5)]), ("folder", [(35, 45), (3, 5)]),
                                   ("all", [(38, 50)])):
            self.assertEqual(self.stat("a", "b", "--runs", grouping, fields=("wall_us", "busy_us")),
                             [(1000 * wall, 1000 * busy) for wall, busy in expected], grouping)
        self.assertEqual(len(self.stat("a", "b")), 5)

    def test_a_pid_that_comes_again_is_another_process(self):
        for run in range(3):
            self.process("a", 1, ["f"] * 9, ["f"] * (run + 2), second=run)
        self.assertEqual(self.stat("a", "--runs", "auto"), [(11000,), (12000,), (13000,)])

    def test_the_files_of_a_run_need_not_be_named_together(self):
        files = self.benchmark("a", 10)
        listed = self.write("list", "\n".join(map(str, files[2::3] + files[::3] + files[1::3])))
        for tuning in "", "table=512,sort=16,ways=2":
            found = rows("stat", "--runs", "auto", "--files-from", listed, env={"HOTSPAN_TUNE": tuning})
            self.assertEqual(picked(found, "path", "wall_us", "busy_us"),
                             [(str(files[3 * run]), 50000, 65000 + 1000 * run) for run in range(5)])

    def test_a_folder_is_one_however_it_is_spelt(self):
        for name in "r/a/1", "r/a/2", "r/ab/1":
            self.write(name, profile(["f"] * 2))
        words = ["r/a/1", "r/ab/1", "./r//a/2", "--runs"]
        self.assertEqual(self.stat(*words, "folder", fields=("path", "busy_us")), [("r/a", 4000), ("r/ab", 2000)])
        self.assertEqual(self.stat(*words, "all", fields=("path", "busy_us")), [("r", 6000)])

    def test_clang_traces_are_a_build_unless_they_are_of_one_source(self):
        self.build("build", 1, 2, 4)
        for number in range(3):
            self.unit(f"repeats/{number}.json", 5, "/src/main.c")
            self.unit(f"unnamed/{number}.json", 3)
        self.assertEqual([self.stat(folder, "--runs", "auto") for folder in ("build", "repeats", "unnamed")],
                         [[(7000,)], [(5000,)] * 3, [(9000,)]])

    def test_maxima_take_the_largest_and_medians_all_occurrences(self):
        lengths = [[1, 2, 3, 4, 5, 6], [90], [7, 8]]
        for number, own in enumerate(lengths):
            self.write(f"r/{number}.json", [task(0, 900 + number), *(half for at, ms in enumerate(own)
                                                                     for half in span("step", 100 * at + 1, ms))])
        hotspan("save", "-o", "saved.json", "-r", "step", "r", cwd=self.folder)
        for source in "r", "saved.json":
            self.assertEqual(self.stat(source, "-r", "step", "--runs", "all", fields=(
                "occurrences", "median_occurrence_us", "longest_occurrence_us", "longest_task_us", "long_tasks")),
                [(9, 1000 * statistics.median(sum(lengths, [])), 90000, 902000, 3)])


class Judging(RunsTest):
    def test_a_slower_worker_fails(self):
        self.benchmark("base", 10), self.benchmark("new", 40)
        words = self.check("self(^work$) <= base +10%\nself(^work$) <= 1ms", "new", "--base", "base")
        found = result(*words, status=1, cwd=self.folder)
        self.assertEqual(picked(found["rows"], "value", "base", "runs", "tested"),
                         [(42000, 12000, 5, True), (42000, None, 5, None)])
        sections = by_name(found["sections"])
        self.assertEqual(picked(sections["suspects"]["rows"], "name", "value_us"), [("work", 42000)] * 2)
        self.assertEqual(picked(sections["runs"]["rows"], "side", "grouping", "unit", "runs", "files"),
                         [("base", "auto", "process", 5, 15), ("new", "auto", "process", 5, 15)])
        against_base, alone = (rows(*shlex.split(row["evidence"])[1:], cwd=self.folder) for row in found["rows"])
        self.assertEqual((against_base[0]["delta_self_us"], alone[0]["self_us"]), (30000, 42000))

    def test_the_evidence_names_a_process_of_many_threads(self):
        self.process("my runs", 7, *[["work"] * 2] * 12)
        self.process("my runs", 77, ["work"] * 23)
        self.process("my runs", 8, ["work"] * 25)
        row, = rows(*self.check("busy <= 1ms", "my runs"), status=1, cwd=self.folder)
        words = subprocess.check_output(["sh", "-c", "printf '%s\\n' " + row["evidence"]], cwd=self.folder, text=True)
        self.assertEqual(picked(rows(*words.splitlines()[1:], cwd=self.folder), "self_us"), [(24000,)])

    def test_every_format_says_how_files_were_grouped(self):
        self.benchmark("a", 10)
        for words, formats in ((["stat", "--runs", "auto", "a"], ["text", "md"]),
                               (["diff", "a", "a"], ["text", "md", "html"]),
                               (self.check("busy <= 1s", "a"), ["text", "md"])):
            for name in formats:
                self.assertIn("5 Node processes in 15 files", hotspan(*words, "-f", name, cwd=self.folder).stdout)

    def test_a_worker_without_samples_adds_nothing(self):
        for side, ms in ("base", 3), ("new", 5):
            files = self.process(side, 7, ["f"], ["f"] * ms, ["f"])
            for empty in files[0], files[2]:
                self.write(empty, {**profile(["f"]), "samples": [], "timeDeltas": []})
        self.assertEqual(picked(rows("diff", "base", "new", cwd=self.folder), "name", "delta_self_us"), [("f", 2000)])
        hotspan("diff", "base", "new", "-f", "html", cwd=self.folder)

    def test_one_build_is_judged_without_the_test(self):
        words = self.check("busy <= base +10%", self.build("new", 10, 10, 99), "--base", self.build("base", 10, 10, 10))
        self.assertEqual(picked(rows(*words, status=1), "value", "base", "p_value", "tested"),
                         [(119000, 30000, None, False)])
        for name in "text", "md", "junit":
            self.assertIn("no significance test", hotspan(*words, "-f", name, status=1).stdout)

    def test_one_process_is_judged_only_under_runs_all(self):
        self.process("base", 7, ["f"] * 2, ["f"] * 2), self.process("new", 7, ["f"] * 2, ["f"] * 3)
        words = self.check("busy <= base", "new", "--base", "base")
        self.assertIn("at least 4 runs", hotspan(*words, status=2, cwd=self.folder).stderr)
        hotspan(*words, "--runs", "all", status=1, cwd=self.folder)

    def test_runs_that_may_not_be_repeats_give_a_warning(self):
        for largest, expected in (50, []), (51, [("uneven_runs", "r/2")]):
            for number, ms in enumerate([9, 10, largest]):
                self.write(f"r/{number}", profile(["f"] * ms))
            words = self.check("busy <= 1s", "r")
            self.assertEqual(picked(result(*words, cwd=self.folder)["warnings"], "code", "path"), expected)
        self.assertIn("may not be repeats", hotspan(*words, "-f", "md", cwd=self.folder).stdout)

    def test_a_build_in_several_folders_is_one_run(self):
        self.build("build/a", 5, 5), self.build("build/b", 3, 3, 3)
        self.assertEqual(picked(rows(*self.check("busy <= 1s", self.folder / "build", "--strict")), "value", "runs"),
                         [(19000, 1)])


class Summaries(RunsTest):
    def setUp(self):
        super().setUp()
        for run in range(4):
            for part in range(2):
                self.write(f"r/{run}/{part}.cpuprofile", profile(["f"] * 10))

    def save(self, name, *words):
        hotspan("save", "-o", name, *words, cwd=self.folder)
        return name

    def value(self, *words):
        return picked(rows(*self.check("busy <= 1s", *words), cwd=self.folder), "value", "runs")

    def test_a_summary_is_grouped_when_it_is_read(self):
        self.assertEqual(self.value(self.save("plain", "r"), "--runs", "folder"), [(20000, 4)])
        self.benchmark("node", 10)
        self.assertEqual(self.value(self.save("of-node", "node")), [(67000, 5)])

    def test_the_flag_of_save_is_the_default(self):
        saved = self.save("saved", "--runs", "folder", "r")
        self.assertEqual(self.value(saved), [(20000, 4)])
        self.assertEqual(self.value(self.save("again", saved)), [(20000, 4)])
        self.assertEqual(self.value(saved, "--runs", "all"), [(80000, 1)])
        self.assertEqual(self.value(self.save("cleared", saved, "--runs", "auto")), [(10000, 8)])

    def test_sides_are_never_grouped_in_different_ways(self):
        saved = self.save("saved", "--runs", "folder", "r")
        for words in self.check("busy <= base", "r", "--base", saved), ["diff", saved, "r"]:
            self.assertIn("as with --runs folder", hotspan(*words, status=2, cwd=self.folder).stderr)
            hotspan(*words, "--runs", "folder", cwd=self.folder)

    def test_an_unknown_grouping_is_refused(self):
        summary = json.loads((self.folder / self.save("saved", "r")).read_text())
        self.assertRegex(hotspan("stat", self.write("bad", {**summary, "grouping": 7}), status=2).stderr,
                         "bad.*damaged.*grouping")
