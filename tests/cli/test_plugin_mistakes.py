"""A plugin whose result is undefined is rejected at the user's line, and NaN is not hidden."""

import shutil

import h5py
import numpy as np
import pytest
from test_devices import OCLGRIND

CONFIG = """plugin = case.cl
[grid]
cells = 8
size = 1
[time]
steps = 1
dt = 1e-5
[initial]
u = 1 + x
[boundary]
all = neumann(0)
"""

# One mistake per line, and a part of its message. A build reports at most five.
UNDEFINED_VALUES = [
    ("real get_rate(CELL) { if (u > 1.5) return 1; }", "end the function with a return statement"),
    ("real get_sum(CELL) { real sum; for (int i = 0; i < 2; ++i) sum += u; return sum; }", "'sum' is uninitialized"),
    ("real get_gain(CELL) { real gain; if (u > 1.5) gain = 2; return gain; }", "'gain' is used uninitialized"),
    ("real get_last(CELL) { const real pair[2] = {u, u}; return pair[2]; }", "past the end of the array"),
]
UNDEFINED_OPERATIONS = [
    ("int divide(int n) { return n / (DIMS - 1); }", "division by zero"),
    ("int increment(int n) { return n++ + n++; }", "unsequenced"),
    ("int multiply(void) { return 65536 * 65536; }", "overflow"),
    ("real* get_address(void) { real value = 0; return &value; }", "stack memory"),
]


@pytest.fixture(params=["default", "oclgrind"])
def driver_environment(request, tmp_path):
    if request.param == "default":
        return {}
    if not shutil.which("oclgrind"):
        pytest.skip("Oclgrind is not installed")
    (tmp_path / "vendors").mkdir()
    (tmp_path / "vendors/oclgrind.icd").write_text(OCLGRIND)
    return {"OCL_ICD_VENDORS": tmp_path / "vendors"}


def run_plugin(solver, code, env=None):
    """`code` starts at line 2 of case.cl."""
    (solver.directory / "case.cl").write_text(f"//@ field u\n{code}\n")
    (solver.directory / "case.ini").write_text(CONFIG)
    return solver("run", "case.ini", "--out=out", "--devices=0", "--engine.sweep=plain", env=env)


@pytest.mark.parametrize("mistakes", [UNDEFINED_VALUES, UNDEFINED_OPERATIONS], ids=["values", "operations"])
def test_undefined_code_is_an_error_with_a_cold_and_a_warm_cache(solver, driver_environment, mistakes):
    code = "\n".join([line for line, _ in mistakes] + ["void update(CELL) { next(u) = u; }"])
    for _ in range(2):
        result = run_plugin(solver, code, driver_environment)
        assert result.status == 2, result.stderr
        messages = result.stderr.splitlines()
        assert len(messages) == len(mistakes), result.stderr
        for line_number, (message, (_, expected)) in enumerate(zip(messages, mistakes, strict=True), start=2):
            assert f"case.cl:{line_number}: " in message
            assert expected in message


def test_correct_code_builds_silently(solver, driver_environment):
    code = """
    real get_weight(int n) { if (DIMS == 1) return n; }
    void update(CELL) {
      real last, values[DIMS], unused;
      for (int axis = 0; axis < DIMS; ++axis) last = values[axis] = u;
      if (DIMS > 1) last = values[1] + stage / (DIMS - 1);
      u == 0;
      next(u) = min(last * get_weight(1), 1.0 / 0);
    }"""
    result = run_plugin(solver, code, driver_environment)
    assert (result.status, result.stderr) == (0, "")


def test_a_mistake_in_an_included_file_names_that_file(solver):
    (solver.directory / "constants.h").write_text("// Constants.\n#define THIRD (1 / 3)\n")
    result = run_plugin(solver, '#include "constants.h"\nvoid update(CELL) { next(u) = THIRD * u; }')
    assert result.status == 2
    assert "constants.h:2: the integer division 1 / 3" in result.stderr


@pytest.mark.parametrize(
    "body",
    [
        "real gain; if (u > 1.5) gain = 2; for (int axis = 0; axis < DIMS; ++axis) next(u) += gain;",
        "real gains[2]; gains[0] = 1; next(u) = gains[0] + gains[1];",
        "Pair pair; pair.first = 1; next(u) = pair.first + pair.second;",
    ],
    ids=["scalar", "array", "struct"],
)
def test_an_uninitialised_read_that_the_compiler_misses_diverges(solver, body):
    result = run_plugin(solver, f"typedef struct {{ real first, second; }} Pair;\nvoid update(CELL) {{ {body} }}")
    assert result.status == 3, result.stderr


def test_max_does_not_hide_a_divergence(solver):
    result = run_plugin(solver, "void update(CELL) { next(u) = max(0.0, u + dt * sqrt(u - 1.5)); }")
    assert result.status == 3, result.stderr


def test_nan_and_signed_zeros_in_min_max_and_clamp(solver, driver_environment):
    propagating = ["min(q, 1)", "min(1, q)", "max(q, 1)", "max(1, q)", "max(u, q)", "clamp(q, 0, 1)", "clamp(u, q, 1)"]
    conditions = [f"isnan({call})" for call in propagating] + [
        "fmin(q, 1) == 1 && fmin(1, q) == 1 && fmax(q, 1) == 1 && fmax(1, q) == 1",
        "signbit(min(-zero, zero)) && !signbit(min(zero, -zero))",
        "signbit(max(-zero, zero)) && !signbit(max(zero, -zero)) && signbit(clamp(-zero, 0, 1))",
        "min(stage + 7, 9) / 2 == 3 && max(stage, 5) % 2 == 1 && clamp(stage - 4, -2, 2) == -2",
        "(int)clamp(q, 2, 5) == 2 && (int)min(5, max(2, q)) == 2",
        "(int)position == 3",
        "isnan(max((float2)(1, 1), (float2)(q, 2)).x) && max((float2)(1, 1), (float2)(q, 2)).y == 2",
    ]
    failure_mask = " + ".join(f"({condition} ? 0 : {1 << bit})" for bit, condition in enumerate(conditions))
    code = f"""void update(CELL) {{
      const real q = sqrt(-u), zero = u - u, position = clamp(q, 3, 5);
      next(u) = {failure_mask};
    }}"""
    result = run_plugin(solver, code, driver_environment)
    assert result.status == 0, result.stderr
    with h5py.File(solver.directory / "out/final.h5") as results:
        np.testing.assert_array_equal(results["u"], 0)
