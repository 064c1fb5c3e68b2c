"""Builds the events that lead from one task to another. Times are milliseconds."""
import json

import packets
from page import URL, ZERO, at, mark, task, us

API = "https://shop.example/api"


def data(by=None, **members):
    stack = {"stackTrace": [{"functionName": by, "url": URL, "lineNumber": 3, "columnNumber": 1}]} if by else {}
    return {"args": {"data": {**members, **stack}}}


def script(start, dur, **fields):
    return [task(start, dur, **fields), at("FunctionCall", start + 0.002, dur - 0.004, **fields)]


def callback(name, start, dur, tid=1, **members):
    return [*script(start, dur, tid=tid), at(name, start + 0.001, dur - 0.002, tid=tid, **data(**members))]


def set_timer(number, time, delay, by="later", repeats=False, **fields):
    return at("TimerInstall", time, **fields, **data(by, timerId=number, timeout=delay, singleShot=not repeats))


def fire(number, start, dur, **fields):
    return callback("TimerFire", start, dur, timerId=number, **fields)


def send(time, url=API, by="ask", **members):
    return at("ResourceSendRequest", time, **data(by, requestId=url, url=url, **members))


def finish(start, dur, downloaded, url=API):
    return [task(start, dur), at("ResourceFinish", start + dur / 2,
                                 **data(requestId=url, finishTime=(ZERO + us(downloaded)) / 1e6))]


def post(number, time, by="post", **fields):
    return at("SchedulePostMessage", time, **fields, **data(by, traceId=str(number)))


def handle(number, start, dur, **fields):
    return callback("HandlePostMessage", start, dur, traceId=str(number), **fields)


def frame(start, dur):
    return [task(start, dur), at("BeginMainThreadFrame", start + 0.001), at("Paint", start + dur - 0.5, 0.4)]


def dispatch(kind, start, dur):
    return callback("EventDispatch", start, dur, type=kind)


def between(start, end):
    return [mark("go", start), mark("done", end)]


def as_packets(trace):
    """The slices, instants and threads of a JSON trace, as a binary one."""
    events = trace["traceEvents"]
    threads = {key: i + 1 for i, key in enumerate(sorted({(e["pid"], e["tid"]) for e in events}))}
    names = {(e["pid"], e["tid"]): e["args"]["name"] for e in events if e["name"] == "thread_name"}
    out = [packets.thread(i, *key, names.get(key, ""), sequence=i) for key, i in threads.items()]
    for e in sorted((e for e in events if e["ph"] in "XI"), key=lambda e: (e["ts"], -e.get("dur", 0))):
        args = [(4, {10: key, 9: json.dumps(value)}) for key, value in e.get("args", {}).items()]
        sequence = threads[e["pid"], e["tid"]]
        kind = packets.BEGIN if e["ph"] == "X" else packets.INSTANT
        out.append(packets.event(kind, e["ts"], e["name"], args, sequence, e["cat"]))
        if e["ph"] == "X":
            out.append(packets.event(packets.END, e["ts"] + e["dur"], sequence=sequence))
    return b"".join(out)
