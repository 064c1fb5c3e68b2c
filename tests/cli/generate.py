"""Seeded traces and profiles that are full of hard cases, and the many ways to write one down."""
import gzip
import json
import subprocess

from support import event, profile

NAMES = ["a", "b", "c", "parse", 'say "hi"', "日本語", "x" * 70, "},{"]
CATEGORIES = ["v8", "blink", "v8,gc"]
THREADS = [(1, 1), (1, 2), (2, 1), ("main", 18446744073709551615)]

# A thread that starts parsing in the middle of the file can take any of these for an event.
DECOY = event("MinorGC", 5, 1000, cat="devtools.timeline")
DECOY_CALL = event("FunctionCall", 5, 9, pid=77, cat="devtools.timeline",
                   args={"data": {"functionName": "decoy", "url": "https://decoy.example/a.js"}})
DECOY_START = event("TracingStartedInBrowser", 7, ph="I")
DECOYS = [{"list": [DECOY_CALL, DECOY_START] * 3},
          {"text": "}," + json.dumps(DECOY) + ",\n{"}, {"list": [DECOY] * 6}, {"traceEvents": [DECOY, DECOY]},
          {"name": "decoy", "ts": 1, "text": "\\" * 33}]


def slices_and_spans(random, count, ties=True):
    """With ties, many events share a time; without, no two do, so that file order means nothing."""
    times = random.choices(range(1, count // 3), k=count) if ties else random.sample(range(1, 20 * count), count)
    origin = random.choice([0, -50, 10**11])
    events = []
    for time in times:
        pid, tid = random.choice(THREADS)
        e = event(random.choice(NAMES), origin + time + random.choice([0, 0, 0.125]),
                  ph=random.choice("XXXXBBEEbbeeSFiC"), pid=pid, tid=tid, cat=random.choice(CATEGORIES))
        if e["ph"] == "X":
            e["dur"] = random.choice([0, 1, 2, 5, 0.25, random.randrange(max(times))])
        elif e["ph"] == "E":
            for key in random.sample(["name", "cat"], random.randrange(3)):
                del e[key]
        elif e["ph"] in "beSF":
            e.update(name=random.choice(NAMES[:2]), cat=random.choice(CATEGORIES[:2]))
            e.update(random.choice([{"id": "0x1"}] + (e["ph"] in "be") * [
                {"id": "0x1", "scope": "s"}, {"id2": {"local": "0x1"}}, {"id2": {"global": "0x1"}}]))
        if random.random() < 0.2:
            e["args"] = random.choice(DECOYS)
        events.append(e)
    return events


def many_names(random, count):
    """Slices, measures and marks with hundreds of names and args, each of which comes back far from where it was."""
    events = []
    for i in range(count):
        ts, name = 1000 + 100 * i, f"name {random.randrange(count // 4)}"
        events += [event(name, ts, random.randint(20, 40), args={"detail": f"name {random.randrange(count // 4)}"}),
                   event(f"name {random.randrange(count // 4)}", ts + 5, random.randint(1, 9)),
                   event(name, ts + 50, ph="I", cat="blink.user_timing"),
                   event(name, ts + 60, ph="b", cat="blink.user_timing", id=i),
                   event(name, ts + random.randint(61, 90), ph="e", cat="blink.user_timing", id=i)]
    return events


COMMANDS_OVER_NAMES = ["report", "report -f html", "top -n0 --by event", "top -n0 --by arg:detail",
                       "top -n0 --by timing", "top -n0 --by span", "tree -n0", "list marks -n0", "list spans -n0",
                       "diff -n0 --by event", "save -o - --by event", "save -o - --by timing"]


def cpu_profile(random, count):
    frames = ["a", "b", "c", {"functionName": "a", "url": "file:///other.js", "lineNumber": 3, "columnNumber": 1},
              {"functionName": "", "url": "file:///app.js", "lineNumber": 9, "columnNumber": 0}]
    stacks = [random.choice(["(program)", "(program)", "(idle)", "(garbage collector)"]) if random.random() < 0.4
              else [random.choice(frames[:2]), *random.choices(frames, k=random.randrange(4))] for _ in range(count)]
    step_back = random.choice([0, 150, 20000])
    deltas = [-random.randint(0, step_back) if random.random() < 0.15 else random.randint(1, 200) for _ in stacks]
    return profile(stacks, deltas, start=10**7)


def as_chunks(random, source, pid):
    """The same id in every process, and another thread for the chunks, as Chrome has it."""
    parents = {child: {"parent": node["id"]} for node in source["nodes"] for child in node["children"]}
    nodes = [{"id": node["id"], "callFrame": node["callFrame"], **parents.get(node["id"], {})}
             for node in source["nodes"]]
    events, at, sent = [], 0, 0
    while at < len(source["samples"]):
        end = at + random.randint(1, 40)
        known = max(sent, *source["samples"][at:end])
        data = {"cpuProfile": {"nodes": nodes[sent:known], "samples": source["samples"][at:end]},
                "timeDeltas": source["timeDeltas"][at:end]}
        events.append(event("ProfileChunk", 10**7 + at, ph="P", pid=pid, tid=9, id="0x1", args={"data": data}))
        at, sent = end, known
    events.insert(random.randrange(len(events)), event("Profile", 10**7, ph="P", pid=pid, id="0x1"))
    return events


def interleave(random, *lists):
    """Keeps the order within each list."""
    turns = [source for items in lists for source in [iter(items)] * len(items)]
    random.shuffle(turns)
    return [next(source) for source in turns]


def shuffle_keys(random, value):
    if isinstance(value, dict):
        return {key: shuffle_keys(random, value[key]) for key in random.sample(list(value), len(value))}
    return [shuffle_keys(random, item) for item in value] if isinstance(value, list) else value


def layouts(random, document):
    """Other texts with the same meaning, by name."""
    compact = json.dumps(document, separators=(",", ":"), ensure_ascii=False)
    yield "compact", compact.encode()
    yield "keys shuffled", json.dumps(shuffle_keys(random, document)).encode()
    yield "indented, CRLF", json.dumps(document, indent=2).replace("\n", "\r\n").encode()
    yield "byte order mark", compact.encode("utf-8-sig")
    yield "UTF-16", compact.encode("utf-16")
    if "traceEvents" in document:
        lines = list(map(json.dumps, document["traceEvents"]))
        yield "bare array", ("[" + ",\n".join(lines) + "]").encode()
        yield "array left open", ("[\n" + "".join(line + ",\n" for line in lines)).encode()
        yield "JSON Lines", "\n".join(lines).encode()
        yield "decoys in metadata", json.dumps({"before": DECOYS * 3, **document, "after": [DECOY] * 40}).encode()
    else:
        yield "inspector's wrapper", json.dumps({"id": 1, "result": {"profile": document}}).encode()


def packings(text):
    yield "plain", text
    yield "gzip", gzip.compress(text, 1)
    yield "gzip members", b"".join(gzip.compress(text[at:at + 5000], 1) for at in range(0, len(text), 5000))
    yield "zstd", subprocess.run(["zstd", "-c"], input=text, capture_output=True, check=True).stdout


def tuning(random):
    """Buffers so small that everything spills and is merged in several levels. Whole pages are mapped."""
    block = random.choice([random.randint(64, 900), 4096, 8192])
    return {"HOTSPAN_TUNE": f"block={block},spool=512,table=256,sort={random.randint(1, 9)},"
                            f"ways={random.randint(2, 3)},samples={random.randint(1, 9)}"}
