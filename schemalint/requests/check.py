"""`check` and `preview`."""

from collections.abc import Iterator, Sequence
from typing import Any

from schemalint.apis.base import BARE, Tool
from schemalint.apis.discovery import schema_set, search
from schemalint.apis.formats import Envelope, as_request, is_request, is_settings, read_tool, require_envelope
from schemalint.apis.outputs import Output
from schemalint.apis.python_objects import Unread, read_object
from schemalint.apis.toolset import ToolSet
from schemalint.checks.malformed import InvalidValue
from schemalint.checks.outputs import UnknownOutput, what_matters
from schemalint.checks.registry import sending_checks
from schemalint.checks.strictness import MixedStrict, NotStrict, StrictBudget, variant_for
from schemalint.engine.lint import findings_in, view_of
from schemalint.findings import Finding, Located
from schemalint.requests.editing import Editor, put_output
from schemalint.schema.document import Document, parse
from schemalint.schema.references import Files
from schemalint.schema.values import Json, to_plain
from schemalint.targets.catalog import BUILT_IN, DEFAULT_MODELS, Model, each_model
from schemalint.targets.target import Target


def check(
    tools: Json, model: Model | None = None, *, endpoint: Envelope | None = None, strict: bool | None = None
) -> list[Finding]:
    """What each model would reject, drop or misread in a schema, a tool, a list of tools or a request.

    Without `model`: the request's own, or else the default targets. `strict` is as for `prepare`.
    """
    if type(tools) is dict and tools.get("type") == "object" and type(model) is str and strict is None:
        target = BUILT_IN.resolve(model)
        return findings_in(parse(tools, target.is_protobuf), target)
    require_envelope("endpoint", endpoint)
    findings: list[Finding] = []
    for found in _sets_in(_as_data(tools)):
        models = each_model(model or found.model or DEFAULT_MODELS)
        targets = list(dict.fromkeys(map(BUILT_IN.resolve, models)))
        findings += [finding for finding, _ in check_set(found, targets, endpoint, strict=strict)]
    return findings


def preview(schema: Json, model: Model) -> Json:
    """A schema as the model gets it if it is sent unchanged. Tools and requests keep their envelope."""
    document = _as_data(schema)
    sets = _sets_in(document)
    return preview_sets(document, sets, [BUILT_IN.resolve(model)] * len(sets))


def _as_data(value: Any) -> Any:
    is_given_to_an_sdk = is_settings(value) or is_request(value)
    return as_request(value) if is_given_to_an_sdk else value


def _sets_in(value: Json) -> list[ToolSet]:
    if isinstance(value, list | tuple):
        return [ToolSet.of(value)]
    if not isinstance(value, dict) and (tool := read_tool(value)):
        return [ToolSet(tools=[tool])]
    if not isinstance(value, dict) and isinstance(read_object(value), Unread):
        return [ToolSet.of([value])]
    if isinstance(value, dict):
        given = ToolSet.of(value)
        if given.request is not None and (given.lists or given.schemas):
            return [given]
        if sets := search(value):
            return sets
        if given.lists or (is_request(value) and not isinstance(value.get("model", ""), dict)):
            return [given]
    return [schema_set(value)]


def check_set(
    found: ToolSet,
    targets: Sequence[Target],
    endpoint: str | None = None,
    files: Files | None = None,
    strict: bool | None = None,
) -> Iterator[Located]:
    documents: dict[tuple[Tool, bool], Document] = {}  # each is parsed once for each dialect
    for target in targets:
        variants = {tool: variant_for(tool, target, found.request, strict) for tool in found.schemas}
        of_tools = [variants[tool] for tool in found.tools]
        checks = {variant: sending_checks(variant, found, endpoint) for variant in {target, *of_tools}}
        strict_variant, budget = next((variant for variant in of_tools if variant.is_strict), None), StrictBudget()
        for tool, variant in variants.items():
            if tool in found.repeats:
                continue
            if type(tool) is Output:
                faults = list(UnknownOutput.faults(tool, variant))
            else:
                faults = [] if tool.api is BARE else [f for check in checks[variant][0] for f in check.faults(tool)]
                faults += MixedStrict.faults(tool, strict_variant) if strict_variant and not variant.is_strict else ()
            if type(tool.schema) is Unread:
                faults = [InvalidValue.malformed(None, tool.schema.reason, tool.schema_path)]
            elif tool.schema is not None or tool.api is BARE:
                key = (tool, tool.is_protobuf or variant.is_protobuf)
                document = documents[key] = documents.get(key) or parse(tool.schema, key[1], files)
                findings = findings_in(document, variant, tool.label)
                for finding in what_matters(findings, tool) if type(tool) is Output else findings:
                    yield finding, tool.schema_path
                if variant.is_strict and (refusal := budget.refusal(tool, document.written, variant)):
                    faults.append(refusal)
            for fault in faults:
                yield fault.found(variant.name, tool.label, ""), fault.steps
        if strict and found.tools and not strict_variant:
            yield NotStrict.unavailable(target, found.path).found(target.name, None, ""), found.path
        for request_check in checks[target][1]:
            for fault in request_check.faults():
                yield fault.found(target.name, None, ""), fault.steps


def view_of_tool(tool: Tool, variant: Target, files: Files | None = None) -> Json:
    return view_of(parse(tool.schema, tool.is_protobuf or variant.is_protobuf, files), variant)


def preview_sets(document: Json, sets: Sequence[ToolSet], targets: Sequence[Target]) -> Json:
    editor = None
    for found, target in zip(sets, targets, strict=True):
        for tool in (*found.outputs, *found.tools):
            if type(tool.schema) is Unread or (tool.schema is None and tool.api is not BARE):
                continue
            seen = view_of_tool(tool, variant_for(tool, target, found.request))
            if tool.api is BARE or not isinstance(document, dict | list | tuple):
                return seen
            editor = editor or Editor(document)
            if type(tool) is Output:
                put_output(editor, tool, seen)
                continue
            if tool.path:
                editor.put(tool.path, tool.entry)
            editor.put(tool.schema_path, seen)
    return to_plain(editor.result if editor else document)
