"""Findings as versioned JSON."""

from schemalint.reports.run import Run, Unchecked
from schemalint.schema.values import Object
from schemalint.sources.base import Unreadable


def render(run: Run) -> Object:
    findings = [finding.as_json() for finding in run.findings]
    for entry in findings if run.repeats else ():
        entry["count"] = run.repeats.get((entry.get("file"), entry["tool"]), 1)
    outputs = {"outputs": run.outputs} if run.outputs else {}
    return {"version": 1, "tools": run.tools, "findings": findings} | outputs | gaps(run.unchecked, run.unreadable)


def gaps(unchecked: list[Unchecked], unreadable: list[Unreadable]) -> Object:
    errors = [{"file": e.name, "line": e.line, "column": e.column, "message": e.cause} for e in unreadable]
    optional = {"not_checked": [each._asdict() for each in unchecked], "errors": errors}
    return {key: entries for key, entries in optional.items() if entries}
