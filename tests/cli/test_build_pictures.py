"""Pictures of builds and of allocations."""
import gzip
import json
import re
import unittest

from pictures import Html, frames_of
from support import RECORDED, TestCase, event, hotspan


def compilation(root, *headers):
    """Each header, given with its length, is included by the one before it."""
    return {"beginningOfTime": 1, "traceEvents": [
        event("process_name", 0, ph="M", args={"name": "clang"}), event("ExecuteCompiler", 0, 90_000),
        *(event("Source", 1000 + depth, dur, args={"detail": f"{root}/{name}"})
          for depth, (name, dur) in enumerate(headers))]}


def log(*steps):
    """Times are milliseconds."""
    return "# ninja log v5\n" + "".join(f"{start}\t{end}\t0\t{name}\t{i:x}\n"
                                        for i, (start, end, name) in enumerate(steps))


class Subjects(TestCase):
    def test_the_svg_names_a_header_and_starts_its_label_with_the_file(self):
        path = self.write("a.json", compilation("/home/me/a/very/long/way/down/to/include", ("common.h", 45_000)))
        for args, stdin in ((path,), b""), (("-",), path.read_bytes()):
            svg = hotspan("export", "-f", "svg", *args, stdin=stdin).stdout
            self.assertEqual(frames_of(svg)[2][:4], ("/home/me/a/very/long/way/down/to/include/common.h", 2, 0, 50))
            self.assertRegex(svg, "<text [^>]*>common.h<tspan[^>]*> in \u2026/[^<]*/to/include/</tspan>")
        self.assertEqual(frames_of(hotspan("export", "-f", "svg", "--by", "event", path).stdout)[2][0], "Source")

    def test_the_svg_names_checked_files_and_targets(self):
        self.assertRegex(hotspan("export", "-f", "svg", RECORDED / "tsc-trace.json.gz").stdout, r"<text [^>]*>lib\.dom")
        build = json.loads(gzip.decompress((RECORDED / "bazel-profile.json.gz").read_bytes()))
        build["traceEvents"].append(event("Linking out/app", 1_000_000, 5_000_000, tid=999, cat="action processing",
                                          args={"target": "//main:app"}))
        self.assertRegex(hotspan("export", "-f", "svg", self.write("bazel.json", build)).stdout,
                         "<text [^>]*>Linking out/app<tspan[^>]*> of //main:app<")

    def test_a_diff_pairs_headers_across_checkouts(self):
        base = self.write("base/a.json", compilation("/old", ("common.h", 10_000)))
        new = self.write("new/a.json", compilation("/new", ("common.h", 70_000), ("regex", 60_000)))
        tree = Html("diff", base, new).tree()
        self.assertEqual({name: (box[2], box[0], box[6]) for name, box in tree.items() if "/" in name},
                         {"/new/common.h": (10_000, 70_000, ""), "/new/regex": (0, 60_000, "new")})
        self.assertIn("/new/common.h / /new/regex", Html("diff", base, new).cells)
        hotspan("save", base, "-o", self.folder / "saved.json")
        self.assertIn("There is no graph", Html("diff", self.folder / "saved.json", new).text)


class Steps(TestCase):
    STEPS = (0, 500, "gen/table.h"), (500, 600, "obj/a.cc.o"), (500, 700, "obj/b.cc.o"), (700, 750, "app")
    ROWS = [[("gen/table.h", 0, 500), ("obj/b.cc.o", 500, 700), ("app", 700, 750)], [("obj/a.cc.o", 500, 600)]]

    def assert_steps(self, html):
        rows = [[(name, start / 1000, end / 1000) for name, _, start, end, _ in html.bars(i)]
                for i, chart in enumerate(html.rows("charts")) if chart["steps"]]
        self.assertEqual(sorted(sum(rows, [])), sorted(sum(self.ROWS, [])))
        self.assertEqual((len(rows), html.data["end"]), (2, 750_000))

    def test_a_log_has_a_row_for_each_step_that_ran_at_once(self):
        html = Html(self.write(".ninja_log", log(*self.STEPS)))
        self.assert_steps(html)
        self.assertEqual(len(html.rows("threads")), 1)

    def test_traces_stand_at_the_time_of_their_steps(self):
        self.write(".ninja_log", log(*self.STEPS))
        for name in "obj/a.cc.json", "obj/stale.cc.json":
            self.write(name, compilation("/src", ("common.h", 45_000)))
        html = Html(self.folder)
        self.assert_steps(html)
        self.assertEqual([(chart["name"].split("/")[-1], chart["shift"]) for chart in html.rows("charts", steps=False)],
                         [("a.cc.json", 500_000)])
        self.assertEqual(html.tree()["/src/common.h"][0], 90_000)
        self.assertEqual(html.links()["gen/table.h"], [("gen/table.h", "")])
        self.assertEqual(re.findall(r'<h2>(Steps|Headers)|id="(explorer)"', html.text),
                         [("Steps", ""), ("", "explorer"), ("Headers", "")])


class Allocations(TestCase):
    def heap(self, name, size):
        def node(function, self_size, *children):
            frame = {"functionName": function, "url": "file:///app.js", "lineNumber": 0, "columnNumber": 0}
            return {"callFrame": frame, "selfSize": self_size, "id": 0, "children": children}
        return self.write(name, json.dumps({"head": node("(root)", 0, node("main", 500, node("grow", size))),
                                            "samples": []}))

    def test_the_svg_is_in_bytes(self):
        svg = hotspan("export", "-f", "svg", self.heap("a.heapprofile", 1_499_500)).stdout
        self.assertIn("<title>main\n1.50 MB, 100%, self 500 B, app.js:1</title>", svg)

    def test_the_page_is_in_bytes_and_has_no_timeline(self):
        html = Html(self.heap("a.heapprofile", 2000))
        self.assertEqual((html.data["bytes"], html.functions()), (True, [("grow", 2000, 2000), ("main", 500, 2500)]))
        self.assertEqual((html.rows("threads"), html.rows("charts"), html.panel()["slices"]), ([], [], False))

    def test_a_diff_is_in_bytes(self):
        html = Html("diff", self.heap("a.heapprofile", 2000), self.heap("b.heapprofile", 7000))
        self.assertEqual(html.tree()["grow"][:4], [7000, 7000, 2000, 2000])
        self.assertIn("Orange allocates more", html.text)
        self.assertEqual(re.findall('<th align="right">(self|total|bytes|count)', html.text), ["self", "total"])


if __name__ == "__main__":
    unittest.main()
