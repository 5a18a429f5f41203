"""Checkpoints resume after a shipped plugin changes, and not after a user's plugin changes.

format-1/plugins/ holds, per shipped plugin, a config, the first release's checkpoint after 4 of its 8 steps, and that
release's final.csv. When a scheme changes on purpose, update the .csv file; never rewrite the checkpoint.
"""

import shutil

import numpy as np
import pytest
from conftest import ROOT
from results import contents, summary, table

FIXTURES = ROOT / "tests/cli/format-1/plugins"
COMMENT = "// A later version.\n"


@pytest.fixture
def home(solver):
    """A copy of the solver's resources in which every plugin has another text."""
    directory = solver.directory / "home"
    for name in "kernels", "plugins":
        shutil.copytree(ROOT / name, directory / name)
    for path in directory.glob("plugins/*.cl"):
        path.write_text(path.read_text() + COMMENT)
    return directory


def run_fixture(solver, plugin, *options, env=None):
    return solver("run", FIXTURES / f"{plugin}.ini", "--out", "out", "--engine.sweep=plain", *options, env=env)


def copy_checkpoint(solver, plugin):
    out = solver.directory / "out"
    out.mkdir()
    shutil.copy(FIXTURES / f"{plugin}.h5", out / "checkpoint.h5")
    return out


@pytest.mark.parametrize("plugin", sorted(path.stem for path in FIXTURES.glob("*.h5")))
def test_checkpoint_of_first_release_resumes_with_updated_plugin(solver, home, plugin):
    out = copy_checkpoint(solver, plugin)
    result = run_fixture(solver, plugin, "--resume", env={"HALOCLINE_HOME": home})
    assert (result.status, result.stderr) == (0, "")
    assert f"the shipped plugin '{plugin}' was updated" in result.stdout
    assert (summary(out)["first_step"], summary(out)["steps"]) == (4, 8)
    actual = np.genfromtxt(out / "final.csv", delimiter=",", names=True)
    expected = np.genfromtxt(FIXTURES / f"{plugin}.csv", delimiter=",", names=True)
    for name in expected.dtype.names:
        np.testing.assert_allclose(actual[name], expected[name], rtol=1e-12, atol=1e-13, err_msg=name)


def test_update_may_add_a_diagnostic(solver, home):
    assert run_fixture(solver, "heat", "--time.steps=4").status == 0
    path = home / "plugins/heat.cl"
    path.write_text(path.read_text() + "//@ max peak\nreal peak(CELL) { return u; }\n")
    result = run_fixture(solver, "heat", "--resume", env={"HALOCLINE_HOME": home})
    assert (result.status, result.stderr) == (0, "")
    rows = table(solver.directory / "out/diagnostics.csv")
    assert (rows[0]["step"], rows[0]["peak"]) == ("0", "nan")
    assert float(rows[-1]["peak"]) == max(float(row["u"]) for row in table(solver.directory / "out/final.csv"))


def test_edited_copy_with_a_shipped_name_is_rejected(solver, home):
    out = copy_checkpoint(solver, "heat")
    before = contents(out)
    for options, env in ([f"--plugin={home}/plugins/heat.cl"], {}), ([], {"HALOCLINE_PLUGIN_PATH": home / "plugins"}):
        result = run_fixture(solver, "heat", "--resume", *options, env=env)
        assert result.status == 2
        assert "plugin 'heat' differs" in result.stderr
        assert contents(out) == before


def test_checkpoint_of_an_edited_copy_is_rejected_by_the_shipped_plugin(solver, home):
    assert run_fixture(solver, "heat", "--time.steps=4", env={"HALOCLINE_PLUGIN_PATH": home / "plugins"}).status == 0
    result = run_fixture(solver, "heat", "--resume")
    assert result.status == 2
    assert "plugin 'heat' differs" in result.stderr
