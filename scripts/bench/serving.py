"""What `hotspan view` takes to answer its page."""
import http.client
import json
import re
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

from race import Command

ZOOMS = 1000
PIXELS = 1600
CLOSEST_US = 100


@dataclass
class Served:
    first_chart: float  # seconds, from the command
    slow_zoom: float    # the 95th percentile
    peak_mib: float


def peak_mib(pid: int) -> float:
    status = Path(f"/proc/{pid}/status")
    found = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(found[1]) / 1024 if found else float("nan")


def zoom_about(view: Command, wall_us: int) -> Served:
    """The main thread's chart, whole and then at random places. Every power of ten of the zoom is as likely."""
    began = time.perf_counter()
    with subprocess.Popen(view.words, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = urlsplit(server.stdout.readline().strip() if server.stdout else "")
            if not address.port:
                raise RuntimeError("hotspan view did not start")
            connection = http.client.HTTPConnection("127.0.0.1", address.port)

            def fetch(path: str) -> bytes:
                connection.request("GET", address.path + path)
                response = connection.getresponse()
                if response.status != 200:
                    raise RuntimeError(f"hotspan view, {path}: {response.read().decode()}")
                return response.read()

            def zoom(start: int, width: int) -> float:
                asked = time.perf_counter()
                json.loads(fetch(f"bars?charts=0&start={start}&end={start + width}&pixels={PIXELS}"))
                return time.perf_counter() - asked

            fetch("")
            zoom(0, wall_us)
            first_chart = time.perf_counter() - began
            random = Random(1)
            widths = [int(CLOSEST_US * (wall_us / CLOSEST_US) ** random.random()) for _ in range(ZOOMS)]
            times = [zoom(random.randint(0, wall_us - width), width) for width in widths]
            return Served(first_chart, statistics.quantiles(times, n=20)[-1], peak_mib(server.pid))
        finally:
            server.terminate()
