"""pystencils with OpenMP and fixed sizes, vectorised by the compiler or by itself."""

import os
from functools import partial
from typing import Any

import numpy as np
import pystencils
from harness import Peer, Problem, serve
from padded import padded_arrays


def prepare(problem: Problem) -> Peer:
    equation, dims, count = problem.equation, len(problem.shape), len(problem.arrays)
    arrays = padded_arrays(problem)
    names = [f"array{n}" for n in range(len(arrays))]
    fields = [pystencils.Field.create_from_numpy_array(*pair) for pair in zip(names, arrays, strict=True)]
    targets = [1] if equation.has_history else list(range(count, len(arrays)))

    def read(array: int, axis: int, distance: int) -> Any:
        return fields[array][tuple(distance * (each == axis) for each in range(dims))]

    new = equation.step(read, dims)
    updates = [pystencils.Assignment(fields[n].center, value) for n, value in zip(targets, new, strict=True)]

    def compiled(vectorise: bool, stream: bool) -> Any:
        config = pystencils.CreateKernelConfig(
            target=pystencils.Target.CurrentCPU,
            default_dtype=np.dtype(arrays[0].dtype).name,
            ghost_layers=0,  # the arrays have their own ghost cells
            allow_double_writes=True,
            skip_independence_check=True,
        )
        config.cpu.openmp.enable = True
        config.cpu.openmp.num_threads = os.cpu_count()
        config.cpu.vectorize.enable = vectorise
        config.cpu.vectorize.assume_inner_stride_one = True
        config.cpu.vectorize.assume_aligned = stream
        config.cpu.vectorize.use_nontemporal_stores = stream
        return pystencils.create_kernel(updates, config).compile()

    def advance(kernel: Any, steps: int) -> None:
        for _ in range(steps):
            kernel(**dict(zip(names, arrays, strict=True)))
            for source, target in enumerate(targets):
                arrays[source], arrays[target] = arrays[target], arrays[source]

    return Peer(
        [partial(advance, compiled(*settings)) for settings in [(False, False), (True, False), (True, True)]],
        lambda window: [array[window] for array in arrays[:count]],
    )


if __name__ == "__main__":
    serve(prepare)
