"""How an index is written, found, used and passed over. test_index_sameness.py has what it must not change."""
import gzip
import json
import os
import re
import subprocess
import time
from random import Random

from indexed import SCRIPT, IndexCase, as_lines, busy_page
from support import COMMAND, RECORDED, ROOT, hotspan, rows

NOTE = re.compile(rb"hotspan: note: \S+\.hotspan: the index is passed over: (.*)\n")
COMMENT = re.compile(r"/\*(?:[^*]|\*(?!/))*\*/")


class PageCase(IndexCase):
    ROUNDS = 6

    def setUp(self):
        super().setUp()
        self.page = self.write("page.json", as_lines(busy_page(self.ROUNDS)))

    def why_passed_over(self, line="report -f json"):
        """None if it was not. The answer must be right either way."""
        (status, output, messages), _ = self.outcome([*line.split(), self.page])
        self.assertEqual((status, output, NOTE.sub(b"", messages)), self.answer_of_text(line), line)
        note = NOTE.search(messages)
        return note and note[1].decode()

    def answer_of_text(self, line):
        return self.outcome([*line.split(), self.page, "--no-index"])[0]

    def bytes_read(self, *words, env=None):
        return self.outcome([*words, self.page], env)[1]


class Writing(PageCase):
    def test_it_lies_beside_the_file_and_nothing_else_writes_one(self):
        hotspan(self.page)
        self.assertEqual(os.listdir(self.folder), ["page.json"])
        index = self.folder / "page.json.hotspan"
        self.assertEqual(rows("index", self.page),
                         [{"path": str(self.page), "index": str(index), "index_bytes": index.stat().st_size}])
        self.assertEqual(sorted(os.listdir(self.folder)), ["page.json", "page.json.hotspan"])
        self.assertEqual(self.bytes_read("top"), 0)
        self.assertGreaterEqual(self.bytes_read("top", "--no-index"), self.page.stat().st_size)

    def test_a_folder_of_indexes_keeps_files_of_one_name_apart(self):
        other = self.write("other/page.json", as_lines(busy_page(2)))
        kept = self.folder / "not" / "yet"
        hotspan("index", "--index-dir", kept, self.page, other)
        self.assertEqual(len(list(kept.glob("page.json.*.hotspan"))), 2)
        self.assertGreater(self.bytes_read("top"), 0)
        self.assertEqual(self.assert_same(f"stat --index-dir {kept}", self.page, other), 0)
        self.assertEqual(self.bytes_read("top", env={"HOTSPAN_INDEX_DIR": str(kept)}), 0)
        self.assertGreater(self.bytes_read("top", "--index-dir", self.folder, env={"HOTSPAN_INDEX_DIR": str(kept)}), 0)
        self.index(self.page)
        self.assertEqual(self.bytes_read("top", "--index-dir", self.folder / "other"), 0)

    def test_a_shells_list_of_files_may_name_it(self):
        self.assertEqual(len(rows("stat", self.page, self.index(self.page))), 1)

    def test_it_follows_its_file_to_another_name(self):
        self.index(self.page).rename(self.folder / "moved.json.hotspan")
        self.assertEqual(self.assert_same("report -f json", self.page.rename(self.folder / "moved.json")), 0)

    def test_it_is_no_more_readable_than_its_file(self):
        self.page.chmod(0o400)
        self.assertEqual(self.index(self.page).stat().st_mode, self.page.stat().st_mode | 0o200)

    def test_refusals_leave_nothing_behind(self):
        summary = self.write("summary.json", hotspan("save", "-o-", self.page).stdout)
        for words, message in (["-"], "only a file"), ([summary], "no events"), \
                              ([self.write("other.json", {"a": 1})], "not a trace"), \
                              ([self.page, "-r1s..2s"], "does not take --range"), \
                              ([self.page, "--no-index"], "does not take --no-index"), \
                              ([self.page, "--index-dir", summary / "below"], "cannot make the folder"):
            self.assertIn(message, hotspan("index", *words, status=2).stderr)
        self.assertEqual(sorted(os.listdir(self.folder)), ["other.json", "page.json", "summary.json"])

    def test_a_failed_write_keeps_the_old_index(self):
        before = self.index(self.page).read_bytes()
        done = subprocess.run(["sh", "-c", 'ulimit -f 8; exec "$@"', "-", *COMMAND, "index", self.page],
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("cannot write", done.stderr)
        self.assertEqual([path.read_bytes() for path in self.folder.iterdir() if path != self.page], [before])

    def test_writers_and_readers_at_once(self):
        self.page = self.write("page.json", gzip.decompress((RECORDED / "devtools-panel.json.gz").read_bytes()))
        expected = self.answer_of_text("top --by event -t all")
        for _ in range(3):
            writers = [subprocess.Popen([*COMMAND, "index", "-q", self.page], stdout=subprocess.DEVNULL) for _ in "123"]
            while any(writer.poll() is None for writer in writers):
                self.assertEqual(self.outcome(["top", "--by=event", "-tall", self.page])[0], expected)
            self.assertEqual([writer.returncode for writer in writers], [0, 0, 0])
            self.assertEqual(self.outcome(["top", "--by=event", "-tall", self.page]), (expected, 0))
        self.assertEqual(sorted(os.listdir(self.folder)), ["page.json", "page.json.hotspan"])

    def test_a_slow_report_suggests_one(self):
        """A list of files that is slow to come makes each of these take that long."""
        indexed = self.write("indexed.json", self.page.read_bytes())
        self.index(indexed)
        cases = [(["report"], self.page), (["report"], indexed), (["report", "--no-index"], self.page),
                 (["report", "-q"], self.page), (["top"], self.page)]
        runs = [subprocess.Popen([*COMMAND, *words, "--files-from", "-"], text=True, stdin=subprocess.PIPE,
                                 stdout=subprocess.PIPE, stderr=subprocess.PIPE) for words, _ in cases]
        for run in runs:
            run.stdin.write("\n" * 2**18)  # more than a pipe holds, so its clock is running
        time.sleep(5.1)
        outputs, messages = zip(*(run.communicate(str(path)) for run, (_, path) in zip(runs, cases)))
        self.assertEqual(["run: hotspan index --files-from -" in each for each in messages], [True] + 4 * [False])
        quick = hotspan("--files-from", "-", stdin=bytes(self.page))
        self.assertEqual((quick.stdout, quick.stderr), (outputs[0], ""))


class PassingOver(PageCase):
    def test_a_changed_file(self):
        text, times = self.page.read_bytes(), (self.page.stat().st_atime_ns, self.page.stat().st_mtime_ns)
        self.index(self.page)
        for content, later in (text, 10**9), (text + b"\n", 0), (text.replace(b"step2", b"step7"), 0):
            self.page.write_bytes(content)
            os.utime(self.page, ns=(times[0], times[1] + later))
            self.assertEqual(self.why_passed_over(), "the file has changed since it was made")
        self.assertEqual(hotspan("-q", "--strict", self.page).stderr, "")

    def test_another_version(self):
        index = self.index(self.page)
        index.write_bytes(index.read_bytes()[:16] + b"other build" + bytes(500))
        self.assertEqual(self.why_passed_over(), "another version of hotspan wrote it")

    def test_damage_and_truncation_anywhere(self):
        lines = ["report -f json", "report -f html -t all", "cut -r task@2", "export -f cpuprofile", "list waits",
                 "top --by arg:detail -r 104ms..104.1ms", "list counters", "list invalidations", "save -o -"]
        self.answer_of_text = {line: self.answer_of_text(line) for line in lines}.get
        index = self.index(self.page)
        whole, random, reasons = index.read_bytes(), Random(1), set()
        for at in [*range(0, 160, 8), *range(160, len(whole), len(whole) // 300)]:
            for wrong in bytes([whole[at] ^ 1 << random.randrange(8)]), random.randbytes(len(whole) // 20):
                index.write_bytes((whole[:at] + wrong + whole[at + len(wrong):])[:len(whole)])
                reasons.add(self.why_passed_over(random.choice(lines)))
        self.assertEqual(reasons, {None, "it is damaged", "another version of hotspan wrote it"})
        for size in [*range(0, len(whole), len(whole) // 60), len(whole) - 1, len(whole) + 1]:
            index.write_bytes((whole + b"\0")[:size])
            self.assertEqual(self.why_passed_over(random.choice(lines)), "it is damaged")

    def test_damage_that_is_met_after_rows_were_written(self):
        self.page = self.write("long.json", [{"ph": "X", "name": "Layout", "cat": "devtools.timeline", "pid": 1,
                                              "tid": 1, "dur": 1, "ts": 2 * i} for i in range(60000)])
        index = self.index(self.page, "-j1")
        whole = index.read_bytes()
        reasons = set()
        for tenth in range(1, 10):
            at = len(whole) * tenth // 10
            index.write_bytes(whole[:at] + b"\xff" * 100 + whole[at + 100:])
            reasons |= {self.why_passed_over(f"list layouts -f {form}") for form in ("csv", "jsonl")}
        self.assertIn("it is damaged", reasons)

    def test_the_blocks_of_another_index_of_the_same_file(self):
        first = self.index(self.page, "-j1").read_bytes()
        second = self.index(self.page, "-j1").read_bytes()
        self.write("page.json.hotspan", (first[:200] + second[200:]).ljust(len(first))[:len(first)])
        self.assertEqual(self.why_passed_over(), "it is damaged")


class ReadingInPart(PageCase):
    ROUNDS = 200

    def test_ranges_read_little_of_the_text(self):
        self.index(self.page)
        for line in "cut -r task@9", "list events -r task@9", "top --by arg:detail -r task@9", \
                    "tree --where arg:detail~end -r 5s..5.3s", "list events --where arg:detail~part -r 5s..5.3s":
            self.assertLess(self.assert_same(f"{line} -f json", self.page), 0.4 * self.page.stat().st_size, line)
        found = rows("top", "--by=arg:detail", "-r5s..5.3s", self.page)
        self.assertEqual({row["name"]: row["count"] for row in found},
                         {"end 0": 2, "end 1": 1, "part 0": 1, "part 1": 1, "part 2": 1})

    def test_ranges_and_the_report_read_little_of_the_index(self):
        """Damage is noted only if it is read. This much lies in the main thread's slices, far from the range."""
        self.page = self.write("long.json", [*busy_page(3), *({"ph": "X", "name": "late", "pid": 1, "tid": 1, "dur": 1,
                                                               "ts": 10**7 + 2 * i} for i in range(30000))])
        index = self.index(self.page, "-j1")  # several threads write their blocks in any order
        whole = index.read_bytes()
        index.write_bytes(whole[:len(whole) // 2] + bytes(100) + whole[len(whole) // 2 + 100:])
        for line in "report", "report -f json -n 7", "top --by event -r task@max", "stat -r wait@1", "cut -r task@1":
            self.assertIsNone(self.why_passed_over(line), line)
        self.assertEqual(self.why_passed_over("top --by event"), "it is damaged")

    def test_source_maps_apply_after_loading(self):
        self.index(self.page)
        self.write("maps/app.js.map", {"version": 3, "sources": ["app.ts"], "names": [], "mappings": ";;AAUA"})
        self.assertEqual(self.assert_same(f"report --maps {self.folder}/maps", self.page), 0)
        for flags, url in ([], SCRIPT), (["--maps", self.folder / "maps"], "app.ts"):
            self.assertIn(url, json.dumps(rows("top", "--name=^work$", *flags, self.page)))


class Completeness(IndexCase):
    def test_no_field_of_a_trace_is_forgotten(self):
        """Each is reached through its own struct, or excused above its function. The compiler checks lanes."""
        source = (ROOT / "src/index/tables.c").read_text()
        headers = "".join((ROOT / "src" / name).read_text() for name in
                          ("trace/trace.h", "trace/profile.h", "format/document.h"))
        bodies = {name: body for body, name in
                  re.findall(r"typedef struct (?:\w+ )?\{([^{}]*)\} (\w+);", COMMENT.sub("", headers))}
        excuses = {function: re.findall(r"`(\w+)`", comment) for comment, function in
                   re.findall(rf"({COMMENT.pattern})\n(?:static )?void (\w+)\(", source)}
        code = COMMENT.sub("", source)
        for struct, prefix, function in (
                ("trace", "t->", "code_tables"), ("page_info", "t->page.", "code_threads"),
                ("async_pairing", "t->pairing.", "code_tables"), ("thread_info", "thread->", "code_thread"),
                ("recorded_amounts", "thread->recorded.", "code_thread"), ("process_info", "process->", "code_process"),
                ("cut_facts", "cut->", "code_cut"), ("profile", "p->", "code_profile"),
                ("call_tree", "tree->", "code_tree"), ("document_facts", "facts->", "code_facts")):
            fields = set(re.findall(r"(\w+)(?:\[\w+\])?[,;]", bodies[struct]))
            coded = re.findall(rf"\b{re.escape(prefix)}(\w+)", code)
            self.assertTrue(fields, struct)
            self.assertEqual(fields - {*coded, *excuses.get(function, [])}, set(), struct)
