"""What the GPU tests stand on. It needs only Python, so that it runs on any machine with a GPU."""

import os
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
TIMEOUT_SECONDS = 900


class Skip(Exception):
    """This machine cannot run the test. The text says why."""


@dataclass(frozen=True)
class Toolkit:
    nvcc: Path
    version: tuple[int, int]

    @staticmethod
    def at(nvcc: Path) -> "Toolkit":
        text = subprocess.check_output([nvcc, "--version"], text=True)
        found = re.search(r"release (\d+)\.(\d+)", text)
        assert found, f"{nvcc} gave no version"
        return Toolkit(nvcc, (int(found[1]), int(found[2])))

    def architectures(self) -> list[int]:
        text = subprocess.check_output([self.nvcc, "--list-gpu-code"], text=True)
        return sorted(int(number) for number in re.findall(r"sm_(\d+)", text))


@dataclass(frozen=True)
class Machine:
    shim: Path
    provided: Path
    gpu_uuid: str
    gpu_name: str
    gpu: int
    driver: str
    driver_cuda: tuple[int, int]
    toolkits: list[Toolkit]
    toolkit: Toolkit  # the newest that the driver fully supports


class Sandbox:
    """A folder and an environment for one test, with nvcc-shim on PATH and one GPU in sight."""

    def __init__(self, machine: Machine, folder: Path) -> None:
        self.machine = machine
        self.folder = folder
        self.variables = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("NVCC", "CUDA", "CMAKE_", "MAKE", "XDG_"))
        }
        self.variables.update(
            HOME=str(folder),
            CUDA_VISIBLE_DEVICES=machine.gpu_uuid,
            NVCC_SHIM_NVCC=str(machine.toolkit.nvcc),
            NVCC_SHIM_STATE_DIR=str(folder / "state"),
            PATH=f"{folder / 'bin'}:{os.environ['PATH']}",
        )
        (folder / "bin").mkdir()
        (folder / "bin/nvcc-shim").symlink_to(machine.shim)
        self.write("k.cu", "__global__ void kernel() {}\n")

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def copy(self, path: str) -> None:
        """Copies the files of one of the repository's folders here."""
        shutil.copytree(SOURCE / path, self.folder, dirs_exist_ok=True)

    def need(self, program: str, provided_as: str) -> None:
        if shutil.which(program, path=self.variables["PATH"]):
            return
        folder = self.machine.provided / provided_as / "bin"
        if not folder.is_dir():
            raise Skip(f"{program} is missing: run scripts/provide {provided_as}")
        self.variables["PATH"] += f":{folder}"

    def attempt(self, command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["/bin/sh", "-c", command],
            cwd=self.folder,
            env=self.variables,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )

    def run(self, command: str, code: int = 0) -> str:
        """Returns all that the command printed, once it has exited with this code."""
        ended = self.attempt(command)
        printed = ended.stdout + ended.stderr
        assert ended.returncode == code, f"{command}\nexited with {ended.returncode}:\n{printed}"
        return printed

    def count_smoke_builds(self) -> None:
        """Puts a script in front of the real nvcc, for smoke_builds."""
        log = shlex.quote(str(self.folder / "builds"))
        real = shlex.quote(self.variables["NVCC_SHIM_NVCC"])
        self.write("builds", "")
        self.write(
            "nvcc", f'#!/bin/sh\ncase "$*" in */smoke.cu*) echo >>{log};; esac\nexec {real} "$@"\n'
        )
        (self.folder / "nvcc").chmod(0o755)
        self.variables["NVCC_SHIM_NVCC"] = str(self.folder / "nvcc")

    def smoke_builds(self) -> int:
        return len((self.folder / "builds").read_text())


def expect_in(printed: str, *parts: str) -> None:
    for part in parts:
        assert part in printed, f"expected {part!r} in:\n{printed}"


def expect_equal(actual: object, expected: object) -> None:
    assert actual == expected, f"expected {expected!r}, and got {actual!r}"
