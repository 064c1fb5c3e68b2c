"""--where, --by A,B, --fold, --percentiles and active_us, against a model that walks every microsecond."""
import fnmatch
import random
import re

from support import TestCase, by_name, event, hotspan, profile, result, rows

TINY = {"HOTSPAN_TUNE": "block=512,spool=64,table=64,sort=16,ways=2"}
THREADS = {1: "one", 2: "two", 3: "one"}
CONDITIONS = {
    "name=job*": lambda s: s["name"].startswith("job"),
    "name != read": lambda s: s["name"] != "read",
    "name~^(f|read)": lambda s: re.match("f|read", s["name"]),
    "cat=io": lambda s: "io" in s["cat"].split(","),
    "cat!=io": lambda s: "io" not in s["cat"].split(","),
    "dur>=9us": lambda s: s["dur"] >= 9,
    "dur<40us": lambda s: s["dur"] < 40,
    "arg:size>2.5": lambda s: float(s["args"].get("size", 0)) > 2.5,
    "arg:size=[13]": lambda s: str(s["args"].get("size")) in "13",
    "arg:file!=a*": lambda s: not fnmatch.fnmatch(s["args"].get("file", ""), "a*"),
}
KEYS = {
    "event": lambda s: s["name"], "category": lambda s: s["cat"], "thread": lambda s: THREADS[s["tid"]],
    "arg:file": lambda s: s["args"].get("file"),
    "arg:size": lambda s: str(s["args"]["size"]) if "size" in s["args"] else None,
}


def fold(name):
    return re.sub(r"(?<=[#/])\d+\b", "$", re.sub(r"(?<=\w)<.*>", "<$>", name))


def random_slices(dice, tid, start, end):
    """Parents come before their children, and no two share an end."""
    while (start := start + dice.randint(1, 6)) < end - 2:
        dur = dice.randint(1, min(90, end - start - 1))
        args = {"size": dice.choice([1, 2, 3, "4"]), "file": dice.choice(["a/1", "a/2", 'b "c"', ""])}
        yield {"name": dice.choice(["job#1", "job#22", "read", "f<int>", "f<g<char>>"]), "tid": tid, "ts": start,
               "cat": dice.choice(["io", "cpu", "cpu,io"]), "dur": dur,
               "args": {key: value for key, value in args.items() if dice.random() < 0.8}}
        yield from random_slices(dice, tid, start, start + dur)
        start += dur


def trace_of(dice, slices):
    """Some slices become pairs whose halves share out the args. Each is also a span."""
    events = [event("thread_name", 0, ph="M", tid=tid, args={"name": name}) for tid, name in THREADS.items()]
    for number, s in enumerate(slices):
        late = {key: value for key, value in s["args"].items() if dice.random() < 0.5}
        early = {key: "replaced" if key in late else value for key, value in s["args"].items()}
        whole = dice.random() < 0.5
        events += [event(**s)] if whole else []
        for begin, end in ["be"] if whole else ["be", "BE"]:
            shared = {"tid": s["tid"], "cat": s["cat"], "id": number}
            events += [event(s["name"], s["ts"], ph=begin, args=early, **shared),
                       event(s["name"], s["ts"] + s["dur"], ph=end, args=late, **shared)]
    dice.shuffle(events)
    return events


def instants(s):
    return {(s["tid"], time) for time in range(s["ts"], s["ts"] + s["dur"])}


def statistics(group):
    lengths = sorted(s["dur"] for s in group)
    return {"count": len(lengths), "max_us": lengths[-1],
            "mean_us": (2000 * sum(lengths) + len(lengths)) // (2 * len(lengths)) / 1000,
            **{f"p{p}_us": lengths[-(-len(lengths) * p // 100) - 1] for p in (50, 95, 99)}}


def grouped(slices, key_of):
    groups = {}
    for s in slices:
        if None not in key_of(s):
            groups.setdefault(key_of(s), []).append(s)
    return groups


def model_of_top(slices, key_of):
    owner = {instant: key_of(s) for s in slices for instant in instants(s)}
    return {key: {"name": " / ".join(key), **({"keys": list(key)} if len(key) > 1 else {}), **statistics(group),
                  "self_us": list(owner.values()).count(key), "cpu_us": None,
                  "total_us": len(set().union(*map(instants, group)))}
            for key, group in grouped(slices, key_of).items()}


def model_of_tree(slices, key_of):
    paths, times = {}, {}
    for s in slices:
        for instant in instants(s) if None not in key_of(s) else []:
            paths[instant] = (*paths.get(instant, ()), " / ".join(key_of(s)))
    for path in paths.values():
        times[path] = times.get(path, 0) + 1
    return times


def self_times_by_path(tree):
    path, times = (), {}
    for row in tree:
        path = (*path[:row["depth"]], row["name"])
        times.update({path: row["self_us"]} if row["self_us"] else {})
    return times


class AgainstTheModel(TestCase):
    def try_seed(self, seed):
        dice = random.Random(seed)
        slices = [s for tid in THREADS for s in random_slices(dice, tid, 1000, 1300)]
        path = self.write("trace.json", trace_of(dice, slices))
        tests = dice.sample(sorted(CONDITIONS), dice.randint(0, 2))
        keys = dice.sample(sorted(KEYS), dice.randint(1, 3))
        keys += ["event"] if keys == ["thread"] else []
        folds, env = dice.random() < 0.5, TINY if seed % 2 else {}
        kept = [s for s in slices if all(CONDITIONS[test](s) for test in tests)]
        where = ["-t", "all", *(word for test in tests for word in ("--where", test))]
        folding = ["--fold"] if folds else []
        by = ["--by", ",".join(keys), *folding]

        def key_of(s, keys=keys):
            return tuple(fold(part) if folds and part else part for part in (KEYS[key](s) for key in keys))

        top = rows("top", *where, *by, "--percentiles", path, env=env)
        self.assertEqual({tuple(row.get("keys", [row["name"]])): row for row in top}, model_of_top(kept, key_of))
        self.assertEqual(self_times_by_path(rows("tree", *where, *by, path, env=env)), model_of_tree(kept, key_of))
        self.assertEqual(
            by_name(rows("top", *where, "--by", "span", *folding, "--percentiles", path, env=env)),
            {name: {"name": name, "total_us": sum(s["dur"] for s in group), **statistics(group)}
             for (name,), group in grouped(kept, lambda s: key_of(s, ["event"])).items()})

        busy = set().union(*map(instants, kept))
        metrics = rows("stat", *where, path, env=env)[0]
        self.assertEqual((metrics["busy_us"], metrics["active_us"]), (len(busy), len({time for _, time in busy})))

        summary, cut = self.folder / "summary.json", self.folder / "cut.json"
        hotspan("save", *where, *by, "--percentiles", "-o", summary, path, env=env)
        self.assertEqual(rows("top", *where, *by, "--percentiles", summary), top)
        self.assertEqual(rows("top", *where, *by, summary), rows("top", *where, *by, path))
        twice = rows("top", *where, *by, "--percentiles", summary, self.write("again.json", path.read_bytes()))
        self.assertEqual([(row["count"] // 2, row["p95_us"]) for row in twice],
                         [(row["count"], row["p95_us"]) for row in top])
        if kept:
            hotspan("cut", *where, "-o", cut, path, env=env)
            self.assertEqual(rows("top", "-t", "all", *by, "--percentiles", cut), top)

    def test_random_questions(self):
        for seed in range(40):
            with self.subTest(seed=seed):
                self.try_seed(seed)


class Rules(TestCase):
    def setUp(self):
        super().setUp()
        self.events = [event("job#1", 100, 50, args={"file": "a", "a,b": 1}), event("read", 110, 10),
                       event("job#2", 130, 60, tid=2, args={"file": "a"})]
        self.trace = self.write("trace.json", self.events)

    def test_a_wrong_condition_or_key_is_refused(self):
        for test in ["name", "size>3", "arg:=1", "dur>5", "dur~5ms", "arg:size>big", "name~(", "name==read"]:
            self.assertIn("--where", hotspan("top", "--where", test, self.trace, status=2).stderr)
        self.assertIn("no key 'file'", hotspan("top", "--by", "event,file", self.trace, status=2).stderr)

    def test_a_path_may_hold_a_comma(self):
        self.assertEqual([row["name"] for row in rows("top", "--by", "arg:a,b", self.trace)], ["1"])
        self.assertEqual(rows("top", "--by", "arg:a,b,event", self.trace)[0]["keys"], ["1", "job#1"])

    def test_flags_that_cannot_act_on_samples_say_so(self):
        path = self.write("app.cpuprofile", profile(["a", "a>b"]))
        for flag in [["--where", "name=a"], ["--fold"], ["--percentiles"]]:
            found = result("top", "--by", "function", *flag, path)
            self.assertEqual(found["rows"], rows("top", path))
            self.assertIn(flag[0], found["warnings"][0]["message"])

    def test_spans_are_ranked_where_there_is_nothing_else(self):
        path = self.write("spans.json", [event("get/1", ts, ph=ph, id=1, cat="net") for ts, ph in [(5, "b"), (9, "e")]])
        found = rows("top", "--where", "cat=net", "--fold", "--percentiles", path)
        self.assertEqual([(row["name"], row["p50_us"]) for row in found], [("get/$", 4)])

    def test_diff_and_export_group_as_top_does(self):
        later = self.write("later.json", [*self.events, event("job#3", 300, 7, args={"file": "a"})])
        flags = ["--where", "name=job*", "--by", "event,arg:file", "--fold"]
        (change,) = rows("diff", *flags, self.trace, later)
        self.assertEqual((change["keys"], change["delta_self_us"]), (["job#$", "a"], 7))
        self.assertEqual(hotspan("export", "-f", "folded", *flags, later).stdout, "job#$ / a 117\n")

    def test_a_summary_answers_only_for_its_own_conditions(self):
        summary = self.folder / "summary.json"
        hotspan("save", "--where", "name = job*", "-o", summary, self.trace)
        self.assertEqual(rows("stat", "--where", "name=job*", summary)[0]["active_us"], 90)
        self.assertIn("saved with --where", hotspan("stat", "--where", "name=read", summary, status=2).stderr)
        self.assertIn("--fold", hotspan("top", "--fold", summary, status=2).stderr)
        summary.write_text(summary.read_text().replace("active_us", "unknown_us"))
        self.assertIsNone(rows("stat", summary)[0]["active_us"])

    def test_active_time_follows_ranges_and_stack_filters(self):
        self.assertEqual(rows("stat", "-r", "40us..70us", self.trace)[0]["active_us"], 30)
        self.assertEqual(rows("stat", "--ignore", "read", self.trace)[0]["active_us"], 80)
        self.assertEqual(rows("stat", "--focus", "read|job#2", self.trace)[0]["active_us"], 70)

    def test_bazels_phase_markers_make_ranges(self):
        marks = [event(name, ts, ph="i", cat="build phase marker") for name, ts in [("Build", 120), ("Done", 180)]]
        path = self.write("bazel.json", self.events + marks)
        self.assertEqual([row["name"] for row in rows("list", "marks", path)], ["Build", "Done"])
        self.assertEqual(rows("stat", "-r", "Build..Done", path)[0]["wall_us"], 60)

    def test_a_file_of_a_build_may_lack_what_a_selector_names(self):
        for name, inner in [("a", "Backend"), ("b", "Frontend")]:
            self.write(f"build/{name}.json", [event("ExecuteCompiler", 1, 90), event(inner, 5, 20)])
        build, budget = self.folder / "build", self.write("budget.txt", "busy < 1s\n")
        for flag in ["-r", "--focus"]:
            self.assertEqual(by_name(rows("top", flag, "Backend", build))["Backend"]["total_us"], 20)
            hotspan("top", flag, "Linker", build, status=2)
            hotspan("stat", flag, "Backend", build, status=3)
        self.assertNotEqual(hotspan("check", budget, "--focus", "Backend", build, status=None).returncode, 0)


class LargeNumbers(TestCase):
    def test_whole_numbers_that_are_one_double_still_compare(self):
        moment = 1_800_000_000_000_000_000
        path = self.write("t.json", [event(name, 10 * step + 20, 1, args={"ns": moment + step})
                                     for step, name in enumerate(["before", "at", "after"], -1)])
        for test, names in (">", {"after"}), (">=", {"at", "after"}), ("<", {"before"}), ("<=", {"before", "at"}):
            self.assertEqual(set(by_name(rows("top", "--by", "event", f"--where=arg:ns{test}{moment}", path))), names)
