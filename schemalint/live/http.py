"""An HTTP client, of httpx or httpx2, that sends through another and carries out each exchange."""

import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing, closing, suppress
from datetime import timedelta
from functools import cache
from types import ModuleType
from typing import Any

from schemalint.errors import InvalidInput
from schemalint.live.exchange import Exchange
from schemalint.live.streaming import Relay
from schemalint.live.wrapper import Wrapper

Raiser = Callable[[Any], None]
"""Raises what the SDK would for a response with an error."""
_ABOUT_THE_BODY = ("content-length", "content-encoding", "transfer-encoding")


def intercepting(client: Any, wrapper: Wrapper, raise_for: Raiser, owner: object) -> Any:
    """`owner` is kept alive, since an SDK's client closes its connections when it is collected."""
    client = client.inner if isinstance(client, _Interceptor) else client
    base = next(kind for kind in type(client).__mro__ if kind.__module__.partition(".")[0] in ("httpx", "httpx2"))
    library = sys.modules[base.__module__.partition(".")[0]]
    kind = (
        _mixed(_Async, library.AsyncClient)
        if isinstance(client, library.AsyncClient)
        else _mixed(_Sync, library.Client)
    )
    return kind(client, library, wrapper, raise_for, owner)


@cache
def _mixed(own: type, of_library: type) -> type:
    """The SDKs and httpx check types, and which httpx is in use shows only when a client is given."""
    return type(f"Wrapped{of_library.__name__}", (own, of_library), {})


class _Interceptor:
    def __init__(self, inner: Any, library: ModuleType, wrapper: Wrapper, raise_for: Raiser, owner: object) -> None:
        self.inner = inner
        self.library = library
        self.wrapper = wrapper
        self.raise_for = raise_for
        self.owner = owner

    def __getattr__(self, name: str) -> Any:
        """All state, such as timeouts, cookies and hooks, is the inner client's."""
        if name == "inner":
            raise AttributeError(name)
        return getattr(self.inner, name)

    def build_request(self, *arguments: Any, **keywords: Any) -> Any:
        return self.inner.build_request(*arguments, **keywords)

    def exchange_for(self, request: Any) -> Exchange | None:
        url = request.url
        exchange = (
            self.wrapper.exchange(url.netloc.decode(), url.path, request.read) if request.method == "POST" else None
        )
        if exchange and request.headers.get("authorization", "").startswith("AWS4-"):
            raise InvalidInput("`wrap` cannot change a request that is signed for AWS. Use an API key, or `prepare`.")
        return exchange

    def upstream(self, request: Any, exchange: Exchange) -> Any:
        headers = _without(request.headers, *_ABOUT_THE_BODY)
        if exchange.attempts > 1 and "idempotency-key" in headers:
            headers["idempotency-key"] += f"-{exchange.attempts}"
        content, extensions = exchange.body, request.extensions
        return self.library.Request("POST", request.url, headers=headers, content=content, extensions=extensions)

    def settled(self, response: Any, exchange: Exchange) -> Any:
        """None if the model must be asked again."""
        content = exchange.settled(response.content)
        return response if content is response.content else content and self.like(response, content=content)

    def like(self, response: Any, **body: Any) -> Any:
        headers = _without(response.headers, *_ABOUT_THE_BODY)
        parts = {"request": response.request, "extensions": response.extensions, "history": response.history}
        made = self.library.Response(response.status_code, headers=headers, **parts, **body)
        made.elapsed = timedelta()
        with suppress(RuntimeError):  # a stream's is not known yet
            made.elapsed = response.elapsed
        return made


def _without(headers: Any, *names: str) -> Any:
    headers = headers.copy()
    for name in names:
        headers.pop(name, None)
    return headers


def _is_stream(response: Any, exchange: Exchange) -> bool:
    return exchange.setup.asks_for_stream or "event-stream" in response.headers.get("content-type", "")


class _Sync(_Interceptor):
    def send(self, request: Any, *, stream: bool = False, **options: Any) -> Any:
        if not (exchange := self.exchange_for(request)):
            return self.inner.send(request, stream=stream, **options)

        def attempt() -> Any:
            return self.inner.send(self.upstream(request, exchange), stream=True, **options)

        while True:
            response = attempt()
            if response.is_success and _is_stream(response, exchange):
                events = _mixed(_Events, self.library.SyncByteStream)(
                    response, Relay(exchange), attempt, self.raise_for
                )
                response = self.like(response, stream=events)
                return response if stream else _read(response)
            if not response.is_success:
                return response if stream else _read(response)
            if settled := self.settled(_read(response), exchange):
                return settled

    def close(self) -> None:
        self.inner.close()


class _Async(_Interceptor):
    async def send(self, request: Any, *, stream: bool = False, **options: Any) -> Any:
        if not (exchange := self.exchange_for(request)):
            return await self.inner.send(request, stream=stream, **options)

        def attempt() -> Any:
            return self.inner.send(self.upstream(request, exchange), stream=True, **options)

        while True:
            response = await attempt()
            if response.is_success and _is_stream(response, exchange):
                events = _mixed(_AsyncEvents, self.library.AsyncByteStream)(
                    response, Relay(exchange), attempt, self.raise_for
                )
                response = self.like(response, stream=events)
                return response if stream else await _aread(response)
            if not response.is_success:
                return response if stream else await _aread(response)
            if settled := self.settled(await _aread(response), exchange):
                return settled

    async def aclose(self) -> None:
        await self.inner.aclose()


def _read(response: Any) -> Any:
    with closing(response):
        response.read()
    return response


async def _aread(response: Any) -> Any:
    async with aclosing(response):
        await response.aread()
    return response


class _Body:
    """The body of a streamed response. `response` is that of the present attempt."""

    def __init__(self, response: Any, relay: Relay, attempt: Callable[[], Any], raise_for: Raiser) -> None:
        self.response = response
        self.relay = relay
        self.attempt = attempt
        self.raise_for = raise_for


class _Events(_Body):
    def __iter__(self) -> Iterator[bytes]:
        while True:
            with closing(self.response):
                for chunk in self.response.iter_bytes():
                    yield self.relay.feed(chunk)
                    if self.relay.has_ended:
                        break
            if (rest := self.relay.end()) is not None:
                yield rest
                return
            self.response = self.attempt()
            if not self.response.is_success:
                self.raise_for(_read(self.response))

    def close(self) -> None:
        self.response.close()


class _AsyncEvents(_Body):
    async def __aiter__(self) -> AsyncIterator[bytes]:
        while True:
            async with aclosing(self.response), aclosing(self.response.aiter_bytes()) as chunks:
                async for chunk in chunks:
                    yield self.relay.feed(chunk)
                    if self.relay.has_ended:
                        break
            if (rest := self.relay.end()) is not None:
                yield rest
                return
            self.response = await self.attempt()
            if not self.response.is_success:
                self.raise_for(await _aread(self.response))

    async def aclose(self) -> None:
        await self.response.aclose()
