"""Output, messages and exit status are the same with and without an index. INDEX_TRIES=50 tries harder."""
import gzip
import json
import os
import re
import shutil
from random import Random

import generate
from indexed import SMALL_PIECES, IndexCase, as_lines, busy_page, pair, timeline
from support import DATA, RECORDED, event, hotspan, profile

TRIES = int(os.environ.get("INDEX_TRIES", "1"))
SEED = os.environ.get("INDEX_SEED", "")


def names_in_help(command):
    """So that a new analysis is tried without being named here."""
    listed = re.split(r"\n(?:Keys|Kinds):\n", hotspan(command, "--help").stdout)[1].split("\n\n")[0]
    return [name.replace("PATH", "detail") for name in re.findall(r"^  (\S+)", listed, re.MULTILINE)]


TABLES = ["report", "top", "top --native", "tree", "tree --native", "tree --callers", "tree --by event", "stat",
          "top --by event --percentiles", "top --by thread,event --fold", "tree --by arg:detail",
          "stat -m 'self(a)' -m 'max(.)'", *(f"top --by {key}" for key in names_in_help("top")),
          *(f"list {kind}" for kind in names_in_help("list"))]
PRODUCTS = ["cut", "cut --max-size 20K", "cut --pretty", "save -o -", "export -f folded", "export -f cpuprofile",
            "export -f pprof", "export -f svg --native", "sql -f csv 'select * from stacks, (select 1) limit 500'",
            "sql -f json 'select name, count(*), sum(self_us) from slices group by 1'",
            "sql -f json 'select * from spans limit 500'",
            "sql -f json 'select * from list_waits, list_tasks limit 500'"]
FORMATS = ["", "", "-f json", "-f json", "-f csv", "-f md", "-f jsonl", "-f html", "-n 3", "--min 1ms", "--name e"]
SELECTORS = ["", "", "", "", "", "-t all", "-t all", "--cat 'devtools.*,v8'", "--hide '^(Layout|a|work)$'",
             "--focus 'FunctionCall|^[ab]$|main'", "--ignore Layout", "--where 'dur>2us'", "--where arg:detail~.",
             f"--maps {RECORDED}", "--strict", "--mem 16M"]
RANGES = ["task@max", "task@2", "task", "input@1", "wait@max", "navigation@1", "region@1", "RunTask@max", "Layout@3",
          "measured", "stamped@2", "tock..tick", "fn:^[a-m]@2", "a", "fetching@2"]


class SamenessTest(IndexCase):
    def try_at_random(self, path, count, env=SMALL_PIECES):
        self.assertIn(hotspan("index", path, status=None, env=env).returncode, (0, 3), path.name)
        self.assertEqual(self.assert_same("list threads", path), 0, f"{path.name} is read in spite of its index")
        random = Random(path.name + SEED)
        length = json.loads(hotspan("stat", "-fjson", path, status=None).stdout)["inputs"][0]["duration_us"]
        self.assert_same("report", path)
        self.assert_same("report -f json", path)
        for _ in range(count * TRIES):
            start = random.uniform(0, length)
            times = f"{start:.0f}us..{start + 1 + random.choice([0.001, 0.02, 0.3]) * length:.0f}us"
            command = random.choice([f"{random.choice(TABLES)} {random.choice(FORMATS)}"] * 4 +
                                    [random.choice(PRODUCTS), "cut", "list events -f jsonl"])
            within = random.choice(["", "", f"-r {times}", f"-r {times}", f"-r '{random.choice(RANGES)}'"])
            self.assert_same(f"{command} {random.choice(SELECTORS)} {within}", path)

    def test_every_command_on_a_page(self):
        path = self.write("page.json", as_lines(busy_page(40)))
        self.index(path)
        for command in [f"{table} -f json" for table in TABLES] + PRODUCTS + ["report", "report -f html"]:
            for more in "", "-r task@5", "-t all -r 2.2s..2.45s", f"--maps {self.folder}":
                self.assert_same(f"{command} {more}", path)
        self.try_at_random(path, 100)

    def test_commands_over_several_files(self):
        for side in "base", "slower":
            shutil.copytree(DATA / "runs" / side, self.folder / side)
        base, slower = self.folder / "base", self.folder / "slower"
        commands = ["diff -f json", "diff -f html", "report", "stat --runs folder", "trend", "save -o -"]
        before = [self.outcome([*command.split(), base, slower])[0] for command in commands]
        hotspan("index", base, slower)
        self.assertEqual([self.outcome([*command.split(), base, slower]) for command in commands],
                         [(outcome, 0) for outcome in before])
        budget = DATA / "budgets" / "relative.txt"
        self.assertLess(self.assert_same(f"check {budget} {slower} --base", base), 2 * budget.stat().st_size)

    def test_awkward_files(self):
        for source in sorted((DATA / "awkward").iterdir()):
            path = self.write(source.name, source.read_bytes())
            if source.name in ("cut_in_nodes.cpuprofile", "empty_file.json", "not_a_trace.json"):
                hotspan("index", path, status=2)
            elif not source.name.startswith(("deep_", "huge_")):
                self.try_at_random(path, 4)

    def test_recordings(self):
        sources = [*RECORDED.glob("*.gz"), *RECORDED.glob("*/*.gz"), *RECORDED.glob("node-[hm]*.cpuprofile"),
                   *DATA.glob("**/*.pftrace*")]
        for number, source in enumerate(sorted(sources)):
            if number % 3 and source.suffix == ".gz":
                path = self.write(source.stem, gzip.decompress(source.read_bytes()))
            else:
                path = self.write(source.name, source.read_bytes())
            self.try_at_random(path, 4, {"HOTSPAN_TUNE": "block=64K"})

    def test_generated_files_in_every_layout(self):
        random = Random(1)
        chunks = generate.as_chunks(random, generate.cpu_profile(random, 3000), 1)
        trace = {"traceEvents": generate.interleave(random, generate.slices_and_spans(random, 600), chunks)}
        for kind, document in ("trace", trace), ("profile", generate.cpu_profile(random, 3000)):
            for layout, text in generate.layouts(random, document):
                self.try_at_random(self.write(f"{kind}, {layout}", text), 5)
        self.try_at_random(self.write("names", generate.many_names(random, 400)), 20,
                           {"HOTSPAN_TUNE": "block=4096,spool=512,sort=5,ways=2"})

    def test_flaws_that_only_some_questions_meet(self):
        page = busy_page(30)
        lost_node = json.loads(json.dumps(page).replace("[2, 3, 3, 4", "[2, 99, 3, 4"))
        bad_line = json.loads(json.dumps(page).replace('"lines": [7,', '"lines": ["x",'))
        nameless_end = [*page, *pair("EventTiming", "devtools.timeline", 10**6, 50, "odd")]
        del nameless_end[-1]["name"]
        text = as_lines(page)
        flawed = {
            "lost node": as_lines(lost_node), "bad line": as_lines(bad_line), "nameless end": as_lines(nameless_end),
            "overlap": as_lines([*page, timeline("Paint", 10**6 + 60000, 3000)]),
            "cut short": text[:-3000], "broken": text.replace('"own work 3",', '"own work 3" ] ,', 2),
            "two arrays": text.replace(',\n{"name": "queue"', '],"note":1,"traceEvents":[{"name": "queue"', 9),
            "dead writer": "[" + "".join(json.dumps(e) + ",\n" for e in page[4:] + [event("hung", 1100000, ph="B")]),
            "sample gap": profile(["a", "a>b"] * 900, [1] + [100] * 1200 + [10**6] + [100] * 598),
            "a cut": hotspan("cut", "-r", "task@3", self.write("whole.json", text)).stdout,
        }
        for name, content in flawed.items():
            path = self.write(name, content)
            self.try_at_random(path, 8)
            for command in "top", "top --by event", "tree --native", "list inputs", "list marks", "list events":
                self.assert_same(f"{command} -f json -r 1.5s..1.6s", path)
            self.assert_same("cut -r 1.5s..1.6s", path)

    def test_an_end_that_the_perfetto_reader_gives_up_on(self):
        """A track with a name, and on it the end of a slice."""
        track, end = b"\xe2\x03\x05\x08\x07\x12\x01a", b"\x40\x09\x50\x01\x5a\x04\x48\x02\x58\x07"
        path = self.write("end.pftrace", b"".join(bytes([10, len(packet)]) + packet for packet in (track, end)))
        self.index(path)
        self.assertEqual(self.assert_same("list threads -f json", path), 0)
        self.assertIn("unpaired_async", hotspan("list", "threads", "-fjson", path).stdout)

    def test_args_that_are_too_large_for_some_questions(self):
        path = self.write("large.json", [timeline("FunctionCall", 1, 20000, text="x" * 2**24)])
        self.assertIn("some questions still read the text", hotspan("index", path, status=3).stderr)
        for command in "top", "list calls":
            self.assert_same(command, path)
