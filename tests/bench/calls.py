"""What one call costs, around a compiler that does nothing, beside a bare wrapper and ccache."""

import os
import subprocess
from pathlib import Path

import harness
from harness import SHIM, median_ms

ROUNDS = 1001
CCACHE = harness.DEPS / "ccache/bin/ccache"


def flags(count: int) -> list[str]:
    usual = ["-forward-unknown-to-host-compiler", "-std=c++17", "-O3", "-lineinfo", "-x", "cu"]
    usual += ["--expt-relaxed-constexpr", "-Xcompiler=-fPIC", "-Xcompiler=-Wall,-Wextra"]
    usual += [f"--generate-code=arch=compute_{n},code=[compute_{n},sm_{n}]" for n in (80, 90)]
    usual += ["-MD", "-MT", "k.o", "-MF", "k.o.d"]
    more = [
        f"-I/opt/project/part{n}/include" if n % 2 else f"-DFEATURE_{n}=1" for n in range(count)
    ]
    return (usual + more)[:count]


def compare_calls(nvcc: Path) -> None:
    wrapper = harness.copy_as("bench/stopwatch", "wrapper")
    calls = {
        "compile, 60 flags": [*flags(60), "-c", "k.cu", "-o", "k.o"],
        "compile, 500 flags": [*flags(500), "-c", "k.cu", "-o", "k.o"],
        "compile, 5,000 flags": [*flags(5000), "-c", "k.cu", "-o", "k.o"],
        "link, 60 objects": [*(f"{n}.o" for n in range(60)), "-o", "app"],
        "link, 5,000 objects": [*(f"{n}.o" for n in range(5000)), "-o", "app"],
        "probe": ["--keep", "--keep-dir", "tmp", "-v", "CMakeCUDACompilerId.cu"],
        "--version": ["--version"],
    }
    print(
        f"{'Milliseconds added to':<24}{'alone':>8}{'exec':>8}{'ccache':>8}{'shim':>8}  of ccache"
    )
    for label, arguments in calls.items():
        rounds = ROUNDS if len(arguments) < 1000 else ROUNDS // 10
        call: harness.Words = [nvcc, *arguments]
        ways = [call, [wrapper, *call], [CCACHE, *call], [SHIM, *call]]
        alone, *others = median_ms(rounds, *ways)
        floor, ccache, shim = (time - alone for time in others)
        print(f"{label:<24}{alone:8.2f}{floor:8.2f}{ccache:8.2f}{shim:8.2f}{shim / ccache:10.2f}x")


def time_commands(nvcc: Path) -> None:
    for count in (60, 500, 5000):
        explain: harness.Words = [SHIM, "--explain", nvcc, *flags(count), "-c", "k.cu"]
        print(f"--explain, {count} flags: {median_ms(101, explain)[0]:.2f} ms")
    print(f"--status, idle: {median_ms(101, [SHIM, '--status'])[0]:.2f} ms")


def time_step() -> None:
    """One step and five differ by four trips through the prefix."""
    os.environ["NVCC_SHIM_THREADS"] = "keep"
    Path("k.cu").write_text("peak=0 seconds=0")
    nvcc = harness.copy_as("tools/stand_in_nvcc", "nvcc", "cicc")
    one: harness.Words = [nvcc, "-c", "k.cu", "-gencode=arch=compute_70,code=sm_70"]
    five = [*one, *(f"-gencode=arch=compute_{n},code=sm_{n}" for n in (75, 80, 86, 90))]
    times = median_ms(ROUNDS // 4, one, five, [SHIM, *one], [SHIM, *five])
    added = (times[3] - times[1]) - (times[2] - times[0])
    print(f"A step's trip through the prefix: {added / 4:.2f} ms")


def time_with_history(nvcc: Path) -> None:
    for files in (0, 10_000, 100_000):
        subprocess.run([harness.BUILD / "tests/bench/fill_state", str(files)], check=True)
        call: harness.Words = [SHIM, nvcc, *flags(60), "-c", "k.cu", "-o", "k.o"]
        (compile_ms,) = median_ms(ROUNDS // 4, call)
        (report_ms,) = median_ms(11, [SHIM, "--report"])
        print(f"After a build of {files} files: a call {compile_ms:.2f} ms, ", end="")
        print(f"--report {report_ms:.1f} ms")


with harness.scratch() as folder:
    # This is ccache at its cheapest: it reads its settings, and then only execs the compiler.
    os.environ |= {"CCACHE_DIR": f"{folder}/ccache", "CCACHE_DISABLE": "1"}
    Path("k.cu").touch()
    idle = harness.copy_as("bench/stopwatch", "nvcc")
    compare_calls(idle)
    time_commands(idle)
    time_with_history(idle)
with harness.scratch():
    time_step()
