"""Copies the project's sources, for tests that configure or build them in another directory."""

import shutil
import subprocess

import pytest
from conftest import ROOT


def copy_source_tree(destination):
    """Copies the files of the working tree that git does not ignore to `destination`, and returns `destination`."""
    if not (ROOT / ".git").exists():
        pytest.skip("this source tree is not a git checkout")
    command = ["git", "-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(command, text=True).split("\0"):
        if (ROOT / name).is_file():
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, destination / name)
    return destination
