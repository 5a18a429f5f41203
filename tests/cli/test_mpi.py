"""Runs under mpirun: the same bits on any number of ranks, and one message when any of them fails."""

import json
import os
import re
import shutil
import signal
import sys
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import EXECUTABLE, Solver
from endless import write_endless_problem
from results import Background, assert_same_run, fields, solve, summary, table, wait_until, write_problems

BUILD = EXECUTABLE.parents[1]
HAS_MPI = any(one["name"] == "ompi-c" for one in json.loads((BUILD / "meson-info/intro-dependencies.json").read_text()))
pytestmark = pytest.mark.skipif(not HAS_MPI or not shutil.which("mpirun"), reason="needs Open MPI")

# -q drops mpirun's own failure messages, and the timeout of 0 its wait for ranks that have already ended.
MPIRUN = ["-q", "--oversubscribe", "--allow-run-as-root", "--mca", "odls_base_sigkill_timeout", "0"]
# A temporal blocking depth that also fits the slabs of five ranks, so that all runs share their compiled programs.
WAVE = ["run", "wave.ini", "--devices=cpu", "--engine.fuse=4"]

# Nonlinear, with diagonal neighbours and a limit that follows the state.
SPREAD_PLUGIN = """
//@ field u
//@ shape box
void update(CELL) { next(u) = u + dt * (u * laplacian(u) + (at(u, 1, 1, 1) - at(u, -1, -1, -1)) / 8); }
real max_dt(CELL) { return 1 / (16 * u); }
"""
SPREAD = """
plugin = spread.cl
[grid]
cells = {cells}
[time]
steps = 24
adapt_steps = 2
[initial]
u = 1 + random(1)
[boundary]
all = {sides}
[source.middle]
field = u
at = {middle}
value = 1 + t
[probe.middle]
at = {middle}
[probe.corner]
at = {corner}
[output]
diagnostics_steps = 4
[devices]
use = cpu
[engine]
fuse = 2
"""


@pytest.fixture(autouse=True)
def problems(solver, monkeypatch):
    write_problems(solver.directory)
    # Each test first runs one process, and all ranks then find in their caches what it compiled.
    cache = BUILD / "tests/mpi/cache"
    cache.mkdir(exist_ok=True)
    for link in (cache / f"rank-{rank}" for rank in range(1, 5)):
        if not link.is_symlink():
            link.symlink_to(".")
    monkeypatch.setenv("POCL_CACHE_DIR", str(cache))


@pytest.fixture
def mpirun(solver):
    return Solver(solver.directory, shutil.which("mpirun"))


@pytest.fixture
def reference(solver):
    assert solver(*WAVE, "--out", "reference").status == 0
    return solver.directory / "reference"


def create_mpirun_arguments(count, *arguments):
    return [*MPIRUN, "-n", count, EXECUTABLE, *arguments]


def with_modified_rank(modified_rank, prefix, *arguments, suffix=()):
    """Three ranks, of which `modified_rank` has `prefix` and `suffix` around its command."""
    command_line = list(MPIRUN)
    for rank in range(3):
        command = [EXECUTABLE, *arguments]
        command_line += ["-n", 1, *([*prefix, *command, *suffix] if rank == modified_rank else command), ":"]
    return command_line[:-1]


def assert_one_message(result, status, expected_text):
    assert result.status == status, result.stderr
    assert result.stderr.count("\n") == 1, result.stderr
    assert expected_text in result.stderr


def test_same_bits_while_repartitioning(solver, mpirun):
    (solver.directory / "spread.cl").write_text(SPREAD_PLUGIN)
    configs = {}
    for cells in [83], [13, 47], [7, 5, 41]:
        for sides in "periodic", "dirichlet(1 + t / 8)":
            config = solver.directory / f"{len(cells)}d-{sides[:3]}.ini"
            middle, corner = " ".join(str(count // 2) for count in cells), " ".join("0.6" for _ in cells)
            config.write_text(SPREAD.format(cells=" ".join(map(str, cells)), sides=sides, middle=middle, corner=corner))
            configs[config] = solve(solver, config, config.stem)

    # With three ranks, the last has two workers. Ranks on two devices exchange halos while they compute.
    for ranks, devices in (1, "0,0"), (2, "cpu"), (3, "0,0,0,0"), (5, "cpu"):
        program = BUILD / "tests/mpi/random_repartition"
        result = mpirun(*MPIRUN, "-n", ranks, program, devices, *configs, env={"POCL_DEVICES": "pthread pthread"})
        assert (result.status, result.stderr) == (0, "")
        for config, out in configs.items():
            assert Path(f"{config}.field").read_bytes() == fields(out / "final.h5")["u"], (ranks, config.name)
            probes = np.loadtxt(out / "probes.csv", delimiter=",", skiprows=1)
            np.testing.assert_array_equal(np.loadtxt(f"{config}.probes"), probes)
            assert len(set(np.diff(probes[:, 1]).round(9))) > 5, "dt did not adapt"
            splits = Path(f"{config}.splits").read_text().splitlines()
            assert len(set(splits)) > 5
            assert {int(worker.split(":")[0]) for worker in splits[0].split()} == set(range(ranks))


@pytest.mark.parametrize("ranks", [1, 2, 3, 5])
def test_same_results_on_any_number_of_ranks(solver, mpirun, reference, ranks):
    result = mpirun(*create_mpirun_arguments(ranks, *WAVE))
    assert (result.status, result.stderr) == (0, "")
    assert result.stdout.count("Done") == 1
    assert "\x1b" not in result.stdout
    (out,) = (solver.directory / "out").iterdir()
    assert_same_run(out, reference)
    cells = [worker["cells"] for worker in summary(out)["devices"]]
    assert (len(cells), sum(cells)) == (ranks, 301)


def test_a_single_process_does_not_load_mpi(solver, reference):
    result = solver(*WAVE, env={"LD_DEBUG": "libs"})
    assert result.status == 0
    assert "libOpenCL" in result.stderr
    assert "libmpi" not in result.stderr


def test_a_missing_mpi_module_is_reported(solver):
    executable = shutil.copy(EXECUTABLE, solver.directory / "solver")
    environment = {"PMIX_RANK": 0, "HALOCLINE_HOME": Path(__file__).parents[2]}
    assert_one_message(
        Solver(solver.directory, executable)(*WAVE, env=environment), 2, "libhalocline_mpi.so is missing"
    )


def test_ranks_divide_the_cores_and_keep_their_caches_apart(solver, mpirun):
    cores = len(os.sched_getaffinity(0))
    script = 'exec "$0" devices --json > "devices-$PMIX_RANK.json"'
    cache = solver.directory / "cache"
    result = mpirun(
        *MPIRUN, "--bind-to", "none", "-n", 2, "sh", "-c", script, EXECUTABLE, env={"POCL_CACHE_DIR": cache}
    )
    assert result.status == 0
    for rank in 0, 1:
        devices = json.loads((solver.directory / f"devices-{rank}.json").read_text())
        (cpu,) = (device for device in devices if device["platform"] == "Portable Computing Language")
        assert cpu["compute_units"] == max(1, cores // 2)
    assert (cache / "rank-1").is_dir()


def test_ranks_divide_the_devices(mpirun, reference):
    result = mpirun(*create_mpirun_arguments(3, *WAVE, "--dry-run"), env={"POCL_DEVICES": "pthread pthread"})
    assert result.status == 0
    assert re.findall(r"rank (\d), device (\d)", result.stdout) == [("0", "0"), ("1", "0"), ("2", "1")]


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        ([*WAVE, "--bogus"], "--bogus"),
        ([*WAVE, "--out=reference"], "already holds a run"),
        ([*WAVE, "--grid.cells=2"], "start fewer ranks"),
        (["batch", "wave.ini", "--out=out"], "leave out mpirun"),
    ],
    ids=["all ranks", "rank 0", "too many ranks", "another command"],
)
def test_bad_input_is_one_message(solver, mpirun, reference, arguments, expected_text):
    assert_one_message(mpirun(*create_mpirun_arguments(3, *arguments), timeout=120), 2, expected_text)
    assert not (solver.directory / "out").exists()


def test_bad_input_on_one_rank(solver, mpirun, reference):
    values = np.zeros(301)
    np.save(solver.directory / "u.npy", values)
    assert solver(*WAVE, "--initial.u=file(u.npy)", "--out=valid").status == 0
    values[290] = np.nan
    np.save(solver.directory / "u.npy", values)
    result = mpirun(*create_mpirun_arguments(3, *WAVE, "--initial.u=file(u.npy)"), timeout=120)
    assert_one_message(result, 2, "(on rank 2, host ")
    assert "u.npy" in result.stderr
    result = mpirun(*with_modified_rank(1, [], *WAVE, suffix=["--time.end=2"]), timeout=120)
    assert_one_message(result, 2, "rank 1 has another config")
    assert not (solver.directory / "out").exists()


def test_another_launcher_is_rejected(solver):
    assert_one_message(solver(*WAVE, env={"PMI_SIZE": 4}), 2, "use Open MPI's mpirun")


@pytest.mark.parametrize("failure_point_count", [1, pytest.param(12, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("rank", "call", "expected_text"),
    [
        (2, "allocate", "CL_MEM_OBJECT_ALLOCATION_FAILURE"),
        (1, "launch", "CL_OUT_OF_RESOURCES"),
        (0, "write", "No space left on device"),
    ],
)
def test_failure_on_one_rank_ends_all(solver, mpirun, rank, call, expected_text, failure_point_count):
    # Halos and output are too large to be sent before the receiver posts its receive.
    wide = ["--grid.cells=5000 30", "--grid.size=5000 30", "--boundary.all=dirichlet(0)", "--probe.middle.at=1 1"]
    run = [*WAVE, *wide, "--initial.u=random(1)", "--time.end=16", "--output.every=4"]
    assert solver(*run, "--out=reference").status == 0

    def run_with(fault, out):
        shim = ["env", f"LD_PRELOAD={BUILD}/tests/cli/libfaults.so", "ASAN_OPTIONS=verify_asan_link_order=0"]
        return mpirun(*with_modified_rank(rank, [*shim, f"FAULT_CALL={call}", fault], *run, "--out", out), timeout=120)

    assert run_with("FAULT_COUNT_FILE=calls", "whole").status == 0
    calls = int((solver.directory / "calls").read_text())
    for first in sorted(set(np.linspace(calls, 1, failure_point_count + 2, dtype=int)[1:-1])):
        out = solver.directory / f"from-{first}"
        assert_one_message(run_with(f"FAULT_FROM={first}", out), 4, expected_text)
        assert not list(out.glob("*.partial"))
        assert solver(*run, "--out", out, "--resume").status == 0
        assert_same_run(out, solver.directory / "reference")


def test_divergence_on_one_rank_keeps_the_last_good_state(solver, mpirun):
    (solver.directory / "doubling.cl").write_text("//@ field u\n//@ radius 0\nvoid update(CELL) { next(u) = 2 * u; }\n")
    config = "plugin = doubling.cl\n[grid]\ncells = 40\n[time]\nsteps = 1100\n[initial]\nu = x == 37.5\n"
    (solver.directory / "doubling.ini").write_text(config)
    run = ["run", "doubling.ini", "--devices=cpu", "--out", "out", "--overwrite"]
    single_process = solver(*run)
    kept = fields(solver.directory / "out/last-good.h5")
    # Rank 0 is the last to finish, and must not be interrupted by the others' failure.
    result = mpirun(*with_modified_rank(0, ["nice", "-n19"], *run), timeout=120)
    assert (result.status, result.stderr) == (3, single_process.stderr)
    assert fields(solver.directory / "out/last-good.h5") == kept


@pytest.mark.parametrize(("stop", "status"), [("one rank", 143), ("mpirun", 140), ("wall limit", 142)])
def test_all_stop_at_one_step_and_resume_on_other_ranks(solver, mpirun, reference, stop, status):
    out = solver.directory / "out"
    limit = ["--time.wall_limit=0.01"] if stop == "wall limit" else []
    write_pid = ["sh", "-c", 'echo $$ > pid; exec "$@"', "sh"]
    with Background(
        mpirun, *with_modified_rank(2, write_pid, *WAVE, "--output.every=1e6", "--time.steps=1e9", "--out", out, *limit)
    ) as run:
        if not limit:
            wait_until((out / "snapshot-000000.h5").exists, run)
        if stop == "one rank":
            os.kill(int((solver.directory / "pid").read_text()), signal.SIGTERM)
        elif stop == "mpirun":
            run.send_signal(signal.SIGUSR2)
        stdout, _ = run.communicate(timeout=30)
    assert run.returncode == status
    assert stdout.count("--resume") == 1
    step = fields(out / "checkpoint.h5")["step"]
    assert int(table(out / "probes.csv")[-1]["step"]) == step

    resumed_run = [*WAVE, "--output.every=1e6", f"--time.steps={step + 50}"]
    assert mpirun(*create_mpirun_arguments(2, *resumed_run, "--out", out, "--resume")).status == 0
    assert summary(out)["first_step"] == step
    assert solver(*resumed_run, "--out=whole").status == 0
    assert fields(out / "final.h5") == fields(solver.directory / "whole/final.h5")
    assert (out / "probes.csv").read_bytes() == (solver.directory / "whole/probes.csv").read_bytes()


def test_second_signal_to_one_rank_ends_an_endless_plugin(solver, mpirun):
    write_endless_problem(solver.directory)
    snapshot = solver.directory / "out/snapshot-000001.h5"
    write_pid = ["sh", "-c", 'echo $$ > pid; exec "$@"', "sh"]
    with Background(
        mpirun, *with_modified_rank(1, write_pid, "run", "endless.ini", "--devices=cpu", "--out=out")
    ) as run:
        wait_until(snapshot.exists, run)
        for _ in range(2):
            time.sleep(1)
            os.kill(int((solver.directory / "pid").read_text()), signal.SIGTERM)
        assert run.wait(timeout=60) == 143
    assert fields(snapshot)["step"] == 4


def test_finished_run_without_fields_is_not_modified_by_all_ranks(solver, mpirun):
    run = [*WAVE, "--output.fields=none", "--out=out"]
    assert solver(*run).status == 0
    expected = summary(solver.directory / "out")
    assert mpirun(*create_mpirun_arguments(2, *run, "--resume"), timeout=120).status == 0
    assert summary(solver.directory / "out") == expected


def test_no_rank_holds_the_whole_grid(solver, mpirun):
    measure = (
        "import os, resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss;"
        "print(peak, file=open('peak' + os.environ['PMIX_RANK'], 'w'))"
    )
    (solver.directory / "add.cl").write_text("//@ field u\n//@ parameter p\nvoid update(CELL) { next(u) = u + p; }\n")
    config = "plugin = add.cl\n[time]\nsteps = 1\n[initial]\nu = file(u.npy)\n[parameters]\np = file(p.h5:p)\n"
    (solver.directory / "add.ini").write_text(config + "[boundary]\nall = wall\n[engine]\nsweep = plain\n")
    run = ["run", "add.ini", "--devices=cpu", "--out=out", "--overwrite"]

    def peak_bytes(rows):
        values = np.arange(rows * 4000.0).reshape(rows, 4000)
        np.save(solver.directory / "u.npy", values)
        with h5py.File(solver.directory / "p.h5", "w") as file:
            file["p"] = values
        assert rows > 100 or solver(*run).status == 0
        assert mpirun(*MPIRUN, "-n", 4, sys.executable, "-c", measure, EXECUTABLE, *run).status == 0
        assert fields(solver.directory / "out/final.h5")["u"] == (2 * values).tobytes()
        return np.array([1024 * int((solver.directory / f"peak{rank}").read_text()) for rank in range(4)])

    # A rank has a quarter each of three arrays, and would need a whole one more to hold the grid.
    small, array_bytes = peak_bytes(100), 4000 * 4000 * 8
    assert max(peak_bytes(4100) - small) < (3 / 4 + 1 / 3) * array_bytes
