"""The per-model report for a pull request comment or a job summary."""

import re
from collections.abc import Iterator

from schemalint.reports import examples
from schemalint.reports.matrix import MEANINGS, NO_FACTS, VERDICTS, Cell, Matrix, Tally, spread
from schemalint.reports.run import printable

_ROOM = 25_000
"""For the matrix, and again for the examples: a comment holds 65,536 characters."""


def render(matrix: Matrix) -> Iterator[str]:
    yield "## What each model sees"
    yield ""
    if gaps := matrix.gaps():
        yield from ["**This report is partial.**", "", *_capped([f"- {_code(gap)}" for gap in gaps], 2000, "gaps"), ""]
    yield "Each cell reads: as sent → after `transform`. A † means that calls need `restore`."
    yield ""
    yield _row(["Tool", *(_code(column.title) for column in matrix.columns)])
    yield _row(["---"] * (len(matrix.columns) + 1))
    worst_first = sorted(matrix.rows, key=lambda row: -max(VERDICTS.index(cell.as_sent) for cell in row.cells))
    yield from _capped([_row([_code(row.tool), *map(_cell, row.cells)]) for row in worst_first], _ROOM, "tools")
    yield ""
    yield from (f"- **{verdict}**: {meaning}" for verdict, meaning in MEANINGS.items())
    for index, column in enumerate(matrix.columns):
        summary = matrix.summary(index)
        yield from ["", f"### {_code(column.title)}", ""]
        yield from [] if column.has_facts else [NO_FACTS]
        yield f"As sent: {spread(summary.as_sent)}. After `transform`: {spread(summary.after)}."
        yield f"Size: {summary.size_before:,} bytes before, {summary.size_after:,} after."
        for heading, tallies in summary.sections.items():
            if tallies:
                yield from ["", _row([heading, "Keyword", "Severity", "Count", "Tools"]), _row(["---"] * 5)]
                yield from map(_tally, tallies[:25])
        found = [(row.tool, row.cells[index].verification) for row in matrix.rows]
        blocks = [
            "\n".join(["", f"Example for {_code(tool)}:", "", *(f"    {line}" for line in examples.lines_of(each))])
            for tool, each in found
            if each and (each.as_sent or each.transformed)
        ]
        yield from _capped(blocks, _ROOM // len(matrix.columns), "examples")


def _capped(blocks: list[str], room: int, noun: str) -> Iterator[str]:
    for index, block in enumerate(blocks):
        room -= len(block)
        if room < 0:
            yield f"\n{len(blocks) - index:,} more {noun} are in the HTML and JSON reports."
            return
        yield block


def _cell(cell: Cell) -> str:
    before = f"**{cell.as_sent}**" if cell.as_sent in ("hidden", "rejected") else cell.as_sent
    return f"{before} → {cell.after}{' †' if cell.needs_restore else ''}"


def _tally(tally: Tally) -> str:
    return _row([tally.rule, _code(tally.keyword or ""), tally.severity, f"{tally.findings:,}", f"{tally.tools:,}"])


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _code(text: str) -> str:
    """Users' text as code, where it is no markup, link or mention."""
    text = printable(text[:200])
    if re.fullmatch(r"[\w$., ()/+:-]+", text):
        return f"`{text}`"
    return "<code>" + re.sub(r"[^\w ]|_", lambda match: f"&#{ord(match[0])};", text) + "</code>" if text else ""
