"""The profiles of one Node process's threads, asked about together."""
from support import TestCase, by_name, event, hotspan, profile, result, rows

MS = 1000


def mark(name, ms):
    return event(name, ms * MS, ph="I", cat="blink.user_timing")


class Threads(TestCase):
    def thread(self, folder, thread, stacks, start_ms, marks=(), second=0):
        """A sample lasts 10 ms."""
        metadata = {"pid": "7", "threadId": str(thread), "runId": f"{folder}{second}", "traceEvents": list(marks)}
        return self.write(f"{folder}/CPU.20260105.0930{second:02}.7.{thread}.001.cpuprofile",
                          {**profile(stacks, 10 * MS, start_ms * MS), "metadata": metadata})

    def program(self, folder, hashing):
        """From 1,000 ms: main parses for 100 ms, and then waits for 400 ms. The worker starts at 1,050 ms."""
        self.thread(folder, 0, ["parse"] * 10 + ["(idle)"] * 40, 1000, [mark("asked", 1100), mark("answered", 1400)])
        self.thread(folder, 2, ["boot"] * 5 + ["hash"] * hashing + ["(idle)"] * (30 - hashing) + ["late"] * 5, 1050,
                    [mark("own", 1060), mark("ownEnd", 1080)])
        return self.folder / folder

    def times(self, *args):
        found = result("top", *args)
        self.assertEqual([each for each in found["warnings"] if each["level"] != "note"], [])
        return {row["name"]: row["self_us"] / MS for row in found["rows"] if row["self_us"] and row["name"] != "(idle)"}

    def test_a_range_of_one_thread_is_that_of_all(self):
        run = self.program("run", 20)
        self.assertEqual(self.times(run, "-r", "asked..answered"), {"hash": 200})
        self.assertEqual(self.times(run, "-r", "asked..answered", "-t", "worker"), {"hash": 200})
        self.assertEqual(self.times(run, "-r", "own..ownEnd"), {"parse": 20, "boot": 20})
        [whole] = rows("stat", "--runs", "auto", run, "-r", "asked..answered")
        self.assertEqual([whole[name] for name in ("wall_us", "busy_us", "occurrences", "median_occurrence_us")],
                         [300 * MS, 200 * MS, 1, 300 * MS])
        self.assertIn("no mark is named 'none'", hotspan("top", run, "-r", "asked..none", status=2).stderr)

    def test_diff_check_and_summaries_see_the_worker(self):
        base, new = self.program("base", 5), self.program("new", 25)
        self.assertRegex(hotspan("diff", base, new, "-r", "asked..answered").stdout, r"\+200 ms .*hash")
        budget = self.write("budget.txt", "[asked..answered]\nbusy <= 100ms\noccurrences <= 1")
        hotspan("save", new, "--budget", budget, "-o", self.folder / "saved.json")
        for side, status in (base, 0), (new, 1), (self.folder / "saved.json", 1):
            hotspan("check", budget, side, status=status)

    def test_a_thread_that_a_selector_misses_is_no_loss(self):
        run = self.program("run", 20)
        self.assertEqual(self.times(run, "--focus", "^hash$"), {"hash": 200})
        self.assertEqual(self.times(run, "-t", "main"), {"parse": 100})
        self.assertEqual(self.times(run, "-t", "worker"), {"boot": 50, "hash": 200, "late": 50})

    def test_a_later_process_with_the_same_pid_borrows_nothing_and_is_a_loss(self):
        run = self.program("run", 20)
        for thread in 0, 2:
            self.thread("run", thread, ["died"] * 50, 1000, second=5)
        done = hotspan("top", run, "-r", "asked..answered", status=3)
        self.assertEqual((done.stderr.count("loss:"), "died" in done.stdout), (2, False))

    def test_times_from_different_starts_get_one_warning(self):
        run = self.program("run", 20)
        for words in ["top", "-r", "0ms..50ms"], ["list", "stacks"]:
            [warning] = result(*words, run)["warnings"]
            self.assertEqual(warning["code"], "own_time_zero")
            self.assertIn("50.0 ms after", warning["message"])
        self.assertEqual(hotspan("list", "stacks", run, "-t", "main").stderr, "")

    def test_the_report_tells_the_threads_apart(self):
        run = self.program("run", 20)
        self.assertEqual({name: row["main"] for name, row in by_name(rows("list", "threads", run)).items()},
                         {"main": True, "worker": False})
        report = hotspan(run).stdout
        self.assertIn("worker 7:2 was busy for 300 ms, main 7:0 was busy for 100 ms", report)
        self.assertRegex(report, r"(?s)-t 7:2.*list threads")
        self.assertIn("600 ms, summed over 2 threads", hotspan(run, "-r", "asked..answered").stdout)
