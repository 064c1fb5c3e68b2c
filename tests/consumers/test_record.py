"""`hotspan record`, on real Node processes. Every socket here is the test's own, on loopback."""
import http.server
import json
import os
import pty
import re
import shutil
import signal
import socket
import subprocess
import termios
import threading
import unittest
import xml.etree.ElementTree as ElementTree

from recording import WORK, Recording, needs_websockets
from support import COMMAND, result


class Launching(Recording):
    def test_streams_and_arguments_pass_through_and_the_report_follows(self):
        app = self.script("say(fs.readFileSync(0) + process.argv.slice(2)); console.error('aside'); mainWork()")
        done = self.record("node", app, "-o", "a b", stdin=b"typed ")
        self.assertEqual(done.stdout.splitlines()[0], "typed -o,a b")
        self.assertRegex(done.stdout, WORK)
        self.assertRegex(done.stderr, r"^aside\nhotspan: kept 1 profile in hotspan-[-\d]+\n"
                                      r"hotspan:   CPU\S+  node app.js -o a b\n$")
        self.assert_kept("main", "mainWork")
        found = result("top", *self.folder.glob("hotspan-*"))
        self.assertNotIn("saveBeforeFatalSignals", [row["name"] for row in found["rows"]])
        self.assertEqual(found["warnings"], [])

    def test_workers_are_kept_however_they_end(self):
        self.record("--", "node", self.script("""
            const { workerData } = require('node:worker_threads');
            const started = (workerData) => new Promise((resolve) => {
                const worker = new Worker(__filename, { workerData }).on('message', () => resolve(worker));
            });
            if (isMainThread)
                Promise.all(['ends', 'terminated', 'outlives'].map(started))
                    .then((workers) => workers[1].terminate()).then(() => process.exit());
            else {
                workerWork(300);
                parentPort.postMessage('');
                while (workerData !== 'ends');
            }"""))
        self.assert_kept("worker", "workerWork", 3)
        self.assertEqual(len(self.profiles()), 4)

    def test_a_busy_worker_always_stops_when_it_is_terminated(self):
        self.finish(self.start_recording("--", "node", self.script("""
            const started = () => new Promise((resolve) => {
                const worker = new Worker(__filename).on('message', () => resolve(worker));
            });
            if (isMainThread) (async () => {
                for (let i = 0; i < 3; i++) await started();
                for (let i = 0; i < 20; i++) await (await started()).terminate();
                process.exit();
            })();
            else { parentPort.postMessage(''); for (;;); }""")))
        self.assertEqual(len(self.profiles("worker")), 23)

    def test_node_behind_a_shell_in_an_awkward_folder_keeps_its_options(self):
        folder = self.script("say(process.title); mainWork()", 'a "b" [c]/app.js').parent
        done = self.record("--", "sh", "-c", "node app.js; node app.js", cwd=folder, env={"NODE_OPTIONS": "--title=x"})
        self.assertEqual(done.stdout.splitlines()[:2], ["x", "x"])
        self.assertIn("kept 2 profiles", done.stderr)

    def test_a_node_with_an_environment_of_its_own_is_profiled_and_keeps_that(self):
        self.script("mainWork(20); say(process.env.OWN + !process.env.HOME)", "child.js")
        done = self.record("node", self.script("""
            const { execSync, fork, spawnSync } = require('child_process');
            const options = { env: { OWN: 'own', PATH: process.env.PATH }, stdio: 'inherit' };
            spawnSync('env', { ...options, env: { ONLY: 1, PATH: '/usr/bin:/bin' } });
            spawnSync(process.execPath, ['child.js'], { ...options, env: { OWN: 'own', NODE_OPTIONS: '--title=x' } });
            execSync('true && node child.js', options);
            fork('child.js', options);
            new Worker('./child.js', { env: options.env })"""))
        self.assertEqual(done.stdout.splitlines()[:6], ["ONLY=1", "PATH=/usr/bin:/bin", *["owntrue"] * 4])
        self.assertEqual((len(self.profiles("main")), len(self.profiles("worker"))), (4, 1))

    def test_interval_spaces_the_samples(self):
        self.record("--interval", "40ms", "--", "node", self.script("mainWork(400)"))
        [kept] = self.profiles()
        # At the default of 1 ms there would be forty times as many.
        self.assertLess(len(kept["samples"]), 5 * (kept["endTime"] - kept["startTime"]) / 40000)

    def test_the_output_may_be_a_picture_or_a_page(self):
        app = self.script("mainWork()")
        self.record("-o", "flame.svg", "--", "node", app)
        self.assertIn("mainWork", "".join(ElementTree.parse(self.folder / "flame.svg").getroot().itertext()))
        self.record("-o", "report.html", "--", "node", app)
        self.assertRegex((self.folder / "report.html").read_text(), r"(?is)^<!doctype html>.*mainWork")
        self.assertRegex(self.record("-f", "folded", "--", "node", app).stdout, r";mainWork.* \d+\n")

    def test_a_program_that_fails_is_still_reported(self):
        done = self.record("--", "node", self.script("mainWork(); throw new Error('oops')"), status=3)
        self.assertIn("node exited with status 1", done.stderr)
        self.assertRegex(done.stdout, WORK)

    def test_a_killed_child_is_a_loss(self):
        done = self.record("--", "node", self.script("""
            require('child_process').spawnSync('node', ['-e', 'process.kill(process.pid, "SIGKILL")'])"""), status=3)
        self.assertRegex(done.stderr, r"1 of 2 threads.*\n.*CPU\S+  node -e process.kill")

    def test_each_profile_has_the_name_that_node_gives_and_says_whose_it_is(self):
        self.script("if (isMainThread) { say(process.pid); new Worker(__filename); }", "child.cjs")
        self.write("package.json", {"type": "module"})
        self.script("say(process.pid); require('child_process').fork('child.cjs', ['\\x1b[2J'])", "app.cjs")
        done = self.record("--", "node", "app.cjs")
        parent, child = done.stdout.split()[:2]
        found = []
        for path in self.folder.glob("hotspan-*/*.cpuprofile"):
            pid, thread = re.fullmatch(r"CPU\.\d{8}\.\d{6}\.(\d+)\.(\d+)\.\d{3}\.cpuprofile", path.name).groups()
            self.assertTrue(path.read_text().startswith('{"nodes":['))
            said = json.loads(path.read_text())["metadata"]
            self.assertEqual((said["pid"], said["threadId"]), (pid, thread))
            self.assertIn(f"{path.name}  {said['command'][:12]}", done.stderr)
            found.append((pid, thread == "0", said["command"]))
        self.assertCountEqual(found, [(parent, True, "node app.cjs"), (child, True, "node child.cjs \x1b[2J"),
                                      (child, False, "node child.cjs \x1b[2J")])
        self.assertNotIn("\x1b", done.stderr)

    def test_without_a_profile_it_says_why(self):
        self.assert_refused("node died of signal 9", "--", "node", "-e", "process.kill(process.pid, 'SIGKILL')")
        self.assert_refused("left no profile", "--", "true")
        self.assert_refused("no 'node' on the PATH", "--", "node", "app.js", env={"PATH": str(self.folder)})
        self.assert_refused("try: hotspan record -- node app.js", "app.js")

    def test_mistakes_are_found_before_the_program_runs(self):
        program = ["--", "touch", "ran"]
        self.assert_refused("say what to record")
        self.assert_refused("not both", "--attach", "127.0.0.1:1", *program)
        self.assert_refused("--for goes with --attach", "--for", "1s", *program)
        self.assert_refused("--interval must be", "--interval", "0", *program)
        self.assert_refused("is no format", "-f", "svgg", *program)
        self.assert_refused("cannot write", "-o", "missing/flame.svg", *program)
        self.assert_refused("HOST:PORT", "--attach", "9229")
        self.assert_refused("--repeat must be", "--repeat", "0", *program)
        self.assert_refused("--repeat goes with", "--repeat", "2", "--attach", "127.0.0.1:1")
        self.assert_refused("-r does not go with --heap", "--heap", "-r", "1s..2s", *program)
        self.assert_refused("--heap is for Node", "file:///page.html", "--heap")
        self.assert_refused("--interval is for Node", "file:///page.html", "--interval", "1ms")
        self.assert_refused("one URL", "file:///page.html", "file:///other.html")
        self.assert_refused("try: hotspan record http://127.0.0.1:1", "127.0.0.1:1")
        self.assertFalse((self.folder / "ran").exists())


class Repeating(Recording):
    def runs(self):
        return {run.name: len(list(run.glob("*.cpuprofile"))) for run in self.kept().iterdir()}

    def counting(self, body):
        """A program that knows which run it is."""
        return self.script(f"fs.appendFileSync('runs', '.'); const run = fs.statSync('runs').size; {body}")

    def test_each_run_has_a_numbered_folder_and_counts_once(self):
        app = self.script("if (isMainThread) { say(process.env.NODE_OPTIONS.split('--').length); "
                          "new Worker(__filename); } mainWork(20)")
        done = self.record("--repeat", 3, "--", "node", app, env={"NODE_OPTIONS": "--title=x"})
        self.assertEqual(done.stdout.split()[:3], ["3"] * 3)
        self.assertEqual(self.runs(), {"1": 2, "2": 2, "3": 2})
        self.assertIn("  node app.js\n", done.stderr)
        ids = [{json.loads(path.read_text())["metadata"]["runId"] for path in run.glob("*.cpuprofile")}
               for run in self.kept().iterdir()]
        self.assertEqual((list(map(len, ids)), len(set.union(*ids))), ([1, 1, 1], 3))
        self.assertEqual(len(result("stat", "--runs", "auto", self.kept())["rows"]), 3)

    def test_a_run_that_fails_or_leaves_nothing_does_not_end_the_others(self):
        app = self.counting("if (run === 1) process.exitCode = 1; if (run === 2) process.kill(process.pid, 9)")
        done = self.record("--repeat", 3, "--", "node", app, status=3)
        self.assertEqual(self.runs(), {"1": 1, "2": 0, "3": 1})
        self.assertRegex(done.stderr, r"(?s)exited with status 1.*died of signal 9.*loss: kept 2 of 3 runs")

    def test_an_interrupt_keeps_only_the_whole_runs(self):
        app = self.counting("if (run === 2) { say('ready'); for (;;); }")
        process = self.start_recording("--repeat", "5", "node", app)
        self.assertEqual(process.stdout.readline(), "ready\n")
        process.send_signal(signal.SIGINT)
        self.finish(process, 3)
        self.assertEqual(self.runs(), {"1": 1})

    def test_a_chosen_folder_holds_one_recording_and_no_other(self):
        app, chosen = self.script("mainWork(20)"), self.folder / "all/[new]*"
        done = self.record("--repeat", 2, "-o", "all/[new]*/", "node", app)
        self.assertIn("kept 2 of 2 runs in all/[new]*\n", done.stderr)
        self.assertRegex(done.stdout, WORK)
        self.assert_refused("is not empty", "-o", f"{chosen}/", "node", app)
        self.assertEqual(len(list(chosen.glob("*/*.cpuprofile"))), 2)
        (self.folder / "empty").mkdir()
        for name in "empty/", "unmade/":
            self.assert_refused("left no profile", "-o", name, "true")
        self.assertEqual((os.listdir(self.folder / "empty"), (self.folder / "unmade").exists()), ([], False))
        self.assert_refused("cannot record into", "-o", "app.js/", "node", app)

    def test_a_node_that_starts_after_the_end_runs_and_adds_nothing(self):
        options = self.record("node", "-p", "process.env.NODE_OPTIONS").stdout.splitlines()[0]
        subprocess.run(["node", "-e", ""], env={**os.environ, "NODE_OPTIONS": options}, check=True)
        self.assertEqual(sorted(path.suffix for path in self.kept().rglob("*") if path.is_file()),
                         [".cpuprofile", ".js"])

    def test_nothing_is_kept_of_what_is_not_node(self):
        self.assert_refused("left no profile", "--repeat", "3", "true")


class AsAlone(Recording):
    """The expected output and status are those of the same command without hotspan."""

    def compare(self, *command, status=None):
        for folder in self.folder.glob("hotspan-*"):
            shutil.rmtree(folder)
        alone = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=60,
                               start_new_session=True)
        done = self.record("-o", "report.txt", "--", *command, status=status or (3 if alone.returncode else 0))
        self.assertEqual(done.stdout, alone.stdout)
        self.assertNotIn("debugger", done.stderr)
        if alone.returncode:
            self.assertIn(f"died of signal {-alone.returncode} " if alone.returncode < 0
                          else f"exited with status {alone.returncode}", done.stderr)
        return done

    def test_the_test_runner(self):
        self.script("require('node:test')('works', () => mainWork())", "a.test.js")
        self.assertRegex(self.record("--", "node", "--test").stdout, r"pass 1\n")
        self.assert_kept("main", "mainWork")

    @unittest.skipUnless(shutil.which("npm"), "npm is not installed")
    def test_the_test_runner_behind_npm(self):
        self.script("require('node:test')('works', () => mainWork())", "a.test.js")
        self.write("package.json", {"scripts": {"test": "node --test"}})
        done = self.record("--", "npm", "test", env={"npm_config_update_notifier": "false"})
        self.assertRegex(done.stdout, r"pass 1\n")
        self.assertRegex(done.stderr, r"node \S*npm\S* test\n.*node a.test.js\n")
        self.assert_kept("main", "mainWork")

    def test_work_in_exit_listeners_is_kept(self):
        listener = "process.on('exit', () => { mainWork(); say('left'); %s });"
        wrapper = """
            const emit = process.emit;
            process.emit = function (...args) {
                const heard = emit.apply(this, args);
                if (args[0] === 'exit') mainWork();
                return heard;
            };"""
        for body in [listener % "", listener % "" + "process.exit(4)", listener % "" + "throw 1",
                     listener % "process.exit(5)", listener % "throw 1", "process.emit('exit'); mainWork()",
                     wrapper, wrapper + "process.exit()"]:
            with self.subTest(body):
                self.compare("node", self.script(body))
                self.assert_kept("main", "mainWork")
        for ending in "", "process.exit()", "throw 1":
            with self.subTest(worker=ending):
                self.compare("node", self.script("if (isMainThread) new Worker(__filename).on('error', () => {});"
                                                 f"else {{ process.on('exit', () => workerWork()); {ending} }}"))
                self.assert_kept("worker", "workerWork")

    def test_the_program_finds_no_listener_or_worker_that_is_not_its_own(self):
        self.compare("node", self.script("""
            say(['SIGINT', 'SIGTERM', 'SIGHUP', 'exit'].map((name) => process.listenerCount(name)));
            say(process.execArgv + Object.keys(process));
            process.on('worker', () => say('a worker'))"""))

    def test_timings_behave_as_they_do_alone(self):
        self.compare("node", self.script("""
            const { mark, measure } = performance;
            say([mark.name, mark.length, measure.name, measure.length, console.time.name, Object.keys(console)]);
            say(JSON.stringify(performance.mark('a', { startTime: 5, detail: 1 })));
            say(performance.measure('b', { start: 'a', end: 7 }).duration + ' ' + performance.getEntries().length);
            for (const wrong of [() => performance.measure('c', 'none'), () => console.time(Symbol())])
                try { wrong(); } catch (error) { say(error.message); }
            process.on('beforeExit', () => say(process.getActiveResourcesInfo()))"""))

    def test_a_program_does_not_outlive_its_own_signal(self):
        for arguments in "process.pid", "process.pid, 15", "`${process.pid}`, 'SIGINT'", "process.pid, 'SIGHUP'":
            with self.subTest(arguments):
                self.compare("node", self.script(f"mainWork(); process.kill({arguments}); say('alive')"))
                self.assert_kept("main", "mainWork")
        self.compare("node", self.script("""
            mainWork(); require('child_process').execSync(`kill ${process.pid}`); for (;;);"""))
        self.assert_kept("main", "mainWork")

    def test_a_child_that_never_yields_ends_at_its_signal(self):
        self.script("mainWork(); say('ready'); for (;;);", "child.js")
        self.compare("node", self.script("""
            for (const signal of ['SIGTERM', 'SIGINT']) {
                const child = require('child_process').spawn(process.execPath, ['child.js']);
                child.stdout.on('data', () => child.kill(signal));
                child.on('exit', (_, cause) => say(cause === signal));
            }"""))
        self.assert_kept("main", "mainWork", 2)

    def test_a_timeout_ends_a_child_that_is_busy_or_stuck_in_a_system_call(self):
        os.mkfifo(self.folder / "silent")
        for body in "for (;;);", "require('fs').readFileSync('silent')":
            app = self.script("say(require('child_process')"
                              f".spawnSync(process.execPath, ['-e', `{body}`], {{ timeout: 500 }}).signal)")
            self.assertEqual(self.record("-o", "report.txt", "--", "node", app, status=None).stdout, "SIGTERM\n")

    def test_a_program_under_the_permission_model_runs_and_hotspan_says_why_it_has_no_profile(self):
        known = subprocess.check_output(["node", "--help"], text=True)
        flag = next((flag for flag in ("--permission", "--experimental-permission") if flag in known), None)
        if not flag:
            self.skipTest("this Node has no permission model")
        words = [flag, "-p", "process.permission.has('fs.read')"]
        self.assertIn("--permission turns", self.compare("node", *words, status=2).stderr)
        self.compare("sh", "-c", f"NODE_OPTIONS=\"$NODE_OPTIONS {flag}\" node -p 1", status=2)
        done = self.compare("node", self.script(f"""
            const {{ execSync, spawn, spawnSync }} = require('child_process');
            say(spawnSync(process.execPath, {words}).stdout);
            say(execSync('node {flag} -p 1', {{ env: {{ ...process.env }} }}));
            spawn('node {flag} -p 2', {{ shell: true, stdio: 'inherit' }})"""), status=3)
        self.assertIn("loss: a process ran under --permission", done.stderr)


class Signals(Recording):
    def interrupt(self, body, number):
        process = self.start_recording("--", "node", self.script(body))
        self.assertEqual(process.stdout.readline(), "ready\n")
        process.send_signal(number)
        out = self.finish(process)
        self.assert_kept("main", "mainWork")
        return out

    def test_an_idle_program_ends(self):
        self.interrupt("mainWork(); setInterval(() => {}, 1000); say('ready')", signal.SIGTERM)

    def test_a_program_that_never_yields_ends_with_its_worker(self):
        self.interrupt("""
            if (isMainThread) new Worker(__filename).on('message', () => { mainWork(); say('ready'); for (;;); });
            else { workerWork(); parentPort.postMessage(''); for (;;); }""", signal.SIGINT)
        self.assert_kept("worker", "workerWork")

    def test_a_handler_of_the_program_runs_once_and_may_take_its_time(self):
        out = self.interrupt("""
            process.once('SIGINT', () => setTimeout(() => { say('closed'); process.exit(); }, 600));
            mainWork(); setInterval(() => {}, 1000); say('ready')""", signal.SIGINT)
        self.assertEqual(out.count("closed"), 1)

    def test_a_handler_may_raise_the_signal_again_if_it_is_the_last(self):
        self.interrupt("""
            process.on('SIGHUP', function last() {
                if (process.listenerCount('SIGHUP') > 1) return;
                process.off('SIGHUP', last);
                process.kill(process.pid, 'SIGHUP');
            });
            mainWork(); setInterval(() => {}, 1000); say('ready')""", signal.SIGHUP)

    @unittest.skipUnless(shutil.which("npm"), "npm is not installed")
    def test_a_server_behind_npm_is_kept_when_the_whole_group_is_interrupted(self):
        self.script("require('http').createServer().listen(0, '127.0.0.1', () => { mainWork(); say('ready'); })")
        self.write("package.json", {"scripts": {"start": "node app.js"}})
        process = self.start_recording("--", "npm", "start", "--silent", "--no-update-notifier")
        self.assertEqual(process.stdout.readline(), "ready\n")
        os.killpg(process.pid, signal.SIGINT)
        self.finish(process)
        self.assert_kept("main", "mainWork")

    def test_a_terminal_in_raw_mode_is_restored(self):
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        before = termios.tcgetattr(terminal)
        app = self.script("process.stdin.setRawMode(true).resume(); say('ready')")
        process = self.start("sh", "-c", f'exec "$@" <{os.ttyname(terminal)}', "sh", *COMMAND, "record", "node", app)
        self.assertEqual(process.stdout.readline(), "ready\n")
        process.terminate()
        self.finish(process)
        self.assertEqual(termios.tcgetattr(terminal), before)

    def test_other_signals_are_passed_on(self):
        self.interrupt("process.on('SIGUSR2', () => process.exit()); mainWork(); setInterval(() => {}, 1000);"
                       "say('ready')", signal.SIGUSR2)

    def test_ctrl_c_reaches_a_busy_program_behind_a_shell(self):
        self.script("mainWork(); say('ready'); for (;;);")
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        # A session's leader takes the first terminal that it opens as its own.
        process = self.start_recording("--", "sh", "-c", "node app.js; true",
                                       preexec_fn=lambda: os.close(os.open(os.ttyname(terminal), os.O_RDWR)))
        self.assertEqual(process.stdout.readline(), "ready\n")
        os.write(keyboard, b"\x03")
        self.finish(process)
        self.assert_kept("main", "mainWork")


@needs_websockets
class Attaching(Recording):
    def attach(self, address):
        process = self.start_recording("--attach", address, "--for", "10min")
        self.assertIn("profiling", process.stderr.readline())
        return process

    def test_a_running_process_is_profiled_twice_and_goes_on(self):
        node, address = self.serve("""
            if (isMainThread) new Worker(__filename).on('message', () => { setInterval(mainWork, 1, 5); say('ready') });
            else { setInterval(workerWork, 1, 5); parentPort.postMessage(''); }""")
        for count in (1, 2):
            self.assertRegex(self.record("--attach", address, "--for", "500ms").stdout, WORK)
            self.assert_kept("main", "mainWork", count)
            self.assert_kept("worker", "workerWork", count)
        self.assertEqual({each["metadata"]["pid"] for each in self.profiles()}, {str(node.pid)})
        self.assertIsNone(node.poll())

    def test_an_interrupt_stops_sooner_and_spares_the_process(self):
        node, address = self.serve("process.stdin.on('data', () => { mainWork(); say('done'); }); say('ready')")
        self.record_reply(node, "--attach", address)
        self.assert_kept("main", "mainWork")
        self.assertIsNone(node.poll())

    def test_a_process_that_ends_gives_its_profile_first(self):
        node, address = self.serve("""
            if (!isMainThread) workerWork(500);
            else {
                process.stdin.on('data', () => new Worker(__filename).on('exit', () => { mainWork(); process.exit() }));
                say('ready');
            }""")
        process = self.attach(address)
        print(file=node.stdin, flush=True)
        self.finish(process)
        self.assert_kept("main", "mainWork")
        self.assertEqual(len(self.profiles("worker")), 1)
        self.assertEqual(node.wait(60), 0)

    def test_a_process_that_is_killed_gets_a_message(self):
        node, address = self.serve("setInterval(() => {}, 1000); say('ready')")
        process = self.attach(address)
        node.kill()
        self.assertIn("went away before it gave its profile", process.stderr.read())
        self.finish(process, 2)

    def test_a_refused_connection_and_a_missing_node(self):
        with socket.socket() as unheard:
            unheard.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{unheard.getsockname()[1]}"
            self.assert_refused(f"cannot attach to {address}: connection refused", "--attach", address)
            self.assert_refused("no 'node' on the PATH", "--attach", address, env={"PATH": str(self.folder)})

    def test_the_port_of_a_web_server(self):
        class Quiet(http.server.BaseHTTPRequestHandler):
            def log_message(self, *_):
                pass

        with http.server.HTTPServer(("127.0.0.1", 0), Quiet) as server:
            threading.Thread(target=server.handle_request, daemon=True).start()
            self.assert_refused("is not Node's inspector", "--attach", f"127.0.0.1:{server.server_port}")


if __name__ == "__main__":
    unittest.main()
