"""Seeded inputs and real recordings against a naive model. SEEDS=500 tries more of them."""
import gzip
import json
import os
import re
from decimal import Decimal
from random import Random

import generate
import model
from page import thread_name
from support import RECORDED, TestCase, hotspan

SEEDS = range(int(os.environ.get("SEEDS", 8)))


def exact_rows(*args, **options):
    return json.loads(hotspan(*args, "-f", "json", **options).stdout, parse_float=Decimal)["rows"]


def function_in(row):
    return model.Function(*(row[field] for field in model.Function._fields))


def paths_in(rows):
    stack = []
    for row in rows:
        stack[row["depth"] - rows[0]["depth"]:] = [function_in(row)]
        yield tuple(stack)


class AgainstModel(TestCase):
    def assert_rows(self, keys, rows, wanted, slack=0):
        self.assertCountEqual(keys, wanted)
        for key, row in zip(keys, rows):
            for field, value in wanted[key].items():
                got = int(row[field] * 1000) if field.endswith("_us") else row[field]
                self.assertAlmostEqual(got, value, delta=slack * field.endswith("_us"), msg=f"{field} of {key}")

    def check_slices(self, events, *args, **options):
        for by, wanted in [("event", model.top_slices(events)), ("span", model.top_spans(events)),
                           ("category", model.top_slices(events, "cat"))]:
            rows = exact_rows("top", "-t", "all", "--by", by, *args, **options)
            self.assert_rows([row["name"] for row in rows], rows, wanted)
            ranks = [row["total_us" if by == "span" else "self_us"] for row in rows]
            self.assertEqual(ranks, sorted(ranks, reverse=True))
        busy, rows = model.busy_threads(events), exact_rows("top", "-t", "all", "--by", "thread", *args, **options)
        rows = [row for row in rows if (row["pid"], row["tid"]) in busy]
        self.assert_rows([(row["pid"], row["tid"]) for row in rows], rows, busy)

    def check_samples(self, profiles, *args, **options):
        """Each profile's last sample is rounded to a nanosecond."""
        rows = exact_rows("top", "-t", "all", *args, **options)
        self.assert_rows(list(map(function_in, rows)), rows, model.top_functions(profiles), len(profiles))
        rows = exact_rows("tree", "-t", "all", *args, **options)
        self.assert_rows(list(paths_in(rows)), rows, model.call_tree(profiles), len(profiles))

    def test_the_model_gives_devtools_figures(self):
        source = generate.profile(["a", "a>b", "(program)", "a>b>a", "(garbage collector)", "c", "a"],
                                  [500, 100, 200, 300, 400, 600, -100])
        got = {f.name: (round(row["self_us"] / 1000), round(row["total_us"] / 1000))
               for f, row in model.top_functions([source]).items()}
        self.assertEqual(got, {"a": (600, 1600), "b": (500, 1400), model.GC: (500, 500), "c": (267, 267)})

    def test_slices_and_spans(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                random = Random(seed)
                events = generate.slices_and_spans(random, random.choice([30, 600]))
                path = self.write("trace.json", events)
                self.check_slices(events, path, f"-j{1 + seed % 4}", env=generate.tuning(random))
                rows = exact_rows("top", "--by", "event", "--cat", "-blink", path)
                wanted = model.top_slices(events, keep=lambda s: s.cat != "blink")
                self.assert_rows([row["name"] for row in rows], rows, wanted)

    def test_many_names(self):
        random = Random(0)
        events = generate.many_names(random, 1500)
        self.check_slices(events, self.write("trace.json", events), "-j3", env=generate.tuning(random))

    def test_profiles_alone_and_inside_a_trace(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                random = Random(seed)
                profiles = [generate.cpu_profile(random, random.choice([2, 20, 400])) for _ in range(3)]
                files = [self.write(f"{i}.cpuprofile", source) for i, source in enumerate(profiles)]
                self.check_samples(profiles, *files, f"-j{1 + seed % 4}", env=generate.tuning(random))
                chunks = [generate.as_chunks(random, source, pid) for pid, source in enumerate(profiles, 1)]
                path = self.write("trace.json", generate.interleave(random, *chunks))
                self.check_samples(profiles, path, f"-j{1 + seed % 4}", env=generate.tuning(random))

    def test_recorded_traces(self):
        for name in "devtools-panel", "node-trace-events", "clang-time-trace", "cmake-trace", "tsc-trace":
            with self.subTest(name):
                path = RECORDED / f"{name}.json.gz"
                document = json.loads(gzip.decompress(path.read_bytes()), parse_float=Decimal)
                events = document["traceEvents"] if isinstance(document, dict) else document
                self.check_slices(events, path)
                if profiles := model.embedded_profiles(events):
                    self.check_samples(profiles, path)

    def test_recorded_profiles(self):
        for pattern in "node-hot.*", "node-recursion.*", "node-workers/*":
            with self.subTest(pattern):
                paths = sorted(RECORDED.glob(pattern))
                self.check_samples([json.loads(path.read_bytes()) for path in paths], *paths)


class SameBytes(TestCase):
    def output(self, command, text, *args, piped=False, **options):
        """In CSV, which leaves out the offsets of warnings."""
        path = "-" if piped else self.write("input", text)
        done = hotspan(*command.split(), path, "-f", "csv", *args, stdin=text if piped else b"", **options)
        return re.sub(rf"(?m)^'?{re.escape(str(path))},", ",", done.stdout)

    def check_every_form(self, random, document, commands):
        clean = {command: self.output(command, json.dumps(document).encode(), "-j1") for command in commands}
        self.assertTrue(all(text.count("\n") > 1 for text in clean.values()))
        for layout, text in generate.layouts(random, document):
            plain, *compressed = generate.packings(text)
            for packing, packed in plain, random.choice(compressed):
                command, jobs, env = random.choice(commands), random.randint(1, 4), generate.tuning(random)
                with self.subTest(layout=layout, packing=packing, command=command, jobs=jobs, **env):
                    got = self.output(command, packed, f"-j{jobs}", piped=random.random() < 0.3, env=env)
                    self.assertEqual(got, clean[command])

    def test_every_form_of_a_trace(self):
        for seed in SEEDS[::4]:
            random = Random(seed)
            events = generate.interleave(random, generate.slices_and_spans(random, 400),
                                         generate.as_chunks(random, generate.cpu_profile(random, 200), 1))
            # In a trace that is not Chrome's, an array left open would mean that the writer died.
            events.append(thread_name("CrBrowserMain", 9, 9))
            self.check_every_form(random, {"traceEvents": events},
                                  ["top -t all --by event", "top --by span", "tree -t all", "tree -t 1:2", "stat"])

    def test_every_form_of_a_profile(self):
        for seed in SEEDS[::4]:
            random = Random(seed)
            self.check_every_form(random, generate.cpu_profile(random, 1500), ["top", "tree", "tree --callers"])

    def test_file_order_means_nothing_without_ties(self):
        for seed in SEEDS[::2]:
            random = Random(seed)
            events = generate.slices_and_spans(random, 400, ties=False)
            in_order = json.dumps(sorted(events, key=lambda e: e["ts"])).encode()
            for command in "tree -t all", "top --by span":
                with self.subTest(command, seed=seed):
                    self.assertEqual(self.output(command, json.dumps(events).encode(), env=generate.tuning(random)),
                                     self.output(command, in_order))

    def test_a_recording_under_every_setting(self):
        text = gzip.decompress((RECORDED / "chrome-planted.json.gz").read_bytes())
        tiny = {"HOTSPAN_TUNE": "block=8192,spool=4096,table=256,sort=64,ways=3,samples=64"}
        wanted = hotspan(self.write("t", text), "-j1", "-f", "json").stdout
        for jobs in 2, 16:
            with self.subTest(jobs=jobs):
                self.assertEqual(hotspan(self.folder / "t", f"-j{jobs}", "-f", "json", env=tiny).stdout, wanted)
        for packing, packed in generate.packings(text):
            with self.subTest(packing):
                self.assertEqual(hotspan(self.write("t", packed), "-j3", "--mem", "32M", "-f", "json").stdout, wanted)

    def test_many_names_give_the_same_bytes_when_they_spill(self):
        random = Random(1)
        paths = [self.write(f"{side}.json", generate.many_names(random, 1500)) for side in "ab"]
        for command in generate.COMMANDS_OVER_NAMES:
            words = [*command.split(), *paths[:1 if "html" in command else 2]]
            wanted = hotspan(*words, "-j1").stdout
            self.assertGreater(wanted.count("name "), 2, command)
            for jobs in 1, 3:
                with self.subTest(command, jobs=jobs):
                    self.assertEqual(hotspan(*words, f"-j{jobs}", env=generate.tuning(random)).stdout, wanted)
