"""Perfetto's binary traces. Expected values are those of a JSON twin, or follow from the packets written here."""
import gzip
import json
import shutil
import subprocess
import unittest
import zlib

from packets import BEGIN, COUNTER, END, INSTANT, Fixed, event, message, packet, thread, track, varint, whole
from support import DATA, TestCase, by_name, hotspan, result, rows

PERFETTO = DATA / "perfetto"
PLANTED, TWIN = PERFETTO / "planted.pftrace.gz", PERFETTO / "planted.json.gz"
SMALL = thread() + event(BEGIN, 0, "outer") + whole("inner", 10, 40) + event(END, 100)
TINY_BUFFERS = {"HOTSPAN_TUNE": "block=512,spool=64,table=64,sort=2,ways=2,samples=2"}


def picked(found, *fields):
    return [tuple(row[field] for field in fields) for row in found]


def without_paths(found):
    return [{key: value for key, value in row.items() if key not in ("path", "file")} for row in found]


class Binary(TestCase):
    def trace(self, *packets):
        return self.write("trace.pftrace", b"".join(packets))

    def events(self, *packets):
        found = rows("list", "events", "-t", "all", self.trace(*packets))
        return sorted((row for row in found if row["ph"] != "M"), key=lambda row: row["start_us"])

    def warnings(self, *packets, status=3):
        return by_name(result("top", "--by", "event", "-t", "all", self.trace(*packets), status=status)["warnings"],
                       "code")


class Twins(Binary):
    def test_a_recording_answers_as_its_export_does(self):
        for question in ("top --by event -t all", "top --by category", "top --by span", "top --by timing",
                         "list inputs",
                         "list layouts", "list gc", "list marks", "list requests", "list shifts", "list reflows",
                         "list calls", "list handlers", "list frames", "list navigations", "list waits", "list tasks",
                         "top --by arg:data.type", "top --native", "tree", "top --by line"):
            with self.subTest(question):
                found, expected = (without_paths(rows(*question.split(), path)) for path in (PLANTED, TWIN))
                self.assertTrue(expected)
                self.assertEqual(found, expected)

    def test_a_cut_holds_the_slices_of_the_export(self):
        def slices(events):
            return sorted((e["ts"], e["dur"], e.get("tdur", -1), e["pid"], e["tid"], e["cat"], e["name"])
                          for e in events if e["ph"] == "X")
        cut = json.loads(hotspan("cut", PLANTED).stdout)["traceEvents"]
        self.assertEqual(slices(cut), slices(json.loads(gzip.decompress(TWIN.read_bytes()))["traceEvents"]))

    def test_a_cut_lists_only_the_tasks_of_its_range(self):
        out = self.folder / "cut.json"
        hotspan("cut", "-r", "3915ms..7830ms", "-t", "all", "-o", out, PLANTED)
        expected = [row["dur_us"] for row in rows("list", "tasks", "-t", "all", TWIN)
                    if row["start_us"] < 7830000 and row["start_us"] + row["dur_us"] > 3915000]
        self.assertEqual([row["dur_us"] for row in rows("list", "tasks", "-t", "all", out)], expected)

    def test_threads_and_buffers_change_nothing(self):
        plain = self.write("planted", gzip.decompress(PLANTED.read_bytes()))
        for question in ("report", "list waits", "top --by span", "top --by size", "top --by arg:data.type -t all"):
            expected = hotspan(*question.split(), "-j1", plain).stdout
            self.assertEqual(hotspan(*question.split(), "-j3", plain, env=TINY_BUFFERS).stdout, expected)
            for path in (plain, PLANTED):
                found = hotspan(*question.split(), "-j3", path, env={"HOTSPAN_TUNE": "block=16384"}).stdout
                self.assertEqual(found, hotspan(*question.split(), "-j1", path).stdout)

    def test_a_second_thread_takes_long_names_and_damage_in_their_turn(self):
        names = ["x" * length for length in range(1, 400, 7)]
        packets = [whole(name, 100 * i, 100 * i + 50) for i, name in enumerate(names)]
        path = self.trace(thread(), *packets[:40], b"\x0a\x02\x5a\x7f", *packets[40:])
        found = result("top", "--by", "event", "-n", "99", "-j2", path, status=3, env=TINY_BUFFERS)
        self.assertEqual(sorted(row["name"] for row in found["rows"]), names)
        self.assertEqual([warning["code"] for warning in found["warnings"]], ["broken_packet"])

    def test_sizes_add_up_to_the_file(self):
        for path, status in ((PLANTED, 0), (PERFETTO / "ring.pftrace.gz", 3)):
            found = rows("top", "--by", "size", path, status=status)
            self.assertEqual(sum(row["bytes"] for row in found), len(gzip.decompress(path.read_bytes())))


class Containers(Binary):
    def assert_small(self, *args, **options):
        found = result("top", "--by", "event", *args, **options)
        self.assertEqual(picked(found["rows"], "name", "self_us"), [("outer", 70), ("inner", 30)])
        self.assertEqual((found["inputs"][0]["format"], found["warnings"]), ("perfetto", []))

    def test_files_folders_pipes_and_gzip(self):
        self.assert_small(self.trace(SMALL))
        self.assert_small(self.folder)
        self.assert_small("-", stdin=SMALL)
        self.assert_small("-", stdin=gzip.compress(SMALL))

    def test_compressed_packets_share_the_state_around_them(self):
        rest = SMALL[len(thread()):]
        self.assert_small(self.trace(thread(), message({1: {50: zlib.compress(rest)}})))

    @unittest.skipUnless(shutil.which("zstd"), "needs zstd")
    def test_zstd(self):
        packed = subprocess.run(["zstd", "-c"], input=SMALL, capture_output=True, check=True).stdout
        self.assert_small("-", stdin=packed)
        self.assert_small(self.trace(message({1: {133: packed}})))

    def test_a_length_may_look_like_json_and_json_like_a_packet(self):
        for name, kind in (("starts-like-brace.pftrace", "perfetto"), ("starts-like-bracket.pftrace", "perfetto"),
                           ("starts-with-newline.json", "trace")):
            self.assertEqual(result("top", PERFETTO / name)["inputs"][0]["format"], kind)

    def test_other_protobuf_is_no_trace(self):
        pprof = message([(1, {1: 1, 2: 2}), (2, {1: 1, 2: 5}), (6, "samples")])
        self.assertIn("binary data, not a trace", hotspan(self.trace(pprof), status=2).stderr)


class Slices(Binary):
    def test_nanoseconds_are_kept(self):
        self.assertEqual(picked(self.events(thread(), whole("a", 1, 1.25)), "ph", "dur_us"), [("X", 0.25)])

    def test_a_parent_is_told_from_a_child_with_the_same_times(self):
        path = self.trace(thread(), event(BEGIN, 0, "parent"), whole("child", 0, 9), event(END, 9))
        self.assertEqual(picked(rows("top", "--by", "event", path), "name", "self_us"), [("child", 9), ("parent", 0)])

    def test_a_slice_with_many_children_keeps_its_name_and_args(self):
        children = [whole(f"child {i % 3}" + "x" * 200, 1 + 2 * i, 2 + 2 * i) for i in range(999)]
        found = self.events(thread(), event(BEGIN, 0, "root", [(4, {10: "n", 4: 7})]), *children, event(END, 5000))
        self.assertEqual(picked(found[:1], "name", "dur_us", "args"), [("root", 5000, {"n": 7})])
        self.assertEqual([row["name"][:7] for row in found[1:]], [f"child {i % 3}" for i in range(999)])

    def test_a_named_end_closes_its_namesake(self):
        found = self.events(thread(), event(BEGIN, 0, "a"), event(BEGIN, 1, "b"), event(END, 5, "a"), event(END, 9))
        self.assertEqual(picked(found, "name", "dur_us"), [("a", 5), ("b", 8)])

    def test_a_pair_of_no_length_is_an_instant(self):
        self.assertEqual(picked(self.events(thread(), whole("a", 3, 3)), "ph"), [("I",)])

    def test_a_thread_may_go_on_in_a_sequence_that_comes_earlier(self):
        path = self.trace(thread(sequence=2), event(END, 50, sequence=2), thread(), event(BEGIN, 10, "moved"))
        self.assertEqual(picked(rows("top", "--by", "event", path), "name", "total_us"), [("moved", 40)])

    def test_a_reused_tid_is_a_new_thread(self):
        path = self.trace(thread(name="first"), whole("a", 0, 1), thread(2, name="second"), whole("b", 5, 7),
                          thread(2, name="second"), whole("b", 8, 9))
        self.assertEqual(picked(rows("top", "--by", "thread", path), "name", "busy_us"), [("second", 3), ("first", 1)])

    def test_names_come_from_chromes_enums_and_beat_a_command_line(self):
        path = self.trace(track({1: 9, 3: {1: 5}, 6: {1: 6}}), track({1: 9, 3: {1: 5, 2: "/bin/chromium --flag"}}),
                          track({1: 1, 4: {1: 5, 2: 6}, 7: {1: 18}}), thread(name=""), whole("a", 0, 1))
        self.assertEqual(picked(rows("list", "threads", path), "process", "name"), [("GPU Process", "CrGpuMain")])

    def test_cpu_time_is_a_total_of_steps(self):
        defaults = packet({13: 1, 59: {11: {11: 1, 31: 2}}, 60: {1: 2, 5: 1, 8: {1: 1, 4: 1000, 5: 1}}})
        path = self.trace(thread(), defaults, event(BEGIN, 0, "a", [(12, 500)]), event(INSTANT, 1, "i", [(12, 3)]),
                          event(END, 50, None, [(12, 4)]))
        self.assertEqual(picked(rows("top", "--by", "event", path), "cpu_us"), [(7,)])


class OtherEvents(Binary):
    def test_spans_are_paired_in_time_order_across_writers(self):
        on = [(11, 7)]
        path = self.trace(thread(2, tid=8, sequence=2), track({1: 7}, 2), event(END, 30, None, on, 2),
                          event(END, 90, None, on, 2),
                          thread(), event(BEGIN, 10, "outer", on), event(BEGIN, 20, "inner", on))
        self.assertEqual(picked(rows("top", "--by", "span", "-t", "all", path), "name", "total_us"),
                         [("outer", 80), ("inner", 10)])

    def test_a_span_belongs_to_a_process_that_is_described_later(self):
        found = self.events(thread(), track({1: 7, 5: 9}), whole("load", 0, 5, [(11, 7)]), track({1: 9, 3: {1: 77}}))
        self.assertEqual(picked(found, "ph", "pid"), [("b", "77"), ("e", "77")])

    def test_ever_new_tracks_fit_in_the_least_memory(self):
        spans = (track({1: 9 + i, 5: 1}) + whole("s", i, i + 2, [(11, 9 + i)]) for i in range(70000))
        [row] = rows("top", "--by", "span", "--mem", "16M", self.trace(thread(), *spans))
        self.assertEqual((row["count"], row["total_us"]), (70000, 140000))

    def test_a_flow_links_each_use_to_the_one_before(self):
        found = self.events(thread(2, tid=8, sequence=2), whole("run", 20, 21, [(48, Fixed(4))], 2),
                            whole("again", 30, 31, [(48, Fixed(4))], 2),
                            thread(), whole("post", 10, 11, [(47, Fixed(4))]))
        self.assertEqual(picked([row for row in found if row["ph"] in "sf"], "ph", "name", "tid", "start_us"),
                         [("s", "post", "6", 0), ("f", "post", "8", 10)])

    def test_counter_tracks_are_series(self):
        path = self.trace(thread(), track({1: 7, 2: "queue", 8: {4: 10, 5: 1}}), track({1: 8, 2: "load", 8: {}}),
                          track({1: 9, 2: "load", 8: {}}),
                          event(COUNTER, 1, None, [(11, 7), (30, 5)]), event(COUNTER, 2, None, [(11, 7), (30, -2)]),
                          event(COUNTER, 3, None, [(11, 8), (44, 0.5)]), event(INSTANT, 4, "i", [(45, 9), (46, 2.5)]))
        self.assertEqual(sorted(picked(rows("list", "counters", path), "key", "first", "last")),
                         [("value", 0.5, 0.5), ("value", 2.5, 2.5), ("value", 50, 30)])

    def test_a_profile_comes_as_legacy_events(self):
        def legacy(us, name, data):
            return event(0, us, name, [(6, {2: ord("P"), 6: 1}), (4, {10: "data", 9: json.dumps(data)})])
        nodes = [{"id": 1, "callFrame": {"functionName": "(root)"}},
                 {"id": 2, "parent": 1, "callFrame": {"functionName": "f"}}]
        path = self.trace(thread(), legacy(100, "Profile", {}),
                          legacy(900, "ProfileChunk",
                                 {"cpuProfile": {"nodes": nodes, "samples": [2, 2, 2]}, "timeDeltas": [0, 100, 100]}))
        self.assertEqual(picked(rows("top", path), "name", "samples"), [("f", 3)])

    def test_an_old_writer_counts_microseconds_from_its_descriptor(self):
        found = self.events(packet({41: 1, 44: {1: 5, 2: 6, 6: 1000}}),
                            packet({11: {1: 10, 23: "a", 6: {2: ord("X"), 3: 4}}}),
                            packet({11: {1: 20, 23: "b", 6: {2: ord("X"), 3: 5, 19: 9}}}))
        self.assertEqual(picked(found, "name", "start_us", "dur_us", "tid"), [("a", 0, 4, "6"), ("b", 20, 5, "9")])


class Args(Binary):
    def args(self, begin, end=()):
        return self.events(thread(), event(BEGIN, 0, "a", begin), event(END, 1, None, end))[0]["args"]

    def test_every_kind_of_value(self):
        nested = [(1, 1), (2, "k"), (2, "l"), (3, {5: -1}), (3, [(1, 2), (4, {8: "s"}), (4, {7: 1}), (4, {6: 0.5})])]
        for value, expected in [
            ({2: 1}, True), ({3: 2 ** 64 - 1}, 2 ** 64 - 1), ({4: -5}, -5), ({5: 0.1}, 0.1), ({5: float("nan")}, "NaN"),
            ({6: 'é"\n'}, 'é"\n'), ({6: b"\xff"}, "\ufffd"), ({7: 255}, "0xff"), ({9: ' {"a": [1]} '}, {"a": [1]}),
            ({9: "{broken"}, "{broken"), ({9: '1,"injected":2'}, '1,"injected":2'),
            ({8: nested}, {"k": -1, "l": ["s", True, 0.5]}),
            ({8: {1: 2}}, []), ({11: {10: "in", 12: {4: 1}}}, {"in": [1]}), ({14: b"\x08\x01"}, None),
        ]:
            with self.subTest(value):
                self.assertEqual(self.args([(4, {10: "v", **value})]), {"v": expected})

    def test_an_end_adds_to_its_begin(self):
        def data(**members):
            return 4, {10: "data", 9: json.dumps(members)}
        self.assertEqual(self.args([data(a=1, b=1), (4, {10: "n", 4: 1})], [data(b=2, c=2), (4, {10: "n", 4: 2})]),
                         {"data": {"a": 1, "b": 2, "c": 2}, "n": 2})

    def test_interned_ids_last_until_a_clear(self):
        def interning(text, big=2 ** 60):
            return packet({12: {1: {1: 1, 2: "c"}, 2: {1: big, 2: text}, 3: {1: 1, 2: "k"}, 29: {1: 1, 2: text},
                                4: {1: 1, 2: "a.cc", 3: "Post"}}})
        use = [(3, 1), (3, 1), (10, 2 ** 60), (4, {1: 1, 17: 1}), (5, {1: 1})]
        found = self.events(thread(), interning("one"), event(BEGIN, 0, None, use), thread(), interning("two"),
                            event(INSTANT, 1, None, use), event(END, 2))
        self.assertEqual(picked(found, "name", "cat", "args"),
                         [(text, "c,c", {"k": text, "src_file": "a.cc", "src_func": "Post"}) for text in ("one",
                                                                                                          "two")])


class Clocks(Binary):
    @staticmethod
    def snapshot(*clocks):
        return packet({6: [(1, clock) for clock in clocks]})

    @staticmethod
    def stamp(name, clock, time):
        return packet({8: time, 58: clock, 11: {9: INSTANT, 23: name}})

    def test_an_incremental_clock_is_advanced_by_every_packet(self):
        found = self.events(thread(), self.snapshot({1: 6, 2: 5000}, {1: 64, 2: 100, 3: 1, 4: 1000}),
                            self.stamp("a", 6, 5000),
                            self.stamp("b", 64, 3), packet({8: 10, 58: 64}), self.stamp("c", 64, 4))
        self.assertEqual(picked(found, "name", "start_us"), [("a", 0), ("b", 3), ("c", 17)])

    def test_the_nearest_earlier_snapshot_counts_over_several_hops(self):
        found = self.events(thread(), self.snapshot({1: 6, 2: 1000}, {1: 3, 2: 0}),
                            self.snapshot({1: 6, 2: 90000}, {1: 3, 2: 10000}),
                            self.snapshot({1: 3, 2: 11000}, {1: 200, 2: 0}), self.stamp("zero", 6, 1000),
                            self.stamp("awake", 3, 12000), self.stamp("asleep", 3, 9000), self.stamp("far", 200, 5000))
        self.assertEqual(picked(found, "name", "start_us"), [("zero", 0), ("asleep", 9), ("awake", 91), ("far", 95)])

    def test_a_clock_without_a_snapshot_is_a_guess(self):
        self.assertIn("unknown_clock", self.warnings(SMALL, self.stamp("a", 3, 5), status=0))


class Faults(Binary):
    def assert_warns(self, code, bad, status=3, after=b""):
        found = self.warnings(SMALL, bad, after, status=status)
        self.assertEqual(found[code]["offset"], len(SMALL))
        return found[code]

    def test_a_cut_file_is_good_up_to_its_last_whole_packet(self):
        last = event(INSTANT, 200, "last")
        for length in range(1, len(last)):
            self.assert_warns("cut_file", last[:length])
        self.assertEqual(len(rows("top", "--by", "event", self.trace(SMALL, last[:5]), status=3)), 2)
        self.assertIn("cut short", hotspan(self.trace(SMALL[:len(thread()) + 4]), status=2).stderr)

    def test_damaged_lengths(self):
        self.assert_warns("broken_packet", b"\x07junk")
        self.assert_warns("broken_packet", b"\n" + varint(2 ** 62))
        self.assert_warns("broken_packet", b"\n\x02\x5a\x7f")
        self.assert_warns("broken_packet", packet({8: 1, 11: b"\xba\x01\x7fa"}))
        self.assert_warns("broken_packet", message({1: {50: zlib.compress(SMALL)[:-9]}}))
        self.assert_warns("broken_packet", message({1: {50: zlib.compress(message({1: {50: zlib.compress(SMALL)}}))}}))

    def test_a_number_that_is_cut_off_takes_nothing_from_the_next_packet(self):
        """That packet starts with the byte 10, which must not be taken for the sequence that the damage spoils."""
        ends_after_tag_of_sequence = b"\n\x01\x50"
        later = b"".join(whole("later", us, us + 1, sequence=10) for us in range(10, 20))
        path = self.trace(thread(sequence=10), whole("first", 1, 2, sequence=10), ends_after_tag_of_sequence, later)
        found = result("top", "--by", "event", path, status=3)
        self.assertEqual({row["name"]: row["count"] for row in found["rows"]}, {"first": 1, "later": 10})

    def test_reading_goes_on_after_a_packet_that_is_too_large(self):
        path = self.trace(SMALL, packet({37: bytes(17 << 20)}), whole("after", 200, 201))
        found = result("top", "--by", "event", path, status=3)
        self.assertEqual((len(found["rows"]), found["warnings"][0]["offset"]), (3, len(SMALL)))

    def test_an_unknown_interned_id(self):
        self.assert_warns("unknown_interned_id", event(BEGIN, 200, None, [(10, 42)]), after=event(END, 201))
        self.assertIn("(unknown)", by_name(rows("top", "--by", "event", self.folder, status=3)))

    def test_times_that_overflow(self):
        for fields in ({8: 2 ** 63, 11: {9: INSTANT}}, {11: {9: INSTANT, 16: 2 ** 62}},
                       {8: 1, 58: 64, 11: {9: INSTANT}}):
            self.assert_warns("bad_time", packet(fields), status=0)

    def test_deep_nesting(self):
        value = message({4: 1})
        for _ in range(5000):
            value = message({12: value})
        path = self.trace(SMALL, event(INSTANT, 200, "deep", [(4, value)]))
        self.assertRegex(hotspan("list", "events", path, status=2).stderr, f"byte {len(SMALL)}: args are nested deeper")

    def test_packets_without_their_state_are_counted(self):
        lost = packet({42: 1}) + whole("lost", 200, 300) + event(INSTANT, 301, "lost")
        found = self.warnings(SMALL, lost, thread(), whole("found", 400, 500))
        self.assertEqual((found["packets_without_state"]["count"], found["packets_dropped"]["count"]), (3, 1))
        self.assertEqual(set(by_name(rows("top", "--by", "event", self.folder, status=3))), {"outer", "inner", "found"})

    def test_a_ring_buffer_says_what_it_overwrote(self):
        warning = self.assert_warns("packets_dropped", packet({35: {1: {3: 12, 13: 48000}}}))
        self.assertRegex(warning["message"], "12 chunks.*48.0 kB")

    def test_what_is_made_from_a_trace_that_lost_packets_is_a_loss_too(self):
        overwritten = packet({35: {1: {3: 12}}})
        for loss, status in (b"", 0), (overwritten, 3):
            path = self.trace(gzip.decompress(PLANTED.read_bytes()), loss)
            for words in ["cut"], ["cut", "-r", "task@max"], ["cut", "--max-size", "1M"], ["export", "-fcpuprofile"]:
                made = hotspan(*words, path, status=status).stdout.encode()
                found = result("stat", "-", stdin=made, status=status)["warnings"]
                self.assertEqual("events_dropped" in by_name(found, "code"), bool(loss), words)

    def test_a_first_packet_follows_no_loss(self):
        self.assertEqual(self.warnings(packet({42: 1, 87: 1, 13: 1}), SMALL, status=0), {})

    def test_what_is_left_out_is_named_with_its_share(self):
        def filling(field, size):
            return next(p for p in (packet({field: bytes(n)}) for n in range(size)) if len(p) == size)
        size = len(SMALL)
        found = self.warnings(SMALL, filling(1, 6 * size), filling(37, 2 * size), filling(66, size), status=0)
        self.assertEqual((found["ftrace_left_out"]["level"], found["packets_left_out"]["level"]), ("warning", "note"))
        self.assertIn("ftrace: 60%", found["ftrace_left_out"]["message"])
        self.assertRegex(found["packets_left_out"]["message"], "heap samples.*20%.*native stack samples: 10%")

    def test_a_trace_without_track_events_says_what_it_holds(self):
        self.assertRegex(hotspan(self.trace(packet({37: bytes(90)}))).stderr, "no events.*heap samples.*100%")
