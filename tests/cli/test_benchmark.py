"""The benchmark runs, and reports what it measured. No test here depends on a speed."""

import json
import sys

import pytest
from conftest import EXECUTABLE, ROOT, Solver


def benchmark(directory, *arguments):
    script = ROOT / "tests/bench/benchmark.py"
    return Solver(directory, sys.executable)(script, "--solver", EXECUTABLE, "--quick", "--json=out.json", *arguments)


def test_a_case_is_timed_beside_plain_and_the_peers(tmp_path):
    result = benchmark(tmp_path, "--group", "plugins", "peers", "--case=heat", "--dims=2", "--precision=double")
    assert result.status == 0, result.stderr
    record = json.loads((tmp_path / "out.json").read_text())
    plugins, peers = (dict(zip(table["columns"], *table["rows"], strict=True)) for table in record["tables"])
    fused, plain = record["timings"]
    assert fused["fuse"] > plain["fuse"] == 1
    assert float(plugins["Plain"]) == pytest.approx(fused["rate"] / plain["rate"], abs=0.01)
    assert float(plugins["Memory"]) == pytest.approx(
        16 * fused["rate"] / record["device"]["bytes_per_second"], abs=0.01
    )
    assert peers["OpenMP"] not in ("absent", "failed")
    assert "failed" not in peers.values()
    assert f"| {' | '.join(plugins.values())} |" in result.stdout.splitlines()
