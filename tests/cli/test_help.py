"""--help and --version say what is true."""
import re
import shlex

from support import RECORDED, TestCase, hotspan, result

COMMANDS = ["report", "top", "tree", "list", "annotate", "stat", "sql", "diff", "check", "trend", "save", "cut",
            "export", "index", "view", "mcp", "record"]


def section(text, title):
    """The lines under a heading, without their indent."""
    return [line.strip() for line in re.search(rf"^{title}.*:\n((?:  .*\n)+)", text, re.MULTILINE)[1].splitlines()]


def first_words(text, title):
    return [line.split()[0] for line in section(text, title)]


class Help(TestCase):
    def test_the_overview_lists_every_command(self):
        text = hotspan("--help").stdout
        self.assertEqual(first_words(text, "Commands"), COMMANDS)
        self.assertEqual(hotspan("help").stdout, text)
        without_arguments = hotspan(status=2)
        self.assertEqual((without_arguments.stdout, without_arguments.stderr), ("", text))

    def test_each_command_has_help_that_fits_a_terminal(self):
        for command in COMMANDS:
            with self.subTest(command):
                text = hotspan(command, "--help").stdout
                self.assertIn(f"Usage: hotspan {command} ", text)
                self.assertRegex(section(text, "Examples")[0], f"^hotspan {'' if command == 'report' else command}")
                self.assertEqual(hotspan("help", command).stdout, text)
                self.assertEqual([line for line in text.splitlines() if len(line) > 100], [])

    def test_examples_use_only_flags_that_their_help_lists(self):
        for command in COMMANDS:
            text = hotspan(command, "--help").stdout
            listed = set(re.findall(r"(?:^ +|, )(--?[a-z][a-z-]*)", text, re.MULTILINE))
            for example in section(text, "Examples"):
                with self.subTest(example):
                    used = {word for word in shlex.split(example.split(" -- ")[0]) if re.match("--?[a-z]", word)}
                    self.assertLessEqual(used, listed)

    def test_the_columns_that_help_suggests_can_be_sorted_by(self):
        trace = RECORDED / "node-trace-events.json.gz"
        for words in ["top", trace], ["list", "gc", trace], ["diff", trace, trace]:
            text = hotspan(words[0], "--help").stdout
            columns = re.findall(r"--sort ([a-z_]+)", text)
            columns += [name for pair in re.findall(r"sort by, such as (\w+) or (\w+)", text) for name in pair]
            self.assertTrue(columns)
            for column in columns:
                hotspan(*words, "--sort", column)

    def test_every_key_and_kind_that_is_listed_works(self):
        trace = RECORDED / "node-trace-events.json.gz"
        keys = first_words(hotspan("top", "--help").stdout, "Keys")
        kinds = first_words(hotspan("list", "--help").stdout, "Kinds")
        self.assertEqual((keys[0], kinds[0]), ("function", "threads"))
        for words in [["top", "--by", key] for key in keys] + [["list", kind, "-r..1s"] for kind in kinds]:
            self.assertEqual(result(*words, trace)["command"], words[0])

    def test_each_command_lists_its_own_formats(self):
        def formats(command):
            return re.search(r"--format FORMAT +(.*)", hotspan(command, "--help").stdout)[1].split(", ")

        self.assertEqual(formats("top"), ["text", "json", "jsonl", "csv", "md", "html"])
        self.assertEqual(formats("check"), formats("top") + ["junit"])
        self.assertEqual(formats("export"), ["svg", "folded", "pprof", "cpuprofile", "sqlite"])
        self.assertEqual(formats("record"), formats("top") + formats("export"))

    def test_the_version_names_the_inflater_and_the_scanning_path(self):
        self.assertRegex(hotspan("--version").stdout,
                         r"^hotspan \d+\.\d+\.\d+\ninflater: \S.*\nzstd: yes\nscanning: \S.*\nsqlite: \S+\n$")
