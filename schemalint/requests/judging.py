"""Judges a call or an answer by its schema, or by the class that the schema was made from."""

from typing import Any, NamedTuple

from schemalint.apis.python_objects import validated
from schemalint.engine.restoring import told
from schemalint.engine.transformed import Transformed
from schemalint.schema.values import Json, to_text


class Judged(NamedTuple):
    value: Json
    """In the original shape."""
    parsed: Any
    repairs: list[str]
    faults: list[str]


def judged(sent: Json, result: Transformed, model: Any) -> Judged:
    """A class may accept more than its schema says, or less."""
    value, repairs, faults, is_decoded = result.read(sent)
    if not (model and is_decoded):
        return Judged(value, None, repairs, faults)
    from pydantic import ValidationError

    try:
        return Judged(value, validated(model, to_text(value)), repairs, [])
    except ValidationError as error:
        places = [(result.locate(value, each["loc"]), each["msg"]) for each in error.errors()]
    # Where the schema has a fault at the same place, its words also say what was sent.
    by_place = {fault.partition(": ")[0]: fault for fault in reversed(faults)}
    return Judged(value, None, repairs, list({by_place.get(f.partition(": ")[0], f): None for f in told(places)}))
