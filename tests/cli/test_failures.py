"""Whatever goes wrong ends in one message and the right status, and loses nothing."""

import os
import re
import resource
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from results import (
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

# One cell holds 2^step, which overflows a double at step 1024.
DOUBLING_PLUGIN = "//@ field u\n//@ radius 0\nvoid update(CELL) { next(u) = 2 * u; }\n"
DOUBLING = "plugin = doubling.cl\n[grid]\ncells = 40\n[time]\nsteps = 1100\n[initial]\nu = x == 17.5\n"


@pytest.fixture(autouse=True)
def problems(solver):
    write_problems(solver.directory)


def test_bad_input_writes_and_overwrites_nothing(solver):
    (solver.directory / "broken.cl").write_text("//@ field u\nvoid update(CELL) { next(u) = u + missing; }\n")
    out = solve(solver, "burgers.ini", "kept")
    before = contents(out)
    for options, words in [
        ([], "already holds a run"),
        (["--overwrite", "--grid.cels=3"], "did you mean"),
        (["--overwrite", "--plugin=broken.cl"], "broken.cl:2"),
        (["--overwrite", "--time.dt=0.125"], "limit"),
        (["--overwrite", "--devices", "99"], "no device 99"),
        (["--overwrite", "--initial.u=file(kept/final.h5:u)"], "would also replace it"),
    ]:
        result = solver("run", "burgers.ini", "--out", out, *options)
        assert (result.status, result.stdout) == (2, "")
        assert words in result.stderr
        assert contents(out) == before
    assert solver("run", "burgers.ini", "--time.dt=0.125").status == 2
    assert not (solver.directory / "out").exists()


def test_overwrite_removes_only_the_solvers_files(solver):
    out = solve(solver, "wave.ini", "out")
    mine = {"notes.txt", "snapshot-best.h5", "final.h5.bak"}
    for name in mine:
        (out / name).write_text("mine")
    solve(solver, "wave.ini", "out", "--overwrite", "--output.fields=none")
    assert names(out) == mine | {"summary.json", "diagnostics.csv", "probes.csv"}


def test_two_runs_cannot_write_one_directory(solver):
    out = solver.directory / "out"
    with Background(solver, "run", "wave.ini", "--out", out, "--time.end=1e6", "--output.every=1e6") as first:
        wait_until((out / "snapshot-000000.h5").exists, first)
        for option in "--overwrite", "--resume":
            result = solver("run", "wave.ini", "--out", out, option)
            assert result.status == 2
            assert "another run is writing" in result.stderr
        assert first.poll() is None
        assert (out / "snapshot-000000.h5").exists()


def test_directory_that_cannot_be_made_is_named(solver):
    result = solver("run", "wave.ini", "--out", "wave.ini/out")
    assert result.status == 4
    assert result.stderr.startswith("wave.ini/out: cannot create this directory")


@pytest.mark.parametrize(
    "options",
    [[], ["--output.fields=none", "--output.diagnostics_steps=1e6"], ["--output.every=300", "--devices=0,0"]],
    ids=["default", "no output", "snapshots"],
)
def test_blow_up_keeps_the_last_good_state(solver, options):
    (solver.directory / "doubling.cl").write_text(DOUBLING_PLUGIN)
    (solver.directory / "doubling.ini").write_text(DOUBLING)
    result = solver("run", "doubling.ini", "--out", "out", *options)
    out = solver.directory / "out"
    assert result.status == 3
    assert re.search(r"\bu\b.*17\.5", result.stderr)
    with h5py.File(out / "last-good.h5") as file:
        step = file.attrs["step"]
        np.testing.assert_array_equal(file["u"], np.where(np.arange(40) == 17, 2.0**step, 0))
    assert f"at step {step}, is in out/last-good.h5" in result.stderr
    assert step >= int(table(out / "diagnostics.csv")[-1]["step"])
    assert (summary(out)["status"], summary(out)["steps"]) == ("blew_up", step)
    assert not (out / "final.h5").exists()


def test_result_that_is_not_finite_is_a_blow_up(solver):
    plugin = DOUBLING_PLUGIN + "//@ output inverse\nvoid output(CELL) { next(inverse) = 1 / u; }\n"
    (solver.directory / "doubling.cl").write_text(plugin)
    (solver.directory / "doubling.ini").write_text(DOUBLING)
    result = solver("run", "doubling.ini", "--out", "out", "--time.steps=3")
    assert result.status == 3
    assert "inverse" in result.stderr


def assert_only_whole_files(out, reference):
    assert not list(out.glob("*.partial"))
    for path in out.glob("*.h5"):
        assert fields(path) == fields(reference / path.name)
    for path in out.glob("*.csv"):
        assert path.read_bytes()[-1:] in (b"", b"\n")


@pytest.mark.parametrize("moments", [3, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("allocate", "CL_MEM_OBJECT_ALLOCATION_FAILURE"),
        ("build", "CL_OUT_OF_HOST_MEMORY"),
        ("launch", "CL_OUT_OF_RESOURCES"),
        ("write", "No space left on device"),
        ("sync", "No space left on device"),
    ],
)
def test_injected_failure_ends_in_one_message(solver, call, words, moments):
    shim = solver.executable.parents[1] / "tests/cli/libfaults.so"
    # The sanitizer would otherwise insist on being loaded first.
    asan = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    env = {"LD_PRELOAD": shim, "FAULT_CALL": call, "FAULT_COUNT_FILE": "calls", "ASAN_OPTIONS": asan}
    run = ["run", "wave.ini", "--devices=0,0", "--devices.shares=1 1", "--engine.fuse=1"]
    assert solver(*run, "--out", "whole", env=env).status == 0
    reference = solver.directory / "whole"
    calls = int((solver.directory / "calls").read_text())
    for first in sorted(set(np.linspace(1, calls, moments, dtype=int))):
        out = solver.directory / f"from-{first}"
        # Tables are also flushed by the clock, so a faster run may end before the last call of a slower one.
        while (result := solver(*run, "--out", out, env=env | {"FAULT_FROM": first}, timeout=120)).status == 0:
            made = int((solver.directory / "calls").read_text())
            assert made < first
            first, out = made, solver.directory / f"{out.name}-{made}"
        assert result.status == 4, first
        assert words in result.stderr
        assert result.stderr.count("\n") == 1
        assert_only_whole_files(out, reference)
        if call in ("launch", "write", "sync"):
            assert_same_run(solve(solver, "wave.ini", out, "--resume"), reference)


def run_with_file_size_limit(solver, limit, *options):
    return subprocess.run(
        [solver.executable, "run", "wave.ini", "--out", "out", "--devices=cpu", *options],
        cwd=solver.directory,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
        check=False,
    )


def test_file_size_limit_keeps_earlier_results(solver):
    options = ["--time.end=400", "--output.every=40"]
    reference = solve(solver, "wave.ini", "whole", "--devices=cpu", *options)
    result = run_with_file_size_limit(solver, (reference / "probes.csv").stat().st_size // 2, *options)
    out = solver.directory / "out"
    assert result.returncode == 4
    assert result.stderr.startswith("out/probes.csv: cannot write it")
    assert (out / "snapshot-000002.h5").exists()
    assert_only_whole_files(out, reference)
    assert_same_run(solve(solver, "wave.ini", out, "--resume", "--devices=cpu", *options), reference)


def test_no_room_for_the_drivers_own_files_is_a_system_failure(solver):
    assert run_with_file_size_limit(solver, 100_000).returncode == 4
    assert not (solver.directory / "out").exists()


@pytest.mark.slow
def test_memory_is_flat_over_ten_million_steps(solver):
    out = solver.directory / "out"
    options = ["--time.steps=1e12", "--time.dt=0.002", "--output.every=2000", "--output.diagnostics_steps=1000"]
    with Background(solver, "run", "wave.ini", "--out", out, *options, "--output.probe_steps=100", "--quiet") as run:

        def kib_after(millions):
            wait_until((out / f"snapshot-{millions:06}.h5").exists, run)
            return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{run.pid}/status").read_text())[1])

        early = kib_after(1)
        assert kib_after(11) < early + 2048


def test_a_source_that_is_infinite_only_at_the_end_is_not_shown_as_a_result(solver):
    (solver.directory / "pole.ini").write_text(
        "plugin = wave\n[grid]\ncells = 32\n[time]\nend = 2\ndt = 0.5\n[parameters]\nc = 1\n"
        "[boundary]\nall = wall\n[source.pole]\nfield = v\nat = 8.5\nvalue = 1 / (2 - t)\n"
    )
    result = solver("run", "pole.ini", "--out", "out")
    assert result.status == 3
    assert "field 'v'" in result.stderr
    assert "x = 8.5" in result.stderr
