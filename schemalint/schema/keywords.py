"""The keywords: where subschemas sit, what each applies to, and what value it must have."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from schemalint.findings import Path
from schemalint.schema import patterns
from schemalint.schema.values import Json, Object, Schema, has_type, is_json, is_number, type_of


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TYPES = ("string", "number", "integer", "boolean", "array", "object", "null")

HOLDS_ONE = words(
    """items additionalItems additionalProperties contains propertyNames not if then else
    unevaluatedItems unevaluatedProperties contentSchema"""
)
HOLDS_LIST = words("allOf anyOf oneOf prefixItems")
DEFINITIONS = words("$defs definitions")
HOLDS_MAP = words("properties patternProperties dependentSchemas dependencies") | DEFINITIONS
HOLDS_SCHEMAS = HOLDS_ONE | HOLDS_LIST | HOLDS_MAP

REFERENCES = words("$ref $dynamicRef $recursiveRef")
IDENTIFIERS = words("$id $anchor $dynamicAnchor $recursiveAnchor $vocabulary")
CONDITIONS = words("if then else dependentSchemas")
IN_PLACE = words("allOf anyOf oneOf not dependencies") | CONDITIONS | REFERENCES
"""Keywords whose subschemas apply to the same value as their parent."""

_NUMERIC = words("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf")
BY_TYPE = {
    "string": words("minLength maxLength pattern"),
    "number": _NUMERIC,
    "integer": _NUMERIC,
    "array": words(
        """items prefixItems additionalItems unevaluatedItems contains minContains maxContains
        minItems maxItems uniqueItems"""
    ),
    "object": words(
        """properties required additionalProperties patternProperties unevaluatedProperties propertyNames
        minProperties maxProperties dependentRequired dependentSchemas dependencies"""
    ),
    "boolean": words(""),
    "null": words(""),
}
TYPE_SPECIFIC = frozenset[str]().union(*BY_TYPE.values())
CONSTRAINTS = TYPE_SPECIFIC | IN_PLACE | words("type enum const")
"""Keywords that can make a value invalid. All others are annotations."""


class Shape(NamedTuple):
    fits: Callable[[Json], bool]
    expected: str


def _is_schema(value: Json) -> bool:
    return type(value) is dict or type(value) is bool


def _is_names(value: Json) -> bool:
    if type(value) is not list:
        return False
    for name in value:
        if type(name) is not str:
            return False
    return len(value) < 2 or len({*value}) == len(value)


def _is_map(value: Json) -> bool:
    return type(value) is dict and all(type(name) is str for name in value)


def _is_properties(value: Json) -> bool:
    """A map, without the strays that show it to be muddled with its object."""
    if type(value) is not dict:
        return False
    for name in value:
        if type(name) is not str:
            return False
    return type(value.get("type")) is not str and type(value.get("required")) is not list


def _is_type(value: Json) -> bool:
    return (type(value) is str and value in TYPES) or (
        _is_names(value) and bool(value) and all(name in TYPES for name in value)
    )


def _is_pattern(value: Json) -> bool:
    return type(value) is str and patterns.fault_in(value) is None


def _matches(pattern: str) -> Callable[[Json], bool]:
    return lambda value: type(value) is str and re.fullmatch(pattern, value) is not None


TEXT = Shape(lambda value: type(value) is str, "a string")
FLAG = Shape(lambda value: type(value) is bool, "true or false")
NUMBER = Shape(is_number, "a number")
COUNT = Shape(lambda value: is_number(value) and value >= 0 and value == int(value), "a whole number")
DATA = Shape(is_json, "JSON data")
_SHAPES = {
    "title description format $comment $schema contentEncoding contentMediaType": TEXT,
    "$ref $dynamicRef $recursiveRef": TEXT,
    "uniqueItems deprecated readOnly writeOnly": FLAG,
    "minimum maximum exclusiveMinimum exclusiveMaximum": NUMBER,
    "minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties": COUNT,
    "default const": DATA,
    " ".join(HOLDS_ONE): Shape(_is_schema, "a schema"),
    " ".join(HOLDS_LIST): Shape(lambda value: type(value) is list and bool(value), "a list of schemas"),
    "properties": Shape(_is_properties, "a map of names to schemas"),
    "dependentSchemas $defs definitions": Shape(_is_map, "a map of names to schemas"),
    "enum examples": Shape(lambda value: type(value) is list and is_json(value), "a list of values"),
    "type": Shape(_is_type, f"one of {', '.join(TYPES)}, or a list of them"),
    "required": Shape(_is_names, "a list of distinct names"),
    "multipleOf": Shape(lambda value: is_number(value) and value > 0, "a number above 0"),
    "pattern": Shape(_is_pattern, "a regular expression"),
    "$id": Shape(_matches(r"[^#]*#?"), "an address without a fragment"),
    "$anchor $dynamicAnchor": Shape(_matches(r"[A-Za-z_][-A-Za-z0-9._:]*"), "a plain name"),
    "patternProperties": Shape(
        lambda value: _is_map(value) and all(map(_is_pattern, value)),
        "a map of regular expressions to schemas",
    ),
    "dependentRequired": Shape(
        lambda value: _is_map(value) and all(map(_is_names, value.values())),
        "a map of names to lists of names",
    ),
    "dependencies": Shape(
        lambda value: _is_map(value) and all(_is_names(v) or _is_schema(v) for v in value.values()),
        "a map of names to schemas or lists of names",
    ),
}
SHAPES = {keyword: shape for keywords, shape in _SHAPES.items() for keyword in sorted(keywords.split())}
"""What the 2020-12 metaschema asks of each keyword's own value. Subschemas are checked in their turn."""
STANDARD = frozenset(SHAPES) | IDENTIFIERS
SCALARS = {keyword for keyword, shape in SHAPES.items() if shape in (TEXT, FLAG, NUMBER, COUNT)} | {"pattern"}
"""Keywords whose values need no copy."""


def subschemas(node: Object) -> list[tuple[Path, Schema]]:
    """The direct subschemas of a node of any draft, each with the steps that lead to it."""
    found: list[tuple[Path, Schema]] = []
    for keyword in node:
        if keyword not in HOLDS_SCHEMAS:
            continue
        value = node[keyword]
        if keyword in HOLDS_MAP:
            for name, child in value.items():
                if keyword != "dependencies" or not isinstance(child, list):
                    found.append(((keyword, name), child))
        elif isinstance(value, list):
            for index, child in enumerate(value):
                found.append(((keyword, index), child))
        else:
            found.append(((keyword,), value))
    return found


def map_subschemas(keyword: str, value: Json, change: Callable[[Path, Schema], Schema]) -> Json:
    """The value of a keyword that holds subschemas, with each passed through `change`."""
    if isinstance(value, list):
        return [change((keyword, index), child) for index, child in enumerate(value)]
    if keyword in HOLDS_MAP:
        return {
            name: child if keyword == "dependencies" and isinstance(child, list) else change((keyword, name), child)
            for name, child in value.items()
        }
    return change((keyword,), value)


def nodes(schema: Schema) -> Iterator[Object]:
    """Every object in a schema position, the root included. References are not followed."""
    pending = [schema]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            yield node
            for keyword in () if HOLDS_SCHEMAS.isdisjoint(node) else filter(HOLDS_SCHEMAS.__contains__, node):
                value = node[keyword]
                pending += value.values() if keyword in HOLDS_MAP else value if type(value) is list else (value,)


def declared_types(node: Object) -> list[str]:
    declared = node.get("type", ())
    return [declared] if isinstance(declared, str) else list(declared)


def choices(node: Object) -> list[Json] | None:
    """The values that `const` and `enum` list and `type` allows; None if there is no such list."""
    values = [node["const"]] if "const" in node else node.get("enum")
    if values is None or "type" not in node:
        return values
    types = declared_types(node)
    return [value for value in values if has_type(value, types)]


def types_of(values: list[Json]) -> list[str]:
    """The fewest types that cover some values."""
    types = list(dict.fromkeys(map(type_of, values)))
    return [name for name in types if name != "integer" or "number" not in types]


def as_type(names: list[str]) -> Json:
    """The value of `type` that allows these."""
    return names[0] if len(names) == 1 else names


def accepts_anything(schema: Schema) -> bool:
    return schema if isinstance(schema, bool) else CONSTRAINTS.isdisjoint(schema)


def annotations_of(node: Object) -> Object:
    return {keyword: value for keyword, value in node.items() if keyword not in CONSTRAINTS}


def is_inert(keyword: str, node: Object) -> bool:
    """Whether a constraint, with the value and the neighbours that it has, rules nothing out."""
    value, kind = node[keyword], node.get("type")
    if kind and keyword in TYPE_SPECIFIC:
        applies = keyword in BY_TYPE[kind] if type(kind) is str else any(keyword in BY_TYPE[name] for name in kind)
        if not applies:
            return True
    match keyword:
        case "minLength" | "minItems" | "minProperties" | "uniqueItems" | "required" | "properties":
            return not value
        case "dependentRequired" | "dependentSchemas" | "dependencies" | "patternProperties":
            return not value
        case "exclusiveMinimum" | "exclusiveMaximum":
            return value is False
        case "minContains" | "maxContains":
            return "contains" not in node
        case "additionalItems":
            return not isinstance(node.get("items"), list) or accepts_anything(value)
        case "propertyNames":
            return accepts_anything(value) or value == {"type": "string"}
        case "then" | "else":
            return "if" not in node or accepts_anything(value)
        case "if":
            return "then" not in node and "else" not in node
        case "items" | "additionalProperties" | "unevaluatedItems" | "unevaluatedProperties":
            return not isinstance(value, list) and accepts_anything(value)
    return False
