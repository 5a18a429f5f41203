"""What a whole run costs around its stepping: start-up, files and memory."""

import math
import os
import re
import shutil
import struct
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from bench import Bench
from job import LABEL_COLUMNS, Job
from tables import Table, at_most, figure, ratio

TRIES = 3


def best_process_seconds(bench: Bench, job: Job, steps: int) -> float:
    return min(bench.run(job, steps).process_seconds for _ in range(TRIES))


def start_up(bench: Bench) -> Iterator[Table]:
    steps = 10_000
    for job in bench.select([Job("heat", (1000,), "double", ("output.fields=all",))]):
        cache = tempfile.mkdtemp(dir=bench.scratch)
        environment = {"POCL_CACHE_DIR": cache, "CUDA_CACHE_PATH": cache, "XDG_CACHE_HOME": cache}

        def seconds(job: Job, environment: dict[str, str] = environment) -> float:
            return bench.run(job, steps, environment).process_seconds

        times = [
            ("empty", seconds(job), 2.5),
            ("warm", min(seconds(job) for _ in range(TRIES)), 0.25),
            ("warm, new `alpha`", min(seconds(job.but(f"parameters.alpha={n + 1.5}")) for n in range(TRIES)), 0.25),
        ]
        yield Table(
            "A small run",
            f"The whole process, for `heat` on 1,000 cells and {steps:,} steps, with all output.",
            ["Kernel cache", "Seconds", "Target"],
            [
                [name, figure(taken), at_most(taken, most if bench.device.is_cpu else None)]
                for name, taken, most in times
            ],
        )


def write_npy(path: Path, width: int, height: int, fortran_order: bool) -> None:
    """Row by row, since a child's peak memory starts from this process's."""
    description = {"descr": "<f8", "fortran_order": fortran_order, "shape": (height, width)}
    header = str(description).ljust(117).encode() + b"\n"
    row = struct.pack(f"<{width}d", *(x / width for x in range(width)))
    with path.open("wb") as file:
        file.write(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header)
        for _ in range(height):
            file.write(row)
        os.fsync(file)


def copy_seconds(path: Path, to_disk: bool) -> float:
    copy = path.with_suffix(".copy")
    start = time.perf_counter()
    with shutil.copyfile(path, copy).open("rb") as file:
        if to_disk:
            os.fsync(file)
    seconds = time.perf_counter() - start
    copy.unlink()
    return seconds


def files(bench: Bench) -> Iterator[Table]:
    for job in bench.select([Job("heat", (8192, 8192), "double")]):
        path = bench.scratch / "input.npy"
        width, height = job.cells
        reading = job.but(f"initial.u=file({path})")
        write_npy(path, width, height, fortran_order=True)
        reordering_seconds = best_process_seconds(bench, reading, 1)
        write_npy(path, width, height, fortran_order=False)
        bare_seconds, reading_seconds, both_seconds = (
            best_process_seconds(bench, each, 1)
            for each in (job.but("initial.u=1"), reading, reading.but("output.fields=all"))
        )
        rows = []
        for name, added, to_disk in [
            ("Reading `.npy`", reading_seconds - bare_seconds, False),
            ("Reading `.npy` in Fortran order", reordering_seconds - bare_seconds, False),
            ("Writing `.h5`", both_seconds - reading_seconds, True),
        ]:
            copying = min(copy_seconds(path, to_disk) for _ in range(TRIES))
            rows.append([name, figure(added), figure(copying), ratio(added / copying), at_most(added / copying, 1.5)])
        yield Table(
            "Files",
            f"The seconds that a file of {figure(path.stat().st_size / 2**20)} MiB adds to the whole process, and "
            f"those that copying it takes; best of {TRIES}. Beside writing, the copy is flushed to disk like a result.",
            ["Task", "Added", "Copy", "Ratio", "Target"],
            rows,
        )
        path.unlink()


def stated_device_bytes(console: str) -> float:
    found = re.search(r"([\d.]+) ([KMGT]?)i?B of memory", console)
    return float(found[1]) * 1024.0 ** ["", "K", "M", "G", "T"].index(found[2]) if found else math.nan


def memory(bench: Bench) -> Iterator[Table]:
    rows = []
    for job in bench.select(Job("heat", cells) for cells in [(2**27,), (16384, 8192), (512, 512, 512)]):
        steps = 768 if job.dims == 1 else 24
        # A run that compiles has a higher peak.
        overhead = min(bench.run(job.shrunk(), steps).peak_host_bytes for _ in range(2))
        field_bytes = job.cell_count * job.value_bytes
        for copies, fields in enumerate(["none", "all"]):
            run = bench.run(job.but(f"output.fields={fields}"), steps)
            device = stated_device_bytes(run.console) / field_bytes
            resident = (run.peak_host_bytes - overhead) / field_bytes
            total = resident if bench.device.is_cpu else resident + device
            rows.append([*job.label, fields, ratio(device), ratio(resident), at_most(total, 2.1 + copies)])
    yield Table(
        "Memory",
        "In multiples of the field's size. Device is what the run states. Resident is the process's measured peak less "
        "that of a small run, and includes a CPU device's memory. The target is for device and host together.",
        [*LABEL_COLUMNS, "Fields written", "Device", "Resident", "Target"],
        rows,
    )
