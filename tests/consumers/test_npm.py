"""Installs what `make npm` packed, outside the checkout and without a network, and runs it."""
import json
import os
import pty
import re
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import RECORDED, ROOT, TestCase, hotspan
from terminal import PATIENCE, read_terminal

PACKED = ROOT / "build/npm"
PANEL = RECORDED / "devtools-panel.json.gz"


def run(*words, **options):
    return subprocess.run(words, capture_output=True, timeout=PATIENCE, **options)


def install(folder, *names, flags=()):
    tarballs = [next(PACKED.glob(f"{name}.tgz")) for name in names]
    subprocess.run(["npm", "install", "--offline", "--silent", "--prefix", folder, *flags, *tarballs], check=True)
    return Path(folder, "node_modules/.bin/hotspan")


class Npm(TestCase):
    @classmethod
    def setUpClass(cls):
        cls.project = Path(tempfile.mkdtemp(" a project"))
        cls.addClassCleanup(shutil.rmtree, cls.project)
        cls.launcher = install(cls.project, "hotspan-[0-9]*", "hotspan-linux-*")

    def test_npx_reports_on_a_real_trace(self):
        done = run("npx", "--offline", "hotspan", PANEL, cwd=self.project)
        self.assertEqual((done.returncode, done.stdout.decode()), (0, hotspan(PANEL).stdout))

    def test_every_package_has_the_licences_and_no_script(self):
        manifests = list(PACKED.rglob("package.json"))
        self.assertEqual(len(manifests), 3)
        for path in manifests:
            self.assertNotIn("scripts", json.loads(path.read_text()))
        for tarball in PACKED.glob("*.tgz"):
            self.assertLessEqual({b"package/LICENSE", b"package/notices.txt"},
                                 set(run("tar", "-tf", tarball).stdout.split()))

    def test_the_skill_and_the_manual_are_there_and_their_links_work(self):
        package = self.project / "node_modules/hotspan"
        pages = list(package.rglob("*.md"))
        self.assertLessEqual({package / "SKILL.md", package / "docs/assistants.md"}, set(pages))
        self.assertEqual([(page.name, path) for page in pages
                          for path in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text())
                          if not (page.parent / path).exists()], [])

    def test_the_sdks_client_drives_mcp(self):
        done = run("node", "--test", ROOT / "tests/consumers/mcp.test.mjs",
                   env={**os.environ, "HOTSPAN": str(self.launcher)})
        self.assertEqual(done.returncode, 0, done.stdout.decode())

    def test_streams_and_status_pass_through(self):
        done = run(self.launcher, "top", "-", "-f", "csv", input=PANEL.read_bytes())
        self.assertEqual(done.stdout.decode(), hotspan("top", PANEL, "-f", "csv").stdout)
        substituted = run("bash", "-c", '"$0" top -f csv <(cat "$1")', self.launcher, PANEL)
        self.assertEqual(substituted.stdout, done.stdout)
        for words, status in (["check", self.write("b.txt", "busy <= 1ms"), PANEL], 1), (["missing.json"], 2):
            done = run(self.launcher, *words)
            self.assertEqual((done.returncode, done.stderr.decode()), (status, hotspan(*words, status=status).stderr))

    def test_signals_pass_through(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            with subprocess.Popen([self.launcher, "top", "-", "-o", self.folder / "out"], stdin=subprocess.PIPE,
                                  stderr=subprocess.PIPE) as process:
                # More than a pipe holds, so the run is under way when this returns.
                process.stdin.write(b"[" + b" " * 4_000_000)
                process.stdin.flush()
                process.send_signal(number)
                self.assertEqual((process.wait(PATIENCE), process.stderr.read(), os.listdir(self.folder)),
                                 (-number, b"hotspan: interrupted\n", []))

    def test_a_recorded_program_gets_one_ctrl_c_once(self):
        script = ("let n = 0; process.on('SIGINT', () => n++ || setTimeout(() => {console.log(`got ${n}`); "
                  "process.exit()}, 300)); setInterval(() => {}, 1000); console.log('ready')")
        pid, terminal = pty.fork()
        if pid == 0:
            os.chdir(self.folder)
            os.execv(self.launcher, [self.launcher, "record", "--", "node", "-e", script])
        read_terminal(terminal, until=b"ready")
        os.write(terminal, b"\x03")
        self.assertIn("got 1", read_terminal(terminal))
        self.assertEqual(os.waitpid(pid, 0)[1], 0)

    def test_without_a_binary_it_says_how_to_build_one(self):
        elsewhere = "data:text/javascript,Object.defineProperty(process, 'arch', {value: 'riscv64'})"
        alone = install(self.folder, "hotspan-[0-9]*", flags=["--omit=optional"])
        for words, cause in ([alone], b"is not installed"), (["node", "--import", elsewhere, alone], b"linux-riscv64"):
            done = run(*words, PANEL)
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, b"(?s)" + cause + b".*make.*HOTSPAN_BINARY")
        done = run(alone, PANEL, env={**os.environ, "HOTSPAN_BINARY": str(ROOT / "build/hotspan")})
        self.assertEqual(done.stdout.decode(), hotspan(PANEL).stdout)


if __name__ == "__main__":
    unittest.main()
