"""diff does not take the short names of a minified script for what they say."""
from page import picked
from support import TestCase, hotspan, profile, result
from test_maps import source_map

URL = "https://shop.example/app.js"
BASE = [("a", 400, 200), ("b", 500, 20), ("", 600, 30), ("render", 700, 30)]
REBUILT = [("b", 410, 200), ("c", 510, 20), ("", 610, 30), ("render", 710, 120)]


class Minified(TestCase):
    def runs(self, side, functions, url=URL, count=4):
        """Each function is a name, a column from 1 and its milliseconds."""
        for run in range(count):
            self.write(f"{side}/{run}.cpuprofile", profile([
                [{"functionName": name, "url": url, "lineNumber": 0, "columnNumber": column - 1}]
                for name, column, ms in functions for _ in range(ms + run)]))
        return self.folder / side

    def diff(self, *args):
        found = result("diff", *args)
        return (sorted(picked(found["rows"], "column", "change", "noise", "total_noise"), key=lambda row: row[0]),
                [warning["code"] for warning in found["warnings"]])

    def test_what_a_rebuilt_script_leaves_over_gets_no_verdict(self):
        for urls in (URL, URL), (URL.replace(".js", ".1a2b3c4d.js"), URL.replace(".js", ".5e6f7a8b.js")):
            found, warnings = self.diff(self.runs("base", BASE, urls[0]), self.runs("new", REBUILT, urls[1]))
            self.assertEqual(found, [(column + moved, change, None, None) for column in (400, 500, 600)
                                     for moved, change in ((0, "gone"), (10, "new"))] + [(710, None, False, False)])
            self.assertEqual(warnings, ["minified"])

    def test_text_has_only_the_functions_that_it_can_judge(self):
        for count in 1, 4:
            sides = self.runs("base", BASE, count=count), self.runs("new", REBUILT, count=count)
            done = hotspan("diff", *sides, "-n", 1)
            self.assertRegex(done.stdout, r"Regressions\n.*\n.* render +app.js:1:710\n\nNot compared")
            self.assertIn("--base-maps", done.stderr)
        text = hotspan("diff", self.runs("base", BASE[:3], count=4), self.runs("new", REBUILT[:3], count=4)).stdout
        self.assertNotRegex(text, "Regressions|Improvements|Nothing changed")

    def test_in_the_same_build_short_names_pair_and_new_ones_are_judged(self):
        slower = [("a", 400, 400), *BASE[1:], ("z", 9, 90)]
        found, warnings = self.diff(self.runs("base", BASE), self.runs("new", slower))
        self.assertEqual((found[:2], warnings), ([(9, "new", False, False), (400, None, False, False)], []))

    def test_a_tenth_must_be_left_over_on_both_sides(self):
        for ms, warnings in (9, []), (10, ["minified"]):
            base = self.runs("base", [("a", 400, ms), ("render", 700, 100 - ms)], count=1)
            self.assertEqual(self.diff(base, self.runs("new", REBUILT, count=1))[1], warnings)

    def test_short_names_still_follow_a_move_in_written_code(self):
        self.assertEqual(self.diff(self.runs("base", [("run", 10, 50)]), self.runs("new", [("run", 300, 200)])),
                         ([(300, None, False, False)], []))

    def test_a_script_with_a_map_is_not_minified_even_if_its_source_has_long_lines(self):
        for side, column in ("base", 400), ("new", 450):
            self.write(f"{side}-maps/app.js.map", source_map((9, 0, 0, column, 0), names=["run"]))
        found = self.diff(self.runs("base", [("a", 11, 50)]), self.runs("new", [("b", 11, 200)]),
                          "--maps", self.folder / "new-maps", "--base-maps", self.folder / "base-maps")
        self.assertEqual(found, ([(451, None, False, False)], []))
