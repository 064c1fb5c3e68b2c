"""diff: how rows pair up, and what it says about noise."""
import random
import statistics

from page import picked
from support import RECORDED, TestCase, by_name, event, hotspan, profile, result, rows


def frame(name, url, line=0):
    return {"functionName": name, "url": url, "lineNumber": line, "columnNumber": 0}


def spending(*times):
    """A profile with that many milliseconds in each frame."""
    return profile([[where] for where, ms in times for _ in range(ms)])


TINY = {"HOTSPAN_TUNE": "spool=64,table=64,sort=2,ways=2"}


def match(left, right, key_of):
    """Takes from both sets the rows that are alone with their key on each hand, and returns them as pairs."""
    pairs = {}
    for row in left:
        twins, others = ([other for other in rows if key_of(other) == key_of(row)] for rows in (left, right))
        if len(twins) == len(others) == 1:
            pairs[row] = others[0]
    left -= set(pairs)
    right -= set(pairs.values())
    return pairs


def modelled_diff(*sides):
    """Each run maps (name, port, file, line) to milliseconds. Gives the medians of the sides for each row."""
    def stable_place(row):
        return row[0], row[2], row[3]

    times = [{}, {}]
    for known, runs in zip(times, sides):
        for number, run in enumerate(runs):
            same = match(run.keys() - known.keys(), known.keys() - run.keys(), stable_place)
            for row, ms in run.items():
                known.setdefault(same.get(row, row), [0] * len(runs))[number] = ms
    new, base, partners = set(times[1]), set(times[0]), {}
    for key_of in tuple, lambda row: row[:3], lambda row: row[0], stable_place, lambda row: (row[0], row[2]):
        partners.update(match(new, base, key_of))
    return {row: (statistics.median(times[0].get(row if row in base else partners.get(row), [0])),
                  statistics.median(times[1].get(row, [0]))) for row in [*times[1], *base]}


class Diff(TestCase):
    def diff(self, base, new, *flags):
        return rows("diff", self.write("base", base), self.write("new", new), *flags)

    def runs(self, side, *times):
        for number, (steady, changed) in enumerate(times):
            self.write(f"{side}/{number}.cpuprofile", spending(("steady", steady), ("changed", changed)))
        return self.folder / side

    def test_a_key_that_needs_samples_says_so_where_there_are_none(self):
        trace, sampled = self.write("t.json", [event("work", 0, 5)]), self.write("p.cpuprofile", spending(("a", 2)))
        for format in "text", "md", "html":
            text = hotspan("diff", "--by", "package", trace, trace, "-f", format).stdout
            self.assertIn("a recording needs CPU samples", text)
            self.assertNotIn("Nothing changed", text)
        self.assertIn("the new side has no samples", hotspan("diff", "--by", "file", sampled, trace).stderr)
        self.assertIn("Nothing changed", hotspan("diff", "--by", "file", sampled, sampled).stdout)

    def test_an_empty_side_is_a_loss_and_is_compared_by_what_the_other_has(self):
        empty, trace = self.write("empty.json", {"traceEvents": []}), self.write("t.json", [event("work", 0, 5)])
        for sides, changes in ((empty, trace), [("work", "new")]), ((trace, empty), [("work", "gone")]):
            self.assertEqual(picked(rows("diff", *sides, status=3), "name", "change"), changes)
        self.assertEqual(rows("diff", empty, self.write("also.json", {"traceEvents": []}), status=3), [])

    def test_the_largest_change_comes_first_either_way(self):
        found = self.diff(spending(("a", 9), ("b", 2), ("gone", 3)), spending(("a", 2), ("b", 6), ("new", 1)))
        self.assertEqual(picked(found, "name", "base_self_us", "new_self_us", "delta_self_us"),
                         [("a", 9000, 2000, -7000), ("b", 2000, 6000, 4000), ("gone", 3000, 0, -3000),
                          ("new", 0, 1000, 1000)])

    def test_functions_pair_up_when_their_place_changes(self):
        for before, after in [("http://localhost:3000/{}.js", "http://localhost:4567/{}.js"),
                              ("https://x.example/{}.3f9a1c7e.js", "https://x.example/{}.b04d22aa.js"),
                              ("file:///ci/build-17/src/{}.js", "file:///home/dev/app/src/{}.js")]:
            with self.subTest(before):
                sides = [spending((frame("init", url.format("cart"), line), 2 * ms),
                                  (frame("init", url.format("search"), line), 5 * ms))
                         for url, line, ms in ((before, 4, 1), (after, 9, 2))]
                self.assertEqual(picked(self.diff(*sides), "url", "line", "delta_self_us"),
                                 [(after.format("search"), 10, 5000), (after.format("cart"), 10, 2000)])
                self.assertEqual(picked(self.diff(*sides, "--by", "file"), "delta_self_us"), [(5000,), (2000,)])

    def test_random_runs_pair_up_as_the_model_says_however_they_spill(self):
        def url(row):
            return f"http://localhost:{row[1]}/{row[2]}.js"

        for seed in range(30):
            chance = random.Random(seed)
            sides = [[{(chance.choice("abcdef"), chance.randrange(3), chance.choice("xy"), chance.randrange(2)):
                       chance.randrange(1, 9) for _ in range(chance.randrange(1, 25))}
                      for _ in range(chance.randrange(1, 6))] for _ in range(2)]
            for name, runs in zip(("base", "new"), sides):
                for number, run in enumerate(runs):
                    self.write(f"{seed}/{name}/{number}.cpuprofile",
                               spending(*((frame(row[0], url(row), row[3]), ms) for row, ms in run.items())))
            folders = self.folder / f"{seed}/base", self.folder / f"{seed}/new"
            with self.subTest(seed=seed):
                found = rows("diff", *folders)
                self.assertCountEqual(picked(found, "name", "url", "line", "base_self_us", "new_self_us"),
                                      [(row[0], url(row), row[3] + 1, 1000 * base, 1000 * new)
                                       for row, (base, new) in modelled_diff(*sides).items()])
                self.assertEqual(rows("diff", *folders, "-j3", env=TINY), found)

    def test_more_rows_than_memory_holds(self):
        for side, longer in ("base", None), ("new", 777):
            for part in range(30):
                self.write(f"{side}/{part}.json", [event(f"{i:0400}", 20 * i, 9 if i == longer else 2)
                                                   for i in range(2000 * part, 2000 * (part + 1))])
        flags = ["--runs", "all", "--mem", "32M"]
        found = result("diff", self.folder / "base", self.folder / "new", "-n", 1, *flags)
        self.assertEqual((picked(found["rows"], "name", "delta_self_us"), found["omitted"]),
                         ([(f"{777:0400}", 7)], 59999))
        found = result("check", self.write("budget", "busy <= base"), self.folder / "new", "--base",
                       self.folder / "base", *flags, status=1)
        self.assertEqual(picked(by_name(found["sections"])["suspects"]["rows"], "name", "delta_us"),
                         [(f"{777:0400}", 7)])

    def test_two_ranges_of_one_file(self):
        found = rows("diff", self.write("run", spending(("a", 7), ("b", 3))), "-r", "..5ms", "-r", "5ms..")
        self.assertEqual(picked(found, "name", "delta_self_us"), [("a", -3000), ("b", 3000)])

    def test_repeated_runs_give_medians_and_mark_noise(self):
        base = self.runs("base", (10, 5), (14, 6), (11, 4), (19, 5), (12, 7))
        new = self.runs("new", (13, 15), (10, 16), (18, 14), (15, 15), (11, 90))
        found = by_name(rows("diff", base, new))
        self.assertEqual(picked([found["changed"], found["steady"]], "delta_self_us", "noise"),
                         [(10000, False), (1000, True)])
        self.assertIn("could be chance", hotspan("diff", base, new).stdout)

    def test_totals_and_metrics_are_judged_too(self):
        for side, ms in ("base", 20), ("new", 60):
            for run in range(5):
                self.write(f"{side}/{run}.cpuprofile", profile(["main"] * (9 + run) + ["main>leaf"] * (ms + run)))
        sides = self.folder / "base", self.folder / "new"
        found = result("diff", *sides)
        main = by_name(found["rows"])["main"]
        self.assertEqual((main["noise"], main["total_noise"]), (True, False))
        self.assertAlmostEqual(main["total_p_value"], 2 / 252)
        metrics = by_name(by_name(found["sections"])["metrics"]["rows"], "metric")
        self.assertEqual(picked([metrics["busy_us"], metrics["idle_us"]], "base", "new", "noise"),
                         [(33000, 73000, False), (0, 0, True)])
        self.assertRegex(hotspan("diff", *sides).stdout, r"(?s)Regressions.* main .*2 rows changed by more than noise")
        self.assertIn("more than noise: `wall, busy`", hotspan("diff", *sides, "-f", "md").stdout)

    def test_among_many_functions_only_the_one_that_tripled_is_real(self):
        chance, names = random.Random(1), [f"f{rank}" for rank in range(1, 201)]

        def record(side, tripled=None):
            for run in range(5):
                times = [round(10000 / rank * chance.lognormvariate(0, 0.1) * (3 if name == tripled else 1))
                         for rank, name in enumerate(names, 1)]
                self.write(f"{side}/{run}.cpuprofile", profile([*names, "(idle)"], [0] + [100 * t for t in times]))
            return self.folder / side

        def real(*sides):
            return [row["name"] for row in rows("diff", *sides) if not (row["noise"] and row["total_noise"])]

        self.assertLessEqual(sum(bool(real(record("a"), record("b"))) for _ in range(40)), 2)
        self.assertEqual(real(record("a"), record("b", "f10")), ["f10"])

    def test_markdown_fits_a_comment(self):
        names = [f"function{number}" for number in range(3000)]
        base, new = self.write("base", profile(names)), self.write("new", profile([*names, *["x" * 70000] * 9]))
        for words in ["diff", base, new], ["top", new]:
            text = hotspan(*words, "-f", "md").stdout
            self.assertLessEqual(len(text), 65536)
            self.assertIn(f"{3000 - text.count('| `function'):,} more rows left out to fit a comment", text)
            self.assertEqual(hotspan(*words, "-f", "md", "-n", 0).stdout.count("| `function"), 3000)
        self.assertIn("| `new` |\n", hotspan("diff", base, new, "-f", "md").stdout)

    def test_a_real_regression(self):
        text = hotspan("diff", RECORDED / "node-before.cpuprofile", RECORDED / "node-after.cpuprofile").stdout
        self.assertRegex(text, r"(?s)wall.*Regressions\n[^\n]*\n[^\n]*dedupeOrders.*Improvements\n[^\n]*\n[^\n]*"
                               r"formatReport.*cannot tell a change from noise")
