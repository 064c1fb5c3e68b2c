"""--native, top --by extension and diff --by timing."""
import collections
import random

from support import TestCase, by_name, event, hotspan, profile, rows

HOSTS = ["RunTask", "FunctionCall", "EventDispatch", "TimerFire", "RunMicrotasks"]
WORK = ["Layout", "MinorGC", "ParseHTML", "v8.compile"]
UNLISTED = ["V8.Execute", "custom"]
GC, IDLE, PROGRAM = "(garbage collector)", "(idle)", "(program)"
START = 1000


def trace(slices, samples):
    """Slices are (name, start, length), and samples are (time, stack), in microseconds from START."""
    events = [event(name, START + start, dur, cat="layout" if name == "Layout" else "devtools.timeline")
              for name, start, dur in slices]
    events.append(event("start", START, ph="I"))
    if samples:
        times = [time for time, _ in samples]
        whole = profile([stack for _, stack in samples], [b - a for a, b in zip([0] + times, times)])
        chunk = {"cpuProfile": {"nodes": whole["nodes"], "samples": whole["samples"]},
                 "timeDeltas": whole["timeDeltas"]}
        common = {"ph": "P", "id": "0x1", "cat": "disabled-by-default-v8.cpu_profiler"}
        events += [event("Profile", START, args={"data": {"startTime": START}}, **common),
                   event("ProfileChunk", START, args={"data": chunk}, **common)]
    return events


def forced_layout(layout=40):
    """resize runs from 10 to 90, and forces a layout at 30."""
    return trace([("RunTask", 0, 100), ("FunctionCall", 5, 85), ("Layout", 30, layout)],
                 [(time, "main>resize" if 10 <= time < 90 else PROGRAM) for time in range(0, 100, 10)])


def self_times(found):
    return {row["name"]: row["self_us"] for row in found if row["self_us"]}


def paths(found):
    """The rows of a tree by their paths."""
    path, by_path = [], {}
    for row in found:
        path[row["depth"]:] = [row["name"]]
        by_path[">".join(path)] = row
    return by_path


def random_slices(rng, start, end, depth=0):
    """Outer slices come first."""
    while depth < 5 and end - start > 2 and rng.random() < 0.85:
        start += rng.choice([0, 1, rng.randrange((end - start) // 2)])
        dur = rng.randint(1, max(1, (end - start) * 2 // 3))
        yield rng.choice(HOSTS + WORK + UNLISTED), start, dur
        yield from random_slices(rng, start, start + dur, depth + 1)
        start += dur


def random_samples(rng, end):
    """No (program) stands alone, since that would be taken for a stack that V8 failed to walk."""
    samples, time = [], rng.randrange(20)
    while time < end:
        stack = rng.choice([GC, IDLE, PROGRAM] + [">".join(rng.choices("abc", k=rng.randint(1, 4)))] * 6)
        for _ in range(2 if stack == PROGRAM else 1):
            samples.append((time, stack))
            time += rng.randint(1, 30)
    return samples + [(time, IDLE)]


def model(slices, samples, instants):
    """Self and total microseconds by name, from the rules applied to each microsecond on its own."""
    def open_at(time, names):
        return [i for i, (name, start, dur) in enumerate(slices) if name in names and start <= time < start + dur]

    own, total = collections.Counter(), collections.Counter()
    for now in instants:
        taken = [sample for sample in samples if sample[0] <= now]
        stack = taken[-1][1] if taken else None
        if stack == GC:
            beneath = [earlier for _, earlier in taken if earlier != GC]
            stack = beneath[-1] if beneath and not beneath[-1].startswith("(") else GC
        if stack not in (None, IDLE) and any(open_at(time, HOSTS)[-1:] != open_at(now, HOSTS)[-1:]
                                             for time in range(taken[-1][0], now)):
            stack = PROGRAM
        names = [slices[i][0] for i in open_at(now, HOSTS + WORK)]
        total.update(set(names))
        if stack and not stack.startswith("(") and (not names or names[-1] in HOSTS):
            own[stack.split(">")[-1]] += 1
        elif names or stack:
            own[names[-1] if names else stack] += 1
    return dict(own), dict(total)


class Rules(TestCase):
    def test_random_traces_agree_with_a_model(self):
        for seed in range(40):
            with self.subTest(seed=seed):
                rng = random.Random(seed)
                slices, samples = [*random_slices(rng, 0, 400), ("RunTask", 500, 1)], random_samples(rng, 400)
                path = self.write("trace.json", trace(slices, samples))
                first, last = rng.choice([(0, 400), sorted(rng.sample(range(400), 2))])
                own, total = model(slices, samples, range(first, last))
                flags = ["--native", "-r", f"{first}us..{last}us", path]
                top, tree = rows("top", *flags), rows("tree", *flags)
                self.assertEqual(self_times(top), own)
                self.assertEqual({row["name"]: row["total_us"] for row in top if row["kind"] == "event"}, total)
                in_tree = collections.Counter()
                for row in tree:
                    in_tree[row["name"]] += row["self_us"]
                    self.assertEqual(row["kind"] == "event", row["name"] in HOSTS + WORK)
                self.assertEqual(dict(+in_tree), own)

    def test_a_slice_hangs_under_the_script_that_caused_it(self):
        path = self.write("trace.json", trace(
            [("RunTask", 0, 100), ("FunctionCall", 0, 100), ("EventDispatch", 15, 20), ("EventDispatch", 36, 24),
             ("Layout", 75, 15)],
            [(0, "a"), (10, "a>b"), (20, "a>b>on"), (40, "a>b>on"), (60, "a"), (70, "a>c"), (80, "a>d"), (90, "a"),
             (100, IDLE)]))
        found = paths(rows("tree", "--native", "--hide", "^RunTask$", "-r", "0us..100us", path))
        self.assertEqual({key: row["self_us"] for key, row in found.items() if row["self_us"]}, {
            "FunctionCall": 1, "FunctionCall>a": 30, "FunctionCall>a>b": 5, "FunctionCall>a>b>EventDispatch": 9,
            "FunctionCall>a>b>EventDispatch>on": 35, "FunctionCall>a>c": 5, "FunctionCall>a>c>Layout": 5,
            "FunctionCall>a>d>Layout": 10})

    def test_an_event_and_a_function_of_one_name_stay_apart(self):
        builtin = [{"functionName": "Layout"}]
        path = self.write("trace.json", trace([("RunTask", 0, 30), ("Layout", 0, 10)],
                                              [(0, IDLE), (10, builtin), (20, builtin)]))
        for command in ["top", "tree"]:
            found = by_name(rows(command, "--native", "--name", "Layout", path), "kind")
            self.assertEqual((found["event"]["self_us"], found["function"]["self_us"]), (10, 20))

    def test_only_samples_or_only_slices(self):
        samples = self.write("a.cpuprofile", profile(["a>b", GC, "a"]))
        self.assertEqual(self_times(rows("top", "--native", samples)), {"b": 2000, "a": 1000})
        page = self.write("page.json", trace([("RunTask", 0, 30), ("custom", 0, 20), ("Layout", 0, 10)], []))
        self.assertEqual(self_times(rows("top", "--native", page)), {"RunTask": 20, "Layout": 10})
        build = self.write("build.json", trace([("link", 0, 30), ("read", 0, 20)], []))
        self.assertEqual(self_times(rows("top", "--native", build)), {"link": 10, "read": 20})

    def test_deep_nesting(self):
        depth = 20000
        path = self.write("trace.json", trace([("FunctionCall", i, 2 * (depth - i)) for i in range(depth)],
                                              [(depth - 10, "a>b"), (depth - 1, "c"), (depth, IDLE)]))
        self.assertEqual(self_times(rows("top", "--native", path)), {"FunctionCall": 2 * depth - 2, "b": 1, "c": 1})


class Commands(TestCase):
    PLAIN = {"resize": 80, PROGRAM: 20}
    NATIVE = {"RunTask": 15, "FunctionCall": 5, "resize": 40, "Layout": 40}

    def setUp(self):
        super().setUp()
        self.path = self.write("trace.json", forced_layout())

    def top(self, *flags):
        return self_times(rows("top", "--native", *flags, self.path))

    def test_without_the_flag_there_is_no_kind(self):
        self.assertEqual(self_times(rows("top", self.path)), self.PLAIN)
        for command in ["top", "tree"]:
            self.assertNotIn("kind", rows(command, self.path)[0])
            self.assertEqual(list(rows(command, "--native", self.path)[0])[-1], "kind")

    def test_selectors(self):
        self.assertEqual(self.top(), self.NATIVE)
        self.assertEqual(self.top("--focus", "^resize$"), {"resize": 40, "Layout": 40})
        self.assertEqual(self.top("--focus", "^Layout$"), {"Layout": 40})
        self.assertEqual(self.top("--ignore", "^Layout$"), {"RunTask": 15, "FunctionCall": 5, "resize": 40})
        self.assertEqual(self.top("--hide", "^(Layout|FunctionCall)$"), {"RunTask": 20, "resize": 80})
        self.assertEqual(self.top("--cat", "-layout"), {"RunTask": 15, "FunctionCall": 5, "resize": 80})

    def test_focus_on_a_slice_that_is_in_no_stack(self):
        self.write("trace.json", forced_layout() + [event("custom", START + 20, 20)])
        self.assertEqual(self.top("--focus", "custom"), {"resize": 10, "Layout": 10})

    def test_other_keys(self):
        self.assertEqual(self.top("--by", "file"),
                         {"RunTask": 15, "FunctionCall": 5, "file:///app.js": 40, "Layout": 40})
        self.assertIn("does not apply to --by line", hotspan("top", "--native", "--by", "line", self.path,
                                                             status=2).stderr)

    def test_callers(self):
        found = paths(rows("tree", "--native", "--callers", self.path))
        self.assertEqual(found["Layout>resize>main>FunctionCall>RunTask"]["total_us"], 40)
        self.assertEqual((found["Layout"]["kind"], found["Layout>resize"]["kind"]), ("event", "function"))

    def test_exports(self):
        folded = hotspan("export", "--native", "-f", "folded", self.path).stdout
        self.assertIn("RunTask;FunctionCall;main file:///app.js:1:1;resize file:///app.js:1:1;Layout 40\n", folded)
        self.assertIn("Layout", hotspan("export", "--native", "-f", "svg", self.path).stdout)
        out = self.folder / "out.cpuprofile"
        hotspan("export", "--native", "-o", out, self.path)
        self.assertEqual(self_times(rows("top", "--ignore", "idle", out)), self.NATIVE)

    def test_summaries_keep_both_answers_apart(self):
        plain, native = self.folder / "plain.json", self.folder / "native.json"
        hotspan("save", "-o", plain, self.path)
        hotspan("save", "--native", "-o", native, self.path)
        self.assertEqual(self_times(rows("top", native)), self.PLAIN)
        self.assertEqual(self_times(rows("top", "--native", native)), self.NATIVE)
        self.assertIn("save --native", hotspan("diff", "--native", native, plain, status=2).stderr)
        changes = by_name(rows("diff", "--native", native, self.write("slower.json", forced_layout(50))))
        self.assertEqual((changes["Layout"]["delta_self_us"], changes["resize"]["delta_self_us"]), (10, -10))


def in_script(url):
    return {"functionName": "f", "url": url, "lineNumber": 0, "columnNumber": 0}


class Extensions(TestCase):
    def test_names(self):
        for url, name in {
            "file:///home/u/.vscode/extensions/ms-python.python-2024.2.1-linux-x64/out/a.js": "ms-python.python",
            "/u/extensions/a.es7-2go-1.0.0/node_modules/x/extensions/y/a.js": "a.es7-2go",
            "c:\\Users\\u\\.vscode\\extensions\\a.b-1.2.3\\main.js": "a.b",
            "/code/resources/app/extensions/git/dist/main.js": "git",
            "/code/out/vs/workbench/services/extensions/common/a.js": "(none)",
            "/app/node_modules/x/extensions/y/a.js": "(none)",
            "/app/extensions/a.js": "(none)",
            "chrome-extension://abcdef/extensions/x/a.js": "abcdef",
        }.items():
            path = self.write("a.cpuprofile", profile([[in_script(url)]] * 2))
            self.assertEqual([row["name"] for row in rows("top", "--by", "extension", path)], [name], url)

    def test_times_in_top_diff_and_save(self):
        a, b = in_script("/extensions/a/x.js"), in_script("/extensions/b/x.js")
        base = self.write("base.cpuprofile", profile([["host", a, "host"], [a, b], [a, b, a], IDLE, "host"]))
        saved = self.folder / "saved.json"
        hotspan("save", "--by", "extension", "-o", saved, base)
        for path in [base, saved]:
            self.assertEqual([tuple(row.values()) for row in rows("top", "--by", "extension", path)],
                             [("a", 2000, 3000), ("b", 1000, 2000), ("(none)", 1000, 1000)])
        changes = by_name(rows("diff", "--by", "extension", saved, self.write("new.cpuprofile", profile([[b]] * 5))))
        self.assertEqual((changes["b"]["delta_self_us"], changes["a"]["change"]), (4000, "gone"))


class TimingDiff(TestCase):
    def side(self, name, lengths):
        events = [event("RunTask", START, 5000)]
        for index, (timing, dur) in enumerate(lengths.items()):
            events += [event(timing, START + at, ph=ph, cat="blink.user_timing", id=index)
                       for ph, at in [("b", 0), ("e", dur)]]
        return self.write(name, events)

    def test_timings_come_first_and_are_marked(self):
        sides = self.side("a.json", {"load": 1000, "legacy": 500}), self.side("b.json", {"load": 3000, "fresh": 700})
        text = hotspan("diff", "--by", "timing", *sides).stdout
        self.assertRegex(text, r"(?s)load\n.* new +fresh\n.* gone +legacy\n.*\n  wall ")
        markdown = hotspan("diff", "--by", "timing", "-f", "md", *sides).stdout
        self.assertRegex(markdown, r"(?s)`load`.*`fresh` \| `new`.*`legacy` \| `gone`.*wall.*from noise")
