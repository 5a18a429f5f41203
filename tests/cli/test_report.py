"""report.html in a browser. Made-up result files show that each value lands where it belongs."""

import json
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from browser import CHROMIUM, Browser
from conftest import EXECUTABLE
from PIL import Image

WRITE_REPORT = EXECUTABLE.parents[1] / "tests/cli/write_report"
MAX_BYTES = 10_000_000
HOSTILE = "</script><script>window.hacked=1</script><!--<img src=x onerror=alert(1)>"
DARKEST, BRIGHTEST = [0x44, 0x01, 0x54], [0xFD, 0xE7, 0x25]  # the ends of viridis


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    if not Path(CHROMIUM).exists():
        pytest.skip("install chromium-headless-shell")
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def browser(chromium):
    yield chromium
    assert chromium.complaints == []


def heat(cells, more="", initial="0"):
    grid = f"[grid]\ncells = {cells}\n" if cells else ""
    return (
        f"plugin = heat\n{grid}[time]\nsteps = 10\n[parameters]\nalpha = 1\n[initial]\nu = {initial}\n"
        f"[boundary]\nall = dirichlet(0)\n{more}"
    )


def write_table(path, columns):
    steps = np.arange(len(next(iter(columns.values()))))
    header = ",".join(["step", "time", *columns])
    np.savetxt(path, np.column_stack([steps, steps / 2, *columns.values()]), "%.17g", ",", header=header, comments="")


def report(directory, config, frames=(), diagnostics=None, probes=None, device="A device", name="case"):
    """Writes a result directory with these frames of the field u, and gives its report."""
    out = directory / "out"
    out.mkdir(exist_ok=True)
    for number, values in enumerate(frames):
        with h5py.File(out / f"snapshot-{number:06}.h5", "w") as file:
            file.update(values if isinstance(values, dict) else {"u": values})
            file.attrs.update(format_version=1, step=10 * number, time=number / 4)
    write_table(out / "diagnostics.csv", diagnostics or {"energy": [3, 2, 1.5]})
    if probes:
        write_table(out / "probes.csv", probes)
    summary = {
        "status": "done",
        "plugin": "heat",
        "precision": "double",
        "steps": 10,
        "time": 2.5,
        "dt": 0.25,
        "fuse": 4,
        "sweep": "cpu",
    }
    summary |= {"wall_seconds": 6000, "cell_updates_per_second": 2.5e9, "devices": [{"name": device, "cells": 1}]}
    (out / "summary.json").write_text(json.dumps(summary))
    (directory / f"{name}.ini").write_text(config)
    subprocess.run([WRITE_REPORT, directory / f"{name}.ini", out], check=True)
    return out / "report.html"


def chart(selector, number=0):
    return f"Chart.getChart(document.querySelectorAll('{selector} canvas')[{number}])"


def curve(browser, selector, number=0):
    points = browser.evaluate(f"{chart(selector)}.data.datasets[{number}].data.map(point => [point.x, point.y])")
    return np.array(points, dtype=float).T


def colour_at(browser, x, y, number=0, selector="#fields"):
    """The colour that a map shows at these coordinates of its axes."""
    scales = f"{chart(selector, number)}.scales"
    column, row = browser.evaluate(f"[{scales}.x.getPixelForValue({x}), {scales}.y.getPixelForValue({y})]")
    return list(browser.canvases(selector)[number][int(row), int(column), :3])


def slide_to(browser, frame):
    browser.evaluate(f"slider.value = {frame}; slider.dispatchEvent(new Event('input'))")


def text_of(browser):
    return browser.evaluate("document.body.innerText")


def test_a_profile_shows_each_snapshot_at_the_cell_centres(browser, tmp_path):
    x = np.arange(50) + 0.5
    frames = [np.sin(x / 8), 1e-9 * x, 5e7 - x]
    browser.open(report(tmp_path, heat(50), frames))
    for number, values in enumerate(frames):
        slide_to(browser, number)
        shown_x, shown = curve(browser, "#fields")
        assert np.array_equal(shown_x, x)
        assert np.abs(shown - values).max() < np.ptp(values) / 65534
        assert f"t = {number / 4:g}, step {10 * number}" in text_of(browser)
    assert np.array_equal(curve(browser, "#diagnostics"), [[0, 0.5, 1], [3, 2, 1.5]])


@pytest.mark.parametrize(("scale", "precision"), [(1, np.float64), (40, np.float32)])
def test_a_map_has_y_upwards_and_marks_what_is_not_finite(browser, tmp_path, scale, precision):
    values = np.zeros((20, 30), precision)
    values[15:, :5] = 7
    values[:5, 25:] = np.nan
    config = ("precision = float\n" if precision is np.float32 else "") + heat(f"{30 * scale} {20 * scale}")
    browser.open(report(tmp_path, config, [values.repeat(scale, 0).repeat(scale, 1)]))
    assert colour_at(browser, 2 * scale, 18 * scale) == BRIGHTEST
    assert colour_at(browser, 2 * scale, 2 * scale) == DARKEST
    assert colour_at(browser, 28 * scale, 2 * scale) == [255, 0, 255]
    area = browser.evaluate(f"{chart('#fields')}.chartArea")
    assert area["width"] / area["height"] == pytest.approx(30 / 20, rel=0.01)
    assert browser.evaluate(f"{chart('#fields')}.scales.y.getPixelForValue(0)") == area["bottom"]
    assert browser.evaluate(f"(({{min, max}}) => [min, max])({chart('#fields')}.scales.bar)") == [0, 7]
    assert ("Sampled at 600 × 400" in text_of(browser)) == (scale > 1)


def test_three_slices_pass_through_the_middle(browser, tmp_path):
    values = np.zeros((10, 12, 14))
    values[5, 2, 11] = values[8, 6, 3] = values[1, 9, 7] = 1
    values[0, 0, 0] = 50  # on no slice
    browser.open(report(tmp_path, heat("14 12 10"), [values]))
    for number, (across, up) in enumerate([(11.5, 2.5), (3.5, 8.5), (9.5, 1.5)]):
        assert colour_at(browser, across, up, number) == BRIGHTEST
        assert colour_at(browser, up, 5.5, number) == DARKEST


@pytest.mark.parametrize("channels", [1, 3])
def test_an_image_keeps_its_colours_and_its_first_row_on_top(browser, tmp_path, channels):
    top, bottom = [254, 0, 127][:channels], [0, 254, 254][:channels]
    pixels = np.array([[top] * 8] * 3 + [[bottom] * 8] * 3, np.uint8)
    Image.fromarray(pixels.squeeze()).save(tmp_path / "in.png")
    browser.open(report(tmp_path, heat("", initial="file(in.png)"), [np.moveaxis(pixels, 2, 0).squeeze() * 1.0]))
    (picture,) = browser.canvases("#fields")
    height, width = picture.shape[:2]
    assert list(picture[height // 5, width // 2, :3]) == (top if channels == 3 else [255] * 3)
    assert list(picture[height * 3 // 4, width // 2, :3]) == (bottom if channels == 3 else [0] * 3)


def test_users_text_stays_text(browser, tmp_path):
    (tmp_path / "mine.cl").write_text(f"// {HOSTILE}\n//@ field u {HOSTILE}\nvoid update(CELL) {{ next(u) = u; }}\n")
    config = "plugin = mine.cl\n[grid]\ncells = 4\n[time]\nsteps = 1\n[boundary]\nall = periodic\n"
    name = "<img src=x onerror=alert(1)>"
    browser.open(report(tmp_path, config, [np.zeros(4)], device=HOSTILE, name=name))
    assert browser.evaluate("[window.hacked, document.images.length, title.textContent]") == [None, 0, name]
    assert text_of(browser).count(HOSTILE) == 3  # the plugin's and the field's description, and the device
    assert "cells = 4" in text_of(browser)


def test_without_fields_the_tables_are_still_drawn(browser, tmp_path):
    config = heat(50, "[output]\nfields = none\n[probe.sensor]\nat = 3\n")
    energy = 8 + np.array([0, 2.0**-40, -(2.0**-41)])
    browser.open(report(tmp_path, config, diagnostics={"energy": energy}, probes={"sensor.u": [1, np.inf, 4]}))
    assert "output.fields is none" in text_of(browser)
    assert np.array_equal(curve(browser, "#probes")[1], [1, np.nan, 4], equal_nan=True)
    assert "Change from 8" in text_of(browser)
    assert np.array_equal(curve(browser, "#diagnostics")[1], energy - 8)


def test_the_ends_of_the_double_range_can_be_drawn(browser, tmp_path):
    frames = [np.array([0, 5e-324, 0, 0]), np.full(4, np.nan), np.array([-1.7e308, 0, 1, 1.7e308])]
    browser.open(report(tmp_path, heat(4), frames, {"energy": [1e-300, 1, 1.7e308]}))
    browser.evaluate("document.querySelectorAll('input[type=checkbox]').forEach(box => box.click())")
    assert browser.evaluate(f"{chart('#diagnostics')}.scales.y.type") == "logarithmic"
    for number, values in enumerate(frames):
        slide_to(browser, number)
        assert np.array_equal(np.isnan(curve(browser, "#fields")[1]), np.isnan(values))


def test_pointing_at_a_map_reads_its_value(browser, tmp_path):
    browser.open(report(tmp_path, heat("3 2"), [np.array([[0, 1, 2], [3, 127, 254.0]])]))
    x, y = browser.evaluate(
        "(({scales, canvas}) => [scales.x.getPixelForValue(1.5) + canvas.getBoundingClientRect().x, "
        f"scales.y.getPixelForValue(1.5) + canvas.getBoundingClientRect().y])({chart('#fields')})"
    )
    browser.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
    browser.settle()
    assert "≈ 127" in text_of(browser)


def test_a_long_trace_keeps_its_peaks_and_ends(browser, tmp_path):
    trace = np.zeros(20_001)
    trace[[0, 777, 12_345, -1]] = 1, 9, -5, 2
    browser.open(report(tmp_path, heat(50, "[probe.sensor]\nat = 3\n"), probes={"sensor.u": trace}))
    times, shown = curve(browser, "#probes")
    assert len(shown) <= 2002
    assert list(shown[shown != 0]) == [1, 9, -5, 2]
    assert times[shown != 0] == pytest.approx([0, 777 / 2, 12_345 / 2, 10_000], abs=11)


def test_a_damaged_snapshot_is_left_out(browser, tmp_path):
    frames = [np.zeros(4), np.zeros(3), {"other": np.zeros(4)}, np.zeros(4), np.ones(4)]
    (tmp_path / "out").mkdir()
    (tmp_path / "out/final.h5").write_text("not HDF5")
    browser.open(report(tmp_path, heat(4), frames))
    assert browser.evaluate("slider.max") == "2"


def test_a_huge_run_stays_under_the_size_limit(browser, tmp_path):
    random = np.random.default_rng(1)
    probes = {f"line[{i}].u": random.random(600) for i in range(700)}
    page = report(tmp_path, heat("700 700"), [random.random((700, 700))], {"energy": random.random(150_000)}, probes)
    for number in range(1, 300):
        with h5py.File(page.with_name(f"snapshot-{number:06}.h5"), "w") as file:
            file.create_dataset("u", (700, 700), float)[-1, -1] = 1  # a sparse file
            file.attrs.update(format_version=1, step=10 * number, time=number / 4)
    subprocess.run([WRITE_REPORT, tmp_path / "case.ini", page.parent], check=True)
    assert page.stat().st_size < MAX_BYTES
    browser.open(page)
    assert "step 2,990" in text_of(browser)
    assert 20 <= int(browser.evaluate("slider.max")) < 299
    assert curve(browser, "#diagnostics")[0][-1] == 149_999 / 2
    assert len(browser.canvases("#probes")) == 1


@pytest.mark.parametrize(("cells", "plots"), [("60", 1), ("40 30", 1), ("20 16 12", 3)])
def test_a_run_leaves_a_report_whose_slider_changes_the_picture(browser, solver, tmp_path, cells, plots):
    more = f"[output]\nevery = 1\n[probe.sensor]\nat = {' '.join('5' for _ in cells.split())}\n"
    (tmp_path / "case.ini").write_text(heat(cells, more, "random(1)").replace("steps = 10", "end = 4"))
    result = solver("run", "case.ini", "--out", "out")
    assert result.status == 0, result.stderr
    browser.open(tmp_path / "out/report.html")
    assert json.loads((tmp_path / "out/summary.json").read_text())["devices"][0]["name"] in text_of(browser)
    assert browser.evaluate("slider.max") == "4"

    last = browser.canvases("#fields")
    assert len(last) == plots
    for picture in last + browser.canvases("#probes") + browser.canvases("#diagnostics"):
        is_colourful = np.ptp(picture[..., :3], axis=2) > 60  # axes and labels are grey
        assert is_colourful.sum() > 500
    slide_to(browser, 0)
    assert not any(map(np.array_equal, browser.canvases("#fields"), last))
    table = np.loadtxt(tmp_path / "out/probes.csv", delimiter=",", skiprows=1)
    assert np.array_equal(curve(browser, "#probes"), table[:, 1:].T)
