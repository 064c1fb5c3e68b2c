"""What `view` answers. tests/consumers has the tests of its page."""
import gzip
import json
import os
import shlex
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

from causes import as_packets, data, fire, post, script, set_timer
from page import ZERO, at, page, span, task
from scripts import function, mappings, profile_of, script_events, trace_of
from served import ServedCase, table
from support import RECORDED, event, hotspan, profile, rows

SMALL_BLOCKS = {"HOTSPAN_TUNE": "block=4096"}
LENGTH = 20_000_000


def nested(random, start, end, depth=0):
    """Slices of very different lengths, each as (depth, start, dur, name). The first starts at `start`."""
    while start < end - 1:
        dur = min(end - start - 1, int(2 ** random.uniform(0, 17 if random.random() < 0.03 else 9)))
        yield depth, start, dur, f"{random.choice('abcdef')}{depth}"
        if depth < 3 and dur > 8 and random.random() < 0.5:
            yield from nested(random, start + 1, start + min(dur, 3000), depth + 1)
        start += dur + int(2 ** random.uniform(0, 9 if depth else 15))


class Zooms(ServedCase):
    SLICES = sorted(nested(Random(1), 0, LENGTH))

    def trace(self, name="trace.json", pack=bytes):
        in_order = sorted(self.SLICES, key=lambda s: s[1])
        events = [event(name, 1000 + start, dur, cat="c") for _, start, dur, name in in_order]
        return self.write(name, pack(json.dumps({"traceEvents": events}).encode()))

    def check(self, server, start, end, pixels, slices=SLICES):
        grain = (end - start) * 1000 // pixels / 1000
        bars = server.bars(start, end, pixels)
        touching = [s for s in slices if s[1] < end and s[1] + s[2] > start]
        self.assertEqual([bar[:4] for bar in bars if bar[4] == 1 and bar[2] >= grain],
                         [s for s in touching if s[2] >= grain])
        self.assertLessEqual(max(Counter(bar[0] for bar in bars).values(), default=0), 2 * pixels + 4)
        # Each bar stands for exactly the slices of its row that lie in it, and none in the window is left out.
        left = iter(slices)
        covered = set()
        for depth, first, dur, name, count, busy in bars:
            own = [next(s for s in left if s[:2] == (depth, first)), *(next(left) for _ in range(count - 1))]
            self.assertEqual((own[-1][1] + own[-1][2], sum(s[2] for s in own)), (first + dur, busy))
            self.assertIn(name, [s[3] for s in own])
            self.assertTrue(count == 1 or dur < 5 * grain, (dur, grain))
            covered.update(own)
        self.assertLessEqual(set(touching), covered)

    def zoom_about(self, server, seed, times):
        random = Random(seed)
        self.check(server, 0, LENGTH, 500)
        for _ in range(times):
            width = int(2 ** random.uniform(3, 24))
            start = max(0, random.choice(self.SLICES)[1] - random.randrange(width))
            with self.subTest(start=start, width=width):
                self.check(server, start, start + width, random.choice([7, 300, 1600]))

    def test_every_bar_of_a_pixel_is_there_and_the_rest_are_merged(self):
        self.zoom_about(self.serve(self.trace(), env=SMALL_BLOCKS), 1, 40)

    def test_the_same_from_a_thread_too_small_for_levels(self):
        self.zoom_about(self.serve(self.trace(), env={"HOTSPAN_TUNE": "block=16M"}), 2, 10)

    def test_the_same_from_gzip_and_from_a_binary_trace(self):
        for name, pack in ("a.json.gz", gzip.compress), ("a.pftrace", lambda text: as_packets(json.loads(text))):
            self.zoom_about(self.serve(self.trace(name, pack), env=SMALL_BLOCKS), 3, 10)

    def test_the_index_of_a_binary_trace_has_levels_too(self):
        bar = b"too long to be spelt by chance"
        for name, pack in ("a.json", bytes), ("a.pftrace", lambda text: as_packets(json.loads(text))):
            trace = self.trace(name, lambda text: pack(text.replace(b"a0", bar)))
            # The levels name their bars once more.
            names = []
            for block in "16M", "4096":
                made, = rows("index", trace, env={"HOTSPAN_TUNE": f"block={block}"})
                names.append((self.folder / made["index"]).read_bytes().count(bar))
            self.assertEqual(names[1], names[0] + 1, name)

    def test_a_kept_index_is_used_and_a_damaged_one_is_not_believed(self):
        trace = self.trace()
        hotspan("index", trace, env=SMALL_BLOCKS)
        server = self.serve(trace)
        self.zoom_about(server, 4, 5)
        self.assertNotIn("temporary index", server.end()[1])
        index = trace.with_name("trace.json.hotspan")
        whole = index.read_bytes()
        for share in 0.3, 0.8, 0.9, 0.95:
            place = int(len(whole) * share)
            index.write_bytes(whole[:place] + b"U" * 900 + whole[place + 900:])
            self.zoom_about(self.serve(trace), 5, 3)

    def test_many_can_ask_at_once(self):
        server = self.serve(self.trace(), env=SMALL_BLOCKS)
        questions = [lambda i=i: server.bars(i * 999, i * 999 + 3 ** i, 400) if i % 2 else
                     server.functions(range=f"{i}s..") for i in range(1, 16)]
        with ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(lambda ask: ask(), questions * 3)), [ask() for ask in questions] * 3)

    def test_selectors_hold_for_the_chart(self):
        server = self.serve(self.trace(), "--where", "dur>=20ms", env=SMALL_BLOCKS)
        self.check(server, 0, LENGTH, 2000, [s for s in self.SLICES if s[2] >= 20000])

    def test_rows_limits_the_depth(self):
        answer = self.serve(self.trace()).ask("bars", charts=0, start=0, end=LENGTH, pixels=100, rows=2)
        self.assertEqual((set(answer["bars"][0][::6]), answer["depths"]), ({0, 1}, [4]))

    def test_samples_make_bars_as_long_as_their_stacks_last(self):
        stacks = (["main>a"] * 3 + ["main>b>c"] * 2 + ["(idle)"]) * 2000
        server = self.serve(self.write("run.cpuprofile", profile(stacks)), env=SMALL_BLOCKS)
        self.assertEqual([bar[:4] for bar in server.bars(6_003_500, 6_004_000, 100)],
                         [(0, 6_000_000, 5000, "main"), (1, 6_003_000, 2000, "b"), (2, 6_003_000, 2000, "c")])
        busy = Counter()
        for depth, *_, time in server.bars(0, 12_000_000, 50):
            busy[depth] += time
        self.assertEqual(busy, {0: 10_000_000, 1: 10_000_000, 2: 4_000_000})

    def test_a_long_profile_gets_its_levels_only_from_view(self):
        run = self.write("run.cpuprofile", profile(["main>a", "main>b"] * 2000))
        hotspan("index", run, env=SMALL_BLOCKS)
        for env, is_long in (SMALL_BLOCKS, True), ({}, False):
            server = self.serve(run, env=env)
            self.assertEqual(sum(bar[4] for bar in server.bars(0, 4_000_000, 10)), 4001)
            self.assertEqual("temporary index" in server.end()[1], is_long)

    def test_stored_bars_have_the_places_of_the_maps(self):
        self.write("site/js/app.js.map", {"version": 3, "sources": ["../src/cart.ts"],
                                          "mappings": mappings([(0, 0, 4, 0)])})
        trace = self.write("run.cpuprofile", profile([[function("t", 1, 1)], "(idle)"] * 2000))
        server = self.serve(trace, "--maps", self.folder / "site", env=SMALL_BLOCKS)
        for end in 5000, 4_000_000:
            frames = server.ask("bars", charts=0, start=0, end=end, pixels=20)["frames"]
            self.assertEqual([frame[:2] for frame in frames], [["t", "cart.ts:5"]])


def on_track(name, start, dur, track):
    detail = json.dumps({"devtools": {"dataType": "track-entry", "track": track, "trackGroup": "App"}})
    return span(name, start, dur, args={"detail": detail})


class Lanes(ServedCase):
    def test_every_thread_has_a_chart_and_totals(self):
        server = self.serve(self.write("trace", [event(f"work{tid}", 0, tid, tid=tid) for tid in range(1, 101)]))
        charts = server.charts()
        self.assertEqual(sorted(int(chart["tid"]) for chart in charts), list(range(1, 101)))
        for number, chart in list(enumerate(charts))[::9]:
            name, dur = f"work{chart['tid']}", int(chart["tid"])
            self.assertEqual(server.bars(0, 100, 100, number), [(0, 0, dur, name, 1, dur)])
            self.assertEqual(server.functions(thread=chart["thread"]), [(name, dur, dur)])
        self.assertEqual(len(server.ask("bars", charts="5,6,7", start=0, end=9, pixels=9)["bars"]), 3)

    def test_so_has_every_track(self):
        trace = self.write("trace", page(task(0, 50), on_track("Cart", 10, 20, "Views"),
                                         on_track("Row", 12, 5, "Views"), on_track("Fetch", 5, 40, "Data")))
        for words in [], ["--track", "*"]:
            server = self.serve(trace, *words)
            tracks = {chart["name"]: (i, chart["thread"]) for i, chart in enumerate(server.charts()) if chart["track"]}
            self.assertEqual(set(tracks), {"App/Views", "App/Data"})
            chart, entry = tracks["App/Views"]
            self.assertEqual([bar[:4] for bar in server.bars(0, 50000, 100, chart)],
                             [(0, 10000, 20000, "Cart"), (1, 12000, 5000, "Row")])
            self.assertEqual(server.functions(thread=entry, range="0..15ms"),
                             [("Cart", 2000, 5000), ("Row", 3000, 3000)])
            self.assertEqual(server.ask("bar", chart=chart, start=10000, dur=20000, depth=0)["self"], 15000)
            self.assertEqual(server.functions(thread=tracks["App/Data"][1]), [("Fetch", 40000, 40000)])
            for kind in "events", "path":
                server.ask(kind, thread=entry, range="0..15ms")

    def test_a_log_of_ninja_has_its_steps_and_no_path(self):
        server = self.serve(self.write(".ninja_log", "# ninja log v5\n0\t100\t1\ta.o\t1\n100\t300\t1\tapp\t2\n"))
        self.assertEqual([bar[1:4] for bar in server.bars(0, 300000, 9)], [(0, 100000, "a.o"), (100000, 200000, "app")])
        self.assertEqual(table(server.ask("path", range="0..200ms")["rows"]), [])

    def test_every_recording_can_be_opened_all_over(self):
        for trace in [*RECORDED.glob("*.gz"), *RECORDED.glob("node-hot*"), *RECORDED.glob("pytorch/*")]:
            with self.subTest(trace.name):
                server = self.serve(trace)
                end, charts = server.data()["end"], server.charts()
                numbers = ",".join(map(str, range(min(len(charts), 64))))
                if not any(server.ask("bars", charts=numbers, start=0, end=end, pixels=99)["bars"]):
                    self.assertIn("turbo", trace.name)  # which has only async spans
                    self.assertTrue(table(server.ask("events")["events"]))
                    continue
                depth, start, dur, name, *_ = max((bar for bar in server.bars(0, end, 9999) if bar[4] == 1))
                self.assertEqual(server.ask("bar", chart=0, start=start, dur=dur, depth=depth)["dur"], dur)
                for kind in "panel", "events", "path":
                    server.ask(kind, thread=charts[0]["thread"], range="0..100ms")
                server.end()


class Ranges(ServedCase):
    def test_totals_are_those_of_the_command_line(self):
        random = Random(1)
        for name, words in ("devtools-panel.json.gz", ["--native"]), ("node-hot.cpuprofile", []):
            server = self.serve(RECORDED / name)
            end = int(server.data()["end"])
            for spec in ["", *("{}us..{}us".format(*sorted(random.sample(range(end), 2))) for _ in range(4))]:
                top = rows("top", "-n0", *words, *["-r", spec] * bool(spec), RECORDED / name)
                self.assertEqual([times for _, *times in sorted(server.functions(range=spec), key=lambda f: f[1:])],
                                 sorted([row["self_us"], row["total_us"]] for row in top if row["name"] != "(idle)"),
                                 spec)

    def test_a_bar_has_its_args_and_what_scheduled_it(self):
        server = self.serve(self.write("trace", page(script(0, 10), set_timer(7, 4, 30, by="later"), fire(7, 40, 5))))
        self.assertEqual(server.ask("bar", chart=0, start=0, dur=10000, depth=0)["scheduled"], None)
        bar = server.ask("bar", chart=0, start=40001, dur=4998, depth=1)
        self.assertEqual((bar["name"], bar["self"], bar["category"], json.loads(bar["args"])),
                         ("TimerFire", 2, "devtools.timeline", {"data": {"timerId": 7}}))
        self.assertEqual([bar["scheduled"][key] for key in ("kind", "chart", "function")], ["timer", 0, "later"])
        steps = table(server.ask("path", range="0..45ms")["rows"])
        self.assertEqual([(step["kind"], step["chart"]) for step in steps if step["kind"] != "queue"],
                         [("run", 0), ("timer", 0), ("run", 0)])

    def test_the_cause_is_the_last_of_a_long_chain_however_short_its_wait(self):
        chain = [[*fire(i, 20 * i, 5), set_timer(i + 1, 20 * i + 4, 15, by=f"step{i}")] for i in range(30)]
        server = self.serve(self.write("trace", page(*chain, fire(30, 585.5, 1))))
        self.assertEqual(server.ask("bar", chart=0, start=585500, dur=1000, depth=0)["scheduled"]["function"], "step29")

    def test_the_cause_is_that_of_list_tasks(self):
        trace = RECORDED / "vscode-startup.json.gz"
        server = self.serve(trace)
        for row in rows("list", "tasks", "--min=40ms", "-n0", trace):
            cause = server.ask("bar", chart=0, start=row["start_us"], dur=row["dur_us"], depth=0)["scheduled"]
            self.assertEqual(cause and cause["function"], row["scheduled_by"], row["id"])

    def test_a_later_link_of_its_task_did_not_schedule_a_bar(self):
        server = self.serve(self.write("trace", page(
            task(0, 50), at("Layout", 1, 9), task(20, 2, tid=2), post(1, 21, tid=2),
            at("HandlePostMessage", 30, 10, **data(traceId="1")))))
        self.assertEqual(server.ask("bar", chart=0, start=1000, dur=9000, depth=1)["scheduled"], None)
        self.assertEqual(server.ask("bar", chart=0, start=30000, dur=10000, depth=1)["scheduled"]["start"], 21000)

    def test_a_path_is_bazels_own_and_none_without_links(self):
        trace = RECORDED / "bazel-profile.json.gz"
        server = self.serve(trace)
        whole = [(step["detail"], step["start_us"], step["dur_us"]) for step in rows("list", "path", trace)]
        start = whole[-1][1] + 1
        self.assertEqual([(step["detail"], step["start"], step["dur"])
                          for step in table(server.ask("path", range=f"{start}us..")["rows"])], whole[-1:])
        self.assertEqual([entry["busy"] for entry in table(server.data()["threads"])[1:]],
                         [thread["busy_us"] for thread in rows("list", "threads", trace)])
        torch = self.serve(next(RECORDED.glob("pytorch/*")))
        self.assertEqual(table(torch.ask("path", range="0..1s")["rows"]), [])

    def test_lines_of_a_profile_are_said_to_be_of_its_whole_run(self):
        server = self.serve(self.write("run", profile_of((function("f", 1, 11), {2: 30, 3: 10}))))
        self.assertIn("whole run", server.ask("annotate", function="f", range="0..5ms")["note"])
        self.assertNotIn("note", server.ask("annotate", function="f"))

    def test_a_function_has_its_lines_and_not_those_of_its_namesake(self):
        text = "function f() {\n  one();\n}\nfunction f() {\n  two();\n}\n"
        first, second = function("f", 1, 11), function("f", 4, 11)
        server = self.serve(self.write("trace", trace_of([(first, 2, 3), (second, 5, 3), (second, 5, 3)],
                                                         script_events(ZERO, text))))
        keys = [frame[-1] for frame in server.ask("panel")["frames"] if frame[0] == "f"]
        hot = [[(line["text"], line["self"]) for line in table(server.ask("annotate", function="f", key=key)["rows"])
                if line["self"]] for key in keys]
        self.assertEqual(sorted(hot), [[("  one();", 1000)], [("  two();", 2000)]])
        self.assertEqual(table(server.ask("annotate", function=".*")["rows"]), [])

    def test_lines_from_a_newer_file_are_said_to_be(self):
        run = self.write("run", profile_of((function("f", 1, 11), {2: 3})))
        os.utime(run, (0, 0))
        self.write("site/app.js", "function f() {\n  one();\n}\n")
        self.assertIs(self.serve(run, "--maps", self.folder / "site").ask("annotate", function="f")["stale"], True)

    def test_a_cut_is_a_download(self):
        trace = RECORDED / "devtools-panel.json.gz"
        server = self.serve(trace, env={"HOTSPAN_TUNE": "table=4096"})
        status, body, headers = server.fetch(f"{server.root}cut?range=task@max")
        self.assertRegex(headers["Content-Disposition"], r'attachment; filename="[\w.-]+\.json\.gz"')
        self.assertEqual(gzip.decompress(body).decode(), hotspan("cut", "-r", "task@max", trace).stdout)
        first, second = table(server.data()["threads"])[:2]
        self.assertEqual(shlex.split(first["words"]), [str(trace)])
        self.assertEqual(gzip.decompress(server.fetch(f"{server.root}cut?thread=1&range=0..1s")[1]).decode(),
                         hotspan("cut", "-r", "0..1s", *shlex.split(second["words"])).stdout)

    def test_a_download_is_what_its_command_writes_under_any_selectors(self):
        trace = self.write("trace", [event(f"{cat}{tid}", start, 5, tid=tid, cat=cat) for tid in (1, 2)
                                     for start, cat in ((0, "a"), (10, "b"))])
        for words in ["-t", "1:1", "--cat", "a"], ["-p", "1", "--cat", "a"], ["--cat", "a"], ["-t", "all"]:
            server = self.serve(trace, *words)
            for number, entry in enumerate(table(server.data()["threads"])):
                self.assertEqual(gzip.decompress(server.fetch(f"{server.root}cut?thread={number}")[1]).decode(),
                                 hotspan("cut", *shlex.split(entry["words"])).stdout, (words, entry))

    def test_the_first_range_is_in_the_address_and_narrows_nothing(self):
        server = self.serve(self.write("trace", page(task(0, 60), task(100, 70))), "-r", "task@2")
        self.assertTrue(server.address.endswith("/#range=task%402"), server.address)
        self.assertEqual(server.functions(), [("RunTask", 130000, 130000)])
