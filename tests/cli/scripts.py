"""Writes source maps, and traces that hold scripts as V8 records them."""
import base64
import json

from page import page, samples
from support import event, profile

BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
RUNDOWN = "disabled-by-default-devtools.v8-source-rundown"
SCRIPT, SOURCE = "https://shop.example/js/app.js", "https://shop.example/src/cart.ts"


def vlq(number):
    rest, text = abs(number) << 1 | (number < 0), ""
    while rest > 31:
        text, rest = text + BASE64[rest & 31 | 32], rest >> 5
    return text + BASE64[rest]


def mappings(*lines):
    """Each line is a list of segments, as (column, source, line, column) and perhaps a name. All count from 0."""
    texts, sums = [], [0] * 5
    for segments in lines:
        steps, sums[0] = [], 0
        for segment in segments:
            steps.append("".join(vlq(now - before) for now, before in zip(segment, sums)))
            sums[:len(segment)] = segment
        texts.append(",".join(steps))
    return ";".join(texts)


def data_url(source_map):
    return "data:application/json;charset=utf-8;base64," + base64.b64encode(json.dumps(source_map).encode()).decode()


def with_comment(text, url):
    return f"{text}\n//# sourceMappingURL={url}\n"


def function(name, line, column, url=SCRIPT):
    """The line and the column count from 1."""
    return {"functionName": name, "url": url, "lineNumber": line - 1, "columnNumber": column - 1}


def script_events(ts, text=None, parts=1, isolate="7", script_id=3, url=SCRIPT, **facts):
    """The event that names a script, and then those of its text."""
    def one(name, category, **data):
        return event(name, ts, 1, cat=category, args={"data": {"isolate": isolate, "scriptId": script_id, **data}})

    events = [one("ScriptCatchup", RUNDOWN, url=url, **facts)]
    if text is not None and parts == 1:
        events.append(one("ScriptCatchup", RUNDOWN + "-sources", sourceText=text))
    for i in range(parts if parts > 1 else 0):
        part = text[len(text) * i // parts:len(text) * (i + 1) // parts]
        events.append(one("LargeScriptCatchup", RUNDOWN + "-sources", splitIndex=i, splitCount=parts, sourceText=part))
    return events


def trace_of(places, *scripts):
    """A page with a sample of 1 ms for each (function, line, column)."""
    events = samples(profile([[frame] for frame, _, _ in places] + ["(idle)"]))
    events[1]["args"]["data"].update(lines=[line for _, line, _ in places] + [0],
                                     columns=[column for _, _, column in places] + [0])
    return page(events, *scripts)


def profile_of(*functions):
    """Each is (function, {line: ticks}), and a tick is a sample of 1 ms."""
    content = profile([[frame] for frame, ticks in functions for _ in range(sum(ticks.values()))])
    for node, (_, ticks) in zip(content["nodes"][1:], functions):
        node["positionTicks"] = [{"line": line, "ticks": count} for line, count in ticks.items()]
    return content
