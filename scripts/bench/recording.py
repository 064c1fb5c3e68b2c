"""What `hotspan record` costs the program that it records."""
import statistics
import tempfile
from pathlib import Path
from typing import Iterator

from race import Command, Run, Words, run

PROGRAM = Path(__file__).resolve().with_name("workloads.mjs")
WORKLOADS = {"objects": "JSON.stringify and parse", "promises": "8 million awaits",
             "turns": "200,000 empty turns of the loop", "measures": "120,000 marks and measures",
             "requests": "12,000 empty HTTP requests"}


def run_in(parent: Path, words: Words) -> Run:
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        return run(Command(["env", "-C", folder, *words]))


def costs(binary: Path, folder: Path, rounds: int) -> Iterator[tuple[str, str, str]]:
    """Rows of a title, a figure and a remark. A workload times itself, which leaves out starting and saving."""
    record: Words = [binary.resolve(), "record", "-q"]
    ways: list[Words] = [["node"], [*record, "node"], ["node", "--cpu-prof"], [*record, "--heap", "node"]]
    for name, title in WORKLOADS.items():
        times = [[float(run_in(folder, [*way, PROGRAM, name]).output.split()[0]) for way in ways]
                 for _ in range(rounds)]
        ours, nodes, heap = (statistics.median(each[way] / each[0] for each in times) for way in (1, 2, 3))
        alone = statistics.median(each[0] for each in times)
        yield (f"{title}, recorded / alone", f"{ours:.2f}",
               f"alone {alone:.0f} ms; --cpu-prof {nodes:.2f}, record --heap {heap:.2f}")
    added = statistics.median(run_in(folder, [*ways[1], PROGRAM, "nothing"]).seconds
                              - run_in(folder, [*ways[0], PROGRAM, "nothing"]).seconds for _ in range(rounds))
    yield "starting, saving and reporting add", f"{1000 * added:.0f} ms", ""
