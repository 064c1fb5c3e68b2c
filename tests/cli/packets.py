"""Writes Perfetto's binary traces. A message is a list of (field, value), or a dict where no field repeats."""
import struct

BEGIN, END, INSTANT, COUNTER = 1, 2, 3, 4


class Fixed(int):
    """A fixed64."""


def varint(number):
    number &= 2 ** 64 - 1
    out = bytearray()
    while number > 127:
        out.append(number & 127 | 128)
        number >>= 7
    return bytes(out + bytes([number]))


def message(fields):
    out = b""
    for number, value in fields.items() if isinstance(fields, dict) else fields:
        if isinstance(value, (Fixed, float)):
            out += varint(number << 3 | 1) + struct.pack("<Q" if isinstance(value, Fixed) else "<d", value)
        elif isinstance(value, int):
            out += varint(number << 3) + varint(value)
        else:
            body = value.encode() if isinstance(value, str) else value if isinstance(value, bytes) else message(value)
            out += varint(number << 3 | 2) + varint(len(body)) + body
    return out


def packet(fields, sequence=1):
    return message({1: message(fields) + message({10: sequence})})


def thread(uuid=1, pid=5, tid=6, name="main", sequence=1):
    """Clears the sequence, and makes a thread's track its default."""
    return packet({13: 1, 59: {11: {11: uuid}}, 60: {1: uuid, 4: {1: pid, 2: tid, 5: name}}}, sequence)


def track(fields, sequence=1):
    return packet({60: fields}, sequence)


def event(kind, us, name=None, more=(), sequence=1, cat="app"):
    named = [] if name is None else [(22, cat), (23, name)]
    return packet({8: round(us * 1000), 13: 2, 11: [(9, kind), *named, *more]}, sequence)


def whole(name, start, end, more=(), sequence=1):
    on_track = [field for field in more if field[0] == 11]
    return event(BEGIN, start, name, more, sequence) + event(END, end, None, on_track, sequence)
