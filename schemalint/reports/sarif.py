"""Findings as SARIF 2.1.0, within what GitHub code scanning takes."""

import os
import re
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from schemalint.checks.registry import RULES
from schemalint.findings import RANK, Finding
from schemalint.reports.line_hashes import LineHashes
from schemalint.reports.run import Run, annotation, grouped
from schemalint.schema.values import Object, to_text
from schemalint.version import __version__

_MAX_RESULTS, _MAX_DESCRIPTION = 25_000, 1024
_FIRST_WORD = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|[\w$-]+""")


def render(run: Run, shows_notes: bool) -> Object:
    groups = grouped(run.findings, shows_notes)
    notices = [
        {"level": "error", "message": _message(e.cause), "locations": [_location(e.name, e.line, e.column)]}
        for e in run.unreadable
    ]
    if len(groups) > _MAX_RESULTS:
        notices.append(
            {
                "level": "warning",
                "message": _message(f"Only the gravest {_MAX_RESULTS:,} of {len(groups):,} results are listed."),
            }
        )
        groups = sorted(groups, key=lambda group: -RANK[group.finding.severity])[:_MAX_RESULTS]
    used, hashes = sorted({finding.rule for finding, _ in groups}), LineHashes()
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [
            {
                "tool": {"driver": {"name": "schemalint", "version": __version__, "rules": list(map(_rule, used))}},
                "invocations": [{"executionSuccessful": not run.unreadable, "toolExecutionNotifications": notices}],
                "columnKind": "unicodeCodePoints",
                "results": [_result(*group, used.index(group.finding.rule), run, hashes) for group in groups],
            }
        ],
    }


def _rule(name: str) -> Object:
    documentation = RULES[name].documentation()
    return {
        "id": name,
        "shortDescription": {"text": RULES[name].summary()},
        "fullDescription": {"text": " ".join(documentation.split())[:_MAX_DESCRIPTION]},
        "help": {"text": documentation, "markdown": documentation},
    }


def _result(finding: Finding, targets: list[str], rule_index: int, run: Run, hashes: LineHashes) -> Object:
    identity = to_text([finding.rule, finding.tool, finding.pointer, finding.keyword, targets])
    fingerprints = {"place/v1": sha256(identity.encode(errors="replace")).hexdigest()}
    (line, column), source, word = run.position_in_file(finding), run.source_of(finding), None
    if line and column and source:
        word = None if finding.cell else _FIRST_WORD.match(source.excerpt(line, column - 1, column + 200))
        fingerprints |= {"primaryLocationLineHash": known} if (known := hashes.of(source.name, line)) else {}
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": _message(annotation(finding, targets)),
        "locations": [_location(finding.file or "", line, column, len(word[0]) if word else 1)],
        "partialFingerprints": fingerprints,
        "properties": {"tool": finding.tool, "pointer": finding.pointer, "targets": targets},
    }


def _message(text: str) -> Object:
    """In a message, brackets make a link and braces a placeholder."""
    text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]") if "](" in text else text
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _location(file: str, line: int | None, column: int | None, length: int = 1) -> Object:
    uri = Path(file).as_uri() if os.path.isabs(file) else quote(file.replace(os.sep, "/"), errors="replace")
    line, column = line or 1, column or 1
    region = {"startLine": line, "startColumn": column, "endLine": line, "endColumn": column + length}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
