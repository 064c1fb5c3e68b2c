"""The formats, the terminal, and that text from a trace stays text in all of them."""
import csv
import gzip
import io
import json
import random
import re
import subprocess
import unicodedata

from support import RECORDED, TestCase, event, hotspan, profile, result, rows
from terminal import read_terminal, start, start_on_terminal

PROFILE = RECORDED / "node-hot.cpuprofile"
HOSTILE = ["\x1b]0;title\x07\x1b[2J", "\x9b31m", "a\rb\nc\0d", "\u202eexe.txt", "=1+1", "+1+A1", "-1+A1", "@SUM(A1)",
           "\t=1", 'a,"b"', "[click](https://a.test)", "![](x)", "<img src=x>", "a|b", "a\\|b", "`a` *b* _c_ ~~d~~",
           "https://a.test www.a.test @someone #1 &amp;"]
COMMANDS = ["report", "top --by event", "top --by function", "top --by file", "tree", "list threads", "list events",
            "list stacks", "list marks"]


def columns(text):
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def csv_rows(*args):
    return list(csv.DictReader(io.StringIO(hotspan(*args, "-f", "csv").stdout, newline="")))


class TextStaysText(TestCase):
    def setUp(self):
        super().setUp()
        events = [event(name, 10 * i, 5) for i, name in enumerate(HOSTILE, 1)]
        events += [event(name, 20, ph="R", cat="blink.user_timing") for name in HOSTILE]
        events += [event(kind, 0, ph="M", args={"name": "".join(HOSTILE)}) for kind in ("thread_name", "process_name")]
        source = profile([[{"functionName": name, "url": name}] for name in HOSTILE])
        events.append(event("CpuProfile", 10, ph="I", args={"data": {"cpuProfile": source}}))
        self.trace = self.write("=\x1b[2J[a](b)<i>.json", events)

    def outputs(self, form):
        return [hotspan(*command.split(), self.trace.name, "-f", form, cwd=self.folder).stdout for command in COMMANDS]

    def test_no_control_reaches_a_terminal(self):
        messages = [hotspan("top", self.trace, *flags, status=2).stderr for flags in (["-t", "x"], ["--focus", "zzz"])]
        for text in [*self.outputs("text"), *messages]:
            self.assertNotRegex(text, "[\0-\t\v-\x1f\x7f-\x9f\u202e]")

    def test_no_csv_cell_is_a_formula(self):
        for text in self.outputs("csv"):
            cells = [cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row]
            self.assertEqual([c for c in cells if re.match(r"[=+\-@\t\r]", c) and not re.fullmatch(r"-[\d.]+", c)], [])
        self.assertIn('a,"b"', [row["name"] for row in csv_rows("top", self.trace)])

    def test_markdown_gains_no_links_or_markup(self):
        for text in self.outputs("md"):
            live = re.sub(r"(?s)\\.|(`+).+?(?<!`)\1(?!`)", "", text)
            self.assertNotRegex(live, r"\]\(|<i|\*b\*|_c_|~~|https://|www\.|@someone|\x1b")
        table = hotspan("top", self.trace, "-f", "md").stdout
        widths = [len(re.findall(r"(?<!\\)\|", line)) for line in table.splitlines() if line.startswith("|")]
        self.assertEqual(widths, widths[:1] * (len(HOSTILE) + 2))

    def test_json_keeps_every_name(self):
        for by in "event", "function":
            self.assertCountEqual([row["name"] for row in rows("top", "--by", by, self.trace)], HOSTILE)

    def test_json_is_utf8_even_if_a_path_is_not(self):
        path = self.write("caf\udce9.json", b'[{"ph":"X","ts":1,"dur":1,"name":"\\ud800\xff"}]')
        got = result("top", path)
        self.assertEqual((got["inputs"][0]["path"][-9:], got["rows"][0]["name"]), ("caf\ufffd.json", "\ufffd\ufffd"))


class Formats(TestCase):
    def test_the_lengths_behind_percentiles_are_no_rows(self):
        path = self.write("t.json", [event("a", 0, 10), event("a", 20, 30)])
        lines = hotspan("top", "--percentiles", "-f", "jsonl", path).stdout.splitlines()
        self.assertEqual([(row["name"], row["mean_us"]) for row in map(json.loads, lines)], [("a", 20)])

    def test_all_formats_hold_the_same_rows(self):
        wanted = rows("top", PROFILE)
        self.assertEqual(list(map(json.loads, hotspan("top", PROFILE, "-f", "jsonl").stdout.splitlines())), wanted)
        self.assertEqual(csv_rows("top", PROFILE),
                         [{key: "" if value is None else str(value) for key, value in row.items()} for row in wanted])

    def test_the_lines_of_events_do_not_wait_on_disk(self):
        events = [event(f"e{i % 3}", 9000 - i, i % 7, args={"i": [i, "\n"]}) for i in range(3000)]
        path = self.write("t.json", events)
        for words, wanted in ([], events), (["--name", "e1"], events[1::3]):
            done = hotspan("list", "events", path, "-f", "jsonl", "-v", *words, env={"HOTSPAN_TUNE": "table=256"})
            lines = list(map(json.loads, done.stdout.splitlines()))
            self.assertEqual([(line["name"], line["dur_us"], line["args"]) for line in lines],
                             [(each["name"], each["dur"], each["args"]) for each in wanted])
            self.assertEqual(lines, rows("list", "events", path, *words))
            self.assertIn("spooled 0 bytes", done.stderr)

    def test_lists_that_need_no_sorting_do_not_wait_on_disk(self):
        layouts = [event("Layout", 10 * i, 5, cat="devtools.timeline") for i in range(3000)]
        marks = [event(f"m{i}", 9000 - i, ph="R", cat="blink.user_timing") for i in range(3000)]
        path = self.write("t.json", layouts + marks)
        for kind in "events", "layouts", "marks":
            for form in "csv", "jsonl":
                direct, held = (hotspan("list", kind, path, "-f", form, "-v", *words, env={"HOTSPAN_TUNE": "table=256"})
                                for words in ([], ["--strict"]))
                self.assertEqual(direct.stdout, held.stdout)
                self.assertEqual(["spooled 0 bytes" in done.stderr for done in (direct, held)], [True, False], kind)

    def test_the_lines_of_events_are_the_same_on_any_threads(self):
        """The lines of the events with args are about as long as their text, and those of the others far longer."""
        events = [event("a", i, 1, **({"args": {"text": "x" * 300}} if i // 500 % 2 else {})) for i in range(3000)]
        path = self.write("long name " * 15, events)
        for jobs in "-j1", "-j2", "-j5":
            text = hotspan("list", "events", path, "-f", "jsonl", jobs, env={"HOTSPAN_TUNE": "block=2048"}).stdout
            self.assertEqual([json.loads(line)["start_us"] for line in text.splitlines()],
                             [each["ts"] - events[1]["ts"] + 1 for each in events])

    def test_the_extension_chooses_the_format(self):
        for name, form in ("a.json", "json"), ("a.csv", "csv"), ("a.md", "md"), ("a.txt", "text"), ("a.csv.gz", "csv"):
            self.assertEqual(hotspan("top", PROFILE, "-o", self.folder / name).stdout, "")
            written = (self.folder / name).read_bytes()
            written = gzip.decompress(written) if name.endswith(".gz") else written
            self.assertEqual(written.decode(), hotspan("top", PROFILE, "-f", form).stdout)

    def test_zst_is_compressed_in_the_format_before_it(self):
        trace = RECORDED / "chrome-planted.json.gz"
        for command, name, form in (("top", "a.csv", "csv"), ("list events", "a.jsonl", "jsonl"), ("cut", "a", "json"),
                                    ("export", "a.folded", "folded"), ("top", "a.txt", "text")):
            path = self.folder / f"{name}.zst"
            hotspan(*command.split(), trace, "-o", path, "--mem", "16M")
            self.assertEqual(subprocess.check_output(["zstd", "-dc", "--format=zstd", path], text=True),
                             hotspan(*command.split(), trace, "-f", form).stdout)
            self.assertEqual(path.read_bytes()[:4], b"\x28\xb5\x2f\xfd")

    def test_what_is_left_out_is_counted(self):
        path = self.write("t.json", [event(f"name{i}", 100 * i, i) for i in range(1, 58)])
        text = hotspan("top", path).stdout
        self.assertEqual(text.count("name"), 20 + text.count("name\n"))
        self.assertRegex(text, r"\b37 more")
        self.assertEqual(result("top", path, "-n", "7")["omitted"], 50)

    def test_text_is_aligned_for_wide_characters_and_shortens_urls(self):
        names = ["plain", "日本語の名前", "e\u0301e\u0301", "😀😀"]
        path = self.write("p.cpuprofile", profile(names, url="https://a.test/very/long/path/app.js?v=123"))
        lines = [line for line in hotspan("top", path).stdout.splitlines() if line.endswith(" app.js:1")]
        self.assertEqual(list(map(columns, lines)), [columns(lines[0])] * len(names))


class Terminal(TestCase):
    def shown(self, *args, **options):
        process, terminal = start_on_terminal("stdout", "top", PROFILE, *args, **options)
        with process:
            return read_terminal(terminal)

    def test_colour_only_on_a_terminal(self):
        self.assertIn("\x1b[", self.shown())
        self.assertIn("\x1b[", hotspan("top", PROFILE, "--color", "always").stdout)
        for text in (self.shown(env={"NO_COLOR": "1"}), self.shown(env={"TERM": "dumb"}), self.shown("--color=never"),
                     self.shown("-f", "json"), hotspan("top", PROFILE).stdout):
            self.assertRegex(text, r"\A[^\x1b]+\Z")

    def test_a_closed_pipe_ends_the_run_quietly(self):
        with start("list", "events", RECORDED / "chrome-planted.json.gz", "-f", "jsonl") as process:
            process.stdout.readline()
            process.stdout.close()
            self.assertEqual((process.stderr.read(), process.wait()), (b"", 0))

    def test_progress_only_on_a_terminal(self):
        with start("top", "-") as piped:
            watched, terminal = start_on_terminal("stderr", "top", "-")
            self.assertRegex(read_terminal(terminal, until=b"/s"), r"reading .*B/s")
            # The piped run began first, so it has waited for longer.
            shown, plain = watched.communicate(PROFILE.read_bytes()), piped.communicate(PROFILE.read_bytes())
        self.assertEqual(plain, (shown[0], b""))
        self.assertTrue(read_terminal(terminal).endswith("\r\x1b[K"))


class LargeOutput(TestCase):
    def test_gzip_is_the_same_on_any_number_of_threads(self):
        noise = random.Random(1)
        for size in 0, 100, 3000:
            trace = self.write("t.json", [event("e", i, 1, args={"x": noise.randbytes(size // 2).hex()})
                                          for i in range(900)])
            packed = set()
            for threads in 1, 2, 5:
                hotspan("list", "events", "-j", threads, "--force", "-o", self.folder / "e.jsonl.gz", trace)
                packed.add((self.folder / "e.jsonl.gz").read_bytes())
            self.assertEqual([gzip.decompress(one).decode() for one in packed],
                             [hotspan("list", "events", "-f", "jsonl", trace).stdout])

    def test_csv_quotes_at_every_place(self):
        noise = random.Random(2)
        names = ["n" + "".join(noise.choices('""",;ab\u00e9', k=length)) for length in range(80) for _ in range(5)]
        trace = self.write("t.json", [event(name, i, 0) for i, name in enumerate(names)])
        found = csv.DictReader(io.StringIO(hotspan("list", "events", "-f", "csv", trace).stdout))
        self.assertEqual([row["name"] for row in found], names)
