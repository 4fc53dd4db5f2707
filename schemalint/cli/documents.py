"""Writes a source's documents back out, for the commands that change them."""

from collections.abc import Mapping

from schemalint.cli.found import Found
from schemalint.cli.inputs import Inputs
from schemalint.cli.output import json_text
from schemalint.errors import InvalidInput
from schemalint.schema.values import Json
from schemalint.targets.target import Target


def rendered(source: list[Found], changed: Mapping[int, Json]) -> str:
    """JSON, whatever the source was; JSON Lines if it has several documents."""
    origin = source[0].source
    indexes = sorted({found.document for found in source}) if origin.is_code else range(len(origin.documents))
    documents = [changed.get(index, origin.documents[index]) for index in indexes]
    is_lines = len(documents) > 1 or origin.name.lower().endswith((".jsonl", ".ndjson"))
    return "".join(json_text(document, None if is_lines else 2) for document in documents)


def one_target(found: Found, inputs: Inputs) -> Target:
    """All the models' rules at once."""
    return inputs.config.catalog.resolve(inputs.models_for(found.tools)[0])


def refuse_computed_parts(source: list[Found]) -> None:
    for found in source:
        for hole in found.source.unchecked(found.document, ()):
            line = (found.source.locate(found.document, hole) or (1, 1))[0]
            raise InvalidInput(
                f"{found.source.name}:{line}: this part is computed. Use --import for the finished tools."
            )
