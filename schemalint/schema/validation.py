"""Whether a value satisfies a canonical schema, and if not, what to tell a model."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from schemalint.findings import Path
from schemalint.schema import prose
from schemalint.schema.keywords import declared_types
from schemalint.schema.merging import Definitions
from schemalint.schema.values import Json, Schema, show, type_of

if TYPE_CHECKING:
    from schemalint.schema.validator import Validator

MAX_PROBLEMS = 50
_shared_memory: ContextVar[dict[Any, Any] | None] = ContextVar("memory", default=None)
"""Errors by definition and value. Without it, nested unions of recursive schemas take exponential time."""


class Problem(NamedTuple):
    path: Path
    message: str
    keyword: str
    node: Schema


@contextmanager
def remembering() -> Iterator[None]:
    """Share one memory among the validations inside, which look at parts of the same values."""
    outer = _shared_memory.get()
    token = _shared_memory.set({} if outer is None else outer)
    try:
        yield
    finally:
        _shared_memory.reset(token)


def is_valid(value: Json, schema: Schema, definitions: Definitions) -> bool:
    return _validator(schema, definitions).is_valid(value)


def problems(value: Json, schema: Schema, definitions: Definitions, formats: bool = False) -> list[Problem]:
    found: dict[tuple[Path, str], Problem] = {}
    for error in _validator(schema, definitions, formats).errors(value):
        found |= {problem[:2]: problem for problem in _explained(error, (), definitions)}
    return list(found.values())[:MAX_PROBLEMS]


def distance(value: Json, schema: Schema, definitions: Definitions) -> tuple[int, int, int]:
    """A measure by which to choose among schemas that all refuse a value."""
    return _distance(_validator(schema, definitions).errors(value))


def _validator(schema: Schema, definitions: Definitions, formats: bool = False) -> "Validator":
    memory = None if formats else _shared_memory.get()
    return _validator_class()(schema, definitions, {} if memory is None else memory, formats)


@cache
def _validator_class() -> type["Validator"]:
    from schemalint.schema.validator import Validator  # jsonschema takes as long to load as a whole `check`

    return Validator


def _explained(error: Any, base: Path, definitions: Definitions) -> Iterator[Problem]:
    path, keyword, node = (*base, *error.relative_path), error.validator, error.schema
    if error.context:
        by_branch: dict[int, list[Any]] = {}
        for cause in error.context:
            by_branch.setdefault(cause.schema_path[0], []).append(cause)
        ranked = sorted(by_branch.values(), key=_distance)
        is_tie = len(ranked) > 1 and _distance(ranked[0]) == _distance(ranked[1])
        if not _distance(ranked[0])[0] and not (is_tie and not ranked[0][0].relative_path):
            for cause in ranked[0]:
                yield from _explained(cause, path, definitions)
            return
    yield Problem(path, _message(error, definitions), keyword or "", node)


def _distance(errors: list[Any]) -> tuple[int, int, int]:
    """How far a value is from a branch: a wrong type is farthest, then a wrong tag."""
    wrong_type = any(error.validator in ("type", "false") and not error.relative_path for error in errors)
    wrong_tags = sum(error.validator in ("const", "enum") and len(error.relative_path) == 1 for error in errors)
    return wrong_type, wrong_tags, len(errors)


def _message(error: Any, definitions: Definitions) -> str:
    keyword, node, got = error.validator, error.schema, show(error.instance)
    match keyword:
        case "false":
            return "is not allowed"
        case "required" | "dependentRequired" | "additionalProperties" | "unevaluatedProperties" | "propertyNames":
            return str(error.message)
        case "type":
            return f"expected {' or '.join(declared_types(node))}, got {type_of(error.instance)} {got}"
        case "oneOf" if not error.context:
            return f"fits more than one alternative, but {prose.phrase(keyword, node, definitions)}"
        case "anyOf" | "oneOf":
            return f"expected {prose.describe({keyword: node[keyword]}, definitions)}; got {got}"
        case "items":
            return f"expected at most {len(node.get('prefixItems', ()))} items, got {got}"
        case "pattern":
            return f"must match the regex {node['pattern']}, got {got}"
    return f"expected {prose.phrase(keyword, node, definitions) or keyword}, got {got}"
