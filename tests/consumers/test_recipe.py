"""The CI recipe of the manual, on an npm workspace whose library changes."""
import os
import re
import shlex
import shutil
import subprocess
import unittest

from support import COMMAND, ROOT, TestCase

MANUAL = (ROOT / "docs/ci.md").read_text()
LIBRARY = "exports.price = function price() { for (const end = Date.now() + %d; Date.now() < end;); };\n"
BUILD = "node -e \"fs.copyFileSync('packages/prices/source.js', 'packages/prices/built.js')\""


class Recipe(TestCase):
    def shell(self, command, folder="job", status=0, **variables):
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        done = subprocess.run(["sh", "-ec", command], cwd=self.folder / folder, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, env={**env, "RUNS": "5", "npm_config_offline": "true",
                                                             "npm_config_audit": "false", **variables})
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}")
        return done.stdout

    def commit(self, milliseconds):
        self.write("origin/packages/prices/source.js", LIBRARY % milliseconds)
        self.shell("git add . && git -c user.name=Test -c user.email=test@example.org commit --no-gpg-sign "
                   "--allow-empty -m Change", "origin")

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "docs/ci", self.folder / "origin")
        self.write("origin/package.json", {"private": True, "workspaces": ["packages/*"], "scripts": {"build": BUILD}})
        self.write("origin/packages/prices/package.json", {"name": "prices", "version": "1.0.0", "main": "built.js"})
        self.write("origin/bench.js", "require('prices').price();\n")
        self.write("origin/.gitignore", "node_modules\nbuilt.js\n")
        self.shell("npm install && git init -b main", "origin")
        self.commit(150)
        self.shell("git checkout -b change", "origin")

    def run_as_jenkins(self, milliseconds, status):
        """A branch job has only its own branch."""
        self.commit(milliseconds)
        self.shell("git clone --single-branch --branch change origin job", ".")
        self.write("job/.hotspan/hotspan", f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n').chmod(0o755)
        install, *steps, check = re.findall(r"(?m)^ +sh '(.*)'$", MANUAL)
        self.assertEqual(install, "sh install-hotspan.sh")
        for step in steps:
            self.shell(step)
        self.assertEqual(len(self.shell("git worktree list").splitlines()), 1)
        return self.shell(check, status=status)

    def test_a_slower_library_fails_and_is_named(self):
        self.assertRegex(self.run_as_jenkins(450, 1), r"(?s)^FAIL.*price built.js")
        self.assertIn("<failure", (self.folder / "job/junit.xml").read_text())

    def test_a_library_that_does_nothing_fails_the_floor(self):
        self.assertRegex(self.run_as_jenkins(0, 1), r"fail +busy >= base")

    def test_no_change_passes_and_a_base_inside_the_checkout_is_refused(self):
        self.assertRegex(self.run_as_jenkins(150, 0), r"^(PASS|UNSURE)")
        self.assertIn("TMPDIR", self.shell("sh perf.sh HEAD", status=2, TMPDIR=str(self.folder / "job")))


if __name__ == "__main__":
    unittest.main()
