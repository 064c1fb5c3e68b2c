"""annotate, and what the report says about source."""
import csv
import io
import os
import shlex

from page import ZERO, page, picked, samples, task
from scripts import SCRIPT, SOURCE, data_url, function, mappings, profile_of, script_events, trace_of
from support import TestCase, hotspan, profile, result, rows

TEXT = """\
const tax = (x) => x / 5;

function total(
  items
) {
  let sum = 0;

  for (const item of items) sum += tax(item);
  return sum;
}

class Cart {
\t/* 😀 */ add(item)
\t{
\t\tthis.items.push(item);
\t}
}
"""
LINES = TEXT.splitlines()
TAX, TOTAL, ADD, TOP_LEVEL = (function("tax", 1, 13), function("total", 3, 15), function("add", 13, 14),
                              function("", 1, 1))


def listed(first, last, times, unplaced=0):
    """The rows of those lines of TEXT. Times are in ms."""
    return ([(line, 1000 * times.get(line, 0), LINES[line - 1]) for line in range(first, last + 1)] +
            [(None, 1000 * unplaced, None)] * (unplaced > 0))


class AnnotateCase(TestCase):
    def question(self, content, text=TEXT, name="js/app.js"):
        self.write(f"site/{name}", text)
        return self.write("run", content), "--maps", self.folder / "site"

    def lines(self, regex, *question):
        got = result("annotate", regex, *question)
        self.assertEqual(got["warnings"], [])
        return picked(got["rows"], "line", "self_us", "text")


class Rows(AnnotateCase):
    def test_a_function_ends_by_its_indentation(self):
        for frame, first, last in (TAX, 1, 1), (TOTAL, 3, 10), (ADD, 13, 16), (TOP_LEVEL, 1, 17):
            self.assertEqual(self.lines(".", *self.question(profile_of((frame, {first: 2})))),
                             listed(first, last, {first: 2}))

    def test_ticks_cannot_be_told_apart_by_range_and_that_is_said(self):
        run = self.write("run.cpuprofile", profile_of((TOTAL, {6: 30, 8: 10}), (TAX, {1: 20})))
        cut = self.folder / "cut.cpuprofile"
        hotspan("cut", "-r", "0..10ms", run, "-o", cut)
        for command in ["annotate", "."], ["top", "--by", "line"]:
            for words, is_said in (([run], False), (["-r", "0..10ms", run], True), ([cut], True),
                                   (["-r", "0..45ms", run], False), (["-r", "45ms..50ms", run], False)):
                self.assertEqual([warning["code"] for warning in result(*command, *words)["warnings"]],
                                 ["lines_of_whole_run"] * is_said, words)

    def test_a_file_that_may_have_been_edited_is_told(self):
        def caution(text, ticks, age, *others):
            question = self.question(profile_of((TOTAL, ticks), *((other, {1: 1}) for other in others)), text)
            then = question[0].stat().st_mtime - age
            os.utime(self.folder / "site/js/app.js", (then, then))
            shown = hotspan("annotate", "total", *question).stdout
            self.assertEqual("Caution" in shown, ", which is " in shown)
            self.assertIn(f"of all, from {self.folder}/site/js/app.js", shown)
            return shown.partition(", which is ")[2].partition("\n")[0]

        other, short = "not the version that ran", TEXT.replace("total(\n  items\n)", "total(items)")
        made_up = function("Cart", 12, 1), function("<instance_members_initializer>", 12, 12)
        self.assertEqual(caution(TEXT, {8: 2}, 5, TAX, ADD, TOP_LEVEL, *made_up), "")
        self.assertEqual(caution(TEXT, {8: 2}, -5), "newer than the recording")
        self.assertEqual(caution(TEXT, {7: 2}, 5), other)
        self.assertEqual(caution(short, {4: 2}, 5), "")
        self.assertEqual(caution(short, {4: 2}, 5, ADD), other)
        self.assertEqual(caution(short.replace("total(", "other("), {4: 2}, 5), other)

    def test_no_match_names_another_thread_or_the_nearest_names(self):
        trace = self.write("trace", page(task(0, 9), samples(profile([[TOTAL]] * 3)), task(0, 9, tid=2),
                                         samples(profile([[TAX]] * 3), tid=2)))
        self.assertIn("has some: pass -t 1:2", hotspan("annotate", "^tax$", trace, "-f", "json", status=2).stderr)
        self.assertIn("nearest: total", hotspan("annotate", "^totl$", trace, status=2).stderr)

    def test_lines_of_inlined_code_and_samples_without_one_are_unplaced(self):
        places = [(TOTAL, line, 3) for line in (8, 8, 1, 15, 0)]
        trace = self.write("trace", trace_of(places, script_events(ZERO, TEXT)))
        self.assertEqual(self.lines("total", trace), listed(3, 10, {8: 2}, unplaced=3))

    def test_without_source_only_lines_with_time_have_rows(self):
        run = profile_of((TOTAL, {1: 1, 8: 2, 15: 4}))
        wanted = [(8, 2000, None), (15, 4000, None), (None, 1000, None)]
        self.assertEqual(self.lines("total", self.write("run", run)), wanted)
        for stale in "\n" + TEXT, " " + TEXT.replace("function", " function"), "":
            self.assertEqual(self.lines("total", *self.question(run, stale)), wanted)

    def test_a_file_as_people_save_it(self):
        for content in (TEXT.replace("\n", "\r\n"), TEXT.replace("\n", "\r"), "\ufeff" + TEXT, TEXT.encode("utf-16"),
                        TEXT.rstrip(), TEXT.replace("\n", "\u2028")):
            self.assertEqual(self.lines(".", *self.question(profile_of((TAX, {1: 1}), (ADD, {15: 2})), content)),
                             listed(13, 16, {15: 2}) + listed(1, 1, {1: 1}))
        latin = self.question(profile_of((TOP_LEVEL, {1: 2})), b"// caf\xe9")
        self.assertEqual(self.lines(".", *latin), [(1, 2000, "// caf\ufffd")])

    def test_a_line_over_a_thousand_bytes_has_no_text(self):
        text = "é" * 500 + "\n" + "é" * 500 + "x\n" + "x" * 200_000 + "\nend"
        self.assertEqual([row[2] for row in self.lines(".", *self.question(profile_of((TOP_LEVEL, {1: 2})), text))],
                         ["é" * 500, None, None, "end"])

    def test_files_add_up_and_the_heaviest_comes_first(self):
        with_text = self.write("a", trace_of([(TAX, 1, 20)] * 3 + [(TOTAL, 8, 3)], script_events(ZERO, TEXT)))
        without = self.write("b", profile_of((TOTAL, {8: 2, 15: 1})))
        for files in (with_text, without), (without, with_text):
            self.assertEqual(self.lines("app", *files), listed(3, 10, {8: 3}, unplaced=1) + listed(1, 1, {1: 3}))

    def test_selectors(self):
        trace = self.write("trace", trace_of([(TOTAL, 6, 3)] * 2 + [(TOTAL, 8, 3)] * 3, script_events(ZERO, TEXT)))
        self.assertEqual(self.lines("total", trace, "-r", "1ms..4ms"), listed(3, 10, {6: 1, 8: 2}))
        nested = self.question(profile([[TOTAL, TAX]] * 2))
        self.assertEqual(self.lines("app", *nested, "--hide", "tax"), listed(3, 10, {}, unplaced=2))

    def test_n_min_and_name_choose_whole_functions(self):
        question = self.question(profile_of((TAX, {1: 1}), (TOTAL, {8: 5}), (ADD, {15: 2})))
        for flags in ["-n", 1], ["--min", "3ms"], ["--name", "^to"]:
            self.assertEqual(self.lines(".", *question, *flags), listed(3, 10, {8: 5}))
        self.assertEqual(result("annotate", ".", *question, "-n", 1)["omitted"], 5)
        self.assertIn("2 more functions left out", hotspan("annotate", ".", *question, "-n", 1).stdout)

    def test_matching_nothing_is_an_error(self):
        run = self.write("run", profile([[TOTAL, TAX], ["(program)"]]))
        for regex in "nothing", "total", "program":
            self.assertIn("no function with self time", hotspan("annotate", regex, run, status=2).stderr)
        self.assertIn("a regular expression and then files", hotspan("annotate", run, status=2).stderr)
        self.assertIn("annotate", hotspan("annotate", "(", run, status=2).stderr)


class Mapped(AnnotateCase):
    """The script's first line has the start of `total` and its line 6. The others are its line 8, and a line 9 of
    another source."""

    MAP = {"version": 3, "sources": ["../src/cart.ts", "../src/other.ts"], "names": [],
           "mappings": mappings([(0, 0, 2, 0), (20, 0, 5, 2)], [(2, 0, 7, 2), (9, 0, 7, 28)], [(0, 1, 8, 0)], [])}
    FUNCTION = function("total", 1, 15)

    def test_a_trace_has_columns(self):
        places = [(self.FUNCTION, *place) for place in [(1, 25), (2, 12), (2, 4), (3, 1), (4, 1)]]
        scripts = script_events(ZERO, sourceMapUrl=data_url({**self.MAP, "sourcesContent": [TEXT, None]}))
        trace = self.write("trace", trace_of(places, scripts))
        self.assertEqual(self.lines("cart", trace), listed(3, 10, {6: 1, 8: 2}, unplaced=2))
        self.assertEqual(set(picked(rows("annotate", "cart", trace), "name", "url", "function_line")),
                         {("total", SOURCE, 3)})

    def test_ticks_on_a_line_that_comes_from_several_are_unplaced(self):
        run = {**profile_of((self.FUNCTION, {1: 4, 2: 3})),
               "metadata": {"sourceMaps": [{"url": SCRIPT, "sourceMap": self.MAP}]}}
        self.assertEqual(self.lines("total", *self.question(run, name="src/cart.ts")),
                         listed(3, 10, {8: 3}, unplaced=4))
        self.assertEqual(self.lines("total", self.write("run", run)), [(8, 3000, None), (None, 4000, None)])
        shown = hotspan("annotate", "total", self.write("run", run)).stdout
        self.assertEqual(("one long line" in shown, "inlined" in shown), (True, False))

    def test_a_source_that_is_compiled_in_place_is_not_the_text_that_ran(self):
        in_place = {**self.MAP, "sources": ["app.js"], "mappings": mappings([(10, 0, 2, 0)])}
        run = {**profile_of((self.FUNCTION, {1: 2}), (TOP_LEVEL, {1: 1})),
               "metadata": {"sourceMaps": [{"url": SCRIPT, "sourceMap": in_place}]}}
        for regex, wanted in ("anonymous", [(1, 1000, None)]), ("total", listed(3, 10, {3: 2})):
            self.assertEqual(self.lines(regex, *self.question(run)), wanted)

    def test_a_source_is_not_read_from_outside_the_folder(self):
        outside = self.write("outside/cart.ts", TEXT)
        (self.folder / "site").mkdir()
        (self.folder / "site/link").symlink_to(outside.parent)
        for source in "../../outside/cart.ts", str(outside), "../link/cart.ts", "webpack://x/../outside/cart.ts":
            saved = {"url": SCRIPT, "sourceMap": {**self.MAP, "sources": [source]}}
            run = {**profile_of((self.FUNCTION, {2: 3})), "metadata": {"sourceMaps": [saved]}}
            self.assertEqual(self.lines("total", *self.question(run, "")), [(8, 3000, None)], source)


class Listing(AnnotateCase):
    def test_hot_lines_are_marked_and_long_cold_stretches_folded(self):
        text = "".join(f"step{line}();\n" for line in range(1, 61))
        question = self.question(profile_of((TOP_LEVEL, {11: 19, 40: 1})), text)
        shown = hotspan("annotate", ".", *question).stdout
        self.assertRegex(shown, r"(?m)^> +19\.0 ms +95% +11  step11\(\);$")
        self.assertRegex(shown, r"(?m)^ +1\.00 ms +5% +40  step40\(\);$")
        self.assertEqual([line for line in range(1, 61) if f"step{line}(" in shown],
                         [*range(1, 15), *range(37, 44), *range(57, 61)])
        self.assertRegex(shown, r"(?s)step14.*22 lines without time.*step37.*13 lines without time")
        self.assertEqual(len(rows("annotate", ".", *question)), 60)

    def test_source_stays_text(self):
        text = "=1+1\n\t\x1b[2J</td>\n```\n"
        question = self.question(profile_of((TOP_LEVEL, {2: 2})), text)
        self.assertIn("2      \\x1b[2J</td>\n", hotspan("annotate", ".", *question).stdout)
        markdown = hotspan("annotate", ".", *question, "-f", "md").stdout
        self.assertEqual([line for line in markdown.splitlines() if line.lstrip().startswith("```")],
                         ["```text", "```"])
        self.assertNotIn("[2J</td>", hotspan("annotate", ".", *question, "-f", "html").stdout)
        table = list(csv.DictReader(io.StringIO(hotspan("annotate", ".", *question, "-f", "csv").stdout)))
        self.assertEqual(list(table[0]), ["name", "url", "function_line", "line", "self_us", "text"])
        self.assertFalse(table[0]["text"].startswith("="))

    def test_markdown_fits_a_comment(self):
        ticks = {line: 1 for line in range(1, 2001)}
        question = self.question(profile_of((TOP_LEVEL, ticks)), ("x" * 80 + "\n") * 2000)
        markdown = hotspan("annotate", ".", *question, "-f", "md").stdout
        self.assertTrue(60_000 < len(markdown) <= 65_536)
        self.assertIn("```\n\nThe rest is left out", markdown)
        self.assertIn(" 2000  x", hotspan("annotate", ".", *question, "-f", "md", "-n", 0).stdout)


class InTheReport(AnnotateCase):
    def offered(self, *question):
        found = [row["text"] for section in result(*question)["sections"] if section["name"] == "report"
                 for row in section["rows"] if row["text"].startswith("hotspan annotate")]
        return [picked(rows(*shlex.split(command)[1:]), "line", "self_us", "text") for command in found]

    def test_annotate_is_offered_where_there_is_source(self):
        places = [(TOTAL, 8, 3)] * 3
        wanted = [listed(3, 10, {8: 3})]
        self.assertEqual(self.offered(self.write("trace", trace_of(places, script_events(ZERO, TEXT)))), wanted)
        self.assertEqual(self.offered(*self.question(trace_of(places))), wanted)
        self.assertEqual(self.offered(self.write("trace", trace_of(places))), [])
        self.assertEqual(self.offered(*self.question(profile_of((TOP_LEVEL, {1: 3}), (TAX, {1: 1})))),
                         [listed(1, 17, {1: 3})])

    def test_maps_are_mentioned_for_a_function_far_to_the_right_that_has_none(self):
        def report(column, **members):
            return hotspan(self.write("run", {**profile_of((function("t", 1, column), {1: 3})), **members})).stdout

        self.assertIn("--maps", report(201))
        self.assertNotIn("--maps", report(200))
        for url in "wasm://wasm/001c7aca", "https://shop.example/codec.wasm", "file:///a/node_modules/tsx/register.cjs":
            run = self.write("run", profile_of((function("t", 1, 9000, url), {1: 3})))
            self.assertNotIn("--maps", hotspan(run).stdout)
        wide = {"version": 3, "sources": ["wide.ts"], "mappings": mappings([(0, 0, 0, 500)])}
        self.assertNotIn("--maps", report(201, metadata={"sourceMaps": [{"url": SCRIPT, "sourceMap": wide}]}))
