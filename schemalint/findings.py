"""What schemalint reports."""

from typing import Any, Literal, NamedTuple

Severity = Literal["error", "warning", "note"]
Outcome = Literal["malformed", "rejected", "dropped", "ignored", "misread", "rewritten"]
Path = tuple[str | int, ...]

RANK: dict[str, int] = {"note": 0, "warning": 1, "error": 2}


class Finding(NamedTuple):
    """One incompatibility, or one change that `transform` made."""

    rule: str
    severity: Severity
    target: str
    tool: str | None
    pointer: str
    """A JSON Pointer from the root of the tool's schema; to the node where a keyword is missing."""
    keyword: str | None
    message: str
    outcome: Outcome
    """What happens to the schema if it is sent as written."""
    remedy: str | None = None
    """What `transform` did about it. Only changes have one."""
    source: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None
    cell: int | None = None
    """In a notebook, counted from 1. `line` then starts at that cell."""
    server: str | None = None
    """The MCP server that listed the tool, where `file` is the code that registers it."""

    def __str__(self) -> str:
        place = " ".join(filter(None, [self.tool, self.pointer])) or "(root)"
        return " ".join(filter(None, [f"{self.severity}[{self.rule}] {place}:", self.message, self.remedy]))

    def as_json(self) -> dict[str, Any]:
        """The finding as the JSON formats print it. The optional fields appear when set."""
        return {k: v for k, v in self._asdict().items() if v is not None or k not in self._field_defaults}


Located = tuple[Finding, Path]
"""A finding, and the place in the document from which its pointer starts."""


class Fault(NamedTuple):
    """A finding before it is tied to a tool and a place."""

    rule: str
    severity: Severity
    outcome: Outcome
    keyword: str | None
    message: str
    steps: Path = ()
    """The way from the node to the culprit."""
    source: str | None = None

    def found(self, target: str, tool: str | None, pointer: str, remedy: str | None = None) -> Finding:
        rule, severity, outcome, keyword, message, _, source = self
        return Finding(rule, severity, target, tool, pointer, keyword, message, outcome, remedy, source)


def without_repeats(findings: list[Finding]) -> list[Finding]:
    """Several facts can find the same fault, and inlining visits one place many times. The first stays."""
    if len(findings) < 2:
        return findings
    first: dict[object, Finding] = {}
    for finding in findings:
        detail = finding.message if finding.rule == "size-limit" else finding.remedy
        first.setdefault((finding.rule, finding.pointer, finding.keyword, detail), finding)
    return list(first.values())
