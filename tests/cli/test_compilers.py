"""The reports for clang's and tsc's traces."""
import gzip
import html
import json
import shlex

from support import TestCase, event, hotspan, result

MS = 1000
HEADERS = "top --where name=Source --by arg:detail --sort total"


def work(name, start, length, detail=None):
    return event(name, start * MS, length * MS, args={"detail": detail} if detail else {})


def compilation(front, back, *inside):
    return {"traceEvents": [*inside, work("Frontend", 0, front), work("Backend", front, back),
                            work("ExecuteCompiler", 0, front + back)]}


def oven():
    return compilation(
        600, 200,
        work("Source", 0, 300, "src/oven.h"), work("Source", 10, 200, "/inc/heat.h"),
        work("Source", 20, 150, "/inc/regex"),
        work("InstantiateClass", 400, 50, "Tray<int>"), work("InstantiateFunction", 460, 30, "Tray<char>"),
        work("OptFunction", 610, 120, "_ZN4shop4TrayISt6vectorIiSaIiEELi4EE4bakeEv"))


def mill():
    return compilation(150, 50, work("Source", 0, 100, "/inc/regex"))


def section(text, title):
    """The command of a section of the text report, and its rows with single spaces."""
    block = next(b for b in text.replace("\\\n", "").split("\n\n") if b.startswith(title + "  "))
    command, _, *rows = block.splitlines()
    return shlex.split(command[len(title):]), [" ".join(row.split()) for row in rows]


class Clang(TestCase):
    def build(self):
        self.write("build/oven.json", oven())
        self.write("build/mill.json", mill())
        return self.folder / "build"

    def test_a_build_folder(self):
        build = self.build()
        text = hotspan(build).stdout
        self.assertIn("front end 750 ms (75%), back end 250 ms (25%)", text)
        self.assertEqual(section(text, "Files")[1][0], f"800 ms 600 ms 200 ms {build}/oven.json")
        self.assertEqual(section(text, "Headers")[1],
                         ["300 ms 1 heat.h (200 ms) (the source) src/oven.h",
                          "250 ms 2 - oven.h > heat.h /inc/regex"])
        self.assertEqual(section(text, "Templates")[1], ["50.0 ms 1 Tray<int>", "30.0 ms 1 Tray<char>"])
        self.assertEqual(section(text, "Template sets")[1], ["80.0 ms 2 Tray<$>"])
        self.assertEqual(section(text, "Code generation")[1], ["120 ms 1 shop::Tray<$>::bake"])

    def test_a_unity_build_shows_the_headers_of_its_sources(self):
        path = self.write("unity.json", compilation(
            600, 100, work("Source", 0, 500, "src/oven.cpp"), work("Source", 10, 300, "src/oven.h"),
            work("Source", 20, 200, "/inc/regex")))
        self.assertEqual(section(hotspan(path).stdout, "Headers")[1],
                         ["300 ms 1 regex (200 ms) (the source) src/oven.h"])
        self.assertEqual(len(next(s["rows"] for s in result(path)["sections"] if s["name"] == HEADERS)), 3)

    def test_the_report_is_that_of_over_half_of_the_traces(self):
        build = self.build()
        self.write("build/configure.json", [work("Source", 0, 9000, "CMakeLists.txt")])
        text = hotspan(build).stdout
        self.assertIn("Compile  1.00 s: front end 750 ms", text)
        self.assertIn("1 other trace is left out", text)
        self.assertNotIn("CMakeLists", text)
        self.write("build/install.json", [work("copy", 0, 5)])
        self.assertNotIn("front end", hotspan(build).stdout)

    def test_symbols_are_shown_as_names_where_they_can_be_read(self):
        names = {"_ZN4shop4OvenD2Ev": "shop::Oven::~Oven", "_ZSt4swapIiEvRT_S1_": "std::swap<$>",
                 "?bake@Oven@shop@@QEAAXXZ": "shop::Oven::bake"}
        names.update((same, same) for same in ("main", "_ZZ4mainENK3$_0clEv", "_ZN99short", "??0Oven@@QEAA@XZ"))
        path = self.write("oven.json", compilation(
            100, 900, *(work("OptFunction", 100 * (i + 1), 90 - i, symbol) for i, symbol in enumerate(names))))
        _, rows = section(hotspan(path, "-n", 0).stdout, "Code generation")
        self.assertEqual([row.split()[-1] for row in rows], list(names.values()))

    def test_each_section_is_what_its_command_gives(self):
        build = self.build()
        selectors = ["-r", "0..500ms"]
        sections = {s["name"]: s["rows"] for s in result(build, *selectors)["sections"]}
        self.assertLessEqual({"stat", "top --by event", "report", HEADERS}, set(sections))
        for name in sections:
            if "--where" in name or " -m " in name:
                self.assertEqual(sections[name], result(*shlex.split(name), build, *selectors)["rows"], name)
        command, _ = section(hotspan(build, *selectors).stdout, "Headers")
        self.assertEqual(result(*command[1:])["rows"], sections[HEADERS])

    def test_inputs_and_warnings_are_not_doubled(self):
        build = self.build()
        self.write("build/notes.txt", "no trace")
        self.write("build/cut.json", json.dumps(oven())[:-1] + ',"x":[')
        found, once = result(build, status=None), result("stat", build, status=None)
        for key in "inputs", "threads", "warnings":
            self.assertEqual(found[key], once[key])

    def test_pipes_give_the_report_of_files(self):
        text = json.dumps(oven()).encode()
        path = self.write("FILE", text)
        expected = hotspan("FILE", cwd=self.folder).stdout.splitlines()[1:]
        for piped in text, gzip.compress(text):
            self.assertEqual(hotspan("-", stdin=piped).stdout.splitlines()[1:], expected)
        self.assertIn("Tray<$>", hotspan("--files-from", "-", stdin=bytes(path)).stdout)

    def test_a_pipe_that_cannot_be_copied_gets_the_general_report(self):
        done = hotspan("-", stdin=json.dumps(oven()).encode(), env={"TMPDIR": str(self.folder / "missing")})
        self.assertIn("general report", done.stderr)
        self.assertIn("Frontend", done.stdout)

    def test_one_screen_unless_rows_are_asked_for(self):
        for n in range(12):
            self.write(f"build/{n}.json", compilation(
                900, 100, work("Source", 0, 100, f"h{n}.h"), work("InstantiateClass", 200, 9, f"T{n}<int>"),
                work("OptFunction", 910, 9, f"f{n}")))
        self.assertLessEqual(len(hotspan(self.folder / "build").stdout.splitlines()), 44)
        self.assertEqual(len(section(hotspan(self.folder / "build", "-n", 11).stdout, "Headers")[1]), 11)

    def test_name_chooses_among_the_rows(self):
        command, rows = section(hotspan(self.build(), "--name", "regex").stdout, "Headers")
        self.assertEqual(len(rows), 1)
        self.assertEqual([row["name"] for row in result(*command[1:])["rows"]], ["/inc/regex"])

    def test_documents_have_the_sections_and_keep_names_as_text(self):
        path = self.write("oven.json", oven())
        markdown, page = (hotspan(path, "-f", form).stdout for form in ("md", "html"))
        self.assertIn("### Template sets", markdown)
        self.assertNotIn("scripting", markdown)
        self.assertRegex(page, r"<h2>Template sets\b")
        self.assertNotIn("Tray<", page)
        self.assertIn("Tray<$>", html.unescape(page))


class Tsc(TestCase):
    SOURCE = "// \U0001F35E\r\nconst a = '\U0001F35E'; let b = /* slow */ bake(a);\r\n"

    def trace(self, path="/ci/app/src/oven.ts"):
        def offset(text):
            return len(self.SOURCE[:self.SOURCE.index(text)].encode("utf-16-le")) // 2
        place = {"path": path, "pos": offset(" /* slow"), "end": offset(";\r")}
        return self.write("trace.json", [
            event("process_name", 0, ph="M", args={"name": "tsc"}),
            event("createSourceFile", 0, 100 * MS, cat="parse", args={"path": path}),
            event("checkSourceFile", 100 * MS, 300 * MS, cat="check", args={"path": path}),
            event("checkExpression", 150 * MS, 200 * MS, cat="check", args=place),
            *(event("instantiateType_DepthLimit", at * MS, ph="I", cat="checkTypes", args={"typeId": at})
              for at in (160, 170))])

    def test_phases_files_and_limits(self):
        text = hotspan(self.trace()).stdout
        self.assertEqual(section(text, "Phases")[1], ["300 ms 75% check", "100 ms 25% parse"])
        self.assertEqual(section(text, "Slowest to check")[1], ["300 ms /ci/app/src/oven.ts"])
        self.assertRegex(section(text, "Depth limits")[1][0], r'^2 .* instantiateType_DepthLimit {"typeId":160}$')
        self.assertIn("add --maps", text)

    def test_what_hung_is_named(self):
        events = json.loads(self.trace().read_text())
        events.insert(1, event("emit", 0, ph="B", cat="emit"))
        text = hotspan(self.write("killed.json", json.dumps(events)[:-1] + ","), status=None).stdout
        self.assertIn("Phases", text)
        self.assertIn("the recording stopped inside emit", text)

    def test_offsets_count_utf16_units_past_a_byte_order_mark(self):
        self.write("app/src/oven.ts", "\ufeff" + self.SOURCE)
        done = hotspan(self.trace(), "--maps", self.folder / "app")
        column = len("const a = 'xx'; let b = /* slow */ ") + 1
        self.assertEqual(section(done.stdout, "Hot expressions")[1],
                         [f"200 ms 200 ms bake(a) /ci/app/src/oven.ts:2:{column}"])
        self.assertEqual(done.stderr, "")
        self.assertEqual(hotspan(*section(done.stdout, "Phases")[0][1:]).stderr, "")

    def test_only_the_right_file_under_maps_is_read(self):
        outside = self.write("oven.ts", self.SOURCE)
        self.write("app/index.ts", self.SOURCE)
        self.write("app/short.ts", "let a;")
        (self.folder / "app/link.ts").symlink_to(outside)
        for path in str(outside), "../oven.ts", "/ci/link.ts", "/ci/short.ts", "/ci/node_modules/x/index.ts":
            text = hotspan(self.trace(path), "--maps", self.folder / "app").stdout
            self.assertIn("(offsets ", section(text, "Hot expressions")[1][0], path)


class TypeScript7(TestCase):
    SOURCE = "// \u00e9\U0001f600\nconst \u00e4 = 1, slow = f();\n"

    def trace(self, process, worker, encoding):
        def offset(text):
            return len(self.SOURCE[:self.SOURCE.index(text)].encode(encoding)) // (2 if "16" in encoding else 1)

        self.write("src/a.ts", self.SOURCE)
        place = {"path": "/app/a.ts", "pos": offset(" slow"), "end": offset(";")}
        return self.write("trace.json", [
            event("process_name", 0, ph="M", args={"name": process}),
            *(event("thread_name", 0, ph="M", tid=tid, args={"name": name})
              for tid, name in ((1, "Main"), (2, worker))),
            event("createProgram", 0, 10 * MS, cat="program"), event("checkFiles", 10 * MS, 90 * MS, cat="check"),
            event("checkVariableDeclaration", 10 * MS, 60 * MS, tid=2, cat="check", args=place)])

    def test_offsets_are_bytes_and_phases_are_those_of_main(self):
        for process, worker in ("tsgo", "other"), ("tsc", "checker:0"), ("tsc", "file:/app/a.ts"):
            with self.subTest(process, worker=worker):
                text = hotspan(self.trace(process, worker, "utf-8"), "--maps", self.folder / "src", "-n", 1).stdout
                self.assertRegex(text, r"slow = f\(\) +/app/a.ts:2:14\n")
                self.assertRegex(text, "Compile +100 ms")
                self.assertEqual(section(text, "Phases")[1], ["90.0 ms 90% check"])

    def test_chosen_threads_take_the_place_of_main(self):
        path = self.trace("tsc", "checker:0", "utf-8")
        text = hotspan(path, "--maps", self.folder / "src", "-t", "checker:0").stdout
        self.assertRegex(text, "(?s)Compile +60.0 ms.*a.ts:2:14\n")
        self.assertRegex(hotspan(path, "-p", "tsc").stdout, "Compile +100 ms")

    def test_earlier_versions_count_utf16_units(self):
        text = hotspan(self.trace("tsc", "other", "utf-16-le"), "--maps", self.folder / "src").stdout
        self.assertRegex(text, r"slow = f\(\) +/app/a.ts:2:14\n")
