"""Builds sources into a shared library with cubegroup-c++."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import signal
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Union

from ._cache import Entry, Product, cached
from ._dwarf import DebugInfo
from ._errors import CompileError, UsageError
from ._interface import INSTANCE_VARIABLE, describe_interface
from ._process import Child, command_path

PathLike = Union[str, "os.PathLike[str]"]

INSTANCE_STUB = "cubegroup_instance_stub"

_LINKED_SUFFIXES = (".o", ".a", ".so")
_COMPILER_VARIABLES = ("CUBEGROUP_CXX", "CUBEGROUP_CLANG", "CXX", "CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")
# The debug information gives parameters and fields. Every readelf prints version 4 right.
_DEBUG_OPTIONS = ("-g", "-gdwarf-4", "-fno-var-tracking")
# A kernel may have the name of a function of the C library, and an undefined name should be the linker's error.
_LINK_OPTIONS = ("-shared", "-Wl,-Bsymbolic-functions", "-Wl,-z,defs")


@dataclass(frozen=True)
class Recipe:
    """What to build. The paths are absolute."""

    sources: tuple[str, ...]
    options: tuple[str, ...]


def existing_files(paths: PathLike | Iterable[PathLike]) -> tuple[str, ...]:
    """Raises OSError for a file that cannot be read."""
    files = [Path(paths)] if isinstance(paths, (str, os.PathLike)) else [Path(path) for path in paths]
    if not files:
        raise UsageError("there is no source to compile")
    for file in files:
        file.open("rb").close()
    return tuple(str(file.absolute()) for file in files)


def compiler_options(
    *,
    check: bool | str,
    advise: bool,
    arch: int | str,
    defines: Mapping[str, object] | None,
    include_dirs: PathLike | Iterable[PathLike],
    options: str | Iterable[str],
) -> tuple[str, ...]:
    """The options of cubegroup-c++ for the keywords of `compile`."""
    checks: dict[bool | str, list[str]] = {False: [], True: ["--check=strict"], "warn": ["--check"]}
    if check not in checks:
        raise UsageError(f"check is False, True or 'warn', not {check!r}")
    words = [*checks[check], f"--npu-arch=dav-{arch}" if str(arch).isdigit() else f"--npu-arch={arch}"]
    if advise:
        words.append("--advise")
    for name, value in (defines or {}).items():
        if value is None:
            words.append(f"-D{name}")
        else:
            words.append(f"-D{name}={int(value) if isinstance(value, bool) else value}")
    folders = [include_dirs] if isinstance(include_dirs, (str, os.PathLike)) else include_dirs
    words += [f"-I{Path(folder).absolute()}" for folder in folders]
    words += shlex.split(options) if isinstance(options, str) else map(os.fspath, options)
    return tuple(words)


def build_kernels(recipe: Recipe, instance: str = "") -> Entry:
    """The entry's description is an interface. `instance` is a C++ expression for one more kernel to launch."""

    def build(folder: Path) -> Product:
        # The first source is included, so that cubegroup-c++ does not take it for part of an operator project.
        main = folder / "kernels.asc"
        main.write_bytes(os.fsencode(f'#include "{recipe.sources[0]}"\n{_instance_source(instance)}'))
        library, inputs = _build_library(folder, [str(main), *recipe.sources[1:]], recipe.options + _DEBUG_OPTIONS)
        dump = folder / "debug.txt"
        _run_step(folder, ["env", "LC_ALL=C", "readelf", "--debug-dump=info", str(library)], dump)
        return Product(library, inputs, describe_interface(DebugInfo(dump.read_bytes()), instance))

    return cached(["kernels", instance, _identity(recipe)], build)


def build_operators(recipe: Recipe) -> Entry:
    def build(folder: Path) -> Product:
        library, inputs = _build_library(folder, recipe.sources, recipe.options)
        # A kernel is compiled for each combination of types, and the compiler lists the headers of the last only.
        kernel_folders = {
            each for source in recipe.sources for each in Path(source).parents if each.name == "op_kernel"
        }
        headers = [str(path) for each in kernel_folders for path in each.rglob("*.h*") if path.is_file()]
        return Product(library, [*inputs, *headers], description=None)

    return cached(["operators", _identity(recipe)], build)


def _instance_source(instance: str) -> str:
    if not instance:
        return ""
    return f"""#line 1 "<the kernel's name>"
auto* {INSTANCE_VARIABLE} = {instance};
extern "C" int {INSTANCE_STUB}(const ::cubegroup::detail::StubCall& call) {{
    return ::cubegroup::detail::LaunchFromStub([](auto pick) {{ return pick({INSTANCE_VARIABLE}); }}, call);
}}
"""


def _identity(recipe: Recipe) -> object:
    """All that decides what a build makes, but for the contents of the files that it reads."""
    variables = [os.environ.get(name, "") for name in _COMPILER_VARIABLES]
    compilers = [shutil.which(word) for word in " ".join([*variables[:3], "c++", "clang++"]).split()]
    tools = [Path(compiler) for compiler in compilers if compiler]
    tools += [Path(command_path("cubegroup-c++")), *sorted(Path(__file__).parent.glob("*.py"))]
    stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in tools]
    may_name_relative_path = any(
        not re.match(r"-[DOW]|-I/|--check|--advise|--npu-arch", word) for word in recipe.options
    )
    return [recipe.sources, recipe.options, variables, stamps, str(Path.cwd()) if may_name_relative_path else ""]


def _build_library(folder: Path, sources: Sequence[str], options: tuple[str, ...]) -> tuple[Path, list[str]]:
    """The library, and every file from outside the folder that went into it."""
    compiler = [command_path("cubegroup-c++"), "-fPIC"]
    linked = [word for word in (*sources, *options) if word.endswith(_LINKED_SUFFIXES) and Path(word).is_file()]
    settings = [word for word in options if word not in linked]
    inputs = [*linked, *(word[1:] for word in options if word.startswith("@"))]
    objects = []
    for index, source in enumerate(source for source in sources if source not in linked):
        objects.append(str(folder / f"{index}.o"))
        rules = folder / f"{index}.d"
        listing = ["-MD", "-MT", "object", "-MF", str(rules)]
        _run_step(folder, [*compiler, *settings, *listing, "-c", "-x", "asc", source, "-o", objects[-1]])
        inputs += _prerequisites(os.fsdecode(rules.read_bytes()))
    library = folder / "kernels.so"
    _run_step(folder, [*compiler, *objects, *linked, *settings, *_LINK_OPTIONS, "-o", str(library)])
    paths = {Path(name).absolute() for name in inputs}
    return library, sorted(str(path) for path in paths if folder not in path.parents)


def _prerequisites(rules: str) -> list[str]:
    """The files in rules for make."""
    words = re.findall(r"(?:\\[ \t]|\S)+", rules.replace("\\\n", " "))
    return [re.sub(r"\\([ \t#])", r"\1", word).replace("$$", "$") for word in words if not word.endswith(":")]


def _run_step(folder: Path, command: list[str], output: Path | None = None) -> None:
    """Passes warnings on to sys.stderr, and raises CompileError. The worker ends the step if this process dies."""
    log = folder / "messages.txt"
    with log.open("wb") as messages, (output or log).open("ab") as results:
        step = Child(
            [command_path("cubegroup-worker"), "step", str(os.getpid()), str(folder), *command],
            [(results if output else messages).fileno(), messages.fileno()],
            {**os.environ, "TMPDIR": str(folder)},
        )
    try:
        status = step.wait()
    except BaseException:
        step.send_signal(signal.SIGTERM)
        step.wait()
        raise
    if status == -signal.SIGINT:
        raise KeyboardInterrupt
    if status is not None and status < 0:
        raise CompileError(f"the build was ended by signal {-status}")
    text = log.read_text(errors="replace")
    text = re.sub(rf"^In file included from {re.escape(str(folder))}/.*:\n", "", text, flags=re.MULTILINE)
    if status != 0:
        raise CompileError(text.strip() or f"{command[0]} ended with status {status}")
    if text and sys.stderr is not None:
        sys.stderr.write(text)
