"""The shim against plain nvcc on real sources: short of memory, with plenty, and on one file."""

import argparse
import os
import shlex
from collections.abc import Callable
from pathlib import Path

import harness
from harness import REAL_NVCC, SHIM, median_ms, ninja, on_small_machine, print_result, write_ninja

THRUST_SORT = """#include <thrust/device_vector.h>
#include <thrust/sort.h>
void sort_NUMBER(thrust::device_vector<float> &keys) { thrust::sort(keys.begin(), keys.end()); }
"""
SMALL_KERNEL = "__global__ void add_NUMBER(float *x) {\n    x[threadIdx.x] += NUMBER; }\n"
GEMMS = """#include <cutlass/gemm/device/gemm.h>
using Rows = cutlass::layout::RowMajor;
using Columns = cutlass::layout::ColumnMajor;
template <class A, class B> cutlass::Status gemm() {
    cutlass::gemm::device::Gemm<float, A, float, B, float, Rows> run;
    return run(typename decltype(run)::Arguments());
}
template cutlass::Status gemm<Rows, Rows>();
template cutlass::Status gemm<Rows, Columns>();
template cutlass::Status gemm<Columns, Rows>();
template cutlass::Status gemm<Columns, Columns>();
"""
PLAIN = shlex.quote(str(REAL_NVCC))
SHIMMED = f"{shlex.quote(str(SHIM))} {PLAIN}"
CORES = len(os.sched_getaffinity(0))


def write_project() -> list[str]:
    sources = []
    for number in range(43):
        heavy = number in (10, 21, 32)
        sources.append(f"{number:02}-{'heavy' if heavy else 'small'}.cu")
        text = THRUST_SORT if heavy else SMALL_KERNEL
        Path(sources[-1]).write_text(text.replace("NUMBER", str(number)))
    return sources


def build(command: str, jobs: int, megabytes: int) -> harness.Result:
    write_ninja("objects", command, write_project())
    return on_small_machine(megabytes, ninja("objects", jobs))


def short_of_memory(rounds: int) -> None:
    print("Three Thrust sorts among forty small kernels, in 1100 MB")
    for _ in range(rounds):
        harness.forget_history()
        plain = {jobs: build(PLAIN, jobs, 1100) for jobs in (1, 2, 3, 4, 8)}
        best = min(result.seconds for result in plain.values() if not result.kills)
        for jobs, result in plain.items():
            print_result(f"plain nvcc -j{jobs}", result, best)
        print_result("shim -j8, from empty state", build(SHIMMED, 8, 1100), best)
        print_result("shim -j8, with history", build(SHIMMED, 8, 1100), best)


def ample_memory(rounds: int) -> None:
    print(f"The same files with ample memory, at ninja's default -j{CORES + 2}")
    sources = write_project()
    write_ninja("plain", PLAIN, sources)
    write_ninja("shim", SHIMMED, sources)
    scripts = [
        f"rm -rf state {name}; {shlex.join(ninja(name, CORES + 2))}" for name in ("plain", "shim")
    ]
    plain, shim = median_ms(rounds, *(["sh", "-c", script] for script in scripts))
    print(f"  plain {plain / 1e3:.1f} s, shim {shim / 1e3:.1f} s: {shim / plain:.3f}x the time")


def four_architectures(rounds: int) -> None:
    print(f"Four CUTLASS GEMMs in one file for four architectures, on {CORES} cores")
    Path("gemms.cu").write_text(GEMMS)
    flags = ["-c", "gemms.cu", "--expt-relaxed-constexpr", f"-I{harness.DEPS}/cutlass/include"]
    flags += [f"-gencode=arch=compute_{n},code=sm_{n}" for n in (75, 80, 86, 90)]
    # Each is timed against the shim alone, so that both follow the same runs.
    for threads in (2, 1, 4):
        rival: harness.Words = [REAL_NVCC, f"--threads={threads}", *flags]
        plain, shim = median_ms(rounds, rival, [SHIM, REAL_NVCC, *flags])
        print(f"  --threads {threads}: {plain / 1e3:.1f} s, shim {shim / 1e3:.1f} s: ", end="")
        print(f"{plain / shim:.2f}x", flush=True)


def two_lines(rounds: int) -> None:
    Path("k.cu").write_text(SMALL_KERNEL.replace("NUMBER", "1"))
    command: harness.Words = [REAL_NVCC, "-c", "k.cu"]
    plain, shim = median_ms(20 * rounds + 1, command, [SHIM, *command])
    print(f"A two-line kernel: plain {plain:.0f} ms, shim {shim:.0f} ms: {shim / plain:.3f}x")


def main() -> None:
    cases: dict[str, Callable[[int], None]] = {
        case.__name__: case
        for case in (two_lines, four_architectures, short_of_memory, ample_memory)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=cases, default=cases)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    for name in options.only:
        with harness.scratch():
            cases[name](options.rounds)


main()
