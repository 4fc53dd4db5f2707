"""What a report means for one model, in a few sentences."""

import shlex
from collections import Counter

from schemalint.checks.registry import RULES
from schemalint.reports.matrix import NO_FACTS, Column, Matrix, Summary
from schemalint.reports.run import counted
from schemalint.schema.values import Object

_FATES = {"rejected": "rejected", "hidden": "with a hidden parameter", "loosened": "loosened"}
_CAUSES = 3


def headline(column: Column, summary: Summary) -> list[str]:
    """The verdict as sent, and then what to add to it."""
    tools = counted(summary.as_sent.total(), "tool")
    if not (before := _faults(summary.as_sent)):
        return [f"No fault in {tools}.", *([] if column.has_facts else [NO_FACTS])]
    sizes = f"Size: {summary.size_before:,} bytes before, {summary.size_after:,} after."
    return [f"Of {tools}: {before}.", f"After `transform`: {_faults(summary.after) or 'no fault'}. {sizes}"]


def _faults(verdicts: Counter[str]) -> str:
    return ", ".join(f"{verdicts[verdict]:,} {fate}" for verdict, fate in _FATES.items() if verdicts[verdict])


def causes(summary: Summary) -> list[Object]:
    """Those that affect most tools, errors first."""
    faults = [tally for tally in summary.by_rule if tally.severity != "note"]
    faults.sort(key=lambda tally: (tally.severity != "error", -tally.tools))
    return [tally._asdict() | {"meaning": RULES[tally.rule].summary()} for tally in faults[:_CAUSES]]


def next_step(matrix: Matrix, index: int) -> str | None:
    faulty = [(row, row.cells[index]) for row in matrix.rows if row.cells[index].as_sent != "fine"]
    if not faulty:
        return None
    if all(cell.after == "rejected" for _, cell in faulty):
        return "Mend these tools where they are defined. Open a cell to see the place."
    if all(row.is_served for row, _ in faulty):
        model = shlex.quote(matrix.columns[index].models[0])
        return f"Start the server with `schemalint proxy -m {model} -- COMMAND`."
    return "Add `client = schemalint.wrap(client)` to the code that sends these tools."
