import gzip
import json

from page import at, page, samples, task
from support import DATA, LINUX, RECORDED, TestCase, event, hotspan, profile, result, rows
from test_export import timeline

CHROME = RECORDED / "chrome-planted.json.gz"


def strict_json(text):
    def refuse(word):
        raise ValueError(word)
    return json.loads(text, parse_constant=refuse)


def cut(*args, **options):
    """What it wrote, without the mark that a trace gains."""
    written = strict_json(hotspan("cut", *args, **options).stdout)
    assert "nodes" in written or written.pop("hotspan_derived")
    return written


def own_events(trace):
    """Without those that mark the edges."""
    return [e for e in trace["traceEvents"] if e.get("cat") != "hotspan"]


def comparable(found):
    """Ids count within the file that is read."""
    return [{key: value for key, value in row.items() if key not in ("path", "id")} for row in found]


def thread_name(name, pid=1, tid=1):
    return event("thread_name", 0, ph="M", pid=pid, tid=tid, args={"name": name})


class Choosing(TestCase):
    def check(self, kept, dropped, *selectors):
        """Both lists are of events; they are mixed in the file, and the order must survive."""
        mixed = sorted(kept + dropped, key=lambda e: -e["ts"])
        self.assertEqual(own_events(cut(self.write("t.json", mixed), *selectors)), [e for e in mixed if e in kept])

    def test_a_range_keeps_what_overlaps_it_whole(self):
        self.check([event("around", 0, 1000), event("into", 50, 51), event("out of", 199, 50), thread_name("main"),
                    event("counter", 150, ph="C")],
                   [event("before", 10, 90), event("after", 200, 5), event("counter", 250, ph="C")],
                   "-r", "100us..200us")

    def test_both_halves_of_a_pair_stay_or_go(self):
        self.check([event("around", 0, ph="B"), {"ph": "E", "pid": 1, "tid": 1, "ts": 900},
                    event("s", 20, ph="b", id=1), event("s", 800, ph="e", id=1, tid=2),
                    event("old", 30, ph="S", id=1), event("old", 150, ph="F", id=1), event("unclosed", 160, ph="b")],
                   [event("touching", 10, ph="B"), event("touching", 100, ph="E"),
                    event("s", 5, ph="b", id=1), event("s", 15, ph="e", id=1)],
                   "-r", "100us..200us")

    def test_an_end_goes_by_the_category_and_length_of_its_slice(self):
        self.check([event("a", 1, ph="B", cat="x"), event("a", 90, ph="E")],
                   [event("b", 10, ph="B", cat="y"), event("b", 80, ph="E"),
                    event("c", 20, ph="B", cat="x"), event("c", 22, ph="E"), event("d", 30, 9, cat="x")],
                   "--cat", "-y", "--min", "10us")

    def test_min_spares_marks(self):
        self.check([event("long", 1, 10), event("mark", 2, ph="I", cat="blink.user_timing")],
                   [event("short", 3, 9.999), event("tick", 4, ph="I"), event("flow", 5, ph="s", id=1)],
                   "--min", "10us")

    def test_threads_and_processes(self):
        first = [thread_name("one"), event("a", 5, 1), event("process_name", 0, ph="M", args={"name": "P"})]
        second = [thread_name("two", tid=2), event("b", 6, 1, tid=2)]
        other = [thread_name("three", pid=2), event("c", 7, 1, pid=2),
                 event("process_name", 0, ph="M", pid=2, args={"name": "Q"})]
        self.check(first, second + other, "-t", "one")
        self.check(first + second, other, "-p", "P")

    def test_a_request_keeps_all_its_parts(self):
        def request(number, start, end):
            return [event(name, ts, ph="I", args={"data": {"requestId": number, "url": "http://a/"}})
                    for name, ts in (("ResourceSendRequest", start), ("ResourceFinish", end))]
        self.check(request("1", 0, 500), request("2", 10, 20), "-r", "100us..200us")

    def test_names_and_stack_filters(self):
        outer, inner, apart = event("outer", 0, 100), event("inner", 10, 5), event("apart", 200, 5)
        self.check([outer, inner], [apart], "--focus", "inner")
        self.check([outer, apart], [inner], "--hide", "inner")
        self.check([apart], [outer, inner], "--ignore", "outer")
        self.check([inner], [outer, apart], "--name", "^in")


class SameNumbers(TestCase):
    def check(self, path, selectors, *commands):
        out = self.folder / "cut.json.gz"
        hotspan("cut", "-o", out, path, *selectors)
        self.assertEqual(out.read_bytes()[:2], b"\x1f\x8b")
        for command in commands:
            before, after = (result(*command.split(), file, *selectors) for file in (path, out))
            self.assertTrue(before["rows"], command)
            self.assertEqual(comparable(after["rows"]), comparable(before["rows"]), command)
            self.assertEqual(comparable(after["threads"]), comparable(before["threads"]))

    def test_a_chrome_trace(self):
        self.check(CHROME, ("-r", "1104ms..1588ms"), "top --by event", "stat", "list spans", "list marks")

    def test_the_marks_that_name_a_range(self):
        self.check(CHROME, ("-r", "shop/willPriceCart..shop/didPriceCart"), "tree", "top --by line")

    def test_a_range_of_many_stretches(self):
        self.check(CHROME, ("-r", "MinorGC"), "top --by event", "list gc")

    def test_a_workers_samples_follow_it_and_not_the_sampler(self):
        self.check(CHROME, ("-t", "DedicatedWorker*"), "top")

    def test_time_zero_of_a_trace_that_does_not_mark_it(self):
        self.check(RECORDED / "cmake-trace.json.gz", ("-r", "50ms..80ms"), "top", "stat")
        self.check(self.write("t.json", [event("a", 1000, 5), event("b", 2000, 50), event("c", 9000, 1)]),
                   ("-r", "1020us..3ms"), "top", "stat")

    def test_a_profile(self):
        path = self.write("p.cpuprofile", profile(["a", "a>b", "c", "d"], start=7000))
        written = cut(path, "-r", "1500us..2500us")
        self.assertEqual(timeline(written), [(8000, "a>b"), (9000, "c"), (10000, "(idle)")])
        self.assertEqual((written["startTime"], written["endTime"]), (7000, 9500))


class LongProfile(TestCase):
    def test_the_samples_around_the_range_are_dropped_but_still_checked(self):
        content = profile(["a"] * 3000 + ["b"] * 3000 + ["c"] * 6000)
        content["samples"][-2:] = [99, 99]
        path, piece = self.write("p.cpuprofile", content), self.folder / "piece.cpuprofile"
        self.assertIn("(2 times)", hotspan("cut", "-r", "2.5s..3.25s", path, "-o", piece).stderr)
        self.assertEqual({row["name"]: row["self_us"] for row in rows("top", piece, "-r", "2.5s..3.25s")},
                         {"a": 500000, "b": 250000})


class Chunks(TestCase):
    def test_nodes_are_carried_over_and_times_rebased(self):
        def node(number, name, parent):
            return {"id": number, "parent": parent, "callFrame": {"functionName": name, "scriptId": 40 + number}}

        def chunk(ts, deltas, **parts):
            return event("ProfileChunk", ts, ph="P", tid=9, id="0x7",
                         args={"data": {"cpuProfile": parts, "timeDeltas": deltas}})
        path = self.write("t.json", [
            event("Profile", 1000, ph="P", id="0x7"), event("all", 1000, 500),
            chunk(1100, [0, 100], samples=[3, 4], nodes=[{"id": 1, "callFrame": {"functionName": "(root)"}},
                                                         node(2, "a", 1), node(3, "b", 2), node(4, "unused", 1)]),
            chunk(1400, [200, -100, 200], samples=[2, 3, 4], trace_ids={"77": 3, "78": 4})])
        events = [e for e in cut(path, "-r", "250us..350us")["traceEvents"] if e["ph"] == "P"]
        data = [e["args"]["data"] for e in events[1:]]
        frames = {n["id"]: (n["callFrame"]["functionName"], int(n["callFrame"]["scriptId"]))
                  for n in data[0]["cpuProfile"]["nodes"]}
        self.assertEqual((events[0]["name"], events[0]["ts"], events[0]["tid"]), ("Profile", 1200, 1))
        self.assertEqual([frames[n] for n in data[2]["cpuProfile"]["samples"]], [("b", 43), ("a", 42), ("(idle)", 0)])
        self.assertEqual(data[2]["timeDeltas"], [0, 100, 100])
        self.assertEqual({key: frames[n][0] for key, n in data[1]["cpuProfile"]["trace_ids"].items()}, {"77": "b"})
        self.assertNotIn("unused", json.dumps(data))

    def test_hermes_samples_become_chunks(self):
        path = self.write("h.cpuprofile", {
            "traceEvents": [], "samples": [{"ts": str(10 * i), "pid": 1, "tid": "2", "sf": 2} for i in range(1, 5)],
            "stackFrames": {"1": {"name": "outer"}, "2": {"name": "inner", "parent": 1}}})
        found = rows("tree", self.write("out.json", cut(path)))
        self.assertEqual([(row["name"], row["total_us"]) for row in found], [("outer", 40), ("inner", 40)])


class Repairing(TestCase):
    def test_without_selectors_everything_is_kept(self):
        path = RECORDED / "devtools-panel.json.gz"
        self.assertEqual(cut(path), json.loads(gzip.decompress(path.read_bytes())))

    def test_awkward_files_become_strict_json_with_the_same_rows(self):
        for path in sorted((DATA / "awkward").iterdir()):
            if "huge" in path.name or "deep" in path.name:
                continue
            with self.subTest(path.name):
                before = hotspan("top", "-f", "json", path, status=None)
                done = hotspan("cut", path, status=before.returncode)
                if before.returncode != 2:
                    strict_json(done.stdout)
                    after = rows("top", "-", stdin=done.stdout.encode())
                    self.assertEqual(*([(r["name"], r["self_us"]) for r in found if r["name"] != "(idle)"]
                                       for found in (after, json.loads(before.stdout)["rows"])))

    def test_a_file_that_ends_anywhere_in_its_members(self):
        events = [event("a", 1, 2)]
        whole = json.dumps({"first": 1, "traceEvents": events, "x": 'a"}', "metadata": {"k": [1, {"b": "]"}]}})
        for length in range(whole.index('"x"'), len(whole) - 1, 3):
            repaired = cut("-", stdin=whole[:length].encode(), status=3)
            self.assertLessEqual({"first", "traceEvents"}, set(repaired))
            self.assertEqual(repaired, {key: json.loads(whole)[key] for key in repaired})

    def test_an_event_to_a_line(self):
        events = [event("a", 1, 2), event("b", 5, 2)]
        self.assertEqual(cut("-", stdin="\n".join(map(json.dumps, events)).encode()), {"traceEvents": events})

    def test_strict_writes_nothing(self):
        done = hotspan("cut", "--strict", DATA / "awkward" / "trailing_comma.json", status=2)
        self.assertEqual(done.stdout, "")
        self.assertIn("comma", done.stderr)

    def test_pretty(self):
        trace = {"traceEvents": [event('a "{[,:\\', 1, 2, args={"none": {}, "list": ["x", {"y": []}]})], "z": None}
        self.assertEqual(hotspan("cut", "--pretty", self.write("t.json", trace)).stdout,
                         json.dumps({"hotspan_derived": True, **trace}, indent=2) + "\n")


class MaxSize(TestCase):
    def test_the_shortest_go_and_pairs_stay_whole(self):
        events = [thread_name("main")]
        for i in range(1, 201):
            length = 1 + i * 37 % 200
            events += [event(f"n{i}", 1000 * i, ph="B"), event(f"n{i}", 1000 * i + length, ph="E")]
        path = self.write("t.json", events)
        for style in (), ("--pretty",):
            done = hotspan("cut", path, "--max-size", "8K", *style)
            lengths = sorted(row["total_us"] for row in rows("top", "-", stdin=done.stdout.encode()))
            self.assertEqual(lengths, list(range(201 - len(lengths), 201)))
            self.assertEqual(len(own_events(json.loads(done.stdout))), 1 + 2 * len(lengths))
            self.assertTrue(7600 < len(done.stdout) <= 8192, len(done.stdout))
            self.assertIn(f"{400 - 2 * len(lengths)} of 400 events", done.stderr)
            self.assertIn(f"none longer than {200 - len(lengths)}", done.stderr)

    def test_equal_events_fill_the_room(self):
        path = self.write("t.json", [event("a", 10 * i, 5) for i in range(500)])
        self.assertTrue(3800 < len(hotspan("cut", path, "--max-size", "4K").stdout) <= 4096)

    def test_a_file_that_fits_loses_nothing(self):
        events = [event("a", 1, 2), event("b", 2, ph="I")]
        done = hotspan("cut", self.write("t.json", events), "--max-size", "1M", "--strict")
        self.assertEqual((json.loads(done.stdout)["traceEvents"], done.stderr), (events, ""))

    def test_samples_are_thinned_in_proportion(self):
        path = self.write("p.cpuprofile", profile((["a"] * 750 + ["b"] * 250) * 8, deltas=100))
        done = hotspan("cut", path, "--max-size", "6K")
        self.assertLessEqual(len(done.stdout), 6144)
        self.assertIn("one sample in every 2", done.stderr)
        found = {row["name"]: row["self_us"] for row in rows("top", "-", stdin=done.stdout.encode())}
        self.assertAlmostEqual(found["a"], 600_000, delta=8 * 2000)
        self.assertAlmostEqual(found["b"], 200_000, delta=8 * 2000)

    def test_too_small_a_size_is_refused(self):
        self.assertIn("alone take", hotspan("cut", CHROME, "--max-size", "1K", status=2).stderr)


class Usage(TestCase):
    def test_bytes_do_not_depend_on_threads_memory_or_a_pipe(self):
        args = "cut", "-r", "RunTask", "--max-size", "600K"
        self.assertEqual(hotspan(*args, CHROME, "-j", "1").stdout,
                         hotspan(*args, "-", "-j", "3", "--mem", "32M", stdin=CHROME.read_bytes()).stdout)

    def test_refusals(self):
        path = self.write("p.cpuprofile", profile(["a", "b"]))
        for args, words in [((path, path), "one file"), ((), "one file"), ((path, "-f", "csv"), "export"),
                            ((path, "--min", "1ms"), "has none"), ((path, "-o", path), "overwrite"),
                            ((CHROME, "-o", "/dev/full" if LINUX else "/"), "cannot write")]:
            self.assertIn(words, hotspan("cut", *args, status=2).stderr)


class EmbeddedScripts(TestCase):
    def test_they_go_before_the_size_is_given_up(self):
        events = [event(f"e{i}", 10 * i, 5) for i in range(1, 9)]
        metadata = {"sourceMaps": [{"url": "a.js", "sourceMap": {"mappings": "A" * 9000}}], "source": "DevTools",
                    "resources": [{"content": '"],' * 3000}]}
        path = self.write("t.json", {"metadata": metadata, "traceEvents": events})
        self.assertEqual(cut(path, "--max-size", "1M")["metadata"], metadata)
        done = hotspan("cut", path, "--max-size", "4K")
        self.assertEqual(strict_json(done.stdout)["metadata"],
                         {"sourceMaps": [], "source": "DevTools", "resources": []})
        self.assertEqual(own_events(strict_json(done.stdout)), events)
        self.assertIn("dropped the embedded source maps and resources", done.stderr)

    def test_only_those_stay_that_the_range_names(self):
        def url(name):
            return f"https://shop.example/{name}.js"

        def sampled(name):
            return [[{"functionName": name, "url": url(name)}]] * 10

        def script(name, start):
            data = {"data": {"url": url(name)}}
            return [task(start, 10), at("EvaluateScript", start, ph="B", args=data),
                    at("EvaluateScript", start + 10, ph="E")]

        names = ["first", "hot", "second", "cold", "third"]
        stacks = sampled("hot") + ["(idle)"] * 90 + sampled("cold") + ["(idle)"] * 100
        events = page(script("first", 0), script("second", 100), script("third", 200), samples(profile(stacks)))
        metadata = {"metadata": {"resources": [{"url": url(name), "content": '"],'} for name in names],
                                 "sourceMaps": [{"url": url(name), "sourceMap": {}} for name in names]}}
        for content in {**metadata, **events}, {**events, **metadata}:
            path = self.write("t.json", content)
            for flags, kept in [(["-r", "5ms..50ms"], names[:2]), (["-r", "50ms..150ms", "--pretty"], names[2:4]),
                                (["-r", "150ms..300ms"], names[4:]), (["-r", "30ms..60ms"], []),
                                (["--hide", "Evaluate"], ["hot", "cold"]), (["-t", "auto"], names), ([], names)]:
                with self.subTest(flags):
                    written = cut(path, *flags)["metadata"]
                    for member in "resources", "sourceMaps":
                        self.assertEqual([item["url"] for item in written[member]], list(map(url, kept)))


class HungThread(TestCase):
    def test_its_task_keeps_its_length(self):
        path = self.write("t.json", page(at("RunTask", 100, ph="B"), at("FunctionCall", 101, ph="B"),
                                         task(0, 5), task(890, 10, tid=2)))
        out = self.folder / "cut.json"
        for flags in [], ["-t", "auto"], ["-r", "50ms..200ms"], ["-r", "300ms..400ms"]:
            with self.subTest(flags):
                hotspan("cut", path, *flags, "-o", out)
                for source in path, out:
                    self.assertEqual([row["dur_us"] for row in rows("list", "tasks", source, *flags)], [800000])


class PartsOfTheText(TestCase):
    def test_passing_over_blocks_loses_nothing(self):
        """A pipe is read whole."""
        text = gzip.decompress(CHROME.read_bytes())
        path = self.write("t.json", text)
        for wanted in "task@max", "input@max", "0..1ms", "300ms..320ms", "1s..":
            with self.subTest(wanted):
                self.assertEqual(cut("-r", wanted, path, env={"HOTSPAN_TUNE": "block=16K"}),
                                 cut("-r", wanted, "-", stdin=text))
