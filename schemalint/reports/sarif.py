"""Findings as SARIF 2.1.0."""

import os
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from schemalint.checks.registry import RULES
from schemalint.findings import Finding
from schemalint.reports.run import Run, annotation, grouped
from schemalint.schema.values import Object, to_text
from schemalint.version import __version__


def render(run: Run, shows_notes: bool) -> Object:
    groups = grouped(run.findings, shows_notes)
    used = sorted({finding.rule for finding, _ in groups})
    rules = [
        {
            "id": rule,
            "shortDescription": {"text": RULES[rule].summary()},
            "help": {"text": RULES[rule].documentation(), "markdown": RULES[rule].documentation()},
        }
        for rule in used
    ]
    failures = [
        {"level": "error", "message": _message(e.cause), "locations": [_location(e.name, e.line, e.column)]}
        for e in run.unreadable
    ]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [
            {
                "tool": {"driver": {"name": "schemalint", "version": __version__, "rules": rules}},
                "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": failures}],
                "columnKind": "unicodeCodePoints",
                "results": [_result(finding, targets, used.index(finding.rule)) for finding, targets in groups],
            }
        ],
    }


def _result(finding: Finding, targets: list[str], rule_index: int) -> Object:
    identity = to_text([finding.rule, finding.tool, finding.pointer, finding.keyword, targets])
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": _message(annotation(finding, targets)),
        "locations": [_location(finding.file or "", finding.line, finding.column)],
        "partialFingerprints": {"place/v1": sha256(identity.encode(errors="replace")).hexdigest()},
        "properties": {"tool": finding.tool, "pointer": finding.pointer, "targets": targets},
    }


def _message(text: str) -> Object:
    """In a message, brackets make a link and braces a placeholder."""
    text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]") if "](" in text else text
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _location(file: str, line: int | None, column: int | None) -> Object:
    uri = Path(file).as_uri() if os.path.isabs(file) else quote(file.replace(os.sep, "/"), errors="replace")
    region = {"region": {"startLine": line, "startColumn": column or 1}} if line else {}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, **region}}
