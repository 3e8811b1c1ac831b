"""The smoke run, --smoke, --doctor and `arch = native`, against the real driver."""

import json

from harness import Sandbox, Skip, expect_equal, expect_in


def machine_code(architecture: int | str) -> str:
    return f"-gencode arch=compute_{architecture},code=sm_{architecture}"


def ptx(architecture: int) -> str:
    return f"-gencode arch=compute_{architecture},code=compute_{architecture}"


def older_gpu(box: Sandbox) -> int:
    known = box.machine.toolkit.architectures()
    older = [number for number in known if number // 10 < box.machine.gpu // 10]
    if not older:
        raise Skip("the toolkit builds for no older generation than this GPU")
    return older[-1]


def newer_gpu(box: Sandbox) -> int:
    newer = [number for number in box.machine.toolkit.architectures() if number > box.machine.gpu]
    if not newer:
        raise Skip("the toolkit builds for no newer GPU than this one")
    return newer[0]


def expect_alarm(box: Sandbox, flags: str, cause: str) -> None:
    """Under each of warn, require and --smoke; and the flag that it gives is a cure."""
    machine = box.machine
    cure = machine_code(machine.gpu)
    warning = box.run(f"nvcc-shim -c k.cu {flags}")
    expect_in(warning, "warning:", machine.gpu_name, machine.driver, cause, cure)
    expect_in(warning, f"for {flags.rpartition('=')[2]};")
    expect_equal(warning.count("\n"), 2)
    expect_equal(box.run(f"nvcc-shim -c k.cu {flags}"), "")
    expect_in(box.run(f"NVCC_SHIM_SMOKE=require nvcc-shim -c k.cu {flags}", 1), "error:", cause)
    expect_in(box.run(f"nvcc-shim --smoke {flags}", 1), cause)
    box.run(f"nvcc-shim --smoke {flags} {cure}")


def test_a_pass_is_silent(box: Sandbox) -> None:
    flags = machine_code(box.machine.gpu)
    expect_equal(box.run(f"nvcc-shim -c k.cu {flags}"), "")
    expect_in(box.run(f"nvcc-shim --explain -c k.cu {flags}"), "passed: ", box.machine.gpu_name)
    expect_in(box.run(f"nvcc-shim --smoke {flags} -cudart shared"), "passed: ")


def test_code_for_an_older_gpu_only(box: Sandbox) -> None:
    expect_alarm(box, machine_code(older_gpu(box)), "code for older GPUs only")


def test_code_for_a_newer_gpu_only(box: Sandbox) -> None:
    expect_alarm(box, machine_code(newer_gpu(box)), "code for newer GPUs only")


def test_ptx_that_the_driver_can_compile(box: Sandbox) -> None:
    expect_equal(box.run(f"NVCC_SHIM_SMOKE=require nvcc-shim -c k.cu {ptx(older_gpu(box))}"), "")
    box.run(f"nvcc-shim --smoke {ptx(older_gpu(box))}")


def test_ptx_newer_than_the_driver(box: Sandbox) -> None:
    major, minor = box.machine.driver_cuda
    newer = [kit for kit in box.machine.toolkits if (major, minor) < kit.version < (major + 1, 0)]
    if not newer:
        raise Skip(f"no CUDA {major} toolkit here is newer than the driver's {major}.{minor}")
    box.variables["NVCC_SHIM_NVCC"] = str(newer[-1].nvcc)
    expect_alarm(box, ptx(box.machine.gpu), "the PTX is newer than the driver")


def test_a_hidden_gpu(box: Sandbox) -> None:
    box.count_smoke_builds()
    box.variables["CUDA_VISIBLE_DEVICES"] = ""
    expect_equal(box.run(f"nvcc-shim -c k.cu {machine_code(older_gpu(box))}"), "")
    expect_in(box.run("nvcc-shim --smoke", 77), "CUDA_VISIBLE_DEVICES")
    expect_in(box.run("NVCC_SHIM_SMOKE=require nvcc-shim -c k.cu", 1), "CUDA_VISIBLE_DEVICES")
    expect_in(box.run("NVCC_SHIM_ARCH=native nvcc-shim -c k.cu", 1), "native")
    expect_equal(box.smoke_builds(), 0)


def test_one_run_among_64_parallel_compiles(box: Sandbox) -> None:
    box.count_smoke_builds()
    compile_one = f"nvcc-shim -c k.cu -o {{}}.o {machine_code(older_gpu(box))}"
    printed = box.run(f"seq 64 | xargs -P 64 -I{{}} {compile_one}")
    expect_equal(len(list(box.folder.glob("*.o"))), 64)
    expect_equal(box.smoke_builds(), 1)
    expect_equal(printed.count("will not run"), 1)


def test_a_second_run_after_the_targets_change(box: Sandbox) -> None:
    box.count_smoke_builds()
    flags = machine_code(box.machine.gpu)
    box.run(f"nvcc-shim -c k.cu {flags} && mkdir new && cd new && nvcc-shim -c ../k.cu {flags}")
    expect_equal(box.smoke_builds(), 1)
    expect_in(box.run(f"nvcc-shim -c k.cu {machine_code(older_gpu(box))}"), "will not run")
    expect_equal(box.smoke_builds(), 2)


def test_no_alarm_for_a_project_with_files_for_several_gpus(box: Sandbox) -> None:
    box.need("cmake", "cmake-4.4")
    box.need("ninja", "ninja")
    own = "90a" if box.machine.gpu == 90 else box.machine.gpu
    box.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.18)\n"
        "project(several CUDA)\n"
        "add_library(other OBJECT k.cu)\n"
        "add_library(own OBJECT k.cu)\n"
        f"set_property(TARGET other PROPERTY CUDA_ARCHITECTURES {older_gpu(box)}-real)\n"
        f"set_property(TARGET own PROPERTY CUDA_ARCHITECTURES {own}-real)\n",
    )
    box.variables["CUDACXX"] = "nvcc-shim"
    for folder, generator, mode in ("a", "Ninja", "warn"), ("b", "'Unix Makefiles'", "require"):
        box.variables["NVCC_SHIM_SMOKE"] = mode
        box.run(f"cmake -B {folder} -G {generator}")
        # The file for the other GPU comes first, when no compile has yet shown the rest.
        printed = box.run(f"cmake --build {folder} -t other && cmake --build {folder}")
        assert "nvcc-shim:" not in printed, printed
    expect_equal(len(list(box.folder.glob("state/*/smoke-result-*"))), 2)


def test_arch_native_replaces_the_builds_targets(box: Sandbox) -> None:
    box.variables["NVCC_SHIM_ARCH"] = "native"
    box.copy("examples/cuda-home")
    arguments = f"sum.cu -o sum {machine_code(older_gpu(box))}"
    command = " ".join(json.loads(box.run(f"nvcc-shim --explain=json {arguments}"))["argv"])
    expect_in(command, f"sm_{box.machine.gpu}")
    assert f"sm_{older_gpu(box)}" not in command, command
    expect_equal(box.run(f"nvcc-shim {arguments} && ./sum"), "the results are right\n")


def test_doctor(box: Sandbox) -> None:
    machine = box.machine
    expect_in(box.run("nvcc-shim --doctor"), machine.gpu_name, machine.driver, "no faults")
    report = json.loads(box.run(f"nvcc-shim --doctor=json {machine_code(older_gpu(box))}", 1))
    faults = [finding for finding in report["findings"] if finding["level"] == "fault"]
    expect_equal([fault["topic"] for fault in faults], ["gpu"])
    expect_in(faults[0]["remedy"], machine_code(machine.gpu))
