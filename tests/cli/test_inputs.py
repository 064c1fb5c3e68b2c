"""What careless writers and crashes leave behind: each repair, its level, and files of other kinds."""
import gzip
import io
import json
import tarfile
import zipfile
import zlib
from random import Random

from support import DATA, RECORDED, TestCase, by_name, event, hotspan, profile, result, rows

A, B, C = (json.dumps(event(name, ts, 10)) for name, ts in [("a", 100), ("b", 200), ("c", 300)])
ABC = {"a": 10, "b": 10, "c": 10}
AC = {"a": 10, "c": 10}


def between(text):
    return f"[{A},{text},{C}]"


def b_with(members):
    return between(B[:-1] + "," + members + "}")


def lone(name, ts, dur=None, **fields):
    """An event between two sound ones, marked as the place of the fault."""
    return between("^" + json.dumps(event(name, ts, dur, **fields)))


# A ^ marks the byte that the message must name, and is taken out of the file.
REPAIRS = [
    (None, None, between("{}," + B), ABC),
    (None, None, f"[{A},{B},{C}", ABC),
    (None, None, f"[{A},{B},{C},\n", ABC),
    (None, None, between('{"dur":"1e1","ts":"200.0","ph":"X","name":"\\u0062","pid":"1","tid":1}'), ABC),
    ("warning", "stray_comma", f"[^,{A},{B},{C}]", ABC),
    ("warning", "stray_comma", between("^," + B), ABC),
    ("warning", "stray_comma", f"[{A},{B},{C},]", ABC),
    ("warning", "missing_comma", f"[{A}\n^{B},{C}]", ABC),
    ("warning", "not_a_number", b_with('"args":{"x":^NaN}'), ABC),
    ("warning", "not_a_number", b_with('"args":{"x":[^-inf]}'), ABC),
    ("warning", "control_byte", between(B.replace('"b"', '"b^\t"')), {**AC, "b\t": 10}),
    ("warning", "bad_escape", between(B.replace('"b"', '"C:^\\x"')), {**AC, "C:\\x": 10}),
    ("warning", "bad_utf8", between(B.replace('"b"', '"b^\udce9"')), {**AC, "b\ufffd": 10}),
    ("warning", "trailing_text", between(B) + "\n^Segmentation fault", ABC),
    ("warning", "nested_trace", '{"traceEvents":{"traceEvents":' + between(B) + "}}", ABC),
    ("warning", "negative_duration", lone("b", 200, -5), {**AC, "b": 0}),
    ("warning", "bad_time", lone("b", 2**64 + 200, 10), AC),
    ("warning", "bad_time", lone("b", "soon", 10), AC),
    ("warning", "overlap", lone("b", 105, 10), {"a": 5, "b": 10, "c": 10}),
    ("note", "no_duration", lone("b", 200), {**AC, "b": 0}),
    ("note", "unclosed_begin", lone("b", 200, ph="B"), {**AC, "b": 0}),
    ("note", "orphan_end", lone("b", 200, ph="E"), AC),
    ("note", "not_an_event", between('^{"name":"b"}'), AC),
    ("loss", "broken_json", b_with('"args":{"say":"a "quoted" word"}'), AC),
    ("loss", "broken_json", between("\n" + B[:30] + "\0" * 40 + "\n").replace("\n,", ",\n"), AC),
    ("loss", "cut_file", f"[{A},{C},{B[:-1]}", AC),
    ("loss", "cut_file", f'{{"traceEvents":[{A},{C},{B[:-2]}', AC),
]


class Repairs(TestCase):
    def test_each_repair_gives_the_rows_the_level_and_the_place(self):
        for level, code, marked, wanted in REPAIRS:
            with self.subTest(marked.encode(errors="replace")):
                marked = marked.encode(errors="surrogateescape")
                path = self.write("t.json", marked.replace(b"^", b""))
                done = hotspan("top", path, "-f", "json", status=3 if level == "loss" else 0)
                got = json.loads(done.stdout)
                self.assertEqual({row["name"]: row["self_us"] for row in got["rows"]}, wanted)
                warnings = by_name(got["warnings"], "code")
                if code is None:
                    self.assertEqual((warnings, done.stderr), ({}, ""))
                    continue
                self.assertEqual((warnings[code]["level"], warnings[code]["path"]), (level, str(path)))
                if b"^" in marked:
                    self.assertEqual(warnings[code]["offset"], marked.index(b"^"))
                self.assertEqual(f"{level}: {path}: " in done.stderr, level != "note")
                strict = hotspan("top", path, "--strict", status=0 if level == "note" else 2)
                self.assertEqual(strict.stdout == "", level != "note")

    def test_a_kind_is_reported_once_with_its_count(self):
        text = "[" + ",,".join([A] * 500) + "]"
        done = hotspan("top", self.write("t.json", text), "-j3", env={"HOTSPAN_TUNE": "block=1000"})
        self.assertRegex(done.stderr, rf"\Ahotspan: warning: .*: byte {text.index(',,') + 1}: .*499 times\)\n\Z")

    def test_notes_need_verbose_and_losses_ignore_quiet(self):
        path = self.write("t.json", f"[{A},,{json.dumps(event('b', 1))},{B[:9]}")
        for flags, levels in (["-v"], "note warning loss"), ([], "warning loss"), (["-q"], "loss"):
            said = hotspan("top", path, *flags, status=3).stderr
            self.assertEqual([level for level in ("note", "warning", "loss") if f" {level}: " in said], levels.split())

    def test_times_keep_their_nanoseconds_at_epoch_scale(self):
        path = self.write("t.json", '[{"name":"a","ph":"B","ts":1700000000000000.001},'
                                    '{"name":"a","ph":"E","ts":1700000000000000.004}]')
        self.assertEqual(rows("top", path)[0]["self_us"], 0.003)

    def test_profiles_that_lack_something(self):
        whole = profile(["a", "a", "b", "b"])
        counted = [{**node, "hitCount": 2 * (node["id"] > 1)} for node in whole["nodes"]]
        for code, changes, wanted in [
            ("unknown_node", {"samples": [2, 2, 99, 99]}, {"a": 2000, "(unknown)": 2000}),
            ("missing_deltas", {"timeDeltas": None}, {"a": 2000, "b": 2000}),
            ("hit_counts_only", {"nodes": counted, "samples": None, "timeDeltas": None}, {"a": 2000, "b": 2000}),
            ("no_samples", {"samples": [], "timeDeltas": []}, {}),
        ]:
            with self.subTest(code):
                source = {key: value for key, value in {**whole, **changes}.items() if value is not None}
                got = result("top", self.write("p.cpuprofile", source))
                self.assertEqual({row["name"]: row["self_us"] for row in got["rows"]}, wanted)
                self.assertEqual([(w["level"], w["code"]) for w in got["warnings"]], [("warning", code)])

    def test_legacy_head_and_hermes_profiles(self):
        def node(number, name, *children):
            return {"id": number, "functionName": name, "url": "a.js", "lineNumber": 7, "children": children}

        head = {"head": node(1, "(root)", node(2, "a", node(3, "b"))), "startTime": 1, "endTime": 1.003,
                "samples": [2, 3, 3], "timestamps": [1000000, 1001000, 1002000]}
        hermes = {"traceEvents": [], "samples": [{"ts": str(1000 * i), "pid": 1, "tid": "1", "sf": frame}
                                                 for i, frame in enumerate([2, 3, 3], 1)],
                  "stackFrames": {"2": {"name": "a"}, "3": {"name": "b", "parent": 2}}}
        for source, line in (head, 7), (hermes, None):
            got = [(r["name"], r["line"], r["self_us"], r["total_us"]) for r in rows("top", self.write("p", source))]
            self.assertEqual(got, [("b", line, 2000, 2000), ("a", line, 1000, 3000)])

    def test_every_awkward_file_gives_a_report(self):
        unusable = {"empty_file.json", "not_a_trace.json", "cut_in_nodes.cpuprofile"}
        for path in sorted((DATA / "awkward").iterdir()):
            with self.subTest(path.name):
                self.assertIn(hotspan(path, status=None).returncode, [2] if path.name in unusable else [0, 3])


class Cuts(TestCase):
    def test_a_cut_gzip_stream_keeps_the_events_that_came_out_whole(self):
        events = json.loads(gzip.decompress((RECORDED / "chrome-planted.json.gz").read_bytes()))["traceEvents"][:3000]
        packed = gzip.compress(('{"traceEvents":[' + "".join(json.dumps(e) + "\n," for e in events)).encode())
        for cut in Random(1).sample(range(2000, len(packed) - 8), 12):
            with self.subTest(cut=cut):
                whole = (zlib.decompressobj(31).decompress(packed[:cut]) + b"\n").split(b"\n,")
                wanted = sum(part.count(b"{") == part.count(b"}") and part.strip().endswith(b"}")
                             for part in whole[-1:]) + len(whole) - 1
                got = result("list", "threads", self.write("t.gz", packed[:cut]), status=3)
                self.assertEqual(got["inputs"][0]["events"], wanted)

    def test_a_bad_file_in_a_batch_is_a_loss(self):
        good, bad = self.write("good.json", between(B)), self.write("bad.json", "nonsense")
        got = result("top", good, bad, good, status=3)
        self.assertEqual({row["name"]: row["self_us"] for row in got["rows"]}, {"a": 20, "b": 20, "c": 20})
        self.assertEqual([(w["level"], w["path"]) for w in got["warnings"]],
                         [("warning", str(good)), ("loss", str(bad))])


MARK = {"hotspan_derived": True}


class Wrappers(TestCase):
    def test_a_payload_is_read_and_cut_to_a_plain_trace(self):
        inner = {"traceEvents": json.loads(between(B)), "metadata": {"source": "DevTools"}}
        around = {"meta": {"type": "performance"}, "scripts": [{"sourceText": "x" * 5000}]}
        for source in {**around, "payload": inner}, {"payload": inner, **around}:
            path = self.write("session.devtools", source)
            got = result("top", path, "--strict", "-j3", env={"HOTSPAN_TUNE": "block=100"})
            self.assertEqual({row["name"]: row["self_us"] for row in got["rows"]}, ABC)
            self.assertEqual(json.loads(hotspan("cut", path, "-o", "-").stdout), {**MARK, **inner, **around})

    def test_a_payload_beside_the_events_is_no_trace(self):
        source = {"traceEvents": json.loads(between(B)), "payload": {"traceEvents": [event("d", 400, 10)]}}
        self.assertEqual(json.loads(hotspan("cut", self.write("t.json", source)).stdout), {**MARK, **source})
        lines = [event("a", 100, 10, payload={"size": 1}), event("c", 300, 10)]
        got = rows("top", self.write("t.jsonl", "\n".join(map(json.dumps, lines))))
        self.assertEqual({row["name"]: row["self_us"] for row in got}, AC)


def tar_of(name, form):
    packed, entry = io.BytesIO(), tarfile.TarInfo(name)
    entry.size = len(between(B))
    with tarfile.open(fileobj=packed, mode="w", format=form) as archive:
        archive.addfile(entry, io.BytesIO(between(B).encode()))
    return packed.getvalue()


def zip_of(*names):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in names:
            archive.writestr(name, between(B))
    return packed.getvalue()


def lines_of(*values):
    return "".join(json.dumps(value, separators=(",", ":")) + "\n" for value in values).encode()


NEXT_SPAN = {"name": "compile", "duration": 9, "timestamp": 5, "id": 2, "tags": {}, "startTime": 1, "traceId": "ab"}
FOREIGN = [
    *((tar_of(name, form), "tar archive; unpack") for name in ("t.json", "[id].json", "./", "t")
      for form in (tarfile.GNU_FORMAT, tarfile.PAX_FORMAT)),
    (gzip.compress(tar_of("t.json", tarfile.USTAR_FORMAT)), "tar archive; unpack"),
    (zip_of("trace.json"), "zip archive; unpack"),
    (zip_of("resources/trace.json"), "zip archive; unpack"),
    (zip_of(), "zip archive"),
    *((zip_of(first, "trace.network"), "Playwright.*startTracing")
      for first in ("trace.trace", "0-trace.trace", "test.trace", f"resources/{'5e' * 20}.css")),
    (lines_of({"version": 8, "type": "context-options"}, {"type": "before"}), "Playwright.*startTracing"),
    (lines_of({"type": "resource-snapshot", "snapshot": {}}), "Playwright.*startTracing"),
    (lines_of([NEXT_SPAN] * 50, [NEXT_SPAN]), "Next.js.*convert"),
    (lines_of([{**NEXT_SPAN, "tags": {"name": "x" * 900}}])[:700], "Next.js.*convert"),
]


class OtherKinds(TestCase):
    def test_archives_and_foreign_traces_are_named_by_content(self):
        for number, (content, wanted) in enumerate(FOREIGN):
            path = self.write("trace.json", content)
            for tune in {}, {"HOTSPAN_TUNE": "block=100"}:
                with self.subTest(number=number, tune=tune):
                    self.assertRegex(hotspan(path, status=2, env=tune).stderr, rf"\Ahotspan: {path}: a {wanted}.*\n\Z")

    def test_they_do_not_spoil_a_folder(self):
        self.write("trace.json", between(B))
        for number, (content, _) in enumerate(FOREIGN):
            self.write(f"foreign-{number}.dat", content)
        got = result("top", self.folder, "--strict")
        self.assertEqual({row["name"]: row["self_us"] for row in got["rows"]}, ABC)
        self.assertEqual({(w["level"], w["code"]) for w in got["warnings"]}, {("note", "file_skipped")})

    def test_a_trace_that_has_their_words_is_read(self):
        first = json.dumps(event("a", 100, 10, args={**NEXT_SPAN, "type": "context-options"}))
        for text in f"[{first},{C}]", f"{first}\n{C}", f"[{A},{C[:-1]},".ljust(255) + '"mustard":1}]':
            self.assertEqual({row["name"]: row["self_us"] for row in rows("top", self.write("t", text))}, AC)

    def test_one_line_says_what_the_file_is(self):
        for content, wanted in [
            (None, "No such file"),
            (b"", "empty"),
            (b" \n", "empty"),
            (gzip.compress(b""), "empty"),
            (b"hello", "not JSON"),
            (b"<!doctype html>", "HTML"),
            ({"name": "app", "version": "1.0.0"}, "not a trace"),
            ([1, 2, 3], "not a trace"),
            (b"\n\x04\x08\x01\x10\x02\x12\x00", "binary data"),
            ({"snapshot": {"meta": {}}, "nodes": [1, 2, 3]}, "heap snapshot"),
            (b'{"traceEvents":[{"ph":"X"', "cut"),
        ]:
            with self.subTest(content):
                path = self.folder / "missing" if content is None else self.write("input", content)
                done = hotspan(path, status=2)
                self.assertEqual(done.stdout, "")
                self.assertRegex(done.stderr, rf"\Ahotspan: {path}: .*{wanted}.*\n\Z")
