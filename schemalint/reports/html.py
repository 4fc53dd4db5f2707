"""The per-model report as one page that loads nothing.

Users' text reaches the page only as JSON data, which its script puts into text nodes. Schemas travel as text,
since JavaScript would round their numbers and reorder their keys.
"""

import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from schemalint.findings import Finding
from schemalint.reports import examples, headlines
from schemalint.reports.matrix import MEANINGS, Cell, Matrix, Row
from schemalint.schema.values import Json, Object

_UNEXPLAINED = "The verdict is fine all the same: no error or warning stands behind this example."


def render(matrix: Matrix, has_examples: bool) -> str:
    page, style, script = (
        Path(__file__).with_name(f"page.{suffix}").read_text(encoding="utf-8") for suffix in ("html", "css", "js")
    )
    data = json.dumps(_Data(has_examples).of(matrix), separators=(",", ":"))
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    return page.format(policy=policy, style=style, script=script, data=data.replace("<", "\\u003c"))


class _Data:
    """Long texts repeat from cell to cell, so each is kept once and named by its number."""

    def __init__(self, has_examples: bool) -> None:
        self._has_examples = has_examples
        self._texts: dict[str, int] = {}

    def of(self, matrix: Matrix) -> Object:
        tools = list(map(self._row, matrix.rows))
        return {
            "meanings": MEANINGS,
            "gaps": matrix.gaps(),
            "targets": [_column(matrix, index) for index in range(len(matrix.columns))],
            "tools": tools,
            "unchecked": [each._asdict() for each in matrix.unchecked],
            "texts": list(self._texts),
        }

    def _row(self, row: Row) -> Object:
        place = f"{row.file}:{row.line}" if row.line else row.file
        facts = {"name": row.tool, "place": place, "description": row.description}
        return facts | {"schema": self._schema(row.schema), "cells": list(map(self._cell, row.cells))}

    def _cell(self, cell: Cell) -> Object:
        return {
            "before": cell.as_sent,
            "after": cell.after,
            "needsRestore": cell.needs_restore,
            "sizes": [cell.size_before, cell.size_after],
            "findings": [self._finding(each, each.message) for each in cell.findings],
            "changes": [self._finding(each, each.remedy or each.message) for each in cell.changes],
            "seen": self._schema(cell.seen),
            "transformed": self._schema(cell.transformed),
            "examples": _examples(cell) if self._has_examples else None,
        }

    def _finding(self, finding: Finding, text: str) -> list[Json]:
        rejects = finding.severity != "note" and finding.outcome in ("rejected", "malformed")
        return [finding.severity, finding.rule, finding.pointer, self._text(text), int(rejects)]

    def _schema(self, schema: Json) -> int | None:
        return None if schema is None else self._text(json.dumps(schema, ensure_ascii=False, default=str))

    def _text(self, text: str) -> int:
        return self._texts.setdefault(text, len(self._texts))


def _column(matrix: Matrix, index: int) -> Object:
    column, summary = matrix.columns[index], matrix.summary(index)
    return {
        "name": column.target,
        "models": column.models,
        "headline": headlines.headline(column, summary),
        "causes": headlines.causes(summary),
        "nextStep": headlines.next_step(matrix, index),
        "sections": {title: [tally._asdict() for tally in tallies] for title, tallies in summary.sections.items()},
    }


def _examples(cell: Cell) -> list[str]:
    if not (found := cell.verification):
        return ["Not verified."]
    is_surprising = (found.as_sent and cell.as_sent == "fine") or (found.transformed and cell.after == "fine")
    return [*examples.lines_of(found), *([_UNEXPLAINED] if is_surprising else [])]


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
