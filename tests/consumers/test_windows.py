"""What is special to Windows. HOTSPAN names a script that runs hotspan.exe under Wine."""
import gzip
import json
import os
import re
import signal
import subprocess
import time
import unittest

from support import COMMAND, DATA, RECORDED, ROOT, TestCase, by_name, event, hotspan, profile, result, rows
from terminal import PATIENCE, read_terminal, start, start_on_terminal

NATIVE = ROOT / "build/hotspan"
EXE = ROOT / "build/windows/hotspan.exe"
PANEL = RECORDED / "devtools-panel.json.gz"
EVENTS = [event("a", 0, 30), event("b", 40, 10)]
SPILLING = {"HOTSPAN_TUNE": "spool=512,table=512"}


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def bytes_from(command, *args, **options):
    return subprocess.run([*command, *args], stdout=subprocess.PIPE, check=True, **options).stdout


class Paths(TestCase):
    def test_a_summary_opens_on_the_other_system(self):
        hide = ["--hide", "^node:|'"]
        self.write("p.cpuprofile", profile(["f"] * 3))
        for saver, reader in ([NATIVE], COMMAND), (COMMAND, [NATIVE]):
            bytes_from(saver, "save", "-o", "saved.json", *hide, "p.cpuprofile", cwd=self.folder)
            found = json.loads(bytes_from(reader, "top", "-f", "json", *hide, "saved.json", cwd=self.folder))
            self.assertEqual(found["rows"][0]["self_us"], 3000)

    def test_paths_and_arguments_may_be_any_text(self):
        self.write("трасса 日本/😀.json", [event("größe😀", 0, 30), event("b", 40, 10)])
        hotspan("top", "трасса 日本", "--name", "^größe😀$", "-o", "трасса 日本\\é.csv", cwd=self.folder)
        lines = (self.folder / "трасса 日本/é.csv").read_text().splitlines()
        self.assertEqual([line.split(",")[0] for line in lines[1:]], ["größe😀"])

    def test_a_path_may_have_a_drive_backslashes_and_any_length(self):
        path = self.write("/".join(["long" * 20] * 5) + "/t.json", EVENTS)
        for typed in windows_path(path), windows_path(path.parent) + "\\", "\\\\?\\" + windows_path(path):
            self.assertEqual(list(by_name(rows("top", typed))), ["a", "b"], typed)

    def test_wildcards_are_expanded_in_order(self):
        for name in "r2/b.json", "r1/a.JSON", "r1/c.jsonl", "r1/.hidden.json", "other/d.json", "r3/[e].json":
            self.write(name, EVENTS)
        for word, found in (("r?\\*.json", ["r1/a.JSON", "r2/b.json", "r3/[e].json"]), ("*/d.json", ["other/d.json"]),
                            ("r3/[e]*", ["r3/[e].json"])):
            self.assertEqual([each["path"] for each in result("top", word, cwd=self.folder)["inputs"]], found)
        self.assertIn("*.none: cannot open: No such", hotspan("top", "*.none", cwd=self.folder, status=2).stderr)

    def test_only_paths_are_expanded(self):
        self.write("t.json", EVENTS)
        self.assertEqual(rows("sql", "SELECT count(*) n, '\\' s FROM slices", "*", "-t", "*", cwd=self.folder),
                         [{"n": 2, "s": "\\"}])

    def test_files_are_told_apart_and_known_again(self):
        trace, other = self.write("t.json", EVENTS), self.write("other.csv", "old")
        os.link(trace, self.folder / "linked.json")
        for same in "T.JSON", "linked.json", windows_path(trace):
            self.assertIn("overwrite an input", hotspan("top", trace, "-o", same, cwd=self.folder, status=2).stderr)
        hotspan("top", trace, "-o", other)
        self.assertTrue(other.read_text().startswith("name,"))
        self.assertEqual(sorted(os.listdir(self.folder)), ["linked.json", "other.csv", "t.json"])
        hotspan("diff", DATA / "runs/base", DATA / "runs/slower")

    def test_a_failed_run_leaves_the_old_output(self):
        old = self.write("out.csv", "old")
        hotspan("top", "missing.json", "-o", old, status=2)
        self.assertEqual((os.listdir(self.folder), old.read_text()), (["out.csv"], "old"))

    def test_nul_is_a_device_and_no_terminal(self):
        hotspan("export", "-f", "pprof", PANEL, "-o", "NUL", cwd=self.folder)
        self.assertEqual(os.listdir(self.folder), [])

    def test_source_maps_are_found(self):
        words = ["top", "-f", "csv", RECORDED / "node-minified.cpuprofile", "--maps"]
        self.assertEqual(bytes_from(COMMAND, *words, windows_path(RECORDED)), bytes_from([NATIVE], *words, RECORDED))

    def test_temporary_files_go_where_they_are_told_and_vanish(self):
        spool = self.folder / "времена"
        self.assertIn("/времена", hotspan("top", PANEL, "--temp-dir", windows_path(spool), env=SPILLING,
                                          status=2).stderr)
        spool.mkdir()
        for flags in [], ["--temp-dir", windows_path(spool)]:
            self.assertRegex(hotspan("top", PANEL, "-v", *flags, env=SPILLING).stderr, "spooled [1-9]")
        self.assertEqual(os.listdir(spool), [])

    def test_an_index_is_used_until_its_file_changes(self):
        def bytes_read():
            return int(re.search(r"read (\d+) bytes", hotspan("top", trace, "-v", env=env).stderr)[1])
        trace = self.write("t.json", gzip.decompress(PANEL.read_bytes()))
        env = {"HOTSPAN_INDEX_DIR": windows_path(self.folder / "кэш/new")}
        for _ in range(2):
            hotspan("index", trace, env=env)
        self.assertEqual(len(os.listdir(self.folder / "кэш/new")), 1)
        self.assertLess(bytes_read(), trace.stat().st_size)
        self.write("t.json", trace.read_bytes().replace(b"cloneInventory", b"cloneInventorY"))
        self.assertIn("cloneInventorY", by_name(rows("top", trace, env=env)))

    def test_a_file_may_be_over_4_gb(self):
        path = self.folder / "large.json"
        with path.open("wb") as file:
            file.write(b"[")
            for number in range(4100):
                file.write(json.dumps(event("a", 2 * number, 1)).encode() + b"," + b" " * (1 << 20))
            offset = file.tell()
            file.write(json.dumps(event("last", 9000, 5000)).encode() + b",,]")
        found = result("top", path)
        self.assertEqual([(row["name"], row["self_us"]) for row in found["rows"]], [("last", 5000), ("a", 4100)])
        self.assertGreater(found["warnings"][0]["offset"], offset)


class Streams(TestCase):
    def test_bytes_pass_unchanged_both_ways(self):
        packed = gzip.compress(json.dumps([event("a\r\n\x1a", 0, 5)]).encode(), 0) + gzip.compress(b"\r\n\r\n", 0)
        self.assertEqual(rows("top", "-", stdin=PANEL.read_bytes()), rows("top", PANEL))
        self.assertEqual(list(by_name(rows("top", "-", stdin=packed))), ["a\r\n\x1a"])
        for words in ["export", "-f", "folded"], ["top", "-f", "jsonl"], ["cut", "-q"]:
            self.assertEqual(bytes_from(COMMAND, *words, PANEL), bytes_from([NATIVE], *words, PANEL), words)

    def test_a_file_as_standard_input_can_be_read_twice(self):
        def report(command):
            with next(RECORDED.glob("tsc*")).open("rb") as file:
                return json.loads(bytes_from(command, "-", "-f", "json", stdin=file))
        self.assertEqual(report(COMMAND), report([NATIVE]))

    def test_a_reader_that_leaves_is_no_error(self):
        with start("list", "events", "-t", "all", "-n0", "-f", "jsonl", PANEL) as process:
            process.stdout.close()
            self.assertEqual((process.stderr.read(), process.wait(PATIENCE)), (b"", 0))

    def test_only_a_console_gets_colour(self):
        self.assertNotIn("\x1b", hotspan(PANEL).stdout)
        shown = []
        for flags in [], ["--color=never"]:
            process, terminal = start_on_terminal("stdout", PANEL, *flags)
            with process:
                shown.append(read_terminal(terminal))
        self.assertIn("█", shown[1])
        self.assertEqual([bool(re.search(r"\[(1|2|3\d)m", text)) for text in shown], [True, False])

    def test_ctrl_c_removes_the_unfinished_file(self):
        with start("top", "-", "-o", self.folder / "out.csv") as process:
            while not os.listdir(self.folder) and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.stderr.readline(), b"hotspan: interrupted\n")
            process.wait(PATIENCE)
        self.assertEqual(os.listdir(self.folder), [])


class Advice(TestCase):
    def test_a_suggested_command_runs_in_cmd(self):
        name = 'a "b" & c'
        self.write("my runs/base.cpuprofile", profile([name] * 5))
        self.write("my runs/a&b's.cpuprofile", profile([name] * 50))
        self.write("budget.txt", f"self(^{name}$) <= 10ms")
        said = hotspan("check", "budget.txt", "my runs\\a&b's.cpuprofile", cwd=self.folder, status=1).stdout
        advice = re.search(r"hotspan( .*)", said)[1]
        self.assertIn('''"my runs/a&b's.cpuprofile"''', advice)
        self.write("advice.bat", f'@"{windows_path(EXE)}"{advice}\r\n')
        self.assertIn(name, bytes_from(["wine", "cmd", "/c", "advice.bat"], cwd=self.folder).decode())

    def test_powershell_finds_nothing_to_expand(self):
        self.write("$(a)`b$.cpuprofile", profile(["a"] * 5))
        self.write("budget.txt", "self(^a$) <= 1ms")
        said = hotspan("check", "budget.txt", "$(a)`b$.cpuprofile", cwd=self.folder, status=1).stdout
        self.assertIn('"`$(a)``b$.cpuprofile"', said)

    def test_examples_have_double_quotes(self):
        self.assertIn('--hide "^node:"', hotspan("tree", "--help").stdout)

    def test_record_says_what_to_use(self):
        self.assertIn("node --cpu-prof", hotspan("record", "--", "node", "app.js", status=2).stderr)

    def test_view_says_what_to_use(self):
        self.assertIn("-o report.html", hotspan("view", PANEL, status=2).stderr)

    def test_only_windows_and_the_folder_provide_dlls(self):
        for path in EXE, *EXE.parent.glob("*.dll"):
            for name in re.findall(r"DLL Name: (.*)", bytes_from(["objdump", "-p", path]).decode()):
                self.assertTrue(re.match("(?i)kernel32|msvcrt|ucrtbase|api-ms-win-crt-", name) or
                                (EXE.parent / name).exists(), f"{path.name} needs {name}")


if __name__ == "__main__":
    unittest.main()
