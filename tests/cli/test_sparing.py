"""-o replaces no recording, shows nothing to more people than its inputs do, and leaves nothing when it is killed."""
import gzip
import os
import signal
import stat

import recordings as make
from support import TestCase, hotspan, linux_only, profile, rows
from terminal import PATIENCE, start


class Replacing(TestCase):
    def setUp(self):
        super().setUp()
        self.input = self.write("input.cpuprofile", profile(["f"] * 3))

    def test_a_recording_is_replaced_only_by_force(self):
        trace = self.write("t.json", make.plain(5)).read_bytes()
        for name, content in (("a.cpuprofile", self.input.read_bytes()), ("b.json", trace), ("c.json", trace[:20]),
                              ("d.json.gz", gzip.compress(trace)), ("e", b'{"traceEvents":[]}'),
                              ("f.json", b'{"snapshot":{"meta":{}},"nodes":[1,2]}')):
            path = self.write(name, content)
            self.assertIn("--force", hotspan("save", "-o", path, self.input, status=2).stderr)
            self.assertEqual(path.read_bytes(), content)
            hotspan("save", "-o", path, self.input, "--force")
            self.assertEqual(len(rows("stat", path)), 1)
        hotspan("save", "-o", self.input, self.input, "--force", status=2)

    def test_what_hotspan_wrote_is_replaced(self):
        trace = self.write("t.json", make.plain(5))
        for words, name in ((["cut", trace], "a.json.gz"), (["cut", "--pretty", self.input], "b.cpuprofile"),
                            (["export", self.input], "c.cpuprofile"), (["save", trace], "d.json"),
                            (["top", trace], "e.json"), (["list", "events", trace], "f.jsonl"),
                            (["export", self.input], "g.pb.gz"), (["report", trace], "h.html")):
            self.write(name, "")
            for _ in range(2):
                hotspan(*words, "-o", self.folder / name)

    def test_only_save_replaces_a_summary(self):
        saved = self.folder / "saved.json"
        hotspan("save", "-o", saved, self.input)
        self.assertIn("overwrite a summary", hotspan("stat", "-o", saved, self.input, status=2).stderr)
        self.assertEqual(len(rows("stat", saved)), 1)

    def test_an_extension_that_is_no_format_is_refused(self):
        self.assertIn("choose one with -f", hotspan("stat", self.input, "-o", self.folder / "m.prom", status=2).stderr)
        for words in ["m.prom", "-f", "text"], ["m.txt"], ["m"], ["m.2026-01-01"], ["tmp.x7Kq2LmZ0a"]:
            hotspan("stat", self.input, "-o", *words, cwd=self.folder)


class Readers(TestCase):
    def mode_of_report(self, *modes, **options):
        for number, mode in enumerate(modes):
            self.write(f"runs/{number}.json", make.plain(5)).chmod(mode)
        self.write("runs/notes.txt", "no input").chmod(0o600)
        hotspan("runs", "-o", "report.html", cwd=self.folder, umask=0o022, **options)
        return stat.S_IMODE((self.folder / "report.html").stat().st_mode)

    def test_a_report_is_no_more_readable_than_its_inputs(self):
        for modes, expected in ((0o644, 0o666), 0o644), ((0o644, 0o640), 0o640), ((0o600, 0o644), 0o600):
            self.assertEqual(self.mode_of_report(*modes), expected)
            (self.folder / "report.html").unlink()

    def test_nor_is_one_that_replaces_a_public_one(self):
        self.assertEqual([self.mode_of_report(mode) for mode in (0o644, 0o600, 0o644)], [0o644, 0o600, 0o600])

    def test_another_group_is_not_the_same_readers(self):
        if os.geteuid() != 0:
            self.skipTest("only root can give a file to any group")
        os.chown(self.write("runs/0.json", ""), -1, os.getegid() + 1)
        self.assertEqual(self.mode_of_report(0o640), 0o600)


class Killed(TestCase):
    @linux_only
    def test_nothing_is_left(self):
        if "portable" in hotspan("--version").stdout:
            self.skipTest("the portable build needs a name for every file")
        with start("top", "-", "-o", self.folder / "out.txt") as process:
            # More than a pipe holds, so the run is under way when this returns.
            process.stdin.write(b"[" + b'{"ph":"X","name":"a","ts":1,"dur":1},' * 100000)
            process.stdin.flush()
            process.kill()
            self.assertEqual(process.wait(PATIENCE), -signal.SIGKILL)
        self.assertEqual(list(self.folder.iterdir()), [])
