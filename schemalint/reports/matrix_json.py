"""The per-model report as versioned JSON. docs/report.schema.json describes it."""

import json

from schemalint.reports import check_json, examples
from schemalint.reports.matrix import VERDICTS, Cell, Matrix
from schemalint.schema.values import Json, Object


def render(matrix: Matrix) -> Object:
    targets = [column.target for column in matrix.columns]
    tools = [
        {
            "tool": row.tool,
            "file": row.file,
            "line": row.line,
            "description": row.description,
            "schema": _carried(row.schema),
            "cells": [_cell(target, cell) for target, cell in zip(targets, row.cells, strict=True)],
        }
        for row in matrix.rows
    ]
    return {
        "version": 1,
        "targets": [_column(matrix, index) for index in range(len(targets))],
        "tools": tools,
    } | check_json.gaps(matrix.unchecked, matrix.unreadable)


def _column(matrix: Matrix, index: int) -> Object:
    summary = matrix.summary(index)
    return {
        "target": matrix.columns[index].target,
        "models": matrix.columns[index].models,
        "as_sent": {verdict: summary.as_sent[verdict] for verdict in VERDICTS},
        "after_transform": {verdict: summary.after[verdict] for verdict in VERDICTS},
        "findings": [tally._asdict() for tally in summary.by_rule],
        "rescued": [tally._asdict() for tally in summary.rescued],
        "lost": [tally._asdict() for tally in summary.lost],
        "bytes_before": summary.size_before,
        "bytes_after": summary.size_after,
    }


def _cell(target: str, cell: Cell) -> Object:
    return {
        "target": target,
        "as_sent": cell.as_sent,
        "after_transform": cell.after,
        "needs_restore": cell.needs_restore,
        "bytes_before": cell.size_before,
        "bytes_after": cell.size_after,
        "findings": [finding.as_json() for finding in cell.findings],
        "changes": [change.as_json() for change in cell.changes],
        "seen": _carried(cell.seen),
        "transformed": cell.transformed,
        "examples": cell.verification and examples.as_json(cell.verification),
    }


def _carried(schema: Json) -> Json:
    """What JSON cannot carry, such as YAML's `.inf`, is a finding already. Here it becomes text."""
    return json.loads(json.dumps(schema, default=str), parse_constant=str)
