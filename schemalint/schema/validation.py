"""Validates values against canonical schemas, in bounded time and with ECMA-262 patterns."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, FormatChecker, ValidationError

from schemalint.findings import Path
from schemalint.schema import patterns, prose
from schemalint.schema.keywords import declared_types
from schemalint.schema.merging import Definitions
from schemalint.schema.values import Json, Object, Schema, has_type, identity, show, type_of

MAX_PROBLEMS = 50
Errors = Iterator[ValidationError]
_Memory = dict[tuple[int, int], tuple[Json, list[ValidationError]]]
"""Errors by definition and value. Without it, nested unions of recursive schemas take exponential time."""
_shared_memory: ContextVar[_Memory | None] = ContextVar("memory", default=None)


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
    return _Validator(schema, definitions).is_valid(value)


def problems(value: Json, schema: Schema, definitions: Definitions, formats: bool = False) -> list[Problem]:
    found: dict[tuple[Path, str], Problem] = {}
    for error in islice(_Validator(schema, definitions, formats).descend(value, schema), MAX_PROBLEMS):
        found |= {problem[:2]: problem for problem in _explained(error, (), definitions)}
    return list(found.values())[:MAX_PROBLEMS]


def distance(value: Json, schema: Schema, definitions: Definitions) -> tuple[int, int, int]:
    """A measure by which to choose among schemas that all refuse a value."""
    return _distance(list(islice(_Validator(schema, definitions).descend(value, schema), MAX_PROBLEMS)))


class _Validator:
    """Runs jsonschema's keywords. Its own validators track drafts and addresses, which canonical form lacks."""

    def __init__(self, schema: Schema, definitions: Definitions, formats: bool = False) -> None:
        self.schema = schema
        self.definitions = definitions
        self.format_checker = _format_checker() if formats else None
        shared = None if formats else _shared_memory.get()
        self.memory: _Memory = {} if shared is None else shared

    def evolve(self, schema: Schema) -> "_Validator":
        evolved = _Validator(schema, self.definitions)
        evolved.format_checker, evolved.memory = self.format_checker, self.memory
        return evolved

    def is_type(self, value: Json, name: str) -> bool:
        return has_type(value, (name,))

    def is_valid(self, value: Json) -> bool:
        return _passes(self, value, self.schema)

    def descend(self, instance: Json, schema: Schema, path: Any = None, schema_path: Any = None) -> Errors:
        if isinstance(schema, bool):
            if not schema:
                steps = [] if path is None else [path]
                yield ValidationError("", validator=None, path=steps, schema=False, schema_path=[schema_path])  # type: ignore[arg-type]
            return
        for keyword, operand in schema.items():
            for error in _KEYWORDS[keyword](self, operand, instance, schema) if keyword in _KEYWORDS else ():
                if not isinstance(error.schema, dict | bool):  # it arose here, and not further down
                    error.validator, error.instance, error.schema = keyword, instance, schema
                if path is not None:
                    error.path.appendleft(path)
                error.schema_path.appendleft(schema_path)
                yield error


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
    wrong_type = any(error.validator in ("type", None) and not error.relative_path for error in errors)
    wrong_tags = sum(error.validator in ("const", "enum") and len(error.relative_path) == 1 for error in errors)
    return wrong_type, wrong_tags, len(errors)


def _message(error: Any, definitions: Definitions) -> str:
    if error.schema is False:
        return "is not allowed"
    keyword, node, got = error.validator, error.schema, show(error.instance)
    match keyword:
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


def _reference(validator: Any, reference: str, value: Json, _: Object) -> Errors:
    definition = validator.definitions[reference]
    key = (id(definition), id(value))
    if key not in validator.memory:
        validator.memory[key] = value, list(islice(validator.descend(value, definition), MAX_PROBLEMS))
    for error in validator.memory[key][1]:
        yield ValidationError.create_from(error)  # a copy, since errors gain steps on their way up


def _pattern(_: Any, pattern: str, value: Json, __: Object) -> Errors:
    if isinstance(value, str) and not patterns.search(pattern, value):
        yield ValidationError("")


def _multiple_of(_: Any, factor: float, value: Json, __: Object) -> Errors:
    # By their decimal spelling: as binary fractions, 19.99 is no multiple of 0.01.
    if type(value) in (int, float) and Fraction(repr(value)) % Fraction(repr(factor)):
        yield ValidationError("")


def _unique_items(_: Any, is_demanded: bool, value: Json, __: Object) -> Errors:
    if is_demanded and isinstance(value, list) and len(set(map(identity, value))) < len(value):
        yield ValidationError("")


def _required(_: Any, names: list[str], value: Json, __: Object) -> Errors:
    if isinstance(value, dict):
        yield from (ValidationError("is required", path=[name]) for name in names if name not in value)


def _dependent_required(_: Any, needs: dict[str, list[str]], value: Json, __: Object) -> Errors:
    if isinstance(value, dict):
        for missing in (other for name in needs if name in value for other in needs[name] if other not in value):
            yield ValidationError("is required with the other arguments given", path=[missing])


def _property_names(validator: Any, schema: Schema, value: Json, _: Object) -> Errors:
    for name in value if isinstance(value, dict) else ():
        if not _passes(validator, name, schema):
            expected = prose.describe(schema, validator.definitions)
            yield ValidationError(f"is not an allowed key; keys: {expected}", path=[name])


def _pattern_properties(validator: Any, schemas: Object, value: Json, _: Object) -> Errors:
    for name in value if isinstance(value, dict) else ():
        for pattern, schema in schemas.items():
            if patterns.search(pattern, name):
                yield from validator.descend(value[name], schema, path=name)


def _additional_properties(validator: Any, schema: Schema, value: Json, node: Object) -> Errors:
    if isinstance(value, dict):
        yield from _each_key(validator, [name for name in value if not _declares(node, name)], value, schema)


def _unevaluated_properties(validator: Any, schema: Schema, value: Json, node: Object) -> Errors:
    if isinstance(value, dict):
        seen = _evaluated(validator, value, {k: v for k, v in node.items() if k != "unevaluatedProperties"})
        yield from _each_key(validator, [name for name in value if name not in seen], value, schema)


def _unevaluated_items(validator: Any, schema: Schema, value: Json, node: Object) -> Errors:
    if isinstance(value, list):
        seen = _evaluated(validator, value, {k: v for k, v in node.items() if k != "unevaluatedItems"})
        for index in range(len(value)):
            if index not in seen:
                yield from validator.descend(value[index], schema, path=index)


def _each_key(validator: Any, names: list[str], value: Object, schema: Schema) -> Errors:
    for name in names:
        if schema is False:
            yield ValidationError("is not a known key", path=[name])
        else:
            yield from validator.descend(value[name], schema, path=name)


def _declares(node: Object, name: str) -> bool:
    return name in node.get("properties", ()) or any(
        patterns.search(pattern, name) for pattern in node.get("patternProperties", ())
    )


def _evaluated(validator: Any, value: Json, node: Schema) -> set[Any]:
    """The keys or indexes that a node, and the parts of it that the value satisfies, have looked at."""
    if isinstance(node, bool):
        return set()
    is_object = isinstance(value, dict)
    if node.keys() & (
        {"additionalProperties", "unevaluatedProperties"} if is_object else {"items", "unevaluatedItems"}
    ):
        return set(value if is_object else range(len(value)))
    if is_object:
        seen: set[Any] = {name for name in value if _declares(node, name)}
    else:
        seen = set(range(len(node.get("prefixItems", ()))))
        seen |= {i for i, item in enumerate(value) if _passes(validator, item, node.get("contains", False))}
    parts = [*node.get("allOf", ()), *node.get("anyOf", ()), *node.get("oneOf", ())]
    parts += [s for name, s in node.get("dependentSchemas", {}).items() if is_object and name in value]
    if "$ref" in node:
        parts.append(validator.definitions[node["$ref"]])
    if "if" in node:
        parts += [node["if"], node.get("then" if _passes(validator, value, node["if"]) else "else", True)]
    return seen.union(*(_evaluated(validator, value, part) for part in parts if _passes(validator, value, part)))


def _passes(validator: Any, value: Json, schema: Schema) -> bool:
    return next(validator.descend(value, schema), None) is None


def _type(_: Any, types: Json, value: Json, node: Object) -> Errors:
    is_right = has_type(value, (types,) if isinstance(types, str) else types)
    if not is_right and (value is not None or node.get("nullable") is not True):
        yield ValidationError("")


def _enum(_: Any, values: list[Json], value: Json, node: Object) -> Errors:
    is_listed = value in values if isinstance(value, str) else identity(value) in map(identity, values)
    if not is_listed and (value is not None or node.get("nullable") is not True):
        yield ValidationError("")


_KEYWORDS: dict[str, Callable[..., Any]] = {
    **Draft202012Validator.VALIDATORS,
    "$ref": _reference,
    "additionalProperties": _additional_properties,
    "dependentRequired": _dependent_required,
    "enum": _enum,
    "multipleOf": _multiple_of,
    "pattern": _pattern,
    "patternProperties": _pattern_properties,
    "propertyNames": _property_names,
    "required": _required,
    "type": _type,
    "unevaluatedItems": _unevaluated_items,
    "unevaluatedProperties": _unevaluated_properties,
    "uniqueItems": _unique_items,
}


@cache
def _format_checker() -> FormatChecker:
    """jsonschema's own formats, and the common ones for which it needs further packages."""
    from datetime import datetime

    def is_moment(text: str) -> bool:
        spelling = r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$"
        return patterns.search(spelling, text.upper()) and bool(datetime.fromisoformat(text.upper()))

    tests: dict[str, Any] = {
        "date-time": is_moment,
        "time": lambda text: is_moment(f"2000-01-01T{text}"),
        "uri": lambda text: patterns.search(r"^[A-Za-z][A-Za-z0-9+.-]*:\S*$", text),
        "hostname": lambda text: patterns.search(r"^(?!-)[A-Za-z0-9-]{1,63}(\.(?!-)[A-Za-z0-9-]{1,63})*$", text),
    }
    checker = FormatChecker()
    for name, test in tests.items():
        checker.checks(name, ValueError)(lambda value, test=test: not isinstance(value, str) or test(value))
    return checker
