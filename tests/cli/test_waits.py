"""list waits, and the ranges and triggers that go with it. Times are milliseconds."""
from page import URL, ZERO, at, page, picked, samples, span, task, thread_name, us
from support import TestCase, hotspan, profile, rows

API = "https://shop.example/api"


def data(**members):
    return {"args": {"data": members}}


def timer(number, setter, set_at, fired_at, **members):
    stack = [{"functionName": setter, "url": URL, "lineNumber": 3, "columnNumber": 1}]
    return [at("TimerInstall", set_at, **data(timerId=number, stackTrace=stack, **members)),
            at("TimerFire", fired_at, 5, **data(timerId=number, **members))]


def request(sent, downloaded, told, url=API):
    return [at("ResourceSendRequest", sent, **data(requestId=url, url=url)),
            at("ResourceFinish", told, **data(requestId=url, finishTime=(ZERO + us(downloaded)) / 1e6))]


def parse(start, end):
    return at("v8.parseOnBackground", start, end - start, tid=7, **data(requestId=URL, url=URL))


class Waits(TestCase):
    def waits(self, *events, flags=(), fields=("start_us", "dur_us", "cause", "detail")):
        return picked(rows("list", "waits", *flags, self.write("page.json", page(*events))), *fields)

    def cause(self, *events):
        """Of the one wait between two tasks."""
        [(start, dur, *why)] = self.waits(task(0, 20), task(320, 20), *events)
        self.assertEqual((start, dur), (us(20), us(300)))
        return tuple(why)

    def test_each_cause(self):
        sent = at("SchedulePostMessage", 325, tid=2, **data(traceId="7"))  # recorded after it was handled
        flow = {"id": 4, "cat": "toplevel.flow"}
        socket = [at("WebSocketCreate", 5, **data(identifier=1, url="ws://shop.example/")),
                  at("WebSocketReceive", 321, **data(identifier=1))]
        for events, expected in [
            (request(10, 319, 321), ("network", API)),
            (socket + [at("EventDispatch", 322, 5, **data(type="message"))], ("network", "ws://shop.example/")),
            (request(10, 15, 16, URL) + [parse(12, 319)], ("compile", URL)),
            (request(10, 150, 321, URL) + [parse(12, 319)], ("compile", URL)),
            (request(10, 317, 321, URL) + [parse(12, 319)], ("network", URL)),
            (timer(1, "retry", 10, 321), ("timer", "retry")),
            ([at("TimerFire", 321, 5, **data(timerId=1))], ("timer", None)),
            ([at("FireIdleCallback", 321, 5, **data(id=1, timedOut=True))], ("timer", None)),
            ([thread_name("Worker", tid=2), sent, at("HandlePostMessage", 321, 9, **data(traceId="7"))],
             ("message", "Worker")),
            ([thread_name("IO", tid=2), at("Post", 300, ph="s", tid=2, **flow), at("Post", 320, ph="f", **flow)],
             ("message", "IO")),
            ([at("BeginMainThreadFrame", 320.5), at("EventDispatch", 321, 5, **data(type="wheel"))], ("input", None)),
            ([at("FireAnimationFrame", 321, 5)], ("frame", None)),
        ]:
            with self.subTest(expected):
                self.assertEqual(self.cause(events), expected)

    def test_what_is_no_evidence(self):
        for why, events in {
            "it came long before": [task(100, 0.2), *request(10, 99, 100.1)],
            "the task asked for it": request(321, 321, 322),
            "script clicked": [at("FunctionCall", 321, 9), at("EventDispatch", 322, 1, **data(type="click"))],
            "the timer fired elsewhere": [at("TimerFire", 321, 5, tid=2, **data(timerId=1))],
            "idle time is no timer": [at("FireIdleCallback", 321, 5, **data(id=1, timedOut=False))],
        }.items():
            with self.subTest(why):
                self.assertEqual(self.cause(events), ("unknown", None))

    def test_data_that_a_slight_task_received_just_before(self):
        self.assertEqual(self.cause(task(319, 0.2), request(10, 318, 319.1)), ("network", API))

    def test_each_document_has_timers_of_its_own(self):
        other = timer(1, "wrong", 12, 900, frame="B")[0]
        self.assertEqual(self.cause(timer(1, "right", 10, 321, frame="A"), other), ("timer", "right"))

    def test_only_script_or_a_millisecond_ends_a_wait(self):
        found = self.waits(task(0, 20), task(50, 0.9), task(100, 0.1), at("FunctionCall", 100, 0.1), task(200, 1),
                           task(211, 20), fields=("start_us", "dur_us"))
        self.assertEqual(found, [(us(20), us(80)), (us(100.1), us(99.9))])

    def test_housekeeping_does_not_hide_what_was_under_way(self):
        tasks = [task(0, 20), task(100, 2), task(318, 1.5), task(320, 20)]
        self.assertEqual(self.waits(tasks, request(10, 319, 321), fields=["cause"]), [("network",)] * 2)
        self.assertEqual(self.waits(tasks, request(101, 319, 321), fields=["cause"]), [("unknown",), ("network",)])

    def test_samples_show_work_that_has_no_task(self):
        running = samples(profile(["(program)"] * 100 + ["a"] * 100 + ["(program)"] * 50 + ["a", "(program)"]))
        self.assertEqual(self.waits(task(0, 20), task(320, 20), running, fields=("start_us", "dur_us")),
                         [(us(20), us(80)), (us(200), us(120))])

    def test_a_profile_waits_while_it_is_idle(self):
        path = self.write("a.cpuprofile", profile(["a"] * 5 + ["(idle)"] * 30 + ["a"] * 5))
        self.assertEqual(picked(rows("list", "waits", path), "start_us", "dur_us", "cause"),
                         [(us(5), us(30), "unknown")])

    def test_odd_args(self):
        odd = [None, 3, [], {"data": []}, {"data": {"timerId": {}, "stackTrace": [1], "requestId": [], "url": 7,
                                                    "finishTime": 1e300}}]
        names = "TimerInstall", "ResourceSendRequest", "ResourceFinish", "v8.parseOnBackground", "WebSocketCreate"
        self.assertEqual(self.cause([at(name, 5, args=args) for name in names for args in odd]), ("unknown", None))

    def test_many_timers_pair_up_on_disk(self):
        events = [e for i in range(20000) for e in [task(20 * i, 6), *timer(i, f"f{i % 3}", 20 * i - 19, 20 * i)]]
        path = self.write("page.json", page(events))
        for threads, env in (1, {}), (2, {"HOTSPAN_TUNE": "block=65536,spool=65536,table=4096,sort=64,ways=8"}):
            self.assertEqual(picked(rows("list", "waits", "-n", 0, "-j", threads, path, env=env), "id", "detail"),
                             [(f"wait@{i}", f"f{i % 3}") for i in range(1, 20000)])


class Ranges(TestCase):
    TASKS = [task(0, 20), task(50, 10), task(160, 10), task(175, 10), task(200, 10)]

    def wall(self, text, *events):
        return rows("stat", "-r", text, self.write("page.json", page(self.TASKS, *events)))[0]["wall_us"]

    def test_waits_are_ranges(self):
        self.assertEqual([self.wall(text) for text in ("wait@1", "wait@3", "wait@max", "wait")],
                         [us(30), us(15), us(100), us(145)])

    def test_ids_do_not_depend_on_the_range_or_on_min(self):
        found = rows("list", "waits", "-r", "100ms..", "--min", "1ms", self.write("page.json", page(self.TASKS)))
        self.assertEqual([row["id"] for row in found], ["wait@2", "170000us..175000us", "wait@3"])

    def test_the_programs_own_name_wins(self):
        for name in "wait", "navigation":
            own = span(name, 1, 3) + span(name, 6, 7)
            self.assertEqual([self.wall(name + index, own) for index in ("", "@2", "@max")], [us(10), us(7), us(7)])

    def test_a_cut_of_a_wait_keeps_its_cause(self):
        path, out = self.write("page.json", page(self.TASKS, timer(1, "retry", 5, 161))), self.folder / "cut.json"
        hotspan("cut", "-r", "wait@2", "-o", out, path)
        self.assertEqual(picked(rows("list", "waits", "-r", "wait@2", out), "start_us", "dur_us", "cause", "detail"),
                         [(us(60), us(100), "timer", "retry")])


class Triggers(TestCase):
    def test_a_trigger_is_what_took_the_time(self):
        hide = at("EventDispatch", 1, 0.023, **data(type="pagehide"))
        commit = at("DocumentLoader::CommitNavigation", 2, 30)
        for events, expected in [
            ([hide, commit], "navigation"),
            ([commit, at("ParseHTML", 40, 150)], "ParseHTML"),
            ([at("v8.compileModule", 1, 190, **data(url=URL))], "module compile > app.js"),
            ([hide, at("URLLoader::loadAsynchronously", 2, 150)], "URLLoader::loadAsynchronously"),
            ([at("wrapper", 1, 190), at("TimerFire", 2, 180)], "timer"),
            ([at("Layout", 1, 40), *(at("TimerFire", 50 + 30 * i, 25) for i in range(4))], "timer"),
            ([hide], None),
        ]:
            with self.subTest(expected):
                [row] = rows("list", "tasks", self.write("page.json", page(task(0, 200), events)))
                self.assertEqual(row["trigger"], expected)

    def test_a_task_has_its_functions_column(self):
        frame = {"functionName": "f", "url": URL, "lineNumber": 4, "columnNumber": 8}
        [row] = rows("list", "tasks", self.write("page.json", page(task(0, 60), samples(profile([[frame]] * 60)))))
        self.assertEqual(list(row.items())[-3:], [("column", 9), ("recorder_us", None), ("scheduled_by", None)])

    def test_reflows_of_one_line_show_the_heaviest_column(self):
        def layout(start, dur, column):
            stack = [{"functionName": "f", "url": URL, "lineNumber": 4, "columnNumber": column}]
            return at("Layout", start, dur, args={"beginData": {"stackTrace": stack}})
        trace = page(at("FunctionCall", 0, 90), layout(1, 5, 2), layout(10, 4, 7), layout(20, 4, 7), layout(30, 1, 9))
        self.assertEqual(picked(rows("list", "reflows", self.write("page.json", trace)), "count", "total_us", "column"),
                         [(4, us(14), 7)])
