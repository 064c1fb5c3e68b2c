"""Inputs that push on each limit, streamed through a pipe.

test_limits.py runs them small. `make limits` runs this file, which tries them at full size under a cap on
address space and processor time, and then finds how many of each thing the default --mem holds.
"""
import contextlib
import itertools
import json
import os
import resource
import subprocess
import sys
import tempfile
import zlib
from collections import namedtuple

from terminal import start

MIB = 1 << 20
EVENT = b'{"name":"a","ph":"X","pid":1,"tid":1,"ts":1,"dur":5}'
Outcome = namedtuple("Outcome", "status result message seconds peak_mib")


def repeated(byte, count):
    yield from itertools.repeat(byte * MIB, count // MIB)
    yield byte * (count % MIB)


def joined(item, count, before=b"[", after=b"]"):
    yield before
    for first in range(0, count, 10000):
        yield b"," * (first > 0) + b",".join(map(item, range(first, min(first + 10000, count))))
    yield after


def long_argument(size):
    return itertools.chain([b"[" + EVENT[:-1] + b',"args":{"text":"'], repeated(b"x", size), [b'"}}]'])


def long_name(size):
    return itertools.chain([b'[{"ph":"X","ts":1,"dur":5,"name":"'], repeated(b"x", size), [b'"}]'])


def brackets(count):
    return repeated(b"[", count)


def packed_spaces(size):
    """One gzip stream. A full flush makes a piece that can be repeated without packing it again."""
    packer = zlib.compressobj(9, wbits=-15)
    head, spaces, tail = b"[" + EVENT, b" " * MIB, b"]"
    yield b"\x1f\x8b\x08" + bytes(7) + packer.compress(head) + packer.flush(zlib.Z_FULL_FLUSH)
    piece, checksum = packer.compress(spaces) + packer.flush(zlib.Z_FULL_FLUSH), zlib.crc32(head)
    for _ in range(size // MIB):
        checksum = zlib.crc32(spaces, checksum)
        yield piece
    length = len(head) + size // MIB * MIB + len(tail)
    yield packer.compress(tail) + packer.flush()
    yield zlib.crc32(tail, checksum).to_bytes(4, "little") + (length % 2**32).to_bytes(4, "little")


def nested_slices(count):
    return joined(lambda i: b'{"name":"a","ph":"X","ts":%d,"dur":%d}' % (1 + i, 2 * (count - i)), count)


def overlapping_slices(count):
    return joined(lambda i: b'{"name":"a","ph":"X","ts":%d,"dur":%d}' % (1 + i, count), count)


def open_begins(count):
    """Then as many ends that match none of them, each of which could search them all."""
    return joined(lambda i: b'{"name":"%s","ph":"%s","ts":%d}' % (*[(b"a", b"B"), (b"b", b"E")][i >= count], 1 + i),
                  2 * count)


def open_spans(count):
    return joined(lambda i: b'{"name":"a","cat":"c","ph":"%s","id":%d,"ts":%d}' % (
        b"e" if i >= count else b"b", i % count, 1 + i), 2 * count)


def threads(count):
    return joined(lambda i: b'{"name":"a","ph":"X","pid":1,"tid":%d,"ts":1,"dur":1}' % i, count)


def names(count):
    return joined(lambda i: b'{"name":"name %010d","ph":"X","ts":%d,"dur":1}' % (i, 1 + i), count)


def call_tree(count, parent=lambda i: i // 2):
    """Every node is sampled. They share a thousand functions, and no two siblings share one."""
    return itertools.chain(
        joined(lambda i: b'{"id":%d,"parent":%d,"callFrame":{"functionName":"f%d"}}' % (i + 2, parent(i + 2), i % 1000),
               count, b'{"startTime":0,"endTime":%d,"nodes":[{"id":1,"callFrame":{"functionName":"(root)"}},' % count),
        joined(lambda i: b"%d" % (i + 2), count, b',"samples":['),
        joined(lambda i: b"1", count, b',"timeDeltas":[', b"]}"))


def deep_stack(count):
    return call_tree(count, lambda node: node - 1)


def node_cycle(count):
    return call_tree(count, lambda node: node - 1 if node > 2 else count + 1)


def run(pieces, *args, **options):
    """Runs `top` on the pieces, for its first row."""
    with tempfile.TemporaryFile() as out, start("top", "-", "-n1", "-f", "json", *args, stdout=out, bufsize=0,
                                                **options) as process:
        with contextlib.suppress(BrokenPipeError), process.stdin:
            for piece in pieces:
                process.stdin.write(piece)
        message = process.stderr.read().decode().strip()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        return Outcome(process.returncode, json.loads(out.read() or "null"), message, usage.ru_utime + usage.ru_stime,
                       usage.ru_maxrss // 1024)


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (768 * MIB, 768 * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def most_that_fit(fits, first_try):
    """Searches until the count that fits is within an eighth of one that does not."""
    good, bad = 0, first_try
    while fits(bad):
        good, bad = bad, 2 * bad
    while bad - good > bad // 8:
        middle = (good + bad) // 2
        good, bad = (middle, bad) if fits(middle) else (good, middle)
    return f"{good:,} fit, {bad:,} do not"


def commands_with(tables):
    return (["top"], ["report"], ["tree"], ["tree", "--callers"], ["report", "-f", "html"], ["cut", "-r", "0s.."],
            ["sql", f"SELECT count(*) FROM {tables}"], ["index"])


def measure_commands(make, first_try, commands):
    """Commands keep different things for each thread and node, so each has a limit of its own."""
    with tempfile.TemporaryDirectory() as folder:
        def fits(args, count):
            path = os.path.join(folder, f"{count}.json")
            if not os.path.exists(path):
                with open(path, "wb") as file:
                    file.writelines(make(count))
            with start(*args, path, "-j2", stdout=subprocess.DEVNULL, cwd=folder, preexec_fn=capped) as process:
                process.communicate()
            return process.returncode == 0

        for args in commands:
            print(f"{make.__name__}, {' '.join(args)}: {most_that_fit(lambda count: fits(args, count), first_try)}",
                  flush=True)


def main():
    failed = False
    for make, size, status in [
        (long_argument, 10**9, 0), (long_name, 10**9, 2), (brackets, 10**9, 2), (packed_spaces, 10**10, 0),
        (nested_slices, 10**6, 0), (overlapping_slices, 10**6, 0), (open_begins, 10**6, 0), (open_spans, 10**6, 0),
        (threads, 10**5, 0), (names, 10**7, 0), (deep_stack, 10**6, 0), (node_cycle, 10**6, 2),
    ]:
        got = run(make(size), "-j2", preexec_fn=capped)
        failed |= got.status != status
        print(f"{'ok' if got.status == status else 'FAILED':6} {make.__name__:18} {size:14,}  exit {got.status} "
              f"{got.seconds:5.1f} s {got.peak_mib:4} MiB  {got.message}", flush=True)
    measure_commands(threads, 1 << 18, commands_with("slices JOIN threads USING (pid, tid)"))
    measure_commands(call_tree, 1 << 21, commands_with("samples JOIN stacks ON id = stack_id"))
    measure_commands(names, 1 << 20, [["tree", "--by", "event"]])
    for make in nested_slices, open_begins:
        found = most_that_fit(lambda count: run(make(count), "-j2", preexec_fn=capped).status == 0, 1 << 20)
        print(f"{make.__name__}: {found}", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
