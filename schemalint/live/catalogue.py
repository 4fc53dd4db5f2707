"""A server's tools as the proxy has shown them to the client."""

import threading
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from schemalint.apis.base import Tool
from schemalint.apis.toolset import ToolSet
from schemalint.checks.names import legal_spelling
from schemalint.checks.tools import ToolName, marked
from schemalint.errors import InvalidArguments, suggestion
from schemalint.requests.outgoing import Outgoing, Ready, Settings
from schemalint.schema.values import Json, Object, show
from schemalint.targets.target import Target


class Listed(NamedTuple):
    name: str
    """As the client knows it."""
    ready: Ready | None
    reason: str = ""
    """Why it cannot be used, if it has no `ready`."""


class Catalogue:
    def __init__(self, target: Target, settings: Settings, warn: Callable[[str], None]) -> None:
        self._target = target
        self._settings = settings
        self._warn = warn
        self._tools: dict[str, Listed] = {}
        """By the server's names."""
        self._owners: dict[str, str] = {}
        """The server's name for each name ever shown, so that none comes to mean another tool."""
        self._earlier: dict[str, frozenset[str]] = {}
        """For each cursor, the names on the pages before it."""
        self._said: set[str] = set()
        self._lock = threading.Lock()
        self.is_current = True
        """False from a change of the list until it has been read again."""

    def find(self, name: str) -> Listed | None:
        """A tool may also be called by the server's own name for it."""
        return self._tools.get(self._owners.get(name, name))

    def unknown(self, name: str) -> str:
        with self._lock:
            names = [tool.name for tool in self._tools.values() if tool.ready]
        return f"Unknown tool: {show(name)}.{suggestion(name, names)}"

    def prepared_page(self, cursor: Json, page: Object) -> Object:
        outgoing = Outgoing(ToolSet.of_listing(page["tools"]), self._target, self._settings)
        with self._lock:
            earlier = self._earlier.get(repr(cursor), frozenset()) if cursor is not None else frozenset()
            if cursor == "" and earlier and earlier <= {ready.tool.name for ready in outgoing.ready}:
                earlier = frozenset()  # the server has read "" as no cursor
            usable = [ready for ready in outgoing.ready if ready.tool.name not in earlier]
            for tool, findings in outgoing.unusable:
                reason = " ".join(f"{finding.pointer} {finding.message}".lstrip() for finding in findings)
                self._say(f"Left out the tool {tool.label}: {reason}")
                if isinstance(tool.name, str) and tool.name not in earlier:
                    self._tools[tool.name] = Listed(tool.name, None, reason)
            for ready in outgoing.ready:
                if ready.tool.name in earlier:
                    self._say(f"Left out the tool {ready.tool.label}: Another tool has this name.")
            for _, entry in outgoing.given.others:
                self._say(f"Left out {show(entry)}, which is not a tool.")
            shown = [self._shown(ready) for ready in usable]
            self._turn_page(page.get("nextCursor"), earlier | {str(tool.name) for tool in outgoing.given.tools})
        return page | {"tools": shown}

    def _turn_page(self, cursor: Json, names: frozenset[str]) -> None:
        if cursor is not None:
            self._earlier[repr(cursor)] = names
            return
        self._tools = {name: tool for name, tool in self._tools.items() if name in names}
        self._earlier.clear()
        self.is_current = True

    def _shown(self, ready: Ready) -> Object:
        own = ready.tool.name
        spelling = legal_spelling(own, self._target.all(ToolName.name))
        # A stand-in always has a mark, since a later page may have a tool with its plain spelling.
        names = (marked(spelling, own, attempt) if attempt else own for attempt in count(ready.name != own))
        name = next(name for name in names if self._owners.setdefault(name, own) == own)
        self._tools[own] = Listed(name, ready)
        entry = ready.tool.entry | {"name": name, "inputSchema": {"type": "object"} | ready.result.schema}
        if description := Tool(ready.api, ready.entry).body.get("description"):
            entry["description"] = description
        if not isinstance(entry.get("description", ""), str):
            del entry["description"]
        return entry

    def _say(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._warn(text)


def restored(tool: Listed, arguments: str) -> Json:
    """None if the arguments are right as they are. Raises `InvalidArguments`, in the model's terms."""
    if tool.ready is None:
        raise InvalidArguments([f"this tool's schema cannot be used: {tool.reason}"], tool.name)
    value, repairs, faults, _ = tool.ready.result.read(arguments)
    if faults:
        raise InvalidArguments(faults, tool.name)
    return value if repairs or tool.ready.result.reshaped else None
