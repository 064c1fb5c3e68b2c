"""The manual is true: its commands run and print what it shows, and its links and lists are whole.

In a console block, a line that starts with "$ " is a command, and "# exit N" after it gives its status. The lines
below it must be in its output, in that order; "..." stands for any others.
"""
import os
import re
import shlex
import shutil
import subprocess

from support import COMMAND, DATA, RECORDED, ROOT, TestCase, hotspan, rows

PAGES = [ROOT / "README.md", ROOT / "SKILL.md", *sorted(ROOT.glob("docs/*.md"))]


def examples_in(page):
    for block in re.findall(r"(?ms)^```console\n(.*?)^```", page.read_text()):
        for example in re.split(r"(?m)^\$ ", block)[1:]:
            command, *shown = example.splitlines()
            yield command, [line for line in shown if line.strip() not in ("", "...")]


class Manual(TestCase):
    def run_examples(self, page, folder):
        shutil.copytree(DATA, folder / "testdata", ignore=shutil.ignore_patterns("bench"))
        shutil.copytree(ROOT / "docs/tutorial", folder / "docs/tutorial")
        for command, shown in examples_in(page):
            if command.startswith("cd "):
                folder /= command[3:]
                continue
            with self.subTest(command):
                done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder, text=True,
                                      env={**os.environ, "PATH": f"{self.folder}/bin:{os.environ['PATH']}"},
                                      stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
                self.assertEqual(done.returncode, int((re.findall(r"# exit (\d)$", command) or [0])[0]), done.stdout)
                printed = iter(done.stdout.splitlines())
                self.assertEqual([line for line in shown if line not in printed][:1], [], done.stdout)

    def test_commands_print_what_is_shown(self):
        self.write("bin/hotspan", f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n').chmod(0o755)
        for page in PAGES:
            self.run_examples(page, self.folder / page.stem)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text()):
                target = page.parent / (path or page.name)
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if anchor:
                    headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings])

    def test_the_skill_has_its_usual_form_and_is_short(self):
        text = (ROOT / "SKILL.md").read_text()
        self.assertRegex(text, r"\A---\nname: hotspan\ndescription: [^\n:]{1,1024}\n---\n")
        self.assertLessEqual(len(text.splitlines()), 150)

    def assert_covers(self, page, words):
        self.assertTrue(words)
        text = (ROOT / page).read_text()
        self.assertEqual([word for word in words if not re.search(rf"(?<![\w-]){re.escape(word)}\b", text)], [])

    def test_nothing_is_left_out(self):
        self.assert_covers("README.md", [page.relative_to(ROOT).as_posix() for page in PAGES[1:]])
        self.assert_covers("docs/metrics.md", list(rows("stat", RECORDED / "node-hot.cpuprofile")[0]))
        warnings = (ROOT / "src/base/warning.c").read_text()
        self.assert_covers("docs/input.md", re.findall(r'LEVEL_\w+, "(\w+)"', warnings))
        for command, heading in ("top", "Keys:"), ("list", "Kinds:"):
            names = re.findall(r"(?m)^  (\w+)", hotspan(command, "--help").stdout.partition(heading)[2])
            self.assert_covers("docs/json.md", names)
