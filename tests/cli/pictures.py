"""Reads the SVG and HTML output without a browser."""
import base64
import gzip
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

from support import hotspan

SVG = "{http://www.w3.org/2000/svg}"


def frames_of(svg):
    """(name, depth, x, width, colour) for each frame, in percent of the width."""
    return [(frame.find(SVG + "title").text.split("\n")[0], int(frame.get("y")) // 18, float(frame.get("x")[:-1]),
             float(frame.get("width")[:-1]), frame.find(SVG + "rect").get("fill"))
            for frame in ElementTree.fromstring(svg).find(f"{SVG}svg[@id='frames']")]


class Html(HTMLParser):
    def __init__(self, *args, **options):
        super().__init__()
        self.tags, self.cells, self.findings, self.open = [], [], [], None
        self.text = hotspan(*args, "-f", "html", **options).stdout
        self.feed(self.text)
        found = re.search(r'id="data">(.*?)</script>', self.text, re.S)
        self.data = json.loads(gzip.decompress(base64.b64decode(found[1], validate=True))) if found else None

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        if tag == "dd":
            self.findings.append("")
        if tag not in ("span", "b"):
            self.open = tag

    def handle_endtag(self, tag):
        if tag not in ("span", "b"):
            self.open = None

    def handle_data(self, data):
        if self.open == "td":
            self.cells.append(data)
        elif self.open == "dd":
            self.findings[-1] += data

    def panel(self, range_id="", thread=0):
        return next(panel for panel in self.data["panels"] if (panel["id"], panel["thread"]) == (range_id, thread))

    def tree(self, *which):
        return {self.data["frames"][frame][0]: rest for _, frame, *rest in self.panel(*which)["tree"]}

    def functions(self, *which):
        return [(self.data["frames"][frame][0], *rest) for frame, *rest in self.panel(*which)["functions"]]

    def colours(self):
        """Of a diff's frames, by name, as the script draws them. They must be the same without it."""
        drawn = {name: box[5] for name, box in self.tree().items()}
        still = dict(re.findall(r'<title>(.*)\n.*?fill="(#\w+)"', self.text))
        assert still == drawn, (still, drawn)
        return drawn

    def links(self):
        """The frames that each link picks out, as names and sources, by its text."""
        return {text: sorted(tuple(self.data["frames"][frame][:2]) for frame in self.data["links"][int(link)]["frames"])
                for link, text in re.findall(r'data-link="(\d+)"[^>]*>([^<]*)', self.text)}

    def rows(self, table, **wanted):
        names, *rows = self.data[table]
        return [row for row in (dict(zip(names, row)) for row in rows) if wanted.items() <= row.items()]

    def bars(self, chart=0):
        """(name, depth, start, end, busy) for each, children first. A filler's name is None."""
        numbers, found, starts, depth, end = iter(self.data["bars"][chart]), [], {}, 0, 0
        for step, frame, lead, tail in zip(numbers, numbers, numbers, numbers):
            depth += step
            start = starts.pop(depth + 1) - lead if step < 0 else end + lead
            end = (end if step < 0 else start) + tail
            starts.setdefault(depth, start)
            found.append((self.data["frames"][frame][0] if frame >= 0 else None, depth, start, end,
                          end - start - (next(numbers) if frame < 0 else 0)))
        return found
