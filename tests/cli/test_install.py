"""An installation made from a copy of the working tree, then moved, with the copy deleted."""

import json
import re
import shutil
import subprocess

import pytest
from conftest import EXECUTABLE
from source_tree import copy_source_tree

NO_CHECKOUT = {"HALOCLINE_HOME": ""}


def call(*command):
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    directory = tmp_path_factory.mktemp("install")
    source = copy_source_tree(directory / "source")
    # With this build's flags and layout, and the CCACHE_SLOPPINESS of bootstrap.sh, ccache already holds every object.
    options = json.loads((EXECUTABLE.parents[1] / "meson-info/intro-buildoptions.json").read_text())
    chosen = {option["name"]: json.dumps(option["value"]) for option in options}
    flags = [f"-D{name}={chosen[name]}" for name in ("static_boost", "werror")]
    call("meson", "setup", source / "build", source, f"--prefix={directory}/first", "-Dtests=disabled", *flags)
    call("meson", "install", "-C", source / "build")
    shutil.rmtree(source)
    return (directory / "first").rename(directory / "moved here")


@pytest.fixture
def solver(solver, prefix):
    solver.executable = prefix / "bin/solver"
    return solver


def commands_of(solver):
    return re.findall(r"^  (\w+) ", solver("--help").stdout, re.MULTILINE)


def complete(prefix, *words):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _halocline_solver "$1"; echo "${COMPREPLY[@]}"'
    completion = prefix / "share/bash-completion/completions/solver"
    return call("bash", "-c", script, completion, prefix / "bin/solver", *words).stdout.split()


def test_it_finds_its_own_plugins(solver, prefix):
    assert f"({prefix}/share/halocline/plugins/heat.cl)" in solver("plugins", "heat", env=NO_CHECKOUT).stdout


def test_it_solves_the_nafems_t3_benchmark(solver, prefix, tmp_path):
    result = solver("run", prefix / "share/halocline/configs/heat-1d.ini", env=NO_CHECKOUT)
    assert result.status == 0, result.stderr
    last_row = (tmp_path / "out/heat-1d/probes.csv").read_text().splitlines()[-1]
    assert float(last_row.split(",")[2]) == pytest.approx(36.60, abs=0.02)
    assert "Chart.js" in (tmp_path / "out/heat-1d/report.html").read_text()


def test_the_man_page_and_the_completion_know_every_option(solver, prefix):
    manual = call("man", "--warnings", "--encoding=ascii", "--local-file", prefix / "share/man/man1/solver.1")
    assert manual.stderr == ""
    assert complete(prefix, "") == [*commands_of(solver), "--help", "--version"]
    for command in commands_of(solver):
        options = set(re.findall(r"^  (?:-\w \[ )?(--[\w-]+)", solver(command, "--help").stdout, re.MULTILINE))
        assert "--help" in options
        assert options <= set(complete(prefix, command, "--"))
        section = re.search(rf"^   solver {command} .*?Example:", manual.stdout, re.MULTILINE | re.DOTALL)
        assert options <= set(section.group().split())


def test_the_completion_offers_plugins(prefix):
    assert complete(prefix, "plugins", "hea") == ["heat"]


def test_the_completion_offers_config_keys_and_their_values(prefix):
    assert complete(prefix, "run", "a.ini", "--grid.c") == ["--grid.cells="]
    assert complete(prefix, "run", "a.ini", "--precision", "=", "f") == ["float"]
