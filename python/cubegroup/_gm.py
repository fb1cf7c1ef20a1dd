"""A worker's global memory (GM), which this process maps too. Places in it are offsets from its start."""

from __future__ import annotations

import collections
import contextlib
import math
import mmap
import os
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np

from ._arrays import address_of
from ._dtypes import Array
from ._errors import ResourceError
from ._worker import Worker

_BLOCK_BYTES = 32
_MOST_SPARE_BLOCKS = 64
_MOST_SPARE_BYTES = 256 << 20


class _Allocation:
    """The base of an array in GM, and so of all its views."""

    def __init__(self, content: Array) -> None:
        self.content = content
        self.__array_interface__ = content.__array_interface__


class GlobalMemory:
    """The mapping lasts as long as any array in it, even after the worker has ended."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        reply = worker.request("share_gm")
        self.worker_base: int = reply["base"]
        with os.fdopen(reply["descriptor"], "r+b", buffering=0) as file:
            try:
                self._mapping = mmap.mmap(file.fileno(), reply["bytes"])
            except OSError as error:
                raise ResourceError(f"cannot map GM: {error.strerror}; make it smaller with gm_bytes") from None
        self._mapping.madvise(mmap.MADV_DONTDUMP)  # A core dump would fill in every page.
        self._bytes = np.frombuffer(self._mapping, np.uint8)
        self._base = address_of(self._bytes)
        # Blocks of earlier launches, with their sizes, oldest first. Every process has their pages mapped already.
        self._spare: list[tuple[int, int]] = []
        # The garbage collector adds to this at any time, and in any thread.
        self._unwanted: collections.deque[int] = collections.deque()

    def view(self, offset: int, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
        return np.ndarray(shape, dtype, self._bytes, offset)

    def offset_of(self, array: Array) -> int | None:
        offset = address_of(array) - self._base
        return offset if 0 <= offset < self._bytes.size else None

    def zeros(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
        """An array that is freed when its last view goes."""
        size = math.prod(shape) * dtype.itemsize
        (offset,) = self._allocate([size])
        allocation = _Allocation(self._bytes[offset : offset + size])
        weakref.finalize(allocation, self._unwanted.append, offset)
        return np.ndarray(shape, dtype, np.asarray(allocation))

    def take(self, offset: int, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
        """Copies out an array that the worker has allocated, and frees it."""
        array = self.view(offset, shape, dtype).copy()
        self._unwanted.append(offset)
        return array

    @contextlib.contextmanager
    def borrowed(self, sizes: list[int]) -> Iterator[list[int]]:
        """Blocks for one launch. Each allocation has just its size in whole 32-byte blocks, so an overrun is found."""
        rounded = [-(-size // _BLOCK_BYTES) * _BLOCK_BYTES for size in sizes]
        reused = [self._reuse(size) for size in rounded]
        try:
            fresh = self._allocate([size for size, offset in zip(rounded, reused) if offset is None])
        except ResourceError:
            self._unwanted.extend(offset for offset in reused if offset is not None)
            raise
        offsets = [fresh.pop(0) if offset is None else offset for offset in reused]
        for offset, size, whole in zip(offsets, sizes, rounded):
            self._mapping[offset + size : offset + whole] = bytes(whole - size)
        try:
            yield offsets
        finally:
            self._spare += zip(offsets, rounded)
            while len(self._spare) > _MOST_SPARE_BLOCKS or sum(size for _, size in self._spare) > _MOST_SPARE_BYTES:
                self._unwanted.append(self._spare.pop(0)[0])

    def _reuse(self, size: int) -> int | None:
        for index, (offset, spare_size) in enumerate(self._spare):
            if spare_size == size:
                del self._spare[index]
                return offset
        return None

    def _allocate(self, sizes: list[int]) -> list[int]:
        if not sizes and not self._unwanted:
            return []
        freed = [self._unwanted.popleft() for _ in range(len(self._unwanted))]
        try:
            offsets: list[int] = self._worker.request("allocate", free=freed, sizes=sizes)["offsets"]
        except ResourceError:
            if not self._spare:
                raise
            self._unwanted.extend(offset for offset, _ in self._spare)
            self._spare.clear()
            return self._allocate(sizes)
        return offsets
