"""Reads a tool or a request whose API is not known, by asking each in turn."""

from typing import Any, Literal, get_args

from schemalint.apis.base import Api, Choice, Tool
from schemalint.apis.bedrock import Bedrock
from schemalint.apis.chat import Chat, Functions
from schemalint.apis.gemini import Gemini
from schemalint.apis.mcp import Mcp
from schemalint.apis.messages import Messages
from schemalint.apis.responses import Responses
from schemalint.errors import InvalidInput
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json, Object

Envelope = Literal["chat", "responses", "messages", "gemini", "bedrock", "mcp"]
ENVELOPES: tuple[str, ...] = get_args(Envelope)
APIS: dict[str, Api] = {
    api.name: api for api in (Chat(), Messages(), Mcp(), Bedrock(), Responses(), Gemini(), Functions())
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
_MODES = {"none": "none", "required": "required", "any": "required"}


def require_envelope(option: str, value: str | None) -> None:
    if value is not None and value not in ENVELOPES:
        raise InvalidInput(f"`{option}` must be one of {', '.join(ENVELOPES)}, not {value!r}.")


def is_request(value: Json) -> bool:
    return isinstance(value, dict) and not _REQUEST_KEYS.isdisjoint(value)


def model_of(request: Object) -> str | None:
    return APIS["bedrock"].model_of(request) or APIS["chat"].model_of(request)


def read_tool(value: Any, under: str | int | None = None) -> Tool | None:
    """The function that a dict, an SDK's object or a pydantic class declares. `under` is the key of its list."""
    if isinstance(value, type) and hasattr(value, "model_json_schema"):
        schema = value.model_json_schema()
        wording = {"description": schema.pop("description")} if "description" in schema else {}
        made = Tool(APIS["mcp"], {"name": value.__name__, **wording, Mcp.schema_field: schema})
        made.model = value
        return made
    entry = as_dict(value)
    for api in _ALL if type(entry) is dict else ():
        if tool := api.read_tool(entry, under):
            return tool
    return None


def as_dict(value: Any) -> Any:
    """An SDK's object as the JSON that it stands for. Anything else is returned as it is."""
    if type(value) is dict or isinstance(value, type):
        return value
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True, exclude_none=True)
    return dict(value) if hasattr(value, "keys") else value


def as_request(value: Any) -> Object:
    """An SDK's keyword arguments, with a settings object as the dict that the SDK takes just as well."""
    request = dict(value)
    config: Any = request.get("config")
    if hasattr(config, "model_fields_set"):
        request["config"] = fields = {name: getattr(config, name) for name in config.model_fields_set}
        if hasattr(fields.get("tool_config"), "model_dump"):
            fields["tool_config"] = fields["tool_config"].model_dump(mode="json", exclude_none=True)
    return request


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
