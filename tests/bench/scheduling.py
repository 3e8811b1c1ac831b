"""Builds a load in each way that people do, with a stand-in nvcc on 16 simulated cores and 8 GiB.

The steps really take their memory, and the shim is the real one. Ratios are to the best safe -j.
"""

import argparse
import os
import shlex
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import harness
from harness import SHIM, Result, ninja, on_small_machine, print_result, write_ninja

LOADS = ["reference", "scattered", "heavy", "architectures"]
TARGETS = [75, 80, 86, 90]


@dataclass
class Contest:
    cores: int
    megabytes: int
    sources: list[str]
    heavy_seconds: float
    passes: int
    nvcc: Path
    tried: dict[tuple[int, int, int], Result] = field(default_factory=dict)

    @property
    def flags(self) -> str:
        return " ".join(f"-gencode=arch=compute_{n},code=sm_{n}" for n in TARGETS[: self.passes])

    def plain(self, jobs: int, pool: int = 0, threads: int = 1, to_end: bool = False) -> Result:
        if (jobs, pool, threads) not in self.tried:
            command = f"{self.nvcc} --threads={threads} {self.flags}"
            write_ninja("plain", command, self.sources, pool)
            result = on_small_machine(self.megabytes, ninja("plain", jobs, to_end))
            self.tried[jobs, pool, threads] = result
        return self.tried[jobs, pool, threads]

    def shim_build(self, name: str, jobs: int) -> list[str]:
        write_ninja(name, f"{shlex.quote(str(SHIM))} {self.nvcc} {self.flags}", self.sources)
        return ninja(name, jobs, keep_going=True)

    def shim(self, jobs: int) -> Result:
        return on_small_machine(self.megabytes, self.shim_build("shim", jobs))

    def shim_beside(self, other: str) -> Result:
        build = shlex.join(self.shim_build("shim", self.cores + 2))
        script = f"{other} & {build} && wait $!"
        return on_small_machine(self.megabytes, ["sh", "-c", script])

    def best_safe_jobs(self) -> int:
        safe, unsafe = 1, self.cores + 3
        while unsafe - safe > 1:
            middle = (safe + unsafe + 1) // 2
            safe, unsafe = (middle, unsafe) if self.plain(middle).safe else (safe, middle)
        return safe

    def best_pool(self, safe_jobs: int) -> tuple[int, int]:
        """For each depth, the highest safe -j, until a shallower pool could not be faster."""
        best = (safe_jobs, 0)
        for depth in range(min(safe_jobs, 4), 0, -1):
            if self.heavy_seconds / depth > self.plain(*best).seconds:
                break
            choices = [jobs for jobs in (self.cores + 2, 12, 8, 6) if jobs > safe_jobs]
            jobs = next((jobs for jobs in choices if self.plain(jobs, depth).safe), 0)
            if jobs and self.plain(jobs, depth).seconds < self.plain(*best).seconds:
                best = (jobs, depth)
        return best


def prepare(load: str, seed: int) -> Contest:
    generator = harness.BUILD / "tests/bench/simulation"
    header, *files = subprocess.check_output([generator, load, str(seed)], text=True).splitlines()
    cores, megabytes, by_cores, true_use, reserved = map(float, header.split())
    print(f"\n{load}, seed {seed}: {len(files)} files; lower bounds {by_cores:.1f} s by cores, ")
    print(f"{true_use:.1f} s by memory in use, {reserved:.1f} s with peaks reserved", flush=True)
    nvcc = harness.copy_as("tools/stand_in_nvcc", "nvcc", "cicc")
    contest = Contest(int(cores), int(megabytes), [], 0, 1, nvcc)
    for number, line in enumerate(files):
        peak, seconds, passes = line.split()
        heavy = int(peak) > 1000
        contest.sources.append(f"{number:03}-{'heavy' if heavy else 'light'}.cu")
        Path(contest.sources[-1]).write_text(f"peak={peak} seconds={seconds}\n")
        contest.passes = int(passes)
        contest.heavy_seconds += heavy * float(seconds) * contest.passes
    os.environ["STAND_IN_CORES"] = f"{contest.cores}:{Path('cores').resolve()}"
    os.environ["NVCC_SHIM_JOBS"] = str(contest.cores)
    return contest


def run_peers(contest: Contest) -> float:
    default = contest.plain(contest.cores + 2, to_end=True)
    jobs = contest.best_safe_jobs()
    baseline = contest.plain(jobs).seconds
    print_result(f"plain nvcc, ninja's default -j{contest.cores + 2}", default, baseline)
    print_result(f"plain nvcc, best safe -j{jobs}", contest.plain(jobs), baseline)
    jobs, depth = contest.best_pool(jobs)
    print_result(f"hand-tuned pool of {depth}, -j{jobs}", contest.plain(jobs, depth), baseline)
    threads = min(contest.passes, 4)
    jobs = max(contest.megabytes // 1024 // (5 * threads), 1)
    label = f"flash-attention's rule, -j{jobs} --threads {threads}"
    print_result(label, contest.plain(jobs, threads=threads, to_end=True), baseline)
    return baseline


def run_shim(contest: Contest, baseline: float) -> None:
    jobs = contest.cores + 2
    first = contest.shim(jobs)
    baseline = baseline or first.seconds
    print_result(f"shim -j{jobs}, from empty state", first, baseline)
    print_result(f"shim -j{jobs}, with history", contest.shim(jobs), baseline)
    print_result("shim -j64, with history", contest.shim(64), baseline)


def run_disturbed(contest: Contest) -> None:
    harness.forget_history()
    second = shlex.join(contest.shim_build("second", contest.cores + 2))
    result = contest.shim_beside(second)
    print_result("shim, two first builds at once", result, result.seconds)
    Path("intruder").write_text(f"peak={contest.megabytes // 2} seconds=1.7 hold=15")
    for state in ("with history", "from empty state"):
        result = contest.shim_beside("sleep 15 && bin/cicc -arch none intruder -o /dev/null")
        print_result(f"shim {state}, losing half the memory", result, result.seconds)
        harness.forget_history()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loads", nargs="+", choices=LOADS, default=LOADS)
    parser.add_argument("--seed", type=int, default=101)
    parser.add_argument("--only-shim", action="store_true", help="ratios are to its first build")
    options = parser.parse_args()
    for load in options.loads:
        with harness.scratch():
            contest = prepare(load, options.seed)
            run_shim(contest, 0 if options.only_shim else run_peers(contest))
            if load == "reference":
                run_disturbed(contest)


main()
