"""--runs auto: which files are parts of one run, and which are repeats. A summary must group as its files do."""
import json

import recordings as make
from page import picked
from support import TestCase, hotspan, result, rows


class GroupingTest(TestCase):
    def runs(self, files, field="busy_us"):
        """The milliseconds of each run, in order of size."""
        self.count = getattr(self, "count", 0) + 1
        for name, content in files.items():
            self.write(f"{self.count}/{name}", content)
        side, saved = self.folder / str(self.count), self.folder / "saved.json"
        hotspan("save", "-o", saved, side)
        direct, from_summary = ([row[field] / 1000 for row in rows("stat", "--runs", "auto", path)]
                                for path in (side, saved))
        self.assertEqual(sorted(direct), sorted(from_summary))
        return sorted(direct)


class Parts(GroupingTest):
    def test_parts_are_one_run_wherever_they_lie(self):
        for part in make.clang, make.tsc, make.pytorch:
            names = {make.pytorch: range(3)}.get(part, "abc")
            files = {f"{place}.json": part(ms, name)
                     for place, ms, name in zip(("1/x", "2/x", "3/y/z"), (1, 2, 4), names)}
            self.assertEqual(self.runs({**files, "link.json": make.plain(8)}), [15])

    def test_parts_that_recur_in_a_folder_are_dealt_out_in_natural_order(self):
        self.assertEqual(self.runs({f"r{rank}.{n}.json": make.pytorch(n * (rank + 1), rank)
                                    for rank in range(2) for n in (9, 10, 11)}), [27, 30, 33])

    def test_ranks_run_side_by_side_and_sources_in_turn(self):
        self.assertEqual(self.runs({f"{n}.json": make.pytorch(n, n) for n in (3, 5)}, "wall_us"), [5])
        self.assertEqual(self.runs({f"{n}.json": make.clang(n, f"{n}.c") for n in (3, 5)}, "wall_us"), [8])


class Repeats(GroupingTest):
    def builds(self, folders, sources=lambda folder: "ab"):
        return {f"{folder}/{name}.json": make.clang(1, name) for folder in folders for name in sources(folder)}

    def test_numbered_folders_whose_parts_recur(self):
        self.assertEqual(self.runs(self.builds(["r9", "r10"])), [2, 2])
        self.assertEqual(self.runs(self.builds(["r9", "r10"], lambda folder: ["a", "b", folder])), [3, 3])
        self.assertEqual(self.runs(self.builds(["r9", "r10"], lambda folder: ["a", folder])), [4])
        self.assertEqual(self.runs(self.builds(["t1.dir", "t2.dir"])), [4])

    def test_other_folders_must_be_four(self):
        self.assertEqual(self.runs(self.builds("wxyz")), [2] * 4)
        self.assertEqual(self.runs(self.builds("xyz")), [6])

    def test_inside_a_repeat(self):
        self.assertEqual(self.runs({f"{r}/{name}.json": make.plain(r) for r in (1, 2) for name in "ab"}), [2, 4])
        self.assertEqual(self.runs({f"{r}/load{n}.json": make.plain(r) for r in (1, 2) for n in (1, 2)}), [1, 1, 2, 2])
        self.assertEqual(self.runs({f"{r}/{make.node_name(pid)}": make.node(10 * r, 100 * pid)
                                    for r in (1, 2) for pid in (7, 8)}), [20, 40])

    def test_series_of_names_are_matched_in_order(self):
        for joint in "-", "/":
            self.assertEqual(self.runs({f"{name}{joint}{n}.json": make.plain(n) for name in "wxyz" for n in (9, 10)}),
                             [36, 40])

    def test_series_that_do_not_match_give_a_warning(self):
        for name in "a1", "a2", "a3", "b1", "b2":
            self.write(f"{name}.json", make.plain(1))
        self.assertEqual(picked(result("stat", "--runs", "auto", self.folder)["warnings"], "code"), [("uneven_runs",)])


class Node(GroupingTest):
    def family(self, forks, child_start=20):
        return {make.node_name(7): make.node(10, 10, idle=90, forks=forks),
                make.node_name(8): make.node(30, child_start, idle=30, forks=True),
                make.node_name(9): make.node(5, child_start + 1)}

    def test_a_process_joins_the_one_that_started_it(self):
        self.assertEqual(self.runs(self.family(True)), [45])
        self.assertEqual(self.runs(self.family(True), "wall_us"), [100])

    def test_one_that_only_ran_meanwhile_does_not(self):
        self.assertEqual(self.runs(self.family(False)), [10, 35])
        self.assertEqual(self.runs(self.family(True, child_start=5)), [10, 35])


class Summaries(TestCase):
    def setUp(self):
        super().setUp()
        for rank in range(4):
            self.write(f"job/{rank}.json", make.pytorch(rank + 1, rank))
        self.run_here("save", "-o", "saved.json", "job")

    def run_here(self, *words, **options):
        return hotspan(*words, cwd=self.folder, **options)

    def test_a_recording_counts_once(self):
        for inputs in ["saved.json", self.folder / "job"], ["job", "saved.json"], ["saved.json"] * 2:
            found = result("stat", "--runs", "auto", *inputs, cwd=self.folder)
            self.assertEqual(picked(found["rows"], "busy_us"), [(10000,)])
            self.assertEqual(picked(found["warnings"], "level", "code"),
                             [("warning", "named_twice")] * (inputs[0] == inputs[1]) + [("note", "counted_once")] * 4)

    def test_one_that_lacks_the_parts_of_the_other_side_is_refused(self):
        older = json.loads((self.folder / "saved.json").read_text())
        for run in older["runs"]:
            del run["identity"]
        self.write("older.json", {**older, "hotspan_summary": 2})
        self.write("budget.txt", "busy <= base")
        for words in ["diff", "older.json", "job"], ["check", "budget.txt", "older.json", "--base", "job"]:
            self.assertRegex(self.run_here(*words, status=2).stderr, "older.json.*--runs.*save it again")
            self.run_here(*words, "--runs", "all")

    def test_keys_may_come_in_any_order(self):
        saved = json.loads((self.folder / "saved.json").read_text())
        self.write("turned.json", dict(reversed(saved.items())))
        self.assertEqual(*(rows("stat", name, cwd=self.folder) for name in ("turned.json", "saved.json")))

    def test_selectors_are_read_in_the_quotes_of_any_system(self):
        hidden = "^aten::mm$|it's \"x\" $y`"
        self.run_here("save", "-o", "saved.json", "--hide", hidden, "job")
        saved = json.loads((self.folder / "saved.json").read_text())
        self.assertEqual(saved["selectors"], "--hide '^aten::mm$|it'\\''s \"x\" $y`'")
        self.write("windows.json", {**saved, "selectors": '--hide "^aten::mm$|it\'s ""x"" `$y``"'})
        self.run_here("diff", "windows.json", "job", "--hide", hidden)
        self.run_here("diff", "windows.json", "job", "--hide", "other", status=2)
