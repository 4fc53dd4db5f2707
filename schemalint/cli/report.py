"""`schemalint report`."""

import os
import re
import sys
from typing import Any

import click

from schemalint.cli import output
from schemalint.cli.comparing import Comparison
from schemalint.cli.inputs import Inputs
from schemalint.cli.options import checking_options, input_options
from schemalint.cli.verify import keep_hypothesis_out_of_the_project
from schemalint.options import DEFAULTS
from schemalint.reports import html, markdown, matrix_json, matrix_text
from schemalint.reports.matrix import Matrix
from schemalint.reports.run import printable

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
        matrix = Comparison(inputs, DEFAULTS._replace(reshape=reshape), examples).matrix()
    if matrix.rows and destination and (os.path.isdir(destination) or destination.endswith(("/", os.sep))):
        os.makedirs(destination, exist_ok=True)
        for index, column in enumerate(matrix.columns):
            for model in column.models:
                path = os.path.join(destination, re.sub(r"[^\w.+-]", "_", model) + _SUFFIXES[style])
                output.deliver(_rendered(matrix.only(index), style, examples), path, inputs.names)
                output.say([f"Wrote {printable(path)}."], sys.stderr)
    elif matrix.rows and style == "text" and not destination:
        output.say(matrix_text.render(matrix, output.width(), output.painter(sys.stdout)))
    elif matrix.rows:
        output.deliver(_rendered(matrix, style, examples), destination, inputs.names)
    inputs.finish(len(matrix.rows))


def _rendered(matrix: Matrix, style: str, examples: bool) -> str:
    if style == "html":
        return html.render(matrix, examples)
    if style == "json":
        return output.json_text(matrix_json.render(matrix), None if len(matrix.rows) > 200 else 2)
    lines = markdown.render(matrix) if style == "markdown" else matrix_text.render(matrix, 120, output.no_paint)
    return "".join(f"{line}\n" for line in lines)
