#!/usr/bin/env python3
"""`binary_trace.py COPIES` writes a Perfetto trace of about 3.6 MB a copy: one recording, played again and again."""
import gzip
import sys
from pathlib import Path
from typing import BinaryIO, Iterator

RECORDING = Path(__file__).resolve().parents[2] / "testdata" / "perfetto" / "planted.pftrace.gz"
PERIOD_NS = 15 * 10**9
WIDE = 10  # bytes of a number that changes from copy to copy, so that no length does

# Fields of a packet, of a clock snapshot and its clocks, of a track and of an event.
SNAPSHOT, TIMESTAMP, EVENT, CLOCK_ID, TRACK = 6, 8, 11, 58, 60
CLOCK, READING, UNIT = 1, 2, 4
UUID, PROCESS, THREAD, PARENT, COUNTER = 1, 3, 4, 5, 8
EVENT_TRACK = 11

Field = tuple[int, int, int | bytes]  # the number, the wire type and the value
Piece = bytes | tuple[int, int]  # what never changes, or a number and its step for each copy


def read_varint(data: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while True:
        value |= (data[at] & 127) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 128:
            return value, at


def varint(value: int, width: int = 0) -> bytes:
    width = width or max(1, -(-value.bit_length() // 7))
    return bytes(value >> 7 * i & 127 | (128 if i + 1 < width else 0) for i in range(width))


def fields(data: bytes) -> Iterator[Field]:
    at = 0
    while at < len(data):
        tag, at = read_varint(data, at)
        value, at = read_varint(data, at) if tag & 7 in (0, 2) else (8 if tag & 7 == 1 else 4, at)
        yield tag >> 3, tag & 7, data[at:at + value] if tag & 7 else value
        at += value if tag & 7 else 0


def numbers_in(data: bytes) -> dict[int, int]:
    return {number: value if isinstance(value, int) else 0 for number, _, value in fields(data)}


def framed(number: int, pieces: list[Piece]) -> list[Piece]:
    size = sum(len(piece) if isinstance(piece, bytes) else WIDE for piece in pieces)
    return [varint(number << 3 | 2) + varint(size), *pieces]


class Template:
    """Each copy is later than the one before, and has async tracks of its own."""

    def __init__(self, recording: bytes) -> None:
        self.async_tracks: set[int] = set()
        self.pieces: list[Piece] = []
        for _, _, packet in fields(recording):
            assert isinstance(packet, bytes)
            for piece in framed(1, self.rewrite((), packet)):
                if isinstance(piece, bytes) and self.pieces and isinstance(self.pieces[-1], bytes):
                    piece = self.pieces[-1] + piece
                    self.pieces.pop()
                self.pieces.append(piece)

    def step(self, place: tuple[int, ...], value: int, beside: dict[int, int]) -> int:
        if place == (TIMESTAMP,) and beside.get(CLOCK_ID, 64) != 64:
            return PERIOD_NS
        if place == (SNAPSHOT, CLOCK, READING):
            return PERIOD_NS // beside.get(UNIT, 1)
        if place == (TRACK, UUID) and not beside.keys() & {PROCESS, THREAD, COUNTER}:
            self.async_tracks.add(value)
        names_track = place in ((TRACK, UUID), (TRACK, PARENT), (EVENT, EVENT_TRACK))
        return 2**40 if names_track and value in self.async_tracks else 0

    def rewrite(self, place: tuple[int, ...], message: bytes) -> list[Piece]:
        beside = numbers_in(message)
        pieces: list[Piece] = []
        for number, wire_type, value in fields(message):
            tag = varint(number << 3 | wire_type)
            if isinstance(value, int):
                step = self.step((*place, number), value, beside)
                pieces += [tag, (value, step) if step else varint(value)]
            elif (*place, number) in ((SNAPSHOT,), (SNAPSHOT, CLOCK), (TRACK,), (EVENT,)):
                pieces += framed(number, self.rewrite((*place, number), value))
            else:
                pieces.append(tag + (varint(len(value)) if wire_type == 2 else b"") + value)
        return pieces

    def copy(self, index: int) -> bytes:
        return b"".join(piece if isinstance(piece, bytes) else varint((piece[0] + index * piece[1]) % 2**64, WIDE)
                        for piece in self.pieces)


def write_binary_trace(out: BinaryIO, copies: int) -> None:
    template = Template(gzip.decompress(RECORDING.read_bytes()))
    for index in range(copies):
        out.write(template.copy(index))


if __name__ == "__main__":
    write_binary_trace(sys.stdout.buffer, int(sys.argv[1]))
