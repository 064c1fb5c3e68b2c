"""tree --callers builds only the rows that it shows, and still knows how many it leaves out."""
import random
import re
from collections import Counter

import limits
from support import TestCase, hotspan, profile, result


class Callers(TestCase):
    def test_a_limit_keeps_the_right_rows_and_counts_the_rest(self):
        chance = random.Random(1)
        stacks = [chance.choices("abc", k=chance.randint(1, 12)) for _ in range(300)]
        path = self.write("p.cpuprofile", profile(stacks))
        # Each row is a distinct end of a stack, read backward, and each sample lasts 1 ms.
        totals = Counter(tuple(stack[::-1][:depth + 1]) for stack in stacks for depth in range(len(stack)))
        for name, least in ("", 1), ("a", 1), ("", 3), ("b|c", 2):
            flags = ["tree", "--callers", path, f"--min={least}ms", *(["--name", name] if name else [])]
            count = sum(1 for frames, ms in totals.items() if ms >= least and re.search(name, frames[-1]))
            with self.subTest(name=name, least=least):
                everything, some = result(*flags)["rows"], result(*flags, "-n7")
                self.assertEqual((len(everything), some["omitted"]), (count, count - 7))
                self.assertEqual(some["rows"], everything[:7])
                self.assertRegex(hotspan(*flags, "-n7").stdout, rf"\b{count - 7:,} shorter rows left out")

    def test_a_deep_stack_has_a_row_for_each_end_of_each_path(self):
        depth = 1000
        path = self.write("p.cpuprofile", b"".join(limits.deep_stack(depth)))
        self.assertEqual(result("tree", "--callers", path, "-n1")["omitted"], depth * (depth + 1) // 2 - 1)

    def test_only_json_counts_the_rest_of_deep_recursion(self):
        depth = 8000
        path = self.write("p.cpuprofile", re.sub(rb'"f\d+"', b'"f"', b"".join(limits.deep_stack(depth))))
        self.assertEqual(result("tree", "--callers", path, "-n5")["omitted"], depth - 5)
        self.assertRegex(hotspan("tree", "--callers", path).stdout, r"(?m)^ *more rows left out")
        self.assertIn("Pruned: narrow frames", hotspan("export", "-f", "svg", "--callers", "-n5", path).stdout)
