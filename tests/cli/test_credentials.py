"""No output but a cut and the args passes on a password or a token from a URL."""
import gzip
import json
import re

from support import DATA, RECORDED, TestCase, event, hotspan, profile, rows

LONG = "0123456789abcdef"
FORMS = {
    "https://me:p%40ss@a.example/x": "https://a.example/x",
    "wss://onlyatoken@a.example": "wss://a.example",
    "postgres://me:a@b@db/x": "postgres://db/x",
    "/a?Access-Token=1&page=2&X_Amz_Signature=b?c#id_token=d":
        "/a?Access-Token=redacted&page=2&X_Amz_Signature=redacted#id_token=redacted",
    f"/a;jsessionid={LONG}?api-key=1": "/a;jsessionid=redacted?api-key=redacted",
    f"/a?key={LONG}&code={LONG[1:]}": f"/a?key=redacted&code={LONG[1:]}",
    "/a?user[password]=1&user%5Btoken%5D=2": "/a?user[password]=redacted&user%5Btoken%5D=redacted",
    "/a?next=%2Fb%3Ftoken%3D1%26page%3d2&pwd=a%26b": "/a?next=%2Fb%3Ftoken%3Dredacted%26page%3d2&pwd=redacted",
    "GET /login?next=/a?pwd=1 200": "GET /login?next=/a?pwd=redacted 200",
}
ORDINARY = ["https://a.example/@scope/x?token=&tokens=3&author=me@a.example", "webpack://@scope/app/./a.js",
            "operator&token=1", f"/a?v={LONG}"]


class Credentials(TestCase):
    def test_each_form(self):
        for written, shown in {**FORMS, **dict(zip(ORDINARY, ORDINARY))}.items():
            path = self.write("t.json", [event(written, 0, 5, args={"url": written})])
            for key in "event", "arg:url":
                self.assertEqual([row["name"] for row in rows("top", "--by", key, path)], [shown])

    def test_rows_group_by_what_is_shown(self):
        frames = [[{"functionName": "f", "url": f"https://a.example/f.js?token={n}", "lineNumber": 1}] for n in "12"]
        self.assertEqual([(row["url"], row["self_us"]) for row in rows("top", self.write("p", profile(frames)))],
                         [("https://a.example/f.js?token=redacted", 2000)])

    def test_no_command_shows_any(self):
        text = gzip.decompress((RECORDED / "chrome-planted.json.gz").read_bytes()).decode()
        path = self.write("t.json", re.sub(r'"http://([^"?]*)"', r'"http://me:HUSH@\1?token=HUSH"', text))
        keys, kinds = (re.findall(r"(?m)^  ([a-z]+)\b", hotspan(command, "--help").stdout.partition(heading)[2])
                       for command, heading in (("top", "Keys:"), ("list", "Kinds:")))
        questions = [["report"], ["report", "-f", "html"], ["tree", "--native"], ["save", "-o", "-", "--by", "file"],
                     ["diff", path, "-f", "html"], ["top", "--by", "arg:data"], ["stat"],
                     ["sql", "SELECT url FROM list_threads UNION SELECT url FROM stacks"],
                     *(["export", "-f", name] for name in ("cpuprofile", "folded", "svg")),
                     *(["top", "-f", "json", "--by", key] for key in keys if key != "arg"),
                     *(["list", kind, "-f", "json"] for kind in kinds if kind not in ("events", "path")),
                     ["list", "path", "-r", "0..2s"], ["-r", "input@1"]]
        self.assertGreater(len(questions), 40)
        for indexed in False, True:
            for words in questions:
                done = hotspan(*words, path)
                self.assertNotIn("HUSH", done.stdout + done.stderr, (words, indexed))
            hotspan("index", path)
        hotspan("export", path, "-o", self.folder / "p.pb.gz")
        self.assertNotIn(b"HUSH", gzip.decompress((self.folder / "p.pb.gz").read_bytes()))
        for words in ["cut"], ["cut", "-r", "task@max"], ["list", "events", "-f", "jsonl"]:
            self.assertIn("me:HUSH@", hotspan(*words, path).stdout)

    def test_an_older_summary_loses_its_own(self):
        older = (DATA / "summaries/version-1.json").read_text().replace("http://", "http://me:HUSH@")
        self.assertEqual(json.loads(older)["hotspan_summary"], 1)
        for words in ["top", "-f", "json"], ["save", "-o", "-"]:
            shown = hotspan(*words, self.write("older.json", older)).stdout
            self.assertIn("http://127.0.0.1", shown)
            self.assertNotIn("HUSH", shown)
