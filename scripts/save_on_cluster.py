#!/usr/bin/python3
"""Runs `hotspan save` over a list of files on a Dask cluster, and merges the summaries in a tree.

The result is that of one `hotspan save --files-from LIST`, byte for byte, and so is the exit status, provided
that LIST names no file twice. Every worker needs hotspan, and must see the files and any budget under the same paths
as this machine.
"""
import argparse
import asyncio
import concurrent.futures
import contextlib
import logging
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Iterator, Sequence, TypeVar

if TYPE_CHECKING:
    distributed: Any  # its own type hints are incomplete
else:
    import distributed

DONE, UNUSABLE, PARTIAL = 0, 2, 3
MERGED_AT_ONCE = 8
RETRIES = 3

Item = TypeVar("Item")


@dataclass
class Part:
    """Summaries, gzipped, and the paths that are in none of them yet."""

    summaries: list[bytes]
    paths: list[bytes]


@dataclass
class Saver:
    program: str
    flags: list[str]
    folder: str

    def run(self, parts: Sequence[Part], output: str, **streams: Any) -> "subprocess.CompletedProcess[bytes]":
        with tempfile.TemporaryDirectory() as scratch:
            paths = [path for part in parts for path in part.paths]
            for number, summary in enumerate(summary for part in parts for summary in part.summaries):
                file = Path(scratch, f"{number}.json.gz")
                file.write_bytes(summary)
                paths.append(os.fsencode(file))
            return subprocess.run([self.program, "save", "-j1", *self.flags, "-o", output, "--files-from", "-"],
                                  input=b"".join(path + b"\0" for path in paths), cwd=self.folder, **streams)

    def save(self, *parts: Part) -> Part:
        """One task. It raises where another try, perhaps on another worker, may go better."""
        with tempfile.TemporaryDirectory() as scratch:
            output = Path(scratch, "summary.json.gz")
            done = self.run(parts, str(output), capture_output=True)
            if done.returncode in (DONE, PARTIAL):
                return Part([output.read_bytes()], [])
        # hotspan saves nothing when no file is usable. Beside a summary, the same files are recorded as lost.
        if done.returncode == UNUSABLE and not any(part.summaries for part in parts):
            return Part([], [path for part in parts for path in part.paths])
        raise RuntimeError(done.stderr.decode(errors="replace").strip() or f"hotspan ended with {done.returncode}")


def in_groups(items: list[Item], size: int) -> Iterator[list[Item]]:
    return (items[start:start + size] for start in range(0, len(items), size))


def save_in_a_tree(client: Any, saver: Saver, paths: list[bytes], files_per_task: int) -> list[Part]:
    """The few parts that are left for the last merge."""
    def submit(*parts: Any) -> Any:
        return client.submit(saver.save, *parts, retries=RETRIES, pure=False)

    level = [submit(Part([], group)) for group in in_groups(paths, files_per_task)]
    while len(level) > MERGED_AT_ONCE:
        level = [submit(*group) for group in in_groups(level, MERGED_AT_ONCE)]
    return list(client.gather(level))


def save_through(scheduler: Any, saver: Saver, paths: list[bytes], files_per_task: int) -> list[Part]:
    """Takes an address or a cluster. Raises ConnectionError if its scheduler does not answer or goes away."""
    address = getattr(scheduler, "scheduler_address", scheduler)
    try:
        client = distributed.Client(scheduler)
    except (OSError, asyncio.TimeoutError) as error:
        raise ConnectionError(f"cannot reach the scheduler at {address}: {str(error) or 'no answer'}") from error
    try:
        return save_in_a_tree(client, saver, paths, files_per_task)
    except (Exception, asyncio.CancelledError) as error:
        # What Dask raises depends on the moment: it cancels the tasks, or refuses to send more.
        cut_off = (asyncio.CancelledError, concurrent.futures.CancelledError, distributed.comm.CommClosedError)
        if isinstance(error, cut_off) or client.status != "running":
            raise ConnectionError(f"lost the scheduler at {address}; nothing was saved") from error
        raise
    finally:
        with contextlib.suppress(OSError, asyncio.TimeoutError, asyncio.CancelledError):
            client.close()


def read_paths(list_path: str) -> list[bytes]:
    text = (sys.stdin.buffer.read() if list_path == "-" else Path(list_path).read_bytes()).removeprefix(b"\xef\xbb\xbf")
    paths = text.split(b"\0") if b"\0" in text else [line.removesuffix(b"\r") for line in text.split(b"\n")]
    return [path for path in paths if path]


def refuse_to_overwrite(output: str, inputs: list[bytes]) -> None:
    """The last merge sees only summaries, so hotspan cannot do this itself."""
    target = Path(output).resolve()
    if target.is_file() and any(target.is_relative_to(Path(os.fsdecode(path)).resolve()) for path in inputs):
        raise ValueError(f"-o {output} would overwrite an input")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("-o", "--output", required=True, help="the summary to write")
    parser.add_argument("--files-from", required=True, metavar="LIST", help="paths, one to a line or NUL-separated")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--scheduler", metavar="ADDRESS", help="such as tcp://scheduler:8786; else a local cluster")
    where.add_argument("--workers", type=positive, help="the size of the local cluster (one for each processor)")
    parser.add_argument("--files-per-task", type=positive, default=50, metavar="COUNT", help="(50)")
    parser.add_argument("--hotspan", default="hotspan", metavar="PROGRAM", help="its path, here and on the workers")
    parser.add_argument("flags", nargs="*", metavar="FLAG", help="after --: flags of hotspan save, such as --budget")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    saver = Saver(options.hotspan, options.flags, os.getcwd())
    if options.scheduler:
        # Dask would log a lost scheduler again and again, with tracebacks.
        logging.disable(logging.CRITICAL)
    try:
        paths = read_paths(options.files_from)
        refuse_to_overwrite(options.output, paths + [os.fsencode(options.files_from)])
        with contextlib.ExitStack() as stack:
            cluster = options.scheduler or stack.enter_context(distributed.LocalCluster(
                n_workers=options.workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, local_directory=stack.enter_context(
                    tempfile.TemporaryDirectory())))
            parts = save_through(cluster, saver, paths, options.files_per_task)
        status = saver.run(parts, options.output).returncode
        return status if status in (DONE, PARTIAL) else UNUSABLE
    except (OSError, RuntimeError, ValueError, distributed.KilledWorker) as error:
        print(f"save_on_cluster: {error}", file=sys.stderr)
        return UNUSABLE


if __name__ == "__main__":
    sys.exit(main())
