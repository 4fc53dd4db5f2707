"""Tools that are sent together."""

from collections.abc import Sequence
from typing import Any

from schemalint.apis.base import Api, Tool
from schemalint.apis.formats import APIS, GROUPS, TOOL_LISTS, as_dict, choices_in, is_request, model_of, read_tool
from schemalint.findings import Path
from schemalint.schema.pointers import reach
from schemalint.schema.values import MAX_DEPTH, Json, Object, too_deep


class ToolSet:
    """The tools of a request or a list, at `path` in their document."""

    def __init__(self, path: Path = (), request: Object | None = None, tools: Sequence[Tool] = ()) -> None:
        self.path = path
        self.request = request
        self.choices = choices_in(request) if request else []
        self.tools = list(tools)
        self.repeats: set[Tool] = set()
        """Tools that were checked in an earlier set."""
        self.others: list[tuple[Path, Json]] = []
        """Entries that declare no function, such as server tools."""
        self.lists: list[tuple[Path, Json]] = []
        """The outermost lists, whether or not they are lists."""

    @classmethod
    def of(cls, value: Any, path: Path = ()) -> "ToolSet":
        """The tools where a request or a list has them. Nothing else is searched."""
        found = cls(path, value if is_request(value) else None)
        for place in TOOL_LISTS if isinstance(value, dict) else [()]:
            taken, entries = reach(value, place)
            if taken == place and entries is not None:
                found.lists.append((path + place, entries))
                if isinstance(entries, list | tuple):
                    found._add(entries, path + place, place[-1] if place else None, None)
        return found

    def _add(self, entries: Sequence[Any], path: Path, key: str | None, namespace: str | None) -> None:
        if len(path) > MAX_DEPTH:
            raise too_deep()
        for index, entry in enumerate(entries):
            if tool := read_tool(entry, key):
                tool.path, tool.namespace = (*path, index), namespace
                self.tools.append(tool)
                continue
            entry = as_dict(entry)
            groups = [each for each in GROUPS if type(entry) is dict and isinstance(entry.get(each), list | tuple)]
            if not groups:
                self.others.append(((*path, index), entry))
            for group in groups:
                self._add(entry[group], (*path, index, group), group, entry.get("name"))

    def with_tools(self, tools: list[Tool]) -> "ToolSet":
        other = ToolSet(self.path, self.request, tools)
        other.others, other.lists = self.others, self.lists
        return other

    @property
    def model(self) -> str | None:
        return model_of(self.request) if self.request else None

    @property
    def endpoints(self) -> list[str]:
        """Those that the request may be meant for; none if there is no telling."""
        return [name for name, api in APIS.items() if api.takes(self.request)] if self.request else []

    @property
    def api(self) -> Api | None:
        """The one that the tools or the request are evidently spelt for."""
        for tool in self.tools:
            if tool.api.is_sendable and tool.api.name != "functions":
                return tool.api
        return next((api for api in APIS.values() if api.sign in self.request), None) if self.request else None
