import contextlib
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCE = Path(__file__).with_name("kernels.asc")
UNOPTIMISED = ["-O0"]  # It compiles in half the time.


def line_with(comment):
    (line,) = (number for number, text in enumerate(SOURCE.read_text().splitlines(), 1) if text.endswith(comment))
    return line


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def live_processes():
    """Each one's id, name, parent and session."""
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            head, _, tail = path.read_text(errors="replace").rpartition(") ")
            state, parent, _, session = tail.split()[:4]
            if state != "Z":
                found.append((int(path.parent.name), head.partition("(")[2], int(parent), int(session)))
    return found


def children_of(pid):
    return {child for child, _, parent, _ in live_processes() if parent == pid}


def names_in_session(pid):
    return [name for _, name, _, session in live_processes() if session == pid]
