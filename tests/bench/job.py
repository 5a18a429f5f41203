"""One problem to time."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from catalogue import CASES

PRECISIONS = ("float", "double")


@dataclass(frozen=True)
class Job:
    case: str
    cells: tuple[int, ...]  # x first
    precision: str = "float"
    options: tuple[str, ...] = ()  # overrides of the config, as KEY=VALUE
    ranks: int = 1

    def but(self, *options: str) -> "Job":
        return replace(self, options=self.options + options)

    def plain(self) -> "Job":
        return self.but("engine.sweep=plain")

    def shrunk(self) -> "Job":
        """A small grid, with the same cell counts modulo 64."""
        side = (8192, 256, 64)[self.dims - 1]
        return replace(self, cells=tuple(min(count, side + count % 64) for count in self.cells))

    def shortened(self) -> "Job":
        """Fewer slices. A GPU's kernels depend on their size, and on their count modulo 64."""
        *across, slices = self.cells
        return replace(self, cells=(*across, min(slices, (2**22, 256, 64)[self.dims - 1] + slices % 64)))

    @property
    def dims(self) -> int:
        return len(self.cells)

    @property
    def cell_count(self) -> int:
        return math.prod(self.cells)

    @property
    def value_bytes(self) -> int:
        return 4 if self.precision == "float" else 8

    @property
    def fuses(self) -> bool:
        adapts = CASES[self.case].adaptive and not any(option.startswith("time.dt=") for option in self.options)
        return not adapts and "engine.sweep=plain" not in self.options

    @property
    def label(self) -> list[str]:
        """The first cells of a row, under LABEL_COLUMNS."""
        return [f"{self.case} {self.dims}D", " x ".join(f"{count:,}" for count in self.cells), self.precision]

    def arguments(self, steps: int, device: int) -> list[str]:
        settings = {
            "grid.cells": " ".join(map(str, self.cells)),
            "precision": self.precision,
            "time.steps": str(steps),
            "output.fields": "none",
            "devices.use": str(device),
        } | dict(option.split("=", 1) for option in self.options)
        config = Path(__file__).parent / "cases" / f"{self.case}.ini"
        return [str(config), *(f"--{key}={value}" for key, value in settings.items())]


LABEL_COLUMNS = ["Case", "Cells", "Precision"]
