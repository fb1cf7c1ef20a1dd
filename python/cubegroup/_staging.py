"""Brings a launch's arrays into GM, and their results back.

Contiguous arrays that overlap go into one allocation, so the kernel sees them overlap in the same way. A strided array
goes as a contiguous copy. An array that is in the worker's GM already does not move.
"""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ._arrays import address_of
from ._dtypes import Array
from ._errors import UsageError
from ._gm import GlobalMemory

# Telling whether two strided arrays share an element can take very long. Past this effort, they are taken to.
_OVERLAP_EFFORT = 100_000


@dataclass(eq=False)
class Operand:
    """Memory that a kernel gets a pointer to."""

    array: Array
    label: str
    is_temporary: bool = False  # No one reads it after the launch.
    links: list[tuple[int, Operand]] = field(default_factory=list)  # Where it holds the address of another.
    address: int = 0  # In the worker, once it is staged.

    def fill_in_links(self) -> None:
        for offset, target in self.links:
            self.array[offset : offset + 8] = np.frombuffer(target.address.to_bytes(8, sys.byteorder), np.uint8)


@dataclass
class _Region:
    """Operands that share one allocation, each with its offset in it."""

    members: list[tuple[Operand, int]]
    size: int


@contextlib.contextmanager
def staged(operands: list[Operand], gm: GlobalMemory) -> Iterator[None]:
    """Sets each operand's address for the body. If the body raises, arrays outside GM stay as they were."""
    regions = [region for region in _regions_of(operands) if not _adopt_in_place(region, gm)]
    with gm.borrowed([region.size for region in regions]) as blocks:
        copies = []
        for region, block in zip(regions, blocks):
            for operand, offset in region.members:
                operand.address = gm.worker_base + block + offset
                copies.append((operand, gm.view(block + offset, operand.array.shape, operand.array.dtype)))
        for operand, copy in copies:
            operand.fill_in_links()
            _bits(copy)[...] = _bits(operand.array)
        yield
        _copy_back([(operand, copy) for operand, copy in copies if not operand.is_temporary], operands)


def _bits(array: Array) -> Array:
    """A view that NumPy copies bit for bit. It would skip a struct's padding."""
    if array.dtype.kind != "V":
        return array
    return array.view(f"u{array.itemsize}" if array.itemsize in (1, 2, 4, 8) else f"V{array.itemsize}")


def _regions_of(operands: list[Operand]) -> list[_Region]:
    regions: list[_Region] = []
    contiguous = [(address_of(operand.array), operand) for operand in operands if operand.array.flags.c_contiguous]
    start = end = 0
    for address, operand in sorted(contiguous, key=lambda pair: pair[0]):
        if address >= end:
            start = address
            regions.append(_Region([], 0))
        end = max(end, address + operand.array.nbytes)
        regions[-1].members.append((operand, address - start))
        regions[-1].size = end - start
    strided: dict[object, _Region] = {}
    for operand in operands:
        if not operand.array.flags.c_contiguous:
            strided.setdefault(_layout_of(operand.array), _Region([], operand.array.nbytes)).members.append(
                (operand, 0)
            )
    return regions + list(strided.values())


def _layout_of(array: Array) -> object:
    return address_of(array), array.shape, array.strides, array.itemsize


def _adopt_in_place(region: _Region, gm: GlobalMemory) -> bool:
    start = gm.offset_of(region.members[0][0].array)
    if start is None or not all(_is_plain(operand.array) for operand, _ in region.members):
        return False
    for operand, offset in region.members:
        operand.address = gm.worker_base + start + offset
    return True


def _is_plain(array: Array) -> bool:
    return bool(array.flags.c_contiguous and array.flags.writeable)


def _copy_back(copies: list[tuple[Operand, Array]], operands: list[Operand]) -> None:
    strided = [operand for operand in operands if not operand.array.flags.c_contiguous]
    refusals = [_why_unwritable(operand, operands if operand in strided else strided) for operand, _ in copies]
    for (operand, copy), refusal in zip(copies, refusals):
        if not refusal:
            _bits(operand.array)[...] = _bits(copy)
    for (operand, copy), refusal in zip(copies, refusals):
        if refusal and _bits(copy).tobytes() != _bits(operand.array).tobytes():
            raise UsageError(f"{operand.label} was changed by the kernel, but it {refusal}")


def _why_unwritable(operand: Operand, staged_apart: list[Operand]) -> str:
    """Empty if the kernel's writes can be brought back."""
    array = operand.array
    if not array.flags.c_contiguous and _repeats_elements(array):
        return "has elements that share memory"
    if not array.flags.writeable:
        return "is read-only"
    for other in staged_apart:
        if _layout_of(other.array) != _layout_of(array) and _share_memory(array, other.array):
            return f"shares memory with {other.label.partition(': ')[2]}, and one of the two is strided"
    return ""


def _repeats_elements(array: Array) -> bool:
    """True unless each axis steps over all that the finer axes span."""
    span = array.itemsize
    for step, extent in sorted((abs(stride), extent) for stride, extent in zip(array.strides, array.shape)):
        if extent > 1 and step < span:
            return True
        span += step * (extent - 1)
    return False


def _share_memory(one: Array, other: Array) -> bool:
    return bool(np.may_share_memory(one, other, _OVERLAP_EFFORT))
