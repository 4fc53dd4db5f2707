"""Makes an output schema ready to send, and brings the model's answer back."""

from typing import Any, NamedTuple

from schemalint.apis.base import Turn
from schemalint.apis.outputs import Output
from schemalint.apis.python_objects import Unread, as_dict
from schemalint.checks.limits import SizeLimit
from schemalint.checks.malformed import InvalidValue
from schemalint.checks.outputs import UnknownOutput, what_matters
from schemalint.engine.lint import findings_in
from schemalint.engine.transformed import Transformed
from schemalint.errors import InvalidInput, InvalidOutput, InvalidSchema, LimitExceeded
from schemalint.findings import Finding
from schemalint.options import Options
from schemalint.requests.judging import Judged, judged
from schemalint.schema.document import parse
from schemalint.schema.references import Files
from schemalint.schema.values import Json, from_text
from schemalint.targets.target import Target

_NO_RULES: Target = Target("any model", [], {"outputs": True}, lambda _: _NO_RULES)


class ReadyOutput(NamedTuple):
    output: Output
    target: Target
    result: Transformed | None
    """None if the schema cannot be read."""
    left: list[Finding] | None = None
    """What is wrong with a schema that is sent as it was given. None if `result` is sent instead."""

    def changes(self) -> list[Finding]:
        label = self.output.label
        unknown = [fault.found(self.target.name, label, "") for fault in UnknownOutput.faults(self.output, self.target)]
        return unknown + (self.result.changes_for(label) if self.result and self.left is None else self.left or [])

    def restore(self, text: str) -> Judged:
        if self.result is None:
            raise InvalidSchema.of(self.left or [])
        try:
            answer = text if self.output.is_bare_text else from_text(text)
        except ValueError as error:
            raise InvalidOutput([f"answer: not valid JSON: {error}"]) from None
        outcome = judged(answer, self.result, self.output.model)
        if outcome.faults:
            raise InvalidOutput([_about_the_answer(fault) for fault in outcome.faults])
        return outcome


def ready_output(output: Output, target: Target, options: Options, files: Files | None) -> ReadyOutput:
    """The answer keeps its shape unless the request would be rejected, since its reader may not restore it."""
    try:
        if isinstance(output.schema, Unread):
            raise InvalidSchema(output.schema.reason)
        document = parse(output.schema, target.is_protobuf, files)
        findings = what_matters(findings_in(document, target, output.label), output)
        if not findings or output.is_result or (output.is_for_sdk and not _is_rejected(findings)):
            return ReadyOutput(output, target, Transformed(document, _NO_RULES, options), findings)
        options = options._replace(reshape=options.reshape and _is_rejected(findings))
        return ReadyOutput(output, target, Transformed(document, target, options))
    except (InvalidSchema, LimitExceeded) as error:
        rule = SizeLimit if isinstance(error, LimitExceeded) else InvalidValue
        findings = getattr(error, "findings", None) or [rule.malformed(None, str(error), ()).found("", None, "")]
        return ReadyOutput(output, target, None, [f._replace(target=target.name, tool=output.label) for f in findings])


def _is_rejected(findings: list[Finding]) -> bool:
    return any(finding.severity == "error" and finding.outcome == "rejected" for finding in findings)


def _about_the_answer(fault: str) -> str:
    return f"answer{fault.removeprefix('arguments')}" if fault.startswith("arguments: ") else fault


def answer_in(response: Any, output: Output) -> str:
    """The text of a finished answer, from any SDK's response or its JSON."""
    if isinstance(response, str):
        return response
    reply: Json = as_dict(response)
    turns = output.api.turns(reply) if isinstance(reply, dict) else []
    if not turns:
        raise InvalidInput(f"This {type(response).__name__} is not a whole response of the {output.api.name} API.")
    require_finished(turns[0])
    if not turns[0].answer:
        raise InvalidOutput(["answer: the response has no text; the model may have called a tool instead"])
    return turns[0].text


def require_finished(turn: Turn) -> None:
    if turn.stop:
        raise InvalidOutput([turn.detail], reason=turn.stop)
