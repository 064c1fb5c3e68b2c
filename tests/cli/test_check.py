"""check: the language of budgets, verdicts, suspects, and each way to write them."""
import shlex
from xml.etree import ElementTree

from support import DATA, RECORDED, TestCase, event, hotspan, profile, result, rows

PAGE = RECORDED / "chrome-planted.json.gz"
STEADY, NOISY, SLOW = [10, 11, 12, 13, 14], [9, 10, 16, 17, 18], [20, 21, 22, 23, 24]


class CheckTest(TestCase):
    def runs(self, name, milliseconds, hot="parse"):
        """A folder of profiles with that long in `hot`, and 30 ms in draw."""
        for number, time in enumerate(milliseconds):
            self.write(f"{name}/{number}.cpuprofile", profile([["main", hot]] * time + ["main>draw"] * 30))
        return self.folder / name

    def words(self, budget, new, base=None):
        return ["check", self.write("budget.txt", budget), self.runs("new", new),
                *(["--base", self.runs("base", base)] if base else [])]

    def verdicts(self, budget, new, base=None, *flags, status=0):
        return [row["verdict"] for row in rows(*self.words(budget, new, base), *flags, status=status)]


class Verdicts(CheckTest):
    def test_the_median_is_held_to_the_limit(self):
        budget = "self(parse) <= 11.5ms\nself(parse) <= 11.499ms\ncount(parse) <= 12"
        found = rows(*self.words(budget, [500, 1, 11, 12]),
                     status=1)
        self.assertEqual([(row["value"], row["limit"], row["base"], row["verdict"]) for row in found],
                         [(11500, 11500, None, "pass"), (11500, 11499, None, "fail"), (11.5, 12, None, "pass")])

    def test_allowances_add_up_and_the_change_is_tested(self):
        row, = rows(*self.words("self(parse) <= base +10% +1ms +15% +500us", SLOW, STEADY), status=1)
        self.assertEqual((row["value"], row["base"], row["limit"], row["verdict"]), (22000, 12000, 16500, "fail"))
        self.assertAlmostEqual(row["p_value"], 1 / 252)

    def test_noise_is_unsure(self):
        self.assertEqual(self.verdicts("self(parse) <= base", NOISY, STEADY), ["unsure"])
        self.assertEqual(self.verdicts("self(parse) <= base", NOISY, STEADY, "--fail-unsure", status=1), ["unsure"])

    def test_only_rules_that_are_all_kept_say_pass(self):
        for budget, word in (("self(parse) <= base\nwall <= 1s", "UNSURE"), ("warn wall <= 1ms", "WARN"),
                             ("wall <= 1s", "PASS")):
            words = self.words(budget, NOISY, STEADY)
            self.assertEqual(hotspan(*words).stdout.split(":")[0], word)
            self.assertEqual(hotspan(*words, "-f", "md").stdout.split(":")[0], f"**{word}**")

    def test_a_function_that_was_renamed_does_not_pass(self):
        words = ["check", self.write("budget.txt", "self(^parse$) <= base"), self.runs("new", SLOW, hot="parse2"),
                 "--base", self.runs("base", STEADY)]
        self.assertEqual([(row["verdict"], row["vanished"]) for row in rows(*words, status=1)], [("fail", True)])
        self.assertIn("another name", hotspan(*words, status=1).stdout)

    def test_one_side_cannot_contain_the_other(self):
        budget, base, new = self.write("budget.txt", "wall <= base"), self.runs("r/a", STEADY), self.runs("r/b", SLOW)
        for sides in [base.parent, "--base", base], [new, "--base", base.parent]:
            self.assertRegex(hotspan("check", budget, *sides, status=2).stderr, "0.cpuprofile is both in the base")
        hotspan("check", budget, base, "--base", base)

    def test_a_warn_rule_never_fails(self):
        self.assertEqual(self.verdicts("warn wall <= base\nwarn wall <= 1ms", SLOW, STEADY), ["warn", "warn"])
        self.assertEqual(self.verdicts("warn wall <= base", NOISY, STEADY, "--fail-unsure"), ["unsure"])

    def test_a_count_needs_no_test_but_a_time_needs_four_runs(self):
        self.assertEqual(self.verdicts("count(parse) <= base +10%\ncount(parse) <= base", [11], [10], status=1),
                         ["pass", "fail"])
        self.assertRegex(hotspan(*self.words("\nwall <= base", SLOW[:3], STEADY), status=2).stderr,
                         "budget.txt:2: .*at least 4 runs a side.* 3 new and 5")

    def test_a_function_that_a_side_lacks_took_no_time(self):
        row, = rows("check", self.write("budget.txt", "self(^parse$) <= base +5ms"), self.runs("new", SLOW),
                    "--base", self.runs("base", STEADY, hot="lex"), status=1)
        self.assertEqual((row["base"], row["verdict"]), (0, "fail"))

    def test_what_was_not_recorded_is_an_error(self):
        for budget, said in (("self(prase) <= 1s", "no function or slice matches"), ("inp <= 1s", "did not record inp"),
                             ("[a..b]\nwall <= 1s", "no mark is named 'a'"), ("wall <= base", "--base")):
            self.assertIn(said, hotspan(*self.words(budget, STEADY), status=2).stderr)

    def test_sections_are_ranges(self):
        found = rows(*self.words("wall <= 1s\n[2ms..5ms]\nwall <= 1s\n[]\nself(draw) <= 1s", [10]), "-r", "..20ms")
        self.assertEqual([(row["range"], row["value"]) for row in found],
                         [("..20ms", 20000), ("2ms..5ms", 3000), ("..20ms", 10000)])

    def test_the_base_needs_only_the_ranges_that_are_compared(self):
        new = self.write("new.json", [event("old", 0, 10), event("added", 20, 5)])
        budget = self.write("budget.txt", "[added]\nwall <= 5us\n[old]\ncount(.) <= base")
        found = rows("check", budget, new, "--base", self.write("base.json", [event("old", 0, 9)]))
        self.assertEqual([(row["value"], row["base"]) for row in found], [(5, None), (1, 1)])

    def test_partial_input_never_passes(self):
        words = [*self.words("wall <= 1s", STEADY), DATA / "awkward/cut_mid_event.json"]
        self.assertTrue(hotspan(*words, status=3).stdout.startswith("INCOMPLETE"))
        self.assertRegex(hotspan(*words, "-f", "md", status=3).stdout, r"(?s)^\*\*INCOMPLETE.*cut_mid_event.json")
        suite = ElementTree.fromstring(hotspan(*words, "-f", "junit", status=3).stdout)[0]
        self.assertEqual((suite.get("tests"), suite.get("errors")), ("2", "1"))
        self.assertIn("cut_mid_event.json", suite.find("testcase/error").text)

    def test_the_sides_cannot_be_mixed_up(self):
        self.assertIn("--base takes one path",
                      hotspan(*self.words("wall <= base", SLOW, STEADY), PAGE, status=2).stderr)
        self.assertIn("budget first", hotspan("check", PAGE, self.folder / "budget.txt", status=2).stderr)


class Language(CheckTest):
    def test_windows_spacing_and_letter_case(self):
        text = "# limits\r\n\r\n\tWall<=1.5 S  # in all\r\n [ 0s..1s ] # [start]\r\n"
        text += "WARN Self(parse)<=Base+ 10 %+2MS\r\n"
        for encoding in "utf-8", "utf-8-sig", "utf-16":
            found = rows(*self.words(text.encode(encoding), STEADY, STEADY))
            self.assertEqual([(row["range"], row["limit"], row["budget_line"]) for row in found],
                             [(None, 1500000, 3), ("0s..1s", 15200, 5)])

    def test_a_comment_ends_with_any_kind_of_line_end(self):
        for end in "\r", "\n", "\r\n", "\f", "\x85", "\u2028":
            found = rows(*self.words(end.join(["wall <= 1s # roomy", "", "wall <= 1ms"]), [5]), status=1)
            self.assertEqual([(row["budget_line"], row["verdict"]) for row in found], [(1, "pass"), (3, "fail")])

    def test_an_expression_may_hold_anything(self):
        row, = rows(*self.words("self(^(#parse|parse|a<=b)$) <= 1s # or (less) <= 2s", [7]))
        self.assertEqual((row["rule"], row["value"]), ("self(^(#parse|parse|a<=b)$) <= 1s", 7000))

    def test_errors_give_line_and_column(self):
        for line, column, said in (("wal <= 1s", 1, "nearest: wall"), ("  wall < 1s", 8, "expected <="),
                                   ("wall <= 200", 9, "with its unit"), ("wall <=", 8, "expected a time"),
                                   ("reflows <= 3ms", 12, "without a unit"), ("wall <= 10%", 9, "base +10%"),
                                   ("wall <= 1s +2s", 12, "only 'base'"), ("wall <= base -5%", 14, "allowance"),
                                   ("wall <= base +x%", 15, "percentage"), ("wall <= -1s", 9, "expected a time"),
                                   ("self(é[) <= 1s", 6, "no regular expression"), ("self(é) <= x", 12, "not 'x'"),
                                   ("self(a <= 1s", 5, "has no )"), ("mean(a) <= 1s", 1, "self(RE)"),
                                   ("[open", 6, "end with ]"), ("[2s..1s]", 2, "must end after it starts"),
                                   ("<= 1s", 1, "expected a rule")):
            with self.subTest(line):
                error = hotspan(*self.words(f"wall <= 1s\r\n{line}\r\n", [1]), status=2).stderr
                self.assertIn(f"budget.txt:2:{column}: ", error)
                self.assertIn(said, error)
        self.assertIn("no rules", hotspan(*self.words("# none yet\n", [1]), status=2).stderr)


class Explanations(CheckTest):
    def suspects(self, *words):
        found = result(*words, status=1)
        return found["sections"][0]["rows"], [shlex.split(row["evidence"])[1:] for row in found["rows"]]

    def test_against_a_base_the_function_that_grew_is_named(self):
        suspects, (evidence,) = self.suspects(*self.words("busy <= base", SLOW, STEADY))
        self.assertEqual([(row["name"], row["value_us"], row["base_us"]) for row in suspects],
                         [("parse", 22000, 12000)])
        shown = rows(*evidence)[0]
        self.assertEqual((shown["name"], shown["delta_self_us"]), ("parse", 10000))

    def test_alone_the_heaviest_are_named_with_the_median_run(self):
        suspects, (evidence,) = self.suspects(*self.words("[0s..1s]\nbusy <= 1ms", [90, 12, 1]))
        self.assertEqual([(row["name"], row["value_us"]) for row in suspects], [("draw", 30000), ("parse", 12000)])
        self.assertEqual(evidence, ["top", str(self.folder / "new/1.cpuprofile"), "-r", "0s..1s"])

    def test_each_metric_of_a_page_has_its_own_suspects(self):
        budget = self.write("budget.txt", "inp <= 0\nreflows <= 0\ncls <= 0\nrendering <= 0\ncount(^Layout$) <= 0")
        suspects, evidence = self.suspects("check", budget, PAGE)
        self.assertEqual({row["budget_line"]: row["name"] for row in reversed(suspects)},
                         {1: "onAddToCart", 2: "resizeCards", 4: "UpdateLayoutTree", 5: "Layout"})
        for command in evidence:
            self.assertTrue(rows(*command), command)

    def test_text_and_markdown_start_with_the_verdict(self):
        words = self.words("self(parse|lex) <= base\nwall <= 1s", SLOW, STEADY)
        text, markdown = (hotspan(*words, "-f", name, status=1).stdout for name in ("text", "md"))
        self.assertTrue(text.startswith("FAIL: 1 of 2 rules broken"), text)
        self.assertTrue(markdown.startswith("**FAIL**: 1 of 2 rules broken"), markdown)
        self.assertIn("| **fail** | `self(parse\\|lex) <= base` | 22.0 ms | 12.0 ms | 12.0 ms | +83% | 0.004 |",
                      markdown)
        for output in text, markdown:
            self.assertIn("parse app.js:1   22.0 ms, was 12.0 ms", output)
            self.assertIn("--name 'parse|lex'", output)

    def test_markdown_fits_a_comment_and_keeps_what_fails(self):
        words = self.words("wall <= 1s\n" * 3000 + "self(draw) <= 1ms\n" + "warn wall <= 1ms\n" * 999, [5])
        text = hotspan(*words, "-f", "md", status=1).stdout
        self.assertLessEqual(len(text), 65536)
        self.assertIn("| **fail** | `self(draw) <= 1ms`", text)
        self.assertIn("**fail** on line 3001", text)
        rules, explanations = text.count("\n| ") - 1, text.count(" of the budget: ")
        self.assertIn(f"{4000 - rules:,} of the rules and {1000 - explanations:,} of the explanations", text)
        self.assertEqual(hotspan(*words, "-f", "md", "-n", 0, status=1).stdout.count("\n| ") - 1, 4000)

    def test_markdown_shortens_a_name_that_would_not_fit(self):
        text = hotspan("check", self.write("budget.txt", "busy <= 0"), self.runs("new", [50], hot="\x01" * 70000),
                       "-f", "md", status=1).stdout
        self.assertLessEqual(len(text), 65536)
        self.assertIn("draw app.js:1", text)

    def test_junit(self):
        hotspan(*self.words("wall <= 1s\n[0s..1s]\nbusy <= base\nwarn wall <= 0", SLOW, STEADY),
                "-o", self.folder / "report.xml", status=1)
        suite = ElementTree.parse(self.folder / "report.xml").getroot()[0]
        self.assertEqual((suite.get("tests"), suite.get("failures"), suite.get("errors")), ("3", "1", "0"))
        self.assertEqual([(case.get("name"), case[0].tag) for case in suite],
                         [("wall <= 1s", "system-out"), ("[0s..1s] busy <= base", "failure"),
                          ("[0s..1s] warn wall <= 0", "system-out")])
        self.assertIn("hotspan diff", suite[1][0].text)

    def test_a_name_stays_text(self):
        name = "</failure>&\x1b[2J\n```@all"
        words = ["check", self.write("budget.txt", "busy <= 0"), self.runs("new", [50], hot=name)]
        text, markdown, junit = (hotspan(*words, "-f", to, status=1).stdout for to in ("text", "md", "junit"))
        visible = "</failure>&\\x1b[2J\\n```@all"
        self.assertIn(visible, text)
        self.assertIn("\n      " + visible, markdown)
        self.assertIn(visible, ElementTree.fromstring(junit).find(".//failure").text)


class LostRuns(TestCase):
    def test_a_profile_full_of_zero_bytes_is_not_passed_over(self):
        self.write("runs/1.cpuprofile", profile(["a", "a"]))
        self.write("runs/2.cpuprofile", bytes(4096))
        done = hotspan("check", self.write("budget", "wall <= 1s\n"), self.folder / "runs", status=3)
        self.assertIn("2.cpuprofile", done.stderr)
