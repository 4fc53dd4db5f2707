"""jsonschema's keywords on canonical schemas, in bounded time and with ECMA-262 patterns."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, ValidationError

from schemalint.schema import matching, prose
from schemalint.schema.merging import Definitions
from schemalint.schema.values import Json, Object, Schema, has_type, identity

MAX_ERRORS = 50
Errors = Iterator[ValidationError]
_CONTAINERS = {"object": dict, "array": list, "string": str}


class Validator:
    """What the keywords need of one. jsonschema's own also track drafts and addresses, at five times the cost."""

    def __init__(self, schema: Schema, definitions: Definitions, memory: dict[Any, Any], formats: bool) -> None:
        self.schema = schema
        self.definitions = definitions
        self.memory = memory
        self.format_checker = _format_checker() if formats else None

    def errors(self, value: Json) -> list[ValidationError]:
        return list(islice(self.descend(value, self.schema), MAX_ERRORS))

    def evolve(self, schema: Schema) -> "Validator":
        return Validator(schema, self.definitions, self.memory, self.format_checker is not None)

    def is_type(self, value: Json, name: str) -> bool:
        return type(value) is _CONTAINERS[name] if name in _CONTAINERS else has_type(value, (name,))

    def is_valid(self, value: Json) -> bool:
        return _passes(self, value, self.schema)

    def descend(self, instance: Json, schema: Schema, path: Any = None, schema_path: Any = None) -> Errors:
        if isinstance(schema, bool):
            if not schema:
                steps = [] if path is None else [path]
                yield ValidationError(
                    "", validator="false", path=steps, instance=instance, schema=False, schema_path=[schema_path]
                )
            return
        for keyword, operand in schema.items():
            for error in _KEYWORDS[keyword](self, operand, instance, schema) if keyword in _KEYWORDS else ():
                if not isinstance(error.schema, dict | bool):  # it arose here, and not further down
                    error.instance, error.schema = instance, schema
                    error.validator = error.validator if isinstance(error.validator, str) else keyword
                if path is not None:
                    error.path.appendleft(path)
                error.schema_path.appendleft(schema_path)
                yield error


def _reference(validator: Any, reference: str, value: Json, _: Object) -> Errors:
    definition = validator.definitions[reference]
    key = (id(definition), id(value))
    if key not in validator.memory:
        validator.memory[key] = value, list(islice(validator.descend(value, definition), MAX_ERRORS))
    for error in validator.memory[key][1]:
        yield ValidationError.create_from(error)  # a copy, since errors gain steps on their way up


def _any_of(validator: Any, branches: list[Schema], value: Json, _: Object, is_exclusive: bool = False) -> Errors:
    """jsonschema's own writes the value out at every level, which is quadratic in a deep one."""
    causes, fitting = [], 0
    for index, branch in enumerate(branches):
        errors = list(islice(validator.descend(value, branch, schema_path=index), MAX_ERRORS))
        causes += errors
        fitting += not errors
        if fitting and not is_exclusive:
            return
    if fitting != 1:
        yield ValidationError("", context=[] if fitting else causes)


def _pattern(_: Any, pattern: str, value: Json, __: Object) -> Errors:
    if isinstance(value, str) and not matching.search(pattern, value):
        yield ValidationError("")


def _multiple_of(_: Any, factor: float, value: Json, __: Object) -> Errors:
    # By their decimal spelling: as binary fractions, 19.99 is no multiple of 0.01.
    if type(value) in (int, float) and Fraction(repr(value)) % Fraction(repr(factor)):
        yield ValidationError("")


def _unique_items(_: Any, is_demanded: bool, value: Json, __: Object) -> Errors:
    if is_demanded and isinstance(value, list) and len(set(map(identity, value))) < len(value):
        yield ValidationError("")


def _required(_: Any, names: list[str], value: Json, __: Object) -> Errors:
    for name in names if isinstance(value, dict) else ():
        if name not in value:
            yield ValidationError("is required", path=[name])


def _dependent_required(_: Any, needs: dict[str, list[str]], value: Json, __: Object) -> Errors:
    if isinstance(value, dict):
        for name, missing in ((n, other) for n in needs if n in value for other in needs[n] if other not in value):
            yield ValidationError(f"is required when {name} is given", path=[missing])


def _property_names(validator: Any, schema: Schema, value: Json, _: Object) -> Errors:
    for name in value if isinstance(value, dict) else ():
        if not _passes(validator, name, schema):
            expected = prose.describe(schema, validator.definitions)
            yield ValidationError(f"is not an allowed key; keys: {expected}", path=[name])


def _pattern_properties(validator: Any, schemas: Object, value: Json, _: Object) -> Errors:
    for name in value if isinstance(value, dict) else ():
        for pattern, schema in schemas.items():
            if matching.search(pattern, name):
                yield from validator.descend(value[name], schema, path=name)


def _additional_properties(validator: Any, schema: Schema, value: Json, node: Object) -> Errors:
    if isinstance(value, dict) and not value.keys() <= node.get("properties", {}).keys():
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
        matching.search(pattern, name) for pattern in node.get("patternProperties", ())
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
    "anyOf": _any_of,
    "oneOf": partial(_any_of, is_exclusive=True),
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
        return matching.search(spelling, text.upper()) and bool(datetime.fromisoformat(text.upper()))

    tests: dict[str, Any] = {
        "date-time": is_moment,
        "time": lambda text: is_moment(f"2000-01-01T{text}"),
        "uri": lambda text: matching.search(r"^[A-Za-z][A-Za-z0-9+.-]*:\S*$", text),
        "hostname": lambda text: matching.search(r"^(?!-)[A-Za-z0-9-]{1,63}(\.(?!-)[A-Za-z0-9-]{1,63})*$", text),
    }
    checker = FormatChecker()
    for name, test in tests.items():
        checker.checks(name, ValueError)(lambda value, test=test: not isinstance(value, str) or test(value))
    return checker
