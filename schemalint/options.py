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
    repair: bool = True
    """Have `restore` mend a slip that has one valid reading, such as "5" for 5."""
    max_unroll: int = 3
    """How many times a recursive definition is written out inside itself."""
    max_nodes: int = 2000
    """How many subschemas inlining may add to those that the schema has."""
    max_bytes: int | None = None
    """The most that the output may have as compact JSON. By default four times the input's, and at least 16,000."""


class Given(TypedDict, total=False):
    """The options, as callers pass them by keyword."""

    reshape: bool
    hints: bool
    keep_null: bool
    formats: bool
    repair: bool
    max_unroll: int
    max_nodes: int
    max_bytes: int | None


DEFAULTS = Options()


def options_from(given: Given) -> Options:
    for name, value in given.items():
        if name not in Options._fields:
            raise InvalidInput(f"Unknown option {name!r}.{suggestion(name, Options._fields)}")
        is_default = name == "max_bytes" and value is None
        if name.startswith("max_") and not is_default and not (type(value) is int and value >= 1):
            raise InvalidInput(f"`{name}` must be a whole number of at least 1, not {value!r}.")
    return Options(**given) if given else DEFAULTS
