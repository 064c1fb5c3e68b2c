"""sql and export -f sqlite."""
import json
import math
import random
import resource
import sqlite3
import statistics
from contextlib import closing

from support import RECORDED, TestCase, event, hotspan, profile, rows

TRACE = [
    event("a", 1000, 100, cat="x", args={"n": 1}), event("b", 1010, 30, cat="y"), event("c", 1015, 5, cat="y"),
    event("d", 1050, ph="B", args={"from": 1}), event("d", 1090, ph="E", args={"to": 2}),
    event("e", 1000, 7, tid=2),
    event("load", 1020, ph="b", cat="net", id="1", args={"url": "u"}), event("load", 1060, ph="e", cat="net", id="1"),
    event("queue", 1030, ph="C", args={"waiting": 3, "done": "4.5", "note": "text"}),
]


def values(*args, **options):
    return [tuple(row.values()) for row in rows("sql", *args, **options)]


class Sql(TestCase):
    def setUp(self):
        super().setUp()
        self.trace = self.write("t.json", TRACE)

    def many(self, count):
        return self.write("many.json", [event(f"n{i % 7}", 1000 + 10 * (i // 2), 8 - 5 * (i % 2))
                                        for i in range(count)])

    def test_slices_nest(self):
        self.assertEqual(values("SELECT id, parent_id, depth, tid, name, start_us, dur_us, self_us FROM slices",
                                self.trace),
                         [(1, None, 0, "1", "a", 0, 100, 30), (2, 1, 1, "1", "b", 10, 30, 25),
                          (3, 2, 2, "1", "c", 15, 5, 5), (4, 1, 1, "1", "d", 50, 40, 40),
                          (5, None, 0, "2", "e", 0, 7, 7)])

    def test_args_of_both_halves(self):
        [(args,)] = values("SELECT args FROM slices WHERE name = 'd'", self.trace)
        self.assertEqual(json.loads(args), {"from": 1, "to": 2})

    def test_spans_counters_events_and_threads(self):
        self.assertEqual(values("SELECT name, start_us, dur_us, json_extract(args, '$.url') FROM spans", self.trace),
                         [("load", 20, 40, "u")])
        self.assertEqual(values("SELECT tid, key, start_us, value FROM counters", self.trace),
                         [(None, "waiting", 30, 3), (None, "done", 30, 4.5)])
        self.assertEqual(values("SELECT count(*) FROM events", self.trace), [(len(TRACE),)])
        self.assertEqual(values("SELECT tid FROM threads ORDER BY 1", self.trace), [("1",), ("2",)])

    def test_samples_and_stacks(self):
        path = self.write("p.cpuprofile", profile([["f", "g"], ["f", "g"], ["f", "h"], ["f"]]))
        query = "SELECT name, depth, count(*) FROM samples JOIN stacks ON id = stack_id GROUP BY 1 ORDER BY 1"
        self.assertEqual(values(query, path), [("f", 0, 1), ("g", 1, 2), ("h", 1, 1)])
        self.assertEqual(values(query, "--hide", "^f$", path)[-2:], [("g", 0, 2), ("h", 0, 1)])

    def test_ids_go_on_from_file_to_file(self):
        profiles = [self.write(f"{name}.cpuprofile", profile([f"main>{name}"] * 2 + ["main"])) for name in "ab"]
        joined = "SELECT name, count(*) FROM samples JOIN stacks ON id = stack_id GROUP BY 1"
        self.assertEqual(values(joined, *profiles), [("a", 2), ("b", 2), ("main", 2)])
        self.assertEqual(values("SELECT DISTINCT stack_id FROM samples", *profiles), [(2,), (1,), (4,), (3,)])
        traces = self.trace, self.write("u.json", TRACE)
        self.assertEqual(values("SELECT count(*) FROM slices c JOIN slices p ON p.id = c.parent_id", *traces), [(6,)])
        self.assertEqual(values("SELECT parent_id FROM slices WHERE name = 'c'", *traces), [(2,), (7,)])

    def test_a_file_that_is_named_twice(self):
        for again in self.trace, self.folder:
            self.assertIn("more than once", hotspan("sql", "SELECT 1 FROM slices", self.trace, again).stderr)

    def test_selectors(self):
        query = "SELECT name, depth, self_us FROM slices"
        self.assertEqual(values(query, "-r", "60us..70us", self.trace), [("a", 0, 30), ("d", 1, 40)])
        self.assertEqual(values(query, "--cat", "y", self.trace), [("b", 0, 25), ("c", 1, 5)])
        self.assertEqual(values(query, "-t", "1:2", self.trace), [("e", 0, 7)])
        for table, kept in (("slices", 1), ("events", 1), ("spans", 0)):
            self.assertEqual(values(f"SELECT count(*) FROM {table}", "--where", "arg:n=1", self.trace), [(kept,)])

    def test_where_warns_only_of_tables_that_it_does_not_filter(self):
        for table, warns in ("slices", False), ("spans", False), ("list_tasks", False), ("samples", True):
            done = hotspan("sql", f"SELECT count(*) FROM {table}", "--where", "dur>10us", self.trace)
            self.assertEqual("--where" in done.stderr, warns, table)

    def test_columns_that_only_a_join_names_are_filled(self):
        self.assertEqual(values("SELECT count(*) FROM slices JOIN threads USING (path, pid, tid)", self.trace), [(5,)])
        self.assertEqual(values("SELECT count(*) FROM slices NATURAL JOIN (SELECT 'b' name)", self.trace), [(1,)])

    def test_percentiles_are_exact(self):
        chance = random.Random(1)
        for count in (1, 10, 1000):
            numbers = [chance.uniform(-50, 50) for _ in range(count)]
            path = self.write("c.json", [event("c", i + 1, ph="C", args={"v": v}) for i, v in enumerate(numbers)])
            numbers.sort()
            self.assertEqual(values("SELECT median(value), percentile(value, 0), percentile(value, 95) FROM counters",
                                    path, env={"HOTSPAN_TUNE": "table=100,sort=16"}),
                             [(statistics.median(numbers), numbers[0], numbers[math.ceil(count * 95 / 100) - 1])])
        self.assertEqual(values("SELECT median(NULL)", self.trace), [(None,)])

    def test_regexp(self):
        self.assertEqual(values("SELECT name FROM slices WHERE name REGEXP '(?i)^[AB]'", self.trace), [("a",), ("b",)])

    def test_values_keep_their_types(self):
        query = "SELECT 1 a, 2 a UNION ALL SELECT 'x', 2.5 UNION ALL SELECT x'00ff', NULL"
        self.assertEqual(rows("sql", query, self.trace),
                         [{"a": 1, "a:1": 2}, {"a": "x", "a:1": 2.5}, {"a": "00FF", "a:1": None}])
        self.assertEqual(hotspan("sql", query, "-f", "csv", self.trace).stdout, "a,a:1\n1,2\nx,2.5\n00FF,\n")
        self.assertRegex(hotspan("sql", "SELECT 'x' name, 1500 own_us", self.trace).stdout, r"x +1\.50 ms")

    def test_mistakes(self):
        other = self.folder / "other.db"
        for query, said in (("SELECT nmae FROM slices", "no such column: nmae; nearest: name"),
                            ("SELECT 1 FROM slice", "no such table: slice; nearest: slices"),
                            ("SELECT mediam(1)", "nearest: median"), ("SELECT 1; SELECT 2", "one statement"),
                            (" ;", "empty"), ("DELETE FROM slices", "reads"), ("CREATE TABLE t (a)", "reads"),
                            (f"ATTACH '{other}' AS o", "reads"), (f"VACUUM INTO '{other}'", "reads"),
                            ("SELECT load_extension('none')", "not authorized"),
                            ("SELECT percentile(1, 101)", "0 to 100"), ("SELECT 'a' REGEXP '('", "REGEXP")):
            with self.subTest(query):
                self.assertIn(said, hotspan("sql", query, self.trace, status=2).stderr)
        self.assertFalse(other.exists())

    def test_links_are_indexed_in_little_memory(self):
        spill = self.folder / "spill"
        spill.mkdir()
        query = "SELECT sum((SELECT count(*) FROM slices c WHERE c.parent_id = p.id)), sum(self_us) FROM slices p"
        self.assertEqual(values(query, self.many(100000), "--mem", "16M", "--temp-dir", spill), [(50000, 8 * 50000)])
        self.assertEqual(list(spill.iterdir()), [])

    def test_a_full_disk_leaves_no_database(self):
        path = self.many(30000)
        done = hotspan("export", "-o", self.folder / "t.db", path, status=2,
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400000, 400000)))
        self.assertIn("--temp-dir", done.stderr)
        self.assertEqual(sorted(self.folder.iterdir()), [path, self.trace])

    def test_export_has_the_same_tables(self):
        path, trace = self.folder / "t.db", RECORDED / "devtools-panel.json.gz"
        hotspan("export", "-o", path, trace)
        with closing(sqlite3.connect(path)) as db:
            self.assertEqual(db.execute("PRAGMA integrity_check").fetchall(), [("ok",)])
            self.assertEqual(db.execute("SELECT id, dur_us FROM list_tasks").fetchall(),
                             [(task["id"], task["dur_us"]) for task in rows("list", "tasks", trace)])
            stacks = db.execute("SELECT * FROM list_stacks")
            self.assertEqual([(start, json.loads(stack)) for _, start, _, stack in stacks],
                             [(row["start_us"], row["stack"]) for row in rows("list", "stacks", "-n0", trace)])
            described = hotspan("sql", "--help").stdout
            for table in ("threads", "slices", "spans", "samples", "stacks", "counters", "events"):
                names = [column[1] for column in db.execute(f"PRAGMA table_info({table})")]
                self.assertRegex(described, f"{table} +{' '.join(names[1:])}\n")


class OneScan(TestCase):
    """A statement that goes through one table once gets it in another way, and must not be able to tell."""

    def assert_same(self, statement, *inputs, **options):
        ordinary = f"SELECT * FROM ({statement}) WHERE (SELECT count(*) FROM threads) >= 0"
        found = values(statement, *inputs, **options)
        self.assertEqual(found, values(ordinary, *inputs, **options), statement)
        return found

    def test_groups(self):
        names = ["b", "a", "", "B", "ab", "\u00e9", "a b"]
        trace = self.write("t.json", [event(names[i % 7], 10 * i, 1.001 + i % 5, tid=i % 3, cat="yx"[i % 2],
                                            **({"id": str(i % 4)} if i % 5 else {})) for i in range(300)])
        for statement in ("name, sum(self_us), group_concat(id) FROM slices GROUP BY 1",
                          "count(*), max(dur_us), start_us FROM slices GROUP BY tid, name, cat",
                          "name, count(*) FROM slices GROUP BY 1 ORDER BY 1 DESC",
                          "name, count(*) FROM slices WHERE tid = 1 AND dur_us > 2 GROUP BY 1 ORDER BY 1 LIMIT 3",
                          "lower(name), count(*) FROM slices GROUP BY name COLLATE NOCASE",
                          "depth, min(name), max(name) FROM slices GROUP BY 1", "DISTINCT name FROM slices",
                          "id, path, count(*), min(rowid) FROM events GROUP BY 1, 2", "count(*) FROM main.slices",
                          "name, row_number() OVER (PARTITION BY name) FROM slices"):
            self.assertTrue(self.assert_same(f"SELECT {statement}", trace))

    def test_more_groups_than_lanes(self):
        trace = self.write("t.json", [event(f"n{i * 7 % 5000}", 10 * i, i % 9) for i in range(15000)])
        found = self.assert_same("SELECT name, group_concat(id) FROM slices GROUP BY 1", "--mem", "16M", trace)
        self.assertEqual(len(found), 5000)

    def test_paths_into_args(self):
        written = ['{}', '{"a":1}', '{"z":{"a":2}}', '{"d":{"u":"x"},"a":null}', '{"d":{},"u":3}', '{"d":[{"u":4}]}',
                   '{"d":{"v":1},"d":{"u":5}}', '{ "z" : [1, 2] , "d" : { "u" : 6 } }', '{"\\u0061":7}', '{"d.u":8}',
                   '{"\u00e9":0,"a":9}', '{"d":{"z":"}","u":{"w":1}}}', '[1]']
        events = [f'{{"name":"e","ph":"X","pid":1,"tid":1,"ts":{9 * i},"dur":1,"args":{args}}}'
                  for i, args in enumerate(written)]
        trace = self.write("t.json", f"[{','.join(events)}]")
        for table in "events", "slices":
            for columns in ("args ->> 'a'", "t.args -> '$.d.u', ARGS->>'$.a'", "args -> 'd' ->> 'u'", "args ->> 'd.u'",
                            "args ->> '$.d[0].u'", "args ->> 'a', length(args)", "*, args ->> 'a'", "args ->> '$'",
                            "'[' || args || ']' ->> 0", "'' || args ->> 'a'", "args ->> ('d' || '')"):
                self.assert_same(f"SELECT {columns} FROM {table} t", trace)
        self.assert_same("SELECT count(*) FROM events NATURAL JOIN (SELECT '{}' AS 'args')", trace)


class Quotes(TestCase):
    def test_double_quotes_are_always_a_name(self):
        path = self.write("t.json", [event("a", 0, 5)])
        self.assertEqual(rows("sql", 'SELECT "dur_us" AS "the length" FROM slices', path), [{"the length": 5}])
        refused = hotspan("sql", 'SELECT 1 FROM slices WHERE "duration" > 9', path, status=2)
        self.assertIn("no such column", refused.stderr)
