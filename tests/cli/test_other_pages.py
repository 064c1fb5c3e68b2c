"""The pages of diff, check and trend."""
import re
import unittest

from pictures import Html
from support import TestCase, event, profile

GREY = "#e2e2e2"


def is_orange(colour):
    red, _, blue = bytes.fromhex(colour[1:])
    return red > blue


class DiffColours(TestCase):
    def setUp(self):
        super().setUp()
        for side, shaky, slow in (("base", (10, 20, 30, 40, 50), 20), ("same", (12, 35, 45, 55, 60), 20),
                                  ("slow", (12, 35, 45, 55, 60), 200)):
            for run, length in enumerate(shaky):
                self.write(f"{side}/{run}.cpuprofile", profile(["shaky"] * length + ["planted"] * (slow + run)))

    def test_only_a_real_change_has_a_colour_whatever_the_table_shows(self):
        for flags in (), ("-n", "1"), ("--min", "1s"), ("--name", "shaky"), ("--by", "package"), ("--by", "file"):
            with self.subTest(flags):
                same = Html("diff", self.folder / "base", self.folder / "same", *flags).colours()
                self.assertEqual(same, {"(all)": GREY, "shaky": GREY, "planted": GREY})
                slow = Html("diff", self.folder / "base", self.folder / "slow", *flags).colours()
                self.assertEqual((slow["shaky"], is_orange(slow["planted"])), (GREY, True))

    def test_without_a_test_the_legend_promises_none(self):
        html = Html("diff", self.folder / "base/0.cpuprofile", self.folder / "same/4.cpuprofile")
        self.assertTrue(is_orange(html.colours()["shaky"]))
        self.assertNotIn("Grey is noise", html.text)

    def test_a_package_leads_to_its_functions(self):
        links = Html("diff", self.folder / "base", self.folder / "slow", "--by", "package").links()
        self.assertEqual([name for name, _ in links["file://"]], ["planted", "shaky"])

    def test_a_trace_without_samples_adds_no_frames_to_those_of_functions(self):
        for side in "base", "slow":
            self.write(f"{side}/slices.json", [event("work", 0, 1000)])
        html = Html("diff", self.folder / "base", self.folder / "slow", "--by", "function", "--runs", "folder")
        self.assertEqual(sorted(html.tree()), ["(all)", "planted", "shaky"])

    def test_functions_of_one_name_stay_apart_when_lines_move(self):
        def run(name, line, second):
            def get(file):
                return [{"functionName": "get", "url": f"file:///{file}", "lineNumber": line, "columnNumber": 0}]
            return self.write(name, profile([get("a.js")] + [get("b.js")] * second))
        tree = Html("diff", run("base.cpuprofile", 1, 2), run("new.cpuprofile", 5, 7)).panel()["tree"]
        self.assertEqual([(base, now) for _, _, now, _, base, *_ in tree[1:]], [(1000, 1000), (2000, 7000)])


class Check(TestCase):
    def test_the_verdict_comes_first_and_amounts_have_units(self):
        path = self.write("a.cpuprofile", profile([["f<b>"]] * 1500))
        for limit, verdict, status in ("1s", "FAIL", 1), ("2s", "PASS", 0):
            html = Html("check", self.write("budget", f"busy <= {limit}\n"), path, status=status)
            self.assertRegex(html.text, f"<title>{verdict}: ")
            self.assertRegex(html.text, f'<section id="verdict"><h2><b class="\\w+">{verdict}</b>')
            self.assertEqual(html.cells, [verdict.lower(), "1.50 s", f"{limit[0]}.00 s"])
            self.assertEqual("f&#60;b&#62;" in html.text, verdict == "FAIL")


class Trend(TestCase):
    def test_a_fall_and_a_rise_differ_and_labels_keep_their_numbers(self):
        for night in range(30):
            self.write(f"nights/linux-x64-release-nightly-{night:02}-with-all-features.json",
                       [event("work", 0, (100_000, 200_000, 100_000)[night // 10] + night % 3)])
        text = Html("trend", self.folder / "nights").text
        steps = re.findall(r'fill="(#\w+)">([+-]\d+)% at [^<]*?-(\d\d)-', text)
        self.assertEqual([(is_orange(colour), *rest) for colour, *rest in steps],
                         [(True, "+100", "10"), (False, "-50", "20")])
        self.assertEqual(re.findall(r'<dd( class="caution")?>([+-])', text), [(' class="caution"', "+"), ("", "-")])

    def test_each_label_stands_at_its_own_point(self):
        for night in range(12):
            self.write(f"nights/the-build-of-night-{night:02}.json", [event("work", 0, 1000 + night % 2)])
        text = Html("trend", self.folder / "nights").text
        dots = re.findall(r'<circle cx="([^"]+)"', text)
        labels = re.findall(r'<text x="([^"]+)"[^>]*>[^<]*-(\d\d)\.json', text)
        self.assertEqual(labels[0][1], "11")
        self.assertEqual([x for x, _ in labels], [dots[int(night)] for _, night in labels])


if __name__ == "__main__":
    unittest.main()
