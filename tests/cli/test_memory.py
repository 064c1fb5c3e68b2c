"""--mem bounds resident memory, and -j never decides whether a run succeeds."""
import gzip
import os
import re
import resource
import subprocess
import unittest

import limits
from limits import MIB
from support import COMMAND, LINUX, RECORDED, TestCase, hotspan, linux_only, profile

TIME = "/usr/bin/time"
NATIVE = not os.environ.get("SANITIZE") and len(COMMAND) == 1


def text_of(pieces):
    return b"".join(pieces)


def repeating_slices(count):
    return text_of(limits.joined(lambda i: b'{"name":"e%d","ph":"X","ts":%d,"dur":1}' % (i % 7, 1 + 2 * i), count))


def limited(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


def least_that_works(works, fails, enough, step):
    while enough - fails > step:
        middle = (fails + enough) // 2
        fails, enough = (fails, middle) if works(middle) else (middle, enough)
    return enough


@unittest.skipUnless(NATIVE and LINUX and os.path.exists(TIME),
                     "needs GNU time, and no sanitizer's or emulator's memory")
class ResidentMemory(TestCase):
    def peak_mib(self, *args):
        """GNU time starts the command, since a child of Python would begin with Python's own peak."""
        done = subprocess.run([TIME, "-f", "%M", *COMMAND, *map(str, args)], stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, text=True)
        self.assertTrue(done.returncode == 0 or re.search("too many .*--mem", done.stderr), done.stderr)
        return int(done.stderr.split()[-1]) / 1024

    def test_verbose_does_not_count_the_memory_of_its_parent(self):
        held = b"x" * (100 * MIB)
        done = hotspan("top", "-v", self.write("p.json", repeating_slices(10)))
        self.assertLess(int(re.search(r"peak memory (\d+) KiB", done.stderr)[1]) * 1024, len(held) / 4)

    def test_every_command_stays_within_the_limit(self):
        trace = RECORDED / "devtools-panel.json.gz"
        for words in (["report"], ["report", "-f", "html"], ["top"], ["tree", "--callers"], ["list", "events", "-n0"],
                      ["stat", trace], ["diff", trace], ["save"], ["cut"], ["export", "-f", "pprof"]):
            with self.subTest(words):
                output = self.folder / f"{words[0]}.gz"
                self.assertLessEqual(self.peak_mib(*words, trace, "-j16", "--mem=16M", "-o", output), 16)

    def test_input_that_fills_the_memory_stays_within_the_limit(self):
        for make in limits.names, limits.threads, limits.call_tree, limits.nested_slices:
            path = self.write("trace.json", text_of(make(600000)))
            for mib in 16, 24, 64:
                with self.subTest(make.__name__, mib=mib):
                    self.assertLessEqual(self.peak_mib("top", path, "-j16", f"--mem={mib}M"), mib)

    def test_sorting_samples_takes_a_small_part_of_the_least_memory(self):
        """The report reads the samples several times at once, and each reader has a window to sort them in."""
        def peak_with(deltas):
            recorded = {**profile(["f"]), "samples": [2] * 200000, "timeDeltas": deltas * 100000}
            return self.peak_mib("top", self.write("p.cpuprofile", recorded), "-j1", "--mem=16M")
        self.assertLess(peak_with([30, -10]) - peak_with([10, 10]), 1)

    def test_small_files_with_much_text_are_read_one_at_a_time(self):
        packed = gzip.compress(repeating_slices(400000), 1)
        paths = [self.write(f"{number}.json.gz", packed) for number in range(8)]
        self.assertLess(self.peak_mib("stat", "-j8", *paths), 2 * self.peak_mib("stat", "-j8", paths[0]))


@unittest.skipUnless(NATIVE, "a sanitizer or an emulator is slow, and needs memory and descriptors of its own")
class ThreadsNeverDecide(TestCase):
    def assert_same_at_the_edge(self, run, fails, enough, step):
        """`run(jobs, amount)` must do with 16 threads what it does with one, from where one just succeeds."""
        least = least_that_works(lambda amount: run("-j1", amount).returncode == 0, fails, enough, step)
        wanted = run("-j1", enough)
        self.assertEqual(wanted.returncode, 0, wanted.stderr)
        for amount in least + step, (least + enough) // 2, enough:
            got = run("-j16", amount)
            self.assertEqual((got.returncode, got.stderr, got.stdout), (0, "", wanted.stdout), amount)

    def inputs(self):
        """A file, a pipe and a batch, each with a call tree that must stay in memory."""
        text = text_of(limits.call_tree(300000))
        for number in range(12):
            self.write(f"runs/{number}.json", text_of(limits.call_tree(40000)).replace(b'"f', b'"%d' % number))
        return [(self.write("large.json", text), b""), ("-", text), (self.folder / "runs", b"")]

    def test_a_cut_under_the_memory_limit(self):
        path = self.write("threads.json", text_of(limits.threads(30000)))
        self.assert_same_at_the_edge(
            lambda jobs, mib: hotspan("cut", path, jobs, f"--mem={mib}M", status=None), 15, 128, 1)

    def test_under_the_memory_limit(self):
        for path, stdin in self.inputs():
            with self.subTest(path):
                self.assert_same_at_the_edge(
                    lambda jobs, mib: hotspan("tree", path, jobs, f"--mem={mib}M", stdin=stdin, status=None),
                    15, 128, 1)

    @linux_only
    def test_under_a_limit_on_address_space(self):
        for path, stdin in self.inputs():
            with self.subTest(path):
                self.assert_same_at_the_edge(
                    lambda jobs, mib: hotspan("tree", path, jobs, stdin=stdin, status=None,
                                              preexec_fn=limited(resource.RLIMIT_AS, mib * MIB)), 16, 800, 2)

    def test_under_a_limit_on_open_files(self):
        for number in range(60):
            self.write(f"{number}.json", repeating_slices(2000))
        spilling = {"HOTSPAN_TUNE": "spool=64,table=64"}
        self.assert_same_at_the_edge(
            lambda jobs, count: hotspan("top", self.folder, jobs, status=None, env=spilling,
                                        preexec_fn=limited(resource.RLIMIT_NOFILE, count)), 4, 256, 1)
