"""`load_operator`: runs a project's op_host and op_kernel code as RunOperator does."""

from __future__ import annotations

import dataclasses
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import view_as_array
from ._build import PathLike, Recipe, build_operators, compiler_options, existing_files
from ._device import Device, issue_warnings, settings_from
from ._dtypes import Array, as_dtype, bfloat16, name_of
from ._errors import Report, UsageError
from ._gm import GlobalMemory
from ._signature import bind
from ._staging import Operand, staged
from ._values import kind_of, to_number

_SOURCE_SUFFIXES = (".cpp", ".cc", ".asc")
_DATA_TYPES = {
    "float16": "DT_FLOAT16",
    "bfloat16": "DT_BF16",
    "float32": "DT_FLOAT",
    "float64": "DT_DOUBLE",
    **{name: f"DT_{name.upper()}" for name in ("bool", "complex64", "complex128", "float8_e5m2", "float8_e4m3fn")},
    **{f"{kind}{bits}": f"DT_{kind.upper()}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)},
}
_DTYPE_NAMES = {data_type: name for name, data_type in _DATA_TYPES.items()}


class OperatorResult(tuple[Any, ...]):
    """The outputs in the order of the definition, with what the tiling function chose."""

    blocks: int
    tiling_key: int
    tiling: bytes
    workspace_bytes: int
    warnings: list[Report]


@dataclasses.dataclass(frozen=True)
class _Definition:
    """As the worker describes an OpDef."""

    inputs: list[dict[str, Any]]
    outputs: list[dict[str, Any]]
    attributes: list[dict[str, Any]]
    combinations: list[list[str]]  # Each has the data types of the inputs, and then those of the outputs.


class Operator:
    """Call it with the inputs and then the attributes, by position or by name."""

    def __init__(self, name: str, definition: _Definition, device: Device) -> None:
        self.name = name
        self._definition = definition
        self._device = device

    def __repr__(self) -> str:
        parameters = ", ".join(each["name"] for each in self._definition.inputs + self._definition.attributes)
        return f"<operator {self.name}({parameters}) -> {', '.join(each['name'] for each in self._definition.outputs)}>"

    def __enter__(self) -> Operator:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the worker and its cores, and finishes the trace. A later call starts another."""
        self._device.close()

    def with_options(self, **options: Any) -> Operator:
        """The same operator on another Device, with some of the DeviceOptions changed."""
        return Operator(self.name, self._definition, self._device.with_options(options))

    def __call__(self, /, *arguments: object, **named: Any) -> OperatorResult:
        """Also takes `output_shapes`, `output_dtypes`, `output_counts` and `input_formats`, as docs/python.md says."""
        inputs, attributes = self._definition.inputs, self._definition.attributes
        names = [each["name"] for each in inputs + attributes]
        extras = {
            option: named.pop(option)
            for option in ("output_shapes", "output_dtypes", "output_counts", "input_formats")
            if option in named and option not in names
        }
        required = [each["name"] for each in inputs + attributes if each["required"]]
        values = bind(self.name, names, required, arguments, named)
        tensors = [self._members_of(values.get(each["name"]), each) for each in inputs]
        self._check_types(tensors)
        fields = self._encode_extras(extras)
        fields["attributes"] = {
            each["name"]: _encode_attribute(value, each["kind"], f"{self.name}(): attribute '{each['name']}'")
            for each in attributes
            if (value := values.get(each["name"])) is not None
        }
        operands = [member for members in tensors for member in members]
        with self._device.session() as session:
            with staged(operands, session.gm):
                encoded = [[_encode_tensor(member) for member in members] for members in tensors]
                reply = session.worker.request("run_operator", name=self.name, inputs=encoded, **fields)
            outputs = [[_take_tensor(member, session.gm) for member in members] for members in reply["outputs"]]
        return self._result(reply, outputs, [values.get(each["name"]) for each in inputs])

    def _members_of(self, value: object, definition: dict[str, Any]) -> list[Operand]:
        label = f"{self.name}(): input '{definition['name']}'"
        if value is None and not definition["required"]:
            return []
        members = []
        for member in value if definition["is_list"] and isinstance(value, (list, tuple)) else [value]:
            array = view_as_array(np.asarray(member) if isinstance(member, np.generic) else member, label)
            if array is None:
                wanted = "a list of arrays or tensors" if definition["is_list"] else "an array or a tensor"
                raise TypeError(f"{label} must be {wanted}, not {kind_of(member)}")
            members.append(Operand(array, label, is_temporary=True))
        return members

    def _check_types(self, tensors: list[list[Operand]]) -> None:
        """Names the first input whose type fits no combination that the inputs before it leave open."""
        combinations = self._definition.combinations
        for index, members in enumerate(tensors):
            for member in members:
                held = name_of(member.array.dtype)
                fitting = [types for types in combinations if types[index] == _DATA_TYPES.get(held)]
                if not fitting:
                    allowed = dict.fromkeys(_DTYPE_NAMES.get(types[index], types[index]) for types in combinations)
                    reason = "" if combinations == self._definition.combinations else ", to go with the other inputs"
                    raise TypeError(f"{member.label} must hold {' or '.join(allowed)}{reason}, not {held}")
                combinations = fitting

    def _encode_extras(self, extras: dict[str, Any]) -> dict[str, Any]:
        def label(option: str) -> str:
            return f"{self.name}(): '{option}'"

        def data_type(dtype: object) -> str:
            name = name_of(as_dtype(dtype))
            if name not in _DATA_TYPES:
                raise TypeError(f"{label('output_dtypes')} has {name}, which no operator has")
            return _DATA_TYPES[name]

        input_names = [each["name"] for each in self._definition.inputs]
        formats = bind(label("input_formats"), input_names, [], [], extras.get("input_formats", {}))
        return {
            "output_shapes": _encode_attribute(
                extras.get("output_shapes", []), "list list int", label("output_shapes")
            ),
            "output_types": [data_type(dtype) for dtype in extras.get("output_dtypes", [])],
            "output_counts": {
                name: to_number(count, "uint16", "a count", label("output_counts"))
                for name, count in extras.get("output_counts", {}).items()
            },
            "formats": [formats.get(name) for name in input_names],
        }

    def _result(self, reply: dict[str, Any], outputs: list[list[Array]], inputs: list[object]) -> OperatorResult:
        given = [member for value in inputs for member in (value if isinstance(value, (list, tuple)) else [value])]
        converted = [[_like_inputs(member, given) for member in members] for members in outputs]
        result = OperatorResult(
            members if definition["is_list"] else members[0]
            for members, definition in zip(converted, self._definition.outputs)
        )
        result.blocks = reply["blocks"]
        result.tiling_key = reply["tiling_key"]
        result.tiling = bytes.fromhex(reply["tiling"])
        result.workspace_bytes = reply["workspace_bytes"]
        result.warnings = issue_warnings(reply, stacklevel=3)
        return result


def _encode_attribute(value: Any, kind: str, label: str) -> object:
    """`kind` is "int", "float", "bool" or "string", after a "list " for each level of lists."""
    if kind.startswith("list "):
        if not isinstance(value, (Sequence, np.ndarray)) or isinstance(value, str):
            raise TypeError(f"{label} must be a list, not {kind_of(value)}")
        inner = kind.removeprefix("list ")
        return [_encode_attribute(element, inner, f"{label}[{index}]") for index, element in enumerate(value)]
    if kind == "int":
        return to_number(value, "int64", "int64_t", label)
    if kind == "float":
        return float(to_number(value, "float32", "float", label)).hex()  # JSON has no infinity.
    if kind == "bool":
        return bool(to_number(value, "bool", "bool", label))
    if not isinstance(value, str):
        raise TypeError(f"{label} must be a string, not {kind_of(value)}")
    return value


def _encode_tensor(operand: Operand) -> dict[str, object]:
    array = operand.array
    data_type = _DATA_TYPES[name_of(array.dtype)]
    return {"type": data_type, "shape": array.shape, "address": operand.address, "bytes": array.nbytes}


def _take_tensor(tensor: dict[str, Any], gm: GlobalMemory) -> Array:
    try:
        dtype = as_dtype(_DTYPE_NAMES[tensor["type"]])
    except (KeyError, TypeError):  # NumPy has no such type, as for int4.
        return gm.take(tensor["offset"], (tensor["bytes"],), np.dtype(np.uint8))
    return gm.take(tensor["offset"], tuple(tensor["shape"]), dtype)


def _like_inputs(output: Array, inputs: list[Any]) -> Any:
    """As a PyTorch tensor if an input was one, and with the bfloat16 of ml_dtypes if an input had that."""
    torch = sys.modules.get("torch")
    if torch is not None and any(isinstance(value, torch.Tensor) for value in inputs):
        if output.dtype == bfloat16:
            return torch.from_numpy(output.view(np.int16)).view(torch.bfloat16)
        return torch.from_numpy(output)
    if output.dtype == bfloat16:
        for value in inputs:
            if isinstance(value, np.ndarray) and name_of(value.dtype) == "bfloat16":
                return output.view(value.dtype)
    return output


def _sources_in(folders: Iterable[Path]) -> list[Path]:
    return [path for folder in folders for path in sorted(folder.glob("*")) if path.suffix in _SOURCE_SUFFIXES]


def _included_by(source: Path) -> set[Path]:
    names = re.findall(rb'^[ \t]*#[ \t]*include[ \t]*"(.+?)"', source.read_bytes(), flags=re.MULTILINE)
    return {(source.parent / os.fsdecode(name)).resolve() for name in names}


def _kernel_sources(folder: Path, chip_folders: list[str], is_arch_3510: bool) -> list[Path]:
    # A source in the chip's folder replaces the one of its name in op_kernel.
    by_name = {path.name: path for path in _sources_in([folder, *(folder / name for name in chip_folders)])}
    # Where a kernel has both NAME.cpp and NAME_apt.cpp, the second is for arch 3510.
    for path in list(by_name.values()):
        if (twin := f"{path.stem}_apt{path.suffix}") in by_name:
            del by_name[path.name if is_arch_3510 else twin]
    return list(by_name.values())


def _sources_of(project: Path, is_arch_3510: bool) -> list[Path]:
    """The sources in op_host, in op_kernel and in their folders for the chip, but for those that another includes."""
    host, kernel = project / "op_host", project / "op_kernel"
    for folder in (host, kernel):
        if not folder.is_dir():
            raise FileNotFoundError(f"{project} is no operator project: it has no folder {folder.name}")
    chip_folders = ["arch35"] if is_arch_3510 else ["arch22", "arch32"]
    sources = _sources_in([host, *(host / name for name in chip_folders)])
    sources += _kernel_sources(kernel, chip_folders, is_arch_3510)
    included = {path for source in sources for path in _included_by(source)}
    return [path for path in sources if path.resolve() not in included]


def load_operator(
    project: PathLike,
    name: str | None = None,
    *,
    sources: Iterable[PathLike] | None = None,
    check: bool | str = False,
    advise: bool = False,
    arch: int | str = 2201,
    defines: Mapping[str, object] | None = None,
    include_dirs: PathLike | Iterable[PathLike] = (),
    options: str | Iterable[str] = (),
    **device_options: Any,
) -> Operator:
    """Builds a folder that has op_host and op_kernel, unless the cache has it, and makes a Device for its operator.

    `name` chooses among several operators. `sources`, which are relative to the folder, replace the usual ones. The
    other keywords are those of `compile`.
    """
    settings = settings_from(device_options)
    words = compiler_options(
        check=check, advise=advise, arch=arch, defines=defines, include_dirs=include_dirs, options=options
    )
    folder = Path(project)
    if sources is None:
        files = _sources_of(folder, "--npu-arch=dav-3510" in words)
    else:
        files = [folder / source for source in sources]
    device = Device(build_operators(Recipe(existing_files(files), words)).library, settings)
    defined: list[str] = device.request("list_operators")["names"]
    if name is None and len(defined) == 1:
        name = defined[0]
    if name not in defined:
        raise UsageError(f"name one of the operators that {folder} defines: {', '.join(defined) or 'it has no OP_ADD'}")
    return Operator(name, _Definition(**device.request("describe_operator", name=name)), device)
