"""Makes a set of tools ready to send: each schema transformed, each name legal, each limit met."""

from itertools import repeat
from typing import NamedTuple

from schemalint.apis.base import BARE, STRAY, Api, Tool
from schemalint.apis.formats import APIS
from schemalint.apis.outputs import Output
from schemalint.apis.toolset import ToolSet
from schemalint.checks.limits import SizeLimit
from schemalint.checks.malformed import InvalidValue, NotChecked
from schemalint.checks.registry import sending_checks
from schemalint.checks.requests import UnknownToolChoice
from schemalint.checks.sending import Remedy, ToolCheck
from schemalint.checks.strictness import (
    WITHOUT_STRICT,
    MixedStrict,
    NotStrict,
    RequestStrictFlag,
    StrictBudget,
    StrictUnavailable,
    variant_for,
)
from schemalint.checks.tools import MissingParameters
from schemalint.engine.transformed import Transformed, one_schema
from schemalint.errors import InvalidSchema, LimitExceeded
from schemalint.findings import Fault, Finding, Located, Path
from schemalint.options import DEFAULTS, Options
from schemalint.requests.answers import ReadyOutput, ready_output
from schemalint.schema.document import parse
from schemalint.schema.references import Files
from schemalint.schema.values import Json
from schemalint.schema.wording import gives_null_a_meaning
from schemalint.targets.target import Target

NO_PARAMETERS = {"type": "object", "properties": {}}


class Settings(NamedTuple):
    options: Options = DEFAULTS
    strict: bool | None = None
    to: str | None = None
    """The envelope of every tool."""
    endpoint: str | None = None
    skips: bool = False
    is_sent: bool = False
    """Whether the result goes straight to a model. The command instead leaves faults in, and MCP tools as they are."""
    files: Files | None = None


class Ready(NamedTuple):
    """One tool as it is sent."""

    tool: Tool
    """As it was given."""
    api: Api
    name: Json
    entry: Json
    target: Target
    result: Transformed


class Outgoing:
    """Nothing changes once it is built, so requests can share it."""

    def __init__(self, given: ToolSet, target: Target, settings: Settings) -> None:
        self.given = given
        self.target = target
        self.settings = settings
        self.reshapes = settings.options.reshape
        envelope = settings.to or settings.endpoint
        self.api = APIS[envelope] if envelope else given.api or APIS[target.envelope]
        """What tools are converted to, where they are."""
        self.ready: list[Ready] = []
        self.unusable: list[tuple[Tool, list[Finding]]] = []
        self.fatal: list[Finding] = []
        """What makes the request unusable, whichever tools are set aside."""
        self.dropped: list[Path] = []
        self.left_to_sdk: list[Tool] = []
        self.is_without_tools = False
        self.needs_reshaping = False
        self._notes: list[Located] = []
        self._budget = StrictBudget()
        self._strict = self._strictness()
        self._has_strict_field = not (target.all(RequestStrictFlag.name) or target.all(StrictUnavailable.name))

        self.outputs = [self._output(output) for output in given.outputs]
        tools = self._without_those_left_to_the_sdk(given.tools) if given.request else given.tools
        drafts = given.with_tools([self._draft_of(tool) for tool in tools])
        tool_checks, request_checks = sending_checks(target, drafts, settings.endpoint)
        for tool, sent in zip(tools, drafts.tools, strict=True):
            self._add(tool, sent, [] if tool.api is BARE else tool_checks)
        for check in request_checks:
            for fault in () if check.reads_conversation else check.faults():
                check.fix(fault, self)
        if self.unusable:
            self._refuse_lost_choices()
        if settings.strict and self.ready and not any(map(self._is_sent_strict, self.ready)):
            self._say_that_strict_mode_is_missing()
        self.by_sent_name: dict[str, list[Ready]] = {}
        self.by_own_name: dict[str, list[Ready]] = {}
        for ready in reversed(self.ready):  # a tool that is declared again replaces the earlier one
            self.by_sent_name.setdefault(ready.name, []).append(ready)
            self.by_own_name.setdefault(ready.tool.name, []).append(ready)
        self.stand_ins = {ready.tool.name: ready.name for ready in self.ready if ready.name != ready.tool.name}

    @property
    def needs_restoring(self) -> bool:
        results = [each.result for each in self.ready] + [each.result for each in self.outputs]
        return bool(self.stand_ins) or any(result and result.reshaped for result in results)

    def changes(self) -> list[Located]:
        changes = list(self._notes)
        for each in self.outputs:
            changes += zip(each.changes(), repeat(each.output.schema_path))
        for ready in self.ready:
            changes += zip(ready.result.changes_for(ready.tool.label), repeat(ready.tool.schema_path))
        return changes + self.refusals()

    def refusals(self) -> list[Located]:
        return [(f, tool.schema_path if f.pointer else tool.path) for tool, found in self.unusable for f in found]

    # What the checks' fixes ask for

    def note(self, fault: Fault, remedy: Remedy, tool: Tool | None = None) -> None:
        finding = fault._replace(severity=remedy.severity).found(
            self.target.name, tool.label if tool else None, "", remedy.text
        )
        self._notes.append((finding, fault.steps))

    def fail(self, fault: Fault) -> None:
        self.fatal.append(fault.found(self.target.name, None, ""))

    def set_aside(self, fault: Fault) -> None:
        if self.settings.skips:
            self.dropped.append(fault.steps)
            self.note(fault, Remedy("Set aside.", "error"))
        else:
            self.fail(fault)

    def keep_first(self, count: int, fault: Fault) -> None:
        for ready in self.ready[count:]:
            self._refuse(ready.tool, fault)
        del self.ready[count:]

    def leave_tools_out(self) -> None:
        self.is_without_tools = True

    def _output(self, output: Output) -> ReadyOutput:
        target = variant_for(output, self.target, None)
        ready = ready_output(output, target, self.settings.options, self.settings.files)
        if ready.result:
            self.needs_reshaping |= ready.result.needs_reshaping
            if target.is_strict and (excess := self._budget.refusal(output, ready.result.schema, target)):
                self.note(excess, Remedy(None, excess.severity), output)
        return ready

    def _without_those_left_to_the_sdk(self, tools: list[Tool]) -> list[Tool]:
        self.left_to_sdk = [tool for tool in tools if tool.model and self.api.is_run_by_sdk(tool)]
        for tool in self.left_to_sdk:
            message = "The SDK declares and calls this function itself, so only `wrap` can prepare it."
            self.note(
                Fault(NotChecked.name, "warning", "ignored", None, message, tool.path), Remedy(None, "warning"), tool
            )
        return [tool for tool in tools if tool not in self.left_to_sdk]

    def _is_sent_strict(self, ready: Ready) -> bool:
        return ready.target.is_strict and (ready.api.takes_strict or not self.settings.is_sent)

    def _say_that_strict_mode_is_missing(self) -> None:
        if not any(finding.keyword == "strict" and finding.severity != "note" for finding, _ in self._notes):
            self.note(NotStrict.unavailable(self.target, self.given.path), WITHOUT_STRICT)

    # One tool

    def _strictness(self) -> bool | None:
        if self.target.all(StrictUnavailable.name):
            return False
        if self.settings.strict is None and self.target.all(MixedStrict.name):
            return any(tool.body.get("strict") is True for tool in self.given.tools) or None
        return self.settings.strict

    def _draft_of(self, tool: Tool) -> Tool:
        is_converted = self.settings.to or (self.settings.is_sent and not tool.api.is_sendable)
        api: Api = self.api if is_converted and tool.api is not BARE else tool.api
        draft = tool.copy_as(api)
        draft.namespace = None if self.settings.to else tool.namespace
        return draft

    def _add(self, tool: Tool, sent: Tool, checks: list[ToolCheck]) -> None:
        faults = [(check, fault) for check in checks for fault in check.faults(sent)]
        if tool.schema is None and sent.api is not tool.api:  # the conversion has left a stray schema behind
            faults += [(check, f) for check in checks[:1] for f in check.faults(tool) if f.keyword == STRAY]
        for check, fault in faults:
            if check.is_fatal(fault):
                return self._refuse(tool, fault)
        target = variant_for(tool, self.target, self.given.request, self._strict)
        try:
            result = self._transformed(tool, target)
            if (
                target.is_strict
                and tool.api is not BARE
                and (obstacle := self._obstacle_to_strictness(tool, result, target))
            ):
                target = target.variant("non-strict")
                if target.is_strict or target.all(MixedStrict.name) or RequestStrictFlag.fields(target):
                    return self._refuse(tool, obstacle)
                result = self._transformed(tool, target)
                self.note(obstacle, WITHOUT_STRICT, tool)
        except (InvalidSchema, LimitExceeded) as error:
            if findings := getattr(error, "findings", None):
                return self.unusable.append((tool, [finding._replace(tool=tool.label) for finding in findings]))
            rule = SizeLimit if isinstance(error, LimitExceeded) else InvalidValue
            return self._refuse(tool, rule.malformed(None, str(error), ()))
        self._spell(sent, sent.api is not tool.api, target, result)
        self.needs_reshaping |= result.needs_reshaping
        for check, fault in faults:
            if remedy := check.fix(fault, sent, self):
                self.note(fault, remedy, tool)
        entry = result.schema if tool.api is BARE else sent.entry
        return self.ready.append(Ready(tool, sent.api, sent.body.get("name", tool.name), entry, target, result))

    def _transformed(self, tool: Tool, target: Target) -> Transformed:
        schema = NO_PARAMETERS if tool.schema is None else one_schema(tool.schema)
        document = parse(schema, tool.is_protobuf or target.is_protobuf, self.settings.files)
        options = self.settings.options
        if gives_null_a_meaning(tool.body.get("description"), is_its_own=False):
            options = options._replace(keep_null=True)
        return Transformed(document, target, options)

    def _obstacle_to_strictness(self, tool: Tool, result: Transformed, target: Target) -> Fault | None:
        if result.accepted:
            return self._budget.refusal(tool, result.schema, target)
        return NotStrict.fault(tool) if self.settings.is_sent else None

    def _spell(self, sent: Tool, is_new: bool, target: Target, result: Transformed) -> None:
        api, body = sent.api, sent.body
        is_needed = target.is_strict or (is_new and api.takes_strict) or target.all(MissingParameters.name)
        is_optional = sent.schema is None and not is_needed
        api.put_schema(sent, result.schema, is_optional, target.is_protobuf)
        if api.examples_field and isinstance(body.get(api.examples_field), list):
            body[api.examples_field] = list(map(result.encode, body[api.examples_field]))
        if not (api.takes_strict and self._has_strict_field):
            return
        if target.is_strict:
            body["strict"] = True
        elif body.get("strict") is True:  # it stays where it is unknown what the provider makes of it
            body["strict"] = not target.variant("strict").is_strict and self.settings.strict is not False
        elif is_new and api.guesses_strict:
            body["strict"] = False

    def _refuse(self, tool: Tool, fault: Fault) -> None:
        self.unusable.append((tool, [fault.found(self.target.name, tool.label, "")]))

    def _refuse_lost_choices(self) -> None:
        usable = [ready.tool.name for ready in self.ready]
        lost = [tool.name for tool, _ in self.unusable if tool.name not in usable]
        for path, name in (each for choice in self.given.choices for each in choice.names):
            if name in lost:
                self.fail(UnknownToolChoice.malformed("tool_choice", f"{name} is chosen but unusable.", path))
