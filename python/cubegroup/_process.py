"""Starts the project's commands.

It uses posix_spawn and not `subprocess`, which may fork, and so may hang in the fork handler of a library such as
OpenBLAS.
"""

from __future__ import annotations

import contextlib
import fcntl
import functools
import os
import signal
from collections.abc import Mapping, Sequence
from pathlib import Path

from ._errors import Error, ResourceError

_FIRST_UNUSED_DESCRIPTOR = 10


@functools.cache
def command_path(name: str) -> str:
    """One of the commands that were built or installed with this copy of the package."""
    package = Path(__file__).absolute().parent
    pointer = package / "commands.txt"
    if not pointer.exists():
        raise Error(f"{package} is only the package's source: import it from build/python, or install it")
    path = (package / pointer.read_text().strip() / name).resolve()
    if not path.exists():
        raise Error(f"{path} is missing: build the target cubegroup-commands")
    return str(path)


class Child:
    """A process that this one started."""

    def __init__(self, command: Sequence[str], descriptors: Sequence[int], environment: Mapping[str, str]) -> None:
        """`descriptors` become the child's 1, 2 and so on."""
        # Out of the way first, since one of them may have a number that another is about to get.
        copies = [fcntl.fcntl(given, fcntl.F_DUPFD_CLOEXEC, _FIRST_UNUSED_DESCRIPTOR) for given in descriptors]
        try:
            self.pid = os.posix_spawn(
                command[0],
                list(command),
                environment,
                file_actions=[
                    (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                    *((os.POSIX_SPAWN_DUP2, copy, number) for number, copy in enumerate(copies, 1)),
                ],
                setsigmask=(),
                setsigdef=(signal.SIGCHLD, signal.SIGPIPE, signal.SIGTERM, signal.SIGXFSZ),
            )
        except OSError as error:
            raise ResourceError(f"cannot start {command[0]}: {error.strerror}") from None
        finally:
            for copy in copies:
                os.close(copy)
        self.status: int | None = None

    def has_ended(self) -> bool:
        return self._reap(os.WNOHANG)

    def wait(self) -> int | None:
        """The exit status, or minus the signal."""
        self._reap(0)
        return self.status

    def send_signal(self, number: int) -> None:
        if not self.has_ended():
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def _reap(self, options: int) -> bool:
        if self.status is None:
            try:
                pid, status = os.waitpid(self.pid, options)
                if pid != 0:
                    self.status = os.waitstatus_to_exitcode(status)
            except ChildProcessError:
                self.status = 0  # The program ignores SIGCHLD or reaps children itself, so the status is lost.
        return self.status is not None
