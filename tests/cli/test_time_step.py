"""The automatic dt: it counts boundary states, holds over the whole step, and resolves every forcing."""

import numpy as np
import pytest
from physics import largest, run, write_config
from results import assert_same_run, solve

CHANNEL = {"plugin": "shallow_water", "grid.cells": 200, "grid.size": 200, "time.end": 10}
CHANNEL |= {"boundary.all": "zero_gradient", "boundary.h.xmin": "ghost(1)", "boundary.v_x.xmin": "ghost(4)"}
BASIN = {"plugin": "shallow_water", "grid.cells": 100, "grid.size": 1000, "time.end": 1200, "boundary.all": "wall"}
BASIN |= {"source.s.field": "h", "source.s.at": 505, "source.s.value": "file(discharge.csv)"}
BAR = {"plugin": "heat", "grid.cells": 50, "grid.size": 0.1, "time.end": 10, "parameters.alpha": 1.1e-5}
BAR |= {"boundary.all": "neumann(0)"}
PULSE = "(t >= 1.02 && t < 1.03) ? 100 : 0"


def get_added_mass(result):
    return result.diagnostics["mass"][-1] - result.diagnostics["mass"][0]


@pytest.mark.parametrize("depth", [0.01, 0.001, 1e-6, 0])
def test_an_inflow_adds_its_volume_to_a_dry_channel(solver, depth):
    result = run(solver, CHANNEL | {"initial.h": depth})
    assert get_added_mass(result) == pytest.approx(40, rel=0.005)
    assert result["h"].max() == pytest.approx(1, rel=0.005)


def test_an_inflow_that_starts_later_enters_through_the_high_side_in_2d(solver):
    problem = {"plugin": "shallow_water", "grid.cells": "3 60", "time.end": 10, "boundary.all": "wall"}
    problem |= {"boundary.h.ymax": "ghost(t > 6.5)", "boundary.v_y.ymax": "ghost(-4)", "devices.use": "0,0"}
    assert get_added_mass(run(solver, problem)) == pytest.approx(3 * 4 * 3.5, rel=0.005)


def test_a_supersonic_inflow_adds_its_mass(solver):
    problem = {"plugin": "euler", "grid.cells": 200, "grid.size": 1, "time.end": 0.05, "initial.rho": 1.4}
    problem |= {"initial.p": 1, "boundary.all": "zero_gradient", "boundary.rho.xmin": "ghost(1.4)"}
    problem |= {"boundary.p.xmin": "ghost(1)", "boundary.v_x.xmin": "ghost(10)"}
    assert run(solver, problem)["rho"].mean() == pytest.approx(1.4 * (1 + 10 * 0.05), rel=0.005)


@pytest.mark.parametrize("depth", [1e-3, 1e-4, 1e-6, 0])
def test_a_hydrograph_adds_its_integral(solver, depth):
    (solver.directory / "discharge.csv").write_text("t,value\n0,0\n60,0\n120,1\n240,0\n")
    assert get_added_mass(run(solver, BASIN | {"initial.h": depth})) == pytest.approx(90, rel=0.005)


def test_the_limit_holds_at_the_end_of_a_step_in_which_a_plugin_accelerates_from_rest(solver):
    plugin = """
    //@ field u
    void update(CELL) { next(u) = u + dt * (x < 0.5 ? 1 : 0) - dt / dx * (u * u - pown(along(u, 0, -1), 2)) / 2; }
    real energy(CELL) { return u; }
    real max_dt(CELL) { return dx / fabs(u); }
    """
    problem = {"plugin": plugin, "grid.cells": 100, "grid.size": 1, "time.end": 50, "time.cfl": 0.5}
    problem |= {"initial.u": 1e-9, "boundary.xmin": "ghost(0)", "boundary.xmax": "zero_gradient"}
    # In the steady state, the flux u^2 / 2 at a cell's upper face is the integral of the forcing up to there.
    result = run(solver, problem)
    assert result["u"] == pytest.approx(np.sqrt(2 * np.minimum(result["x"] + 0.005, 0.5)), rel=1e-9)


@pytest.mark.parametrize(
    "value",
    [
        PULSE,
        "(t >= 0.995 && t < 1.005) ? 100 : 0",
        "abs(t - 7.7) < 5e-8 ? 1e7 : 0",
        "exp(-((t - 3.3) / 1e-5)^2) / 1e-5 / sqrt(pi)",
        "mod(t, 0.5) < 1e-4 ? 500 : 0",
        "0.1 + 0.1 * sin(2 * pi * 11 * t)",
        "3e-3 * t^2",
        "file(pulse.csv)",
    ],
)
def test_a_source_deposits_its_integral(solver, value):
    (solver.directory / "pulse.csv").write_text("t,value\n4,0\n4.0001,1e4\n4.0002,0\n")
    result = run(solver, BAR | {"source.laser.at": 0.05, "source.laser.value": value})
    assert result.summary["energy"] == pytest.approx(1, rel=0.005)
    assert result.summary["steps"] < 20_000


@pytest.mark.parametrize(
    "forcing",
    [
        {"boundary.xmax": f"neumann(({PULSE}) / alpha)"},
        {"parameters.heating": f"10 * ({PULSE})"},
        {"parameters.heating": f"abs(x - 0.071) < 0.001 ? 500 * ({PULSE}) : 0"},
        {"parameters.heating": "exp(-((x - 0.03) / 0.004)^2 - ((t - 6) / 1e-4)^2) / (pi * 0.004 * 1e-4)"},
        {"parameters.heating": "x < 0.01 && abs(t - 2) < 1e-3 || x > 0.09 && abs(t - 8) < 1e-3 ? 25000 : 0"},
    ],
)
def test_a_pulse_in_a_boundary_or_a_parameter_deposits_its_integral(solver, forcing):
    assert run(solver, BAR | forcing).summary["energy"] == pytest.approx(1, rel=0.005)


def test_a_fast_moving_spot_heats_every_cell_equally(solver):
    problem = BAR | {"parameters.alpha": 1e-9, "parameters.heating": "exp(-((x - 2 * (t - 5)) / 0.003)^2)"}
    assert run(solver, problem)["u"] == pytest.approx(0.003 * np.sqrt(np.pi) / 2, rel=0.005)


def test_a_pulse_above_a_large_constant_is_resolved(solver):
    problem = BAR | {"source.laser.at": 0.05, "source.laser.value": f"5 + ({PULSE})"}
    assert run(solver, problem).summary["energy"] - 50 == pytest.approx(1, rel=0.005)


def test_a_parameter_that_grows_from_almost_zero_is_followed(solver):
    problem = {"plugin": "heat", "grid.cells": 101, "grid.size": 1, "time.end": 1, "initial.u": "sin(pi * x)"}
    problem |= {"parameters.alpha": "1e-6 + 0.1 * sin(pi * t)^2", "boundary.all": "dirichlet(0)", "probe.c.at": 0.5}
    assert run(solver, problem).probes["c.u"][-1] == pytest.approx(np.exp(-(np.pi**2) * 0.05), rel=0.002)


def test_an_impulse_gives_a_wave_its_momentum(solver):
    problem = {"plugin": "wave", "grid.cells": 100, "parameters.c": 1, "boundary.all": "periodic", "time.end": 30}
    problem |= {"source.s.field": "v", "source.s.at": 50, "source.s.value": PULSE}
    result = run(solver, problem)
    assert (result["v"].sum(), result["u"].sum()) == pytest.approx((1, 30 - 1.025), rel=0.005)


def draw_forcing(generator):
    """A positive formula of t on [0, 10], with pulses, steps and oscillations of random scales."""
    terms = []
    for kind in generator.choice(4, generator.integers(1, 4)):
        centre, width = generator.uniform(0.5, 9.5), 10 ** generator.uniform(-2.5, -0.5)
        shapes = [
            f"exp(-((t - {centre}) / {width})^2) / {width}",
            f"(abs(t - {centre}) < {width}) / {width}",
            f"(t > {centre}) / 5",
            f"sin(t / {4 * width} + {centre})^2 / 5",
        ]
        terms.append(f"{generator.uniform(0.3, 1)} * {shapes[kind]}")
    return " + ".join(terms)


@pytest.mark.parametrize("seed", range(12))
def test_the_default_dt_agrees_with_a_far_smaller_one_for_random_forcings(solver, seed):
    forcing = draw_forcing(np.random.default_rng(seed))
    problems = [
        BAR | {"source.s.at": 0.03, "source.s.value": forcing},
        BAR | {"boundary.xmin": f"neumann(({forcing}) / alpha)"},
        BAR | {"parameters.heating": forcing},
        BASIN | {"grid.cells": 20, "time.end": 10, "source.s.value": forcing},
    ]
    problem = problems[seed % len(problems)] | {"output.diagnostics_steps": 100_000}
    field, step_count = ("u", 10**6) if problem["plugin"] == "heat" else ("h", 50_000)
    found, expected = (run(solver, problem | settings) for settings in ({}, {"time.dt": 10 / step_count}))
    assert found[field].sum() == pytest.approx(expected[field].sum(), rel=0.005), forcing
    # The rest is the integrator's own error at the stable dt.
    assert largest(found[field] - expected[field]) < 0.05 * largest(expected[field]), forcing
    assert found.summary["steps"] < step_count / 5


@pytest.mark.parametrize("value", ["1", "1 + 1e-3 * t", "sin(t / 20)", "sin(x + t / 20)", "ricker(t - 100, 0.02)"])
def test_slow_forcing_keeps_equal_fused_steps(solver, value):
    problem = {"plugin": "heat", "grid.cells": 300, "parameters.alpha": 1, "boundary.all": f"dirichlet({value})"}
    summary = run(solver, problem | {"time.end": 500}).summary
    assert (summary["steps"], summary["dt"]) == (2000, 0.25)
    assert summary["fuse"] > 1


def test_refined_and_repeated_steps_depend_on_neither_the_split_nor_a_resume(solver):
    (solver.directory / "discharge.csv").write_text("t,value\n0,0\n60,0\n120,1\n240,0\n")
    pulses = BAR | {"source.laser.at": 0.05, "source.laser.value": f"({PULSE}) + ricker(t - 6, 40)", "output.every": 2}
    for problem in pulses, BASIN | {"output.every": 100, "time.adapt_steps": 3, "time.cfl": 0.3}:
        whole = run(solver, problem | {"engine.sweep": "plain"})
        split = run(solver, problem | {"devices.use": "0,0,0"})
        assert_same_run(split.directory, whole.directory)
        for path in [*sorted(split.directory.glob("snapshot-*.h5"))[2:], split.directory / "final.h5"]:
            path.unlink()
        assert_same_run(solve(solver, write_config(solver, problem), split.directory, "--resume"), whole.directory)


def test_max_dt_caps_the_step(solver):
    assert run(solver, BAR | {"time.max_dt": 0.01}).summary["steps"] == 1000
    times = run(solver, CHANNEL | {"time.max_dt": 0.02, "output.diagnostics_steps": 1}).diagnostics["time"]
    assert np.diff(times) == pytest.approx(0.02)
    result = solver("run", write_config(solver, BAR | {"time.max_dt": 0.01, "time.dt": 0.02}))
    assert result.status == 2
    assert "above max_dt" in result.stderr


@pytest.mark.parametrize(
    ("first", "second", "step_count"),
    [("--time.dt=0.01", "--time.dt=0.005", 300), ("--time.cfl=0.8", "--time.cfl=0.25", 63 + 200)],
)
def test_a_resume_takes_a_lower_dt_or_cfl(solver, first, second, step_count):
    problem = {"plugin": "wave", "grid.cells": 50, "grid.size": 1, "parameters.c": 1, "parameters.order": 2}
    config = write_config(solver, problem | {"initial.u": "sin(2 * pi * x)", "boundary.all": "periodic"})
    solve(solver, config, "out", "--time.end=1", first)
    output_directory = solve(solver, config, "out", "--time.end=2", second, "--resume")
    x, u, v = np.loadtxt(output_directory / "final.csv", delimiter=",", skiprows=1, unpack=True)
    assert np.loadtxt(output_directory / "diagnostics.csv", delimiter=",", skiprows=1)[-1, :2].tolist() == [
        step_count,
        2,
    ]
    assert largest(u - np.sin(2 * np.pi * x)) < 1e-4
    assert largest(v) < 0.05
