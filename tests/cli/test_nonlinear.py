"""euler, shallow_water, cahn_hilliard and gray_scott: orders, positivity, balance and conservation."""

import numpy as np
import pytest
from physics import drift, from_array, largest, orders, run, run_example


def tube(solver, plugin, boundary, arrays, settings):
    """Start values come from files, so that all cases of a shape share one compiled program."""
    problem = {"plugin": plugin, "grid.size": 1, "boundary.all": boundary, "output.diagnostics_steps": 1}
    for name, values in arrays.items():
        problem[f"parameters.{name}" if name == "bed" else f"initial.{name}"] = from_array(solver, name, values)
    return run(solver, problem | settings)


def centres(cells):
    return (np.arange(cells) + 0.5) / cells


def test_euler_is_second_order_for_a_smooth_flow(solver):
    errors = []
    for cells in 64, 128, 256:
        rho = 1 + 0.2 * np.sin(2 * np.pi * centres(cells))
        r = tube(solver, "euler", "periodic", {"rho": rho, "v_x": np.ones(cells), "p": np.ones(cells)}, {"time.end": 1})
        errors.append(np.abs(r["rho"] - rho).mean())
        assert largest(r["p"] - 1) < 1e-12
    assert np.all(orders(errors) > 1.8)


def test_euler_keeps_a_resting_contact_sharp(solver):
    rho = np.where(centres(50) < 0.5, 1.4, 0.01)
    r = tube(solver, "euler", "wall", {"rho": rho, "v_x": np.zeros(50), "p": np.ones(50)}, {"time.end": 0.1})
    np.testing.assert_array_equal(r["rho"], rho)


# (rho, v, p) on the left and on the right, and the end time.
HARSH = {
    "strong blast": ((1, 0, 1000), (1, 0, 0.01), 0.03),
    "Le Blanc": ((1, 0, 0.067), (1e-3, 0, 6.7e-11), 1),
    "vacuum opens": ((1, -20, 0.4), (1, 20, 0.4), 0.04),
    "into near vacuum": ((1, 0, 1), (1e-12, 0, 1e-12), 0.2),
    "cold collision": ((1, 1, 1e-9), (1, -1, 1e-9), 1),
}


@pytest.mark.parametrize("precision", ["double", "float"])
@pytest.mark.parametrize("case", HARSH)
def test_euler_stays_positive_and_conserves_between_walls(solver, case, precision):
    left, right, end = HARSH[case]
    state = np.where(centres(200)[:, None] < 0.5, left, right).T
    settings = {"time.end": end, "precision": precision}
    history = tube(solver, "euler", "wall", dict(zip(("rho", "v_x", "p"), state, strict=True)), settings).diagnostics
    assert history["min_rho"].min() > 0
    assert history["min_p"].min() > 0
    for name in "mass", "energy":
        assert drift(history[name]) < (1e-13 if precision == "double" else 2e-5)


def test_a_shock_reflects_from_a_wall_as_nohs_solution_says(solver):
    state = {"rho": np.ones(400), "v_x": np.ones(400), "p": np.full(400, 1e-9)}
    r = tube(solver, "euler", "wall", state, {"time.end": 0.6, "parameters.gamma": "5/3"})
    shocked = (r["x"] > 0.83) & (r["x"] < 0.97)
    assert r["rho"][shocked].mean() == pytest.approx(4, rel=0.01)
    assert r["p"][shocked].mean() == pytest.approx(4 / 3, rel=0.01)


@pytest.mark.parametrize("shape", [(20, 28), (6, 8, 10)])
def test_euler_survives_a_rough_state_and_a_wall_acts_as_a_mirror(solver, shape):
    random = np.random.default_rng(1)
    state = {name: 10 ** random.uniform(-4, 1, shape) for name in ("rho", "p")}
    state |= {f"v_{axis}": random.uniform(-5, 5, shape) for axis in "xyz"[: len(shape)]}
    settings = {"time.steps": 100, "grid.size": " ".join(["1", "0.8", "0.5"][: len(shape)])}
    r = tube(solver, "euler", "wall", state, settings)
    assert drift(r.diagnostics["mass"]) < 1e-13
    assert drift(r.diagnostics["energy"]) < 1e-13

    def mirrored(name, values):
        return np.concatenate([values, values[..., ::-1] * (-1 if name == "v_x" else 1)], axis=-1)

    doubled = {name: mirrored(name, values) for name, values in state.items()}
    twice = tube(solver, "euler", "wall", doubled, settings | {"grid.size": "2" + settings["grid.size"][1:]})
    for name in state:
        assert largest(twice[name] - mirrored(name, r[name])) < 1e-9 * largest(r[name])


def test_a_shock_tube_along_y_equals_the_one_along_x_and_carries_its_shear(solver):
    line = run_example(solver, "sod", {"time.dt": 4e-4})
    low = np.broadcast_to(centres(400)[:, None] < 0.5, (400, 3))
    state = {"rho": np.where(low, 1, 0.125), "p": np.where(low, 1, 0.1), "v_x": np.full(low.shape, 0.3)}
    r = tube(solver, "euler", "zero_gradient", state, {"time.end": 0.25, "time.dt": 4e-4})
    for name, along_x in ("rho", "rho"), ("p", "p"), ("v_y", "v_x"):
        assert largest(r[name] - line[along_x][:, None]) < 1e-11
    assert largest(r["v_x"] - 0.3) < 1e-13


@pytest.mark.parametrize(("name", "value"), [("sod", "rho=-1"), ("sod", "p=0"), ("dam-break", "h=-1")])
def test_an_unphysical_start_is_rejected(solver, name, value):
    field, number = value.split("=")
    result = solver("run", solver.root / f"configs/{name}.ini", f"--initial.{field}=x < 0.5 ? {number} : 1")
    assert result.status == 2
    assert "check the signs" in result.stderr


def terrain(shape):
    return np.random.default_rng(2).uniform(0, 1, shape) + np.sin(6 * centres(shape[-1]))


@pytest.mark.parametrize("shape", [(200,), (30, 40)])
@pytest.mark.parametrize("level", [0.6, 3], ids=["islands", "flooded"])
def test_a_lake_at_rest_stays_at_rest(solver, shape, level):
    bed = terrain(shape)
    h = np.maximum(level - bed, 0)
    r = tube(solver, "shallow_water", "wall", {"h": h, "bed": bed}, {"time.steps": 1000})
    assert largest(r["h"] - h) < 1e-13
    assert r.diagnostics["max_speed"].max() < 1e-12


@pytest.mark.parametrize("shape", [(200,), (30, 40)])
@pytest.mark.parametrize("depth", [1e-6, 2], ids=["film", "flood"])
def test_water_runs_over_dry_rough_ground_without_loss_or_runaway(solver, shape, depth):
    bed = terrain(shape)
    h = np.broadcast_to(np.where(centres(shape[-1]) < 0.3, depth, 0), shape)
    r = tube(solver, "shallow_water", "wall", {"h": h, "bed": bed}, {"time.steps": 2000})
    history = r.diagnostics
    assert history["min_h"].min() >= 0
    assert drift(history["mass"]) < 1e-12
    assert history["energy"][-1] < history["energy"][0]
    # The front of a dam break from the highest water to the lowest ground. Films of under a micrometre can pass it
    # for a moment, whereas trapped water would gain speed without end.
    front = 2 * np.sqrt(9.81 * ((h + bed).max() - bed.min()))
    assert history["max_speed"].max() < 1.5 * front
    assert np.percentile(history["max_speed"], 90) < front


def test_a_tilted_lake_sloshes_in_a_bowl_as_thackers_solution_says(solver):
    x = 4 * centres(800) - 2
    frequency = np.sqrt(9.81)

    def depth(time):
        return np.maximum(0.5 * (1 - (x + 0.5 * np.cos(frequency * time)) ** 2), 0)

    r = tube(solver, "shallow_water", "wall", {"h": depth(0), "bed": 0.5 * x**2}, {"time.end": 2.5, "grid.size": 4})
    assert np.abs(r["h"] - depth(2.5)).sum() / depth(2.5).sum() < 0.002
    assert r["v_x"][r["h"] > 0.1] == pytest.approx(0.5 * frequency * np.sin(frequency * 2.5), rel=0.01)


def test_shallow_water_is_second_order_over_a_smooth_bed(solver):
    depths = []
    for cells in 128, 256, 512, 1024:
        bed = 0.2 * np.sin(2 * np.pi * centres(cells))
        h = 1 + 0.05 * np.cos(2 * np.pi * centres(cells))
        depths.append(tube(solver, "shallow_water", "periodic", {"h": h, "bed": bed}, {"time.end": 0.1})["h"])
    errors = [np.abs(a - (b[::2] + b[1::2]) / 2).mean() for a, b in zip(depths, depths[1:], strict=False)]
    assert np.all(orders(errors) > 1.8)


def test_a_spring_fills_a_dry_basin_with_its_volume(solver):
    bed = terrain((200,))
    settings = {"source.spring.field": "h", "source.spring.at": 0.4, "source.spring.value": 0.5, "time.end": 0.2}
    r = tube(solver, "shallow_water", "wall", {"h": np.zeros(200), "bed": bed}, settings)
    assert r.diagnostics["mass"][-1] == pytest.approx(0.1, rel=1e-12)
    assert r["h"].max() < 2


def test_a_small_ripple_separates_at_the_linear_rate(solver):
    problem = {"plugin": "cahn_hilliard", "grid.cells": 64, "grid.size": "10 * pi", "time.end": 5}
    r = run(solver, problem | {"initial.c": "0.5 + 1e-6 * cos(0.4 * x)"})
    growth = 5 * 0.4**2 * (0.8 - 2 * 0.4**2)
    assert r["c"] - 0.5 == pytest.approx(1e-6 * np.exp(growth * 5) * np.cos(0.4 * r["x"]), rel=0.005)


def test_an_interface_settles_to_its_exact_profile_and_energy(solver):
    problem = {"plugin": "cahn_hilliard", "grid.cells": 80, "grid.size": 40, "time.end": 100}
    r = run(solver, problem | {"initial.c": "x < 20 ? 0.3 : 0.7"})
    assert r["c"] == pytest.approx(0.5 + 0.2 * np.tanh((r["x"] - 20) * np.sqrt(0.2)), abs=1e-3)
    assert r.summary["energy"] == pytest.approx(np.sqrt(20) * 0.4**3 / 6, rel=0.005)


def test_phases_separate_from_far_outside_the_wells_with_a_varying_mobility(solver):
    problem = {"plugin": "cahn_hilliard", "grid.cells": "20 15", "grid.size": "60 30", "time.steps": 500}
    problem |= {"initial.c": "3 * random(1) - 1", "parameters.mobility": "5 * random(2)", "output.diagnostics_steps": 1}
    history = run(solver, problem).diagnostics
    assert np.all(np.diff(history["energy"]) < 0)
    assert drift(history["mass"]) < 1e-13


def test_gray_scott_equals_numpy_and_its_default_dt_holds_for_a_strong_seed(solver):
    random = np.random.default_rng(3)
    u, v = np.ones((12, 16)), 1.0 * (random.random((12, 16)) < 0.2)
    problem = {"plugin": "gray_scott", "boundary.all": "periodic", "time.steps": 50, "grid.size": "1.6 1.2"}
    r = run(solver, problem | {"initial.v": from_array(solver, "v", v)})

    def laplacian(a):
        return (sum(np.roll(a, shift, axis) for shift in (-1, 1) for axis in (0, 1)) - 4 * a) / 0.1**2

    for _ in range(50):
        rates = 2e-5 * laplacian(u) - u * v * v + 0.04 * (1 - u), 1e-5 * laplacian(v) + u * v * v - 0.1 * v
        u, v = u + r.summary["dt"] * rates[0], v + r.summary["dt"] * rates[1]
    assert (r["u"], r["v"]) == (pytest.approx(u, abs=1e-11), pytest.approx(v, abs=1e-11))
    assert 0 <= u.min() < u.max() <= 1
