"""One step of each headline case, for any values that have arithmetic: arrays, tensors or symbols."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

# read(array, axis, distance) gives an array's value that far along an axis.
Read = Callable[[int, int, int], Any]


def laplacian(read: Read, dims: int, array: int, weights: tuple[float, ...] = (-2, 1)) -> Any:
    total = dims * weights[0] * read(array, 0, 0)
    for distance, weight in enumerate(weights[1:], 1):
        first, *rest = (read(array, axis, side) for axis in range(dims) for side in (-distance, distance))
        total = total + weight * sum(rest, first)
    return total


def heat(read: Read, dims: int) -> list[Any]:
    return [read(0, 0, 0) + 0.1 * laplacian(read, dims, 0)]


def wave(read: Read, dims: int) -> list[Any]:
    u, previous, courant_squared = (read(array, 0, 0) for array in range(3))
    curvature = laplacian(read, dims, 0, (-205 / 72, 8 / 5, -1 / 5, 8 / 315, -1 / 560))
    return [2 * u - previous + courant_squared * curvature]


def gray_scott(read: Read, dims: int) -> list[Any]:
    u, v = read(0, 0, 0), read(1, 0, 0)
    reaction = u * v * v
    return [
        u + 0.1 * laplacian(read, dims, 0) - reaction + 0.04 * (1 - u),
        v + 0.05 * laplacian(read, dims, 1) + reaction - 0.1 * v,
    ]


@dataclass(frozen=True)
class Equation:
    step: Callable[[Read, int], list[Any]]  # the new values of the first `prognostic_count` arrays
    radius: int
    prognostic_count: int
    ranges: tuple[tuple[float, float], ...]  # of each array's initial values
    has_history: bool = False  # whether array 1 is array 0 a step earlier


EQUATIONS = {
    "heat": Equation(heat, 1, 1, ((0, 1),)),
    "wave": Equation(wave, 4, 1, ((0, 1), (0, 1), (0.04, 0.16)), has_history=True),
    "gray_scott": Equation(gray_scott, 1, 2, ((0.5, 1), (0, 0.25))),
}


def step_interior(equation: Equation, arrays: list[Any]) -> list[Any]:
    """The new values of the cells that are at least a radius away from every side."""
    shape, radius = arrays[0].shape, equation.radius

    def read(array: int, axis: int, distance: int) -> Any:
        shifts = [distance * (each == axis) for each in range(len(shape))]
        return arrays[array][tuple(slice(radius + s, n - radius + s) for n, s in zip(shape, shifts, strict=True))]

    return equation.step(read, len(shape))


def following(equation: Equation, arrays: list[Any], new: list[Any]) -> list[Any]:
    """All arrays after a step that gave `new`."""
    return [new[0], arrays[0], *arrays[2:]] if equation.has_history else new
