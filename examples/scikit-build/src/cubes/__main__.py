import ctypes
import sys
from pathlib import Path

kernels = ctypes.CDLL(str(Path(__file__).with_name("libkernels.so")))

if kernels.count_gpus() == 0:
    print("no GPU to run on")
    sys.exit(77)

right = kernels.sum_of_cubes(100) == 5050**2
print("the results are right" if right else "the results are WRONG")
sys.exit(0 if right else 1)
