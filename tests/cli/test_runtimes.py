"""The reports on Bazel, PyTorch and async spans, and the lists behind them."""
import gzip
import json
import re
import shlex

from support import RECORDED, TestCase, by_name, event, hotspan, rows

BAZEL = RECORDED / "bazel-profile.json.gz"
TURBO = RECORDED / "turbo-profile.json.gz"
RANKS = RECORDED / "pytorch"


def events_of(path):
    return json.loads(gzip.decompress(path.read_bytes()))["traceEvents"]


def union(slices):
    length, until = 0, float("-inf")
    for start, end in sorted((e["ts"], e["ts"] + e["dur"]) for e in slices):
        length += max(0, end - max(start, until))
        until = max(until, end)
    return length


def report(*args):
    """With wrapped lines joined."""
    return " ".join(hotspan(*args).stdout.split())


def thread_name(name, tid):
    return event("thread_name", 0, ph="M", tid=tid, args={"name": name})


def spans(*all_spans):
    return [event(name, ts, ph=phase, cat="task", id=i)
            for i, (name, start, end) in enumerate(all_spans) for phase, ts in (("b", start), ("e", end))]


class Bazel(TestCase):
    def build(self):
        def action(name, mnemonic, ts, dur, tid):
            return event(name, ts, dur, tid=tid, cat="action processing", args={"mnemonic": mnemonic})

        return self.write("build.json", [
            thread_name("Critical Path", 0),
            event("Launch Blaze", -1000, 1000, cat="build phase marker"),
            *(event(name, ts, ph="i", cat="build phase marker")
              for name, ts in (("Initialize command", 0), ("Build artifacts", 2000), ("Complete build", 8000))),
            event("Finishing", 9000, ph="i", cat="general information"),
            action("Compiling a.cc", "CppCompile", 2000, 4000, 2),
            action("Compiling b.cc", "CppCompile", 2000, 3000, 3),
            action("Linking app", "CppLink", 6000, 2000, 2),
            event("queue", 2000, 1500, tid=2, cat="Remote execution queuing time"),
            event("Linking app", 6000, 250, tid=2, cat="action resource lock"),
            event("minor GC", 1000, 100, tid=4, cat="gc notification"),
            event("major GC", 3000, 700, tid=4, cat="gc notification"),
            event("action 'Compiling a.cc'", 2000, 4000, tid=0, cat="critical path component"),
            event("action 'Linking app'", 6000, 2000, tid=0, cat="critical path component"),
            event("action count", 2000, ph="C", args={"action": "2"}),
            event("CPU usage (Bazel)", 2000, ph="C", args={"cpu": "1.5"}),
            event("Memory usage (Bazel)", 2000, ph="C", args={"memory": "640"})])

    def test_a_phase_lasts_until_the_next(self):
        path = self.build()
        found = rows("list", "phases", path)
        self.assertEqual([(row["name"], row["start_us"], row["dur_us"]) for row in found],
                         [("Launch Blaze", 0, 1000), ("Initialize command", 1000, 2000),
                          ("Build artifacts", 3000, 6000), ("Complete build", 9000, 1000)])
        for row in found:
            self.assertEqual(rows("stat", "-r", row["id"], path)[0]["wall_us"], row["dur_us"])
            self.assertEqual(rows("list", "phases", "-r", row["id"], path), [row])

    def test_a_cut_keeps_the_phase_around_its_range(self):
        hotspan("cut", "-r", "4ms..5ms", self.build(), "-o", self.folder / "cut.json")
        row, = rows("list", "phases", "-r", "4ms..5ms", self.folder / "cut.json")
        self.assertEqual((row["name"], row["dur_us"]), ("Build artifacts", 6000))

    def test_report(self):
        text = report(self.build())
        for part in ("2 actions and takes 6.00 ms, 60% of 10.0 ms", "9.00 ms of work in 6.00 ms: 1.5 at once",
                     "at most 2", "1.50 ms in 1 wait for an executor", "250 us in 1 wait for local resources",
                     "800 us in 2 collections, 700 us of it in major ones", "1.5 CPU cores and 640 MB", "CppLink"):
            self.assertIn(part, text)

    def test_a_build_with_nothing_to_do(self):
        path = self.write("idle.json", [thread_name("Critical Path", 0), event("run", 0, 500)])
        self.assertIn("no action on a critical path", report(path))

    def test_recording(self):
        path = sum(e["dur"] for e in events_of(BAZEL) if e.get("cat") == "critical path component")
        self.assertIn(f"4 actions and takes {path / 1e6:.2f} s", report(BAZEL))


class PyTorch(TestCase):
    def rank(self, name, compute, kernel="kernel", copy="gpu_memcpy", operator="cpu_op"):
        return self.write(name, [
            event("PyTorch Profiler (0)", 0, 20000, cat="Trace", pid="Spans", tid="PyTorch Profiler"),
            event("ProfilerStep#1", 0, 9000, cat="user_annotation"),
            event("ProfilerStep#2", 9000, 11000, cat="user_annotation"),
            event("ProfilerStep#1", 1000, 8000, cat="gpu_user_annotation", pid=0, tid=7),
            event("aten::mm", 100, 500, cat=operator),
            event("gemm<float, 4>", 1000, compute, cat=kernel, pid=0, tid=7),
            event("ncclDevKernel_AllReduce", 3000, 4000, cat=kernel, pid=0, tid=8),
            event("Memcpy DtoH", 10000, 1000, cat=copy, pid=0, tid=7)])

    def test_old_and_new_categories(self):
        for path in self.rank("new.json", 3000), self.rank("old.json", 3000, "Kernel", "Memcpy", "Operator"):
            self.assertEqual(rows("list", "ranks", path), [{
                "path": str(path), "steps": 2, "step_us": 10000, "gpu_busy_us": 7000, "gpu_idle_us": 3000,
                "compute_us": 3000, "communication_us": 4000, "overlap_us": 1000, "rank": None}])
            text = report(path)
            for part in "idle for 3.00 ms (30%)", "hides 25% of it", "gemm<$>", "Memcpy DtoH", "aten::mm":
                self.assertIn(part, text)

    def test_a_range_clips_the_work(self):
        row, = rows("list", "ranks", "-r", "3500us..5ms", self.rank("a.json", 3000))
        self.assertEqual((row["compute_us"], row["communication_us"], row["overlap_us"]), (500, 1500, 500))

    def test_the_slowest_rank_computes_longest(self):
        paths = [self.rank(f"rank-{i}.json", compute) for i, compute in enumerate((3000, 5000, 2500))]
        self.assertIn(f"{paths[1]} computes for 5.00 ms, and the fastest rank for 2.50 ms", report(*paths))

    def test_recordings_without_a_gpu(self):
        found = by_name(rows("list", "ranks", RANKS), "path")
        for path in RANKS.iterdir():
            events, row = events_of(path), found[str(path)]
            self.assertEqual((row["steps"], row["gpu_busy_us"]), (5, None))
            self.assertAlmostEqual(row["compute_us"], union(e for e in events if e.get("cat") == "cpu_op"), delta=1)
            self.assertAlmostEqual(row["communication_us"],
                                   union(e for e in events if e["name"].startswith("gloo:")), delta=1)
        self.assertIn("rank-1.json.gz computes for", report(RANKS))


class Spans(TestCase):
    def test_equal_rows_of_concurrency_are_in_order_of_name(self):
        path = self.write("t.json", [event(name, time, ph=phase, cat="c", id=name)
                                     for name in "qwertyu" for phase, time in (("b", 1), ("e", 5))])
        self.assertEqual([row["name"] for row in rows("list", "concurrency", path)], ["(all)", *sorted("qwertyu")])

    def test_concurrency(self):
        path = self.write("spans.json", spans(("build", 1000, 5000), ("build", 2000, 3000), ("build", 3000, 4000),
                                              ("test", 3500, 7000), ("test", 9000, 9000)))
        found = {name: (row["count"], row["total_us"], row["active_us"], row["max_open"])
                 for name, row in by_name(rows("list", "concurrency", path)).items()}
        self.assertEqual(found, {"(all)": (5, 9500, 6000, 3), "build": (3, 6000, 4000, 2), "test": (2, 3500, 3500, 1)})
        self.assertEqual(by_name(rows("list", "concurrency", "-r", "1ms..2ms", path))["build"]["mean_open"], 2)
        text = report(path)
        self.assertIn("1.6 open on average and at most 3", text)
        self.assertIn("build, 4.00 ms", text)

    def test_many_names_in_little_memory(self):
        path = self.write("many.json", spans(*((f"job {i}", 1 + i, 11 + i) for i in range(30000))))
        row, = rows("list", "concurrency", "-n", "1", "--mem", "16M", path)
        self.assertEqual((row["count"], row["active_us"], row["max_open"]), (30000, 30009, 10))

    def test_turbo_ran_three_tasks_at_once(self):
        row = by_name(rows("list", "concurrency", TURBO))["execute_task"]
        self.assertEqual((row["count"], row["max_open"]), (4, 3))


class EveryReport(TestCase):
    def test_it_fits_a_screen_and_its_commands_run(self):
        for path in BAZEL, RANKS, TURBO:
            text = hotspan(path).stdout
            self.assertLessEqual(len(text.splitlines()), 44)
            commands = re.findall(r"hotspan ((?:top|list|stat) .*)", text.replace("\\\n", ""))
            self.assertTrue(commands)
            for command in commands:
                hotspan(*shlex.split(command))
