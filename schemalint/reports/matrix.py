"""What each model sees of each tool, as sent and after `transform`. The report formats all show this."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from schemalint.findings import RANK, Finding
from schemalint.reports.run import Unchecked, counted
from schemalint.schema.values import Json
from schemalint.sources.base import Unreadable
from schemalint.verifying import Verification

VERDICTS = ("fine", "loosened", "hidden", "rejected")
MEANINGS = {
    "fine": "the model sees all that a call depends on",
    "loosened": "the model can send values that the tool refuses",
    "hidden": "the model cannot see a parameter's shape or its only legal value",
    "rejected": "the request fails, or the tool is malformed",
}
NO_FACTS = "This host's rules are unknown, so only what is malformed was looked for."


def verdict_on(findings: Iterable[Finding]) -> str:
    worst = 0
    for finding in findings:
        if finding.severity == "error":
            worst = max(worst, 3 if finding.outcome in ("rejected", "malformed") else 2)
        elif finding.severity == "warning" and not (finding.outcome == "malformed" and finding.remedy):
            worst = max(worst, 1)
    return VERDICTS[worst]


class Cell(NamedTuple):
    findings: list[Finding]
    changes: list[Finding]
    seen: Json
    transformed: Json
    """None if the schema cannot be transformed."""
    needs_restore: bool
    size_before: int
    size_after: int
    verification: Verification | None

    @property
    def as_sent(self) -> str:
        return verdict_on(self.findings)

    @property
    def after(self) -> str:
        return verdict_on(self.changes)


class Row(NamedTuple):
    tool: str
    file: str
    line: int | None
    description: str
    schema: Json
    cells: list[Cell]
    is_served: bool
    """Whether it comes from an MCP server."""


class Column(NamedTuple):
    target: str
    models: list[str]
    has_facts: bool

    @property
    def title(self) -> str:
        return self.target if self.models == [self.target] else f"{self.target} ({', '.join(self.models)})"


class Tally(NamedTuple):
    """The findings of one rule, about one keyword."""

    rule: str
    keyword: str | None
    severity: str
    findings: int
    tools: int


class Summary(NamedTuple):
    as_sent: Counter[str]
    after: Counter[str]
    by_rule: list[Tally]
    rescued: list[Tally]
    lost: list[Tally]
    size_before: int
    size_after: int

    @property
    def sections(self) -> dict[str, list[Tally]]:
        return {"Findings": self.by_rule, "Rescued": self.rescued, "Still lost": self.lost}


class Matrix(NamedTuple):
    columns: list[Column]
    rows: list[Row]
    unchecked: list[Unchecked]
    unreadable: list[Unreadable]

    def gaps(self) -> list[str]:
        """Why the report is partial."""
        ways = Counter(each.how_to_check for each in self.unchecked)
        unchecked = [
            f"Not checked: {counted(count, 'tool')} made at run time. To check: {way}" for way, count in ways.items()
        ]
        return [*map(str, self.unreadable), *unchecked]

    def only(self, index: int) -> "Matrix":
        rows = [row._replace(cells=[row.cells[index]]) for row in self.rows]
        return self._replace(columns=[self.columns[index]], rows=rows)

    def summary(self, index: int) -> Summary:
        cells = [row.cells[index] for row in self.rows]
        changes = [change for cell in cells for change in cell.changes]
        rescued = []
        for cell in cells:
            mattered = {(f.pointer, f.keyword) for f in cell.findings if f.severity != "note"}
            mended = [c for c in cell.changes if c.severity == "note" or (c.outcome == "malformed" and c.remedy)]
            rescued += [change for change in mended if (change.pointer, change.keyword) in mattered]
        return Summary(
            Counter(cell.as_sent for cell in cells),
            Counter(cell.after for cell in cells),
            _tallies(finding for cell in cells for finding in cell.findings),
            _tallies(rescued),
            _tallies(change for change in changes if verdict_on([change]) != "fine"),
            sum(cell.size_before for cell in cells),
            sum(cell.size_after for cell in cells),
        )


def spread(verdicts: Counter[str]) -> str:
    return ", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in VERDICTS if verdicts[verdict])


def _tallies(findings: Iterable[Finding]) -> list[Tally]:
    groups: dict[tuple[str, str | None, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.rule, finding.keyword, finding.severity), []).append(finding)
    tallies = [Tally(*key, len(each), len({(f.file, f.tool) for f in each})) for key, each in groups.items()]
    return sorted(tallies, key=lambda tally: (-RANK[tally.severity], -tally.findings, tally.rule))
