"""The command line itself, and `solver plugins`."""

import os
import re
import shutil

import pytest

FISHER = """// Fisher's equation. It models a spreading population.
//@ field u            Population density
//@ parameter d = 0.25 Diffusivity
//@ parameter r        Growth rate

void update(CELL) { next(u) = u + dt * (d * laplacian(u) + r * u * (1 - u)); }
"""


def test_version(solver):
    result = solver("--version")
    assert result.status == 0
    assert re.fullmatch(r"solver \(Halocline\) \d+\.\d+\.\d+\n", result.stdout)


def test_every_command_has_help_with_an_example(solver):
    commands = re.findall(r"^  (\w+) ", solver("--help").stdout, re.MULTILINE)
    assert {"devices", "plugins"} <= set(commands)
    for command in commands:
        result = solver(command, "--help")
        assert result.status == 0
        assert f"Example:\n  solver {command} " in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "the command is missing"),
        (["devcies"], "did you mean 'devices'?"),
        (["heat.ini"], "solver run heat.ini"),
        (["devices", "--jso"], "did you mean '--json'?"),
        (["devices", "-x"], "no such option"),
        (["devices", "--json=yes"], "does not take any arguments"),
        (["devices", "--grid.cells=3"], "no such option"),
        (["devices", "0"], "'0' is one argument too many"),
        (["plugins", "missing.cl"], "missing.cl"),
    ],
)
def test_mistakes_are_bad_input(solver, arguments, message):
    result = solver(*arguments)
    assert (result.status, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_closed_pipe_is_no_failure(solver):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        result = solver("--help", stdout=pipe)
    assert (result.status, result.stderr) == (0, "")


def test_lost_output_is_a_failure(solver):
    with open("/dev/full", "w") as full:
        result = solver("--help", stdout=full)
    assert result.status == 4
    assert "standard output" in result.stderr


def test_a_plugin_is_documented_from_its_directives(solver, tmp_path):
    (tmp_path / "fisher.cl").write_text(FISHER)
    result = solver("plugins", "fisher.cl")
    assert result.status == 0
    for line in ("Fisher's equation", "u +Population density", r"d +default 0\.25 +Diffusivity", "r +required +Growth"):
        assert re.search(line, result.stdout)


def test_an_installation_finds_its_own_plugins_and_lists_past_a_broken_one(solver, tmp_path):
    share = tmp_path / "prefix/share/halocline"
    for directory in (share / "kernels", share / "plugins", tmp_path / "prefix/bin"):
        directory.mkdir(parents=True)
    (share / "plugins/fisher.cl").write_text(FISHER)
    (share / "plugins/broken.cl").write_text("//@ feild u\n")
    solver.executable = shutil.copy(solver.executable, tmp_path / "prefix/bin")
    result = solver("plugins", env={"HALOCLINE_HOME": ""})
    assert result.status == 0
    assert re.search(r"broken +cannot be used: .*broken\.cl:1", result.stdout)
    assert re.search(r"fisher +Fisher's equation\.\n", result.stdout)


def test_missing_resources_are_explained(solver, tmp_path):
    result = solver("plugins", env={"HALOCLINE_HOME": tmp_path})
    assert result.status == 2
    assert result.stderr.startswith("HALOCLINE_HOME: ")

    solver.executable = shutil.copy(solver.executable, tmp_path)
    result = solver("plugins", env={"HALOCLINE_HOME": ""})
    assert result.status == 4
    assert "set HALOCLINE_HOME" in result.stderr
