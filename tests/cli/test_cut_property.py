"""Seeded pages and profiles: -r must give the same answers on its own `cut -r` as on the original."""
from random import Random

import generate
from page import ZERO, at, mark, page, samples, span, task, thread_name
from support import TestCase, hotspan, profile, result
from test_properties import SEEDS, function_in

OF_SAMPLES = ["top", "top --by line", "tree", "list stacks", "list timeline", "stat", "top --by activity"]
OF_A_TRACE = OF_SAMPLES + ["top --by event", "top --by span", "top --by timing", "top --by thread",
                           *(f"list {kind}" for kind in "tasks calls handlers inputs layouts reflows gc marks spans "
                                                        "shifts requests waits navigations counters "
                                                        "invalidations".split())]


def random_profile(random, length):
    stacks = ["(idle)", "(program)", "(garbage collector)", "a", "a>b", "a>b>c", "d", "d>b"]
    deltas = [random.randint(500, 9000) for _ in range(length // 5)]
    content = profile([random.choice(stacks) for _ in deltas], deltas)
    for node in content["nodes"][1:]:
        node["positionTicks"] = [{"line": line, "ticks": random.randint(1, 5)} for line in (1, 2)]
    return content


def random_task(random, start, dur, **where):
    events, at_ms = [task(start, dur, **where)], start
    while (step := random.uniform(1, dur / 2 + 1)) + at_ms < start + dur:
        name = random.choice(["FunctionCall", "EventDispatch", "TimerFire", "MinorGC", "Layout", "other"])
        data = {"functionName": f"f{len(events)}", "type": "click", "timerId": random.randrange(4)}
        events += [at(name, at_ms, step, args={"data": data}, **where)] if random.random() < 0.7 else [
            at(name, at_ms, ph="B", args={"data": data}, **where), at(name, at_ms + step, ph="E", **where)]
        if name != "Layout" and random.random() < 0.5:
            events.append(at("Layout", at_ms + step / 4, step / 2, **where))
        at_ms += step + 0.01
    return events


def random_happening(random, number):
    start, dur = random.randrange(900), random.randrange(1, 300)
    request = {"data": {"requestId": f"r{number}", "url": "https://shop.example/r"}}
    load = {"frame": "MAIN", "data": {"navigationId": number, "documentLoaderURL": "https://shop.example/"}}

    def input_part(delay):
        data = {"type": "keydown", "interactionId": number + 1, "duration": 9, "timeStamp": delay,
                "processingStart": delay, "processingEnd": delay + 0.25}
        return span("EventTiming", start + delay, dur - delay, cat="devtools.timeline", args={"data": data})
    return random.choice([
        span("step", start, dur), span("io", start, dur, cat="net"), input_part(0) + input_part(dur / 2),
        [mark("app/willOpen", start), mark("app/didOpen", start + dur)],
        [at("ResourceSendRequest", start, args=request), at("ResourceFinish", start + dur, args=request)],
        [at("TimerInstall", start, args={"data": {"timerId": number % 4, "stackTrace": [{"functionName": "arm"}]}})],
        [at("UpdateCounters", start + dur * i, args={"data": {"nodes": number + i}}) for i in (0, 1)],
        [at("LayoutInvalidationTracking", start, args={"data": {"reason": "Style changed"}})],
        [at("LayoutShift", start, args={"data": {"score": 0.125}})],
        [at("navigationStart", start, ph="R", args=load), at("firstContentfulPaint", start + dur, ph="R", args=load)],
        [at("TimeStamp", 990, args={"data": {"name": "stamp", "start": ZERO + 1000 * start,
                                             "end": ZERO + 1000 * (start + dur)}})]])


def random_page(random):
    events = [thread_name("CrRendererMain", 2, 1), *samples(random_profile(random, random.choice([300, 1000])))]
    for pid in 1, 2:
        start = random.randrange(50)
        while start < 900:
            dur = random.choice([3, 30, 80, 150])
            events += random_task(random, start, dur, pid=pid)
            start += dur + random.choice([1, 20, 200])
    events += [e for number in range(14) for e in random_happening(random, number)]
    # Without the browser's word, the busiest renderer is the main thread.
    return page(events) if random.random() < 0.5 else [thread_name("CrRendererMain"), *events]


def random_times(random):
    start = random.randrange(900)
    return random.choice([f"{start}ms..{start + random.choice([2, 20, 200])}ms"] * 3 + [f"{start}ms.."])


def answers(question, path, text):
    """Ids count within the file that is read."""
    found = result(*question.split(), path, "-r", text)
    return [[{key: value for key, value in row.items() if key not in ("path", "id")} for row in found[part]]
            for part in ("rows", "threads")]


class SameAnswers(TestCase):
    def check(self, content, ranges, questions):
        path, out = self.write("whole.json", content), self.folder / "cut.json"
        for text in ranges:
            done = hotspan("cut", path, "-r", text, "-o", out, status=None)
            if done.returncode:
                self.assertRegex(done.stderr, "-r '|no sample")
                continue
            for question in questions:
                with self.subTest(question, range=text):
                    self.assertEqual(answers(question, out, text), answers(question, path, text))

    def test_pages(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                random = Random(seed)
                named = ["task@2", "task@max", "task", "step", "step@2", "stamp", "input@2", "Layout", "fn:c..fn:d",
                         "wait@2", "wait@max", "navigation@1",
                         "app/willOpen..app/didOpen", "app/willOpen..app/didOpen@2"]
                content = random_page(random)
                self.check(content, [random_times(random)], OF_A_TRACE + ["stat -t all", "list tasks -t all"])
                self.check(content, [random.choice(named)], OF_A_TRACE)

    def test_profiles(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                random = Random(seed)
                self.check(random_profile(random, 1000), [random_times(random), random.choice(["fn:c", "fn:c@3"])],
                           OF_SAMPLES)

    def test_tangled_slices_and_spans(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                random = Random(seed)
                start = random.randrange(60)
                self.check(generate.slices_and_spans(random, 200), [f"{start}us..{start + 5}us"],
                           ["top", "top --by span", "stat", "top --by thread"])

    def test_waits_between_work_that_is_no_task(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                random = Random(seed)
                events, start = [thread_name("CrRendererMain"), task(990, 1) if seed % 2 else mark("end", 990)], 0
                while start < 950:
                    name, dur = random.choice(["FunctionCall", "other"]), random.choice([0.2, 2, 4, 12])
                    events += random.choice([[at(name, start, dur)],
                                             [at(name, start, ph="B"), at(name, start + dur, ph="E")]])
                    start += dur + random.choice([0, 3, 20, 90])
                self.check(events, [random_times(random) for _ in range(3)], ["list waits", "top"])

    def test_waits_of_a_profile(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                random = Random(seed)
                runs = [[random.choice(["a", "(idle)"])] * random.choice([2, 40]) for _ in range(60)]
                self.check(profile(sum(runs, []) + ["a"] * 1000), [random_times(random)], ["list waits"])

    def test_an_exported_profile_keeps_each_functions_time(self):
        for seed in SEEDS:
            random = Random(seed)
            path, out = self.write("whole.json", random_profile(random, 1000)), self.folder / "part.cpuprofile"
            for selectors in ("--hide", "^[ad]$"), ("--ignore", "^c$"), ("-r", "100ms..500ms", "--hide", "^d$"):
                with self.subTest(selectors, seed=seed):
                    hotspan("export", path, *selectors, "-o", out)
                    before, after = ({function_in(row): row["self_us"] for row in result("top", *source)["rows"]
                                      if row["name"] != "(idle)"} for source in ([path, *selectors], [out]))
                    self.assertEqual(after, before)
