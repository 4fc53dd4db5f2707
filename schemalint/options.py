"""The options of `transform`."""

from typing import NamedTuple, TypedDict

from schemalint.errors import InvalidInput, suggestion


class Options(NamedTuple):
    reshape: bool = True
    """Allow rewrites that change the shape or names of the arguments, and so need `restore`."""
    hints: bool = True
    """Say lost constraints, defaults and formats in descriptions."""
    keep_null: bool = False
    """Keep null and absent apart even for a property whose default is null."""
    formats: bool = False
    """Have `restore` enforce `format`."""
    max_unroll: int = 3
    """How many times a recursive definition is written out inside itself."""
    max_nodes: int = 2000
    """How many subschemas inlining may add to those that the schema has."""


class Given(TypedDict, total=False):
    """The options, as callers pass them by keyword."""

    reshape: bool
    hints: bool
    keep_null: bool
    formats: bool
    max_unroll: int
    max_nodes: int


DEFAULTS = Options()


def options_from(given: Given) -> Options:
    for name, value in given.items():
        if name not in Options._fields:
            raise InvalidInput(f"Unknown option {name!r}.{suggestion(name, Options._fields)}")
        if name.startswith("max_") and not (type(value) is int and value >= 1):
            raise InvalidInput(f"`{name}` must be a whole number of at least 1, not {value!r}.")
    return Options(**given) if given else DEFAULTS
