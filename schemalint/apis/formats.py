"""Reads a tool or a request whose API is not known, by asking each in turn."""

from typing import Any, Literal, get_args

from schemalint.apis.base import Api, Choice, Tool
from schemalint.apis.bedrock import Bedrock
from schemalint.apis.chat import Chat, Functions
from schemalint.apis.gemini import Gemini
from schemalint.apis.mcp import Mcp
from schemalint.apis.messages import Messages
from schemalint.apis.ollama import Ollama
from schemalint.apis.python_objects import Declared, is_omitted, member, read_object
from schemalint.apis.responses import Responses
from schemalint.errors import InvalidInput
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json, Object

Envelope = Literal["chat", "responses", "messages", "gemini", "bedrock", "mcp"]
ENVELOPES: tuple[str, ...] = get_args(Envelope)
APIS: dict[str, Api] = {
    api.name: api for api in (Chat(), Messages(), Mcp(), Bedrock(), Responses(), Gemini(), Functions(), Ollama())
}
"""In the order in which they are asked: the surest spellings first."""

_ALL = tuple(APIS.values())
SCHEMA_FIELDS = frozenset(field for api in _ALL for field in (api.schema_field, *api.other_schema_fields))
WRAPPERS = frozenset(api.wrapper for api in _ALL if api.wrapper)
GROUPS = tuple(dict.fromkeys(key for api in _ALL for key in api.groups))
TOOL_LISTS = tuple(sorted(dict.fromkeys(path for api in _ALL for path in api.tool_lists), key=len))
CHOICE_PLACES = tuple(dict.fromkeys(path for api in _ALL for path in api.choice_places))
DECLARING_KEYS = frozenset(path[0] for path in (*TOOL_LISTS, *CHOICE_PLACES))
"""The keys of a request under which tools are declared or chosen."""
TELLTALES = "|".join(dict.fromkeys(api.telltale for api in _ALL))
_REQUEST_KEYS = frozenset(key for api in _ALL for key in api.request_keys)
_CONVERSATION_KEYS = tuple(dict.fromkeys(api.conversation_key for api in _ALL if api.declaring_types))
_MODES = {"none": "none", "required": "required", "any": "required"}


def require_envelope(option: str, value: str | None) -> None:
    if value is not None and value not in ENVELOPES:
        raise InvalidInput(f"`{option}` must be one of {', '.join(ENVELOPES)}, not {value!r}.")


def is_request(value: Json) -> bool:
    return isinstance(value, dict) and not _REQUEST_KEYS.isdisjoint(value)


def model_of(request: Object) -> str | None:
    return APIS["bedrock"].model_of(request) or APIS["chat"].model_of(request)


def read_tool(value: Any, under: str | int | None = None) -> Tool | None:
    """The function that a dict, an object, a class or a Python function declares. `under` is the key of its list."""
    entry = value if type(value) is dict else read_object(value)
    if type(entry) is Declared:
        made = Tool(APIS["mcp"], entry.as_mcp_tool())
        made.model = entry.model
        return made
    for api in _ALL if type(entry) is dict else ():
        if tool := api.read_tool(entry, under):
            # Any object may have a name. Its parameters may then be under a key that nothing here knows.
            is_doubtful = tool.schema is None and api.name == "functions" and not hasattr(value, "keys")
            return None if is_doubtful and entry.keys() - {"name", "description"} else tool
    return None


def is_settings(value: Any) -> bool:
    """Whether it is an object of an SDK that holds a request's settings, as Gemini's config does."""
    return hasattr(value, "model_fields_set") and hasattr(value, "tools") and hasattr(value, "response_schema")


def as_request(value: Any) -> Object:
    """An SDK's keyword arguments, with a settings object as the dict that the SDK takes just as well."""
    fields = {name: getattr(value, name) for name in sorted(value.model_fields_set)} if is_settings(value) else value
    request = {key: item for key, item in fields.items() if not is_omitted(item)}
    if is_settings(request.get("config")):
        request["config"] = as_request(request["config"])
    if hasattr(request.get("tool_config"), "model_dump"):
        request["tool_config"] = request["tool_config"].model_dump(mode="json", exclude_none=True)
    return request


def types_in(request: Object) -> set[Json]:
    """Those of the conversation's items and of their blocks. One quick look tells whether a search is worth it."""
    types: set[Json] = set()
    for key in _CONVERSATION_KEYS:
        for item in request[key] if isinstance(request.get(key), list | tuple) else ():
            content = member(item, "content")
            for each in content if isinstance(content, list | tuple) else (item,):
                if isinstance(kind := member(each, "type"), str):
                    types.add(kind)
    return types


def evident_endpoint(request: Object, types: set[Json]) -> str | None:
    return next((api.name for api in _ALL if api.is_evident_request(request, types)), None)


def choices_in(request: Object) -> list[Choice]:
    choices = []
    for place in CHOICE_PLACES:
        taken, value = reach(request, place) if place[0] in request else ((), None)
        if taken != place or value is None:
            continue
        readers = [api for api in (APIS[name] for name in (*ENVELOPES, "functions")) if place in api.choice_places]
        mode, ways = next(filter(None, (api.read_choice(value) for api in readers)), (None, ()))
        ends = [(steps, *reach(value, steps)) for steps in ways]
        names = [(place + steps, name) for steps, reached, name in ends if reached == steps and isinstance(name, str)]
        kind = "named" if names and not mode else _MODES.get(str(getattr(mode, "value", mode)).lower(), "auto")
        choices.append(Choice(place, kind, names))
    return choices
