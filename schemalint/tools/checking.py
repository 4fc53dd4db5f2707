"""`check` and `preview`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from schemalint.engine.lint import Subject
from schemalint.errors import InvalidInput
from schemalint.findings import Finding, Path
from schemalint.schema.references import Files
from schemalint.schema.values import Json, to_plain
from schemalint.targets.catalog import BUILT_IN, DEFAULT_MODELS, Model, each_model
from schemalint.targets.target import Target
from schemalint.tools import rules
from schemalint.tools.editing import Editor
from schemalint.tools.envelopes import ENVELOPES, Envelope, read_tool
from schemalint.tools.finding import ToolSet, is_request, lone_set, schema_set, search, tools_given

Located = tuple[Finding, Path]
"""A finding, and the place in the document from which its pointer starts."""


def check(tools: Json, model: Model | None = None, *, endpoint: Envelope | None = None) -> list[Finding]:
    """What each model would reject, drop or misread in a schema, a tool, a list of tools or a request.

    Without `model`: the request's own, or else the default targets.
    """
    if type(tools) is dict and tools.get("type") == "object" and type(model) is str:
        return Subject(tools).findings(BUILT_IN.resolve(model))
    require_envelope("endpoint", endpoint)
    findings: list[Finding] = []
    for found in _sets_in(tools):
        models = each_model(model or found.model or DEFAULT_MODELS)
        targets = list(dict.fromkeys(map(BUILT_IN.resolve, models)))
        findings += [finding for finding, _ in check_set(found, targets, endpoint)]
    return findings


def preview(schema: Json, model: Model) -> Json:
    """A schema as the model gets it if it is sent unchanged. Tools and requests keep their envelope."""
    sets = _sets_in(schema)
    return preview_sets(schema, sets, [BUILT_IN.resolve(model)] * len(sets))


def require_envelope(option: str, value: str | None) -> None:
    if value is not None and value not in ENVELOPES:
        raise InvalidInput(f"`{option}` must be one of {', '.join(ENVELOPES)}, not {value!r}.")


def _sets_in(value: Json) -> list[ToolSet]:
    if isinstance(value, list | tuple):
        return [tools_given(value)]
    if not isinstance(value, dict) and (tool := read_tool(value)):
        return [lone_set(tool)]
    if isinstance(value, dict):
        given = tools_given(value)
        if given.request is not None and given.lists:
            return [given]
        if sets := search(value):
            return sets
        if given.lists or (is_request(value) and not isinstance(value.get("model", ""), dict)):
            return [given]
    return [schema_set(value)]


def check_set(
    found: ToolSet, targets: Sequence[Target], endpoint: str | None = None, files: Files | None = None
) -> Iterator[Located]:
    subjects = [Subject(tool.schema, tool.is_protobuf, files) for tool in found.tools]
    endpoints, duplicates = rules.endpoints_of(found, endpoint), rules.duplicates_among(found.tools)
    for target in targets:
        variants = [rules.target_for(tool, target, None, found.request) for tool in found.tools]
        strict = next((variant for variant in variants if variant.is_strict), None)
        budget = rules.StrictBudget(strict or target)
        for tool, subject, variant in zip(found.tools, subjects, variants, strict=True):
            if tool in found.repeats:
                continue
            faults = [] if tool.envelope == "schema" else rules.tool_faults(tool, variant, endpoints)
            if tool in duplicates:
                faults.append(rules.duplicate(tool))
            if strict and not variant.is_strict:
                faults += [rules.mixed_strict(tool, fact) for fact in strict.all("mixed-strict")[:1]]
            if tool.schema is not None or tool.envelope == "schema":
                for finding in subject.findings(variant, tool.label):
                    yield finding, tool.schema_path
                if variant.is_strict and (refusal := budget.refusal(tool, subject.well_formed(variant))):
                    faults.append(refusal)
            for fault in faults:
                yield fault.found(variant.name, tool.label, ""), fault.steps
        for fault in (*rules.request_faults(found, target), *rules.size_faults(found, target)):
            yield fault.found(target.name, None, ""), fault.steps


def preview_sets(document: Json, sets: Sequence[ToolSet], targets: Sequence[Target]) -> Json:
    editor = None
    for found, target in zip(sets, targets, strict=True):
        for tool in found.tools:
            if tool.schema is None and tool.envelope != "schema":
                continue
            seen = Subject(tool.schema, tool.is_protobuf).preview(rules.target_for(tool, target, None, found.request))
            if tool.envelope == "schema" or not isinstance(document, dict | list | tuple):
                return seen
            editor = editor or Editor(document)
            if tool.step is not None:
                editor.at(tool.parent)[tool.step] = tool.entry
            editor.at(tool.schema_path[:-1])[tool.schema_path[-1]] = seen
    return to_plain(editor.result if editor else document)
