"""`schemalint report`."""

import os
import re
import sys
from collections.abc import Iterable
from typing import Any

import click

from schemalint.apis.base import Tool
from schemalint.apis.outputs import Output
from schemalint.apis.toolset import ToolSet
from schemalint.cli import output
from schemalint.cli.findings import without_repeats
from schemalint.cli.found import Found
from schemalint.cli.inputs import Inputs
from schemalint.cli.options import checking_options, input_options
from schemalint.cli.verify import keep_hypothesis_out_of_the_project, verify_tool
from schemalint.errors import LimitExceeded, UnknownModel
from schemalint.findings import Finding, Located
from schemalint.options import DEFAULTS, Options
from schemalint.reports import html, markdown, matrix_json, matrix_text
from schemalint.reports.matrix import Cell, Column, Matrix, Row
from schemalint.reports.run import Run, printable
from schemalint.requests.check import check_set, view_of_tool
from schemalint.requests.outgoing import Outgoing, Settings
from schemalint.schema.values import compact_size
from schemalint.sources.base import Unreadable
from schemalint.targets.target import Target

_SUFFIXES = {"text": ".txt", "markdown": ".md", "html": ".html", "json": ".json"}


@click.command()
@input_options
@checking_options
@click.option("--format", "style", type=click.Choice(list(_SUFFIXES)), help="[default: by -o's suffix, else text]")
@click.option("-o", "--output", "destination", metavar="PATH", help="A file, or a folder for one report per model.")
@click.option("--examples", is_flag=True, help="Include counterexamples, as `verify` finds them.")
@click.option("--reshape/--no-reshape", default=True, help="Transform as the library does.  [default: on]")
def report(style: str | None, destination: str | None, examples: bool, reshape: bool, **given: Any) -> None:
    """Compare what each model sees of each tool, as sent and after `transform`."""
    inputs = Inputs(**given)
    style = style or next((name for name, end in _SUFFIXES.items() if (destination or "").endswith(end)), "text")
    with keep_hypothesis_out_of_the_project(examples):
        matrix = _matrix(inputs, DEFAULTS._replace(reshape=reshape), examples)
    if matrix.rows and destination and (os.path.isdir(destination) or destination.endswith(("/", os.sep))):
        os.makedirs(destination, exist_ok=True)
        for index, column in enumerate(matrix.columns):
            for model in column.models:
                path = os.path.join(destination, re.sub(r"[^\w.+-]", "_", model) + _SUFFIXES[style])
                output.deliver(_rendered(matrix.only(index), style), path, inputs.names)
                output.say([f"Wrote {printable(path)}."], sys.stderr)
    elif matrix.rows and style == "text" and not destination:
        output.say(matrix_text.render(matrix, output.width(), output.painter(sys.stdout)))
    elif matrix.rows:
        output.deliver(_rendered(matrix, style), destination, inputs.names)
    inputs.finish(len(matrix.rows))


def _rendered(matrix: Matrix, style: str) -> str:
    if style == "html":
        return html.render(matrix)
    if style == "json":
        return output.json_text(matrix_json.render(matrix), None if len(matrix.rows) > 200 else 2)
    lines = markdown.render(matrix) if style == "markdown" else matrix_text.render(matrix, 120, output.no_paint)
    return "".join(f"{line}\n" for line in lines)


def _matrix(inputs: Inputs, options: Options, examples: bool) -> Matrix:
    sets = [found for source in inputs.each_source() for found in without_repeats(source, Run())]
    models: dict[str, None] = {}
    for found in sets:
        try:
            models |= dict.fromkeys(inputs.models_for(found.tools)[0])
        except UnknownModel as error:
            inputs.unreadable.append(Unreadable(found.source.name, str(error)))
    targets = inputs.targets(list(models))
    tools = [(found, tool) for found in sets for tool in inputs.whole_tools(found, found.tools.schemas)]
    rows = []
    for found, tool in output.progress(tools if targets else [], "tools"):
        try:
            cells = [_cell(found, tool, target, inputs, options, examples) for target in targets]
        except LimitExceeded as error:
            inputs.unreadable.append(Unreadable(found.source.name, f"{tool.label or 'the schema'}: {error}"))
            continue
        if isinstance(tool, Output) and tool.is_result and not any(cell.findings for cell in cells):
            continue  # no model sees it, so it has a row only for its faults
        line = (found.source.locate(found.document, tool.path) or (None,))[0]
        name, description = (
            tool.label or os.path.basename(found.source.name),
            str(tool.body.get("description") or ""),
        )
        rows.append(Row(name, found.source.name, line, description, tool.schema, cells))
    return Matrix([Column(target.name, names) for target, names in targets.items()], rows)


def _cell(found: Found, tool: Tool, target: Target, inputs: Inputs, options: Options, examples: bool) -> Cell:
    """Each tool on its own. The rules on a whole request are for `check`."""
    alone, files = ToolSet(found.tools.path), found.neighbours
    variant = found.variant(tool, target)
    if isinstance(tool, Output):
        alone.outputs.append(tool)
    else:
        alone.tools.append(tool)
        target = variant

    def shown(findings: Iterable[Located]) -> list[Finding]:
        located = (found.located(finding, start) for finding, start in findings)
        return [adjusted for finding in located if (adjusted := inputs.config.applied_to(finding))]

    outgoing = Outgoing(alone, target, Settings(options, files=files))
    result = next((each.result for each in outgoing.ready or outgoing.outputs), None)
    size = compact_size(tool.schema)
    return Cell(
        shown(check_set(alone, [target], None, files)),
        shown(outgoing.changes()),
        None if tool.schema is None else view_of_tool(tool, variant, files),
        result.schema if result else None,
        bool(result and (result.reshaped or outgoing.stand_ins)),
        size,
        compact_size(result.schema) if result else size,
        verify_tool(tool, variant, options, files) if examples and outgoing.ready else None,
    )
