"""Budgets with sections of selectors and with percentiles, and the ways in which they must not pass."""
import math
import random

from page import page, task
from support import TestCase, by_name, event, hotspan, profile, result, rows
from test_stalls import IDLE, recorded, request
from test_tracks import stamp


def work(*headers, lint=0):
    """Each header is a path and its microseconds. A second thread lints."""
    events = [event("thread_name", 0, ph="M", tid=2, args={"name": "the linter"}), event("Compile", 1, 9000, cat="cc")]
    events += [event("Source", 10 + 1000 * i, dur, cat="cc", args={"detail": path})
               for i, (path, dur) in enumerate(headers)]
    return events + [event("Lint", 1, lint, tid=2, cat="lint")] * (lint > 0)


def span(name, start, dur, number=1):
    return [event(name, start, ph="b", id=number, cat="c"), event(name, start + dur, ph="e", id=number, cat="c")]


class Case(TestCase):
    def check(self, budget, *words, status=0):
        return result("check", "--runs", "all", self.write("budget.txt", budget), *words, status=status)

    def values(self, budget, *words, status=0):
        return [row["value"] for row in self.check(budget, *words, status=status)["rows"]]

    def refusal(self, budget, *words):
        return hotspan("check", "--runs", "all", self.write("budget.txt", budget), *words, status=2).stderr


class Sections(Case):
    def setUp(self):
        super().setUp()
        self.write("new/a.json", work(("/usr/regex", 700), ("x]#y z.h", 20), lint=300))
        self.write("new/b.json", work(("/usr/regex", 100), ("h7", 5)))
        self.new, self.base = self.folder / "new", self.folder / "base"
        for name in "ab":
            self.write(f"base/{name}.json", work(("other.h", 50)))

    def test_words_are_quoted_as_in_a_shell(self):
        sections = {"[--where 'arg:detail=x]#y z.h']  # a comment ]": 20, '[ --where "arg:detail=x]#y z.h" ]': 20,
                    r"[--where arg:detail=x\]\#y\ z.h]": 20, "[--where=arg:detail~^h[0-9]]": 5,
                    "[--where name=Source\t--where dur>50us]": 800, "[-t 'the linter']": 300, "[--cat lint]": 300,
                    "[--thread 1:1 -r Source]": 825, "[-r Source]": 825 + 291, "[]": 18300}
        self.assertEqual(self.values("".join(f"{section}\nbusy <= 1s\n" for section in sections), self.new),
                         list(sections.values()))

    def test_they_add_to_the_command_line(self):
        self.assertEqual(self.values("[--where dur>50us]\nbusy <= 1s", "--where", "name=Source", self.new), [800])

    def test_any_other_section_is_a_range(self):
        path = self.write("t.json", [event(name, 1, 7) for name in ("--maps x", "-test")])
        self.assertEqual(self.values("[--maps x]\nwall <= 1s\n[-test]\nwall <= 1s", path), [7, 7])

    def test_a_mistake_is_reported_at_its_line(self):
        for section in ("[--where 'name=a]", "[--where]", "[-t a b]", "[-t a --maps .]", "[-t a --by event]",
                        "[--where what]", "[-t a # ]", "[-r a -r b]", "[--focus (]"):
            with self.subTest(section):
                self.assertIn("budget.txt:2:", self.refusal(f"\n{section}\nbusy <= 0", self.new))

    def test_a_limit_of_zero_forbids(self):
        ban = "[--where arg:detail=*/regex]\nbusy <= 0\ncount(Source) <= 0\np100(.) <= 0"
        self.assertEqual(self.values(ban, self.new, status=1), [800, 2, 700])
        self.assertEqual(self.values(ban, self.base), [0, 0, 0])

    def test_the_base_may_lack_it(self):
        budget = "[--where arg:detail=*/regex]\nbusy <= base +10%"
        row, = self.check(budget, self.new, "--base", self.base, status=1)["rows"]
        self.assertEqual((row["value"], row["base"], row["selectors"]), (800, 0, "--where arg:detail=*/regex"))
        self.assertRegex(row["evidence"], r"^hotspan diff .* --where 'arg:detail=\*/regex'")

    def test_nothing_passes_on_nothing(self):
        spans = self.write("spans.json", work() + span("load", 5, 100))
        sampled = self.write("a.cpuprofile", profile(["a"]))
        for budget, *words in (("[--where name=Typo]\nbusy <= 1s", self.new),
                               ("[--where name=Typo]\nwall <= 1s", self.new),
                               ("[--where name=Typo]\nbusy <= base", self.new, "--base", self.base),
                               ("[--where name=Source -r 5ms..6ms]\nbusy <= 1s", self.new),
                               ("[--where name=Source -t 'the linter']\nbusy <= 1s", self.new),
                               ("[-t typo]\nbusy <= 0", self.new), ("[-t 1:1 -t typo]\nbusy <= 1s", self.new),
                               ("[-p 5]\nbusy <= 0", self.new), ("[--cat cc --cat typo]\nbusy <= 1s", self.new),
                               ("[--focus typo]\nbusy <= 1s", self.new),
                               ("[--where name=Source]\ncount(typo) <= 0", self.new),
                               ("[--where name=load]\nbusy <= 0", spans), ("[--where name=a]\nbusy <= 0", sampled)):
            with self.subTest(budget):
                self.assertIn("budget.txt:2:", self.refusal(budget, *words))

    def test_every_run_needs_the_thread(self):
        self.write("runs/1.json", work(lint=5))
        self.write("runs/2.json", [event("Compile", 1, 5)])
        budget = self.write("budget.txt", "[-t 'the linter']\nbusy <= 1s")
        self.assertIn("2.json has no thread", hotspan("check", budget, self.folder / "runs", status=2).stderr)

    def test_a_summary_keeps_the_answers_of_its_budget_and_no_others(self):
        budget = ("[--where name=Source]\nbusy <= 1us\np50(.) <= 1s\n"
                  "[-t 1:1 -r Source]\nself(Source) <= 1s\n[]\np100(Lint) <= 1s")
        saved = self.folder / "saved.json"
        hotspan("save", "--budget", self.write("budget.txt", budget), "-o", saved, self.new)
        self.assertEqual(self.values(budget, saved, status=1), [825, 20, 825, 300])
        self.assertEqual(rows("stat", saved), rows("stat", self.new))
        for other in "[--where name=Lint]\nbusy <= 0", "p50(Source) <= 1s":
            self.assertIn("--budget", self.refusal(other, saved))


class Percentiles(Case):
    def test_they_are_of_all_slices_of_a_run_by_nearest_rank(self):
        rng = random.Random(5)
        files = [[rng.randrange(1, limit) for _ in range(count)]
                 for count, limit in ((9000, 20000), (7, 90000), (300, 4))]
        for number, lengths in enumerate(files):
            steps = [event(f"step{i % 3}", 1 + 100000 * i, dur) for i, dur in enumerate(lengths)]
            self.write(f"run/{number}.json", steps + [event("other", 1, 10**9, tid=2)])
        ranks = 1, 3, 50, 99, 100
        flags = [word for rank in ranks for word in ("-m", f"p{rank}(^step)")]

        def expected(lengths):
            return [sorted(lengths)[math.ceil(rank * len(lengths) / 100) - 1] for rank in ranks]

        hotspan("save", *flags, "-o", self.folder / "saved.json", self.folder / "run")
        for path in self.folder / "run", self.folder / "saved.json":
            for runs, groups in ([], files), (["--runs", "all"], [sum(files, [])]):
                found = rows("stat", *flags, *runs, "--mem", "16M", path)
                self.assertEqual([[row[f"p{rank}(^step)_us"] for rank in ranks] for row in found],
                                 list(map(expected, groups)))

    def test_spans_count_only_where_no_slice_of_the_run_matches(self):
        spans = self.write("run/a.json", span("load", 1, 900) + span("load", 1, 100, 2))
        self.assertEqual(self.values("p50(load) <= 1s\nP100(load) <= 1s", spans), [100, 900])
        self.write("run/b.json", [event("load", 1, 5)])
        self.assertEqual(self.values("p100(load) <= 1s", self.folder / "run"), [5])

    def test_a_broken_rule_names_the_longest_and_its_file(self):
        for name, dur in ("a", 5), ("b", 80), ("c", 70):
            self.write(f"run/{name}.json", [event(f"step-{name}", 1, dur), event("step", 100, 1)])
        found = self.check("p75(^step) <= 6us", self.folder / "run", status=1)
        suspect, = by_name(found["sections"])["suspects"]["rows"]
        self.assertEqual((suspect["name"], suspect["url"], suspect["value_us"]),
                         ("step-b", str(self.folder / "run/b.json"), 80))

    def test_they_compare_and_have_a_trend(self):
        paths = [self.write(f"{dur}.json", [event("step", 1, dur), event("step", 100, 1)]) for dur in (10, 30)]
        self.assertEqual([row["value"] for row in rows("trend", "-m", "p100(step)", *paths)], [10, 30])
        metrics = by_name(by_name(result("diff", "-m", "p100(step)", *paths)["sections"])["metrics"]["rows"], "metric")
        self.assertEqual(metrics["p100(step)_us"]["delta"], 20)
        self.assertEqual(self.values("p100(step) <= base +50%", paths[1], "--base", paths[0], status=1), [30])

    def test_nothing_passes_on_nothing(self):
        for number in range(5):
            self.write(f"runs/{number}.json", [event("step" if number < 2 else "other", 1, 500)])
        budget = self.write("budget.txt", "p50(step) <= 1us")
        self.assertIn("unlike the others", hotspan("check", budget, self.folder / "runs", status=2).stderr)
        has, lacks = self.folder / "runs/0.json", self.folder / "runs/4.json"
        self.assertTrue(self.check("p50(step) <= base", lacks, "--base", has, status=1)["rows"][0]["vanished"])
        for rule in ("p50(typo) <= 1s", "p50(typo) <= 0", "p0(step) <= 1s", "p101(step) <= 1s", "p9.5(step) <= 1s",
                     "p50(step) <= 9"):
            self.assertIn("budget.txt:1:", self.refusal(rule, has))


class Stat(TestCase):
    def test_text_shows_only_the_metrics_that_are_named(self):
        paths = [self.write(f"{number}.json", work(lint=number)) for number in range(1, 7)]
        for shown in paths[:1], paths:
            text = hotspan("stat", "-m", "idle", "-m", "self(Lint)", *shown).stdout
            self.assertEqual([word in text for word in ("idle", "self(Lint)", "busy", "wall")],
                             [True, True, False, False])
        self.assertEqual(rows("stat", "-m", "idle", paths[0]), rows("stat", paths[0]))
        self.assertIn("nearest: busy", hotspan("stat", "-m", "bussy", paths[0], status=2).stderr)

    def test_sql_has_its_rows_from_traces_and_summaries(self):
        for number in 1, 2:
            self.write(f"runs/{number}.json", work(("h", 40 * number)))
        runs, saved = self.folder / "runs", self.folder / "saved.json"
        hotspan("save", "-r", "Source", "-o", saved, runs)
        for path in runs, saved:
            for flags in [], ["-r", "Source"]:
                self.assertEqual(rows("sql", "SELECT * FROM stat", *flags, path), rows("stat", *flags, runs))
        joined = "SELECT busy_us, count(*) n FROM stat JOIN slices USING (path) GROUP BY path"
        self.assertEqual(rows("sql", joined, runs), [{"busy_us": 9000, "n": 2}] * 2)
        hotspan("sql", joined, saved, status=2)


class Tracks(Case):
    def setUp(self):
        super().setUp()
        self.trace = self.write("t.json", page(task(0, 200), stamp("bake", 10, 30, 41), stamp("mix", 12, 5, 18),
                                               stamp("sell", 50, 7, 60, on="Till")))

    def test_a_section_measures_its_tracks(self):
        budget = ("busy <= 1s\n[--track Oven]\nbusy <= 20ms\nself(mix) <= 1s\np100(.) <= 1s\n"
                  "[--track Oven --track Till]\nbusy <= 1s\n[--track '*' --where name=sell]\nbusy <= 1s\n"
                  "[--track '*' -t Till]\nbusy <= 1s\n[--track '*' --focus mix]\nbusy <= 1s\n"
                  "[--track Oven -r 0..20ms]\nbusy <= 1s")
        wanted = [200000, 30000, 5000, 30000, 37000, 7000, 7000, 5000, 10000]
        self.assertEqual(self.values(budget, self.trace, status=1), wanted)
        saved = self.folder / "saved.json"
        hotspan("save", "--budget", self.write("b.txt", budget), "-o", saved, self.trace)
        self.assertEqual(self.values(budget, saved, status=1), wanted)
        self.assertIn("--budget", self.refusal("[--track Till]\nbusy <= 1s", saved))

    def test_a_track_that_matches_nothing_is_an_error(self):
        for section in "--track Ovem", "--track Oven --track Tll", "--track Oven -t Till", "--track Oven --focus sell":
            for rule in "busy <= 0", "busy <= 1s", "p50(.) <= 1s":
                self.assertRegex(self.refusal(f"[{section}]\n{rule}", self.trace), "no track|matches nothing")
        bare = self.write("bare.json", page(task(0, 200)))
        self.assertIn("bare.json has no track",
                      self.refusal("[--track Oven]\nbusy <= 1s", self.trace, bare, "--runs=file"))
        self.refusal("[--where name=bake]\nbusy <= 0", self.trace, "--track", "Ovem")
        self.refusal("[--track Oven]\nlong_tasks <= 0", self.trace)


class Servers(Case):
    BUDGET = "longest_task <= 50ms\np50(^/users/) <= 1s\np100(^/) <= 5ms\n[/users/$]\nmedian_occurrence <= 1s"

    def server(self, name, turns=(0, 20, 100)):
        requests = [*request(1, 1, 3, "/users/1"), *request(2, 5, 4, "/users/2?x"), *request(3, 10, 8, "/users/3"),
                    *request(4, 20, 70, "/login")]
        return self.write(name, recorded(IDLE * 20 + ["hash"] * 70 + IDLE * 200, turns, requests))

    def test_stalls_and_routes(self):
        saved, path = self.folder / "saved.json", self.server("a.cpuprofile")
        hotspan("save", "--budget", self.write("b.txt", self.BUDGET), "-o", saved, path)
        for source in path, saved:
            self.assertEqual(self.values(self.BUDGET, source, status=1), [70000, 4000, 70000, 4000])
        self.assertIn("--by route", self.check(self.BUDGET, path, status=1)["rows"][2]["evidence"])

    def test_nothing_passes_on_what_was_not_recorded(self):
        path = self.server("a.cpuprofile")
        bare = self.write("bare.cpuprofile", profile(IDLE * 20 + ["hash"] * 70 + IDLE * 200))
        for budget in ("longest_task <= 1s", "long_tasks <= 0", "blocking <= 1s", "[/login]\nbusy <= 1s",
                       "p95(^/) <= 1s"):
            self.refusal(budget, bare)
            hotspan("check", "--runs=file", self.write("b.txt", budget), path, bare, status=3 if "[" in budget else 2)
        self.refusal("p95(^/logn$) <= 1s", path)

    def test_other_requests_do_not_dilute_a_route(self):
        health = [half for i in range(50) for half in request(10 + i, 11 + i, 0.5, "/health")]
        events = [*request(1, 10, 80, "/users/1"), *request(2, 5, 200, "/slow"), *health, *span("query", 20000, 7000)]
        path = self.write("a.cpuprofile", recorded(IDLE * 300, [0], events))
        budget = "[/users/$]\np50(request) <= 1ms\np100(request) <= 1s\np50(^/) <= 1s\np50(query) <= 1s"
        found = self.check(budget, path, status=1)
        self.assertEqual([row["value"] for row in found["rows"]], [80000, 80000, 80000, 7000])
        self.assertEqual([row["name"] for row in by_name(found["sections"])["suspects"]["rows"]], ["/users/$"])
        self.assertEqual(self.values("[-r 9ms..90ms]\np50(request) <= 1s", path), [500])
        self.assertIn("p95(^/login$)", self.refusal("[/users/$]\np95 <= 1s", path))

    def test_the_suspects_of_the_longest_task_ran_in_it(self):
        stacks = IDLE + ["once"] * 90 + (IDLE * 5 + ["often"] * 60) * 3 + IDLE * 400
        path = self.write("a.cpuprofile", recorded(stacks, [0]))
        for rule, names in ("longest_task <= 50ms", ["once"]), ("long_tasks <= 0", ["often", "once"]):
            found = by_name(self.check(rule, path, status=1)["sections"])["suspects"]["rows"]
            self.assertEqual([row["name"] for row in found], names)

    def test_a_task_that_was_off_the_cpu(self):
        path = self.write("t.json", page(task(0, 200, tdur=20000)))
        self.assertIn("90% off the CPU", self.check("longest_task <= 50ms", path, status=1)["rows"][0]["caution"])


class DeepStacks(Case):
    def test_a_total_that_truncated_stacks_could_break(self):
        deep = ">".join(["down"] * 255)
        path, saved = self.write("a.cpuprofile", profile(["outer"] * 20 + [deep] * 400)), self.folder / "saved.json"
        hotspan("save", "-m", "total(outer)", "-o", saved, path)
        for source in path, saved:
            [warning] = self.check("total(outer) <= 100ms", source, status=3)["warnings"]
            self.assertEqual(warning["code"], "truncated_stacks")
        for budget in ("total(outer) <= 420ms", "total(down) <= 400ms", "self(outer) <= 20ms", "total(outer) >= 20ms",
                       "[--ignore down]\ntotal(outer) <= 20ms"):
            self.check(budget, path)


class RunIds(Case):
    def process(self, folder, pid, start, length, run="a"):
        self.write(f"{folder}/CPU.20270102.120000.{pid}.0.001.cpuprofile",
                   {**profile(["f"] * length, start=start * 1000), "metadata": {"runId": run}})

    def runs(self, *words):
        return [(row["wall_us"], row["busy_us"]) for row in rows("stat", "--runs", "auto", *words)]

    def test_processes_of_one_run_join_and_their_times_unite(self):
        for pid, start, length in (1, 0, 100), (2, 90, 100), (3, 95, 10), (4, 300, 50):
            self.process("one", pid, start, length)
        self.process("one", 5, 10, 7, run="b")
        folder, saved = self.folder / "one", self.folder / "saved.json"
        hotspan("save", "-o", saved, folder)
        for source in folder, saved:
            self.assertEqual(self.runs(source), [(240000, 260000), (7000, 7000)])

    def test_repeats(self):
        for repeat in "12":
            self.process(f"runs/{repeat}", 1, 0, 40, repeat)
            self.process(f"runs/{repeat}", 2, 50, 40, repeat)
        self.assertEqual(self.runs(self.folder / "runs"), [(80000, 80000)] * 2)
        self.assertEqual(self.runs(self.folder / "runs", "-r", "0..10ms"), [(20000, 20000)] * 2)
