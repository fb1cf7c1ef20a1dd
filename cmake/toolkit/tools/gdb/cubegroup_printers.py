"""gdb printers for half, bfloat16_t, tensors, tensor queues and a group's handle.

`cubegroup-launch --gdb` loads this file. In another gdb, use `source`.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator

import gdb
import gdb.printing

Children = Iterator[tuple[str, gdb.Value]]

# A GlobalTensor need not know its size. It then shows this many elements.
UNSIZED_ELEMENTS = 8
NO_SIZE = 2**64 - 1
QUEUE_DEPTH = 4


def position_name(position: gdb.Value) -> str:
    return str(position).rsplit("::", 1)[-1]


def first_of(array: gdb.Value) -> gdb.Value:
    """A pointer to the first element of a std::array."""
    return array.address.cast(array.type.strip_typedefs().template_argument(0).pointer())


def elements(first: gdb.Value, count: int) -> Children:
    for index in range(count):
        yield f"[{index}]", first[index]


class Float16Printer:
    """half and bfloat16_t, which differ in their first template argument."""

    def __init__(self, value: gdb.Value) -> None:
        self.bits = int(value["bits_"])
        self.is_bfloat16 = int(value.type.strip_typedefs().template_argument(0)) == 8

    def to_string(self) -> str:
        if self.is_bfloat16:
            (number,) = struct.unpack("<f", struct.pack("<I", self.bits << 16))
        else:
            (number,) = struct.unpack("<e", struct.pack("<H", self.bits))
        return f"{number:.5g}"


class LocalTensorPrinter:
    def __init__(self, value: gdb.Value) -> None:
        address = value["address_"]
        self.span = address["bufferAddr"]["span"]
        self.element = value.type.strip_typedefs().template_argument(0)
        self.size = int(address["dataLen"]) // self.element.sizeof
        # The size is capped, in case the variable has not been initialised yet.
        room = int(self.span["bufferBytes"]) - int(self.span["offset"])
        self.shown = min(self.size, room // self.element.sizeof)

    def to_string(self) -> str:
        if int(self.span["buffer"]) == 0:
            return "LocalTensor with no buffer"
        return f"LocalTensor of {self.size} in {position_name(self.span['position'])}"

    def children(self) -> Children:
        first = self.span["buffer"] + self.span["offset"]
        return elements(first.cast(self.element.pointer()), self.shown)

    def display_hint(self) -> str:
        return "array"


class GlobalTensorPrinter:
    def __init__(self, value: gdb.Value) -> None:
        self.first = value["address_"]
        self.size = int(value["size_"])

    def to_string(self) -> str:
        size = "unknown size" if self.size == NO_SIZE else self.size
        return f"GlobalTensor of {size} at {int(self.first):#x}"

    def children(self) -> Children:
        return elements(self.first, UNSIZED_ELEMENTS if self.size == NO_SIZE else self.size)

    def display_hint(self) -> str:
        return "array"


class TensorQueuePrinter:
    """TQue and TQueBind: what each buffer is doing, and where it is."""

    def __init__(self, value: gdb.Value) -> None:
        self.queue = value["queue_"]
        self.buffers = first_of(self.queue["buffers_"])

    def to_string(self) -> str:
        ends = self.queue["ends_"]
        position = position_name(ends["destination"])
        if position in ("GM", "CO2"):
            position = position_name(ends["source"])
        return f"queue of {int(self.queue['count_'])} buffers of {int(self.buffers[0]['bytes'])} bytes in {position}"

    def children(self) -> Iterator[tuple[str, str]]:
        entries = first_of(self.queue["order_"])
        enqueued = [int(entries[place]["buffer"]) for place in range(int(self.queue["queued_"]))]
        for buffer in range(int(self.queue["count_"])):
            if buffer in enqueued:
                state = f"enqueued, number {enqueued.index(buffer) + 1} to leave"
            elif int(self.queue["taken_"]) >> buffer & 1:
                state = "allocated"
            else:
                state = "free"
            address = int(self.queue["base_"]) + int(self.buffers[buffer]["offset"])
            yield f"buffer {buffer} at {address:#x}", state


class GroupHandlePrinter:
    """The entries of the message queue that an AIV has bound."""

    def __init__(self, value: gdb.Value) -> None:
        self.cursor = value["port_"]["cursor_"]
        self.message = value.type.strip_typedefs().template_argument(0)
        self.is_bound = int(self.cursor["data"]) != 0

    def to_string(self) -> str:
        if not self.is_bound:
            return "handle with no queue"
        return f"handle of queue {int(self.cursor['queue'])}"

    def children(self) -> Children:
        for row in range(QUEUE_DEPTH if self.is_bound else 0):
            entry = self.cursor["firstEntry"] + row * self.cursor["rowBytes"]
            yield f"entry {row}", entry.cast(self.message.pointer()).dereference()


def build_printers() -> gdb.printing.RegexpCollectionPrettyPrinter:
    printers = gdb.printing.RegexpCollectionPrettyPrinter("cubegroup")
    printers.add_printer("half", r"^cubegroup::detail::Float16<\d+>$", Float16Printer)
    printers.add_printer("LocalTensor", r"^AscendC::LocalTensor<.*>$", LocalTensorPrinter)
    printers.add_printer("GlobalTensor", r"^AscendC::GlobalTensor<.*>$", GlobalTensorPrinter)
    printers.add_printer("TQue", r"^AscendC::TQue(Bind)?<.*>$", TensorQueuePrinter)
    printers.add_printer("handle", r"^AscendC::CubeResGroupHandle<.*>$", GroupHandlePrinter)
    return printers


gdb.printing.register_pretty_printer(None, build_printers(), replace=True)
