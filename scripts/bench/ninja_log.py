"""Writes Ninja's log of a full build of any size."""
import heapq
import random
from typing import BinaryIO

JOBS = 64
BUILD_BEGAN_NS = 1_790_000_000_123_456_789


def write_log(out: BinaryIO, steps: int) -> None:
    rng = random.Random(1)
    running = [(rng.randint(20, 3000), 0) for _ in range(JOBS)]
    heapq.heapify(running)
    out.write(b"# ninja log v7\n")
    for step in range(steps):
        end, start = running[0]
        heapq.heapreplace(running, (end + rng.randint(20, 3000), end))
        output = f"obj/third_party/component_{step % 977}/src/module/file_number_{step}.cc.o"
        out.write(f"{start}\t{end}\t{BUILD_BEGAN_NS + start * 10**6}\t{output}\t{rng.getrandbits(64):x}\n".encode())
