"""PyTorch's kernels: which are communication, and how the report shows them."""
from support import TestCase, event, hotspan, rows
from test_compilers import section


class Kernels(TestCase):
    def trace(self, *kernels, name="rank.json", **members):
        """Each kernel is a name and its milliseconds."""
        events = [event(kernel, 100000 * i, 1000 * ms, cat="kernel", pid=0, tid=7)
                  for i, (kernel, ms) in enumerate(kernels)]
        return self.write(name, {"schemaVersion": 1, "deviceProperties": [], **members, "traceEvents": events})

    def test_communication_goes_by_the_name_before_its_template_arguments(self):
        communication = ["ncclDevKernel_SendRecv", "void rcclGenericKernel<2>(int)", "mscclKernel_Sum", "HCCL_Send",
                         "two_shot_all_reduce_kernel", "AllGather", "moe_alltoall", "all_to_all_v", "ReduceScatter",
                         "void vllm::cross_device_reduce_1stage<half>()", "deep_ep::internode::combine<8>"]
        compute = ["gemm", "reduce_kernel<512>", "void each<ncclFunctor>(int)", "triton_poi_fused_all_gather_1"]
        for names, times in (communication, (0, 6000)), (compute, (6000, 0)):
            for name in names:
                [row] = rows("list", "ranks", self.trace((name, 2), (name, 4)))
                self.assertEqual((row["compute_us"], row["communication_us"]), times, name)

    def test_the_rank_is_the_files_own(self):
        self.trace(("gemm", 3), name="job/a.json", distributedInfo={"rank": 5})
        self.trace(("gemm", 2), name="job/b.json", distributedInfo={"rank": 0})
        self.trace(("gemm", 1), name="job/c.json")
        self.assertEqual([row["rank"] for row in rows("list", "ranks", self.folder / "job")], [5, 0, None])

    def test_kernels_that_are_shown_alike_are_one_row_even_if_each_is_small(self):
        path = self.trace(("gemm(int)", 30), *((f"void each<4>(op_{letter})", 10) for letter in "wxyz"))
        self.assertEqual(section(hotspan(path, "-n", 1).stdout, "Kernels")[1], ["4 40.0 ms 57% 10.0 ms void each<$>"])
        self.assertEqual(section(hotspan(path, "--name", "gemm").stdout, "Kernels")[1], ["1 30.0 ms 43% 30.0 ms gemm"])
