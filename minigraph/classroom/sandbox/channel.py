"""Sends whole messages over a socket."""

import math
import pickle
import socket
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_LENGTH = struct.Struct("!Q")


class MessageTooLong(Exception):
    """The other side announced a message that is over the limit."""


class Channel:
    """If the socket has a timeout, `on_progress` is called at least that often during a transfer.

    It can raise an exception to give up, so the other side can't make this one wait for ever.
    """

    def __init__(
        self, connection: socket.socket, on_progress: Callable[[], None] = lambda: None
    ) -> None:
        self.connection, self._on_progress = connection, on_progress

    def send(self, message: bytes) -> None:
        self._transfer(self.connection.send, memoryview(_LENGTH.pack(len(message)) + message))

    def receive(self, limit: float = math.inf) -> bytes:
        (length,) = _LENGTH.unpack(self._read(_LENGTH.size))
        if length > limit:
            raise MessageTooLong
        return self._read(length)

    def send_object(self, value: Any) -> None:
        self.send(pickle.dumps(value))

    def receive_object(self) -> Any:
        """Only for messages from a trusted process: unpickling can run any code."""
        return pickle.loads(self.receive())

    def _read(self, length: int) -> bytes:
        buffer = bytearray(length)
        self._transfer(self.connection.recv_into, memoryview(buffer))
        return bytes(buffer)

    def _transfer(self, move: Callable[[memoryview], int], rest: memoryview) -> None:
        while rest:
            with suppress(TimeoutError):
                if not (moved := move(rest)):
                    raise ConnectionResetError("the other process has ended")
                rest = rest[moved:]
            self._on_progress()
