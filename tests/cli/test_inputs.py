"""Configs, input files and plugins, from the user's files to the results."""

import os
import subprocess

import h5py
import numpy as np
import pytest
from PIL import Image
from results import contents

FORMATS = {
    "c": "c.npy",
    "fortran": "fortran.npy",
    "dataset": "é.h5:group/values",
    "table": "table.csv",
    "image": "image.png",
}


def run(solver, config, *options, env=None):
    return solver("run", config, "--out", "out", "--overwrite", "--engine.sweep=plain", *options, env=env)


def final(solver, result):
    assert result.status == 0, result.stderr
    with h5py.File(solver.directory / "out/final.h5") as file:
        return {name: item[()] for name, item in file.items() if isinstance(item, h5py.Dataset)}


def write_problem(solver, plugin, cells="8", rest="[initial]\nu = x\n"):
    (solver.directory / "p.cl").write_text(plugin)
    config = f"plugin = p.cl\n[grid]\ncells = {cells}\n[time]\nsteps = 1\n[boundary]\nall = periodic\n{rest}"
    (solver.directory / "p.ini").write_text(config)


@pytest.fixture
def german(tmp_path):
    """An environment whose numbers have decimal commas."""
    source = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
    subprocess.run(["localedef", "-c", tmp_path / "xx_XX"], input=source, text=True, capture_output=True, check=False)
    env = {"LOCPATH": str(tmp_path), "LC_ALL": "", "LANG": "C", "LC_NUMERIC": "xx_XX"}
    assert subprocess.check_output(["locale", "decimal_point"], env=os.environ | env, text=True) == ",\n"
    return env


def test_every_format_lands_at_its_coordinates_in_any_directory_and_locale(solver, german):
    directory = solver.directory / "mes données"
    directory.mkdir()
    y, x = np.mgrid[0:3, 0:5] + 0.5
    values = 2 * x + 20 * y
    np.save(directory / "c.npy", values)
    np.save(directory / "fortran.npy", np.asfortranarray(values.astype(">i2")))
    with h5py.File(directory / "é.h5", "w") as file:
        file.create_dataset("group/values", data=values.astype("f4"), compression="gzip")
    rows = "".join(";".join(f"{value:.1f}".replace(".", ",") for value in row) + "\r\n" for row in values)
    (directory / "table.csv").write_text("Messung\r\n\r\n" + rows, encoding="utf-8-sig")
    Image.fromarray(values.astype("u1")).save(directory / "image.png")
    fields = "".join(f"//@ field {name}\n" for name in [*FORMATS, "formula"])
    (directory / "à voir.cl").write_text(fields + "//@ radius 0\nvoid update(CELL) { next(c) = c + 0.25; }")
    initial = "".join(f"{name} = file({path})\n" for name, path in FORMATS.items())
    (directory / "a b.ini").write_text(
        f"plugin = à voir.cl\n[time]\nsteps = 1\ndt = 0.5\n[initial]\n{initial}formula = 2.0 * x + 2e1 * y\n"
    )

    results = final(solver, run(solver, "mes données/a b.ini", "--devices=0,0", env=german))
    results["c"] -= 0.25
    expected = 2 * results["x"] + 20 * results["y"][:, None]
    np.testing.assert_array_equal(expected, values)
    for name in [*FORMATS, "formula"]:
        np.testing.assert_array_equal(results[name], expected, err_msg=name)
    assert (solver.directory / "out/diagnostics.csv").read_text().splitlines()[-1].startswith("1,0.5,")


@pytest.mark.parametrize(
    ("shape", "precision"),
    [
        ((7,), "float"),
        ((4500, 300), "float"),  # several pieces along each axis
        ((300_000, 3), "double"),
        ((12, 70_000), "double"),
        ((33, 150, 260), "float"),
        ((2100, 3, 140), "double"),
        ((12, 1, 5), "double"),
    ],
)
def test_an_array_in_fortran_order_reaches_every_slab_and_halo(solver, shape, precision):
    values = np.arange(np.prod(shape), dtype="f4").reshape(shape)
    np.save(solver.directory / "u.npy", np.asfortranarray(values))
    plugin = "//@ field u\nvoid update(CELL) { next(u) = along(u, DIMS - 1, -1) + 2 * along(u, DIMS - 1, 1); }"
    write_problem(solver, plugin, " ".join(map(str, shape[::-1])), "[initial]\nu = file(u.npy)\n")
    for devices in ("0", "0,0,0"):
        result = run(solver, "p.ini", "--time.dt=1", f"--precision={precision}", f"--devices={devices}")
        np.testing.assert_array_equal(final(solver, result)["u"], np.roll(values, 1, 0) + 2 * np.roll(values, -1, 0))


def test_formulas_on_a_device_agree_with_numpy(solver):
    unary = [
        "sqrt",
        "cbrt",
        "exp",
        "exp2",
        "expm1",
        "log",
        "log2",
        "log10",
        "log1p",
        "sin",
        "cos",
        "tan",
        "sinh",
        "cosh",
        "tanh",
        "floor",
        "ceil",
        "trunc",
        "sign",
    ]
    x = (np.arange(8) + 0.5) / 3
    formulas = {
        " + ".join(f"{name}(x)" for name in unary): sum(getattr(np, name)(x) for name in unary),
        "-x^2 + 1/2 + x**-3 + x^1.5 + mod(-x, 2)": -(x**2) + 0.5 + x**-3 + x**1.5 + np.mod(-x, 2),
        "x > 1 && !(x >= 2) ? min(x, 1.4, 9) : (x < 1) / 2": np.where((x > 1) & (x < 2), np.fmin(x, 1.4), (x < 1) / 2),
    }
    fields = "".join(f"//@ field f{n}\n" for n in range(len(formulas)))
    initial = "".join(f"f{n} = {text}\n" for n, text in enumerate(formulas))
    write_problem(solver, fields + "void update(CELL) {}", rest="[grid]\nsize = 8/3\n[initial]\n" + initial)
    results = final(solver, run(solver, "p.ini"))
    for n, expected in enumerate(formulas.values()):
        np.testing.assert_allclose(results[f"f{n}"], expected, rtol=1e-13)


@pytest.mark.parametrize(
    ("lines", "start"),
    [
        ("[grid]\nsize = 0,5", "p.ini:9: the comma"),
        ("[initial]\nU = 1", "p.ini:9: plugin 'p' has no field 'U'"),
        ("[initial]\nu = file(gone.npy)", "p.ini:9: cannot read 'gone.npy'"),
        ("[initial]\nu = file(bad.csv)", "bad.csv:3: column 1"),
        ("[initial]\nu = file(bad.npy)", "bad.npy: the value at index [7] is NaN"),
        ("[initial]\nu = log(x - 4)", "p.ini:9: "),
        ("[devices]\nuse = 99", "p.ini:9: there is no device 99"),
    ],
)
def test_bad_input_is_rejected_at_its_line_and_nothing_is_written(solver, lines, start):
    write_problem(solver, "//@ field u\nvoid update(CELL) { next(u) = u; }", rest=lines)
    (solver.directory / "bad.csv").write_text("1\n2\nthree\n4\n")
    np.save(solver.directory / "bad.npy", [0] * 7 + [np.nan])
    result = solver("run", "p.ini", "--engine.sweep=plain")
    assert (result.status, result.stderr[: len(start)]) == (2, start)
    assert not (solver.directory / "out").exists()


def test_a_compile_error_names_the_users_file_and_line(solver):
    write_problem(solver, '//@ field u\n#include "part.h"\n\nvoid update(CELL) { next(u) = f(u) + missing; }')
    (solver.directory / "part.h").write_text("\nreal f(real a) { return a * absent; }\n")
    result = run(solver, "p.ini")
    assert result.status == 2
    assert result.stderr.splitlines() == [
        "part.h:2: use of undeclared identifier 'absent'",
        "p.cl:4: use of undeclared identifier 'missing'",
    ]
    assert not (solver.directory / "out").exists()


def test_an_edit_takes_effect_even_with_the_same_size_and_date(solver):
    write_problem(solver, '//@ field u\n#include "part.h"\nvoid update(CELL) { next(u) = 10 + PART; }')
    plugin, part = solver.directory / "p.cl", solver.directory / "part.h"
    part.write_text("#define PART 1\n")
    for file, old, new, expected in [(part, "", "", 11), (part, "1", "2", 12), (plugin, "10", "20", 22)]:
        file.write_text(file.read_text().replace(old, new))
        os.utime(file, (0, 0))
        assert final(solver, run(solver, "p.ini"))["u"][0] == expected


@pytest.mark.parametrize(
    ("sweep", "read", "advice"),
    [("cpu", "along(u, 0, -3)", "//@ radius 3"), ("gpu", "at(u, 1, 1, 0)", "//@ shape box")],
)
def test_a_read_beyond_the_reach_stops_the_run_even_in_a_rare_branch(solver, sweep, read, advice):
    rare = "x == 40.5 && y == 20.5 && u == 5"
    write_problem(
        solver, f"//@ field u\nvoid update(CELL) {{ next(u) = {rare} && {read} > 0 ? 0 : u + 1; }}", "64 48", ""
    )
    assert (final(solver, run(solver, "p.ini", "--time.steps=5", f"--engine.sweep={sweep}"))["u"] == 5).all()
    result = run(solver, "p.ini", "--time.steps=9", f"--engine.sweep={sweep}")
    assert result.status == 2
    assert result.stderr.startswith("p.cl")
    assert advice in result.stderr


def test_a_read_beyond_the_reach_in_the_first_step_leaves_earlier_results_alone(solver):
    plugin = "//@ field u\n//@ stages 2\nvoid update(CELL) {{ next(u) = stage == 0 ? 1 : along(u, 0, {}); }}"
    # Only the initial state would send the second stage too far, and that never sees it.
    write_problem(solver, plugin.format("u > 2 ? 2 : 1"))
    assert (final(solver, run(solver, "p.ini"))["u"] == 1).all()
    earlier = contents(solver.directory / "out")
    write_problem(solver, plugin.format(2))
    result = run(solver, "p.ini", "--devices=0,0")
    assert (result.status, "//@ radius 2" in result.stderr) == (2, True)
    assert contents(solver.directory / "out") == earlier


def test_names_that_drivers_or_the_engine_also_use_work(solver):
    write_problem(
        solver,
        """//@ field length
//@ field step = 1
//@ vector normalize
//@ parameter M_PI = 2
//@ parameter min = 3
//@ parameter value = 4
//@ option run = 5
//@ option site = 6
//@ option position = 7
//@ option now = 8
//@ max distance
real distance(CELL) { return length; }
real options(CELL) { return run + site + position + now; }
void update(CELL) { next(length) = along(step, 0, 1) + normalize[0] + M_PI + min + value + options(HERE); }
""",
        rest="",
    )
    assert (final(solver, run(solver, "p.ini"))["length"] == sum(range(9))).all()


def test_a_reserved_name_is_rejected_at_its_directive(solver):
    write_problem(solver, "//@ field u\n//@ parameter half = 1\nvoid update(CELL) { next(u) = half; }")
    result = run(solver, "p.ini")
    assert result.status == 2
    assert result.stderr.startswith("p.cl:2: the name 'half' is reserved")
