"""The linear plugins against exact solutions: orders, conservation and bounds."""

import numpy as np
import pytest
from physics import drift, from_array, largest, orders, run

# u = exp(-t) sin(x + 1/2) on [0, 1].
SIDES = {
    "dirichlet": ("dirichlet(exp(-t) * sin(0.5))", "dirichlet(exp(-t) * sin(1.5))"),
    "neumann": ("neumann(-exp(-t) * cos(0.5))", "neumann(exp(-t) * cos(1.5))"),
    "robin": ("robin(2, exp(-t) * (2 * sin(0.5) - cos(0.5)))", "robin(3, exp(-t) * (3 * sin(1.5) + cos(1.5)))"),
}


@pytest.mark.parametrize("kind", SIDES)
def test_heat_is_second_order_with_each_condition(solver, kind):
    problem = {"plugin": "heat", "grid.size": 1, "time.end": 0.5, "parameters.alpha": 1, "initial.u": "sin(x + 0.5)"}
    problem |= {"boundary.xmin": SIDES[kind][0], "boundary.xmax": SIDES[kind][1]}
    runs = [run(solver, problem | {"grid.cells": cells}) for cells in (20, 40, 80)]
    assert orders([largest(r["u"] - np.exp(-0.5) * np.sin(r["x"] + 0.5)) for r in runs]) == pytest.approx(2, abs=0.05)


def test_heat_is_second_order_in_3d_with_unequal_spacings_and_mixed_sides(solver):
    exact = "exp(-14 * t) * sin(x + 0.5) * cos(2 * y) * sin(3 * z + 1)"
    problem = {"plugin": "heat", "grid.size": "1 0.7 0.4", "time.end": 0.05, "parameters.alpha": 1}
    problem |= {"initial.u": exact.replace("* t", "* 0"), "boundary.all": f"dirichlet({exact})"}
    problem |= {"boundary.ymin": "wall", "boundary.ymax": f"robin(2 * tan(1.4) + 1, {exact})"}
    problem |= {"boundary.zmax": f"neumann(3 / tan(2.2) * {exact})"}
    errors = []
    for n in 2, 4, 8:
        # dt must be proportional to dx^2. The automatic dt of the coarsest grid is shorter, to resolve the forcing.
        r = run(solver, problem | {"grid.cells": f"{5 * n} {4 * n} {3 * n}", "time.dt": 0.05 / (16 * n * n)})
        z, y, x = np.meshgrid(r["z"], r["y"], r["x"], indexing="ij")
        errors.append(np.abs(r["u"] - np.exp(-0.7) * np.sin(x + 0.5) * np.cos(2 * y) * np.sin(3 * z + 1)).mean())
    assert orders(errors) == pytest.approx(2, abs=0.05)


def rough_material(solver, shape):
    random = np.random.default_rng(1)
    alpha, capacity = 10 ** random.uniform(-2, 2, shape), 10 ** random.uniform(-1, 1, shape)
    alpha[random.random(shape) < 0.1] = 0
    return {
        "plugin": "heat",
        "parameters.alpha": from_array(solver, "alpha", alpha),
        "parameters.capacity": from_array(solver, "capacity", capacity),
    }


def test_heat_is_conserved_in_a_rough_material_and_heating_adds_up(solver):
    problem = rough_material(solver, (17, 23)) | {"initial.u": "random(1)", "boundary.all": "neumann(0)"}
    r = run(solver, problem | {"time.end": 5, "parameters.heating": 0})
    assert drift(r.diagnostics["energy"]) < 1e-13
    assert r["u"].std() < 0.25
    heated = run(solver, problem | {"time.end": 5, "parameters.heating": 0.5})
    assert heated.summary["energy"] - r.summary["energy"] == pytest.approx(0.5 * 5 * 17 * 23, rel=1e-12)


def test_two_materials_in_series_reach_the_exact_steady_state(solver):
    problem = {"plugin": "heat", "grid.cells": 10, "grid.size": 1, "parameters.alpha": "x < 0.3 ? 1 : 20"}
    problem |= {"boundary.xmin": "dirichlet(0)", "boundary.xmax": "dirichlet(1)"}
    r = run(solver, problem | {"time.end": 100, "time.steady_tolerance": 1e-10})
    resistance = np.interp(r["x"], [0, 0.3, 1], [0, 0.3, 0.3 + 0.7 / 20])
    assert r["u"] == pytest.approx(resistance / (0.3 + 0.7 / 20), abs=1e-10)
    assert r.summary["time"] < 1


@pytest.mark.parametrize(("shape", "rough"), [((9,), False), ((7, 9), False), ((7, 9), True)])
def test_the_default_dt_never_overshoots_for_spikes_beside_dirichlet_sides(solver, shape, rough):
    problem = rough_material(solver, shape) if rough else {"plugin": "heat", "parameters.alpha": 1}
    # Every other cell is a spike, in corners and beside sides too.
    spikes = from_array(solver, "u", np.indices(shape).sum(axis=0) % 2 == 0)
    problem |= {"initial.u": spikes, "boundary.all": "dirichlet(0)", "time.steps": 4, "output.every": 1e-9}
    states = np.array([snapshot["u"] for snapshot in run(solver, problem).snapshots])
    assert len(states) == 5
    assert states.min() >= -1e-16
    assert states.max() <= 1


def wave_error(solver, settings):
    """Of a travelling sine, whose start has both a displacement and a velocity."""
    problem = {"plugin": "wave", "grid.size": "2 * pi", "parameters.c": 2, "boundary.all": "periodic"}
    r = run(solver, problem | {"initial.u": "sin(x)", "initial.v": "-2 * cos(x)"} | settings)
    phase = r["x"] - 2 * r["time"]
    return np.std(r["u"] - np.sin(phase)), np.std(r["v"] + 2 * np.cos(phase))


@pytest.mark.parametrize("order", [2, 4, 6, 8])
def test_the_wave_has_its_order_in_space(solver, order):
    settings = {"parameters.order": order, "time.end": 0.6, "time.dt": 2.5e-5}
    errors = [wave_error(solver, settings | {"grid.cells": cells})[0] for cells in (11, 22)]
    assert orders(errors) == pytest.approx(order, abs=0.15)


def test_the_wave_is_second_order_in_time_from_the_first_step(solver):
    settings = {"parameters.order": 8, "grid.cells": 128}
    steps = 0.016, 0.008, 0.004
    u, v = zip(*[wave_error(solver, settings | {"time.dt": dt, "time.end": 0.96}) for dt in steps], strict=True)
    assert orders(u) == pytest.approx(2, abs=0.02)
    assert orders(v) == pytest.approx(2, abs=0.02)
    first = [wave_error(solver, settings | {"time.dt": dt, "time.steps": 1})[0] for dt in steps]
    assert orders(first) == pytest.approx(3, abs=0.02)


def test_a_standing_wave_in_3d_has_its_order_between_homogeneous_sides(solver):
    problem = {"plugin": "wave", "parameters.order": 4, "parameters.c": 1, "grid.size": "pi pi pi/2"}
    problem |= {"boundary.all": "dirichlet(0)", "boundary.ymin": "wall", "boundary.ymax": "neumann(0)"}
    problem |= {"initial.u": "sin(x) * cos(2 * y) * sin(2 * z)", "time.end": 0.4, "time.dt": 4e-4}
    errors = []
    for n in 1, 2:
        r = run(solver, problem | {"grid.cells": f"{9 * n} {14 * n} {8 * n}"})
        z, y, x = np.meshgrid(r["z"], r["y"], r["x"], indexing="ij")
        errors.append(np.std(r["u"] - np.cos(3 * 0.4) * np.sin(x) * np.cos(2 * y) * np.sin(2 * z)))
    assert orders(errors) == pytest.approx(4, abs=0.1)


@pytest.mark.parametrize("order", [2, 8])
def test_the_waves_energy_is_conserved_to_rounding_in_a_closed_box(solver, order):
    problem = {"plugin": "wave", "grid.cells": "31 23", "grid.size": "1 1.5", "time.steps": 3000}
    problem |= {"parameters.order": order, "parameters.c": "1 + random(1)", "initial.u": "random(2)"}
    problem |= {"initial.v": "random(3)", "boundary.all": "dirichlet(0)", "boundary.xmax": "wall"}
    assert drift(run(solver, problem).diagnostics["energy"]) < 1e-12


def test_a_wave_speed_that_changes_adapts_dt_and_keeps_second_order(solver):
    # Each mode then obeys Euler's equation u'' = -u / (1 + t)^2.
    problem = {"plugin": "wave", "grid.size": "2 * pi", "parameters.c": "1 / (1 + t)", "boundary.all": "periodic"}
    problem |= {"initial.u": "sin(x)", "initial.v": "sin(x) / 2", "time.end": 3, "time.cfl": 0.5}
    amplitude = 2 * np.cos(np.sqrt(3) / 2 * np.log(4))
    runs = [run(solver, problem | {"grid.cells": cells}) for cells in (200, 400, 800)]
    assert orders([largest(r["u"] - amplitude * np.sin(r["x"])) for r in runs]) == pytest.approx(2, abs=0.2)
