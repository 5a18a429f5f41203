"""An HDF5 input never makes the solver read another file."""

import os

import h5py
import numpy as np
import pytest

CONFIG = "plugin = heat\n[time]\nsteps = 0\n[parameters]\nalpha = 1\n[boundary]\nall = wall\n[engine]\nsweep = plain\n"


def create_virtual_dataset(file, source_path):
    layout = h5py.VirtualLayout((4,), "f8")
    layout[:] = h5py.VirtualSource(source_path, "values", (4,))
    file.create_virtual_dataset("u", layout)


@pytest.mark.parametrize("argument", ["input.h5:u", "input.h5"])
@pytest.mark.parametrize("source", ["source.h5", "missing.h5", "fifo"])
@pytest.mark.parametrize("kind", ["virtual", "external link", "soft link", "raw"])
def test_reference_to_another_file_is_rejected(solver, kind, source, argument):
    (solver.directory / "heat.ini").write_text(CONFIG)
    source_path = str(solver.directory / source)
    with h5py.File(solver.directory / "input.h5", "w") as file:
        if kind == "virtual":
            create_virtual_dataset(file, source_path)
        elif kind == "external link":
            file["u"] = h5py.ExternalLink(source_path, "values")
        elif kind == "soft link":
            file["group"] = h5py.ExternalLink(source_path, "/")
            file["u"] = h5py.SoftLink("/group/values")
        else:
            file.create_dataset("u", (4,), "f8", external=[(source_path, 0, 32)])
    os.mkfifo(solver.directory / "fifo")  # opening it would block
    with h5py.File(solver.directory / "source.h5", "w") as file:
        file["values"] = np.ones(4)
    result = solver("run", "heat.ini", f"--initial.u=file({argument})", timeout=60)
    assert result.status == 2
    assert ("external links" if "link" in kind else "virtual, or keeps its values in other") in result.stderr


def test_soft_link_within_the_file_is_followed(solver):
    (solver.directory / "heat.ini").write_text(CONFIG)
    with h5py.File(solver.directory / "input.h5", "w") as file:
        file["values"] = np.arange(4.0)
        file["u"] = h5py.SoftLink("/values")
        file["unused"] = h5py.ExternalLink("missing.h5", "values")
    assert solver("run", "heat.ini", "--initial.u=file(input.h5:u)", "--out", "out").status == 0
    with h5py.File(solver.directory / "out/final.h5") as file:
        np.testing.assert_array_equal(file["u"], np.arange(4.0))
