"""Functions, classes and the objects of SDKs and frameworks, as JSON. No library is imported unless it is needed.

`check --run` loads this file in the project's own Python, which may be 3.10, so it imports nothing of schemalint.
"""

import functools
import importlib
import inspect
import sys
import typing
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

Json = Any
Object = dict[str, Any]


class Unread(NamedTuple):
    """Stands in for something that was given as a tool or a schema and cannot be read as one."""

    reason: str


class Declared(NamedTuple):
    """A function that belongs to no wire format yet."""

    name: Json
    description: str | None
    schema: Json
    strict: bool | None = None
    model: Any = None
    """The class or function that judges its calls."""

    def as_mcp_tool(self) -> Object:
        given = {"name": self.name, "description": self.description, "strict": self.strict}
        return {key: value for key, value in given.items() if value} | {"inputSchema": self.schema}


def as_dict(value: Any) -> Any:
    """An SDK's object as the JSON that it stands for. Anything else is returned as it is."""
    if type(value) is dict or isinstance(value, type):
        return value
    if hasattr(value, "model_dump"):
        added_by_sdk = getattr(value, "__api_exclude__", None)
        return value.model_dump(mode="json", by_alias=True, exclude_none=True, exclude=added_by_sdk)
    return dict(value) if hasattr(value, "keys") else value


def member(holder: Any, *keys: str) -> Any:
    """The first of some members that a dict or an SDK's object has."""
    is_mapping = type(holder) is dict or isinstance(holder, Mapping)
    for key in keys:
        if (value := holder.get(key) if is_mapping else getattr(holder, key, None)) is not None:
            return value
    return None


def is_omitted(value: object) -> bool:
    """Whether it is an SDK's mark for an argument that was not given."""
    return type(value).__name__ in ("Omit", "NotGiven")


def is_type(value: object) -> bool:
    return isinstance(value, type) or typing.get_origin(value) is not None


def read_object(value: Any) -> Any:
    """The `Declared` or the JSON that an object stands for, or else `Unread`."""
    try:
        if reader := reader_for(type(value)):
            return reader(value)
        if isinstance(value, type) or inspect.isroutine(value):
            return _from_annotations(value)
        return as_dict(value)
    except Exception as error:  # a framework may raise anything
        return unread(value, error)


def reader_for(kind: type) -> Callable[[Any], Any] | None:
    """How to read a framework's tool; None for any other class."""
    names = ((str(each.__module__).partition(".")[0], each.__name__) for each in kind.__mro__)
    return next((_READERS[name] for name in names if name in _READERS), None)


def unread(value: Any, error: Exception) -> Unread:
    cause = str(error).strip().partition("\n")[0]
    return Unread(f"{getattr(value, '__name__', type(value).__name__)} cannot be read: {cause}")


def schema_of(model: Any) -> Object:
    """The schema that pydantic makes for a class, a type or the parameters of a function."""
    schema: Object = model.model_json_schema() if hasattr(model, "model_json_schema") else _adapter(model).json_schema()
    return schema


def validated(model: Any, text: str) -> Any:
    """An instance of the class, or the function's arguments by name. Raises pydantic's `ValidationError`."""
    return (getattr(model, "model_validate_json", None) or _adapter(model).validate_json)(text)


@functools.lru_cache(maxsize=1024)
def _adapter(model: Any) -> Any:
    from pydantic import TypeAdapter

    if sys.version_info < (3, 12) and typing.is_typeddict(model):
        model = _backported(model)
    elif inspect.isroutine(model):
        model = _collector_for(model)
    return TypeAdapter(model)


def _backported(typed_dict: Any) -> Any:
    """Before Python 3.12, pydantic reads only the TypedDict of typing_extensions."""
    import typing_extensions

    make: Any = typing_extensions.TypedDict
    hints = typing.get_type_hints(typed_dict, include_extras=True)
    backport = make(typed_dict.__name__, hints, total=typed_dict.__total__)
    backport.__doc__, backport.__required_keys__ = typed_dict.__doc__, typed_dict.__required_keys__
    return backport


def _collector_for(function: Callable[..., Any]) -> Any:
    """A function with the same parameters that only returns them, since pydantic validates by calling."""

    @functools.wraps(function)
    def collect(**arguments: Any) -> Any:
        return arguments

    signature = inspect.signature(function)
    if any(each.kind in (each.POSITIONAL_ONLY, each.VAR_POSITIONAL) for each in signature.parameters.values()):
        raise TypeError("a model passes every argument by name")
    collect.__annotations__ = {name: hint for name, hint in collect.__annotations__.items() if name != "return"}
    vars(collect)["__signature__"] = signature.replace(return_annotation=signature.empty)
    return collect


def _from_annotations(model: Any) -> Declared:
    schema = schema_of(model)
    description = schema.pop("description", None) if isinstance(model, type) else inspect.getdoc(model)
    return Declared(model.__name__, description, schema, model=model)


def _from_langchain(tool: Any) -> Declared:
    convert = importlib.import_module("langchain_core.utils.function_calling").convert_to_openai_tool
    function = convert(tool)["function"]
    return Declared(function["name"], function.get("description"), function["parameters"])


def _from_definition(tool: Any) -> Declared:
    return Declared(tool.name, tool.description, tool.parameters_json_schema, tool.strict)


_READERS: dict[tuple[str, str], Callable[[Any], Any]] = {
    ("langchain_core", "BaseTool"): _from_langchain,
    ("pydantic_ai", "Tool"): lambda tool: _from_definition(tool.tool_def),
    ("pydantic_ai", "ToolDefinition"): _from_definition,
    ("agents", "FunctionTool"): lambda t: Declared(t.name, t.description, t.params_json_schema, t.strict_json_schema),
    ("fastmcp", "Tool"): lambda tool: as_dict(tool.to_mcp_tool()),
    ("mcp", "Tool"): lambda t: Declared(t.name, t.description, t.parameters) if hasattr(t, "fn") else as_dict(t),
    ("anthropic", "BaseFunctionTool"): lambda tool: tool.to_dict(),
    ("anthropic", "BetaBuiltinFunctionTool"): lambda tool: tool.to_dict(),
    ("anthropic", "BetaAsyncBuiltinFunctionTool"): lambda tool: tool.to_dict(),
}
"""By the package and the name of a class."""
