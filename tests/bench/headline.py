"""The five cases that stencil codes are compared on, and how their rates hold up off the ideal path."""

import shutil
from collections.abc import Iterator
from dataclasses import replace

from bench import Bench
from job import LABEL_COLUMNS, PRECISIONS, Job
from tables import Table, at_least, giga, ratio

GPU_GRIDS = [("heat", (2**28,)), ("heat", (16384,) * 2), ("heat", (640,) * 3), ("wave", (640,) * 3)]
CPU_GRIDS = [("heat", (2**26,)), ("heat", (8192,) * 2), ("heat", (512, 384, 384)), ("wave", (384,) * 3)]
# In Gcell/s, by case and dimensions.
H100_TARGETS = {
    ("heat", 1): {"float": 9400, "double": 4700},
    ("heat", 2): {"float": 3100, "double": 1840},
    ("heat", 3): {"float": 1250, "double": 640},
    ("wave", 3): {"float": 200, "double": 60},
    ("gray_scott", 2): {"float": 700, "double": 330},
}


def headline_jobs(bench: Bench) -> list[Job]:
    grids = [*(CPU_GRIDS if bench.device.is_cpu else GPU_GRIDS), ("gray_scott", (8192, 8192))]
    return bench.select(Job(case, cells, precision) for case, cells in grids for precision in PRECISIONS)


def variations(bench: Bench, job: Job) -> Iterator[tuple[str, Job, float | None]]:
    """Each with the least share of the job's own rate that it should keep."""
    odd_cells = tuple(count + extra for count, extra in zip(job.cells, (3, -5, 7), strict=False))
    yield "size that no tile divides", replace(job, cells=odd_cells), 0.9 if job.dims == 1 else 0.85
    if job.dims == 1:
        yield "narrow pulse on zeros", job.but(f"initial.u=exp(-((x - {job.cells[0] // 2}) / 10)^2)"), 0.9
    if job.precision != "float":
        return
    yield "two workers on the device", job.but(f"devices.use={bench.device.index},{bench.device.index}"), 0.85
    if job.case != "heat":
        return
    if bench.device.has_company and bench.device.index == 0:
        yield "`--devices auto`", job.but("devices.use=auto"), 0.98
        yield "`--devices all`", job.but("devices.use=all"), 0.9
    if bench.device.is_cpu and shutil.which("mpirun"):
        yield "two MPI ranks", replace(job, ranks=2), 0.85


def headline(bench: Bench) -> Iterator[Table]:
    jobs = headline_jobs(bench)
    runs = bench.time_all(jobs)
    has_targets = "H100" in bench.device.name

    def row(job: Job) -> list[str]:
        target = [at_least(runs[job].rate / 1e9, H100_TARGETS[job.case, job.dims][job.precision])]
        return [*job.label, str(runs[job].fuse or "-"), giga(runs[job].rate), *target * has_targets]

    yield Table(
        "Headline cases",
        "Random data and Dirichlet sides. The wave has order 8 and a varying speed.",
        [*LABEL_COLUMNS, "Steps per pass", "Gcell/s", *["Target"] * has_targets],
        [row(job) for job in jobs],
    )

    rows = []
    for job in jobs:
        varied = list(variations(bench, job))
        runs = bench.time_all([job, *(other for _, other, _ in varied)])
        for name, other, target in varied:
            kept = runs[other].rate / runs[job].rate
            rows.append([*other.label, name, giga(runs[other].rate), ratio(kept), at_least(kept, target)])
    yield Table(
        "Variations",
        "Kept is the share of the headline case's rate, timed again beside them.",
        [*LABEL_COLUMNS, "Variation", "Gcell/s", "Kept", "Target"],
        rows,
    )
