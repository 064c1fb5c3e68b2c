"""What `hotspan view` takes until its page has drawn, in headless Chromium."""
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from inputs import ROOT
from race import Command, run

CONSUMERS = ROOT / "tests" / "consumers"
NEEDS = "needs: chromium, and npm ci --prefix tests/consumers"


@dataclass
class Drawn:
    first_chart: float  # seconds, from the command
    usual_zoom: float   # the median, from the input
    slow_zoom: float    # the 95th percentile
    resident_mib: float


def is_possible() -> bool:
    return bool(shutil.which("node") and shutil.which("chromium")) and (CONSUMERS / "node_modules").exists()


def zoom_about(binary: Path, trace: Path) -> Drawn:
    done = run(Command(["env", f"HOTSPAN={binary}", "node", CONSUMERS / "view_speed.mjs", trace]))
    return Drawn(**json.loads(done.output))
