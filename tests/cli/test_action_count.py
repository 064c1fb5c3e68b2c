"""Bazel's counter stands in for the actions that a slim profile has merged away."""
from support import TestCase, event
from test_report import finding

SECOND = 1_000_000


class ActionCount(TestCase):
    def build(self, *counts, name="build.json"):
        """One action of 4 s, and a count for each second."""
        return self.write(name, [
            event("thread_name", 0, ph="M", tid=0, args={"name": "Critical Path"}),
            event("Linking", 0, 4 * SECOND, cat="action processing"), event("build", 0, 6 * SECOND, tid=2),
            *(event("action count", i * SECOND, ph="C", args={"local action": "9", **({"action": str(n)} if n else {})})
              for i, n in enumerate(counts))])

    def test_the_counter_has_the_work_and_is_active_above_zero(self):
        path = self.build(2, 2, 1.5, 1, 0, 1)
        self.assertIn("7.50 s of work in 5.00 s: 1.5 at once", finding("Actions", path))
        self.assertIn("3.50 s of work in 2.00 s", finding("Actions", path, "-r", "1s..3s"))

    def test_only_past_five_percent(self):
        self.assertIn("4.00 s of work", finding("Actions", self.build(1.2, 1, 1, 1)))
        self.assertIn("4.25 s of work", finding("Actions", self.build(1.25, 1, 1, 1)))

    def test_each_file_is_judged_by_itself(self):
        self.assertIn("12.0 s of work in 8.00 s", finding("Actions", self.build(2, 2, 2, 2), self.build(name="b.json")))

    def test_it_does_not_stand_in_for_chosen_actions(self):
        self.assertIn("4.00 s of work", finding("Actions", self.build(2, 2, 2, 2), "--where", "name=Linking"))
