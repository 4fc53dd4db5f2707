"""Builds the report's matrix from the inputs."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from typing import NamedTuple

from schemalint.apis.base import Tool
from schemalint.apis.outputs import Output
from schemalint.apis.toolset import ToolSet
from schemalint.checks.registry import RULES
from schemalint.cli import output
from schemalint.cli.findings import unchecked_at, without_repeats
from schemalint.cli.found import Found
from schemalint.cli.inputs import Inputs
from schemalint.cli.verify import verify_tool
from schemalint.errors import LimitExceeded, UnknownModel
from schemalint.findings import Finding, Located, Path
from schemalint.options import Options
from schemalint.reports.matrix import Cell, Column, Matrix, Row
from schemalint.reports.run import Run
from schemalint.requests.check import check_set, view_of_tool
from schemalint.requests.outgoing import Outgoing, Settings
from schemalint.schema.values import Json, compact_size
from schemalint.sources.base import Unreadable
from schemalint.targets.target import Target

Cells = dict[Tool | None, Cell]
"""None stands for the request as a whole."""


class Comparison(NamedTuple):
    inputs: Inputs
    options: Options
    finds_examples: bool

    def matrix(self) -> Matrix:
        inputs = self.inputs
        sets = [found for source in inputs.each_source() for found in without_repeats(source, Run())]
        models: dict[str, None] = {}
        for found in sets:
            try:
                models |= dict.fromkeys(inputs.models_for(found.tools)[0])
            except UnknownModel as error:
                inputs.unreadable.append(Unreadable(found.source.name, str(error)))
        targets = inputs.targets(list(models))
        sets = sets if targets else []
        rows = [row for found in output.progress(sets, "lists of tools") for row in self._rows(found, list(targets))]
        return Matrix(
            [Column(target.name, names, bool(target.facts)) for target, names in targets.items()],
            rows,
            [unchecked_at(spot, source) for source, spots in inputs.unchecked for spot in spots],
            inputs.unreadable,
        )

    def _rows(self, found: Found, targets: list[Target]) -> Iterator[Row]:
        views, too_large = {}, set()
        for tool in self.inputs.whole_tools(found, found.tools.schemas):
            try:
                views[tool] = [self._view(found, tool, target) for target in targets]
            except LimitExceeded as error:
                too_large.add(tool)
                self.inputs.unreadable.append(Unreadable(found.source.name, f"{tool.label or 'the schema'}: {error}"))
        if not views:
            return
        tools = copy(found.tools)
        tools.tools = [tool for tool in found.tools.tools if tool not in too_large]
        tools.outputs = [each for each in found.tools.outputs if each not in too_large]
        columns = [
            self._cells(found, tools, target, {tool: seen[index] for tool, seen in views.items()})
            for index, target in enumerate(targets)
        ]
        for subject in (*views, None):
            cells = [column[subject] for column in columns]
            is_unseen = subject is None or _is_result(subject)
            if not is_unseen or any(cell.findings for cell in cells):  # what no model sees has a row only for faults
                yield _row(found, subject, cells)

    def _view(self, found: Found, tool: Tool, target: Target) -> Json:
        variant = found.variant(tool, target, self.inputs.strict)
        return None if tool.schema is None else view_of_tool(tool, variant, found.neighbours)

    def _cells(self, found: Found, tools: ToolSet, target: Target, views: dict[Tool, Json]) -> Cells:
        files, strict = found.neighbours, self.inputs.strict
        outgoing = Outgoing(tools, target, Settings(self.options, strict, skips=True, files=files))
        findings = self._by_place(found, check_set(tools, [target], None, files, strict))
        changes = self._by_place(found, [*outgoing.changes(), *((fault, tools.path) for fault in outgoing.fatal)])
        results = {each.output: each.result for each in outgoing.outputs} | {e.tool: e.result for e in outgoing.ready}
        renamed = {each.tool for each in outgoing.ready if each.name != each.tool.name}
        cells: Cells = {None: Cell(findings[None], changes[None], None, None, False, 0, 0, None)}
        for tool, seen in views.items():
            result, size = results.get(tool), compact_size(tool.schema)
            is_verified = self.finds_examples and result and not isinstance(tool, Output)
            cells[tool] = Cell(
                findings[_place(tool)],
                (findings if _is_result(tool) else changes)[_place(tool)],  # a result's schema is never changed
                seen,
                result.schema if result else None,
                bool(result and result.reshaped) or tool in renamed,
                size,
                compact_size(result.schema) if result else size,
                verify_tool(tool, found.variant(tool, target, strict), self.options, files) if is_verified else None,
            )
        return cells

    def _by_place(self, found: Found, findings: Iterable[Located]) -> defaultdict[Path | None, list[Finding]]:
        """Each finding goes to the innermost tool or output schema that holds it."""
        places = set(map(_place, found.tools.schemas))
        owned: defaultdict[Path | None, list[Finding]] = defaultdict(list)
        for finding, start in findings:
            is_general = finding.tool is None and RULES[finding.rule].runs == "request"
            holders = (start[:end] for end in range(len(start), -1, -1) if start[:end] in places)
            if shown := self.inputs.config.applied_to(found.located(finding, start)):
                owned[None if is_general else next(holders, None)].append(shown)
        return owned


def _place(tool: Tool) -> Path:
    return tool.schema_path if isinstance(tool, Output) else tool.path


def _is_result(tool: Tool) -> bool:
    return isinstance(tool, Output) and tool.is_result


def _row(found: Found, tool: Tool | None, cells: list[Cell]) -> Row:
    source = found.source
    line = (source.locate(found.document, tool.path if tool else found.tools.path) or (None,))[0]
    is_served = source.is_server or bool(tool and not tool.api.is_sendable)
    if tool is None:
        return Row("(the request)", source.name, line, "Faults of the request as a whole.", None, cells, is_served)
    name, description = tool.label or os.path.basename(source.name), str(tool.body.get("description") or "")
    return Row(name, source.name, line, description, tool.schema, cells, is_served)
