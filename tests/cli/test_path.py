"""list path, and the ranges and verdicts that go with it. Times are milliseconds."""
import random

from causes import (API, as_packets, between, callback, data, dispatch, finish, fire, frame, handle, post, script, send,
                    set_timer)
from page import URL, at, mark, page, picked, samples, span, task, thread_name, us
from support import TestCase, hotspan, profile, result, rows

TICKS = [script(1, 1), set_timer(9, 1.5, 37, "tick", True), *(fire(9, start, 1) for start in (38, 75, 200, 260, 400))]
CHAIN = [script(10, 10), set_timer(1, 18, 100, "debounce"), fire(1, 118, 12), send(128, by="search"),
         finish(330, 1, 329), script(331.5, 8.5), post(7, 339, "askWorker"), handle(7, 345, 180, tid=2),
         post(8, 520, "reply", tid=2), handle(8, 526, 10), between(11, 535),
         thread_name("DedicatedWorker thread", 1, 2)]


def click(start, handled, done, painted):
    timing = {"type": "click", "interactionId": 1, "timeStamp": start, "processingStart": handled,
              "processingEnd": done,
              "duration": painted - start}
    return [*span("EventTiming", start, painted - start, cat="devtools.timeline", args={"data": timing}),
            *dispatch("click", handled, done - handled)]


def load(start, painted, name="N1"):
    ids = {"navigationId": name, "isOutermostMainFrame": True, "isMainFrame": True}
    begun = {"frame": "MAIN", "data": {**ids, "documentLoaderURL": "https://shop.example/", "isLoadingMainFrame": True}}
    shown = {"frame": "MAIN", "data": {**ids, "nodeId": 8, "nodeName": "IMG id='hero'", "candidateIndex": 1}}
    paints = [at("largestContentfulPaint::Candidate", painted, ph="R", args=shown),
              at("LargestImagePaint::Candidate", painted, ph="R", **data(DOMNodeId=8, imageUrl=API))] if painted else []
    return [at("navigationStart", start, ph="R", cat="blink.user_timing", args=begun), *paints]


class PathCase(TestCase):
    def trace(self, *events):
        return self.write("page.json", page(*events))

    def steps(self, *events, within="go..done", fields=()):
        found = rows("list", "path", "-r", within, self.trace(*events))
        return [(row["kind"], row["dur_us"] / 1000, *(row[field] for field in fields)) for row in found]


class Links(PathCase):
    def test_a_chain_crosses_threads_beside_a_ticking_interval(self):
        self.assertEqual(self.steps(*TICKS, *CHAIN, fields=("tid", "function", "guessed")), [
            ("run", 7, "1", None, False), ("timer", 100, "1", "debounce", False), ("run", 10, "1", None, False),
            ("network", 202, "1", "search", True), ("run", 1, "1", None, True), ("unknown", 0.5, "1", None, False),
            ("run", 7.5, "1", None, False), ("message", 6, "2", "askWorker", False), ("run", 175, "2", None, False),
            ("message", 6, "1", "reply", False), ("run", 9, "1", None, False)])

    def test_work_has_its_hottest_function_and_slice(self):
        stacks = ["(idle)"] * 10 + ["main>start"] * 10 + ["main>hog"] * 80 + ["main>end"] * 10
        self.assertEqual(self.steps(script(10, 10), set_timer(1, 19, 20), script(20, 80), at("Layout", 25, 60),
                                    fire(1, 100, 10), between(11, 109), samples(profile(stacks)),
                                    fields=("function", "detail")),
                         [("run", 8, "start", "FunctionCall"), ("timer", 20, "later", None),
                          ("queue", 61, "hog", "Layout"), ("run", 9, "end", "FunctionCall")])

    def test_each_callback(self):
        for asked, called, kind, members in (
                ("RequestAnimationFrame", "FireAnimationFrame", "frame", {"id": 1}),
                ("RequestIdleCallback", "FireIdleCallback", "timer", {"id": 1}),
                ("SchedulePostTaskCallback", "RunPostTaskCallback", "timer", {"taskId": 1}),
                ("ScheduleYieldContinuation", "RunYieldContinuation", "timer", {"taskId": 1})):
            self.assertEqual(self.steps(script(10, 10), at(asked, 19, **data("ask", **members)),
                                        callback(called, 50, 10, **members), between(11, 59), fields=("function",)),
                             [("run", 8, None), (kind, 31, "ask"), ("run", 9, None)], asked)

    def test_an_interval_goes_on_from_the_end_of_its_last_fire(self):
        self.assertEqual(self.steps(script(10, 10), set_timer(1, 19, 50, repeats=True), fire(1, 69, 10),
                                    fire(1, 119, 10), between(11, 128)),
                         [("run", 8), ("timer", 50), ("run", 9.999), ("timer", 40.001), ("run", 9)])

    def test_a_parse_that_outlasts_the_download_also_in_a_binary_trace(self):
        parse = at("v8.parseOnBackground", 30, 268, tid=7, **data(requestId=URL, url=URL))
        trace = page(script(10, 10), send(19, URL), parse, finish(300, 10, 200, URL), between(11, 309))
        for path in self.write("t.json", trace), self.write("t.pftrace", as_packets(trace)):
            self.assertEqual(picked(rows("list", "path", "-r", "go..done", path), "kind", "dur_us", "detail")[1:3],
                             [("network", 181000, URL), ("compile", 100000, URL)])
            self.assertEqual(picked(rows("list", "waits", path), "cause"), [("compile",)])

    def test_a_reply_follows_the_last_send_that_is_no_heartbeat(self):
        def socket(name, time, by=None, **more):
            return at(f"WebSocket{name}", time, **data(by, identifier=1, **more))

        events = [*TICKS, socket("Create", 1.6, url="wss://live.example/"), script(10, 10), socket("Send", 19, "call"),
                  socket("Send", 38.5, "ping"), socket("Send", 75.5, "ping"), task(100, 60), socket("Receive", 100.1),
                  at("FunctionCall", 101, 58), between(11, 150)]
        self.assertEqual(self.steps(*events, fields=("function", "detail"))[1],
                         ("network", 81, "call", "wss://live.example/"))
        self.assertEqual(picked(rows("list", "tasks", self.trace(*events)), "scheduled_by"), [("call",)])

    def test_messages_that_lead_to_each_other_end(self):
        self.assertEqual(self.steps(handle(1, 50, 10), handle(2, 50, 10, tid=2), post(1, 55, tid=2), post(2, 55),
                                    between(11, 59)), [("unknown", 39), ("run", 9)])

    def test_a_guess_passes_over_what_would_have_run_anyway(self):
        old = [script(3, 2), send(4), set_timer(2, 4.5, 100)]
        noise = [fire(2, 104.5, 2), finish(120, 2, 119), dispatch("mousemove", 140, 2), frame(160, 2), task(180, 2),
                 at("RequestIdleCallback", 12, **data(id=1)), callback("FireIdleCallback", 220, 2, id=1)]
        self.assertEqual(self.steps(*TICKS, *old, *noise, script(10, 10), script(300, 10), between(11, 309)),
                         [("run", 9), ("unknown", 280), ("run", 9)])

    def test_scheduled_by(self):
        path = self.trace(script(10, 60), set_timer(1, 20, 0, "debounce"), fire(1, 80, 60), send(90),
                          script(200, 60), at("ResourceFinish", 210, **data(requestId=API)))
        self.assertEqual(picked(rows("list", "tasks", path), "scheduled_by"), [(None,), ("debounce",), (None,)])

    def test_a_program_that_records_no_links_gives_only_guesses(self):
        step = {"ph": "X", "name": "step", "pid": 1, "tid": 1, "ts": 0, "dur": 9000}
        for events, guessed in ([step], False), ([step, {**step, "name": "reduce", "tid": 2}], True):
            found = rows("list", "path", "-t", "1:1", "-r", "1ms..5ms", self.write("t.json", events))
            self.assertEqual(picked(found, "detail", "guessed"), [("step", guessed)])

    def test_it_needs_a_range(self):
        self.assertIn("-r", hotspan("list", "path", self.trace(*CHAIN), status=2).stderr)


class Paints(PathCase):
    def test_an_input_takes_only_its_handlers(self):
        self.assertEqual(self.steps(script(90, 40), click(100, 130, 150, 200), script(150, 20), frame(180, 10),
                                    within="input@1"),
                         [("queue", 30), ("run", 20), ("frame", 30), ("run", 10), ("frame", 10)])

    def test_an_lcp_goes_through_its_image(self):
        events = [load(5, None, "N0"), load(10, 400), script(10, 10), send(19), finish(300, 2, 299), script(320, 20),
                  frame(380, 10)]
        self.assertEqual(self.steps(*events, within="lcp@2"),
                         [("run", 9), ("network", 281), ("run", 2), ("frame", 78), ("run", 10), ("frame", 10)])
        self.assertEqual(self.steps(*events, within="lcp"), self.steps(*events, within="lcp@2"))
        path = self.trace(*events)
        self.assertIn("no largest paint", hotspan("stat", "-r", "lcp@1", path, status=2).stderr)
        self.assertRegex(hotspan(path).stdout,
                         "(?s)shows IMG id='hero', whose image was asked for by app.js.* -r lcp@2")

    def test_a_row_is_either_end_of_a_range(self):
        path = self.trace(click(100, 130, 150, 200), script(300, 60), span("save", 500, 20), span("save", 600, 30),
                          mark("first", 50), mark("last", 700))
        for within, length in (("input@1..last", 600), ("first..input@1", 150), ("input@max..task@1", 260),
                               ("task@1..", 700), ("..task@max", 360), ("save@2..last", 100), ("first..save@2@1", 580)):
            self.assertEqual(rows("stat", "-r", within, path)[0]["wall_us"], us(length), within)
        self.assertIn("only 1", hotspan("stat", "-r", "first..task@2", path, status=2).stderr)

    def test_a_mark_comes_before_a_row_of_its_name(self):
        path = self.trace(script(300, 60), mark("a", 10), mark("task", 20), mark("a", 30), mark("task", 70),
                          mark("task@1", 5))
        self.assertEqual([rows("stat", "-r", within, path)[0]["wall_us"] for within in ("a..task@2", "task@1..a")],
                         [40000, 5000])


class Verdict(PathCase):
    def verdict(self, *events):
        said = result(self.trace(*events), "-r", "go..done")["sections"][-1]["rows"]
        self.assertTrue(any(row["text"].startswith("hotspan list path") for row in said))
        return next(row["text"] for row in said if row["kind"] == "verdict")

    def test_it_tells_the_steps_of_a_tenth_in_order(self):
        ranking = samples(profile(["(idle)"] * 345 + ["rank"] * 180), tid=2)
        self.assertEqual(self.verdict(*TICKS, *CHAIN, ranking),
                         "part waiting, part work: debounce set a timer (100 ms); then search fetched api (202 ms, a "
                         "guess); then rank ran in DedicatedWorker thread (175 ms)")

    def test_a_guess_too_short_to_tell_is_still_owned_up_to(self):
        events = [script(10, 2), set_timer(1, 11, 200), fire(1, 211, 2), send(212), finish(215, 1, 214.5),
                  script(217, 2),
                  between(10.5, 218)]
        self.assertRegex(self.verdict(*events), r"set a timer \(200 ms\); a link on the way is a guess$")

    def test_many_small_steps_count_together(self):
        events = [script(10, 1), between(10.5, 410.5)]
        for i in range(20):
            events += [send(10.9 + 20 * i, f"{API}/{i}"), task(30 + 20 * i, 1), at("FunctionCall", 30.2 + 20 * i, 0.75),
                       at("ResourceFinish", 30.1 + 20 * i, **data(requestId=f"{API}/{i}"))]
        self.assertEqual(self.verdict(*events), "mostly waiting: it waited for the network (382 ms in 20 waits)")


def random_page(chance):
    """Tasks on three threads, with links of every kind between any two moments, some of them backwards or missing."""
    events, moments = [], []
    for tid in 1, 2, 3:
        start = 5
        while start < 900:
            dur = chance.choice((0.5, 2, 7, 30))
            moments.append((tid, start, dur))
            start += dur + chance.choice((0, 0.25, 2, 3, 20))
    for number, (tid, start, dur) in enumerate(moments):
        earlier = [m for m in moments if m[1] < start + 5]
        own = chance.choice([m for m in earlier if m[0] == tid][-8:])
        other = chance.choice(sorted(earlier, key=lambda m: m[1])[-12:])
        asked, is_asked = own[1] + own[2] / 2, chance.random() < 0.9
        events += chance.choice((
            lambda: script(start, dur, tid=tid), lambda: [task(start, dur, tid=tid)],
            lambda: fire(number, start, dur, tid=tid)
            + [set_timer(number, asked, chance.choice((0, 9)), tid=tid)] * is_asked,
            lambda: fire(0, start, dur, tid=tid),
            lambda: handle(number, start, dur, tid=tid)
            + [post(number, other[1] + other[2] / 2, tid=other[0])] * is_asked,
            lambda: [{**e, "tid": tid} for e in finish(start, dur, start - chance.choice((-1, 1, 9)), f"{API}/{number}")
                     + [send(asked, f"{API}/{number}")] * is_asked],
            lambda: [{**e, "tid": tid} for e in chance.choice((frame(start, 0.5), dispatch("keydown", start, dur)))]))()
    return events + [script(1, 1), set_timer(0, 1.5, 20, repeats=True)]


class Properties(PathCase):
    def assert_tiles(self, found, stretches):
        for number, (start, end) in enumerate(stretches, 1):
            own = [row for row in found if row["occurrence"] == number]
            edges = [us(start), *(row["start_us"] + row["dur_us"] for row in own)]
            self.assertEqual(edges, [*(row["start_us"] for row in own), us(end)])
            self.assertTrue(all(row["dur_us"] > 0 for row in own))

    def test_the_rows_tile_any_range_and_are_the_same_from_any_source(self):
        for seed in range(12):
            chance = random.Random(seed)
            start = chance.randrange(4, 2400) / 4
            end = start + chance.randrange(1, 1200) / 4
            trace = page(*random_page(chance), mark("go", start), mark("done", end, tid=chance.choice((1, 2))))
            path = self.write("t.json", trace)

            def steps(source, *flags):
                return [{**row, "path": None} for row in rows("list", "path", "-r", "go..done@1", source, *flags)]

            with self.subTest(seed=seed):
                found = steps(path, "--no-index")
                self.assert_tiles(found, [(start, end)])
                hotspan("cut", "-r", "go..done@1", "-o", self.folder / "cut.json", path)
                self.assertEqual(steps(self.folder / "cut.json"), found)
                self.assertEqual(steps(self.write("t.pftrace", as_packets(trace))), found)
                hotspan("index", path)
                self.assertEqual(steps(path, "--mem", "16M"), found)

    def test_each_of_many_overlapping_spans_has_its_own_rows(self):
        stretches = [(10 + i, 500 + 7 * i) for i in range(40)]
        path = self.trace(*random_page(random.Random(1)), *(span("load", a, b - a) for a, b in stretches),
                          samples(profile(["work"] * 1000)))
        found = rows("list", "path", "-r", "load", path)
        self.assert_tiles(found, stretches)
        self.assertEqual({row["function"] for row in found if row["kind"] == "run" and row["tid"] == "1"}, {"work"})
