"""What both transports provide."""

from collections.abc import Iterator
from typing import IO, NamedTuple, Protocol

from schemalint.apis.mcp import MAX_MESSAGE_BYTES
from schemalint.schema.values import Json, Object

TOO_LARGE = f"the message is larger than {MAX_MESSAGE_BYTES >> 20} MiB"


class Oversized(NamedTuple):
    """What is kept of a message past the limit: its two ends, where the id is."""

    ends: bytes


class Connection(Protocol):
    """Any thread may use it."""

    def send(self, text: bytes, message: Object, schema: Json = None) -> None:
        """`message` is `text` parsed. `schema` is that of the tool that it calls."""

    def messages(self) -> Iterator[bytes | Oversized]:
        """What the server sends, until it ends."""

    def close(self, patience: float = 0) -> None:
        """Gives the server some seconds to finish, and then ends it."""

    @property
    def ending(self) -> str:
        """How the server ended, as the rest of a sentence."""


def lines_of(stream: IO[bytes]) -> Iterator[bytes | Oversized]:
    while line := stream.readline(MAX_MESSAGE_BYTES + 1):
        if len(line) > MAX_MESSAGE_BYTES and not line.endswith(b"\n"):
            start = line[:200]
            while not line.endswith(b"\n") and (more := stream.readline(2**20)):
                line = line[-200:] + more
            yield Oversized(start + line[-200:])
        elif line := line.strip():
            yield line
