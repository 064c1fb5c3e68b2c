"""Node's tasks, which are made of samples, and the routes that it served. A sample is one millisecond."""
import itertools
import random

from page import picked
from support import TestCase, event, hotspan, profile, result, rows

IDLE = ["(idle)"]
TIMERS = {"functionName": "processTimers", "url": "node:internal/timers", "lineNumber": 1, "columnNumber": 0}


def request(number, start, dur, url):
    own = {"cat": "node,node.http", "id": hex(number)}
    return [event("http.server.request", round(start * 1000), ph="b", **own),
            event("http.server.request", round((start + dur) * 1000), ph="e", args={"data": {"url": url}}, **own)]


def recorded(stacks, turns=(), events=()):
    return {**profile(stacks), "metadata": {"loopTurns": [turn * 1000 for turn in turns], "traceEvents": list(events)}}


def node_trace(stacks, *events):
    content = profile(stacks)
    own = {"ph": "P", "id": "0x1", "cat": "disabled-by-default-v8.cpu_profiler"}
    chunk = {"cpuProfile": {key: content[key] for key in ("nodes", "samples")}, "timeDeltas": content["timeDeltas"]}
    return [event("thread_name", 0, ph="M", args={"name": "JavaScriptMainThread"}),
            event("Profile", 0, args={"data": {"startTime": 0}}, **own),
            event("ProfileChunk", 1, args={"data": chunk}, **own), *events]


def guessed_by_the_rule(stacks):
    on_stack = [set() if stack == "(idle)" else set(stack.split(">")) for stack in stacks]
    found = []
    for name in set().union(*on_stack):
        there, start = [name in names for names in on_stack], 0
        for is_there, run in itertools.groupby(there):
            end = start + len(list(run))
            around = max(sum(there[max(0, start - 20):start]), sum(there[end:end + 20]))
            is_rare = sum(there) - (end - start) <= (len(there) - (end - start)) / 2
            if is_there and end - start > 50 and around < 5 and is_rare:
                found.append([start, end])
            start = end
    joined = []
    for start, end in sorted(found):
        if joined and start < joined[-1][1]:
            joined[-1][1] = max(joined[-1][1], end)
        else:
            joined.append([start, end])
    return [(start, end - start) for start, end in joined]


class Stalls(TestCase):
    def tasks(self, path, *flags):
        return [(row["start_us"] / 1000, row["dur_us"] / 1000) for row in rows("list", "tasks", path, *flags)]

    def test_turns_and_requests_divide_the_samples(self):
        stacks = IDLE * 10 + ["a"] * 200 + IDLE * 90 + [[TIMERS, "flush", "sum"]] * 80 + IDLE * 200
        path = self.write("p.cpuprofile", recorded(stacks, [69.5], request(1, 150, 1, "/")))
        expected = [(10, 60), (70, 80), (150, 60), (300, 80)]
        self.assertEqual(self.tasks(path), expected)
        self.assertEqual(picked(rows("stat", path), "long_tasks", "longest_task_us", "blocking_us"),
                         [(4, 80000, 80000)])
        self.assertRegex(hotspan(path).stdout, r"task@4 +at 0.300 s +80.0 ms +timer > flush +sum 100%")
        self.assertEqual(rows("top", "-r", "task@4", path)[0]["name"], "sum")
        hotspan("cut", "-r", "100ms..160ms", "-o", self.folder / "cut.cpuprofile", path)
        self.assertEqual(self.tasks(self.folder / "cut.cpuprofile", "-r", "100ms..160ms"), expected[1:3])
        hotspan("index", path)
        self.assertEqual(self.tasks(path), expected)

    def test_a_trace_is_busy_under_slices_and_in_samples(self):
        path = self.write("t.json", node_trace(
            IDLE * 10 + ["a"] * 130 + IDLE * 60, event("CheckImmediate", 75000, 2000, cat="node,node.environment"),
            event("RunTimers", 135000, 15000, cat="node,node.environment")))
        self.assertEqual(self.tasks(path), [(10, 65), (77, 58)])
        self.assertEqual(rows("stat", path)[0]["busy_us"], 140000)
        self.assertEqual(rows("list", "threads", path)[0]["busy_us"], 140000)
        self.assertAlmostEqual(sum(row["busy_us"] for row in rows("list", "timeline", path)), 140000, delta=1)
        self.assertEqual({row["name"] for row in rows("top", "--by", "event", path)}, {"CheckImmediate", "RunTimers"})

    def test_guesses_follow_their_rule(self):
        for seed in range(25):
            chance = random.Random(seed)
            stacks = list(IDLE)
            while len(stacks) < 1500:
                stack = chance.choice(["(idle)", ">".join(chance.choices("abcdefg", k=chance.randint(1, 3)))])
                stacks += [stack] * chance.choice((1, 3, 4, 16, 30, 50, 51, 90))
            with self.subTest(seed=seed):
                self.assertEqual(self.tasks(self.write("p.cpuprofile", profile(stacks))), guessed_by_the_rule(stacks))

    def test_a_guess_says_so_and_gives_no_metric(self):
        path = self.write("p.cpuprofile", profile(IDLE * 100 + ["a"] * 60 + IDLE * 100))
        self.assertEqual([w["code"] for w in result("list", "tasks", path)["warnings"]], ["tasks_guessed"])
        for words in ["list", "tasks"], ["report", "--strict"]:
            self.assertRegex(hotspan(*words, path).stdout, "(?s)(?=.*task@1).*guessed")
        self.assertIsNone(rows("stat", path)[0]["long_tasks"])

    def test_a_script_is_no_stall(self):
        self.assertEqual(self.tasks(self.write("never-idle.cpuprofile", profile(["a"] * 60 + ["b"] * 200))), [])
        path = self.write("script.cpuprofile", recorded(["a"] * 200 + IDLE * 50))
        self.assertEqual(self.tasks(path), [(0, 200)])
        self.assertNotRegex(hotspan(path).stdout, "(?i)task")


class Routes(TestCase):
    def test_ids_become_one_route(self):
        urls = {"/users/7?a=1": "/users/$", "/users/7/": "/users/$/", "/f/550e8400-e29b#x": "/f/$", "/": "/",
                "/v2/oauth2/abc123": "/v2/oauth2/abc123"}
        events = [half for i, url in enumerate(urls) for half in request(i, i, 10 - i, url)]
        path = self.write("p.cpuprofile", recorded(IDLE * 20, events=events))
        self.assertEqual([row["name"] for row in rows("top", "--by", "route", path)], list(urls.values()))

    def test_idle_time_is_of_the_samples_that_begin_within(self):
        events = [*request(1, 2.5, 10, "/a/1"), *request(2, 5, 20.5, "/a/2"), *request(1, 40, 3, "/b")]
        stacks = IDLE * 10 + ["work"] * 10 + IDLE * 20 + ["work"] * 10
        for path in (self.write("p.cpuprofile", recorded(stacks, events=events)),
                     self.write("t.json", node_trace(stacks, *events))):
            self.assertEqual(picked(rows("top", "--by", "route", "--percentiles", path), "name", "count", "median_us",
                                    "p95_us", "idle_us"),
                             [("/a/$", 2, 15250, 20500, 7000 + 10500), ("/b", 1, 3000, 3000, 0)])
            self.assertEqual(rows("stat", "-r", "/a/$", path)[0]["occurrences"], 2)
            self.assertRegex(hotspan(path).stdout, r"Routes +/a/\$ x2, median 15.\d ms, p95 20.5 ms, idle 57%")
        self.assertIsNone(rows("top", "--by", "route", self.write("bare.json", events))[0]["idle_us"])

    def test_a_request_that_hung_is_warned_of_but_not_one_that_had_just_begun(self):
        for start, codes in (100, ["unanswered_request"]), (480, []):
            path = self.write("p.cpuprofile", recorded(IDLE * 500, [1], [*request(1, 10, 30, "/"),
                                                                         request(2, start, 1, "/")[0]]))
            for _ in "text", "index":
                self.assertEqual([w["code"] for w in result("top", "--by", "route", path)["warnings"]], codes)
                self.assertNotIn("never answered", hotspan("top", path).stderr)
                hotspan("index", path)

    def test_the_report_looks_past_the_start_up(self):
        stacks = ["load"] * 200 + IDLE * 200 + ["flush"] * 80 + IDLE * 200
        text = hotspan(self.write("p.cpuprofile", recorded(stacks, [201], request(1, 300, 5, "/")))).stdout
        self.assertRegex(text, r"task@1 .*; start-up\n.*task@2 .*%\n")
        self.assertRegex(text, r"Next .* -r task@2")

    def test_a_budget_holds_a_route_and_the_stalls(self):
        path = self.write("p.cpuprofile",
                          recorded(IDLE * 100 + ["a"] * 60 + IDLE * 100, events=request(1, 5, 30, "/a/1")))
        budget = self.write("budget.txt", "long_tasks <= 0\n[/a/$]\nmedian_occurrence <= 20ms\n")
        self.assertEqual(picked(rows("check", budget, path, status=1), "value", "verdict"),
                         [(1, "fail"), (30000, "fail")])
