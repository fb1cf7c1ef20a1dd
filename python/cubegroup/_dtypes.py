"""The element types that NumPy lacks."""

from __future__ import annotations

from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

#: NumPy has no bfloat16. An array of this type holds the bits, and cannot be taken for integers by mistake.
bfloat16: np.dtype[Any] = np.dtype([("bfloat16", np.uint16)])


def to_bfloat16(values: npt.ArrayLike) -> Array:
    """Rounds float32 values to the nearest bfloat16, and ties to even."""
    floats = np.asarray(values, np.float32)
    bits = floats.reshape(-1).view(np.uint32).astype(np.uint64)
    rounded = (bits + 0x7FFF + ((bits >> 16) & 1)) >> 16
    quiet_nan = (bits >> 16) | 0x40
    return (
        np.where(np.isnan(floats.reshape(-1)), quiet_nan, rounded)
        .astype(np.uint16)
        .view(bfloat16)
        .reshape(floats.shape)
    )


def from_bfloat16(values: Array) -> npt.NDArray[np.float32]:
    """The same values as float32."""
    if name_of(values.dtype) != "bfloat16":
        raise TypeError(f"the array holds {name_of(values.dtype)}, not bfloat16")
    bits = values.reshape(-1).view(np.uint16).astype(np.uint32) << np.uint32(16)
    return bits.view(np.float32).reshape(values.shape)


_NAMES: dict[np.dtype[Any], str] = {bfloat16: "bfloat16"}


def name_of(dtype: np.dtype[Any]) -> str:
    """NumPy's name, which is also that of ml_dtypes for bfloat16. NumPy is slow to make it."""
    if dtype not in _NAMES:
        _NAMES[dtype] = dtype.name
    return _NAMES[dtype]


def as_dtype(given: Any) -> np.dtype[Any]:
    """Also takes the name "bfloat16", and PyTorch's types."""
    if isinstance(given, str) or type(given).__module__ == "torch":
        given = str(given).removeprefix("torch.")
        return bfloat16 if given == "bfloat16" else np.dtype(given)
    dtype: np.dtype[Any] = np.dtype(given)
    return dtype
