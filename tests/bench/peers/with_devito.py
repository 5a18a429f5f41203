"""Devito with OpenMP, with and without its loop transformations, and with several block sizes."""

import os
from functools import partial
from typing import Any

import devito
from harness import COMPILER_FLAGS, Peer, Problem, serve


def prepare(problem: Problem) -> Peer:
    # Devito leaves these out for a GCC whose banner it does not know, and then runs scalar code on one thread.
    os.environ["CFLAGS"] = " ".join(COMPILER_FLAGS)
    devito.configuration["language"] = "openmp"
    devito.configuration["log-level"] = "ERROR"
    equation, dims = problem.equation, len(problem.shape)
    grid = devito.Grid(shape=problem.shape, dtype=problem.arrays[0].dtype.type)
    common = {"grid": grid, "space_order": 2 * equation.radius}
    fields = [
        devito.TimeFunction(name=f"u{n}", time_order=1 + equation.has_history, **common)
        for n in range(equation.prognostic_count)
    ]
    symbols, data = list(fields), [field.data[0] for field in fields]
    if equation.has_history:
        coefficient = devito.Function(name="c", **common)
        symbols += [fields[0].backward, coefficient]
        data += [fields[0].data[-1], coefficient.data]
    for target, values in zip(data, problem.arrays, strict=True):
        target[...] = values

    def read(array: int, axis: int, distance: int) -> Any:
        position = grid.dimensions[axis]
        return symbols[array].subs(position, position + distance * position.spacing)

    updates = [devito.Eq(field.forward, new) for field, new in zip(fields, equation.step(read, dims), strict=True)]

    def advance(operator: Any, blocks: dict[str, int], steps: int) -> None:
        operator.apply(time_m=0, time_M=steps - 1, **blocks)

    # Only without its transformations does Devito spread a 1D loop over threads.
    simple, tuned = (devito.Operator(updates, opt=(mode, {"openmp": True})) for mode in ("noop", "advanced"))
    block_names = [parameter.name for parameter in tuned.parameters if parameter.name.endswith("_blk0_size")]
    sizes = [(8, 8), (16, 16), (32, 32), (64, 8), (64, 16)] if block_names else [(0, 0)]
    return Peer(
        [partial(advance, simple, {})]
        + [partial(advance, tuned, dict(zip(block_names, size, strict=False))) for size in sizes],
        lambda window: [array[window] for array in data],
    )


if __name__ == "__main__":
    serve(prepare)
