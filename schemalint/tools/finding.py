"""Finds the tools in a request, a list, or any document."""

from __future__ import annotations

from collections.abc import Iterator

from schemalint.findings import Path
from schemalint.schema.spelling import TYPE_MEANT
from schemalint.schema.values import MAX_DEPTH, Json, Object, too_deep
from schemalint.tools.choices import choices_in
from schemalint.tools.envelopes import DECLARATIONS, SCHEMA_FIELDS, Tool, as_dict, bare_schema, read_tool

_REQUEST_KEYS = frozenset({"model", "modelId", "messages", "input", "contents", "tool_choice", "toolConfig"})
_NOT_DECLARATIONS = frozenset({"messages", "contents", "tool_choice", "function_call", "tool_calls"})
_LISTS = ("tools", "functions", *DECLARATIONS)
_SETTINGS = ("toolConfig", "config")


class ToolSet:
    """Tools that are sent together, with the request that holds them if there is one."""

    __slots__ = ("choices", "lists", "others", "path", "repeats", "request", "tools")

    def __init__(self, path: Path, request: Object | None = None) -> None:
        self.path = path
        self.request = request
        self.choices = choices_in(request) if request else []
        self.tools: list[Tool] = []
        self.repeats: set[Tool] = set()
        """Tools that were checked in an earlier set."""
        self.others: list[tuple[Path, Json]] = []
        """Entries that declare no function, such as server tools."""
        self.lists: list[tuple[Path, Json]] = []
        """The outermost lists, whether or not they are lists."""

    @property
    def model(self) -> str | None:
        request = self.request or {}
        if isinstance(request.get("modelId"), str):
            return f"bedrock/{request['modelId']}"
        return request["model"] if isinstance(request.get("model"), str) else None

    def add_list(self, entries: Json, path: Path, untyped: str = "functions", namespace: str | None = None) -> None:
        if len(path) > MAX_DEPTH:
            raise too_deep()
        for index, entry in enumerate(entries):
            if (tool := read_tool(entry, untyped)) is not None:
                tool.parent, tool.step, tool.namespace = path, index, namespace
                self.tools.append(tool)
                continue
            entry = as_dict(entry)
            inner = [k for k in _LISTS if isinstance(entry.get(k), list | tuple)] if type(entry) is dict else []
            if not inner:
                self.others.append(((*path, index), entry))
            for key in inner:
                self.add_list(entry[key], (*path, index, key), _untyped_under(key), entry.get("name"))

    def add_holder(self, holder: Object, path: Path) -> None:
        for key in _LISTS:
            if holder.get(key) is not None:
                self.lists.append(((*path, key), holder[key]))
                if isinstance(holder[key], list | tuple):
                    self.add_list(holder[key], (*path, key), _untyped_under(key))
        for key in _SETTINGS:
            if type(holder.get(key)) is dict and path == self.path:
                self.add_holder(holder[key], (*path, key))


def _untyped_under(key: str) -> str:
    return "gemini" if key in DECLARATIONS else "functions"


def tools_given(value: Json) -> ToolSet:
    """What a caller says is a request, a list of tools or one tool. Nothing else is searched."""
    if isinstance(value, list | tuple):
        found = ToolSet(())
        found.lists.append(((), value))
        found.add_list(value, ())
        return found
    found = ToolSet((), value if is_request(value) else None)
    found.add_holder(value, ())
    return found


def is_request(value: Json) -> bool:
    return isinstance(value, dict) and not _REQUEST_KEYS.isdisjoint(value)


def is_schema(value: Json) -> bool:
    """Whether a document is a JSON Schema, rather than merely some JSON."""
    if not isinstance(value, dict) or (SCHEMA_FIELDS & value.keys() and isinstance(value.get("name"), str)):
        return False
    kind = value.get("type")
    kind = kind[0] if isinstance(kind, list) and kind else kind
    return (
        (isinstance(kind, str) and kind.lower() in TYPE_MEANT and not any(key in value for key in _LISTS))
        or (isinstance(value.get("properties"), dict) and not any(key in value for key in _LISTS))
        or "//json-schema.org/" in str(value.get("$schema"))
        or any(keyword in value for keyword in ("$ref", "$defs", "anyOf", "oneOf", "allOf"))
    )


def lone_set(tool: Tool) -> ToolSet:
    """The set of a tool that is the whole document."""
    found = ToolSet(())
    tool.parent, tool.step = (), None
    found.tools.append(tool)
    return found


def schema_set(schema: Json) -> ToolSet:
    return lone_set(bare_schema(schema))


def search(document: Json) -> list[ToolSet]:
    """Every set of tools in a document, at any depth."""
    if isinstance(document, dict) and (tool := _evident_tool(document, None, is_root=True)):
        return [lone_set(tool)]
    return [] if is_schema(document) or not isinstance(document, dict | list) else list(_search(document, ()))


def _search(value: Json, path: Path) -> Iterator[ToolSet]:
    if len(path) > 3 * MAX_DEPTH:
        raise too_deep()
    found = ToolSet(path, value if is_request(value) else None)
    if isinstance(value, dict):
        found.add_holder(value, path)
    elif any(_evident_tool(item, None) for item in value):
        found.lists.append((path, value))
        found.add_list(value, path)
    is_broken_request = (
        found.request is not None
        and "model" in value
        and any(isinstance(entries, str) or read_tool(entries) for at, entries in found.lists if at[-1] == "tools")
    )
    if not (is_broken_request or any(_is_evident(tool, tool.parent[-1:] != ()) for tool in found.tools)):
        found = ToolSet(path)
    taken = {at[len(path)] for tool in found.tools if (at := tool.path)}
    nested: list[ToolSet] = []
    for step, item in value.items() if isinstance(value, dict) else enumerate(value):
        if step in taken or step in _NOT_DECLARATIONS or not isinstance(item, dict | list):
            continue
        if tool := _evident_tool(item, step):
            tool.parent, tool.step = path, step
            found.tools.append(tool)
        else:
            nested += _search(item, (*path, step))
    if found.tools or is_broken_request:
        yield found
    yield from nested


def _evident_tool(value: Json, key: str | int | None, is_root: bool = False) -> Tool | None:
    """A tool outside a list of tools. In a map its key can stand in for its name."""
    tool = read_tool(value) if type(value) is dict else None
    if tool is None or key == "properties":
        return None
    if tool.name is None and isinstance(key, str) and isinstance(tool.schema, dict):
        tool.name = key
    return tool if _is_evident(tool, is_root and tool.envelope in ("chat", "bedrock")) else None


def _is_evident(tool: Tool, is_expected: bool) -> bool:
    """Other files have things with a `name` and `parameters` too, and calls look much like declarations."""
    if "arguments" in tool.body or isinstance(tool.name, dict):
        return False
    if tool.envelope == "functions":
        return is_schema(tool.schema) and (is_expected or isinstance(tool.name, str))
    if tool.envelope in ("chat", "responses"):
        is_typed = tool.entry.get("type") == "function"
        return is_schema(tool.schema) or (is_typed and (is_expected or isinstance(tool.schema, dict)))
    return is_expected or "name" in tool.body or is_schema(tool.schema)
