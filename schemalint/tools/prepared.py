"""`prepare`, and what it returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, Unpack, overload

from schemalint.engine.options import DEFAULTS, Given, options_from
from schemalint.errors import InvalidArguments, InvalidInput, UnknownModel, suggestion
from schemalint.findings import Finding, Path
from schemalint.schema.pointers import to_accessor
from schemalint.schema.values import Json, Object, from_text, show, to_text
from schemalint.targets.catalog import BUILT_IN, Model
from schemalint.tools.assembling import apply_request_rules, assemble, raise_if_unusable
from schemalint.tools.calls import Call, read_call, respelt
from schemalint.tools.checking import require_envelope
from schemalint.tools.editing import Editor
from schemalint.tools.envelopes import Envelope, read_tool
from schemalint.tools.finding import ToolSet, tools_given
from schemalint.tools.preparing import Preparation, Ready, Settings


class Skipped(NamedTuple):
    """A tool that `on_error="skip"` set aside."""

    name: str | None
    tool: Any
    findings: list[Finding]


class Prepared:
    """A request that is ready to send, and the way back from its calls. It can be shared between threads."""

    def __init__(self, preparation: Preparation, payload: Object, tools: list[Any]) -> None:
        self._preparation = preparation
        self.payload: dict[str, Any] = payload
        """A shallow copy of the request with its tools and tool choice replaced; `{"tools": ...}` for a list."""
        self.tools: list[Any] = tools

    def __repr__(self) -> str:
        return f"<Prepared: {len(self._preparation.ready)} tools for {self._preparation.target.name}>"

    @cached_property
    def skipped(self) -> list[Skipped]:
        return [Skipped(t.label, t.model or t.entry, findings) for t, findings in self._preparation.unusable]

    @cached_property
    def changes(self) -> list[Finding]:
        """Everything that was rewritten, lost, left or set aside."""
        return [finding for finding, _ in located_changes(self._preparation)]

    def restore(self, call: Any) -> Call:
        """A model's call in the tool's own terms, validated. Raises `InvalidArguments` otherwise."""
        made = read_call(call)
        ready = _find(self._by_sent_name, made)
        if ready is None:
            names = [ready.name for ready in self._preparation.ready]
            hint = suggestion(made.name, names) or f" The tools are: {', '.join(names[:50])}."
            raise InvalidArguments([f"there is no tool named {show(made.name)}.{hint}"], made.name, made.id)
        try:
            arguments = ready.result.restore(made.arguments)
            parsed = _parse(ready, arguments) if ready.tool.model else None
        except InvalidArguments as error:
            raise InvalidArguments(error.faults, made.name, made.id) from None
        return Call(made.id, ready.tool.name, arguments, parsed, ready.tool.namespace)

    @overload
    def encode(self, call: Call) -> Call: ...
    @overload
    def encode(self, call: Any) -> dict[str, Any]: ...
    def encode(self, call: Any) -> Call | dict[str, Any]:
        """An earlier, restored call as the model made it, in the envelope that it is given in."""
        made = call if isinstance(call, Call) else read_call(call)
        name, arguments = made.name, made.arguments
        if ready := _find(self._by_own_name, made):
            name = ready.name
            try:
                is_text = isinstance(arguments, str) and not isinstance(call, Call)
                arguments = ready.result.encode(from_text(arguments) if is_text else arguments)
            except ValueError:
                arguments = made.arguments  # history may hold a call that was broken to begin with
        if isinstance(call, Call):
            return call._replace(name=name, arguments=arguments, parsed=None)
        return respelt(call, name, arguments)

    @cached_property
    def _by_sent_name(self) -> dict[str, list[Ready]]:
        return _index(self._preparation.ready, is_sent=True)

    @cached_property
    def _by_own_name(self) -> dict[str, list[Ready]]:
        return _index(self._preparation.ready, is_sent=False)


def _index(tools: list[Ready], is_sent: bool) -> dict[str, list[Ready]]:
    index: dict[str, list[Ready]] = {}
    for ready in tools:
        index.setdefault(ready.name if is_sent else ready.tool.name, []).append(ready)
    return index


def _find(index: dict[str, list[Ready]], call: Call) -> Ready | None:
    named = index.get(call.name, [])
    return named[0] if len(named) == 1 else next((r for r in named if r.tool.namespace == call.namespace), None)


def _parse(ready: Ready, arguments: Json) -> Any:
    from pydantic import ValidationError

    try:
        return ready.tool.model.model_validate_json(to_text(arguments))
    except ValidationError as error:
        places = [(ready.result.locate(arguments, each["loc"]), each["msg"]) for each in error.errors()]
        raise InvalidArguments([f"{to_accessor(path) or 'arguments'}: {text}" for path, text in places]) from None


def located_changes(preparation: Preparation) -> list[tuple[Finding, Path]]:
    changes = list(preparation.notes)
    for ready in preparation.ready:
        tool = ready.tool
        changes += [(change._replace(tool=tool.label), tool.schema_path) for change in ready.result.changes]
    for tool, findings in preparation.unusable:
        changes += [(finding, tool.schema_path if finding.pointer else tool.path) for finding in findings]
    return changes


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
    found = tools_given(given)
    if found.request is not None and to:
        raise InvalidInput("`to` converts a list of tools, never a whole request. Pass the request's tools.")
    model = model or found.model
    if model is None:
        raise UnknownModel("Pass `model=`: nothing here names a model.")
    target = BUILT_IN.resolve(model)
    usual = endpoint or _envelope_in_use(found) or target.envelope
    settings = Settings(options_from(options) if options else DEFAULTS, strict, to, usual, endpoint, on_error == "skip")
    preparation = Preparation(found, target, settings)
    raise_if_unusable(preparation, apply_request_rules(preparation))
    editor = Editor(given)
    tools = assemble(preparation, editor)
    return Prepared(preparation, editor.result if isinstance(given, dict) else {"tools": tools}, tools)


def _as_request_or_list(value: Any) -> Object | Sequence[Any]:
    if isinstance(value, (list, tuple)):
        return value
    if isinstance(value, (dict, Mapping)) and ("model" in value or "tools" in value or not read_tool(value)):
        request = dict(value)
        if hasattr(request.get("config"), "model_fields_set"):
            request["config"] = _fields_of(request["config"])
        if request.get("type") == "object" or "properties" in request:
            raise InvalidInput("`prepare` takes a request or tools. For a bare schema, use `transform`.")
        return request
    if read_tool(value):
        return [value]
    if isinstance(getattr(value, "tools", None), list):
        return list(value.tools)
    raise InvalidInput(f"`prepare` takes a request or a list of tools, not {type(value).__name__}.")


def _fields_of(config: Any) -> Object:
    """An SDK's settings object as the dict that the SDK takes just as well."""
    fields = {name: getattr(config, name) for name in config.model_fields_set}
    if hasattr(fields.get("tool_config"), "model_dump"):
        fields["tool_config"] = fields["tool_config"].model_dump(mode="json", exclude_none=True)
    return fields


def _envelope_in_use(found: ToolSet) -> str | None:
    for tool in found.tools:
        if tool.envelope not in ("mcp", "functions"):
            return tool.envelope
    request = found.request or {}
    signs = {"modelId": "bedrock", "contents": "gemini", "input": "responses"}
    return next((envelope for key, envelope in signs.items() if key in request), None)
