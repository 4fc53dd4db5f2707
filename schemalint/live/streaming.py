"""Carries an exchange through a stream of events. Nothing here does input or output."""

import json
from collections.abc import Iterable

from schemalint.apis.sse import Frames, data_of, frame_of
from schemalint.apis.streams import Event
from schemalint.live.exchange import Exchange
from schemalint.schema.values import to_bytes


class Relay:
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._stream = exchange.api.stream(exchange.holds_answer)
        self._frames = Frames()
        self.has_ended = False
        """Whether the provider has said its last word, even if it keeps the connection open."""

    def feed(self, chunk: bytes) -> bytes:
        """What the application may see now."""
        return b"".join(map(self._passed, self._frames.feed(chunk)))

    def end(self) -> bytes | None:
        """The rest of the stream, once the provider's has ended; None if the model must be asked again."""
        stream, last = self._stream, self._passed(self._frames.rest(), is_last=True)
        if stream.has_failed:
            return last
        reply = stream.reply()
        if not self._exchange.settle(reply, stream.is_whole or self.has_ended):
            stream.begin()
            self._frames, self.has_ended = Frames(), False
            return None
        ending = frame_of(stream.last_data) if stream.last_data and self.has_ended else b""
        return last + self._framed(stream.finish(reply)) + ending

    def _passed(self, frame: bytes, is_last: bool = False) -> bytes:
        data = data_of(frame)
        if data.strip() == self._stream.last_data:
            self.has_ended = True
            return b""
        try:
            event = json.loads(data)
        except ValueError:
            # Comments and errors in plain JSON are the SDK's to read. Half an event may hold half a call.
            self._stream.has_failed |= frame.lstrip().startswith(b"{")
            return b"" if is_last and data else frame
        return self._framed(self._stream.feed(event)) if isinstance(event, dict) else frame

    def _framed(self, events: Iterable[Event]) -> bytes:
        frames = []
        for event in events:
            self._exchange.restore_references(self._stream.items_in(event))
            for reply in self._stream.replies_in(event):
                self._exchange.restore_echoes(reply)
            frames.append(frame_of(to_bytes(event), event.get("type") if self._stream.names_events else None))
        return b"".join(frames)
