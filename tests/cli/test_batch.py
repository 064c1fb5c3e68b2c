"""Many files at once: folders, --files-from, files that fail, and the spread that stat reports."""
import gzip
import json
import shutil
from collections import Counter

from support import DATA, RECORDED, TestCase, by_name, event, hotspan, result, rows


class Batches(TestCase):
    def run_of(self, name, milliseconds):
        return self.write(name, [event("work", 0, milliseconds * 1000)])

    def paths(self, *args, **options):
        return [row["path"] for row in rows("stat", *args, cwd=self.folder, **options)]

    def test_a_folder_is_read_in_name_order_without_hidden_files(self):
        for name in "b/2.json", "c.json", "a.json", "b/10.json", ".git/x.json", "b/.y.json":
            self.run_of("runs/" + name, 1)
        (self.folder / "runs/b/loop").symlink_to("..")
        self.assertEqual(self.paths("runs"), ["runs/a.json", "runs/b/10.json", "runs/b/2.json", "runs/c.json"])

    def test_linked_folders_are_read_once_and_loops_not_at_all(self):
        for name in "runs/m/1.json", "runs/m.json", "runs/.store/2.json", "far/x/3.json", "far/no.json", "no.json":
            self.run_of(name, 1)
        for link, target in (("runs/alias", "m"), ("runs/b", "../far/x"), ("runs/c", "../far/x"), ("runs/z", ".store"),
                             ("runs/up", ".."), ("runs/m/here", "."), ("far/x/up", ".."), ("far/x/back", "../../runs"),
                             ("far/x/top", "../.."), ("root", "runs")):
            (self.folder / link).symlink_to(target)
        for root in "runs", "root":
            self.assertEqual(self.paths(root), [f"{root}/{name}.json" for name in ("b/3", "m/1", "m", "z/2")])

    def test_a_link_that_leads_nowhere_is_a_loss(self):
        self.run_of("runs/a.json", 1)
        (self.folder / "runs/gone").symlink_to("missing")
        (self.folder / "runs/self.json").symlink_to("self.json")
        found = result("stat", "runs", cwd=self.folder, status=3)
        self.assertEqual([(w["level"], w["path"]) for w in found["warnings"]],
                         [("loss", "runs/gone"), ("loss", "runs/self.json")])

    def test_files_from_keeps_its_order_with_any_separator(self):
        names = ["z.json", "a b.json", "m.json"]
        for name in *names, "two\nlines.json":
            self.run_of(name, 1)
        for text in ("\n".join(names), "\ufeff" + "\r\n".join(names) + "\r\n\r\n", "\0".join(names) + "\0",
                     "\n \t\r\n\n".join(names) + "\n "):
            self.assertEqual(self.paths("--files-from", self.write("list", text)), names)
        self.assertEqual(self.paths("m.json", "--files-from", "-", stdin=b"two\nlines.json\0"),
                         ["m.json", "two\nlines.json"])

    def test_threads_and_memory_change_no_byte(self):
        for number in range(40):
            self.write(f"runs/{number:02}.json", [event(f"e{i % 7}", 10 * i, 5) for i in range(1 + number % 5 * 400)])
        self.write("runs/17.json", '[{"ph":')
        for command in "stat", "top":
            outputs = {hotspan(command, self.folder, "-f", "json", *flags, status=3).stdout
                       for flags in (["-j1"], ["-j2"], ["-j8"], ["-j8", "--mem", "16M"])}
            self.assertEqual(len(outputs), 1)

    def test_a_broken_file_costs_only_itself(self):
        self.run_of("runs/a.json", 1)
        self.write("runs/b.json.gz", b"\x1f\x8b\x08 this is no deflate stream")
        self.run_of("runs/c.json", 3)
        done = hotspan("stat", "runs", "gone.json", "-f", "json", cwd=self.folder, status=3)
        found = json.loads(done.stdout)
        self.assertEqual([row["busy_us"] for row in found["rows"]], [1000, 3000])
        self.assertEqual([(w["level"], w["path"]) for w in found["warnings"]],
                         [("loss", "runs/b.json.gz"), ("loss", "gone.json")])
        self.assertIn("runs/b.json.gz", done.stderr)
        hotspan("stat", "runs", "--strict", cwd=self.folder, status=2)

    def test_other_files_are_passed_over_with_a_note(self):
        self.run_of("build/a.json", 1)
        self.write("build/compile_commands.json", [{"directory": "/b", "command": "cc -c a.c", "file": "a.c"}])
        self.write("build/a.o", b"\x7fELF\x02\x01\x01\0" + bytes(range(256)))
        self.write("build/package.json", {"name": "app", "version": "1.0.0"})
        self.write("build/stamp", "")
        found = result("stat", self.folder)
        self.assertEqual(len(found["rows"]), 1)
        self.assertEqual([(w["level"], w["code"]) for w in found["warnings"]], [("note", "file_skipped")] * 4)
        self.assertEqual(hotspan("stat", self.folder).stderr, "")

    def test_nothing_usable_is_an_error(self):
        self.assertIn("no files", hotspan("stat", self.folder, status=2).stderr)
        shutil.copy(DATA / "awkward/not_a_trace.json", self.folder)
        self.assertIn("no trace", hotspan("stat", self.folder, status=2).stderr)

    def test_a_range_that_one_file_lacks_is_a_loss(self):
        self.run_of("a.json", 1)
        self.write("b.json", [event("other", 0, 5)])
        self.assertEqual(self.paths("a.json", "b.json", "-r", "work", status=3), ["a.json"])

    def test_stat_ends_with_the_spread_and_the_outliers(self):
        for number, milliseconds in enumerate([*range(100, 119), 900]):
            self.run_of(f"run{number:02}.json", milliseconds)
        sections = by_name(result("stat", ".", cwd=self.folder)["sections"])
        self.assertEqual({row["path"]: row["busy_us"] for row in sections["spread"]["rows"]},
                         {"median": 109500, "p95": 118000, "max": 900000})
        self.assertEqual([row["path"] for row in sections["outliers"]["rows"]], ["./run19.json"])
        self.assertRegex(hotspan("stat", ".", "-n", 3, cwd=self.folder).stdout,
                         r"110 ms.*median\n.*118 ms.*p95\n.*900 ms.*max\n\nOutliers .*900 ms.*run19.json\n$")

    def test_the_costliest_headers_and_templates_of_a_build(self):
        trace = RECORDED / "clang-time-trace.json.gz"
        for unit in "a/x.json.gz", "a/y.json.gz", "b/z.json.gz":
            self.write(unit, trace.read_bytes())
        self.write("compile_commands.json", [{"file": "x.cpp"}])
        events = [e for e in json.loads(gzip.decompress(trace.read_bytes()))["traceEvents"]
                  if e["ph"] == "X" and e.get("args", {}).get("detail")]
        counts = Counter(e["args"]["detail"] for e in events)
        found = by_name(rows("top", "--by", "arg:detail", self.folder))
        for kind in "Source", "InstantiateFunction":
            costliest = max((e for e in events if e["name"] == kind and counts[e["args"]["detail"]] == 1),
                            key=lambda e: e["dur"])
            row = found[costliest["args"]["detail"]]
            self.assertEqual((row["count"], row["total_us"]), (3, 3 * costliest["dur"]))


class Lists(TestCase):
    def test_a_list_may_be_utf16_and_short_names_are_not_taken_for_it(self):
        for name in "1", "2", "é":
            self.write(name, [event("a", 0, 5)])
        for listed in "1\r\né\r\n".encode("utf-16"), "\ufeff1\né".encode("utf-16-be"), b"1\0002\0":
            self.assertEqual(len(rows("stat", "--files-from", self.write("list", listed), cwd=self.folder)), 2)
