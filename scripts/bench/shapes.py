"""Inputs that never repeat themselves: each name, measure or function is new."""
import random
from itertools import islice
from typing import BinaryIO, Iterable, Iterator

CALL_US = 25
FUNCTIONS_IN_TREE = 5000


def write_list(out: BinaryIO, opening: str, items: Iterable[str], closing: str) -> None:
    rest, separator = iter(items), ""
    out.write(opening.encode())
    while some := list(islice(rest, 10000)):
        out.write((separator + ",\n".join(some)).encode())
        separator = ",\n"
    out.write(closing.encode())


def event(phase: str, category: str, name: str, ts: int, rest: str) -> str:
    return f'{{"ph":"{phase}","cat":"{category}","name":"{name}","pid":7,"tid":7,"ts":{1000 + ts},{rest}}}'


def operator_us(index: int) -> int:
    return 1 + index % 17


def write_operators(out: BinaryIO, count: int) -> None:
    """As PyTorch writes them: an address in each name, and each inside a call of a module."""
    def events() -> Iterator[str]:
        for i in range(count):
            yield event("X", "python_function", "nn.Module: Linear", 40 * i, f'"dur":{CALL_US},"args":{{}}')
            yield event("X", "python_function", f"<built-in method contiguous of Tensor object at {64 * i:#014x}>",
                        40 * i + 2, f'"dur":{operator_us(i)},"args":{{}}')

    write_list(out, '{"traceEvents":[', events(), "]}")


def write_instantiations(out: BinaryIO, count: int, unit: int) -> None:
    """As clang writes them: a long type in each detail."""
    def instantiation(i: int) -> str:
        element = f"engine::Component<engine::Unit{unit}, {i}, std::char_traits<wchar_t>>"
        detail = f"std::vector<{element}, std::allocator<{element}>>::_M_realloc_insert<const {element} &>"
        return event("X", "", "InstantiateFunction", 900 * i, f'"dur":{500 + i % 300},"args":{{"detail":"{detail}"}}')

    whole = event("X", "", "ExecuteCompiler", 0, f'"dur":{900 * count}')
    write_list(out, '{"traceEvents":[', map(instantiation, range(count)), f",\n{whole}]}}")


def write_measures(out: BinaryIO, count: int) -> None:
    write_list(out, '{"traceEvents":[',
               (event(phase, "blink.user_timing", f"GET /orders/{i}", 100 * i + offset, f'"id2":{{"local":"{i:#x}"}}')
                for i in range(count) for phase, offset in (("b", 0), ("e", 1 + i % 90))), "]}")


def write_call_tree(out: BinaryIO, nodes: int, functions: int, seed: int = 0) -> None:
    """A profile with one sample in each node, and a random earlier node as its parent."""
    chance = random.Random(seed)

    def node(number: int) -> str:
        own = number % functions
        return (f'{{"id":{number},"parent":{chance.randrange(1, number)},"callFrame":{{"functionName":"f{own}",'
                f'"url":"file:///app.js","lineNumber":{own},"columnNumber":0}}}}')

    ids = range(2, nodes + 2)
    write_list(out, '{"nodes":[{"id":1,"callFrame":{"functionName":"(root)"}},', map(node, ids), "],")
    write_list(out, '"startTime":0,"samples":[', map(str, ids), "],")
    write_list(out, '"timeDeltas":[', (str(chance.randrange(100, 900)) for _ in ids), "]}")
