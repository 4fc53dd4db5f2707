"""An HTTP client, of httpx or httpx2, that sends through another and carries out each exchange."""

import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing, closing, suppress
from datetime import timedelta
from functools import cache, partial
from types import ModuleType
from typing import Any, NamedTuple

from schemalint.errors import InvalidInput, SchemalintError
from schemalint.live.exchange import Exchange
from schemalint.live.streaming import Relay
from schemalint.live.wrapper import Wrapper

_ABOUT_THE_BODY = ("content-length", "content-encoding", "transfer-encoding")


class Sdk(NamedTuple):
    client: object
    """Kept alive, since it closes its connections when it is collected."""
    raise_for: Callable[[Any], None]
    """Raises what the SDK would for a response with an error."""
    error_base: type[Exception] | None = None
    """The SDK takes any other error of its HTTP client for a lost connection, and sends the request again."""


def intercepting(client: Any, wrapper: Wrapper, sdk: Sdk) -> Any:
    client = client.inner if isinstance(client, _Interceptor) else client
    packages = (kind.__module__.partition(".")[0] for kind in type(client).__mro__)
    library = sys.modules[next(name for name in packages if name in ("httpx", "httpx2"))]
    is_async = isinstance(client, library.AsyncClient)
    kind = _mixed(AsyncClient, library.AsyncClient) if is_async else _mixed(Client, library.Client)
    return kind(client, library, wrapper, sdk)


@cache
def _mixed(own: type, foreign: type) -> Any:
    """A class of ours that passes a library's type check. Which library shows only when a client is given."""
    return type(own.__name__, (own, foreign), {"__module__": own.__module__})


class _Interceptor:
    def __init__(self, inner: Any, library: ModuleType, wrapper: Wrapper, sdk: Sdk) -> None:
        self.inner = inner
        self.library = library
        self.wrapper = wrapper
        self.sdk = sdk

    def __getattr__(self, name: str) -> Any:
        """All state, such as timeouts, cookies and hooks, is the inner client's."""
        if name == "inner":
            raise AttributeError(name)
        return getattr(self.inner, name)

    def build_request(self, *arguments: Any, **keywords: Any) -> Any:
        return self.inner.build_request(*arguments, **keywords)

    def exchange_for(self, request: Any) -> Exchange | None:
        if request.method != "POST":
            return None
        exchange = self.wrapper.exchange(request.url.netloc.decode(), request.url.path, request.read)
        if exchange and request.headers.get("authorization", "").startswith("AWS4-"):
            raise InvalidInput("`wrap` cannot change a request that is signed for AWS. Use an API key, or `prepare`.")
        return exchange

    def attempt(self, request: Any, exchange: Exchange, options: dict[str, Any]) -> Any:
        """What the inner client's `send` returns, which may have to be awaited."""
        headers = _without_body(request.headers)
        if exchange.attempts > 1 and "idempotency-key" in headers:
            headers["idempotency-key"] += f"-{exchange.attempts}"
        parts = {"headers": headers, "content": exchange.body, "extensions": request.extensions}
        return self.inner.send(self.library.Request("POST", request.url, **parts), stream=True, **options)

    def settled(self, response: Any, exchange: Exchange) -> Any:
        """None if the model must be asked again."""
        content = exchange.settled(response.content)
        return response if content is response.content else content and self.like(response, content=content)

    def like(self, response: Any, **body: Any) -> Any:
        parts = {"request": response.request, "extensions": response.extensions, "history": response.history}
        made = self.library.Response(response.status_code, headers=_without_body(response.headers), **parts, **body)
        made.elapsed = timedelta()
        with suppress(RuntimeError):  # a stream's is not known yet
            made.elapsed = response.elapsed
        return made

    def let_through(self, error: SchemalintError) -> SchemalintError:
        if self.sdk.error_base:
            kinds: tuple[Any, Any] = (type(error), self.sdk.error_base)
            error.__class__ = _mixed(*kinds)
        return error


def _without_body(headers: Any) -> Any:
    headers = headers.copy()
    for name in _ABOUT_THE_BODY:
        headers.pop(name, None)
    return headers


def _is_stream(response: Any, exchange: Exchange) -> bool:
    is_said = "event-stream" in response.headers.get("content-type", "")
    return is_said or exchange.setup.asks_for_stream


class Client(_Interceptor):
    def send(self, request: Any, *, stream: bool = False, **options: Any) -> Any:
        try:
            exchange = self.exchange_for(request)
            if exchange is None:
                return self.inner.send(request, stream=stream, **options)
            response = self._answer(exchange, partial(self.attempt, request, exchange, options))
        except SchemalintError as error:
            raise self.let_through(error) from None
        return response if stream else _read(response)

    def _answer(self, exchange: Exchange, attempt: Callable[[], Any]) -> Any:
        while (response := attempt()).is_success:
            if _is_stream(response, exchange):
                kind = _mixed(_Events, self.library.SyncByteStream)
                return self.like(response, stream=kind(response, Relay(exchange), attempt, self.sdk))
            if settled := self.settled(_read(response), exchange):
                return settled
        return response

    def close(self) -> None:
        self.inner.close()


class AsyncClient(_Interceptor):
    async def send(self, request: Any, *, stream: bool = False, **options: Any) -> Any:
        try:
            exchange = self.exchange_for(request)
            if exchange is None:
                return await self.inner.send(request, stream=stream, **options)
            response = await self._answer(exchange, partial(self.attempt, request, exchange, options))
        except SchemalintError as error:
            raise self.let_through(error) from None
        return response if stream else await _aread(response)

    async def _answer(self, exchange: Exchange, attempt: Callable[[], Any]) -> Any:
        while (response := await attempt()).is_success:
            if _is_stream(response, exchange):
                kind = _mixed(_AsyncEvents, self.library.AsyncByteStream)
                return self.like(response, stream=kind(response, Relay(exchange), attempt, self.sdk))
            if settled := self.settled(await _aread(response), exchange):
                return settled
        return response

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

    def __init__(self, response: Any, relay: Relay, attempt: Callable[[], Any], sdk: Sdk) -> None:
        self.response = response
        self.relay = relay
        self.attempt = attempt
        self.sdk = sdk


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
                self.sdk.raise_for(_read(self.response))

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
                self.sdk.raise_for(await _aread(self.response))

    async def aclose(self) -> None:
        await self.response.aclose()
