"""A run is steady only when little change remains, and no input changes later."""

import numpy as np
import pytest
from physics import run

ROD = {"plugin": "heat", "grid.cells": 50, "grid.size": 1, "time.end": 5, "time.steady_tolerance": 1e-6}
ROD |= {"parameters.alpha": 1, "boundary.all": "wall"}


def test_a_heat_sink_is_not_steady_while_its_copper_still_warms(solver):
    copper = "abs(x - 0.03) < 0.018 && y > 0.005 && (y < 0.01 || y < 0.03 && mod(x - 0.012, 0.008) < 0.004)"
    problem = {"plugin": "heat", "grid.cells": "60 40", "grid.size": "0.06 0.04", "time.steady_tolerance": 1e-3}
    problem |= {"parameters.alpha": f"{copper} ? 400 : 0.026", "parameters.capacity": f"{copper} ? 3.45e6 : 1200"}
    problem |= {"parameters.heating": "abs(x - 0.03) < 0.005 && y > 0.005 && y < 0.007 ? 2 / (0.01 * 0.002) : 0"}
    problem |= {"initial.u": 20, "boundary.all": "dirichlet(20)", "time.end": 100}
    summary = run(solver, problem).summary
    assert (summary["steady"], summary["time"]) == (False, 100)


def test_a_slow_mode_under_a_fast_transient_is_waited_for(solver):
    # A block with a high conductivity cools through a weak contact: the uniform mode decays 10,000 times slower.
    problem = ROD | {"grid.cells": 10, "time.end": 1e5, "time.steady_tolerance": 0.1, "initial.u": "50 * cos(pi * x)"}
    problem |= {"boundary.xmax": "robin(1e-3, 1e-3 * 4)"}
    result = run(solver, problem)
    assert result.summary["steady"]
    assert result["u"] == pytest.approx(4, rel=0.005)


@pytest.mark.parametrize(
    ("forcing", "expected"),
    [
        ({"boundary.xmin": "dirichlet(t > 0.1 ? 100 : 0)", "time.end": 50}, 100),
        ({"boundary.xmin": "dirichlet(100 * (1 - exp(-t)))", "time.end": 50}, 100),
        ({"parameters.heating": "abs(t - 2) < 1e-6 && x < 0.5 ? 1e6 : 0"}, 1),
        ({"source.s.at": 0.3, "source.s.value": "file(late.csv)"}, 0.5),
    ],
)
def test_a_forcing_that_starts_later_is_waited_for(solver, forcing, expected):
    (solver.directory / "late.csv").write_text("t,value\n1,0\n1.5,1\n2,0\n")
    result = run(solver, ROD | forcing)
    assert result.summary["steady"]
    assert result["u"] == pytest.approx(expected, rel=0.005)


def test_a_plugin_that_reads_t_is_never_taken_as_steady(solver):
    plugin = "//@ field u\n//@ radius 0\nvoid rate(CELL) { ddt(u) = (t > 3 ? 1 : 0) - u; }"
    problem = {"plugin": plugin, "grid.cells": 2, "time.end": 20, "time.dt": 0.01, "time.steady_tolerance": 1e-3}
    assert run(solver, problem)["u"] == pytest.approx(1 - np.exp(-17), rel=1e-7)


def test_a_lake_at_rest_is_steady_at_the_first_test(solver):
    problem = {"plugin": "shallow_water", "grid.cells": 40, "parameters.bed": "sin(x / 3) / 3", "boundary.all": "wall"}
    problem |= {"initial.h": "1.1 - sin(x / 3) / 3", "time.end": 1e4, "time.steady_tolerance": 1e-6}
    summary = run(solver, problem).summary
    assert (summary["steady"], summary["steps"]) == (True, 100)
