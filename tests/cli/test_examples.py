"""Every config in configs/, against its published or exact answer. The large ones run in full only when slow."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from physics import drift, largest, run_example
from PIL import Image
from scipy import integrate, ndimage, optimize

CONFIGS = Path(__file__).resolve().parents[2] / "configs"


def short_and_full(short):
    return pytest.mark.parametrize(
        "overrides", [short, pytest.param({}, marks=pytest.mark.slow)], ids=["short", "full"]
    )


def image(path):
    return np.asarray(Image.open(path))


def test_every_example_has_a_test():
    for config in CONFIGS.glob("*.ini"):
        assert f"test_{config.stem.replace('-', '_')}" in globals()


def test_the_input_files_are_what_their_script_makes(tmp_path):
    subprocess.run([sys.executable, shutil.copy(CONFIGS / "data/make.py", tmp_path)], check=True)
    made = sorted(tmp_path.glob("*.png"))
    assert [path.name for path in made] == sorted(path.name for path in CONFIGS.glob("data/*.png"))
    for path in made:
        np.testing.assert_array_equal(image(CONFIGS / "data" / path.name), image(path))


def test_accumulate(solver):
    run = run_example(solver, "accumulate")
    signal = np.sin(2 * np.pi * run["x"] / 1024)
    assert run["total"] == pytest.approx(100 * np.cos(2 * np.pi / 1024) * signal, abs=1e-11)
    assert run.summary["energy"] == pytest.approx(512, rel=1e-12)
    assert run.summary["time"] == 100


def test_vector_add(solver):
    run = run_example(solver, "vector-add")
    np.testing.assert_array_equal(run["sum"], run["a"] + run["b"])
    assert run["sum"] == pytest.approx(1, abs=1e-15)


@pytest.mark.parametrize("precision", ["double", "float"])
def test_heat_1d(solver, precision):
    probes = run_example(solver, "heat-1d", {"precision": precision}).probes
    assert probes["time"][-1] == 32
    assert probes["sensor.u"][-1] == pytest.approx(36.603, abs=0.02)


def plate_series(x, y, width=0.6, height=1, biot=750 / 52):
    """The plate's steady temperature, by separation of variables."""
    total = 0
    for n in range(40):
        k = optimize.brentq(lambda a: a * np.sin(a) - biot * width * np.cos(a), n * np.pi, (n + 0.5) * np.pi) / width
        weight = 400 * np.sin(k * width) / (2 * k * width + np.sin(2 * k * width))
        rise = [k * np.cosh(k * (height - at)) + biot * np.sinh(k * (height - at)) for at in (y, 0)]
        total += weight * np.cos(k * x) * rise[0] / rise[1]
    return total


def test_heat_2d(solver):
    run = run_example(solver, "heat-2d", {"output.probe_steps": 100})
    assert run.probes["edge.u"][-1] == pytest.approx(plate_series(0.6, 0.2), abs=0.01)
    assert run.summary["time"] < 1


@short_and_full({"grid.cells": "24 24 24"})
def test_heat_3d(solver, overrides):
    run = run_example(solver, "heat-3d", overrides)
    u = run["u"]
    for image_of_u in u[::-1], u.transpose(1, 2, 0):
        assert largest(u - image_of_u) < 1e-10
    # The centre warms, but less than an insulated ball would.
    assert u.min() >= 20
    assert u.max() == pytest.approx(run.probes["centre.u"][-1])
    assert 30 < u.max() < 20 + 20 * 1e7 / 3.45e6


def test_wave_1d(solver):
    snapshots = run_example(solver, "wave-1d").snapshots
    assert largest(snapshots[10]["u"] + snapshots[0]["u"][::-1]) < 1e-4
    assert largest(snapshots[20]["u"] - snapshots[0]["u"]) < 1e-4


def test_sod(solver):
    run = run_example(solver, "sod")
    for begin, end, density in (0.52, 0.70, 0.42632), (0.77, 0.92, 0.26557):
        plateau = (run["x"] > begin) & (run["x"] < end)
        for name, exact in ("rho", density), ("v_x", 0.92745), ("p", 0.30313):
            assert run[name][plateau] == pytest.approx(exact, rel=0.003)
    assert drift(run.diagnostics["mass"]) < 1e-13


def test_two_rarefactions(solver):
    run = run_example(solver, "two-rarefactions", {"output.diagnostics_steps": 1})
    assert run.diagnostics["min_rho"].min() > 0
    assert run.diagnostics["min_p"].min() > 0
    assert run.probes["centre.p"][-1] == pytest.approx(0.00189, rel=0.01)
    assert run.probes["plateau.rho"][-1] == pytest.approx(0.02185, rel=0.01)


def test_dam_break(solver):
    run = run_example(solver, "dam-break", {"output.diagnostics_steps": 1})
    celerity = np.sqrt(9.81 * 0.005)
    exact = np.clip(2 * celerity - (run["x"] - 5) / 6, 0, 3 * celerity) ** 2 / (9 * 9.81)
    assert run.probes["dam.h"][-1] == pytest.approx(0.0022222, rel=0.002)
    assert np.abs(run["h"] - exact).sum() / exact.sum() < 1e-3
    # The depth falls to zero like a square, so the wet edge is hard to place.
    assert run["x"][run["h"] > 1e-9].max() == pytest.approx(7.6577, rel=0.02)
    assert run.diagnostics["min_h"].min() == 0
    assert drift(run.diagnostics["mass"]) < 1e-13


@short_and_full({"time.end": 20})
def test_spinodal(solver, overrides):
    run = run_example(solver, "spinodal", overrides)
    energy = run.diagnostics["energy"]
    assert 319.03 * 0.999 < energy[0] < 319.10 * 1.001
    assert np.all(np.diff(energy) < 0)
    assert drift(run.diagnostics["mass"]) < 1e-13
    assert (run["c"].min(), run["c"].max()) == pytest.approx((0.3, 0.7), abs=0.03)


def greens_trace(times, delay):
    """The Ricker wavelet convolved with 1 / (2 pi sqrt(t^2 - delay^2)). Setting t = delay cosh(s) removes the pole."""

    def wavelet(s, time):
        phase = (np.pi * (90 * (time - delay * np.cosh(s)) - 1.5)) ** 2
        return (1 - 2 * phase) * np.exp(-phase)

    return np.array([integrate.quad(wavelet, 0, np.arccosh(max(1, t / delay)), (t,))[0] for t in times]) / (2 * np.pi)


# The short form cuts off only what cannot reach the receiver in time.
@short_and_full({"grid.cells": "521 521", "grid.size": 260.5, "grid.origin": 99.75})
def test_acoustic(solver, overrides):
    probes = run_example(solver, "acoustic", overrides).probes
    exact = greens_trace(probes["time"], np.hypot(60, 60) / 1500)
    error = np.sqrt(np.mean((probes["receiver.u"] - exact) ** 2)) / largest(exact)
    print(f"RMS error over peak: {error:.4e}")
    assert len(exact) == 1501
    assert error <= 1.1265e-5 / 8.544e-3


def test_seismic_shot(solver):
    run = run_example(solver, "seismic-shot")
    probes = run.probes
    # The sea floor lies 275 m below the shot, and its echo is the first to come back.
    for number, offset in (50, 0), (60, 200):
        arrival = 0.12 + np.hypot(2 * 275, offset) / 1500
        late = (probes["time"] > 0.42) & (probes["time"] < 0.7)
        power = probes[f"streamer[{number}].u"][late] ** 2
        # Echoes from the surface, 25 m above shot and receiver, delay its middle by 50 m.
        assert np.average(probes["time"][late], weights=power) == pytest.approx(arrival + 50 / 1500, abs=0.01)
    energy = run.diagnostics["energy"]
    assert energy[-1] < 0.1 * energy.max()


@short_and_full({"grid.cells": "48 48"})
def test_kelvin_helmholtz(solver, overrides):
    run = run_example(solver, "kelvin-helmholtz", overrides)
    assert largest(run["v_y"]) > 0.1
    assert drift(run.diagnostics["mass"]) < 1e-12
    assert drift(run.diagnostics["energy"]) < 1e-12


def test_gray_scott(solver):
    v = run_example(solver, "gray-scott")["v"]
    ridges = v > 0.2
    labels, _ = ndimage.label(ridges)
    areas = np.bincount(labels.ravel())[1:]
    # Stripes fill the square, and are long but thin. A spot has some 50 cells.
    assert 0.3 < ridges.mean() < 0.7
    assert areas[areas > 300].sum() > 0.8 * areas.sum()
    assert ndimage.distance_transform_edt(ridges).max() < 8


def test_dilate(solver):
    mask = np.ones((5, 5, 1))
    mask[::4, ::4] = 0
    expected = ndimage.grey_dilation(image(CONFIGS / "data/stars.png"), footprint=mask, mode="constant", cval=0)
    np.testing.assert_array_equal(image(run_example(solver, "dilate").directory / "final.png"), expected)


def test_erode(solver):
    mask = ndimage.generate_binary_structure(2, 1)
    expected = ndimage.grey_erosion(image(CONFIGS / "data/rings.png"), footprint=mask, mode="constant", cval=255)
    np.testing.assert_array_equal(image(run_example(solver, "erode").directory / "final.png"), expected)


def test_the_two_images_as_a_batch_on_two_workers(solver):
    result = solver("batch", CONFIGS / "dilate.ini", CONFIGS / "erode.ini", "--devices", "0,0", "--out", "images")
    assert (result.status, result.stderr) == (0, "")
    for name in "dilate", "erode":
        alone = run_example(solver, name).directory / "final.png"
        np.testing.assert_array_equal(image(solver.directory / "images" / name / "final.png"), image(alone))
