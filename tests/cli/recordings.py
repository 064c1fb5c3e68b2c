"""What each producer writes for one piece of work. Times are milliseconds, and all of each is busy."""
from page import task
from support import event, profile


def plain(ms):
    return [event("work", 0, round(1000 * ms))]


def page(ms):
    return {"traceEvents": [event("thread_name", 0, ph="M", args={"name": "CrRendererMain"}), task(0, ms)]}


def clang(ms, source):
    return {"traceEvents": [event("OptModule", 0, 1, args={"detail": source}),
                            event("ExecuteCompiler", 0, round(1000 * ms)),
                            event("Total ExecuteCompiler", 0, round(1000 * ms), tid=2)]}


def tsc(ms, project):
    return [event("process_name", 1, ph="M", args={"name": "tsc"}),
            event("createProgram", 10, ph="B", args={"configFilePath": project}),
            event("createProgram", 10 + round(1000 * ms), ph="E")]


def pytorch(ms, rank):
    return {"schemaVersion": 1, "deviceProperties": [], "distributedInfo": {"pg_config": [{"rank": 99}], "rank": rank},
            "traceEvents": [event("aten::mm", 10, round(1000 * ms), cat="cpu_op")]}


def bazel(ms):
    return {"traceEvents": [event("thread_name", 0, ph="M", tid=0, args={"name": "Critical Path"}),
                            event("Compiling a.cc", 10, round(1000 * ms), cat="action processing")]}


def node(ms, start=0, idle=0, forks=False):
    spawn = [[{"functionName": "spawn", "url": "node:internal/child_process", "lineNumber": 1}]] * forks
    return profile(spawn + ["work"] * (round(ms) - forks) + ["(idle)"] * round(idle), start=round(1000 * start))


def node_name(pid, thread=0, second=0):
    return f"CPU.20260101.1200{second:02}.{pid}.{thread}.{thread + 1:03}.cpuprofile"
