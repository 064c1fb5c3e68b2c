"""What `check` will not pass: an odd run, a selector that matches nothing, a crash, a hang and the wrong maps."""
import json

import recordings as make
from page import URL, at, mark, page, picked, task
from support import TestCase, by_name, event, hotspan, profile, result, rows


class GateTest(TestCase):
    def side(self, name, recordings):
        for number, content in enumerate(recordings):
            self.write(f"{name}/{number}.json", content)
        return self.folder / name

    def check(self, budget, *words, status):
        return result("check", self.write("budget.txt", budget), *words, status=status)


class Noise(GateTest):
    def test_one_odd_run_excuses_nothing_but_two_may(self):
        for base, new, verdict in (([100, 101, 102, 103, 900], [300] * 5, "fail"),
                                   ([100] * 5, [50, 200, 201, 202, 203], "fail"),
                                   ([100, 101, 102, 900, 900], [300] * 5, "unsure"),
                                   ([100, 100, 100, 290, 900], [300] * 5, "unsure")):
            sides = self.side("new", map(make.plain, new)), self.side("base", map(make.plain, base))
            for budget, (later, earlier) in ("busy <= base +25%", sides), ("busy >= base -25%", sides[::-1]):
                found = self.check(budget, later, "--base", earlier, status=int(verdict == "fail"))
                self.assertEqual(picked(found["rows"], "verdict"), [(verdict,)], (base, new, budget))


class Floors(GateTest):
    def setUp(self):
        super().setUp()
        self.sides = (self.side("new", [profile(["start"] * 40 + ["parse"] * 10)] * 4), "--base",
                      self.side("base", [profile(["start"] * 40 + ["parse"] * 20 + ["render"] * 40)] * 4))

    def test_limits(self):
        budget = ["busy >= 50ms", "BUSY>=51ms", "busy >= base -50%", "warn busy >= base-20% - 5ms  # note",
                  "self(^parse$) >= 11ms # not self(x) <= 1", "self(^(a)>=|start) <= 1s", "deepest_stack >= base"]
        self.assertEqual(picked(self.check("\n".join(budget), *self.sides, status=1)["rows"], "limit", "verdict"),
                         [(50000, "pass"), (51000, "fail"), (50000, "pass"), (75000, "warn"), (11000, "fail"),
                          (1000000, "pass"), (1, "pass")])
        refused = hotspan("check", self.write("b", "busy >= base +5%"), *self.sides, status=2)
        self.assertIn("such as -10%", refused.stderr)

    def test_a_fall_names_what_is_gone_and_a_broken_floor_what_shrank(self):
        for budget, status, names in ("busy <= base", 0, ["render"]), ("busy >= base", 1, ["render", "parse"]):
            suspects = by_name(self.check(budget, *self.sides, status=status)["sections"])["suspects"]["rows"]
            self.assertEqual([row["name"] for row in suspects], names)
        self.assertRegex(hotspan("check", self.folder / "budget.txt", *self.sides, status=1).stdout,
                         r"render app.js:1 +gone, was 40.0 ms")

    def test_a_report_in_a_file_leaves_the_verdict_in_the_log(self):
        done = hotspan("check", self.write("b", "busy >= 1s"), self.sides[0], "-o", self.folder / "r.xml", status=1)
        self.assertRegex(done.stdout, r"^FAIL: 1 of 1")
        self.assertIn("<failure", (self.folder / "r.xml").read_text())


class NothingMeasured(GateTest):
    def test_a_flag_must_match_in_some_new_run(self):
        runs = self.side("r", [[event("a", 0, 9, cat="x", args={"k": 1})], [event("b", 0, 9, cat="y")]])
        hotspan("index", runs)
        for flags, status in ((["--where", "name=a"], 0), (["--where", "arg:k=1"], 0), (["--cat", "y,z"], 0),
                              (["--cat=-z"], 0), (["--where", "name=c"], 2), (["--where", "arg:k=2"], 2),
                              (["--where", "name=a", "--where", "dur>1s"], 2), (["--cat", "x", "--cat", "z"], 2)):
            hotspan("save", "-o", self.folder / "saved.json", runs, *flags)
            for words in [runs, *flags], [self.folder / "saved.json"]:
                done = hotspan("check", self.write("b", "busy <= 1s"), *words, status=status)
                self.assertEqual("matches nothing in any new run" in done.stderr, status == 2)


class StoppedEarly(GateTest):
    def codes(self, *words, status):
        return {warning["code"] for warning in self.check(*words, status=status)["warnings"]}

    def test_a_compiler_that_was_killed(self):
        whole = [event("TracingStartedInBrowser", 1, ph="M"), *make.tsc(500, "a")]
        killed = self.write("killed.json", json.dumps([*whole[:-1], event("check", 300_000, 10)])[:-1])
        self.assertEqual(rows("stat", killed)[0]["busy_us"], 300_000)
        self.assertIn("stopped_early", self.codes("busy <= 400ms", killed, status=3))
        self.assertNotIn("stopped_early",
                         self.codes("busy <= base", killed, "--base", killed, "--runs", "all", status=0))

    def test_a_range_that_never_ends(self):
        def opened_again_at(ms):
            return self.write(f"{ms}.json", page(mark("will", 10), mark("did", 110), mark("will", ms), task(999, 1)))

        budget = "[will..did]\nlongest_occurrence <= 200ms"
        self.assertEqual(self.codes(budget, opened_again_at(500), status=3), {"open_range", "stopped_early"})
        self.assertEqual(self.codes(budget, opened_again_at(950), status=0), set())
        self.assertEqual(self.codes(budget.replace("did", "did@1"), opened_again_at(500), status=0), set())

    def test_what_had_only_just_begun_is_not_blamed(self):
        hung = page(at("RunTask", 10, ph="B"), at("FunctionCall", 11, ph="B"), at("V8.StackGuard", 900, ph="B"))
        self.assertIn("stopped inside FunctionCall", hotspan(self.write("t.json", hung)).stdout)

    def test_a_hang_has_no_cpu_time(self):
        hung = page(task(0, 5, tdur=5000), at("RunTask", 10, ph="B"), at("Layout", 11, ph="B"), task(990, 10, tid=2))
        self.assertIsNone(rows("stat", self.write("t.json", hung))[0]["cpu_us"])


class Series(GateTest):
    def test_a_median_over_scenarios_hides_none_of_them(self):
        for side, cart in ("base", 60), ("same", 60), ("slow", 250):
            for scenario, ms in ("home", 60), ("cart", cart), ("search", 60):
                for run in range(4):
                    self.write(f"{side}/{scenario}/{run}/{make.node_name(run)}", make.node(ms))
        for side, status in ("same", 0), ("slow", 3):
            self.check("busy <= base +20%", self.folder / side, "--base", self.folder / "base", status=status)


class Maps(GateTest):
    def test_each_build_has_maps_of_its_own(self):
        sides = [self.side(name, [profile(["a"] * ms, url=URL)] * 4) for name, ms in (("base", 10), ("new", 30))]
        for side in "base", "new":
            self.write(f"{side}-maps/app.js.map", {"version": 3, "sources": [f"{side}.ts"], "names": ["parse"],
                                                   "mappings": "AAAAA"})
        maps, base_maps = ["--maps", self.folder / "new-maps"], ["--base-maps", self.folder / "base-maps"]
        self.assertIn("--base-maps", hotspan("diff", *sides, *maps, status=2).stderr)
        hotspan("diff", sides[0], sides[0], *maps)
        found = self.check("self(base.ts) >= base\nself(new.ts) <= base", sides[1], "--base", sides[0], *maps,
                           *base_maps, status=1)
        self.assertEqual(picked(found["rows"], "value", "base"), [(0, 10000), (30000, 0)])
        hotspan("save", "-o", self.folder / "saved.json", sides[0], "--maps", base_maps[1])
        self.assertEqual(*(rows("diff", base, sides[1], *maps, *base_maps)
                           for base in (self.folder / "saved.json", sides[0])))


class Hangs(TestCase):
    def longest_task(self, *events):
        names = [event("thread_name", 0, ph="M", args={"name": "CrRendererMain"})]
        elsewhere = [task(990, 10, tid=2), task(5000, 1, pid=9)]
        found = result("stat", self.write("t.json", [*names, task(0, 5), *elsewhere, *events]))
        return found["rows"][0]["longest_task_us"] / 1000, "unfinished" in [w["code"] for w in found["warnings"]]

    def test_an_open_task_with_open_work_lasts_until_its_process_was_last_heard_of(self):
        for work in "FunctionCall", "Layout":
            self.assertEqual(self.longest_task(at("RunTask", 10, ph="B"), at(work, 12, ph="B")), (990, True))

    def test_a_task_under_two_names_and_an_earlier_lost_end(self):
        self.assertEqual(self.longest_task(at("RunTask", 7, ph="B"), at("RunTask", 10, ph="B"),
                                           at("ThreadControllerImpl::RunTask", 11, ph="B"),
                                           at("FunctionCall", 12, ph="B")), (990, True))

    def test_any_other_lost_end_gives_no_length(self):
        opened = [at("RunTask", 10, ph="B"), at("FunctionCall", 12, ph="B")]
        for events in (opened[:1], [opened[0], at("Paint", 12, ph="B")], [*opened, task(20, 1)],
                       [*opened, at("RunTask", 20, ph="B"), at("RunTask", 21, ph="E")],
                       [at("RunTask", 950, ph="B"), at("FunctionCall", 951, ph="B")]):
            self.assertEqual(self.longest_task(*events), (5, False))
