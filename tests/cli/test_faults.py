"""When the machine fails: a message, the right status, and nothing left behind."""
import gzip
import json
import os
import resource
import signal
import time
import unittest
import zlib
from pathlib import Path
from random import Random

import generate
from support import RECORDED, TestCase, event, hotspan, linux_only, result
from terminal import PATIENCE, start

TRACE = json.dumps([event(f"name{i}", 10 * i, 5) for i in range(1, 5000)]).encode()
SPILLING = {"HOTSPAN_TUNE": "block=4096,spool=512"}


def full_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))


class Faults(TestCase):
    def setUp(self):
        super().setUp()
        self.trace = self.write("trace.json", TRACE)
        self.out = self.write("out.csv", "the last result")

    def assert_untouched(self):
        self.assertEqual({path.name: path.read_bytes() for path in self.folder.iterdir()},
                         {"trace.json": TRACE, "out.csv": b"the last result"})

    def assert_refused(self, wanted, *args, **options):
        done = hotspan(*args, status=2, **options)
        self.assertRegex(done.stderr, rf"\Ahotspan: .*{wanted}.*\n\Z")
        self.assertEqual(done.stdout, "")
        self.assert_untouched()

    def test_a_full_temporary_folder(self):
        self.assert_refused("temporary folder .*--temp-dir.*too large", "top", self.trace, "-o", self.out,
                            "--temp-dir", self.folder, env=SPILLING, preexec_fn=full_disk)

    def test_a_temporary_folder_that_fills_at_any_stage(self):
        words = "top", self.trace, "-n0", "--temp-dir", self.folder
        merging = {"HOTSPAN_TUNE": "block=4096,spool=512,table=512,sort=16,ways=2"}
        wanted, statuses = hotspan(*words).stdout, set()
        for room in (4 ** power for power in range(4, 14)):
            def fill():
                resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
            done = hotspan(*words, "-j3", env=merging, preexec_fn=fill, status=None)
            statuses.add(done.returncode)
            self.assertRegex(done.stderr, r"\Ahotspan: .*temporary folder.*\n\Z" if done.returncode else r"\A\Z")
            self.assertTrue(done.returncode or done.stdout == wanted)
            self.assert_untouched()
        self.assertEqual(statuses, {0, 2})

    @unittest.skipIf(os.environ.get("SANITIZE") == "thread", "takes a minute under TSan")
    def test_a_temporary_folder_that_fills_while_names_spill(self):
        names, random = json.dumps(generate.many_names(Random(0), 1500)).encode(), Random(0)
        for command in generate.COMMANDS_OVER_NAMES:
            words = *command.split(), *[self.trace] * ("diff" in command), "-", "--temp-dir", self.folder
            wanted, statuses = hotspan(*words, stdin=names).stdout, set()
            for room in (4 ** power for power in range(5, 14)):
                def fill():
                    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
                done = hotspan(*words, stdin=names, env=generate.tuning(random), preexec_fn=fill, status=None)
                statuses.add(done.returncode)
                if done.returncode:
                    self.assertRegex(done.stderr, r"\Ahotspan: .*temporary folder.*\n\Z", command)
                self.assertEqual(done.stdout, "" if done.returncode else wanted, command)
                self.assert_untouched()
            self.assertEqual(statuses, {0, 2}, command)

    def test_a_temporary_folder_that_cannot_be_written(self):
        for folder in self.folder / "missing", self.trace, "/proc":
            self.assert_refused(f"temporary folder {folder} ", "top", self.trace, env={**SPILLING, "TMPDIR": folder})

    @linux_only
    def test_a_full_output_disk(self):
        self.assert_refused(f"cannot write {self.out}.*too large", "top", self.trace, "-o", self.out,
                            preexec_fn=full_disk)
        with open("/dev/full", "wb") as full, start("top", self.trace, stdout=full) as process:
            self.assertRegex(process.stderr.read(), b"cannot write.*No space left")
            self.assertEqual(process.wait(), 2)

    def test_output_into_a_missing_folder(self):
        self.assert_refused("cannot write .*No such file", "top", self.trace, "-o", self.folder / "missing" / "out")

    def test_output_never_replaces_an_input(self):
        for source in self.trace, self.folder / ".." / self.folder.name / "trace.json", self.folder:
            self.assert_refused("overwrite an input", "top", source, "-o", self.trace, "--force")
        self.assert_refused("overwrite an input", "top", "--files-from", "-", "-o", self.trace, "--force",
                            stdin=bytes(self.trace))
        with self.trace.open("rb") as source, start("top", "-", "-o", self.trace, stdin=source) as process:
            self.assertIn(b"overwrite an input", process.stderr.read())
        self.assert_untouched()

    def test_output_never_replaces_an_input_through_a_link(self):
        for make in os.link, os.symlink:
            make(self.trace, self.folder / make.__name__)
            self.assertIn("overwrite", hotspan("top", self.trace, "-o", self.folder / make.__name__, status=2).stderr)
        self.assertEqual(self.trace.read_bytes(), TRACE)

    def test_a_read_error(self):
        descriptor = os.open(self.trace, os.O_WRONLY)
        self.addCleanup(os.close, descriptor)
        with start("top", "-", "-o", self.out, stdin=descriptor) as process:
            self.assertRegex(process.stderr.read(), b"cannot read: Bad file descriptor")
            self.assertEqual(process.wait(), 2)
        self.assert_untouched()

    def test_a_wrong_gzip_checksum_is_a_loss(self):
        packed = bytearray(gzip.compress(TRACE))
        packed[-6] ^= 1
        path = self.write("t.json.gz", bytes(packed))
        got = result("top", path, status=3)
        self.assertEqual([(w["level"], w["code"]) for w in got["warnings"]], [("loss", "bad_compression")])
        self.assertEqual(len(got["rows"]), 4999)
        hotspan("top", path, "--strict", status=2)

    def test_a_gzip_header_may_cross_the_window_anywhere(self):
        window, plain = 128 << 10, gzip.compress(TRACE)

        def member(comment_length, damage=0):
            header = plain[:3] + b"\x1e" + plain[4:10] + b"\2\0xyname\0" + b"c" * comment_length + b"\0"
            return header + (zlib.crc32(header) & 0xFFFF ^ damage).to_bytes(2, "little") + plain[10:]

        empty = gzip.compress(b"")
        for packed in [*(member(window - back) for back in range(15, 26)), member(3 * window),
                       *(empty.ljust(window - back, b"\0") + member(5000) for back in (1, 2, 11, 4096, 5021))]:
            self.assertEqual(gzip.decompress(packed), TRACE)
            got = result("top", "-", "-n", 1, stdin=packed)
            self.assertEqual((got["inputs"][0]["events"], got["warnings"]), (4999, []))
        for packed in member(window, damage=1), member(window)[:window + 5]:
            hotspan("top", "-", stdin=packed, status=2)

    def test_an_interrupt_leaves_nothing(self):
        for number in signal.SIGINT, signal.SIGTERM:
            with self.subTest(number), start("top", "-", "-o", self.out, "--temp-dir", self.folder,
                                             env=SPILLING) as process:
                # More than a pipe holds, so the run is under way when this returns.
                process.stdin.write(TRACE[:-1] + (b"," + TRACE[1:-1]) * 4)
                process.stdin.flush()
                process.send_signal(number)
                self.assertEqual((process.wait(PATIENCE), process.stderr.read()), (-number, b"hotspan: interrupted\n"))
                self.assert_untouched()

    def test_a_mapped_file_may_end_anywhere_in_a_page(self):
        for size in (64 * 1024 * 4 + more for more in (-1, 0, 1, 4095, 4096, 4097, 8192, 8193)):
            events = json.dumps([event("a", ts, 1) for ts in range(3000)])
            path = self.write("padded.json", events.rjust(size))
            got = result("top", "--by", "event", path, env={"HOTSPAN_TUNE": "block=64K"})
            self.assertEqual((got["rows"][0]["count"], got["warnings"]), (3000, []), size)

    @linux_only
    def test_a_file_that_shrinks_while_it_is_mapped(self):
        text = gzip.decompress((RECORDED / "chrome-planted.json.gz").read_bytes())
        for jobs in "-j1", "-j3":
            # The run can be too quick to catch; then it is tried again.
            said = next(filter(None, (self.shrink_under(text, jobs) for _ in range(50))))
            self.assertRegex(said, rb"\Ahotspan: .*big.json: .*shrank.*\n\Z")
            (self.folder / "big.json").unlink()
            self.assert_untouched()

    def shrink_under(self, text, jobs):
        path = self.write("big.json", text)
        self.write("out.csv", "the last result")
        with start("top", path, jobs, "-o", self.out, env={"HOTSPAN_TUNE": "block=65536"}) as process:
            while process.poll() is None and str(path) not in Path(f"/proc/{process.pid}/maps").read_text():
                time.sleep(0)
            os.truncate(path, 100)
            self.assertIn(process.wait(PATIENCE), (0, 2))
            return process.stderr.read() if process.returncode else None
