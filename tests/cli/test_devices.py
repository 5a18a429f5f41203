"""`solver devices`, and choosing devices, with real drivers and a faulty one."""

import json
import os
import re
from pathlib import Path

from conftest import EXECUTABLE, ROOT

POCL = Path("/etc/OpenCL/vendors/pocl.icd")
OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
FAKE = str(EXECUTABLE.parents[1] / "tests/devices/libfake_driver.so")


def drivers(directory, *libraries):
    """An environment in which OpenCL sees only these drivers."""
    vendors = directory / "vendors"
    vendors.mkdir()
    for number, library in enumerate(libraries):
        (vendors / f"{number}.icd").write_text(library)
    return {"OCL_ICD_VENDORS": vendors}


def test_no_platform_names_the_package(solver, tmp_path):
    result = solver("devices", env=drivers(tmp_path))
    assert result.status == 4
    assert "pocl-opencl-icd" in result.stderr


def test_an_emulator_ranks_last_and_a_missing_driver_hides_nothing(solver, tmp_path):
    env = drivers(tmp_path, OCLGRIND, "libmissing.so", POCL.read_text())
    listed = json.loads(solver("devices", "--json", env=env).stdout)
    assert [(device["index"], device["type"]) for device in listed] == [(0, "cpu"), (1, "emulator")]
    rows = solver("devices", env=env).stdout.splitlines()[1:]
    for row, device in zip(rows, listed, strict=True):
        assert re.match(rf"{device['index']} +{re.escape(device['name'])}", row)


def test_probe_completes_every_launch_on_every_device(solver, tmp_path):
    env = drivers(tmp_path, POCL.read_text()) | {"POCL_DEVICES": "pthread pthread"}
    result = solver("devices", "--probe", "--json", env=env)
    assert (result.status, result.stderr) == (0, "")
    probes = [device["probe"] for device in json.loads(result.stdout)]
    assert len(probes) == 2
    for probe in probes:
        assert probe["threads"] == os.cpu_count()
        assert probe["completed_launches"] == 100 * probe["threads"]
        assert all(value > 0 for value in probe.values())


def test_faulty_platforms_and_devices_are_skipped_with_their_reasons(solver, tmp_path):
    env = drivers(tmp_path, FAKE, POCL.read_text())
    result = solver("devices", "--json", env=env)
    assert result.status == 0
    assert result.stderr == "platform Broken is skipped: clGetDeviceIDs failed with CL_OUT_OF_HOST_MEMORY\n"
    listed = json.loads(result.stdout)
    assert [(device["name"], device["double"]) for device in listed[:3]] == [
        ("card", True),
        ("card, again", True),
        ("float only", False),
    ]
    assert listed[3]["type"] == "cpu"
    reasons = {device["name"]: device["unusable"] for device in listed[4:]}
    assert reasons == {
        "busy": "its driver reports it as unavailable",
        "no compiler": "its driver has no compiler",
        "old": "it has OpenCL C 1.1 and 1.2 is needed",
        "mute": "clGetDeviceInfo failed with CL_OUT_OF_RESOURCES",
    }
    table = solver("devices", env=env).stdout
    assert all(f"skipped: {reason}\n" in table for reason in reasons.values())


def test_a_device_that_fails_the_probe_is_named_and_the_others_are_measured(solver, tmp_path):
    result = solver("devices", "--probe", env=drivers(tmp_path, FAKE, POCL.read_text()))
    assert result.status == 4
    assert "device 0 (card): clCreateContext failed with CL_OUT_OF_HOST_MEMORY" in result.stderr
    assert re.search(
        r"^3 +[\d.]+ us( +[\d.]+ GB/s){3}( +[\d.]+ Gfma/s){2} +all \d+ completed", result.stdout, re.MULTILINE
    )


def test_a_run_goes_on_beside_a_broken_platform(solver, tmp_path):
    result = solver("run", ROOT / "configs/heat-1d.ini", "--devices=cpu", env=drivers(tmp_path, FAKE, POCL.read_text()))
    assert result.status == 0
    assert "platform Broken is skipped" in result.stdout
