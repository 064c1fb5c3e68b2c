"""No single mishap lets a large regression through `check`, and without either it seldom raises an alarm."""
import json
import os
import random
import shutil

import recordings as make
from support import TestCase, hotspan

SEEDS = range(int(os.environ.get("SEEDS", 8)))
BUDGET = "busy <= base +25%"
REPEATS = 5


def cmake_build(times):
    return {f"{('app', 'core', 'net')[i % 3]}/CMakeFiles/t.dir/{chr(97 + i)}.cpp.json": make.clang(ms, f"/s/{i}.cpp")
            for i, ms in enumerate(times)}


def tsc_build(times):
    return {f"trace.7-{i}.json": make.tsc(ms, f"/s/{i}/tsconfig.json") for i, ms in enumerate(times)}


def ranks(times, run):
    return {f"host_{i}.{1700 + run}.pt.trace.json": make.pytorch(ms, i) for i, ms in enumerate(times)}


def forking_node(times, run):
    (main, worker, child), start, pid = times, 10_000 * run, 100 + 10 * run
    return {make.node_name(pid, 0, run): make.node(main, start, idle=worker + child + 9, forks=True),
            make.node_name(pid, 1, run): make.node(worker, start + 1),
            make.node_name(pid + 1, 0, run): make.node(child, start + 2)}


def in_folder(run, files):
    return {f"run-{run}/{name}": content for name, content in files.items()}


PAGES = "home", "cart", "search"

# For each: how many parts a run has, how many runs a side has, and the files of one run.
LAYOUTS = {
    "a page": (1, REPEATS, lambda times, run: {f"load-{run}.json": make.page(times[0])}),
    "pages by name": (3, REPEATS, lambda times, run: {f"{p}-{run}.json": make.page(t) for p, t in zip(PAGES, times)}),
    "pages in folders": (3, REPEATS,
                         lambda times, run: in_folder(run, {f"{p}.json": make.page(t) for p, t in zip(PAGES, times)})),
    "Node": (3, REPEATS, forking_node),
    "Node in folders": (3, REPEATS, lambda times, run: in_folder(run, forking_node(times, run))),
    "clang": (6, 1, lambda times, run: cmake_build(times)),
    "clang, repeated": (6, REPEATS, lambda times, run: in_folder(run, cmake_build(times))),
    "tsc": (5, 1, lambda times, run: tsc_build(times)),
    "tsc, repeated": (5, REPEATS, lambda times, run: in_folder(run, tsc_build(times))),
    "PyTorch": (4, 1, ranks),
    "PyTorch, repeated": (4, REPEATS, ranks),
    "Bazel": (1, 1, lambda times, run: {"command.profile.json": make.bazel(times[0])}),
}


class Side:
    """The runs of one side, as bytes by path. A regression makes one part four times as long as the whole was."""

    def __init__(self, chance, layout, usual, slow_part=None):
        self.chance, self.layout, self.slow_part = chance, layout, slow_part
        self.usual = [4 * sum(usual) if part == slow_part else ms for part, ms in enumerate(usual)]
        self.runs = [self.record(run, 1) for run in range(LAYOUTS[layout][1])]

    def record(self, run, factor):
        times = [factor * ms * self.chance.lognormvariate(0, 0.05) for ms in self.usual]
        return {name: json.dumps(content).encode() for name, content in LAYOUTS[self.layout][2](times, run).items()}

    def victim(self):
        """A run, and most often the file of it that holds the regression."""
        run = self.chance.choice(self.runs)
        aims = self.slow_part is not None and self.chance.random() < 0.7
        return run, list(run)[self.slow_part] if aims else self.chance.choice(list(run))

    def lose(self):
        run, name = self.victim()
        del run[name]
        if self.layout.startswith(("clang", "tsc")):
            del run[self.chance.choice(list(run))]

    def empty(self):
        run, name = self.victim()
        run[name] = self.chance.choice([b"", b'{"traceEvents":[]}', b"\0" * 4096, b"<h1>502 Bad Gateway</h1>"])

    def cut(self):
        run, name = self.victim()
        # A bare array may end after any event, so that is no damage.
        run[name] = run[name][:self.chance.randrange(1, len(run[name]) - 2)].rstrip(b"}, ")

    def join(self):
        run, name = self.victim()
        other = self.chance.choice(self.runs)
        first = self.chance.choice(list(other))
        other[first] += self.chance.choice([b"", b"\n"]) + (run[name] if name == first else run.pop(name))

    def double(self):
        run, name = self.victim()
        stem, _, extension = name.rpartition(".")
        run[f"{stem}{self.chance.choice(['9', ' copy', ' (1)'])}.{extension}"] = run[name]

    def move(self):
        run, name = self.victim()
        folder = self.chance.choice(["", "old/", os.path.dirname(self.chance.choice(list(self.runs[0]))) + "/"])
        run[f"./{folder}moved-{os.path.basename(name)}"] = run.pop(name)

    def drop_a_run(self):
        self.runs.remove(self.chance.choice(self.runs))

    def add_an_outlier(self):
        run = self.chance.randrange(len(self.runs))
        self.runs[run] = self.record(run, self.chance.choice([0.1, 8]))


MISHAPS = Side.lose, Side.empty, Side.cut, Side.join, Side.double, Side.move, Side.drop_a_run, Side.add_an_outlier


class Gate(TestCase):
    def status(self, base, new):
        for name, side in ("base", base), ("new", new):
            shutil.rmtree(self.folder / name, ignore_errors=True)
            (self.folder / name).mkdir()
            for path, content in (file for run in side.runs for file in run.items()):
                self.write(f"{name}/{path}", content)
        return hotspan("check", self.write("budget.txt", BUDGET), "new", "--base", "base", "-j1", cwd=self.folder,
                       status=None).returncode

    def sides(self, seed, layout, regresses):
        chance = random.Random(f"{seed} {layout}")
        usual = [chance.uniform(20, 60) for _ in range(LAYOUTS[layout][0])]
        return (Side(chance, layout, usual),
                Side(chance, layout, usual, chance.randrange(len(usual)) if regresses else None))

    def test_no_mishap_hides_a_regression(self):
        for seed in SEEDS:
            for layout, (_, runs, _) in LAYOUTS.items():
                self.assertEqual(self.status(*self.sides(seed, layout, True)), 1, (seed, layout))
                for mishap in MISHAPS:
                    # Nothing can tell an only run that is odd from a change.
                    if mishap is Side.add_an_outlier and runs == 1:
                        continue
                    sides = self.sides(f"{seed} {mishap.__name__}", layout, True)
                    mishap(sides[seed % 3 > 0])
                    self.assertIn(self.status(*sides), (1, 2, 3), (seed, layout, mishap.__name__))

    def test_unchanged_runs_pass(self):
        statuses = [self.status(*self.sides(seed, layout, False)) for seed in SEEDS for layout in LAYOUTS]
        self.assertGreaterEqual(statuses.count(0), 0.9 * len(statuses), statuses)
        self.assertLessEqual(set(statuses), {0, 1})
