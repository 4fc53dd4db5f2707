"""Asks a server for its tools, and takes them as they come, however malformed."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from itertools import count

from schemalint.apis import mcp
from schemalint.errors import InvalidInput
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json, Object, to_bytes
from schemalint.sources.base import Source, Unreadable
from schemalint.sources.mcp.base import TOO_LARGE, Connection, Oversized
from schemalint.sources.mcp.servers import Server
from schemalint.version import __version__

_CLIENT = {"name": "schemalint", "version": __version__}
_MAX_PAGES = 10_000


class Refused(InvalidInput):
    """The server answered with an error."""

    def __init__(self, error: Json) -> None:
        self.error = error if isinstance(error, dict) else {}
        super().__init__(str(self.error.get("message", error)))


class Listing(Source):
    """One document, whose `tools` are all meant as MCP tools."""

    def __init__(self, name: str, tools: list[Json], former_name: str | None) -> None:
        super().__init__(name, [{"tools": tools}])
        self.former_name = former_name


def pages(ask: Callable[[Object], Json]) -> Iterator[tuple[Json, Object]]:
    """Each cursor, and the page that it leads to. `ask` gives the result of `tools/list` for its parameters."""
    cursor, first = None, None
    followed: set[str] = set()
    while len(followed) < _MAX_PAGES:
        page = ask({} if cursor is None else {"cursor": cursor})
        if not (isinstance(page, dict) and isinstance(page.get("tools"), list)):
            raise InvalidInput("its answer has no list of tools")
        if cursor == "" and page == first:  # some servers write "" for no more pages, and read it as no cursor
            return
        yield cursor, page
        cursor, first = page.get("nextCursor"), first or page
        if cursor is None or (cursor == "" and repr(cursor) in followed):
            return
        if repr(cursor) in followed:
            break
        followed.add(repr(cursor))
    raise InvalidInput("its list of tools never ends")


def listed(server: Server, seconds: float) -> Listing:
    try:
        connection = server.connect()
    except InvalidInput as error:
        raise Unreadable(server.name, f"the server failed before it listed its tools: {error}") from None
    timer = threading.Timer(seconds, connection.close)
    timer.daemon = True
    timer.start()
    started = time.monotonic()
    try:
        own_name, tools = _Client(connection).tools()
    except InvalidInput as error:
        if time.monotonic() - started >= seconds:
            raise Unreadable(server.name, f"no tool list within {seconds:g} seconds; see --timeout") from None
        raise Unreadable(server.name, f"the server failed before it listed its tools: {error}") from None
    finally:
        timer.cancel()
        connection.close(patience=1)
    is_told_apart = server.is_named_vaguely and isinstance(own_name, str)
    return Listing(f"{server.name} ({own_name})" if is_told_apart else server.name, tools, server.former_name)


class _Client:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._received = connection.messages()
        self._ids = count(1)

    def tools(self) -> tuple[Json, list[Json]]:
        """The name that the server gives itself, and its tools."""
        greeting = {"protocolVersion": mcp.LAST_WITH_HANDSHAKE, "capabilities": {}, "clientInfo": _CLIENT}
        try:
            about, envelope = self._ask("initialize", greeting), {}
            self._send({"jsonrpc": "2.0", "method": "notifications/initialized"})
        except Refused as refusal:
            if refusal.error.get("code") == mcp.CONNECTION_CLOSED:
                raise
            about, envelope = None, mcp.envelope(_CLIENT)
        try:
            found = [page["tools"] for _, page in pages(lambda params: self._ask("tools/list", params | envelope))]
        except Refused as refusal:
            if about is None or refusal.error.get("code") != mcp.NO_SUCH_METHOD:
                raise
            found = []  # it has only resources or prompts
        return reach(about, ("serverInfo", "name"))[1], [tool for tools in found for tool in tools]

    def _ask(self, method: str, params: Object) -> Json:
        self._send(mcp.request(id := next(self._ids), method, params))
        for message in filter(None, map(_parsed, self._received)):
            if message.get("method") == "ping" and "id" in message:
                self._send(mcp.result(message["id"], {}))
            elif "method" in message and "id" in message:
                self._send(mcp.error(message["id"], mcp.NO_SUCH_METHOD, "Method not found"))
            elif message.get("id") == id and "error" in message:
                raise Refused(message["error"])
            elif message.get("id") == id:
                return message.get("result")
        raise InvalidInput(f"it {self._connection.ending}")

    def _send(self, message: Object) -> None:
        self._connection.send(to_bytes(message), message)


def _parsed(text: bytes | Oversized) -> Object | None:
    if isinstance(text, Oversized):
        raise InvalidInput(TOO_LARGE)
    try:
        message = json.loads(text)
    except ValueError:
        return None
    except RecursionError:
        raise InvalidInput("its answer is nested too deeply") from None
    return message if isinstance(message, dict) and "jsonrpc" in message else None
