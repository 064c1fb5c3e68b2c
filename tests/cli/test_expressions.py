"""Expressions through the command line. tests/unit/test_pattern.c has their syntax."""
from support import TestCase, event, hotspan, profile, rows


class Expressions(TestCase):
    def test_a_repeated_flag_means_either_with_its_own_case(self):
        path = self.write("p.cpuprofile", profile(list("aAbBcC"), url="-"))
        for first, second, wanted in ("a", "(?i)b", "abB"), ("(?i)a", "b", "aAb"), ("(?i)a|b", "c", "aAbBc"):
            for flag in "--focus", "--name":
                self.assertCountEqual([row["name"] for row in rows("top", path, flag, first, flag, second)], wanted)

    def test_the_match_limit_is_an_error_wherever_an_expression_is_used(self):
        name, costly = "a" * 80 + "!", r"^(a|aa)+\1$"
        sampled, traced = self.write("p.cpuprofile", profile([name])), self.write("t.json", [event(name, 0, 5)])
        budget = self.write("budget", f"self({costly}) <= 1s")
        for args in (["top", sampled, sampled, "-j2", "--focus", costly], ["top", sampled, "--ignore", costly],
                     ["top", traced, "--hide", costly], ["top", sampled, "--name", costly],
                     ["top", sampled, "-r", f"fn:{costly}.."], ["stat", sampled, "-m", f"self({costly})"],
                     ["check", budget, sampled], ["list", "events", traced, "--name", costly],
                     ["export", "-f", "folded", sampled, "--name", costly], ["cut", traced, "--name", costly]):
            with self.subTest(args):
                done = hotspan(*args, status=2)
                self.assertRegex(done.stderr, r"\Ahotspan: .*takes too many steps on 'a+!'.*\n\Z")
                self.assertEqual(done.stdout, "")
