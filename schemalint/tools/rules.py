"""The rules on a tool apart from its schema, and on a request as a whole. `check` and `prepare` share them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from schemalint.checks.base import fault_from
from schemalint.checks.limits import compact_size
from schemalint.checks.names import is_legal
from schemalint.findings import Fault, Path
from schemalint.schema.keywords import nodes
from schemalint.schema.values import Json, show
from schemalint.targets.facts import Fact
from schemalint.targets.target import Target
from schemalint.tools.envelopes import NEEDS_SCHEMA, Tool
from schemalint.tools.finding import ToolSet

_BUDGETS = {
    "tools": "strict tools",
    "optional": "optional parameters",
    "unions": "parameters with a union type",
    "fields": "fields",
}


def malformed(keyword: str | None, message: str, path: Path, rule: str = "invalid-tool") -> Fault:
    return Fault(rule, "error", "malformed", keyword, message, path)


def target_for(tool: Tool, target: Target, strict: bool | None, request: Json) -> Target:
    """The variant of a target that applies to one tool."""
    if strict is None and (tool.body.get("strict") is True or (request and request.get("strict_tools") is True)):
        strict = True
    if strict is not None and strict != target.is_strict:
        target = target.variant("strict" if strict else "non-strict")
    return target.variant("protobuf") if tool.envelope == "gemini" and tool.field == "parameters" else target


@lru_cache(maxsize=256)
def facts_in(target: Target, check: str, envelope: str) -> list[Fact]:
    return [fact for fact in target.all(check) if envelope in fact.get("envelopes", (envelope,))]


@lru_cache(maxsize=256)
def name_test(target: Target, envelope: str) -> Callable[[str], object]:
    patterns = [fact.options["pattern"].replace("(?s)", "") for fact in facts_in(target, "tool-name", envelope)]
    return re.compile("".join(rf"(?=(?:{pattern})\Z)" for pattern in patterns), re.DOTALL).match


def tool_faults(tool: Tool, target: Target, endpoints: Sequence[str]) -> list[Fault]:
    faults = [*description_faults(tool, target), *envelope_faults(tool, target, endpoints)]
    if not isinstance(tool.name, str) or not tool.name:
        return [unnamed(tool), *faults]
    return (
        faults if name_test(target, tool.envelope)(tool.name) else [*name_faults(tool, target, tool.envelope), *faults]
    )


def duplicates_among(tools: Sequence[Tool], across_namespaces: bool = False) -> set[Tool]:
    """The tools whose name an earlier one has."""
    first: dict[object, Tool] = {}
    return {
        tool
        for tool in tools
        if type(tool.name) is str
        and first.setdefault(
            tool.name if across_namespaces or not tool.namespace else (str(tool.namespace), tool.name), tool
        )
        is not tool
    }


def name_faults(tool: Tool, target: Target, envelope: str) -> Iterator[Fault]:
    for fact in facts_in(target, "tool-name", envelope):
        if not is_legal(tool.name, fact):
            problem = f"The name does not match {fact.options['pattern'].removeprefix('(?s)')}."
            yield fault_from(fact, "tool-name", "name", problem, (*tool.body_path, "name"))
            return


def description_faults(tool: Tool, target: Target) -> Iterator[Fault]:
    description, path = tool.body.get("description"), (*tool.body_path, "description")
    if description is not None and not isinstance(description, str):
        yield malformed("description", f"The description must be a string, not {show(description)}.", path)
    elif description is not None:
        for fact in target.all("tool-description"):
            if len(description) > fact.get("limit", len(description)):
                problem = f"The description has {len(description):,} characters; the limit is {fact.get('limit'):,}."
                yield fault_from(fact, "tool-description", "description", problem, path)
            elif len(description) < fact.get("least", 0):
                yield fault_from(fact, "tool-description", "description", "The description is empty.", path)


def envelope_faults(tool: Tool, target: Target, endpoints: Sequence[str]) -> Iterator[Fault]:
    if tool.envelope == "chat" and tool.entry.get("type") != "function":
        yield malformed("type", 'A tool\'s `type` must be "function".', (*tool.path, "type"))
    if tool.schema is None and tool.envelope in NEEDS_SCHEMA:
        yield malformed(tool.field, f"`{tool.field}` must be a schema.", tool.schema_path)
    elif tool.envelope == "bedrock" and not tool.is_boxed:
        yield malformed(tool.field, 'The schema must be under "json".', tool.schema_path)
    spelling = "chat" if tool.envelope == "functions" and "functions" in tool.parent[-1:] else tool.envelope
    if endpoints and spelling not in endpoints:
        problem = f"The tool is spelt for {tool.envelope}, but the endpoint is {' or '.join(endpoints)}."
        for fact in target.all("wrong-endpoint")[:1]:
            yield fault_from(fact, "wrong-endpoint", None, problem, tool.path)
    if tool.envelope == "responses" and tool.body.get("strict") is None:
        for fact in target.all("strict-omitted")[:1]:
            problem = "`strict` is left out, so the server may make every optional argument mandatory."
            yield fault_from(fact, "strict-omitted", "strict", problem, tool.path)
    if "strict" in tool.body:
        for fact in target.all("strict-unavailable")[:1]:
            problem = "This model does not take the `strict` field."
            yield fault_from(fact, "strict-unavailable", "strict", problem, (*tool.body_path, "strict"))


def unnamed(tool: Tool) -> Fault:
    return malformed("name", "A tool needs a name.", tool.body_path)


def duplicate(tool: Tool) -> Fault:
    return malformed("name", "Another tool has this name.", (*tool.body_path, "name"), "duplicate-tool")


def endpoints_of(found: ToolSet, endpoint: str | None) -> Sequence[str]:
    """The endpoints that a request may be meant for; none if there is no telling."""
    request = found.request or {}
    if endpoint:
        return (endpoint,)
    if "model" not in request:
        return ()
    return ("chat", "messages") if "messages" in request else ("responses",) if "input" in request else ()


def request_faults(found: ToolSet, target: Target) -> Iterator[Fault]:
    for path, entries in found.lists:
        if not isinstance(entries, list | tuple):
            yield malformed(str(path[-1]), f"`{path[-1]}` must be an array.", path, "invalid-request")
    for path, entry in found.others:
        if not isinstance(entry, dict) and not callable(entry):
            yield malformed(None, f"{show(entry)} is not a tool.", path)
        elif isinstance(entry, dict) and "type" in entry:
            for fact in target.all("unsupported-tool-type")[:1]:
                problem = f'A tool\'s type must be "function", not {show(entry["type"])}.'
                yield fault_from(fact, "unsupported-tool-type", "type", problem, (*path, "type"))
    for fact in facts_in(target, "too-many-tools", found.tools[0].envelope) if found.tools else ():
        if len(found.tools) > fact.options["limit"]:
            problem = f"There are {len(found.tools):,} tools; one request can hold {fact.options['limit']}."
            fault = fault_from(fact, "too-many-tools", "tools", problem, found.tools[fact.options["limit"]].path)
            # A mere list may well be sent a part at a time.
            yield fault if found.request else fault._replace(severity="warning")
            break
    if found.request:
        yield from _choice_faults(found, target)
        for fact in target.all("ignored-option"):
            for option in found.request.keys() & fact.options["keywords"]:
                yield fault_from(
                    fact,
                    "ignored-option",
                    option,
                    f"`{option}` has no effect.",
                    (*found.path, option),
                    is_told=True,
                )


def _choice_faults(found: ToolSet, target: Target) -> Iterator[Fault]:
    for choice in found.choices:
        keyword = str(choice.path[-1])
        for fact in target.all("ignored-tool-choice"):
            if choice.kind in fact.options["choices"]:
                problem = f"The {choice.kind} choice has no effect: the model decides for itself."
                yield fault_from(fact, "ignored-tool-choice", keyword, problem, found.path + choice.path, is_told=True)
                break
        known = [tool.name for tool in found.tools] + [e.get("name") for _, e in found.others if isinstance(e, dict)]
        for path, name in choice.names:
            if name not in known:
                fault = malformed(keyword, f"No tool is named {show(name)}.", found.path + path, "unknown-tool-choice")
                yield fault if target.all("unknown-tool-choice") else fault._replace(severity="warning")


def size_faults(found: ToolSet, target: Target) -> Iterator[Fault]:
    for fact in target.all("request-size")[:1] if found.request else ():
        if (size := compact_size(found.request)) > fact.options["limit"]:
            problem = f"The body has {size:,} bytes; the limit is {fact.options['limit']:,}."
            yield fault_from(fact, "request-size", None, problem, found.path)


def mixed_strict(tool: Tool, fact: Fact) -> Fault:
    problem = "This tool is not strict, while others in the request are."
    return fault_from(fact, "mixed-strict", "strict", problem, tool.path)


class StrictBudget:
    """What a request's strict tools may add up to. Tools are admitted in their order."""

    def __init__(self, target: Target) -> None:
        self._facts = target.all("strict-budget")
        self._spent = dict.fromkeys(_BUDGETS, 0)

    def refusal(self, tool: Tool, schema: Json) -> Fault | None:
        """Admit a tool with a well-formed schema, or say why there is no room for it."""
        if not self._facts:
            return None
        totals = dict(self._spent, tools=self._spent["tools"] + 1)
        for node in nodes(schema):
            properties = node.get("properties", {})
            totals["fields"] += len(properties)
            totals["optional"] += len(properties.keys() - node.get("required", ()))
            totals["unions"] += sum(
                isinstance(child, dict) and ("anyOf" in child or isinstance(child.get("type"), list))
                for child in properties.values()
            )
        for fact in self._facts:
            measure, limit = fact.options["measure"], fact.options["limit"]
            if totals[measure] > limit:
                problem = (
                    f"With this tool the request has {totals[measure]} {_BUDGETS[measure]}; the limit is {limit}. "
                    "Make it non-strict or leave it out."
                )
                return fault_from(fact, "strict-budget", "strict", problem, tool.path)
        self._spent = totals
        return None
