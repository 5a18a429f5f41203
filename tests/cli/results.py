"""Two small problems, and ways to start runs and to compare what they leave."""

import csv
import json
import subprocess
import time

import h5py
import numpy as np

# A fixed dt, and a stored state that differs from what the results show.
WAVE = """
plugin = wave
[grid]
cells = 301
size = 1
[time]
end = 0.5
[parameters]
c = 1
[initial]
u = exp(-200 * (x - 0.3)^2)
[boundary]
xmin = dirichlet(0)
xmax = dirichlet(0)
[probe.middle]
at = 0.5
[output]
every = 0.125
"""

# dt follows the largest value.
BURGERS_PLUGIN = """
//@ field u
void update(CELL) { next(u) = u - dt / dx * (u * u - along(u, 0, -1) * along(u, 0, -1)) / 2; }
real energy(CELL) { return u * u / 2; }
real max_dt(CELL) { return dx / u; }
"""
BURGERS = """
plugin = burgers.cl
[grid]
cells = 301
size = 1
[time]
end = 0.5
[initial]
u = 1 + exp(-200 * (x - 0.3)^2)
[boundary]
all = periodic
[probe.middle]
at = 0.5
[output]
every = 0.125
"""


def write_problems(directory):
    (directory / "wave.ini").write_text(WAVE)
    (directory / "burgers.ini").write_text(BURGERS)
    (directory / "burgers.cl").write_text(BURGERS_PLUGIN)


def solve(solver, config, out, *options):
    result = solver("run", config, "--out", out, *options)
    assert (result.status, result.stderr) == (0, "")
    return solver.directory / out


def wait_until(condition, process):
    deadline = time.monotonic() + 300
    while not condition():
        assert process.poll() is None or condition(), process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.002)


class Background(subprocess.Popen):
    """A command that is killed when its `with` block ends."""

    def __init__(self, solver, *arguments, stdout=subprocess.PIPE, env=None):
        command = [solver.executable, *map(str, arguments)]
        super().__init__(command, cwd=solver.directory, stdout=stdout, stderr=subprocess.PIPE, text=True, env=env)

    def __exit__(self, *details):
        self.kill()
        super().__exit__(*details)


def names(directory):
    return {path.name for path in directory.iterdir()} - {"report.html"}


def contents(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def summary(directory):
    return json.loads((directory / "summary.json").read_text())


def table(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def fields(path):
    """The bits of every dataset at the root, with the step and time."""
    with h5py.File(path) as file:
        return {name: file[name][()].tobytes() for name in file if name != "state"} | dict(file.attrs)


def assert_same_run(directory, reference):
    assert names(directory) == names(reference)
    for path in reference.glob("*.h5"):
        assert fields(directory / path.name) == fields(path), path.name
    for name in names(reference) & {"probes.csv", "final.csv", "fields.xdmf"}:
        assert (directory / name).read_bytes() == (reference / name).read_bytes(), name
    rows, expected = (
        np.loadtxt(each / "diagnostics.csv", delimiter=",", skiprows=1) for each in (directory, reference)
    )
    np.testing.assert_array_equal(rows[:, :2], expected[:, :2])
    np.testing.assert_allclose(rows[:, 2:], expected[:, 2:], rtol=1e-12)
