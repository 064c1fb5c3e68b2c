"""The manual's recipe for builds, on a CMake project with a slow generator, to which a change adds <regex>."""
import os
import re
import shlex
import subprocess
import unittest

from support import COMMAND, ROOT, TestCase, hotspan, rows

RECIPE = (ROOT / "docs/builds.md").read_text().partition("## A gate on build time")[2]
BUILD, COMPARE = re.findall(r"(?ms)^```sh\n(.*?)^```", RECIPE)[:2]
BUDGET = re.search(r"(?ms)^```text\n(.*?)^```", RECIPE)[1]
PROJECT = """cmake_minimum_required(VERSION 3.16)
project(bakery CXX)
add_custom_command(OUTPUT menu.h COMMAND ${CMAKE_COMMAND} -E sleep %d COMMAND ${CMAKE_COMMAND} -E touch menu.h)
add_executable(app main.cpp oven/util.cpp till/util.cpp menu.h)
target_include_directories(app PRIVATE inc ${CMAKE_BINARY_DIR})
"""
STEPS = 5


class Recipe(TestCase):
    def shell(self, command, folder=".", status=0):
        done = subprocess.run(["sh", "-ec", command], cwd=self.folder / folder, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT,
                              env={**os.environ, "PATH": f"{self.folder}/bin:{os.environ['PATH']}"})
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}")
        return done.stdout

    def build(self, side, seconds, header):
        self.write(f"{side}/CMakeLists.txt", PROJECT % seconds)
        self.write(f"{side}/inc/common.h", f"#pragma once\n#include <vector>\n#include <{header}>\n")
        self.write(f"{side}/main.cpp", '#include "common.h"\n#include "menu.h"\nint main() {}\n')
        for part in "oven", "till":
            self.write(f"{side}/{part}/util.cpp", f'#include "common.h"\nint {part}() {{ return 1; }}\n')
        self.shell(BUILD, side)
        return self.folder / side / "build"

    def assert_ran(self, build, outputs):
        self.assertEqual(sorted(row["name"] for row in rows("list", "steps", build)), outputs)
        self.assertIn(f"{len(outputs)} of {STEPS} steps", hotspan(build).stdout)

    def test_the_generator_and_the_include_are_found(self):
        self.write("bin/hotspan", f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n').chmod(0o755)
        self.write("build-budget.txt", BUDGET)
        base, new = self.build("base", 0, "cstddef"), self.build("new", 12, "regex")

        [longest] = rows("list", "steps", "--sort", "weighted", "-n", 1, new)
        self.assertEqual(longest["name"], "menu.h")
        self.assertGreaterEqual(longest["weighted_us"], 12e6)
        self.assertRegex(hotspan(new).stdout, r"(?s)5 of 5 steps.*\nSteps .*menu\.h.*\nHeaders .*common\.h")

        compare, check = COMPARE.splitlines()
        first_screen = "\n".join(self.shell(compare).splitlines()[:44])
        self.assertRegex(first_screen, r"\nSteps .*\n.*\n +\+1\d\.\d s .* menu\.h\n")
        self.assertRegex(first_screen, r"new +\S+/new/inc/common\.h / \S+/regex\n")
        verdict = self.shell(check, status=1)
        self.assertRegex(verdict, r"(?s)fail +wall <= base.*menu\.h")
        self.assertRegex(verdict, r"common\.h / \S+/regex")
        self.shell(check.replace("new/", "base/"))

        # CMake has Ninja rewrite the log whenever it configures.
        (self.folder / "new/till/util.cpp").touch()
        self.shell("cmake --build build", "new")
        for command in "true", "ninja -C build -t recompact", "cmake build":
            self.shell(command, "new")
            self.assert_ran(new, ["CMakeFiles/app.dir/till/util.cpp.o", "app"])
        self.assertIn("INCOMPLETE", hotspan("check", self.write("lax", "wall <= base +1min"), new, "--base", base,
                                            status=3).stdout)


if __name__ == "__main__":
    unittest.main()
