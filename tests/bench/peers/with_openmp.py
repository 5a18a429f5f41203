"""Compiles openmp.cpp for this machine, and tries several block sizes."""

import ctypes
import os
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from harness import COMPILER_FLAGS, Peer, Problem, serve
from padded import padded_arrays

WHOLE = 2**40
BLOCKS = {
    1: [(2**16, 1, 1)],
    2: [(WHOLE, 1, 1), (2048, 256, 1)],
    3: [(WHOLE, rows, WHOLE) for rows in (4, 8, 16, 32)] + [(WHOLE, WHOLE, 1)],
}


def compile_library(problem: Problem) -> ctypes.CDLL:
    compiler = shutil.which(os.environ.get("CXX", "c++"))
    if compiler is None:
        raise ModuleNotFoundError("no C++ compiler")
    flags = ["-std=c++23", "-O3", "-march=native", "-ffp-contract=fast", "-shared", "-fPIC", *COMPILER_FLAGS]
    flags += [f"-DREAL={problem.real}", f"-DDIMS={len(problem.shape)}"]
    with tempfile.TemporaryDirectory() as directory:
        library = f"{directory}/openmp.so"
        subprocess.run([compiler, *flags, Path(__file__).with_name("openmp.cpp"), "-o", library], check=True)
        return ctypes.CDLL(library)


def prepare(problem: Problem) -> Peer:
    function = getattr(compile_library(problem), problem.case)
    arrays = padded_arrays(problem)
    pointers = (ctypes.c_void_p * len(arrays))(*(array.ctypes.data for array in arrays))
    unused = [1] * (3 - len(problem.shape))
    cells = [*reversed(problem.shape), *unused]
    pitch = [*(stride // arrays[0].itemsize for stride in reversed(arrays[0].strides)), *unused]
    grids = [(ctypes.c_int64 * 9)(*cells, *pitch, *block) for block in BLOCKS[len(problem.shape)]]
    return Peer(
        [partial(function, grid, pointers) for grid in grids],
        lambda window: [array[window] for array in arrays[: len(problem.arrays)]],
    )


if __name__ == "__main__":
    serve(prepare)
