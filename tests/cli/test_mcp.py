"""`hotspan mcp`, spoken to line by line. Expected answers are the command line's."""
import json
import os
import queue
import subprocess
import threading
import time
import unittest
from pathlib import Path

from support import COMMAND, LINUX, RECORDED, TestCase, event, hotspan, profile

TOOLS = ["report", "top", "tree", "list", "stat", "sql", "diff", "check", "trend", "annotate"]
META = "io.modelcontextprotocol/"
MODERN = {f"{META}protocolVersion": "2026-07-28", f"{META}clientCapabilities": {}}
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
PATIENCE = 120
is_own_process = unittest.skipUnless(LINUX and Path(COMMAND[0]).name == "hotspan", "needs Linux, and no emulator")


def request(method, number=1, **params):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


class Server:
    def __init__(self, *args, **options):
        self.process = subprocess.Popen([*COMMAND, "mcp", *map(str, args)], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, **options)
        self.replies = queue.Queue()
        self.reader = threading.Thread(target=lambda: [*map(self.replies.put, self.process.stdout)], daemon=True)
        self.reader.start()

    def send(self, message):
        self.process.stdin.write((message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.replies.get(timeout=PATIENCE))

    def ask(self, message):
        self.send(message)
        return self.receive()

    def close(self):
        """Gives its exit status, and how many replies nobody took."""
        self.process.stdin.close()
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.reader.join()
            self.process.stdout.close()
        return self.process.returncode, self.replies.qsize()


class Serving(TestCase):
    def setUp(self):
        super().setUp()
        self.root = self.write("root/t.json", [event("outer", 0, 3000), event("inner", 1000, 500)]).parent
        self.serve()

    def serve(self, *args, **options):
        server = self.server = Server(*args, **{"cwd": self.root, **options})
        self.addCleanup(lambda: self.assertEqual(server.close(), (0, 0)))

    def call(self, tool, fails=False, **arguments):
        found = self.server.ask(request("tools/call", name=tool, arguments=arguments))["result"]
        [content] = found["content"]
        self.assertEqual(found["isError"], fails, content["text"])
        self.assertLessEqual(len(content["text"].encode()), 25000)
        return content["text"]

    def assert_as_command(self, words, tool, **arguments):
        done = hotspan(tool, *words, cwd=self.root, status=None)
        self.assertEqual(self.call(tool, fails=done.returncode == 2, **arguments), done.stdout + done.stderr)
        return done

    def settle(self):
        """A file that has only just been written is not kept open."""
        time.sleep(0.05)


class Protocol(Serving):
    def test_each_version_that_begins_with_initialize(self):
        for asked, given in [*((each, each) for each in ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")),
                             ("1999-01-01", "2025-11-25")]:
            found = self.server.ask(request("initialize", protocolVersion=asked, capabilities={}))["result"]
            self.assertEqual((found["protocolVersion"], found["capabilities"]), (given, {"tools": {}}))
        self.assertEqual(f"hotspan {found['serverInfo']['version']}", hotspan("--version").stdout.splitlines()[0])
        self.assertIn("/root.", found["instructions"])
        self.server.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
        self.assertEqual(self.server.ask(request("ping", "é")), {"jsonrpc": "2.0", "id": "é", "result": {}})

    def test_requests_that_name_their_version(self):
        for method in "server/discover", "tools/list":
            found = self.server.ask(request(method, _meta=MODERN))["result"]
            self.assertLessEqual({"resultType", "ttlMs", "cacheScope", "_meta"}, set(found))
        error = self.server.ask(request("tools/list", _meta={**MODERN, f"{META}protocolVersion": "1"}))["error"]
        self.assertEqual((error["code"], error["data"]["requested"], error["data"]["supported"][0]),
                         (-32022, "1", "2026-07-28"))
        error = self.server.ask(request("tools/list", _meta={f"{META}protocolVersion": "2026-07-28"}))["error"]
        self.assertEqual(error["code"], -32602)

    def test_a_bad_message_gets_its_error_and_the_server_goes_on(self):
        for message, number, code in [
                (b'{"jsonrpc":', None, -32700), (b'{} {}', None, -32700), (b"\xff\xfe", None, -32700),
                (b"[" * 1000, None, -32700), (b"7", None, -32600), (b"[]", None, -32600),
                ({"id": 2, "method": "ping"}, 2, -32600), (request("ping", None), None, -32600),
                (request("ping", padding="x" * 600000), None, -32600), (request("resources/list"), 1, -32601),
                (request("tools/call", name="save"), 1, -32602),
                (request("tools/call", name="top", arguments=[]), 1, -32602)]:
            reply = self.server.ask(message)
            self.assertEqual((reply["id"], reply["error"]["code"]), (number, code), str(message)[:80])
        for silent in b"", b"\r", {"jsonrpc": "2.0", "method": "unknown"}, {"jsonrpc": "2.0", "id": 1, "result": {}}:
            self.server.send(silent)
        self.assertEqual(self.server.ask(b"\xef\xbb\xbf" + json.dumps(request("ping", 9)).encode() + b"\r")["id"], 9)

    def test_a_batch(self):
        replies = self.server.ask([request("ping", 1), {"jsonrpc": "2.0", "method": "notifications/initialized"}, 5,
                                   request("tools/call", 2, name="top", arguments={"files": ["t.json"]})])
        self.assertEqual([(each["id"], "result" in each) for each in replies], [(1, True), (None, False), (2, True)])

    def test_all_that_came_before_the_end_is_answered_in_order(self):
        calls = [request("tools/call", number, name="stat", arguments={"files": ["t.json"]}) for number in range(300)]
        done = hotspan("mcp", cwd=self.root, stdin="\n".join(map(json.dumps, calls)).encode())
        self.assertEqual([json.loads(line)["id"] for line in done.stdout.splitlines()], list(range(300)))
        self.assertEqual(done.stderr, "")

    def test_a_call_that_runs_or_waits_can_be_cancelled(self):
        for number in "running", "waiting":
            self.server.send(request("tools/call", number, name="sql", arguments={"files": "t.json", "query": ENDLESS}))
        self.assertEqual(self.server.ask(request("ping", 3))["id"], 3)
        for number in "waiting", "unknown", "running":
            self.server.send({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": number}})
        self.assert_as_command(["t.json"], "top", files=["t.json"])

    def test_it_takes_folders_and_no_selector(self):
        for words, cause in (["t.json"], "no file"), (["none"], "cannot open"), (["-t", "all"], "not take --thread"):
            self.assertIn(cause, hotspan("mcp", *words, cwd=self.root, status=2).stderr)


class Tools(Serving):
    def test_each_offers_the_flags_of_its_help(self):
        tools = self.server.ask(request("tools/list"))["result"]["tools"]
        self.assertEqual([tool["name"] for tool in tools], TOOLS)
        for tool in tools:
            schema, said = tool["inputSchema"], hotspan(tool["name"], "--help").stdout
            flags = {line[8:].split()[0] for line in said.splitlines() if line[6:8] == "--"}
            self.assertEqual(set(schema["properties"]) - set(schema["required"]),
                             flags - {"output", "force", "temp-dir", "mem", "color", "help", "version"})
            self.assertEqual(tool["description"].splitlines()[0], said.splitlines()[0])
            self.assertNotIn(" -o ", tool["description"])
            self.assertIs(tool["annotations"]["readOnlyHint"], True)

    def test_each_answers_as_its_command_does(self):
        self.root = RECORDED.parent
        self.serve()
        page, click = "recorded/devtools-panel.json.gz", "recorded/vite-click.json.gz"
        count = "SELECT count(*) FROM slices"
        for words, tool, arguments in [
                ([page], "report", {}), ([page, "--by=event", "-rtask@1"], "top", {"by": "event", "range": "task@1"}),
                ([page, "--callers", "-n3"], "tree", {"callers": True, "native": False, "rows": 3, "by": None}),
                (["tasks", page, "-fcsv"], "list", {"kind": "tasks", "format": "csv"}),
                ([page, "-rtask@1", "-r0s..1s"], "stat", {"range": ["task@1", "0s..1s"]}),
                ([count, page], "sql", {"query": count}),
                (["runs/base", "runs/slower"], "diff", {"files": ["runs/base", "runs/slower"]}),
                (["runs/base"], "trend", {"files": ["runs/base"]}),
                (["Fare$", click], "annotate", {"regex": "Fare$", "files": [click]})]:
            with self.subTest(tool):
                self.assertEqual(self.assert_as_command(words, tool, **{"files": [page], **arguments}).returncode, 0)

    def test_a_broken_budget_and_a_loss_are_answers_and_a_mistake_has_its_hint(self):
        self.write("root/budget.txt", "busy <= 1ms")
        self.write("root/cut.json", json.dumps([event("a", 0, 5), event("b", 9, 5)])[:-9])
        for status, words, tool, arguments in [
                (1, ["budget.txt", "t.json"], "check", {"budget": "budget.txt"}),
                (3, ["cut.json"], "top", {"files": ["cut.json"]}),
                (2, ["cut.json", "--strict"], "top", {"files": ["cut.json"], "strict": True}),
                (2, ["t.json", "--by=evnt"], "top", {"by": "evnt"}), (2, ["t.json", "-rx"], "top", {"range": "x"}),
                (2, ["none.json"], "top", {"files": ["none.json"]}), (2, ["t.json", "-n-1"], "top", {"rows": -1})]:
            done = self.assert_as_command(words, tool, **{"files": ["t.json"], **arguments})
            self.assertEqual(done.returncode, status, words)

    def test_arguments_that_no_command_line_has(self):
        for arguments, cause in [({"rnge": "x"}, "nearest: range"), ({"r": "x"}, "did you mean 'range'"),
                                 ({"output": "x"}, "not offered"), ({"limit": 3}, "'rows'"),
                                 ({"format": "html"}, "no format"),
                                 ({"by": ["a"]}, "a single value"), ({"files": [{}]}, "an array of strings"),
                                 ({"files": []}, "needs 'files'"), ({"files": ["t.json\0x"]}, "NUL")]:
            self.assertIn(cause, self.call("top", fails=True, **{"files": ["t.json"], **arguments}))
        self.assertIn("'files': [BASE, NEW]", self.call("diff", fails=True, base="t.json", new="t.json"))
        self.assertIn("needs 'kind'", self.call("list", fails=True, files=["t.json"]))
        self.assertEqual(os.listdir(self.root), ["t.json"])

    def test_a_long_answer_is_cut_and_keeps_its_warnings(self):
        self.write("root/long.json", json.dumps([event(f"é{i}", 10 * i, 5) for i in range(5000)])[:-9])
        whole = hotspan("top", "long.json", "-n0", cwd=self.root, status=3)
        *shown, notice, warning = self.call("top", files=["long.json"], rows=0).splitlines(keepends=True)
        lines = whole.stdout.splitlines(keepends=True)
        self.assertEqual((shown, warning), (lines[:len(shown)], whole.stderr))
        self.assertGreater(len("".join(shown)), 23000)
        self.assertRegex(notice, f": {len(lines) - len(shown):,} more lines .* fewer 'rows'")
        wide = self.call("sql", files=["t.json"], format="csv", query="SELECT printf('%.*c', 30000, 'é') x")
        self.assertRegex(wide, r"^x\r?\né+\n\[Cut .*LIMIT")

    def test_many_warnings_leave_room_for_the_rows(self):
        for number in range(400):
            self.write(f"root/many/{number}.json", json.dumps([event("kept", 0, 5), event("b", 9, 5)])[:-9])
        self.assertRegex(self.call("top", files=["many"]), r"(?s)kept.*loss.*\d+ more warnings or losses were left")


class OpenTraces(Serving):
    def bytes_read(self):
        with open(f"/proc/{self.server.process.pid}/io") as counts:
            return int(counts.readline().split()[1])

    @is_own_process
    @unittest.skipUnless(os.path.exists("/proc/self/io"), "this kernel counts no reads")
    def test_the_last_four_are_not_read_again(self):
        text = json.dumps([event("a", 0, 5)]) + " " * 200000
        for number in range(5):
            self.write(f"root/{number}.json", text)
        self.settle()
        read_again = []
        for number in 0, 1, 2, 3, 0, 4, 2, 0, 1:
            before = self.bytes_read()
            self.call("top", files=[f"{number}.json"])
            read_again.append(self.bytes_read() - before >= len(text))
        self.assertEqual(read_again, [True, True, True, True, False, True, False, False, True])

    def test_a_file_that_has_changed_is_read_again(self):
        for name in "first", "again", "third":
            before = (self.root / "t.json").stat()
            path = self.write("root/t.json", [event(name, 0, 5)])
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
            if name != "again":
                self.settle()
            self.assertIn(name, self.call("top", files=["t.json"]))
        path.unlink()
        self.assertIn("cannot open", self.call("top", fails=True, files=["t.json"]))

    def test_a_map_that_has_changed_is_read_again(self):
        self.write("root/p.cpuprofile", profile(["f"]))
        self.settle()
        for source in "one.ts", "two.ts":
            self.write("root/app.js.map", {"version": 3, "sources": [source], "names": [], "mappings": "AAAA"})
            self.assertIn(source, self.call("top", files=["p.cpuprofile"], maps="."))
            self.assertIn("app.js", self.call("top", files=["p.cpuprofile"]))

    @is_own_process
    @unittest.skipIf(os.environ.get("SANITIZE"), "a sanitizer has memory of its own")
    def test_they_and_the_question_stay_within_mem(self):
        self.serve("--mem", "24M")
        for number in range(5):
            self.write(f"root/{number}.cpuprofile", profile([f"f{i}>g{number}" for i in range(12000)]))
        self.settle()
        for number in *range(5), 0:
            self.assert_as_command([f"{number}.cpuprofile"], "tree", files=[f"{number}.cpuprofile"])
        with open(f"/proc/{self.server.process.pid}/status") as status:
            self.assertLess(next(int(line.split()[1]) for line in status if line.startswith("VmHWM")), 24 << 10)


class Confinement(Serving):
    def setUp(self):
        super().setUp()
        self.outside = self.write("root-2/secret.json", [event("classified", 0, 5)]).parent

    def assert_refused(self, tool, cause="reads only beneath", **arguments):
        said = self.call(tool, fails=True, **{"files": ["t.json"], **arguments})
        self.assertIn(cause, said)
        self.assertNotIn("classified", said)

    def test_no_argument_names_what_is_outside(self):
        self.write("root/budget.txt", "busy <= base")
        self.write("root/list.txt", "t.json\n../root-2/secret.json")
        for path in "../root-2/secret.json", str(self.outside / "secret.json"), "../root-2/none", "..", "/":
            self.assert_refused("top", files=[path])
            self.assert_refused("check", budget=path)
            self.assert_refused("check", budget="budget.txt", base=path)
            for flag in "maps", "base-maps", "index-dir", "files-from":
                self.assert_refused("diff", **{flag: path})
        listed = self.call("top", **{"files-from": "list.txt"})
        self.assertRegex(listed, "loss: ../root-2/secret.json: .*Permission denied")
        self.assertNotIn("classified", listed)

    def test_nothing_reads_the_requests(self):
        self.write("root/list.txt", "-")
        for tool, arguments in [("top", {"files": ["-"]}), ("top", {"files-from": "-"}), ("check", {"budget": "-"}),
                                ("top", {"files-from": "list.txt"})]:
            self.assert_refused(tool, "standard input", **arguments)

    def test_sql_opens_no_file(self):
        for statement in "ATTACH '../root-2/x.db' AS x", "VACUUM INTO 'x.db'", "SELECT load_extension('x')", \
                         "SELECT readfile('../root-2/secret.json')":
            self.assert_refused("sql", "hotspan: ", query=statement)
        self.assertEqual((os.listdir(self.root), os.listdir(self.outside)), (["t.json"], ["secret.json"]))

    def test_the_folders_named_replace_the_working_one(self):
        self.serve(self.outside, self.write("third/t.json", [event("third", 0, 5)]).parent)
        self.assertRegex(self.call("top", files=["../root-2", "../third"]), "(?s)classified.*third")
        self.assert_refused("top", files=[str(self.root / "t.json")])

    def test_a_relative_path_may_count_from_a_served_folder(self):
        self.write("root/p.cpuprofile", profile(["f"] * 3))
        self.write("root/app.js.map", {"version": 3, "sources": ["own.ts"], "names": [], "mappings": "AAAA"})
        self.serve(self.root, cwd=self.outside)
        self.assertIn("own.ts", self.call("top", files=["p.cpuprofile"], maps="."))
        for path in "secret.json", "../root-2/secret.json", "none.json":
            self.assert_refused("top", files=[path])
        self.assertIn("there are: p.cpuprofile\n", self.call("top", fails=True, files=["none.json"]))


class Links(Serving):
    def setUp(self):
        super().setUp()
        self.outside = self.write("outside/classified.json", [event("classified", 0, 5)]).parent

    def link(self, name, target):
        (self.root / name).parent.mkdir(exist_ok=True)
        (self.root / name).symlink_to(target)

    def test_one_that_stays_inside_is_followed(self):
        self.link("same.json", "t.json")
        (self.folder / "alias").symlink_to(self.root)
        self.serve(self.folder / "alias")
        self.assertIn("outer", self.call("top", files=["same.json", f"{self.folder}/alias/t.json"]))

    def test_one_that_leads_out_is_refused_or_left_out_of_its_folder(self):
        self.link("file.json", self.outside / "classified.json")
        self.link("folder", self.outside)
        for path in "file.json", "folder", "folder/none.json":
            self.assertIn("reads only beneath", self.call("top", fails=True, files=[path]))
        self.assertIn("classified", hotspan("top", self.root).stdout)
        for tool in "top", "stat", "trend":
            said = self.server.ask(request("tools/call", name=tool, arguments={"files": ["."]}))
            self.assertIn("Permission denied", json.dumps(said))
            self.assertNotIn("classified", json.dumps(said))

    def test_an_open_trace_that_becomes_one_is_refused(self):
        self.settle()
        self.call("top", files=["."])
        (self.root / "t.json").unlink()
        self.link("t.json", self.outside / "classified.json")
        self.assertNotIn("classified", self.call("top", fails=True, files=["."]))

    def test_maps_sources_and_indexes_are_not_followed_out(self):
        self.write("root/p.cpuprofile", profile(["f"] * 3))
        self.link("app.js.map", self.write("outside/map", {"version": 3, "sources": ["classified.ts"], "names": [],
                                                           "mappings": "AAAA"}))
        self.link("app.js", self.write("outside/app.js", "() => 'classified'"))
        self.assertNotIn("classified", self.call("annotate", regex="f", files=["p.cpuprofile"], maps="."))
        self.link("t.json.hotspan", self.write("outside/index", "x" * 5000))
        self.assertIn("index", hotspan("top", self.root / "t.json").stderr)
        # With maps, the question reads for itself, and would tell of the broken index.
        self.assertNotIn("index", self.call("top", files=["t.json"], maps="."))

    def test_a_pipe_does_not_hold_it_up(self):
        os.mkfifo(self.root / "pipe")
        self.call("top", fails=True, files=["pipe"])
        self.call("check", fails=True, files=["t.json"], budget="pipe")
