"""Checks the tools of one source, and ties each finding to its line."""

import marshal
from collections.abc import Iterable, Iterator

from schemalint.apis.outputs import Output
from schemalint.apis.toolset import ToolSet
from schemalint.checks.malformed import DuplicateKey, NotChecked
from schemalint.cli.found import WORDING, Found
from schemalint.cli.inputs import Inputs
from schemalint.errors import LimitExceeded, UnknownModel
from schemalint.findings import Fault, Finding, Severity
from schemalint.reports.run import Run, Unchecked, counted
from schemalint.requests.check import check_set
from schemalint.schema.pointers import to_pointer
from schemalint.sources.base import Source, Spot, Unreadable

_NOWHERE = Finding(NotChecked.name, "warning", "", None, "", None, "", "ignored")


def check_source(source: list[Found], inputs: Inputs, run: Run, endpoint: str | None, locates_notes: bool) -> None:
    origin = source[0].source
    findings: dict[object, Finding] = {}
    try:
        for found in without_repeats(source, run):
            for finding in _findings_in(found, inputs, run, endpoint, locates_notes):
                # In Python code, several requests can name one literal.
                findings.setdefault(finding if finding.line else len(findings), finding)
    except (LimitExceeded, UnknownModel) as error:
        inputs.unreadable.append(Unreadable(origin.name, str(error)))
        return
    for key, line, column in origin.repeated_keys:
        fault = Fault(
            DuplicateKey.name, "warning", "malformed", None, f"The duplicate key {key} repeats the same value."
        )
        for target in run.targets:
            findings[line, column, target] = origin.placed(fault.found(target, None, ""), (line, column))
    run.sources[origin.name] = origin
    _report(sorted(findings.values(), key=lambda each: (each.cell or 0, each.line or 0, each.column or 0)), inputs, run)


def report_spots(inputs: Inputs, run: Run) -> None:
    """One finding for each file whose definitions were spotted and not read."""
    if inputs.unchecked and not run.targets:
        run.targets = {target.name: dict.fromkeys(names) for target, names in inputs.targets_for(ToolSet()).items()}
    for source, spots in inputs.unchecked:
        run.unchecked += [unchecked_at(spot, source) for spot in spots]
        run.excerpted[source.name] = source
        names = ", ".join(spot.name for spot in spots if spot.name)
        message = f"Not checked: {counted(len(spots), 'tool')} made at run time{f' ({names})' if names else ''}."
        finding = source.placed(_NOWHERE._replace(message=f"{message} To check: {source.how_to_check()}"), spots[0][:2])
        _report((finding._replace(target=target) for target in run.targets), inputs, run)


def unchecked_at(spot: Spot, source: Source) -> Unchecked:
    place = source.placed(_NOWHERE, spot[:2])
    return Unchecked(source.name, place.line, place.cell, spot.name, source.how_to_check())


def _report(findings: Iterable[Finding], inputs: Inputs, run: Run) -> None:
    for finding in findings:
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
    given = [*found.tools.outputs, *found.tools.tools]
    for target, names in targets.items():
        if not target.facts:
            run.without_facts.add(target.name)
        for variant in {found.variant(tool, target, inputs.strict): None for tool in given} or [target]:
            run.targets.setdefault(variant.name, {}).update(dict.fromkeys(names))
    source, has_holes = found.source, bool(found.source.unchecked(found.document, ()))
    for finding, start in check_set(found.tools, list(targets), endpoint, found.neighbours, inputs.strict):
        run.targets.setdefault(finding.target, {})
        if has_holes and source.is_artefact(found.document, found.path_of(finding, start), finding):
            continue
        if source.is_code:
            finding = finding._replace(remedy=source.advice(finding))
        is_shown = locates_notes or finding.severity != "note" or inputs.config.path
        yield found.located(finding, start) if is_shown else source.placed(finding, None)
    for tool in given if has_holes else ():
        if tool not in found.tools.repeats and (spot := found.spot_of(tool)):
            run.unchecked.append(unchecked_at(spot, source))
            run.partly_read[isinstance(tool, Output)] += 1
        schema_path = tuple(map(str, tool.schema_path))
        for hole in found.holes_in(tool):
            pointer = to_pointer(hole[len(schema_path) :]) if hole[: len(schema_path)] == schema_path else ""
            message = f"This part is computed, so it was not checked. To check: {source.how_to_check()}"
            severity: Severity = "note" if hole[-1] in WORDING else "warning"
            for target in targets:
                finding = _NOWHERE._replace(severity=severity, target=target.name, tool=tool.label, message=message)
                yield found.located(finding, hole)._replace(pointer=pointer)
