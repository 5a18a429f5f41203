"""The #include lines of solver/ point in one direction: a directory includes only itself and lower layers."""

import re
from pathlib import Path

SOURCE_ROOT = Path(__file__).resolve().parents[2] / "solver"

# The directories that each directory may include.
DEPENDENCIES = {
    "common": set(),
    "problem": {"common"},
    "devices": {"common"},
    "io": {"common", "problem"},
    "plugin": {"common", "problem"},
    "config": {"common", "problem", "io", "plugin"},
    "report": {"common", "problem", "io"},
    "engine": {"common", "problem", "devices", "plugin"},
    "mpi": {"common", "devices", "engine"},
    "run": {"common", "problem", "devices", "io", "config", "report", "engine"},
    "cli": {"common", "problem", "devices", "io", "plugin", "config", "engine", "mpi", "run"},
    "shell": {"common", "config", "cli"},
    "pch": set(),
}

# Lowest first. A layer may include those before it.
ENGINE_LAYERS = ["comm", "model", "stepping", "planning", "codegen", "runtime", "tuning", "driver"]
ENGINE_SHARED_HEADERS = {"types.hpp", "abi.hpp", "checkpoint.hpp"}


def list_includes(root):
    """Yields (source, header) for each #include of a header under `root` by a file in a subdirectory of it.

    Both paths are relative to `root`.
    """
    for source in sorted(root.glob("*/**/*.[ch]pp")):
        for name in re.findall(r'^\s*#\s*include\s*"([^"]+)"', source.read_text(), re.MULTILINE):
            for header in (source.parent / name).resolve(), (SOURCE_ROOT / name).resolve():
                if header.is_file() and header.is_relative_to(root):
                    yield source.relative_to(root), header.relative_to(root)
                    break


def get_engine_layer_index(path):
    """Returns the layer of `path`, relative to solver/engine/. The shared headers are below all layers."""
    if str(path) in ENGINE_SHARED_HEADERS:
        return -1
    return ENGINE_LAYERS.index("driver" if str(path) == "simulation.hpp" else path.parts[0])


def test_every_directory_has_a_layer():
    assert {path.name for path in SOURCE_ROOT.iterdir() if path.is_dir()} == set(DEPENDENCIES)
    assert {path.name for path in (SOURCE_ROOT / "engine").iterdir() if path.is_dir()} == set(ENGINE_LAYERS)


def test_directories_include_only_their_dependencies():
    includes = list(list_includes(SOURCE_ROOT))
    assert includes
    violations = [
        f"{source} includes {header}"
        for source, header in includes
        if header.parts[0] not in {source.parts[0], *DEPENDENCIES[source.parts[0]]}
    ]
    assert violations == []


def test_engine_layers_include_only_lower_layers():
    includes = list(list_includes(SOURCE_ROOT / "engine"))
    assert includes
    violations = [
        f"{source} includes {header}"
        for source, header in includes
        if get_engine_layer_index(header) > get_engine_layer_index(source)
    ]
    assert violations == []
