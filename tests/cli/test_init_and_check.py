"""`solver init` and `solver check`. The tutorial, in test_docs.py, runs both to the end."""

import pytest


def check(solver, plugin, *options):
    (solver.directory / "p.cl").write_text(plugin)
    return solver("check", "p.cl", "--precision=float", "--devices=fastest", *options)


def test_init_writes_a_config_beside_a_plugin_from_anywhere_and_overwrites_nothing(solver):
    (solver.directory / "my #1.cl").write_text("//@ field u\n//@ parameter k\nvoid rate(CELL) { ddt(u) = k; }")
    assert solver("init", "new/a", "--plugin", "my #1.cl", "--dimensions=1").status == 0
    config = solver.directory / "new/a.ini"
    assert 'plugin = "../my #1.cl"' in config.read_text()
    assert solver("run", config, "--dry-run").status == 0

    config.write_text("mine")
    result = solver("init", "new/a.ini", "--new-plugin")
    assert (result.status, config.read_text()) == (2, "mine")
    assert not config.with_suffix(".cl").exists()


@pytest.mark.slow
def test_init_suits_every_shipped_plugin(solver):
    for plugin in (solver.root / "plugins").glob("*.cl"):
        assert solver("init", plugin.stem, "--plugin", plugin.stem).status == 0
        result = solver("run", f"{plugin.stem}.ini", "--engine.sweep=plain")
        assert result.status == 0, result.stderr


def test_check_finds_values_that_suit_a_plugin_and_a_radius_that_is_too_large(solver):
    result = check(
        solver,
        "//@ field u\n//@ radius 2\n//@ parameter gamma\n//@ dimensions 1\n"
        "void update(CELL) { next(u) = u + dt * sqrt(along(u, 0, 1)) / (gamma - 1); }",
        "--quick",
    )
    assert result.status == 0, result.stderr
    for line in ["gamma = 1.5", "dt = 0.001", "u = 0.5 + 1 * random(1)", "p.cl:2: the radius is larger", "radius 1`"]:
        assert line in result.stdout


def test_check_reports_a_read_beyond_the_radius(solver):
    result = check(solver, "//@ field u\nvoid update(CELL) { next(u) = u < -1.9 ? along(u, 1, 2) : u; }")
    assert result.status == 2
    assert "//@ radius 2" in result.stderr


def test_check_reports_a_plugin_whose_bits_depend_on_the_sweep(solver):
    plugin = "//@ field u\n//@ radius 0\n//@ dimensions 1\nvoid update(CELL) { next(u) = get_global_size(0); }"
    result = check(solver, plugin)
    assert result.status == 2
    assert "gives other bits than the plain sweep" in result.stderr
