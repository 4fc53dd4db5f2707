"""`schemalint transform`."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

import click

from schemalint.apis.base import BARE
from schemalint.apis.formats import ENVELOPES
from schemalint.cli import output
from schemalint.cli.documents import one_target, refuse_computed_parts, rendered
from schemalint.cli.found import Found
from schemalint.cli.inputs import Inputs
from schemalint.cli.options import input_options
from schemalint.errors import InvalidInput, InvalidSchema
from schemalint.findings import Finding
from schemalint.options import DEFAULTS
from schemalint.reports.check_text import place_of, wrapped
from schemalint.reports.run import counted, printable, tools_and_outputs
from schemalint.requests.assembling import assembled
from schemalint.requests.outgoing import Outgoing, Settings
from schemalint.schema.values import Json
from schemalint.sources.files import read_bytes

_LISTED = 10


@click.command()
@input_options
@click.option("-o", "--output", "destination", metavar="FILE", help="Write here instead of to standard output.")
@click.option("--check", "only_checks", is_flag=True, help="Write nothing; exit 1 if the -o file is out of date.")
@click.option("--diff", is_flag=True, help="Show the changes instead of the result.")
@click.option("--to", type=click.Choice(ENVELOPES), help="Convert a list of tools to this envelope.")
@click.option("--reshape", is_flag=True, help="Allow rewrites that change the arguments and so need `restore`.")
@click.option("--strict", is_flag=True, help="Ask for the model's strict mode.")
@click.option("--hints/--no-hints", default=True, help="Say lost constraints in descriptions.  [default: on]")
@click.option("--keep-null", is_flag=True, help="Keep null and absent apart where the default is null.")
@click.option("--max-unroll", type=click.IntRange(1), default=DEFAULTS.max_unroll, show_default=True)
@click.option("--max-nodes", type=click.IntRange(1), default=DEFAULTS.max_nodes, show_default=True)
@click.option(
    "--max-bytes", type=click.IntRange(1), help="For each schema.  [default: four times its size, and at least 16000]"
)
@click.option("-v", "--verbose", is_flag=True, help="List every change on standard error.")
def transform(
    destination: str | None,
    only_checks: bool,
    diff: bool,
    to: str | None,
    strict: bool,
    verbose: bool,
    **given: Any,
) -> None:
    """Rewrite the schemas so that the model takes all of them. With several models, one schema for all."""
    options = DEFAULTS._replace(**{name: given.pop(name) for name in list(given) if name in DEFAULTS._fields})
    if only_checks and not destination:
        raise InvalidInput("--check compares with a file; name it with -o.")
    inputs = Inputs(**given)
    source = inputs.only_source()
    refuse_computed_parts(source)
    if destination:
        output.refuse_own_input(destination, inputs.names)
    job = _Job()
    for found in source:
        job.add(found, inputs, Settings(options, strict or None, to, files=found.neighbours))
    if job.fatal:
        raise InvalidSchema("\n".join(f"{place_of(f)}: {printable(str(f).partition(' ')[2])}" for f in job.fatal))
    text = rendered(source, job.documents)
    if only_checks and destination:
        if not os.path.exists(destination) or read_bytes(destination).replace(b"\r\n", b"\n") != output.utf8(text):
            output.complain(f"{destination} is out of date. Run the same command without --check.")
            sys.exit(1)
    elif destination or not diff:
        output.deliver(text, destination, inputs.names)
    if diff:
        output.show_diff(source[0].source.name, rendered(source, {}), text)
    lines = [(printable(line.lstrip()), "  " if line.startswith(" ") else "") for line in job.account(verbose)]
    output.say((each for text, indent in lines for each in wrapped(text, output.width(), indent)), sys.stderr)
    sys.exit(any(change.severity == "error" for change in job.changes))


class _Job:
    def __init__(self) -> None:
        self.documents: dict[int, Json] = {}
        self.changes: list[Finding] = []
        self.fatal: list[Finding] = []
        self._reshaped: dict[str, dict[str, None]] = {}
        self._targets: dict[str, None] = {}
        self._reshaped_outputs: dict[str, None] = {}
        self._tools = 0
        self._outputs = 0
        self._needs_reshaping = False

    def add(self, found: Found, inputs: Inputs, settings: Settings) -> None:
        tools = found.tools
        if settings.to and (tools.request is not None or tools.outputs):
            raise InvalidInput("--to converts a list of tools, never a whole request.")
        if settings.to and tools.tools[0].api is BARE:
            raise InvalidInput("--to needs tools, and this is a bare schema, which has no name.")
        outgoing = Outgoing(tools, one_target(found, inputs), settings)
        self.fatal += [found.located(finding, tools.path) for finding in outgoing.fatal]
        self.fatal += [found.located(*each) for each in outgoing.refusals()]
        if self.fatal:
            return
        self.changes += [found.located(*each) for each in outgoing.changes()]
        self._tools += len(outgoing.ready)
        self._needs_reshaping |= outgoing.needs_reshaping
        for ready in outgoing.ready:
            self._targets[ready.target.name] = None
            renaming = ["its name"] if ready.name != ready.tool.name else []
            if parameters := renaming + ready.result.reshaped_parameters:
                self._reshaped.setdefault(ready.tool.label or "the schema", {}).update(dict.fromkeys(parameters))
        for each, target, result, _ in outgoing.outputs:
            self._outputs += 1
            self._targets[target.name] = None
            if result and result.reshaped:
                self._reshaped_outputs[each.label] = None
        if tools.tools and not tools.tools[0].path:
            entries = [outgoing.ready[0].entry]
            self.documents[found.document] = (outgoing.api.gathered(entries, bool) if settings.to else entries)[0]
        else:
            document = self.documents.get(found.document, found.source.documents[found.document])
            self.documents[found.document] = assembled(outgoing, document)[0]

    def account(self, verbose: bool) -> Iterator[str]:
        changes = list({change[:10]: change for change in reversed(self.changes)}.values())[::-1]
        counts: Counter[str] = Counter(change.severity for change in changes)
        shown = [c for c in changes if verbose or c.severity == "error"]
        shown += [] if verbose else [c for c in changes if c.severity == "warning"][:_LISTED]
        for change in shown:
            subject = " ".join(filter(None, [change.tool, change.pointer]))
            yield f"{place_of(change)}: {change.severity}[{change.rule}] {subject}"
            yield f"  {change.message} {change.remedy or ''}".rstrip()
        for tool, parameters in self._reshaped.items():
            yield f"Calls to {tool} need restore, for: {', '.join(parameters)}"
        for label in self._reshaped_outputs:
            yield f"Answers to {label} need restore_output."
        nouns = {"note": "harmless change", "warning": "warning", "error": "remaining error"}
        parts = [counted(counts[severity], noun) for severity, noun in nouns.items() if counts[severity]]
        outcome = ", ".join(parts) or "nothing to change"
        more = " -v lists them all." if len(shown) < len(changes) else ""
        subjects = tools_and_outputs(self._tools, self._outputs)
        yield f"Transformed {subjects} for {', '.join(self._targets)}: {outcome}.{more}"
        if self._needs_reshaping:
            yield "--reshape mends the rest, if your code passes each call through schemalint's restore."
