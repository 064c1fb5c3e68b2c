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
