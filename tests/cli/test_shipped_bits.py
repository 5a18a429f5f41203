"""Every shipped plugin gives the same bits with each sweep, and when split."""

from pathlib import Path

import pytest
from physics import run
from results import assert_same_run

NOISE = "1 + random(1)"
STARTS = {
    "accumulate": {"initial.signal": NOISE, "boundary.all": "periodic"},
    "vector_add": {"initial.a": NOISE, "initial.b": "random(2)"},
    "heat": {"initial.u": NOISE, "parameters.alpha": "random(2)", "boundary.all": "robin(2, t)"},
    "wave": {"initial.u": NOISE, "parameters.c": "1 + random(2)", "parameters.order": 8, "boundary.all": "wall"},
    "gray_scott": {"initial.v": "random(1) / 2", "boundary.all": "periodic"},
    "cahn_hilliard": {"initial.c": "random(1)", "time.dt": 1e-4},
    "euler": {"initial.rho": NOISE, "initial.p": "0.01 + random(2)", "initial.v_x": NOISE, "boundary.all": "wall"},
    "shallow_water": {"initial.h": "max(0, random(1) - 0.3)", "parameters.bed": "random(2)", "boundary.all": "wall"},
    "dilate": {"initial.u": NOISE, "parameters.mask": "[1,0,1,0]"},
    "erode": {"initial.u": NOISE},
}
GRIDS = {1: "1201", 2: "131 45", 3: "37 14 26"}
# The plugins that run by default, by the number of dimensions. The other combinations are slow tests.
DEFAULT_PLUGINS = {1: {"wave", "euler"}, 2: set(STARTS), 3: {"heat", "dilate"}}
CASES = [
    pytest.param(plugin, cells, marks=() if plugin in DEFAULT_PLUGINS[dimensions] else pytest.mark.slow)
    for dimensions, cells in GRIDS.items()
    for plugin in STARTS
    if (plugin, dimensions) != ("shallow_water", 3)  # it has two dimensions at most
]


def test_no_plugin_is_left_out():
    assert {path.stem for path in Path(__file__).resolve().parents[2].glob("plugins/*.cl")} == set(STARTS)


@pytest.mark.parametrize(("plugin", "cells"), CASES)
def test_sweeps_and_splits_agree(solver, plugin, cells):
    problem = {"plugin": plugin, "grid.cells": cells, "time.steps": 9, "output.diagnostics_steps": 9} | STARTS[plugin]
    plain = run(solver, problem | {"engine.sweep": "plain"})
    for sweep, devices in ("cpu", "0,0,0"), ("gpu", "0,0"):
        other = run(solver, problem | {"engine.sweep": sweep, "devices.use": devices})
        assert other.summary["sweep"] == sweep
        assert_same_run(other.directory, plain.directory)
