"""trend: points, steps, and what is behind them."""
import json
from html import unescape

from support import TestCase, event, hotspan, result, rows


def build(compile_us, link_us=100, heap=None):
    events = [event("compile", 10, compile_us), event("link", 10 + compile_us, link_us)]
    return events + [event("memory", 10, ph="C", args={"heap": heap})] * (heap is not None)


class Trend(TestCase):
    def nights(self, builds):
        for number, events in enumerate(builds, 1):
            self.write(f"history/night-{number}.json", events)
        return self.folder / "history"

    def test_a_step_has_its_ratio_its_cause_and_a_command(self):
        history = self.nights([build(300)] * 9 + [build(400)] * 6)
        got = result("trend", history)
        self.assertEqual([(row["label"], row["runs"], row["metric"], row["value"], row["step"]) for row in got["rows"]],
                         [(f"night-{n}.json", 1, "busy", 400 if n < 10 else 500, 1.25 if n == 10 else None)
                          for n in range(1, 16)])
        [step], [cause] = (section["rows"] for section in got["sections"])
        self.assertEqual((step["label"], step["before"], step["after"]), ("night-10.json", 400, 500))
        self.assertEqual((cause["name"], cause["before_us"], cause["after_us"]), ("compile", 300, 400))
        self.assertEqual(step["evidence"], f"hotspan diff --by event {history}/night-9.json {history}/night-10.json")
        self.assertRegex(hotspan("trend", history).stdout,
                         r"(?s)▁{9}█{6}.*\+25% at night-10.json, from 400 us to 500 us\n +compile +300 us to 400 us")

    def test_a_late_change_is_unconfirmed_until_its_fifth_point(self):
        history = self.nights([build(300)] * 6 + [build(900)] * 4)
        self.assertEqual([(row["shape"], row["step"]) for row in rows("trend", history)],
                         [(None, None)] * 6 + [("unconfirmed", None)] * 4)
        self.assertRegex(hotspan("trend", history).stdout, r"(?s)busy: 1.00 ms at the latest.*unconfirmed.*compile")

    def test_a_drift_blames_no_commit(self):
        found = result("trend", self.nights([build(900 + 10 * night) for night in range(30)]))
        self.assertEqual({(row["shape"], row["step"]) for row in found["rows"]}, {("drift", None)})
        self.assertEqual([section["rows"] for section in found["sections"]], [[], []])
        self.assertRegex(hotspan("trend", self.folder / "history").stdout, r"Drift +\+29% over all 30 points")

    def test_commits_have_no_order_unless_they_are_listed(self):
        paths = [self.write(f"history/{name}.json", build(300)) for name in ("1234567", "fedcba98")]
        self.write("history/README", "text")
        self.assertIn("list them in order", hotspan("trend", self.folder / "history", status=2).stderr)
        self.assertEqual([row["label"] for row in rows("trend", *paths[::-1])], ["fedcba98.json", "1234567.json"])

    def test_a_step_down_names_what_shrank(self):
        got = result("trend", self.nights([build(300, 200)] * 7 + [build(300, 100)] * 7))
        self.assertEqual([(row["name"], row["before_us"], row["after_us"]) for row in got["sections"][1]["rows"]],
                         [("link", 200, 100)])

    def test_a_point_is_the_median_of_its_runs(self):
        for name, us in ("a/1", 100), ("a/2", 900), ("a/3", 200), ("b/1", 300):
            self.write(f"{name}.json", build(us))
        found = rows("trend", "-m", "total(^compile$)", self.folder / "b", f"{self.folder}/a/")
        self.assertEqual([(row["label"], row["runs"], row["value"]) for row in found], [("b", 1, 300), ("a", 3, 200)])

    def test_summaries_stand_in_with_their_labels(self):
        for number in range(12):
            trace = self.write("trace.json", build(300 if number < 6 else 600))
            (self.folder / "saved").mkdir(exist_ok=True)
            hotspan("save", "--label", f"<b>{number}", "-o", self.folder / f"saved/{number}.json", trace)
        got = result("trend", self.folder / "saved")
        self.assertEqual([(row["label"], row["step"]) for row in got["rows"] if row["step"]], [("<b>6", 1.75)])
        self.assertEqual(got["sections"][1]["rows"][0]["name"], "compile")
        html = hotspan("trend", self.folder / "saved", "-f", "html").stdout
        self.assertEqual((html.count("<circle"), html.count("<b>6")), (12, 0))
        self.assertIn("<title><b>6: 700 us</title>", unescape(html))

    def test_a_counter_that_was_not_recorded_has_no_value(self):
        history = self.nights([build(1, heap=5), build(1), build(1, heap=7)])
        self.assertEqual([row["value"] for row in rows("trend", "-m", "max(heap)", history)], [5, None, 7])

    def test_other_files_are_passed_over_and_a_damaged_night_is_a_loss(self):
        history = self.nights([build(100)] * 3)
        self.write("history/README.md", "notes")
        for _ in range(2):
            hotspan("trend", history, "-o", history / "trend.html")
        self.assertEqual(len(rows("trend", history)), 3)
        self.write("history/night-2.json", json.dumps(build(100))[:9])
        self.assertEqual([row["label"] for row in rows("trend", history, status=3)], ["night-1.json", "night-3.json"])

    def test_mistakes_are_named(self):
        history = self.nights([build(100)])
        for words, wanted in [(["-m", "wal", history], "no metric 'wal'; nearest: wall"),
                              (["-m", "wall <= 2s", history], "is no metric"),
                              (["-m", "self(nothing)", history], r"no run recorded self\(nothing\)"),
                              ([self.write("notes.txt", "hello")], "notes.txt"), ([], "name the points")]:
            with self.subTest(wanted):
                self.assertRegex(hotspan("trend", *words, status=2).stderr, wanted)
        self.assertIn("'wall' is not self(RE)", hotspan("save", "-m", "wall", "-o", "-", history, status=2).stderr)
