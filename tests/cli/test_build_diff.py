"""clang's keys, the sections that a diff of builds leads with, and how rows pair across checkouts."""
import json
import shlex

from ninja_logs import bakery, build, log
from support import TestCase, by_name, event, hotspan, result, rows
from test_compilers import compilation, section, work

MS = 1000
INCLUDES = "diff --where name=Source --by includer,arg:detail"


def unit(root, source, regex=0, template=10):
    """It includes common.h, which includes <regex> if that takes any time."""
    front = 100 + regex + template
    return compilation(front, 20, *([work("Source", 10, regex, "/usr/include/regex")] if regex else []),
                       work("Source", 0, 50 + regex, f"{root}/inc/common.h"),
                       work("InstantiateClass", 60 + regex, template, "Tray<int>"),
                       work("OptModule", front, 10, f"{root}/{source}"))


def totals(*args):
    return {row["name"]: row["total_us"] // MS for row in rows("top", *args)}


def changes(found):
    return {row["name"]: (row["base_total_us"] // MS, row["new_total_us"] // MS) for row in found}


class Keys(TestCase):
    def test_the_source_is_the_module_or_else_the_files_name(self):
        self.write("b/one.json", unit("/w", "oven.cpp"))
        self.write("b/mill.cc.json", compilation(7, 2))
        self.write("b/other.json", [work("probe", 0, 5)])
        self.assertEqual(totals("--by", "source", self.folder / "b"), {"/w/oven.cpp": 130, "mill.cc": 9})
        self.assertEqual(totals("--by", "event,source", "--where", "name=Backend", self.folder / "b"),
                         {"Backend / /w/oven.cpp": 20, "Backend / mill.cc": 2})

    def test_the_includer_is_found_though_the_selectors_hide_it(self):
        trace = unit("/w", "oven.cpp", regex=200)
        trace["traceEvents"][:0] = [work("ParseClass", 20, 30), work("ParseClass", 220, 5), work("ParseClass", 255, 2)]
        path = self.write("oven.json", trace)
        for _ in "from the text", "from an index":
            self.assertEqual(totals("--by", "includer", "--where", "name=ParseClass", path),
                             {"/usr/include/regex": 30, "/w/inc/common.h": 5, "/w/oven.cpp": 2})
            self.assertEqual(totals("--by", "includer,arg:detail", "--where", "arg:detail=*/regex", "-r", "0..90ms",
                                    path), {"/w/inc/common.h / /usr/include/regex": 80})
            hotspan("index", path)

    def test_a_declaration_that_outlasts_a_header_is_not_in_it(self):
        def header(name, start, end):
            return [event("Source", start * MS, ph="b", cat="Source", id=0, args={"detail": name}),
                    event("Source", end * MS, ph="e", cat="Source", id=0)]

        path = self.write("oven.json", compilation(100, 1, *header("b.h", 10, 20), *header("a.h", 5, 50),
                                                   work("ParseClass", 15, 10), work("ParseClass", 11, 2)))
        self.assertEqual(totals("--by", "includer", "--where", "name=ParseClass", path), {"a.h": 10, "b.h": 2})


class Pairing(TestCase):
    def paired(self, base, new, producer="ExecuteCompiler"):
        """For each new name, the base's that it was paired with, or None."""
        paths = [self.write(f"{side}.json", [work(producer, 0, 900), *(
            work("Source", 10 * i, i + 1, name) for i, name in enumerate(names))])
            for side, names in (("base", base), ("new", new))]
        found = changes(rows("diff", "--where", "name=Source", "--by", "event,arg:detail", *paths))
        return [base[before - 1] if (before := found[f"Source / {name}"][0]) else None for name in new]

    def test_the_longest_end_that_has_one_candidate_a_side(self):
        base = ["/a/oven/util.h", "/a/till/util.h", "/a/x/moved.h", "/a/p/twin.h", "/a/q/twin.h", "/a/same.h"]
        new = ["/b/till/util.h", "C:\\b\\oven\\util.h", "./y/moved.h", "/b/r/twin.h", "/a/same.h", "/b/same.h"]
        self.assertEqual(self.paired(base, new), [base[1], base[0], base[2], None, base[5], None])

    def test_a_template_keeps_its_name_around_the_place_of_a_lambda(self):
        def names(root):
            return [f"{name}<(lambda at {root}/a.cpp:3:9), int>" for name in ("sort", "find")]

        self.assertEqual(self.paired(names("/old"), names("/b (2)")[::-1]), names("/old")[::-1])

    def test_only_compilers_rows_pair_so(self):
        self.assertEqual(self.paired(["/a/util.h"], ["/b/util.h"], producer="main"), [None])


class Sections(TestCase):
    def tree(self, name, root, generator=2000, **cost):
        self.write(f"{name}/.ninja_log", log(build(bakery(generator))))
        for i, source in enumerate(("oven/util.cpp", "till/util.cpp")):
            self.write(f"{name}/{source}.json", unit(root, source, **(cost if i else {})))
        return self.folder / name

    def setUp(self):
        super().setUp()
        self.base, self.new = self.tree("base", "/old"), self.tree("new", "/new", 5000, regex=300, template=40)

    def sections(self, *args, **options):
        return {s["name"]: s["rows"] for s in result("diff", *args, **options)["sections"] if s["name"][:5] == "diff "}

    def test_each_has_what_changed_and_is_what_its_command_gives(self):
        found = self.sections(self.base, self.new)
        self.assertEqual([changes(own) for own in found.values()], [
            {"menu.h": (2000, 5000)}, {"/new/till/util.cpp": (130, 460)},
            {"/new/inc/common.h / /usr/include/regex": (0, 300), "/new/till/util.cpp / /new/inc/common.h": (50, 350)},
            {"Tray<int>": (20, 50)}])
        for name, own in found.items():
            in_full = rows(*shlex.split(name), "--sort", "delta_total", self.base, self.new)
            self.assertEqual(own, in_full[:len(own)])
        for jobs in 1, 4:
            self.assertEqual(self.sections(self.base, self.new, "-j", jobs), found)
        self.assertEqual(self.sections(self.base, self.new, "--by", "event"), {})

    def test_text_and_markdown_lead_with_them(self):
        text = hotspan("diff", self.base, self.new, "--runs", "all").stdout
        command, shown = section(text, "Includes")
        self.assertEqual(shown[0], "+300 ms 0 300 ms new /new/inc/common.h / /usr/include/regex")
        self.assertEqual(rows(*command[1:])[0]["delta_total_us"], 300 * MS)
        self.assertRegex(text, r"(?s)base 2.70 s.*new 5.70 s.*menu.h.*regex.*Regressions")
        self.assertRegex(hotspan("diff", self.base, self.new, "-f", "md").stdout,
                         r"(?s)new 5.70 s.*### Steps.*menu.h.*### Includes.*regex.*ExecuteCompiler")

    def test_a_summary_has_only_the_steps_and_the_sources(self):
        hotspan("save", self.base, "-o", self.folder / "base.json")
        whole = self.sections(self.base, self.new)
        self.assertEqual(self.sections(self.folder / "base.json", self.new),
                         {name: whole[name] for name in ("diff --by step", "diff --by source")})

    def test_a_foreign_trace_and_a_lone_log_add_nothing(self):
        whole = self.sections(self.base, self.new)
        self.write("new/configure.json", [work("Source", 0, 9000, "CMakeLists.txt")])
        (self.base / ".ninja_log").unlink()
        del whole["diff --by step"]
        self.assertEqual(self.sections(self.base, self.new), whole)

    def test_a_pipe_gives_the_sections_of_its_file(self):
        base, new = (side / "till/util.cpp.json" for side in (self.base, self.new))
        self.assertEqual(self.sections("-", new, stdin=base.read_bytes()), self.sections(base, new))
        self.assertIn(INCLUDES, self.sections(base, new))

    def test_repeats_in_checkouts_of_their_own_are_tested_for_noise(self):
        for run in range(5):
            self.write(f"old/{run}/oven.json", unit(f"/job{run}", "oven.cpp", template=10 + run))
            self.write(f"now/{run}/oven.json", unit(f"/job1{run}", "oven.cpp", regex=300 + run, template=11 + run))
        found = self.sections(self.folder / "old", self.folder / "now", "--runs", "folder")
        self.assertEqual([(row["delta_total_us"] // MS, row["total_noise"]) for row in found["diff --by source"]],
                         [(303, False)])
        self.assertEqual([row["total_noise"] for name in found if "Instantiate" in name for row in found[name]], [True])


class Bazel(TestCase):
    def profile(self, name, javac):
        actions = [("Generating", "Genrule", 0, 100), ("Building", "Javac", 100, javac), ("Packing", "Zip", 900, 5)]
        return self.write(name, json.dumps([event("thread_name", 0, ph="M", tid=0, args={"name": "Critical Path"}), *(
            own for name, kind, start, length in actions[::-1] for own in (
                event(name, start * MS, length * MS, cat="action processing", args={"mnemonic": kind}),
                event(f"action '{name}'", start * MS, length * MS, tid=0, cat="critical path component")))]))

    def test_the_critical_path_is_in_time_order(self):
        path = self.profile("profile.json", 400)
        self.assertEqual([(row["start_us"] // MS, row["dur_us"] // MS, row["kind"], row["detail"])
                          for row in rows("list", "path", path)],
                         [(0, 100, "run", "action 'Generating'"), (100, 400, "run", "action 'Building'"),
                          (900, 5, "run", "action 'Packing'")])
        self.assertEqual([row.split()[-1] for row in section(hotspan(path).stdout, "Critical path")[1]],
                         ["'Generating'", "'Building'", "'Packing'"])

    def test_a_diff_leads_with_the_mnemonics(self):
        found = by_name(result("diff", self.profile("base.json", 400), self.profile("new.json", 700))["sections"])
        self.assertEqual(changes(found["diff --where 'cat=action processing' --by arg:mnemonic"]["rows"]),
                         {"Javac": (400, 700)})
