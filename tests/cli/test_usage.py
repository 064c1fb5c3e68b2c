"""What a slip on the command line is told."""
from support import RECORDED, TestCase, hotspan, rows

PROFILE = RECORDED / "node-hot.cpuprofile"


class Slips(TestCase):
    def test_the_message_says_what_was_meant(self):
        for arguments, wanted in [
            (["tpo", PROFILE], "did you mean 'top'"),
            (["top", "--thraed", "all", PROFILE], "did you mean --thread"),
            (["top", "--thr", "all", PROFILE], "no flag --thr"),
            (["top", "--by", "fucntion", PROFILE], "did you mean 'function'"),
            (["top", "--sort", "slef_us", PROFILE], "nearest: self"),
            (["list", "taks", PROFILE], "did you mean 'tasks'"),
            (["top", "-f", "jsno", PROFILE], "no format of top; there are: text, json, "),
            (["top", "--strict=1", PROFILE], "takes no value"),
            (["top", PROFILE, "-n"], "--rows needs a value"),
            (["top", "-n", "many", PROFILE], "--rows: 'many' is not a whole number"),
            (["top", "--mem", "lots", PROFILE], "'lots' is not a size of 16M or more"),
            (["top", "--min", "5", PROFILE], "not a time with its unit, such as 50ms"),
            (["top", "--focus", "(", PROFILE], "--focus: .* is no regular expression"),
            (["top", "--focus", "(idel)", PROFILE], r"nearest: \(idle\)"),
            (["top", "-t", "CrRendrerMain", RECORDED / "devtools-panel.json.gz"], "nearest.*CrRendererMain"),
            (["top", "--callers", PROFILE], "these do: tree export record"),
            (["stat", "-m", "mean(a)", PROFILE], r"is not self\(RE\), total"),
            (["top", "--color", "red", PROFILE], "auto, always or never"),
            (["top"], "name a file, a folder, or -"),
            ([PROFILE, "-o", self.folder / "flame.svg"], "use: hotspan export"),
            (["tree", "-f", "pprof", PROFILE], "use: hotspan export"),
            (["-r", "1..2", RECORDED / "devtools-panel.json.gz"], "a time needs its unit"),
        ]:
            with self.subTest(arguments):
                done = hotspan(*arguments, status=2)
                self.assertEqual(done.stdout, "")
                self.assertRegex(done.stderr, rf"\Ahotspan: .*({wanted}).*\n\Z")

    def test_flags_may_stand_anywhere(self):
        self.assertEqual(len(rows("top", "-n", "2", PROFILE)), 2)
        self.assertEqual(rows("top", "-n", "2", PROFILE), rows("top", PROFILE, "-n2"))

    def test_a_command_wins_over_a_file_of_its_name(self):
        self.write("top", PROFILE.read_bytes())
        self.assertIn("name a file", hotspan("top", status=2, cwd=self.folder).stderr)
        self.assertIn("samples", hotspan("./top", cwd=self.folder).stdout)
