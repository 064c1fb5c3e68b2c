"""Source maps that find themselves: from the scripts in a trace, and from a script's own comment."""
import json
import os
import re
from urllib.parse import quote

import packets
from indexed import IndexCase
from page import ZERO, at, picked, task
from scripts import (RUNDOWN, SCRIPT, SOURCE, data_url, function, mappings, profile_of, script_events, trace_of,
                     with_comment)
from support import TestCase, hotspan, result, rows

ORIGINAL = "// é\nfunction total(items) {\n  return items.length;\n}\n"
BUNDLE = "function t(i){return i.length}"
MAP = {"version": 3, "sources": ["../src/cart.ts"], "names": ["total"], "sourcesContent": [ORIGINAL],
       "mappings": mappings([(0, 0, 1, 0), (9, 0, 1, 9, 0), (10, 0, 1, 14), (14, 0, 2, 2)])}
INLINE = with_comment(BUNDLE, data_url(MAP))
T = function("t", 1, 11)
PLACES = [(T, 1, 15)] * 8
MAPPED, GENERATED = ("total", SOURCE, 2), ("t", SCRIPT, 1)
LATE = ZERO + 500_000


def hottest(*question, **options):
    got = result("top", *question, **options)
    return picked(got["rows"], "name", "url", "line")[0], [each["code"] for each in got["warnings"]]


class FromTheTrace(TestCase):
    def hottest_with(self, *scripts, places=PLACES):
        return hottest(self.write("trace", trace_of(places, *scripts)))

    def test_by_the_url_of_the_map(self):
        text = json.dumps(MAP)
        for url in (data_url(MAP), data_url(MAP).rstrip("="), data_url(MAP).replace("base64", "BASE64"),
                    "data:application/json," + quote(text), "data:," + quote(" " * 20_000 + text, safe="")):
            self.assertEqual(self.hottest_with(script_events(LATE, sourceMapUrl=url)), (MAPPED, []), url[:40])

    def test_by_the_last_comment_that_starts_a_line(self):
        wrong = data_url({**MAP, "names": ["wrong"], "sourcesContent": []})
        for text in (INLINE, INLINE.replace("\n", "\r\n"), INLINE.rstrip(), INLINE + "//# sourceURL=x\n",
                     with_comment(with_comment(BUNDLE, wrong), data_url(MAP)),
                     INLINE + f"x = '//# sourceMappingURL={wrong}'"):
            self.assertEqual(self.hottest_with(script_events(LATE, text)), (MAPPED, []), text[:60])

    def test_a_comment_at_any_distance_from_the_end(self):
        """The text is searched from its end in pieces of 16 KiB."""
        for more in range(-3, 25):
            text = INLINE + " " * (16384 - len(INLINE) + len(BUNDLE) + more)
            self.assertEqual(self.hottest_with(script_events(LATE, text))[0], MAPPED, more)

    def test_parts_may_come_in_any_order_and_twice_but_must_all_come(self):
        name, *parts = script_events(LATE, INLINE, parts=5)
        self.assertEqual(self.hottest_with(parts[::-1], parts, name), (MAPPED, []))
        for lost in range(5):
            self.assertEqual(self.hottest_with(name, parts[:lost], parts[lost + 1:]), (GENERATED, []))

    def test_v8_loses_the_end_of_a_large_script_that_is_not_ascii(self):
        text = with_comment(BUNDLE, data_url({**MAP, "sourceRoot": "", "file": "app.js"}))[:-20]
        self.assertEqual(self.hottest_with(script_events(LATE, text, parts=2)), (MAPPED, []))
        self.assertEqual(self.hottest_with(script_events(LATE, text)), (GENERATED, ["source_map_broken"]))

    def test_an_id_belongs_to_its_isolate(self):
        other = script_events(LATE + 9, "idle()", isolate="8", url="https://shop.example/worker.js")
        self.assertEqual(self.hottest_with(script_events(LATE, INLINE), other), (MAPPED, []))

    def test_of_two_scripts_with_one_url_the_later_counts(self):
        earlier = script_events(LATE - 9, script_id=2, sourceMapUrl=data_url({**MAP, "sources": ["old.ts"]}))
        self.assertEqual(self.hottest_with(script_events(LATE, INLINE), earlier), (MAPPED, []))

    def test_a_script_may_go_by_its_source_url(self):
        self.assertEqual(self.hottest_with(script_events(LATE, INLINE, url="", sourceUrl=SCRIPT)), (MAPPED, []))

    def test_a_script_inside_a_page_has_the_lines_of_the_page(self):
        url = "https://shop.example/"
        self.assertEqual(self.hottest_with(script_events(LATE, INLINE, url=url),
                                           places=[(function("t", 1, 11, url), 1, 15)] * 8), (("t", url, 1), []))

    def test_credentials_stay_out(self):
        url = SCRIPT.replace("//", "//ann:secret@")
        trace = trace_of([(function("t", 1, 11, url), 1, 15)], script_events(LATE, INLINE, url=url))
        shown = hotspan("annotate", "total", self.write("trace", trace), "-f", "json").stdout
        self.assertIn("items.length", shown)
        self.assertNotIn("secret", shown)

    def test_a_saved_map_comes_first(self):
        saved = {"sourceMaps": [{"url": SCRIPT, "sourceMap": {**MAP, "names": ["saved"]}}]}
        trace = {**trace_of(PLACES, script_events(LATE, INLINE)), "metadata": saved}
        self.assertEqual(hottest(self.write("trace", trace))[0][0], "saved")

    def test_every_question_gets_what_a_saved_map_would_give(self):
        events = [task(0, 90), at("FunctionCall", 0, 80, args={"data": {**T, "lineNumber": 1, "columnNumber": 11}})]
        trace = trace_of(PLACES, events, script_events(LATE, INLINE))
        found = self.write("found/trace", trace)
        saved = self.write("saved/trace", {**trace, "metadata": {"sourceMaps": [{"url": SCRIPT, "sourceMap": MAP}]}})
        budget = self.write("budget", "self(^total$) <= 1ms")
        kinds = re.findall(r"(?m)^  (\w+)", hotspan("list", "--help").stdout.partition("Kinds:")[2])
        keys = re.findall(r"(?m)^  (\w+) ", hotspan("top", "--help").stdout.partition("Keys:")[2])
        for words in [*(["list", kind] for kind in kinds), *(["top", "--by", key] for key in keys), ["tree"],
                      ["stat", "-m", "self(total)"], ["stat", "--focus", "total"], ["stat", "-r", "fn:total"],
                      ["check", budget], ["export", "-f", "folded"], ["sql", "SELECT * FROM stacks"], ["save"]]:
            first, second = (hotspan(*words, "trace", cwd=path.parent, status=None) for path in (found, saved))
            self.assertEqual((first.returncode, first.stdout.count("total"), first.stdout.count("cart.ts")),
                             (second.returncode, second.stdout.count("total"), second.stdout.count("cart.ts")), words)

    def test_only_a_query_that_shows_positions_reads_scripts(self):
        trace = self.write("trace", trace_of(PLACES, script_events(LATE, sourceMapUrl="data:,broken")))
        self.assertEqual(hottest(trace), (GENERATED, ["source_map_broken"]))
        self.assertEqual(result("stat", trace)["warnings"], [])

    def test_from_a_binary_trace(self):
        def with_data(data):
            return [(4, {10: "data", 9: json.dumps(data)})]

        call = {"functionName": "t", "url": SCRIPT, "lineNumber": 1, "columnNumber": 11}
        trace = packets.thread() + packets.whole("FunctionCall", 10, 20_000, with_data(call))
        for i, each in enumerate(script_events(0, INLINE, parts=2)):
            trace += packets.whole(each["name"], 30_000 + 2 * i, 30_001 + 2 * i, with_data(each["args"]["data"]))
        path, cut = self.write("trace.pftrace", trace), self.folder / "cut.json"
        for flags in ["-r", "0ms..21ms"], ["-r", "0ms..40ms"]:
            hotspan("cut", *flags, "-o", cut, path)
            self.assertEqual(cut.read_text().count('"sourceText"'), 2)
            for each in path, cut:
                self.assertEqual(picked(rows("list", "calls", each), "function", "url", "line"), [MAPPED])

    def test_a_bundle_larger_than_the_memory_limit(self):
        large = {**MAP, "sources": [*MAP["sources"], "data.js"], "sourcesContent": [ORIGINAL, "x" * 20_000_000]}
        text = with_comment(BUNDLE + "\nvar a = 1;" * 1_000_000, data_url(large))
        limit = "40M" if os.environ.get("SANITIZE") else "24M"
        trace = self.write("trace", trace_of(PLACES, script_events(LATE, text, parts=38)))
        self.write("site/js/app.js", text)
        bare = self.write("bare", trace_of(PLACES))
        for question in [trace], [bare, "--maps", self.folder / "site"]:
            found = rows("annotate", "total", *question, "--mem", limit)
            self.assertEqual(picked(found, "line", "self_us"), [(2, 0), (3, 8000), (4, 0)])


class FromTheFolder(TestCase):
    def hottest_in(self, files, trace=None):
        for name, content in files.items():
            self.write(f"site/{name}", content)
        return hottest(self.write("run", trace or profile_of((T, {1: 4}))), "--maps", self.folder / "site")

    def test_a_script_as_people_save_it(self):
        for content in (INLINE, "\ufeff" + INLINE.replace("\n", "\r\n"), INLINE.encode("utf-16"),
                        ("\ufeff" + INLINE).encode("utf-16-be")):
            self.assertEqual(self.hottest_in({"js/app.js": content}), (MAPPED, []))

    def test_a_linked_map_is_the_base_of_its_sources(self):
        linked = {"maps/v1/a b.map": {**MAP, "sources": ["../../src/cart.ts"]}}
        for url in "../maps/v1/a%20b.map?v=2", "/maps/v1/a b.map ", "https://shop.example/maps/v1/a%20b.map":
            self.assertEqual(self.hottest_in({**linked, "js/app.js": with_comment(BUNDLE, url)}), (MAPPED, []), url)
            trace = trace_of(PLACES, script_events(LATE, sourceMapUrl=url))
            self.assertEqual(self.hottest_in({"js/app.js": ""}, trace), (MAPPED, []), url)

    def test_a_map_beside_the_script_comes_first(self):
        files = {"js/app.js": INLINE, "js/app.js.map": {**MAP, "names": ["beside"]}}
        self.assertEqual(self.hottest_in(files)[0][0], "beside")

    def test_a_comment_leads_nowhere_outside(self):
        outside = self.write("outside/secret.map", MAP)
        (self.folder / "site").mkdir()
        (self.folder / "site/link").symlink_to(outside.parent)
        for url in ("../../outside/secret.map", "..%2f..%2foutside/secret.map", "%2e%2e/%2e%2e/outside/secret.map",
                    str(outside), outside.as_uri(), "/link/secret.map"):
            self.assertEqual(self.hottest_in({"js/app.js": with_comment(BUNDLE, url)}),
                             (GENERATED, ["source_map_missing"]), url)

    def test_a_script_is_not_read_through_a_link_to_outside(self):
        (self.folder / "site").mkdir()
        (self.folder / "site/js").symlink_to(self.write("outside/app.js", INLINE).parent)
        self.assertEqual(self.hottest_in({}), (GENERATED, ["source_map_missing"]))

    def test_a_file_name_alone_is_not_enough_for_a_package(self):
        url = "https://shop.example/node_modules/dates/app.js"
        run = profile_of((function("t", 1, 11, url), {1: 2}))
        self.assertEqual(self.hottest_in({"app.js": INLINE}, run)[0][0], "t")
        self.assertEqual(self.hottest_in({})[0], MAPPED)

    def test_such_a_map_may_not_serve_both_sides(self):
        self.write("site/js/app.js", INLINE)
        runs = [self.write(name, profile_of((T, {1: ticks}))) for name, ticks in [("base", 3), ("new", 4)]]
        self.assertIn("--base-maps", hotspan("diff", *runs, "--maps", self.folder / "site", status=2).stderr)

    def test_a_source_is_not_overwritten(self):
        script, run = self.write("site/js/app.js", INLINE), self.write("run", profile_of((T, {1: 4})))
        hotspan("top", run, "--maps", self.folder / "site", "-f", "json", "-o", script, status=2)
        self.assertEqual(script.read_text(), INLINE)


class InCuts(IndexCase):
    def setUp(self):
        super().setUp()
        unused = script_events(LATE + 50, "a private script", script_id=4, url="https://shop.example/admin.js")
        text = "/* é😀\\\" */" * 3000 + "\n" + INLINE
        self.scripts = script_events(LATE, text, parts=2, isModule=True)
        self.trace = self.write("trace", trace_of(PLACES, task(0, 9), self.scripts, unused))

    def cut(self, source, *flags):
        path = self.folder / f"cut{len(list(self.folder.iterdir()))}.json"
        hotspan("cut", source, *flags, "-o", path)
        return path

    def scripts_in(self, path):
        return [each["args"] for each in json.loads(path.read_text())["traceEvents"] if RUNDOWN in each.get("cat", "")]

    def test_the_scripts_that_the_range_names_stay_once(self):
        first = self.cut(self.trace, "-r", "2ms..6ms")
        for path in (first, self.cut(first, "-r", "3ms..5ms"), self.cut(first), self.cut(first, "--max-size", "1M"),
                     self.cut(self.trace, "-r", "0ms..500.02ms", "--pretty"), self.cut(self.trace, "--min", "5ms")):
            self.assertEqual(hottest(path), (MAPPED, []))
            self.assertEqual(self.scripts_in(path), [each["args"] for each in self.scripts])

    def test_a_profile_keeps_the_maps_of_the_scripts_that_the_range_names(self):
        other = "https://shop.example/js/admin.js"
        saved = [{"url": SCRIPT, "sourceMap": MAP}, {"url": other, "sourceMap": {**MAP, "file": "private"}}]
        run = self.write("run", {**profile_of((T, {1: 5}), (function("u", 1, 11, other), {1: 3})),
                                 "metadata": {"sourceMaps": saved}})
        for flags in [], ["-r", "1ms..3ms"]:
            path = self.cut(run, *flags)
            self.assertEqual((hottest(path), "private" in path.read_text()), ((MAPPED, []), not flags))
        large = {**profile_of((T, {1: 5})), "metadata": {"sourceMaps": [{**saved[0], "more": "x" * 50_000}]}}
        for size, wanted in (60_000, MAPPED), (40_000, GENERATED):
            self.assertEqual(hottest(self.cut(self.write("large", large), "--max-size", size))[0], wanted)

    def test_they_add_no_time(self):
        path = self.cut(self.trace, "-r", "2ms..6ms")
        self.assertEqual(picked(rows("top", "--by", "event", path), "name"), [("RunTask",)])
        self.assertLess(result("stat", path)["inputs"][0]["duration_us"], 10_000)

    def test_a_choice_of_categories_leaves_them_out(self):
        self.assertEqual(self.scripts_in(self.cut(self.trace, "--cat", "*cpu_profiler")), [])

    def test_they_are_the_first_to_go_for_the_size(self):
        slices = [at("work", 10 + i, 0.5) for i in range(300)]
        trace = self.write("busy", trace_of(PLACES, slices, self.scripts))
        whole = self.cut(trace).stat().st_size
        tight = self.cut(trace, "--max-size", 50_000)
        self.assertEqual((self.scripts_in(tight), tight.read_text().count('"work"')), ([], 300))
        trace = self.write("busy", trace_of(PLACES, slices, script_events(LATE, INLINE, parts=2)))
        small = self.cut(trace, "--max-size", 15_000)
        self.assertEqual(hottest(small)[0], MAPPED)
        self.assertTrue(small.stat().st_size <= 15_000 < 50_000 < whole)

    def test_an_index_and_threads_change_nothing(self):
        self.index(self.trace)
        for line in "top", "top --by line", "annotate total", "report", "cut -r 2ms..6ms", "stat":
            self.assert_same(line, self.trace)
        self.assertEqual(self.assert_same("annotate total", self.trace), 0)
        self.assertEqual(hottest(self.trace, "--no-index", "-j3", env={"HOTSPAN_TUNE": "block=512,table=64"}),
                         (MAPPED, []))
