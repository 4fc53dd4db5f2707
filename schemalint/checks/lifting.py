"""Declares on an object the properties that only its branches or conditions declare.

A model cannot send what it never sees, and a closed object would forbid it.
"""

from collections.abc import Iterator

from schemalint.checks.walk import Rewriting
from schemalint.schema.keywords import (
    IN_PLACE,
    accepts_anything,
    as_type,
    choices,
    declared_types,
    map_subschemas,
    nodes,
    subschemas,
    types_of,
)
from schemalint.schema.merging import both, conjuncts, merge, schema_of_property
from schemalint.schema.naming import keys_named, named_by, parts_of
from schemalint.schema.places import derived
from schemalint.schema.values import Object, Schema, identity

_REFINED_BY = {
    "items": ("items", "prefixItems", "contains"),
    "additionalProperties": ("additionalProperties", "patternProperties"),
}


def lift(node: Object, alternatives: list[Schema], walk: Rewriting) -> list[str]:
    """Widen `node` so that it shows what the alternatives declare. One of them always holds.

    Returns the references that were followed.
    """
    followed: dict[str, None] = {}
    branches = [flat for each in alternatives if (flat := _flat(each, walk, followed)) is not None]
    seen: dict[int, Schema] = {}
    parts = [part for branch in branches for part in _parts(branch, walk, followed, seen)]
    if "type" not in node and branches and all("type" in branch for branch in branches):
        types = list(dict.fromkeys(name for branch in branches for name in declared_types(branch)))
        node["type"] = as_type(types)
    types = declared_types(node)
    if not types or "object" in types:
        _lift_properties(node, branches, parts, walk)
    if walk.target.closes_objects:
        for keyword, refining in _REFINED_BY.items():
            if isinstance(node.get(keyword), dict):
                refinements = [child for part in parts for steps, child in subschemas(part) if steps[0] in refining]
                node[keyword] = _with_maybes(node[keyword], refinements)
    return list(followed)


def _lift_properties(node: Object, branches: list[Object], parts: list[Object], walk: Rewriting) -> None:
    declared: dict[str, list[Schema]] = {}
    for part in parts:
        for name, schema in part.get("properties", {}).items():
            declared.setdefault(name, []).extend([] if schema is False else [schema])
    closes = walk.target.closes_objects
    if closes:
        for name in (name for branch in branches for name in keys_named(branch, walk.document.definitions)):
            declared[name] = declared.get(name) or [True]
    own = node.get("properties", {})
    properties = dict(own)
    for name, schemas in declared.items():
        allowed = schema_of_property(node, name)
        if allowed is False or not schemas:
            continue
        is_everywhere = all(name in b.get("properties", ()) or schema_of_property(b, name) is False for b in branches)
        if name in own:
            if is_everywhere and all(isinstance(s, dict) and choices(s) for s in schemas):
                properties[name] = both(own[name], _either(schemas))
            elif closes:
                properties[name] = _with_maybes(own[name], schemas)
        elif is_everywhere or (closes and not any(_asks_for(name, each) for each in (node, *branches))):
            properties[name] = both(allowed, _either(schemas))
        elif not accepts_anything(allowed) or any(map(accepts_anything, schemas)):
            properties[name] = allowed
        elif walk.options.reshape or not walk.target.needs_types:
            properties[name] = {"anyOf": [_either(schemas), {}]}
    is_free_form = not own and walk.site.position != "root" and not all(b.get("properties") for b in branches)
    if closes and (is_free_form or any(map(_asks_for_more, parts))):
        node.setdefault("additionalProperties", True)
    if properties:
        node["properties"] = properties
        always = [n for n in properties if branches and all(n in b.get("required", ()) for b in branches)]
        if always:
            node["required"] = list(dict.fromkeys([*node.get("required", ()), *always]))


def _asks_for_more(node: Object) -> bool:
    return node.get("additionalProperties", False) is not False or "patternProperties" in node


def _asks_for(name: str, node: Object) -> bool:
    """Whether a node wants a property that it does not declare, and so wants it with any value."""
    return name not in node.get("properties", ()) and (name in node.get("required", ()) or _asks_for_more(node))


def _with_maybes(own: Schema, refinements: list[Schema]) -> Schema:
    """Attach refinements under a lone `then`, which has no effect but is lifted in its turn."""
    for refinement in refinements:
        if isinstance(refinement, dict) and _names_keys(refinement):
            own = both(own, {"then": refinement})
    return own


def _names_keys(refinement: Object) -> bool:
    return any("$ref" in node or any(named_by(node)) for node in nodes(refinement))


def _either(schemas: list[Schema]) -> Schema:
    distinct = list({identity(schema): schema for schema in schemas}.values())
    if len(distinct) == 1 or True in distinct:
        return True in distinct or distinct[0]
    lists = [
        choices(schema) if isinstance(schema, dict) and "description" not in schema else None for schema in distinct
    ]
    if not all(lists):
        return {"anyOf": distinct}
    values = list({identity(value): value for each in lists for value in each or ()}.values())
    types = types_of(values)
    return derived({"type": as_type(types), "enum": values}, distinct[0])


def _flat(schema: Schema, walk: Rewriting, followed: dict[str, None]) -> Object | None:
    if isinstance(schema, dict):
        parts, references = conjuncts(schema, walk.document.definitions)
        followed.update(dict.fromkeys(references))
        schema = merge(parts)[0]
    return schema if isinstance(schema, dict) else {} if schema else None


def _parts(node: Object, walk: Rewriting, followed: dict[str, None], seen: dict[int, Schema]) -> Iterator[Object]:
    """A node, and every schema that may apply to the same value through it."""
    yield node
    for steps, child in subschemas(node):
        if steps[0] in IN_PLACE and id(child) not in seen:
            seen[id(child)] = child
            if steps[0] in ("not", "if"):
                yield from _tested_members(child, walk) if walk.target.closes_objects else ()
            elif flat := _flat(child, walk, followed):
                yield from _parts(flat, walk, followed, seen)


def _tested_members(test: Schema, walk: Rewriting) -> Iterator[Object]:
    """What a test asks of members, in a form that takes any value but still names their keys."""

    def without_effect(_: object, child: Schema) -> Schema:
        return {"then": {"not": child}} if isinstance(child, dict) and _names_keys(child) else True

    for part in parts_of(test, walk.document.definitions):
        yield {k: map_subschemas(k, part[k], without_effect) for k in ("properties", "items", "contains") if k in part}
