"""Runs the tests that need a real GPU, or says why it cannot. `make test-gpu` starts it."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import traceback
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import program_tests
import smoke_tests
from harness import Machine, Sandbox, Skip, Toolkit

Test = Callable[[Sandbox], None]

# With SHIM_TEST_STRICT set, a skip fails the run unless it is for one of these reasons: there is
# no GPU, the test is for another kind of GPU or driver, or it is one of the slow tests.
EXPECTED_SKIP = re.compile(
    r"no NVIDIA driver|finds no GPU|hides every GPU"
    r"|than this (GPU|one)|than the driver's|and later|before CUDA 13"
    r"|no PyTorch|no scikit-build-core"
)


def fails(reason: Skip) -> bool:
    return "SHIM_TEST_STRICT" in os.environ and not EXPECTED_SKIP.search(str(reason))


def ask_driver(*arguments: str) -> str:
    if not shutil.which("nvidia-smi"):
        raise Skip("this machine has no NVIDIA driver (nvidia-smi is not on PATH)")
    asked = subprocess.run(["nvidia-smi", *arguments], capture_output=True, text=True, check=False)
    if asked.returncode or not asked.stdout.strip():
        raise Skip(f"nvidia-smi finds no GPU: {(asked.stdout + asked.stderr).strip()}")
    return asked.stdout


def find_toolkits(provided: Path) -> list[Toolkit]:
    places = [Path("/usr/local/cuda/bin/nvcc"), *sorted(provided.glob("cuda-*/bin/nvcc"))]
    found = [Toolkit.at(nvcc) for nvcc in places if nvcc.is_file()]
    by_version = {toolkit.version: toolkit for toolkit in reversed(found)}
    return [by_version[version] for version in sorted(by_version)]


def find_machine(shim: Path, provided: Path) -> Machine:
    # On a shared machine, only a GPU that the user was given is used.
    allowed = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
    if allowed in ("", "-1"):
        raise Skip("CUDA_VISIBLE_DEVICES hides every GPU")
    fields = "--query-gpu=uuid,name,compute_cap,driver_version"
    answer = ask_driver(f"--id={allowed}", fields, "--format=csv,noheader")
    uuid, name, capability, driver = answer.strip().split(", ")
    gpu = int(capability.replace(".", ""))
    found = re.search(r"CUDA[A-Z ]* Version *: (\d+)\.(\d+)", ask_driver())
    assert found, "nvidia-smi gave no CUDA version"
    cuda = (int(found[1]), int(found[2]))

    toolkits = [toolkit for toolkit in find_toolkits(provided) if gpu in toolkit.architectures()]
    usable = [toolkit for toolkit in toolkits if toolkit.version <= cuda]
    if not usable:
        raise Skip(f"no toolkit here suits both sm_{gpu} and driver {driver}: see scripts/provide")
    return Machine(shim, provided, uuid, name, gpu, driver, cuda, toolkits, usable[-1])


def run_test(machine: Machine, name: str, test: Test) -> str:
    with tempfile.TemporaryDirectory(prefix="shim-gpu-") as folder:
        try:
            test(Sandbox(machine, Path(folder)))
            outcome, detail = "passed", ""
        except Skip as reason:
            outcome, detail = "failed" if fails(reason) else "skipped", f": {reason}"
        except (AssertionError, OSError, subprocess.SubprocessError):
            outcome, detail = "failed", f"\n{traceback.format_exc()}"
    print(f"{outcome:8}{name}{detail}\n", end="", flush=True)
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shim", type=Path, required=True)
    parser.add_argument("--provided", type=Path, required=True, help="scripts/provide's folder")
    parser.add_argument("names", nargs="*", help="parts of the names of the tests to run")
    options = parser.parse_args()
    try:
        machine = find_machine(options.shim.resolve(), options.provided.resolve())
    except Skip as reason:
        print(f"test-gpu: skipped, because {reason}")
        return 1 if fails(reason) else 0

    versions = ", ".join(".".join(map(str, toolkit.version)) for toolkit in machine.toolkits)
    print(f"test-gpu: {machine.gpu_name}, driver {machine.driver}, CUDA {versions}", flush=True)
    tests: dict[str, Test] = {
        name.removeprefix("test_"): test
        for module in (program_tests, smoke_tests)
        for name, test in vars(module).items()
        if name.startswith("test_") and any(part in name for part in options.names or [""])
    }
    # Each test has a ledger of its own, so they do not share out memory.
    with ThreadPoolExecutor(max(1, min(4, len(os.sched_getaffinity(0)) // 4))) as pool:
        outcomes = Counter(pool.map(lambda name: run_test(machine, name, tests[name]), tests))
    if outcomes["skipped"]:
        print(f"{outcomes['skipped']} skipped")
    print(f"{outcomes['passed']} passed, {outcomes['failed']} failed")
    return 1 if outcomes["failed"] or not tests else 0


if __name__ == "__main__":
    sys.exit(main())
