"""Ninja's log: which lines are the last build, what its steps weigh, and how it stands beside traces."""
import gzip
import json
import random
import subprocess
import unittest
from collections import Counter
from fractions import Fraction

from ninja_logs import bakery, build, log
from support import COMMAND, TestCase, by_name, hotspan, linux_only, result, rows
from test_compilers import mill, oven, section
from test_memory import NATIVE, TIME

MS = 1000
FULL = log(build(bakery()))


def steps(path, *flags, **options):
    return sorted((row["start_us"] // MS, (row["start_us"] + row["dur_us"]) // MS, row["name"])
                  for row in rows("list", "steps", path, "-n", 0, *flags, **options))


def named(planned):
    """As `steps` gives them."""
    zero = min(step[0] for step in planned)
    return sorted((start - zero, end - zero, min(outputs, key=len)) for start, end, *outputs in planned)


def schedule(rng, outputs):
    free = [0] * rng.randint(1, 5)
    for output in outputs:
        job = free.index(min(free))
        start = free[job] + rng.randint(0, 3)
        free[job] = start + rng.randint(1, 40)
        yield (start, free[job], output, *([f"/out/{output}"] if output.endswith("0") else []))


class LastBuild(TestCase):
    def test_any_history_in_any_version_and_order(self):
        rng = random.Random(1)
        for version, per_ms, is_rewritten in [(v, unit, mix) for v in (5, 6, 7) for unit in (10**6, 10**4)
                                              for mix in (False, True)] * 2:
            outputs = [f"o{i}" for i in range(30)]
            plans = [list(schedule(rng, rng.sample(outputs, count))) for count in (30, 1, rng.randint(1, 12))]
            lines = [line for i, plan in enumerate(plans) for line in build(plan, 5000 * i, version, per_ms)]
            if is_rewritten:
                lines = list({line.split("\t")[3]: line for line in lines}.values())
                rng.shuffle(lines)
            path = self.write("log", log(lines, version=version))
            with self.subTest(version=version, per_ms=per_ms, is_rewritten=is_rewritten):
                self.assertEqual(steps(path), named(plans[-1]))
                self.assertEqual(result("stat", path)["inputs"][0]["logged_steps"], 30)

    def test_with_whole_seconds_it_is_the_tail(self):
        later = [(0, 900, "oven.o"), (900, 950, "app")]
        for per_ms in 0, 10**6:
            lines = build(bakery(), 0, 5, 0) + build(later, 2800, 5, 0)
            lines = [line.replace("\t" + line.split("\t")[2], "\t" + line.split("\t")[2] + "0" * 9) if per_ms else line
                     for line in lines]
            self.assertEqual(steps(self.write("log", log(lines, version=5))), named(later))

    def test_a_step_that_left_its_output_alone_counts_if_the_rest_followed_it(self):
        untouched = build([(0, 800, "menu.h")], -90000, 5)
        for start, expected in (800, ["menu.h", "app"]), (799, ["app"]):
            text = log(build(bakery(), 0, 5), untouched, build([(start, 900, "app")], 60000, 5), version=5)
            self.assertEqual([name for _, _, name in steps(self.write("log", text))], expected)

    def test_steps_with_the_same_times_are_told_apart_by_their_commands(self):
        path = self.write("log", log(build([(0, 9, "b.o"), (0, 9, "a.o"), (9, 12, "app.pdb", "app", "lib")])))
        self.assertEqual(steps(path), [(0, 9, "a.o"), (0, 9, "b.o"), (9, 12, "app")])


class Reading(TestCase):
    def test_however_it_was_saved(self):
        forms = ["\ufeff" + FULL, FULL.replace("\n", "\r\n"), FULL.rstrip(), FULL + "\n", FULL.encode("utf-16"),
                 gzip.compress(FULL.encode())]
        for form in forms:
            path = self.write("log", form)
            self.assertEqual((steps(path), result("stat", path)["warnings"]), (named(bakery()), []))
        self.assertEqual(steps("-", stdin=FULL.encode()), named(bakery()))
        self.assertIn("5 of 5 steps", hotspan("-", stdin=FULL.encode()).stdout)

    def test_malformed_lines_are_skipped(self):
        bad = ["17\t9", "9\t3\t1\tback.o\tab", "1\t2\tx\ta.o\tab", "1\t2\t3\t\tab", "1\t2\t3\ta.o\tno hash",
               "1\t2\t1\t2\t3\ta.o\tab", f"1\t{2**40}\t3\ta.o\tab", "1\t2\t3\t" + "x" * 2**20 + "\tab"]
        found = result("list", "steps", self.write("log", log(bad, build(bakery()))))
        self.assertEqual(len(found["rows"]), 5)
        self.assertEqual([(w["code"], w["count"], w["offset"]) for w in found["warnings"]],
                         [("malformed_line", len(bad), len(log()))])

    def test_what_cannot_be_read_is_refused(self):
        for text, cause in ((log(version=4), "version 4"), (log(), "without steps"), (log(["1 2 3 a b"]), "byte 15"),
                            ("# ninja log vx\n", "no version")):
            self.assertIn(cause, hotspan(self.write("log", text), status=2).stderr)

    def test_a_name_that_is_no_utf8(self):
        found = result("list", "steps", self.write("log", b"# ninja log v5\n0\t5\t0\tcaf\xe9.o\tab\n"))
        self.assertEqual((found["rows"][0]["name"], found["warnings"][0]["code"]), ("caf\ufffd.o", "bad_utf8"))

    def test_the_same_from_an_index_and_a_cut(self):
        path = self.write("log", FULL)
        questions = ["list", "steps"], ["top", "--by", "step"], ["list", "steps", "-r", "400ms..1s"], ["list", "events"]
        plain = [result(*question, path) for question in questions]
        hotspan("cut", path, "-r", "400ms..1s", "-o", self.folder / "cut.json")
        self.assertEqual(rows(*questions[1], "-r", "400ms..1s", self.folder / "cut.json"),
                         rows(*questions[1], "-r", "400ms..1s", path))
        hotspan("index", path)
        self.assertEqual([result(*question, path) for question in questions], plain)

    @linux_only
    @unittest.skipUnless(NATIVE, "measures memory")
    def test_a_million_lines_take_64_mib(self):
        path = self.write("log", log(build((i // 8 * 50, i // 8 * 50 + 43 + i % 8, f"obj/part{i % 977}/file{i}.cc.o")
                                           for i in range(10**6))))
        done = subprocess.run([TIME, "-f", "%M", *COMMAND, "list", "steps", "-n", "1", "-f", "json", path],
                              capture_output=True, text=True, check=True)
        self.assertEqual(json.loads(done.stdout)["inputs"][0]["events"], 10**6)
        self.assertLess(int(done.stderr.split()[-1]), 64 << 10)


class Steps(TestCase):
    def test_weights_and_threads_follow_from_each_millisecond(self):
        for seed in range(6):
            planned = named(list(schedule(random.Random(seed), [f"o{i}" for i in range(60)])))
            running = Counter(moment for start, end, _ in planned for moment in range(start, end))
            path = self.write("log", log(build(planned)))
            found = by_name(rows("list", "steps", path, "-n", 0, env={"HOTSPAN_TUNE": "table=64,sort=4,ways=2"}))
            for start, end, name in planned:
                weight = sum(Fraction(MS, running[moment]) for moment in range(start, end))
                self.assertAlmostEqual(found[name]["weighted_us"], float(weight), delta=0.001)
            self.assertEqual(len(rows("list", "threads", path)), max(running.values()))

    def test_a_step_of_no_length_takes_no_thread_of_its_own(self):
        path = self.write("log", log(build([(0, 5, "a"), (5, 5, "b"), (5, 9, "c")])))
        self.assertEqual((len(rows("list", "threads", path)), len(steps(path))), (1, 3))

    def test_selectors_choose_steps_and_a_range_clips_their_weights(self):
        path = self.write("log", FULL)
        for flags, expected in ((["--where", "name=t*"], {"till.o": 200}), (["-t", ".ninja_log:2"], {"mill.o": 250}),
                                (["-r", "400ms..1s"], {"mill.o": 50, "till.o": 150, "menu.h": 400})):
            for question in ["list", "steps"], ["top", "--by", "step"]:
                self.assertEqual({row["name"]: row["weighted_us"] / MS for row in rows(*question, path, *flags)},
                                 expected)

    def test_a_log_has_no_critical_path(self):
        for flags in [], ["-r", "0..1s"]:
            self.assertIn("no dependencies", hotspan("list", "path", self.write("log", FULL), *flags, status=2).stderr)


class Folders(TestCase):
    def tree(self, name, text=FULL, traces=True):
        if text:
            self.write(f"{name}/.ninja_log", text)
        if traces:
            self.write(f"{name}/src/oven.json", oven())
            self.write(f"{name}/lib/mill.json", mill())
        return self.folder / name

    def check(self, rule, new, base, status):
        done = hotspan("check", self.write("budget", rule), new, "--base", base, status=status)
        return done.stdout + done.stderr

    def test_beside_traces_it_gives_only_the_wall_time(self):
        both, plain = self.tree("both"), self.tree("plain", None)
        hotspan("save", both, "-o", self.folder / "saved.json")
        [without] = rows("stat", "--runs", "auto", plain)
        for given in [both], [self.folder / "saved.json"], [self.write("copy.txt", FULL), plain]:
            for runs in "auto", "all":
                [run] = rows("stat", "--runs", runs, *given)
                self.assertEqual({**run, "path": ""}, {**without, "path": "", "wall_us": 2700 * MS})
            self.assertEqual(rows("top", *given), rows("top", plain))
        for command in (["tree"], ["top", "-r", "Frontend"], ["sql", "select sum(dur_us) from slices"],
                        ["sql", "select sum(busy_us) from stat"]):
            self.assertEqual(rows(*command, both), rows(*command, plain), command)
        self.assertEqual(*(hotspan("export", "-f", "folded", side).stdout for side in (both, plain)))
        self.assertEqual(steps(both), named(bakery()))
        counts = "select count(*) as n from list_steps union all select count(*) from slices"
        self.assertEqual(rows("sql", counts, both),
                         [{"n": 5}, {"n": len(oven()["traceEvents"]) + len(mill()["traceEvents"])}])

    def test_selectors_that_it_lacks_are_no_loss(self):
        both, budget = self.tree("both"), self.write("budget", "wall <= 3s\n[Frontend]\nwall <= 1s\n")
        self.assertEqual([row["value"] for row in rows("check", budget, both)], [2700 * MS, 750 * MS])
        self.assertEqual(rows("stat", "--runs", "auto", "-t", "1:1", both)[0]["busy_us"], 1000 * MS)
        self.assertEqual(len(rows("stat", "--runs", "file", both)), 2)

    def test_each_repeat_has_its_own(self):
        for run in range(3):
            self.tree(f"runs/{run}", log(build(bakery(1000 * run))))
        self.assertEqual([(row["wall_us"] // MS, row["busy_us"] // MS)
                          for row in rows("stat", "--runs", "auto", self.folder / "runs")],
                         [(700, 1000), (1700, 1000), (2700, 1000)])

    def test_the_log_of_a_sub_build_is_passed_over(self):
        folder = self.tree("gcc", traces=False)
        self.tree("gcc/+deps/part", log(build([(0, 9000, "download")])), traces=False)
        self.assertEqual([(row["wall_us"], row["busy_us"]) for row in rows("stat", folder)], [(2700 * MS, 3200 * MS)])

    def test_a_damaged_log_is_a_loss_but_an_empty_one_is_not(self):
        budget = self.write("budget", "wall <= 2s\n")
        hotspan("check", budget, self.tree("damaged", "\0" * 600), status=3)
        hotspan("check", budget, self.tree("empty", log()))

    def test_the_report_leads_with_the_build(self):
        text = hotspan(self.tree("both")).stdout
        self.assertIn("Build    2.70 s; 5 of 5 steps ran; 3.20 s of work, 1.2 at once, and at most 2\n"
                      "Compile  1.00 s", text)
        self.assertEqual(section(text, "Steps")[1][:2],
                         ["0.600 s 2.00 s 2.00 s menu.h", "0.000 s 500 ms 250 ms mill.o"])
        self.assertLess(text.index("menu.h"), text.index("oven.h"))
        self.assertLessEqual(len(text.splitlines()), 44)

    def test_traces_that_the_last_build_did_not_write_are_named(self):
        def stale(*last_build):
            everything = [(0, 5, "src/oven.o"), (0, 6, "lib\\mill.obj"), (6, 9, "app")]
            folder = self.tree("build", log(build(everything), build([(0, 4, output) for output in last_build], 900)))
            self.write("build/CMakeFiles/3.25/CompilerIdCXX/id.json", mill())
            found = result("check", self.write("budget", "busy <= 1min"), folder)
            return [w["message"] for w in found["warnings"] if w["code"] == "stale_trace"]

        self.assertEqual(stale(), [])
        self.assertRegex(stale("app")[0], ": lib/mill.json, src/oven.json;")
        self.assertEqual(stale("elsewhere.o"), [])
        self.assertRegex(stale("src/oven.o")[0], ": lib/mill.json;")
        self.assertRegex(hotspan(self.folder / "build").stdout, r"Caution  traces that the last build.*mill")
        hotspan("save", self.folder / "build", "-o", self.folder / "saved.json")
        self.assertIn("lib/mill.json", hotspan("check", self.folder / "budget", self.folder / "saved.json").stderr)

    def test_an_incremental_build_is_compared_only_with_another(self):
        full = self.tree("full")
        two, three = (self.tree(f"ran{count}", log(build(bakery()), build(bakery()[:count], 9000))) for count in (2, 3))
        self.assertIn("2 of 5 steps", hotspan(two).stdout)
        self.assertIn("base 2.70 s (5 of 5 steps), new 500 ms (2 of 5 steps): -2.20 s",
                      hotspan("diff", full, two).stdout)
        hotspan("save", two, "-o", self.folder / "two.json")
        for new, base in (two, full), (full, self.folder / "two.json"):
            self.assertRegex(self.check("wall <= base +9s", new, base, 3), r"(?s)INCOMPLETE.*2 of 5 steps")
        self.check("wall <= base +9s", three, full, 0)
        self.check("wall <= base +9s", two, two, 0)

    def test_rules_that_would_compare_unlike_things_are_errors(self):
        both, traces, alone = self.tree("both"), self.tree("traces", None), self.tree("alone", traces=False)
        self.assertIn("only the base has Ninja's log", self.check("wall <= base +10%", traces, both, 2))
        self.assertIn("only the new side has Ninja's log", self.check("wall <= base +10%", both, traces, 2))
        self.assertIn("has only Ninja's log", self.check("busy <= base +10%", both, alone, 2))
        self.check("busy <= base +10%", traces, both, 0)
        self.check("wall <= base +10%", alone, both, 0)
