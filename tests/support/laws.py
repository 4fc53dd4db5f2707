"""The laws of `transform`, checked with a validator that shares no code with schemalint."""

import copy
import json

import jsonschema_rs

import schemalint

ONE = """items additionalItems additionalProperties contains propertyNames not if then else unevaluatedItems
unevaluatedProperties""".split()
MANY = "allOf anyOf oneOf prefixItems items".split()
NAMED = "properties patternProperties dependentSchemas dependencies $defs defs definitions".split()


def nodes(schema):
    if isinstance(schema, dict):
        yield schema
        children = [schema.get(keyword) for keyword in ONE]
        children += [child for keyword in MANY if isinstance(schema.get(keyword), list) for child in schema[keyword]]
        children += [child for keyword in NAMED for child in schema.get(keyword, {}).values()]
        for child in children:
            yield from nodes(child)


def validator(schema):
    schema = copy.deepcopy(schema)
    for node in list(nodes(schema)):
        if "ref" in node:
            node["$ref"] = node.pop("ref")
        if node.pop("nullable", None) is True:
            if "type" in node:
                node["type"] = sorted({*([node["type"]] if isinstance(node["type"], str) else node["type"]), "null"})
            for keyword, null in (("enum", None), ("anyOf", {"type": "null"})):
                if keyword in node:
                    node[keyword] = [*node[keyword], null]
    return jsonschema_rs.validator_for(schema, validate_formats=False)


def containers(value):
    if isinstance(value, dict | list):
        yield id(value)
        for item in value.values() if isinstance(value, dict) else value:
            yield from containers(item)


def same(a, b):
    """Equal as JSON, where true is not 1."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    return a == b and isinstance(a, bool) == isinstance(b, bool)


def assert_laws(schema, target, calls=(), unasked_calls=(), **options):
    """Valid `calls` must stay possible. `unasked_calls` may have keys that a closed object can refuse."""
    before = json.dumps(schema)
    result = schemalint.transform(schema, target, keep_null=True, **options)
    original, seen = validator(schema), validator(result.schema)

    assert json.dumps(schema) == before, "pure: the input changed"
    assert not set(containers(schema)) & set(containers(result.schema)), "pure: a container is shared"
    assert result.exact or result.changes, "honest: a loss is not reported"
    if options.get("reshape", True):
        assert schemalint.check(result.schema, target) == [], "accepted"
        again = schemalint.transform(result.schema, target, keep_null=True, **options)
        assert json.dumps(again.schema) == json.dumps(result.schema), "stable"
    else:
        assert not result.reshaped

    for call in calls:
        if original.is_valid(call):
            wire = result.encode(call)
            assert seen.is_valid(wire), f"reachable: {call} as {wire}"
            assert same(result.restore(wire), call), f"reachable: {call} comes back changed"
    for call in (*calls, *unasked_calls):
        for wire in (call, result.encode(call)):
            try:
                restored = result.restore(wire)
            except schemalint.InvalidArguments:
                assert not (result.exact and seen.is_valid(wire)), f"honest: exact, yet {wire} is allowed"
            else:
                assert original.is_valid(restored), f"guarded: {wire}"
    return result
