"""solver converge, on problems whose orders are known."""

import re

import pytest
from physics import from_array, write_config

WAVE = {"plugin": "wave", "grid.cells": 12, "grid.size": "2 * pi", "parameters.c": 2, "parameters.order": 8}
WAVE |= {"boundary.all": "periodic", "initial.u": "sin(x)", "initial.v": "-2 * cos(x)", "time.end": 1}
ROD = {"plugin": "heat", "grid.cells": 10, "grid.size": 1, "parameters.alpha": 1, "time.end": 0.1}
ROD |= {"initial.u": "sin(pi * x)", "boundary.all": "dirichlet(0)"}


def converge(solver, config, *options):
    result = solver("converge", write_config(solver, config) if isinstance(config, dict) else config, *options)
    assert (result.status, result.stderr) == (0, "")
    return result.stdout


def order(text, field="u"):
    return float(re.search(rf"Observed order of {field}: (-?[\d.]+)", text)[1])


def levels(text):
    return [(cells, int(steps)) for cells, steps in re.findall(r"Solved (\S+) cells in (\d+) steps", text)]


def test_the_main_example_is_second_order_and_nothing_is_written(solver):
    text = converge(solver, solver.root / "configs/heat-1d.ini", "--grid.cells=50")
    assert order(text) == pytest.approx(2, abs=0.02)
    first = levels(text)[0][1]
    assert levels(text) == [(str(50 << n), first << 2 * n) for n in range(4)]
    assert not list(solver.directory.iterdir())


def test_space_and_time_can_be_refined_apart(solver):
    assert order(converge(solver, WAVE, "--grid.cells=24")) == pytest.approx(2, abs=0.05)
    space = converge(solver, WAVE, "--refine", "space", "--levels", 3)
    assert order(space) == pytest.approx(8, abs=0.3)
    assert len({steps for _, steps in levels(space)}) == 1
    assert "from one ratio only" in space
    time = converge(solver, ROD, "--refine", "time")
    assert order(time) == pytest.approx(1, abs=0.02)
    assert levels(time) == [("10", 40 << n) for n in range(4)]


def test_a_given_dt_and_a_count_of_steps_keep_their_end_time(solver):
    text = converge(solver, ROD, "--time.steps=30", "--time.dt=0.002")
    assert "at t = 0.06" in text
    assert levels(text) == [(str(10 << n), 30 << 2 * n) for n in range(4)]


def test_each_axis_is_refined(solver):
    text = converge(solver, ROD | {"grid.cells": "16 12", "initial.u": "sin(pi * x) * sin(2 * pi * y)"})
    assert [cells for cells, _ in levels(text)] == ["16x12", "32x24", "64x48"]
    assert order(text) == pytest.approx(2, abs=0.1)


def test_a_shock_is_first_order_and_an_adaptive_dt_is_refined_too(solver):
    sod = solver.root / "configs/sod.ini"
    assert order(converge(solver, sod, "--grid.cells=100"), "p") == pytest.approx(1, abs=0.2)
    steps = [steps for _, steps in levels(converge(solver, sod, "--refine", "time", "--levels", 3))]
    assert steps == pytest.approx([steps[0], 2 * steps[0], 4 * steps[0]], rel=0.01)


def test_rounding_is_not_taken_for_an_order(solver):
    text = converge(solver, ROD | {"initial.u": "x / 3", "boundary.xmax": "dirichlet(1 / 3)"})
    assert "Observed order of u: none, as the levels agree to rounding" in text


def test_files_are_refined_only_in_time(solver):
    problem = ROD | {"initial.u": from_array(solver, "u", range(10))}
    result = solver("converge", write_config(solver, problem))
    assert result.status == 2
    assert re.match(r".*test\.ini:\d+: 'u' comes from a file.*--refine time", result.stderr)
    assert order(converge(solver, problem, "--refine", "time")) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("gray-scott", [], "'u' uses random()"),
        ("accumulate", [], "counts steps"),
        ("sod", ["--time.steps=10"], "give time.end"),
        ("heat-1d", ["--time.end=0"], "takes no step"),
        ("heat-1d", ["--levels", 2], "give 3 to 12"),
        ("heat-1d", ["--refine", "spaec"], "space"),
        ("heat-3d", ["--levels", 12], "too many cells"),
    ],
)
def test_what_has_no_finer_version_is_rejected(solver, name, options, message):
    result = solver("converge", solver.root / f"configs/{name}.ini", *options)
    assert (result.status, result.stdout) == (2, "")
    assert message in result.stderr
