"""Below each limit the answer is right; past it, one line says which limit it is."""
import limits
from limits import MIB
from support import TestCase

SMALL = ("--mem", "16M", "-j2")


class Limits(TestCase):
    def test_what_is_within_the_limits_is_read(self):
        n = 20000
        for pieces, wanted in [
            (limits.long_argument(40 * MIB), {"self_us": 5}),
            (limits.long_name(MIB), {"name": "x" * MIB}),
            (limits.packed_spaces(40 * MIB), {"self_us": 5}),
            (limits.nested_slices(n), {"count": n, "self_us": 2 * n, "total_us": 2 * n}),
            (limits.overlapping_slices(n), {"count": n, "self_us": 2 * n - 1}),
            (limits.open_begins(n), {"count": n, "self_us": 0}),
            (limits.threads(n), {"count": n, "self_us": n}),
            (limits.names(n), {"count": 1, "self_us": 1}),
            (limits.deep_stack(n), {"samples": n // 1000, "total_us": n}),
        ]:
            with self.subTest(str(wanted)[:60]):
                got = limits.run(pieces)
                self.assertEqual(got.status, 0, got.message)
                self.assertEqual({field: got.result["rows"][0][field] for field in wanted}, wanted)

    def test_spans_in_flight_need_no_memory(self):
        got = limits.run(limits.open_spans(50000), "--by", "span", *SMALL)
        self.assertEqual(got.result["rows"], [{"name": "a", "count": 50000, "total_us": 50000**2, "max_us": 50000}])

    def test_names_have_no_limit(self):
        got = limits.run(limits.names(400000), *SMALL)
        self.assertEqual((got.result["rows"][0]["name"], got.result["omitted"]), ("name 0000000000", 399999))

    def test_what_is_past_a_limit_is_refused(self):
        for pieces, wanted in [
            (limits.brackets(10**9), r"byte 4096: .*deeper than the limit of 4096"),
            (limits.long_name(MIB + 1), "name is longer than the limit of 1 MiB"),
            (limits.threads(10**7), "too many .*threads.*--mem"),
            (limits.call_tree(10**7), "too many .*nodes.*--mem"),
            (limits.nested_slices(10**6), "too many .*slices.*--mem"),
            (limits.node_cycle(1000), "cycle"),
        ]:
            with self.subTest(wanted):
                got = limits.run(pieces, *SMALL)
                self.assertEqual((got.status, got.result), (2, None))
                self.assertRegex(got.message, rf"\Ahotspan: -: .*{wanted}.*\Z")
