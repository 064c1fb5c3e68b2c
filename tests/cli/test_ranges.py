"""Every form of -r, and the commands that are about ranges."""
import json

import limits
from page import at, mark, page, picked, samples, span, task
from support import TestCase, by_name, hotspan, profile, rows

TRACE = page(mark("will", 100), mark("will", 120), mark("did", 150), mark("did", 160), mark("will", 400),
             mark("did", 480), mark("will", 900), span("open", 200, 30), span("open", 220, 50), span("open", 600, 10),
             span("2s", 700, 3), span("a..b@1", 710, 4), at("open", 800, 99), at("Layout", 110, 25), task(500, 60),
             task(100, 70), at("TimerFire", 140, 20))


class Forms(TestCase):
    def setUp(self):
        super().setUp()
        self.trace = self.write("page.json", TRACE)

    def test_each_form_has_its_length(self):
        for text, ms in [("100ms..0.25s", 150), ("900ms..", 100), ("..5000us", 5), ("will..did", 50 + 80),
                         ("will..did@2", 80), ("open", 70 + 10), ("open@2", 50), ("open@max", 50), ("Layout", 25),
                         ("task@2", 60), ("task@max", 70), ("50ms..did", 100), ("name:2s", 3), (r"a\.\.b\@1", 4)]:
            with self.subTest(text):
                self.assertEqual(rows("stat", self.trace, "-r", text)[0]["wall_us"], 1000 * ms)
                self.assertEqual(rows("stat", "-", "-r", text, stdin=self.trace.read_bytes())[0]["wall_us"], 1000 * ms)

    def test_totals_are_clipped_and_lists_are_not(self):
        self.assertEqual(by_name(rows("top", self.trace, "-r", "120ms..130ms"))["Layout"]["self_us"], 10000)
        self.assertEqual(picked(rows("list", "tasks", self.trace, "-r", "550ms.."), "id", "dur_us"),
                         [("task@2", 60000)])

    def test_several_ranges_stand_side_by_side(self):
        self.assertEqual(picked(rows("stat", self.trace, "-r", "will..did", "-r", "open"), "range", "occurrences",
                                "median_occurrence_us", "longest_occurrence_us"),
                         [("will..did", 2, 65000, 80000), ("open", 3, 30000, 50000)])

    def test_the_account_adds_up_and_gives_a_verdict(self):
        account = by_name(rows("top", "--by", "activity", self.trace, "-r", "will..did"))
        self.assertEqual({name: row["self_us"] for name, row in account.items() if row["self_us"]},
                         {"rendering": 25000, "scripting": 10000, "other": 15000, "idle": 80000})
        self.assertRegex(hotspan(self.trace, "-r", "will..did@2").stdout, "Verdict .*waiting")
        self.assertRegex(hotspan(self.trace, "-r", "Layout").stdout, "Verdict .*work: rendering")

    def test_a_range_that_matches_nothing_shows_what_would(self):
        for text, hint in [("opne", "nearest: open"), ("wil..did", "no mark is named 'wil'; nearest: will"),
                           ("open@4", "there are only 3\n"), ("2s..1s", "must end after it starts")]:
            self.assertIn(hint, hotspan("top", self.trace, "-r", text, status=2).stderr)

    def test_many_occurrences_fit_in_little_memory(self):
        count = 300000
        pieces = limits.joined(lambda i: b'{"name":"%s","ph":"X","ts":%d,"dur":%d}' % (
            (b"gap", 10 * (i // 2) + 1, 9) if i % 2 else (b"step", 10 * (i // 2) + 3, 2)), 2 * count)
        got = limits.run(pieces, "-r", "step", "--mem", "16M")
        self.assertEqual(got.result["rows"][0]["self_us"], 2 * count, got.message)


class Profiles(TestCase):
    STACKS = ["boot"] * 2 + ["boot>activate"] * 3 + ["(idle)"] * 20 + ["render"] * 2 + ["(idle)"] * 3 + ["activate"]

    def test_from_function_to_function(self):
        for content in profile(self.STACKS), page(samples(profile(self.STACKS))):
            found = rows("top", self.write("input", content), "-r", "fn:activate..fn:render")
            self.assertEqual({row["name"]: row["self_us"] for row in found if row["self_us"]},
                             {"activate": 3000, "(idle)": 20000})

    def test_stacks_in_order(self):
        self.assertEqual(picked(rows("list", "stacks", "-", "-r", "..30ms", stdin=self.text()), "start_us", "dur_us",
                                "stack"),
                         [(0, 2000, ["boot"]), (2000, 3000, ["boot", "activate"]), (25000, 2000, ["render"])])

    def test_regions_merge_over_gaps_and_are_ranges(self):
        flags = "-", "--focus", "activate", "--bucket", "10ms"
        self.assertEqual(picked(rows("list", "regions", *flags, stdin=self.text()), "id", "start_us", "busy_us"),
                         [("region@1", 0, 3000), ("region@2", 30000, 1000)])
        self.assertEqual(picked(rows("list", "regions", *flags, "--gap", 2, stdin=self.text()), "busy_us"), [(4000,)])
        self.assertEqual(by_name(rows("top", *flags, "-r", "region@1", stdin=self.text()))["activate"]["self_us"], 3000)

    def test_a_region_names_the_function_with_most_time_in_all_its_buckets(self):
        path = self.write("p.cpuprofile", profile((["a", "b", "c"] * 3 + ["b"]) * 3 + ["(idle)"] * 30 + ["c"] * 10))
        self.assertEqual(picked(rows("list", "regions", path, "--bucket", "10ms"), "start_us", "busy_us", "function"),
                         [(0, 30000, "b"), (60000, 10000, "c")])

    def text(self):
        return json.dumps(profile(self.STACKS)).encode()
