"""Runs test files side by side, and ends with one line that counts their tests.

    run.py tests/cli/test_NAME.py... build/tests/unit/test_NAME...
"""
import json
import os
import re
import shlex
import subprocess
import sys
import time
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def run_here(path: Path) -> None:
    """Runs one Python file in this process, and prints its counts last."""
    sys.path.insert(0, str(path.parent))
    result = unittest.TextTestRunner(stream=sys.stdout).run(unittest.defaultTestLoader.loadTestsFromName(path.stem))
    # A test with several failing subtests fails once.
    failed = len({getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors})
    skipped = len({test.id() for test, _ in result.skipped if not hasattr(test, "test_case")})
    print(json.dumps({"passed": max(result.testsRun - failed - skipped, 0), "failed": failed, "skipped": skipped}))


def counts_in(output: str) -> "Counter[str]":
    if summary := re.search(r"Checks: (\d+), Failures: (\d+), Errors: (\d+)", output):
        checks, failures, errors = map(int, summary.groups())
        return Counter(passed=checks - failures - errors, failed=failures + errors)
    if summary := re.search(r'^\{"passed".*\}$', output, re.MULTILINE):
        return Counter(json.loads(summary.group()))
    return Counter()


def describe(counts: "Counter[str]") -> str:
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    return f"{counts['passed']} passed, {counts['failed']} failed{skipped}"


def run_apart(path: str) -> "Counter[str]":
    runner = [sys.executable, __file__, "--here"] if path.endswith(".py") else shlex.split(os.getenv("EMULATOR", ""))
    start = time.monotonic()
    done = subprocess.run([*runner, path], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, errors="replace", env={"CK_DEFAULT_TIMEOUT": "300", **os.environ})
    counts = counts_in(done.stdout)
    if not counts["failed"] and (done.returncode or not sum(counts.values())):
        counts["failed"] = 1
    name = f"{Path(path).parent.name}/{Path(path).stem}"
    print(f"{done.stdout if counts['failed'] else ''}  {name:<26}{time.monotonic() - start:5.1f} s  "
          f"{describe(counts)}\n", end="", flush=True)
    return counts


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["--here"]:
        run_here(Path(arguments[1]))
        return 0
    processors = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    with ThreadPoolExecutor(processors) as pool:
        total: Counter[str] = sum(pool.map(run_apart, arguments), Counter())
    print(describe(total))
    return 1 if total["failed"] or not total["passed"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
