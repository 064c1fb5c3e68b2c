"""Where output goes, and descriptors that are closed or non-blocking. Every path here is the test's own, or a link
in its folder to one of its descriptors, so that a fault cannot replace a file of the system."""
import fcntl
import json
import os
import socket
import stat
import subprocess
import termios
import time
import unittest
from pathlib import Path

from support import LINUX, RECORDED, TestCase, event, hotspan, linux_only
from terminal import PATIENCE, start

EVENTS = [event("work", 0, 5)]
CSV = "name,count,self_us,total_us,cpu_us,max_us\nwork,1,5,5,,5\n"


class Destination(TestCase):
    def setUp(self):
        super().setUp()
        self.trace = self.write("runs/t.json", EVENTS)

    def top(self, target, *args, **options):
        return hotspan("top", self.trace, "-f", "csv", "-o", target, *args, **options)

    def link(self, name, target):
        (self.folder / name).symlink_to(target)
        return self.folder / name

    def test_a_descriptor_is_written_where_it_stands(self):
        for mode in "a", "r+":
            for pattern in ["/dev/fd/{}", "/dev/../dev/fd//{}"] + \
                    LINUX * ["/proc/self/fd/{}", "/proc/thread-self/fd/{}"]:
                log = self.write("log", "before\n")
                with self.subTest(pattern), log.open(mode) as held:
                    held.seek(0, os.SEEK_END)
                    self.top(pattern.format(held.fileno()), pass_fds=[held.fileno()])
                    os.write(held.fileno(), b"after\n")
                    self.assertEqual(log.read_text(), f"before\n{CSV}after\n")

    def test_a_link_to_standard_output_appends_to_a_log(self):
        log, like_dev_stdout = self.write("log", "before\n"), self.link("stdout", "/dev/fd/1")
        with log.open("a") as held, start("top", self.trace, "-f", "csv", "-o", like_dev_stdout, stdout=held) as run:
            self.assertEqual(run.wait(PATIENCE), 0)
        self.assertEqual(log.read_text(), "before\n" + CSV)

    @linux_only
    def test_a_descriptor_of_another_process_is_appended_to(self):
        log = self.write("log", "before\n")
        with log.open("a") as held:
            self.top(f"/proc/{os.readlink('/proc/self')}/fd/{held.fileno()}")
        self.assertEqual(log.read_text(), "before\n" + CSV)

    def test_a_descriptor_may_be_a_socket(self):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            self.top(f"/dev/fd/{theirs.fileno()}", pass_fds=[theirs.fileno()])
            self.assertEqual(ours.recv(1000).decode(), CSV)

    def test_a_descriptor_that_is_closed_or_read_only_or_an_input(self):
        self.assertIn("cannot write /dev/fd/99: Bad file", self.top("/dev/fd/99", status=2).stderr)
        for path, mode, wanted in (self.write("log", EVENTS), "r", "Bad file"), (self.trace, "a", "overwrite an input"):
            with path.open(mode) as held:
                self.assertIn(wanted, self.top(f"/dev/fd/{held.fileno()}", pass_fds=[held.fileno()], status=2).stderr)
            self.assertEqual(json.loads(path.read_text()), EVENTS)

    def test_a_fifo_and_a_device_stay_what_they_are(self):
        os.mkfifo(self.folder / "fifo")
        reader = os.open(self.folder / "fifo", os.O_RDONLY | os.O_NONBLOCK)
        terminal, device = os.openpty()
        for descriptor in reader, terminal, device:
            self.addCleanup(os.close, descriptor)
        self.top(self.folder / "fifo")
        self.assertEqual(os.read(reader, 1000).decode(), CSV)
        self.assertTrue((self.folder / "fifo").is_fifo())
        self.top(os.ttyname(device))
        self.assertEqual(os.read(terminal, 4), b"name")

    def test_a_replaced_file_keeps_its_mode_and_owner(self):
        out = self.write("out", "old")
        owner = (12345, 54321) if os.geteuid() == 0 else (os.geteuid(), max(os.getgroups(), default=os.getegid()))
        os.chown(out, *owner)
        for mode in 0o600, 0o664, 0o1751:
            out.chmod(mode)
            self.top(out, umask=0o022)
            found = out.stat()
            self.assertEqual((out.read_text(), stat.S_IMODE(found.st_mode), found.st_uid, found.st_gid),
                             (CSV, mode, *owner))
        self.top(self.folder / "new", umask=0o027)
        self.assertEqual(stat.S_IMODE((self.folder / "new").stat().st_mode), 0o640)

    def test_links_are_followed_even_if_they_dangle(self):
        first, second = self.link("first", "runs/second"), self.link("runs/second", "../7")
        for _ in "dangling", "existing":
            self.top(first)
            self.assertEqual((first.is_symlink(), second.is_symlink(), (self.folder / "7").read_text()),
                             (True, True, CSV))
        for target, wanted in ("loop", "symbolic link"), ("missing/out", "No such file"):
            link = self.link(target.split("/")[-1], target)
            self.assertRegex(self.top(link, status=2).stderr, f"(?i)cannot write {link}: .*{wanted}")
            self.assertTrue(link.is_symlink())

    def test_a_read_only_file_is_refused(self):
        out = self.write("out", "old")
        out.chmod(0o444)
        for path in out, self.link("link", out):
            self.assertIn(f"cannot write {path}: the file is read-only", self.top(path, status=2).stderr)
        self.assertEqual(out.read_text(), "old")

    @unittest.skipIf(os.geteuid() == 0, "root may write any file")
    def test_a_file_that_only_others_may_write_is_refused(self):
        out = self.write("out", "old")
        out.chmod(0o464)
        self.assertIn("Permission denied", self.top(out, status=2).stderr)

    def test_a_source_map_is_not_overwritten(self):
        text = (RECORDED / "app.min.js.map").read_bytes()
        source_map = self.write("maps/app.min.js.map", text)
        for path in source_map, self.link("link", source_map):
            done = hotspan("top", RECORDED / "node-minified.cpuprofile", "--maps", source_map.parent, "-o", path,
                           "-f", "text", status=2)
            self.assertIn("overwrite an input", done.stderr)
        self.assertEqual(source_map.read_bytes(), text)

    def test_a_report_may_lie_in_the_folder_that_it_is_about(self):
        self.link("runs/linked.json", "../elsewhere.json")
        for name in "linked.json", "report.html", "report.json", "report.md", "report.txt", "report.json.gz":
            with self.subTest(name):
                out, written = self.folder / "runs" / name, []
                for _ in range(2):
                    hotspan("runs", "-o", f"runs/{name}", cwd=self.folder)
                    written.append(out.read_bytes())
                out.unlink()
                self.assertEqual(written[0], written[1])

    def test_a_trace_in_the_folder_is_an_input_whatever_its_name(self):
        hotspan("save", self.trace, "-o", self.folder / "runs/summary.json")
        for path in (self.write("runs/report.html", EVENTS), self.write("runs/cut.json", '{"traceEvents":[{"ph":'),
                     self.folder / "runs/summary.json"):
            before = path.read_bytes()
            self.assertIn("overwrite an input", hotspan("top", path.parent, "-o", path, "--force",
                                                        status=2).stderr)
            self.assertEqual(path.read_bytes(), before)


def waiting_bytes(pipe):
    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), "little")


def wait_until_asleep(process, ready):
    """Until ready() holds and the process has nothing to do, or has ended."""
    while process.poll() is None:
        if ready() and Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[0] == "S":
            return
        time.sleep(0.01)


class StandardStreams(TestCase):
    def test_closed_output_is_an_error(self):
        trace = self.write("t.json", [event(f"e{i}", i, 1) for i in range(5000)])
        for args in ["list", "events", "-t", "all", "-f", "jsonl", trace], ["top", trace], ["cut", trace], ["--help"]:
            done = hotspan(*args, status=2, preexec_fn=lambda: os.close(1), env={"HOTSPAN_TUNE": "spool=512,table=512"})
            self.assertIn("cannot write the output: Bad file descriptor", done.stderr)

    def test_nothing_strays_into_the_file_when_streams_are_closed(self):
        needs_repair = self.write("t.json", json.dumps(EVENTS)[:-1] + ",,]")
        self.assertIn("warning", hotspan("top", needs_repair).stderr)
        for closed in [0], [1], [2], [1, 2], [0, 1, 2]:
            hotspan("top", needs_repair, "-o", self.folder / "out.csv", preexec_fn=lambda: list(map(os.close, closed)))
            self.assertEqual((self.folder / "out.csv").read_text(), CSV)

    def test_closed_input_is_an_error(self):
        for args in ["-"], ["--files-from", "-"]:
            done = hotspan("top", *args, "-o", self.folder / "out", status=2, preexec_fn=lambda: os.close(0))
            self.assertIn("cannot read: Bad file descriptor", done.stderr)

    @linux_only
    def test_non_blocking_input_is_waited_for(self):
        for args, text in (["-"], json.dumps(EVENTS)), (["--files-from", "-"], str(self.write("t.json", EVENTS))):
            reader, writer = os.pipe()
            os.set_blocking(reader, False)
            os.write(writer, text[:5].encode())
            with start("top", "-f", "csv", *args, stdin=reader) as process:
                wait_until_asleep(process, lambda: waiting_bytes(reader) == 0)
                os.write(writer, text[5:].encode())
                os.close(writer)
                self.assertEqual(process.communicate(), (CSV.encode(), b""))
            self.assertFalse(os.get_blocking(reader))
            os.close(reader)

    @linux_only
    def test_non_blocking_output_is_waited_for(self):
        trace = self.write("t.json", [event(f"e{i}", i, 1) for i in range(3000)])
        missing = [f"missing{i}" for i in range(3000)]
        for stream, args, status in ("stdout", [trace], 0), ("stderr", [trace, *missing], 3):
            reader, writer = os.pipe()
            os.set_blocking(writer, False)
            with start("top", "-j1", "-f", "jsonl", *args, **{"stdout": subprocess.DEVNULL, stream: writer}) as process:
                os.close(writer)
                wait_until_asleep(process, lambda: waiting_bytes(reader) > 0)
                with open(reader) as lines:
                    self.assertEqual((len(lines.readlines()), process.wait(PATIENCE)), (3000, status))
