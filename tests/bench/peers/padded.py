"""Arrays laid out for vector loops on a CPU."""

import math
from typing import Any

import numpy as np
from harness import Problem

LINE = 64  # bytes
PAGE = 4096


def padded_arrays(problem: Problem) -> list[Any]:
    """Views of the problem's arrays within a zero ghost region, then a spare one for each that is not updated in place.

    Each row starts on a cache line, and each array at another place in a page, so that they share few cache sets.
    """
    equation, dtype = problem.equation, problem.arrays[0].dtype
    line = LINE // dtype.itemsize
    ghost_widths = [*[equation.radius] * (len(problem.shape) - 1), line]
    shape = [count + 2 * ghost_width for count, ghost_width in zip(problem.shape, ghost_widths, strict=True)]
    shape[-1] += -shape[-1] % line
    interior = tuple(
        slice(ghost_width, ghost_width + count) for count, ghost_width in zip(problem.shape, ghost_widths, strict=True)
    )
    views = []
    for number, values in enumerate(
        [*problem.arrays, *[0] * (0 if equation.has_history else equation.prognostic_count)]
    ):
        memory = np.zeros(math.prod(shape) + PAGE, dtype)
        start = (number * 17 * LINE - memory.ctypes.data) % PAGE // dtype.itemsize
        views.append(memory[start : start + math.prod(shape)].reshape(shape)[interior])
        views[-1][...] = values
    return views
