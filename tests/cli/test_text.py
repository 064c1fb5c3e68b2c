"""What text cuts, wraps and sets apart, and what it says when there are no rows."""
import gzip
import fcntl
import os
import pty
import re
import struct
import subprocess
import termios

from support import COMMAND, TestCase, event, hotspan, profile, rows

LONG = "checkout/" + "-".join(f"step{i}" for i in range(30))


def on_terminal(columns, *args):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    with subprocess.Popen([*COMMAND, *map(str, args), "--color", "never", "-q"], stdout=theirs):
        os.close(theirs)
        text = b""
        try:
            while piece := os.read(ours, 65536):
                text += piece
        except OSError:  # How Linux says that the other end has closed.
            pass
    os.close(ours)
    return text.decode().replace("\r\n", "\n")


def timing(name, start, end):
    return [event(name, ts, ph=ph, cat="blink.user_timing", id="1") for ts, ph in ((start, "b"), (end, "e"))]


def thread(tid, name):
    return event("thread_name", 0, ph="M", tid=tid, args={"name": name})


class Widths(TestCase):
    def test_what_a_user_would_paste_is_whole_everywhere(self):
        path = self.write(f"{'folder-' * 20}/t.json", [
            event("RunTask", 1000, 90000), event(LONG + "!", 2000, ph="R", cat="blink.user_timing"),
            *timing(LONG, 2000, 60000)])
        for args in (("list", "marks"), ("list", "spans"), ("top", "--by", "timing"), ("top", "-r", LONG),
                     ("stat", "-r", LONG, "-r", "0ms..5ms")):
            for text in (hotspan(*args, path).stdout, on_terminal(60, *args, path)):
                with self.subTest(args):
                    self.assertIn(LONG, text)
                    self.assertIn(str(path), text)

    def test_only_a_terminal_cuts_the_name_of_a_function(self):
        path = self.write("p.cpuprofile", profile([LONG] * 3))
        for command in ("top", "report"):
            self.assertIn(LONG, hotspan(command, path).stdout)
            row, = [line for line in on_terminal(70, command, path).splitlines() if line.endswith("app.js:1")]
            self.assertEqual((len(row), "…" in row), (70, True))

    def test_a_name_of_a_megabyte_does_not_flood(self):
        name = "x" * 1_000_000
        path = self.write("t.json", [thread(1, name), event(name, 1000, 90000), *timing(name, 2000, 60000)])
        for args in (("report",), ("top",), ("list", "spans"), ("list", "threads")):
            self.assertLess(len(hotspan(*args, path).stdout), 8000)

    def test_a_finding_wraps_and_loses_no_word(self):
        names = ("FunctionCall", "Layout", "Paint", "ParseHTML", "HandlePostMessage", "RunTask")
        path = self.write("t.json", [event(name, 1000 + 9000 * i, 9000, cat="devtools.timeline")
                                     for i, name in enumerate(names)])

        def busy(text):
            lines = text[text.index("\nBusy") + 1:].splitlines()
            return lines[:next(i for i, line in enumerate(lines) if i and not line.startswith(" " * 11))]

        wide, narrow = busy(hotspan(path).stdout), busy(on_terminal(50, path))
        self.assertGreater(len(narrow), len(wide))
        self.assertLessEqual(max(map(len, narrow)), 50)
        self.assertEqual(" ".join(narrow).split(), " ".join(wide).split())


class UnnamedWork(TestCase):
    def test_the_own_time_of_run_task_takes_no_rank(self):
        path = self.write("t.json", [event("RunTask", 1000, 40000), event("Layout", 2000, 10000)])
        lines = hotspan("top", "--native", path).stdout.splitlines()
        self.assertRegex(lines[-2], "Layout")
        self.assertRegex(lines[-1], r"^  RunTask 30(\.0)? ms \(75%\): unnamed work")
        self.assertNotIn("of its own", hotspan("top", "--by", "event", path).stdout)


class NothingFound(TestCase):
    def setUp(self):
        super().setUp()
        self.path = self.write("t.json", [
            thread(1, "CrRendererMain"), thread(2, "Compositor"), thread(3, "DedicatedWorker thread"),
            event("RunTask", 1000, 9000), *[event("RunTask", 1000 * i, 10, tid=2) for i in range(1, 9)],
            event("RunTask", 20000, 80000, tid=3), event("MinorGC", 30000, 500, tid=3)])

    def test_it_names_the_thread_that_has_rows(self):
        for args in (("list", "gc"), ("list", "tasks"), ("top", "--name", "GC"), ("top", "-r", "25ms..35ms"),
                     ("list", "events", "--name", "GC")):
            with self.subTest(args):
                self.assertTrue(hotspan(*args, self.path).stdout.endswith(
                    "The thread DedicatedWorker thread has some: pass -t 1:3\n"))

    def test_samples_are_asked_for_only_where_there_are_none(self):
        self.assertIn("needs CPU samples", hotspan("top", "--by", "file", self.path).stdout)
        sampled = self.write("p", profile(["a", "b"]))
        self.assertTrue(hotspan("top", "--focus", "^b$", "-r", "..1ms", sampled).stdout.endswith(
            "Nothing found. There are some without --focus.\n"))

    def test_an_empty_range_is_blamed_also_where_the_text_must_be_read_again(self):
        content = '[{"ph":"X","name":"a","ts":0,"dur":1},{"ph":"X","name":"b","ts":9000,"dur":1}]'
        path = self.write("two.json", content)
        for file in path, self.write("two.json.gz", gzip.compress(content.encode())):
            for _ in "text", "index":
                self.assertIn("outside the range", hotspan("list", "events", "-r", "2ms..3ms", file).stdout)
                hotspan("index", file)

    def test_it_blames_the_selector_and_not_the_recording(self):
        for flags, blamed in ((("--where", "dur>1s"), "without --where."), (("--cat", "none"), "without --cat."),
                              (("-r", "0ms..9ms"), "outside the range.")):
            self.assertTrue(hotspan("list", "gc", "-t", "all", *flags, self.path).stdout.endswith(
                f"Nothing found. There are some {blamed}\n"), flags)
        self.assertNotIn("needs",
                         hotspan("list", "gc", "--where", "dur>1s", self.path, self.write("2.json", [])).stdout)

    def test_a_node_file_gets_advice_for_node(self):
        sampled = self.write("p.cpuprofile", profile(["a", "b"]))
        for kind, advice in ("marks", "hotspan record"), ("gc", "node --trace-event"), ("layouts", "a browser's trace"):
            text = hotspan("list", kind, sampled).stdout
            self.assertIn(advice, text)
            self.assertNotRegex(text, "devtools|blink")

    def test_it_says_if_there_are_more(self):
        self.assertIn("pass -t 1:2, or -t all", hotspan("top", "-t", "1:3", "-r", "0ms..9ms", self.path).stdout)

    def test_it_keeps_to_the_other_selectors(self):
        for args in (("list", "layouts"), ("list", "gc", "--min", "1ms"), ("list", "gc", "-r", "0ms..9ms")):
            self.assertNotIn("pass -t", hotspan(*args, self.path).stdout)


class Idle(TestCase):
    def test_it_uses_up_no_row(self):
        for idle in 9, 4, 1:
            path = self.write("p.cpuprofile", profile(["(idle)"] * idle + ["one"] * 5 + ["two"] * 3 + ["three"] * 2))
            for words in ["top", path], ["report", path], ["diff", self.write("b.cpuprofile", profile(["z"])), path]:
                with self.subTest(words[0], idle=idle):
                    self.assertEqual(re.findall(r" (one|two|three) +app.js", hotspan(*words, "-n", 2).stdout),
                                     ["one", "two"])

    def test_data_has_it_as_a_row_like_any_other(self):
        path = self.write("p.cpuprofile", profile(["(idle)", "(idle)", "one"]))
        self.assertEqual([row["name"] for row in rows("top", path, "-n", 1)], ["(idle)"])
