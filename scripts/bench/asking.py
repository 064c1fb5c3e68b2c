"""What `hotspan mcp` takes to answer a first question about a trace, and further ones."""
import json
import subprocess
import time
from pathlib import Path

from race import Command

Question = tuple[str, dict[str, object]]

FIRST: Question = ("report", {})
FURTHER: dict[str, Question] = {
    "top": ("top", {}),
    "tree -r task@max": ("tree", {"range": "task@max"}),
    "list tasks": ("list", {"kind": "tasks"}),
    "top --by event -t all": ("top", {"by": "event", "thread": "all"}),
    "the report again": FIRST,
}


def seconds_of_session(server: Command, trace: Path) -> list[float]:
    """The time of the first question, and then of each further one."""
    times = []
    with subprocess.Popen(server.words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin and process.stdout
        for tool, arguments in FIRST, *FURTHER.values():
            params: dict[str, object] = {"name": tool, "arguments": dict(arguments, files=[str(trace)])}
            began = time.perf_counter()
            print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}),
                  file=process.stdin, flush=True)
            result = json.loads(process.stdout.readline())["result"]
            times.append(time.perf_counter() - began)
            if result["isError"]:
                raise RuntimeError(result["content"][0]["text"])
    return times
