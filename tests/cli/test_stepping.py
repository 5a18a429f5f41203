"""What the engine adds to any plugin: integrators, dt, sources, probes, layers, steady states and diagnostics."""

import numpy as np
import pytest
from physics import from_array, largest, orders, run, run_config, write_config
from results import assert_same_run
from scipy.integrate import solve_ivp

REACTION = """
//@ field u
//@ parameter k
void rate(CELL) { ddt(u) = laplacian(u) - k * u * u + t * x; }
"""


@pytest.mark.parametrize(("method", "order"), [("forward_euler", 1), ("ssprk2", 2), ("ssprk3", 3), ("rk4", 4)])
def test_an_integrator_has_its_order_with_everything_at_each_stages_own_time(solver, method, order):
    problem = {"plugin": REACTION, "grid.cells": 6, "time.end": 1, "time.method": method, "initial.u": 1}
    problem |= {"parameters.k": "1 + sin(3 * t)", "source.tap.at": 2.75, "source.tap.value": "cos(4 * t)"}
    problem |= {"boundary.xmin": "dirichlet(cos(5 * t))", "boundary.xmax": "neumann(x * t^2)"}

    def rate(t, u):
        padded = np.r_[2 * np.cos(5 * t) - u[0], u, u[-1] + 6 * t**2]
        source = np.cos(4 * t) * np.array([0, 0, 0.75, 0.25, 0, 0])
        return np.diff(padded, 2) - (1 + np.sin(3 * t)) * u**2 + t * (np.arange(6) + 0.5) + source

    exact = solve_ivp(rate, (0, 1), np.ones(6), "DOP853", rtol=1e-13, atol=1e-13).y[:, -1]
    errors = [largest(run(solver, problem | {"time.dt": 1 / steps})["u"] - exact) for steps in (100, 200, 400)]
    assert orders(errors) == pytest.approx(order, abs=0.08)


# The stability limit is 0.005.
ROD = {"plugin": "heat", "grid.cells": 10, "grid.size": 1, "parameters.alpha": 1, "initial.u": "x"}
ROD |= {"boundary.all": "dirichlet(0)"}


@pytest.mark.parametrize(
    ("settings", "steps", "times"),
    [
        ({"time.end": 0.1}, 40, []),
        ({"time.end": 0.1, "time.cfl": 0.9}, 23, []),
        ({"time.end": 0}, 0, []),
        ({"time.end": 0.07, "time.dt": 0.001}, 70, []),
        ({"time.end": 0.1, "time.dt": 0.005}, 20, []),
        ({"time.end": 0.1, "time.dt": 0.003}, 34, []),
        ({"time.end": 0.033, "output.every": 0.011}, 15, [0, 0.011, 0.022, 0.033]),
        ({"time.end": 0.03, "time.dt": 0.002, "output.every": 0.01}, 15, [0, 0.01, 0.02, 0.03]),
        ({"time.end": 0.04, "time.dt": 0.004, "output.every": 0.011}, 10, [0, 0.012, 0.024, 0.032]),
        ({"time.end": 0.01, "output.every": 1}, 4, [0]),
    ],
)
def test_equal_steps_land_on_the_end_and_snapshots_on_the_nearest_step(solver, settings, steps, times):
    r = run(solver, ROD | settings)
    assert (r.summary["steps"], r.summary["time"], r["time"]) == (steps, settings["time.end"], settings["time.end"])
    assert r.summary["dt"] * steps == pytest.approx(settings["time.end"], rel=1e-14)
    assert [snapshot["time"] for snapshot in r.snapshots] == pytest.approx(times, rel=1e-14)
    assert list(r.diagnostics["step"][[0, -1]]) == [0, steps]


def test_a_shortened_dt_is_announced_and_one_above_the_limit_rejected(solver):
    config = write_config(solver, ROD | {"time.end": 0.1})
    assert "so it is shortened" in solver("run", config, "--time.dt=0.003").stdout
    assert "so it is shortened" not in solver("run", config, "--time.dt=0.1/30").stdout
    result = solver("run", config, "--time.dt=0.0051")
    assert result.status == 2
    assert "above the stability limit of 0.005" in result.stderr


# u = 1 / (1 - t), and its limit is 1 / (50 u).
GROWTH = {"grid.cells": 300, "initial.u": "x < 299 ? 0.1 : 1", "time.end": 0.9, "output.diagnostics_steps": 1}
GROWTH["plugin"] = """
//@ field u
//@ radius 0
//@ max peak
void rate(CELL) { ddt(u) = u * u; }
real max_dt(CELL) { return 1 / (50 * u); }
real peak(CELL) { return u; }
"""


def test_an_adaptive_dt_follows_the_limit_and_lands_on_output_times(solver):
    r = run(solver, GROWTH | {"output.every": 0.2, "devices.use": "0,0"})
    assert [snapshot["time"] for snapshot in r.snapshots] == [n * 0.2 for n in range(5)]
    assert r["time"] == 0.9
    assert r["u"][-1] == pytest.approx(10, rel=1e-4)
    share = np.diff(r.diagnostics["time"]) * 50 * r.diagnostics["peak"][:-1]
    assert share.max() <= 0.9 * (1 + 1e-12)
    assert share.mean() > 0.8


def test_a_given_dt_stops_the_run_once_the_limit_falls_below_it(solver):
    result = solver("run", write_config(solver, GROWTH | {"time.dt": 0.01}))
    assert result.status == 3
    assert "at step 51 (t = 0.51), dt = 0.01 is above the stability limit" in result.stderr


# u = t, and for u near 0.5 the limit of one cell dips by `depth`, which nothing but max_dt reads.
DIP = {"grid.cells": "70 40", "boundary.all": "wall", "time.dt": 1 / 64, "time.steps": 96, "precision": "float"}
DIP |= {"output.diagnostics_steps": 24}
DIP["plugin"] = """
//@ field u
//@ parameter depth
void rate(CELL) { ddt(u) = 1 + laplacian(u); }
real max_dt(CELL) { return (1 - (fabs(along(u, 0, 1) - 0.5) < 0.001 ? depth : 0)) / 64; }
"""


@pytest.mark.parametrize(
    ("cells", "sweep"), [("70 40", "plain"), ("70 40", "cpu"), ("70 40", "gpu"), ("900", "cpu"), ("900", "gpu")]
)
def test_a_given_dt_is_compared_with_the_limit_at_every_step(solver, cells, sweep):
    problem = DIP | {"grid.cells": cells, "engine.sweep": sweep, "engine.fuse": 3, "devices.use": "0,0"}
    problem["time.method"] = "ssprk2"
    dip = "x == 33.5 && y < 1 ? {} : 0"
    r = run(solver, problem | {"parameters.depth": dip.format(5e-7)})
    assert (r.summary["fuse"] > 1) == (sweep != "plain")
    result = solver("run", write_config(solver, problem | {"parameters.depth": dip.format(1e-5)}))
    assert result.status == 3
    assert "between step 24 and step 48 (t = 0.75), dt = 0.015625 was above the stability limit" in result.stderr
    assert "The last good state, at step 24," in result.stderr


def test_the_limit_is_that_of_the_state_with_its_sources(solver):
    # The sink holds the cell at 0, and without it the limit would be 0 after a step.
    plugin = "//@ field u\nvoid update(CELL) { next(u) = u + dt; }\nreal max_dt(CELL) { return x < 1 ? 1 - u : 1; }"
    problem = {"plugin": plugin, "grid.cells": 50, "boundary.all": "wall", "time.dt": 1, "time.steps": 8}
    problem |= {"source.s.field": "u", "source.s.at": 0.5, "source.s.value": -1, "output.diagnostics_steps": 8}
    assert list(run(solver, problem)["u"][:2]) == [0, 8]


def test_adapted_steps_do_not_depend_on_split_or_fusion(solver):
    overrides = {"time.adapt_steps": 4, "time.cfl": 0.4, "output.diagnostics_steps": 12}
    sod = solver.root / "configs/sod.ini"
    alone = run_config(solver, sod, overrides | {"engine.fuse": 1})
    split = run_config(solver, sod, overrides | {"engine.fuse": 4, "devices.use": "0,0,0", "devices.shares": "5 1 3"})
    assert_same_run(split.directory, alone.directory)


def test_sources_and_probes_on_and_beside_seams_give_the_same_bits(solver):
    problem = {"plugin": "wave", "grid.cells": "40 96", "parameters.c": 1, "parameters.order": 4, "time.steps": 60}
    problem |= {"boundary.all": "periodic", "boundary.xmin": "absorbing(6)", "boundary.xmax": "dirichlet(0)"}
    for n, y in enumerate([48, 47.5, 49.2, 0, 95.9]):
        problem |= {
            f"source.s{n}.at": f"{max(6, 10 * n)} {y}",
            f"source.s{n}.field": "v",
            f"source.s{n}.value": f"cos({n} * t)",
        }
        problem |= {f"probe.p{n}.at": f"{max(6, 10 * n)} {y}"}
    problem |= {"probe.line.from": "20 0", "probe.line.to": "23 96", "probe.line.count": 97}
    alone = run(solver, problem | {"engine.sweep": "plain"})
    split = run(solver, problem | {"devices.use": "0,0", "devices.shares": "1 1", "engine.fuse": 4})
    assert [worker["cells"] for worker in split.summary["devices"]] == [40 * 48] * 2
    assert largest(alone.probes["p1.u"]) > 0.1
    assert_same_run(split.directory, alone.directory)


TANK = {"grid.cells": "8 5", "grid.size": "2 1", "time.end": 1, "time.dt": 0.125, "initial.u": "1 + 2 * x - 3 * y"}
TANK["plugin"] = """
//@ field u
//@ radius 0
//@ sum moment
//@ min lowest
//@ max highest
//@ output doubled
void rate(CELL) { ddt(u) = 0; }
void output(CELL) { next(doubled) = 2 * u; }
real energy(CELL) { return u; }
real moment(CELL) { return x * u; }
real lowest(CELL) { return u; }
real highest(CELL) { return u; }
"""


def test_a_line_of_probes_is_exact_for_a_plane_up_to_the_corners(solver):
    r = run(solver, TANK | {"probe.a.from": "0 1", "probe.a.to": "2 0", "probe.a.count": 7, "output.probe_steps": 2})
    probes = r.probes
    assert list(probes["step"]) == [0, 2, 4, 6, 8]
    for n, along in enumerate(np.linspace(0, 1, 7)):
        assert probes[f"a[{n}].u"] == pytest.approx(1 + 4 * along - 3 * (1 - along), abs=1e-14)
        assert probes[f"a[{n}].doubled"] == pytest.approx(2 * probes[f"a[{n}].u"])


def test_a_source_adds_its_amount_at_its_place_and_diagnostics_reduce_over_all_workers(solver):
    r = run(solver, TANK | {"source.tap.at": "0.7 0.43", "source.tap.value": "3 * t^2", "devices.use": "0,0"})
    history = r.diagnostics
    assert list(history)[2:] == ["energy", "moment", "lowest", "highest"]
    assert history["energy"] - 3 == pytest.approx(history["time"] ** 3, abs=1e-14)
    assert history["moment"][-1] - history["moment"][0] == pytest.approx(0.7, abs=1e-14)
    assert (history["lowest"][-1], history["highest"][-1]) == (r["u"].min(), r["u"].max())
    np.testing.assert_array_equal(r["doubled"], 2 * r["u"])


def test_a_source_keeps_the_waves_order_from_a_formula_and_from_a_file(solver):
    times = np.linspace(0, 1, 1001)
    np.savetxt(solver.directory / "signal.csv", np.c_[times, times**3], delimiter=",", header="t,value", comments="")
    problem = {"plugin": "wave", "grid.size": 3, "parameters.c": 1, "boundary.all": "dirichlet(0)", "time.end": 1}
    problem |= {"source.s.field": "v", "source.s.at": 1.5, "probe.p.at": 1.8, "time.cfl": 0.5}
    for value in "t^3", "file(signal.csv)":
        errors = []
        for cells in 60, 120, 240:
            probes = run(solver, problem | {"grid.cells": cells, "source.s.value": value}).probes
            errors.append(largest(probes["p.u"] - np.maximum(probes["time"] - 0.3, 0) ** 4 / 8))
        assert orders(errors) == pytest.approx(2, abs=0.1)


def reflection(solver, dims, order, cfl, pulse, speed=1):
    """What returns of a pulse with wavelengths of 20 cells from a layer of 40, as a share of its height."""
    problem = {"plugin": "wave", "parameters.order": order, "time.cfl": cfl, "time.end": 450 / speed}
    x = np.arange(600) + 0.5
    shape = (4, 600)[2 - dims :]
    u, slope = pulse(x - 300), (pulse(x - 300 + 1e-4) - pulse(x - 300 - 1e-4)) / 2e-4
    # A faster cell far away sets the stability limit, as bedrock does.
    arrays = {"initial.u": u, "initial.v": -speed * slope, "parameters.c": np.where(x < 1, 1, speed)}
    for key, values in arrays.items():
        problem[key] = from_array(solver, key[-1], np.broadcast_to(values, shape))
    r = run(solver, problem | {"boundary.all": "wall", "boundary.xmax": "absorbing(40)"})
    return largest(r["u"][..., 260:560])


def packet(x):
    return np.cos(2 * np.pi * x / 20) * np.exp(-((x / 30) ** 2))


def ricker(x):
    return (1 - 2 * (np.pi * x / 20) ** 2) * np.exp(-((np.pi * x / 20) ** 2))


@pytest.mark.parametrize("order", [2, 8])
@pytest.mark.parametrize("dims", [1, 2])
def test_a_layer_of_two_wavelengths_reflects_under_one_percent(solver, dims, order):
    cases = [(cfl, pulse, speed) for cfl in (1, 0.5, 0.1) for pulse in (packet, ricker) for speed in (1, 0.4)]
    shares = [reflection(solver, dims, order, *case) for case in cases]
    print(np.round(shares, 4))
    assert max(shares) < 0.01


@pytest.mark.parametrize("layer", [1, 2, 3, 8])
def test_thin_layers_are_stable_at_any_dt(solver, layer):
    random = np.random.default_rng(1)
    problem = {"plugin": "wave", "parameters.order": 8, "boundary.all": f"absorbing({layer})", "time.steps": 20000}
    problem |= {"parameters.c": from_array(solver, "c", random.uniform(0.5, 1, (24, 20)))}
    problem |= {"source.s.field": "v", "source.s.at": "9.5 11.5", "source.s.value": "t < 2"}
    for cfl in 1, 0.1:
        trace = np.abs(run(solver, problem | {"time.cfl": cfl, "probe.p.at": "11 13"}).probes["p.u"])
        assert trace[-1000:].max() < trace[:1000].max()


def test_a_layer_relaxes_a_gas_towards_its_initial_state(solver):
    problem = {"plugin": "euler", "grid.cells": 400, "initial.rho": 1.4, "boundary.all": "absorbing(80)"}
    r = run(solver, problem | {"initial.p": "1 + 1e-3 * ricker(x - 200, 1 / 40)", "time.end": 380})
    assert largest(r["p"][80:-80] - 1) < 0.01 * 0.5e-3


def test_a_steady_state_stops_at_the_first_test_under_the_tolerance_on_any_split(solver):
    problem = ROD | {"grid.cells": 50, "initial.u": "sin(pi * x)", "time.end": 10, "time.steady_tolerance": 1e-3}
    alone = run(solver, problem)
    dt = alone.summary["dt"]
    assert alone["step"] % 100 == 0
    assert 0 <= alone["time"] - np.log(np.pi**2 / 1e-3) / np.pi**2 < 101 * dt
    assert alone.diagnostics["step"][-1] == alone["step"]
    assert_same_run(run(solver, problem | {"devices.use": "0,0,0", "engine.fuse": 3}).directory, alone.directory)
