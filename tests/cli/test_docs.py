"""Runs what README.md and docs/*.md show. A page's fenced blocks are taken in order, in a directory of the page's own
that holds configs/ and plugins/.

```LANGUAGE NAME   The block is saved as the file NAME, as in ```ini rod.ini
```sh              Each line that runs `solver` or `./bootstrap.sh run`, also through mpirun, must succeed.
```sh untested     For commands that need special hardware or a long time. A synopsis goes in ```text.
```c               A block with a field and an update or rate is a whole plugin, and must pass `solver check --quick`.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(
    r"^((?:\w+=\S+ )*(?:mpirun .*? )?)(?:(?:build/solver/)?solver|\./bootstrap\.sh(?= run)) (.*)", re.MULTILINE
)
MPI_ANYWHERE = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
}


def is_whole_plugin(text):
    return re.search(r"^//@ (field|vector) ", text, re.MULTILINE) and re.search(r"void (update|rate)\(CELL\)", text)


def run_commands(solver, text):
    environment = os.environ | MPI_ANYWHERE | {"SOLVER": str(solver.executable)}
    for prefix, arguments in COMMAND.findall(text.replace("\\\n", "")):
        command = ["bash", "-o", "pipefail", "-c", f'{prefix}"$SOLVER" {arguments}']
        result = subprocess.run(
            command, cwd=solver.directory, env=environment, capture_output=True, text=True, check=False
        )
        assert result.returncode == 0, f"solver {arguments}\n{result.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(solver, page):
    for shipped in ("configs", "plugins"):
        (solver.directory / shipped).symlink_to(ROOT / shipped)
    text = page.read_text()
    for link in re.findall(r"\]\(([^):#]+)[)#]", BLOCK.sub("", text)):
        assert (page.parent / link).exists(), link

    for language, name, block in BLOCK.findall(text):
        if "." in name:
            (solver.directory / name).write_text(block)
        if language == "sh" and not name:
            run_commands(solver, block)
        if language == "c" and is_whole_plugin(block) and f"solver check {name} " not in text:
            (solver.directory / "shown.cl").write_text(block)
            result = solver("check", "shown.cl", "--quick", "--precision=double")
            assert result.status == 0, result.stderr
