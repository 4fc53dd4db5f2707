"""Whether a value satisfies a canonical schema, and if not, what to tell a model."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from schemalint.errors import suggestion
from schemalint.findings import Path
from schemalint.schema import prose
from schemalint.schema.keywords import choices
from schemalint.schema.merging import Definitions
from schemalint.schema.values import Json, Schema, identity, show, type_of
from schemalint.schema.wording import listed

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
    mistyped = {problem.path for problem in found.values() if problem.keyword == "type"}  # all else follows from that
    return [each for each in found.values() if each.keyword == "type" or each.path not in mistyped][:MAX_PROBLEMS]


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
    """For a union, the faults of the branch that was meant."""
    path = (*base, *error.relative_path)
    by_branch: dict[int, list[Any]] = {}
    for cause in error.context:
        by_branch.setdefault(cause.schema_path[0], []).append(cause)
    ranked = sorted((errors for errors in by_branch.values() if not _distance(errors)[0]), key=_distance)
    is_tie = len(ranked) > 1 and _distance(ranked[0]) == _distance(ranked[1])
    if len(ranked) > 1 and (tag := _unknown_tag(ranked, path)):
        yield tag
    elif ranked and not (is_tie and all(cause.validator == "required" or not cause.path for cause in ranked[0])):
        for cause in ranked[0]:
            yield from _explained(cause, path, definitions)
    else:
        yield Problem(path, _message(error, definitions), error.validator, error.schema)


def _unknown_tag(branches: list[list[Any]], base: Path) -> Problem | None:
    """Where one property chooses the branch and chooses none, the model needs all of its values."""
    tags = [{cause.path[0]: cause for cause in reversed(errors) if _is_wrong_tag(cause)} for errors in branches]
    for name, first in tags[0].items():
        if all(name in each for each in tags):
            causes = sorted((each[name] for each in tags), key=lambda cause: cause.schema_path[0])
            values = [value for cause in causes for value in choices(cause.schema) or ()]
            return Problem((*base, name), _not_among(values, first.instance), first.validator, first.schema)
    return None


def _is_wrong_tag(error: Any) -> bool:
    return error.validator in ("const", "enum") and len(error.path) == 1


def _distance(errors: list[Any]) -> tuple[int, int, int]:
    """How far a value is from a branch: a wrong type is farthest, then a wrong tag."""
    wrong_type = any(error.validator in ("type", "false") and not error.path for error in errors)
    return wrong_type, sum(map(_is_wrong_tag, errors)), len(errors)


def _not_among(values: list[Json], got: Json) -> str:
    distinct = list({identity(value): value for value in values}.values())
    words = [value for value in distinct if isinstance(value, str)]
    nearest = suggestion(got, words).rstrip() if isinstance(got, str) and len(words) > 1 else ""
    expected = f"{'one of' if distinct[1:] else 'exactly'} {listed(distinct)}"
    return f"expected {expected}, got {show(got)}{'.' if nearest else ''}{nearest}"


def _message(error: Any, definitions: Definitions) -> str:
    keyword, node, got = error.validator, error.schema, show(error.instance)
    match keyword:
        case "false":
            return "is not allowed"
        case "required" | "dependentRequired" if error.path[-1] in node.get("properties", ()):
            return f"{error.message}; expected {prose.describe(node['properties'][error.path[-1]], definitions)}"
        case "additionalProperties" if node.get("properties"):
            known = list(node["properties"])
            advice = suggestion(error.path[-1], known) or f" The keys are {listed(known, 30)}."
            return f"{error.message}.{advice}"
        case "required" | "dependentRequired" | "additionalProperties" | "unevaluatedProperties" | "propertyNames":
            return str(error.message)
        case "type":
            kind = "" if error.instance is None else f"{type_of(error.instance)} "
            return f"expected {prose.describe(node, definitions)}, got {kind}{got}"
        case "enum" | "const":
            return _not_among(node["enum"] if keyword == "enum" else [node["const"]], error.instance)
        case "oneOf" if not error.context:
            return f"fits more than one alternative, but {prose.phrase(keyword, node, definitions) or 'only one may'}"
        case "anyOf" | "oneOf" if "properties" not in node:
            return f"expected {prose.describe({keyword: node[keyword]}, definitions)}; got {got}"
        case "anyOf" | "oneOf" | "not" | "contains" | "minContains" | "maxContains":
            rule = "contains" if keyword.endswith("Contains") else keyword
            return f"{prose.phrase(rule, node, definitions) or f'is ruled out by `{rule}`'}; got {got}"
        case "items":
            return f"expected at most {len(node.get('prefixItems', ()))} items, got {got}"
        case "pattern":
            return f"must match the regex {node['pattern']}, got {got}"
    return f"expected {prose.phrase(keyword, node, definitions) or keyword}, got {got}"
