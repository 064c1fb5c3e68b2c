"""JUnit XML for rules that are unsure, and for a check that fails before it has a verdict."""
import gzip
import os
import resource
from xml.etree import ElementTree

from support import TestCase, event, hotspan

PASSED = '<testsuites tests="1" failures="0"/>'


class JUnit(TestCase):
    def setUp(self):
        super().setUp()
        self.write("runs/a.json", [event("work", 0, 5000)])
        self.write("good", "wall <= 1s")
        self.write("bad", "wall <= <&\x01")

    def check(self, *args, **options):
        return hotspan("check", *args, cwd=self.folder, **options)

    def assert_shows_error(self, xml, done):
        suite = ElementTree.fromstring(xml).find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")], ["1", "0", "1"])
        self.assertEqual("hotspan: " + suite.find("testcase/error").get("message")[:20], done.stderr[:29])

    def test_unsure_is_skipped_unless_it_fails(self):
        # The medians are 30 and 35 ms, but only 15 of the 25 pairs of runs got slower.
        for side, more in ("base", 0), ("new", 5):
            for ms in range(10, 60, 10):
                self.write(f"{side}/{ms}.json", [event("work", 0, (ms + more) * 1000)])
        self.write("budget", "wall <= base +10%\nwall <= 1s")
        for flags, status, element in ([], 0, "skipped"), (["--fail-unsure"], 1, "failure"):
            done = self.check("budget", "new", "-f", "junit", *flags, "--base", "base", status=status)
            suite = ElementTree.fromstring(done.stdout).find("testsuite")
            self.assertEqual([case[0].tag for case in suite], [element, "system-out"])
            self.assertEqual((suite.get("skipped"), suite.get("failures")), (str(1 - status), str(status)))
            self.assertIn("unsure", suite[0][0].get("message"))

    def test_any_error_replaces_the_last_report(self):
        self.write("broken.json", '[{"ph":"X","name":"a","ts":0,"dur":1},,]')
        for args in (["bad", "runs"], ["missing", "runs"], ["good", "missing"], ["good"], ["good", "runs", "-r", "no"],
                     ["good", "broken.json", "--strict", "--color", "x"], ["good", "runs", "--no-such-flag"],
                     ["good", "runs", "--focus", "("]):
            for name in "out.xml", "runs/out.xml", "out.xml.gz":
                with self.subTest(args=args, name=name):
                    out = self.write(name, PASSED)
                    done = self.check(*args, "-o", name, status=2)
                    self.assert_shows_error((gzip.decompress if name.endswith("gz") else bytes)(out.read_bytes()), done)
        self.assertEqual(list(self.folder.rglob(".*")), [])

    def test_an_error_reaches_a_pipe_and_a_fifo(self):
        done = self.check("bad", "runs", "-f", "junit", status=2)
        self.assert_shows_error(done.stdout, done)
        os.mkfifo(self.folder / "fifo")
        reader = os.open(self.folder / "fifo", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        done = self.check("bad", "runs", "-f", "junit", "-o", "fifo", status=2)
        self.assert_shows_error(os.read(reader, 10000), done)

    def test_an_error_never_replaces_an_input(self):
        for budget in "good", "bad":
            for name in budget, "runs/a.json":
                before = (self.folder / name).read_bytes()
                self.check(budget, "runs", "-f", "junit", "-o", name, status=2)
                self.check("-f", "junit", "-o", name, "--no-such-flag", budget, "runs", status=2)
                self.assertEqual((self.folder / name).read_bytes(), before)

    def test_a_report_that_cannot_be_replaced_is_removed(self):
        self.write("out.xml", PASSED)
        self.check("good", "runs", "-o", "out.xml", status=2,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)))
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["bad", "good", "runs"])
