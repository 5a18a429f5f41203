"""torch.compile on an NVIDIA GPU, with one call per step."""

import os
from typing import Any

import torch
from equations import following, step_interior
from harness import Peer, Problem, serve


def prepare(problem: Problem) -> Peer:
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"  # one kernel does not repay starting a pool
    equation = problem.equation
    state = [torch.from_numpy(array).cuda() for array in problem.arrays]

    def step(arrays: list[Any]) -> list[Any]:
        ghost_width = (equation.radius,) * (2 * arrays[0].ndim)
        return [torch.nn.functional.pad(array, ghost_width) for array in step_interior(equation, arrays)]

    compiled = torch.compile(step, dynamic=False)

    def advance(steps: int) -> None:
        for _ in range(steps):
            state[:] = following(equation, state, compiled(state))
        torch.cuda.synchronize()

    return Peer([advance], lambda window: [array[window].cpu().numpy() for array in state])


if __name__ == "__main__":
    serve(prepare)
