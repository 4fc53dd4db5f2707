"""The intersection of canonical schemas, as one node."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from schemalint.schema import matching
from schemalint.schema.keywords import CONSTRAINTS, IN_PLACE, accepts_anything, declared_types
from schemalint.schema.places import derived
from schemalint.schema.values import Json, Object, Schema, identity

Definitions = Mapping[str, Schema]


class Leftovers(list[Object]):
    """The members of an `allOf` that remain after merging, since one node cannot hold them all."""


_OBJECT = ("properties", "patternProperties", "additionalProperties")
_ARRAY = ("prefixItems", "items")
_GROUPS = (("if", "then", "else"), ("contains", "minContains", "maxContains"), _OBJECT, _ARRAY)
_GROUP_OF = {keyword: group for group in _GROUPS for keyword in group}
_UNEVALUATED = {"unevaluatedProperties": "additionalProperties", "unevaluatedItems": "items"}
_CLASH = object()


def both(first: Schema, second: Schema) -> Schema:
    """The intersection, left for whoever visits it to merge. That is what makes recursion finite."""
    if first is True or second is False or first == {}:
        return second
    if second is True or first is False or second == {} or first is second:
        return first
    return derived({"allOf": [first, second]}, first)


def conjuncts(node: Object, definitions: Definitions) -> tuple[list[Schema], list[str]]:
    """A node and all that its `$ref` and `allOf` add, at any remove; and the references followed."""
    parts: list[Schema] = []
    followed: dict[str, None] = {}
    pending: list[Schema] = [node]
    while pending:
        part = pending.pop()
        parts.append(part)
        if isinstance(part, dict):
            pending += reversed(part.get("allOf", ()))
            if "$ref" in part and part["$ref"] not in followed:
                followed[part["$ref"]] = None
                pending.append(definitions[part["$ref"]])
    return parts, list(followed)


def merge(parts: list[Schema]) -> tuple[Schema, bool]:
    """One node for the result of `conjuncts`, and whether it accepts exactly the same values."""
    nodes = [part for part in parts if isinstance(part, dict)]
    if any(part is False for part in parts):
        return False, True
    merged: Object = {}
    sources: dict[str, tuple[Schema, str]] = {}
    leftovers, is_exact = Leftovers(), True
    for index, node in enumerate(nodes):
        if index and not _UNEVALUATED.keys().isdisjoint(node):
            node, is_same = settle_unevaluated(node)
            is_exact = is_exact and is_same
        for group in dict.fromkeys(_GROUP_OF.get(keyword, (keyword,)) for keyword in node):
            if group[0] in ("allOf", "$ref"):
                continue
            theirs = {keyword: node[keyword] for keyword in (node if group[1:] else group) if keyword in group}
            joined = _joined(group, merged, theirs)
            if joined is None:
                leftovers.append(derived(theirs, node))
                continue
            merged.update(joined)
            for keyword in theirs:
                sources.setdefault(keyword, (node, keyword))
    if merged.get("type") == [] or merged.get("enum") == []:
        return False, True
    if leftovers:
        merged["allOf"] = leftovers
    return derived(merged, nodes[0], sources), is_exact


def flat(schema: Schema, definitions: Definitions) -> Schema:
    """A schema with its `$ref` and `allOf` merged in."""
    if isinstance(schema, dict) and ("$ref" in schema or "allOf" in schema):
        return merge(conjuncts(schema, definitions)[0])[0]
    return schema


def merged_wording(parts: list[Schema]) -> Object:
    """The result of `merge` for nodes that have only annotations."""
    wording, _ = merge(parts)
    assert isinstance(wording, dict)
    return wording


def settle_unevaluated(node: Object) -> tuple[Object, bool]:
    """A node without `unevaluated*`, and whether it still accepts exactly the same values."""
    settled, is_exact = dict(node), True
    for keyword, plain in _UNEVALUATED.items():
        if keyword not in settled:
            continue
        rest = settled.pop(keyword)
        if plain in settled:
            continue
        if (IN_PLACE - {"not"}).isdisjoint(node) and (plain != "items" or "contains" not in node):
            settled[plain] = rest
        else:
            is_exact = is_exact and accepts_anything(rest)
            if rest is not False:
                settled[plain] = True
    return derived(settled, node), is_exact


def schema_of_property(node: Object, name: str) -> Schema:
    """All that a node's own keywords ask of one property."""
    try:
        found = schemas_for(name, node)
    except TimeoutError:
        return True
    return found[0] if len(found) == 1 else {"allOf": found}


def schemas_for(name: str, node: Object) -> list[Schema]:
    found = [node["properties"][name]] if name in node.get("properties", ()) else []
    found += [each for pattern, each in node.get("patternProperties", {}).items() if matching.search(pattern, name)]
    return found or [node.get("additionalProperties", True)]


def _joined(group: tuple[str, ...], ours: Object, theirs: Object) -> Object | None:
    """The keywords of one group after a further node's are added; None if they cannot be combined."""
    if not any(keyword in ours for keyword in group):
        return theirs
    if group is _OBJECT:
        return _joined_objects(ours, theirs)
    if group is _ARRAY:
        return _joined_arrays(ours, theirs)
    keyword = group[0]
    if group[1:]:
        return None
    a, b = ours[keyword], theirs[keyword]
    if keyword not in CONSTRAINTS:
        return {keyword: _joined_descriptions(a, b) if keyword == "description" else a}
    if keyword == "const" and identity(a) != identity(b):
        return {"enum": []}
    value = _JOINS[keyword](a, b) if keyword in _JOINS else a if a is b or keyword == "const" else _CLASH
    return None if value is _CLASH else {keyword: value}


def _joined_objects(a: Object, b: Object) -> Object | None:
    for one, other in ((a, b), (b, a)):
        if one.get("patternProperties") and not accepts_anything(other.get("additionalProperties", True)):
            return None
    joined: Object = {}
    if "properties" in a or "properties" in b:
        joined["properties"] = properties = dict(a.get("properties", {}))
        if b.get("additionalProperties", True) is not True:
            for name in properties.keys() - b.get("properties", {}).keys():
                properties[name] = both(properties[name], b["additionalProperties"])
        for name, schema in b.get("properties", {}).items():
            properties[name] = both(
                properties[name] if name in properties else a.get("additionalProperties", True), schema
            )
    if "patternProperties" in b:
        joined["patternProperties"] = _joined_maps(both)(a.get("patternProperties", {}), b["patternProperties"])
    if "additionalProperties" in b:
        joined["additionalProperties"] = both(a.get("additionalProperties", True), b["additionalProperties"])
    return joined


def _joined_arrays(a: Object, b: Object) -> Object:
    def at(node: Object, index: int) -> Schema:
        positions = node.get("prefixItems", ())
        schema: Schema = positions[index] if index < len(positions) else node.get("items", True)
        return schema

    length = max(len(a.get("prefixItems", ())), len(b.get("prefixItems", ())))
    joined: Object = {"prefixItems": [both(at(a, i), at(b, i)) for i in range(length)]} if length else {}
    if "items" in a or "items" in b:
        joined["items"] = both(at(a, length), at(b, length))
    return joined


def _joined_descriptions(a: str, b: str) -> str:
    return a if b.strip() in a else b if a.strip() in b else f"{a}\n{b}"


def _joined_types(a: Json, b: Json) -> Json:
    ours, theirs = declared_types({"type": a}), declared_types({"type": b})
    shared = [name for name in ours if name in theirs or (name == "integer" and "number" in theirs)]
    if "number" in ours and "integer" in theirs and not {"number", "integer"} & {*shared}:
        shared.append("integer")
    return shared[0] if len(shared) == 1 else shared


def _joined_enums(a: list[Json], b: list[Json]) -> list[Json]:
    allowed = set(map(identity, b))
    return [value for value in a if identity(value) in allowed]


def _joined_names(a: list[str], b: list[str]) -> list[str]:
    return list(dict.fromkeys(a + b))


def _joined_maps(join: Callable[[Any, Any], Any]) -> Callable[[Object, Object], Object]:
    return lambda a, b: a | {key: join(a[key], value) if key in a else value for key, value in b.items()}


_JOINS: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys(["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"], max),
    **dict.fromkeys(["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"], min),
    "type": _joined_types,
    "enum": _joined_enums,
    "required": _joined_names,
    "uniqueItems": max,
    "propertyNames": both,
    "dependentRequired": _joined_maps(_joined_names),
    "dependentSchemas": _joined_maps(both),
    "pattern": lambda a, b: a if a == b else _CLASH,
    "multipleOf": lambda a, b: math.lcm(a, b) if type(a) is type(b) is int else a if a == b else _CLASH,
}
