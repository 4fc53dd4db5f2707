"""`prepare`."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack

from schemalint.apis.formats import (
    DECLARING_KEYS,
    Envelope,
    as_request,
    evident_endpoint,
    is_request,
    is_settings,
    model_of,
    read_tool,
    require_envelope,
    types_in,
)
from schemalint.apis.outputs import ANY_OUTPUT_KEY
from schemalint.apis.python_objects import Unread, read_object
from schemalint.apis.toolset import declared_in_conversation
from schemalint.errors import InvalidInput, InvalidSchema, UnknownModel
from schemalint.options import Given, options_from
from schemalint.requests.history import with_history_encoded, with_references_renamed
from schemalint.requests.outgoing import Outgoing, Settings
from schemalint.requests.prepared import Prepared
from schemalint.requests.reuse import prepared_tools
from schemalint.schema.values import Json, Object
from schemalint.targets.catalog import BUILT_IN, Model
from schemalint.targets.target import Target

_TELLING_KEYS = DECLARING_KEYS | ANY_OUTPUT_KEY | {"response_mime_type"}


def prepare(
    request: Mapping[str, Any] | Sequence[Any] | Any,
    model: Model | None = None,
    *,
    strict: bool | None = None,
    to: Envelope | None = None,
    endpoint: Envelope | None = None,
    on_error: Literal["raise", "skip"] = "raise",
    history: bool = False,
    **options: Unpack[Given],
) -> Prepared:
    """Make a request, or a list of tools, ready to send. With `history`, its earlier calls are encoded too.

    Raises `InvalidSchema`, naming every unusable tool, unless `on_error="skip"` sets those aside.
    """
    if to or endpoint:
        require_envelope("to", to)
        require_envelope("endpoint", endpoint)
    if on_error not in ("raise", "skip"):
        raise InvalidInput(f'`on_error` must be "raise" or "skip", not {on_error!r}.')
    given = _as_request_or_list(request, wants_list=bool(to))
    if to and is_request(given):
        raise InvalidInput("`to` converts a list of tools, never a whole request. Pass the request's tools.")
    if not (model := model or (model_of(given) if isinstance(given, dict) else None)):
        raise UnknownModel("Pass `model=`: nothing here names a model.")
    settings = Settings(options_from(options), strict, to, endpoint, on_error == "skip", is_sent=True)
    if isinstance(given, dict):
        return _prepared_request(given, BUILT_IN.resolve(model), settings, history)
    outgoing, (_, tools) = prepared_tools(given, BUILT_IN.resolve(model), settings)
    _refuse_if_unusable(outgoing)
    return Prepared(outgoing, {"tools": tools}, tools)


def _prepared_request(request: Object, target: Target, settings: Settings, history: bool) -> Prepared:
    types = types_in(request)
    if not (settings.endpoint or settings.to) and (evident := evident_endpoint(request, types)):
        settings = settings._replace(endpoint=evident)
    outgoing, (edited, tools) = prepared_tools(_outline(request, types), target, settings)
    _refuse_if_unusable(outgoing)
    prepared = Prepared(outgoing, {key: _filled(key, value, request) for key, value in edited.items()}, tools)
    if outgoing.stand_ins:
        prepared.payload = with_references_renamed(prepared.payload, outgoing.stand_ins)
    if history:
        prepared.payload = with_history_encoded(prepared.payload, outgoing.stand_ins, prepared.encode)
    return prepared


def _refuse_if_unusable(outgoing: Outgoing) -> None:
    skips = outgoing.settings.skips
    if outgoing.fatal or (outgoing.unusable and not skips):
        raise InvalidSchema.of([*([] if skips else (finding for finding, _ in outgoing.refusals())), *outgoing.fatal])


def _outline(request: Object, types: set[Json]) -> Object:
    """All that preparing a request may depend on. Of the conversation, only the items that declare tools stay."""
    outline = {key: value if key in _TELLING_KEYS or type(value) is bool else None for key, value in request.items()}
    for path, _ in declared_in_conversation(request, types):
        key, index = str(path[0]), int(path[1])
        items = outline[key] = outline[key] or []
        items += [None] * (index + 1 - len(items))
        items[index] = request[key][index]
    return outline


def _filled(key: str, outlined: Json, request: Object) -> Json:
    """A member of the prepared outline, with what was blanked out put back."""
    if outlined is None:
        return request[key]
    if key in _TELLING_KEYS or not isinstance(outlined, list):
        return outlined
    items = request[key]
    return [
        *(given if new is None else new for given, new in zip(items, outlined, strict=False)),
        *items[len(outlined) :],
    ]


def _as_request_or_list(value: Any, wants_list: bool) -> Any:
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, Mapping) and ("model" in value or "tools" in value or not read_tool(value)):
        if value.get("type") == "object" or "properties" in value:
            raise InvalidInput("`prepare` takes a request or tools. For a bare schema, use `transform`.")
        return as_request(value)
    if is_settings(value) and not wants_list:
        return as_request(value)
    if isinstance(getattr(value, "tools", None), list):
        return list(value.tools)
    if read_tool(value) or isinstance(read_object(value), Unread):
        return [value]
    raise InvalidInput(f"`prepare` takes a request or a list of tools, not {type(value).__name__}.")
