"""`schemalint verify`."""

import contextlib
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from typing import Any

import click

from schemalint.apis.base import Tool
from schemalint.cli import output
from schemalint.cli.findings import without_repeats
from schemalint.cli.inputs import Inputs
from schemalint.cli.options import input_options
from schemalint.errors import InvalidSchema, LimitExceeded
from schemalint.options import DEFAULTS, Options
from schemalint.reports import examples
from schemalint.reports.check_text import wrapped
from schemalint.reports.run import Run, counted, printable
from schemalint.requests.outgoing import NO_PARAMETERS
from schemalint.schema.references import Files
from schemalint.targets.target import Target
from schemalint.verifying.verification import Verification, verify_for

_ROLES = {"passed": "fine", "failed": "error", "not verified": "warning"}


@click.command()
@input_options
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text")
@click.option("--seed", default=0, show_default=True)
@click.option("--calls", type=click.IntRange(1), default=20, show_default=True, help="To generate for each tool.")
@click.option("--seconds", default=5.0, show_default=True, help="The most to spend on one tool and model.")
def verify(style: str, seed: int, calls: int, seconds: float, **given: Any) -> None:
    """Find calls that a model's view allows and the tool refuses, and test the laws on generated calls.

    Exits with 1 if a law breaks. Counterexamples alone do not fail.
    """
    inputs = Inputs(**given)
    sets = [found for source in inputs.each_source() for found in without_repeats(source, Run())]
    jobs = [
        (found, tool, found.variant(tool, target))
        for found in sets
        for tool in inputs.whole_tools(found, found.tools.tools)
        for target in inputs.targets_for(found.tools)
    ]
    with keep_hypothesis_out_of_the_project(True):
        results = [
            (
                found.source.name,
                tool.label,
                verify_tool(tool, target, DEFAULTS, found.neighbours, seed, calls, seconds),
            )
            for found, tool, target in output.progress(jobs, "checks")
        ]
    if style == "json":
        entries = [{"tool": tool, "file": file} | examples.as_json(each) for file, tool, each in results]
        output.deliver(output.json_text({"version": 1, "results": entries}), None, ())
    elif results:
        output.say(_text(results))
    for source, spots in inputs.unchecked:
        output.say(
            [printable(f"Not verified: {counted(len(spots), 'tool')} in {source.name}, made at run time.")], sys.stderr
        )
    inputs.finish(len(results))
    sys.exit(any(each.broken_laws for _, _, each in results))


def verify_tool(
    tool: Tool,
    target: Target,
    options: Options,
    files: Files | None,
    seed: int = 0,
    calls: int = 20,
    seconds: float = 5,
) -> Verification:
    schema = NO_PARAMETERS if tool.schema is None else tool.schema
    try:
        return verify_for(target, schema, options, seed, calls, seconds, tool.is_protobuf, files)
    except (InvalidSchema, LimitExceeded):
        return Verification(target.name, 0, None, None, [], is_rejected=False)


@contextlib.contextmanager
def keep_hypothesis_out_of_the_project(is_used: bool) -> Iterator[None]:
    """It would leave a .hypothesis folder wherever the command runs."""
    if not is_used or "HYPOTHESIS_STORAGE_DIRECTORY" in os.environ:
        yield
        return
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = folder
        try:
            yield
        finally:
            del os.environ["HYPOTHESIS_STORAGE_DIRECTORY"]


def _text(results: list[tuple[str, str | None, Verification]]) -> Iterator[str]:
    paint, width = output.painter(sys.stdout), output.width()
    for file, tool, each in results:
        yield f"{paint(each.status, _ROLES[each.status])}: {paint(printable(tool or file), 'strong')} on {each.target}"
        for line in examples.lines_of(each):
            yield from wrapped(line.lstrip(), width, "    " if line.startswith(" ") else "  ")
        yield ""
    statuses = Counter(each.status for _, _, each in results)
    as_sent = sum(bool(each.as_sent) for _, _, each in results)
    transformed = sum(bool(each.transformed) for _, _, each in results)
    tally = ", ".join(f"{count} {status}" for status, count in statuses.items())
    yield from wrapped(f"Laws: {tally}. Counterexamples: {as_sent} as sent, {transformed} after transform.", width)
