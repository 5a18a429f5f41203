"""A resume detects changed inputs and edited or corrupt checkpoints."""

import json
import shutil

import h5py
import numpy as np
import pytest
from PIL import Image
from results import contents, fields, names, solve, summary, write_problems

HEAT = """
plugin = heat
[grid]
cells = 4
[time]
steps = 4
dt = 0.1
[parameters]
alpha = file(alpha.csv)
[initial]
u = file(initial.npy)
[boundary]
all = wall
[source.heater]
at = 1.5
value = file(signal.csv)
[engine]
sweep = plain
"""
WAVE_OPTIONS = ["--engine.sweep=plain"]


@pytest.fixture(autouse=True)
def problems(solver):
    write_problems(solver.directory)
    (solver.directory / "heat.ini").write_text(HEAT)
    (solver.directory / "alpha.csv").write_text("1\n1\n1\n1\n")
    (solver.directory / "signal.csv").write_text("0,1\n10,1\n")
    np.save(solver.directory / "initial.npy", [0.0, 0, 1, 1])


INPUT_EDITS = {
    "parameters.alpha": lambda directory: (directory / "alpha.csv").write_text("1\n1\n1\n0.5\n"),
    "initial.u": lambda directory: np.save(directory / "initial.npy", [0.0, 1, 0, 1]),
    "source.heater.value": lambda directory: (directory / "signal.csv").write_text("0,1\n11,1\n"),
}


@pytest.mark.parametrize("key", INPUT_EDITS)
def test_changed_input_file_is_reported(solver, key):
    out = solve(solver, "heat.ini", "out")
    before = contents(out)
    INPUT_EDITS[key](solver.directory)
    result = solver("run", "heat.ini", "--out", out, "--resume")
    assert result.status == 2
    assert f"the change to {key} would have no effect" in result.stderr
    assert contents(out) == before
    result = solver("run", "heat.ini", "--out", out, "--resume", "--time.steps=8")
    assert (result.status, summary(out)["first_step"]) == (0, 4)
    assert f"changed since the checkpoint: {key}\n" in result.stdout


def test_moved_input_file_is_no_change(solver):
    out = solve(solver, "heat.ini", "out")
    (solver.directory / "alpha.csv").rename(solver.directory / "moved.csv")
    options = ["--parameters.alpha=file(moved.csv)", "--time.steps=8"]
    result = solver("run", "heat.ini", "--out", out, "--resume", *options)
    assert result.status == 0
    assert "changed" not in result.stdout
    assert fields(out / "final.h5") == fields(solve(solver, "heat.ini", "whole", *options) / "final.h5")


def fill_dataset(name, value):
    return lambda file: file[name].write_direct(np.full(file[name].shape, value, file[name].dtype))


def replace_field(file):
    del file["u"]
    file["u"] = np.ones(301)


def edit_state_number(file):
    file["state"].attrs["dt"] /= 2


def edit_config(file):
    file["state/run.config"][()] = file["state/run.config"][()].replace(b"c = 1", b"c = 2")


CHECKPOINT_EDITS = {
    "linked field": fill_dataset("u", 5),
    "derived field": fill_dataset("v", 5),
    "stored array": fill_dataset("state/v", 5),
    "not finite": fill_dataset("u", np.nan),
    "replaced field": replace_field,
    "state number": edit_state_number,
    "time": lambda file: file.attrs.modify("time", 0.25),
    "config": edit_config,
    "deleted manifest": lambda file: file.pop("state/run.digests"),
    "deleted state": lambda file: file.pop("state"),
}


@pytest.mark.parametrize("edit", CHECKPOINT_EDITS)
def test_edited_checkpoint_is_rejected(solver, edit):
    options = [*WAVE_OPTIONS, "--output.fields=u v", "--output.every=1e9"]
    out = solve(solver, "wave.ini", "out", *options)
    (out / "snapshot-000000.h5").unlink()
    with h5py.File(out / "final.h5", "r+") as file:
        CHECKPOINT_EDITS[edit](file)
    before = contents(out)
    for end in 0.5, 1:
        result = solver("run", "wave.ini", "--out", out, "--resume", *options, f"--time.end={end}")
        assert result.status == 2
        assert "edited or is corrupt" in result.stderr
        assert "u = file(PATH:u)" in result.stderr
        assert contents(out) == before


def test_edited_checkpoint_is_kept_and_an_earlier_one_is_used(solver):
    reference = solve(solver, "wave.ini", "whole", *WAVE_OPTIONS)
    out = solve(solver, "wave.ini", "out", *WAVE_OPTIONS)
    for suffix in "rejected", "rejected-2":
        with h5py.File(out / "final.h5", "r+") as file:
            file["v"][...] = 5
        edited = (out / "final.h5").read_bytes()
        result = solver("run", "wave.ini", "--out", out, "--resume", *WAVE_OPTIONS)
        assert result.status == 0
        assert "from snapshot-000003.h5" in result.stdout
        assert f"kept as final.h5.{suffix};" in result.stdout
        assert (out / f"final.h5.{suffix}").read_bytes() == edited
        assert fields(out / "final.h5") == fields(reference / "final.h5")


def test_added_dataset_is_no_edit(solver):
    out = solve(solver, "wave.ini", "out", *WAVE_OPTIONS)
    step = summary(out)["steps"]
    with h5py.File(out / "final.h5", "r+") as file:
        file["u_squared"] = file["u"][:] ** 2
    solve(solver, "wave.ini", out, "--resume", "--time.end=1", *WAVE_OPTIONS)
    assert summary(out)["first_step"] == step


@pytest.mark.parametrize("stride", [4096, pytest.param(256, marks=pytest.mark.slow)])
def test_zeroed_bytes_never_change_the_result(solver, stride):
    options = [*WAVE_OPTIONS, "--output.every=1e9", "--time.dt=0.002"]
    original = solve(solver, "wave.ini", "original", *options)
    expected = fields(solve(solver, "wave.ini", "whole", *options, "--time.end=1") / "final.h5")
    data = (original / "final.h5").read_bytes()
    with h5py.File(original / "final.h5") as file:
        array_offsets = [file[name].id.get_offset() + 512 for name in ("u", "v", "state/v")]
    for offset in [*array_offsets, *range(0, len(data) - 512, stride)]:
        out = shutil.copytree(original, solver.directory / f"out-{offset}", dirs_exist_ok=True)
        (out / "final.h5").write_bytes(data[:offset] + bytes(512) + data[offset + 512 :])
        solve(solver, "wave.ini", out, "--resume", *options, "--time.end=1")
        assert fields(out / "final.h5") == expected, offset
        assert offset not in array_offsets or summary(out)["first_step"] == 0


def test_spacing_and_origin_are_compared_as_numbers(solver):
    out = solve(solver, "wave.ini", "out", *WAVE_OPTIONS, "--grid.size=1.2", "--grid.origin=0.3", "--time.steps=2")
    options = ["--grid.size=3*0.4", "--grid.origin=3*0.1", "--time.steps=4"]
    solve(solver, "wave.ini", out, "--resume", *WAVE_OPTIONS, *options)
    assert summary(out)["first_step"] == 2


@pytest.mark.parametrize(
    "end", ["--time.steps=4", "--time.end=0.4", "--time.steps=1e6 --time.steady_tolerance=1e-3"], ids=str
)
@pytest.mark.parametrize("has_record", [True, False])
def test_finished_run_without_fields_is_left_alone(solver, end, has_record):
    options = ["--output.fields=none", "--source.heater.value=0", *end.split()]
    out = solve(solver, "heat.ini", "out", *options)
    assert names(out) == {"summary.json", "diagnostics.csv"}
    if not has_record:  # as the first release wrote it
        (out / "summary.json").write_text(json.dumps({k: v for k, v in summary(out).items() if k != "problem"}))
    before = contents(out)
    result = solver("run", "heat.ini", "--out", out, "--resume", *options)
    assert (result.status, result.stderr) == (0, "")
    assert f"at step {summary(out)['steps']}," in result.stdout
    assert contents(out) == before


def test_finished_run_without_fields_rejects_changes(solver):
    out = solve(solver, "heat.ini", "out", "--output.fields=none")
    before = contents(out)
    for change, expected_message in {
        "--time.steps=8": "kept no checkpoint",
        "--parameters.alpha=2": "the change to parameters.alpha would have no effect",
        "--precision=float": "precision is float",
    }.items():
        result = solver("run", "heat.ini", "--out", out, "--resume", "--output.fields=none", change)
        assert result.status == 2
        assert expected_message in result.stderr
        assert contents(out) == before


def test_digests_cover_every_channel_of_an_image(solver):
    pixels = np.random.default_rng(1).integers(0, 255, (6, 8, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(solver.directory / "image.png")
    (solver.directory / "dilate.ini").write_text("plugin = dilate\nprecision = float\n[initial]\nu = file(image.png)\n")
    out = solve(solver, "dilate.ini", "out", "--time.steps=1", "--engine.sweep=plain")
    pixels[5, 7, 2] += 1
    Image.fromarray(pixels).save(solver.directory / "image.png")
    resume = ["run", "dilate.ini", "--out", out, "--resume", "--time.steps=2", "--engine.sweep=plain"]
    assert "changed since the checkpoint: initial.u\n" in solver(*resume).stdout
    with h5py.File(out / "final.h5", "r+") as file:
        file["u"][2, 5, 7] += 1
    assert "edited or is corrupt" in solver(*resume).stderr
