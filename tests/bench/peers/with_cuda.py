"""Compiles one_step.cu through CuPy, and tries several block shapes and lengths of the march."""

import math
from functools import partial
from pathlib import Path
from typing import Any

import cupy
from harness import Peer, Problem, serve

BLOCKS = {1: [(128, 1), (256, 1)], 2: [(128, 1), (256, 1)], 3: [(32, 4), (32, 8), (16, 16)]}


def prepare(problem: Problem) -> Peer:
    equation, dims, dtype = problem.equation, len(problem.shape), problem.arrays[0].dtype
    nx, ny, nz = problem.shape[-1], problem.shape[1] if dims == 3 else 1, problem.shape[0] if dims > 1 else 1
    margin = equation.radius * nx * ny if dims > 1 else 64
    count = math.prod(problem.shape)
    spare = 0 if equation.has_history else equation.prognostic_count
    arrays = [cupy.zeros(count + 2 * margin, dtype)[margin:-margin] for _ in range(len(problem.arrays) + spare)]
    for array, values in zip(arrays, problem.arrays, strict=False):
        array.set(values.ravel())

    def compiled(run: int) -> Any:
        macros = {"real": problem.real, "DIMS": dims, "RADIUS": equation.radius, "RUN": run, "NX": nx, "NY": ny}
        source = "".join(f"#define {name} {value}\n" for name, value in macros.items())
        return cupy.RawKernel(source + Path(__file__).with_name("one_step.cu").read_text(), problem.case)

    def advance(kernel: Any, run: int, block: tuple[int, int], steps: int) -> None:
        grid = (math.ceil(nx * dtype.itemsize / 16 / block[0]), math.ceil(ny / block[1]), nz // run)
        n = equation.prognostic_count
        for _ in range(steps):
            kernel(grid, block, tuple(arrays))
            arrays[: 2 * n] = arrays[n : 2 * n] + arrays[:n]
        cupy.cuda.Device().synchronize()

    kernels = {run: compiled(run) for run in (1, 4, 16) if nz % run == 0}
    return Peer(
        [partial(advance, kernel, run, block) for run, kernel in kernels.items() for block in BLOCKS[dims]],
        lambda window: [array.reshape(problem.shape)[window].get() for array in arrays[: len(problem.arrays)]],
    )


if __name__ == "__main__":
    serve(prepare)
