"""bootstrap.sh picks up dependencies that are installed after its first run. Nothing is compiled here."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from source_tree import copy_source_tree

# Meson's own calls of Ninja pass through. A build only creates an executable that exits with status 0.
MOCK_NINJA = """#!/bin/sh
case "$*" in
  --version | *"-t "*) exec {ninja} "$@" ;;
esac
ln -sf /bin/true "$2/solver/solver"
"""

pytestmark = pytest.mark.skipif(
    subprocess.run(["pkg-config", "--exists", "ompi-c"], check=False).returncode != 0, reason="Open MPI is missing"
)


@dataclass
class Checkout:
    root: Path
    environment: dict[str, str]

    def run_bootstrap(self, *arguments, env=None):
        command = [self.root / "bootstrap.sh", *arguments]
        result = subprocess.run(
            command, env=self.environment | (env or {}), capture_output=True, text=True, check=False
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result

    def read_compile_commands(self):
        entries = json.loads((self.root / "build/compile_commands.json").read_text())
        return {entry["output"]: entry["command"] for entry in entries}

    def compiles_file(self, name):
        return any(command.endswith(name) for command in self.read_compile_commands().values())


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def hide_optional_dependencies(directory):
    """Returns environment variables under which neither doctest nor Open MPI is found."""
    (directory / "doctest").mkdir(parents=True)
    (directory / "doctest/doctest.h").write_text("#error doctest is hidden\n")
    search_path = subprocess.check_output(["pkg-config", "--variable=pc_path", "pkg-config"], text=True).strip()
    for entry in filter(None, [*os.environ.get("PKG_CONFIG_PATH", "").split(":"), *search_path.split(":")]):
        for file in Path(entry).glob("*.pc"):
            if file.name != "ompi-c.pc" and not (directory / file.name).is_symlink():
                (directory / file.name).symlink_to(file)
    return {"CPLUS_INCLUDE_PATH": str(directory), "PKG_CONFIG_LIBDIR": str(directory), "PKG_CONFIG_PATH": ""}


@pytest.fixture
def checkout(tmp_path):
    """A copy of the sources after `bootstrap.sh run` on a machine without doctest and Open MPI."""
    root = copy_source_tree(tmp_path / "source")
    write_script(root / "tools/install-missing", "#!/bin/sh\n")
    write_script(tmp_path / "bin/ninja", MOCK_NINJA.format(ninja=shutil.which("ninja")))
    checkout = Checkout(root, os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
    checkout.run_bootstrap("run", "configs/heat-1d.ini", env=hide_optional_dependencies(tmp_path / "hidden"))
    assert not checkout.compiles_file("mpi_communicator.cpp")
    assert not checkout.compiles_file("test_text.cpp")
    return checkout


def test_test_after_run_finds_new_dependencies_and_keeps_the_compiled_objects(checkout):
    commands_before = checkout.read_compile_commands()
    assert "test_bootstrap.py" in checkout.run_bootstrap("test", "--list").stdout
    assert checkout.compiles_file("mpi_communicator.cpp")
    commands_after = checkout.read_compile_commands()
    changed = [output for output, command in commands_before.items() if commands_after.get(output) != command]
    assert changed == []


def test_run_reconfigures_only_when_a_dependency_is_new(checkout):
    assert "The Meson build system" in checkout.run_bootstrap("run", "configs/heat-1d.ini").stderr
    assert checkout.compiles_file("mpi_communicator.cpp")
    assert checkout.compiles_file("test_text.cpp")
    assert checkout.run_bootstrap("run", "configs/heat-1d.ini").stderr == ""
