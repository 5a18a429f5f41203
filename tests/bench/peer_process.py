"""Runs a script of peers/ as a process of its own, so that its failure or absence stops nothing else."""

import math
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from bench import Bench, log, watchdog


@dataclass(frozen=True)
class Outcome:
    value: float = math.nan  # the greatest that the script printed
    process_seconds: float = math.nan
    excuse: str = ""  # why there is no value


class PeerProcess:
    def __init__(self, bench: Bench, script: str, *arguments: object) -> None:
        self.bench = bench
        self.command = [str(Path(__file__).parent / "peers" / script), *map(str, arguments)]
        self.errors = Path(tempfile.mkdtemp(dir=bench.scratch), "errors")
        self.answers: list[str] = []
        self.start = time.perf_counter()
        with self.errors.open("w") as errors:
            self.process = subprocess.Popen(
                [bench.peer_python, *self.command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Limits one wait for the script, so that the time between its turns does not count."""
        timer = watchdog(self.process.kill, self.bench.seconds_left())
        yield
        timer.cancel()

    def wait_until_ready(self) -> None:
        with self.watched():
            for line in self.process.stdout or ():
                if line == "ready\n":
                    return

    def time_once(self) -> None:
        assert self.process.stdout
        with self.watched(), suppress(BrokenPipeError):  # finish() says why the script has ended
            print(file=self.process.stdin, flush=True)
            self.answers += self.process.stdout.readline().split()

    def finish(self) -> Outcome:
        with self.watched():
            output, _ = self.process.communicate()
        if self.process.returncode == 0:
            return Outcome(max(map(float, self.answers + output.split())), time.perf_counter() - self.start)
        errors = self.errors.read_text()
        if "\nModuleNotFoundError" in errors:
            return Outcome(excuse="absent")
        if "\nNotImplementedError" in errors:
            return Outcome(excuse="cannot")
        if self.bench.seconds_left() <= 0:
            return Outcome(excuse="-")
        log(f"{' '.join(self.command)}: exit status {self.process.returncode}\n{errors[-1500:]}")
        return Outcome(excuse="failed")
