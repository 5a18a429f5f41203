"""Runs jobs through `solver run` and keeps their timings."""

import json
import math
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import STDOUT, Popen

from device import Device
from job import Job

MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n"]
MOST_SECONDS_PER_PROCESS = 300


@dataclass(frozen=True)
class Run:
    """The defaults stand for a run that failed or was skipped."""

    rate: float = math.nan  # cell updates per second
    steps: int = 0
    fuse: int = 0
    stepping_seconds: float = math.nan
    process_seconds: float = math.nan
    peak_host_bytes: float = math.nan
    console: str = ""


@dataclass
class Bench:
    solver: Path
    device: Device
    scratch: Path
    peer_python: str
    seconds: float  # of stepping per timing
    repeats: int
    quick: bool
    deadline: float  # on time.monotonic()
    wants: Callable[[Job], bool]
    timings: dict[Job, Run] = field(default_factory=dict)  # the first that was reported of each job
    failures: int = 0

    def select(self, jobs: Iterable[Job]) -> list[Job]:
        return [job.shrunk() if self.quick else job for job in jobs if self.wants(job)]

    def seconds_left(self) -> float:
        return min(MOST_SECONDS_PER_PROCESS, self.deadline - time.monotonic())

    def time_all(self, jobs: Iterable[Job]) -> dict[Job, Run]:
        """The best of each job's repeats. The jobs take turns, as a machine's speed drifts."""
        jobs = list(dict.fromkeys(jobs))
        # PoCL's processes can spoil each other's files in its cache.
        with ThreadPoolExecutor(1 if self.device.is_cpu else os.cpu_count()) as pool:
            built = list(pool.map(self.build_kernels, jobs))
        runs = {job: self.time_stepping(job) if works else Run() for job, works in zip(jobs, built, strict=True)}
        for _ in range(self.repeats - 1):
            runs = {job: fastest([run, self.time_again(job, run)]) for job, run in runs.items()}
        self.timings |= {job: run for job, run in runs.items() if job not in self.timings}
        return runs

    def time_again(self, job: Job, earlier: Run) -> Run:
        return self.run(job, earlier.steps) if earlier.steps else Run()

    def build_kernels(self, job: Job) -> bool:
        """Leaves them in the driver's cache."""
        deepest_pass = (768 if job.dims == 1 else 96) if job.fuses else 3
        return self.run(job.shortened(), min(deepest_pass, self.first_steps(job))).steps > 0

    def first_steps(self, job: Job) -> int:
        return round_steps(job, self.seconds / self.device.guess_step_seconds(job))

    def time_stepping(self, job: Job) -> Run:
        run = self.run(job, self.first_steps(job))
        while run.stepping_seconds < self.seconds / 3:
            run = self.run(job, round_steps(job, run.steps * self.seconds / run.stepping_seconds))
        if run.steps:
            log(f"{describe(job)}: {run.rate / 1e9:.4g} Gcell/s, {run.steps} steps in {run.stepping_seconds:.2f} s")
        return run

    def run(self, job: Job, steps: int, environment: dict[str, str] | None = None) -> Run:
        if self.seconds_left() <= 0:
            return Run()
        with tempfile.TemporaryDirectory(dir=self.scratch) as directory:
            console, out = Path(directory, "console"), Path(directory, "out")
            launcher = [*MPIRUN, str(job.ranks)] if job.ranks > 1 else []
            command = [*launcher, str(self.solver), "run", *job.arguments(steps, self.device.index), f"--out={out}"]
            status, seconds, peak_bytes = run_process(command, console, environment or {}, self.seconds_left())
            if status != 0 and self.seconds_left() <= 0:
                return Run()
            if status != 0:
                self.failures += 1
                log(f"{describe(job)}: exit status {status}\n{console.read_text()[-1000:]}")
                return Run()
            summary = json.loads((out / "summary.json").read_text())
            return Run(
                rate=summary["cell_updates_per_second"],
                steps=summary["steps"],
                fuse=summary["fuse"],
                stepping_seconds=summary["stepping_seconds"],
                process_seconds=seconds,
                peak_host_bytes=peak_bytes,
                console=console.read_text(),
            )


def fastest(runs: Iterable[Run]) -> Run:
    return max(runs, key=lambda run: run.rate)


def round_steps(job: Job, requested_count: float) -> int:
    """A whole number of passes at any fusion depth, and no fewer than let fusion pay."""
    unit = 3072 if job.dims == 1 else 96
    fewest = (384 if job.dims == 1 else 24) if job.fuses else 12
    while unit > max(fewest, 1.4 * requested_count):
        unit //= 2
    return unit * max(1, round(requested_count / unit))


def watchdog(kill: Callable[[], None], seconds: float) -> threading.Timer:
    timer = threading.Timer(seconds, kill)
    timer.daemon = True
    timer.start()
    return timer


def run_process(
    command: list[str], console: Path, environment: dict[str, str], timeout: float
) -> tuple[int, float, int]:
    """Returns the exit status, the seconds taken and the peak of resident bytes."""
    start = time.perf_counter()
    with console.open("w") as file, Popen(command, stdout=file, stderr=STDOUT, env=os.environ | environment) as process:
        timer = watchdog(process.kill, timeout)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        timer.cancel()
    return os.waitstatus_to_exitcode(status), seconds, usage.ru_maxrss * 1024


def describe(job: Job) -> str:
    return ", ".join([*job.label, *job.options, *([f"{job.ranks} ranks"] if job.ranks > 1 else [])])


def log(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
