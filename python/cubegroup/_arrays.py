"""Views an argument's memory as a NumPy array, without a copy."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np

from ._dtypes import Array, as_dtype

_DLPACK_CPU = 1
_DLPACK_READ_ONLY = 1
_DLPACK_COPIED = 2
_DLPACK_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}


class _DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class _DLManagedTensorVersioned(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("manager_ctx", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("dl_tensor", _DLTensor),
    )


_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _ForeignMemory:
    """Shows NumPy a tensor's memory. Nothing consumes the capsule, so it releases the tensor when this goes."""

    def __init__(self, capsule: object, interface: dict[str, Any]) -> None:
        self.capsule = capsule
        self.__array_interface__ = interface


def view_as_array(value: object, label: str) -> Array | None:
    """None if the value is no array, tensor or buffer. Raises TypeError, with `label`, for one that cannot be used."""
    if isinstance(value, np.ndarray):
        array = np.asarray(value)
    elif isinstance(value, np.generic):
        return np.frombuffer(value.tobytes(), value.dtype) if isinstance(value, np.void) else None
    elif hasattr(value, "__dlpack__"):
        array = _view_tensor(value, label)
    else:
        try:
            buffer = memoryview(value)  # type: ignore[arg-type]
        except TypeError:
            return None
        # NumPy misreads the padding in the format of a ctypes struct.
        array = np.frombuffer(buffer, np.uint8) if isinstance(value, ctypes.Structure) else np.asarray(buffer)
    if array.dtype.hasobject or array.dtype.kind in "USTmM":
        raise TypeError(f"{label} must hold numbers, not {array.dtype}")
    if not array.dtype.isnative:
        raise TypeError(f"{label} is in the other byte order ({array.dtype.str})")
    return array


def address_of(array: Array) -> int:
    address: int = array.__array_interface__["data"][0]
    return address


def _export(tensor: Any) -> object:
    try:
        return tensor.__dlpack__(max_version=(1, 0))
    except TypeError:  # Its library is older than DLPack 1.
        return tensor.__dlpack__()


def _view_tensor(value: Any, label: str) -> Array:
    """NumPy's own from_dlpack refuses bfloat16, and before NumPy 2.1 it makes every tensor read-only."""
    try:
        device = value.__dlpack_device__()
        if device[0] != _DLPACK_CPU:
            raise BufferError(f"it is not on the CPU, but on DLPack device type {int(device[0])}")
        if hasattr(value, "is_neg") and value.is_neg():
            raise BufferError("its memory holds the negated values; call resolve_neg()")
        capsule = _export(value)
    except (BufferError, RuntimeError, ValueError) as error:
        raise TypeError(f"{label} cannot be used: {error}") from error

    name = _capsule_name(capsule)
    read_only = False
    if name == b"dltensor_versioned":
        managed = _DLManagedTensorVersioned.from_address(_capsule_pointer(capsule, name))
        read_only = bool(managed.flags & (_DLPACK_READ_ONLY | _DLPACK_COPIED))
        tensor = managed.dl_tensor
    else:
        tensor = _DLTensor.from_address(_capsule_pointer(capsule, name))

    if tensor.lanes != 1 or tensor.bits % 8 != 0:
        raise TypeError(f"{label} has packed elements; pass a view of it as uint8")
    kind = _DLPACK_KINDS.get(tensor.code)
    try:
        dtype = as_dtype(kind if kind == "bool" else f"{kind}{tensor.bits}")
    except TypeError:
        dtype = np.dtype(f"V{tensor.bits // 8}")  # Such as float8: its bits can still go to GM.
    shape = tuple(tensor.shape[: tensor.ndim]) if tensor.ndim else ()
    if 0 in shape:
        return np.empty(shape, dtype)
    interface = {
        "version": 3,
        "data": (tensor.data + tensor.byte_offset, read_only),
        "typestr": f"|V{dtype.itemsize}",
        "shape": shape,
        "strides": tuple(step * dtype.itemsize for step in tensor.strides[: tensor.ndim]) if tensor.strides else None,
    }
    return np.asarray(_ForeignMemory(capsule, interface)).view(dtype)
