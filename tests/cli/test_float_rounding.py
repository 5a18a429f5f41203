"""A float run gives the right value, or stops with a message that names float rounding."""

import numpy as np
import pytest
from physics import drift, largest, run, write_config
from results import solve

BLOCK = {"plugin": "heat", "precision": "float", "grid.cells": 200, "grid.size": 0.1, "time.end": 60}
BLOCK |= {"parameters.alpha": 400, "parameters.capacity": 3.4e6, "initial.u": 300, "boundary.all": "wall"}
ROD = {"plugin": "heat", "precision": "float", "grid.size": 1, "time.end": 3, "parameters.alpha": 1}
ROD |= {"initial.u": 293, "boundary.all": "dirichlet(303)"}
LAYERS = {"precision": "float", "grid.cells": 20, "grid.size": 2e-8, "time.end": 1e5}
LAYERS |= {"parameters.alpha": "(x < 1e-8 ? 1 : 3) * 1e-20", "boundary.xmin": "dirichlet(1)"}
LAYERS |= {"boundary.xmax": "dirichlet(0)"}
UNDERFLOWING_MEAN = """
//@ field u
//@ parameter alpha
real flux(CELL, int side) {
  const real other = along(alpha, 0, side);
  return (alpha == other ? alpha : 2 * alpha * other / (alpha + other)) * (along(u, 0, side) - u);
}
void update(CELL) { next(u) = u + dt / (dx * dx) * (flux(HERE, -1) + flux(HERE, 1)); }
real max_dt(CELL) { return dx * dx / 1.2e-19; }
"""
DECAY = "//@ field u\n//@ parameter k\n//@ parameter rest\n//@ radius 0\nvoid rate(CELL) { ddt(u) = k * (rest - u); }"
COOLING = {"plugin": DECAY, "precision": "float", "grid.cells": 40, "time.dt": 0.1, "time.steps": 30_000}
COOLING |= {"parameters.rest": 293.1}

FAILURES = {
    "lost increments": BLOCK | {"parameters.heating": 5e4},
    "biased increments": BLOCK | {"parameters.heating": 2.6e5},
    "lost increments in part of the grid": BLOCK | {"parameters.heating": "x < 0.01 ? 5e4 : 0"},
    "a lost point source": BLOCK | {"source.s.at": 0.05025, "source.s.value": 5e-6},
    "a false steady state": ROD | {"grid.cells": 400, "time.steady_tolerance": 1e-4},
    "a stall": ROD | {"grid.cells": 400},
    "a stall in an integrator": COOLING | {"initial.u": 303, "parameters.k": 1e-5},
    "underflow in a plugin": LAYERS | {"plugin": UNDERFLOWING_MEAN},
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_run_that_rounding_spoils_is_stopped(solver, name):
    result = solver("run", write_config(solver, FAILURES[name]))
    assert result.status == 3
    assert "float rounding" in result.stderr
    assert "field 'u'" in result.stderr


def test_the_estimate_can_be_switched_off(solver):
    assert set(run(solver, FAILURES["lost increments"] | {"time.rounding_tolerance": "none"})["u"]) == {300}


def test_a_plugin_that_compiles_only_in_float_is_reported_as_unchecked(solver):
    plugin = "//@ field u\nvoid update(CELL) { next(u) = as_float(as_int(u) + 1); }"
    problem = {"plugin": plugin, "precision": "float", "grid.cells": 8, "time.dt": 1, "time.steps": 100, "initial.u": 1}
    result = solver("run", write_config(solver, problem))
    assert result.status == 0
    assert "float rounding is not checked" in result.stdout


def test_an_input_below_the_range_of_a_float_is_rejected(solver):
    result = solver("run", write_config(solver, BLOCK | {"parameters.heating": "(1 + x) * 1e-40"}))
    assert result.status == 2
    assert "'heating' is at most 1.1e-40, which float rounding turns into 0" in result.stderr


def test_a_run_that_has_converged_is_not_stopped_however_long_it_goes_on(solver):
    config = write_config(solver, ROD | {"grid.cells": 20})
    solve(solver, config, "out", "--time.end=100")
    solve(solver, config, "out", "--time.end=1000", "--resume")
    assert np.loadtxt(solver.directory / "out/final.csv", delimiter=",", skiprows=1)[:, 1] == pytest.approx(
        303, abs=0.01
    )
    steady = run(solver, ROD | {"grid.cells": 20, "time.end": 1e4, "time.steady_tolerance": 1e-4})
    assert steady.summary["steady"]


def test_a_run_that_starts_at_an_equilibrium_is_not_stopped(solver):
    assert run(solver, COOLING | {"initial.u": 293.1, "parameters.k": 1})["u"] == pytest.approx(293.1)
    problem = ROD | {"grid.cells": 300, "initial.u": "293 + 10 * x", "boundary.xmin": "dirichlet(293)"}
    result = run(solver, problem)
    assert result["u"] == pytest.approx(293 + 10 * result["x"], abs=1e-3)


def test_heat_crosses_an_interface_between_tiny_conductivities(solver):
    result = run(solver, LAYERS | {"plugin": "heat"})
    assert result["u"] == pytest.approx(np.interp(result["x"], [0, 1e-8, 2e-8], [1, 0.25, 0]), abs=1e-4)


@pytest.mark.parametrize("gamma", ["5/3", 1.4])
def test_the_energy_of_a_gas_does_not_drift(solver, gamma):
    problem = {"plugin": "euler", "precision": "float", "grid.cells": 96, "grid.size": 1, "time.steps": 200_000}
    problem |= {"time.dt": 0.002, "parameters.gamma": gamma, "initial.rho": "1.5 + 0.5 * sin(2 * pi * x)"}
    result = run(solver, problem | {"initial.v_x": 0.5, "initial.p": 2.5, "boundary.all": "periodic"})
    # Unbiased rounding walks about 6e-8 * sqrt(3 * 200,000 / 96) = 5e-6.
    assert drift(result.diagnostics["energy"]) < 2e-5
    assert largest(result["p"] - 2.5) < 1e-3
