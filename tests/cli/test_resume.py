"""Checkpoints: a run that is stopped in any way and resumed equals one that never was."""

import random
import re
import shutil
import signal
import time

import h5py
import numpy as np
import pytest
from results import (
    BURGERS_PLUGIN,
    Background,
    assert_same_run,
    contents,
    fields,
    names,
    solve,
    summary,
    table,
    wait_until,
    write_problems,
)

ENDLESS = ["--time.steps=1e12", "--output.every=1e9", "--output.diagnostics_steps=500", "--output.probe_steps=100"]
SPLITS = [["--devices=0"], ["--devices=0,0"], ["--devices=0,0,0", "--devices.shares=3 1 2"]]


@pytest.fixture(autouse=True)
def problems(solver):
    write_problems(solver.directory)


@pytest.mark.parametrize("kills", [3, pytest.param(25, marks=pytest.mark.slow)])
@pytest.mark.parametrize("config", ["wave.ini", "burgers.ini"])
def test_killed_run_resumes_on_another_split(solver, config, kills):
    chance = random.Random(f"{config} {kills}")
    options = ["--time.end=4", "--output.every=0.25", "--output.diagnostics_steps=7", "--output.probe_steps=3"]
    reference = solve(solver, config, "whole", *options)
    for kill in range(kills):
        out = solver.directory / f"killed-{kill}"
        before, after = chance.sample(SPLITS, 2)
        # The moment is a random time after a random snapshot, so that it falls inside the run on any machine.
        snapshot = out / f"snapshot-{chance.randrange(14):06}.h5" if kill else out / "diagnostics.csv"
        interval = chance.choice(["auto", "0.005"])
        with Background(
            solver, "run", config, "--out", out, *options, *before, f"--output.checkpoint_seconds={interval}"
        ) as run:
            wait_until(snapshot.exists, run)
            time.sleep(chance.uniform(0, summary(reference)["stepping_seconds"] / 8) if kill else 0)
        for path in out.glob("*.h5"):
            assert fields(path)["format_version"] == 1
        assert_same_run(solve(solver, config, out, "--resume", *options, *after), reference)


@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9), (None, 142)]
)
def test_stopped_run_goes_on_from_its_checkpoint(solver, stop, status):
    out = solver.directory / "out"
    options = [*ENDLESS, "--output.fields=none"]
    limits = {None: ["--time.wall_limit=0.01"], signal.SIGKILL: ["--output.checkpoint_seconds=0.01"]}.get(stop, [])
    with Background(solver, "run", "wave.ini", "--out", out, *options, *limits) as run:
        if stop == signal.SIGKILL:
            wait_until((out / "checkpoint.h5").exists, run)
        elif stop:
            wait_until(lambda: (out / "probes.csv").exists() and len(table(out / "probes.csv")) > 0, run)
        if stop:
            run.send_signal(stop)
        stdout, stderr = run.communicate(timeout=60)
    assert (run.returncode, stderr) == (status, "")
    step = fields(out / "checkpoint.h5")["step"]
    if stop != signal.SIGKILL:
        assert "--resume" in stdout
        assert (summary(out)["status"], summary(out)["steps"]) == ("stopped", step)

    options = [*ENDLESS, f"--time.steps={step + 123}", "--output.fields=u"]
    solve(solver, "wave.ini", out, "--resume", *options)
    assert summary(out)["first_step"] == step > 0
    reference = solve(solver, "wave.ini", "whole", *options)
    assert not (out / "checkpoint.h5").exists()
    assert fields(out / "final.h5") == fields(reference / "final.h5")
    assert (out / "probes.csv").read_bytes() == (reference / "probes.csv").read_bytes()


@pytest.mark.parametrize("config", ["wave.ini", "burgers.ini"])
def test_finished_run_is_left_alone_or_extended(solver, config):
    options = ["--output.diagnostics_steps=1"]
    out = solve(solver, config, "out", *options)
    before = contents(out)
    assert contents(solve(solver, config, "out", "--resume", *options)) == before
    solve(solver, config, "out", "--resume", "--time.end=1", *options)
    assert_same_run(out, solve(solver, config, "whole", "--time.end=1", *options))


def test_longer_interval_replaces_no_earlier_snapshot(solver):
    out = solve(solver, "wave.ini", "out")
    solve(solver, "wave.ini", "out", "--resume", "--time.end=1.5", "--output.every=0.5")
    times = [fields(path)["time"] for path in sorted(out.glob("snapshot-*.h5"))]
    assert times == pytest.approx([0, 0.125, 0.25, 0.375, 0.5, 1, 1.5], abs=1e-12)


def test_index_lists_only_files_with_the_fields_it_names(solver):
    out = solve(solver, "wave.ini", "out", "--output.fields=u")
    solve(solver, "wave.ini", "out", "--resume", "--time.end=0.625")
    listed = re.findall(r">([^<>]+):/([uv])<", (out / "fields.xdmf").read_text())
    assert listed == [("snapshot-000005.h5", "u"), ("snapshot-000005.h5", "v")]


def test_damaged_checkpoints_are_passed_over(solver):
    reference = solve(solver, "wave.ini", "whole")
    out = shutil.copytree(reference, solver.directory / "out")
    for name in "final.h5", "snapshot-000004.h5", "snapshot-000003.h5":
        (out / name).write_bytes((out / name).read_bytes()[:-100])
    result = solver("run", "wave.ini", "--out", out, "--resume")
    assert "from snapshot-000002.h5" in result.stdout
    assert "final.h5 cannot be read" in result.stdout
    assert_same_run(out, reference)


def test_changed_problem_is_rejected_by_name_and_nothing_is_lost(solver):
    out = solve(solver, "burgers.ini", "out")
    before = contents(out)
    (solver.directory / "edited.cl").write_text(BURGERS_PLUGIN.replace("/ 2;", "/ 3;"))
    for change, words in {
        "--grid.cells=300": "grid.cells is 300, but the checkpoint has 301",
        "--grid.size=2": "grid.size",
        "--grid.origin=0.125": "grid.origin is 0.125",
        "--precision=float": "precision is float",
        "--plugin=edited.cl": "plugin 'edited' differs",
        "--probe.other.at=0.25 --time.end=1": "other columns",
        "--initial.u=1": "the change to initial.u would have no effect",
        "--time.end=0.25": "has already reached",
        "--output.fields=none --time.end=1": "out of date",
        "--overwrite": "give one of them",
    }.items():
        result = solver("run", "burgers.ini", "--out", out, "--resume", *change.split())
        assert result.status == 2, change
        assert words in result.stderr
        assert contents(out) == before
    assert "add --out" in solver("run", "burgers.ini", "--resume").stderr


def test_changed_parameter_is_pointed_out(solver):
    solve(solver, "wave.ini", "out")
    result = solver("run", "wave.ini", "--out", "out", "--resume", "--time.end=1", "--parameters.c=0.5")
    assert "changed since the checkpoint: parameters.c\n" in result.stdout


def test_results_without_a_usable_checkpoint_are_kept(solver):
    out = solve(solver, "wave.ini", "none", "--output.fields=none")
    assert "kept no checkpoint" in solver("run", "wave.ini", "--out", out, "--resume").stderr
    out = solve(solver, "wave.ini", "future", "--time.steps=0")
    for path in out.glob("*.h5"):
        with h5py.File(path, "r+") as file:
            file.attrs["format_version"] = 2
    before = contents(out)
    assert "format_version 2" in solver("run", "wave.ini", "--out", out, "--resume").stderr
    assert contents(out) == before


def test_snapshot_of_format_1_opens_and_resumes(solver):
    fixture = solver.root / "tests/cli/format-1"
    out = solver.directory / "out"
    out.mkdir()
    shutil.copy(fixture / "snapshot-000001.h5", out)
    solve(solver, fixture / "shift.ini", out, "--resume")
    assert summary(out)["first_step"] == 3
    assert "snapshot-000000.h5" not in names(out)
    for name, steps in ("snapshot-000001.h5", 3), ("final.h5", 6):
        with h5py.File(out / name) as file:
            np.testing.assert_array_equal(file["u"], np.roll(file["x"], steps))
