"""A Device, which lives in a worker process that is started again whenever it has ended."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import threading
import warnings
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._build import PathLike
from ._errors import KernelWarning, Report, read_report
from ._gm import GlobalMemory
from ._values import kind_of, to_number
from ._worker import Worker


@dataclass(frozen=True)
class DeviceOptions:
    """The keywords for a Device. One that is left out comes from its environment variable, or has its default."""

    aic: int | None = None
    aiv: int | None = None
    timeout: float | None = None
    stall_warning: float | None = None
    seed: int | None = None
    stop_core: str | None = None
    pin: bool | None = None
    isa: str | None = None
    gm_bytes: int | None = None
    fatal_warnings: bool | None = None
    disabled_rules: str | Sequence[str] | None = None
    statistics: bool | None = None
    print_profile: bool | None = None
    profile: PathLike | None = None
    trace: PathLike | None = None
    sarif: PathLike | None = None


_NUMBER_TYPES = {
    "aic": "int32",
    "aiv": "int32",
    "timeout": "float64",
    "stall_warning": "float64",
    "seed": "uint64",
    "gm_bytes": "uint64",
}
_SWITCHES = ("pin", "fatal_warnings", "statistics", "print_profile")
_FILES = ("profile", "trace", "sarif")


def settings_from(keywords: dict[str, Any]) -> dict[str, object]:
    """Checks keywords against DeviceOptions, and gives them as the worker takes them."""
    known = [field.name for field in dataclasses.fields(DeviceOptions)]
    for name in keywords:
        if name not in known:
            raise TypeError(f"there is no option {name!r}; those of the Device are {', '.join(known)}")
    return {name: _setting(name, value) for name, value in keywords.items()}


def _setting(name: str, value: Any) -> object:
    label = f"the option '{name}'"
    if value is None:
        return None
    if name in _NUMBER_TYPES:
        return str(to_number(value, _NUMBER_TYPES[name], _NUMBER_TYPES[name], label))
    if name in _SWITCHES:
        return bool(to_number(value, "bool", "bool", label))
    if name in _FILES:
        if not isinstance(value, (str, os.PathLike)):
            raise TypeError(f"{label} must be the path of a file, not {kind_of(value)}")
        return encode_path(Path(value).absolute())
    if name == "disabled_rules" and isinstance(value, (list, tuple, set, frozenset)):
        return ",".join(value)
    if not isinstance(value, str):
        raise TypeError(f"{label} must be a string, not {kind_of(value)}")
    return value


def encode_path(path: PathLike) -> str:
    """In hexadecimal, since JSON holds only Unicode."""
    return os.fsencode(path).hex()


def issue_warnings(reply: dict[str, Any], stacklevel: int) -> list[Report]:
    reports = [read_report(fields) for fields in reply["warnings"]]
    for report in reports:
        warnings.warn(report.text, KernelWarning, stacklevel + 1)
    return reports


class Session:
    """One worker, from its start to its end."""

    def __init__(self, library: str, settings: dict[str, object]) -> None:
        self.worker = Worker()
        try:
            self.worker.request("open", library=encode_path(library), options=settings)
            self.gm = GlobalMemory(self.worker)
        except BaseException:
            self.worker.close()
            raise


class _State:
    """What a Device's finaliser needs, and what a forked child must replace."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.session: Session | None = None

    def end(self) -> None:
        if self.session is None:
            return
        if not self.lock.acquire(blocking=False):
            self.session.worker.kill()  # Python is ending while a daemon thread is in a launch.
            return
        try:
            self.close_session()
        finally:
            self.lock.release()

    def close_session(self) -> None:
        session, self.session = self.session, None
        if session is not None:
            session.worker.close()

    def leave_to_parent(self) -> None:
        self.lock = threading.Lock()
        session, self.session = self.session, None
        if session is not None:
            session.worker.abandon()


_states: weakref.WeakSet[_State] = weakref.WeakSet()


def _leave_workers_to_parent() -> None:
    for state in _states:
        state.leave_to_parent()


os.register_at_fork(after_in_child=_leave_workers_to_parent)


class Device:
    """Any thread may use it, one at a time. A forked or unpickled copy starts a worker of its own."""

    def __init__(self, library: str, settings: dict[str, object]) -> None:
        self.library = library
        self.settings = settings
        self._state = _State()
        _states.add(self._state)
        weakref.finalize(self, self._state.end)

    def __reduce__(self) -> tuple[type[Device], tuple[str, dict[str, object]]]:
        return Device, (self.library, self.settings)

    def with_options(self, keywords: dict[str, Any]) -> Device:
        return Device(self.library, {**self.settings, **settings_from(keywords)}).started()

    def started(self) -> Device:
        """Starts the worker now, so that a bad option is found where it is given."""
        with self.session():
            return self

    @contextlib.contextmanager
    def session(self) -> Iterator[Session]:
        state = self._state
        with state.lock:
            if state.session is None or not state.session.worker.is_running():
                state.close_session()
                state.session = Session(self.library, self.settings)
            yield state.session

    def request(self, name: str, /, **fields: object) -> dict[str, Any]:
        with self.session() as session:
            return session.worker.request(name, **fields)

    def close(self) -> None:
        with self._state.lock:
            self._state.close_session()
