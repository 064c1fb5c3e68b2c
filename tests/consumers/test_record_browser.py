"""`hotspan record URL`, and `--attach` to a browser. Every server and browser here is the test's own, on loopback."""
import base64
import gzip
import http.server
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
import unittest
import urllib.request
from pathlib import Path

from recording import Recording, needs_websockets
from support import COMMAND, ROOT, event, hotspan, result, rows

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
LOOPBACK_ONLY = "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
IS_ROOT = os.geteuid() == 0
NOBODY = 65534

SLOW_SCRIPT = """<!doctype html><h1>Shop</h1><script>
function slowScript() {
    for (const end = performance.now() + 300; performance.now() < end;) for (let i = 0; i < 1e5; i++) Math.sqrt(i);
}
"""
PAGES = {
    "/slow": SLOW_SCRIPT + "alert('hello'); slowScript()</script>",
    "/on-request": SLOW_SCRIPT + "fetch('/held').then(slowScript).then(() => fetch('/done'))</script>",
    "/never-loads": SLOW_SCRIPT + "slowScript(); document.write('<img src=/held>')</script>",
    "/mapped": "<script src=/js/app.js></script>",
    "/js/app.js": "(function bake() { for (const end = performance.now() + 200; performance.now() < end;); })()\n"
                  "//# sourceMappingURL=data:application/json;base64," + base64.b64encode(json.dumps(
                      {"version": 3, "sources": ["caf\u00e9.ts"], "names": [], "mappings": "AAEA"}).encode()).decode(),
    "/framed": "<h1>Host</h1><iframe src=//outer.test:PORT/outer></iframe>",
    "/outer": "<iframe src=//inner.test:PORT/on-request></iframe>",
    "/held": "",
    "/done": "",
}

# A browser that loads nothing, and whose buffer has always overflowed. TRACE is what it recorded.
FULL_BROWSER = """
import json, os
def send(**message):
    os.write(4, json.dumps({**message, **session}).encode() + b"\\0")
unread, trace = b"", os.environ["TRACE"]
while more := os.read(3, 65536):
    *calls, unread = (unread + more).split(b"\\0")
    for call in map(json.loads, calls):
        method, session = call["method"], {key: call[key] for key in call.keys() & {"sessionId"}}
        part, trace = (trace[:50], trace[50:]) if method == "IO.read" else ("", trace)
        send(id=call["id"], result={"sessionId": "s", "frameTree": {"frame": {"id": "f"}},
                                    "data": part, "eof": not trace})
        if method == "Target.setDiscoverTargets":
            send(method="Target.targetCreated", params={"targetInfo": {"type": "page"}})
        if method == "Page.navigate":
            send(method="Page.frameNavigated", params={"frame": {"id": "f", "url": call["params"]["url"]}})
        if method == "Tracing.end":
            send(method="Tracing.tracingComplete", params={"stream": "1", "dataLossOccurred": True})
"""


class Site(http.server.ThreadingHTTPServer):
    """Serves PAGES. It answers /held only once `release` is set."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path.split("?")[0]
            if path in self.server.asked:
                self.server.asked[path].set()
            if path == "/held":
                self.server.release.wait()
            self.send_response(200 if path in PAGES else 404)
            self.send_header("Content-Type", "text/javascript" if path.endswith(".js") else "text/html")
            self.end_headers()
            page = PAGES.get(path, "<h1>There is no such page</h1>")
            self.wfile.write(page.replace(":PORT", f":{self.server.server_port}").encode())

        def log_message(self, *_):
            pass

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.asked = {path: threading.Event() for path in PAGES}
        self.release = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def handle_error(self, *_):
        """Browsers hang up when they like."""

    def __exit__(self, *_):
        self.release.set()
        self.shutdown()
        self.server_close()


class WithBrowser(Recording):
    def setUp(self):
        super().setUp()
        self.site = self.enterContext(Site())
        self.temp = self.folder / "temp"
        self.temp.mkdir()
        self.program("chromium",
                     f'#!/bin/sh\necho "$@" >>{self.folder}/flags\nexec {CHROMIUM} "{LOOPBACK_ONLY}" "$@"\n')
        self.env = {**os.environ, "PATH": f"{self.folder}/bin:{os.environ['PATH']}", "CHROME_PATH": "",
                    "TMPDIR": str(self.temp), "HOME": str(self.folder)}

    def program(self, name, text):
        path = self.write(f"bin/{name}", text)
        path.chmod(0o755)
        return str(path)

    def await_request(self, path):
        self.assertTrue(self.site.asked[path].wait(60), path)

    def assert_slow_script(self, trace):
        [heaviest] = rows("top", "-tall", "-n1", "--focus", "slowScript", trace)
        self.assertEqual((heaviest["name"], heaviest["line"]), ("slowScript", 2))
        self.assertGreater(heaviest["total_us"], 150000)


class Loading(WithBrowser):
    def leftovers(self):
        processes = subprocess.check_output(["ps", "-A", "-ww", "-o", "args="], text=True).splitlines()
        return [*self.temp.iterdir(), *(line for line in processes if str(self.temp) in line)]

    def tearDown(self):
        self.assertEqual(self.leftovers(), [])

    def test_a_gate_on_a_page_is_two_commands(self):
        done = self.record(f"{self.site.url}/slow", "--repeat", 2, env=self.env)
        self.assertIn("slowScript", done.stdout)
        self.assertEqual(done.stderr.count("--no-sandbox"), IS_ROOT)
        self.assertEqual(sorted(str(path.relative_to(self.kept())) for path in self.kept().rglob("*")),
                         ["1", "1/trace.json.gz", "2", "2/trace.json.gz"])
        self.assert_slow_script(self.kept() / "2")
        self.assertEqual(len(set(re.findall(r"--user-data-dir=\S+", (self.folder / "flags").read_text()))), 2)
        for limit, status in ("100ms", 1), ("60s", 0):
            hotspan("check", self.write("budget.txt", f"total(^slowScript$) <= {limit}\n"), self.kept(),
                    status=status)

    def test_inline_maps_are_kept(self):
        self.assertRegex(self.record(f"{self.site.url}/mapped", env=self.env).stdout, "bake +caf\u00e9.ts:3")

    def test_frames_of_other_sites_and_further_categories_are_traced(self):
        self.site.release.set()
        self.record(f"{self.site.url}/framed", "--categories", "blink, disabled-by-default-blink.debug", env=self.env)
        self.await_request("/done")
        self.assert_slow_script(self.kept())
        self.assertTrue(rows("list", "selectors", self.kept()))

    def test_a_user_who_is_not_root_keeps_the_sandbox(self):
        binary = shutil.copy(COMMAND[0], self.folder / "bin")
        user = {}
        if IS_ROOT:
            subprocess.run(["chown", "-R", str(NOBODY), self.folder], check=True)
            user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        out, err = self.start(binary, "record", f"{self.site.url}/slow", env=self.env, **user).communicate(timeout=120)
        self.assertIn("slowScript", out, err)
        self.assertNotIn("sandbox", err + (self.folder / "flags").read_text())
        self.assert_slow_script(self.kept())

    def test_an_interrupt_of_the_whole_group_keeps_the_trace_so_far(self):
        process = self.start_recording(f"{self.site.url}/never-loads", "--for", "10min", env=self.env)
        self.await_request("/held")
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=120)
        self.assertEqual(process.returncode, 0, err)
        self.assertIn("load event did not come", err)
        self.assertEqual([path.name for path in self.kept().iterdir()], ["trace.json.gz"])
        self.assertIn("/never-loads", out)

    def test_the_browser_goes_even_if_hotspan_is_killed(self):
        for kill in os.kill, os.killpg:
            with self.subTest(kill.__name__):
                self.site.asked["/held"].clear()
                process = self.start_recording(f"{self.site.url}/held", env=self.env)
                self.await_request("/held")
                self.assertTrue(self.leftovers())
                kill(process.pid, signal.SIGKILL)
                process.communicate(timeout=60)
                deadline = time.monotonic() + 60
                while self.leftovers() and time.monotonic() < deadline:
                    time.sleep(0.05)
                self.assertEqual(self.leftovers(), [])

    def test_a_page_that_does_not_load_leaves_nothing(self):
        self.assert_refused("the server answered 404", f"{self.site.url}/none", "--repeat", 2, env=self.env)
        self.assert_refused("ERR_FILE_NOT_FOUND", f"file://{self.folder}/none.html", env=self.env)
        secret = self.site.url.replace("//", "//me:secret@")
        said = self.assert_refused("no answer came within 0.3 s", f"{secret}/held", "--for", "300ms", env=self.env)
        self.assertNotIn("secret", said)

    def test_a_browser_that_is_missing_or_dies(self):
        dying = self.program("dying", "#!/bin/sh\necho 'no display' >&2; exit 7\n")
        self.assert_refused("status 7 before it gave its trace; it said: no display", self.site.url,
                            env={**self.env, "CHROME_PATH": dying})
        self.assert_refused("which is no program", self.site.url, env={**self.env, "CHROME_PATH": f"{dying}-not"})
        (self.folder / "alone").mkdir()
        (self.folder / "alone/node").symlink_to(shutil.which("node"))
        self.assert_refused("no Chromium or Chrome on the PATH", self.site.url,
                            env={**self.env, "PATH": str(self.folder / "alone")})

    def test_an_overflowed_buffer_is_a_loss_that_stays_in_the_file(self):
        browser = self.program("full", f"#!{sys.executable}{FULL_BROWSER}")
        events = {"traceEvents": [event("caf\u00e9", 1, 5)]}
        for metadata in None, {}, {"stats": {}}, {"clock": "a"}:
            with self.subTest(metadata):
                trace = json.dumps(events if metadata is None else {**events, "metadata": metadata}, ensure_ascii=False)
                self.record(self.site.url, "--for", "200ms", env={**self.env, "CHROME_PATH": browser, "TRACE": trace},
                            status=3)
                self.assertEqual(json.load(gzip.open(self.kept() / "trace.json.gz")),
                                 {**events, "metadata": {**(metadata or {}), "bufferOverflowed": True}})
                self.assertIn("loss", hotspan("stat", self.kept(), status=3).stderr)
                shutil.rmtree(self.kept())

    def test_the_categories_are_those_of_the_manual(self):
        def listed(path):
            return re.findall(r"'(.+?)',", re.search(r"(?is)const categories = \[(.*?)\];", Path(path).read_text())[1])

        self.assertEqual(listed(ROOT / "src/record/record_tracing.js"), listed(ROOT / "docs/recording.md"))


@needs_websockets
class Attaching(WithBrowser):
    def test_one_page_with_its_frames_and_then_the_whole_browser_which_goes_on(self):
        browser = self.start("chromium", "--headless", "--remote-debugging-port=0", f"--user-data-dir={self.temp}",
                             "--no-first-run", "--disable-background-networking", "--disable-component-update",
                             *["--no-sandbox"] * IS_ROOT, f"{self.site.url}/framed", env=self.env)
        address = next(found[1] for line in browser.stderr if (found := re.search(r"ws://([\d.:]+)/", line)))
        threading.Thread(target=browser.stderr.read, daemon=True).start()
        self.await_request("/held")
        self.assert_refused("is a browser", "--attach", address, "--heap")

        process = self.start_recording("--attach", address, "--for", "10min")
        self.assertIn("tracing the page", process.stderr.readline())
        # The page starts its profiler in a task of its own, which must come first.
        time.sleep(0.5)
        self.site.release.set()
        self.await_request("/done")
        process.send_signal(signal.SIGINT)
        self.finish(process)
        self.assert_slow_script(self.kept() / "trace.json.gz")
        shutil.rmtree(self.kept())

        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        direct.open(urllib.request.Request(f"http://{address}/json/new?about:blank", method="PUT")).close()
        self.assertIn("tracing the browser", self.record("--attach", address, "--for", "200ms").stderr)
        self.assertIn("CrBrowserMain", [row["name"] for row in result("list", "threads", self.kept())["rows"]])
        self.assertIsNone(browser.poll())


if __name__ == "__main__":
    unittest.main()
