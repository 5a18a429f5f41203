"""Signals, launchers and the lock on the output directory."""

import fcntl
import os
import signal
import time

import pytest
from endless import write_endless_problem
from results import Background, contents, fields, names, solve, summary, wait_until, write_problems

LONG_RUN = ["wave.ini", "--out", "out", "--time.steps=1e12", "--output.every=1e9", "--engine.sweep=plain"]
SRUN = {"SLURM_JOB_ID": 7, "SLURM_NTASKS": 4, "SLURM_PROCID": 0, "SLURM_STEP_ID": 0, "SLURM_STEP_NUM_TASKS": 4}


@pytest.fixture(autouse=True)
def problems(solver):
    write_problems(solver.directory)
    write_endless_problem(solver.directory)


@pytest.mark.parametrize("name", ["SIGHUP", "SIGUSR1", "SIGUSR2", "SIGXCPU", "SIGINT", "SIGTERM"])
def test_duplicated_signal_writes_a_checkpoint(solver, name):
    number = signal.Signals[name]
    out = solver.directory / "out"
    # An empty cache makes the driver compile, which is when LLVM installs its handlers.
    env = os.environ | ({"POCL_CACHE_DIR": str(solver.directory / "cache")} if name == "SIGUSR1" else {})
    with Background(solver, "run", *LONG_RUN, env=env) as run:
        wait_until(lambda: (out / "probes.csv").exists() and (out / "probes.csv").stat().st_size > 1000, run)
        run.send_signal(number)
        time.sleep(0.005)
        run.send_signal(number)
        _, stderr = run.communicate(timeout=120)
    assert (run.returncode, stderr) == (128 + number, "")
    assert fields(out / "checkpoint.h5")["step"] == summary(out)["steps"] > 0
    assert ".halocline.lock" not in names(out)


def test_ignored_sighup_stays_ignored(solver):
    previous_handler = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    run = Background(solver, "run", *LONG_RUN)
    signal.signal(signal.SIGHUP, previous_handler)
    with run:
        wait_until((solver.directory / "out/snapshot-000000.h5").exists, run)
        run.send_signal(signal.SIGHUP)
        time.sleep(0.2)
        run.send_signal(signal.SIGTERM)
        assert run.wait(timeout=120) == 128 + signal.SIGTERM


@pytest.mark.parametrize(
    ("command", "directory", "number"), [("run", "out", signal.SIGINT), ("batch", "out/endless", signal.SIGTERM)]
)
def test_second_signal_ends_an_endless_plugin(solver, command, directory, number):
    snapshot = solver.directory / directory / "snapshot-000001.h5"
    with Background(solver, command, "endless.ini", "--out", "out") as run:
        wait_until(snapshot.exists, run)
        time.sleep(1)
        for repeated_signal in signal.SIGXCPU, signal.SIGXCPU, signal.SIGXCPU, number:
            run.send_signal(repeated_signal)
            time.sleep(1)
        assert run.poll() is None
        run.send_signal(number)
        assert run.wait(timeout=30) == 128 + number
    solve(solver, "endless.ini", directory, "--resume", "--time.steps=5")
    assert summary(solver.directory / directory)["first_step"] == 4
    assert ".halocline.lock" not in names(solver.directory / directory)


@pytest.mark.parametrize("command", ["run", "batch"])
@pytest.mark.parametrize("variables", [{}, {"SLURM_PROCID": 3}, {"SLURM_PROCID": 3, "SLURM_PTY_PORT": 4000}], ids=str)
def test_plain_srun_is_rejected(solver, command, variables):
    result = solver(command, "wave.ini", "--out", "out", env=SRUN | variables)
    assert result.status == 2
    assert "srun --mpi=pmix" in result.stderr
    assert not (solver.directory / "out").exists()


@pytest.mark.parametrize(
    "variables",
    [
        {"SLURM_JOB_ID": 7, "SLURM_NTASKS": 4, "SLURM_PROCID": 0},
        SRUN | {"SLURM_STEP_NUM_TASKS": 1},
        SRUN | {"SLURM_STEP_ID": 0xFFFFFFFA},
        SRUN | {"SLURM_PTY_PORT": 4000},
    ],
    ids=["sbatch", "one task", "salloc", "terminal"],
)
def test_single_process_runs_in_an_allocation(solver, variables):
    assert solver("run", "wave.ini", "--out", "out", "--engine.sweep=plain", env=variables).status == 0
    assert summary(solver.directory / "out")["status"] == "done"


def test_byte_range_lock_excludes_a_run(solver):
    """This is the kind of lock that an NFS server enforces between hosts."""
    out = solve(solver, "wave.ini", "out", "--engine.sweep=plain")
    assert ".halocline.lock" not in names(out)
    before = contents(out)
    with (out / ".halocline.lock").open("w") as lock_file:
        fcntl.lockf(lock_file, fcntl.LOCK_EX)
        result = solver("run", "wave.ini", "--out", out, "--overwrite")
    assert result.status == 2
    assert "another run is writing" in result.stderr
    assert "already holds a run" in solver("run", "wave.ini", "--out", out).stderr
    assert contents(out) == before | {".halocline.lock": b""}


def test_failure_to_lock_is_reported(solver):
    out = solve(solver, "wave.ini", "out", "--engine.sweep=plain")
    before = contents(out)
    env = {
        "LD_PRELOAD": solver.executable.parents[1] / "tests/io/libno_locks.so",
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
    }
    result = solver("run", "wave.ini", "--out", out, "--overwrite", env=env)
    assert result.status == 4
    assert "cannot lock the output directory: No locks available" in result.stderr
    assert contents(out) == before
