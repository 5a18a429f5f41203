"""Sources and probes beside a boundary, accumulating fields in a sponge layer, and the finish_step hook."""

import numpy as np
import pytest
from physics import largest, run, write_config
from results import assert_same_run

ROD = {"plugin": "heat", "grid.cells": 20, "grid.size": 1, "time.end": 3, "parameters.alpha": 1}
ROD |= {"boundary.all": "dirichlet(0)"}


@pytest.mark.parametrize("position", [0, 0.005, 0.0125, 0.025, 0.995, 1])
def test_a_source_beside_a_dirichlet_side_has_its_greens_function(solver, position):
    result = run(solver, ROD | {"source.s.at": position, "source.s.value": 1, "probe.p.at": 0.5})
    assert result.probes["p.u"][-1] == pytest.approx(min(position, 1 - position) / 2, abs=1e-9)


@pytest.mark.parametrize(("condition", "resistance"), [("robin(40, 0)", 1 / 40), ("ghost(0)", 0.025)])
def test_a_source_beside_another_lossy_side_has_its_greens_function(solver, condition, resistance):
    problem = ROD | {"boundary.xmin": condition, "source.s.at": 0.005, "source.s.value": 1, "probe.p.at": 0.5}
    assert run(solver, problem).probes["p.u"][-1] == pytest.approx((resistance + 0.005) * 0.5 / (1 + resistance))


def test_a_wave_source_under_a_free_surface_weakens_with_its_depth(solver):
    problem = {"plugin": "wave", "grid.cells": 60, "parameters.c": 1, "boundary.all": "dirichlet(0)", "time.end": 50}
    problem |= {"source.s.field": "v", "source.s.value": "ricker(t - 25, 0.05)"}
    shallow, centred = (run(solver, problem | {"source.s.at": depth})["u"] for depth in (0.1, 0.5))
    assert largest(centred) > 0.1
    assert shallow == pytest.approx(centred / 5, abs=1e-12)


def test_a_probe_on_a_side_reports_what_the_condition_implies(solver):
    problem = ROD | {"grid.cells": "8 6", "time.end": 0.01, "initial.u": "x^2 + y", "boundary.all": "wall"}
    problem |= {"boundary.xmin": "dirichlet(y + sin(t))", "boundary.xmax": "neumann(2)", "probe.wall.at": "0.4375 1"}
    result = run(solver, problem | {"probe.given.at": "0 0.3", "probe.gradient.at": "1 0.25"})
    probes = result.probes
    assert probes["given.u"] == pytest.approx(0.3 + np.sin(probes["time"]), abs=1e-14)
    assert probes["gradient.u"][-1] == pytest.approx(result["u"][1, -1] + 2 / 16)
    assert probes["wall.u"][-1] == result["u"][-1, 3]


def test_a_probe_on_dry_land_reports_no_depth(solver):
    problem = {"plugin": "shallow_water", "grid.cells": 20, "time.end": 1, "parameters.bed": "x"}
    problem |= {"initial.h": "max(0, 19.3 - x)", "boundary.all": "wall", "probe.land.at": 20, "probe.near.at": 19.8}
    probes = run(solver, problem).probes
    assert largest(np.r_[probes["land.h"], probes["near.h"]]) < 1e-12


def test_a_probe_of_a_field_without_a_condition_keeps_its_sign(solver):
    problem = {"plugin": "vector_add", "grid.cells": 20, "time.steps": 1, "initial.a": "max(0, 19.3 - x)"}
    assert run(solver, problem | {"probe.p.at": 20}).probes["p.sum"][-1] == 0


@pytest.mark.parametrize("point", [{"probe.p.at": 0.19}, {"source.s.at": 0.9, "source.s.value": 1}])
def test_a_point_inside_an_absorbing_layer_is_rejected(solver, point):
    result = solver("run", write_config(solver, ROD | {"boundary.all": "absorbing(4)"} | point))
    assert result.status == 2
    assert "lies inside the absorbing layer" in result.stderr
    assert "choose a value from 0.2 to 0.8" in result.stderr


def test_a_sponge_does_not_damp_a_field_that_only_accumulates(solver):
    plugin = """
    //@ field u
    //@ field dose
    void update(CELL) {
      next(u) = u + dt * laplacian(u);
      next(dose) = dose + dt * u;
    }
    """
    problem = {"plugin": plugin, "grid.cells": 30, "initial.u": 2, "time.dt": 0.25, "time.end": 50}
    assert set(run(solver, problem | {"boundary.all": "absorbing(8)"})["dose"]) == {100}


ARRIVAL = """
//@ field u
//@ field arrival
//@ field count
void rate(CELL) { ddt(u) = 1 / x + 0 * laplacian(u); }
void finish_step(CELL) {
  if (arrival == 0 && u > 1.001) next(arrival) = t;
  next(count) = count + 1;
}
"""


@pytest.mark.parametrize("method", ["forward_euler", "ssprk3", "rk4"])
def test_finish_step_runs_once_on_the_new_values_at_the_end_of_each_step(solver, method):
    problem = {"plugin": ARRIVAL, "grid.cells": "40 9", "boundary.all": "wall", "time.dt": 0.25, "time.end": 41}
    problem |= {"time.method": method, "output.diagnostics_steps": 41}
    plain = run(solver, problem | {"engine.sweep": "plain"})
    assert (plain["arrival"] == plain["x"] + 0.25).all()
    assert (plain["count"] == 164).all()
    for sweep in ("cpu", "gpu") if method == "ssprk3" else ():
        assert_same_run(run(solver, problem | {"engine.sweep": sweep, "devices.use": "0,0"}).directory, plain.directory)


def test_a_field_without_a_rate_is_not_blended_by_the_integrator(solver):
    plugin = """
    //@ field u
    //@ field arrival
    //@ radius 0
    void rate(CELL) { ddt(u) = 1 / x; }
    void to_conserved(CELL) { next(u) = u; }
    void from_conserved(CELL) { if (arrival == 0 && u > 1) next(arrival) = t; }
    """
    result = run(solver, {"plugin": plugin, "grid.cells": 8, "time.dt": 0.01, "time.end": 9})
    assert result["arrival"] == pytest.approx(result["x"], abs=0.0101)
