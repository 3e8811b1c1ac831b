"""What 500 shims cost while they wait behind one running step."""

import os
import subprocess
import time
from pathlib import Path

import harness
from harness import SHIM

WAITERS = 500
SPAN_SECONDS = 10


def shims_under(pid: int) -> list[int]:
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    found = [shim for child in children for shim in shims_under(int(child))]
    return [pid, *found] if Path(f"/proc/{pid}/exe").resolve() == SHIM else found


def cpu_seconds(pids: list[int]) -> float:
    return sum(int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) for pid in pids) / 1e9


def private_mb(pid: int) -> float:
    _, resident, mapped, *_ = map(int, Path(f"/proc/{pid}/statm").read_text().split())
    return (resident - mapped) * os.sysconf("SC_PAGE_SIZE") / 2**20


def main() -> None:
    nvcc = harness.copy_as("tools/stand_in_nvcc", "nvcc", "cicc")
    os.environ["NVCC_SHIM_JOBS"] = "1"
    Path("slow.cu").write_text("peak=1 seconds=600")
    subprocess.run([SHIM, nvcc, "--version"], check=True, capture_output=True)
    calls = [
        subprocess.Popen([SHIM, nvcc, "-c", "slow.cu", "-o", f"{number}.o"])
        for number in range(WAITERS + 1)
    ]
    try:
        while f"{WAITERS} waiting" not in subprocess.check_output([SHIM, "--status"], text=True):
            time.sleep(1)
        families = [shims_under(call.pid) for call in calls]
        everyone = [pid for family in families for pid in family]
        before = cpu_seconds(everyone)
        time.sleep(SPAN_SECONDS)
        share = (cpu_seconds(everyone) - before) / SPAN_SECONDS
        largest = max(sum(map(private_mb, family)) for family in families)
        print(f"{WAITERS} waiting calls and the running one take {share:.1%} of a core together.")
        print(f"One call's shim processes hold at most {largest:.2f} MB of private memory.")
        (status,) = harness.median_ms(21, [SHIM, "--status"])
        print(f"--status lists them in {status:.1f} ms.")
    finally:
        for call in calls:
            call.terminate()
        for call in calls:
            call.wait()


with harness.scratch():
    main()
