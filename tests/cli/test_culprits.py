"""What moved the layout, asked for a request or made styles slow. Times are milliseconds."""
from causes import API, data, finish, frame, script, send
from page import URL, at, page, picked
from support import TestCase, hotspan, rows

IMAGE, FONT = "https://shop.example/a.png", "https://shop.example/a.ttf"


def shift(time, score=0.1):
    return [*frame(time - 1, 3), at("LayoutShift", time, cat="loading", **data(weighted_score_delta=score))]


def stale(time, by):
    return [*script(time - 1, 2), at("ScheduleStyleRecalculation", time, **data(by))]


def selectors(time, *timings):
    keys = "selector", "elapsed (us)", "match_attempts", "match_count"
    stats = {"selector_timings": [dict(zip(keys, timing)) for timing in timings]}
    return at("SelectorStats", time, 0.1, args={"selector_stats": stats})


def change(time, by, kind, **changed):
    return at("ScheduleStyleInvalidationTracking", time, **data(by, invalidatedSelectorId=kind, **changed))


class Culprits(TestCase):
    def trace(self, *events):
        return self.write("page.json", page(*events))

    def test_the_cause_of_each_shift_also_in_a_cut(self):
        sized = IMAGE + "?sized"
        path = self.trace(
            script(1, 5), send(2, IMAGE), send(3, sized), send(4, FONT, resourceType="Font"),
            at("LayoutImageUnsized", 5, **data(nodeId=1)), at("PaintImage", 900, 1, **data(nodeId=1, url=IMAGE)),
            at("PaintImage", 902, 1, **data(nodeId=2, url=sized)),
            stale(80, "first"), finish(90, 1, 89, IMAGE), shift(100, 0.2),
            stale(180, "first"), finish(190, 1, 189, FONT), shift(200),
            finish(270, 1, 269, sized), stale(280, "first"), stale(290, "second"), shift(300),
            stale(380, "drawn"), frame(390, 2), shift(400))
        causes = [("image", IMAGE), ("font", FONT), ("script", "first"), (None, None)]
        self.assertEqual(picked(rows("list", "shifts", path), "cause", "detail"), causes)
        self.assertIn("0.200 at 0.100 s, came with the unsized image a.png", hotspan(path).stdout)
        for number, cause in enumerate(causes, 1):
            within = f"{100 * number - 2}ms..{100 * number + 5}ms"
            hotspan("cut", "-r", within, "-o", self.folder / "cut.json", path)
            self.assertEqual(picked(rows("list", "shifts", "-r", within, self.folder / "cut.json"), "cause", "detail"),
                             [cause])

    def test_the_initiator_of_a_request(self):
        path = self.trace(send(1, API, initiator={"url": "https://a:b@shop.example/a.css"}), send(2, IMAGE),
                          send(3, FONT, by=None))
        self.assertEqual([row["initiator"] for row in rows("list", "requests", path)],
                         ["https://shop.example/a.css", URL, None])

    def test_selectors_add_up_by_their_text(self):
        path = self.trace(selectors(10, (".a", 5, 10, 1), ('[b="c"]', 7, 3, 0)), selectors(500, (".a", 4, 20, 2)))
        fields = "selector", "total_us", "attempts", "matches"
        self.assertEqual(picked(rows("list", "selectors", path), *fields), [(".a", 9, 30, 3), ('[b="c"]', 7, 3, 0)])
        self.assertEqual(picked(rows("list", "selectors", "-r", "400ms..", path), *fields), [(".a", 4, 20, 2)])
        self.assertIn("the slowest selector is .a, 9 us", hotspan(path).stdout.replace(".00", ""))

    def test_the_change_behind_the_longest_restyling(self):
        path = self.trace(change(10, "hover", "pseudo", changedPseudo="focus"), at("UpdateLayoutTree", 20, 5),
                          at("UpdateLayoutTree", 30, 90), change(200, "toggle", "class", changedClass="dark"),
                          change(201, "toggle", "class", changedClass="dark"), at("UpdateLayoutTree", 210, 40))
        self.assertEqual(picked(rows("list", "invalidations", path), "kind", "reason", "function", "count"),
                         [("style", "class dark", "toggle", 2), ("style", "pseudo focus", "hover", 1)])
        self.assertIn("40.0 ms at 0.210 s, after toggle changed class dark (", hotspan(path).stdout)

    def test_of_several_changes_the_one_that_reached_most_elements(self):
        def reached(time, address):
            return at("StyleInvalidatorInvalidationTracking", time, **data(invalidationList=[{"id": address}]))

        path = self.trace(change(10, "tick", "class", changedClass="odd", invalidationSet="0x1a0"),
                          reached(11, "0x1a0"),
                          change(12, "toggle", "class", changedClass="dark", invalidationSet="0x1b0"),
                          at("UpdateLayoutTree", 20, 40), reached(21, "0x1b0"), reached(22, "0x1b0"))
        for _ in "text", "index":
            self.assertIn("after toggle changed class dark, among other changes", hotspan(path).stdout)
            self.assertEqual(len(rows("list", "invalidations", path)), 2)
            hotspan("index", path)

    def test_a_shift_is_not_pinned_on_the_first_of_several_scripts(self):
        self.assertIn("after a change by spin (list", hotspan(self.trace(stale(80, "spin"), shift(100))).stdout)
        self.assertRegex(hotspan(self.trace(stale(80, "spin"), script(90, 2), shift(100))).stdout,
                         r"by spin or by a script after it\s+\(tree -r 80000us..100000us\)")
