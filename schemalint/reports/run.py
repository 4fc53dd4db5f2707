"""The outcome of `schemalint check`, as the formats need it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from schemalint.findings import Finding
from schemalint.sources.base import Source, Unreadable

_UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


class Unchecked(NamedTuple):
    """A tool that was not read, or only in part."""

    file: str
    line: int | None
    cell: int | None
    name: str | None
    how_to_check: str


class Run:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.without_facts: set[str] = set()
        self.targets: dict[str, dict[str, None]] = {}
        """Each target that was checked for, with the models that it stands for."""
        self.reasons: dict[str, None] = {}
        """Why those models were chosen."""
        self.sources: dict[str, Source] = {}
        self.excerpted: dict[str, Source] = {}
        """Further files that findings land in."""
        self.unchecked: list[Unchecked] = []
        self.partly_read = [0, 0]
        """How many of the tools, and of the output schemas, are among those."""
        self.unreadable: list[Unreadable] = []
        self.repeats: dict[tuple[str | None, str | None], int] = {}
        """How often a tool occurs in a file, where that is more than once."""
        self.tools = 0
        self.outputs = 0
        self.skipped_files = 0
        self.skipped_tests = 0
        self.ignored = 0
        self.in_baseline = 0

    def source_of(self, finding: Finding) -> Source | None:
        return self.sources.get(finding.file or "") or self.excerpted.get(finding.file or "")

    def position_in_file(self, finding: Finding) -> tuple[int | None, int | None]:
        """For a format that knows nothing of a notebook's cells."""
        source = self.source_of(finding)
        return source.position_in_file(finding) if source and finding.line else (None, None)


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
    return (
        f"{subject + ': ' if subject else ''}{finding.message} ({', '.join(targets)}) {finding.remedy or ''}".rstrip()
    )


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
