"""A folder of src includes only itself and the folders before it."""
import re
import unittest

from support import ROOT

SOURCE = ROOT / "src"
ORDER = ("base statistics names input json spool format source trace collect resolve filter table replay index "
         "analysis combine render export options grouping query runs summary command api terminal record server mcp "
         "cli").split()
# The build makes arrays of the scripts, under the name src/FOLDER/FILE.inc.
INCLUDED_FOLDER = re.compile(r'^\s*#\s*include\s*"(?:src/)?([^/"]+)/', re.MULTILINE)


def includes_out_of_order(folder, text):
    allowed = ORDER[:ORDER.index(folder) + 1]
    return [name for name in INCLUDED_FOLDER.findall(text) if name not in allowed]


class Layers(unittest.TestCase):
    def test_every_folder_has_its_place_in_the_order(self):
        self.assertEqual({path.relative_to(SOURCE).parts[0] for path in SOURCE.rglob("*.[ch]")}, set(ORDER))

    def test_no_file_includes_a_later_folder(self):
        self.assertEqual([f"{path.relative_to(SOURCE)} includes {name}"
                          for folder in ORDER for path in sorted((SOURCE / folder).rglob("*.[ch]"))
                          for name in includes_out_of_order(folder, path.read_text())], [])

    def test_render_knows_no_trace(self):
        included = {name for path in (SOURCE / "render").rglob("*.[ch]")
                    for name in INCLUDED_FOLDER.findall(path.read_text())}
        self.assertEqual(included - {"base", "names", "json", "table"}, {"render"})

    def test_render_names_no_producer_format_or_event(self):
        names = re.compile(r'Chrome|\bNode\b|"node:|"clang|\btsc\b|PyTorch|Bazel|[Hh]ermes|cpuprofile|RunTask')
        self.assertEqual([(path.name, name) for path in (SOURCE / "render").glob("*.[ch]")
                          for name in names.findall(re.sub(r"(?s)/\*.*?\*/", "", path.read_text()))], [])

    def test_later_unknown_and_relative_includes_are_found(self):
        text = "".join(f'#include "{name}/a.h"\n' for name in ("base", "table", "query", "elsewhere", ".."))
        self.assertEqual(includes_out_of_order("table", text), ["query", "elsewhere", ".."])
