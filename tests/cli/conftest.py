"""What every command-line test shares: the `solver` fixture and the `slow` marker."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXECUTABLE = Path(os.environ.get("HALOCLINE_SOLVER", ROOT / "build/solver/solver")).resolve()
os.environ["HALOCLINE_TUNING"] = "off"  # tests neither use nor change what the user's runs have found


@dataclass
class Result:
    status: int
    stdout: str | None
    stderr: str


@dataclass
class Solver:
    directory: Path
    executable: Path = EXECUTABLE
    root: Path = ROOT

    def __call__(self, *arguments, env=None, stdout=subprocess.PIPE, timeout=600):
        """Runs the solver in the test's directory. `env` adds to the environment."""
        process = subprocess.run(
            [self.executable, *map(str, arguments)],
            cwd=self.directory,
            env=os.environ | {name: str(value) for name, value in (env or {}).items()},
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            timeout=timeout,
            check=False,
        )
        return Result(process.returncode, process.stdout, process.stderr)


@pytest.fixture
def solver(tmp_path):
    return Solver(tmp_path)


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs only with HALOCLINE_SLOW=1")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and os.environ.get("HALOCLINE_SLOW") != "1":
        pytest.skip("set HALOCLINE_SLOW=1 to run it")
