"""`prepare`, and what it returns."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, Unpack, overload

from schemalint.apis.calls import Call, read_call, respelt
from schemalint.apis.formats import (
    DECLARING_KEYS,
    Envelope,
    as_request,
    is_request,
    model_of,
    read_tool,
    require_envelope,
)
from schemalint.engine.restoring import Restored, told
from schemalint.errors import InvalidArguments, InvalidInput, InvalidSchema, UnknownModel, suggestion
from schemalint.findings import Finding
from schemalint.options import Given, options_from
from schemalint.requests.outgoing import Outgoing, Ready, Settings
from schemalint.requests.reuse import prepared_tools
from schemalint.schema.values import Object, copy, from_text, show, to_text
from schemalint.targets.catalog import BUILT_IN, Model


class Skipped(NamedTuple):
    """A tool that `on_error="skip"` set aside."""

    name: str | None
    tool: Any
    findings: list[Finding]


class Prepared:
    """A request that is ready to send, and the way back from its calls. It can be shared between threads."""

    def __init__(self, outgoing: Outgoing, payload: Object, tools: list[Any]) -> None:
        self._outgoing = outgoing
        self.payload: dict[str, Any] = payload
        """A shallow copy of the request with its tools and tool choice replaced; `{"tools": ...}` for a list."""
        self.tools: list[Any] = tools
        self._changes: list[Finding] | None = None

    def __repr__(self) -> str:
        return f"<Prepared: {len(self._outgoing.ready)} tools for {self._outgoing.target.name}>"

    @cached_property
    def skipped(self) -> list[Skipped]:
        return [Skipped(t.label, t.model or copy(t.entry), list(findings)) for t, findings in self._outgoing.unusable]

    @property
    def changes(self) -> list[Finding]:
        """Everything that was rewritten, lost, left or set aside."""
        if self._changes is None:
            self._changes = [finding for finding, _ in self._outgoing.changes()]
        return self._changes

    def restore(self, call: Any) -> Call:
        """A model's call in the tool's own terms, validated. Raises `InvalidArguments` otherwise."""
        made = read_call(call)
        ready = _called(self._outgoing.by_sent_name.get(made.name, ()), made)
        if ready is None:
            names = [ready.name for ready in self._outgoing.ready]
            hint = suggestion(made.name, names) or f" The tools are: {', '.join(names[:50])}."
            raise InvalidArguments([f"there is no tool named {show(made.name)}.{hint}"], made.name, made.id)
        restored, parsed = ready.result.read(made.arguments), None
        if ready.tool.model and restored.is_decoded:
            restored, parsed = _judged_by_class(restored, ready)
        if restored.faults:
            raise InvalidArguments(restored.faults, made.name, made.id)
        return Call(made.id, ready.tool.name, restored.arguments, parsed, ready.tool.namespace, restored.repairs)

    @overload
    def encode(self, call: Call) -> Call: ...
    @overload
    def encode(self, call: Any) -> dict[str, Any]: ...
    def encode(self, call: Any) -> Call | dict[str, Any]:
        """An earlier, restored call as the model made it, in the envelope that it is given in."""
        made = call if isinstance(call, Call) else read_call(call)
        name, arguments = made.name, made.arguments
        if ready := _called(self._outgoing.by_own_name.get(made.name, ()), made):
            name = ready.name
            try:
                is_text = isinstance(arguments, str) and not isinstance(call, Call)
                arguments = ready.result.encode(from_text(arguments) if is_text else arguments)
            except ValueError:
                arguments = made.arguments  # history may hold a call that was broken to begin with
        if isinstance(call, Call):
            return call._replace(name=name, arguments=arguments, parsed=None, repairs=[])
        return respelt(call, name, arguments)


def _called(named: Sequence[Ready], call: Call) -> Ready | None:
    return named[0] if len(named) == 1 else next((r for r in named if r.tool.namespace == call.namespace), None)


def _judged_by_class(restored: Restored, ready: Ready) -> tuple[Restored, Any]:
    """A class may accept more than its schema says, or less."""
    from pydantic import ValidationError

    try:
        return restored._replace(faults=[]), ready.tool.model.model_validate_json(to_text(restored.arguments))
    except ValidationError as error:
        places = [(ready.result.locate(restored.arguments, each["loc"]), each["msg"]) for each in error.errors()]
    # Where the schema has a fault at the same place, its words also say what was sent.
    by_place = {fault.partition(": ")[0]: fault for fault in reversed(restored.faults)}
    faults = [by_place.get(fault.partition(": ")[0], fault) for fault in told(places)]
    return restored._replace(faults=list(dict.fromkeys(faults))), None


def prepare(
    request: Mapping[str, Any] | Sequence[Any],
    model: Model | None = None,
    *,
    strict: bool | None = None,
    to: Envelope | None = None,
    endpoint: Envelope | None = None,
    on_error: Literal["raise", "skip"] = "raise",
    **options: Unpack[Given],
) -> Prepared:
    """Make a request, or a list of tools, ready to send.

    Raises `InvalidSchema`, naming every unusable tool, unless `on_error="skip"` sets those aside.
    """
    if to or endpoint:
        require_envelope("to", to)
        require_envelope("endpoint", endpoint)
    if on_error not in ("raise", "skip"):
        raise InvalidInput(f'`on_error` must be "raise" or "skip", not {on_error!r}.')
    given = _as_request_or_list(request)
    is_dict = isinstance(given, dict)
    if to and is_request(given):
        raise InvalidInput("`to` converts a list of tools, never a whole request. Pass the request's tools.")
    if not (model := model or (model_of(given) if is_dict else None)):
        raise UnknownModel("Pass `model=`: nothing here names a model.")
    settings = Settings(options_from(options), strict, to, endpoint, on_error == "skip", is_sent=True)
    outgoing, (edited, tools) = prepared_tools(_outline(given) if is_dict else given, BUILT_IN.resolve(model), settings)
    if outgoing.fatal or (outgoing.unusable and not settings.skips):
        raise InvalidSchema.of([*([] if settings.skips else (f for f, _ in outgoing.refusals())), *outgoing.fatal])
    if not is_dict:
        return Prepared(outgoing, {"tools": tools}, tools)
    return Prepared(outgoing, {key: given[key] if value is None else value for key, value in edited.items()}, tools)


def _outline(request: Object) -> Object:
    """All that preparing a request may depend on. The conversation, above all, is blanked out."""
    return {key: value if key in DECLARING_KEYS or type(value) is bool else None for key, value in request.items()}


def _as_request_or_list(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, Mapping) and ("model" in value or "tools" in value or not read_tool(value)):
        if value.get("type") == "object" or "properties" in value:
            raise InvalidInput("`prepare` takes a request or tools. For a bare schema, use `transform`.")
        return as_request(value)
    if read_tool(value):
        return [value]
    if isinstance(getattr(value, "tools", None), list):
        return list(value.tools)
    raise InvalidInput(f"`prepare` takes a request or a list of tools, not {type(value).__name__}.")
