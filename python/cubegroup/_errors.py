"""The package's exceptions, and the report that a fault or a warning carries."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Frame:
    """One frame of a core's stack. `file` is empty if it is not known."""

    function: str
    file: str
    line: int


@dataclass(frozen=True)
class Report:
    """One fault, warning or piece of advice. docs/diagnostics.md explains each rule."""

    severity: str
    rule: str
    message: str
    file: str
    line: int
    cores: list[str]
    backtrace: list[Frame]
    details: list[str]
    notes: list[str]
    related: list[tuple[str, int]]
    text: str

    def __str__(self) -> str:
        return self.text


def read_report(fields: dict[str, Any]) -> Report:
    """From the worker's JSON."""
    fields = dict(fields)
    fields["backtrace"] = [Frame(**frame) for frame in fields["backtrace"]]
    fields["related"] = [tuple(place) for place in fields["related"]]
    return Report(**fields)


class Error(Exception):
    """The base of the package's own exceptions."""


class UsageError(Error, ValueError):
    """An option or an argument that has the right type and cannot be used."""


class ResourceError(Error):
    """The host has too little memory, address space or processes."""


class CompileError(Error):
    """The source does not build. The text is the compiler's."""


class WorkerError(Error):
    """The worker process ended, as it does when an operator's host code crashes. The next call starts another."""


class KernelFault(Error):
    """A kernel broke a rule. The text is the whole report."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report
        self.rule = report.rule
        self.message = report.message
        self.file = report.file
        self.line = report.line
        self.cores = report.cores


class KernelWarning(UserWarning):
    """A warning or a piece of advice from a launch that went on to its end. The launch's summary has its Report."""
