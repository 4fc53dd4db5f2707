"""The per-model report for a terminal."""

from collections.abc import Iterator

from schemalint.reports import examples
from schemalint.reports.check_text import Paint, wrapped
from schemalint.reports.matrix import MEANINGS, NO_FACTS, Cell, Matrix, Tally, spread
from schemalint.reports.run import counted, printable

_ROLES = {"fine": "fine", "loosened": "warning", "hidden": "error", "rejected": "error"}
_CELL_WIDTH = len("rejected > loosened*")


def render(matrix: Matrix, width: int, paint: Paint) -> Iterator[str]:
    for gap in matrix.gaps():
        yield from (paint(line, "warning") for line in wrapped(printable(f"Partial: {gap}"), width))
    yield from wrapped("Each cell: as sent > after transform. * means that calls need restore.", width)
    yield from _table(matrix, width, paint)
    yield ""
    for verdict, meaning in MEANINGS.items():
        yield from wrapped(f"{verdict}: {meaning}", width)
    for index, column in enumerate(matrix.columns):
        summary = matrix.summary(index)
        yield ""
        yield from (paint(line, "strong") for line in wrapped(printable(column.title), width))
        yield from wrapped(NO_FACTS, width, "  ") if not column.has_facts else ()
        yield from wrapped(f"As sent: {spread(summary.as_sent)}", width, "  ")
        yield from wrapped(f"After transform: {spread(summary.after)}", width, "  ")
        yield from wrapped(f"Size: {summary.size_before:,} bytes before, {summary.size_after:,} after", width, "  ")
        for heading, tallies in summary.sections.items():
            if tallies:
                yield f"  {heading}"
                yield from (line for tally in tallies for line in wrapped(_tally(tally, heading), width, "    "))
        for row in matrix.rows:
            verification = row.cells[index].verification
            if verification and (verification.as_sent or verification.transformed):
                yield f"  Example for {printable(row.tool)}"
                yield from (f"    {line}" for line in examples.lines_of(verification))


def _tally(tally: Tally, heading: str) -> str:
    lead = f"{tally.severity} " if heading == "Findings" else ""
    line = f"{lead}{tally.rule}{f' ({tally.keyword})' if tally.keyword else ''}"
    return printable(f"{line}: {tally.findings:,} in {counted(tally.tools, 'tool')}")


def _table(matrix: Matrix, width: int, paint: Paint) -> Iterator[str]:
    """On a narrow terminal the columns continue in further tables."""
    names = [printable(row.tool).replace("::", ":\\:") for row in matrix.rows]
    name_width = max(min(max(map(len, names), default=0), width - _CELL_WIDTH - 2, 48), 8)
    cell_width = max(_CELL_WIDTH, *(len(column.target) for column in matrix.columns))
    per_table = max((width - name_width) // (cell_width + 2), 1)
    for first in range(0, len(matrix.columns), per_table):
        shown = range(first, min(first + per_table, len(matrix.columns)))
        titles = [matrix.columns[index].target.ljust(cell_width) for index in shown]
        yield ""
        yield paint("  ".join(["tool".ljust(name_width), *titles]).rstrip(), "strong")
        for name, row in zip(names, matrix.rows, strict=True):
            name = name if len(name) <= name_width else name[: name_width - 3] + "..."
            cells = [_cell(row.cells[index], cell_width, paint) for index in shown]
            yield "  ".join([name.ljust(name_width), *cells]).rstrip()


def _cell(cell: Cell, width: int, paint: Paint) -> str:
    before, after, mark = cell.as_sent, cell.after, "*" if cell.needs_restore else ""
    padding = " " * (width - len(f"{before} > {after}{mark}"))
    return f"{paint(before, _ROLES[before])} > {paint(after, _ROLES[after])}{mark}{padding}"
