"""Compiles Ascend C kernels and runs them on NumPy arrays or CPU tensors. docs/python.md is the manual.

    kernels = cubegroup.compile("add.asc", check=True)
    kernels.add[8](x, y, z, len(x))

The kernels run in a worker process, so nothing that they do can harm the interpreter.
"""

from ._device import DeviceOptions
from ._dtypes import bfloat16, from_bfloat16, to_bfloat16
from ._errors import (
    CompileError,
    Error,
    Frame,
    KernelFault,
    KernelWarning,
    Report,
    ResourceError,
    UsageError,
    WorkerError,
)
from ._kernels import Kernel, Kernels, LaunchSummary, compile
from ._operators import Operator, OperatorResult, load_operator

__all__ = [
    "CompileError",
    "DeviceOptions",
    "Error",
    "Frame",
    "Kernel",
    "KernelFault",
    "KernelWarning",
    "Kernels",
    "LaunchSummary",
    "Operator",
    "OperatorResult",
    "Report",
    "ResourceError",
    "UsageError",
    "WorkerError",
    "bfloat16",
    "compile",
    "from_bfloat16",
    "load_operator",
    "to_bfloat16",
]

for _public in map(globals().get, __all__):
    if isinstance(_public, type):
        _public.__module__ = __name__  # Tracebacks then show the public name.
