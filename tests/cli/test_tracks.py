"""Tracks as threads, React's components, and spans by their args. Times are milliseconds."""
import json

import packets
from packets import BEGIN, END, thread, track, whole
from page import ZERO, at, mark, page, picked, span, task, us
from support import TestCase, hotspan, result, rows

STATE = 5
COMPONENTS = "Components \u269b"


def stamp(name, start, dur, logged, on="Oven", group=None, **fields):
    data = {"name": name, "start": ZERO + us(start), "end": ZERO + us(start + dur), "track": on, "trackGroup": group}
    return at("TimeStamp", logged, args={"data": data}, **fields)


def measure(name, start, dur, logged, on="Oven", group=None):
    begin, end = span(name, start, dur)
    detail = json.dumps({"devtools": {"track": on, "trackGroup": group}})
    return [{**begin, "args": {"callTime": ZERO + us(logged), "detail": detail}}, end]


def on(uuid):
    return [(11, uuid)]


def state(name, ms, uuid=19):
    return packets.event(STATE, ms * 1000, name, on(uuid))


def nested(uuid, names, start, end):
    return b"".join([*(packets.event(BEGIN, start * 1000, name, on(uuid)) for name in names),
                     *(packets.event(END, end * 1000, None, on(uuid)) for _ in names)])


# The group's descriptor comes last, and one between has no name.
BAKERY = b"".join([
    thread(), whole("run", 1000, 41000), track({1: 15, 5: 10}), track({1: 11, 5: 15, 2: "Oven"}),
    track({1: 12, 5: 10, 2: "Oven"}), track({1: 13, 5: 1}), track({1: 19, 5: 1, 2: "Door"}),
    nested(11, ["bake", "knead"], 1, 11), nested(12, ["glaze"], 3, 9), nested(13, ["first"], 12, 14),
    nested(13, ["second"], 20, 25), state("open", 2), state("open", 4), state("shut", 7), state(None, 8),
    state("open", 30), track({1: 10, 5: 9, 2: "Bakery"}), track({1: 9, 5: 1, 2: "Town"})])
TRACKS = [(None, "Door", 3, 17000), ("Town/Bakery", "Oven", 3, 16000), (None, "first", 2, 7000)]


class TrackCase(TestCase):
    def tracks(self, path, *flags):
        return picked(rows("list", "tracks", path, *flags), "group", "name", "spans", "busy_us")

    def selves(self, path, glob, *flags):
        return {row["name"]: row["self_us"] / 1000 for row in rows("top", "--track", glob, path, *flags)}


class Binary(TrackCase):
    def setUp(self):
        super().setUp()
        self.path = self.write("t.pftrace", BAKERY)

    def assert_bakery(self, path):
        self.assertEqual(self.tracks(path), TRACKS)
        self.assertEqual(self.selves(path, "*/Oven"), {"bake": 0, "knead": 10, "glaze": 6})
        self.assertEqual(self.selves(path, "Door"), {"open": 16, "shut": 1})
        self.assertEqual({row["name"] for row in rows("top", "--by", "span", path)},
                         {"bake", "knead", "glaze", "first", "second"})

    def test_names_groups_nesting_and_states_also_from_an_index_and_a_cut(self):
        self.assert_bakery(self.path)
        for name in "cut.json", "again.json":
            hotspan("cut", "-o", self.folder / name, self.folder / "cut.json" if name == "again.json" else self.path)
            self.assert_bakery(self.folder / name)
        hotspan("index", self.path)
        self.assert_bakery(self.path)

    def test_a_cut_keeps_the_name_that_a_dropped_span_gave(self):
        hotspan("cut", "-r", "18ms..35ms", "-o", self.folder / "cut.json", self.path)
        self.assertEqual(self.tracks(self.folder / "cut.json", "-r", "18ms..35ms"),
                         [(None, "Door", 1, 6000), (None, "first", 1, 5000)])

    def test_every_command_takes_them_as_threads(self):
        oven = ["--track", "Oven", self.path]
        self.assertEqual(picked(rows("list", "threads", *oven), "name", "busy_us"),
                         [("Town/Bakery/Oven", 10000), ("Town/Bakery/Oven", 6000)])
        self.assertEqual(rows("stat", *oven)[0]["busy_us"], 16000)
        self.assertEqual(picked(rows("tree", *oven), "depth", "name"), [(0, "bake"), (1, "knead"), (0, "glaze")])
        self.assertEqual(sorted(picked(rows("list", "events", *oven), "name", "ph")),
                         [(name, phase) for name in ("bake", "glaze", "knead") for phase in "be"])
        self.assertIn("bake;knead 10000", hotspan("export", "-f", "folded", *oven).stdout)
        self.assertEqual(self.tracks(self.path, "--track", "Door"), TRACKS[:1])
        self.assertEqual(self.selves(self.path, "*", "-r", "shut"), {"bake": 0, "knead": 1, "glaze": 1, "shut": 1})
        self.assertIn("nearest: Oven", hotspan("top", "--track", "Oveb", self.path, status=2).stderr)

    def test_a_summary_is_not_compared_with_other_tracks(self):
        hotspan("save", "--track", "Oven", "-o", self.folder / "s.json", self.path)
        self.assertIn("--track Oven", hotspan("diff", self.folder / "s.json", self.path, status=2).stderr)

    def test_very_many_tracks_share_threads_without_nesting(self):
        count = 60000
        many = thread() + b"".join(track({1: 100 + i, 5: 1}) + nested(100 + i, ["load"], i, i + 2.5)
                                   for i in range(count))
        path = self.write("many.pftrace", many)
        self.assertEqual(self.selves(path, "load", "--mem", "32M"), {"load": 2.5 * count})
        self.assertEqual(self.tracks(path, "--mem", "32M"), [(None, "load", count, 2500 * count)])

    def test_the_report_turns_to_tracks_only_where_threads_have_nothing(self):
        def sections(path):
            return {section["name"] for section in result(path)["sections"]}

        wanted = {"list tracks", "top --track '*'"}
        self.assertLessEqual(wanted, sections(self.write("only.pftrace",
                                                         BAKERY.replace(whole("run", 1000, 41000), b""))))
        self.assertFalse(wanted & sections(self.path))


class Pages(TrackCase):
    def trace(self, *events):
        return self.write("page.json", page(task(0, 200), *events))

    def test_the_last_logged_is_outer_and_each_thread_has_its_own(self):
        path = self.trace(stamp("inner", 10, 10, 21), measure("outer", 10, 10, 22), stamp("late", 15, 10, 30),
                          stamp("apart", 12, 3, 16, tid=2), stamp("grouped", 50, 1, 60, group="Shop"),
                          span("plain", 1, 5))
        self.assertEqual(self.tracks(path), [(None, "Oven", 4, 18000), ("Shop", "Oven", 1, 1000)])
        self.assertEqual(self.selves(path, "Oven"), {"outer": 0, "inner": 5, "late": 10, "apart": 3, "grouped": 1})
        self.assertEqual(self.selves(path, "Oven", "-t", "1:2"), {"apart": 3})
        self.assertEqual(result("top", "--track", "Oven", path)["warnings"], [])

    def test_ranges_stay_those_of_the_page(self):
        path = self.trace(stamp("a", 10, 300, 400), mark("go", 20), mark("done", 50))
        self.assertEqual([self.selves(path, "Oven", "-r", within) for within in ("go..done", "task@1")],
                         [{"a": 30}, {"a": 190}])

    def test_a_component_is_not_the_browsers_event_of_its_name(self):
        path = self.trace(stamp("Layout", 10, 60, 80), stamp("RunTask", 100, 60, 180))
        self.assertEqual(picked(rows("stat", "--track", "Oven", path), "busy_us", "layouts", "long_tasks"),
                         [(120000, None, None)])

    def test_react(self):
        path = self.trace(stamp("App", 10, 40, 60, COMPONENTS), measure("\u200bList", 12, 30, 61, COMPONENTS),
                          stamp("Row", 12, 30, 62, COMPONENTS), measure("Mount", 12, 30, 63, COMPONENTS),
                          measure("\u200bRow", 70, 5, 80, COMPONENTS),
                          *(measure("Cascading Update", 100 + i, 0.5, 120, "Blocking", "Scheduler \u269b")
                            for i in range(3)))
        self.assertEqual([row["name"] for row in rows("tree", "--track", COMPONENTS, "-r", "..60ms", path)],
                         ["App", "Mount", "List", "Row"])
        self.assertRegex(hotspan(path).stdout,
                         r"React +most self time: Row 35.0 ms \(x2\), App 10.0 ms.*\n +3 cascading")
        self.assertEqual(picked(rows("top", "--by", "timing", "--name", "Row", path), "name", "count"), [("Row", 2)])

    def test_the_rows_of_async_spans_do_not_depend_on_what_else_is_read(self):
        path = self.trace(stamp("App", 10, 40, 60, COMPONENTS), measure("App", 100, 30, 140, COMPONENTS))
        for within in "0..1s", "App":
            self.assertEqual(picked(rows("top", "--by", "span", "-r", within, path), "name", "count"), [("App", 1)])

    def test_a_measure_of_no_length(self):
        path = self.trace(at("quick", 5, ph="n", cat="blink.user_timing", id="1"),
                          at("step", 6, ph="n", cat="app", id="2"))
        self.assertEqual(picked(rows("top", "--by", "span", path), "name", "count", "total_us"), [("quick", 1, 0)])


class SpansByKeys(TestCase):
    def setUp(self):
        super().setUp()
        details = [{"kind": "a"}, json.dumps({"kind": "a"}), json.dumps({"kind": "b"}), "{broken", None]
        self.path = self.write("t.json", page(*(span("load", 10 * i, i + 1, args={"detail": detail})
                                                for i, detail in enumerate(details))))

    def test_a_path_goes_on_into_a_string(self):
        found = rows("top", "--by", "span,arg:detail.kind", "--percentiles", "--sort", "count", self.path)
        self.assertEqual(picked(found, "name", "keys", "count", "total_us", "p95_us"),
                         [("load / a", ["load", "a"], 2, 3000, 2000), ("load / b", ["load", "b"], 1, 3000, 3000)])
        self.assertEqual(len(rows("list", "spans", "--where", "arg:detail.kind=a", self.path)), 2)
        self.assertEqual(len(rows("list", "events", "--where", "arg:detail.kind=b", self.path)), 1)

    def test_by_category_and_process(self):
        self.assertEqual(picked(rows("top", "--by", "span,category,process", self.path), "name", "count"),
                         [("load / blink.user_timing / 1", 5)])
