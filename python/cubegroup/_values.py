"""Checks Python values against C++ types, and turns them into numbers, bytes and operands.

Each function takes a label that names the value in an error, such as "add(): argument 'x'".
"""

from __future__ import annotations

import operator
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._arrays import view_as_array
from ._dtypes import Array, name_of, to_bfloat16
from ._interface import CType
from ._staging import Operand

_BYTE_TYPES = ("uint8", "")


def kind_of(value: object) -> str:
    """For a message."""
    return "None" if value is None else type(value).__name__


def to_number(value: Any, dtype: str, spelling: str, label: str) -> int | float:
    if "float" in dtype:
        is_complex = isinstance(value, (complex, np.complexfloating))
        if is_complex or not hasattr(value, "__float__") or getattr(value, "ndim", 0) != 0:
            raise TypeError(f"{label} must be a number ({spelling}), not {kind_of(value)}")
        return float(value)
    try:
        if getattr(value, "ndim", 0) != 0:
            raise TypeError
        number = int(value) if isinstance(value, np.bool_) else operator.index(value)
    except TypeError:
        wanted = "a bool" if dtype == "bool" else f"an integer ({spelling})"
        raise TypeError(f"{label} must be {wanted}, not {kind_of(value)}") from None
    bits = 1 if dtype == "bool" else int(dtype.partition("int")[2])
    lowest = -(1 << (bits - 1)) if dtype.startswith("int") else 0
    if not lowest <= number < lowest + (1 << bits):
        raise OverflowError(f"{label} is {number}, which does not fit in {spelling}")
    return int(number)


class Converter:
    """Converts the arguments of one launch, and collects what must be in GM for it."""

    def __init__(self, structs: Mapping[str, CType]) -> None:
        self._structs = structs
        self.operands: list[Operand] = []

    def to_pointer(self, value: object, pointer: CType, label: str) -> Operand | None:
        """None for a null pointer."""
        if value is None:
            return None
        target = pointer.element
        if isinstance(value, Mapping):
            layout = target if target is not None and target.kind == "struct" else self._struct_with(value, label)
            operand = self.to_object(value, layout, label)
        else:
            array = view_as_array(value, label)
            if array is None:
                raise TypeError(
                    f"{label} is a pointer ({pointer.spelling}), so it must be an array, a tensor, bytes, a dict or "
                    f"None, not {kind_of(value)}"
                )
            if target is not None:
                _check_elements(array, isinstance(value, (bytes, bytearray)), target, label)
            operand = Operand(array, label)
        self.operands.append(operand)
        return operand

    def to_object(self, value: object, layout: CType, label: str, fills_in: bool = False) -> Operand:
        """The bytes of a struct. With `fills_in`, a field that is left out is zero."""
        packed = Operand(np.zeros(layout.size, np.uint8), label, is_temporary=True)
        self._store(packed, 0, value, layout, label, fills_in)
        return packed

    def _struct_with(self, fields: Mapping[str, object], label: str) -> CType:
        """A GM_ADDR does not say which struct it points to, so the names of the fields choose one."""

        def shared_names(layout: CType) -> int:
            return sum(member.name in fields for member in layout.members)

        def likeness(layout: CType) -> float:
            return shared_names(layout) / (len(fields) + len(layout.members) - shared_names(layout))

        best = max(map(likeness, self._structs.values()), default=0)
        if best == 0:
            raise TypeError(f"{label} is a dict, and no struct that the source uses has its fields {list(fields)}")
        found = {name: layout for name, layout in self._structs.items() if likeness(layout) == best}
        if best == 1 and len({_shape_of(layout) for layout in found.values()}) > 1:
            raise TypeError(f"{label} fits the structs {' and '.join(found)}; choose one with pack(name, ...)")
        return next(iter(found.values()))

    def _store(self, packed: Operand, at: int, value: Any, ctype: CType, label: str, fills_in: bool) -> None:
        if ctype.kind == "scalar":
            content = _scalar_bytes(to_number(value, ctype.dtype, ctype.spelling, label), ctype.dtype)
            packed.array[at : at + ctype.size] = np.frombuffer(content, np.uint8)
        elif ctype.kind == "pointer":
            if target := self.to_pointer(value, ctype, label):
                packed.links.append((at, target))
        elif ctype.kind == "struct" and isinstance(value, Mapping):
            _check_fields(value, ctype, label, fills_in)
            for member in ctype.members:
                if member.name in value:
                    inner = f"{label}, field '{member.name}'"
                    self._store(packed, at + member.offset, value[member.name], member.type, inner, fills_in)
        elif ctype.kind == "array" and ctype.element is not None and not isinstance(value, (bytes, bytearray)):
            step = ctype.element.size
            count = ctype.size // step if step else 0
            if isinstance(value, (str, Mapping)) or not hasattr(value, "__len__"):
                raise TypeError(f"{label} must be a sequence ({ctype.spelling}), not {kind_of(value)}")
            if len(value) > count:
                raise TypeError(f"{label} has {len(value)} elements, and {ctype.spelling} holds {count}")
            for index, element in enumerate(value):
                self._store(packed, at + index * step, element, ctype.element, f"{label}[{index}]", fills_in)
        else:
            packed.array[at : at + ctype.size] = _whole_bytes(value, ctype, label)


def _shape_of(layout: CType) -> object:
    """What two types share if they pack a value alike."""
    members = tuple((member.name, member.offset, _shape_of(member.type)) for member in layout.members)
    return layout.size, layout.dtype, members, layout.element and _shape_of(layout.element)


def _check_elements(array: Array, is_raw: bool, target: CType, label: str) -> None:
    if target.kind == "struct" and 0 < array.nbytes < target.size and is_raw:
        raise TypeError(f"{label} has {array.nbytes} bytes, and {target.spelling} takes {target.size}")
    if is_raw or target.dtype in _BYTE_TYPES or target.spelling.endswith("char"):
        return
    held = name_of(array.dtype)
    if held != target.dtype and (target.dtype, held) != ("bfloat16", "uint16"):
        raise TypeError(f"{label} points to {target.spelling}, so it must hold {target.dtype}, not {held}")


def _check_fields(fields: Mapping[str, object], layout: CType, label: str, fills_in: bool) -> None:
    names = [member.name for member in layout.members]
    for name in fields:
        if name not in names:
            raise TypeError(f"{label}: {layout.spelling} has no field {name!r}; it has {', '.join(names)}")
    missing = [name for name in names if name not in fields]
    if missing and not fills_in:
        raise TypeError(f"{label} lacks these fields of {layout.spelling}: {', '.join(missing)}")


def _scalar_bytes(number: int | float, dtype: str) -> bytes:
    if dtype == "bfloat16":
        return to_bfloat16(number).tobytes()
    with np.errstate(over="ignore"):
        return np.array(number, dtype).tobytes()


def _whole_bytes(value: object, ctype: CType, label: str) -> Array:
    if ctype.size == 0:
        raise TypeError(f"{label} is {ctype.spelling}, which a dict cannot set; give the whole struct as bytes")
    array = view_as_array(value, label)
    if array is None:
        forms = "a dict or bytes" if ctype.kind == "struct" else "bytes"
        raise TypeError(f"{label} must be {forms} ({ctype.spelling}), not {kind_of(value)}")
    if array.nbytes != ctype.size:
        raise TypeError(f"{label} has {array.nbytes} bytes, and {ctype.spelling} takes {ctype.size}")
    return np.frombuffer(array.tobytes(), np.uint8)
