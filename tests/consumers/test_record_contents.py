"""What `hotspan record` keeps beside a Node program's samples, and the planted faults that this finds."""
import base64
import http.client
import json
import signal
import subprocess
import unittest

from recording import HERE, Recording, needs_websockets
from support import by_name, hotspan, result, rows

NODE = int(subprocess.check_output(["node", "-p", "parseInt(process.versions.node)"]))
MOST_EVENTS = 200000
COLLECT = "for (let i = 0; i < 20; i++) setTimeout(gc, i);"


class Events(Recording):
    def metadata(self, body, *flags, status=0):
        self.done = self.record(*flags, "--", "node", self.script(body), status=status)
        [kept] = self.profiles("main")
        return kept["metadata"]

    def test_marks_measures_and_timers_are_ranges_on_the_clock_of_the_samples(self):
        self.metadata("""
            const log = new console.Console(process.stdout);
            performance.mark('from'); mainWork(); performance.mark('to');
            performance.measure('first', 'from', 'to');
            performance.clearMarks();
            console.time(); log.time('second'); workerWork(); console.time(); log.timeEnd('second'); console.timeEnd();
            process.exit()""", "--interval", "500us")
        self.assertEqual([row["name"] for row in rows("list", "marks", self.kept())], ["from", "to"])
        for name, inside, outside in [("from..to", "mainWork", "workerWork"), ("first", "mainWork", "workerWork"),
                                      ("second", "workerWork", "mainWork"), ("default", "workerWork", "mainWork")]:
            with self.subTest(name):
                times = {row["name"]: row["total_us"] for row in rows("top", "-n", 999, "-r", name, self.kept())}
                self.assertGreater(times[inside], 10 * times.get(outside, 0))

    def test_a_worker_keeps_its_own(self):
        said = self.metadata("performance.mark(`${isMainThread}`); if (isMainThread) new Worker(__filename)")
        [worker] = self.profiles("worker")
        self.assertEqual([[event["name"] for event in each["traceEvents"]] for each in (said, worker["metadata"])],
                         [["true"], ["false"]])

    def test_there_is_at_most_one_turn_for_each_interval(self):
        turns = self.metadata("""
            const end = Date.now() + 300;
            let left = 20;
            (function again() { if (Date.now() < end) setImmediate(again); else if (left--) setTimeout(again, 6); })();
            """, "--interval", "5ms")["loopTurns"]
        self.assertGreaterEqual(len(turns), 10)
        self.assertGreaterEqual(min(b - a for a, b in zip(turns, turns[1:])), 4999)

    def test_a_loop_that_waits_is_not_woken(self):
        # Each sample can wake it, as under --cpu-prof, so there are next to none.
        self.metadata("""
            performance.mark('a');
            Promise.resolve().then(() => say(require('async_hooks').executionAsyncId()));
            setTimeout(() => say(performance.nodeTiming.uvMetricsInfo?.loopCount ?? 0), 300)""", "--interval", "1s")
        promise_id, turns = map(int, self.done.stdout.split()[:2])
        self.assertEqual(promise_id, 0, "a promise has an id only while async_hooks are on")
        self.assertLess(turns, 8)

    def test_events_past_the_limit_are_a_loss_for_every_reader(self):
        said = self.metadata(f"""
            for (let i = 0; i < {MOST_EVENTS - 2}; i++) {{ performance.mark('m'); performance.clearMarks(); }}
            for (const name of ['kept', 'lost']) performance.measure(name);
            performance.mark('lost')""", status=3)
        self.assertEqual((len(said["traceEvents"]), said["droppedEvents"]), (MOST_EVENTS, 3))
        self.assertEqual({event["name"] for event in said["traceEvents"]}, {"m", "kept"})
        self.assertIn("loss", hotspan("top", self.kept(), status=3).stderr)

    def test_a_request_that_its_client_gives_up_ends_then(self):
        self.metadata("""
            const http = require('http');
            const server = http.createServer((_, response) => {
                for (let i = 0; i < 10; i++) response.on('close', () => {});
                response.socket.on('close', () => server.close());
                setTimeout(() => request.destroy(), 100);
            });
            let request;
            server.listen(0, '127.0.0.1', () => {
                request = http.get(`http://127.0.0.1:${server.address().port}/hung`).on('error', () => {});
            })""")
        [route] = rows("top", "--by", "route", self.kept())
        self.assertEqual((route["name"], route["count"]), ("/hung", 1))
        self.assertGreater(route["total_us"], 95000)
        self.assertNotIn("MaxListeners", self.done.stderr)

    def test_a_worker_need_not_have_the_marks_of_its_main_thread(self):
        self.metadata("if (isMainThread) { new Worker(__filename); performance.mark('a'); mainWork(); "
                      "performance.mark('b'); } else workerWork(20)")
        self.assertCountEqual([row["name"] for row in rows("list", "threads", self.kept())], ["main", "worker"])
        self.assertIn("mainWork", hotspan("tree", "-r", "a..b", self.kept()).stdout)
        hotspan("check", self.write("budget.txt", "[a..b]\nwall <= 60s"), self.kept())
        hotspan("top", "-r", "a..none", self.kept(), status=2)

    def test_long_names_do_not_cost_the_profile(self):
        said = self.metadata("for (let i = 0; i < 600; i++) performance.mark('x'.repeat(1e6))", status=3)
        self.assertEqual((len(said["traceEvents"]), said["droppedEvents"]), (64, 536))

    @unittest.skipIf(NODE < 22, "this Node does not tell of HTTP/2 streams")
    def test_requests_over_http2(self):
        said = self.metadata("""
            const http2 = require('http2');
            const server = http2.createServer((_, response) => response.writeHead(201).end());
            server.listen(0, '127.0.0.1', () => {
                const client = http2.connect(`http://127.0.0.1:${server.address().port}`);
                client.request({ ':path': '/two?key=1' }).resume()
                    .on('close', () => server.close() && client.close());
            })""")
        self.assertEqual([event["args"] for event in said["traceEvents"]],
                         [{}, {"data": {"url": "/two", "statusCode": 201}}])


class Server(Recording):
    def test_a_stall_and_a_route_that_only_waits(self):
        process = self.start_recording("--", "node", "--no-turbo-inlining", HERE / "shop_server.mjs")
        connection = http.client.HTTPConnection("127.0.0.1", int(process.stdout.readline()))
        orders = [f"/orders/{number}" for number in range(8)]
        paths = ["/items", *orders[:4], "/report", *orders[4:], "/missing"]
        for target in [*(f"{path}?token=secret" for path in paths), "http://me:secret@shop.test/proxied", "/quit"]:
            connection.request("GET", target)
            connection.getresponse().read()
        connection.close()
        report = self.finish(process)

        [kept] = self.profiles()
        self.assertNotIn("secret", json.dumps(kept))
        served = [event["args"]["data"] for event in kept["metadata"]["traceEvents"] if event["ph"] == "e"]
        self.assertEqual(served, [{"url": url, "statusCode": 404 if url == "/missing" else 200}
                                  for url in [*paths, "http://shop.test/proxied", "/quit"]])
        self.assertEqual([path.suffix for path in self.kept().glob("[!.]*")], [".cpuprofile"])

        # A loaded machine can stretch other tasks too, so the stall need not be the longest.
        stalls = [task for task in rows("list", "tasks", self.kept()) if "buildReport" in task.values()]
        self.assertGreater(max(task["dur_us"] for task in stalls), 140000)
        self.assertRegex(report, r"task@\d+ .*buildReport")
        routes = by_name(rows("top", "--by", "route", self.kept()))
        waiting, working = routes["/orders/$"], routes["/report"]
        self.assertEqual((waiting["count"], working["count"]), (8, 1))
        self.assertGreater(waiting["idle_us"], 8 * 80000 / 2)
        self.assertLess(working["idle_us"], 150000 / 2)
        self.assertIn("/orders/$", report)


ALLOCATOR = """
function makeGarbage() { return new Array(1000).fill(0.5); }
function allocate() { for (let i = 0; i < 20000; i++) globalThis.last = makeGarbage(); }
"""


class Heap(Recording):
    def assert_found(self, threads):
        self.assertEqual(sorted(path.name.replace("CPU", "Heap").replace("cpu", "heap")
                                for path in self.kept().glob("*.cpuprofile")),
                         sorted(path.name for path in self.kept().glob("*.heapprofile")))
        found = by_name(rows("top", "--heap", "-n", 999, self.kept()))
        # Each call takes 1,000 doubles of 8 bytes, and as many small integers before them. All is freed.
        self.assertGreater(found["allocate"]["total_bytes"], threads * 0.8 * 20000 * 8000)
        self.assertLess(found["allocate"]["total_bytes"], threads * 1.2 * 20000 * 16000)
        return found

    @unittest.skipIf(NODE < 20, "this Node forgets freed objects")
    def test_an_allocating_function_is_found_in_each_thread(self):
        app = self.script(ALLOCATOR + """
            allocate();
            if (isMainThread) new Worker(__filename);
            let left = 20000;
            (function again() { if (left--) setImmediate(again); })()""")
        report = self.record("--heap", "--", "node", "--no-turbo-inlining", app).stdout
        self.assertRegex(report, r"[MG]i?B .* makeGarbage")
        self.assertNotIn("alive", report)
        self.assertNotIn("noteTurn", self.assert_found(threads=2))

    @unittest.skipIf(NODE < 20, "this Node forgets freed objects")
    def test_a_script_that_was_collected_keeps_its_positions(self):
        self.write("once.js", ALLOCATOR + "allocate()")
        self.record("--heap", "node", "--no-turbo-inlining", "--expose-gc", "-e", "require('./once.js');" + COLLECT)
        found = self.assert_found(threads=1)
        self.assertEqual([(found[name]["url"], found[name]["line"]) for name in ("makeGarbage", "allocate")],
                         [(f"file://{self.folder}/once.js", line) for line in (2, 3)])

    @needs_websockets
    def test_an_attached_process(self):
        node, address = self.serve(ALLOCATOR + """
            process.stdin.on('data', () => { allocate(); say('done'); });
            say('ready')""")
        self.assertIn("makeGarbage", self.record_reply(node, "--heap", "--attach", address))
        self.assert_found(threads=1)


TYPESCRIPT = """interface Dough {
    weight: number;
}

function knead(dough: Dough): void {
    const end = process.cpuUsage().user + 200000;
    while (process.cpuUsage().user < end) for (let i = 0; i < 2e5; i++) dough.weight += Math.sqrt(i);
}

knead({ weight: 1 });
"""
# Its only function starts on line 1, which the map sends to line 3.
COMPILED = ("(function bake() { let seed = 0; "
            "for (const end = process.cpuUsage().user + 5e4; process.cpuUsage().user < end;) "
            "for (let i = 0; i < 2e5; i++) seed = (seed * 31 + i) & 0xffff; "
            "globalThis.seed = seed; })();\n//# sourceMappingURL=")
MAP = json.dumps({"version": 3, "sources": ["../src/bake.ts"], "names": [], "mappings": "AAEA"})


class Maps(Recording):
    def places(self, function):
        found = result("top", "-n", 999, self.kept(), status=None)
        self.warnings = [warning["code"] for warning in found["warnings"]]
        return {(row["url"].removeprefix("file://").removeprefix(f"{self.folder}/"), row["line"])
                for row in found["rows"] if row["name"] == function}

    def under_tsx(self, name, ending):
        (self.folder / "node_modules").symlink_to(HERE / "node_modules")
        self.write(name, TYPESCRIPT + ending)
        return "--", "node", "--no-turbo-inlining", "--expose-gc", "--import", "tsx", name

    def test_a_function_under_tsx_has_its_line_even_once_its_script_is_collected(self):
        self.assertRegex(self.record(*self.under_tsx("app.ts", COLLECT)).stdout, r"knead +app\.ts:5\n")
        self.assertEqual(self.places("knead"), {("app.ts", 5)})

    def test_and_after_an_interrupt(self):
        process = self.start_recording(*self.under_tsx("app.mts", "console.log('ready'); for (;;);"))
        self.assertEqual(process.stdout.readline(), "ready\n")
        process.send_signal(signal.SIGINT)
        self.assertRegex(self.finish(process), r"knead +app\.mts:5\n")

    def test_maps_inline_and_in_files_outlive_their_files(self):
        self.write("beside/a.js", COMPILED + "a.js.map")
        self.write("beside/a.js.map", "\ufeff" + MAP)
        self.write("apart/a.js", COMPILED + "../maps/deep/a%20b.map")
        self.write("maps/deep/a b.map", MAP)
        self.write("in/line/a.js", COMPILED + "data:application/json;base64," + base64.b64encode(MAP.encode()).decode())
        self.write("missing/a.js", COMPILED + "a.js.map")
        self.write("node_modules/a.js", COMPILED + "../beside/a.js.map")
        self.write("other/a.js", COMPILED + "keys.json")
        self.write("other/keys.json", {"key": "secret"})
        loads = "".join(f"require('./{path.relative_to(self.folder)}');" for path in self.folder.rglob("a.js"))
        for ending in "", COLLECT:
            with self.subTest(ending):
                self.record("--", "node", "--expose-gc", "-e", loads + ending)
                self.assertEqual(self.places("bake"), {
                    ("src/bake.ts", 3), ("maps/src/bake.ts", 3), ("in/src/bake.ts", 3),
                    ("missing/a.js", 1), ("node_modules/a.js", 1), ("other/a.js", 1)})
                self.assertIn("source_map_broken", self.warnings)
                self.assertNotIn("secret", json.dumps(self.profiles()))
                self.kept().rename(self.folder / f"done-{len(ending)}")

    def test_both_profiles_of_a_thread_have_the_map(self):
        self.write("dist/a.js", COMPILED.replace("{", "{ globalThis.kept = [bake, new Array(1e6)];", 1) + "a.js.map")
        self.write("dist/a.js.map", MAP)
        self.assertRegex(self.record("--heap", "node", "dist/a.js").stdout, r"bake +bake\.ts:3")
        self.assertEqual(self.places("bake"), {("src/bake.ts", 3)})

    @needs_websockets
    def test_an_attached_process_gives_its_maps_and_is_never_paused(self):
        self.write("dist/a.js", COMPILED + "a.js.map")
        self.write("dist/a.js.map", MAP)
        node, address = self.serve("""
            setInterval(() => { debugger; }, 1);
            process.stdin.on('data', () => { require('./dist/a'); say('done'); });
            say('ready')""")
        self.record_reply(node, "--attach", address)
        self.assertEqual(self.places("bake"), {("src/bake.ts", 3)})
        self.await_reply(node)


if __name__ == "__main__":
    unittest.main()
