"""The outcome of `schemalint check`, as the formats need it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from schemalint.findings import Finding
from schemalint.sources.base import Source, Unreadable

_UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


class Run:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.targets: dict[str, dict[str, None]] = {}
        """Each target that was checked for, with the models that it stands for."""
        self.reasons: dict[str, None] = {}
        """Why those models were chosen."""
        self.sources: dict[str, Source] = {}
        self.unreadable: list[Unreadable] = []
        self.repeats: dict[tuple[str | None, str | None], int] = {}
        """How often a tool occurs in a file, where that is more than once."""
        self.tools = 0
        self.outputs = 0
        self.skipped_files = 0
        self.ignored = 0
        self.in_baseline = 0


class Group(NamedTuple):
    """One finding that several targets share."""

    finding: Finding
    targets: list[str]


def grouped(findings: Iterable[Finding], shows_notes: bool) -> list[Group]:
    groups: dict[object, Group] = {}
    for finding in findings:
        if shows_notes or finding.severity != "note":
            key = (finding[:2], finding[3:7], finding[10:])
            groups.setdefault(key, Group(finding, [])).targets.append(finding.target)
    return list(groups.values())


def annotation(finding: Finding, targets: list[str]) -> str:
    """A finding in one line, for a format that gives its rule and position apart."""
    subject = " ".join(filter(None, [finding.tool, finding.pointer]))
    return f"{subject + ': ' if subject else ''}{finding.message} ({', '.join(targets)})"


def printable(text: str) -> str:
    """One line of text in which nothing can steer a terminal or start a line of its own."""
    if not text.isprintable():
        text = re.sub(_UNPRINTABLE, lambda match: match[0].encode("unicode_escape").decode(), text)
    return text.replace("##[", "#\\#[")  # GitHub's older workflow commands work in mid-line


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def tools_and_outputs(tools: int, outputs: int) -> str:
    parts = [counted(number, noun) for number, noun in ((tools, "tool"), (outputs, "output schema")) if number]
    return " and ".join(parts) or "0 tools"
