"""check and trend on builds: the suspects from the producer's sections, and the rules about Ninja's log."""
from support import TestCase, by_name, event, hotspan, result, rows


def compilation(source, regex=0, template=10):
    """In microseconds. Its common.h takes 100, and includes <regex> if that takes any."""
    events = [event("ExecuteCompiler", 1, 300 + regex + template),
              event("Source", 2, 100 + regex, args={"detail": "/src/common.h"}),
              event("InstantiateClass", 150 + regex, template, args={"detail": "Box<int>"}),
              event("OptModule", 200 + regex + template, 50, args={"detail": source})]
    return events + [event("Source", 3, regex, args={"detail": "/usr/regex"})] * (regex > 0)


def log(generator, incremental=False):
    """Five steps in turn: a generator of so many milliseconds, and then four of 10 ms."""
    def line(start, end, name, began=1700000000):
        return f"{start}\t{end}\t{began * 10**9 + end * 10**6}\t{name}\t{name.encode().hex()}\n"

    steps = [line(generator + 10 * i, generator + 10 * i + 10, f"{i}.o") for i in range(4)]
    later = line(0, 10, "0.o", began=1700000500) if incremental else ""
    return "# ninja log v5\n" + line(0, generator, "made.h") + "".join(steps) + later


class Builds(TestCase):
    def build(self, name, ninja_log=log(100), regex=0, template=10):
        self.write(f"{name}/a.json", compilation("/src/a.cpp", regex // 2))
        self.write(f"{name}/b.json", compilation("/src/b.cpp", regex, template))
        if ninja_log:
            self.write(f"{name}/.ninja_log", ninja_log)
        return self.folder / name

    def saved(self, folder):
        hotspan("save", "-o", folder.with_suffix(".json"), folder)
        return folder.with_suffix(".json")

    def check(self, budget, *words, status):
        return hotspan("check", self.write("budget.txt", budget), *words, status=status)

    def suspects(self, budget, *words):
        found = result("check", self.write("budget.txt", budget), *words, status=1)
        return [(row["section"], row["name"], row["value_us"], row["base_us"])
                for row in by_name(found["sections"])["suspects"]["rows"]]

    def test_suspects_start_with_the_largest_increase_of_each_section(self):
        base, new = self.build("base"), self.build("new", log(300), regex=900, template=40)
        step, source = ("Steps", "made.h", 300000, 100000), ("Sources", "/src/b.cpp", 1240, 310)
        self.assertEqual(self.suspects("busy <= base", new, "--base", base)[:5],
                         [step, source, ("Includes", "/src/common.h / /usr/regex", 1350, 0),
                          ("Templates", "Box<int>", 50, 20), (None, "Source", 1550, 200)])
        for sides in (new, self.saved(base)), (self.saved(new), base):
            self.assertEqual(self.suspects("busy <= base", sides[0], "--base", sides[1])[:3],
                             [step, source, (None, "Source", 1550, 200)])

    def test_a_ban_names_who_includes_the_header(self):
        found = self.suspects("[--where arg:detail=*/regex]\nbusy <= 0", self.build("new", regex=900))
        self.assertEqual([name for _, name, _, _ in found[:2]], ["/src/b.cpp", "/src/common.h / /usr/regex"])

    def test_a_summary_answers_top_from_its_sections(self):
        build = self.build("base")
        for key in "source", "step":
            self.assertEqual(rows("top", "--by", key, self.saved(build)), rows("top", "--by", key, build))
        hotspan("top", "--by", "arg:detail", self.saved(build), status=2)

    def test_a_trend_has_the_same_causes(self):
        for night in range(10):
            self.build(f"nights/{night}", log(100) if night else None, regex=900 * (night >= 5))
        found = result("trend", "-m", "busy", "-m", "wall", self.folder / "nights")
        self.assertEqual([row["section"] for row in by_name(found["sections"])["causes"]["rows"]][:2],
                         ["Sources", "Includes"])
        self.assertEqual([row["value"] for row in found["rows"] if row["metric"] == "wall"][:2], [None, 140000])

    def test_wall_needs_a_log_on_both_sides_or_on_neither(self):
        logged, bare = self.build("logged"), self.build("bare", None)
        for new, base in (logged, bare), (bare, logged), (bare, self.saved(logged)):
            self.assertIn("log", self.check("wall <= base", new, "--base", base, status=2).stderr)
            self.check("busy <= base", new, "--base", base, status=0)

    def test_an_incremental_build_is_no_faster_than_a_full_one(self):
        full, incremental = self.build("full"), self.build("incremental", log(100, incremental=True))
        for base in full, self.saved(full):
            self.assertIn("INCOMPLETE", self.check("wall <= base", incremental, "--base", base, status=3).stdout)

    def test_steps_do_not_stand_in_for_traces(self):
        build = self.build("new")
        self.assertEqual(rows("stat", "--runs", "auto", "-m", "p100(.)", build)[0]["p100(.)_us"], 310)
        self.check("busy <= 1s", "--where", "dur>50ms", build, status=2)
        self.check("[--where dur>50ms]\nbusy <= 1s", build, status=2)
        self.check("[--where arg:detail=*/regex]\nbusy <= 0", build / ".ninja_log", status=2)
        self.check("busy <= base", build, "--base", build / ".ninja_log", status=2)

    def values(self, budget, *words, status):
        found = result("check", self.write("budget.txt", budget), *words, status=status)
        return [row["value"] for row in found["rows"]]

    def test_one_source(self):
        build, budget = self.build("new", regex=900), "[--where 'source=*/b.cpp']\nbusy <= 1ms"
        self.assertEqual(self.values(budget, build, status=1), [1210])
        self.assertEqual({row["path"] for row in rows("list", "events", "--where", "source~b", build)},
                         {str(build / "b.json")})
        self.check("[--where source=*/c.cpp]\nbusy <= 1s", build, status=2)
        for other in build / ".ninja_log", self.write("t.json", [event("a", 1, 5)]):
            self.check("[--where source=*/b.cpp]\nbusy <= 0", other, status=2)

    def test_a_step_and_a_header_in_one_budget(self):
        build, saved = self.build("new", regex=900), self.folder / "saved.json"
        budget = self.write("b.txt", "total(^made) <= 1ms\ncount(\\.o$) <= 9\np50(\\.o$) <= 1s\n"
                                     "[--where name=made.h]\nbusy <= 0\n[--where arg:detail=*/regex]\nbusy <= 0")
        hotspan("save", "--budget", budget, "-o", saved, build)
        for source in build, saved:
            self.assertEqual(self.values(budget.read_text(), source, status=1), [100000, 4, 10000, 100000, 1350])
        self.assertEqual(self.suspects("total(^0) <= 1ms", build), [("Steps", "0.o", 10000, None)])
        self.write("base/c.json", compilation("/src/c.cpp") + [event("made", 5, 1)])
        self.assertIn("only steps", self.check("total(^made) <= base", build, "--base", self.build("base"),
                                               status=2).stderr)

    def test_a_build_that_stopped(self):
        stopped = "".join(log(100).splitlines(keepends=True)[:-1])
        base, new = self.build("base"), self.build("new", stopped)
        for sides in (new, "--base", base), (new / ".ninja_log", "--base", base / ".ninja_log"):
            self.assertIn("4 against 5", self.check("wall <= base", *sides, status=3).stderr)
            self.check("wall <= base", *sides, "--allow-fewer", status=0)
        (new / "b.json").unlink()
        self.check("wall <= base", new, "--base", base, status=0)

    def test_a_part_of_a_build_is_said_to_be_one(self):
        self.build("points/1")
        part = self.build("points/2", log(100, incremental=True))
        self.assertIn("the build ran 1 of 5 steps", self.check("wall <= 1s", part, status=0).stdout)
        self.assertIn("1 of 5 steps", self.check("wall <= 1s", part, "-f", "md", status=0).stdout)
        self.check("wall <= 1s", part, "--strict", status=2)
        self.assertIn("1 of 5 steps", hotspan("trend", "-m", "wall", self.folder / "points").stderr)

    def test_evidence_names_the_folder(self):
        build = self.build("new")
        found = result("check", self.write("budget.txt", "[--where name=Source]\nwall <= 1ms"), build, status=1)
        self.assertIn(f" {build} ", found["rows"][0]["evidence"])
        self.assertIn("do not change wall", found["rows"][0]["caution"])
