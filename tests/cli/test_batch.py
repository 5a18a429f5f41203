"""`solver batch`: each job equals its own `solver run`, whatever happens to the others."""

import signal

import pytest
from results import (
    Background,
    assert_same_run,
    contents,
    fields,
    names,
    solve,
    summary,
    table,
    wait_until,
    write_problems,
)


@pytest.fixture(autouse=True)
def problems(solver):
    write_problems(solver.directory)


def test_every_combination_is_a_job(solver):
    vary = ["--vary", "parameters.c=1, min(0.5, 2)", "--vary", "grid.origin=-0.25,0"]
    result = solver("batch", "wave.ini", *vary, "--time.end=0.25", "--devices", "0,0", "--out", "out")
    assert (result.status, result.stderr) == (0, "")
    out = solver.directory / "out"
    rows = table(out / "batch.csv")
    values = [(row["parameters.c"], row["grid.origin"]) for row in rows]
    assert values == [("1", "-0.25"), ("1", "0"), ("min(0.5, 2)", "-0.25"), ("min(0.5, 2)", "0")]
    assert {row["worker"] for row in rows} == {"0", "1"}
    assert names(out) == {"batch.csv"} | {row["job"] for row in rows}
    assert rows[0]["job"] == "wave_c=1_origin=-0.25"
    for number, (row, (c, origin)) in enumerate(zip(rows, values, strict=True)):
        assert (row["status"], row["device"]) == ("done", summary(out / row["job"])["devices"][0]["name"])
        assert row["job"] in result.stdout
        options = ["--time.end=0.25", f"--parameters.c={c}", f"--grid.origin={origin}"]
        assert_same_run(out / row["job"], solve(solver, "wave.ini", f"alone-{number}", *options))


def test_other_values_compile_nothing(solver):
    cache = solver.directory / "cache"

    def programs_after(values):
        arguments = ["batch", "wave.ini", "--vary", f"parameters.c={values}", "--out", values]
        assert solver(*arguments, "--devices=cpu", env={"POCL_CACHE_DIR": cache}).status == 0
        return set(cache.rglob("program.bc"))

    assert programs_after("0.9") == programs_after("0.8,0.7") != set()


def test_failed_job_does_not_stop_the_others(solver):
    (solver.directory / "mistyped.ini").write_text(
        (solver.directory / "wave.ini").read_text() + "[engine]\nfuse = many\n"
    )
    arguments = ["batch", "wave.ini", "mistyped.ini", "wave.ini", "--vary", "time.dt=0.125,auto", "--out", "out"]
    result = solver(*arguments, "--quiet")
    assert (result.status, result.stdout) == (2, "")
    rows = table(solver.directory / "out/batch.csv")
    assert [row["exit_status"] for row in rows] == ["2", "0", "2", "2", "2", "0"]
    assert [row["job"] for row in rows if row["status"] == "done"] == ["wave_dt=auto", "wave_dt=auto~2"]
    assert rows[2]["message"].startswith("mistyped.ini:")
    assert result.stderr.count("\n") == 4

    before = contents(solver.directory / "out/wave_dt=auto")
    assert "already holds a batch" in solver(*arguments).stderr
    assert contents(solver.directory / "out/wave_dt=auto") == before


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--vary", "parameters.c"], "lacks a key or a value"),
        (["--vary", "parameters.c=1,,2"], "lacks a key or a value"),
        (["--vary", "parameters.k=1,2"], "'k'"),
        (["--vary", "time.end=1", "--vary", "time.end=2"], "varied twice"),
        (["--vary", "devices.use=0,1"], "--devices"),
        ([f"--vary=parameters.c{n}=0,1,2,3,4,5,6,7,8,9" for n in range(9)], "limit of 100000 jobs"),
    ],
)
def test_batch_that_cannot_work_writes_nothing(solver, options, words):
    result = solver("batch", "wave.ini", "--out", "out", *options)
    assert result.status == 2
    assert words in result.stderr
    assert not (solver.directory / "out").exists()


def test_stopped_batch_resumes(solver):
    arguments = [
        "batch",
        "wave.ini",
        "--vary",
        "parameters.c=1,0.5",
        "--devices=0",
        "--out",
        "out",
        "--output.every=1e9",
    ]
    out = solver.directory / "out"
    with Background(solver, *arguments, "--time.steps=1e12") as batch:
        wait_until((out / "wave_c=1/snapshot-000000.h5").exists, batch)
        batch.send_signal(signal.SIGTERM)
        assert batch.wait(timeout=60) == 143
    assert [row["status"] for row in table(out / "batch.csv")] == ["stopped", "unfinished"]
    step = summary(out / "wave_c=1")["steps"]
    assert solver(*arguments, f"--time.steps={step + 10}", "--resume").status == 0
    assert [summary(out / row["job"])["first_step"] for row in table(out / "batch.csv")] == [step, 0]


def run_batch(solver, *arguments):
    """Returns the rows of batch.csv."""
    result = solver("batch", *arguments, "--out", "out", "--engine.sweep=plain", "--devices=0")
    assert (result.status, result.stderr) == (0, "")
    return table(solver.directory / "out/batch.csv")


def convert_to_first_release(path):
    """That release wrote neither of the last two columns."""
    path.write_text("".join(line.rsplit(",", 2)[0] + "\n" for line in path.read_text().splitlines()))


@pytest.mark.parametrize("is_first_release", [False, True])
def test_resume_finds_the_directory_of_each_value(solver, is_first_release):
    out = solver.directory / "out"
    rows = run_batch(solver, "wave.ini", "--vary", "parameters.c=1/2,1*2", "--time.steps=2")
    directories = {row["parameters.c"]: row["job"] for row in rows}
    assert directories == {"1/2": "wave_c=1_2", "1*2": "wave_c=1_2~2"}
    if is_first_release:
        convert_to_first_release(out / "batch.csv")
    directories["1^2"] = "wave_c=1_2~3"
    for steps, values in (4, "1*2,1/2"), (6, "1*2"), (8, "1^2"), (10, "1^2,1*2,1/2"):
        rows = run_batch(solver, "wave.ini", "--vary", f"parameters.c={values}", f"--time.steps={steps}", "--resume")
        assert [row["job"] for row in rows] == [directories[value] for value in values.split(",")]
    assert [summary(out / row["job"])["first_step"] for row in rows] == [8, 6, 4]
    assert names(out) == {"batch.csv", *directories.values()}
    for index, (value, directory) in enumerate(directories.items()):
        options = [f"--parameters.c={value}", "--time.steps=10", "--engine.sweep=plain"]
        reference = solve(solver, "wave.ini", f"alone-{index}", *options)
        assert fields(out / directory / "final.h5") == fields(reference / "final.h5")


def test_resume_distinguishes_configs_with_one_stem(solver):
    (solver.directory / "slow").mkdir()
    (solver.directory / "slow/wave.ini").write_text(
        (solver.directory / "wave.ini").read_text().replace("c = 1", "c = 0.5")
    )
    run_batch(solver, "wave.ini", "slow/wave.ini", "--time.steps=2")
    rows = run_batch(solver, solver.directory / "slow/wave.ini", "--time.steps=4", "--resume")
    assert [(row["job"], row["notes"]) for row in rows] == [("wave~2", "")]
    assert [summary(solver.directory / "out" / name)["steps"] for name in ("wave", "wave~2")] == [2, 4]


def test_unrecorded_directory_is_identified_by_its_stored_config(solver):
    run_batch(solver, "wave.ini", "--vary", "parameters.c=1/2,1*2", "--time.steps=2")
    (solver.directory / "out/batch.csv").unlink()
    rows = run_batch(solver, "wave.ini", "--vary", "parameters.c=1*2", "--time.steps=2", "--resume")
    assert [row["job"] for row in rows] == ["wave_c=1_2~2"]


def test_overwrite_leaves_no_results_of_another_job(solver):
    run_batch(solver, "wave.ini", "--vary", "parameters.c=1/2", "--time.steps=2")
    # The second value has the same directory name, and is not a valid formula.
    assert solver("batch", "wave.ini", "--vary", "parameters.c=1,1?2", "--out", "out", "--overwrite").status == 2
    assert names(solver.directory / "out/wave_c=1_2") == set()


def test_resume_reports_changes(solver):
    run_batch(solver, "wave.ini", "--time.steps=2")
    result = solver("batch", "wave.ini", "--out", "out", "--time.steps=4", "--parameters.c=0.5", "--resume")
    assert "changed since the checkpoint: parameters.c (job wave)" in result.stdout
    assert table(solver.directory / "out/batch.csv")[0]["notes"] == "changed since the checkpoint: parameters.c"
