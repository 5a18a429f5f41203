"""A plugin's pow and pown, which the engine supplies on PoCL, keep what OpenCL promises of them."""

import numpy as np
import pytest
from physics import from_array, run

EXPONENTS = [*range(-9, 10), 0.5, -2.5]
POWERS = """
//@ field u
//@ field general
//@ field whole
//@ field packed
//@ parameter exponent
void update(CELL) {
  next(general) = pow(u, exponent);
  next(whole) = pown(-u, (int)exponent);
  next(packed) = pow((float2)(u, 1), (float2)(exponent, 1)).x;
}
"""


def ulps(found, exact, real):
    return np.abs((found - exact) / np.spacing(exact.astype(real))).max()


@pytest.mark.parametrize(("precision", "real"), [("float", np.float32), ("double", np.float64)])
def test_a_power_is_within_16_ulp(solver, precision, real):
    bases, exponents = np.meshgrid(np.geomspace(1e-3, 1e3, 201).astype(real), np.array(EXPONENTS, real))
    problem = {"plugin": POWERS, "precision": precision, "grid.cells": "201 21", "time.steps": 1, "time.dt": 1}
    problem |= {"initial.u": from_array(solver, "u", bases), "parameters.exponent": from_array(solver, "y", exponents)}
    found = run(solver, problem)
    wide = bases.astype(np.longdouble)
    assert ulps(found["general"], wide**exponents, real) <= 16
    assert ulps(found["whole"], (-wide) ** np.trunc(exponents), real) <= 16
    assert ulps(found["packed"], bases.astype(np.float32).astype(np.longdouble) ** exponents, np.float32) <= 16


@pytest.mark.parametrize("sweep", ["plain", "cpu", "gpu"])
def test_a_square_is_the_product_in_every_sweep(solver, sweep):
    start = np.random.default_rng(1).uniform(-1, 1, 5000)
    plugin = "//@ field u\nvoid update(CELL) { next(u) = 1 - 2 * pow(u, 2); }\n"
    problem = {"plugin": plugin, "grid.cells": 5000, "time.steps": 50, "time.dt": 1, "engine.sweep": sweep}
    found = run(solver, problem | {"initial.u": from_array(solver, "u", start)})
    expected = start
    for _ in range(50):
        expected = 1 - 2 * (expected * expected)
    assert np.array_equal(found["u"], expected)
