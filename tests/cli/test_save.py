"""Summaries: they give what the files give, merge in any order, and refuse what they cannot answer."""
import json
import shutil
import tempfile
from pathlib import Path

from page import picked
from support import DATA, RECORDED, TestCase, by_name, event, hotspan, profile, result, rows

RUNS = DATA / "runs"
PAGE = RECORDED / "chrome-planted.json.gz"
CART = "shop/willPriceCart..shop/didPriceCart"


class SummaryTest(TestCase):
    def save(self, *args, name="summary.json", status=0, **options):
        hotspan("save", "-o", self.folder / name, *args, status=status, **options)
        return self.folder / name

    def refused(self, *args):
        return hotspan(*args, status=2).stderr


class StandingIn(SummaryTest):
    def assert_same(self, summary, files, *question):
        saved, read = result(*question, summary), result(*question, files)
        self.assertTrue(read["rows"], question)
        for key in "rows", "inputs", "threads", "sections", "omitted":
            self.assertEqual(saved.get(key), read.get(key), (question, key))

    def test_every_kind_of_file(self):
        for files in RUNS / "base", PAGE, RECORDED / "clang-time-trace.json.gz", DATA / "awkward/control_chars.json", \
                DATA / "awkward/hit_counts_only.cpuprofile", DATA / "awkward/negative_ts.json":
            with self.subTest(files.name):
                summary = self.save(files)
                self.assert_same(summary, files, "stat", "-m", "self(e)", "-m", "count(^[A-Z])", "-m", "self(^none$)")
                self.assert_same(summary, files, "top")

    def test_text_is_the_same_too(self):
        summary = self.save(PAGE, name="page.json.gz")
        self.assertEqual(hotspan("top", summary, "-n", 5).stdout, hotspan("top", PAGE, "-n", 5).stdout)
        self.assertLess(summary.stat().st_size, 10_000)

    def test_ranges_metrics_and_rankings_that_were_asked_for(self):
        summary = self.save(PAGE, "-r", CART, "-r", "task@max", "-m", "total(Cart|Discounts)", "--by", "package")
        self.assert_same(summary, PAGE, "stat", "-r", CART, "-r", "task@max", "-m", "total(Cart|Discounts)",
                         "-m", "total(^priceCart$)", "-m", "count(^Layout$)", "-m", "self(^parseCatalog$)")
        self.assert_same(summary, PAGE, "top", "--by", "package", "-r", CART)
        self.assert_same(summary, PAGE, "top", "--by", "event", "--sort", "total", "--name", "GC")
        self.assert_same(summary, PAGE, "diff", "-r", CART, "-r", "task@max")

    def test_other_rankings(self):
        trace = RECORDED / "clang-time-trace.json.gz"
        for key, files in ("arg:detail", trace), ("thread", PAGE), ("line", RUNS / "base"), ("size", trace):
            self.assert_same(self.save(files, "--by", key), files, "top", "--by", key)

    def test_diff(self):
        base, new = self.save(RUNS / "base", name="base.json"), self.save(RUNS / "slower", name="new.json")
        expected = rows("diff", RUNS / "base", RUNS / "slower")
        self.assertEqual(rows("diff", base, new), expected)
        self.assertEqual(rows("diff", base, RUNS / "slower"), expected)

    def test_a_budget_is_kept_whole(self):
        budget = self.write("budget", f"inp <= 1ms\nreflows <= 1\n[{CART}]\ntotal(Cart|Disc) <= 1ms\nblocking <= 0")
        summary = self.save("--budget", budget, PAGE)
        saved, read = (result("check", budget, files, status=1) for files in (summary, PAGE))
        self.assertEqual([row["value"] for row in saved["rows"]], [row["value"] for row in read["rows"]])
        self.assertEqual(saved["sections"], read["sections"])
        self.assertIn("--budget", self.refused("check", budget, self.save(PAGE)))

    def test_metrics_leave_out_what_lies_before_time_zero(self):
        early = self.write("early.cpuprofile", profile(["a", "a", "a", "b"], [-1500, 1000, 1000, 1000], start=9000))
        summary = self.save(early)
        row = rows("stat", summary, "-m", "self(^a$)", "-m", "count(^a$)")[0]
        self.assertEqual((row["self(^a$)_us"], row["count(^a$)"]), (1500, 2))
        self.assertEqual(by_name(rows("top", summary))["a"]["self_us"], 3000)

    def test_a_question_without_an_answer_says_how_to_get_one(self):
        summary = self.save(RUNS / "base")
        for question, advice in ((["top", "--by", "file"], "hotspan save --by file -o"),
                                 (["stat", "-r", "0s..1s"], "hotspan save -r 0s..1s -o"),
                                 (["stat", "-m", "total(e)"], "with -m 'total(e)'"),
                                 (["top", "--focus", "x"], "saved with no selectors"),
                                 (["tree"], "needs the traces"), (["list", "tasks"], "needs the traces"),
                                 (["report"], "needs the traces")):
            self.assertIn(advice, self.refused(*question, summary))

    def test_selectors_are_recorded_and_never_mixed(self):
        flags = ["--hide", "^node:", "--focus", "dedupe"]
        summary = self.save(RUNS / "base", *flags)
        expected = rows("top", RUNS / "base", *flags)
        self.assertEqual(rows("top", summary), expected)
        self.assertEqual(rows("top", summary, "--focus=dedupe", "--hide=^node:"), expected)
        self.assertIn("--focus dedupe --hide '^node:'", self.refused("top", summary, "--focus", "dedupe"))
        self.assertIn("cannot be compared", self.refused("diff", summary, RUNS / "same"))
        self.assertIn("cannot be compared",
                      self.refused("save", "-o", "-", summary, self.save(RUNS / "same", name="plain.json")))


class Merging(SummaryTest):
    def test_any_order_and_grouping_gives_the_same_bytes(self):
        odd = self.write("odd \"\x1b\u2028.json", [event("tab\t\0 \x7f \U0001f600 \\", 0, 5)])
        a, b, c = RUNS / "base", RUNS / "same", [odd, DATA / "awkward/cut_mid_event.json", self.folder / "gone.json"]
        flags = ["-m", "total(e)", "--by", "file"]
        whole = self.save(*c, b, a, *flags, name="whole", status=3).read_bytes()
        a, b = self.save(a, *flags, name="a"), self.save(b, *flags, name="b")
        c = self.save(*c, *flags, name="c", status=3)
        for parts in [a, b, c], [c, self.save(b, a, name="ba")], [self.save(c, a, name="ca", status=3), b]:
            self.assertEqual(self.save(*parts, status=3).read_bytes(), whole)

    def test_threads_and_buffers_change_no_byte(self):
        tiny = {"HOTSPAN_TUNE": "block=4096,table=512,sort=16,ways=2"}
        expected = self.save(PAGE, RUNS / "base", "-j1").read_bytes()
        self.assertEqual(self.save(self.save(PAGE, "-j3", name="page", env=tiny), RUNS / "base", env=tiny).read_bytes(),
                         expected)

    def test_a_loss_stays_a_loss(self):
        for lossy in DATA / "awkward/cut_mid_event.json", self.folder / "gone.json":
            files = [RUNS / "base/run1.cpuprofile", lossy]
            merged = self.save(self.save(*files, status=3), name="merged.json", status=3)
            saved, live = ([own for own in result("stat", *each, status=3)["warnings"] if own["level"] != "note"]
                           for each in ([merged], files))
            self.assertEqual(saved, live)
            hotspan("check", DATA / "budgets/generous.txt", merged, status=3)


def long_name(number):
    return f"n{number:05}" + "x" * 1500


class DroppedRows(SummaryTest):
    """The names of a trace take 18 MB. Slice i lasts i + 1 us, but for a few in the new trace."""

    COUNT = 12000
    BUDGET = "busy <= base\nself(^n0000[1-3]) <= 1s\n"

    @classmethod
    def setUpClass(cls):
        shared = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, shared)
        cls.budget = shared / "budget"
        cls.budget.write_text(cls.BUDGET)
        cls.trace, cls.base, cls.new = shared / "base.trace", shared / "base.json", shared / "new.json"
        for summary, changed in (cls.base, {}), (cls.new, {11999: 90000, 11998: 50000, 2: 13, 7: 20000}):
            events = [event(long_name(i), 100000 * i, changed.get(i, i + 1)) for i in range(cls.COUNT)]
            events += [event("often", 100000 * cls.COUNT + 2 * i, 1) for i in range(5)]
            summary.with_suffix(".trace").write_text(json.dumps(events))
            hotspan("save", "--budget", cls.budget, "-o", summary, summary.with_suffix(".trace"))

    def amounts(self, column, *question):
        return [(row["name"][:6], row[column]) for row in rows(*question)]

    def test_such_a_summary_is_small(self):
        self.assertLess(self.base.stat().st_size, self.trace.stat().st_size / 10)

    def test_threads_and_memory_change_no_byte(self):
        again = self.save("--budget", self.budget, self.trace, "-j3", "--mem", "128M",
                          env={"HOTSPAN_TUNE": "block=65536,spool=65536,table=4096,sort=64,ways=8"})
        self.assertEqual(again.read_bytes(), self.base.read_bytes())
        self.assertEqual(self.save(self.base).read_bytes(), self.base.read_bytes())

    def test_the_first_rows_by_each_amount(self):
        found = result("top", self.base, "-n", 1000)
        self.assertEqual([row["self_us"] for row in found["rows"]], list(range(12000, 11000, -1)))
        self.assertEqual(found["omitted"], self.COUNT + 1 - 1000)
        self.assertEqual(self.amounts("count", "top", self.base, "--by", "event", "--sort", "count", "-n", 2),
                         [("often", 5), ("n11999", 1)])
        self.assertEqual(len(rows("top", self.base, "--min", "11001us")), 1000)

    def test_a_question_about_the_rest_is_refused(self):
        for flags in [], ["-n", 1001], ["--min", "11ms"], ["--sort", "name", "-n", 1], ["--name", "^n005"]:
            self.assertIn("--min 11001us", self.refused("top", self.base, "-f", "json", *flags))
        self.assertIn("with -m 'self(^n005)'", self.refused("stat", self.base, "-m", "self(^n005)"))
        self.assertIn("--budget", self.refused("check", self.write("other", "count(^n) <= 1"), self.base))

    def test_what_the_budget_names_is_kept(self):
        self.assertEqual(rows("stat", self.base, "-m", "self(^n0000[1-3])")[0]["self(^n0000[1-3])_us"], 2 + 3 + 4)
        self.assertEqual(self.amounts("self_us", "top", self.base, self.new, "--name", "^n0000[1-3]"),
                         [("n00002", 16), ("n00003", 8), ("n00001", 4)])
        self.assertEqual(self.amounts("delta_self_us", "diff", self.base, self.new, "--name", "^n0000[1-3]"),
                         [("n00002", 10), ("n00001", 0), ("n00003", 0)])

    def test_a_sum_that_lacks_a_part_is_never_shown(self):
        found = result("top", self.base, self.new, "-n", 2)
        self.assertEqual(([row["self_us"] for row in found["rows"]], found["omitted"]), ([102000, 61999], None))
        self.assertIn("more rows left out (a summary", hotspan("top", self.base, self.new, "-n", 2).stdout)
        self.assertIn("use -n 2, or", self.refused("top", self.base, self.new, "-n", 3))
        self.assertIn("heaviest", self.refused("top", self.base, self.new.with_suffix(".trace"), "--min", "20004us"))

    def test_a_dropped_row_is_neither_new_nor_gone(self):
        for new in self.new, self.new.with_suffix(".trace"):
            self.assertEqual(self.amounts("delta_self_us", "diff", self.base, new, "--min", "20001us"),
                             [("n11999", 78000), ("n11998", 38001)])
            self.assertEqual(self.amounts("delta_self_us", "diff", new, self.base, "-n", 2),
                             [("n11999", -78000), ("n11998", -38001)])
            self.assertIn("use -n 2, or --min 20001us", self.refused("diff", self.base, new))
        self.assertEqual(self.amounts("delta_self_us", "diff", self.base, self.new, "--runs", "all", "-n", 1),
                         [("n11999", 78000)])
        # In a sum of several files, even a row that was kept may lack a part.
        for run in range(2):
            self.write(f"two/{run}.json", self.base.read_text().replace('{"path":"', f'{{"path":"{run}'))
        self.assertIn("use the traces", self.refused("diff", self.folder / "two", self.new, "--runs", "all", "-n", 1))

    def test_a_suspect_that_the_base_dropped_has_no_base(self):
        for side in "base", "new":
            for run in range(4):
                # Each must be a recording of its own, or they count once.
                text = getattr(self, side).read_text()
                self.write(f"{side}/{run}.json", text.replace('{"path":"', f'{{"path":"{run}'))
        found = result("check", self.budget, self.folder / "new", "--base", self.folder / "base", status=1)
        self.assertEqual(picked(by_name(found["sections"])["suspects"]["rows"], "value_us", "base_us", "delta_us"),
                         [(90000, 12000, 78000), (50000, 11999, 38001), (20000, None, None)])


class Format(SummaryTest):
    def setUp(self):
        super().setUp()
        self.text = self.save(RUNS / "base").read_text()
        self.summary = json.loads(self.text)

    def test_version_1_still_opens(self):
        fixture, files = DATA / "summaries/version-1.json", [PAGE, RUNS / "base/run1.cpuprofile"]
        metrics = ["wall_us", "busy_us", "gc_us", "inp_us", "cls", "self(^dedupeOrders$)_us"]
        saved, read = (rows("stat", *inputs, "-m", "self(^dedupeOrders$)") for inputs in ([fixture], files))
        self.assertEqual([[row[key] for key in metrics] for row in saved],
                         [[row[key] for key in metrics] for row in read])
        self.assertEqual(rows("top", fixture, "-n", 10), rows("top", *files, "-n", 10))
        self.assertEqual(rows("top", fixture, "--by", "file", "-r", "..500ms", "-n", 3),
                         rows("top", *files, "--by", "file", "-r", "..500ms", "-n", 3))
        hotspan("check", DATA / "budgets/absolute.txt", self.save(fixture))

    def test_version_2_still_opens(self):
        fixture = DATA / "summaries/version-2.json"
        found = result("top", fixture, "-n", 2)
        self.assertEqual((picked(found["rows"], "name", "self_us"), found["omitted"]), ([("a", 50), ("b", 40)], 3))
        self.assertIn("use -n 2, or --min 31us, or", self.refused("top", fixture, "-n", 3))
        for old, new in ('"count":3', '"count":0'), ('"first_kept":2', '"first_kept":3'), ('"largest"', '"l"'):
            self.assertIn("damaged", self.refused("top", self.write("bad", fixture.read_text().replace(old, new))))

    def test_version_3_still_opens(self):
        found = rows("stat", "--runs", "auto", DATA / "summaries/version-3.json")
        self.assertEqual(picked(found, "wall_us", "busy_us"), [(5000, 8000)])

    def test_what_a_later_release_adds_is_passed_over_and_kept(self):
        expected = rows("top", RUNS / "base")
        for run in self.summary["runs"]:
            run["later"] = {"a": [1]}
            for answer in run["answers"]:
                answer["columns"].insert(0, "later_us")
                for row in answer["rows"]:
                    row.insert(0, [7])
        later = self.write("later.json", json.dumps(self.summary, indent=1, sort_keys=True))
        self.assertEqual(rows("top", later), expected)
        self.assertEqual(json.loads(self.save(later).read_text())["runs"][0]["later"], {"a": [1]})
        self.summary["runs"][0]["warnings"].append({"level": "loss", "code": "later", "count": 1})
        self.assertIn("later", hotspan("top", self.write("later.json", self.summary), status=3).stderr)

    def test_a_newer_version_is_refused(self):
        newer = self.write("newer.json", {**self.summary, "hotspan_summary": 4})
        self.assertRegex(self.refused("stat", RUNS / "same", newer), "newer.json.*version 4.*newer hotspan")

    def test_damage_is_refused(self):
        lines = self.text.splitlines()
        damaged = [self.text[:len(self.text) // 2], self.text[:-3], self.text * 2, "\n".join(lines[:2] + lines[3:])]
        damaged += [self.text.replace(old, new, 1) for old, new in (
            (":3,", ':"three",'), ('"selectors":""', '"selectors":7'), ('"path"', '"p"'), ('"answers"', '"a"'),
            ('"warnings":[]', '"warnings":0'), ('"urls":[', '"urls":[],"u":['), ("[[null,", "[[null,true,"),
            ('"self_us"', '"s"'), ('"rows":[["cpuprofile"', '"rows":[[0'), ("],[", "] ["), ("],[", ",1],["))]
        for number, text in enumerate(damaged):
            with self.subTest(number):
                self.assertRegex(self.refused("diff", self.write("bad.json", text), RUNS / "same"), "bad.json.*damaged")

    def test_a_failed_save_leaves_the_old_summary(self):
        self.save(self.folder / "gone.json", status=2)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], [self.text])
        self.assertIn("-o", self.refused("save", RUNS / "base"))
