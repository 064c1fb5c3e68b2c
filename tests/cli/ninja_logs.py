"""Writes Ninja's logs, as each version of Ninja would."""
import zlib

EPOCH_MS = 1_790_000_000_000


def build(steps, at=0, version=7, per_ms=10**6):
    """The lines of a build that began `at` milliseconds. A step is (start, end, output, ...)."""
    def mtime(start, end):
        moment = at + (start if version >= 6 else end)
        return {10**6: (EPOCH_MS + moment) * per_ms + 1, 10**4: (810_000_000_000 + moment) * per_ms + 1,
                0: (EPOCH_MS + moment) // 1000}[per_ms]

    return [f"{start}\t{end}\t{mtime(start, end)}\t{output}\t{zlib.crc32(outputs[0].encode()):x}"
            for start, end, *outputs in sorted(steps, key=lambda step: step[1]) for output in outputs]


def log(*builds, version=7):
    return "".join(f"{line}\n" for line in [f"# ninja log v{version}", *(line for own in builds for line in own)])


# With two jobs. Nothing runs beside the generator, which takes `generator` milliseconds.
def bakery(generator=2000):
    return [(0, 300, "oven.o"), (0, 500, "mill.o"), (300, 600, "till.o"),
            (600, 600 + generator, "menu.h", "/out/menu.h"), (600 + generator, 700 + generator, "app")]
