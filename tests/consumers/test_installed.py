"""Uses an installed copy, under HOTSPAN_PREFIX, through compilers, mandoc and the shells."""
import gzip
import json
import os
import re
import shlex
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from support import ROOT, RECORDED, TestCase, profile  # noqa: E402

PREFIX = Path(os.environ["HOTSPAN_PREFIX"])
ENVIRONMENT = {**os.environ, "PKG_CONFIG_PATH": f"{PREFIX}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{PREFIX}/lib"}


def run(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, env=ENVIRONMENT, timeout=120,
                          **options).stdout


def flags_in(text):
    return set(re.findall(r"^ +(?:-\w, )?(--[a-z-]+)", text, re.MULTILINE))


def help_of(*command):
    return run(PREFIX / "bin/hotspan", *command, "--help")


COMMANDS = re.findall(r"^  (\w+) ", help_of().split("Commands")[1].split("Examples")[0], re.MULTILINE)


class Examples(TestCase):
    def builds(self, name, as_cpp=True):
        """The example as C, as C++, and as C with the static library."""
        shared = shlex.split(run("pkg-config", "--cflags", "--libs", "hotspan"))
        static = ["-l:libhotspan.a" if word == "-lhotspan" else word
                  for word in shlex.split(run("pkg-config", "--static", "--cflags", "--libs", "hotspan"))]
        cpp = [(["c++", "-x", "c++", "-std=c++11"], shared)] if as_cpp else []
        for compiler, flags in (["cc", "-std=c99"], shared), *cpp, (["cc"], static):
            program = self.folder / name
            run(*compiler, "-Wall", "-Wextra", "-pedantic", "-Werror",
                PREFIX / f"share/doc/hotspan/docs/examples/{name}.c", *flags, "-o", program)
            self.assertEqual("[libhotspan.so.0]" in run("readelf", "-d", program), flags is shared)
            yield program

    def test_every_example_builds_and_answers_for_a_trace(self):
        sources = sorted((ROOT / "docs/examples").glob("*.c"))
        self.assertTrue(sources)
        for source in sources:
            with self.subTest(source.name):
                for program in self.builds(source.stem, as_cpp=False):
                    self.assertTrue(run(program, RECORDED / "chrome-planted.json.gz").strip())

    def test_the_aggregator_counts_what_python_does(self):
        path = RECORDED / "clang-time-trace.json.gz"
        expected = [0] * 7
        for event in json.load(gzip.open(path))["traceEvents"]:
            if event["ph"] == "X":
                expected[min(len(str(int(event["dur"]))) - 1, 6)] += 1
        for program in self.builds("count_events"):
            self.assertEqual([int(line.split()[2]) for line in run(program, path).splitlines()], expected)

    def test_the_query_ranks_by_self_time(self):
        path = self.write("a.cpuprofile", profile(["a>b", "a>b", "a>b", "a"]))
        for program in self.builds("hot_functions"):
            self.assertEqual(run(program, path, path).split(), ["6.000", "ms", "b", "2.000", "ms", "a"])

    def test_pkg_config_has_the_version_of_the_header(self):
        self.assertIn(f'"{run("pkg-config", "--modversion", "hotspan").strip()}"',
                      (ROOT / "include/hotspan.h").read_text())


class Manual(TestCase):
    def test_the_man_page_is_clean_and_has_every_command_and_flag(self):
        page = PREFIX / "share/man/man1/hotspan.1"
        problems = subprocess.run(["mandoc", "-Tlint", "-Wwarning", page], capture_output=True, text=True).stdout
        self.assertEqual([line for line in problems.splitlines() if "missing date" not in line], [])
        text = re.sub(".\b", "", run("mandoc", "-Tascii", page))
        self.assertIn("record", COMMANDS)
        for command in COMMANDS:
            self.assertRegex(text, rf"\n +{command} ")
            self.assertLessEqual(flags_in(help_of(command)), flags_in(text))

    def bash(self, line):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _hotspan; echo "${COMPREPLY[@]}"'
        return run("bash", "-c", script, PREFIX / "share/bash-completion/completions/hotspan", *line.split(" "),
                   cwd=self.folder).split()

    def fish(self, line):
        script = "source $argv[1]; complete -C $argv[2]"
        found = run("fish", "--no-config", "-c", script, PREFIX / "share/fish/vendor_completions.d/hotspan.fish", line,
                    cwd=self.folder)
        return [each.split("\t")[0] for each in found.splitlines()]

    def zsh(self, line):
        """zsh completes only on a terminal, so one is driven. Tab puts all matches on the line."""
        setup = self.write("setup.zsh", f"""
            fpath=({shlex.quote(str(PREFIX))}/share/zsh/site-functions $fpath)
            autoload compinit; compinit -u -D
            all() {{ _main_complete; compstate[insert]=all }}
            zle -C all complete-word all
            finish() {{ zle all; print -r -- $BUFFER >.line; exit }}
            zle -N finish; bindkey '^I' finish
            print ready$((1 + 1))""")
        run("zsh", "-fc", """zmodload zsh/zpty; zpty z zsh -fi; zpty -w z "source $0"; zpty -r z _ '*ready2*'
            zpty -wn z "$1"$'\\t'; zpty -r z >/dev/null; true""", setup, line, cwd=self.folder)
        return [word.rstrip("=") for word in shlex.split((self.folder / ".line").read_text())[line.count(" "):]]

    def test_each_shell_completes_commands_flags_values_and_files(self):
        self.write("trace.json", "[]")
        for complete in (self.bash, self.fish, self.zsh):
            with self.subTest(complete.__name__):
                self.assertLessEqual(set(COMMANDS), set(complete("hotspan ")))
                for command in ("top", "check", "record"):
                    self.assertEqual(set(complete(f"hotspan {command} --")), flags_in(help_of(command)))
                self.assertEqual(set(complete("hotspan list ta")), {"tasks"})
                self.assertEqual(set(complete("hotspan top --by pack")), {"package"})
                self.assertEqual(set(complete("hotspan check -f ju")), {"junit"})
                self.assertEqual(set(complete("hotspan export -f sv")), {"svg"})
                self.assertEqual(set(complete("hotspan top trac")), {"trace.json"})
        self.assertEqual(self.zsh("hotspan record -- cat trac"), ["trace.json"])


if __name__ == "__main__":
    unittest.main()
