"""A model's call to a tool, as each API and SDK spells it."""

from typing import Any, NamedTuple

from schemalint.apis.formats import APIS
from schemalint.apis.python_objects import as_dict, member
from schemalint.errors import InvalidInput
from schemalint.schema.values import Json, Object, to_text

_WRAPPERS = tuple(key for api in APIS.values() for key in api.call_wrappers)
_ARGUMENTS = tuple(dict.fromkeys(api.arguments_key for api in APIS.values()))
# Where a call has two ids, the plain one is that of the item that holds it.
_IDS = tuple(sorted({api.call_id_key for api in APIS.values()}, key=lambda key: (key == "id", key)))


class Call(NamedTuple):
    """A call in the tool's own terms."""

    id: str | None
    name: str
    arguments: Any
    parsed: Any = None
    """The validated instance, for a tool that was given as a class; the arguments by name for a function."""
    namespace: str | None = None
    repairs: list[str] = []  # noqa: RUF012
    """The slips that `restore` mended, such as "5" for 5."""


def read_call(call: Any) -> Call:
    """The call as the model made it; its arguments may still be JSON text."""
    body = member(call, *_WRAPPERS) or call
    name, arguments = member(body, "name"), member(body, *_ARGUMENTS)
    if not isinstance(name, str):
        name, arguments = _unnamed(call), member(call, "action", "actions", "operation", *_ARGUMENTS)
    id = member(call, *_IDS) or member(body, *_IDS)
    return Call(id, name, {} if arguments is None else arguments, None, member(body, "namespace"))


def _unnamed(call: Any) -> str:
    """Some of a provider's tools have only a type, such as `shell` for a `shell_call`."""
    kind = member(call, "type")
    if isinstance(kind, str) and kind.endswith("_call") and kind not in ("function_call", "custom_tool_call"):
        return kind.removesuffix("_call")
    raise InvalidInput(f"This {type(call).__name__} is not a tool call: it has no name. Pass one whole call at a time.")


def is_fragment(call: Any) -> bool:
    arguments = member(member(call, *_WRAPPERS) or call, *_ARGUMENTS)
    return any(api.is_fragment(call, arguments) for api in APIS.values())


def is_to_a_function(call: Any) -> bool:
    """False where the call itself says that it is to another kind of tool, whatever its name."""
    kind = member(call, "type")
    return kind in (None, "function", "function_call", "tool_use", "tool_call") and not member(call, "toolset_name")


def respelt(call: Any, name: str, arguments: Json) -> Object:
    """A call in its own envelope, with another name and other arguments."""
    entry: Object = dict(as_dict(call))
    wrapper = next((key for key in _WRAPPERS if entry.get(key) is not None), None)
    body = dict(as_dict(entry[wrapper])) if wrapper else entry
    body["name"] = name
    key = next((key for key in _ARGUMENTS if key in body), None)
    if key is not None:
        is_text = isinstance(body[key], str) and not isinstance(arguments, str)
        body[key] = to_text(arguments) if is_text else arguments
    return entry | {wrapper: body} if wrapper else body
