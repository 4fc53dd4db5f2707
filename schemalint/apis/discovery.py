"""Finds the tools and output schemas in any document."""

from collections.abc import Iterator

from schemalint.apis.base import Tool, bare_tool
from schemalint.apis.formats import APIS, CHOICE_PLACES, GROUPS, SCHEMA_FIELDS, read_tool
from schemalint.apis.toolset import ToolSet
from schemalint.findings import Path
from schemalint.schema.spelling import TYPE_MEANT, one_slip
from schemalint.schema.values import MAX_DEPTH, Json, too_deep

_NOT_DECLARATIONS = {key for api in APIS.values() for key in api.history_keys}
_NOT_DECLARATIONS |= {place[0] for place in CHOICE_PLACES if len(place) == 1}


def is_tool(value: Json) -> bool:
    """Whether what was given as a schema is really a tool, or a group of them."""
    if not isinstance(value, dict) or "properties" in value:
        return False
    tool = read_tool(value)
    is_function = tool is not None and ("type" in value or (tool.schema is not None and isinstance(tool.name, str)))
    return is_function or any(key in value for key in APIS["gemini"].groups)


def is_schema(value: Json) -> bool:
    """Whether a document is a JSON Schema, rather than merely some JSON."""
    if not isinstance(value, dict) or (SCHEMA_FIELDS & value.keys() and isinstance(value.get("name"), str)):
        return False
    kind = value.get("type")
    kind = kind[0] if isinstance(kind, list) and kind else kind
    return (
        (isinstance(kind, str) and kind.lower() in TYPE_MEANT and not any(key in value for key in GROUPS))
        or (isinstance(value.get("properties"), dict) and not any(key in value for key in GROUPS))
        or "//json-schema.org/" in str(value.get("$schema"))
        or any(keyword in value for keyword in ("$ref", "$defs", "anyOf", "oneOf", "allOf"))
    )


def schema_set(schema: Json) -> ToolSet:
    return ToolSet(tools=[bare_tool(schema)])


def search(document: Json) -> list[ToolSet]:
    """Every set of tools in a document, at any depth."""
    if isinstance(document, dict) and (tool := _evident_tool(document, None, is_root=True)):
        return [ToolSet(tools=[tool])]
    return [] if is_schema(document) or not isinstance(document, dict | list) else list(_search(document, ()))


def _search(value: Json, path: Path) -> Iterator[ToolSet]:
    if len(path) > 3 * MAX_DEPTH:
        raise too_deep()
    may_hold_tools = isinstance(value, dict) or any(_evident_tool(item, None) for item in value)
    found = ToolSet.of(value, path) if may_hold_tools else ToolSet(path)
    is_broken_request = (
        found.request is not None
        and "model" in value
        and any(isinstance(entries, str) or read_tool(entries) for at, entries in found.lists if at[-1] == "tools")
    )
    found.outputs = [output for output in found.outputs if len(output.path) > len(path) or is_schema(output.schema)]
    if not (is_broken_request or found.outputs or any(_is_evident(tool, len(tool.path) > 1) for tool in found.tools)):
        found = ToolSet(path)
    taken = {tool.schema_path[len(path)] for tool in (*found.tools, *found.outputs)}
    nested: list[ToolSet] = []
    for step, item in value.items() if isinstance(value, dict) else enumerate(value):
        if step in taken or step in _NOT_DECLARATIONS or not isinstance(item, dict | list):
            continue
        if tool := _evident_tool(item, step):
            tool.path = (*path, step)
            found.tools.append(tool)
        else:
            nested += _search(item, (*path, step))
    if found.tools or found.outputs or is_broken_request:
        yield found
    yield from nested


def _evident_tool(value: Json, key: str | int | None, is_root: bool = False) -> Tool | None:
    """A tool outside a list of tools. In a map its key can stand in for its name."""
    tool = read_tool(value) if type(value) is dict else None
    if tool is None or key == "properties":
        return None
    if tool.name is None and isinstance(key, str) and isinstance(tool.schema, dict):
        tool.name = key
    return tool if _is_evident(tool, is_root and tool.api.wrapper is not None) else None


def _is_evident(tool: Tool, is_expected: bool) -> bool:
    """Other files have things with a `name` and `parameters` too, and calls look much like declarations."""
    is_call = "arguments" in tool.body or isinstance(tool.name, dict)
    stray = tool.stray_schema() if tool.schema is None else None
    is_misspelt = stray is not None and is_schema(tool.body.get(str(stray[-1]))) and _is_near_a_field(str(stray[-1]))
    return not is_call and tool.api.is_evident(tool, is_expected, is_misspelt or is_schema(tool.schema))


def _is_near_a_field(key: str) -> bool:
    plain = key.lower().replace("_", "").replace("-", "")
    return any(plain == field or one_slip(plain, field) for field in ("parameters", "inputschema"))
