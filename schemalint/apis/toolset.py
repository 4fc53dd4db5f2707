"""Tools and output schemas that are sent together."""

from collections.abc import Iterable, Sequence
from typing import Any

from schemalint.apis.base import Api, Tool
from schemalint.apis.formats import (
    APIS,
    ENVELOPES,
    GROUPS,
    TOOL_LISTS,
    choices_in,
    evident_endpoint,
    is_request,
    model_of,
    read_tool,
    types_in,
)
from schemalint.apis.outputs import ANY_OUTPUT_KEY, Output, outputs_in, results_of
from schemalint.apis.places import Places, find
from schemalint.apis.python_objects import Unread, member, read_object
from schemalint.findings import Path
from schemalint.schema.pointers import reach
from schemalint.schema.values import MAX_DEPTH, Json, Object, too_deep

_DECLARING_TYPES = frozenset(kind for api in APIS.values() for kind in api.declaring_types)


class ToolSet:
    """The tools of a request or a list, at `path` in their document."""

    def __init__(self, path: Path = (), request: Object | None = None, tools: Sequence[Tool] = ()) -> None:
        self.path = path
        self.request = request
        self.document: Json = request
        """What the tools were read from."""
        self.choices = choices_in(request) if request else []
        self.tools = list(tools)
        self.outputs: list[Output] = []
        """The schemas for the model's answer."""
        self.repeats: set[Tool] = set()
        """Tools that were checked in an earlier set."""
        self.rivals: dict[Json, str] = {}
        """Names that another server in the same client has too, each with that server."""
        self.others: list[tuple[Path, Json]] = []
        """Entries that declare no function, such as server tools."""
        self.lists: list[tuple[Path, Json]] = []
        """The outermost lists, whether or not they are lists."""
        self._types = types_in(request) if request else set()

    @classmethod
    def of(cls, value: Any, path: Path = ()) -> "ToolSet":
        """The tools where a request or a list has them. Nothing else is searched."""
        found = cls(path, value if is_request(value) else None)
        found.document = value
        for place in TOOL_LISTS if isinstance(value, dict) else [()]:
            taken, entries = reach(value, place)
            if taken == place and entries is not None:
                found.lists.append((path + place, entries))
                if isinstance(entries, list | tuple):
                    found._add(_each(entries, path + place), place[-1] if place else None, None)
        if isinstance(value, dict):
            listed = len(found.tools)
            found._add(((path + at, entry) for at, entry in declared_in_conversation(value, found._types)), None, None)
            for tool in found.tools[listed:]:
                tool.is_in_conversation = True
            if not ANY_OUTPUT_KEY.isdisjoint(value):
                found.outputs = outputs_in(value, path)
        return found

    @classmethod
    def of_listing(cls, entries: list[Json]) -> "ToolSet":
        """An MCP server's `tools`, in which whatever lacks a schema is no less an MCP tool."""
        found = cls()
        found.lists.append((("tools",), entries))
        for path, entry in _each(entries, ("tools",)):
            if isinstance(entry, dict):
                found.tools.append(tool := Tool(APIS["mcp"], entry))
                tool.path = path
            else:
                found.others.append((path, entry))
        return found

    def _add(self, entries: Iterable[tuple[Path, Any]], key: str | None, namespace: str | None) -> None:
        for path, given in entries:
            if len(path) > MAX_DEPTH:
                raise too_deep()
            if tool := read_tool(given, key):
                tool.path, tool.namespace = path, namespace
                self.tools.append(tool)
                continue
            entry = read_object(given)
            groups = [each for each in GROUPS if type(entry) is dict and isinstance(entry.get(each), list | tuple)]
            if type(entry) is dict and "name" in entry and "type" not in entry and not groups:
                entry = Unread(f"This {type(given).__name__} has no parameters in a form that schemalint knows.")
            if not groups:
                self.others.append((path, entry))
            for group in groups:
                self._add(_each(entry[group], (*path, group)), group, entry.get("name"))

    def drop(self, tools: Sequence[Tool]) -> None:
        """Leave some tools to be checked elsewhere. A tool choice may still name them."""
        self.tools = [tool for tool in self.tools if tool not in tools]
        self.others += [(tool.path, {"name": tool.name}) for tool in tools]

    def with_tools(self, tools: list[Tool]) -> "ToolSet":
        other = ToolSet(self.path, self.request, tools)
        other.others, other.lists = self.others, self.lists
        return other

    @property
    def schemas(self) -> list[Tool]:
        """All that has a schema to check. Answers come first, since they are first to be admitted to a budget."""
        return [*self.outputs, *self.tools, *results_of(self.tools)]

    @property
    def other_names(self) -> list[Json]:
        """Those of the custom and provider tools."""
        return [member(member(entry, "custom") or entry, "name") for _, entry in self.others if type(entry) is dict]

    @property
    def model(self) -> str | None:
        return model_of(self.request) if self.request else None

    @property
    def endpoints(self) -> list[str]:
        """Those that the request may be meant for; none if there is no telling."""
        if not self.request:
            return []
        evident = evident_endpoint(self.request, self._types)
        return [evident] if evident else [name for name, api in APIS.items() if api.takes(self.request)]

    @property
    def api(self) -> Api | None:
        """The one that the tools or the request are evidently spelt for."""
        for tool in (*self.tools, *self.outputs):
            if tool.api.is_sendable and tool.api.name in ENVELOPES:
                return tool.api
        if not self.request:
            return None
        evident = evident_endpoint(self.request, self._types)
        return next((api for api in APIS.values() if api.name == evident or api.sign in self.request), None)


def _each(entries: Sequence[Any], path: Path) -> Iterable[tuple[Path, Any]]:
    return (((*path, index), entry) for index, entry in enumerate(entries))


def declared_in_conversation(request: Object, types: set[Json]) -> Places:
    if _DECLARING_TYPES.isdisjoint(types):
        return []
    return [
        each for api in APIS.values() for each in find(request, api.declaration_places, f"{api.conversation_key} *")
    ]
