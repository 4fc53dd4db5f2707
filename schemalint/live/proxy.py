"""Stands between an MCP client and a server. It changes lists of tools and calls to them, and relays all else."""

import json
import os
import re
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from itertools import count
from typing import NamedTuple

from schemalint.apis import mcp
from schemalint.errors import InvalidArguments, InvalidInput
from schemalint.live.bodies import items_of, members_of
from schemalint.live.catalogue import Catalogue, restored
from schemalint.schema.values import Json, Object, to_bytes
from schemalint.sources.mcp.base import TOO_LARGE, Connection, Oversized
from schemalint.sources.mcp.listing import Refused, pages

_ID = rb'"id"\s*:\s*(-?\d+|"[^"\\]*")'
_PATIENCE = 2
"""Seconds for the server to finish once the client has gone."""


class _Pending(NamedTuple):
    """A request that awaits the server's answer."""

    id: Json
    lists_from: tuple[Json] | None = None
    """The cursor, if it asks for a page of tools."""
    own: "Future[Object] | None" = None
    """If it is the proxy's own."""


class Proxy:
    def __init__(
        self, server: Connection, catalogue: Catalogue, write: Callable[[bytes], None], warn: Callable[[str], None]
    ) -> None:
        self._server = server
        self._catalogue = catalogue
        self._write = write
        self._warn = warn
        self._pending: dict[str, _Pending] = {}
        self._waiting: list[tuple[bytes, Object]] = []
        """Calls that wait for the proxy to read the list of tools."""
        self._lister: threading.Thread | None = None
        self._own_ids = (f"schemalint-{os.urandom(4).hex()}-{number}" for number in count())
        self._listing, self._writing = threading.Lock(), threading.Lock()
        self._has_client_left = False

    def run(self, client: Iterable[bytes | Oversized]) -> bool:
        """Until either side ends. Returns whether that was the client."""
        threading.Thread(target=self._serve_client, args=(client,), daemon=True).start()
        try:
            for text in self._server.messages():
                self._from_server(text)
            has_client_left, ending = self._has_client_left, f"The server {self._server.ending}."
            while self._pending:
                self._fail(self._pending.popitem()[1], ending)
            if self._lister:
                self._lister.join(_PATIENCE)
            if not has_client_left:
                self._warn(ending)
            return has_client_left
        finally:
            self._server.close()

    # From the client

    def _serve_client(self, client: Iterable[bytes | Oversized]) -> None:
        try:
            for text in client:
                self._from_client(text)
            if self._lister:
                self._lister.join(5 * _PATIENCE)
        finally:
            self._has_client_left = True
            self._server.close(_PATIENCE)

    def _from_client(self, text: bytes | Oversized) -> None:
        if isinstance(text, Oversized):
            ids = re.findall(_ID, text.ends)
            return self._tell(
                mcp.error(json.loads(ids[0]) if ids else None, mcp.INVALID_PARAMS, f"Refused: {TOO_LARGE}.")
            )
        try:
            message = json.loads(text)
        except (ValueError, RecursionError):
            return self._tell(mcp.error(None, mcp.PARSE_ERROR, "Parse error"))
        if isinstance(message, list) and message:  # a batch may hold a call, so each is sent on its own
            for item in items_of(text):
                self._from_client(item)
        elif not isinstance(message, dict):
            self._tell(mcp.error(None, mcp.PARSE_ERROR, "Parse error"))
        elif message.get("method") == "tools/call":
            self._on_call(text, message)
        elif message.get("method") == "notifications/cancelled":
            self._on_cancellation(text, message)
        else:
            self._forward(text, message)
        return None

    def _forward(self, text: bytes, message: Object, schema: Json = None) -> None:
        if "id" in message and "method" in message:
            cursor = (mcp.param(message, "cursor"),) if message["method"] == "tools/list" else None
            self._pending[repr(message["id"])] = _Pending(message["id"], cursor)
        self._server.send(text, message, schema)

    def _on_cancellation(self, text: bytes, message: Object) -> None:
        key = repr(mcp.param(message, "requestId"))
        with self._listing:
            self._waiting[:] = [each for each in self._waiting if repr(each[1].get("id")) != key]
        if (pending := self._pending.get(key)) and not pending.lists_from:  # a page that still comes must be prepared
            self._pending.pop(key, None)
        self._forward(text, message)

    def _on_call(self, text: bytes, message: Object) -> None:
        if self._catalogue.is_current and self._catalogue.find(str(mcp.param(message, "name"))):
            return self._call(text, message)
        with self._listing:
            self._waiting.append((text, message))
            if self._lister is None:
                self._lister = threading.Thread(target=self._list_and_call, args=(message,), daemon=True)
                self._lister.start()
        return None

    def _list_and_call(self, first: Object) -> None:
        failure = None
        try:
            for cursor, page in pages(lambda params: self._ask("tools/list", params | mcp.envelope_of(first))):
                self._catalogue.prepared_page(cursor, page)
            self._catalogue.is_current = True
        except InvalidInput as error:
            failure = (
                error.error
                if isinstance(error, Refused)
                else {"code": mcp.CONNECTION_CLOSED, "message": f"The server failed: {error}."}
            )
        while True:
            with self._listing:
                if not self._waiting:
                    self._lister = None
                    return
                text, message = self._waiting.pop(0)
            if failure is None:
                self._call(text, message)
            elif "id" in message:
                self._tell({"jsonrpc": "2.0", "id": message["id"], "error": failure})

    def _ask(self, method: str, params: Object) -> Json:
        request, answer = mcp.request(next(self._own_ids), method, params), Future[Object]()
        self._pending[repr(request["id"])] = _Pending(request["id"], own=answer)
        self._server.send(to_bytes(request), request)
        if "error" in answer.result():
            raise Refused(answer.result()["error"])
        return answer.result().get("result")

    def _call(self, text: bytes, message: Object) -> None:
        name = str(mcp.param(message, "name"))
        if not (tool := self._catalogue.find(name)):
            return self._tell(mcp.error(message.get("id"), mcp.INVALID_PARAMS, self._catalogue.unknown(name)))
        try:
            # From the text, in which a key that is given twice still shows.
            arguments = restored(
                tool, members_of(members_of(text)["params"]).get("arguments", b"{}").decode(errors="replace")
            )
        except InvalidArguments as error:
            return self._tell(mcp.tool_error(message, str(error)))
        assert tool.ready
        if arguments is not None or name != tool.ready.tool.name:
            message["params"] |= {"name": tool.ready.tool.name} | (
                {} if arguments is None else {"arguments": arguments}
            )
            text = to_bytes(message)
        return self._forward(text, message, tool.ready.tool.schema)

    # From the server

    def _from_server(self, text: bytes | Oversized) -> None:
        if isinstance(text, Oversized):
            self._warn(f"Dropped what the server sent: {TOO_LARGE}.")
            answered = (self._pending.pop(repr(json.loads(id)), None) for id in re.findall(_ID, text.ends))
            if pending := next(filter(None, answered), None):
                self._fail(pending, f"The server's answer was dropped: {TOO_LARGE}.")
            return
        try:
            messages = [(each, members_of(each)) for each in (items_of(text) if text.startswith(b"[{") else [text])]
        except (ValueError, RecursionError):
            messages = []
        if not (messages and all("jsonrpc" in members for _, members in messages)):
            self._warn(f"The server printed: {text[:500].decode(errors='replace')}")
            return
        for each, members in messages:
            self._relay(each, members)

    def _relay(self, text: bytes, members: dict[str, bytes]) -> None:
        if "method" in members:
            if json.loads(members["method"]) == "notifications/tools/list_changed":
                self._catalogue.is_current = False
        elif pending := self._pending.pop(repr(json.loads(members.get("id", b"null"))), None):
            if pending.own:
                return pending.own.set_result(json.loads(text))
            if pending.lists_from and _has_tools(message := json.loads(text)):
                text = to_bytes(
                    message | {"result": self._catalogue.prepared_page(*pending.lists_from, message["result"])}
                )
        return self._tell(text)

    def _fail(self, pending: _Pending, reason: str) -> None:
        failure = mcp.error(pending.id, mcp.CONNECTION_CLOSED, reason)
        if pending.own:
            pending.own.set_result(failure)
        else:
            self._tell(failure)

    def _tell(self, message: Object | bytes) -> None:
        with self._writing:
            self._write((message if isinstance(message, bytes) else to_bytes(message)) + b"\n")


def _has_tools(message: Object) -> bool:
    return isinstance(message.get("result"), dict) and isinstance(message["result"].get("tools"), list)
