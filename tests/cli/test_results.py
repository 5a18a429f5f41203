"""What a run prints and writes, read with the tools that users have."""

import contextlib
import os
import pty
import re
import signal

import h5py
import numpy as np
import pytest
import xarray
from PIL import Image
from results import Background, names, solve, summary, table, write_problems
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkIOXdmf2 import vtkXdmfReader
from vtkmodules.vtkIOXdmf3 import vtkXdmf3Reader

# With binary fractions throughout, a = x + 32 y + 1024 z + t and b = -x hold exactly, in float too.
DRIFT_PLUGIN = """
//@ field a
//@ field b
//@ radius 0
void update(CELL) { next(a) = a + dt; }
real energy(CELL) { return a; }
"""
CELLS, SPACING, ORIGIN = (7, 5, 3), (0.5, 0.25, 2), (-1, 2, 4)
WEIGHTS = (1, 32, 1024)
TIMES = (0, 1, 2)
SNAPSHOTS = [f"snapshot-00000{number}.h5" for number in range(3)]


def write_drift(directory, dims):
    def per_axis(values):
        return ", ".join(map(str, values[:dims]))

    (directory / "drift.cl").write_text(DRIFT_PLUGIN)
    (directory / "drift.ini").write_text(f"""
        plugin = drift.cl
        precision = {"float" if dims == 2 else "double"}
        [grid]
        cells = {per_axis(CELLS)}
        size = {per_axis(np.multiply(CELLS, SPACING))}
        origin = {per_axis(ORIGIN)}
        [time]
        end = 2
        dt = 0.25
        [initial]
        a = {" + ".join(["x", "32 * y", "1024 * z"][:dims])}
        b = -x
        [output]
        every = 1
        diagnostics_steps = 3
        """)


def centres(axis):
    return ORIGIN[axis] + (np.arange(CELLS[axis]) + 0.5) * SPACING[axis]


def meshes_over_time(index, reader_class):
    reader = reader_class()
    reader.SetFileName(str(index))
    reader.UpdateInformation()
    for time in reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS()):
        reader.UpdateTimeStep(time)
        mesh = reader.GetOutputDataObject(0)
        yield time, mesh.GetBlock(0) if mesh.IsA("vtkMultiBlockDataSet") else mesh


def point_values(mesh, name):
    return np.array([mesh.GetPointData().GetArray(name).GetTuple1(i) for i in range(mesh.GetNumberOfPoints())])


@pytest.mark.parametrize("dims", [1, 2, 3])
def test_each_value_is_found_at_its_coordinate(solver, dims):
    write_drift(solver.directory, dims)
    out = solve(solver, "drift.ini", "out", "--devices", "0,0")
    axes = "xyz"[:dims]
    initial = sum(WEIGHTS[axis] * centres(axis).reshape(-1, *[1] * axis) for axis in range(dims))
    common = {"summary.json", "diagnostics.csv", "fields.xdmf", "final.h5", *SNAPSHOTS}
    assert names(out) == common | ({"final.csv"} if dims == 1 else set())

    for name, time in [*zip(SNAPSHOTS, TIMES, strict=True), ("final.h5", 2)]:
        with h5py.File(out / name) as file:
            assert dict(file.attrs) == {"time": time, "step": 4 * time, "format_version": 1}
            assert file["a"].dtype == (np.float32 if dims == 2 else np.float64)
            np.testing.assert_array_equal(file["a"], initial + time)
            assert file["state/run.plugin"].asstr()[()].strip() == DRIFT_PLUGIN.strip()
            assert "use = 0,0" in file["state/run.config"].asstr()[()]

    with xarray.open_dataset(out / "final.h5", engine="h5netcdf") as data:
        assert data.a.dims == tuple(reversed(axes))
        for axis, name in enumerate(axes):
            np.testing.assert_array_equal(data[name], centres(axis))
        assert (data.a == 2 + sum(weight * data[name] for weight, name in zip(WEIGHTS, axes, strict=False))).all()

    for reader in vtkXdmfReader, vtkXdmf3Reader:
        times = []
        for time, mesh in meshes_over_time(out / "fields.xdmf", reader):
            points = np.array([mesh.GetPoint(i) for i in range(mesh.GetNumberOfPoints())])
            np.testing.assert_array_equal(point_values(mesh, "a"), initial.ravel() + time)
            np.testing.assert_array_equal(point_values(mesh, "a"), points @ WEIGHTS + time)
            np.testing.assert_array_equal(point_values(mesh, "b"), -points[:, 0])
            times.append(time)
        assert tuple(times) == TIMES

    volume = np.prod(SPACING[:dims])
    rows = [tuple(map(float, row.values())) for row in table(out / "diagnostics.csv")]
    assert rows == [(step, step / 4, (initial + step / 4).sum() * volume) for step in (0, 3, 6, 8)]
    figures = summary(out)
    expected = {"status": "done", "steps": 8, "time": 2, "dt": 0.25, "cells": initial.size, "energy": rows[-1][2]}
    assert {key: figures[key] for key in expected} == expected
    assert len(figures["devices"]) == 2
    assert sum(worker["cells"] for worker in figures["devices"]) == initial.size
    assert figures["cell_updates_per_second"] == pytest.approx(8 * initial.size / figures["stepping_seconds"])
    if dims == 1:
        rows = [{name: float(text) for name, text in row.items()} for row in table(out / "final.csv")]
        assert rows == [{"x": x, "a": x + 2, "b": -x} for x in centres(0)]


def test_chosen_fields_make_small_snapshots_and_none_makes_no_field_file(solver):
    write_drift(solver.directory, 1)
    out = solve(solver, "drift.ini", "some", "--output.fields=b")
    with h5py.File(out / SNAPSHOTS[-1]) as snapshot, h5py.File(out / "final.h5") as final:
        assert set(snapshot) == set(final) == {"b", "x", "state"}
        assert not set(snapshot["state"])
        np.testing.assert_array_equal(final["state/a"], centres(0) + 2)
    out = solve(solver, "drift.ini", "none", "--output.fields=none", "--output.checkpoint_seconds=1e-9")
    assert names(out) == {"summary.json", "diagnostics.csv"}


def test_colour_image_keeps_its_channels_and_orientation(solver):
    pixels = np.random.default_rng(1).integers(0, 200, (4, 6, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(solver.directory / "in.png")
    (solver.directory / "brighten.cl").write_text(
        "//@ field u\n//@ radius 0\nvoid update(CELL) { next(u) = u + 10; }\n"
    )
    (solver.directory / "image.ini").write_text(
        "plugin = brighten.cl\n[time]\nsteps = 2\n[initial]\nu = file(in.png)\n"
    )
    solve(solver, "image.ini", "out")
    out = solve(solver, "image.ini", "out", "--resume", "--time.steps=3")
    np.testing.assert_array_equal(Image.open(out / "final.png"), pixels + 30)
    with xarray.open_dataset(out / "final.h5", engine="h5netcdf") as data:
        np.testing.assert_array_equal(data.u.transpose("y", "x", "channel"), pixels + 30)
    [(_, mesh)] = meshes_over_time(out / "fields.xdmf", vtkXdmfReader)
    for channel in range(3):
        np.testing.assert_array_equal(point_values(mesh, f"u_{channel}"), pixels[..., channel].ravel() + 30)


def test_run_opens_with_its_plan_and_closes_with_a_new_directory(solver):
    write_drift(solver.directory, 1)
    options = ["run", "drift.ini", "--devices", "0,0", "--devices.shares=5 2", "--time.dt=0.3"]
    plan = solver(*options, "--dry-run").stdout
    assert not (solver.directory / "out").exists()
    for part in "drift on 7 cells, in double", "7 steps of dt = 0.285714, to t = 2", "cells 0 to 4", "cells 5 to 6":
        assert part in plan
    assert re.search(r"^Note .*dt", plan, re.MULTILINE)
    first = solver(*options)
    assert (first.status, first.stderr) == (0, "")
    assert first.stdout.startswith(plan)
    assert re.search(
        r"\nDone +at step 7, t = 2, in .*\nPlots    out/drift/report.html\nResults  out/drift\n$", first.stdout
    )
    assert solver(*options, "--quiet").stdout == ""
    assert names(solver.directory / "out") == {"drift", "drift-2"}


def test_terminal_gets_a_bar_that_fits_and_is_cleared(solver):
    write_problems(solver.directory)
    ours, theirs = pty.openpty()
    arguments = ["run", "wave.ini", "--time.end=1e6", "--output.every=1e6", "--output.probe_steps=1e6"]
    with Background(solver, *arguments, stdout=theirs, env=os.environ | {"TERM": "xterm"}) as run:
        os.close(theirs)
        text = ""
        while text.count("left") < 2:
            text += os.read(ours, 4096).decode()
        run.send_signal(signal.SIGINT)
        with contextlib.suppress(OSError):  # the terminal's end of file
            while part := os.read(ours, 4096):
                text += part.decode()
    os.close(ours)
    _, *bars, closing = text.split("\r\x1b[K")
    assert all(len(bar) < 80 for bar in bars)
    assert re.fullmatch(r"\[#* *\] +\d+% .*cell/s .* left  energy [\d.]+", bars[-1])
    assert closing.startswith("Stopped")
