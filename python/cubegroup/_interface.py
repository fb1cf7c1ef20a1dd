"""What a library's kernels take: their parameters, and the layouts of the source's structs.

It all comes from the debug information, so it is the compiler's own view, after macros, aliases and packing.
"""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from typing import Any, Literal

from ._dwarf import DebugInfo, Entry, namespace_members

INSTANCE_VARIABLE = "cubegroupInstance"

_STUB_PREFIX = "cubegroup_stub_"
_LIBRARY_NAMESPACES = ("std", "__gnu_cxx", "cubegroup")
_ALIAS_TAGS = ("typedef", "const_type", "volatile_type", "restrict_type", "reference_type", "rvalue_reference_type")
_STRUCT_TAGS = ("structure_type", "class_type")
_KIND_BY_ENCODING = {2: "bool", 4: "float", 5: "int", 6: "int", 7: "uint", 8: "uint", 16: "uint"}
_SCALAR_CLASSES = {"cubegroup::detail::Float16<5>": "float16", "cubegroup::detail::Float16<8>": "bfloat16"}


@dataclass(frozen=True)
class CType:
    """A C++ type. An opaque one, such as a union, can be given only as bytes."""

    kind: Literal["scalar", "pointer", "array", "struct", "opaque"]
    spelling: str
    size: int
    dtype: str = ""  # Of a scalar, as NumPy names it.
    element: CType | None = None  # Of an array, or what a pointer points to.
    members: tuple[Member, ...] = ()


@dataclass(frozen=True)
class Member:
    """A field of a struct, or a parameter of a kernel."""

    name: str
    type: CType
    offset: int = 0


@dataclass(frozen=True)
class Interface:
    kernels: dict[str, tuple[Member, ...]]
    structs: dict[str, CType]


def read_interface(description: dict[str, Any]) -> Interface:
    """From what describe_interface gave."""
    return Interface(
        {name: tuple(map(_read_member, parameters)) for name, parameters in description["kernels"].items()},
        {name: _read_type(struct) for name, struct in description["structs"].items()},
    )


def _read_member(fields: dict[str, Any]) -> Member:
    return Member(fields["name"], _read_type(fields["type"]), fields["offset"])


def _read_type(fields: dict[str, Any]) -> CType:
    element = fields["element"] and _read_type(fields["element"])
    members = tuple(map(_read_member, fields["members"]))
    return CType(fields["kind"], fields["spelling"], fields["size"], fields["dtype"], element, members)


def describe_interface(info: DebugInfo, instance: str) -> dict[str, Any]:
    """An Interface as JSON. `instance` is the name of the kernel that INSTANCE_VARIABLE points to, if there is one."""
    interface = Interface({}, {})
    for unit in info.units:
        entries = list(namespace_members(unit, _LIBRARY_NAMESPACES))
        functions = [entry for entry in entries if entry.tag == "subprogram" and _is_free_definition(entry)]
        for stub in functions:
            if stub.name.startswith(_STUB_PREFIX) and (kernel := _kernel_before(stub, functions)):
                interface.kernels[kernel.name] = _parameters_of(kernel)
        for entry in entries:
            if entry.tag == "variable" and entry.name == INSTANCE_VARIABLE:
                namesakes = [function for function in functions if bare_name(function.name) == bare_name(instance)]
                interface.kernels[instance] = _parameters_of_instance(entry, namesakes)
            elif entry.tag in (*_STRUCT_TAGS, "typedef") and _may_be_tiling(entry):
                interface.structs[entry.qualified_name] = _describe(entry)
    return dataclasses.asdict(interface)


def bare_name(name: str) -> str:
    """Without namespaces and template arguments."""
    return name.partition("<")[0].rpartition("::")[2].strip()


def _is_free_definition(function: Entry) -> bool:
    scope = function.declaration.parent
    is_free = scope is not None and scope.tag in ("compile_unit", "namespace")
    return is_free and not {"declaration", "abstract_origin"} & function.attributes.keys()


def _kernel_before(stub: Entry, functions: list[Entry]) -> Entry | None:
    """cubegroup-c++ puts a kernel's stub right after it. Other functions may have the kernel's name."""
    stub_line = stub.number("decl_line") or 0

    def distance(function: Entry) -> tuple[bool, bool, int]:
        lines = stub_line - (function.number("decl_line") or 0)
        return function.number("decl_file") != stub.number("decl_file"), lines < 0, abs(lines)

    name = stub.name.removeprefix(_STUB_PREFIX)
    namesakes = [function for function in functions if function.name == name]
    return min(namesakes, key=distance) if namesakes else None


def _parameter_entries(function: Entry) -> list[Entry]:
    entries = []
    for child in function.children:
        if child.tag == "formal_parameter":
            entries.append(child)
        elif child.tag == "GNU_formal_parameter_pack":
            entries += child.children
    return entries


def _parameters_of(function: Entry) -> tuple[Member, ...]:
    entries = _parameter_entries(function)
    names = [entry.name for entry in entries]
    return tuple(
        Member(entry.name if entry.name and names.count(entry.name) == 1 else f"arg{place}", _type_of(entry))
        for place, entry in enumerate(entries, 1)
    )


def _parameters_of_instance(variable: Entry, namesakes: list[Entry]) -> tuple[Member, ...]:
    """The variable's type has no names for its parameters, so they come from a function of that type."""
    pointer = _without_aliases(variable.reference("type"))
    signature = pointer and _without_aliases(pointer.reference("type"))
    if signature is None or signature.tag != "subroutine_type":
        return ()
    unnamed = _parameters_of(signature)
    wanted = [(parameter.type.kind, parameter.type.size) for parameter in unnamed]
    for function in namesakes:
        named = _parameters_of(function)
        if [(parameter.type.kind, parameter.type.size) for parameter in named] == wanted:
            return tuple(Member(one.name, other.type) for one, other in zip(named, unnamed))
    return unnamed


def _may_be_tiling(entry: Entry) -> bool:
    """Whether it is plain data, under the name that it was defined with."""
    struct = _without_aliases(entry)
    if struct is None or struct.tag not in _STRUCT_TAGS or (entry is not struct and struct.name):
        return False
    name = entry.qualified_name
    is_library = name.startswith(("_", "AscendC::")) and not name.startswith("AscendC::tiling::")
    if is_library or not entry.name:
        return False
    described = _describe(entry)
    return bool(described.members) and _is_plain(described)


def _is_plain(described: CType) -> bool:
    if described.kind == "array" and described.element is not None:
        return _is_plain(described.element)
    is_library_class = described.kind == "opaque" and described.spelling.startswith("class ")
    return not is_library_class and all(_is_plain(member.type) for member in described.members)


def _without_aliases(entry: Entry | None) -> Entry | None:
    while entry is not None and entry.tag in _ALIAS_TAGS:
        entry = entry.reference("type")
    return entry


def _spelling(entry: Entry | None) -> str:
    if entry is None:
        return "void"
    if entry.name:
        return {"Float16<5>": "half", "Float16<8>": "bfloat16_t"}.get(entry.name, entry.name)
    inner = _spelling(entry.reference("type"))
    forms = {"pointer_type": f"{inner}*", "array_type": f"{inner}[]", "const_type": f"const {inner}"}
    return forms.get(entry.tag, inner if entry.tag in _ALIAS_TAGS else "an unnamed type")


def _type_of(entry: Entry, in_struct: bool = False) -> CType:
    return _describe(entry.reference("type"), in_struct)


def _describe(written: Entry | None, in_struct: bool = False) -> CType:
    spelling = _spelling(written)
    entry = _without_aliases(written)
    if entry is None:
        return CType("opaque", spelling, 0)
    if entry.tag == "array_type":
        return _describe_array(entry)
    if entry.tag == "pointer_type":
        target = _without_aliases(entry.reference("type"))
        # Structs may point to one another in a ring.
        stops = in_struct and target is not None and target.tag != "base_type" and not _scalar_dtype(target)
        return CType("pointer", spelling, 8, element=None if stops else _type_of(entry, in_struct))
    size = entry.number("byte_size") or 0
    if dtype := _scalar_dtype(entry):
        return CType("scalar", spelling, size, dtype)
    if entry.tag not in _STRUCT_TAGS or "declaration" in entry.attributes:
        return CType("opaque", spelling, size)
    name = entry.qualified_name
    if name.startswith("std::array<") and (members := _members_of(entry)):
        return members[0].type
    if name.startswith(("std::", "cubegroup::", "AscendC::")) and entry.tag == "class_type":
        return CType("opaque", f"class {name}", size)
    return CType("struct", spelling, size, members=tuple(_members_of(entry)))


def _scalar_dtype(entry: Entry) -> str:
    if entry.tag == "enumeration_type":
        return _type_of(entry).dtype or f"int{8 * (entry.number('byte_size') or 4)}"
    if entry.tag != "base_type":
        return _SCALAR_CLASSES.get(entry.qualified_name, "") if entry.tag in _STRUCT_TAGS else ""
    kind = _KIND_BY_ENCODING.get(entry.number("encoding") or 0)
    size = entry.number("byte_size") or 0
    if kind is None or size > 8:
        return ""
    return kind if kind == "bool" else f"{kind}{8 * size}"


def _describe_array(entry: Entry) -> CType:
    described = _type_of(entry, in_struct=True)
    for axis in reversed(entry.children):
        last = axis.number("upper_bound")
        count = axis.number("count") or (0 if last is None else last + 1)
        described = CType("array", f"{described.spelling}[{count}]", count * described.size, element=described)
    return described


def _members_of(struct: Entry) -> list[Member]:
    """The fields of base classes and of anonymous structs count as the struct's own."""
    members = []
    for child in struct.children:
        if child.tag not in ("member", "inheritance") or "external" in child.attributes:
            continue
        if "bit_size" in child.attributes:
            members.append(Member(child.name, CType("opaque", "a bit-field", 0)))
            continue
        location = child.attributes.get("data_member_location", "0").strip()
        offset = int(location, 0) if location.isalnum() else 0
        described = _type_of(child, in_struct=True)
        if child.name or described.kind != "struct":
            members.append(Member(child.name or "(unnamed)", described, offset))
        else:
            members += [dataclasses.replace(inner, offset=offset + inner.offset) for inner in described.members]
    return members
