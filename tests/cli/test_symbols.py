"""Pins what the libraries export. Adding a name is safe; removing or changing one needs a new soname."""
import os
import re
import subprocess
import unittest
from pathlib import Path

from support import COMMAND, ROOT, linux_only

BUILD = Path(COMMAND[-1]).parent
PUBLIC = {f"hotspan_{name}" for name in """
    version
    event_text event_arg event_ts_ns event_dur_ns event_offset
    reader_create reader_set reader_read_file reader_feed reader_finish reader_error reader_destroy
    query_create query_set query_add_input query_run query_next query_column query_text query_integer query_number
    query_error query_destroy query_add_trace query_on_output query_on_slice query_on_sample query_section
    query_open_section slice_arg trace_open trace_error trace_close reader_on_member""".split()}


def readelf(option, library):
    return subprocess.run(["readelf", "--wide", option, BUILD / library], stdout=subprocess.PIPE, text=True,
                          check=True).stdout


def symbols(option, library, defined):
    """Names that start with two underscores are the compiler's, or a sanitizer's."""
    found = re.findall(r"(?:GLOBAL|WEAK) +\w+ +(?:\[\w+\] +)?(\w+) +([^@\s]+)", readelf(option, library))
    return {name for section, name in found if (section != "UND") == defined and not name.startswith("__")}


@linux_only
class Symbols(unittest.TestCase):
    def test_the_header_declares_the_pinned_names(self):
        header = (ROOT / "include/hotspan.h").read_text()
        self.assertEqual(set(re.findall(r"^HOTSPAN_API [^(]*?(\w+)\(", header, re.MULTILINE)), PUBLIC)

    def test_the_static_library_exports_only_those(self):
        self.assertEqual(symbols("--syms", "libhotspan.a", defined=True), PUBLIC)

    @unittest.skipIf(os.environ.get("SANITIZE"), "a sanitizer's runtime may add names of its own")
    def test_the_shared_library_exports_only_those(self):
        self.assertEqual(symbols("--dyn-syms", "libhotspan.so", defined=True), PUBLIC)

    def test_the_soname_has_a_version(self):
        self.assertIn("soname: [libhotspan.so.0]", readelf("--dynamic", "libhotspan.so"))

    def test_the_library_never_prints_exits_or_handles_signals(self):
        used = symbols("--dyn-syms", "libhotspan.so", defined=False)
        self.assertIn("pthread_create", used)
        self.assertEqual(used & {"stdout", "stderr", "printf", "puts", "perror", "exit", "_exit", "abort", "signal",
                                 "sigaction", "fork", "posix_spawnp", "system", "socket", "setlocale"}, set())
