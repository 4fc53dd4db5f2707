"""Checks the tools of one source, and ties each finding to its line."""

import marshal
from collections.abc import Iterator

from schemalint.apis.outputs import Output
from schemalint.checks.malformed import DuplicateKey, NotChecked
from schemalint.cli.inputs import Found, Inputs
from schemalint.errors import LimitExceeded, UnknownModel
from schemalint.findings import Fault, Finding, Severity
from schemalint.reports.run import Run
from schemalint.requests.check import check_set
from schemalint.schema.pointers import to_pointer
from schemalint.sources.base import Unreadable


def check_source(source: list[Found], inputs: Inputs, run: Run, endpoint: str | None, locates_notes: bool) -> None:
    name = source[0].source.name
    findings: dict[object, Finding] = {}
    try:
        for found in without_repeats(source, run):
            for finding in _findings_in(found, inputs, run, endpoint, locates_notes):
                # In Python code, several requests can name one literal.
                findings.setdefault(finding if finding.line else len(findings), finding)
    except (LimitExceeded, UnknownModel) as error:
        inputs.unreadable.append(Unreadable(name, str(error)))
        return
    for key, line, column in source[0].source.repeated_keys:
        fault = Fault(
            DuplicateKey.name, "warning", "malformed", None, f"The duplicate key {key} repeats the same value."
        )
        for target in run.targets:
            findings[line, column, target] = fault.found(target, None, "")._replace(file=name, line=line, column=column)
    run.sources[name] = source[0].source
    for finding in sorted(findings.values(), key=lambda finding: (finding.line or 0, finding.column or 0)):
        if adjusted := inputs.config.applied_to(finding):
            run.findings.append(adjusted)
        else:
            run.ignored += 1


def without_repeats(source: list[Found], run: Run) -> Iterator[Found]:
    """A batch or fine-tuning file repeats its tools on every line. Each is checked where it first occurs."""
    first: dict[bytes, int] = {}
    for found in source:
        for tool in found.tools.schemas:
            if len(source) > 1:
                content = (tool.body, tool.schema) if isinstance(tool, Output) else tool.entry or tool.schema
                key = marshal.dumps((found.tools.model, tool.api.name, str(tool.name), content), 0)
                if first.setdefault(key, found.document) != found.document:
                    found.tools.repeats.add(tool)
                    place = (found.source.name, tool.label)
                    run.repeats[place] = run.repeats.get(place, 1) + 1
                    continue
            if isinstance(tool, Output):
                run.outputs += 1
            else:
                run.tools += 1
        yield found


def _findings_in(
    found: Found, inputs: Inputs, run: Run, endpoint: str | None, locates_notes: bool
) -> Iterator[Finding]:
    models, reason = inputs.models_for(found.tools)
    targets = inputs.targets(models)
    run.reasons |= {reason: None} if reason else {}
    for target, names in targets.items():
        variants = {found.variant(tool, target): None for tool in (*found.tools.outputs, *found.tools.tools)}
        for variant in variants or [target]:
            run.targets.setdefault(variant.name, {}).update(dict.fromkeys(names))
    source, has_holes = found.source, bool(found.source.unchecked(found.document, ()))
    for finding, start in check_set(found.tools, list(targets), endpoint, found.neighbours):
        if finding.target not in run.targets:
            run.targets[finding.target] = {}
        if has_holes and source.is_artefact(found.document, found.path_of(finding, start), finding):
            continue
        is_shown = locates_notes or finding.severity != "note" or inputs.config.path
        yield found.located(finding, start) if is_shown else Finding(*finding[:10], source.name)
    for tool in (*found.tools.outputs, *found.tools.tools) if has_holes else ():
        for hole in source.unchecked(found.document, tool.schema_path if isinstance(tool, Output) else tool.path):
            inside = (
                hole[len(tool.schema_path) :]
                if hole[: len(tool.schema_path)] == tuple(map(str, tool.schema_path))
                else ()
            )
            message = "This part is computed, so it was not checked. --import checks the finished tool."
            severity: Severity = "note" if hole[-1] in ("description", "title") else "warning"
            for target in targets:
                finding = Finding(NotChecked.name, severity, target.name, tool.label, "", None, message, "ignored")
                yield found.located(finding, hole)._replace(pointer=to_pointer(inside))
