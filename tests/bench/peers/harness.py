"""What the stencil peers share: the data, a check against NumPy, and the timing.

A peer is run as `with_NAME.py CASE PRECISION SECONDS NX [NY [NZ]]`. It compiles, checks itself and prints `ready`. For
each line of its standard input, it times its fastest settings and prints the cell updates per second.
"""

import math
import platform
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from equations import EQUATIONS, Equation, following, step_interior

ROUND = 6  # steps, after which two or three rotating buffers are back in place
COMPILER_FLAGS = ["-fopenmp", *["-mprefer-vector-width=512"] * (platform.machine() == "x86_64")]
Window = tuple[slice, ...]


@dataclass
class Problem:
    case: str
    equation: Equation
    arrays: list[Any]  # shaped (z, y, x)
    shape: tuple[int, ...]
    real: str  # float or double


@dataclass
class Peer:
    # One function per choice of settings. Each advances the same state by a number of steps, and waits for the result.
    choices: Sequence[Callable[[int], object]]
    read: Callable[[Window], list[Any]]  # that part of each array


def check(problem: Problem, peer: Peer, advance: Callable[[int], object]) -> None:
    """Looks at the middle of the grid, which a round does not connect with the sides."""
    extent = ROUND * problem.equation.radius
    window = tuple(slice(n // 2 - extent - 4, n // 2 + extent + 4) for n in problem.shape)
    expected = [np.array(array, np.float64) for array in peer.read(window)]
    for _ in range(ROUND):
        new = [np.pad(array, problem.equation.radius) for array in step_interior(problem.equation, expected)]
        expected = following(problem.equation, expected, new)
    advance(ROUND)
    middle = (slice(extent, -extent),) * len(window)
    for expected_array, found in zip(expected, peer.read(window), strict=True):
        np.testing.assert_allclose(np.asarray(found)[middle], expected_array[middle], rtol=1e-5, atol=1e-5)


def seconds_for(advance: Callable[[int], object], steps: int) -> float:
    start = time.perf_counter()
    advance(steps)
    return time.perf_counter() - start


def serve(prepare: Callable[[Problem], Peer]) -> None:
    case, real, seconds, *cells = sys.argv[1:]
    shape = tuple(int(count) for count in reversed(cells))
    random = np.random.default_rng(1)
    dtype: Any = np.float32 if real == "float" else np.float64
    arrays = [random.random(shape, dtype) for _ in EQUATIONS[case].ranges]
    for array, (low, high) in zip(arrays, EQUATIONS[case].ranges, strict=True):
        array *= high - low
        array += low
    problem = Problem(case, EQUATIONS[case], arrays, shape, real)
    peer = prepare(problem)
    for advance in peer.choices:
        check(problem, peer, advance)
    print("ready", flush=True)

    trials = [math.inf] * len(peer.choices)
    for _ in sys.stdin:
        if len(trials) > 1 or trials == [math.inf]:
            trials = [min(t, seconds_for(advance, ROUND)) for t, advance in zip(trials, peer.choices, strict=True)]
        steps = ROUND * max(1, round(float(seconds) / min(trials)))
        print(math.prod(shape) * steps / seconds_for(peer.choices[trials.index(min(trials))], steps), flush=True)
