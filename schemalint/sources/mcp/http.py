"""A server behind a URL, by the Streamable HTTP transport."""

import asyncio
import json
import queue
import threading
from collections.abc import AsyncIterator, Coroutine, Iterator, Mapping
from contextlib import aclosing, asynccontextmanager, suppress
from typing import Any

import httpx2

from schemalint.apis import mcp
from schemalint.apis.sse import Frames, data_of
from schemalint.errors import InvalidInput
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json, Object, to_bytes
from schemalint.sources.mcp.base import TOO_LARGE, Oversized

_MAX_REDIRECTS = 5
_MAX_RECONNECTIONS = 3


class _Failure(Exception):
    """Why a request has no answer. The text names no address and no header, since those may hold a token."""


class _Stream:
    """Where a stream of events can be taken up again."""

    def __init__(self, request: Object | None) -> None:
        self.request = request
        self.is_answered = False
        self.last_event = ""
        self.pause = 1.0


class HttpConnection:
    """The requests run side by side on a loop of their own, since only a task can be cancelled at any point."""

    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        try:
            self._url = httpx2.URL(url)
            own = httpx2.Headers({"accept": "application/json, text/event-stream", **headers})
        except (httpx2.InvalidURL, ValueError):
            raise InvalidInput("the URL or a header has a character that it cannot have") from None
        if self._url.scheme not in ("http", "https") or not self._url.host:
            raise InvalidInput("the URL must start with http:// or https://")
        limits, timeout = httpx2.Limits(max_keepalive_connections=64), httpx2.Timeout(None, connect=30)
        self._client = httpx2.AsyncClient(headers=own, limits=limits, timeout=timeout)
        self._session: dict[str, str] = {}
        """The headers that the handshake has settled."""
        self._received: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._tasks: set[asyncio.Task[None]] = set()
        self._cancellable: dict[str, asyncio.Task[None]] = {}
        self._listener: asyncio.Task[None] | None = None
        self._in_order = asyncio.Lock()
        self.ending = "was left"
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def send(self, text: bytes, message: Object, schema: Json = None) -> None:
        self._loop.call_soon_threadsafe(self._begin, text, message, schema)

    def messages(self) -> Iterator[bytes | Oversized]:
        return iter(self._received.get, None)

    def close(self, patience: float = 0) -> None:
        asyncio.run_coroutine_threadsafe(self._close(patience), self._loop).result()

    async def _close(self, patience: float) -> None:
        if self._tasks and patience:
            await asyncio.wait(self._tasks, timeout=patience)
        for task in filter(None, [*self._tasks, self._listener]):
            task.cancel()
        if "mcp-session-id" in self._session:
            with suppress(httpx2.HTTPError, _Failure, TimeoutError):
                async with asyncio.timeout(1), self._exchange("DELETE", {}):
                    self._session.clear()
        await self._client.aclose()
        self._received.put(None)

    def _begin(self, text: bytes, message: Object, schema: Json) -> None:
        if message.get("method") == "notifications/cancelled" and not self._session:
            # Without a handshake there are no notifications. Closing its stream is what cancels a request.
            if task := self._cancellable.get(repr(mcp.param(message, "requestId"))):
                task.cancel()
            return
        task = self._start(self._post(text, message, mcp.routing_headers(message, schema)))
        if "id" in message and "method" in message:
            self._cancellable[key := repr(message["id"])] = task
            task.add_done_callback(lambda _: self._cancellable.pop(key, None))

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.add(task := self._loop.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def _post(self, text: bytes, message: Object, headers: dict[str, str]) -> None:
        stream = _Stream(message if "id" in message and "method" in message else None)
        is_handshake = message.get("method") in ("initialize", "notifications/initialized")
        try:
            async with self._in_order:
                if is_handshake:  # nothing may overtake it
                    await self._deliver(text, headers, stream)
            if not is_handshake:
                await self._deliver(text, headers, stream)
            elif stream.request is None:
                self._listener = self._loop.create_task(self._take_up(_Stream(None)))  # what it says unasked
        except (httpx2.HTTPError, _Failure) as error:
            if stream.request and not stream.is_answered:
                cause = error if isinstance(error, _Failure) else f"it cannot be reached ({type(error).__name__})"
                self._received.put(
                    to_bytes(mcp.error(message["id"], mcp.CONNECTION_CLOSED, f"The server failed: {cause}."))
                )

    async def _deliver(self, text: bytes, headers: dict[str, str], stream: _Stream) -> None:
        async with self._exchange("POST", headers | {"content-type": "application/json"}, text) as response:
            if "mcp-session-id" in response.headers:
                self._session["mcp-session-id"] = response.headers["mcp-session-id"]
            await self._read(response, stream)
        if stream.request and not stream.is_answered and stream.last_event:
            await self._take_up(stream)
        if stream.request and not stream.is_answered:
            raise _Failure(
                "it sent no answer" if response.is_success else f"HTTP {response.status_code} {response.reason_phrase}"
            )

    async def _take_up(self, stream: _Stream) -> None:
        failures = 0
        while not stream.is_answered and failures < _MAX_RECONNECTIONS:
            await asyncio.sleep(stream.pause if stream.last_event or failures else 0)
            before = stream.last_event
            with suppress(httpx2.HTTPError, _Failure):
                async with self._exchange("GET", {"last-event-id": before} if before else {}) as response:
                    if not response.is_success:
                        return
                    failures = failures if stream.request else 0
                    await self._read(response, stream)
            failures = failures + 1 if stream.last_event == before else 0

    @asynccontextmanager
    async def _exchange(
        self, method: str, headers: dict[str, str], body: bytes | None = None
    ) -> AsyncIterator[httpx2.Response]:
        url = self._url
        for _ in range(_MAX_REDIRECTS):
            async with self._client.stream(method, url, headers=self._session | headers, content=body) as response:
                if response.status_code == 404 and "mcp-session-id" in self._session and method == "POST":
                    self.ending = "has ended the session"
                    self._received.put(None)
                if response.status_code not in (307, 308) or response.next_request is None:
                    yield response
                    return
                url = response.next_request.url
            if (url.scheme, url.netloc) != (self._url.scheme, self._url.netloc):
                break  # the headers are for this server alone
        raise _Failure("it redirects to another server; use that address instead")

    async def _read(self, response: httpx2.Response, stream: _Stream) -> None:
        kind = response.headers.get("content-type", "")
        frames, body = Frames(), bytearray()
        try:
            async with aclosing(response.aiter_bytes()) as chunks:
                async for chunk in chunks:
                    if "json" in kind:
                        body += chunk
                    for frame in frames.feed(chunk) if "event-stream" in kind else ():
                        stream.last_event = data_of(frame, b"id").decode(errors="replace") or stream.last_event
                        stream.pause = (
                            int(pause) / 1000 if (pause := data_of(frame, b"retry")).isdigit() else stream.pause
                        )
                        self._receive(data_of(frame), stream, response.is_success)
                    if len(body) + len(frames) > mcp.MAX_MESSAGE_BYTES:
                        raise _Failure(TOO_LARGE)
                    if stream.is_answered:
                        return
        except httpx2.TransportError:
            if not stream.last_event:
                raise
        self._receive(bytes(body), stream, response.is_success)

    def _receive(self, text: bytes, stream: _Stream, is_success: bool) -> None:
        try:
            message = json.loads(text)
        except ValueError:
            return
        if not isinstance(message, dict) or "jsonrpc" not in message or not (is_success or stream.request):
            return
        if stream.request and "method" not in message:
            stream.is_answered = True
            if message.get("id") != stream.request["id"]:  # an error from before the server had read the id
                text = to_bytes(message | {"id": stream.request["id"]})
            if stream.request["method"] == "initialize" and "result" in message:
                self._session["mcp-protocol-version"] = str(reach(message, ("result", "protocolVersion"))[1])
        self._received.put(text.replace(b"\n", b" ").replace(b"\r", b" ").strip())  # stdio has one message a line
