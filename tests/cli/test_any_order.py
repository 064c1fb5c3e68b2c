"""Any order that a format allows gives the same answers. SEEDS=500 tries more recordings."""
import json
from collections import Counter, namedtuple
from random import Random

from packets import BEGIN, COUNTER, END, INSTANT, packet
from support import TestCase, event, hotspan, rows
from test_perfetto import TINY_BUFFERS
from test_properties import SEEDS

THREADS, LAG_US = (1, 2, 3), 7000
QUESTIONS = ["top --by event -t all", "top --by span -t all", "top --by thread -t all", "top --by arg:o -t all",
             "top", "tree", "list counters", "top --by event -t all -r 100us..900us"]
Stretch = namedtuple("Stretch", "name start end self")


def nested(random, times):
    """Stretches that nest, with no two ends at one time, since ties go by the order of the file."""
    found, opened = [], []
    for left, time in zip(range(len(times), 0, -1), times):
        if not opened or (len(opened) < left and random.random() < 0.55):
            opened.append([random.choice("abcde"), time, 0])
            continue
        name, start, in_children = opened.pop()
        found.append(Stretch(name, start, time, time - start - in_children))
        if opened:
            opened[-1][2] += time - start
    return found


class Recording:
    def __init__(self, seed):
        self.random = random = Random(seed)

        def times(count):
            return sorted(random.sample(range(LAG_US + 1, LAG_US + 2000), count))
        self.slices = {tid: nested(random, times(40)) for tid in THREADS}
        self.spans = nested(random, times(12))
        self.values = [(time, random.randrange(99)) for time in times(5)]
        self.profile = [("Profile", LAG_US, {})]
        for i, time in enumerate(times(6)):
            nodes = [{"id": i + 2, "parent": random.randrange(1, i + 2), "callFrame": {"functionName": f"f{i}"}}]
            nodes += [{"id": 1, "callFrame": {"functionName": "(root)"}}] * (i == 0)
            self.profile.append(("ProfileChunk", time, {
                "cpuProfile": {"nodes": nodes, "samples": [random.randrange(2, i + 3) for _ in range(9)]},
                "timeDeltas": [random.randrange(1, 60) for _ in range(9)]}))

    def as_json(self):
        yield event("process_name", 0, ph="M", args={"name": "studio"})
        for tid, slices in self.slices.items():
            yield event("thread_name", 0, ph="M", tid=tid, args={"name": f"t{tid}"})
            for s in slices:
                yield event(s.name, s.start, ph="B", tid=tid, args={"o": {"begun": s.name}})
                yield event("", s.end, ph="E", tid=tid, args={"o": {"ended": s.self % 2}})
        for s in self.spans:
            yield from (event(s.name, ts, ph=ph, cat="c", id=1) for ph, ts in (("b", s.start), ("e", s.end)))
        yield from (event("load", time, ph="C", args={"value": value}) for time, value in self.values)
        yield from (event(name, ts, ph="P", id=1, args={"data": data}) for name, ts, data in self.profile)

    def as_packets(self):
        """None builds on another, so every order is allowed. Each has any writer, and one of two clocks."""
        def written(us, uuid, *fields):
            time = self.random.choice([{8: us * 1000}, {8: (us - LAG_US) * 1000, 58: 3}])
            return packet({**time, 11: [(11, uuid), *fields]}, self.random.randrange(1, 4))

        def arg(name, value):
            return 4, {10: name, 9: json.dumps(value)}
        yield packet({6: [(1, {1: 6, 2: LAG_US * 1000}), (1, {1: 3, 2: 0})]})
        for descriptor in ({1: 9, 3: {1: 1, 6: "studio"}}, {1: 10, 5: 1}, {1: 11, 5: 10},
                           *({1: tid, 4: {1: 1, 2: tid, 5: f"t{tid}"}} for tid in THREADS)):
            yield packet({60: descriptor})
        for tid, slices in self.slices.items():
            for s in slices:
                yield written(s.start, tid, (9, BEGIN), (23, s.name), arg("o", {"begun": s.name}))
                yield written(s.end, tid, (9, END), arg("o", {"ended": s.self % 2}))
        for s in self.spans:
            yield written(s.start, 11, (9, BEGIN), (22, "c"), (23, s.name))
            yield written(s.end, 11, (9, END))
        yield packet({60: {1: 12, 5: 1, 2: "load", 8: {}}})
        yield from (written(time, 12, (9, COUNTER), (30, value)) for time, value in self.values)
        for name, ts, data in self.profile:
            yield written(ts, 1, (9, INSTANT), (23, name), (6, {2: ord("P"), 6: 1}), arg("data", data))

    def shuffled(self, items):
        items = list(items)
        self.random.shuffle(items)
        return items


class AnyOrder(TestCase):
    def answers(self, path, **options):
        return [[{key: value for key, value in row.items() if key not in ("path", "file")}
                 for row in rows(*question.split(), path, **options)] for question in QUESTIONS]

    def test_events_and_packets(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                recording = Recording(seed)
                expected = self.answers(self.write("ordered.json", list(recording.as_json())))
                self_times = Counter()
                for s in sum(recording.slices.values(), []):
                    self_times[s.name] += s.self
                self.assertEqual({row["name"]: row["self_us"] for row in expected[0]}, self_times)
                self.assertTrue(all(expected))

                events = self.write("shuffled.json", recording.shuffled(recording.as_json()))
                self.assertEqual(self.answers(events, env=TINY_BUFFERS), expected)
                packets = self.write("shuffled.pftrace", b"".join(recording.shuffled(recording.as_packets())))
                self.assertEqual(self.answers(packets, env=TINY_BUFFERS), expected)
                self.assertEqual(self.answers(self.write("cut.json", hotspan("cut", packets).stdout)), expected)
