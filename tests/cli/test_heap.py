"""Heap profiles: the same analyses in bytes, which never mix with times."""
import gzip
import json

from support import TestCase, by_name, event, hotspan, profile, result, rows

RECORDED_BY = {"command": "node app.js", "pid": "7", "threadId": "0", "includesFreed": True}


def node(name, size=0, *children, url="file:///app.js"):
    frame = {"functionName": name, "scriptId": "1", "url": url, "lineNumber": 4, "columnNumber": 2}
    return {"callFrame": frame, "selfSize": size, "id": 1, "children": list(children)}


def heap(*children, **members):
    samples = [{"size": 9, "nodeId": 1, "ordinal": 1}]
    return {"head": node("(root)", 0, *children, url=""), "samples": samples, **members}


def usual(copied=2000, **members):
    pack = node("pack", 30, url="file:///node_modules/zip/index.js")
    return heap(node("main", 1, node("copy", copied, pack), node("walk", 500, node("walk", 400, pack))), **members)


def sizes(found):
    return {row["name"]: (row["self_bytes"], row["total_bytes"]) for row in found}


def codes(found):
    return {warning["code"] for warning in found["warnings"]}


USUAL = {"main": (1, 2961), "copy": (2000, 2030), "walk": (900, 930), "pack": (60, 60)}


class Reading(TestCase):
    def test_a_node_weighs_its_self_size_however_the_file_is_saved(self):
        sorted_keys = json.dumps(usual(), sort_keys=True, indent=1)
        backward = json.dumps(dict(reversed(usual().items())))
        forms = (usual(), sorted_keys, backward, {"profile": usual()}, gzip.compress(sorted_keys.encode()),
                 sorted_keys.encode("utf-16"))
        for number, content in enumerate(forms):
            with self.subTest(number):
                found = result("top", "--strict", self.write("any.name", content))
                self.assertEqual(sizes(found["rows"]), USUAL)
                self.assertEqual((found["rows"][0]["line"], found["rows"][0]["column"]), (5, 3))
                self.assertEqual(found["inputs"][0]["allocated_bytes"], 2961)

    def test_the_root_and_frames_named_like_states_count_too(self):
        content = heap(node("(idle)", 5, url=""), node("(garbage collector)", 7, url=""), node("f", 1))
        content["head"]["selfSize"] = 100
        self.assertEqual(rows("stat", self.write("a.heapprofile", content))[0]["allocated_bytes"], 113)

    def test_a_tree_may_be_far_deeper_than_other_json(self):
        opening = json.dumps(node("f", 3))[:-2]
        closing = "," + json.dumps(node("leaf", 1)) + "]}"
        text = '{"head":' + opening * 50000 + json.dumps(node("leaf", 1)) + closing * 50000 + "}"
        self.assertEqual(sizes(rows("top", "--strict", self.write("deep.heapprofile", text))),
                         {"f": (150000, 200001), "leaf": (50001, 50001)})

    def test_sizes_are_exact_beyond_32_bits(self):
        path = self.write("a.heapprofile", heap(node("f", 2**40 + 1), node("g", 2**33)))
        self.assertEqual(rows("stat", path)[0]["allocated_bytes"], 2**40 + 2**33 + 1)

    def test_a_cut_file_is_a_loss_and_keeps_its_callers(self):
        text = json.dumps(usual())
        path = self.write("a.heapprofile", text[:text.index('"walk"') - 35])
        self.assertEqual(sizes(rows("top", path, status=3)),
                         {"main": (1, 2031), "copy": (2000, 2030), "pack": (30, 30)})

    def test_a_size_that_is_none_is_refused(self):
        for size in -1, "12", None, [1], 1e30:
            stderr = hotspan("top", self.write("a.heapprofile", heap(node("f", size))), status=2).stderr
            self.assertRegex(stderr, r"a\.heapprofile: byte \d+: selfSize")


class Commands(TestCase):
    def setUp(self):
        super().setUp()
        self.path = self.write("a.heapprofile", usual())

    def test_selectors_and_row_flags_go_by_bytes(self):
        self.assertEqual(sizes(rows("top", "--by", "package", self.path))["zip"], (60, 60))
        self.assertEqual(sizes(rows("top", "--hide", "pack", self.path))["walk"], (930, 930))
        self.assertEqual(rows("stat", "--focus", "walk", self.path)[0]["allocated_bytes"], 930)
        self.assertEqual(list(sizes(rows("top", "--min", "0.9kB", self.path))), ["copy", "walk"])
        for column in "total", "total_bytes":
            self.assertEqual(rows("top", "--sort", column, self.path)[0]["name"], "main")
        self.assertEqual(rows("tree", "--callers", self.path)[0]["total_bytes"], 2000)

    def test_stat_has_no_times(self):
        row, = rows("stat", "-m", "total(walk)", "-m", "count(walk)", self.path)
        self.assertEqual({name: value for name, value in row.items() if value is not None},
                         {"path": str(self.path), "deepest_stack": 4, "allocated_bytes": 2961,
                          "total(walk)_bytes": 930})
        self.assertEqual(rows("sql", "SELECT allocated_bytes, busy_us FROM stat", self.path),
                         [{"allocated_bytes": 2961, "busy_us": None}])

    def test_what_needs_times_is_refused(self):
        cpu = self.write("a.cpuprofile", profile(["a"]))
        for words in (["top", "-r", "1ms..2ms"], ["list", "threads"], ["cut", "-o", "-"], ["top", "--by", "line"],
                      ["top", "--by", "event"], ["top", "--min", "1ms"], ["export", "-f", "cpuprofile"],
                      ["export", "-o", self.folder / "a.db"], ["sql", "SELECT * FROM samples"], ["annotate"],
                      ["top", cpu], ["diff", cpu], ["stat", cpu], ["save", "-o", "-", cpu]):
            with self.subTest(words):
                self.assertEqual(hotspan(*words, self.path, status=2).stdout, "")
        hotspan("top", "--min", "1MB", cpu, status=2)

    def test_exports_are_in_bytes(self):
        lines = hotspan("export", "-f", "folded", self.path).stdout.splitlines()
        self.assertEqual(sorted(int(line.split()[-1]) for line in lines), [1, 30, 30, 400, 500, 2000])
        hotspan("export", "-o", self.folder / "a.pprof", self.path)
        packed = gzip.decompress((self.folder / "a.pprof").read_bytes())
        self.assertEqual((b"bytes" in packed, b"nanoseconds" in packed), (True, False))

    def test_the_report_cautions_unless_record_kept_freed_objects(self):
        self.assertRegex(hotspan(self.path).stdout, r"(?s)2\.96 kB allocated, 68% of it in copy.*still alive")
        for freed in True, False:
            path = self.write("b.heapprofile", usual(metadata={**RECORDED_BY, "includesFreed": freed}))
            self.assertEqual("still alive" in hotspan(path).stdout, not freed)

    def test_much_gc_leads_to_a_heap_profile(self):
        for collections in 1, 2:
            path = self.write("a.cpuprofile", profile(["a"] * 12 + ["(garbage collector)"] * collections + ["a"]))
            self.assertEqual("record --heap" in hotspan(path).stdout, collections == 2)

    def test_an_index_and_a_summary_answer_alike(self):
        expected = [rows(*words, self.path) for words in (["top"], ["stat", "-m", "self(walk)"])]
        hotspan("save", "-o", self.folder / "saved.json", self.path)
        hotspan("index", self.path)
        for path in self.path, self.folder / "saved.json":
            self.assertEqual([rows(*words, path) for words in (["top"], ["stat", "-m", "self(walk)"])], expected)
        hotspan("top", self.folder / "saved.json", self.write("a.cpuprofile", profile(["a"])), status=2)


class Folders(TestCase):
    def test_heap_profiles_are_read_only_alone_or_with_the_flag(self):
        for name in "0.heapprofile", "named-otherwise.json":
            self.write(f"both/{name}", usual())
            self.write(f"alone/{name}", usual())
        self.write("both/a.cpuprofile", profile(["a"]))
        self.write("both/z.json", [event("x", 1, 5)])
        self.write("alone/package.json", {"name": "app"})
        both, alone = self.folder / "both", self.folder / "alone"
        for jobs in "-j1", "-j4":
            self.assertEqual([row["allocated_bytes"] for row in rows("stat", jobs, both)], [None, None])
            for words in ["--heap", both], [alone]:
                self.assertEqual([row["allocated_bytes"] for row in rows("stat", jobs, *words)], [2961, 2961])
        self.assertIn("cannot be mixed", hotspan("top", both, alone, status=2).stderr)

    def test_a_lost_profile_is_not_replaced_by_a_heap_profile(self):
        self.write("run/a.heapprofile", usual())
        self.write("run/a.cpuprofile", "<html>")
        hotspan("top", self.folder / "run", status=2)

    def test_a_file_of_that_name_which_is_none_is_a_loss(self):
        self.write("runs/first.heapprofile", usual())
        self.write("runs/second.heapprofile", "<html>")
        self.assertIn("file_failed", codes(result("top", self.folder / "runs", status=3)))

    def test_the_threads_of_a_process_are_one_run(self):
        for name in "100000.7.0.002", "100000.7.1.004", "100500.7.0.002", "100900.8.0.001":
            self.write(f"runs/Heap.20260101.{name}.heapprofile", usual())
        self.assertEqual([row["allocated_bytes"] for row in rows("stat", "--runs", "auto", self.folder / "runs")],
                         [5922, 2961, 2961])


class Gate(TestCase):
    def side(self, name, copied, **members):
        for number, size in enumerate(copied):
            self.write(f"{name}/{number}.heapprofile", usual(size, **members))
        return self.folder / name

    def check(self, budget, *words, status=0):
        return result("check", self.write("budget.txt", budget), *words, status=status)

    def test_limits_are_sizes(self):
        found = self.check("allocated <= 2961B\nallocated <= 2.96kB\ntotal(walk) <= 1KiB\nself(copy) <= 0",
                           self.side("new", [2000]), status=1)["rows"]
        self.assertEqual([(row["value"], row["limit"], row["verdict"]) for row in found],
                         [(2961, 2961, "pass"), (2961, 2960, "fail"), (930, 1024, "pass"), (2000, 0, "fail")])

    def test_growth_is_tested_for_noise_and_has_suspects(self):
        base = self.side("base", [1000, 2000, 3000, 4000, 5000])
        noisy, grown = self.side("noisy", [900, 1900, 4000, 4100, 4900]), self.side("grown", range(9000, 9005))
        self.assertEqual(self.check("self(copy) <= base +10%", noisy, "--base", base)["rows"][0]["verdict"], "unsure")
        found = self.check("allocated <= base +1kB", grown, "--base", base, status=1)
        suspect, = by_name(found["sections"])["suspects"]["rows"]
        self.assertEqual((suspect["name"], suspect["value_bytes"], suspect["base_bytes"]), ("copy", 9002, 3000))
        text = hotspan("check", self.folder / "budget.txt", grown, "--base", base, status=1).stdout
        self.assertRegex(text, r"copy app\.js:5 +9\.00 kB, was 3\.00 kB")
        change, = rows("diff", "--name", "copy", base, grown)
        self.assertEqual((change["delta_self_bytes"], change["noise"]), (6002, False))

    def test_no_rule_passes_in_the_wrong_unit(self):
        heaps, times = self.side("heaps", [1]), self.write("a.cpuprofile", profile(["copy"]))
        for rule, runs in (("self(copy) <= 5s", heaps), ("busy <= 5s", heaps), ("count(copy) <= 9", heaps),
                           ("p95(copy) <= 5s", heaps), ("long_tasks <= 1", heaps), ("allocated <= 5s", heaps),
                           ("allocated <= 5000", heaps), ("[1ms..2ms]\nallocated <= 1GB", heaps),
                           ("allocated <= 1GB", times), ("self(copy) <= 1GB", times), ("busy <= 1GB", times),
                           ("self(copy) <= base +1ms +1MB", heaps), ("[--where name=x]\nallocated <= 0", heaps)):
            with self.subTest(rule):
                hotspan("check", self.write("budget.txt", rule), runs, status=2)

    def test_what_is_alive_does_not_compare_with_all_that_was_allocated(self):
        base, new = self.side("base", [9000] * 4, metadata=RECORDED_BY), self.side("new", [10] * 4)
        self.assertIn("unlike_heaps", codes(self.check("allocated <= base", new, "--base", base, status=3)))
        for sides in (base, new), (new, base):
            self.assertIn("may_lack_freed", codes(result("diff", *sides)))
            self.assertIn("may_lack_freed", codes(result("trend", *sides)))
        self.assertNotIn("may_lack_freed", codes(result("diff", new, new)))

    def test_a_fixed_limit_says_that_it_may_hold_only_what_is_alive(self):
        found = self.check("allocated <= 1MB", self.side("new", [10]), status=0)
        self.assertIn("may_lack_freed", codes(found))
        self.assertIn("still alive", found["rows"][0]["caution"])
        found = self.check("allocated <= 1MB", self.side("all", [10], metadata=RECORDED_BY), status=0)
        self.assertEqual((found["warnings"], found["rows"][0]["caution"]), ([], None))

    def test_the_processes_of_one_recording_are_one_run(self):
        for pid, size in (1, 9000), (2, 10), (3, 10):
            [made] = self.side(f"made{pid}", [size], metadata={**RECORDED_BY, "runId": "x"}).iterdir()
            self.write(f"run/Heap.20270102.120000.{pid}.0.001.heapprofile", made.read_text())
        self.assertEqual(self.check("allocated <= 5kB", self.folder / "run", status=1)["rows"][0]["runs"], 1)

    def test_a_trend_follows_allocated(self):
        found = result("trend", self.side("nights", [2000] * 5 + [8000] * 5))
        self.assertEqual([(row["metric"], row["value"]) for row in found["rows"][4:6]],
                         [("allocated", 2961), ("allocated", 8961)])
        cause = by_name(found["sections"])["causes"]["rows"][0]
        self.assertEqual((cause["name"], cause["before_bytes"], cause["after_bytes"]), ("copy", 2000, 8000))
