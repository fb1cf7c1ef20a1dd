"""The tree of a library's debug information, from what `readelf --debug-dump=info` prints."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

_HEADING = re.compile(rb"\n <(\d+)><([0-9a-f]+)>: Abbrev Number: \d+ \(DW_TAG_(\w+)\)")
_ATTRIBUTE = re.compile(r"^ +<[0-9a-f]+> +DW_AT_(\w+) *: (?:\(ind[^)]*\): )?(.*)$", re.MULTILINE)


class Entry:
    """One entry of the tree. Its attributes are read only if they are wanted, since most never are."""

    def __init__(self, info: DebugInfo, tag: str, parent: Entry | None, start: int) -> None:
        self.tag = tag
        self.parent = parent
        self.children: list[Entry] = []
        self.start = start
        self.end = len(info.text)
        self._info = info

    @cached_property
    def attributes(self) -> dict[str, str]:
        return dict(_ATTRIBUTE.findall(self._info.text[self.start : self.end].decode(errors="replace")))

    @cached_property
    def declaration(self) -> Entry:
        """The earlier entry that this one completes, or else this one."""
        return self.reference("specification") or self

    @property
    def name(self) -> str:
        return self.declaration.attributes.get("name", "").strip()

    @property
    def qualified_name(self) -> str:
        scope = self.declaration.parent
        if scope is None or scope.tag in ("compile_unit", "subprogram") or not scope.name:
            return self.name
        return f"{scope.qualified_name}::{self.name}"

    def number(self, attribute: str) -> int | None:
        text = self.attributes.get(attribute) or self.declaration.attributes.get(attribute)
        return int(text.split()[0], 0) if text else None

    def reference(self, attribute: str) -> Entry | None:
        text = self.attributes.get(attribute)
        return self._info.entries.get(int(text.strip().strip("<>"), 16)) if text else None


class DebugInfo:
    def __init__(self, text: bytes) -> None:
        self.text = text
        self.entries: dict[int, Entry] = {}
        self.units: list[Entry] = []
        open_entries: list[Entry] = []
        for heading in _HEADING.finditer(text):
            if open_entries:
                open_entries[-1].end = heading.start()
            del open_entries[int(heading[1]) :]
            parent = open_entries[-1] if open_entries else None
            entry = Entry(self, heading[3].decode(), parent, heading.end())
            (parent.children if parent else self.units).append(entry)
            self.entries[int(heading[2], 16)] = entry
            open_entries.append(entry)


def namespace_members(scope: Entry, passed_over: tuple[str, ...]) -> Iterator[Entry]:
    """The entries of a unit and of its namespaces, but for those with these names."""
    for entry in scope.children:
        if entry.tag != "namespace":
            yield entry
        elif entry.name not in passed_over:
            yield from namespace_members(entry, passed_over)
