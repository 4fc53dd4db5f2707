"""What `prepare` returns."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, overload

from schemalint.apis.calls import Call, is_fragment, is_to_a_function, read_call, respelt
from schemalint.apis.toolset import ToolSet
from schemalint.errors import InvalidArguments, InvalidInput, suggestion
from schemalint.findings import Finding
from schemalint.requests.answers import answer_in
from schemalint.requests.editing import Editor
from schemalint.requests.judging import judged
from schemalint.requests.outgoing import Outgoing, Ready, Settings
from schemalint.schema.values import Json, Object, copy, from_text, show
from schemalint.targets.target import Target


class Skipped(NamedTuple):
    """A tool that `on_error="skip"` set aside."""

    name: str | None
    tool: Any
    findings: list[Finding]


class Prepared:
    """A request that is ready to send, and the way back from its calls. It can be pickled, and shared by threads."""

    def __init__(self, outgoing: Outgoing, payload: Object, tools: list[Any]) -> None:
        self.outgoing = outgoing
        self.payload: dict[str, Any] = payload
        """A shallow copy of the request with its schemas and tool choice replaced; `{"tools": ...}` for a list."""
        self.tools: list[Any] = tools
        self._changes: list[Finding] | None = None

    def __repr__(self) -> str:
        return f"<Prepared: {len(self.outgoing.ready)} tools for {self.outgoing.target.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """The same input gives the same result, so the work is done again rather than stored."""
        given = self.outgoing.given
        editor = Editor(given.document)
        for tool in given.tools:  # a framework's object may hold anything
            editor.put(tool.path, tool.entry if tool.model is None or tool.api.is_sendable else tool.model)
        return _unpickled, (editor.result, self.outgoing.target, self.outgoing.settings, self.payload, self.tools)

    @cached_property
    def skipped(self) -> list[Skipped]:
        return [Skipped(t.label, t.model or copy(t.entry), list(findings)) for t, findings in self.outgoing.unusable]

    @property
    def changes(self) -> list[Finding]:
        """Everything that was rewritten, lost, left or set aside."""
        if self._changes is None:
            self._changes = [finding for finding, _ in self.outgoing.changes()]
        return self._changes

    def restore(self, call: Any) -> Call:
        """A model's call in the tool's own terms, validated. Raises `InvalidArguments` otherwise."""
        made = read_call(call)
        if not made.arguments and is_fragment(call) and self._has_parameters(made):
            raise InvalidInput(
                f"This is only the start of a streamed call to {made.name}. "
                'Join its fragments first; if all are empty, pass "{}" as the arguments.'
            )
        return self.restore_whole(call, made)

    def _has_parameters(self, made: Call) -> bool:
        return any(ready.result.schema.get("properties") for ready in self.outgoing.by_sent_name.get(made.name, ()))

    def restore_whole(self, call: Any, made: Call) -> Call:
        ready = _called(self.outgoing.by_sent_name.get(made.name, ()), made) if is_to_a_function(call) else None
        if ready is None:
            return self._passed_through(call, made)
        arguments, parsed, repairs, faults = judged(made.arguments, ready.result, ready.tool.model)
        if faults:
            raise InvalidArguments(faults, made.name, made.id)
        return Call(made.id, ready.tool.name, arguments, parsed, ready.tool.namespace, repairs)

    def _passed_through(self, call: Any, made: Call) -> Call:
        """A call to a tool that has no schema here: a custom one, or one of the provider's."""
        names = [*self.outgoing.given.other_names, *(tool.name for tool in self.outgoing.left_to_sdk)]
        if made.name in names or (self.outgoing.given.others and not is_to_a_function(call)):
            return made._replace(repairs=[])
        names = [*(ready.name for ready in self.outgoing.ready), *filter(None, names)]
        hint = suggestion(made.name, names) or f" The tools are: {', '.join(names[:50])}."
        raise InvalidArguments([f"there is no tool named {show(made.name)}.{hint}"], made.name, made.id)

    def restore_output(self, response: Any) -> Any:
        """The answer in a response, or in its text, in the original shape and validated. For a class, an instance.

        Raises `InvalidOutput`, whose `reason` is `refusal`, `cut-off` or `invalid`.
        """
        if not self.outgoing.outputs:
            raise InvalidInput("The request has no output schema.")
        ready = self.outgoing.outputs[0]
        answer = ready.restore(answer_in(response, ready.output))
        return answer.parsed if ready.output.model else answer.value

    def reshapes(self, call: Call) -> bool:
        """Whether the model spells calls to this one's tool differently."""
        ready = _called(self.outgoing.by_own_name.get(call.name, ()), call)
        return ready is not None and (ready.name != call.name or ready.result.reshaped)

    @overload
    def encode(self, call: Call) -> Call: ...
    @overload
    def encode(self, call: Any) -> dict[str, Any]: ...
    def encode(self, call: Any) -> Call | dict[str, Any]:
        """An earlier, restored call as the model made it, in the envelope that it is given in."""
        made = call if isinstance(call, Call) else read_call(call)
        name, arguments = made.name, made.arguments
        if is_to_a_function(call) and (ready := _called(self.outgoing.by_own_name.get(made.name, ()), made)):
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


def _unpickled(document: Json, target: Target, settings: Settings, payload: Object, tools: list[Any]) -> Prepared:
    return Prepared(Outgoing(ToolSet.of(document), target, settings), payload, tools)
