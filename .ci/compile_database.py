"""Reads Meson's compile commands without their precompiled headers, which only the compiler that built them can load.

Usage: compile_database.py BUILD_DIRECTORY, which prints the result as a compile_commands.json.
"""

import json
import shlex
import sys
from itertools import dropwhile
from pathlib import Path
from typing import TypedDict

OPTIONS_WITH_OUTPUT = {"-MF", "-MQ", "-o"}


class CompileCommand(TypedDict):
    directory: str
    file: str
    arguments: list[str]


def extract_flags(command: str) -> list[str]:
    """The flags of `command`, without the compiler, the source, the outputs and the precompiled header."""
    flags = []
    words = dropwhile(lambda word: not word.startswith("-"), shlex.split(command))
    for word in words:
        if word in {*OPTIONS_WITH_OUTPUT, "-c", "-include", "-include-pch"}:
            next(words)
        elif word not in {"-MD", "-fpch-preprocess"} and not (word.startswith("-I") and word.endswith(".p")):
            flags.append(word)
    return flags


def read_compile_commands(build_directory: Path) -> list[CompileCommand]:
    entries = json.loads((build_directory / "compile_commands.json").read_text())
    return [
        {
            "directory": entry["directory"],
            "file": entry["file"],
            "arguments": ["c++", *extract_flags(entry["command"]), entry["file"]],
        }
        for entry in entries
        if entry["file"].endswith(".cpp")
    ]


if __name__ == "__main__":
    json.dump(read_compile_commands(Path(sys.argv[1])), sys.stdout)
