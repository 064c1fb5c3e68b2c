#!/usr/bin/env python3
"""Runs hotspan beside its peers, and prints ratios of wall time and peak memory. `make bench` calls this."""
import argparse
import gzip
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Callable, Optional, Union

import asking
import binary_trace
import browsing
import inputs
import ninja_log
import questions
import recording
import serving
import shapes
from race import Command, Run, race, run

HERE = Path(__file__).resolve().parent
NPM_PACKAGES = inputs.ROOT / "tests" / "consumers" / "node_modules"
JQ_PROGRAM = "reduce .traceEvents[] as $e ({}; .[$e.name] += ($e.dur // 0))"
SELF_TIME_BY_NAME = "select name, sum(self_us) from slices group by 1"
HUGE_COPIES = 320
BINARY_COPIES = 1380


def print_row(title: str, figure: str, target: str = "", rest: str = "") -> None:
    print(f"  {title:<52}{figure:>7} {target:>8}  {rest}".rstrip(), flush=True)


def numbers_in(done: Run, pattern: str) -> list[int]:
    """From what -v prints."""
    found = re.search(pattern, done.errors)
    if not found:
        raise RuntimeError(f"hotspan -v did not print '{pattern}'")
    return [int(number) for number in found.groups()]


@dataclass
class Bench:
    binary: Path
    peer: Path
    folder: Path
    rounds: int
    given_trace: Optional[Path]
    released: Optional[Path]

    def hotspan(self, *words: Union[str, Path]) -> Command:
        return Command([self.binary, "--temp-dir", self.folder, *words])

    def write(self, name: str, fill: Callable[[BinaryIO], object]) -> Path:
        with open(self.folder / name, "wb") as out:
            fill(out)
            out.flush()
            os.fsync(out.fileno())  # or writing it back would disturb the timing
        return self.folder / name

    def gzipped(self, path: Path) -> Path:
        return self.write(f"{path.name}.gz", lambda out: subprocess.run(["igzip", "-c", path], stdout=out, check=True))

    @cached_property
    def trace(self) -> Path:
        """A copy of the given trace, so that no index beside it is used or replaced."""
        if not self.given_trace:
            return self.grown
        unpack: list[Union[str, Path]] = ["gzip", "-dcf", self.given_trace]
        return self.write("given.json", lambda out: subprocess.run(unpack, stdout=out, check=True))

    @cached_property
    def grown(self) -> Path:
        return self.write("3.json", lambda out: inputs.write_trace(out, 3))

    def compare(self, title: str, target: str, ours: Command, theirs: Command, most_rounds: int = 99,
                scale: float = 1) -> Run:
        result = race(ours, theirs, min(self.rounds, most_rounds))
        print_row(title, f"{result.ratio * scale:.3f}", target,
                  f"{result.ours.seconds:6.3f} s {result.ours.peak_mib:3.0f} MiB   "
                  f"{result.theirs.seconds:7.3f} s {result.theirs.peak_mib:4.0f} MiB")
        return result.ours

    def show(self, title: str, command: Command) -> Run:
        done = run(command)
        print_row(title, "", "", f"{done.seconds:6.1f} s {done.peak_mib:3.0f} MiB")
        return done

    def compare_if_able(self, title: str, installed: object, ours: Command, theirs: Command, target: str = "",
                        most_rounds: int = 1) -> None:
        try:
            if installed:
                self.compare(title, target, ours, theirs, most_rounds)
            else:
                print_row(title, "-", target, "not installed")
        except RuntimeError as error:
            print_row(title, "-", target, f"failed: {str(error).splitlines()[0]}")


def against_simdjson(b: Bench) -> None:
    trace = b.trace
    peer = Command([b.peer, trace])
    for jobs, target in ("-j1", "1.0"), ("-j2", "0.7"):
        b.compare(f"top --by event -t all {jobs} / simdjson", target,
                  b.hotspan("top", "--by=event", "-tall", jobs, trace), peer)
    b.compare("report -j1 / simdjson", "0.85", b.hotspan("-j1", trace), peer)
    b.compare("report -j2 / simdjson", "0.50", b.hotspan("-j2", trace), peer)
    b.compare("report from a pipe -j2 / simdjson on the file", "0.85",
              Command(b.hotspan("-j2", "-").words, ["cat", trace]), peer)
    b.compare("sql, self time by name -j2 / simdjson", "3", b.hotspan("sql", "-j2", SELF_TIME_BY_NAME, trace), peer)
    packed = b.gzipped(trace)
    b.compare("report from gzip -j2 / igzip -t", "1.1", b.hotspan("-j2", packed), Command(["igzip", "-t", packed]))
    listing = b.hotspan("list", "events", "-tall", "-fjsonl", "-j2", "-v", "-o", os.devnull, trace)
    [spooled] = numbers_in(b.compare("list events -t all -f jsonl -j2 / simdjson", "1.5", listing, peer),
                           r"spooled (\d+) bytes")
    print_row("its spool on disk / input", f"{spooled / trace.stat().st_size:.1%}", "100%")


def every_question(b: Bench) -> None:
    for question in list(questions.GOALS)[2:]:
        b.compare(f"{question.strip():.42} / report", "",
                  b.hotspan(*questions.words_of(question, b.folder, "new"), b.trace), b.hotspan(b.trace), most_rounds=5)


def causes(b: Bench) -> None:
    for line in ("list path -r 0s..5s", "list tasks", "list shifts", "list requests", "list invalidations",
                 "list tracks", "annotate ."):
        b.compare(f"{line} / report", "2", b.hotspan(*line.split(), b.trace), b.hotspan(b.trace), most_rounds=5)


def static_binary(b: Bench) -> None:
    static, title = b.binary.with_name("hotspan-static"), "report from gzip, static / ordinary binary"
    if not static.exists():
        return print_row(title, "-", "1.15", "needs: make static")
    ordinary = b.hotspan("-j2", b.gzipped(b.trace))
    b.compare(title, "1.15", Command([static, *ordinary.words[1:]]), ordinary)


def against_release(b: Bench) -> None:
    """The seconds are summed over the files."""
    if not b.released:
        return print_row("each question / the last release's", "-", "", "needs: RELEASED=its binary")
    files = [b.trace] if b.given_trace else [
        b.trace, b.write("some.pftrace", lambda out: binary_trace.write_binary_trace(out, 15)),
        b.write("some.cpuprofile", lambda out: inputs.write_long_profile(out, 10**6))]
    for question, goal in questions.GOALS.items():
        ours, theirs = (questions.words_of(question, b.folder, writer) for writer in ("new", "old"))
        races = [race(b.hotspan(*ours, file), Command([b.released, *b.hotspan(*theirs, file).words[1:]]),
                      min(b.rounds, 3))
                 for file in files if file.suffix != ".cpuprofile" or questions.suits_profile(question)]
        ratio = sum(one.ours.seconds for one in races) / sum(one.theirs.seconds for one in races)
        print_row(f"{question.strip():.51}", f"{ratio:.3f}", str(goal),
                  f"peak {max(one.ours.peak_mib for one in races):3.0f} MiB")


def with_index(b: Bench) -> None:
    trace = b.trace if b.given_trace else b.write("30.json", lambda out: inputs.write_trace(out, 30))
    index = trace.with_name(f"{trace.name}.hotspan")
    b.compare("index -j2 / report", "2", b.hotspan("index", "-j2", trace), b.hotspan("--no-index", "-j2", trace),
              most_rounds=5)
    print_row("the index on disk / input", f"{index.stat().st_size / trace.stat().st_size:.1%}", "12%")
    os.sync()
    middle = json.loads(run(b.hotspan("stat", "-fjson", trace)).output)["rows"][0]["wall_us"] // 2 * 1e-6
    second = f"{middle:.0f}s..{middle + 1:.0f}s"
    for line, target in (("tree -r task@max", "0.02"), (f"top -r {second}", "0.02"), ("report", "0.02"),
                         ("cut -r task@max", "0.1"), ("top --by event -t all", "0.25")):
        words = [*line.split(), "-j2", str(trace)]
        b.compare(f"{line} / with --no-index", target, b.hotspan(*words), b.hotspan(*words, "--no-index"),
                  most_rounds=5)
    index.unlink()
    if not b.given_trace:
        trace.unlink()


def viewing(b: Bench) -> None:
    def serve(trace: Path) -> serving.Served:
        run(b.hotspan("index", trace))
        wall = json.loads(run(b.hotspan("stat", "-fjson", trace)).output)["rows"][0]["wall_us"]
        return serving.zoom_about(b.hotspan("view", "--no-open", "-q", trace), int(wall))

    trace = b.write("30.json", lambda out: inputs.write_trace(out, 30))
    small, large = serve(b.grown), serve(trace)
    report = statistics.median(run(b.hotspan("--no-index", "-j2", trace)).seconds for _ in range(min(b.rounds, 3)))
    rows = [("view, to the first chart's bars / report", "", large.first_chart, report),
            ("a zoom's bars, 95th percentile / report", "", large.slow_zoom, report),
            ("the same / on a tenth of the trace", "", large.slow_zoom, small.slow_zoom)]
    if browsing.is_possible():
        tenth, drawn = (browsing.zoom_about(b.binary, path) for path in (b.grown, trace))
        rows += [("in Chromium, to the first chart / report", "0.2", drawn.first_chart, report),
                 ("a zoom or pan until drawn, 95th percentile / report", "0.15", drawn.slow_zoom, report),
                 ("the same / on a tenth of the trace", "1.5", drawn.slow_zoom, tenth.slow_zoom)]
    for title, target, ours, theirs in rows:
        print_row(title, f"{ours / theirs:.3f}", target, f"{ours:6.3f} s           {theirs:7.3f} s")
    if not browsing.is_possible():
        print_row("the same in Chromium", "-", "", browsing.NEEDS)
    else:
        print_row("the server's memory after the page's zooms, MiB", f"{drawn.resident_mib:.0f}", "128")
    print_row(f"the server's peak in {serving.ZOOMS:,} zooms, MiB", f"{large.peak_mib:.0f}", "128")
    for path in trace, Path(f"{trace}.hotspan"), Path(f"{b.grown}.hotspan"):
        path.unlink()


def against_other_tools(b: Bench) -> None:
    trace = b.trace
    report, node = b.hotspan("-j2", trace), ["node", "--max-old-space-size=16000"]
    b.compare_if_able("report -j2 / Node's JSON.parse", shutil.which("node"), report,
                      Command([*node, HERE / "node-peer.mjs", trace]))
    b.compare_if_able("report -j2 / jq", shutil.which("jq"), report, Command(["jq", JQ_PROGRAM, trace]))
    b.compare_if_able("report -j2 / DevTools' engine", (NPM_PACKAGES / "@paulirish").exists(), report,
                      Command([*node, HERE / "devtools-peer.mjs", trace]))


def serial_share(b: Bench) -> None:
    shares = []
    for _ in range(b.rounds):
        whole, parallel = numbers_in(run(b.hotspan("-v", "-j2", b.trace)),
                                     r"(\d+) us of processor time, (\d+) us")
        shares.append(1 - parallel / whole)
    serial = statistics.median(shares)
    print_row("serial share of the report's processor time", f"{serial:.1%}", "10%")
    for cores in 8, 16:
        print_row(f"speed-up that Amdahl's law predicts on {cores} cores", f"{1 / (serial + (1 - serial) / cores):.1f}")


def other_forms(b: Bench) -> None:
    def compare(title: str, target: str, fill: Callable[[BinaryIO], None]) -> None:
        other = b.write("other.json", fill)
        b.compare(f"{title} / Chrome's form, per byte, -j1", target, b.hotspan("-j1", other), b.hotspan("-j1", b.grown),
                  scale=b.grown.stat().st_size / other.stat().st_size)
        other.unlink()

    compare("shuffled", "1.5", lambda out: inputs.write_shuffled(out, b.grown))
    compare("Node's key order", "1.2", lambda out: inputs.write_trace(out, 3, inputs.as_node))
    compare("pretty-printed", "1.2", lambda out: inputs.write_trace(out, 3, inputs.as_pretty))


def binary_traces(b: Bench) -> None:
    def unpacked(path: Path) -> Path:
        return b.write(path.stem, lambda out: out.write(gzip.decompress(path.read_bytes())))

    binary, twin = (unpacked(binary_trace.RECORDING.with_name(f"planted.{form}.gz")) for form in ("pftrace", "json"))
    b.compare("report of a binary trace / of its JSON twin, -j1", "1.5", b.hotspan("-j1", binary),
              b.hotspan("-j1", twin))
    some = b.write("some.pftrace", lambda out: binary_trace.write_binary_trace(out, 30))
    b.compare("report of a binary trace of 109 MB, -j2 / -j1", "0.7", b.hotspan("-j2", some), b.hotspan("-j1", some))
    large = b.write("large.pftrace", lambda out: binary_trace.write_binary_trace(out, BINARY_COPIES))
    b.show("report of a binary trace of 5 GB", b.hotspan(large))
    large.unlink()


def long_log(b: Bench) -> None:
    log = b.write("million.log", lambda out: ninja_log.write_log(out, 10**6))
    b.show("list steps of a Ninja log of a million lines", b.hotspan("list", "steps", log))
    b.show("its report", b.hotspan(log))
    b.compare("list steps / its report", "2", b.hotspan("list", "steps", log), b.hotspan(log), most_rounds=3)
    log.unlink()


def profiles(b: Bench) -> None:
    def compare(title: str, target: str, profile: Path) -> None:
        b.compare_if_able(f"top, {title} ({profile.stat().st_size // 10**6} MB) / Node", shutil.which("node"),
                          b.hotspan("top", "-j2", profile), Command(["node", HERE / "node-peer.mjs", profile]),
                          target, most_rounds=5)

    compare("20 million samples", "0.15",
            b.write("long.cpuprofile", lambda out: inputs.write_long_profile(out, 2 * 10**7)))
    if (NPM_PACKAGES / "typescript").exists():
        compare("a profile of tsc", "0.07", inputs.record_tsc(NPM_PACKAGES / "typescript", b.folder))
    else:
        print_row("top, a profile of tsc / Node", "-", "0.07", "needs: npm ci --prefix tests/consumers")


def scaling(b: Bench) -> None:
    larger = b.write("30.json", lambda out: inputs.write_trace(out, 30))
    done = b.compare("report -j2, 30 copies / 3 copies", "11", b.hotspan("-v", "-j2", larger),
                     b.hotspan("-j2", b.grown))
    [spooled] = numbers_in(done, r"spooled (\d+) bytes")
    print_row("spool on disk / input", f"{spooled / larger.stat().st_size:.1%}", "15%")
    larger.unlink()


def batches(b: Bench) -> None:
    def stat(count: int, jobs: str) -> Command:
        folder = b.folder / f"batch-{count}"
        if not folder.exists():
            folder.mkdir()
            for number in range(count):
                shutil.copy(inputs.ROOT / "testdata/recorded/clang-time-trace.json.gz", folder / f"{number}.json.gz")
            os.sync()
        return b.hotspan("stat", jobs, folder)

    b.compare("stat over 2,000 clang traces, -j1 / -j2", ">= 1.7", stat(2000, "-j1"), stat(2000, "-j2"), most_rounds=5)
    b.compare("stat -j2 over 20,000 / over 2,000", "11", stat(20000, "-j2"), stat(2000, "-j2"), most_rounds=5)


def many_names(b: Bench) -> None:
    million = b.write("million.json", lambda out: shapes.write_operators(out, 10**6))
    b.show("report, a million names", b.hotspan(million))
    b.show("the same with -r 1s..1.01s", b.hotspan(million, "-r1s..1.01s"))
    some = b.write("some.json", lambda out: shapes.write_operators(out, 300000))
    b.show("HTML report, 300,000 names", b.hotspan(some, "-o", b.folder / "report.html"))
    b.show("save, 300,000 names", b.hotspan("save", some, "-o", b.folder / "summary.json"))
    units = [b.write(f"unit-{unit}.json", lambda out: shapes.write_instantiations(out, 1000, unit))
             for unit in range(400)]
    b.show("top --by arg:detail, 400 files of 1,000 types", b.hotspan("top", "--by=arg:detail", *units))
    b.show("report, a million measures", b.hotspan(b.write("some.json", lambda out: shapes.write_measures(out, 10**6))))

    most = b.write("some.json", lambda out: shapes.write_operators(out, 10**7))
    top = "top", "--by=event", "--mem=64M", "-n1", "-fjson"
    got = json.loads(b.compare("top --by event --mem 64M, 10 million names / 1", "12", b.hotspan(*top, most),
                               b.hotspan(*top, million), most_rounds=3).output)
    calls_us = sum(shapes.CALL_US - shapes.operator_us(i) for i in range(10**7))
    exact = (got["rows"][0]["self_us"], got["omitted"]) == (calls_us, 10**7)
    print_row("its self time and its count of rows are exact", "yes" if exact else "NO")
    most.unlink()


def large_trees(b: Bench) -> None:
    sides = [b.write(f"{seed}.cpuprofile", lambda out: shapes.write_call_tree(out, 500000, 500000, seed))
             for seed in (1, 2)]
    b.show("diff, 500,000 functions", b.hotspan("diff", *sides))
    tree = b.write("1.cpuprofile", lambda out: shapes.write_call_tree(out, 10**6, shapes.FUNCTIONS_IN_TREE))
    b.compare("tree --callers / tree, a million nodes", "2", b.hotspan("tree", "--callers", tree),
              b.hotspan("tree", tree), most_rounds=5)


def library(b: Bench) -> None:
    """The examples, which `make bench` builds beside the binary."""
    ten, own = (Command([b.binary.with_name(name), b.trace]) for name in ("ten_questions", "own_aggregator"))
    lines = ("report", "top", "top --by event", "top --by activity", "top -r task@max", "tree --native",
             "list tasks --min 100ms", "list gc --sort dur", "list threads --sort busy", "stat -t all")
    script = "; ".join(f'"$0" {line} -n 3 "$1"' for line in lines)
    b.compare("ten questions of an open trace / ten commands", "", ten,
              Command(["sh", "-c", script, b.binary, b.trace]))
    b.compare("an aggregator on a replay / tree --native", "", own, b.hotspan("tree", "--native", b.trace))


def assistant(b: Bench) -> None:
    sessions = [asking.seconds_of_session(b.hotspan("mcp", b.folder), b.trace) for _ in range(b.rounds)]
    first = statistics.median(times[0] for times in sessions)
    for place, title in enumerate(asking.FURTHER, 1):
        print_row(f"mcp, {title} / the first question",
                  f"{statistics.median(times[place] / times[0] for times in sessions):.3f}", "0.33",
                  f"{statistics.median(times[place] for times in sessions):6.3f} s           {first:7.3f} s")


def cost_of_recording(b: Bench) -> None:
    if not shutil.which("node"):
        return print_row("a program, recorded / alone", "-", "", "not installed")
    for title, figure, remark in recording.costs(b.binary, b.folder, b.rounds):
        print_row(title, figure, "", remark)


def larger_than_memory(b: Bench) -> None:
    def counts(done: Run, factor: int) -> dict[str, tuple[int, int]]:
        return {row["name"]: (factor * row["count"], factor * round(1000 * row["self_us"]))
                for row in json.loads(done.output)["rows"]}

    if shutil.disk_usage(b.folder).free < HUGE_COPIES * 125 * 10**6:
        raise RuntimeError(f"{b.folder} needs 40 GB free")
    top = b.hotspan("top", "--by=event", "-tall", "-fjson", "-").words
    one, many = ([sys.executable, str(HERE / "inputs.py"), str(copies)] for copies in (1, HUGE_COPIES))
    piped = b.show("top from a pipe, 30 GB", Command(top, many))
    exact = counts(piped, 1) == counts(run(Command(top, one)), HUGE_COPIES)
    print_row(f"counts and self times are {HUGE_COPIES} times one copy's", "yes" if exact else "NO")
    huge = b.write("huge.json", lambda out: inputs.write_trace(out, HUGE_COPIES))
    b.show("cat of the file", Command(["sh", "-c", 'cat "$0" >/dev/null', huge]))
    b.show("report from the file", b.hotspan("-j2", huge))
    b.show("sql, self time by name", b.hotspan("sql", "-j2", SELF_TIME_BY_NAME, huge))
    packed = b.gzipped(huge)
    huge.unlink()
    b.show("report from gzip", b.hotspan("-j2", packed))


GROUPS = {"simdjson": against_simdjson, "questions": every_question, "release": against_release,
          "causes": causes, "static": static_binary,
          "serial": serial_share, "index": with_index, "view": viewing, "tools": against_other_tools,
          "forms": other_forms, "perfetto": binary_traces, "profiles": profiles, "scaling": scaling,
          "batches": batches, "names": many_names, "trees": large_trees,
          "ninja": long_log, "library": library, "mcp": assistant, "record": cost_of_recording,
          "huge": larger_than_memory}
FOR_A_GIVEN_TRACE = ["simdjson", "questions", "causes", "static", "release", "serial", "index", "tools", "library"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("peer", type=Path, help="simdjson-peer.cpp, built")
    parser.add_argument("groups", nargs="*", metavar="GROUP",
                        help=f"of {', '.join(GROUPS)}; all but the last by default")
    parser.add_argument("--trace", type=Path, help="a Chrome trace, in place of the grown one; .gz is unpacked first")
    parser.add_argument("--released", type=Path, default=os.getenv("RELEASED"), help="the last release's binary")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no group is named {unknown.pop()}; there are: {', '.join(GROUPS)}")
    print(f"  {'':<52}{'ratio':>7} {'target':>8}  {'the first':<19}the second")
    with tempfile.TemporaryDirectory(prefix="hotspan-bench-", dir=os.getenv("TMPDIR", "/var/tmp")) as folder:
        bench = Bench(options.binary, options.peer, Path(folder), options.rounds, options.trace, options.released)
        try:
            for name in options.groups or (FOR_A_GIVEN_TRACE if options.trace else list(GROUPS)[:-1]):
                print(name)
                GROUPS[name](bench)
        except RuntimeError as error:
            print(f"bench: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
