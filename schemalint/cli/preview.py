"""`schemalint preview`."""

import sys
from typing import Any

import click

from schemalint.cli import output
from schemalint.cli.documents import one_target, refuse_computed_parts, rendered
from schemalint.cli.inputs import Inputs
from schemalint.cli.options import input_options
from schemalint.errors import InvalidInput
from schemalint.reports.run import counted
from schemalint.requests.check import check_set, preview_sets
from schemalint.schema.values import Json


@click.command()
@input_options
@click.option("--diff", is_flag=True, help="Show only what differs from the input.")
def preview(diff: bool, **given: Any) -> None:
    """Show the schemas as one model gets them if they are sent unchanged."""
    inputs = Inputs(**given)
    source = inputs.only_source()
    refuse_computed_parts(source)
    documents: dict[int, Json] = {}
    rejections = 0
    for found in source:
        if len(inputs.targets_for(found.tools)) != 1:
            raise InvalidInput("A preview shows one model's view. Name it with -m, or compare several with `report`.")
        target = one_target(found, inputs)
        document = documents.get(found.document, found.source.documents[found.document])
        documents[found.document] = preview_sets(document, [found.tools], [target])
        rejections += sum(
            f.severity == "error" and f.outcome == "rejected" for f, _ in check_set(found.tools, [target])
        )
    text = rendered(source, documents)
    if diff:
        output.show_diff(source[0].source.name, rendered(source, {}), text)
    else:
        output.deliver(text, None, ())
    if rejections:
        warning = f"The request would be rejected for {counted(rejections, 'fault')}, which `schemalint check` lists."
        output.say([warning], sys.stderr)
