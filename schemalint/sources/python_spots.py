"""Spots the tools in Python code that a framework makes at run time."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from schemalint.apis.formats import APIS

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

_DECORATORS = {"tool", "tool_plain", "function_tool", "beta_tool", "beta_async_tool", "kernel_function", "ai_function"}
_MAKERS = _DECORATORS | {"add_tool", "add_function", "pydantic_function_tool", "Tool", "FunctionTool", "StructuredTool"}
_FACTORIES = {"from_function", "from_defaults"}
_TAKE_LISTS = {"bind_tools", "create_agent", "create_react_agent", "ToolNode", "FunctionToolset"}
_NAME_ARGUMENTS = ("name", "name_override")
_CLASS_ARGUMENTS = {place.split()[-1] for api in APIS.values() for place in api.class_places}


class Sighting(NamedTuple):
    node: ast.AST
    name: str | None
    symbol: str | None
    output_key: str | None = None
    is_plain: bool = False


def sightings_in(module: ast.Module, constants: dict[str, ast.expr]) -> list[Sighting]:
    """At most one for each function or class."""
    nodes = list(ast.walk(module))
    definitions = {node.name: node for node in nodes if isinstance(node, Definition)}
    decorators = {id(each) for node in nodes if isinstance(node, Definition) for each in node.decorator_list}
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    found: dict[object, Sighting] = {}
    for node in nodes:
        for sighting in _defined_by(node) if isinstance(node, Definition) else ():
            found[node] = sighting
    for node in nodes:
        if isinstance(node, ast.Call) and id(node) not in decorators:
            for sighting in _made_by(node, definitions, constants):
                if sighting.symbol in definitions or sighting.symbol not in parameters:  # else it only passes one on
                    found.setdefault(sighting.node, sighting)
    return list(found.values())


def _defined_by(node: Definition) -> Iterator[Sighting]:
    for decorator in node.decorator_list:
        if last_name(decorator) in _DECORATORS:
            yield Sighting(node, _given_name(decorator) or node.name, node.name)
    if isinstance(node, ast.ClassDef) and any(last_name(base) == "BaseTool" for base in node.bases):
        fields = {assigned_name(each): getattr(each, "value", None) for each in node.body}
        if isinstance(name := getattr(fields.get("name"), "value", None), str):  # one without a name is a base
            yield Sighting(node, name, node.name)


def _made_by(call: ast.Call, definitions: dict[str, Definition], constants: dict[str, ast.expr]) -> Iterator[Sighting]:
    maker = last_name(call)
    is_factory = maker in _FACTORIES and "Tool" in ast.unparse(call.func)
    functions = [*call.args[:1], *(each.value for each in call.keywords if each.arg in ("fn", "func", "coroutine"))]
    for function in functions[:1] if maker in _MAKERS or is_factory else ():
        symbol = last_name(function) if isinstance(function, ast.Name | ast.Attribute) else None
        # `Tool(x)` and `tool(x)` could be anything, unless x is known to be a function or a class.
        if symbol and (
            symbol in definitions
            or is_factory
            or maker not in ("Tool", "tool")
            or isinstance(call.func, ast.Attribute | ast.Call)
        ):
            yield Sighting(
                definitions.get(symbol, call), _given_name(call) or symbol, symbol, is_plain=symbol in definitions
            )
    lists = [each.value for each in call.keywords if each.arg == "tools"] + (call.args if maker in _TAKE_LISTS else [])
    for given in lists:
        listed = constants.get(given.id, given) if isinstance(given, ast.Name) else given
        for item in listed.elts if isinstance(listed, ast.List | ast.Tuple) else ():
            if isinstance(item, ast.Name) and item.id in definitions:
                yield Sighting(definitions[item.id], item.id, item.id, is_plain=True)
    for each in call.keywords:
        symbol = each.value.id if isinstance(each.value, ast.Name) else ""
        if each.arg in _CLASS_ARGUMENTS and symbol[:1].isupper() and not symbol.isupper() and symbol not in constants:
            yield Sighting(definitions.get(symbol, each), f"{symbol} (output)", symbol, each.arg)


def last_name(node: ast.expr) -> str | None:
    """`tool`, for `tool`, `server.tool` and `server.tool(...)`."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else None


def _given_name(node: ast.expr) -> str | None:
    while isinstance(node, ast.Call):
        for given in [*node.args[:1], *(each.value for each in node.keywords if each.arg in _NAME_ARGUMENTS)]:
            if isinstance(given, ast.Constant) and isinstance(given.value, str):
                return given.value
        node = node.func
    return None


def assigned_name(statement: ast.stmt) -> str | None:
    target = statement.targets[0] if isinstance(statement, ast.Assign) else getattr(statement, "target", None)
    return (
        target.id
        if isinstance(target, ast.Name) and isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign)
        else None
    )
