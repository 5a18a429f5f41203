"""Runs a problem and hands back its results as arrays."""

import csv
import tempfile
from pathlib import Path

import h5py
import numpy as np
from results import solve, summary


def read_fields(path):
    with h5py.File(path) as file:
        return {name: file[name][()] for name in file if name != "state"} | dict(file.attrs)


class Run:
    """`run["u"]` is a final field or coordinate, and `run.probes["sensor.u"]` a column."""

    def __init__(self, directory):
        self.directory = directory
        self.summary = summary(directory)
        self.final = read_fields(directory / "final.h5")

    def __getitem__(self, name):
        return self.final[name]

    def columns(self, name):
        with (self.directory / name).open(newline="") as file:
            header, *rows = csv.reader(file)
        return dict(zip(header, np.array(rows, float).T, strict=True))

    @property
    def diagnostics(self):
        return self.columns("diagnostics.csv")

    @property
    def probes(self):
        return self.columns("probes.csv")

    @property
    def snapshots(self):
        return [read_fields(path) for path in sorted(self.directory.glob("snapshot-*.h5"))]


def write_config(solver, settings):
    """`settings` maps keys, as on the command line, to values. A plugin of several lines is saved beside it."""
    if "\n" in settings["plugin"]:
        (solver.directory / "test.cl").write_text(settings["plugin"])
        settings = settings | {"plugin": "test.cl"}
    sections = {"": []}
    for name, value in settings.items():
        words = name.split(".")
        depth = 2 if words[0] in ("source", "probe") else min(1, len(words) - 1)
        sections.setdefault(".".join(words[:depth]), []).append(f"{'.'.join(words[depth:])} = {value}\n")
    path = solver.directory / "test.ini"
    path.write_text("".join((f"[{name}]\n" if name else "") + "".join(lines) for name, lines in sections.items()))
    return path


def run_config(solver, path, overrides=None):
    options = [f"--{key}={value}" for key, value in (overrides or {}).items()]
    return Run(solve(solver, path, Path(tempfile.mkdtemp(dir=solver.directory)) / "out", *options))


def run(solver, settings):
    return run_config(solver, write_config(solver, settings))


def run_example(solver, name, overrides=None):
    return run_config(solver, solver.root / "configs" / f"{name}.ini", overrides)


def from_array(solver, name, values):
    np.save(solver.directory / f"{name}.npy", values)
    return f"file({name}.npy)"


def largest(values):
    return np.abs(values).max()


def drift(column):
    return largest(column / column[0] - 1)


def orders(errors):
    """Of errors at resolutions that double."""
    return np.log2(np.divide(errors[:-1], errors[1:]))
