"""The marks, requests and loop turns that `record` adds to a .cpuprofile."""
import json

from support import TestCase, event, hotspan, profile, result, rows

SAMPLED = profile(["a"] * 10 + ["b"] * 10, start=5000)


def measure(name, start, end, number=1):
    return [event(name, ts, ph=ph, pid=99, tid=98, cat="node,node.perf,node.perf.usertiming", id=number)
            for ph, ts in (("b", start), ("e", end))]


def recorded(**more):
    events = measure("late", 16000, 22000) + measure("early", 1000, 8000, 2) + [event("slice", 5000, 9000)]
    return {"traceEvents": events, "loopTurns": [6000, 15000.5, 21000], "command": "node a.js", "pid": "7",
            "threadId": "0", **more}


def timings(path, *flags):
    return {row["name"]: row["max_us"] for row in rows("top", "--by", "timing", path, *flags)}


class Reading(TestCase):
    def test_the_events_are_the_threads_own_in_any_order_of_members(self):
        plain = self.write("plain.cpuprofile", SAMPLED)
        for content in {**SAMPLED, "metadata": recorded()}, {"metadata": recorded(), **SAMPLED}:
            path = self.write("a.cpuprofile", content)
            self.assertEqual(timings(path, "-t", "7:0"), {"late": 6000, "early": 7000})
            self.assertEqual([(row["pid"], row["tid"], row["events"]) for row in rows("list", "threads", path)],
                             [("7", "0", 4)])
            self.assertEqual(len(rows("list", "events", path)), 4)
            self.assertEqual(rows("top", path), rows("top", plain))
            for field in "wall_us", "busy_us":
                self.assertEqual(rows("stat", path)[0][field], 20000)
            self.assertEqual([row["name"] for row in rows("top", "-r", "late", path)], ["b"])

    def test_they_do_not_move_time_zero_of_a_profile_without_its_start(self):
        bare = {key: SAMPLED[key] for key in ("nodes", "samples", "timeDeltas")}
        path = self.write("a.cpuprofile", {**bare, "metadata": recorded()})
        self.assertEqual(rows("stat", path)[0]["wall_us"], rows("stat", self.write("b.cpuprofile", bare))[0]["wall_us"])

    def test_a_trace_has_no_such_events(self):
        path = self.write("t.json", {"metadata": recorded(), "traceEvents": [event("x", 1, 2)]})
        self.assertEqual([row["name"] for row in rows("list", "events", path)], ["x"])

    def test_marks_do_not_make_up_for_samples(self):
        path = self.write("a.cpuprofile", {**SAMPLED, "samples": [], "timeDeltas": [], "metadata": recorded()})
        self.assertIn("empty_run", [warning["code"] for warning in result("stat", path, status=3)["warnings"]])

    def test_an_export_of_several_profiles_keeps_the_loss_of_any(self):
        whole = self.write("a.cpuprofile", SAMPLED)
        lacking = self.write("b.cpuprofile", {**SAMPLED, "metadata": recorded(droppedEvents=12)})
        for paths in [lacking], [whole, lacking], [lacking, whole]:
            made = hotspan("export", "-f", "cpuprofile", *paths, status=3).stdout.encode()
            warnings = result("top", "-", stdin=made, status=3)["warnings"]
            self.assertIn("events_dropped", [own["code"] for own in warnings])

    def test_dropped_events_are_a_loss_that_stays(self):
        path = self.write("a.cpuprofile", {**SAMPLED, "metadata": recorded(droppedEvents=12)})
        overflowed = self.write("t.json", {"traceEvents": [event("x", 1, 2)], "metadata": {"bufferOverflowed": True}})
        hotspan("cut", "-o", self.folder / "cut.cpuprofile", path, status=3)
        hotspan("save", "-o", self.folder / "saved.json", path, status=3)
        for each in path, overflowed, self.folder / "cut.cpuprofile", self.folder / "saved.json":
            warnings = result("top", each, status=3)["warnings"]
            self.assertEqual([(own["code"], own["count"]) for own in warnings if own["level"] == "loss"],
                             [("events_dropped", 1 if each == overflowed else 12)])


class Writing(TestCase):
    def written(self, content, *words):
        return json.loads(hotspan(*words, "-o", "-", self.write("a.cpuprofile", content)).stdout)["metadata"]

    def test_cut_and_export_keep_what_lies_in_the_range(self):
        content = {**SAMPLED, "metadata": recorded()}
        for words in ["cut"], ["cut", "--pretty"], ["export", "-f", "cpuprofile"]:
            with self.subTest(words):
                self.assertEqual(self.written(content, *words), recorded(traceEvents=recorded()["traceEvents"][:4]))
                self.assertEqual(self.written(content, *words, "-r", "late"),
                                 recorded(traceEvents=measure("late", 16000, 22000), loopTurns=[21000]))
                # A cut keeps whole the task that crosses its edges.
                self.assertEqual(self.written(content, *words, "-r", "4ms..5ms")["loopTurns"],
                                 [6000, 15000.5] if words[0] == "cut" else [])

    def test_a_cut_fits_its_size(self):
        events = [half for i in range(3000) for half in measure("m", 5000 + 5 * i, 5001 + 5 * i + i % 4, i)]
        content = {**SAMPLED, "metadata": recorded(traceEvents=events, loopTurns=list(range(5000, 25000, 2)))}
        for flags in [], ["--pretty"]:
            text = hotspan("cut", "--max-size", "40K", *flags, "-o", "-", self.write("a.cpuprofile", content)).stdout
            self.assertLessEqual(len(text), 40 * 1024)
            self.assertEqual(timings(self.write("cut.cpuprofile", text), "--strict"), {"m": 4})
