"""Findings as versioned JSON."""

from schemalint.reports.run import Run
from schemalint.schema.values import Object


def render(run: Run) -> Object:
    findings = [finding.as_json() for finding in run.findings]
    for entry in findings if run.repeats else ():
        entry["count"] = run.repeats.get((entry.get("file"), entry["tool"]), 1)
    errors = [{"file": e.name, "line": e.line, "column": e.column, "message": e.cause} for e in run.unreadable]
    optional = {"outputs": run.outputs, "not_checked": [each._asdict() for each in run.unchecked], "errors": errors}
    return {"version": 1, "tools": run.tools, "findings": findings} | {k: v for k, v in optional.items() if v}
