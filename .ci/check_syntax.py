"""Compiles the sources of a Meson build with another GCC and -fsyntax-only, and fails if it rejects one."""

import argparse
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compile_database import CompileCommand, read_compile_commands

HEADER = Path(__file__).resolve().parents[1] / "solver/pch/solver_pch.hpp"


def select_flags(command: CompileCommand) -> list[str]:
    """Drops the flags in which targets differ and which would invalidate a shared precompiled header."""
    return [flag for flag in command["arguments"][1:-1] if not flag.startswith(("-O", "-f", "-pthread"))]


def run_compiler(arguments: list[str], directory: str) -> bool:
    result = subprocess.run(arguments, cwd=directory, capture_output=True, text=True, check=False)
    sys.stderr.write(result.stderr)
    return result.returncode == 0


def check_sources(compiler: list[str], commands: list[CompileCommand], job_count: int) -> bool:
    with tempfile.TemporaryDirectory() as directory, ThreadPoolExecutor(job_count) as pool:
        header = Path(directory, "precompiled.hpp")
        header.write_text(f'#include "{HEADER}"\n')
        shared_flags = [flag for flag in select_flags(commands[0]) if flag.startswith(("-std=", "-W", "-D_", "-DFMT_"))]
        if not run_compiler([*compiler, *shared_flags, str(header)], directory):
            return False

        def check_source(command: CompileCommand) -> bool:
            flags = [*select_flags(command), "-fsyntax-only", "-include", str(header)]
            return run_compiler([*compiler, *flags, command["file"]], command["directory"])

        results = list(pool.map(check_source, commands))
    print(f"{sum(results)} of {len(results)} sources compile")
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build-directory", type=Path, required=True)
    parser.add_argument("--compiler", type=shlex.split, required=True, help="the command, with any extra flags")
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("files", type=Path, nargs="*", help="default: every source")
    options = parser.parse_args()

    commands = {
        Path(command["directory"], command["file"]).resolve(): command
        for command in read_compile_commands(options.build_directory)
    }
    paths = [file.resolve() for file in options.files] or list(commands)
    for path in paths:
        if path not in commands:
            parser.error(f"{options.build_directory} does not compile {path}")
    return 0 if check_sources(options.compiler, [commands[path] for path in paths], options.jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
