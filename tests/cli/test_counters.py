"""list counters, and the metrics max() and growth()."""
import random

from support import TestCase, event, hotspan, result, rows


def counter(name, ts, pid=1, tid=1, id=None, **args):
    return event(name, ts, ph="C", pid=pid, tid=tid, args=args, **({} if id is None else {"id": id}))


def page_counters(ts, tid=1, **data):
    return event("UpdateCounters", ts, ph="I", tid=tid, args={"data": data})


def series(*values, name="heap", **fields):
    """A slice from 1 ms to 11 ms, and a sample in each of its first milliseconds."""
    return [event("work", 1000, 10000)] + [counter(name, 1000 * (i + 1), used=value, **fields)
                                           for i, value in enumerate(values)]


def pick(found, *fields):
    return [tuple(row[field] for field in fields) for row in found]


class ListCounters(TestCase):
    def test_a_series_is_of_a_process_and_id_but_for_chrome_of_a_thread(self):
        path = self.write("t.json", [
            counter("q", 30, tid=2, n=3), counter("q", 10, n="1"), counter("q", 20, n=-2.5),
            counter("q", 10, id="7", n=9), counter("q", 10, pid=2, n=4),
            page_counters(10, nodes=5), page_counters(20, nodes=6), page_counters(10, tid=2, nodes=7)])
        self.assertEqual(
            pick(rows("list", "counters", path), "pid", "tid", "id", "key", "samples", "first", "last", "min", "max"),
            [("1", "1", None, "nodes", 2, 5, 6, 5, 6), ("1", None, None, "n", 3, 1, 3, -2.5, 3),
             ("1", None, "7", "n", 1, 9, 9, 9, 9), ("1", "2", None, "nodes", 1, 7, 7, 7, 7),
             ("2", None, None, "n", 1, 4, 4, 4, 4)])

    def test_only_numbers_count(self):
        odd = {"text": "open", "hex": "0x10", "empty": "", "null": None, "yes": True, "list": [1], "map": {"a": 1},
               "huge": "1e999", 'a"é': 1e-7}
        path = self.write("t.json", [counter("c", 1, **odd), event("c", 2, ph="C"), event("c", 3, ph="C", args=[1]),
                                     event("UpdateCounters", 4, ph="I", args={"data": 5})])
        self.assertEqual(pick(rows("list", "counters", path), "key", "max"), [('a"é', 1e-7)])

    def test_selectors(self):
        path = self.write("t.json", series(5, 1, 7, 3) + [counter("disk", 2000, tid=2, free=-1)])
        self.assertEqual(pick(rows("list", "counters", "-r", "1ms..3ms", "-t", "1:1", path), "first", "last"),
                         [(1, 7)])
        for name in ("^disk$", "^free$", r"^disk\.free$"):
            self.assertEqual(pick(rows("list", "counters", "--name", name, path), "key"), [("free",)])

    def test_sorting_is_by_signed_value(self):
        path = self.write("t.json", [counter("c", 1, a=-1, b=2, c=-30, d=0)])
        self.assertEqual(pick(rows("list", "counters", "--sort", "max", path), "max"), [(2,), (0,), (-1,), (-30,)])

    def test_only_text_has_the_sparkline_and_it_too_is_unrounded(self):
        path = self.write("t.json", series(0.00012, 0.00012, 0.00012, 0.00012, 0.00012, 1234.56789))
        text = hotspan("list", "counters", path).stdout
        self.assertRegex(text, r"0\.00012 +1,234\.56789 .* ▁{8}█{8} ")
        for name in ("json", "jsonl", "csv", "md", "html"):
            self.assertNotIn("▁", hotspan("list", "counters", "-f", name, path).stdout)

    def test_many_series_give_the_same_bytes_in_any_memory(self):
        chance = random.Random(1)
        values = {f"s{i:04}": [chance.randint(-99, 99) for _ in range(4)] for i in range(4000)}
        events = [counter(name, 1 + at, n=value) for name, own in values.items() for at, value in enumerate(own)]
        chance.shuffle(events)
        path = self.write("t.json", events)
        self.assertEqual(pick(rows("list", "counters", path), "name", "first", "last", "min", "max"),
                         [(name, own[0], own[-1], min(own), max(own)) for name, own in values.items()])
        texts = {hotspan("list", "counters", "-n", 0, path, *flags).stdout for flags in ((), ("--mem", "32M", "-j", 1))}
        self.assertEqual(len(texts), 1)


class Metrics(TestCase):
    def check(self, budget, *args, status):
        return result("check", self.write("budget.txt", budget), *args, status=status)["rows"]

    def test_the_largest_over_the_series_that_match(self):
        path = self.write("t.json", series(9, 20, 4) + series(3, 1, name="heap2") + series(0.1, 0.3, name="load"))
        expected = {"max(heap)": 20, "growth(heap)": -2, r"growth(^heap\.used$)": -5, "growth(load)": 0.2,
                    "max(work)": None, "count(work)": 3}
        row, = rows("stat", path, *[word for metric in expected for word in ("-m", metric)])
        self.assertEqual({metric: row[metric] for metric in expected}, expected)

    def test_what_lies_before_time_zero_is_left_out(self):
        path = self.write("t.json", series(1, 2) + [counter("heap", 500, used=99)])
        self.assertEqual(rows("stat", "-m", "max(heap)", path)[0]["max(heap)"], 2)

    def test_a_run_takes_the_largest_of_its_files(self):
        paths = [self.write(f"{i}.json", series(10, last)) for i, last in enumerate((2, 7, 4))]
        self.assertEqual(rows("stat", "--runs", "all", "-m", "growth(heap)", *paths)[0]["growth(heap)"], -3)

    def test_limits_take_sizes(self):
        path = self.write("t.json", series(2_000_000, 1_000_000))
        found = self.check("max(heap) <= 2MB\nmax(heap) <= 1.5 MiB\nmax(heap) <= 2000000\ngrowth(heap) <= -1001kB\n",
                           path, status=1)
        self.assertEqual(pick(found, "limit", "verdict"),
                         [(2e6, "pass"), (1.5 * 2 ** 20, "fail"), (2e6, "pass"), (-1001e3, "fail")])
        self.assertRegex(found[1]["evidence"], "^hotspan list counters .* --name heap$")
        self.assertIn("a size such as 100MB",
                      hotspan("check", self.write("b.txt", "max(heap) <= 2ms"), path, status=2).stderr)

    def test_an_allowance_loosens_a_negative_base_too(self):
        base, new = self.write("base.json", series(200, 100)), self.write("new.json", series(200, 105))
        found = self.check("growth(heap) <= base +10%\ngrowth(heap) <= base +1% +2\n", new, "--base", base, status=1)
        self.assertEqual(pick(found, "limit", "verdict"), [(-90, "pass"), (-97, "fail")])

    def test_a_counter_that_was_not_recorded_keeps_no_budget(self):
        done = hotspan("check", self.write("b.txt", "max(nodes) <= 5"), self.write("t.json", series(1)), status=2)
        self.assertIn("did not record max(nodes)", done.stderr)

    def test_a_summary_answers_what_it_was_saved_with_and_refuses_the_rest(self):
        saved = self.folder / "saved.json"
        hotspan("save", "-m", "growth(heap)", "-o", saved, self.write("t.json", series(5, 1.5)))
        self.assertEqual(rows("stat", "-m", "growth(heap)", saved)[0]["growth(heap)"], -3.5)
        self.assertIn("keeps no counters", hotspan("stat", "-m", "max(work)", saved, status=2).stderr)

    def test_diff_tells_a_change_of_sign_from_noise(self):
        for i in range(6):
            self.write(f"base/{i}.json", series(1000, 500 + i))
            self.write(f"new/{i}.json", series(1000, 9000 + i))
        sections = result("diff", "-m", "growth(heap)", self.folder / "base", self.folder / "new")["sections"]
        change, = [row for own in sections for row in own["rows"] if row.get("metric") == "growth(heap)"]
        self.assertEqual((change["base"], change["new"], change["noise"]), (-497.5, 8002.5, False))
