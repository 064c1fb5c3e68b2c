"""The questions that are timed side by side, each with the most that it may take of release 0.2's time."""
import os
import shlex
from pathlib import Path

NO_SLOWER = 1.1

GOALS = {
    "report": 0.85,
    "report -j1": NO_SLOWER,
    "report -f html": 0.4,
    "top": NO_SLOWER,
    "tree --native": NO_SLOWER,
    "top --by event -t all": NO_SLOWER,
    "top --by event -t all --percentiles": 0.55,
    "top -t all --where arg:data.type=click": NO_SLOWER,
    "stat": NO_SLOWER,
    "list stacks -f jsonl": 0.5,
    "list events -t all -f jsonl": NO_SLOWER,
    "list events -t all -f csv": 0.25,
    "sql 'select name, sum(self_us) from slices group by 1'": 0.6,
    """sql "select args ->> '$.data.url', count(*) from events group by 1" """: 0.5,
    "export -f sqlite -o OUT.db": 0.6,
    "export -f svg": NO_SLOWER,
    "save -o OUT.json": NO_SLOWER,
    "cut -r 0.2s..0.7s -o OUT.json": 0.75,
    "cut --max-size 20M -o OUT.json": 0.6,
    "cut -o OUT.json.gz": 0.3,
    "index --index-dir OUT": 0.85,
}


def words_of(question: str, folder: Path, writer: str) -> list[str]:
    """Each writer gets names of its own, since one binary may refuse to replace what another wrote."""
    name = str(folder / f"{writer}-{list(GOALS).index(question)}")
    words = [word.replace("OUT", name) for word in shlex.split(question)]
    return words if "OUT" in question else [*words, "-o", os.devnull]


def suits_profile(question: str) -> bool:
    return not any(word in question for word in ("event", "slices", "--where"))
