"""Every file that a command meets is used, or passed over for a reason that cannot hide a run, or is a loss."""
import gzip
import json
import lzma

import recordings as make
from page import picked
from support import TestCase, event, hotspan, profile, result, rows

TRACE = json.dumps(make.plain(100)).encode()


class LossTest(TestCase):
    def losses(self, *words):
        done = hotspan(*words, "-f", "json", status=None, cwd=self.folder)
        found = [(w["code"], w["path"]) for w in json.loads(done.stdout)["warnings"] if w["level"] == "loss"]
        self.assertEqual(done.returncode, 3 if found else 0, done.stderr)
        return found


class Files(LossTest):
    def test_a_file_that_is_named_as_a_trace_must_start_as_one(self):
        self.write("r/good.json", TRACE)
        for name, content in (("page.json", "<html>502</html>"), ("zeros.json", b"\0" * 999), ("word.json", "null"),
                              ("lfs.json.gz", "version https://git-lfs.github.com/spec/v1\n"),
                              ("page.json.gz", gzip.compress(b"Not found")), ("x.pftrace", "denied"),
                              ("x.perfetto-trace", "denied"), ("packed.json.xz", lzma.compress(TRACE)),
                              ("late.json", b'{"status":"ok"}\n' + TRACE)):
            path = self.write(f"r/{name}", content)
            self.assertEqual(self.losses("top", "r"), [("file_failed", f"r/{name}")])
            path.unlink()

    def test_other_files_are_passed_over(self):
        for name, content in (("good.json", TRACE), ("package.json", {"name": "x"}), ("none.json", "[]\n"),
                              ("settings.json", "// mine\n{}"), ("other.json", "/* mine */ {}"), ("log.txt", "hello"),
                              ("lint.json", {"runs": [{"results": []}], "label": "x"})):
            self.write(f"r/{name}", content)
        self.assertEqual(picked(rows("stat", self.folder / "r", "--strict"), "busy_us"), [(100000,)])

    def test_no_trace_that_is_numbered_like_one_is_a_loss(self):
        self.write("r/run-9.json", TRACE), self.write("r/types-9.json", [{"id": 1}]), self.write("r/a/run-8.json", {})
        for name, content in ("run-10.json", {"error": 1}), ("run-2.json.gz", gzip.compress(b"[]")):
            path = self.write(f"r/{name}", content)
            self.assertEqual(self.losses("top", "r"), [("file_failed", f"r/{name}")])
            hotspan("save", "-o", "saved.json", "r", status=3, cwd=self.folder)
            self.assertEqual(self.losses("stat", "saved.json"), [("file_failed", f"r/{name}")])
            path.unlink()

    def test_jax_writes_one_trace_twice(self):
        self.write("r/perfetto_trace.json.gz", gzip.compress(TRACE))
        self.assertEqual(picked(rows("top", self.folder), "count"), [(1,)])
        self.write("r/host.trace.json.gz", gzip.compress(TRACE))
        self.assertEqual(picked(rows("top", self.folder), "count"), [(1,)])


class Folders(LossTest):
    def test_a_repeat_without_a_trace_is_a_loss(self):
        self.write("r/1/out/trace.json", TRACE), self.write("r/logs/err.txt", "x")
        self.assertEqual(self.losses("stat", "r"), [])
        (self.folder / "r/2/out").mkdir(parents=True), self.write("r/10/err.txt", "x"), self.write("r/10/out.txt", "x")
        self.assertEqual(sorted(self.losses("stat", "r")), [("file_failed", "r/10"), ("file_failed", "r/2")])
        self.assertEqual(self.losses("stat", "r/1"), [])

    def test_the_folders_of_a_build_are_no_repeats(self):
        for name in "lib1", "lib2", "CMakeFiles/t1.dir":
            self.write(f"b/{name}/a.json", make.clang(5, f"/{name}/a.c"))
        self.write("b/lib3/Makefile", "all:"), self.write("b/CMakeFiles/t2.dir/flags.make", "x")
        self.assertEqual(self.losses("stat", "b"), [])

    def test_a_night_without_a_trace_is_a_loss(self):
        self.write("h/night-1.json", TRACE), self.write("h/night-2.json", {"error": 1}), self.write("h/README", "x")
        self.assertEqual(self.losses("trend", "h"), [("file_failed", "h/night-2.json")])


class SecondTraces(LossTest):
    WHOLE = json.dumps({"traceEvents": make.plain(5)}).encode()
    LINES = json.dumps(event("a", 0, 5)).encode() + b"\n"
    PROFILE = json.dumps(profile(["f"] * 3)).encode()

    def test_each_way_to_join_two(self):
        forms = TRACE, self.WHOLE, self.PROFILE
        pairs = [(first, second) for first in forms for second in (*forms, self.LINES, b"done\n" + TRACE)]
        pairs += [(TRACE[:-1] + b",\n", second) for second in forms]
        pairs += [(self.LINES * 2, second) for second in forms[1:]]
        pairs += [(gzip.compress(TRACE), TRACE), (TRACE, gzip.compress(TRACE)), (gzip.compress(TRACE),) * 2]
        for first, second in pairs:
            self.write("t", first + second)
            for tuning in "", "block=7":
                found = result("stat", "t", status=3, cwd=self.folder, env={"HOTSPAN_TUNE": tuning})
                self.assertIn("second_trace", [w["code"] for w in found["warnings"]], (first, second))

    def test_other_trailing_text_is_a_warning(self):
        for trailing in b"\nDone in 3 s", b'{"exit":0}', b'r":9},' + TRACE[1:]:
            found = result("stat", self.write("t", self.WHOLE + trailing))
            self.assertEqual(picked(found["warnings"], "code", "offset"),
                             [("trailing_text", len(self.WHOLE) + trailing.startswith(b"\n"))])


class Runs(LossTest):
    def test_a_run_that_recorded_nothing_is_a_loss_and_no_measurement(self):
        self.write("budget.txt", "busy <= 1s"), self.write("r/1.json", TRACE)
        self.write("r/2.json", {"traceEvents": [event("thread_name", 0, ph="M", args={"name": "main"})]})
        hotspan("save", "-o", "saved.json", "r", status=3, cwd=self.folder)
        for words in (["stat", "r"], ["stat", "saved.json"], ["trend", "r"], ["diff", "r/1.json", "r"],
                      ["diff", "r/2.json", "r/1.json"], ["check", "budget.txt", "r"]):
            self.assertEqual(self.losses(*words)[:1], [("empty_run", "r/2.json")], words)
        self.assertEqual(picked(rows("check", "budget.txt", "r", status=3, cwd=self.folder), "value"), [(100000,)])
        self.assertEqual(self.losses("top", "r"), [])

    def test_a_build_may_lose_one_file_or_a_tenth(self):
        self.write("budget.txt", "busy <= base")
        for had, has, flags, is_loss in ((5, 4, [], False), (5, 3, [], True), (30, 27, [], False), (30, 26, [], True),
                                         (5, 4, ["--runs", "all"], True), (5, 1, ["--allow-fewer"], False)):
            base, new = f"base-{had}", f"new-{has}"
            for side, count in (base, had), (new, has):
                for number in range(count):
                    self.write(f"{side}/{number}.json", make.clang(5, f"/{number}.c"))
            self.assertEqual(self.losses("check", "budget.txt", new, "--base", base, *flags),
                             [("fewer_files", None)] * is_loss, (had, has, flags))

    def test_a_job_may_lose_no_rank(self):
        for side, count in ("base", 4), ("new", 3):
            for rank in range(count):
                self.write(f"{side}/{rank}.json", make.pytorch(5, rank))
        done = hotspan("check", self.write("b", "busy <= base"), "new", "--base", "base", status=3, cwd=self.folder)
        self.assertRegex(done.stderr, "3 in the median new run, against 4.*--allow-fewer")
        self.assertRegex(done.stdout, "^INCOMPLETE")
