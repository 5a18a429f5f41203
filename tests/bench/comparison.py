"""The headline cases beside other tools."""

import math
from collections.abc import Iterator

from bench import Bench, Run, fastest, log
from headline import headline_jobs
from job import LABEL_COLUMNS, PRECISIONS, Job
from peer_process import Outcome, PeerProcess
from tables import Table, at_least, giga, ratio

SOLVER = "Halocline"
CPU_PEERS = {"OpenMP": "openmp", "Devito": "devito", "pystencils": "pystencils", "py-pde": "py_pde"}
GPU_PEERS = {"CUDA": "cuda", "torch.compile": "torch", "JAX": "jax"}
# Ratios in float, by case and dimensions.
CPU_TARGETS: dict[tuple[str, int], dict[str, float]] = {
    ("heat", 1): {"OpenMP": 6, "fastest": 8},
    ("heat", 2): {"OpenMP": 3, "fastest": 4},
    ("heat", 3): {"OpenMP": 2, "fastest": 2.5},
    ("wave", 3): {"OpenMP": 2, "Devito": 3},
    ("gray_scott", 2): {"OpenMP": 2.5},
}


def time_in_turns(bench: Bench, scripts: dict[str, str], jobs: list[Job]) -> dict[tuple[Job, str], Outcome]:
    """The peers compile all at once. Then they take turns, on a CPU also with the solver."""
    if bench.seconds_left() <= 0:
        return {(job, name): Outcome(excuse="-") for job in jobs for name in scripts}
    processes = {
        (job, name): PeerProcess(bench, f"with_{script}.py", job.case, job.precision, bench.seconds, *job.cells)
        for job in jobs
        for name, script in scripts.items()
    }
    for process in processes.values():
        process.wait_until_ready()
    ours: dict[Job, list[Run]] = {job: [] for job in jobs if bench.device.is_cpu}
    for _ in range(bench.repeats):
        for job, runs in ours.items():
            runs.append(bench.time_again(job, bench.timings[job]))
        for process in processes.values():
            process.time_once()
    outcomes = {key: process.finish() for key, process in processes.items()}
    for (job, name), outcome in outcomes.items():
        log(f"{', '.join(job.label)}, {name}: {outcome.excuse or giga(outcome.value) + ' Gcell/s'}")
    return outcomes | {(job, SOLVER): Outcome(fastest(runs).rate) for job, runs in ours.items()}


def row(bench: Bench, job: Job, ours: float, outcomes: dict[str, Outcome]) -> list[str]:
    rates = {name: outcome.value for name, outcome in outcomes.items()}
    rates["fastest"] = max((rate for rate in rates.values() if not math.isnan(rate)), default=math.nan)
    targets = CPU_TARGETS[job.case, job.dims] if bench.device.is_cpu and job.precision == "float" else {}
    verdicts = (
        f"{ratio(ours / rates[name])} x {name} ({at_least(ours / rates[name], least)})"
        for name, least in targets.items()
    )
    cells = (outcome.excuse or giga(outcome.value) for outcome in outcomes.values())
    return [
        *job.label,
        giga(ours),
        *cells,
        ratio(ours / rates["fastest"]),
        *["; ".join(verdicts)] * bench.device.is_cpu,
    ]


def peers(bench: Bench) -> Iterator[Table]:
    jobs = headline_jobs(bench)
    bench.time_all(job for job in jobs if job not in bench.timings)
    scripts = CPU_PEERS if bench.device.is_cpu else GPU_PEERS
    if bench.device.is_cpu:
        batches = [(scripts, [job]) for job in jobs]
    else:  # A GPU's peers compile for longer than they run, and one peer in one precision fits its memory.
        by_precision = [[job for job in jobs if job.precision == precision] for precision in PRECISIONS]
        batches = [({name: script}, alike) for alike in by_precision for name, script in scripts.items()]
    outcomes = {(job, SOLVER): Outcome(bench.timings[job].rate) for job in jobs}
    for batch in batches:
        outcomes |= time_in_turns(bench, *batch)
    yield Table(
        "Peers",
        "In Gcell/s, without compile time. Each peer is checked against NumPy, and timed with the fastest of the "
        "settings that its script tries. Lead is our rate over the fastest peer's.",
        [*LABEL_COLUMNS, SOLVER, *scripts, "Lead", *["Targets"] * bench.device.is_cpu],
        [row(bench, job, outcomes[job, SOLVER].value, {name: outcomes[job, name] for name in scripts}) for job in jobs],
    )
