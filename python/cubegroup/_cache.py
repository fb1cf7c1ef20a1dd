"""Keeps built libraries until something that went into them changes.

An entry is a manifest, KEY.json, which names its library and has a digest of each file that the build read. Files come
into the cache only by a rename, and a library is never replaced, so any number of processes may share the cache. The
lock only keeps them from doing the same work.
"""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._errors import ResourceError

_UNUSED_SECONDS = 14 * 24 * 3600
_OWN_NAME = re.compile(r"[0-9a-f]{32}(\.json|\.lock|-\w+(\.so)?)")


@dataclass(frozen=True)
class Product:
    """What a build has made in its folder."""

    library: Path
    inputs: list[str]
    description: Any


@dataclass(frozen=True)
class Entry:
    library: str
    description: Any


def cached(recipe: object, build: Callable[[Path], Product]) -> Entry:
    """The entry for `recipe`, which is JSON. If there is none that is current, calls `build` with an empty folder."""
    key = hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:32]
    manifest = _cache_folder() / f"{key}.json"
    if entry := _current_entry(manifest):
        return entry
    with _locked(manifest.with_suffix(".lock")):
        return _current_entry(manifest) or _add_entry(manifest, build)


def _cache_folder() -> Path:
    if chosen := os.environ.get("CUBEGROUP_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "cubegroup"


def _digest(path: str | Path) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def _current_entry(manifest: Path) -> Entry | None:
    try:
        content = json.loads(manifest.read_bytes())
        library = manifest.parent / content["library"]
        expected = {**content["inputs"], library: content["digest"]}
        if any(_digest(path) != digest for path, digest in expected.items()):
            return None
        entry = Entry(str(library), content["description"])
    except (OSError, ValueError, KeyError, TypeError):
        return None  # Missing or damaged.
    with contextlib.suppress(OSError):  # A read-only cache still serves.
        os.utime(manifest)
        os.utime(library)
    return entry


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = path.open("w")
    except OSError as error:
        raise ResourceError(
            f"cannot write to the cache {path.parent}: {error.strerror}; name another folder in CUBEGROUP_CACHE"
        ) from None
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # Closing is not enough if another thread has forked meanwhile.


def _add_entry(manifest: Path, build: Callable[[Path], Product]) -> Entry:
    _remove_unused(manifest.parent)
    folder = Path(tempfile.mkdtemp(prefix=f"{manifest.stem}-", dir=manifest.parent))
    try:
        began = time.time_ns()
        product = build(folder)
        digest = _digest(product.library)
        library = product.library.replace(manifest.with_name(f"{manifest.stem}-{digest[:16]}.so"))
        with contextlib.suppress(FileNotFoundError):
            inputs = {path: _digest(path) for path in product.inputs}
            # A file that was saved during the build may be newer than what the compiler read.
            if all(Path(path).stat().st_ctime_ns < began for path in inputs):
                content = {"library": library.name, "digest": digest, "inputs": inputs}
                draft = folder / "manifest.json"
                draft.write_text(json.dumps({**content, "description": product.description}))
                draft.replace(manifest)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    return Entry(str(library), product.description)


def _remove_unused(folder: Path) -> None:
    for path in folder.iterdir():
        with contextlib.suppress(OSError):  # Another process may be at the same work.
            if not _OWN_NAME.fullmatch(path.name) or time.time() - path.stat().st_mtime < _UNUSED_SECONDS:
                continue
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
