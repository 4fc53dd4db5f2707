"""Strict mode: which tools have it, and what they may add up to."""

from collections.abc import Iterable

from schemalint.apis.base import Tool
from schemalint.apis.outputs import Output
from schemalint.checks.outputs import rules_for
from schemalint.checks.rule import FactKeys, Rule
from schemalint.checks.sending import Draft, Remedy, ToolCheck
from schemalint.findings import Fault, Path
from schemalint.schema.keywords import DEFINITIONS, nodes
from schemalint.schema.values import Object, Schema
from schemalint.targets.target import Target

WITHOUT_STRICT = Remedy("Sent without strict mode.", "warning")
_BUDGETS = {
    "tools": "strict tools",
    "optional": "optional parameters",
    "unions": "parameters with a union type",
    "direct-optional": "optional parameters",
    "direct-unions": "parameters with a union type",
    "fields": "fields",
}


def variant_for(tool: Tool, target: Target, request: Object | None, strict: bool | None = None) -> Target:
    """The variant of a target that applies to one tool or output schema."""
    if type(tool) is Output:
        strict = None  # it has a flag of its own
    if strict is None and (tool.body.get("strict") is True or (request and RequestStrictFlag.is_set(request, target))):
        strict = True
    if strict is not None and strict != target.is_strict:
        target = target.variant("strict" if strict else "non-strict")
    target = target.variant("protobuf") if tool.is_protobuf else target
    if target.is_protobuf and tool.is_in_json_schema_field:
        target = target.variant("json_schema")
    return rules_for(target, tool.is_result) if type(tool) is Output else target


class RequestStrictFlag(Rule):
    """The target turns strict mode on with a field of the request, and not of each tool."""

    name = "request-strict-flag"
    runs = "request"
    fact_keys = FactKeys("keywords")

    @classmethod
    def fields(cls, target: Target) -> list[str]:
        return [fact.options["keywords"][0] for fact in target.all(cls.name)]

    @classmethod
    def is_set(cls, request: Object, target: Target) -> bool:
        return any(request.get(field) is True for field in cls.fields(target))


class StrictOmitted(ToolCheck):
    """A Responses tool leaves `strict` out.

    The server then tries to make it strict, which turns optional arguments into mandatory ones.
    `prepare` always writes the field.
    """

    name = "strict-omitted"

    def faults(self, tool: Tool) -> Iterable[Fault]:
        if tool.api.guesses_strict and tool.body.get("strict") is None:
            problem = "`strict` is left out, so the server may make every optional argument mandatory."
            yield self.by(self.facts[0], "strict", problem, tool.path)

    def fix(self, fault: Fault, tool: Tool, draft: Draft) -> Remedy | None:
        if tool.body.get("strict") is not None:
            return None
        tool.body["strict"] = False
        return Remedy("Wrote `strict: false`.")


class StrictUnavailable(ToolCheck):
    """The model refuses the `strict` field. `prepare` removes it."""

    name = "strict-unavailable"

    def faults(self, tool: Tool) -> Iterable[Fault]:
        if "strict" in tool.body:
            problem = "This model does not take the `strict` field."
            yield self.by(self.facts[0], "strict", problem, (*tool.body_path, "strict"))

    def fix(self, fault: Fault, tool: Tool, draft: Draft) -> Remedy | None:
        del tool.body["strict"]
        return WITHOUT_STRICT


class MixedStrict(Rule):
    """The target does not take strict and non-strict tools in one request.

    If one tool is strict, `prepare` makes them all so.
    """

    name = "mixed-strict"
    runs = "request"
    fact_keys = FactKeys()

    @classmethod
    def faults(cls, lenient_tool: Tool, strict_target: Target) -> Iterable[Fault]:
        problem = "This tool is not strict, while others in the request are."
        return [cls.by(fact, "strict", problem, lenient_tool.path) for fact in strict_target.all(cls.name)[:1]]


class NotStrict(Rule):
    """Strict mode was asked for, and a tool is sent without it.

    Either the tool cannot be strict without reshaping, or the model has no strict mode.
    """

    name = "not-strict"
    runs = "rewrite"

    @classmethod
    def fault(cls, tool: Tool) -> Fault:
        message = "This tool cannot be strict without reshaping its arguments."
        return Fault(cls.name, "error", "rejected", "strict", message, tool.path)

    @classmethod
    def unavailable(cls, target: Target, path: Path) -> Fault:
        message = f"Strict mode was asked for, and {target.name} has none that these tools could turn on."
        return Fault(cls.name, "warning", "ignored", "strict", message, path)


class StrictBudget(Rule):
    """The request's strict tools together are past a limit, such as on optional parameters.

    An output schema counts first, and then tools are admitted in order. `prepare` sends those that
    do not fit without strict mode.
    """

    name = "strict-budget"
    runs = "request"
    fact_keys = FactKeys("measure limit")

    def __init__(self) -> None:
        self._spent = dict.fromkeys(_BUDGETS, 0)

    def refusal(self, tool: Tool, schema: Schema, target: Target) -> Fault | None:
        """Admit a tool with a well-formed schema, or say why there is no room for it."""
        if not (facts := target.all(self.name)):
            return None
        totals = dict(self._spent, tools=self._spent["tools"] + (type(tool) is not Output))
        body = {k: v for k, v in schema.items() if k not in DEFINITIONS} if isinstance(schema, dict) else {}
        direct = _parameters(body)
        whole = direct if isinstance(schema, bool) or len(body) == len(schema) else _parameters(schema)
        for measure in whole:
            totals[measure] += whole[measure]
        for measure in ("optional", "unions"):
            totals[f"direct-{measure}"] += direct[measure]
        for fact in facts:
            measure, limit = fact.options["measure"], fact.options["limit"]
            if totals[measure] > limit:
                excess = f"the request has {totals[measure]} {_BUDGETS[measure]}; the limit is {limit}."
                if type(tool) is Output:
                    return self.by(fact, "strict", f"With its output schema {excess}", tool.schema_path)
                return self.by(
                    fact, "strict", f"With this tool {excess} Make it non-strict or leave it out.", tool.path
                )
        self._spent = totals
        return None


def _parameters(schema: Schema) -> dict[str, int]:
    counts = {"fields": 0, "optional": 0, "unions": 0}
    for node in nodes(schema):
        if properties := node.get("properties"):
            counts["fields"] += len(properties)
            counts["optional"] += len(properties.keys() - node.get("required", ()))
            children = (child for child in properties.values() if isinstance(child, dict))
            counts["unions"] += sum("anyOf" in child or isinstance(child.get("type"), list) for child in children)
    return counts
