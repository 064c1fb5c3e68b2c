"""What real tools write. Expected values follow from the packets and events written here."""
import gzip
import json
import re
from random import Random

from packets import BEGIN, COUNTER, END, INSTANT, Fixed, event, message, packet, thread, track, whole
from support import TestCase, by_name, hotspan, result, rows
from support import event as json_event
from test_perfetto import SMALL, Binary, picked

ON_2 = [(11, 2)]
PROCESS = track({1: 1, 3: {1: 40, 6: "studio"}})
THREAD = track({1: 2, 4: {1: 40, 2: 41, 5: "wheel"}})


def bare(kind, us, name=None, more=ON_2, **around):
    """An event that needs nothing of its sequence. `around` has further fields of its packet."""
    fields = {8: us * 1000, 11: [(9, kind), *([(23, name)] if name else []), *more]}
    return packet({**fields, **{{"clock": 58, "machine": 98}[key]: value for key, value in around.items()}})


def snapshot(readings, **fields):
    return packet({6: [(1, {1: clock, 2: us * 1000}) for clock, us in readings.items()], **fields})


class Packets(Binary):
    def slices(self, *packets):
        found = result("top", "--by", "event", "-t", "all", self.trace(*packets))
        self.assertEqual(found["warnings"], [])
        return {row["name"]: (row["total_us"], row["self_us"]) for row in found["rows"]}

    def threads(self, *packets):
        return sorted(picked(rows("list", "threads", self.trace(*packets)), "pid", "tid", "process", "name"))


class Rspack(Packets):
    def test_instants_on_an_async_track_are_a_profile(self):
        def instant(name, data):
            return event(INSTANT, 9000, name, [(11, 7), (4, {10: "data", 9: json.dumps(data)})],
                         cat="disabled-by-default-v8.cpu_profiler")

        nodes = [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2, 3]},
                 {"id": 2, "callFrame": {"functionName": "load"}}, {"id": 3, "callFrame": {"functionName": "emit"}}]
        chunk = {"cpuProfile": {"nodes": nodes, "samples": [2, 2, 3, 3]}, "timeDeltas": [1000] * 4}
        path = self.trace(thread(), track({1: 7, 2: "js"}), whole("make", 1000, 3000, [(11, 7)]),
                          instant("Profile", {"startTime": 0}), instant("ProfileChunk", chunk))
        for source in (path,), ("-",):
            cut = None if source == (path,) else hotspan("cut", "-o", "-", path).stdout.encode()
            self.assertEqual(picked(rows("top", "-r", "make", *source, stdin=cut), "name", "self_us"), [("load", 2000)])


class Order(Packets):
    NESTED = [bare(BEGIN, 0, "outer"), bare(BEGIN, 10, "inner"), bare(END, 30), bare(END, 100)]

    def test_a_descriptor_holds_for_the_events_before_it(self):
        for at in range(len(self.NESTED) + 1):
            packets = [*self.NESTED[:at], THREAD, *self.NESTED[at:], PROCESS]
            self.assertEqual(self.slices(*packets), {"outer": (100, 80), "inner": (20, 20)})
            self.assertEqual(self.threads(*packets), [("40", "41", "studio", "wheel")])

    def test_a_file_pairs_as_a_pipe_does_however_late_a_half_comes(self):
        """A file's halves are paired as they come, until one is out of order. A pipe's always wait."""
        second = track({1: 3, 4: {1: 40, 2: 42, 5: "kiln"}})
        for seed in range(12):
            random = Random(seed)
            halves = [bare(random.choice((BEGIN, END)), time // 2, random.choice((None, None, "a", "b")),
                           [(11, random.choice((2, 3)))]) for time in range(2000)]
            if seed % 2:
                halves.insert(random.randrange(1000, 2000), halves.pop(random.randrange(900)))
            path = self.trace(THREAD, second, *halves)
            for command in ("tree", "--by", "event", "-t", "all"), ("list", "threads"):
                piped = result(*command, "-", stdin=path.read_bytes())
                for jobs in "-j1", "-j2":
                    mapped = result(*command, path, jobs, env={"HOTSPAN_TUNE": "block=4096"})
                    self.assertEqual(json.dumps(mapped).replace(json.dumps(str(path)), '"-"'), json.dumps(piped), seed)

    def test_tracks_without_a_descriptor_do_not_make_it_read_twice(self):
        strays = [bare(INSTANT, 20, "stray", [(11, uuid)]) for uuid in range(100, 20000)]
        path = self.trace(THREAD, *strays, *self.NESTED)
        done = hotspan("top", "--by", "event", "-v", path)
        self.assertRegex(done.stdout, r"80 us .* 100 us  outer")
        self.assertLess(int(re.search(r"read (\d+) bytes", done.stderr)[1]), 1.1 * path.stat().st_size)

    def test_halves_pair_in_order_of_time(self):
        self.assertEqual(self.slices(THREAD, *reversed(self.NESTED)), {"outer": (100, 80), "inner": (20, 20)})

    def test_a_tie_keeps_the_order_of_the_file_across_a_late_descriptor(self):
        found = self.slices(bare(BEGIN, 0, "first"), bare(END, 10), THREAD, bare(BEGIN, 10, "second"), bare(END, 15))
        self.assertEqual(found, {"first": (10, 10), "second": (5, 5)})

    def test_a_cut_has_whole_slices_with_the_args_of_both_halves(self):
        path = self.trace(bare(END, 30, None, ON_2 + [(4, {10: "b", 4: 2})]),
                          bare(BEGIN, 10, "a", ON_2 + [(4, {10: "a", 4: 1})]), THREAD)
        for _ in "from the text", "beside an index":
            [found] = [e for e in json.loads(hotspan("cut", path).stdout)["traceEvents"] if e["ph"] != "M"]
            self.assertEqual(picked([found], "ph", "ts", "dur", "args"), [("X", 10, 20, {"a": 1, "b": 2})])
            hotspan("index", path)

    def test_the_size_of_a_slice_is_that_of_both_halves(self):
        begin, end = bare(BEGIN, 10, "a"), bare(END, 30)
        found = by_name(rows("top", "--by", "size", self.trace(end, begin, THREAD)))["a"]
        self.assertEqual((found["count"], found["bytes"]), (1, len(begin + end)))

    def test_counters_instants_and_flows_wait_for_their_owners(self):
        found = self.events(track({1: 7, 5: 8, 2: "load", 8: {}}), bare(COUNTER, 0, None, [(11, 7), (30, 3)]),
                            bare(INSTANT, 1, "post", ON_2 + [(47, Fixed(9))]),
                            bare(INSTANT, 2, "run", ON_2 + [(48, Fixed(9))]), track({1: 8, 5: 1}), THREAD, PROCESS)
        self.assertEqual(sorted(picked(found, "ph", "pid", "tid")),
                         [("C", "40", "40"), ("I", "40", "41"), ("I", "40", "41"), ("f", "40", "41"),
                          ("s", "40", "41")])

    def test_the_steps_of_a_counter_add_up_across_its_late_descriptor(self):
        def step(us, value):
            return bare(COUNTER, us, None, [(11, 7), (30, value)])
        described = track({1: 7, 2: "queue", 8: {5: 1}})
        found = self.events(step(0, 5), step(1, 2), described, step(2, 1), packet({13: 1}), step(3, 4))
        self.assertEqual([row["args"]["value"] for row in found], [5, 7, 8, 4])
        self.assertIn("unknown_interned_id", self.warnings(SMALL, step(0, 5)))

    def test_a_thread_that_hangs_is_still_told_from_a_lost_end(self):
        start = thread(name="CrRendererMain") + event(BEGIN, 0, "RunTask") + event(BEGIN, 1, "FunctionCall")
        other = thread(2, tid=8, name="Compositor", sequence=2) + whole("RunTask", 0, 900000, sequence=2)
        self.assertIn("unfinished", self.warnings(start, other, status=0))
        self.assertEqual(picked(rows("list", "tasks", self.folder), "dur_us"), [(900000,)])
        self.assertNotIn("unfinished", self.warnings(start, whole("RunTask", 5, 9), other, status=0))


class Clocks(Packets):
    def starts(self, *packets):
        self.assertEqual(self.warnings(*packets, status=0), {})
        return picked(self.events(*packets), "name", "start_us")

    def test_events_before_the_first_snapshot_use_it(self):
        for clock in 3, 200, 64:
            with self.subTest(clock):
                found = self.starts(THREAD, bare(INSTANT, 7, "early", clock=clock), bare(INSTANT, 1000, "zero"),
                                    snapshot({6: 1050, clock: 10}), snapshot({6: 2000, clock: 20}))
                self.assertEqual(found, [("zero", 0), ("early", 47)])

    def test_a_writers_clock_may_hang_on_one_that_is_tied_later(self):
        found = self.starts(THREAD, bare(INSTANT, 1000, "zero"), snapshot({3: 10, 64: 0}),
                            bare(INSTANT, 5, "own", clock=64), snapshot({6: 1100, 3: 10}))
        self.assertEqual(found, [("zero", 0), ("own", 105)])

    def test_the_stamp_of_a_snapshot_is_no_step(self):
        stamped = packet({8: 5000, 58: 64, 6: [(1, {1: 6, 2: 5000}), (1, {1: 64, 2: 5000, 3: 1})]})
        self.assertEqual(self.starts(THREAD, stamped, bare(INSTANT, 5, "zero"), bare(INSTANT, 2, "step", clock=64)),
                         [("zero", 0), ("step", 2)])


class Owners(Packets):
    def test_machines_share_no_uuid_sequence_clock_or_pid(self):
        def machine(number, process, lag, length):
            return [packet({60: {1: 1, 3: {1: 40, 6: process}}, 98: number}),
                    packet({60: {1: 2, 4: {1: 40, 2: 41, 5: "main"}}, 98: number}),
                    packet({13: 1, 12: {2: {1: 1, 2: "on " + process}}, 98: number,
                            6: [(1, {1: 6, 2: lag * 1000}), (1, {1: 200, 2: 0})]}),
                    bare(BEGIN, 0, None, ON_2 + [(10, 1)], clock=200, machine=number),
                    bare(END, lag + length, machine=number)]
        packets = [each for pair in zip(machine(0, "host", 100, 30), machine(7, "guest", 110, 50)) for each in pair]
        self.assertEqual(self.slices(*packets), {"on host": (30, 30), "on guest": (50, 50)})
        self.assertEqual(self.threads(*packets), [("40", "41", "host", "main"), ("4294967295", "41", "guest", "main")])

    def test_a_pid_that_is_used_again_is_another_process(self):
        found = self.threads(PROCESS, THREAD, track({1: 11, 3: {1: 40, 6: "depot"}}), PROCESS, THREAD,
                             track({1: 12, 4: {1: 40, 2: 41, 5: "drying"}}), bare(INSTANT, 0, "a"))
        self.assertEqual(found, [("40", "41", "studio", "wheel"), ("4294967295", "41", "depot", "drying")])

    def test_a_process_tree_names_only_the_nameless_and_adds_none(self):
        tree = packet({2: [(1, [(1, 40), (3, "kiln"), (3, "--hot")]), (1, {1: 50, 3: "absent"}),
                           *((2, {1: tid, 2: f"tree {tid}", 3: 40}) for tid in (41, 42, 43))]})
        described = THREAD + track({1: 3, 4: {1: 40, 2: 42}}) + bare(INSTANT, 0, "a")
        for packets in (tree, described), (described, tree):
            self.assertEqual(self.threads(*packets), [("40", "41", "kiln", "wheel"), ("40", "42", "kiln", "tree 42")])

    def test_atrace_name_names_a_track(self):
        path = self.trace(track({1: 7, 13: "load", 8: {}}), bare(COUNTER, 1, None, [(11, 7), (30, 3)]))
        self.assertEqual(picked(rows("list", "counters", path), "name", "last"), [("load", 3)])


class Contents(Packets):
    def test_a_source_location_gives_args(self):
        place = {1: 1, 2: "a.rs", 3: "f", 4: 12}
        found = self.events(thread(), packet({12: {4: place}}), event(INSTANT, 0, "inline", [(33, place)]),
                            event(INSTANT, 1, "interned", [(34, 1)]))
        self.assertEqual([row["args"] for row in found], [{"src_file": "a.rs", "src_func": "f", "src_line": 12}] * 2)

    def test_compressed_packets_may_be_gzip(self):
        self.assertEqual(self.slices(message({1: {50: gzip.compress(SMALL)}})), {"outer": (100, 70), "inner": (30, 30)})

    def test_only_a_buffer_with_track_events_can_lose_them(self):
        second_is_full = packet({35: [(1, {3: 0}), (1, {3: 4})]})
        for source, buffer, status in (("track_event", 0, 0), ("org.chromium.trace_event", 0, 0),
                                       ("track_event", 1, 3), ("unheard_of", 0, 3)):
            config = packet({33: [(2, {1: {1: source, 2: buffer}}), (2, {1: {1: "linux.ftrace", 2: 1}})]})
            for packets in (config, SMALL, second_is_full), (SMALL, second_is_full, config):
                self.assertEqual("packets_dropped" in self.warnings(*packets, status=status), status == 3)


class MergedArgs(Packets):
    BEGUN = {"o": {"a": 1, "both": 1, "deep": {"c": 3}}, "list": [1, 2], "gone": {"x": 1}, "nulled": 1, "text": "{a}"}
    ENDED = {"o": {"b": 2, "both": 7, "deep": {"d": 4}}, "list": [9], "gone": 5, "nulled": None, "text": "{b}"}
    MERGED = {**ENDED, "o": {"a": 1, "b": 2, "both": 7, "deep": {"c": 3, "d": 4}}}

    def files(self):
        def annotations(*objects):
            return [(4, {10: key, 9: json.dumps(value)}) for each in objects for key, value in each.items()]
        for begin, end, table in ("B", "E", "slices"), ("b", "e", "spans"):
            yield table, self.write("pair.json", [json_event("a", 1, ph=begin, id=1, cat="c", args=self.BEGUN),
                                                  json_event("a", 9, ph=end, id=1, cat="c", args=self.ENDED)])
        for on, table in ([], "slices"), ([(11, 7)], "spans"):
            yield table, self.trace(thread(), event(BEGIN, 1, "a", on + annotations(self.BEGUN)),
                                    event(END, 9, None, on + annotations(self.ENDED)))
        yield "slices", self.trace(thread(), whole("a", 1, 9, annotations(self.BEGUN, self.ENDED)))

    def test_whole_args(self):
        for table, path in self.files():
            [row] = rows("sql", f"SELECT args || '' AS text FROM {table}", path)
            self.assertEqual(json.loads(row["text"]), self.MERGED)

    def test_each_path_has_what_the_whole_has(self):
        for table, path in self.files():
            if table != "slices":
                continue
            for _ in "from the text", "from an index":
                [row] = rows("top", "--by", "arg:o.deep.c,arg:o.both,arg:text,arg:list", path)
                self.assertEqual(row["name"], "3 / 7 / {b} / [9]")
                self.assertEqual(json.loads(rows("top", "--by", "arg:o", path)[0]["name"]), self.MERGED["o"])
                for replaced in "arg:list.1=2", "arg:gone.x=1", "arg:nulled=1":
                    self.assertEqual(rows("top", "--by", "event", "--where", replaced, path), [])
                hotspan("index", path)
            path.with_name(path.name + ".hotspan").unlink(missing_ok=True)

    def test_very_wide_and_very_deep_args(self):
        def args(side):
            return '{"deep":' * 900 + json.dumps({f"{side}{i}": i for i in range(20000)}) + "}" * 900
        halves = (f'{{"name":"a","ph":"{ph}","ts":{ts},"args":{args(ph)}}}' for ph, ts in (("B", 1), ("E", 2)))
        name = rows("top", "--by", "arg:deep", self.write("wide.json", f"[{','.join(halves)}]"))[0]["name"]
        self.assertEqual(len(json.loads(name[len('{"deep":') * 899:-899])), 40000)


class Profiles(TestCase):
    def test_chunks_apply_in_order_of_time_and_ties_in_that_of_the_file(self):
        def chunk(ts, node, name, delta):
            nodes = [{"id": 1, "callFrame": {"functionName": "(root)"}},
                     {"id": node, "parent": 1, "callFrame": {"functionName": name}}]
            data = {"cpuProfile": {"nodes": nodes, "samples": [node] * 1500}, "timeDeltas": [delta] * 1500}
            return json_event("ProfileChunk", ts, ph="P", id=1, tid=2, args={"data": data})
        path = self.write("trace.json", [chunk(9000, 4, "last", 3), json_event("Profile", 10, ph="P", id=1),
                                         chunk(5000, 2, "first", 1), chunk(5000, 3, "second", 2)])
        for stretch, name in ("0us..1400us", "first"), ("1600us..4400us", "second"), ("4600us..", "last"):
            self.assertEqual([row["name"] for row in rows("top", "-r", stretch, path)], [name])

    def test_an_empty_hermes_profile_has_no_samples(self):
        def codes(*events):
            path = self.write("p.cpuprofile", {"traceEvents": events, "samples": [], "stackFrames": {}})
            return [warning["code"] for warning in result("top", path)["warnings"]]
        self.assertEqual(codes(json_event("process_name", 0, ph="M", args={"name": "hermes"})), ["no_samples"])
        self.assertEqual(codes(json_event("work", 1, 5)), [])


class Requests(TestCase):
    @staticmethod
    def said(name, ts, **data):
        return json_event(name, ts, ph="I", cat="devtools.timeline", args={"data": {"frame": "F", **data}})

    def page(self, url, *events):
        frame = {"frame": "F", "url": url, "processId": 1, "isOutermostMainFrame": True}
        return self.write("trace.json", [
            json_event("thread_name", 0, ph="M", args={"name": "CrRendererMain"}),
            self.said("TracingStartedInBrowser", 1, frames=[frame]), json_event("RunTask", 2, 400000), *events])

    def test_the_browsers_own_are_left_out_unless_the_page_is_its_own(self):
        own = ["chrome://resources/a.js", "chrome-untrusted://b/", "devtools://devtools/c.js"]
        others = ["https://example.test/", "chrome-extension://abc/d.js", "file:///e.js"]
        sent = [self.said("ResourceSendRequest", 10 + i, requestId=str(i), url=url)
                for i, url in enumerate(own + others)]
        for page, expected in ("https://example.test/", others), ("chrome://settings/", own + others):
            self.assertEqual([row["url"] for row in rows("list", "requests", self.page(page, *sent))], expected)
            self.assertEqual(rows("stat", self.folder)[0]["requests"], len(expected))

    def test_the_last_priority_says_whether_a_script_blocked(self):
        def script(name, first, *later):
            yield self.said("ResourceSendRequest", 1000, requestId=name, url=f"https://example.test/{name}.js",
                            priority=first, resourceType="Script", renderBlocking="in_body_parser_blocking")
            for i, priority in enumerate(later):
                yield self.said("ResourceChangePriority", 2000 + i, requestId=name, priority=priority)
            yield self.said("ResourceFinish", 300000, requestId=name, finishTime=0.3)
        load = [json_event(name, ts, ph="R", args={"frame": "F", "data": {
            "navigationId": "N", "documentLoaderURL": "https://example.test/", "isLoadingMainFrame": True}})
            for name, ts in (("navigationStart", 5), ("firstContentfulPaint", 350000))]
        text = hotspan(self.page("https://example.test/", *load, *script("raised", "Low", "Medium", "High"),
                                 *script("lowered", "High", "VeryHigh", "Low"))).stdout
        self.assertRegex(text, r"1 request blocked[^\n]*\s*[^\n]*raised\.js")


class MadeUpWork(TestCase):
    def test_llvm_totals_are_not_counted_again(self):
        path = self.write("link.json", [json_event("Link", 1, 100),
                                        json_event("Total Link", 1, 100, tid=2, args={"count": 1, "avg ms": 0}),
                                        json_event("Total price", 1, 30, tid=3, args={"count": 1})])
        self.assertEqual(set(by_name(rows("top", "--by", "event", path))), {"Link", "Total price"})

    def test_webpack_has_measures_and_no_slices(self):
        def plugin(name, number, start, end):
            return [json_event(name, ts, ph=ph, id=number, cat="blink.user_timing")
                    for ph, ts in (("B", start), ("E", end))]

        def trace(url):
            return self.write("events.json", [
                *plugin("Same", 3, 10, 50), *plugin("Same", 4, 20, 100), *plugin("Other", 5, 30, 35),
                json_event("TaskQueueManager::ProcessTaskFromWorkQueue", 1), json_event("EvaluateScript", 1, 200),
                json_event("TracingStartedInBrowser", 1, ph="I",
                           args={"data": {"frames": [{"frame": "0xfff", "url": url}]}})])
        self.assertIn("EvaluateScript", by_name(rows("top", "--by", "event", trace("https://webpack.test/"))))
        path, cut = trace("webpack"), self.folder / "cut.json"
        hotspan("cut", "-r", "0s..", "-o", cut, path)
        for each in path, cut, path:
            found = result("top", "--by", "timing", each)
            self.assertEqual(picked(found["rows"], "name", "count", "max_us"), [("Same", 2, 80), ("Other", 1, 5)])
            self.assertEqual((rows("top", "--by", "event", each), found["warnings"]), ([], []))
            hotspan("index", each)


class Refusals(TestCase):
    def test_each_says_what_the_file_is_and_what_to_do(self):
        line = (3, {1: 1, 2: "python", 4: {1: 1, 3: 5000}})
        for content, words in [
            ({"devToolsSnapshot": True, "performance": {"traceBinary": [10, 0]}}, "Flutter DevTools.*--trace-to-file"),
            ({"rocprofiler-sdk-tool": [{"buffer_records": {}}]}, "rocprofv3.*--output-format pftrace"),
            (message({1: [(2, "/host:metadata"), line]}), r"XPlane.*\.trace\.json\.gz"),
            (message({1: [(1, 300), (2, "/device:GPU:0"), *[line] * 99]}), r"XPlane.*\.trace\.json\.gz"),
        ]:
            self.assertRegex(hotspan(self.write("input", content), status=2).stderr, words)
