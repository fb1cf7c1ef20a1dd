"""Matches a call's arguments to parameters, which may have names that Python's own signatures refuse."""

from __future__ import annotations

from collections.abc import Mapping, Sequence


def bind(
    callee: str, names: Sequence[str], required: Sequence[str], arguments: Sequence[object], named: Mapping[str, object]
) -> dict[str, object]:
    """The value of each parameter that was given. Raises TypeError."""
    if len(arguments) > len(names):
        raise TypeError(f"{callee}({', '.join(names)}) takes {len(names)} arguments, and was given {len(arguments)}")
    values = dict(zip(names, arguments))
    for name, value in named.items():
        if name not in names:
            raise TypeError(f"{callee}({', '.join(names)}) has no parameter {name!r}")
        if name in values:
            raise TypeError(f"{callee}() was given {name!r} twice")
        values[name] = value
    if missing := [repr(name) for name in required if name not in values]:
        raise TypeError(f"{callee}({', '.join(names)}) is missing {', '.join(missing)}")
    return values
