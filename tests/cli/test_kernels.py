"""Every engine configuration gives the plain sweep's bits, and Oclgrind finds no data race or invalid access."""

import csv
import os
import shutil
from dataclasses import dataclass, replace

import h5py
import numpy as np
import pytest
import test_devices
import test_mpi
from PIL import Image

COUPLED_PLUGIN = """//@ field a
//@ field b
//@ parameter gain
//@ shape {shape}
void update(CELL) {{
  next(a) = a + (unit_laplacian(a) + along(gain, DIMS - 1, 1) * b + {more}) / 16;
  next(b) = b + a / 8;
}}
real energy(CELL) {{ return a * along(a, DIMS - 1, -1); }}
"""
STAR = COUPLED_PLUGIN.format(shape="star", more="0")
BOX = COUPLED_PLUGIN.format(shape="box", more="at(a, 1, -1, 1) - at(a, -1, 1, -1)")
COUPLED_CONFIG = "[parameters]\ngain = random(1)\n[initial]\na = random(2)\nb = random(3)\n"
WAVE_CONFIG = "[parameters]\norder = {}\nc = 1 + random(1)\n[initial]\nu = random(2)\nv = random(3)\n"
BOUNDARIES = "[boundary]\nall = wall\n{0}.xmin = dirichlet(t)\n{0}.xmax = neumann(0.5)\n"
PERIODIC = "[boundary]\nall = periodic\n"
SPONGE_LAYERS = "ymin = absorbing(5)\nymax = absorbing(7)\n"
ABSORBING = "[boundary]\nall = absorbing({})\n"
PROFILE = "a.xmax = ghost(y / 9)\n"


def make_source_and_probe(field, at):
    return f"[source.s]\nfield = {field}\nat = {at}\nvalue = 1 + t\n[probe.p]\nat = {at}\n"


@dataclass
class Case:
    plugin: str  # a name, or the text
    cells: str
    steps: int
    sections: str
    precision: str = "float"

    def run(self, solver, *options, launcher=(), env=None):
        plugin = self.plugin
        if "\n" in plugin:
            plugin = "p.cl"
            (solver.directory / plugin).write_text(self.plugin)
        (solver.directory / "p.ini").write_text(
            f"plugin = {plugin}\nprecision = {self.precision}\n[grid]\ncells = {self.cells}\n"
            f"[time]\nsteps = {self.steps}\ndt = 0.125\n[output]\ndiagnostics_steps = 1000\n{self.sections}"
        )
        arguments = ["run", "p.ini", "--out=out", "--overwrite", *options]
        if launcher:
            arguments = [*launcher[1:], solver.executable, *arguments]
            solver = replace(solver, executable=launcher[0])
        return solver(*arguments, env=env)

    def solve(self, solver, *options, launcher=(), env=None):
        """The bytes of the fields and the probes, and the energies."""
        result = self.run(solver, *options, launcher=launcher, env=env)
        assert (result.status, result.stderr) == (0, ""), options
        assert "cannot run" not in result.stdout
        out = solver.directory / "out"
        with h5py.File(out / "final.h5") as file:
            bits = {name: item[()].tobytes() for name, item in file.items() if isinstance(item, h5py.Dataset)}
        bits |= {file.name: file.read_bytes() for file in out.glob("probes.csv")}
        energies = [float(row["energy"]) for row in csv.DictReader((out / "diagnostics.csv").read_text().splitlines())]
        return bits, energies

    def check(self, solver, *option_sets, launcher=(), env=None):
        expected, expected_energies = self.solve(solver, "--engine.sweep=plain", "--devices=0")
        for options in option_sets:
            bits, energies = self.solve(solver, *options, launcher=launcher, env=env)
            assert [name for name in expected if bits[name] != expected[name]] == [], options
            assert energies == pytest.approx(expected_energies, rel=1e-11), options


def make_engine_options(sweep, fuse=None, tile=None, devices="0"):
    options = {"engine.sweep": sweep, "engine.fuse": fuse, "engine.tile": tile, "devices": devices}
    return [f"--{key}={value}" for key, value in options.items() if value is not None]


# Patches that overlap write the same values, which Oclgrind allows by default.
OCLGRIND = ["oclgrind", "--data-races", "--num-threads", 1, "--max-errors", 3]
# Two threads cannot use Oclgrind at once, so each worker gets a process.
TWO_WORKERS = ["mpirun", *test_mpi.MPIRUN, "-n", 2, *OCLGRIND]
needs_mpi = test_mpi.pytestmark
LINE = Case(STAR, "203", 7, COUPLED_CONFIG + BOUNDARIES.format("a") + make_source_and_probe("a", "101"))

# Together, these cover each copy of the sweeps' loops. Those with temporal blocking end on a partial pass.
OCLGRIND_CASES = {
    "line": (LINE, make_engine_options("gpu", 4, "8 4 4")),
    "2D star": (
        Case(STAR, "53 19", 3, COUPLED_CONFIG + BOUNDARIES.format("a") + make_source_and_probe("a", "9 12")),
        make_engine_options("gpu", 2, "8 1 4 1 3 8 2"),
    ),
    "2D layers": (
        Case(
            STAR,
            "45 31",
            3,
            COUPLED_CONFIG + "[boundary]\nall = wall\nxmin = absorbing(15)\n" + PROFILE + SPONGE_LAYERS,
        ),
        make_engine_options("gpu", 2, "4 1 4 1 3 8 2 0 3"),
    ),
    "2D box": (
        Case(BOX, "21 18", 3, COUPLED_CONFIG + PERIODIC, "double"),
        make_engine_options("gpu", 2, "8 1 2 1 3 0 0"),
    ),
    "2D wave": (
        Case("wave", "29 10", 2, WAVE_CONFIG.format(4) + BOUNDARIES.format("u") + make_source_and_probe("v", "9 7")),
        make_engine_options("gpu", 1),
    ),
    "3D star": (
        Case(STAR, "9 4 14", 3, COUPLED_CONFIG + PERIODIC + "zmin = wall\nzmax = zero_gradient\n"),
        make_engine_options("gpu", 2, "4 3 4 4 3 1 1 0 1"),
    ),
    "3D layers": (
        Case(STAR, "7 3 12", 2, COUPLED_CONFIG + "[boundary]\nall = absorbing(2)\nymin = wall\n"),
        make_engine_options("gpu", 2, "4 3 2 2 1 1 0 7"),
    ),
    "3D box": (
        Case(BOX, "9 3 8", 3, COUPLED_CONFIG + BOUNDARIES.format("a") + make_source_and_probe("a", "1 1 4")),
        make_engine_options("gpu", 2, "6 4 2 2"),
    ),
    "3D wave": (
        Case("wave", "11 7 6", 2, WAVE_CONFIG.format(2) + PERIODIC),
        make_engine_options("gpu", 1, "4 2 4 4 3 1 2"),
    ),
    "3D direct": (
        Case("wave", "5 5 9", 2, WAVE_CONFIG.format(8) + BOUNDARIES.format("u"), "double"),
        make_engine_options("gpu", 1),
    ),
}


@needs_mpi
@pytest.mark.parametrize("name", OCLGRIND_CASES)
def test_the_gpu_sweep_is_clean_under_oclgrind(solver, name):
    case, options = OCLGRIND_CASES[name]
    case.check(solver, options, launcher=TWO_WORKERS)


@pytest.mark.slow
@needs_mpi
@pytest.mark.parametrize("name", OCLGRIND_CASES)
def test_the_cpu_sweep_is_clean_under_oclgrind(solver, name):
    OCLGRIND_CASES[name][0].check(
        solver, make_engine_options("cpu", 1), make_engine_options("cpu", 2), launcher=TWO_WORKERS
    )


# Both CPU kernels, with and without the ring buffer of temporal blocking. One worker needs no MPI.
@pytest.mark.parametrize(("name", "fuse"), [("line", 2), ("2D star", 2), ("2D wave", 1), ("3D box", 2)])
def test_the_cpu_sweep_stays_in_bounds_on_one_worker(solver, name, fuse):
    OCLGRIND_CASES[name][0].check(solver, make_engine_options("cpu", fuse), launcher=OCLGRIND)


def edit_kernel_copy(solver, file, old, new):
    """Copies the resources and replaces the first `old` in the kernel `file`. Returns the environment and the line."""
    home = solver.directory / "home"
    for name in "kernels", "plugins":
        shutil.copytree(solver.root / name, home / name)
    path = home / "kernels" / file
    text = path.read_text()
    path.write_text(text.replace(old, new, 1))
    return {"HALOCLINE_HOME": home}, text.count("\n", 0, text.index(old)) + 1


@pytest.mark.parametrize("file", ["gpu/local_halo_exchange.cl", "auxiliary/reduce.cl"])
def test_oclgrind_detects_a_missing_barrier(solver, file):
    env, _ = edit_kernel_copy(solver, file, "barrier(CLK_LOCAL_MEM_FENCE)", "")
    result = LINE.run(solver, *make_engine_options("gpu", 4, "8 4 4"), launcher=OCLGRIND, env=env)
    assert "data race at local memory" in result.stderr


def test_a_compile_error_names_its_kernel_file_and_line(solver):
    env, line = edit_kernel_copy(solver, "stencil/cell.cl", "cell->fault = 0;", "cell->fault = undeclared;")
    assert f"kernels/stencil/cell.cl:{line}:" in LINE.run(solver, env=env).stderr


# PoCL honours #line, and Oclgrind ignores it.
@pytest.mark.parametrize("launcher", [(), OCLGRIND], ids=["PoCL", "Oclgrind"])
def test_a_compile_error_in_a_plugin_names_its_file_and_line(solver, launcher):
    case = replace(LINE, plugin=STAR.replace("b + a / 8", "undeclared"))
    assert "p.cl:7: " in case.run(solver, launcher=launcher).stderr


def test_a_cpu_fills_the_ghost_cells_in_the_halo_of_a_neighbour_with_another_sweep(solver, tmp_path):
    env = test_devices.drivers(tmp_path, test_devices.POCL.read_text(), test_devices.OCLGRIND)
    case = Case(BOX, "9 5 8", 3, COUPLED_CONFIG + BOUNDARIES.format("a"))
    case.check(solver, ["--devices=0,1", "--devices.shares=1 1"], ["--devices=1,0", "--devices.shares=1 1"], env=env)


def make_wave_case(cells, at, order, c="1 + random(1)", boundaries=""):
    sections = (
        WAVE_CONFIG.format(order).replace("1 + random(1)", c)
        + BOUNDARIES.format("u")
        + boundaries
        + make_source_and_probe("v", at)
    )
    return Case("wave", cells, 13, sections)


# Offsets known only at run time, a private array, and min and max of every kind of argument.
SORTING_PLUGIN = """//@ field a
//@ field b
//@ parameter gain
//@ radius 2
//@ shape box
void update(CELL) {
  real near[5];
  for (int n = 0; n < 5; ++n) near[n] = at(a, n - 2, clamp((int)(b * 8) - 4, -2, 2), 0);
  for (int n = 1; n < 5; ++n) {
    for (int m = n; m > 0 && near[m] < near[m - 1]; --m) {
      const real lower = near[m];
      near[m] = near[m - 1];
      near[m - 1] = lower;
    }
  }
  next(a) = near[min(4, (int)(gain * 5))] / 2 + along(gain, (int)(b * 2), max(-1, (int)(a * 3) - 2) / 2) / 2;
  next(b) = a > 0.5 ? fmin(max(-0.0, 0 * b), min(0, -0.0 * a)) : clamp(b + a, 0, 0.75);
}
"""
POINTWISE = """//@ field a
//@ field b
//@ parameter gain
//@ radius 0
void rate(CELL) { ddt(a) = b * gain - a; ddt(b) = t - a * a; }
"""
TRANSCENDENTAL = STAR.replace(
    "b + a / 8", "sin(9 * a) + exp(-b * b) * pow(2 + tanh(a), gain) / 9 + log(2 + cos(x * t))"
)
GAS = "[initial]\nrho = 1 + random(1)\nv_x = random(2) - 0.5\nv_y = random(3) - 0.5\np = 0.1\n[boundary]\nall = wall\n"
HEAT = "[parameters]\nalpha = 1\n[initial]\nu = random(1)\n"
PULSE = "[parameters]\nalpha = 0.001\n[initial]\nu = x == 150.5 && y < 1\n[boundary]\nall = dirichlet(0)\n"

# Cases that the random problems of tests/engine/test_same_bits.cpp do not cover.
EDGE_CASES = {
    "tall": Case(BOX, "3 100000", 7, COUPLED_CONFIG + BOUNDARIES.format("a")),
    "wide": Case(BOX, "100000 3", 7, COUPLED_CONFIG + BOUNDARIES.format("a")),
    "several tiles": Case(STAR, "1100 101 9", 9, COUPLED_CONFIG + BOUNDARIES.format("a")),
    "wave 1D": make_wave_case("5003", "2501", 8, "1 + random(1) / (1 + t)"),
    "wave 2D": make_wave_case("131 67", "64 33.5", 4, "1 + x / (200 + t)", SPONGE_LAYERS),
    "wave 2D, order 8, double": Case("wave", "4099 257", 13, WAVE_CONFIG.format(8) + BOUNDARIES.format("u"), "double"),
    "wave 3D": make_wave_case("37 21 43", "0.2 20 21.5", 8),
    "wave 3D, periodic": Case(
        "wave", "35 9 30", 13, WAVE_CONFIG.format(2) + PERIODIC + "xmin = dirichlet(t)\nxmax = wall\n"
    ),
    "layers 1D": Case(STAR, "20011", 70, COUPLED_CONFIG + ABSORBING.format(2700)),
    "layers 2D": Case("wave", "1031 257", 13, WAVE_CONFIG.format(4) + ABSORBING.format(17)),
    "layers 3D": Case("heat", "67 19 23", 11, HEAT + ABSORBING.format(3)),
    "vectors at walls": Case("euler", "45 38", 5, GAS),
    "radius 0": Case(POINTWISE, "33 5 17", 7, COUPLED_CONFIG + make_source_and_probe("a", "3 2 8")),
    "sorter": Case(
        SORTING_PLUGIN,
        "67 41",
        7,
        COUPLED_CONFIG + BOUNDARIES.format("a").replace("dirichlet(t)", "wall").replace("neumann", "ghost"),
    ),
    "library functions": Case(
        TRANSCENDENTAL, "67 41", 7, COUPLED_CONFIG + BOUNDARIES.format("a") + "a.ymin = ghost(sin(x + t))\n"
    ),
    "denormal tails": Case("heat", "301 40", 40, PULSE),
}
IN_CI = ["wide", "layers 2D", "layers 3D", "wave 3D", "sorter"]


@pytest.mark.parametrize("name", [pytest.param(n, marks=() if n in IN_CI else pytest.mark.slow) for n in EDGE_CASES])
def test_every_sweep_depth_and_split_gives_the_same_bits(solver, name):
    option_sets = [
        make_engine_options(sweep, fuse, devices=use)
        for sweep in ("cpu", "gpu")
        for fuse, use in [(1, "0,0"), (None, "0,0,0")]
    ]
    EDGE_CASES[name].check(solver, make_engine_options("cpu"), *option_sets)


@pytest.mark.slow
def test_a_colour_image_gives_the_same_bits_on_several_workers(solver):
    pixels = np.random.default_rng(1).integers(0, 256, (47, 70, 3), "u1")
    Image.fromarray(pixels).save(solver.directory / "in.png")
    sections = "[parameters]\nalpha = 1\n[initial]\nu = file(in.png)\n" + PERIODIC + make_source_and_probe("u", "9 23")
    Case("heat", "70 47", 9, sections).check(
        solver, *(make_engine_options(sweep, 3, devices="0,0,0") for sweep in ("cpu", "gpu"))
    )


def test_a_device_without_double_gives_the_same_bits_in_float(solver):
    shim = solver.executable.parents[1] / "tests/cli/libfaults.so"
    asan = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    launcher = ["env", f"LD_PRELOAD={shim}", "FAULT_CALL=double", "FAULT_FROM=1", f"ASAN_OPTIONS={asan}"]
    assert "no double" in LINE.run(solver, "--precision=double", launcher=launcher).stderr
    expected, expected_energies = LINE.solve(solver, *make_engine_options("plain"))
    bits, energies = LINE.solve(solver, *make_engine_options("cpu", devices="0,0"), launcher=launcher)
    assert bits == expected
    assert energies == pytest.approx(expected_energies, rel=1e-7)
