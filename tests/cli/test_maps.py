"""Source maps, from a folder or from the trace, and VS Code's locations."""
import json
import os

from page import at, page, picked, samples
from scripts import mappings
from support import RECORDED, TestCase, by_name, hotspan, profile, result, rows

SCRIPT = "https://shop.example/js/app.min.js"


def source_map(*segments, **members):
    """Segments of the first line, as (column, source, line, column) and perhaps a name."""
    return {"version": 3, "sources": ["../src/cart.js", "../node_modules/dates/index.js"], "names": ["total", "format"],
            "mappings": mappings(segments), **members}


def frame(name, column, line=0, url=SCRIPT):
    """V8 points at the parameter list, just after the name."""
    return {"functionName": name, "url": url, "lineNumber": line, "columnNumber": column + len(name)}


MAP = source_map((9, 0, 41, 9, 0), (100, 1, 6, 2, 1))
PROFILE = profile([[frame("a", 9)]] * 3 + [[frame("a", 9), frame("b", 100)]] * 2)
MAPPED = [("total", "https://shop.example/src/cart.js", 42, 10, 3000),
          ("format", "https://shop.example/node_modules/dates/index.js", 7, 3, 2000)]


def places(found):
    return picked(found, "name", "url", "line", "column", "self_us")


class Maps(TestCase):
    def mapped(self, content, *question, name="app.min.js.map"):
        self.write(f"maps/{name}", content)
        return result(*question, "--maps", self.folder / "maps")

    def test_a_folder_may_be_flat_or_mirror_the_site(self):
        for name in "app.min.js.map", "js/app.min.js.map":
            self.assertEqual(places(self.mapped(MAP, "top", self.write("run", PROFILE), name=name)["rows"]), MAPPED)
            (self.folder / "maps" / name).unlink()

    def test_every_view_has_the_original(self):
        run = self.write("run", PROFILE)
        self.assertEqual(picked(self.mapped(MAP, "tree", run)["rows"], "name"), [("total",), ("format",)])
        self.assertEqual(by_name(self.mapped(MAP, "top", "--by", "package", run)["rows"])["dates"]["self_us"], 2000)
        self.assertEqual(picked(self.mapped(MAP, "top", run, "--focus", "^format$")["rows"], "total_us"),
                         [(2000,), (2000,)])
        self.assertEqual(set(by_name(self.mapped(MAP, "diff", run, run)["rows"])), {"total", "format"})
        data = {"functionName": "a", "url": SCRIPT, "lineNumber": 1, "columnNumber": 11}
        trace = self.write("page", page(at("FunctionCall", 0, 20, args={"data": data})))
        self.assertEqual(picked(self.mapped(MAP, "list", "calls", trace)["rows"], "function", "line"), [("total", 42)])

    def test_lines_of_a_trace(self):
        events = samples(PROFILE)
        events[1]["args"]["data"].update(lines=[1] * 5, columns=[20, 20, 120, 120, 120])
        found = self.mapped(MAP, "top", "--by", "line", self.write("page", page(events)))["rows"]
        self.assertEqual({row["line"] for row in found}, {42, 7})

    def test_a_map_inside_the_trace_before_or_after_the_events(self):
        metadata = {"metadata": {"sourceMaps": [{"url": "https://other.example/", "sourceMap": source_map()},
                                                {"sourceMap": MAP, "url": SCRIPT}]}}
        for trace in {**metadata, **page(samples(PROFILE))}, {**page(samples(PROFILE)), **metadata}:
            self.assertEqual(places(rows("top", "-", stdin=json.dumps(trace).encode())), MAPPED)

    def test_an_index_map(self):
        index = {"version": 3, "sections": [{"offset": {"line": 0, "column": 0}, "map": source_map((9, 0, 41, 9, 0))},
                                            {"map": source_map((10, 1, 6, 2, 1)), "offset": {"line": 0, "column": 90}}]}
        self.assertEqual(places(self.mapped(index, "top", self.write("run", PROFILE))["rows"]), MAPPED)

    def test_a_map_larger_than_the_memory_limit(self):
        large = {**MAP, "sourcesContent": ["x" * 20_000_000], "mappings": MAP["mappings"] + ";AACA,CAAC" * 2_000_000}
        # Under a sanitizer a buffer grows by copying, and so counts twice for a moment.
        limit = "32M" if os.environ.get("SANITIZE") else "16M"
        self.assertEqual(places(self.mapped(large, "top", self.write("run", PROFILE), "--mem", limit)["rows"]), MAPPED)

    def test_a_missing_or_broken_map_leaves_the_generated_position(self):
        for name, content, code in [("other.js.map", MAP, "source_map_missing"),
                                    ("app.min.js.map", json.dumps(MAP)[:-20], "source_map_broken"),
                                    ("app.min.js.map", {**MAP, "mappings": "S!"}, "source_map_broken")]:
            got = self.mapped(content, "top", self.write("run", PROFILE), name=name)
            self.assertEqual(picked(got["warnings"], "level", "code"), [("warning", code)])
            self.assertEqual(places(got["rows"])[0], ("a", SCRIPT, 1, 11, 3000))

    def test_nothing_outside_the_folder_is_opened(self):
        self.write("secret.js.map", MAP)
        for url in "https://x.example/../secret.js", "../secret.js", f"{self.folder}/secret.js", "..%2fsecret.js":
            run = self.write("run", profile([[frame("a", 9, url=url)]] * 2))
            self.assertEqual(picked(self.mapped(MAP, "top", run)["rows"], "name"), [("a",)])

    def test_a_link_is_followed_only_within_the_folder(self):
        run, link = self.write("run", PROFILE), self.folder / "maps/app.min.js.map"
        link.parent.mkdir()
        link.symlink_to(self.write("maps/kept/1.map", MAP))
        self.assertEqual(places(rows("top", run, "--maps", link.parent)), MAPPED)
        link.unlink()
        link.symlink_to(self.write("maps-of-others/1.map", MAP))
        got = result("top", run, "--maps", link.parent)
        self.assertEqual(picked(got["rows"], "name"), [("a",), ("b",)])
        self.assertIn("a link to outside the folder", got["warnings"][0]["message"])

    def test_vscode_locations(self):
        content = profile([[frame("a", 9)]] * 2)
        content["nodes"][1]["locationId"] = 0
        place = {"source": {"path": "/src/cart.ts"}, "lineNumber": 42, "columnNumber": 10}
        content["$vscode"] = {"locations": [{"callFrame": frame("a", 9), "locations": [place]}]}
        self.assertEqual(places(rows("top", self.write("run", content))), [("a", "/src/cart.ts", 42, 10, 2000)])
        content["nodes"][1]["positionTicks"] = [{"line": 50, "ticks": 2}]
        self.assertEqual(picked(rows("annotate", "a", self.write("run", content)), "line", "self_us"), [(None, 2000)])

    def test_a_real_bundle(self):
        self.assertRegex(hotspan("top", "--maps", RECORDED, RECORDED / "node-minified.cpuprofile").stdout,
                         r"editDistance +text.js:1\n")


class Names(TestCase):
    """Each generated function is called `u`, and its parameters start at column 40."""

    def name_of(self, segments, generated="u", **members):
        self.write("maps/app.min.js.map", source_map(*segments, **members))
        run = self.write("run", profile([[frame(generated, 40 - len(generated))]] * 2))
        return rows("top", run, "--maps", self.folder / "maps")[0]["name"]

    def test_from_the_maps_names(self):
        for glue, wanted in ("u=", "total"), ("u=async function", "total"), ("u: function ", "total"):
            self.assertEqual(self.name_of([(40 - len(glue), 0, 3, 6, 0), (40, 0, 3, 30, 1)]), wanted, glue)
        in_class = [(21, 0, 2, 0), (27, 0, 2, 6, 0), (29, 0, 3, 2), (40, 0, 3, 13)]
        self.assertEqual(self.name_of([in_class[0] + (1,), *in_class[1:]]), "total")

    def test_a_name_that_was_not_minified_stays(self):
        self.assertEqual(self.name_of([(30, 0, 3, 0, 0), (34, 0, 3, 9), (40, 0, 3, 15)], "method"), "method")

    def test_a_modules_wrapper_is_not_its_first_function(self):
        segments = [(30, 0, 0, 0), (34, 0, 0, 0, 0), (40, 0, 0, 0)]
        self.assertEqual(self.name_of(segments, "", sourcesContent=["function price(a) {}"]), "(anonymous)")

    def test_a_function_in_the_call_that_keeps_its_name(self):
        for column, wanted in (33, "price"), (32, "(anonymous)"):
            self.assertEqual(self.name_of([(column, 0, 0, 14)], "", sourcesContent=["const price = () => 1"]), wanted)

    def test_from_the_file_of_a_source_that_the_map_lacks(self):
        self.write("maps/cart.ts", "\ufeff// é\r\nexport const price = (a) => a;")
        for generated, wanted in ("", "price"), ("_c", "price"), ("given", "given"):
            self.assertEqual(self.name_of([(40, 0, 1, 21)], generated, sources=["cart.ts"]), wanted)
        self.assertEqual(self.name_of([(40, 0, 9, 21)], "u", sources=["cart.ts"]), "u")

    def test_from_the_source(self):
        for source, wanted in [
            ("export const price = |(a) => a;", "price"), ("let price = async (|a, b) => a", "price"),
            ("const price: Handler<A> = |a => a", "price"), ("o = {a: 1, price: |function (a) {}}", "price"),
            ("function* price<T>|(a: T): T {}", "price"), ("/* é😀 */ this.price = |() => {}", "price"),
            ("class Price extends Base {\n  size() { return {}; }\n  |constructor(a) {} }", "Price"),
            ("const Price = class { constructor|() {} }", "Price"),
            ("const Row = memo(|({ n }: P) => {})", "Row"), ("const add = useCallback(async |() => {}, [])", "add"),
            ("const Row = React.memo(forwardRef<A, B>(|(a, b) => 1))", "Row"),
            ("const Row = |memo(({ n }: P) => {});", "Row"), ("class A { |memo(a) {} }", "memo"),
            ("const Row = memo(function Own|() {})", "Own"), ("export default memo(|() => 1)", "u"),
            ("const sum = items.reduce(|(a, b) => a + b)", "u"),
            ("items.map(|item => item)", "u"), ("x = ok ? first : |() => 1", "u"), ("return |(a) => a", "u"),
        ]:
            before = source.partition("|")[0].split("\n")
            place = len(before) - 1, len(before[-1].encode("utf-16-le")) // 2
            self.assertEqual(self.name_of([(40, 0, *place)], sourcesContent=[source.replace("|", "")]), wanted, source)


class OwnScript(TestCase):
    def mapped_urls(self, map_name, *urls):
        self.write(f"maps/{map_name}", MAP)
        run = self.write("run", profile([[frame("a", 9, url=url)] for url in urls]))
        return sorted(row["url"] for row in rows("top", run, "--maps", self.folder / "maps") if row["name"] == "total")

    def test_a_file_name_alone_is_not_enough_for_a_namesake(self):
        urls = ("https://a.example/index.js", "https://b.example/admin/index.js",
                "https://c.example/node_modules/x/index.js")
        self.assertEqual(self.mapped_urls("index.js.map", *urls), ["https://a.example/src/cart.js"])
        self.assertEqual(self.mapped_urls("index.js.map", *urls[1:]), ["https://b.example/src/cart.js"])

    def test_the_browsers_own_script_is_no_namesake(self):
        own = "chrome://omnibox-popup.top-chrome/app.js"
        self.assertEqual(self.mapped_urls("app.js.map", "file:///www/app.js", own), ["file:///src/cart.js"])

    def test_urls_are_decoded(self):
        self.assertEqual(self.mapped_urls("my app.js.map", "https://a.example/js/my%20app.js"),
                         ["https://a.example/src/cart.js"])

    def test_a_script_that_is_evaluated_keeps_its_url(self):
        self.write("maps/app.min.js.map", MAP)
        trace = page(at("EvaluateScript", 1, 20, args={"data": {"url": SCRIPT, "lineNumber": 1, "columnNumber": 11}}))
        self.assertEqual(picked(rows("list", "calls", self.write("t", trace), "--maps", self.folder / "maps"), "url"),
                         [(SCRIPT,)])
