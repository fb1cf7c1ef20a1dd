"""A cubegroup-worker process, and the requests to it. apps/worker/session.h lists them."""

from __future__ import annotations

import codecs
import contextlib
import json
import os
import select
import signal
import socket
import sys
import threading
import time
from typing import Any

from ._errors import Error, KernelFault, ResourceError, UsageError, WorkerError, read_report
from ._process import Child, command_path

_CHUNK_BYTES = 1 << 16
_LOOK_MILLISECONDS = 200
_CLOSING_SECONDS = 30
_ERRORS: dict[str, type[Error]] = {"usage": UsageError, "resource": ResourceError, "other": Error}


class _Output:
    """A pipe that takes the place of one of the worker's standard streams.

    The text goes to whatever `sys` has under that name at the time, and so to pytest's capture or a notebook's cell.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self.reader, self.writer = os.pipe()
        os.set_blocking(self.reader, False)
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def pass_on(self) -> bool:
        """False once the pipe has ended."""
        content = os.read(self.reader, _CHUNK_BYTES)
        stream = getattr(sys, self._name)
        if content and stream is not None:
            encoding = getattr(stream, "encoding", None) or "utf-8"
            stream.write(self._decoder.decode(content).encode(encoding, "replace").decode(encoding))
            stream.flush()
        return bool(content)


class Worker:
    """For one thread at a time."""

    def __init__(self) -> None:
        command = [command_path("cubegroup-worker"), "serve", str(os.getpid())]
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(None)
        out, err = _Output("stdout"), _Output("stderr")
        self._outputs = {out.reader: out, err.reader: err}
        self._is_open = True
        self._poll = select.poll()
        for descriptor in (*self._outputs, self._socket.fileno()):
            self._poll.register(descriptor, select.POLLIN)
        try:
            self._process = Child(command, [out.writer, err.writer, theirs.fileno()], os.environ)
        except BaseException:
            self.abandon()
            raise
        finally:
            theirs.close()
            os.close(out.writer)
            os.close(err.writer)

    def is_running(self) -> bool:
        return self._is_open and not self._process.has_ended()

    def request(self, name: str, /, **fields: object) -> dict[str, Any]:
        """Any exception while it waits, such as KeyboardInterrupt, ends the worker and its cores."""
        # Python interrupts only the main thread, so for another one the worker must heed Ctrl-C itself.
        ends_on_interrupt = (
            threading.current_thread() is not threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        message = json.dumps({"request": name, "ends_on_interrupt": ends_on_interrupt, **fields})
        try:
            with contextlib.suppress(ConnectionError):  # The wait for the reply finds out why.
                self._socket.sendall(message.encode() + b"\n", socket.MSG_NOSIGNAL)
            reply = self._receive()
        except BaseException:
            self.kill()
            self.abandon()
            raise
        if "fault" in reply:
            raise KernelFault(read_report(reply["fault"]))
        if "error" in reply:
            raise _ERRORS[reply["kind"]](reply["error"])
        return reply

    def close(self) -> None:
        """Lets an idle worker finish its files and end."""
        try:
            if self.is_running():
                self._socket.shutdown(socket.SHUT_WR)
                deadline = time.monotonic() + _CLOSING_SECONDS
                while not self._process.has_ended() and time.monotonic() < deadline:
                    if self._pass_on_output(_LOOK_MILLISECONDS):
                        break
                self._drain_output()
        finally:
            self.kill()
            self.abandon()

    def kill(self) -> None:
        """Any thread may call this."""
        self._process.send_signal(signal.SIGKILL)
        self._process.wait()

    def abandon(self) -> None:
        """Closes this process's ends, and leaves the worker alone."""
        if self._is_open:
            self._is_open = False
            self._socket.close()
            for descriptor in self._outputs:
                os.close(descriptor)

    def _receive(self) -> dict[str, Any]:
        content = bytearray()
        passed: dict[str, int] = {}
        while not content.endswith(b"\n"):
            if not self._pass_on_output(_LOOK_MILLISECONDS):
                # A process that another thread forked as the worker started may hold the worker's end open.
                if self._process.has_ended():
                    raise self._cause_of_end()
                continue
            try:
                chunk, extras, _, _ = self._socket.recvmsg(_CHUNK_BYTES, socket.CMSG_SPACE(4), socket.MSG_CMSG_CLOEXEC)
            except ConnectionError:
                chunk = b""
            if not chunk:
                raise self._cause_of_end()
            content += chunk
            for _, _, descriptor in extras:
                passed["descriptor"] = int.from_bytes(descriptor, sys.byteorder)
        self._drain_output()
        return {**json.loads(content), **passed}

    def _pass_on_output(self, milliseconds: int) -> bool:
        """Waits for the worker, and returns whether the socket can be read."""
        ready = [descriptor for descriptor, _ in self._poll.poll(milliseconds)]
        for descriptor in ready:
            if descriptor in self._outputs and not self._outputs[descriptor].pass_on():
                self._poll.unregister(descriptor)
        return self._socket.fileno() in ready

    def _drain_output(self) -> None:
        while any(descriptor in self._outputs for descriptor, _ in self._poll.poll(0)):
            self._pass_on_output(0)

    def _cause_of_end(self) -> BaseException:
        status = self._process.wait() or 0
        self._drain_output()
        if status == -signal.SIGINT:
            return KeyboardInterrupt()
        how = (
            f"was ended by signal {-status} ({signal.strsignal(-status)})"
            if status < 0
            else f"exited with status {status}"
        )
        return WorkerError(f"the worker process {how}; it runs the host code of the sources, such as a tiling function")
