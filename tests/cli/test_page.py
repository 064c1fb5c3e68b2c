"""Frames, requests, inputs, navigations, invalidations and the names of workers."""
from support import RECORDED, TestCase, event, hotspan, profile, rows

ZERO = 1_000_000
TIMELINE = "devtools.timeline"


def at(name, time, ph="I", dur=None, cat=TIMELINE, pid=1, tid=1, **args):
    return event(name, ZERO + time, dur, ph, pid, tid, cat=cat, args=args)


def page(*events):
    """A trace of one page, whose time zero is ZERO and which lasts a second."""
    frames = [{"frame": "F", "url": "http://a/", "processId": 1}]
    return [event("thread_name", 0, ph="M", args={"name": "CrRendererMain"}),
            at("TracingStartedInBrowser", 0, pid=9, tid=9, data={"frames": frames}),
            at("RunTask", 999_990, "X", 10), *events]


def samples(stacks, tid=1):
    """A sample a millisecond, from time zero."""
    made = profile(stacks)
    chunk = {"cpuProfile": {"nodes": made["nodes"], "samples": made["samples"]}, "timeDeltas": made["timeDeltas"]}
    return [{**at("Profile", 0, "P", tid=tid, data={"startTime": ZERO}), "id": tid},
            {**at("ProfileChunk", 1, "P", tid=tid, data=chunk), "id": tid}]


def pick(found, *fields):
    return [tuple(row[field] for field in fields) for row in found]


class PageTest(TestCase):
    def assert_same_after_cut(self, path, within, *question):
        cut = self.folder / "cut.json"
        hotspan("cut", path, "-r", within, "-o", cut)
        before, after = ([{**row, "path": None} for row in rows(*question, "-r", within, file)] for file in (path, cut))
        self.assertTrue(before)
        self.assertEqual(after, before)
        cut.unlink()


class Frames(PageTest):
    def trace(self):
        def drop(time, number, partial, tree=7):
            return at("DroppedFrame", time, tid=2, frameSeqId=number, layerTreeId=tree, hasPartialUpdate=partial)
        return self.write("t.json", page(
            at("SetLayerTreeId", 1, data={"frame": "F", "layerTreeId": 7}),
            at("RunTask", 10_000, "X", 60_000), at("RunTask", 100_000, "X", 50_000),
            at("RunTask", 200_000, "X", 70_000),
            drop(20_000, 9, True), drop(21_000, 9, True), drop(70_000, 3, False), drop(120_000, 4, True),
            drop(130_000, 5, True, tree=8), drop(200_000, 6, False)))

    def test_each_frame_is_listed_once_with_its_long_task(self):
        self.assertEqual(pick(rows("list", "frames", self.trace()), "start_us", "partial", "task"),
                         [(20_000, True, "task@1"), (70_000, False, None), (120_000, True, None),
                          (200_000, False, "task@2")])

    def test_a_range_keeps_the_ids_of_tasks(self):
        self.assertEqual(pick(rows("list", "frames", "-r", "150ms..", self.trace()), "task"), [("task@2",)])

    def test_focus_takes_the_frames_that_were_dropped_while_it_ran(self):
        self.assertEqual(pick(rows("list", "frames", "--focus", "^RunTask$", self.trace()), "start_us"),
                         [(20_000,), (120_000,), (200_000,)])

    def test_stat_and_a_summary_count_partial_frames(self):
        hotspan("save", self.trace(), "-o", self.folder / "saved.json")
        for path in self.trace(), self.folder / "saved.json":
            self.assertEqual(pick(rows("stat", path), "dropped_frames", "partial_frames"), [(4, 2)])
        self.assertIsNone(rows("stat", RECORDED / "node-hot.cpuprofile")[0]["partial_frames"])

    def test_a_budget_can_limit_them(self):
        hotspan("check", self.write("loose", "partial_frames <= 2\n"), self.trace())
        hotspan("check", self.write("tight", "partial_frames <= 1\n"), self.trace(), status=1)

    def test_the_csv_column_follows_those_of_m(self):
        names, values = (line.split(",") for line in
                         hotspan("stat", "-m", "count(RunTask)", "-f", "csv", self.trace()).stdout.splitlines())
        first = names.index("count(RunTask)")
        self.assertEqual(list(zip(names, values))[first:first + 2], [("count(RunTask)", "4"), ("partial_frames", "2")])


class Requests(PageTest):
    def test_the_network_time_leaves_out_the_wait_for_the_main_thread(self):
        def fetch(name, start, finish, **data):
            return [at("ResourceSendRequest", start, data={"requestId": name, "url": f"http://a/{name}", **data}),
                    at("ResourceFinish", 900_000, data={"requestId": name, "finishTime": finish})]
        path = self.write("t.json", page(
            *fetch("css", 1000, 1.005, renderBlocking="blocking", resourceType="Stylesheet"),
            *fetch("js", 2000, 1.0025, renderBlocking="in_body_parser_blocking", resourceType="Script"),
            *fetch("failed", 3000, 0, renderBlocking="potentially_blocking"),
            *fetch("odd", 4000, [], resourceType=None),
            *fetch("preload", 5000, 1.006, renderBlocking="non_blocking"),
            at("PreloadRenderBlockingStatusChange", 5500, data={"requestId": "preload", "renderBlocking": "blocking"})))
        self.assertEqual(pick(rows("list", "requests", path), "network_us", "blocking", "type"),
                         [(4000, True, "Stylesheet"), (500, True, "Script"), (None, False, None), (None, None, None),
                          (1000, True, None)])


class Inputs(PageTest):
    def trace(self):
        def press(number, kind, start, processing, end):
            data = {"interactionId": number, "type": kind, "timeStamp": start, "duration": end - start,
                    "processingStart": processing[0], "processingEnd": processing[1]}
            return [{**at("EventTiming", start * 1000, "b", data=data), "id": number},
                    {**at("EventTiming", end * 1000, "e"), "id": number}]
        stacks = ["before"] * 10 + ["on>a"] * 3 + ["on>b"] * 4 + ["(program)"] * 8 + ["c"] * 5 + ["(idle)"] * 10
        return self.write("t.json", page(
            *samples(stacks), *samples(["elsewhere"] * 40, tid=2), *press(1, "click", 1, (10, 25), 32),
            *press(2, "keydown", 2, (15, 30), 33), *press(3, "keyup", 31, (32, 35), 38)))

    def test_the_function_has_the_most_self_time_in_the_processing(self):
        self.assertEqual(pick(rows("list", "inputs", self.trace()), "type", "function"),
                         [("click", "b"), ("keydown", "c"), ("keyup", None)])

    def test_a_hidden_function_gives_its_time_to_its_caller(self):
        self.assertEqual(rows("list", "inputs", "--hide", "^[ab]$", self.trace())[0]["function"], "on")

    def test_a_cut_keeps_the_samples_of_the_whole_input(self):
        self.assert_same_after_cut(self.trace(), "2ms..4ms", "list", "inputs")


class Navigations(PageTest):
    def trace(self):
        def hard(time, name):
            return [at("navigationStart", time, "R", frame="F",
                       data={"documentLoaderURL": f"http://a/{name}", "navigationId": name}),
                    commit(time + 10, name), at("CommitLoad", time + 20, "X", 1, data={"frame": "F"})]

        def commit(time, name):
            return at("FrameCommittedInBrowser", time, pid=9, tid=9,
                      data={"frame": "F", "processId": 1, "url": f"http://a/{name}"})

        def paint(name, time, **data):
            return at(name, time, "R", frame="F", data=data)
        soft = "largestContentfulPaint::CandidateForSoftNavigation"
        return self.write("t.json", page(
            at("navigationStart", -500, "R", frame="F", data={"documentLoaderURL": "about:blank"}),
            *hard(1000, "one"), paint("firstContentfulPaint", 3000, navigationId="one"),
            paint("largestContentfulPaint::Candidate", 4000, navigationId="one", candidateIndex=1),
            at("navigationStart", 5000, "R", frame="inner", data={"documentLoaderURL": "http://b/"}),
            at("SoftNavigationStart", 100_000, "n", frame="F",
               context={"URL": "http://a/soft", "performanceTimelineNavigationId": 5,
                        "firstContentfulPaint": ZERO + 100_500}),
            paint(soft, 100_700, performanceTimelineNavigationId=5, candidateIndex=1),
            paint(soft, 100_900, performanceTimelineNavigationId=4, candidateIndex=2),
            *hard(300_000, "two"), commit(600_000, "one")))

    def test_hard_soft_and_restored(self):
        found = rows("list", "navigations", self.trace())
        self.assertEqual(
            pick(found, "id", "start_us", "dur_us", "url", "soft", "fcp_us", "lcp_us"),
            [("navigation@1", 1000, 99_000, "http://a/one", False, 2000, 3000),
             ("navigation@2", 100_000, 200_000, "http://a/soft", True, 500, 700),
             ("navigation@3", 300_000, 300_000, "http://a/two", False, None, None),
             ("navigation@4", 600_000, 400_000, "http://a/one", False, None, None)])

    def test_stat_takes_only_hard_ones(self):
        self.assertEqual(pick(rows("stat", "-r", "0ms..200ms", self.trace()), "fcp_us", "lcp_us"), [(2000, 3000)])

    def test_a_cut_keeps_the_paints_of_those_that_it_touches(self):
        for within in "50ms..60ms", "150ms..700ms":
            self.assert_same_after_cut(self.trace(), within, "list", "navigations")


class Invalidations(PageTest):
    def stale(self, kind, time, reason, column=None, tid=1):
        stack = [{"functionName": "f", "url": "http://a/app.js", "lineNumber": 1, "columnNumber": column}]
        return at(f"{kind}InvalidationTracking", time, tid=tid,
                  data={"reason": reason, "stackTrace": stack if column else 7})

    def trace(self):
        return self.write("t.json", page(
            *(self.stale("Layout", 10 + i, "Added", 5) for i in range(4)),
            *(self.stale("StyleRecalc", 20 + i, "Added", 5) for i in range(3)),
            *(self.stale("Layout", 30 + i, "Added", 9) for i in range(2)),
            self.stale("StyleRecalc", 40, "Animation"), self.stale("Layout", 50, "Elsewhere", tid=2)))

    def test_causes_are_ranked_by_count(self):
        self.assertEqual(
            pick(rows("list", "invalidations", self.trace()), "kind", "reason", "function", "line", "column", "count"),
            [("layout", "Added", "f", 1, 5, 4), ("style", "Added", "f", 1, 5, 3), ("layout", "Added", "f", 1, 9, 2),
             ("style", "Animation", None, None, None, 1)])

    def test_selectors(self):
        self.assertEqual(pick(rows("list", "invalidations", "-t", "1:2", self.trace()), "reason"), [("Elsewhere",)])
        self.assertEqual(pick(rows("list", "invalidations", "-r", "12us..21us", self.trace()), "count"), [(2,), (1,)])

    def test_a_source_map_joins_positions(self):
        self.write("app.js.map", {"version": 3, "sources": ["src.ts"], "names": [], "mappings": "AAEA"})
        found = rows("list", "invalidations", "--maps", self.folder, self.trace())
        self.assertEqual(pick(found, "kind", "line", "count")[0], ("layout", 3, 6))

    def test_more_causes_than_are_counted_in_memory(self):
        path = self.write("t.json", page(*(self.stale("Layout", i, f"reason {i % 5000}") for i in range(10_000))))
        self.assertEqual([row["count"] for row in rows("list", "invalidations", "-n", "0", path)], [2] * 5000)


class Workers(PageTest):
    def trace(self):
        def worker(tid, url):
            return at("TracingSessionIdForWorker", 5, tid=tid, data={"url": url, "workerThreadId": tid})

        def call(tid, time, url):
            return at("FunctionCall", time, "X", 5, tid=tid, data={"functionName": "f", "url": url})

        def fetch(tid, time, url, kind):
            return at("ResourceSendRequest", time, tid=tid, data={"requestId": url, "url": url, "resourceType": kind})
        return self.write("t.json", page(
            worker(2, "blob:http://a/2"), call(2, 10, "blob:http://a/2"), call(2, 20, "http://a/called.js"),
            *(call(2, 500_000 + 10 * i, "http://a/later.js") for i in range(3000)),
            worker(3, "blob:http://a/3"), fetch(3, 10, "http://a/data.json", "Fetch"),
            fetch(3, 20, "http://a/imported.js", "Script"),
            worker(4, "blob:http://a/4"), call(4, 10, "blob:http://a/4"),
            worker(5, "http://a/own.js"), call(5, 10, "http://a/library.js")))

    def test_a_blob_gives_way_to_the_first_script(self):
        for jobs in 1, 4:
            urls = dict(pick(rows("list", "threads", "-j", jobs, self.trace()), "tid", "url"))
            self.assertEqual([urls[tid] for tid in "2345"],
                             ["http://a/called.js", "http://a/imported.js", "blob:http://a/4", "http://a/own.js"])

    def test_a_cut_keeps_the_name(self):
        hotspan("cut", self.trace(), "-r", "400ms..600ms", "-o", self.folder / "cut.json")
        found = rows("list", "threads", self.folder / "cut.json")
        self.assertIn(("2", "http://a/called.js"), pick(found, "tid", "url"))
