"""The options of `transform`."""

from __future__ import annotations

from typing import NamedTuple, TypedDict

from schemalint.errors import InvalidInput, suggestion
from schemalint.schema.references import Files


class Options(NamedTuple):
    reshape: bool = True
    hints: bool = True
    keep_null: bool = False
    formats: bool = False
    max_unroll: int = 3
    max_nodes: int = 2000
    protobuf: bool = False
    """The schema was written for a protocol buffer, as under Gemini's `parameters`."""
    files: Files | None = None


class Given(TypedDict, total=False):
    """The options that callers pass by keyword."""

    reshape: bool
    """Allow rewrites that change the shape or names of the arguments, and so need `restore`."""
    hints: bool
    """Say lost constraints, defaults and formats in descriptions."""
    keep_null: bool
    """Keep null and absent apart even for a property whose default is null."""
    formats: bool
    """Have `restore` enforce `format`."""
    max_unroll: int
    """How many times a recursive definition is written out inside itself."""
    max_nodes: int
    """How many subschemas inlining may add to those that the schema has."""


DEFAULTS = Options()


def options_from(given: Given) -> Options:
    for name, value in given.items():
        if name not in Given.__annotations__:
            raise InvalidInput(f"Unknown option {name!r}.{suggestion(name, Given.__annotations__)}")
        if name.startswith("max_") and not (type(value) is int and value >= 1):
            raise InvalidInput(f"`{name}` must be a whole number of at least 1, not {value!r}.")
    return DEFAULTS._replace(**given)
