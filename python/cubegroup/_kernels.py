"""`compile`, and the kernels that it gives."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrays import view_as_array
from ._build import INSTANCE_STUB, PathLike, Recipe, build_kernels, compiler_options, existing_files
from ._device import Device, encode_path, issue_warnings, settings_from
from ._dtypes import Array, as_dtype, name_of
from ._errors import Report, UsageError
from ._interface import CType, Member, bare_name, read_interface
from ._signature import bind
from ._staging import Operand, staged
from ._values import Converter, kind_of, to_number


@dataclass(frozen=True)
class LaunchSummary:
    """What one launch did, over all its cores."""

    valid_messages: int
    fake_messages: int
    quit_messages: int
    matmul_tiles: int
    aot_tiles: int
    warnings: list[Report]


@dataclass(frozen=True, repr=False, eq=False)
class Kernel:
    """A `__global__` function. `kernel[blocks](arguments)` launches it, and returns when it has ended."""

    name: str
    _parameters: tuple[Member, ...]
    _structs: Mapping[str, CType]
    _library: str
    _stub: str
    _device: Device

    def __repr__(self) -> str:
        return f"<kernel {self._signature()}>"

    def __call__(self, *arguments: object, **named: object) -> LaunchSummary:
        raise TypeError(f"a launch needs a number of blocks: write {self.name}[blocks](...)")

    def __getitem__(self, config: int | tuple[int, int]) -> Callable[..., LaunchSummary]:
        """As `<<<blocks>>>`, or as `<<<blocks, bytes of dynamic UB>>>`."""
        blocks, dynamic_ub = config if isinstance(config, tuple) and len(config) == 2 else (config, 0)
        shape = {
            "blocks": to_number(blocks, "int64", "int64_t", f"{self.name}[]: the number of blocks"),
            "dynamic_ub": to_number(dynamic_ub, "uint32", "uint32_t", f"{self.name}[]: the size of dynamic UB"),
        }
        return functools.partial(self._launch, shape)

    def on_cores(self, aic: int, aiv: int) -> Callable[..., LaunchSummary]:
        """Launches a mixed kernel on any numbers of AICs and AIVs, which are numbered as under `Device::Launch`."""
        counts = {"aic": aic, "aiv": aiv}
        shape = {name: to_number(count, "int32", "int", f"on_cores(): '{name}'") for name, count in counts.items()}
        return functools.partial(self._launch, shape)

    def _signature(self) -> str:
        return f"{self.name}({', '.join(f'{each.type.spelling} {each.name}' for each in self._parameters)})"

    def _launch(self, shape: dict[str, int | float], /, *arguments: object, **named: object) -> LaunchSummary:
        names = [parameter.name for parameter in self._parameters]
        values = bind(self.name, names, names, arguments, named)
        converter = Converter(self._structs)
        converted = [self._convert(converter, values[each.name], each) for each in self._parameters]
        with self._device.session() as session, staged(converter.operands, session.gm):
            reply = session.worker.request(
                "launch",
                library=encode_path(self._library),
                stub=self._stub,
                kernel=self.name,
                arguments=[_encode(value, each.type) for value, each in zip(converted, self._parameters)],
                **shape,
            )
        reply["warnings"] = issue_warnings(reply, stacklevel=2)
        return LaunchSummary(**reply)

    def _convert(self, converter: Converter, value: object, parameter: Member) -> Operand | int | float | None:
        label = f"{self.name}(): argument '{parameter.name}'"
        if parameter.type.kind == "pointer":
            return converter.to_pointer(value, parameter.type, label)
        if parameter.type.kind == "scalar":
            return to_number(value, parameter.type.dtype, parameter.type.spelling, label)
        return converter.to_object(value, parameter.type, label)


def _encode(value: Operand | int | float | None, ctype: CType) -> str:
    """An argument as the worker reads it: a letter for its kind, and then its value."""
    if not isinstance(value, Operand):
        if value is None:
            return "p0"
        return f"n{value.hex() if isinstance(value, float) else value}"
    if ctype.kind == "pointer":
        return f"p{value.address}"
    value.fill_in_links()
    return f"o{value.array.tobytes().hex()}"


class Kernels:
    """The kernels of some sources, on a Device of their own.

    `kernels.name` is a kernel. So is `kernels["name"]`, which also takes a template's instance. A kernel hides a
    method of the same name.
    """

    def __init__(self, recipe: Recipe, description: dict[str, Any], device: Device) -> None:
        self._recipe = recipe
        self._description = description
        self._device = device
        interface = read_interface(description)
        self._structs = interface.structs
        self._kernels = {
            name: Kernel(name, parameters, interface.structs, device.library, f"cubegroup_stub_{name}", device)
            for name, parameters in interface.kernels.items()
        }
        vars(self).update({name: kernel for name, kernel in self._kernels.items() if not name.startswith("_")})

    def __reduce__(self) -> tuple[type[Kernels], tuple[object, ...]]:
        return Kernels, (self._recipe, self._description, self._device)

    def __repr__(self) -> str:
        return f"<kernels of {self._recipe.sources[0]}: {', '.join(self._kernels)}>"

    def __getattr__(self, name: str) -> Kernel:
        if name in vars(self).get("_kernels", ()):
            return self._kernels[name]
        raise AttributeError(name if name.startswith("_") else self._why_missing(name))

    def __getitem__(self, name: str) -> Kernel:
        """A name such as "add<half, 8>" or "inner::add" is compiled at its first use."""
        if not isinstance(name, str):
            raise TypeError(f"a kernel's name is a string, not {kind_of(name)}")
        if name not in self._kernels:
            if name.isidentifier() or not self._has_kernel(bare_name(name)):
                raise KeyError(self._why_missing(bare_name(name)))
            entry = build_kernels(self._recipe, name)
            interface = read_interface(entry.description)
            parameters = interface.kernels[name]
            self._kernels[name] = Kernel(
                name, parameters, interface.structs, entry.library, INSTANCE_STUB, self._device
            )
        return self._kernels[name]

    def __enter__(self) -> Kernels:
        return self

    def __exit__(self, *exception: object) -> None:
        self._device.close()

    def close(self) -> None:
        """Ends the worker and its cores, and finishes the trace. A later launch starts another."""
        self._device.close()

    def with_options(self, **options: Any) -> Kernels:
        """The same kernels on another Device, with some of the DeviceOptions changed."""
        return Kernels(self._recipe, self._description, self._device.with_options(options))

    def zeros(self, shape: int | Sequence[int], dtype: Any = np.float32) -> Array:
        """A NumPy array in this Device's GM. Launches use it and its contiguous views where they are."""
        extents = tuple(map(operator.index, shape if isinstance(shape, Sequence) else [shape]))
        if min(extents, default=0) < 0:
            raise UsageError(f"the shape {extents} has a negative extent")
        element = as_dtype(dtype)
        view_as_array(np.empty(0, element), "an array in GM")
        with self._device.session() as session:
            return session.gm.zeros(extents, element)

    def to_gm(self, values: object) -> Array:
        """A copy of an array or a tensor, as `zeros` makes one."""
        source = view_as_array(values, "to_gm(): its argument")
        if source is None:
            raise TypeError(f"to_gm() takes an array or a tensor, not {kind_of(values)}")
        copy = Kernels.zeros(self, source.shape, source.dtype)
        copy[...] = source
        return copy

    def pack(self, struct: str, /, **fields: object) -> bytes:
        """The bytes of one of the source's structs. A field that is left out is zero."""
        found = [name for name in self._structs if struct in (name, name.rpartition("::")[2])]
        if struct not in self._structs and len(found) != 1:
            raise UsageError(
                f"{struct} may be {' or '.join(found)}" if found else f"the source uses no struct {struct}"
            )
        layout = self._structs[struct if struct in self._structs else found[0]]
        packed = Converter(self._structs).to_object(fields, layout, f"pack({struct!r})", fills_in=True)
        if packed.links:
            raise TypeError(f"pack({struct!r}) cannot hold an array's address; give the kernel a dict")
        return packed.array.tobytes()

    def matmul_tiling(
        self,
        m: int,
        n: int,
        k: int,
        dtype: Any = np.float16,
        *,
        bias: Any = None,
        trans_a: bool = False,
        trans_b: bool = False,
        cores: int = 1,
        base: tuple[int, int, int] = (0, 0, 0),
        single_core: tuple[int, int, int] = (0, 0, 0),
        split_k: bool = False,
    ) -> dict[str, int]:
        """A TCubeTiling for this Device's chip. `bias` is a dtype. The tiler chooses an extent of 0."""

        def extents(name: str, values: Sequence[int]) -> list[int | float]:
            if len(values) != 3:
                raise TypeError(f"matmul_tiling(): '{name}' must have an extent for each of M, N and K")
            return [to_number(value, "int32", "int32_t", f"matmul_tiling(): an extent of '{name}'") for value in values]

        return self._device.request(
            "matmul_tiling",
            shape=extents("m, n, k", (m, n, k)),
            base=extents("base", base),
            single_core=extents("single_core", single_core),
            input=name_of(as_dtype(dtype)),
            bias=None if bias is None else name_of(as_dtype(bias)),
            trans_a=bool(trans_a),
            trans_b=bool(trans_b),
            cores=to_number(cores, "int32", "int", "matmul_tiling(): 'cores'"),
            split_k=bool(split_k),
        )

    def statistics(self) -> dict[str, Any]:
        """Of the launches since the Device was made or last failed. It needs the option `statistics`."""
        return self._device.request("statistics")

    def _has_kernel(self, name: str) -> bool:
        return bool(self._device.request("has_kernel", name=name)["found"])

    def _why_missing(self, name: str) -> str:
        if self._has_kernel(name):
            return f'{name} is a template, or shares its name; say which you mean, as in kernels["{name}<float>"]'
        return f"{self._recipe.sources[0]} has no kernel {name}; it has {', '.join(self._kernels) or 'no plain one'}"


def compile(  # noqa: A001
    sources: PathLike | Iterable[PathLike],
    *,
    check: bool | str = False,
    advise: bool = False,
    arch: int | str = 2201,
    defines: Mapping[str, object] | None = None,
    include_dirs: PathLike | Iterable[PathLike] = (),
    options: str | Iterable[str] = (),
    **device_options: Any,
) -> Kernels:
    """Builds one source or several, unless the cache has them, and makes a Device for their kernels.

    `check=True` is a strict checked build, and with `check="warn"` its warnings stay warnings. `options` go to
    cubegroup-c++. The other keywords are those of DeviceOptions. Raises CompileError.
    """
    settings = settings_from(device_options)
    words = compiler_options(
        check=check, advise=advise, arch=arch, defines=defines, include_dirs=include_dirs, options=options
    )
    recipe = Recipe(existing_files(sources), words)
    entry = build_kernels(recipe)
    return Kernels(recipe, entry.description, Device(entry.library, settings).started())
