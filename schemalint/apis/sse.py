"""Server-sent events, read from bytes that are split anywhere."""

import re

_BLANK_LINE = re.compile(rb"\r\n\r\n|\n\n|\r\r")


class Frames:
    def __init__(self) -> None:
        self._pending = bytearray()

    def feed(self, chunk: bytes) -> list[bytes]:
        """The events that this chunk completes, each with its blank line."""
        searched = max(len(self._pending) - 3, 0)
        self._pending += chunk
        ends = [match.end() for match in _BLANK_LINE.finditer(self._pending, searched)]
        frames = [bytes(self._pending[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
        del self._pending[: ends[-1] if ends else 0]
        return frames

    def __len__(self) -> int:
        return len(self._pending)

    def rest(self) -> bytes:
        """What came after the last blank line."""
        return bytes(self._pending)


def data_of(frame: bytes, field: bytes = b"data") -> bytes:
    lines = (line.partition(b":") for line in frame.splitlines())
    return b"\n".join(value.removeprefix(b" ") for name, _, value in lines if name == field)


def frame_of(data: bytes, name: str | None = None) -> bytes:
    return (f"event: {name}\n".encode() if name else b"") + b"data: " + data + b"\n\n"
