"""A model's call to a tool, as each API and SDK spells it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from schemalint.apis.formats import APIS, as_dict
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
    """The validated instance, for a tool that was given as a pydantic class."""
    namespace: str | None = None
    repairs: list[str] = []  # noqa: RUF012
    """The slips that `restore` mended, such as "5" for 5."""


def _first(holder: Any, keys: tuple[str, ...]) -> Any:
    is_mapping = isinstance(holder, dict | Mapping)
    for key in keys:
        if (value := holder.get(key) if is_mapping else getattr(holder, key, None)) is not None:
            return value
    return None


def read_call(call: Any) -> Call:
    """The call as the model made it; its arguments may still be JSON text."""
    body = _first(call, _WRAPPERS) or call
    name, arguments = _first(body, ("name",)), _first(body, _ARGUMENTS)
    if not isinstance(name, str):
        raise InvalidInput(f"This {type(call).__name__} is not a tool call: it has no name. Pass one call at a time.")
    id = _first(call, _IDS) or _first(body, _IDS)
    return Call(id, name, {} if arguments is None else arguments, None, _first(body, ("namespace",)))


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
