"""Makes a set of tools ready to send: each schema transformed, each name legal, each limit met."""

from __future__ import annotations

from typing import NamedTuple

from schemalint.engine.options import DEFAULTS, Options
from schemalint.engine.transformed import compile_target, transform_for
from schemalint.errors import InvalidSchema, LimitExceeded
from schemalint.findings import Fault, Finding, Path, Severity
from schemalint.schema.values import Object
from schemalint.targets.target import Target
from schemalint.tools import rules
from schemalint.tools.envelopes import (
    HAS_STRICT_FIELD,
    NEEDS_SCHEMA,
    Tool,
    new_tool,
)
from schemalint.tools.finding import ToolSet
from schemalint.tools.naming import stand_ins

_NO_PARAMETERS = {"type": "object", "properties": {}}
_NOT_STRICT = "Sent without strict mode."


class Settings(NamedTuple):
    options: Options = DEFAULTS
    strict: bool | None = None
    to: str | None = None
    """The envelope of every tool."""
    unsendable_to: str | None = None
    """The envelope of MCP tools and classes."""
    endpoint: str | None = None
    skips: bool = False


class Ready:
    """One tool as it is sent."""

    __slots__ = ("entry", "name", "result", "target", "tool")
    entry: Object

    def __init__(self, tool: Tool, target: Target, options: Options) -> None:
        self.tool = tool
        self.target = target
        self.name: str = tool.name
        if tool.envelope == "gemini" and tool.is_protobuf:
            options = options._replace(protobuf=True)
        compiled = target.plans.get("compiled") or compile_target(target)
        self.result = transform_for(compiled, _NO_PARAMETERS if tool.schema is None else tool.schema, options)


class Preparation:
    def __init__(self, found: ToolSet, target: Target, settings: Settings) -> None:
        self.found = found
        self.target = target
        self.settings = settings
        self.ready: list[Ready] = []
        self.unusable: list[tuple[Tool, list[Finding]]] = []
        self.notes: list[tuple[Finding, Path]] = []
        """The changes outside the schemas, each with its place in the document."""
        self.renamed: dict[str, str] = {}
        self._is_flagged_on_request = bool(target.all("request-strict-flag"))
        self._has_description_rules = bool(target.all("tool-description"))
        self.envelopes: set[str] = set()
        """Those that the tools are sent in."""
        self.converts = False
        self._transform_all()
        self._name_all()
        for ready in self.ready:
            self._spell(ready)

    def envelope_of(self, tool: Tool) -> str:
        return self.settings.to or (tool.envelope == "mcp" and self.settings.unsendable_to) or tool.envelope

    def note(self, fault: Fault, tool: Tool | None, remedy: str | None, severity: Severity = "note") -> None:
        finding = fault._replace(severity=severity).found(self.target.name, tool.label if tool else None, "", remedy)
        self.notes.append((finding, fault.steps))

    def refuse(self, tool: Tool, fault: Fault) -> None:
        self.unusable.append((tool, [fault.found(self.target.name, tool.label, "")]))

    def _transform_all(self) -> None:
        found, strict = self.found, self.settings.strict
        if self.target.all("strict-unavailable"):
            strict = False
        elif strict is None and self.target.all("mixed-strict"):
            strict = any(tool.body.get("strict") is True for tool in found.tools) or None
        budget: rules.StrictBudget | None = None
        duplicates = rules.duplicates_among(found.tools, across_namespaces=bool(self.settings.to))
        for tool in found.tools:
            if not (tool.name and type(tool.name) is str) and tool.envelope != "schema":
                self.refuse(tool, rules.unnamed(tool))
                continue
            if duplicates and tool in duplicates:
                self.refuse(tool, rules.duplicate(tool))
                continue
            target = rules.target_for(tool, self.target, strict, found.request)
            try:
                ready = Ready(tool, target, self.settings.options)
                if target.is_strict and tool.envelope != "schema":
                    budget = budget or rules.StrictBudget(target)
                    if not self._admit(ready, budget):
                        continue
            except InvalidSchema as error:
                self._refuse_schema(tool, error.findings or [_as_finding(error, "invalid-value", target)])
            except LimitExceeded as error:
                self._refuse_schema(tool, [_as_finding(error, "size-limit", target)])
            else:
                self.ready.append(ready)

    def _refuse_schema(self, tool: Tool, findings: list[Finding]) -> None:
        self.unusable.append((tool, [finding._replace(tool=tool.label) for finding in findings]))

    def _admit(self, ready: Ready, budget: rules.StrictBudget) -> bool:
        """Keep a tool strict if it can be, and otherwise fall back. False if there is no falling back."""
        tool = ready.tool
        if ready.result.accepted:
            obstacle = budget.refusal(tool, ready.result.schema)
        elif self.settings.skips or self.settings.unsendable_to:
            message = "This tool cannot be strict without reshaping its arguments."
            obstacle = Fault("not-strict", "error", "rejected", "strict", message, tool.path)
        else:
            return True  # the command leaves the faults in, and reports them
        if obstacle is None:
            return True
        lenient = ready.target.variant("non-strict")
        if lenient.is_strict or lenient.all("mixed-strict") or self._is_flagged_on_request:
            self.refuse(tool, obstacle)
            return False
        ready.target, ready.result = lenient, Ready(tool, lenient, self.settings.options).result
        self.note(obstacle, tool, _NOT_STRICT, "warning")
        return True

    def _name_all(self) -> None:
        if not self.ready or self.ready[0].tool.envelope == "schema":
            return
        envelope = self.envelope_of(self.ready[0].tool)
        is_legal = rules.name_test(self.target, envelope)
        refused = [ready for ready in self.ready if not is_legal(ready.name)]
        if not refused:
            return
        if self.settings.options.reshape:
            others = {ready.name for ready in self.ready} - {ready.name for ready in refused}
            facts = rules.facts_in(self.target, "tool-name", envelope)
            self.renamed = stand_ins({ready.name for ready in refused}, others, facts)
        for ready in refused:
            fault = next(rules.name_faults(ready.tool, self.target, envelope))
            if self.renamed:
                ready.name = self.renamed[ready.name]
                self.note(fault, ready.tool, f"Renamed to {ready.name}; `restore` renames it back.")
            else:
                self.note(fault, ready.tool, "Left as it is: mending it needs reshaping.", fault.severity)

    def _spell(self, ready: Ready) -> None:
        tool, target, schema = ready.tool, ready.target, ready.result.schema
        if tool.envelope == "schema":
            ready.entry = schema
            return
        envelope, sent = self.envelope_of(tool), tool
        self.envelopes.add(envelope)
        if envelope != tool.envelope:
            sent, self.converts = new_tool(envelope, tool.name, tool.body.get("description")), True
        body = sent.body.copy()
        if self.renamed:
            body["name"] = ready.name
        if envelope == "gemini":
            field = "parameters" if target.is_protobuf else sent.field
            if field != sent.field or (target.is_protobuf and not schema.get("properties")):
                body.pop(sent.field, None)
            if schema.get("properties") or (tool.schema is not None and not target.is_protobuf):
                body[field] = schema
        elif tool.schema is not None or target.is_strict or sent is not tool or envelope in NEEDS_SCHEMA:
            body[sent.field] = {"json": schema} if envelope == "bedrock" else schema
        if target.is_strict or envelope == "responses" or "strict" in body:
            self._spell_strict(body, ready, envelope, is_new=sent is not tool)
        if "input_examples" in body and isinstance(body["input_examples"], list):
            body["input_examples"] = [ready.result.encode(example) for example in body["input_examples"]]
        if self._has_description_rules:
            self._fit_description(body, ready)
        if tool.envelope == "chat" and tool.entry.get("type") != "function":
            self._note_mended(ready, "type", 'Set to "function".', "warning")
        ready.entry = sent.with_body(body)

    def _note_mended(self, ready: Ready, keyword: str, remedy: str, severity: Severity = "note") -> None:
        for fault in rules.envelope_faults(ready.tool, ready.target, ()):
            if fault.keyword == keyword:
                self.note(fault, ready.tool, remedy, severity)

    def _spell_strict(self, body: Object, ready: Ready, envelope: str, is_new: bool) -> None:
        target = ready.target
        if target.all("strict-unavailable"):
            if body.pop("strict", None) is not None:
                self._note_mended(ready, "strict", _NOT_STRICT, "warning")
        elif envelope not in HAS_STRICT_FIELD or self._is_flagged_on_request:
            return
        elif target.is_strict:
            body["strict"] = True
        elif body.get("strict") is True:
            body["strict"] = not target.variant("strict").is_strict and self.settings.strict is not False
        elif envelope == "responses" and body.get("strict") is None and (is_new or target.all("strict-omitted")):
            body["strict"] = False
            self._note_mended(ready, "strict", "Wrote `strict: false`.")

    def _fit_description(self, body: Object, ready: Ready) -> None:
        for fault in rules.description_faults(ready.tool, ready.target):
            if body.get("description") == "":
                del body["description"]
                self.note(fault, ready.tool, "Removed.")
            elif body.get("description"):
                self.note(fault, ready.tool, "Left as it is: only its author can shorten it.", fault.severity)


def _as_finding(error: Exception, rule: str, target: Target) -> Finding:
    return rules.malformed(None, str(error), (), rule).found(target.name, None, "")
