"""How `view` starts and ends, and whom it answers."""
import os
import signal
import socket
import struct
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

from served import ServedCase
from support import COMMAND, RECORDED, event, hotspan, linux_only

PANEL = RECORDED / "devtools-panel.json.gz"


def wait_until(is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        if time.monotonic() > deadline:
            raise AssertionError("it did not happen within a minute")
        time.sleep(0.01)


class SmallCase(ServedCase):
    def setUp(self):
        super().setUp()
        self.trace = self.write("trace.json", [event("secret", 0, 100)])

    def send(self, server, text):
        connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
        self.addCleanup(connection.close)
        connection.sendall(text.encode())
        return connection

    def request(self, server, path):
        return self.send(server, f"GET {server.root}{path} HTTP/1.1\r\nHost: localhost\r\n\r\n")

    def assert_answers(self, server):
        self.assertEqual(server.bars(0, 100, 10), [(0, 0, 100, "secret", 1, 100)])


class Guards(SmallCase):
    def test_a_request_needs_the_token_which_is_new_each_time(self):
        server, other = self.serve(self.trace), self.serve(self.trace)
        self.assertRegex(server.address, r"^http://127\.0\.0\.1:\d+/[0-9a-f]{32}/$")
        token = server.root.strip("/")
        for path in "/", "/panel", other.root, f"/{token[:-1]}/", f"/{token}0/", f"/x/{token}/", f"/?{token}":
            status, body, _ = server.fetch(path)
            self.assertEqual(status, 403, path)
            self.assertNotIn(token.encode(), body)
        self.assertEqual(server.fetch(f"/{token}")[2]["Location"], server.root)

    def test_the_host_and_the_origin_must_be_loopback_at_any_port(self):
        server = self.serve(self.trace)
        for host in "127.0.0.1:1", "localhost:8123", "LOCALHOST", "[::1]:80":
            self.assertEqual(server.fetch(server.root, Host=host, Origin=f"http://{host}")[0], 200, host)
        for host in "shop.example", "localhost.shop.example", "127.0.0.1.shop.example", "localhost:1@shop.example", "":
            self.assertEqual(server.fetch(server.root, Host=host)[0], 403, host)
            self.assertEqual(server.fetch(server.root, Origin=f"http://{host}")[0], 403, host)
        self.assertEqual(server.fetch(server.root, Origin="null")[0], 403)
        self.assertIn(b" 403 ", self.send(server, f"GET {server.root} HTTP/1.0\r\n\r\n").recv(99))

    @linux_only
    def test_it_listens_on_loopback_alone(self):
        port = f":{self.serve(self.trace).port:04X}"
        sockets = [line.split() for file in Path("/proc/net").glob("tcp*") for line in file.read_text().splitlines()]
        self.assertEqual([fields[1] for fields in sockets if fields[1].endswith(port) and fields[3] == "0A"],
                         [f"0100007F{port}"])

    def test_no_request_names_a_file(self):
        server = self.serve(self.trace, cwd=self.folder)
        other = self.write("other.json", [event("elsewhere", 0, 5)])
        for path in "other.json", "../other.json", str(other):
            self.assertEqual(server.fetch(server.root + path)[0], 404)
        self.assertEqual(server.functions(file=other, output="made", o="made"), [("secret", 100, 100)])
        self.assertEqual(sorted(os.listdir(self.folder)), ["other.json", "trace.json"])

    def test_answers_are_kept_from_caches_and_other_pages(self):
        server = self.serve(self.trace)
        for path in "", "panel":
            headers = server.fetch(server.root + path)[2]
            self.assertEqual([headers[name] for name in ("Cache-Control", "Referrer-Policy", "X-Content-Type-Options",
                                                         "Access-Control-Allow-Origin")],
                             ["no-store", "no-referrer", "nosniff", None])


class Load(SmallCase):
    def test_what_is_too_large_is_refused(self):
        server = self.serve(self.trace)
        self.assertEqual(server.fetch(f"{server.root}panel?range={'1' * 20000}")[0], 400)
        self.assertEqual(server.fetch(server.root, Padding="x" * 20000)[0], 400)
        self.assertEqual(server.fetch(server.root, body=b"x" * 100)[0], 413)
        self.assertEqual(server.fetch(server.root, "POST")[0], 501)
        self.assert_answers(server)

    def test_a_wrong_parameter_is_told(self):
        server = self.serve(self.trace)
        zoom = "bars?charts=0&start=0&end=9"
        for path, told in ((zoom, "'pixels'"), (f"{zoom}&pixels=0", "'pixels'"), (f"{zoom}&pixels=99999", "'pixels'"),
                           ("bars?charts=0&start=9&end=9&pixels=9", "ends before"),
                           ("bars?charts=0&start=-1e300&end=9&pixels=9", "'start'"),
                           ("bars?charts=1&start=0&end=9&pixels=9", "no such chart"),
                           (f"bars?charts={'0,' * 65}&start=0&end=9&pixels=9", "more than 64"),
                           ("panel?thread=1", "'thread'"), (f"panel?thread={'9' * 30}", "'thread'"),
                           ("panel?range=task@0x", "task@0x"), ("panel?&=&", "cannot be read"),
                           ("bar?chart=0&start=1&dur=5&depth=0", "no such bar"), ("events?start=5", "'end'")):
            status, body, _ = server.fetch(server.root + path)
            self.assertEqual(status, 400, path)
            self.assertIn(told, body.decode())

    def test_clients_may_go_away_or_fall_silent(self):
        server = self.serve(PANEL)
        silent = [self.send(server, "GET /"), self.request(server, "cut")]
        for path in ["", "cut", "panel", "bars?charts=0&start=0&end=9000000&pixels=9999"] * 6:
            connection = self.request(server, path)
            if path != "panel":
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            connection.close()
        wait_until(lambda: server.fetch(f"{server.root}panel")[0] == 200)
        self.assertTrue(server.bars(0, 9_000_000, 100))
        self.assertIn(b" 200 ", silent[1].recv(99))

    def test_slow_requests_are_limited_and_leave_the_chart_free(self):
        server = self.serve(PANEL)
        # All of them are there before the server can answer one.
        server.process.send_signal(signal.SIGSTOP)
        slow = [self.request(server, "cut") for _ in range(60)]
        chart = self.request(server, "bars?charts=0&start=0&end=9000&pixels=9")
        server.process.send_signal(signal.SIGCONT)
        self.assertIn(b" 200 ", chart.recv(99))
        self.assertEqual({connection.recv(99).split()[1] for connection in slow}, {b"200", b"503"})


class Starting(SmallCase):
    def test_the_temporary_index_leaves_nothing(self):
        temporary = self.folder / "temporary"
        temporary.mkdir()
        server = self.serve(self.trace, "--temp-dir", temporary)
        self.assert_answers(server)
        self.assertEqual(sorted(self.folder.rglob("*")), [temporary, self.trace])
        self.assertIn("temporary index", server.end()[1])

    def test_nor_when_it_is_interrupted(self):
        trace = self.write("large.json", "[" + '{"name":"a","ph":"X","pid":1,"tid":1,"ts":1,"dur":1},' * 10**6)
        with subprocess.Popen([*COMMAND, "view", "--no-open", "--temp-dir", self.folder, trace],
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            wait_until(lambda: list(self.folder.glob("hotspan-*")))
            process.send_signal(signal.SIGINT)
            self.assertIn(process.wait(60), (0, -signal.SIGINT))
        self.assertEqual(sorted(self.folder.iterdir()), [trace, self.trace])

    def test_ctrl_c_ends_it_with_requests_open(self):
        server = self.serve(PANEL)
        for _ in range(10):
            self.request(server, "cut")
        server.process.send_signal(signal.SIGINT)
        server.messages = server.process.communicate(timeout=60)[1]

    def test_the_port_can_be_chosen_and_one_in_use_is_told(self):
        first = self.serve(self.trace)
        self.assertIn(f"cannot listen on 127.0.0.1:{first.port}",
                      hotspan("view", "--no-open", "--port", first.port, self.trace, status=2).stderr)
        first.end()
        self.assertEqual(self.serve(self.trace, "--port", first.port).port, first.port)

    def test_the_browser_gets_an_address_that_works_once(self):
        told = self.folder / "told"
        browser = self.write("browser", f'#!/bin/sh\necho "$1" >{told}.part && mv {told}.part {told}\n')
        browser.chmod(0o755)
        server = self.serve(self.trace, opens=True, env={"BROWSER": str(browser)})
        wait_until(told.exists)
        ticket = urlsplit(told.read_text().strip())
        self.assertEqual((ticket.port, ticket.path in server.root), (server.port, False))
        self.assertEqual(server.fetch(ticket.path)[2]["Location"], server.root)
        self.assertEqual(server.fetch(ticket.path)[0], 403)

    def test_it_serves_without_a_browser(self):
        server = self.serve(self.trace, opens=True, env={"BROWSER": str(self.folder / "missing")})
        self.assert_answers(server)
        self.assertIn("open that address yourself", server.end()[1])

    def test_a_file_that_changes_gives_no_wrong_answer(self):
        server = self.serve(self.trace)
        self.write("trace.json", [event("other", 0, 100, args={"new": 1})])
        self.assert_answers(server)
        self.assertNotIn(b"new", server.fetch(f"{server.root}bar?chart=0&start=0&dur=100&depth=0")[1])

    def test_what_it_cannot_show_is_refused(self):
        hotspan("save", self.trace, "-o", self.folder / "saved")
        for words, told in (([self.folder / "saved"], "no events"), ([self.folder], "no folder"),
                            ([self.trace, PANEL], "one file"), (["-"], "-"),
                            ([self.folder / "missing"], "cannot open"), ([self.write("text", "words")], "text"),
                            ([RECORDED / "node-rows.heapprofile"], "no timeline"), ([self.trace, "-n3"], "every row"),
                            ([self.trace, "-o", self.folder / "a.html"], "writes no file"),
                            ([self.write("open", self.trace.read_text()[:-1] + ", {"), "--strict"], "--strict"),
                            ([self.trace, "--port", 70000], "65535"), ([self.trace, "-t", "nobody"], "nobody")):
            done = hotspan("view", "--no-open", *words, status=2)
            self.assertEqual(done.stdout, "")
            self.assertIn(told, done.stderr)
